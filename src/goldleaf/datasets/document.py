"""One document of a data set: its gold, its schema and its file, each read only when it is asked for."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from os.path import isfile
from pathlib import Path
from typing import Any, NamedTuple

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import IMAGES
from goldleaf.common.json_io import MAX_DEPTH, canonical_json, parse_json, too_deep
from goldleaf.datasets.evidence import GoldEvidence, read_places
from goldleaf.datasets.gold import read_gold
from goldleaf.datasets.inputs import usable_schema
from goldleaf.datasets.sources import Fetcher, NoGold, Sendable, Source, value_of
from goldleaf.scoring.accepted import Readings, resolve_readings
from goldleaf.scoring.schema.schemas import infer_schema

DEFAULT_SUITE = "default"
CACHED_SCHEMAS = 64


class Loaded(NamedTuple):
    """Everything that scoring needs from a document."""

    gold: Any
    schema: Any
    """Unwrapped and checked, or None. Documents that share a schema share this object: do not change it."""
    accepted: Readings
    digest: bytes
    """A hash of the three values above, independent of how they were formatted and stored."""
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Document(Sendable):
    """A document, or a distorted copy of one."""

    id: str
    gold_source: Source
    schema_source: Source | None = None
    """Its `read` returns JSON text."""
    accepted_source: Source | None = None
    file_source: str | Fetcher | None = None
    suite: str = DEFAULT_SUITE
    tags: tuple[str, ...] = ()
    variant: str | None = None
    """The kind of distortion, or None for an original."""
    evidence_source: Source | None = None
    group: str | None = None
    """Documents of one group, such as a template, are not independent."""

    @property
    def original_id(self) -> str:
        return self.id.removesuffix(f"@{self.variant}") if self.variant else self.id

    def as_variant(self, kind: str, file: str | Fetcher) -> "Document":
        """A copy that shares this document's gold and has another file."""
        return replace(self, id=f"{self.id}@{kind}", variant=kind, file_source=file)

    @property
    def has_gold(self) -> bool:
        return not isinstance(self.gold_source, NoGold)

    def gold(self) -> Any:
        return read_gold(self.gold_source, lambda: self._schema().value)

    def schema(self) -> Any:
        """The schema, unwrapped and checked, or None if the data set gives none."""
        source = self.schema_source
        return None if source is None else usable_schema(value_of(source), source)[0]

    def task_schema(self) -> Any:
        """What an extractor is asked for: the schema, or else gold's names and types."""
        schema = self.schema()
        if schema is None and not self.has_gold:
            raise GoldleafError(f"'{self.id}' has neither gold nor a schema. Give one with --schema.")
        return infer_schema(self.gold()) if schema is None else schema

    def accepted(self, gold: Any = None) -> Readings:
        """Other accepted readings, by the path of their gold value. Pass `gold` if it is already read."""
        source = self.accepted_source
        if not source or not (readings := value_of(source)):
            return {}
        return resolve_readings(readings, self.gold() if gold is None else gold, source)

    def evidence(self, gold: Any = None) -> GoldEvidence:
        """Where gold's values are printed, by path. Pass `gold` if it is already read."""
        source = self.evidence_source
        if not source or not (places := value_of(source)):
            return {}
        return read_places(places, self.gold() if gold is None else gold, source)

    def load(self, schemas: "SchemaFiles | None" = None) -> Loaded:
        """Give the same `schemas` for many documents, so that a file which they share is read once."""
        gold, schema = self.gold(), schemas.of(self) if schemas else self._schema()
        accepted = self.accepted(gold)
        digest = _digest([gold, accepted], self.gold_source, schema.digest)
        return Loaded(gold, schema.value, accepted, digest, schema.notes)

    def faults(self) -> list[str]:
        """The error messages from reading its gold, its schema and its accepted readings."""
        found = []
        for read in (self._check_gold, self._schema, self.accepted) if self.has_gold else (self._schema,):
            try:
                read()
            except GoldleafError as error:
                found.append(str(error))
        return list(dict.fromkeys(found))

    @property
    def has_file(self) -> bool:
        source = self.file_source
        return isfile(source) if isinstance(source, str) else source is not None  # noqa: PTH113

    def file(self) -> Path:
        """The PDF or image, downloaded or unpacked if need be."""
        source = self.file_source
        if source is None:
            raise GoldleafError(
                f"'{self.id}' has no document file. Add documents/{self.id}.pdf to its data set "
                f"(or {', '.join(IMAGES)})."
            )
        if not self.has_file:
            raise GoldleafError(f"{source}, the document file of '{self.id}', does not exist.")
        return Path(source) if isinstance(source, str) else source.fetch()

    def page_count(self) -> int | None:
        """How many pages the file has, or None if it is missing or unreadable."""
        from goldleaf.pdf.pages import count_pages

        try:
            return count_pages(self.file())
        except (GoldleafError, OSError):
            return None

    def _schema(self) -> "_Schema":
        source = self.schema_source
        return _Schema(None, b"", ()) if source is None else _prepare(_Text(source.read(), str(source)))

    def _check_gold(self) -> None:
        level = [self.gold()]
        for _ in range(MAX_DEPTH + 1):
            containers = [
                each.values() if isinstance(each, dict) else each
                for each in level
                if isinstance(each, dict | list)
            ]
            if not containers:
                return
            level = list(chain.from_iterable(containers))
        raise GoldleafError(too_deep(str(self.gold_source)))


class _Schema(NamedTuple):
    value: Any
    digest: bytes
    notes: tuple[str, ...]


class SchemaFiles:
    """The schemas that one pass has read lately, by their sources."""

    def __init__(self) -> None:
        self._read: dict[int, tuple[Source | None, _Schema]] = {}
        """Each holds its source, so that the id is not reused."""

    def of(self, document: Document) -> _Schema:
        source = document.schema_source
        if id(source) not in self._read:
            if len(self._read) >= CACHED_SCHEMAS:
                self._read.clear()
            self._read[id(source)] = source, document._schema()
        return self._read[id(source)][1]


@dataclass(slots=True, unsafe_hash=True)
class _Text:
    content: bytes | str
    name: str = field(compare=False)


# Keyed by content alone: copies of a schema share one object, and an edited one is read afresh.
@lru_cache(maxsize=CACHED_SCHEMAS)
def _prepare(text: _Text) -> _Schema:
    schema, notes = usable_schema(parse_json(text.content, text.name), text.name)
    return _Schema(schema, _digest(schema, text.name), notes)


def _digest(value: Any, name: object, salt: bytes = b"") -> bytes:
    try:
        text = canonical_json(value)
    except RecursionError:
        raise GoldleafError(too_deep(str(name))) from None
    except (TypeError, ValueError) as error:
        raise GoldleafError(f"{name} is not JSON: {error}.") from None
    digest = hashlib.sha256(salt)
    digest.update(text)
    return digest.digest()[:16]
