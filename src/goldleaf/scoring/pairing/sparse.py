"""The Hungarian method on a sparse graph, for tables in which weighing every pair would take too long.

A weight is two numbers, matched values and then shared paths, and so is each dual variable: a `level` and a
`potential`. The graph holds just the pairs whose matched values equal the sum of their levels, and a join
finds more of them whenever levels change. A hub is one node, between all its left and all its right rows.
Identical rows are one node too, so the matching is a flow. Each round makes it a maximum flow along the tight
edges. It then moves the duals of the *reached* nodes, those to which an unmatched left row has a path.
"""

import numpy as np

from goldleaf.scoring.arrays import (
    NOTHING,
    Ints,
    Mask,
    bounds_of,
    distinct,
    find,
    first_equal_sets,
    members,
    pair_equal,
    renumber,
)
from goldleaf.scoring.pairing.finder import PairFinder
from goldleaf.scoring.pairing.graphs import maximum_flow, reachable
from goldleaf.scoring.pairing.hungarian import OnProgress
from goldleaf.scoring.pairing.join import Budget, Query, TooDenseError

FIRST_PARTNERS = 8
"""A row that ties with very many others at first keeps about this many of them."""
MANY_PARTNERS = 32
"""Past this many, such rows are taken to reach most of the graph."""
MOST_EDGES = 1 << 21
EDGES_PER_ROW = 32
"""The graph may have `MOST_EDGES` edges, and this many more for each row."""
SHORTCUTS = 3
"""How often a round tries the part of the graph that is nearest the unmatched rows, before all of it."""
EDGE_COST = 2
"""A round takes as long for each edge as trying this many pairs."""

_LOW = 0xFFFFFFFF
_UNBOUNDED = 1 << 30


class SparseHungarian:
    """Nodes are the finder's rows and then the hubs. Each row stands for its number of `copies`."""

    def __init__(self, finder: PairFinder, copies: Ints, budget: Budget, progress: OnProgress | None) -> None:
        self._finder, self._budget, self._progress = finder, budget, progress
        self._split, self._size = finder.sides.split, len(copies)
        self._is_left = np.arange(self._size) < self._split
        self._copies, self._total = copies, int(copies[: self._split].sum())
        self._spare = copies.copy()
        """How many copies of each row are unmatched, and on the left have not given up."""
        # A row that can match little would tie with nearly any other, so it waits until most are taken.
        wait = int(np.median(finder.ceilings[: self._split])) // 2
        self.levels = np.maximum(finder.ceilings, wait) * self._is_left
        self.potentials = finder.sizes * self._is_left
        """A left row's profit in shared paths, or minus a right row's price."""
        self._tails = self._heads = self._shared = self._flows = NOTHING
        self._cut_short = np.zeros(self._size, np.bool_)
        """The rows that may have edges which the graph lacks."""
        self._enough = FIRST_PARTNERS

    def solve(self) -> tuple[Ints, Ints]:
        """The left and the right row of each pair of copies in a maximum-weight matching."""
        self._add_edges(self._is_left, ~self._is_left)
        while (reached := self._augment()).any():
            if self._enough > MANY_PARTNERS and (reached[: self._size] & self._cut_short).any():
                reached = self._all_but_outlets()
            left, right = reached[: self._size] & self._is_left, ~(reached[: self._size] | self._is_left)
            if (unsure := left & self._cut_short).any():
                if self._add_edges(unsure, right, resuming=True):
                    self._enough *= 4
                    continue
                if (self._slacks(reached[self._tails] & ~reached[self._heads]) == 0).any():
                    continue
            profits = self.potentials[: self._size][left & (self.levels == 0)]
            steps = np.append(self._slacks(reached[self._tails] & ~reached[self._heads]), profits)
            if len(steps):
                self.potentials[reached] -= steps.min()
            else:
                self._change_levels(reached, left, right)
        return self._pairs()

    def losing_paths(self) -> Ints:
        """The left rows that some pair would profit more, if it shared every path that both its rows have.

        There are none if the matching already shares every path that both sides have.
        """
        left = self._is_left & (self.levels == 0) & (self.potentials[: self._size] < self._finder.sizes)
        if not self._finder.row_tokens.flat:
            both = self._finder.row_tokens.paths.common(*self._finder.gold_and_pred(self._tails, self._heads))
            left[self._tails[both > self.potentials[self._tails] - self.potentials[self._heads]]] = True
        if left.any() and self._flows @ self._shared == self._finder.most_shared(self._copies):
            return NOTHING
        return np.flatnonzero(left)

    def _slacks(self, edges: Mask | slice) -> Ints:
        gaps: Ints = self.potentials[self._tails[edges]] - self.potentials[self._heads[edges]]
        gaps -= self._shared[edges]
        return gaps

    def _change_levels(self, reached: Mask, left: Mask, right: Mask) -> None:
        """Move the reached rows' duals by one matched value, less the most that a new edge could share."""
        self.levels[left] -= 1
        self.levels[~(self._is_left | right)] += 1
        potentials = self.potentials[: self._size]
        most = (self._finder.sizes - potentials)[left].max() + potentials[right].max(initial=0)
        self.potentials[reached] += most
        kept = reached[self._tails] == reached[self._heads]
        self._tails, self._heads = self._tails[kept], self._heads[kept]
        self._shared, self._flows = self._shared[kept], self._flows[kept]
        self._add_edges(left, right)

    def _add_edges(self, left: Mask, right: Mask, resuming: bool = False) -> bool:
        """Add the pairs of these rows that reach their levels. Returns whether a row stopped looking."""
        found = self._finder.find(
            Query(left.nonzero()[0], right.nonzero()[0], self.levels, self._enough), resuming
        )
        pairs = distinct(np.concatenate(found.pairs))
        if resuming:
            pairs = pairs[find(np.sort(self._tails << 32 | self._heads), pairs) < 0]
        self._check_room(len(pairs))
        self._append(pairs >> 32, pairs & _LOW, self._finder.shared(pairs >> 32, pairs & _LOW))
        if found.hubs:
            entries = np.concatenate(found.members)
            self._add_hubs(entries >> 32, entries & _LOW)
        self._cut_short[cut_short := np.concatenate(found.cut_short)] = True
        return bool(len(cut_short))

    def _add_hubs(self, hubs: Ints, rows: Ints) -> None:
        """Add each hub once for each set of paths on one side, which fixes what each row opposite shares."""
        own, numbers = renumber(rows)
        paths = self._finder.row_tokens.paths.of(self._finder.sides.rows[own])
        patterns = first_equal_sets(*paths, len(own))[numbers]
        is_left = rows < self._split
        by_left = len(distinct(patterns[is_left])) <= len(distinct(patterns[~is_left]))
        sorted_side = is_left == by_left
        names, copies = renumber(hubs[sorted_side] << 32 | patterns[sorted_side])
        bounds = bounds_of(np.bincount(hubs[~sorted_side]))
        self._check_room(int(np.diff(bounds)[names >> 32].sum()) + len(copies))
        other_copies, at = members(bounds, names >> 32)
        others = rows[~sorted_side][at]
        examples = np.empty(len(names), np.int64)
        examples[copies] = rows[sorted_side]
        shared = self._finder.shared(examples[other_copies], others)
        ends = [(copies, rows[sorted_side], np.zeros_like(copies)), (other_copies, others, shared)]
        (into, tails, first), (out_of, heads, second) = ends if by_left else ends[::-1]
        potentials = np.full(len(names), -(1 << 60))
        np.maximum.at(potentials, out_of, self.potentials[heads] + second)
        self._append(tails, into + len(self.potentials), first)
        self._append(out_of + len(self.potentials), heads, second)
        self.potentials = np.append(self.potentials, potentials)

    def _check_room(self, more: int) -> None:
        if len(self._tails) + more > MOST_EDGES + EDGES_PER_ROW * self._size:
            raise TooDenseError

    def _append(self, tails: Ints, heads: Ints, shared: Ints) -> None:
        self._tails, self._heads = np.append(self._tails, tails), np.append(self._heads, heads)
        self._shared, self._flows = np.append(self._shared, shared), np.append(self._flows, 0 * tails)

    def _augment(self) -> Mask:
        """Make the flow a maximum one, and mark the nodes that are then reached."""
        self._budget.spend(EDGE_COST * (len(self._tails) + self._size))
        tight = (self._slacks(slice(None)) == 0).nonzero()[0]
        self._spare[: self._split] *= self._ends()[: self._split] == 0  # Rows with no profit give up.
        tails, heads = self._tails[tight], self._heads[tight]
        for count in range(SHORTCUTS + 1):
            edges, ends = tight, self._ends()
            if count < SHORTCUTS:
                # From a node that can end a path, the rest of the graph is seldom needed.
                is_last, can_end = (ends > 0)[heads], ends > 0
                can_end[tails[is_last]] = True
                edges = tight[is_last | ~can_end[tails]]
            reached = self._reach(edges)
            if not (ends := ends * reached).any():
                break
            self._push(edges[reached[self._tails[edges]]], reached, ends)
        else:
            reached = self._reach(tight)
        if self._progress:
            self._progress(self._total - int(self._spare[: self._split].sum()), self._total)
        return reached

    def _all_but_outlets(self) -> Mask:
        """The nodes with no path to an end. They hold the reached ones, and their duals can move as well.

        A row with very many ties reaches most of them anyway, and so its ties among them need no search.
        """
        tight, used = (self._slacks(slice(None)) == 0).nonzero()[0], self._flows.nonzero()[0]
        ends, sink = self._ends().nonzero()[0], len(self.potentials)
        tails = np.concatenate([self._heads[tight], self._tails[used], np.full(len(ends), sink)])
        heads = np.concatenate([self._tails[tight], self._heads[used], ends])
        others = np.ones(sink + 1, np.bool_)
        others[reachable(tails, heads, sink)] = False
        return others[:-1]

    def _ends(self) -> Ints:
        """How many paths can end at each node. A left row with no profit can give up its partners."""
        ends = np.zeros(len(self.potentials), np.int64)
        has_none = (self.levels == 0) & (self.potentials[: self._size] == 0)
        ends[: self._size] = np.where(self._is_left, has_none * _UNBOUNDED, self._spare)
        return ends

    def _reach(self, tight: Ints) -> Mask:
        reached = np.zeros(len(self.potentials) + 1, np.bool_)
        if len(starts := self._spare[: self._split].nonzero()[0]):
            used, source = self._flows.nonzero()[0], len(self.potentials)
            tails = np.concatenate([self._tails[tight], self._heads[used], np.full(len(starts), source)])
            heads = np.concatenate([self._heads[tight], self._tails[used], starts])
            reached[reachable(tails, heads, source)] = True
        return reached[:-1]

    def _push(self, edges: Ints, reached: Mask, ends: Ints) -> None:
        """Add a maximum flow along these edges and back, from the unmatched left rows to the `ends`."""
        is_used = (self._flows > 0) & reached[self._heads]
        is_used[edges] = True
        edges = is_used.nonzero()[0]
        numbers, back = bounds_of(reached), self._flows[edges].nonzero()[0]
        tails, heads, source = numbers[self._tails[edges]], numbers[self._heads[edges]], int(numbers[-1])
        first, last = self._spare[: self._split].nonzero()[0], ends.nonzero()[0]
        flows = maximum_flow(
            np.concatenate([tails, np.full(len(first), source), numbers[last], heads[back]]),
            np.concatenate([heads, numbers[first], np.full(len(last), source + 1), tails[back]]),
            np.concatenate(
                [np.full(len(edges), _UNBOUNDED), self._spare[first], ends[last], self._flows[edges[back]]]
            ),
            source,
        )
        along, sent, taken, _ = np.split(flows, np.cumsum([len(edges), len(first), len(last)]))
        self._flows[edges] += along
        self._spare[first] -= sent
        self._spare[last] -= taken * (last >= self._split)

    def _pairs(self) -> tuple[Ints, Ints]:
        tails, heads = self._tails.repeat(self._flows), self._heads.repeat(self._flows)
        into, out_of = heads >= self._size, tails >= self._size
        first, second = pair_equal(heads[into], tails[out_of])
        direct = ~(into | out_of)
        return np.append(tails[direct], tails[into][first]), np.append(heads[direct], heads[out_of][second])
