"""The weight matrix of an assignment problem, computed a block at a time so that memory stays linear."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goldleaf.scoring.arrays import NOTHING, Ints, Mask, bounds_of, find, members, renumber, spans
from goldleaf.scoring.pairing.token_sets import TokenSets, add_up, pick

KEPT_CELLS = 1 << 23
"""A matrix of at most this many pairs is worked out once and kept."""
BLOCK_CELLS = 1 << 17
"""The number of weights in a block, chosen to fit the processor's cache."""
COMMON_SHARE = 96
"""A token that at least 1 in this many columns has is stored as a dense vector, and others as a list."""


class Weights:
    """A matrix of whole numbers, 0 where two rows may not pair."""

    def __init__(self, matrix: Ints) -> None:
        self._matrix = matrix
        self.shape: tuple[int, int] = (matrix.shape[0], matrix.shape[1])
        self.dtype = matrix.dtype

    def block(self, rows: Ints) -> Ints:
        """A copy of these rows of the matrix."""
        return self._matrix[rows]

    def blocks(self, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        step = max(1, BLOCK_CELLS // max(1, self.shape[1]))
        for start in range(0, len(rows), step):
            yield rows[start : start + step], self.block(rows[start : start + step])

    def within(self, kept: Mask) -> "Weights":
        """The weights of the marked columns alone."""
        return Weights(self._matrix.compress(kept, axis=1))

    def part(self, rows: slice, columns: slice) -> "Weights":
        """The weights of a range of rows in a range of columns."""
        return Weights(self._matrix[rows, columns])

    def lower(self, rows: Ints, columns: Ints, weights: Ints) -> Ints:
        """Replace upper bounds by exact weights. Returns the rows in which a weight was lowered."""
        fell = (weights < self._matrix[rows, columns]).nonzero()[0]
        self._matrix[rows, columns] = weights
        return rows[fell]

    def kept(self) -> "Weights":
        """The same weights as a stored matrix, if that is small enough."""
        if self.shape[0] * self.shape[1] > KEPT_CELLS:
            return self
        matrix = np.empty(self.shape, self.dtype)
        for rows, block in self.blocks(np.arange(self.shape[0])):
            matrix[rows[0] : rows[-1] + 1] = block
        return Weights(matrix)


class Overlap:
    """A matrix of the worth of the tokens that each of `rows` shares with each of `columns`."""

    def __init__(self, token_sets: TokenSets, rows: Ints, columns: Ints) -> None:
        owners, tokens = token_sets.of(np.concatenate([rows, columns]))
        if len(tokens) > len(token_sets.kinds):  # Renumbering would cost more than it saves.
            distinct: Ints = np.arange(len(token_sets.kinds))
        else:
            distinct, tokens = renumber(tokens)
        split = owners.searchsorted(len(rows))
        row_owners, row_tokens = owners[:split], tokens[:split]
        column_owners, column_tokens = owners[split:] - len(rows), tokens[split:]
        spread = np.bincount(column_tokens, minlength=len(distinct))
        spread *= np.bincount(row_tokens, minlength=len(distinct)) > 0
        worths = pick(token_sets.worths, distinct)

        def by_row(held: Mask) -> Ints:
            return add_up(row_owners[held], None if worths is None else worths[row_tokens[held]], len(rows))

        dtype = np.min_scalar_type(by_row(spread[row_tokens] > 0).max(initial=0))

        everywhere = spread == len(columns)
        self._base = by_row(everywhere[row_tokens]).astype(dtype)
        spread[everywhere] = 0

        # A common token is a vector with its worth in each column that has it. Vector 0 is all-zero padding.
        common = spread * COMMON_SHARE >= max(1, len(columns))
        lines = common.cumsum() * common
        self._lines = np.zeros((np.count_nonzero(common) + 1, len(columns)), dtype)
        self._lines[lines[column_tokens], column_owners] = 1 if worths is None else worths[column_tokens]
        self._lines[0] = 0
        held = common[row_tokens]
        self._widths = np.bincount(row_owners[held], minlength=len(rows))
        self._row_lines = np.zeros((len(rows), self._widths.max(initial=0)), np.int32)
        self._row_lines[np.arange(self._row_lines.shape[1]) < self._widths[:, None]] = lines[row_tokens[held]]

        # A rare token is a list of the columns that have it.
        spread[common] = 0
        held, listed = spread[row_tokens] > 0, spread[column_tokens] > 0
        self._rare_bounds = bounds_of(np.bincount(row_owners[held], minlength=len(rows)))
        self._rare_tokens = row_tokens[held]
        self._rare_worths = None if worths is None else worths[self._rare_tokens].astype(dtype)
        self._holder_bounds = bounds_of(spread)
        self._holders = column_owners[listed][column_tokens[listed].argsort()]

    def block(self, rows: Ints) -> Ints:
        width = self._lines.shape[1]
        counts: Ints = self._base[rows].repeat(width).reshape(len(rows), width)
        lines = self._row_lines[rows, : self._widths[rows].max(initial=0)].T
        step = max(1, 8 * BLOCK_CELLS // max(1, counts.size))
        for start in range(0, len(lines), step):
            counts += self._lines[lines[start : start + step]].sum(axis=0, dtype=counts.dtype)
        if len(self._rare_tokens):
            owners, held = members(self._rare_bounds, rows)
            entries, at = members(self._holder_bounds, self._rare_tokens[held])
            worths = counts.dtype.type(1) if self._rare_worths is None else self._rare_worths[held[entries]]
            np.add.at(counts.reshape(-1), owners[entries] * width + self._holders[at], worths)
        return counts

    def within(self, kept: Mask) -> "Overlap":
        part, held = copy(self), kept[self._holders]
        part._lines = self._lines.compress(kept, axis=1)
        part._holders = bounds_of(kept)[self._holders[held]]
        part._holder_bounds = bounds_of(held)[self._holder_bounds]
        return part


class Scale(NamedTuple):
    """A pair weighs `matched * unit + shared`, where `unit` is more than all shared paths together."""

    unit: int
    dtype: type[np.int32] | type[np.int64]

    @staticmethod
    def of(values: TokenSets, paths: TokenSets, rows: Ints, columns: Ints) -> "Scale":
        unit = int(min(paths.totals[rows].sum(), paths.totals[columns].sum())) + 1
        heaviest = (int(values.totals[columns].max()) + 1) * unit
        return Scale(unit, np.int32 if heaviest < 1 << 29 else np.int64)

    def weigh(self, matched: Ints, shared: Ints) -> Ints:
        weights: Ints = (matched * self.unit + shared) * (matched > 0)
        return weights


class TokenWeights(Weights):
    """Weights from tokens. With `relaxed`, shared paths count even in a pair that matches no value."""

    def __init__(
        self,
        values: TokenSets,
        paths: TokenSets,
        rows: Ints,
        columns: Ints,
        scale: Scale,
        relaxed: bool = False,
    ) -> None:
        self.shape, self.dtype = (len(rows), len(columns)), np.dtype(scale.dtype)
        self._values, self._paths, self._rows, self._columns = values, paths, rows, columns
        self._scale, self._relaxed = scale, relaxed
        self._lowered = self._lowered_to = NOTHING
        """The pairs whose exact weight is below their bound, as sorted `row << 32 | column`."""

    @cached_property
    def _matched(self) -> Overlap:
        return Overlap(self._values, self._rows, self._columns)

    @cached_property
    def _shared(self) -> Overlap:
        return Overlap(self._paths, self._rows, self._columns)

    def block(self, rows: Ints) -> Ints:
        matched, shared = self._matched.block(rows), self._shared.block(rows)
        if not self._relaxed:
            shared *= matched > 0
        weights = matched.astype(self.dtype)
        weights *= self._scale.unit
        weights += shared
        if len(self._lowered):
            starts, stops = self._lowered.searchsorted([rows << 32, (rows + 1) << 32])
            lines, at = spans(starts, stops - starts)
            weights[lines, self._lowered[at] & 0xFFFFFFFF] = self._lowered_to[at]
        return weights

    def within(self, kept: Mask) -> Weights:
        part, columns = copy(self), self._lowered & 0xFFFFFFFF
        part.shape = self.shape[0], int(np.count_nonzero(kept))
        part._matched, part._shared = self._matched.within(kept), self._shared.within(kept)
        part._lowered = (self._lowered - columns + bounds_of(kept)[columns])[kept[columns]]
        part._lowered_to = self._lowered_to[kept[columns]]
        return part

    def part(self, rows: slice, columns: slice) -> Weights:
        part = TokenWeights(self._values, self._paths, self._rows[rows], self._columns[columns], self._scale)
        own = slice(*self._lowered.searchsorted([rows.start << 32, rows.stop << 32]))
        inside = (self._lowered[own] & 0xFFFFFFFF) - columns.start
        kept = (inside >= 0) & (inside < part.shape[1])
        part._lowered = self._lowered[own][kept] - (rows.start << 32 | columns.start)
        part._lowered_to = self._lowered_to[own][kept]
        return part

    def lower(self, rows: Ints, columns: Ints, weights: Ints) -> Ints:
        pairs, sides = rows << 32 | columns, (self._rows[rows], self._columns[columns])
        bounds = self._scale.weigh(self._values.common(*sides), self._paths.common(*sides))
        fell = ((weights < bounds) & (find(self._lowered, pairs) < 0)).nonzero()[0]
        fell = fell[pairs[fell].argsort()]
        at = self._lowered.searchsorted(pairs[fell])
        self._lowered = np.insert(self._lowered, at, pairs[fell])
        self._lowered_to = np.insert(self._lowered_to, at, weights[fell])
        return rows[fell]


class PairWeights(Weights):
    """Weights from a function of rows and columns, whose arguments broadcast."""

    def __init__(self, weigh: Callable[[Ints, Ints], Ints], rows: Ints, columns: Ints, scale: Scale) -> None:
        self.shape, self.dtype = (len(rows), len(columns)), np.dtype(scale.dtype)
        self._weigh, self._rows, self._columns, self._scale = weigh, rows, columns, scale

    def block(self, rows: Ints) -> Ints:
        return self._weigh(self._rows[rows, None], self._columns[None]).astype(self.dtype)

    def within(self, kept: Mask) -> Weights:
        return PairWeights(self._weigh, self._rows, self._columns[kept], self._scale)

    def part(self, rows: slice, columns: slice) -> Weights:
        return PairWeights(self._weigh, self._rows[rows], self._columns[columns], self._scale)
