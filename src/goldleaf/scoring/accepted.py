"""Accepted readings: the other answers that count as right for one gold value.

A path points to a different value once gold gains or loses a row. So a reading may name its gold value, as in
`{"rows[1].payee": {"gold": "Norvik Ltd", "readings": ["Norvik"]}}`, and is then found by that value.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.common.wording import format_list, quoted
from goldleaf.scoring.input.natives import SCALARS, as_json
from goldleaf.scoring.paths import Step, field_of, format_path, parse_path

Steps = tuple[Step, ...]
Readings = dict[str, list[Any]]
"""The accepted readings, by the current path of their gold value."""


class GoldValues:
    """Gold's scalars, looked up by path or by value. A field is read once, when it is first asked for."""

    def __init__(self, gold: Any) -> None:
        self._values: dict[Steps, dict[Steps, Any]] = {(): {(): as_json(gold)}}
        self._paths: dict[Steps, dict[str, list[Steps]]] = {}

    def at(self, steps: Steps) -> Any:
        """None where gold has a null, an array, an object or nothing."""
        value = self._field(_blanked(steps)).get(steps)
        return value if type(value) in SCALARS else None

    def has(self, steps: Steps) -> bool:
        return steps in self._field(_blanked(steps))

    def holding(self, value: Any, steps: Steps) -> list[Steps]:
        """The paths in the field of `steps` at which gold has this value."""
        field = _blanked(steps)
        if field not in self._paths:
            self._paths[field] = defaultdict(list)
            for path, each in self._field(field).items():
                if each is not None and type(each) in SCALARS:
                    self._paths[field][spelling(each)].append(path)
        return self._paths[field].get(spelling(value), [])

    def _field(self, field: Steps) -> dict[Steps, Any]:
        # Fields share what lies above them, or each key of a large map would read the whole map.
        for end in () if field in self._values else range(1, len(field) + 1):
            if not (holders := self._values[field[: end - 1]]):
                return {}
            if field[:end] not in self._values:
                self._values[field[:end]] = {
                    (*path, key): as_json(member)
                    for path, holder in holders.items()
                    for key, member in _members(holder, field[end - 1])
                }
        return self._values[field]


def _blanked(steps: Steps) -> Steps:
    return tuple(step if isinstance(step, str) else None for step in steps)


def _members(holder: Any, step: Step) -> list[tuple[Step, Any]]:
    if step is None:
        return list(enumerate(holder)) if isinstance(holder, list) else []
    members = as_json(holder) if isinstance(holder, dict) and step not in holder else holder
    return [(step, members[step])] if isinstance(members, dict) and step in members else []


def spelling(value: Any) -> str:
    """A gold value as comparable text, in which 5, 5.0 and "5" are equal and whitespace is collapsed."""
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return " ".join(unicodedata.normalize("NFC", text).split())


def resolve_readings(accepted: Any, gold: Any, name: object = "accepted") -> Readings:
    """Find each reading's gold value. A reading with none, or several, raises an error that cites `name`."""
    if not isinstance(accepted, Mapping):
        raise GoldleafError(f'{name} must give readings by path, as in {{"payee": ["Norvik"]}}.')
    values, resolved = GoldValues(gold), Readings()
    for path, given in accepted.items():
        try:
            entries = as_json(given)
            for entry in map(as_json, entries if isinstance(entries, list) else [entries]):
                paths, readings = _resolve(str(path), entry, values)
                for each in paths:
                    resolved.setdefault(each, []).extend(readings)
        except GoldleafError as error:
            raise GoldleafError(f"In {name}, {error}") from None
    return resolved


def _resolve(path: str, entry: Any, values: GoldValues) -> tuple[list[str], list[Any]]:
    """The gold paths that one entry applies to, and its readings."""
    steps = parse_path(path)
    if not isinstance(entry, dict):
        own, paths, readings = values.at(steps), [path], [entry]
    elif entry.keys() == {"gold", "readings"}:
        own, readings = as_json(entry["gold"]), as_json(entry["readings"])
        paths = [format_path(each) for each in _follow(own, steps, values)]
        readings = list(map(as_json, readings)) if isinstance(readings, list) else [readings]
    else:
        raise GoldleafError(f'{path} must have a list of readings, or {{"gold": ..., "readings": [...]}}.')
    if own is None or not spelling(own):
        raise GoldleafError(
            f"the reading for {path} fits nothing: gold has no single value there. Correct the path, or "
            "remove the reading."
        )
    if any(type(reading) not in SCALARS for reading in readings):
        raise GoldleafError(f"a reading for {path} is an array or an object. Give each value its own path.")
    return paths, readings


def _follow(value: Any, steps: Steps, values: GoldValues) -> list[Steps]:
    """Where the value that was at `steps` is now. A path with `[*]` means everywhere in its field."""
    if spelling(values.at(steps)) == spelling(value):
        return [steps]
    found, tie = values.holding(value, steps), f"the reading for {quoted(value)} at {format_path(steps)}"
    if None in steps:
        found = [path for path in found if all(a in (None, b) for a, b in zip(steps, path, strict=True))]
    if not found:
        raise GoldleafError(
            f"{tie} fits nothing: gold has no such value at {field_of(steps)}. "
            'Correct its "gold", or remove it.'
        )
    if len(found) > 1 and None not in steps:
        raise GoldleafError(
            f"{tie} has lost its place: gold now has that value at "
            f"{format_list(map(format_path, found), 3)}. "
            f"Give it the path that is meant, or {field_of(steps)} for all of them."
        )
    return found


def tie_readings(readings: Readings, gold: Any) -> dict[str, dict[str, Any]]:
    """Resolved readings in the form for saving, where each names its gold value."""
    values = GoldValues(gold)
    return {path: {"gold": values.at(parse_path(path)), "readings": each} for path, each in readings.items()}
