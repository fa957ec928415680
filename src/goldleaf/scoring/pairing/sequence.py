"""The optimal pairing that keeps both sides in order, by dynamic programming in little memory.

A long table is filled a strip of rows at a time, and only near its diagonals. The totals that end each strip
are kept. The best pairing is then traced back, by filling again just the part of each strip that it crosses.
"""

from collections.abc import Callable, Iterator

import numpy as np

from goldleaf.scoring.arrays import Ints
from goldleaf.scoring.pairing.weights import Weights

TRACED_CELLS = 1 << 21
"""A table with at most this many pairs is kept whole."""
STRIP_ROWS = 256
"""This many rows share one range of columns."""
FIRST_REACH = 64
"""How far from the diagonals the first, trial pairing may stray."""

Edge = tuple[int, Ints]
"""A column, and the best totals of the rows so far with the columns before it and before each later one."""


def pair_in_order(
    weights: Weights, ceilings: Ints | None = None, check_size: Callable[[int], None] = lambda cells: None
) -> tuple[Ints, Ints]:
    """With `ceilings`, the most that each row could weigh, there must be no more rows than columns.

    `check_size` is told beforehand how many pairs a pass will weigh.
    """
    height, width = weights.shape
    pairs: list[tuple[int, int]] = []
    if ceilings is None or height * width <= TRACED_CELLS:
        _trace(_table(weights, np.zeros(width + 1, np.int64)), 0, 0, pairs)
    else:
        strips = [slice(first, min(height, first + STRIP_ROWS)) for first in range(0, height, STRIP_ROWS)]
        check_size(height * (width - height))
        known = _edges(weights, strips, lambda edge, row: (row - FIRST_REACH, FIRST_REACH))[-1][1][-1]
        to_come, least = ceilings[::-1].cumsum()[::-1], np.sort(ceilings).cumsum()

        def band(edge: Edge, row: int) -> tuple[int, int]:
            """The best weighs no less than the trial, and to stray by `n` it leaves `n` rows unpaired."""
            needed = known - to_come[row]
            return edge[0] + int(edge[1].searchsorted(needed)), int(
                least.searchsorted(edge[1][-1] - needed, "right")
            )

        check_size(height * min(width, width - height + band((0, np.zeros(1, np.int64)), 0)[1]))
        edges, stop = _edges(weights, strips, band), width
        for number, strip in reversed(list(enumerate(strips))):
            stop = _trace_strip(weights, strip, edges[number], edges[number + 1], stop, pairs)
    rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
    return rows, columns


def _edges(weights: Weights, strips: list[slice], band: Callable[[Edge, int], tuple[int, int]]) -> list[Edge]:
    """The totals before the first strip and after each.

    Given those before a row, `band` returns the first column to fill, and how far to go past the diagonal
    that ends in the last corner.
    """
    height, width = weights.shape
    edges: list[Edge] = [(0, np.zeros(1, np.int64))]
    for strip in strips:
        start, reach = band(edges[-1], strip.start)
        start, stop = min(max(0, start), width - 1), min(width, strip.stop + width - height + reach)
        stop = max(stop, start + 1)
        totals, spare = _totals(edges[-1], start, stop), _totals(edges[-1], start, stop)
        for line in _lines(weights.part(strip, slice(start, stop))):
            _advance(totals, line, spare)
            totals, spare = spare, totals
        edges.append((start, totals))
    return edges


def _totals(edge: Edge, start: int, stop: int) -> Ints:
    """An edge's totals from column `start` to `stop`, both included. Past its end they stay level."""
    return edge[1].take(np.arange(start, stop + 1) - edge[0], mode="clip")


def _trace_strip(
    weights: Weights, strip: slice, before: Edge, after: Edge, stop: int, pairs: list[tuple[int, int]]
) -> int:
    """Add the pairs of a pairing that leaves the strip by column `stop`, and return where it enters."""
    total = _totals(after, stop, stop).item()
    stop, width = after[0] + int(after[1].searchsorted(total)), 2 * STRIP_ROWS
    while (start := max(after[0], stop - width)) < stop:
        table = _table(weights.part(strip, slice(start, stop)), _totals(before, start, stop))
        if table[-1, -1] == total:
            return _trace(table, strip.start, start, pairs)
        width *= 4
    return stop


def _table(weights: Weights, first: Ints) -> Ints:
    """The best total for each prefix of the rows and of the columns, given those for no rows."""
    table = np.empty((weights.shape[0] + 1, len(first)), np.int64)
    table[0], table[:, 0] = first, first[0]
    for number, line in enumerate(_lines(weights)):
        _advance(table[number], line, table[number + 1])
    return table


def _trace(table: Ints, top: int, left: int, pairs: list[tuple[int, int]]) -> int:
    """Add the pairs that lead to the last corner of a table at this place. Returns their first column."""
    column = table.shape[1] - 1
    for row in range(len(table) - 2, -1, -1):
        if (total := table.item(row + 1, column)) != table.item(row, column):
            column = int(table[row + 1].searchsorted(total)) - 1
            pairs.append((top + row, left + column))
    return left + int(column)


def _lines(weights: Weights) -> Iterator[Ints]:
    """Each row's weights."""
    for _, block in weights.blocks(np.arange(weights.shape[0])):
        yield from block.astype(np.int64, copy=False)


def _advance(totals: Ints, line: Ints, best: Ints) -> None:
    """Fill the next row of the table: the best total for each prefix of the columns but the first."""
    inner = best[1:]
    np.add(totals[:-1], line, out=inner)
    np.maximum(inner, totals[1:], out=inner)
    np.fmax.accumulate(inner, out=inner)  # On integers this is `maximum`, but three times as quick.
