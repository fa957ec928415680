"""Solves many small assignment problems at once, given the weight of every pair in each."""

from functools import cache, reduce
from itertools import combinations, pairwise, permutations
from math import perm

import numpy as np

from goldleaf.scoring.arrays import Ints, batches, bounds_of, renumber
from goldleaf.scoring.pairing.hungarian import Hungarian
from goldleaf.scoring.pairing.sequence import pair_in_order
from goldleaf.scoring.pairing.weights import BLOCK_CELLS, Weights

TRIED_PAIRINGS = 720
"""With at most this many ways to pair, trying them all in numpy is quicker than any search in Python."""


def solve_small(weights: Ints, heights: Ints, widths: Ints, in_order: bool) -> Ints:
    """The indices in `weights` of the chosen pairs. `weights` is the problems' matrices, concatenated."""
    starts, found = bounds_of(heights * widths)[:-1], []
    shapes, numbers = renumber(heights << 32 | widths)
    for number, shape in enumerate(shapes.tolist()):
        height, width = divmod(shape, 1 << 32)
        cells = np.arange(height * width).reshape(height, width)
        cells = cells if height < width else cells.T
        same_shape = starts[numbers == number]
        if len(cells) == 1 or (not in_order and perm(*cells.shape[::-1]) <= TRIED_PAIRINGS):
            found += _try_all(weights, same_shape, cells)
        else:
            for start in same_shape.tolist():
                matrix = Weights(weights[start + cells])
                found.append(start + cells[pair_in_order(matrix) if in_order else Hungarian(matrix).solve()])
    indices: Ints = np.concatenate(found)
    return indices.compress(weights[indices] > 0)


def _try_all(weights: Ints, starts: Ints, cells: Ints) -> list[Ints]:
    choices = cells if len(cells) == 1 else cells.take(_pairings(*cells.shape))
    found: list[Ints] = []
    for batch in batches(np.full(len(starts), choices.size), BLOCK_CELLS):
        matrices = weights[starts[batch, None] + np.arange(cells.size)]
        best = matrices[:, choices].sum(axis=1).argmax(axis=1)
        found.append((starts[batch] + choices[:, best]).ravel())
    return found


@cache
def _pairings(height: int, width: int) -> Ints:
    """Every assignment of a matrix's rows to distinct columns, each as a column of flat indices."""
    pairings: Ints = (np.array(list(permutations(range(width), height))) + width * np.arange(height)).T
    return pairings


def best_totals(weights: Ints, in_order: bool) -> Ints:
    """The weight of the best pairing in each problem. `weights` is indexed by row, column and problem."""
    weights = weights if weights.shape[0] <= weights.shape[1] else weights.swapaxes(0, 1)
    if in_order:
        totals = np.zeros((weights.shape[1] + 1, weights.shape[2]), np.int64)
        for line in weights:
            np.maximum(totals[1:], totals[:-1] + line, out=totals[1:])
            np.maximum.accumulate(totals, out=totals)
        last: Ints = totals[-1]
        return last
    # For each set of columns, the best total of as many first rows.
    totals = weights[0]
    for line, steps in zip(weights[1:], _subsets(weights.shape[1]), strict=False):
        totals = reduce(np.maximum, (totals[before] + line[added] for before, added in steps))
    best: Ints = totals.max(axis=0)
    return best


@cache
def _subsets(width: int) -> list[list[tuple[Ints, Ints]]]:
    """For each size from 2 up and each place in a set of that size: every set without that column, and it."""
    sets = [list(combinations(range(width), size)) for size in range(1, width + 1)]
    return [
        [
            (np.array([smaller.index(s[:n] + s[n + 1 :]) for s in larger]), np.array([s[n] for s in larger]))
            for n in range(len(larger[0]))
        ]
        for smaller, larger in pairwise(sets)
    ]
