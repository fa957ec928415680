"""A system to be graded: a run folder, or predictions that were made elsewhere."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.datasets.predictions import Prediction, PredictionSource, is_in_memory, open_predictions
from goldleaf.datasets.reading import ReadOptions
from goldleaf.datasets.selection import Selection
from goldleaf.render.blocks import Alert
from goldleaf.runs.secrecy import Secrets
from goldleaf.runs.storage.folder import RunFolder
from goldleaf.runs.storage.record import UNFINISHED, Record, Stage


@dataclass(frozen=True)
class System:
    """Named predictions, with the details of their run if they come from one."""

    name: str
    predictions: PredictionSource
    path: Path | None = None
    dataset: str | None = None
    """What `load_dataset` takes. None if it is unknown, or has been moved out of reach."""
    selection: Selection | None = None
    vendor: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """Redacted, so that they are safe to print."""
    label: str | None = None
    started: str | None = None
    """When the run was first started, in ISO 8601, UTC."""
    commit: str | None = None
    """The git commit that it was started at."""
    dirty: bool | None = None
    """Whether the working tree differed from that commit."""
    mixed_code: tuple[str, ...] = ()
    """The parts of the user's code that changed between one answer and another."""
    read_options: ReadOptions = field(default_factory=ReadOptions)
    """How `dataset` was read."""
    repeats: tuple["System", ...] = ()
    """Any further runs of the same system."""

    @property
    def runs(self) -> list["System"]:
        """This run and its repeats, each by itself."""
        return [replace(self, repeats=()), *self.repeats]

    found: str = ""
    """If its files are not named by id alone, a sentence that says how they were found."""

    @property
    def folder(self) -> RunFolder | None:
        """None unless it is a run."""
        return RunFolder(self.path) if self.path and self.vendor else None

    def prediction_hashes(self) -> dict[str, str]:
        """By id, the SHA-256 that a run recorded of each prediction file. Format 1 recorded none."""
        records = self.folder.records() if self.folder else {}
        return {id: record.prediction_sha256 for id, record in records.items() if record.prediction_sha256}


def open_system(source: Any, id_column: str | None = None) -> System:
    """Open a run folder, a folder of `<id>.json` predictions, or whatever else `open_predictions` takes."""
    if isinstance(source, System):
        return source
    is_named = isinstance(source, str | PathLike)
    if not (is_named or is_in_memory(source, id_column)):
        several = isinstance(source, list | tuple | set)
        raise GoldleafError(
            f"A system is a path or a mapping of id to JSON, but this is of type {type(source).__name__}."
            + (" To compare several systems, pass them to `leaderboard`." if several else "")
        )
    path = Path(source).expanduser().resolve() if is_named else None
    if path and (manifest := (folder := RunFolder(path)).manifest()):
        return System(
            path.name,
            _RunPredictions(folder, manifest.leaked),
            path,
            folder.dataset_source(manifest),
            folder.coverage(manifest) or None,
            manifest.vendor,
            manifest.options,
            manifest.label,
            manifest.started or folder.first_attempt(),
            manifest.commit,
            manifest.dirty,
            manifest.mixed_code,
            read_options=folder.read_options(manifest),
        )
    predictions = open_predictions(source, id_column)
    return System(predictions.name, predictions, path)


def count_unfinished(errors: Iterable[str | None]) -> int:
    """How many of these documents' errors mean that their run has not finished them."""
    return sum(1 for error in errors if error and error.startswith(UNFINISHED))


def unfinished_warnings(name: str, errors: Iterable[str | None], *, is_run: bool = True) -> list[str]:
    """An alert, if these documents' errors show that the run is unfinished."""
    if not (count := count_unfinished(errors)):
        return []
    if not is_run:
        text = (
            f"These figures are not final. The vendor did not finish {count:,} of the requests of '{name}'. "
            "They count 0, though the system has not failed them. Send them again, and add the new replies."
        )
        return [Alert(text)]
    text = (
        f"These figures are not final. The run '{name}' has not finished {count:,} of these documents. They "
        "count 0, though the system has not failed them. To finish them, repeat its `goldleaf run` command, "
        "without --reread. It will say if any needs --retry-failed."
    )
    return [Alert(text)]


@dataclass(frozen=True, slots=True)
class _RunPredictions:
    folder: RunFolder
    leaked: Secrets | None

    @property
    def name(self) -> str:
        return self.folder.path.name

    def ids(self) -> list[str]:
        return self.folder.ids()

    def handle(self, id: str) -> "_Recorded":
        return _Recorded(self.folder, id, self.leaked)


@dataclass(frozen=True, slots=True)
class _Recorded:
    folder: RunFolder
    id: str
    leaked: Secrets | None
    """Secrets to hide in the errors of a format 1 run."""

    def load(self) -> Prediction:
        try:
            record = self.folder.record(self.id)
        except GoldleafError as error:  # A damaged record is not the system's failure.
            return Prediction(error=f"{UNFINISHED} {error}")
        if record is None or not record.attempts:
            return Prediction(error=f"{UNFINISHED} The run has not sent this document.")
        if record.status != Stage.ANSWERED:
            if self.leaked and (last := record.attempts[-1]).error:
                last.error = self.leaked.hide_in_text(last.error)
            return replace(_measured(record), error=record.reason)
        try:
            return _measured(record, self.folder.prediction(self.id))
        except GoldleafError as error:
            return Prediction(error=str(error))


def _measured(record: Record, value: Any = None) -> Prediction:
    """The latency and tokens of the last attempt, and the cost of them all."""
    last = record.attempts[-1]
    billed = [each.usage for each in record.attempts if each.usage.cost is not None]
    unit = billed[-1].cost_unit if billed else None
    cost = sum(usage.cost or 0 for usage in billed if usage.cost_unit == unit) if billed else None
    return Prediction(
        value,
        notes=tuple(record.notes),
        evidence=record.evidence,
        latency=last.latency,
        cost=cost,
        cost_unit=unit,
        usage={**vars(last.usage), "cost": cost, "cost_unit": unit, "attempts": len(record.attempts)},
    )
