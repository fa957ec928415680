"""Finds the pairs of rows that match enough values, under any rule and with nested rows paired optimally."""

from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints, Mask, first_equal_sets, renumber, repeat_numbers
from goldleaf.scoring.pairing.join import Budget, Found, Query, Sides, Tests, TokenJoin
from goldleaf.scoring.pairing.token_sets import add_up
from goldleaf.scoring.pairing.tokens import RowTokens
from goldleaf.scoring.pairing.weighing import Weigh


class PairFinder:
    """Rows are given as indices in `sides`."""

    def __init__(self, row_tokens: RowTokens, weigh: Weigh, sides: Sides, budget: Budget) -> None:
        self.row_tokens, self.sides, self._weigh = row_tokens, sides, weigh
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
                self._by_tokens.search(Query(*query[:3]), Tests(self._share_enough), found, with_hubs=True)
            if self._by_bounds:
                tests = Tests(self._weigh_enough, self._keep_enough_children)
                if self.row_tokens.flat:
                    tests = Tests(self._match_leniently, self._may_match_leniently)
                self._by_bounds.search(query, tests, found, with_hubs=False)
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

    def most_shared(self, copies: Ints) -> int:
        """The worth of the paths that both sides have, if each row has this many copies."""
        paths, sides = self.row_tokens.paths, self.sides
        owners, tokens = paths.of(sides.rows)
        names, tokens = renumber(sides.problems[owners] << 32 | tokens)
        on_left = owners < sides.split
        both = np.minimum(
            *(add_up(tokens[side], copies[owners[side]], len(names)) for side in (on_left, ~on_left))
        )
        return int(both.sum() if paths.worths is None else both @ paths.worths[names & 0xFFFFFFFF])

    def _share_enough(self, left: Ints, right: Ints, needs: Ints) -> Mask:
        return self.row_tokens.plain_values.common(*self.gold_and_pred(left, right)) >= needs

    def _may_match_leniently(self, left: Ints, right: Ints, needs: Ints) -> Mask:
        """Some lenient field may match, and so may each that the left row cannot spare."""
        rows = self.sides.rows[left], self.sides.rows[right]
        gold, pred = sorted(rows, key=lambda side: side.item(0))
        spares, passed, needed = self.sizes[left] - needs, [], []
        for ids, matcher, worth in self.row_tokens.tested_leaves:
            passed.append(matcher.may_match(ids[gold], ids[pred]))
            if (is_needed := (ids[rows[0]] > 0) & (spares < worth)).any():
                needed.append(passed[-1] | (ids[gold] == ids[pred]) | ~is_needed)
        return reduce(np.logical_and, needed, reduce(np.logical_or, passed))

    def _match_leniently(self, left: Ints, right: Ints, needs: Ints) -> Mask:
        """Passes only pairs with a lenient match, since tokens find the others."""
        needs = needs - (lenient := self.row_tokens.tested_matches(*self.gold_and_pred(left, right)))
        passed: Mask = lenient > 0
        passed[passed] = self._share_enough(left[passed], right[passed], needs[passed])
        return passed

    def _weigh_enough(self, left: Ints, right: Ints, needs: Ints) -> Mask:
        """Quick bounds come first, since weighing takes a pairing of nested rows."""
        passed = self._keep_enough_children(left, right, needs) & self._keep_enough_children(
            right, left, needs
        )
        pairs, numbers = renumber(left[passed] << 32 | right[passed])
        gold, pred = self.gold_and_pred(pairs >> 32, pairs & 0xFFFFFFFF)
        wanted, values = np.empty_like(pairs), self.row_tokens.values
        wanted[numbers] = needs[passed]
        enough: Mask = values.common(gold, pred) >= wanted
        enough[enough] = self._weigh(gold[enough], pred[enough])[0] >= wanted[enough]
        passed[passed] = enough[numbers]
        return passed

    def _keep_enough_children(self, rows: Ints, others: Ints, needs: Ints) -> Mask:
        spares = (self.sizes[rows] - needs).clip(-1, 64).astype(np.int8)
        changed: Ints = np.bitwise_count(self._children[rows] & ~self._children[others])
        return changed <= spares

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
