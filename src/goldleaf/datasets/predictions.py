"""A system's predictions, by id. A bad one fails its own document and nothing else."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from goldleaf.datasets.files import StrPath, parse_prediction
from goldleaf.datasets.names import JSON, children, folded, normal, some, walk
from goldleaf.datasets.sources import File, Held, Source
from goldleaf.errors import GoldleafError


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


class Handle(Protocol):
    """Small and picklable, so that a worker reads the prediction for itself."""

    def load(self) -> Prediction:
        """Never raises for a bad or missing file: the reason is in `Prediction.error`."""


class PredictionSource(Protocol):
    """All of one system's predictions."""

    @property
    def name(self) -> str: ...

    def ids(self) -> Collection[str]:
        """The ids that it has something for. `Dataset.strays` tells which of them name no document."""

    def handle(self, id: str) -> Handle:
        """Any id has a handle. That of a missing prediction loads as a failure."""


@dataclass(frozen=True, slots=True)
class _Stored:
    source: Source

    def load(self) -> Prediction:
        try:
            content = self.source.read()
            if not isinstance(content, bytes | str):
                return Prediction(content)
            value, notes = parse_prediction(content, self.source)
        except GoldleafError as error:
            return Prediction(error=str(error))
        return Prediction(value, notes=notes)


@dataclass(frozen=True, slots=True)
class _Unusable:
    reason: str

    def load(self) -> Prediction:
        return Prediction(error=self.reason)


class Predictions:
    """The predictions in a folder, a JSON Lines file or a mapping."""

    def __init__(self, name: str, found: Iterable[tuple[str, Source]], path: Path | None = None) -> None:
        self.name, self.path = name, path
        self._found: dict[str, list[tuple[str, Source]]] = {}
        for id, source in found:
            self._found.setdefault(folded(id), []).append((id, source))

    def ids(self) -> list[str]:
        return sorted(found[0][0] for found in self._found.values())

    def handle(self, id: str) -> Handle:
        found = self._found.get(folded(id), [])
        sources = [source for spelled, source in found if spelled == id] or [source for _, source in found]
        if not sources:
            return _Unusable(f"The prediction is missing: {self.name} has none for '{id}'.")
        if len(sources) > 1:
            places = some(sorted(map(str, sources)))
            return _Unusable(f"There are {len(sources)} predictions for '{id}': {places}. Keep one.")
        return _Stored(sources[0])


def open_predictions(source: StrPath | Mapping[Any, Any]) -> Predictions:
    """List the predictions in a folder, a JSON Lines file, or a mapping of id to JSON."""
    if isinstance(source, Mapping):
        held = ((normal(str(id)), Held(value, f"The prediction for '{id}'")) for id, value in source.items())
        return Predictions("predictions", held)
    path = Path(source).expanduser().resolve()
    if not path.is_dir():
        raise GoldleafError(f"{source} does not exist. Name a folder of <id>.json predictions.")
    entries = walk(children(path).get("predictions", path), JSON)
    return Predictions(path.name, ((entry.id, File(entry.path)) for entry in entries), path)
