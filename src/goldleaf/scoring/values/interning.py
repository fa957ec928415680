"""Interns a field's values as small integer ids, so that each distinct value is normalised only once."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, compress, count
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.paths import Step
from goldleaf.scoring.rules import FieldRule

Ids = NDArray[np.int32]
Scalar = str | float | bool | None
# A float is a number, and a tuple is a number with its currency or percent mark. "" is a blank.
Key = str | float | tuple[str | float, str]

_FEW = 48  # Up to this many values, a call to numpy costs more than it saves.
_EXACT_FLOATS = 2.0**53


class Values(NamedTuple):
    """Every scalar at one field, blanks included, in row order. `types` has the type of each, once."""

    gold: list[Any]
    pred: list[Any]
    rule: FieldRule
    types: set[type]
    steps: tuple[Step, ...] | None = None
    """The field, where the values come from a document."""


class Reading(NamedTuple):
    """A field's values as ids, and each key's id, which is the 1-based index of a value with that key."""

    ids: Ids
    by_key: dict[Key, int]

    def by_id(self) -> dict[int, Key]:
        return dict(zip(self.by_key.values(), self.by_key, strict=True))

    def keys_of(self, ids: list[int]) -> list[Key]:
        is_wanted = map(set(ids).__contains__, self.by_key.values())
        found = {id_: key for key, id_ in compress(self.by_key.items(), is_wanted)}
        return [found[id_] for id_ in ids]


class Contents(NamedTuple):
    """The input to a `Reader`."""

    texts: list[str]  # the distinct strings and booleans, gold's first
    gold_count: int  # how many of them gold has
    gold_has_numbers: bool


class Reader(Protocol):
    """Computes the keys of one field."""

    @property
    def keys(self) -> Sequence[Key]:
        """The key of each string in its `Contents`."""

    def rereadings(self) -> Mapping[str, Key]:
        """Gold's strings that have a different key when the prediction writes them."""

    def json_number_key(self, number: float) -> Key: ...

    def keeps_short_numbers(self, largest: float) -> bool:
        """Whether every number up to `largest` that passes `is_short` is its own key."""


def is_short(number: Any) -> Any:
    """Whether a number, or each in an array, prints in at most 15 digits and 7 decimals, with no exponent.

    Some that do are missed, which costs only time.
    """
    size = abs(number)
    scale = 1 + 99 * (size < 1e13) + 9_999_900 * (size < 1e8)
    rounded = (size * scale + 2.0**52) - 2.0**52  # From 2**52 up, a float has no fraction.
    return (rounded / scale == size) & (size < 1e15) & ((size >= 1e-4) | (size == 0))


def read_values(values: Values, make_reader: Callable[[Contents], Reader]) -> Reading:
    """Intern the values, key the distinct ones, and merge those whose keys are equal."""
    gold, pred, rule, types, _ = values
    has_numbers = int in types or float in types
    if has_numbers and bool in types:
        return read_values(_with_distinct_types(values), make_reader)
    ids, by_value = _intern(gold, pred)
    changed: list[Any] = []
    largest = 0.0
    if has_numbers:
        texts = [value for value in by_value if type(value) is str] if str in types else []
        indices = list(map(by_value.pop, texts))
        by_key = by_value
        if by_key:
            changed, largest = _not_short(by_key, float in types)
    else:
        texts = list(map(boolean_as_text, by_value) if bool in types else by_value)
        indices = list(by_value.values())
        by_key = {}
    if not (texts or changed or rule.read_as):  # Short numbers are their own keys.
        by_key[""] = 0
        return Reading(ids, by_key)
    gold_has_numbers = has_numbers and _has_numbers_before(len(gold), by_key)
    reader = make_reader(Contents(texts, bisect_right(indices, len(gold)), gold_has_numbers))
    keys = reader.keys
    if by_key and (changed := changed if reader.keeps_short_numbers(largest) else list(by_key)):
        if int in types and float in types and any(abs(number) >= _EXACT_FLOATS for number in changed):
            return read_values(_with_distinct_types(values), make_reader)
        indices += map(by_key.pop, changed)
        keys = [*keys, *map(reader.json_number_key, changed)]

    by_key[""] = 0
    merged = list(map(by_key.setdefault, keys, indices))
    if merged != indices:
        table = np.arange(len(ids) + 1, dtype=np.int32)
        table[np.fromiter(indices, np.intp, len(indices))] = np.fromiter(merged, np.int32, len(indices))
        ids = table[ids]
    if reread := reader.rereadings():
        for index, value in enumerate(pred, len(gold)):
            if value in reread:
                ids[index] = by_key[reread[value]]
    return Reading(ids, by_key)


def _intern(gold: list[Any], pred: list[Any]) -> tuple[Ids, dict[Any, int]]:
    """The id of each value, and of each distinct one: the 1-based index at which it first stands."""
    by_value: dict[Any, int] = {None: 0}
    size = len(gold) + len(pred)
    if size > _FEW and gold == pred:  # Comparing is several times quicker than hashing.
        ids = np.fromiter(map(by_value.setdefault, gold, count(1)), np.int32, len(gold))
        ids = np.concatenate([ids, ids])
    else:
        ids = np.fromiter(map(by_value.setdefault, chain(gold, pred), count(1)), np.int32, size)
    del by_value[None]
    return ids, by_value


def boolean_as_text(value: Any) -> Any:
    return "true" if value is True else "false" if value is False else value


def _has_numbers_before(stop: int, indices: dict[Any, int]) -> bool:
    """Whether a number other than NaN is among the first `stop` values."""
    return next((index <= stop for number, index in indices.items() if number == number), False)


def _not_short(numbers: dict[Any, int], has_floats: bool) -> tuple[list[Any], float]:
    """The numbers that fail `is_short`, and the largest of all."""
    if not has_floats and min(numbers) > -1e13 and (largest := max(numbers)) < 1e13:
        return [], largest
    try:
        if len(numbers) <= _FEW:
            return [number for number in numbers if not is_short(number)], max(numbers)
        array = np.fromiter(numbers, np.float64, len(numbers))
        with np.errstate(all="ignore"):
            short = is_short(array)
    except OverflowError:  # an integer too large for a float
        return list(numbers), max(numbers)
    return [] if short.all() else list(compress(numbers, (~short).tolist())), array.max()


class _LargeFloat(float):
    """A float that equals no int. In Python 1e23 == 99999999999999991611392, but in JSON they differ."""

    def __eq__(self, other: object) -> bool:
        return type(other) is _LargeFloat and float(self) == float(other)

    __hash__ = float.__hash__


def _with_distinct_types(values: Values) -> Values:
    """The values, changed so that different JSON values, such as True and 1, are different dict keys."""
    gold, pred = (
        [_LargeFloat(v) if type(v) is float and abs(v) >= _EXACT_FLOATS else boolean_as_text(v) for v in side]
        for side in (values.gold, values.pred)
    )
    return values._replace(gold=gold, pred=pred, types={str, float})
