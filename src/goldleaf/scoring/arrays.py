"""Small numpy helpers that the scorer's stages share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

NOTHING: Ints = np.zeros(0, np.int64)


def spans(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Expand spans to two parallel arrays: the number of the span, and each index in it."""
    owner = np.arange(len(starts)).repeat(lengths)
    return owner, np.arange(len(owner)) + (starts + lengths - lengths.cumsum())[owner]


def members(bounds: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """`spans` for some groups, where group `i` runs from `bounds[i]` to `bounds[i + 1]`."""
    starts = bounds[groups]
    return spans(starts, bounds[groups + 1] - starts)


def bounds_of(lengths: Ints | Mask) -> Ints:
    """Where consecutive groups of these lengths start, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=bounds[1:])
    return bounds


def run_starts(ordered: NDArray[Any]) -> Mask:
    """Marks each value that differs from the one before it."""
    starts = np.empty(len(ordered), np.bool_)
    starts[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def repeat_numbers(ordered: NDArray[Any]) -> Ints:
    """For each value in a sorted array, how many equal values come before it."""
    indices = np.arange(len(ordered))
    numbers: Ints = indices - np.maximum.accumulate(indices * run_starts(ordered))
    return numbers


def distinct(labels: Ints) -> Ints:
    """The distinct labels, ascending."""
    ordered = np.sort(labels)
    return ordered[run_starts(ordered)]


def renumber(labels: Ints) -> tuple[Ints, Ints]:
    """The distinct labels, and each label's index among them. Quicker than `np.unique` on few values."""
    order = labels.argsort()
    ordered = labels[order]
    starts = run_starts(ordered)
    numbers = np.empty(len(labels), np.int64)
    numbers[order] = starts.cumsum() - 1
    return ordered[starts], numbers


def find(ordered: Ints, wanted: Ints) -> Ints:
    """The index of each wanted number in a sorted array, or -1. Far quicker than `np.isin`."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    indices = ordered.searchsorted(wanted)
    return np.where(ordered.take(indices, mode="clip") == wanted, indices, -1)


def pair_equal(left: NDArray[Any], right: NDArray[Any]) -> tuple[Ints, Ints]:
    """Pair equal labels one to one: the first with the first, the second with the second, and so on."""
    left_order, right_order = left.argsort(kind="stable"), right.argsort(kind="stable")
    left, right = left[left_order], right[right_order]
    indices = right.searchsorted(left) + np.arange(len(left)) - left.searchsorted(left)
    found = indices < right.searchsorted(left, "right")
    return left_order[found], right_order[indices[found]]


def batches(costs: Ints, budget: int) -> Iterator[slice]:
    """Consecutive slices that each cost about `budget` at most, or hold a single item."""
    spent, start = costs.cumsum(), 0
    while start < len(costs):
        stop = max(start + 1, int(spent.searchsorted(spent[start] - costs[start] + budget, "right")))
        yield slice(start, stop)
        start = stop


def scramble(numbers: NDArray[Any]) -> NDArray[np.uint64]:
    """Hash 64-bit integers one to one (SplitMix64), so that the sum of the hashes can identify a set."""
    mixed: NDArray[np.uint64] = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def first_equal_sets(owners: Ints, items: Ints, size: int) -> Ints:
    """For each owner below `size`, the first that has the same items. The entries must be sorted."""
    sums = np.zeros(size, np.uint64)
    np.add.at(sums, owners, scramble(items))
    names, numbers = renumber(sums)
    firsts = np.full(len(names), size)
    np.minimum.at(firsts, numbers, np.arange(size))
    firsts = firsts[numbers]
    # Rule out hash collisions.
    lengths = np.bincount(owners, minlength=size)
    differs, bounds = lengths != lengths[firsts], bounds_of(lengths)
    differs[owners[items != items[np.arange(len(items)) + (bounds[firsts] - bounds[:-1])[owners]]]] = True
    return np.where(differs, np.arange(size), firsts)
