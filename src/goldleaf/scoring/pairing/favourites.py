"""A head start for tables in which most rows have a clear favourite, though too few pairs are forced.

A row that prefers one column to any other by some margin still does if that column's price is half the
margin. So it can start with that column at that price, which keeps rows that have no true partner from
bidding for it. Nothing is decided here: the Hungarian method may still part such a pair.
"""

from collections.abc import Callable

import numpy as np

from goldleaf.scoring.arrays import Ints, run_starts
from goldleaf.scoring.pairing.hungarian import Hungarian


def start_from_favourites(solver: Hungarian, exact: Callable[[Ints, Ints], Ints] | None) -> None:
    """`exact` weighs pairs of a row and a column, if the solver's weights are only bounds."""
    weights = solver.weights
    found = []
    for _, block in weights.blocks(np.arange(weights.shape[0])):
        cells = np.arange(len(block)), block.argmax(axis=1)
        best = block[cells]
        block[cells] = 0
        found.append((cells[1], best, block.max(axis=1)))
    favourites, best, second = map(np.concatenate, zip(*found, strict=True))
    if exact:
        rows = (best > second).nonzero()[0]
        best[rows] = exact(rows, favourites[rows])
        weights.lower(rows, favourites[rows], best[rows])
    rows = (best > second).nonzero()[0]
    rows = rows[np.lexsort((-best[rows], favourites[rows]))]
    rows = rows[run_starts(favourites[rows])]
    prices = np.zeros_like(solver.prices)
    prices[favourites[rows]] = (best - second)[rows] // 2
    solver.start_from(rows, favourites[rows], best - prices[favourites], prices)
