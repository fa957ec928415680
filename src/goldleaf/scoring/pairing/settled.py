"""Pairs long arrays in any order: identical rows with each other, and the rest by the `sparse` method.

*Twins* are a gold row and a predicted row with the same content. A pairing that parts twins has a chain of
them between two other rows, its ends. Rejoin the chain's twins and pair its ends. An exact field never loses
a match by this, and gains one if a twin has a value that neither end has. A lenient field loses at most one.
So let a twin's *margin* be the worth of its exact values that only twins have, less that of its lenient ones.

- A chain through twins with a positive margin is in no optimal pairing. They are *settled*.
- If the margin is zero, the chain gains no match. It gains shared paths only if its ends, when paired, do not
  share every path that both have.
- Any chain gains at most the weight of its first pair, less the profit of its first end.

The other rows are solved first. Twins that none of these facts excuses then join them, until none is left.
"""

import numpy as np

from goldleaf.scoring.arrays import NOTHING, Ints, find, pair_equal, renumber
from goldleaf.scoring.limits import MAX_SEARCHED_PAIRS
from goldleaf.scoring.pairing.content import RowHasher
from goldleaf.scoring.pairing.finder import PairFinder
from goldleaf.scoring.pairing.forced import Items
from goldleaf.scoring.pairing.hungarian import OnProgress
from goldleaf.scoring.pairing.join import Budget, Query, Sides, TooDenseError
from goldleaf.scoring.pairing.sparse import SparseHungarian
from goldleaf.scoring.pairing.token_sets import add_up, pick
from goldleaf.scoring.pairing.tokens import ORDINARY, RowTokens
from goldleaf.scoring.pairing.weighing import Weigh

MOST_ROUNDS = 4
"""After this many rounds, all twins join that are not settled."""
DOUBT, LENIENT_DOUBT = 0.125, 2
"""They join at once if there are fewer than this many for each other row, which may save a round."""
LEAST_WORK = 1 << 24
"""The search may always try this many pairs before it gives way to a dense solver."""


class Kinds:
    """The items of some problems, with the identical rows of each problem as one *kind*."""

    def __init__(self, row_tokens: RowTokens, items: Items) -> None:
        self._row_tokens, self._items = row_tokens, items
        names, self._kinds = renumber(items.problems << 32 | row_tokens.first_alike(items.rows))
        self._problems = names >> 32
        is_pred = (np.arange(len(items.rows)) >= items.gold_size).astype(np.int64)
        heights, widths = items.lengths()
        self._pairs = int(heights @ widths)
        # The solver augments from the left, so the side with fewer rows goes there.
        self._sides = is_pred ^ (widths <= heights)[items.problems]
        self._copies = np.bincount(self._sides * len(names) + self._kinds, minlength=2 * len(names)).reshape(
            2, -1
        )
        self._rows = np.zeros_like(self._copies)
        self._rows[self._sides, self._kinds] = items.rows
        self._twins = self._copies.min(axis=0) * (row_tokens.values.sizes[self._rows[0]] > 0)
        """How many pairs of twins of each kind are set aside."""

    def pairs_without_surplus(self) -> int:
        """The pairs of rows, less the copies of a row beyond the number that could have partners."""
        lengths = np.bincount(self._problems, self._copies[0])
        useful = np.minimum(self._copies[1], lengths[self._problems])
        return int(lengths @ np.bincount(self._problems, useful))

    def pairs_without_twins(self) -> int:
        heights, widths = (np.bincount(self._problems, side) for side in self._copies - self._twins)
        return int(heights @ widths)

    def pair(self, weigh: Weigh, hasher: RowHasher, progress: OnProgress | None) -> tuple[Ints, Ints, Ints]:
        """Pairs of gold and predicted items, and the items that are left to a dense solver."""
        dense_cost = self._pairs // 4 if self._row_tokens.exact else 2 * self._pairs
        budget, margins = Budget(min(LEAST_WORK + dense_cost, MAX_SEARCHED_PAIRS)), self._margins()
        settled = self._twins * (margins > 0)
        share = LENIENT_DOUBT if self._row_tokens.lenient else DOUBT
        is_few = np.count_nonzero(self._twins - settled) < share * np.count_nonzero(
            self._copies - self._twins
        )
        try:
            for count in range(MOST_ROUNDS + 1):
                if is_last := is_few or count == MOST_ROUNDS:
                    self._twins = settled
                kinds, sides, copies = self._others(hasher)
                if sides.split in (0, len(kinds)):
                    return *self._as_items(self._twins, NOTHING, NOTHING), NOTHING
                solver = SparseHungarian(
                    PairFinder(self._row_tokens, weigh, sides, budget), copies, budget, progress
                )
                left, right = solver.solve()
                if is_last:
                    break
                margins = self._margins() if count else margins
                if not len(
                    joining := self._wanted_twins(solver, kinds[: sides.split], margins, weigh, budget)
                ):
                    break
                self._twins[joining] = 0
        except TooDenseError:
            gold, pred = self._as_items(settled, NOTHING, NOTHING)
            return gold, pred, np.delete(np.arange(len(self._kinds)), np.append(gold, pred))
        return *self._as_items(self._twins, kinds[left], kinds[right]), NOTHING

    def _others(self, hasher: RowHasher) -> tuple[Ints, Sides, Ints]:
        """The kinds with copies that are not set aside, sorted by content, as rows, and those copies."""
        copies = self._copies - self._twins
        sides, kinds = copies.nonzero()
        rows, problems = self._rows[sides, kinds], self._problems[kinds]
        hashes = hasher.hashes(self._row_tokens, rows)
        of_problem = np.zeros(self._problems[-1] + 1, np.uint64)
        np.add.at(of_problem, problems, hashes >> sides.astype(np.uint64))
        order = np.lexsort((hashes, problems, of_problem[problems], sides))
        ranks, split = of_problem.argsort(kind="stable").argsort(), len(sides) - int(sides.sum())
        return kinds[order], Sides(rows[order], ranks[problems[order]], split), copies[sides, kinds][order]

    def _margins(self) -> Ints:
        """The margin of each kind of twin."""
        values, (twins,) = self._row_tokens.values, self._twins.nonzero()
        sides, others = (self._copies - self._twins).nonzero()
        owners, tokens = values.of(self._rows[sides, others])
        elsewhere = np.sort(self._problems[others][owners] << 32 | tokens)
        owners, tokens = values.of(self._rows[0, twins])
        own = (values.kinds[tokens] == ORDINARY) & (
            find(elsewhere, self._problems[twins][owners] << 32 | tokens) < 0
        )
        margins = np.zeros(len(self._twins), np.int64)
        margins[twins] = add_up(owners[own], pick(values.worths, tokens[own]), len(twins))
        margins -= self._row_tokens.lenient_counts[self._rows[0]]
        return margins

    def _wanted_twins(
        self, solver: SparseHungarian, solved: Ints, margins: Ints, weigh: Weigh, budget: Budget
    ) -> Ints:
        """The kinds of twin that would profit one of the `solved` left rows, and that nothing excuses."""
        sizes = self._row_tokens.paths.totals[self._rows[0, solved]]
        levels = solver.levels[: len(solved)] + (solver.potentials[: len(solved)] >= sizes)
        wanted = [NOTHING]
        for left, is_open in ((np.arange(len(solved)), margins < 0), (solver.losing_paths(), margins == 0)):
            left, kinds = left[levels[left] <= sizes[left]], (is_open & (self._twins > 0)).nonzero()[0]
            if len(left) and len(kinds):
                rows = np.append(self._rows[0, solved[left]], self._rows[1, kinds])
                problems = self._problems[np.append(solved[left], kinds)]
                finder = PairFinder(self._row_tokens, weigh, Sides(rows, problems, len(left)), budget)
                needs = np.append(np.maximum(levels[left], 1), np.zeros_like(kinds))
                found = finder.find(Query(np.arange(len(left)), np.arange(len(left), len(rows)), needs))
                hits = np.concatenate(found.pairs + found.members) & 0xFFFFFFFF
                wanted.append(kinds[hits[hits >= len(left)] - len(left)])
        return np.concatenate(wanted)

    def _as_items(self, twins: Ints, left: Ints, right: Ints) -> tuple[Ints, Ints]:
        """Gold items and their partners, given the number of twins of each kind and other pairs of kinds."""
        same, found = np.arange(len(twins)).repeat(twins), []
        for side, kinds in enumerate((np.append(same, left), np.append(same, right))):
            own = (self._sides == side).nonzero()[0]
            wanted, taken = pair_equal(kinds, self._kinds[own])
            found.append(np.empty_like(kinds))
            found[-1][wanted] = own[taken]
        return np.minimum(*found), np.maximum(*found)
