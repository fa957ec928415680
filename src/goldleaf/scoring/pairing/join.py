"""Finds the pairs of rows that share enough tokens, without looking at every pair: a set-similarity join.

Each row's tokens are ordered, rarest first. Two rows that share enough must share one of their first few, so
rows are put in a *group* for each of those. A large group is split in the same way by the tokens that follow,
and in a small one every pair is tried. A large group whose own tokens are enough is a *hub*: all its pairs
qualify, so they need no listing.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import (
    NOTHING,
    Ints,
    Mask,
    batches,
    bounds_of,
    renumber,
    run_starts,
    scramble,
    spans,
)
from goldleaf.scoring.pairing.token_sets import TokenSets, add_up, pick

SPLIT_COST = 4
"""Putting a row in a group takes about as long as trying this many pairs."""
HUB_SAVING = 2
"""A group is a hub only if it has over this many times as many pairs as rows."""
BATCH = 1 << 17
"""How many pairs are tried, or rows put in groups, at a time."""
FIRST_TRIED = 64
"""How many of a group's rows are tried before a row that has enough partners stops looking."""
TURN_ROWS = 32
"""This many rows of a group start looking at the same place."""
MATRIX_PAIRS = 1 << 11
"""From this many pairs on, a group is tried as a matrix."""
MATRIX_SAVING = 8
"""A matrix is about this many times quicker."""
TOKENS_PER_WORD, MOST_WORDS = 10, 64
"""A row's tokens are summarised in one 64-bit word for each so many, up to a limit."""

_NEVER = 1 << 40

Test = Callable[[Ints, Ints, Ints], Mask]
"""Given pairs of a left and a right row, and the worth that each pair needs, marks those that qualify."""


class Tests(NamedTuple):
    test: Test
    screen: Test | None = None
    """A quicker test that every qualifying pair passes. Its arguments broadcast, and are of one problem."""


class TooDenseError(Exception):
    """So many pairs of rows are alike that weighing them all is quicker."""


class Budget:
    """How much work may still be done, in pairs tried."""

    def __init__(self, work: int) -> None:
        self._left = work

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise TooDenseError


class Sides(NamedTuple):
    """Rows of a table: those on the left, and from `split` on those on the right. Each is in one problem."""

    rows: Ints
    problems: Ints
    split: int


class Query(NamedTuple):
    """Asks which of these left and right rows share a worth of at least the sum of their `levels`.

    Both are ascending indices in `Sides`, which `levels` is parallel to. Two rows at level 0 are no pair.
    """

    left: Ints
    right: Ints
    levels: Ints
    enough: int = _NEVER
    """A left row may stop looking once it has this many partners."""


@dataclass
class Found:
    """The answer to a query, in parts. A pair may come twice."""

    pairs: list[Ints] = field(default_factory=lambda: [NOTHING])
    """Each is `left << 32 | right`."""
    members: list[Ints] = field(default_factory=lambda: [NOTHING])
    """The rows of the hubs, as `hub << 32 | row`."""
    hubs: int = 0
    cut_short: list[Ints] = field(default_factory=lambda: [NOTHING])
    """The left rows that stopped looking."""


class _Groups(NamedTuple):
    """An entry for each row of each group, sorted by group, with left rows first."""

    groups: Ints
    rows: Ints
    cursors: Ints
    """Where the row's remaining tokens start."""
    needs: Ints
    """The worth that a left row must still share."""


class _Blocks(NamedTuple):
    """Left rows, each to be tried with `widths` rows of `others` from `starts` on."""

    left: Ints
    starts: Ints
    widths: Ints
    others: Ints


class TokenJoin:
    """The order of its answers depends only on the order of the rows, not on how tokens are numbered."""

    def __init__(self, token_sets: TokenSets, sides: Sides, budget: Budget) -> None:
        self._sides, self._budget, size = sides, budget, len(sides.rows)
        owners, tokens = token_sets.of(sides.rows)
        budget.spend(SPLIT_COST * len(tokens))
        names, tokens = renumber(sides.problems[owners] << 32 | tokens)
        worths = pick(token_sets.worths, names & 0xFFFFFFFF)
        on_left = owners < sides.split
        in_left, in_right = (np.bincount(tokens[side], minlength=len(names)) for side in (on_left, ~on_left))
        heights, widths = (
            np.bincount(side, minlength=sides.problems.max() + 1)[names >> 32]
            for side in np.split(sides.problems, [sides.split])
        )

        def worth_by_row(held: Mask) -> Ints:
            return add_up(owners[held], pick(worths, tokens[held]), size)

        pairs = in_left * in_right
        live = (pairs > 0)[tokens]
        self.ceilings = worth_by_row(live)
        """The most that each row can share."""
        # A token that all rows of one side have is shared by any row of the other side that has it.
        all_right, all_left = (in_right == widths)[tokens], (in_left == heights)[tokens]
        self._sure = worth_by_row(live & np.where(on_left, all_right, all_left & ~all_right))
        held = live & ~(all_left | all_right)
        self._totals = worth_by_row(held)
        owners, tokens = owners[held], tokens[held]

        # Equally rare tokens are ordered by a checksum of the rows that have them.
        checksums = np.bincount(tokens, (scramble(np.arange(size)) >> 36 | 1)[owners], len(names))
        used = checksums.nonzero()[0]
        order = used[np.lexsort((*(() if worths is None else [worths[used]]), checksums[used], pairs[used]))]
        ranks = np.zeros(len(names), np.int64)
        ranks[order] = np.arange(len(order))
        self._tokens = np.sort(owners << 32 | ranks[tokens]) & 0xFFFFFFFF
        self._token_count, self._bounds = len(order) + 1, bounds_of(np.bincount(owners, minlength=size))
        worths = pick(worths, order[self._tokens])
        self._before = None if worths is None else bounds_of(worths)
        self._least = 1 if worths is None else int(worths.min(initial=_NEVER))
        # Each token has a bit, which many tokens may share. Most of a row's bits should be clear.
        words = min(-(-len(order) // 64), len(tokens) // (TOKENS_PER_WORD * size) + 1, MOST_WORDS) or 1
        self._bits, places = np.zeros((words, size), np.uint64), self._tokens % (64 * words)
        np.bitwise_or.at(self._bits, (places >> 6, owners), np.uint64(1) << (places & 63).astype(np.uint64))

    def search(self, query: Query, tests: Tests, found: Found, with_hubs: bool) -> None:
        """Add to `found` the pairs that share enough and pass the tests. Those in a hub are not tested."""
        needs, partners = query.levels - self._sure, np.zeros(self._sides.split, np.int64)
        for left, starts, widths, others in self._blocks(query, needs, found if with_hubs else None):
            # Rows start at different places, so that those which stop early find different partners.
            done, step = 0, _NEVER if query.enough == _NEVER else FIRST_TRIED
            turns: Ints = (scramble(np.arange(len(left)) // TURN_ROWS) >> 32).astype(np.int64) * (
                widths > step
            )
            while len(left):
                first, counts = (turns + done) % widths, np.minimum(step, widths - done)
                straight = np.minimum(counts, widths - first)
                wraps = (straight < counts).nonzero()[0]
                window = _Blocks(
                    np.append(left, left[wraps]),
                    np.append(starts + first, starts[wraps]),
                    np.append(straight, (counts - straight)[wraps]),
                    others,
                )
                for ours, theirs in self._candidates(window, needs, query.levels, tests.screen):
                    passed = tests.test(ours, theirs, query.levels[ours] + query.levels[theirs])
                    found.pairs.append(ours[passed] << 32 | theirs[passed])
                    np.add.at(partners, ours[passed], 1)
                done, step = done + step, 4 * step
                has_more, has_enough = widths > done, partners[left] >= query.enough
                found.cut_short.append(left[has_more & has_enough])
                left, starts, widths, turns = (
                    a[has_more & ~has_enough] for a in (left, starts, widths, turns)
                )

    def _candidates(
        self, blocks: _Blocks, needs: Ints, levels: Ints, screen: Test | None
    ) -> Iterator[tuple[Ints, Ints]]:
        """The pairs of these blocks that pass the quick tests, about a batch at a time."""
        waiting, count = [], 0
        for ours, theirs in self._screened(blocks, needs, levels, screen):
            lost = _count_bits(bits[theirs] & ~bits[ours] for bits in self._bits).astype(np.int64)
            kept = self._totals[theirs] - self._least * lost >= needs[ours] + needs[theirs]
            waiting.append(ours[kept] << 32 | theirs[kept])
            if (count := count + len(waiting[-1])) >= BATCH // 2:
                pairs, waiting, count = np.concatenate(waiting), [], 0
                yield pairs >> 32, pairs & 0xFFFFFFFF
        if count:
            pairs = np.concatenate(waiting)
            yield pairs >> 32, pairs & 0xFFFFFFFF

    def _screened(
        self, blocks: _Blocks, needs: Ints, levels: Ints, screen: Test | None
    ) -> Iterator[tuple[Ints, Ints]]:
        """Each bit that only a pair's left row has stands for a token that it cannot share."""
        left, starts, widths, others = blocks
        bits, lacking = self._bits[:, left], ~self._bits[:, others]
        spares = (self._totals[left] - needs[left] - needs[others[starts]]) // self._least
        spares = spares.clip(0, 64 * len(bits)).astype(np.uint16)
        # Rows that are tried with the same others make a matrix, which is far quicker than a list of pairs.
        firsts = run_starts(starts << 32 | widths).nonzero()[0]
        heights = np.diff(firsts, append=len(left))
        is_matrix = heights * widths[firsts] >= MATRIX_PAIRS
        for first, height in zip(firsts[is_matrix].tolist(), heights[is_matrix].tolist(), strict=True):
            columns = slice(starts[first], starts[first] + widths[first])
            step = max(1, BATCH // 2 // widths.item(first))
            self._budget.spend(height * widths.item(first) // MATRIX_SAVING)
            for start in range(first, first + height, step):
                rows = slice(start, min(start + step, first + height))
                words = zip(bits[:, rows, None], lacking[:, columns], strict=True)
                passed = _count_bits(ours & theirs for ours, theirs in words) <= spares[rows, None]
                if screen and MATRIX_SAVING * np.count_nonzero(passed) > passed.size:
                    wanted = levels[left[rows], None] + levels[others[columns]].min()
                    passed &= screen(left[rows, None], others[None, columns], wanted)
                ours, theirs = np.divmod(np.flatnonzero(passed), passed.shape[1])
                yield left[rows][ours], others[columns][theirs]
        listed = (~is_matrix).repeat(heights).nonzero()[0]
        self._budget.spend(int(widths[listed].sum()))
        for batch in batches(widths[listed], BATCH):
            some, counts = listed[batch], widths[listed[batch]]
            owners, at = spans(starts[some], counts)
            words = zip(bits[:, some], lacking, strict=True)
            lost = _count_bits(ours.repeat(counts) & theirs[at] for ours, theirs in words)
            kept = np.flatnonzero(lost <= spares[some].repeat(counts))
            yield left[some][owners[kept]], others[at[kept]]

    def _blocks(self, query: Query, needs: Ints, found: Found | None) -> Iterator[_Blocks]:
        """The pairs to be tried. Hubs go to `found`, or without it are to be tried too."""
        waiting = [iter([self._first_groups(query, needs)])]
        while waiting:
            if (entries := next(waiting[-1], None)) is None:
                waiting.pop()
                continue
            if not len(entries.rows):
                continue
            is_left, is_first = entries.rows < self._sides.split, run_starts(entries.groups)
            groups, starts = is_first.cumsum() - 1, is_first.nonzero()[0]
            heights = np.bincount(groups[is_left], minlength=len(starts))
            widths = np.bincount(groups) - heights
            done = is_left & (entries.needs <= 0)

            # A right row must go on for as long as any left row of its group could use it.
            wanted = np.where(is_left & ~done, entries.needs, _NEVER)
            wanted = np.where(is_left, wanted, np.minimum.reduceat(wanted, starts)[groups])
            choices = self._choices(entries.rows, entries.cursors, wanted)
            seeking = np.bincount(groups[is_left & (choices > 0)], minlength=len(starts))
            sizes = np.add.reduceat(choices, starts)
            is_split = seeking * widths > SPLIT_COST * sizes
            tried = is_left & (done | ((choices > 0) & ~is_split[groups])) & (widths > 0)[groups]
            if found is not None and done.any():
                finished = np.bincount(groups[done], minlength=len(starts))
                is_hub = finished * widths > HUB_SAVING * (finished + widths)
                in_hub = is_hub[groups] & (done | ~is_left)
                found.members.append(
                    (found.hubs + bounds_of(is_hub)[groups[in_hub]]) << 32 | entries.rows[in_hub]
                )
                found.hubs += int(np.count_nonzero(is_hub))
                tried &= ~in_hub
            if len(own := groups[tried]):
                yield _Blocks(entries.rows[tried], (starts + heights)[own], widths[own], entries.rows)
            if len(going := (is_split[groups] & (choices > 0)).nonzero()[0]):
                kept = _Groups(groups[going], entries.rows[going], entries.cursors[going], wanted[going])
                waiting.append(self._split(kept, choices[going]))

    def _first_groups(self, query: Query, needs: Ints) -> _Groups:
        """A group for each problem's right rows that need the same worth, with the left rows that may do."""
        problems, levels = self._sides.problems, query.levels
        right = query.right[needs[query.right] <= self._totals[query.right] - needs[query.left].min()]
        if not len(right):
            return _Groups(NOTHING, NOTHING, NOTHING, NOTHING)
        kinds = 2 * (needs[right] - needs[right].min()) + (levels[right] > 0)
        names, groups = renumber(problems[right] << 32 | kinds)
        examples = np.empty(len(names), np.int64)
        examples[groups] = right
        starts, stops = (names >> 32).searchsorted([problems[query.left], problems[query.left] + 1])
        owners, own = spans(starts, stops - starts)
        self._budget.spend(SPLIT_COST * (len(own) + len(right)))
        left, examples = query.left[owners], examples[own]
        wanted = needs[left] + needs[examples]
        kept = (wanted <= self._totals[left]) & (levels[left] + levels[examples] > 0)
        groups, rows = np.append(own[kept], groups), np.append(left[kept], right)
        order = groups.argsort(kind="stable")
        wanted = np.append(wanted[kept], np.zeros_like(right))[order]
        return _Groups(groups[order], rows[order], self._bounds[rows[order]], wanted)

    def _choices(self, rows: Ints, cursors: Ints, needs: Ints) -> Ints:
        """How many of each row's remaining tokens could be the next that it shares."""
        ends = self._bounds[rows + 1]
        stops: Ints = ends - needs + 1
        if self._before is not None:
            stops = self._before.searchsorted(self._before[ends] - needs, "right")
        return (stops - cursors).clip(0)

    def _split(self, entries: _Groups, choices: Ints) -> Iterator[_Groups]:
        """Split each group by the next token that its rows share, a few groups at a time."""
        is_first = run_starts(entries.groups)
        groups, bounds = is_first.cumsum(), np.append(is_first.nonzero()[0], len(choices))
        for batch in batches(np.add.reduceat(choices, bounds[:-1]), BATCH):
            some = slice(bounds[batch.start], bounds[batch.stop])
            owners, at = spans(entries.cursors[some], choices[some])
            self._budget.spend(SPLIT_COST * len(at))
            names = (groups[some] - groups[some.start])[owners] * self._token_count + self._tokens[at]
            # Sorting numbers that end in their own index is several times quicker than a stable argsort.
            shift = len(at).bit_length()
            packed = np.sort(names << shift | np.arange(len(at)))
            names, order = packed >> shift, packed & (1 << shift) - 1
            owners, at = owners[order], at[order]
            rows = entries.rows[some][owners]
            # A group has both sides if it starts with a left row and ends with a right one.
            starts = run_starts(names).nonzero()[0]
            lengths = np.diff(starts, append=len(names))
            has_both = (rows[starts] < self._sides.split) & (rows[starts + lengths - 1] >= self._sides.split)
            kept = has_both.repeat(lengths).nonzero()[0]
            at = at[kept]
            gains = 1 if self._before is None else self._before[at + 1] - self._before[at]
            yield _Groups(names[kept], rows[kept], at + 1, entries.needs[some][owners[kept]] - gains)


def _count_bits(words: Iterator[NDArray[np.uint64]]) -> Ints:
    counts: Ints = np.bitwise_count(next(words)).astype(np.uint16)
    for word in words:
        counts += np.bitwise_count(word)
    return counts
