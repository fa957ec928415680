"""Finds the pairs of rows that match enough values, under any rule and with nested rows paired optimally."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints, Mask, first_equal_sets, renumber, repeat_numbers
from goldleaf.scoring.pairing.join import Budget, Found, Query, Sides, TokenJoin
from goldleaf.scoring.pairing.tokens import RowTokens

Weigh = Callable[[Ints, Ints], tuple[Ints, Ints]]
"""From gold rows and predicted rows to the matched values and shared paths of each pair."""


class PairFinder:
    """Rows are given as indices in `sides`."""

    def __init__(self, row_tokens: RowTokens, weigh: Weigh, sides: Sides, budget: Budget) -> None:
        self.row_tokens, self.sides, self._weigh, self._budget = row_tokens, sides, weigh, budget
        self._by_tokens = TokenJoin(row_tokens.plain_values, sides, budget) if row_tokens.flat else None
        self._by_bounds = None if row_tokens.exact else TokenJoin(row_tokens.values, sides, budget)
        self.sizes = row_tokens.paths.totals[sides.rows]
        """The worth of each row's values."""
        join = self._by_bounds or self._by_tokens
        assert join
        self.ceilings = np.minimum(self.sizes, join.ceilings)
        """The most that each row can match."""

    def find(self, query: Query, resuming: bool = False) -> Found:
        """Pairs and hubs. `resuming` leaves out the part of the search that is never cut short."""
        found = Found()
        if len(query.left) and len(query.right):
            if self._by_tokens and not resuming:
                self._by_tokens.search(Query(*query[:3]), self._share_enough, True, found)
            if self._by_bounds:
                test = self._match_leniently if self.row_tokens.flat else self._weigh_enough
                self._by_bounds.search(query, test, False, found)
        return found

    def gold_and_pred(self, left: Ints, right: Ints) -> tuple[Ints, Ints]:
        """These pairs as rows of the table, where gold's come first."""
        left, right = self.sides.rows[left], self.sides.rows[right]
        return np.minimum(left, right), np.maximum(left, right)

    def matched(self, left: Ints, right: Ints) -> Ints:
        return self._weigh(*self.gold_and_pred(left, right))[0]

    def shared(self, left: Ints, right: Ints) -> Ints:
        pairs = self.gold_and_pred(left, right)
        return self.row_tokens.paths.common(*pairs) if self.row_tokens.flat else self._weigh(*pairs)[1]

    def _share_enough(self, left: Ints, right: Ints, needs: Ints) -> Mask:
        return self.row_tokens.plain_values.common(*self.gold_and_pred(left, right)) >= needs

    def _match_leniently(self, left: Ints, right: Ints, needs: Ints) -> Mask:
        """Passes only pairs with a lenient match, since tokens find the others."""
        self._budget.spend(len(left))
        needs = needs - (lenient := self.row_tokens.tested_matches(*self.gold_and_pred(left, right)))
        passed: Mask = lenient > 0
        passed[passed] = self._share_enough(left[passed], right[passed], needs[passed])
        return passed

    def _weigh_enough(self, left: Ints, right: Ints, needs: Ints) -> Mask:
        """Quick bounds come first, since weighing takes a pairing of nested rows."""
        passed = np.ones(len(left), np.bool_)
        for ours, theirs in (left, right), (right, left):
            changed = np.bitwise_count(self._children[ours] & ~self._children[theirs])
            passed &= self.sizes[ours] - changed >= needs
        pairs, numbers = renumber(left[passed] << 32 | right[passed])
        gold, pred = self.gold_and_pred(pairs >> 32, pairs & 0xFFFFFFFF)
        wanted, values = np.empty_like(pairs), self.row_tokens.values
        wanted[numbers] = needs[passed]
        self._budget.spend(len(left) + int(values.sizes[gold].sum()))
        is_sharp = self._by_bounds and self._by_bounds.is_sharp
        enough = np.ones(len(pairs), np.bool_) if is_sharp else values.common(gold, pred) >= wanted
        enough[enough] = self._weigh(gold[enough], pred[enough])[0] >= wanted[enough]
        passed[passed] = enough[numbers]
        return passed

    @cached_property
    def _children(self) -> NDArray[np.uint64]:
        """For each row, a bit for the content of each nested row that has as many values as any.

        Such a nested row loses a value unless it pairs with an identical one.
        """
        bits = np.zeros(len(self.sizes), np.uint64)
        for child in self.row_tokens.children:
            if child.exact and not child.lenient:
                owners, rows = child.table.under(self.sides.rows)
                is_full = child.values.sizes[rows] == child.values.sizes.max(initial=1)
                owners, rows = owners[is_full], rows[is_full]
                kinds = renumber(first_equal_sets(*child.values.of(rows), len(rows)))[1]
                packed = np.sort(owners << 32 | kinds)
                places = renumber(repeat_numbers(packed) << 32 | packed & 0xFFFFFFFF)[1]
                np.bitwise_or.at(bits, owners, np.uint64(1) << (places & 63).astype(np.uint64))
        return bits
