"""The entry point of pairing: pairs a table's rows, choosing a solver for each array by its size."""

import weakref
from collections.abc import Callable
from functools import partial

import numpy as np

from goldleaf.scoring.arrays import (
    NOTHING,
    Ints,
    batches,
    bounds_of,
    pair_equal,
    repeat_numbers,
    run_starts,
    spans,
)
from goldleaf.scoring.pairing.anchors import take_anchors
from goldleaf.scoring.pairing.content import RowHasher
from goldleaf.scoring.pairing.forced import Items, take_forced_pairs
from goldleaf.scoring.pairing.hungarian import OnProgress
from goldleaf.scoring.pairing.large import solve_large
from goldleaf.scoring.pairing.settled import Kinds
from goldleaf.scoring.pairing.small import solve_small
from goldleaf.scoring.pairing.tokens import RowTokens
from goldleaf.scoring.pairing.weighing import ANY_SIZE, BATCH_VALUES, Weigher
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.values.keys import Keys

PairingProgress = Callable[[str, int, int], None]
"""Called during a long pairing with the array's field, the rows done, and the rows in all."""

PartlyPaired = tuple[Ints, Ints, Ints, Ints]
"""Gold items and their partners, the items that could still pair, and the problem of each of those."""

LIGHT_VALUES = 6000
"""An array is a small problem if comparing all its pairs of rows visits at most this many values."""
SLOW_PAIRS = 1 << 26
"""From this many pairs on, progress is reported."""
SURPLUS = 2
"""Copies of a row are sought on a side that has over this many times the other's rows."""
FEW_ROWS = 64
"""Up to this many rows, the methods meant for many are not considered."""
LONG_PAIRS = 1 << 10
"""An array with more pairs of rows than this is long."""
DENSE_PAIRS = 1 << 28
"""The most pairs of rows, in all of a table's long arrays, for which weighing every pair is quickest."""
TRACED_PAIRS = 1 << 22
"""Likewise where order counts."""
NESTED_COST, LENIENT_COST = 32, 128
"""How many pairs a pair counts as, if its rows hold tables or else have a lenient rule."""
ARRAY_PAIRS = 1 << 19
"""Each long array counts as this many pairs more."""
TWIN_SHARE = 8
"""Pairs with an identical row count 1 in this many, where the dense solver can set such rows aside."""


class RowPairer:
    """Pairs the tables of one document."""

    def __init__(self, keys: Keys, progress: PairingProgress | None) -> None:
        self._hasher, self._progress = RowHasher(keys), progress
        # A cycle would keep the whole document in memory until the next garbage collection.
        self._weigher = Weigher(partial(RowPairer.pair, weakref.proxy(self)))

    def pair(self, row_tokens: RowTokens, gold_parents: Ints, pred_parents: Ints) -> tuple[Ints, Ints, Ints]:
        """Pair the rows under each of these pairs of parents, each pair being one problem.

        Returns, for each pair of rows: its problem's number, its gold row and its predicted row.
        """
        table, count = row_tokens.table, len(gold_parents)
        problems: Ints
        rows: Ints
        if count == 1 and len(table.steps) == len(table.keys) + 1:  # One array a side, with every row.
            rows, split = np.arange(table.size), table.gold_size
            problems = np.zeros(table.size, np.int64)
        else:
            problems, rows = table.under(np.concatenate([gold_parents, pred_parents]))
            split = int(problems.searchsorted(count))
            problems[split:] -= count
        if split in (0, len(rows)):
            return NOTHING, NOTHING, NOTHING
        if table.order == "position" or row_tokens.is_scalar_list:
            labels = table.indices[rows] if table.order == "position" else _scalar_ids(row_tokens)[rows]
            # A blank item gets a label that the other side lacks.
            blanks = 0 if table.order == "position" else labels[split:] == 0
            labels = problems << 33 | labels << 1
            gold, pred = pair_equal(labels[:split], labels[split:] | blanks)
            pred += split
        else:
            gold, pred = self._pair_by_content(row_tokens, Items(rows, problems, split))
        return problems[gold], rows[gold], rows[pred]

    def _pair_by_content(self, row_tokens: RowTokens, items: Items) -> tuple[Ints, Ints]:
        gold, pred, rest = take_forced_pairs(row_tokens, items, partial(self._weigher.matched, row_tokens))
        if not len(rest):
            return gold, pred
        items = items.keep(rest)
        if len(rest) > FEW_ROWS:
            first = self._pair_sparsely if row_tokens.table.order == "any" else self._take_anchors
            more_gold, more_pred, left, problems = first(row_tokens, items)
            gold, pred = np.append(gold, rest[more_gold]), np.append(pred, rest[more_pred])
            rest, items = rest[left], items.keep(left)._replace(problems=problems)
        if len(rest):
            more_gold, more_pred = self._solve(row_tokens, items)
            gold, pred = np.concatenate([gold, rest[more_gold]]), np.concatenate([pred, rest[more_pred]])
        return gold, pred

    def _take_anchors(self, row_tokens: RowTokens, items: Items) -> PartlyPaired:
        heights, widths = items.lengths()
        # A far longer side is mostly copies of a row, or so long only beside a side that is very short.
        pairs = np.minimum(heights * widths, (SURPLUS * np.minimum(heights, widths)) ** 2)
        if pairs[pairs > LONG_PAIRS].sum() * (1 if row_tokens.exact else NESTED_COST) <= TRACED_PAIRS:
            return NOTHING, NOTHING, np.arange(len(items.rows)), items.problems
        return take_anchors(row_tokens, items, partial(self._weigher.weigh, row_tokens))

    def _pair_sparsely(self, row_tokens: RowTokens, items: Items) -> PartlyPaired:
        """Solve the long arrays, if weighing all their pairs would be slow."""
        unsolved = NOTHING, NOTHING, np.arange(len(items.rows)), items.problems
        is_long = (pairs := np.multiply(*items.lengths())) > LONG_PAIRS
        cost = NESTED_COST if not row_tokens.flat else LENIENT_COST if row_tokens.lenient else 1
        affordable = (DENSE_PAIRS - ARRAY_PAIRS * int(is_long.sum())) // cost
        if pairs[is_long].sum() <= affordable or not is_long.any():
            return unsolved
        chosen = is_long[items.problems].nonzero()[0]
        kinds = Kinds(row_tokens, items.keep(chosen))
        # The dense solver drops surplus copies of a row, and without lenient or nested values twins too.
        needed = kinds.pairs_without_surplus()
        if (max(needed // TWIN_SHARE, kinds.pairs_without_twins()) if cost == 1 else needed) <= affordable:
            return unsolved
        progress = self._started(row_tokens, *(int(side[is_long].max()) for side in items.lengths()))
        gold, pred, left = kinds.pair(partial(self._weigher.weigh, row_tokens), self._hasher, progress)
        rest = np.sort(np.append(chosen[left], (~is_long[items.problems]).nonzero()[0]))
        rest = rest[items.keep(rest).with_both_sides()]
        return chosen[gold], chosen[pred], rest, items.problems[rest]

    def _started(self, row_tokens: RowTokens, height: int, width: int) -> OnProgress | None:
        """If pairing this many rows may be slow, report that it begins, and return how to report more."""
        if not self._progress or height * width < SLOW_PAIRS:
            return None
        progress = partial(self._progress, format_path(row_tokens.table.steps[:-1]))
        progress(0, min(height, width))
        return progress

    def _solve(self, row_tokens: RowTokens, items: Items) -> tuple[Ints, Ints]:
        """Pair the rows that are not forced, as indices in `items`. Each problem has rows on both sides."""
        split = items.gold_size
        starts = run_starts(items.problems)
        starts[split] = True
        groups = starts.cumsum() - 1
        lengths = np.bincount(groups)
        count = len(lengths) // 2
        if len(items.rows) == 2 * count:
            kept = np.arange(count)
            # Rows with a token in common match a value. But a bucket proves nothing, and anchors cut arrays.
            if row_tokens.tested or row_tokens.table.order != "any":
                match = row_tokens.own_values.common(*np.split(items.rows, 2)) > 0
                match[~match] = self._weigher.matched(row_tokens, *items.rows.reshape(2, -1)[:, ~match]) > 0
                kept = kept[match]
            return kept, kept + count
        indices = np.arange(len(groups))
        if row_tokens.table.order == "any":
            indices = np.lexsort((self._hasher.hashes(row_tokens, items.rows), groups))
        rows, bounds = items.rows[indices], bounds_of(lengths)
        sizes = np.add.reduceat(row_tokens.values.sizes[rows], bounds[:-1])
        costs = sizes[:count] * lengths[count:] + sizes[count:] * lengths[:count]
        is_light = (costs <= LIGHT_VALUES) | (lengths[:count] * lengths[count:] == 1)
        light, found = is_light.nonzero()[0], []
        for batch in batches(costs[light], BATCH_VALUES):
            found.append(self._solve_light(row_tokens, rows, bounds, light[batch], light[batch] + count))
        for problem in (~is_light).nonzero()[0].tolist():
            gold_start, gold_stop = bounds[problem : problem + 2]
            pred_start, pred_stop = bounds[problem + count : problem + count + 2]
            gold, pred = self._solve_heavy(row_tokens, rows[gold_start:gold_stop], rows[pred_start:pred_stop])
            found.append((gold + gold_start, pred + pred_start))
        gold, pred = map(np.concatenate, zip(*found, strict=True))
        return indices[gold], indices[pred]

    def _solve_light(
        self, row_tokens: RowTokens, rows: Ints, bounds: Ints, gold_groups: Ints, pred_groups: Ints
    ) -> tuple[Ints, Ints]:
        """Weigh every pair of rows in many small problems at once, and solve each."""
        gold_starts, pred_starts = bounds[gold_groups], bounds[pred_groups]
        heights, widths = bounds[gold_groups + 1] - gold_starts, bounds[pred_groups + 1] - pred_starts
        problems, numbers = spans(np.zeros_like(heights), heights * widths)
        gold, pred = np.divmod(numbers, widths[problems])
        gold, pred = gold + gold_starts[problems], pred + pred_starts[problems]
        weights = ANY_SIZE.weigh(*self._weigher.weigh(row_tokens, rows[gold], rows[pred]))
        best = solve_small(weights, heights, widths, in_order=row_tokens.table.order == "sequence")
        return gold[best], pred[best]

    def _solve_heavy(self, row_tokens: RowTokens, gold: Ints, pred: Ints) -> tuple[Ints, Ints]:
        kept = _without_surplus(row_tokens, gold, len(pred)), _without_surplus(row_tokens, pred, len(gold))
        gold, pred = gold[kept[0]], pred[kept[1]]
        progress = self._started(row_tokens, len(gold), len(pred))
        gold, pred = solve_large(row_tokens, gold, pred, partial(self._weigher.weigh, row_tokens), progress)
        return kept[0][gold], kept[1][pred]


def _without_surplus(row_tokens: RowTokens, rows: Ints, partners: int) -> Ints:
    """The indices of these rows, less the copies of a row beyond the number that could have partners."""
    if len(rows) <= SURPLUS * partners:
        return np.arange(len(rows))
    alike = row_tokens.first_alike(rows)
    # Where order counts, only copies in one run can stand in for each other.
    order = alike.argsort(kind="stable") if row_tokens.table.order == "any" else np.arange(len(rows))
    return np.sort(order[repeat_numbers(alike[order]) < partners])


def _scalar_ids(row_tokens: RowTokens) -> Ints:
    ids = row_tokens.cells.ids[0]
    if len(ids) == row_tokens.table.size:
        return ids.astype(np.int64)
    spread = np.zeros(row_tokens.table.size, np.int64)
    spread[row_tokens.cells.rows] = row_tokens.cells.tokens
    return spread
