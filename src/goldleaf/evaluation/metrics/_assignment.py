"""The assignment with the highest sum of scores, where the matrix of scores is too large to hold.

Each row lists a few columns, and the assignment among those is solved with its duals: a price for each column
and a profit for each row. It is optimal for the whole matrix once no score exceeds its row's profit plus its
column's price. Until then, such pairs are listed too. The scorer's own solver does not serve here, since it
takes a round for each distinct weight.
"""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints

Floats = NDArray[np.float64]
Rows = Callable[[Ints], Iterator[Floats]]
"""Yields the scores of these rows, from 0 to 1, in arrays that may be overwritten."""

_LISTED = 12
"""The most columns that a row gains in a round, besides those for which it is the best row."""
_ROUNDING = 1e-12


def best_columns(rows: Rows, height: int, width: int) -> Ints:
    """Each row's column. There must be no fewer columns than rows."""
    listed: list[dict[int, float]] = [{} for _ in range(height)]
    columns, profits, prices = np.full(height, -1), np.zeros(height), np.zeros(width)
    best_unlisted = np.ones(height)
    # Equal rows must not all list the same few of many equal columns.
    noise = np.random.default_rng(0).random(height + width) * _ROUNDING / 10
    while True:
        gains, bidders, bids = np.full(width, _ROUNDING), np.full(width, -1), np.zeros(width)
        doubtful = (profits + _ROUNDING < best_unlisted).nonzero()[0]
        for row, scores in zip(doubtful.tolist(), rows(doubtful), strict=True):
            gain = scores - prices + (noise[row : row + width] - profits[row])
            gain[[*listed[row]]] = 0
            better = (gain > gains).nonzero()[0]
            gains[better], bidders[better], bids[better] = gain[better], row, scores[better]
            wanted = (gain > _ROUNDING).nonzero()[0]
            if len(wanted) > _LISTED:
                wanted = wanted[np.argpartition(gain[wanted], -_LISTED)[-_LISTED:]]
            listed[row].update(zip(wanted.tolist(), scores[wanted].tolist(), strict=True))
            scores[[*listed[row]]] = 0
            best_unlisted[row] = scores.max()
        if bidders.max() < 0:
            break
        for column in (bidders >= 0).nonzero()[0].tolist():
            listed[bidders[column]][column] = bids.item(column)
        columns, profits, prices = map(np.array, _solve(listed, width))
    # The rows and columns that are left all score 0 together.
    left = columns < 0
    columns[left] = np.setdiff1d(np.arange(width), columns)[: left.sum()]
    return columns


def _solve(listed: list[dict[int, float]], width: int) -> tuple[list[int], list[float], list[float]]:
    """Each row's column or -1, the profits and the prices, by a shortest augmenting path from each row."""
    columns, holders, prices = [-1] * len(listed), [-1] * width, [0.0] * width
    profits = [max(each.values(), default=0.0) for each in listed]
    for start in sorted(range(len(listed)), key=lambda row: -profits[row]):
        row, distance, limit, last = start, 0.0, profits[start], (start, -1)
        reached: dict[int, tuple[float, int]] = {}
        nearest: dict[int, float] = {}
        heap: list[tuple[float, int, int]] = []
        while True:
            base = distance + profits[row]
            if base < limit:  # The path may end with this row giving up its column.
                limit, last = base, (row, -1)
            for column, score in listed[row].items():
                if (length := base + prices[column] - score) < limit and column not in reached:
                    if holders[column] < 0:
                        limit, last = length, (row, column)
                    elif length < nearest.get(column, limit):
                        nearest[column] = length
                        heappush(heap, (length, column, row))
            while heap and heap[0][1] in reached:
                heappop(heap)
            if not heap or heap[0][0] >= limit:
                break
            distance, column, source = heappop(heap)
            reached[column], row = (distance, source), holders[column]
        profits[start] -= limit
        for column, (distance, _) in reached.items():
            prices[column] += limit - distance
            profits[holders[column]] -= limit - distance
        row, column = last
        while True:
            if column >= 0:
                holders[column] = row
            columns[row], column = column, columns[row]
            if row == start:
                break
            row = reached[column][1]
    return columns, profits, prices
