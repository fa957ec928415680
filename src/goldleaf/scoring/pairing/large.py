"""Solves one large assignment problem, with weights computed from tokens."""

from collections.abc import Callable
from functools import partial

import numpy as np

from goldleaf.scoring.arrays import NOTHING, Ints, pair_equal
from goldleaf.scoring.limits import MAX_PAIRS, too_much_pairing
from goldleaf.scoring.pairing.hungarian import Hungarian, OnProgress
from goldleaf.scoring.pairing.identical_rows import find_identical_rows, solve_with_identical_rows
from goldleaf.scoring.pairing.sequence import pair_in_order
from goldleaf.scoring.pairing.tokens import RowTokens
from goldleaf.scoring.pairing.warm_start import warm_start
from goldleaf.scoring.pairing.weighing import Weigh
from goldleaf.scoring.pairing.weights import PairWeights, Scale, TokenWeights, Weights

IDENTICAL_ROW_PAIRS = 1 << 15
"""Below this many pairs, looking for identical rows costs more than it saves."""
WARM_START_PAIRS = 1 << 16
"""Likewise for the warm start."""
FIRST_CHOICES = 16
"""How many of a row's best columns are weighed exactly when one of its bounds first proves too high."""


def solve_large(
    row_tokens: RowTokens, gold: Ints, pred: Ints, weigh: Weigh, progress: OnProgress | None
) -> tuple[Ints, Ints]:
    """An optimal pairing of these rows of a table, as indices in `gold` and in `pred`."""
    # Augment from the smaller side: a surplus row would search every column before staying unmatched.
    if len(gold) < len(pred):
        return _solve(row_tokens, gold, pred, weigh, progress)
    return _solve(row_tokens, pred, gold, lambda pred, gold: weigh(gold, pred), progress)[::-1]


def _solve(
    row_tokens: RowTokens, fewer: Ints, more: Ints, weigh: Weigh, progress: OnProgress | None
) -> tuple[Ints, Ints]:
    in_order, identical = row_tokens.table.order == "sequence", (NOTHING, NOTHING)
    if not (row_tokens.lenient or in_order) and len(fewer) * len(more) >= IDENTICAL_ROW_PAIRS:
        if row_tokens.exact:
            identical = find_identical_rows(row_tokens, fewer, more)
        elif found := _around_identical_rows(row_tokens, fewer, more, weigh, progress):
            return found
    if not in_order:
        _check_size(row_tokens, (len(fewer) - len(identical[0])) * (len(more) - len(identical[0])))
    if 8 * len(identical[0]) > len(fewer):
        return solve_with_identical_rows(row_tokens, fewer, more, identical, progress)
    scale = Scale.of(row_tokens.values, row_tokens.paths, fewer, more)
    if row_tokens.flat and not row_tokens.exact:
        weights = PairWeights(lambda *pairs: scale.weigh(*weigh(*pairs)), fewer, more, scale).kept()
    else:
        weights = TokenWeights(row_tokens.values, row_tokens.paths, fewer, more, scale).kept()
    exact = None if row_tokens.flat else lambda rows, columns: scale.weigh(*weigh(fewer[rows], more[columns]))
    check = _Corrections(weights, exact) if exact else None
    if not in_order:
        solver = Hungarian(weights, progress, check)
        if len(fewer) * len(more) >= WARM_START_PAIRS:
            warm_start(solver, exact)
        return solver.solve()
    paths = row_tokens.paths.totals[fewer]
    while True:
        rows, columns = pair_in_order(weights, scale.weigh(paths, paths), partial(_check_size, row_tokens))
        if not check or not len(check(rows, columns, np.zeros(len(more), weights.dtype))):
            return rows, columns


def _check_size(row_tokens: RowTokens, pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise too_much_pairing(
            row_tokens.table.steps, f"{MAX_PAIRS:,} pairs of rows that nothing tells apart"
        )


def _around_identical_rows(
    row_tokens: RowTokens, fewer: Ints, more: Ints, weigh: Weigh, progress: OnProgress | None
) -> tuple[Ints, Ints] | None:
    """Pair the identical rows of a nested table and then the others, or return None if that may not be best.

    It always matches the most values, as `identical_rows` explains. So it is optimal if it also shares every
    path that both sides have.
    """
    alike = row_tokens.first_alike(np.concatenate([fewer, more]))
    rows, columns = pair_equal(alike[: len(fewer)], alike[len(fewer) :])
    if 2 * len(rows) < len(fewer):
        return None
    if len(rows) == len(fewer):
        return rows, columns
    left, right = np.delete(np.arange(len(fewer)), rows), np.delete(np.arange(len(more)), columns)
    ours, theirs = _solve(row_tokens, fewer[left], more[right], weigh, progress)
    ours, theirs, paths = left[ours], right[theirs], row_tokens.paths
    counts = (
        np.bincount(paths.of(side[rest])[1], minlength=len(paths.kinds))
        for side, rest in ((fewer, left), (more, right))
    )
    in_both = np.minimum(*counts) * (1 if paths.worths is None else paths.worths)
    if weigh(fewer[ours], more[theirs])[1].sum() < in_both.sum():
        return None
    return np.append(rows, ours), np.append(columns, theirs)


class _Corrections:
    """Replaces upper bounds by exact weights, only for the nested rows that are about to be paired.

    A pairing that is optimal under the bounds, and whose own weights are exact, is optimal. When a row's
    bound proves too high, its next best columns are weighed too, four times as many each time, so that no row
    needs many corrections.
    """

    def __init__(self, weights: Weights, exact: Callable[[Ints, Ints], Ints]) -> None:
        self._weights, self._exact = weights, exact
        self._choices = np.full(weights.shape[0], FIRST_CHOICES)

    def __call__(self, rows: Ints, columns: Ints, prices: Ints) -> Ints:
        fallen = self._correct(rows, columns)
        if len(fallen):
            counts = np.minimum(self._choices[fallen], len(prices))
            self._choices[fallen] = 4 * counts
            found = [
                _best_choices(chunk, block, prices, count)
                for count in set(counts.tolist())
                for chunk, block in self._weights.blocks(fallen[counts == count])
            ]
            self._correct(*map(np.concatenate, zip(*found, strict=True)))
        return fallen

    def _correct(self, rows: Ints, columns: Ints) -> Ints:
        return self._weights.lower(rows, columns, self._exact(rows, columns))


def _best_choices(rows: Ints, block: Ints, prices: Ints, count: int) -> tuple[Ints, Ints]:
    """The rows and columns of each row's `count` most profitable pairs, less those that weigh nothing."""
    top = (prices - block).argpartition(count - 1, axis=1)[:, :count]
    lines, ranks = np.take_along_axis(block, top, axis=1).nonzero()
    return rows[lines], top[lines, ranks]
