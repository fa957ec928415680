"""A set of tokens for each row of a table, and the worth of what pairs of rows have in common."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import NOTHING, Ints, batches, bounds_of, members

FEW_PAIRS = 256
"""So few pairs of sets are compared in one step, by sorting."""
GRID_USES = 1
"""Sets are made a `_Grid`, if they fit one, once this many pairs for each have been compared."""
GRID_BITS = 128
"""The most tokens that a grid holds as bits."""
SORTED_TOKENS = 1 << 16
"""Other sets are compared this many tokens at a time, which fit the processor's cache."""

_LOW = 0xFFFFFFFF


class Entries(NamedTuple):
    """Which rows have which tokens, in any order, and each token's kind and worth."""

    rows: Ints
    tokens: Ints
    kinds: NDArray[np.int8]
    worths: Ints | None
    """None if every token is worth 1."""
    slots: Ints | None = None
    """The bounds of the first fields' tokens, if no row has two tokens of one of these fields."""


def add_up(owners: Ints, worths: Ints | None, size: int) -> Ints:
    """For each owner below `size`, the sum of its entries' worths, or their number if they have none."""
    sums = np.bincount(owners, worths, size)
    return sums if worths is None else sums.astype(np.int64)


def pick(worths: Ints | None, tokens: Ints) -> Ints | None:
    return None if worths is None else worths[tokens]


class TokenSets:
    """The token set of each row."""

    def __init__(self, entries: Entries, size: int) -> None:
        self.kinds, self.worths, self._slots = entries.kinds, entries.worths, entries.slots
        self.sizes: Ints = np.bincount(entries.rows, minlength=size)
        self.totals: Ints = self.sizes
        """The worth of each row's tokens."""
        if self.worths is not None:
            self.totals = add_up(entries.rows, self.worths[entries.tokens], size)
        self._bounds, self._compared = bounds_of(self.sizes), 0
        packed = entries.rows << 32 | entries.tokens
        packed.sort()
        self._tokens: Ints = packed & _LOW

    def of(self, rows: Ints) -> tuple[Ints, Ints]:
        """Two parallel arrays for all tokens of these rows: the row's index in `rows`, and the token."""
        owners, at = members(self._bounds, rows)
        return owners, self._tokens[at]

    def common(self, gold: Ints, pred: Ints) -> Ints:
        """The worth of the tokens that each pair of different rows has in common. The arguments broadcast."""
        self._compared += len(gold)
        is_busy = len(gold) >= FEW_PAIRS and self._compared >= GRID_USES * len(self.sizes)
        if (is_busy or gold.ndim > 1) and self._grid:
            return self._grid.common(gold, pred)
        if gold.ndim > 1:
            gold, pred = np.broadcast_arrays(gold, pred)
            return self.common(gold.ravel(), pred.ravel()).reshape(gold.shape)
        if len(gold) < FEW_PAIRS:
            return self._common_by_sorting(gold, pred)
        parts = batches(self.sizes[gold] + self.sizes[pred], SORTED_TOKENS)
        return np.concatenate([NOTHING, *(self._common_by_sorting(gold[part], pred[part]) for part in parts)])

    def _common_by_sorting(self, gold: Ints, pred: Ints) -> Ints:
        owners, tokens = self.of(np.concatenate([gold, pred]))
        owners[owners.searchsorted(len(gold)) :] -= len(gold)
        packed = owners << 32 | tokens
        packed.sort(kind="stable")  # Two sorted runs, which this merges in one pass.
        both = packed[1:][packed[1:] == packed[:-1]]
        return add_up(both >> 32, None if self.worths is None else self.worths[both & _LOW], len(gold))

    @cached_property
    def _grid(self) -> "_Grid | None":
        """None if the tokens are too many for bits, and are not in fields that most rows have."""
        size, slots, tokens = len(self.sizes), self._slots, self._tokens
        is_used = np.bincount(tokens, minlength=len(self.kinds)) > 0
        room = GRID_BITS if self.worths is None else 0
        if slots is None or np.count_nonzero(is_used) <= room:
            slots = np.zeros(1, np.int64)
        if np.count_nonzero(is_used[slots[-1] :]) > room or (len(slots) - 1) * size > 4 * len(tokens):
            return None
        rows, in_field = np.arange(size).repeat(self.sizes), tokens < slots[-1]
        fields = np.tile(
            -1 - np.arange(size, dtype=np.int32), (len(slots) - 1, 1)
        )  # No blank equals another.
        fields[np.arange(len(fields)).repeat(np.diff(slots))[tokens[in_field]], rows[in_field]] = tokens[
            in_field
        ]
        places = bounds_of(is_used[slots[-1] :])
        bits = np.zeros((size, -(-places[-1] // 64) * 64), np.bool_)
        bits[rows[~in_field], places[tokens[~in_field] - slots[-1]]] = True
        worths = [1] * len(fields) if self.worths is None else self.worths[slots[:-1]].tolist()
        return _Grid(fields, worths, np.packbits(bits, axis=1).view(np.uint64).T.copy())


class _Grid(NamedTuple):
    """Token sets as arrays with an entry for each row, which are compared without sorting."""

    fields: Ints
    """The token of each field."""
    worths: list[int]
    words: NDArray[np.uint64]
    """A bit for each token that is in no field."""

    def common(self, gold: Ints, pred: Ints) -> Ints:
        sums = np.zeros(np.broadcast_shapes(gold.shape, pred.shape), np.int32)
        for tokens, worth in zip(self.fields, self.worths, strict=True):
            same = tokens.take(gold) == tokens.take(pred)
            sums += same if worth == 1 else same * np.int32(worth)
        for bits in self.words:
            sums += np.bitwise_count(bits.take(gold) & bits.take(pred))
        return sums.astype(np.int64)
