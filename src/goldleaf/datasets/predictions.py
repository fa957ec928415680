"""A system's predictions, by id. A bad one fails its own document and nothing else."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from goldleaf.common.errors import GoldleafError, PredictionError
from goldleaf.common.files import YAML
from goldleaf.common.wording import format_list
from goldleaf.datasets.gold import has_own_id, with_id
from goldleaf.datasets.inputs import parse_prediction
from goldleaf.datasets.jsonl import first_key, id_key, not_json_lines, scan
from goldleaf.datasets.listing import JSON, TEXT, Entry, children, holds_gold, suggest_path, walk, walk_gold
from goldleaf.datasets.names import as_id, bare, folded
from goldleaf.datasets.record_files import RECORD_FILES, Record, is_record_file, listed_records, read_records
from goldleaf.datasets.sources import (
    File,
    InMemory,
    Labelled,
    Member,
    RecordWithoutId,
    Sendable,
    Source,
    value_of,
)
from goldleaf.datasets.spending import spending
from goldleaf.datasets.tables.headers import gather
from goldleaf.datasets.tables.naming import respelt
from goldleaf.datasets.tables.rows import Columns, Rows
from goldleaf.datasets.tables.sheets import TABLES, Sheet, frame_sheets, is_frame, is_table_file, read_sheets
from goldleaf.scoring.input.answer_keys import AnswerKey, answer_paths, take_answer
from goldleaf.scoring.input.replies.saved import batch_key, is_outage
from goldleaf.scoring.schema.nodes import GoldNode

_ANSWER_KEYS = ("prediction", "pred")


@dataclass(frozen=True)
class Prediction:
    """A system's answer for one document, or the reason that there is none."""

    value: Any = None
    error: str | None = None
    """None if `value` is usable."""
    notes: tuple[str, ...] = ()
    evidence: dict[str, dict[str, Any]] = field(default_factory=dict)
    latency: float | None = None
    """In seconds."""
    cost: float | None = None
    cost_unit: str | None = None
    usage: dict[str, Any] = field(default_factory=dict)
    source: Source | None = field(default=None, compare=False, repr=False)
    """Where it came from, if `fitted` must read it again under the schema."""


def fitted(prediction: Prediction, gold_source: Source, gold: Any, schema: Any) -> Prediction:
    """The prediction, with typed names matched to the schema's or gold's. Gold itself never changes."""
    source, value = prediction.source, prediction.value
    if isinstance(source, Labelled):
        try:
            return Prediction(source.read_as(schema, gold))
        except GoldleafError as error:
            return Prediction(error=str(error))
    if source and prediction.error is None:
        value = with_id(value, source, schema)
    if schema is None and isinstance(gold_source, Labelled):
        value = respelt(value, GoldNode.root(gold))  # A header's case and spacing bind nobody.
    return prediction if value is prediction.value else replace(prediction, value=value)


class Handle(Protocol):
    """Small and picklable, so that a worker reads the prediction for itself."""

    def load(self) -> Prediction:
        """Never raises for a bad or missing file: the reason is in `Prediction.error`."""


class PredictionSource(Protocol):
    """All of one system's predictions."""

    @property
    def name(self) -> str: ...

    def ids(self) -> Collection[str]:
        """The ids that it has predictions for. Some may name no document of the data set."""

    def handle(self, id: str) -> Handle:
        """A handle for any id. A missing prediction loads as a failure."""


@dataclass(frozen=True, slots=True)
class _Stored(Sendable):
    source: Source

    def load(self) -> Prediction:
        if isinstance(self.source, Member):  # The line may give a cost beside its `prediction`.
            with suppress(GoldleafError):
                line = value_of(self.source.record)
                found = _prediction(line.get(self.source.key), self.source)
                return replace(found, **spending(line)) if len(line) > 2 else found
        try:
            found = _prediction(self.source.read(), self.source)
        except GoldleafError as error:
            found = Prediction(error=str(error))
        needs_schema = isinstance(self.source, Labelled) or has_own_id(self.source)
        return replace(found, source=self.source) if needs_schema else found


def _prediction(content: Any, name: object) -> Prediction:
    """From what a source's `read` returned."""
    try:
        value, notes = parse_prediction(content, name) if isinstance(content, bytes | str) else (content, ())
    except GoldleafError as error:
        return Prediction(error=str(error))
    return Prediction(value, None, notes)


@dataclass(frozen=True, slots=True)
class _Unusable:
    reason: str

    def load(self) -> Prediction:
        return Prediction(error=self.reason)


@dataclass(frozen=True, slots=True)
class _UnderKey:
    """A prediction whose answer is under the user's --answer-key."""

    handle: Handle
    paths: tuple[str, ...]

    def load(self) -> Prediction:
        handle = self.handle
        if isinstance(handle, _Stored) and isinstance(handle.source, Member):
            handle = _Stored(handle.source.record)  # A path starts at the line, not under its `prediction`.
        found = handle.load()
        if found.error is not None:
            return found
        try:
            value, notes = take_answer(found.value, self.paths)
        except PredictionError as error:
            return replace(found, value=None, error=str(error), source=None)
        if value is found.value:
            return found if handle is self.handle else self.handle.load()
        beside = {} if found.usage else spending(found.value)  # A run has measured its own.
        return replace(found, value=value, notes=found.notes + notes, source=None, **beside)


@dataclass(frozen=True)
class _AllUnderKey:
    source: PredictionSource
    paths: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.source.name

    def ids(self) -> Collection[str]:
        return self.source.ids()

    def handle(self, id: str) -> Handle:
        return _UnderKey(self.source.handle(id), self.paths)


def under_key(source: PredictionSource, answer_key: AnswerKey) -> PredictionSource:
    """The same predictions, each read from under `answer_key`, if one is given."""
    if not (paths := answer_paths(answer_key)):
        return source
    return _AllUnderKey(source.source if isinstance(source, _AllUnderKey) else source, paths)


class _Listed:
    """The predictions in a folder, a file or a Python object."""

    def __init__(
        self,
        name: str,
        found: Iterable[tuple[str, Source]],
        unreadable: Sequence[str] = (),
        spare: Mapping[str, Source] | None = None,
    ) -> None:
        self.name, self._spare = name, spare or {}
        self._unreadable = (
            f" It may be on a line without a readable id: {format_list(unreadable, 2)}" if unreadable else ""
        )
        self._found: dict[str, list[tuple[str, Source]]] = {}
        for id, source in found:
            self._found.setdefault(folded(id), []).append((id, source))
        self._by_file_name: dict[str, list[tuple[str, Source]]] = {}
        for key, entries in self._found.items():
            if bare(key) != key:
                self._by_file_name.setdefault(bare(key), []).extend(entries)

    def ids(self) -> list[str]:
        return sorted(found[0][0] for found in self._found.values())

    def handle(self, id: str) -> Handle:
        found = self._found.get(folded(id)) or self._by_file_name.get(folded(id), [])
        if len(found) == 1:
            return _Stored(found[0][1])
        sources = [source for exact, source in found if exact == id] or [source for _, source in found]
        if not sources and folded(id) in self._spare:
            return _Stored(self._spare[folded(id)])
        if not sources:
            return _Unusable(f"The prediction is missing: {self.name} has none for '{id}'.{self._unreadable}")
        if len(sources) > 1:
            files = format_list(sorted(str(source).rstrip(",") for source in sources))
            return _Unusable(f"There are {len(sources)} predictions for '{id}': {files}. Keep one.")
        return _Stored(sources[0])


def is_in_memory(source: Any, id_column: str | None = None) -> bool:
    """Whether this is one system's predictions as a mapping, a data frame or a list of records."""
    if isinstance(source, list):
        return any(
            isinstance(each, Mapping) and isinstance(each.get(id_key(each, id_column)), str | int)
            for each in source
        )
    return isinstance(source, Mapping) or is_frame(source)


def open_predictions(source: Any, id_column: str | None = None) -> PredictionSource:
    """List the predictions in a folder, a table, a file or list of records, or a mapping of id to JSON."""
    if sheets := frame_sheets(source, id_column):
        return _open_table(sheets, "predictions", id_column)
    if isinstance(source, list):
        return _open_records(listed_records(source, "The list", id_column), "The list", "predictions")
    if isinstance(source, Mapping):
        found = ((as_id(id), InMemory(value, f"The prediction for '{id}'")) for id, value in source.items())
        return _Listed("predictions", found)
    path = Path(source).expanduser().resolve()
    if path.is_dir():
        return _open_folder(path, id_column)
    if path.exists():
        return _open_file(path, Path(source).suffix.lower(), Path(source).stem, id_column)
    fix = suggest_path(path) or "Name a run folder, or a folder of <id>.json predictions."
    raise GoldleafError(f"{source} does not exist. {fix}")


def _open_file(path: Path, suffix: str, name: str, id_column: str | None) -> PredictionSource:
    if is_table_file(path, suffix):
        return _open_table(read_sheets(path, id_column), name, id_column)
    if is_record_file(path, suffix) and (records := read_records(path, id_column)) is not None:
        return _open_records(records, str(path), name)
    return _open_lines([str(path)], name, id_column)


def _open_table(sheets: Sequence[Sheet], name: str, id_column: str | None) -> PredictionSource:
    table = gather(sheets, id_column, is_gold=False)
    columns = Columns(table.headers, is_gold=False)
    return _Listed(name, ((id, Rows(columns, rows)) for id, rows in table.rows.items()), table.faults)


def _open_records(records: Sequence[Record], where: str, name: str) -> PredictionSource:
    found = [(id, _answer(InMemory(value, place), value, key)) for id, value, key, place in records if id]
    if records and not found:
        raise GoldleafError(f"No record in {where} has an id. Name its key with --id-column.")
    return _Listed(name, found, [f"{each.where} has no id." for each in records if not each.id])


def _answer(whole: Source, record: Any, id_key: str | None) -> Source:
    """The answer in a record. Any other wrapper is left to the scorer, which can tell it from a field."""
    if id_key is None or batch_key(record):
        return whole
    key = first_key(record, _ANSWER_KEYS)
    if key and record[key] is None and record.get("error"):
        return InMemory({"error": record["error"]}, str(whole))
    return Member(whole, key) if key else RecordWithoutId(whole, id_key)


def _open_folder(path: Path, id_column: str | None) -> PredictionSource:
    parts = children(path)
    if "predictions" not in parts:
        for suffix in (".jsonl", *RECORD_FILES, *TABLES):
            file = parts.get(f"predictions{suffix}")
            # Beside a file for each document, a table is more likely a summary of them.
            if file and (suffix == ".jsonl" or all(each.path == file for each in walk(path, JSON))):
                return _open_file(Path(file), suffix, path.name, id_column)
        if holds_gold(parts):
            raise GoldleafError(
                f"{path} is a data set, not a system. Pass it as --dataset, and name a folder of predictions."
            )
    folder = Path(parts.get("predictions", path))
    files = list(walk(folder, (*JSON, *YAML, *TEXT)))
    entries = [each for each in files if each.path.lower().endswith(JSON)] or walk_gold(folder)
    systems = _systems(folder, entries)
    if not entries:
        systems = sorted(file for name, file in children(folder).items() if name.endswith(".jsonl"))
        if systems and all(batch_key(each.record) for file in systems for each in islice(scan(file), 1)):
            return _open_lines(systems, path.name, id_column)
    if systems:
        fix = "To compare several systems, pass each of them to `goldleaf leaderboard`."
        if len({entry.id for entry in entries}) == 1:
            fix = f"If each sub-folder is a document, save its {entries[0].id}.json as <id>.json."
        raise GoldleafError(
            f"{folder} is not one system's predictions. Did you mean {format_list(systems)}? {fix}"
        )
    # YAML or text beside JSON may be a log, so it is only ever the answer to a document that has no other.
    others = {folded(bare(id)): File(file) for id, file, _ in files if not file.lower().endswith(JSON)}
    return _Listed(path.name, ((entry.id, File(entry.path)) for entry in entries), spare=others)


def _systems(folder: Path, entries: Sequence[Entry]) -> list[str]:
    """The sub-folders that look like systems, not suites: they repeat the same ids, or are run folders."""
    nested = [entry for entry in entries if entry.group and entry.group != "pages"]
    if len(nested) <= len(entries) / 2:
        return []
    groups = sorted({entry.group for entry in nested})
    repeated = len({entry.id for entry in nested}) <= 0.75 * len(nested)
    return [str(folder / group) for group in groups if repeated or (folder / group / "predictions").is_dir()]


def _open_lines(paths: Sequence[str], name: str, id_column: str | None) -> PredictionSource:
    """Several files are a batch's results, errors and retries. A retry replaces an outage."""
    found: list[tuple[str, Source]] = []
    outages: dict[str, Source] = {}
    faults = []
    for line, id, record, fault in (each for path in paths for each in scan(path, id_column)):
        if id is None:
            faults.append(str(fault))
            continue
        if batch_key(record) and is_outage(record):
            outages[as_id(id)] = line
            continue
        found.append((as_id(id), _answer(line, record, id_key(record, id_column))))
    answered = {id for id, _ in found}
    found += [each for each in outages.items() if each[0] not in answered]
    if faults and not found:
        raise not_json_lines(paths[0])
    return _Listed(name, found, faults)
