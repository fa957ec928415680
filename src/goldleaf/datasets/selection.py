"""Choosing some of a data set's documents."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from goldleaf.datasets.document import Document
from goldleaf.datasets.names import normal
from goldleaf.errors import GoldleafError, suggest_or_list


@dataclass(frozen=True)
class Selection:
    """Which documents to use. The steps apply in this order: suites, tags, sample, limit."""

    suites: Sequence[str] = ()
    """Keep the documents in any of these."""
    tags: Sequence[str] = ()
    """Keep the documents that carry any of these."""
    limit: int | None = None
    """Keep the first so many, by id."""
    sample: int | None = None
    """Keep so many, drawn by `seed`. A larger sample holds every smaller one."""
    seed: int = 0

    def __post_init__(self) -> None:
        for field in ("suites", "tags"):
            given = getattr(self, field) or ()
            names = {normal(name) for name in ([given] if isinstance(given, str) else given)}
            object.__setattr__(self, field, tuple(sorted(names)))
        for flag, count in (("--limit", self.limit), ("--sample", self.sample)):
            if count is not None and count < 1:
                raise GoldleafError(f"{flag} is {count}, which leaves no documents. Give 1 or more.")

    def __bool__(self) -> bool:
        return bool(self.suites or self.tags or self.limit or self.sample)

    def describe(self) -> str:
        """The selection as a signature shows it, such as 'suite=forms sample=10 seed=0', or ''."""
        settings = {
            "suite": ",".join(self.suites),
            "tag": ",".join(self.tags),
            "sample": self.sample and f"{self.sample} seed={self.seed}",
            "limit": self.limit,
        }
        return " ".join(f"{name}={value}" for name, value in settings.items() if value)

    def apply(self, documents: Sequence[Document], name: str) -> tuple[Document, ...]:
        """The chosen documents, in the order given. A suite or tag that `name` lacks is an error."""
        chosen = list(documents)
        if self.suites:
            _check_known("suite", self.suites, {each.suite for each in documents}, name)
            chosen = [each for each in chosen if each.suite in self.suites]
        if self.tags:
            _check_known("tag", self.tags, {tag for each in documents for tag in each.tags}, name)
            chosen = [each for each in chosen if any(tag in self.tags for tag in each.tags)]
        if not chosen:
            raise GoldleafError(f"No document of {name} fits {self.describe()}. Drop a suite or a tag.")
        if self.sample:
            drawn = set(sorted((each.id for each in chosen), key=self._lot)[: self.sample])
            chosen = [each for each in chosen if each.id in drawn]
        return tuple(chosen[: self.limit])

    def _lot(self, id: str) -> bytes:
        # A hash, unlike `random`, draws the same on every Python, and barely moves when documents are added.
        return hashlib.sha256(f"{self.seed}/{id}".encode(errors="surrogatepass")).digest()


def _check_known(kind: str, wanted: Sequence[str], known: set[str], name: str) -> None:
    for each in wanted:
        if each not in known:
            raise GoldleafError(f"{name} has no {kind} '{each}'. {suggest_or_list(each, known)}")
