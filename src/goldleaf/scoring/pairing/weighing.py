"""The exact weight of given pairs of rows: the values that they match, and the paths that they share."""

from collections.abc import Callable

import numpy as np

from goldleaf.scoring.arrays import Ints, batches, spans
from goldleaf.scoring.limits import MAX_NESTED_VALUES, too_much_pairing
from goldleaf.scoring.pairing.small import best_totals
from goldleaf.scoring.pairing.tokens import RowTokens
from goldleaf.scoring.pairing.weights import Scale

Weigh = Callable[[Ints, Ints], tuple[Ints, Ints]]
"""From gold rows and predicted rows to the matched values and shared paths of each pair."""

BATCH_VALUES = 1 << 18
"""How many values are weighed at a time."""
MEMO_PAIRS = 1 << 12
"""Up to this many pairs of nested rows at a time, their weights are remembered."""
SHORT_ARRAY = 8
"""Nested arrays of up to this many rows are weighed without finding which rows pair."""
FEW_PAIRS = 64
"""That gains nothing for so few pairs of parents."""
ANY_SIZE = Scale(1 << 32, np.int64)


class Weigher:
    """Weighs the rows of one document's tables. `pair` is `RowPairer.pair`."""

    def __init__(self, pair: Callable[[RowTokens, Ints, Ints], tuple[Ints, Ints, Ints]]) -> None:
        self._pair, self._nested_values = pair, 0
        self._known: dict[RowTokens, dict[int, int]] = {}

    def matched(self, row_tokens: RowTokens, gold: Ints, pred: Ints) -> Ints:
        if not row_tokens.flat:
            return self.weigh(row_tokens, gold, pred)[0]
        matched = row_tokens.plain_values.common(gold, pred)
        return matched if row_tokens.exact else matched + row_tokens.tested_matches(gold, pred)

    def weigh(self, row_tokens: RowTokens, gold: Ints, pred: Ints) -> tuple[Ints, Ints]:
        """The matched values and shared paths of each pair of rows, with nested arrays paired optimally.

        The arguments broadcast.
        """
        if row_tokens.flat:
            return self.matched(row_tokens, gold, pred), row_tokens.paths.common(gold, pred)
        pairs = gold << 32 | pred
        if pairs.size > MEMO_PAIRS:
            packed = self._weigh_nested(row_tokens, pairs.ravel())
        else:  # Memoised, or each level of nesting would multiply the work of the levels under it.
            known = self._known.setdefault(row_tokens, {})
            packed = np.array([known.get(pair, -1) for pair in pairs.ravel().tolist()], np.int64)
            if len(new := pairs.ravel()[packed < 0]):
                packed[packed < 0] = found = self._weigh_nested(row_tokens, new)
                known.update(zip(new.tolist(), found.tolist(), strict=True))
        return packed.reshape(pairs.shape) >> 32, packed.reshape(pairs.shape) & 0xFFFFFFFF

    def _weigh_nested(self, row_tokens: RowTokens, pairs: Ints) -> Ints:
        """From `gold << 32 | pred` to `matched << 32 | shared`."""
        all_gold, all_pred, packed = pairs >> 32, pairs & 0xFFFFFFFF, np.empty_like(pairs)
        costs = row_tokens.values.sizes[all_gold] + row_tokens.values.sizes[all_pred]
        self._nested_values += int(costs.sum())
        if self._nested_values > MAX_NESTED_VALUES:
            raise too_much_pairing(
                row_tokens.table.steps, f"{MAX_NESTED_VALUES:,} comparisons of nested values"
            )
        for batch in batches(costs, BATCH_VALUES):
            gold, pred = all_gold[batch], all_pred[batch]
            sums = row_tokens.own_values.common(gold, pred)
            if row_tokens.cells.matchers:
                sums += row_tokens.tested_matches(gold, pred)
            sums = sums << 32 | row_tokens.own_paths.common(gold, pred)
            for child in row_tokens.children:
                self._add_arrays(sums, child, gold, pred)
            packed[batch] = sums
        return packed

    def _add_arrays(self, sums: Ints, child: RowTokens, gold: Ints, pred: Ints) -> None:
        """Add the packed weight of the best pairing of `child`'s rows under each pair of parents."""
        table, others = child.table, np.arange(len(gold))
        if len(gold) > FEW_PAIRS and child.is_widespread and not child.is_scalar_list:
            (gold_starts, heights), (pred_starts, widths) = child.arrays_under(gold), child.arrays_under(pred)
            if table.order == "position":
                owners, rows = spans(gold_starts, np.minimum(heights, widths))
                matched, shared = self.weigh(child, rows, rows + (pred_starts - gold_starts)[owners])
                np.add.at(sums, owners, matched << 32 | shared)
                return
            is_short = np.maximum(heights, widths) <= SHORT_ARRAY
            shapes = (heights * (SHORT_ARRAY + 1) + widths) * (is_short & (heights * widths > 0))
            for shape in np.bincount(shapes)[1:].nonzero()[0].tolist():
                own, (height, width) = (shapes == shape + 1).nonzero()[0], divmod(shape + 1, SHORT_ARRAY + 1)
                rows = gold_starts[own] + np.arange(height)[:, None, None]
                columns = pred_starts[own] + np.arange(width)[None, :, None]
                weights = ANY_SIZE.weigh(*self.weigh(child, rows, columns))
                sums[own] += best_totals(weights, in_order=table.order == "sequence")
            others = others[~is_short]
        problems, gold, pred = self._pair(child, gold[others], pred[others])
        if child.is_scalar_list:
            worth = 1 if child.worths is None else child.worths.item(0)
            np.add.at(sums, others[problems], worth << 32 | worth)
        elif len(problems):
            matched, shared = self.weigh(child, gold, pred)
            np.add.at(sums, others[problems], matched << 32 | shared)
