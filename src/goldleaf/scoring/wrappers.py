"""Finding the prediction inside whatever a system wrapped it in."""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from goldleaf.errors import PredictionError
from goldleaf.scoring.asides import is_envelope
from goldleaf.scoring.fences import fenced_answers
from goldleaf.scoring.limits import too_deep
from goldleaf.scoring.places import GoldPlace, Place

_USUAL_KEYS = frozenset({"data", "result", "output", "extraction", "prediction", "extract_result"})
_ERROR_KEYS = ("error", "__error__")
_MAX_LAYERS = 5

_Reading = tuple[Any, list[str]]
"""A value, and a note for each layer that it was taken out of."""


class _Shape:
    """What gold and the schema lead one to expect at a place."""

    def __init__(self, *places: Place) -> None:
        self._places = places
        self.types = set().union(*[place.types for place in places])
        self.names: Collection[str] = set().union(*[place.names for place in places])

    def item(self) -> "_Shape":
        return _Shape(*[place.item() for place in self._places])

    def opens(self, name: str) -> bool:
        """Whether this is a map, to which any such key belongs."""
        return self._places[0].key(name).offered

    def fit(self, value: Any) -> int:
        """How many expected keys the value has; for an array, its best item."""
        if isinstance(value, dict):
            return sum(name in self.names for name in value)
        if not isinstance(value, list) or "array" not in self.types:
            return 0
        item = self.item()
        if not item.types & {"object", "array"}:
            return int(not any(isinstance(element, dict | list) for element in value[:20]))
        return max(map(item.fit, value[:20]), default=0)


def unwrap_prediction(pred: Any, gold: Any, place: Place, lenient: bool) -> _Reading:
    """The one reading of a prediction that fits the schema.

    Where there are several, or it is plainly no answer, this raises PredictionError. With `lenient`,
    an object is instead scored as it is, with the cause as a note.
    """
    if isinstance(pred, dict) and isinstance(gold, dict) and pred.keys() <= gold.keys():
        return pred, []
    if isinstance(pred, bytes):
        pred = pred.decode(json.detect_encoding(pred), "replace")
    shape = _Shape(place, GoldPlace.root(gold))
    if not shape.types & {"object", "array"} or "string" in shape.types:
        return pred, []
    try:
        value, notes = _unwrap(pred, shape, _MAX_LAYERS)
    except PredictionError as error:
        if lenient and isinstance(pred, dict):
            return pred, [str(error)]
        raise
    return value, notes + _misfit(value, shape)


def _misfit(value: Any, shape: _Shape) -> list[str]:
    """A note on an answer that no unwrapping could make fit, since its score alone would not say why."""
    if not value or type(value) not in (dict, list):
        return []
    if ("object" if type(value) is dict else "array") not in shape.types:
        given, asked = ("an object", "a list") if type(value) is dict else ("a list", "an object")
        return [f"The prediction is {given}, but {asked} was asked for."]
    if (
        type(value) is dict
        and shape.names
        and not shape.fit(value)
        and not shape.opens(str(next(iter(value))))
    ):
        return [f"None of the prediction's keys was asked for: {', '.join(map(repr, list(value)[:5]))}."]
    return []


def _unwrap(value: Any, shape: _Shape, layers: int) -> _Reading:
    found: _Reading | None = None
    if layers and isinstance(value, str) and value.strip():
        found = _from_text(value)
    elif layers and isinstance(value, list):
        found = _from_list(value, shape, layers)
    elif layers and isinstance(value, dict):
        found = _from_object(value, shape, layers)
    if found is None:
        return value, []
    inner, notes = _unwrap(found[0], shape, layers - 1)
    return inner, found[1] + notes


def _from_text(text: str) -> _Reading:
    text = text.removeprefix("\ufeff")
    with suppress(json.JSONDecodeError):
        return _loads(text), ["The prediction was read from a JSON string."]
    bodies = fenced_answers(text)
    if len(bodies) > 1:
        raise PredictionError(f"The prediction holds {len(bodies)} code fences. Keep only the answer's.")
    with suppress(json.JSONDecodeError):
        return _loads("".join(bodies)), ["The prediction was read from a code fence."]
    raise PredictionError(f"The prediction is text that holds no whole JSON value: {text[:80]!r}")


def _loads(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise PredictionError(too_deep("The prediction")) from None
    except json.JSONDecodeError:
        raise
    except ValueError as error:
        raise PredictionError(f"The prediction holds an integer that is too long: {error}") from None


def _from_list(items: list[Any], shape: _Shape, layers: int) -> _Reading | None:
    if len(items) == 1 and not shape.fit(items):
        only = items[0]
        if _fit_inside(only, shape, layers) or (isinstance(only, dict) and "array" not in shape.types):
            return only, ["The prediction was read from a list of one item."]
    elif "array" not in shape.types and sum(shape.fit(item) > 0 for item in items[:20]) > 1:
        raise PredictionError(
            f"The prediction is a list of {len(items):,} answers, but the schema asks for one object. "
            "Merge them into one."
        )
    return None


def _from_object(item: dict[str, Any], shape: _Shape, layers: int) -> _Reading | None:
    own = shape.fit(item)
    if is_envelope(item, shape.names) and _fit_inside(item["value"], shape, layers):
        return item["value"], ["The prediction was read from under 'value'."]
    strangers = [name for name in item if name not in shape.names]
    usual = [name for name in strangers if name in _USUAL_KEYS]
    # Metadata beside a wrapper may share a name or two with the schema. But once an object has some
    # of the schema's fields, an odd key in it is likelier a field of its own than a wrapper.
    others = [] if own else [name for name in strangers if not shape.opens(name)]
    for names in (usual, others):
        fitting = [name for name in names if _fit_inside(item[name], shape, layers) > own]
        if any(item[name] != item[fitting[0]] for name in fitting[1:]):
            raise PredictionError(
                f"The prediction fits the schema under each of {', '.join(map(repr, fitting[:5]))}. Keep one."
            )
        if fitting:
            return item[fitting[0]], [f"The prediction was read from under {fitting[0]!r}."]
        if names is usual and (found := _without_answer(item, shape, usual, own)):
            return found
    return None


def _without_answer(item: dict[str, Any], shape: _Shape, usual: list[str], own: int) -> _Reading | None:
    """A wrapper with an error or broken JSON in it raises, and one with an empty answer gives that."""
    empty = [name for name in usual if item[name] in (None, {}, [])]
    for name in _ERROR_KEYS:
        if item.get(name) and name not in shape.names and (empty or not own):
            raise PredictionError(f"The prediction is an error report: {str(item[name])[:300]}")
    for name in [] if own else usual:
        if _looks_like_json(item[name]) and not shape.opens(name):
            _from_text(item[name])
    if empty and not own and not shape.opens(empty[0]):
        return item[empty[0]], [f"The prediction was read from under {empty[0]!r}, where it is empty."]
    return None


def _looks_like_json(value: Any) -> bool:
    return isinstance(value, str) and (value.lstrip().startswith(("{", "[")) or "```" in value)


def _fit_inside(value: Any, shape: _Shape, layers: int) -> int:
    if isinstance(value, str) and not _looks_like_json(value):
        return 0
    try:
        return shape.fit(value) or shape.fit(_unwrap(value, shape, layers - 1)[0])
    except PredictionError:
        return 0
