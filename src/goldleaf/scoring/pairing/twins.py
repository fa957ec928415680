"""A head start for tables in which many rows are identical, so that few pairs are forced.

Identical rows, twins, are not always a pair: gold (1, 2) (1, 9) against (1, 2) (8, 2) shares more paths
when they are crossed. But that is only because rows with no matched value may not pair. Relax that rule,
and weights obey the triangle inequality, so pairing twins is optimal. If the relaxed solution for the
other rows breaks the rule nowhere, it is the answer. Otherwise its prices, extended to the twins, let the
Hungarian method mend just the pairs that do.
"""

from collections.abc import Callable

import numpy as np

from goldleaf.scoring.arrays import Ints, pair_equal, scramble
from goldleaf.scoring.pairing.bags import Bags
from goldleaf.scoring.pairing.hungarian import Hungarian
from goldleaf.scoring.pairing.weights import Scale, TokenWeights


def find_twins(bags: Bags, gold: Ints, pred: Ints) -> tuple[Ints, Ints]:
    """Places in `gold` and in `pred` of rows that have the same tokens."""
    rows = np.concatenate([gold, pred])
    owners, tokens = bags.values.of(rows)
    sums = np.zeros(len(rows), np.uint64)
    np.add.at(sums, owners, scramble(tokens))
    left, right = pair_equal(sums[: len(gold)], sums[len(gold) :])
    # Equal sums almost always mean equal sets, but the result must not rest on luck.
    sizes = np.maximum(bags.values.sizes[gold[left]], bags.values.sizes[pred[right]])
    same = bags.values.common(gold[left], pred[right]) == sizes
    return left[same], right[same]


def solve_around_twins(
    bags: Bags,
    gold: Ints,
    pred: Ints,
    twins: tuple[Ints, Ints],
    progress: Callable[[int, int], None] | None,
) -> tuple[Ints, Ints]:
    """A heaviest pairing, as places in `gold` and in `pred`. The table's weights must be exact."""
    values, paths = bags.values, bags.paths
    gold_twins, pred_twins = twins
    gold_rest = np.delete(np.arange(len(gold)), gold_twins)
    pred_rest = np.delete(np.arange(len(pred)), pred_twins)
    if not len(gold_rest) or not len(pred_rest):
        return twins
    scale = Scale.of(values, paths, gold, pred)
    rest = Hungarian(
        TokenWeights(values, paths, gold[gold_rest], pred[pred_rest], scale, relaxed=True).kept(), progress
    )
    rows, columns = rest.solve()
    allowed = values.common(gold[gold_rest[rows]], pred[pred_rest[columns]]) > 0
    rows = np.concatenate([gold_twins, gold_rest[rows[allowed]]])
    columns = np.concatenate([pred_twins, pred_rest[columns[allowed]]])
    if allowed.all():
        return rows, columns

    profits: Ints = np.zeros(len(gold), scale.dtype)
    prices: Ints = np.zeros(len(pred), scale.dtype)
    profits[gold_rest], prices[pred_rest] = rest.profits, rest.prices
    outside = TokenWeights(values, paths, gold[gold_twins], pred[pred_rest], scale, relaxed=True)
    for some, block in outside.blocks(np.arange(len(gold_twins))):
        profits[gold_twins[some]] = (block - rest.prices).max(axis=1, initial=0)
    own = values.sizes[gold[gold_twins]] * scale.unit + paths.sizes[gold[gold_twins]]
    prices[pred_twins] = own - profits[gold_twins]
    # Undoing a pair leaves a row with a profit and a column with a price, so each side takes a turn.
    for first, second in ((gold, pred), (pred, gold)):
        solver = Hungarian(TokenWeights(values, paths, first, second, scale))
        solver.start_from(rows, columns, profits, prices)
        columns, rows = solver.solve()
        profits, prices = solver.prices, solver.profits
    return rows, columns
