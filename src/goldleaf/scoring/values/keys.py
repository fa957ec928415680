"""The scorer's way into value normalisation: ids for a field's values, equal where the values match."""

import operator
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.rules import Base, FieldRule
from goldleaf.scoring.values.date_order import document_order
from goldleaf.scoring.values.dates import Order
from goldleaf.scoring.values.interning import Contents, Ids, Key, Reading, Values, read_values, spelt_boolean
from goldleaf.scoring.values.near import is_moment, is_near, near_pairs
from goldleaf.scoring.values.readers import is_blank, make_reader
from goldleaf.scoring.values.why import why

__all__ = ["Keys", "Values", "is_blank"]

_NUMBERS = float, int
_CHECKSUMS = zlib.crc32, zlib.adler32


class Keys:
    """The keys of one document. `fields` is called only if an ambiguous date makes the day's place matter.

    A field is read once and remembered, so its lists must not change afterwards.
    """

    def __init__(self, base: Base, fields: Callable[[], Iterable[Values]]) -> None:
        self._base = base
        self._order = _DocumentOrder(fields)
        self._readings: dict[int, tuple[Values, Reading]] = {}

    def ids(self, values: Values) -> Ids:
        """An id for each value, gold's first: 0 for a blank, equal where keys are, at most their count."""
        return self._read(values).ids.copy()

    def same(self, gold: Any, pred: Any, rule: FieldRule) -> bool:
        """Whether the two values match, in a field that has only them. Neither may be blank."""
        if type(gold) is type(pred):
            if gold == pred:
                return True
            by_case = type(gold) is str and self._base == "standard" and rule.read_as != "exact"
            if by_case and gold.isascii() and pred.isascii() and gold.lower() == pred.lower():
                return True
        pair = spelt_boolean(gold), spelt_boolean(pred)
        texts = [value for value in pair if type(value) is str]
        gold_is_text = type(pair[0]) is str
        contents = Contents(texts, gold_is_text, len(texts) < 2, not gold_is_text)
        reader = make_reader(self._base, rule, self._order, contents)
        keys = reader.keys()
        gold_key = keys[0] if gold_is_text else reader.json_number_key(gold)
        pred_key = keys[-1] if type(pair[1]) is str else reader.json_number_key(pred)
        return gold_key == pred_key or (rule.tolerant and is_near(gold_key, pred_key, rule, not gold_is_text))

    def near(self, values: Values, ids: Ids) -> tuple[Ids, Ids]:
        """The gold and predicted ids of each pair of different keys that the field's rule lets match.

        The search stops once it has more than MAX_NEAR_VALUES pairs, which the caller must refuse.
        """
        keys = self._read(values).by_id()
        sides = ids[: len(values.gold)], ids[len(values.gold) :]
        gold, pred = ({i: keys[i] for i in side.tolist() if i} for side in sides)
        gold_has_numbers = any(type(value) in (int, float) and value == value for value in values.gold)
        return near_pairs(gold, pred, values.rule, gold_has_numbers)

    def explainer(self, values: Values) -> Callable[[int, int, bool], str]:
        """A function that says why two non-blank values did or did not match, given their places in `ids`."""
        everything, key = values.gold + values.pred, _key_lookup(self._read(values))

        @cache
        def in_order() -> Callable[[int], Key]:
            """Keys with the day in its true place, which matching can often do without."""
            if self._order() == "mdy":
                return key
            ordered = values._replace(rule=replace(values.rule, date_order="dmy"))
            return _key_lookup(self._read_afresh(ordered))

        def explain(gold: int, pred: int, matched: bool) -> str:
            gold_key, pred_key = key(gold), key(pred)
            if not matched and settles_order and (is_moment(gold_key) or is_moment(pred_key)):
                gold_key, pred_key = in_order()(gold), in_order()(pred)
            return why(everything[gold], everything[pred], gold_key, pred_key, values.rule, matched)

        settles_order = self._base == "standard" and not values.rule.date_order
        return explain

    def key_order(
        self, values: Values, ids: Ids, wanted: NDArray[np.integer] | None = None
    ) -> NDArray[np.uint64]:
        """For each id up to the greatest, a hash of its key alone; 0 for id 0 and for ids not `wanted`."""
        by_key = self._read(values).by_key
        keys, owners = list(by_key), np.fromiter(by_key.values(), np.intp, len(by_key))
        order = np.zeros(int(ids.max(initial=0)) + 1, np.uint64)
        if wanted is not None:
            chosen = np.zeros(len(order), bool)
            chosen[wanted] = True
            rows = np.flatnonzero(chosen[owners])
            keys, owners = [keys[row] for row in rows.tolist()], owners[rows]
        order[owners] = _hashes(keys)
        order[0] = 0
        return order

    def _read(self, values: Values) -> Reading:
        # The entry holds on to the list, so no other can come to have its identity.
        known, reading = self._readings.get(id(values.pred), (values, None))
        if reading is None or known.rule is not values.rule or not _same_objects(known.gold, values.gold):
            reading = self._read_afresh(values)
            self._readings[id(values.pred)] = values, reading
        return reading

    def _read_afresh(self, values: Values) -> Reading:
        return read_values(values, partial(make_reader, self._base, values.rule, self._order))


class _DocumentOrder:
    """Works out the document's day and month order when first called."""

    def __init__(self, fields: Callable[[], Iterable[Values]]) -> None:
        self._fields = fields
        self._order: Order | None = None

    def __call__(self) -> Order:
        if self._order is None:
            self._order = document_order(self._fields())
        return self._order


def _key_lookup(reading: Reading) -> Callable[[int], Key]:
    """From a value's place in its field to its key."""
    keys, id_at = reading.by_id(), reading.ids.item
    return lambda place: keys[id_at(place)]


def _same_objects(first: list[Any], second: list[Any]) -> bool:
    return first is second or (len(first) == len(second) and all(map(operator.is_, first, second)))


def _hashes(keys: Sequence[Key]) -> NDArray[np.uint64]:
    """Checksums, because Python's own hash of a string changes from one process to the next."""
    # Adding zero makes one number of 5 and 5.0, and of 0.0 and -0.0.
    numbers = np.array([key + 0.0 if isinstance(key, _NUMBERS) else np.nan for key in keys])
    texts = np.isnan(numbers)
    spelt = [
        (key if isinstance(key, str) else _marked(key)).encode("utf-8", "surrogatepass")
        for key in compress(keys, texts.tolist())
    ]
    first, second = (np.fromiter(map(sum_of, spelt), np.uint64, len(spelt)) for sum_of in _CHECKSUMS)
    hashes = ~numbers.view(np.uint64)  # Inverted, since a hash of 0 is a blank's.
    hashes[texts] = first << np.uint64(32) | second
    return hashes


def _marked(key: Any) -> str:
    value, mark = key
    return f"{value if isinstance(value, str) else value + 0.0}{mark}"
