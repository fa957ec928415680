"""The optimal pairing that keeps both sides in order, by dynamic programming in little memory.

A long table is filled a strip of rows at a time, and only near its diagonals. The totals that end each strip
are kept. They show where the best pairing enters the strip, which is then solved as a short table.
"""

from collections.abc import Callable, Iterable

import numpy as np

from goldleaf.scoring.arrays import NOTHING, Ints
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
    if height == 1 or height * width <= TRACED_CELLS:
        return _trace(weights)
    step = min(STRIP_ROWS, (height + 1) // 2)
    strips = [slice(first, min(height, first + step)) for first in range(0, height, step)]
    reach = height
    if ceilings is not None:
        # To stray by `n`, a pairing leaves `n` rows unpaired, and the best loses no more than the trial does.
        check_size(height * (width - height))
        known = _edges(weights, strips, FIRST_REACH)[-1][1][-1]
        reach = int(np.sort(ceilings).cumsum().searchsorted(ceilings.sum() - known, "right"))
        check_size(height * min(width, width - height + 2 * reach))
    edges, stop, found = _edges(weights, strips, reach), width, []
    for number, strip in reversed(list(enumerate(strips))):
        start = _entry(weights, strip, edges[number], stop, _totals(edges[number + 1], stop, stop).item())
        if start < stop:
            rows, columns = pair_in_order(weights.part(strip, slice(start, stop)))
            found.append((rows + strip.start, columns + start))
        stop = start
    rows, columns = map(np.concatenate, zip((NOTHING, NOTHING), *found, strict=True))
    return rows, columns


def _trace(weights: Weights) -> tuple[Ints, Ints]:
    row, column = weights.shape
    totals: Ints = np.zeros((row + 1, column + 1), np.int64)
    for number, line in enumerate(_lines(weights)):
        _advance(totals[number], line, totals[number + 1])
    pairs = []
    while total := totals.item(row, column):
        row -= 1
        if total != totals.item(row, column):
            column = int(totals[row + 1].searchsorted(total)) - 1
            pairs.append((row, column))
    rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
    return rows, columns


def _edges(weights: Weights, strips: list[slice], reach: int) -> list[Edge]:
    """The totals before the first strip and after each, from the pairs within `reach` of the diagonals."""
    height, width = weights.shape
    edges: list[Edge] = [(0, np.zeros(1, np.int64))]
    for strip in strips:
        start, stop = max(0, strip.start - reach), min(width, strip.stop + max(0, width - height) + reach)
        start = min(start, stop - 1)
        lines = _lines(weights.part(strip, slice(start, stop)))
        edges.append((start, _after(_totals(edges[-1], start, stop), lines)))
    return edges


def _totals(edge: Edge, start: int, stop: int) -> Ints:
    """An edge's totals from column `start` to `stop`, both included. Past its end they stay level."""
    return edge[1].take(np.arange(start, stop + 1) - edge[0], mode="clip")


def _entry(weights: Weights, strip: slice, edge: Edge, stop: int, total: int) -> int:
    """A column at which a pairing enters the strip, if it leaves at `stop` with this total."""
    width = 2 * (strip.stop - strip.start)
    while True:
        start = max(edge[0], stop - width)
        if start == stop:
            return stop
        lines = _lines(weights.part(strip, slice(start, stop)), backwards=True)
        sums = _totals(edge, start, stop) + _after(np.zeros(stop - start + 1, np.int64), lines)[::-1]
        if sums.max() >= total or start == edge[0]:
            return start + int(sums.argmax())
        width *= 4


def _lines(weights: Weights, backwards: bool = False) -> Iterable[Ints]:
    """Each row's weights."""
    step = -1 if backwards else 1
    for _, block in weights.blocks(np.arange(weights.shape[0])[::step]):
        yield from block[:, ::step].astype(np.int64, copy=False)


def _after(totals: Ints, lines: Iterable[Ints]) -> Ints:
    other = totals.copy()
    for line in lines:
        _advance(totals, line, other)
        totals, other = other, totals
    return totals


def _advance(totals: Ints, line: Ints, best: Ints) -> None:
    """Fill the next row of the table: the best total for each prefix of the columns but the first."""
    inner = best[1:]
    np.add(totals[:-1], line, out=inner)
    np.maximum(inner, totals[1:], out=inner)
    np.maximum.accumulate(inner, out=inner)
