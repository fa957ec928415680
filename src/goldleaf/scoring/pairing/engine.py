"""Pairing the rows of a table, for many arrays at once, and weighing pairs of nested rows."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from goldleaf.errors import PredictionError
from goldleaf.scoring.arrays import NOTHING, Ints, batches, bounds_of, members, pair_equal, run_starts, spans
from goldleaf.scoring.limits import MAX_NESTED_VALUES, MAX_PAIRS
from goldleaf.scoring.pairing.bags import Bags
from goldleaf.scoring.pairing.content import Content
from goldleaf.scoring.pairing.forced import Items, peel
from goldleaf.scoring.pairing.hungarian import Hungarian
from goldleaf.scoring.pairing.sequence import pair_in_order
from goldleaf.scoring.pairing.twins import find_twins, solve_around_twins
from goldleaf.scoring.pairing.weights import Scale, TokenWeights, Weights
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.values.keys import Keys

Progress = Callable[[str, int, int], None]
"""Told an array's field, its rows settled and its rows in all, while a long pairing runs."""

LIGHT_VALUES = 6000
"""Arrays whose pairs of rows hold at most this many values in all are weighed together, pair by pair."""
BATCH_VALUES = 1 << 18
"""How many values are weighed at a time."""
TWIN_PAIRS = 1 << 15
"""Below this many pairs, looking for twins costs more than it saves."""
SLOW_PAIRS = 1 << 26
"""From this many pairs on, progress is reported."""


class Engine:
    """Pairs the tables of one document."""

    def __init__(self, keys: Keys, progress: Progress | None) -> None:
        self._content, self._progress = Content(keys), progress
        self._known: dict[Bags, dict[int, int]] = {}
        self._nested_values = 0

    def pair(self, bags: Bags, gold_parents: Ints, pred_parents: Ints) -> tuple[Ints, Ints, Ints]:
        """Pair the rows under each of these pairs of parents, each pair being one problem.

        Returns, for each pair of rows: its problem's number, its gold row and its predicted row.
        """
        table, count = bags.table, len(gold_parents)
        problems, rows = members(table.bounds, np.concatenate([gold_parents, pred_parents]))
        split = int(problems.searchsorted(count))
        if split in (0, len(rows)):
            return NOTHING, NOTHING, NOTHING
        problems[split:] -= count
        if table.order == "position" or bags.is_scalar_list:
            labels = table.indices[rows] if table.order == "position" else _scalar_ids(bags)[rows]
            # A blank item gets a label that the other side lacks.
            blanks = 0 if table.order == "position" else labels[split:] == 0
            labels = problems << 33 | labels << 1
            gold, pred = pair_equal(labels[:split], labels[split:] | blanks)
            pred += split
        else:
            items = Items(rows, problems, split)
            gold, pred, rest = peel(bags, items, partial(self._matched, bags))
            if len(rest):
                more_gold, more_pred = self._solve(bags, items.keep(rest))
                gold, pred = np.concatenate([gold, rest[more_gold]]), np.concatenate([pred, rest[more_pred]])
        return problems[gold], rows[gold], rows[pred]

    def _matched(self, bags: Bags, gold: Ints, pred: Ints) -> Ints:
        return bags.values.common(gold, pred) if bags.exact else self._weigh(bags, gold, pred)[0]

    def _weigh(self, bags: Bags, gold: Ints, pred: Ints) -> tuple[Ints, Ints]:
        """The matched values and the shared paths of each pair of rows, at their best."""
        if bags.exact:
            return bags.values.common(gold, pred), bags.paths.common(gold, pred)
        # Without a memory, each level of nesting would multiply the work of the levels under it.
        known = self._known.setdefault(bags, {})
        pairs = gold << 32 | pred
        packed = np.array([known.get(pair, -1) for pair in pairs.tolist()], np.int64)
        new = (packed < 0).nonzero()[0]
        costs = bags.values.sizes[gold[new]] + bags.values.sizes[pred[new]]
        self._nested_values += int(costs.sum())
        if self._nested_values > MAX_NESTED_VALUES:
            raise _too_much(bags, f"{MAX_NESTED_VALUES:,} comparisons of nested values")
        for batch in batches(costs, BATCH_VALUES):
            some_gold, some_pred = gold[new[batch]], pred[new[batch]]
            sums = bags.own_values.common(some_gold, some_pred) << 32
            sums += bags.own_paths.common(some_gold, some_pred)
            for child in bags.children:
                problems, child_gold, child_pred = self.pair(child, some_gold, some_pred)
                if child.is_scalar_list:
                    np.add.at(sums, problems, 1 << 32 | 1)
                elif len(problems):
                    matched, shared = self._weigh(child, child_gold, child_pred)
                    np.add.at(sums, problems, matched << 32 | shared)
            packed[new[batch]] = sums
        known.update(zip(pairs[new].tolist(), packed[new].tolist(), strict=True))
        return packed >> 32, packed & 0xFFFFFFFF

    def _solve(self, bags: Bags, items: Items) -> tuple[Ints, Ints]:
        """Pair what peeling left, as places in `items`. Each problem here has rows on both sides."""
        split = items.gold_size
        starts = run_starts(items.problems)
        starts[split] = True
        groups = starts.cumsum() - 1
        lengths = np.bincount(groups)
        count = len(lengths) // 2
        if len(items.rows) == 2 * count:
            return np.arange(count), np.arange(count) + count
        places = np.arange(len(groups))
        if bags.table.order == "any":
            places = np.lexsort((self._content.hashes(bags, items.rows), groups))
        rows, bounds = items.rows[places], bounds_of(lengths)
        sizes = np.add.reduceat(bags.values.sizes[rows], bounds[:-1])
        costs = sizes[:count] * lengths[count:] + sizes[count:] * lengths[:count]
        is_light = (costs <= LIGHT_VALUES) | (lengths[:count] * lengths[count:] == 1)
        light, found = is_light.nonzero()[0], []
        for batch in batches(costs[light], BATCH_VALUES):
            found += self._solve_light(bags, rows, bounds, light[batch], light[batch] + count)
        for problem in (~is_light).nonzero()[0].tolist():
            gold_start, gold_stop = bounds[problem : problem + 2]
            pred_start, pred_stop = bounds[problem + count : problem + count + 2]
            gold, pred = self._solve_heavy(bags, rows[gold_start:gold_stop], rows[pred_start:pred_stop])
            found.append((gold + gold_start, pred + pred_start))
        gold, pred = map(np.concatenate, zip(*found, strict=True))
        return places[gold], places[pred]

    def _solve_light(
        self, bags: Bags, rows: Ints, bounds: Ints, gold_groups: Ints, pred_groups: Ints
    ) -> list[tuple[Ints, Ints]]:
        """Weigh every pair of rows in many small problems at once, and solve each."""
        gold_starts, pred_starts = bounds[gold_groups], bounds[pred_groups]
        heights, widths = bounds[gold_groups + 1] - gold_starts, bounds[pred_groups + 1] - pred_starts
        problems, numbers = spans(np.zeros_like(heights), heights * widths)
        gold, pred = np.divmod(numbers, widths[problems])
        gold, pred = gold + gold_starts[problems], pred + pred_starts[problems]
        matched, shared = self._weigh(bags, rows[gold], rows[pred])
        weights = (matched << 32 | shared) * (matched > 0)
        # Where one side has a single row, the answer is just the heaviest pair.
        edges = bounds_of(heights * widths)
        lone = np.minimum(heights, widths) == 1
        best = (weights == np.maximum.reduceat(weights, edges[:-1])[problems]).nonzero()[0]
        best = best[run_starts(problems[best])][lone]
        found = [(gold[best], pred[best])]
        for problem, (start, stop) in enumerate(pairwise(edges.tolist())):
            if not lone[problem]:
                matrix = Weights(weights[start:stop].reshape(heights[problem], widths[problem]))
                some_gold, some_pred = _assign(bags, matrix, None)
                found.append((some_gold + gold_starts[problem], some_pred + pred_starts[problem]))
        return found

    def _solve_heavy(self, bags: Bags, gold: Ints, pred: Ints) -> tuple[Ints, Ints]:
        """Solve one large problem, as places in `gold` and in `pred`."""
        pairs, progress = len(gold) * len(pred), None
        if self._progress and pairs >= SLOW_PAIRS:
            progress = partial(self._progress, format_path(bags.table.steps[:-1]))
        twins = NOTHING, NOTHING
        if bags.exact and not bags.lenient and bags.table.order == "any" and pairs >= TWIN_PAIRS:
            twins = find_twins(bags, gold, pred)
        if (len(gold) - len(twins[0])) * (len(pred) - len(twins[0])) > MAX_PAIRS:
            raise _too_much(bags, f"{MAX_PAIRS:,} pairs of rows that nothing tells apart")
        if 8 * len(twins[0]) > min(len(gold), len(pred)):
            return solve_around_twins(bags, gold, pred, twins, progress)
        scale = Scale.of(bags.values, bags.paths, gold, pred)
        weights = TokenWeights(bags.values, bags.paths, gold, pred, scale).kept()
        if bags.exact:
            return _assign(bags, weights, progress)

        def lower(rows: Ints, columns: Ints) -> Ints:
            matched, shared = self._weigh(bags, gold[rows], pred[columns])
            weights.lower(rows, columns, exact := (matched * scale.unit + shared) * (matched > 0))
            return exact

        # Nested rows are weighed by upper bounds. A pairing that is best under those, and whose own
        # bounds are exact, is best. Each round also weighs more rivals of the pairs that fell short.
        rivals = 0
        while True:
            rows, columns = _assign(bags, weights, progress)
            chosen = dict(zip(rows.tolist(), columns.tolist(), strict=True))
            hoped = [line[chosen[r]] for rs, b in weights.blocks(rows) for r, line in zip(rs.tolist(), b)]  # noqa: B905
            short = rows[lower(rows, columns) < hoped]
            if not len(short):
                return rows, columns
            if rivals:
                everything = rivals >= 4 * len(pred)
                lower(*_heaviest(weights, np.arange(len(gold)) if everything else short, rivals))
            rivals = 2 * rivals + 2


def _assign(bags: Bags, weights: Weights, progress: Callable[[int, int], None] | None) -> tuple[Ints, Ints]:
    return pair_in_order(weights) if bags.table.order == "sequence" else Hungarian(weights, progress).solve()


def _heaviest(weights: Weights, rows: Ints, count: int) -> tuple[Ints, Ints]:
    """The rows and columns of each row's `count` heaviest pairs, leaving out those that weigh nothing."""
    found = []
    for some, block in weights.blocks(rows):
        top = block.argpartition(-count, axis=1)[:, -count:] if count < block.shape[1] else block.argsort(1)
        lines, ranks = np.take_along_axis(block, top, axis=1).nonzero()
        found.append((some[lines], top[lines, ranks]))
    rows, columns = map(np.concatenate, zip(*found, strict=True))
    return rows, columns


def _scalar_ids(bags: Bags) -> Ints:
    ids = bags.cells.ids[0]
    if len(ids) == bags.table.size:
        return ids.astype(np.int64)
    spread = np.zeros(bags.table.size, np.int64)
    spread[bags.cells.rows] = bags.cells.tokens
    return spread


def _too_much(bags: Bags, limit: str) -> PredictionError:
    return PredictionError(
        f"Pairing the items of {format_path(bags.table.steps[:-1])} would take more than {limit}, which is "
        'the limit. Split the document, or set order = "position" for that field in a rules file.'
    )
