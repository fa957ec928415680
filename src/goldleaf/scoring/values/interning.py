"""From a field's values to small integers, so that each distinct value is keyed only once."""

from collections.abc import Callable, Hashable, Sequence
from itertools import chain, count, islice
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.rules import FieldRule

Scalar = str | float | bool | None
# A float is a number, and a pair is a number with its mark. "" is the key of a blank.
Key = str | float | tuple[str | float, str]

_FEW = 64  # Up to this many values, a call to numpy costs more than it saves.
_EXACT_FLOATS = 2**53


class Values(NamedTuple):
    """Every scalar at one field, blanks included, in row order. `types` has the type of each, once."""

    gold: list[Any]
    pred: list[Any]
    rule: FieldRule
    types: set[type]


class Reading(NamedTuple):
    """A field's values as ids, and the id of each key."""

    ids: NDArray[np.int32]
    by_key: dict[Key, int]


class Reader(Protocol):
    """The key function of one field."""

    def keys(self) -> Sequence[Key]:
        """The keys of the strings that it was made from."""

    def json_number_key(self, number: float) -> Key: ...


# From a field's distinct strings, how many of them (the first ones) gold has, and whether gold has numbers.
ReaderMaker = Callable[[list[str], int, bool], Reader]


def is_own_key(number: float) -> bool:
    """True only if the number is too short for rounding to change, and could not be a date as 20240331 is.

    The test is of whether it has at most four decimals, or none if it is large.
    """
    if -1e7 < number < 1e7:
        return round(number * 1e4) / 1e4 == number
    return False


def read_values(values: Values, make_reader: ReaderMaker, own_keys: bool) -> Reading:
    """Intern the values, key the distinct ones, and merge those whose keys are equal.

    With `own_keys`, a number that passes `is_own_key` is not put to the reader.
    """
    gold, pred, _, types = values
    has_numbers = int in types or float in types
    if bool in types or (int in types and float in types):
        gold, pred = _told_apart(gold), _told_apart(pred)
    size = len(gold) + len(pred)
    # Each distinct value's id is its first position, counted from 1.
    first: dict[Any, int] = {None: 0}
    firsts = np.fromiter(map(first.setdefault, chain(gold, pred), count(1)), np.int32, size)
    del first[None]
    texts = [value for value in first if type(value) is str] if has_numbers else list(first)
    numbers = [value for value in first if type(value) is not str] if has_numbers else []
    positions = list(map(first.pop, texts))
    gold_count = sum(position <= len(gold) for position in positions)
    gold_has_numbers = any(first[number] <= len(gold) and number == number for number in numbers)
    reader = make_reader(texts, gold_count, gold_has_numbers)
    changed = [n for n in numbers if type(n) is tuple or not (own_keys and is_own_key(n))]
    positions += map(first.pop, changed)
    keys = chain(reader.keys(), (reader.json_number_key(n[0] if type(n) is tuple else n) for n in changed))
    first[""] = 0
    merged = np.arange(size + 1, dtype=np.int32)
    merged[positions] = list(map(first.setdefault, keys, positions))
    return Reading(merged[firsts], first)


def _told_apart(values: list[Any]) -> list[Hashable]:
    """Python takes True for 1, and 1e23 for an integer that it does not spell."""
    return [
        ("true" if v else "false")
        if type(v) is bool
        else (v,)
        if type(v) is float and abs(v) >= _EXACT_FLOATS
        else v
        for v in values
    ]
