"""A data set: its documents in the order of their ids, whatever layout they came from."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from goldleaf.common.errors import GoldleafError, refuse_all, suggest_or_list
from goldleaf.common.wording import format_list
from goldleaf.datasets.document import Document
from goldleaf.datasets.names import as_id, bare, folded, hidden
from goldleaf.datasets.outputs import with_link_targets
from goldleaf.datasets.reading import ReadOptions
from goldleaf.datasets.selection import Selection
from goldleaf.datasets.sources import File

_BESIDE_A_FILE = (
    "documents",
    "schemas",
    "accepted",
    "evidence",
    "variants",
    "schema.json",
    "tags.json",
    "groups.json",
)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Get one from `load_dataset`. Iterating gives the selected originals."""

    name: str
    source: str
    """What `load_dataset` takes to open it again: absolute, its revision pinned. '' if it is in memory."""
    listing: tuple[Document, ...] = field(repr=False)
    """Every original and variant, selected or not."""
    root: Path | None = None
    """Its folder, if it was opened as a folder."""
    selection: Selection = field(default_factory=Selection)
    options: ReadOptions = field(default_factory=ReadOptions, repr=False)
    """What opening `source` again takes besides."""
    unlabelled: tuple[Document, ...] = field(default=(), repr=False)
    """The originals and variants that have no gold and are left out of `listing`."""
    found: str = field(default="", repr=False)
    """For a repository's own layout, a sentence that says what was found where."""

    @classmethod
    def of(
        cls,
        name: str,
        source: str,
        documents: Iterable[Document],
        root: Path | None = None,
        options: ReadOptions | None = None,
    ) -> "Dataset":
        """Sort the documents, and refuse ids that could not be distinct file names on every file system."""
        listing = tuple(sorted(documents, key=lambda document: document.id))
        if not listing:
            raise GoldleafError(f"{source or name} holds no documents: it has no gold.")
        dataset = cls(name, source, listing, root, options=options or ReadOptions())
        refuse_all(name, dataset._id_faults())
        return dataset

    @property
    def has_gold(self) -> bool:
        """Whether any selected document has gold."""
        return any(each.has_gold for each in self.documents)

    def labelled(self) -> "Dataset":
        """The data set without the documents that have no gold, as grading sees it."""
        if not (without := tuple(each for each in self.listing if not each.has_gold)):
            return self
        if len(without) == len(self.listing):
            raise GoldleafError(
                f"{self.source} has documents but no gold, so nothing can be graded. Put each document's "
                "gold in gold/<id>.json, or give --dataset the data set that has it."
            )
        listing = tuple(each for each in self.listing if each.has_gold)
        return replace(self, listing=listing, unlabelled=(*self.unlabelled, *without))

    def with_unlabelled(self) -> "Dataset":
        """The data set with the documents that have no gold, as running and labelling see it."""
        if not self.unlabelled:
            return self
        listing = sorted((*self.listing, *self.unlabelled), key=lambda document: document.id)
        return replace(self, listing=tuple(listing), unlabelled=())

    @cached_property
    def documents(self) -> tuple[Document, ...]:
        """The selected originals."""
        return self.selection.apply([each for each in self.listing if not each.variant], self.name)

    @cached_property
    def variants(self) -> tuple[Document, ...]:
        """The distorted copies of the selected originals."""
        ids = {each.id for each in self.documents}
        return tuple(each for each in self.listing if each.variant and each.original_id in ids)

    @property
    def title(self) -> str:
        """Its name, and any selection."""
        return f"{self.name} {self.selection.describe()}".strip()

    @property
    def input_paths(self) -> list[Path]:
        """The files and folders that it is read from, which no command may write into."""
        given = (self.options.schema, self.options.documents)
        return with_link_targets(
            [*self._own_paths(), *(Path(each) for each in given if isinstance(each, str))]
        )

    def _own_paths(self) -> list[Path]:
        if self.root:
            return [self.root]
        file = Path(self.source)
        if not file.is_absolute():
            return []
        # The folders that a manifest points into are protected. Its own folder may hold other work.
        golds = {Path(each.gold_source.path) for each in self.listing if isinstance(each.gold_source, File)}
        documents = {Path(each.file_source) for each in self.listing if isinstance(each.file_source, str)}
        pointed_to = {each if file.is_relative_to(each.parent) else each.parent for each in golds | documents}
        return [file, *map(file.with_name, _BESIDE_A_FILE), *pointed_to]

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    def get(self, id: str) -> Document:
        """The original or variant with this id, in any case or Unicode form, or with this file name."""
        found = self._by_key.get(folded(as_id(id))) or self._by_key.get(folded(Path(id).stem))
        if found is None:
            if self.unlabelled and not self.with_unlabelled().unknown_ids([id]):
                raise GoldleafError(f"'{id}' has no gold in {self.name}. Put it in gold/{bare(id)}.json.")
            hint = suggest_or_list(id, [each.id for each in self.listing])
            raise GoldleafError(f"{self.name} has no document '{id}'. {hint}")
        return found

    def unknown_ids(self, ids: Iterable[str]) -> list[str]:
        """The ids among these that name no document, whether selected or not."""
        known = self._by_key
        return sorted(id for id in ids if folded(id) not in known and folded(bare(id)) not in known)

    def unknown_id_advice(self, unknown: Sequence[str]) -> str:
        """Advice on predictions with unknown ids. An id such as 'pred_a7' suggests the document 'a7'."""
        for id in unknown[:10]:
            if meant := [each.id for each in self.documents if folded(each.id) in folded(id)]:
                return f"If '{id}' answers '{max(meant, key=len)}', give it that id."
        ids = format_list((each.id for each in self.documents), 3)
        return f"The ids of {self.name} are {ids}. Is it the right data set?"

    def select(self, selection: Selection | None) -> "Dataset":
        """A copy with this selection instead of any earlier one. An empty selection changes nothing."""
        if not selection:
            return self
        originals = [each for each in self.listing if not each.variant]
        chosen = replace(self, selection=selection.fitted(originals, self.name))
        _ = chosen.documents  # Raises now for an unknown suite or tag.
        return chosen

    def check(self) -> None:
        """Read every selected gold and schema, and raise one error that lists all the bad ones."""
        refuse_all(self.name, (fault for each in self.documents for fault in each.faults()))

    def fingerprint(self, digests: Iterable[bytes] | None = None) -> str:
        """Twelve hex digits that change with any selected id, suite, gold, schema or accepted reading.

        `digests` are each `Loaded.digest`, in the order of `documents`. Without them, it reads the files.
        """
        if digests is None:
            digests = (each.load().digest for each in self.documents)
        whole = hashlib.sha256()
        for document, digest in zip(self.documents, digests, strict=True):
            whole.update(f"{document.id}\0{document.suite}\0".encode(errors="surrogatepass") + digest)
        return whole.hexdigest()[:12]

    @cached_property
    def _by_key(self) -> dict[str, Document]:
        return {folded(each.id): each for each in self.listing}

    def _id_faults(self) -> Iterator[str]:
        all_differ = len(self._by_key) == len(self.listing)
        for each in self.listing:
            if not each.id.strip() or hidden(each.id) or "\0" in each.id:
                yield f"{each.gold_source} has the id {each.id!r}, which cannot name a file. Change it."
            other = each if all_differ else self._by_key[folded(each.id)]
            if other is not each:
                first, second = (one.file_source if one.variant else one.gold_source for one in (each, other))
                yield (
                    f"{first} and {second} share the id '{each.id}'. Rename one: ids must differ by more "
                    "than their suite, case or Unicode form."
                )
