"""Solving one large problem, without ever holding the weights of all its pairs."""

from collections.abc import Callable

import numpy as np

from goldleaf.scoring.arrays import NOTHING, Ints
from goldleaf.scoring.limits import MAX_PAIRS, too_much_pairing
from goldleaf.scoring.pairing.bags import Bags
from goldleaf.scoring.pairing.hungarian import Hungarian, Steps
from goldleaf.scoring.pairing.sequence import pair_in_order
from goldleaf.scoring.pairing.twins import find_twins, solve_around_twins
from goldleaf.scoring.pairing.weights import Scale, TokenWeights, Weights

Weigh = Callable[[Ints, Ints], tuple[Ints, Ints]]
"""From gold rows and predicted rows to the matched values and shared paths of each pair."""

TWIN_PAIRS = 1 << 15
"""Below this many pairs, looking for twins costs more than it saves."""


def solve_large(
    bags: Bags, gold: Ints, pred: Ints, weigh: Weigh, progress: Steps | None
) -> tuple[Ints, Ints]:
    """A heaviest pairing of these rows of a table, as places in `gold` and in `pred`."""
    # The smaller side chooses. Each row too many would otherwise bid every price up before it gave in.
    if len(gold) < len(pred):
        return _solve(bags, gold, pred, weigh, progress)
    return _solve(bags, pred, gold, lambda pred, gold: weigh(gold, pred), progress)[::-1]


def _solve(bags: Bags, fewer: Ints, more: Ints, weigh: Weigh, progress: Steps | None) -> tuple[Ints, Ints]:
    in_order, twins = bags.table.order == "sequence", (NOTHING, NOTHING)
    if bags.exact and not (bags.lenient or in_order) and len(fewer) * len(more) >= TWIN_PAIRS:
        twins = find_twins(bags, fewer, more)
    if (len(fewer) - len(twins[0])) * (len(more) - len(twins[0])) > MAX_PAIRS:
        raise too_much_pairing(bags.table.steps, f"{MAX_PAIRS:,} pairs of rows that nothing tells apart")
    if 8 * len(twins[0]) > len(fewer):
        return solve_around_twins(bags, fewer, more, twins, progress)
    scale = Scale.of(bags.values, bags.paths, fewer, more)
    weights = TokenWeights(bags.values, bags.paths, fewer, more, scale).kept()

    def assign() -> tuple[Ints, Ints, Ints]:
        if in_order:
            return *pair_in_order(weights), np.zeros(len(more), weights.dtype)
        solver = Hungarian(weights, progress)
        return *solver.solve(), solver.prices

    def correct(rows: Ints, columns: Ints) -> Ints:
        return weights.lower(rows, columns, scale.weigh(*weigh(fewer[rows], more[columns])))

    # Nested rows are weighed by upper bounds. A pairing that is best under those, and whose own
    # bounds are exact, is best. Each round also weighs more rivals of the pairs that fell short.
    rivals = 2
    while True:
        rows, columns, prices = assign()
        if bags.exact or not len(short := correct(rows, columns)):
            return rows, columns
        doubtful = np.arange(len(fewer)) if rivals > 64 * len(more) else short
        correct(*_likeliest(weights, doubtful, prices, rivals))
        rivals *= 4


def _likeliest(weights: Weights, rows: Ints, prices: Ints, count: int) -> tuple[Ints, Ints]:
    """The rows and columns of each row's `count` most profitable pairs, less those that weigh nothing."""
    found = []
    for some, block in weights.blocks(rows):
        top = (prices - block).argpartition(min(count, len(prices) - 1), axis=1)[:, :count]
        lines, ranks = np.take_along_axis(block, top, axis=1).nonzero()
        found.append((some[lines], top[lines, ranks]))
    rows, columns = map(np.concatenate, zip(*found, strict=True))
    return rows, columns
