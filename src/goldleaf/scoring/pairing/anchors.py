"""Finds *anchors*: pairs that every optimal pairing in order contains. They cut a long array into short ones.

Take any pairing in order as a guess, and let a row's *lead* be what it matches in the guess, less the most
that it matches with any other row. Another pairing departs from the guess for stretches of rows, and over a
stretch it falls behind by at least the sum of their leads. So a pair of the guess is an anchor if every
stretch around it has a positive sum.
"""

from bisect import bisect_left

import numpy as np

from goldleaf.scoring.arrays import NOTHING, Ints, distinct, renumber, run_starts
from goldleaf.scoring.limits import MAX_SEARCHED_PAIRS
from goldleaf.scoring.pairing.finder import PairFinder
from goldleaf.scoring.pairing.forced import Items
from goldleaf.scoring.pairing.join import Budget, Query, Sides, TooDenseError
from goldleaf.scoring.pairing.tokens import RowTokens
from goldleaf.scoring.pairing.weighing import Weigh

PERCENTAGES = 85, 70, 55
"""Partners are sought that match this much of a row. Each is tried for as long as it halves the work."""
SHORT_PAIRS = 1 << 14
"""An array, or a part between anchors, is not cut further if it has at most this many pairs of rows."""
LEAST_WORK = 1 << 22
"""The search may always try this many pairs."""

_LOW = 0xFFFFFFFF


def take_anchors(row_tokens: RowTokens, items: Items, weigh: Weigh) -> tuple[Ints, Ints, Ints, Ints]:
    """The anchors' gold items and predicted items, the items that could still pair, and their problems."""
    golds, preds, rest = [NOTHING], [NOTHING], np.arange(len(items.rows))
    before = _long_pairs(items).sum()
    budget = Budget(min(LEAST_WORK + int(before) // 4, MAX_SEARCHED_PAIRS))
    percentages = list(PERCENTAGES)
    while percentages and before:
        heights, widths = items.lengths()
        is_left = (np.arange(len(rest)) < items.gold_size) == (heights < widths)[items.problems]
        chosen = _long_pairs(items)[items.problems].nonzero()[0]
        chosen = chosen[np.lexsort((items.problems[chosen], ~is_left[chosen]))]
        sides = Sides(items.rows[chosen], items.problems[chosen], int(np.count_nonzero(is_left[chosen])))
        try:
            left, right = _anchors(PairFinder(row_tokens, weigh, sides, budget), percentages[0])
        except TooDenseError:
            break
        gold, pred = np.minimum(chosen[left], chosen[right]), np.maximum(chosen[left], chosen[right])
        golds.append(rest[gold])
        preds.append(rest[pred])
        kept, items = _cut(items, gold, pred)
        rest, after = rest[kept], _long_pairs(items).sum()
        if 2 * after > before:
            del percentages[0]
        before = after
    return np.concatenate(golds), np.concatenate(preds), rest, items.problems


def _long_pairs(items: Items) -> Ints:
    pairs: Ints = np.multiply(*items.lengths())
    return pairs * (pairs > SHORT_PAIRS)


def _cut(items: Items, gold: Ints, pred: Ints) -> tuple[Ints, Items]:
    """The items that could still pair beside these anchors: as indices, and with a problem for each part."""
    is_anchor = np.zeros(len(items.rows), np.bool_)
    is_anchor[gold] = is_anchor[pred] = True
    passed = is_anchor.cumsum()
    passed[items.gold_size :] -= len(gold)
    kept = (~is_anchor).nonzero()[0]
    items = items._replace(problems=renumber(items.problems + passed)[1])
    kept = kept[items.keep(kept).with_both_sides()]
    return kept, items.keep(kept)


def _anchors(finder: PairFinder, percentage: int) -> tuple[Ints, Ints]:
    """The left and right rows of the anchors that partners which match this much of a row can prove."""
    split, problems = finder.sides.split, finder.sides.problems
    levels = np.maximum(-(-finder.ceilings * percentage // 100), 1) * (np.arange(len(problems)) < split)
    found = finder.find(Query(np.arange(split), np.arange(split, len(problems)), levels, enough=2))
    pairs = distinct(np.concatenate(found.pairs))
    left, right = pairs >> 32, pairs & _LOW
    matched = finder.matched(left, right)
    unseen, crowded = levels[:split] - 1, np.concatenate(found.members + found.cut_short) & _LOW
    unseen[crowded[crowded < split]] = finder.ceilings[crowded[crowded < split]]

    def best_beside(partners: Ints) -> Ints:
        """For each left row, at least the most that it matches with any row but its partner."""
        best: Ints = unseen.copy()
        is_other = partners[left] != right
        np.maximum.at(best, left[is_other], matched[is_other])
        return best

    partners = np.full(split, -1)
    is_best = matched == best_beside(partners)[left]
    partners[left[is_best]] = right[is_best]
    clear = left[(partners[left] == right) & (matched > best_beside(partners)[left])]
    partners = _guess(finder.sides, clear[chain := _longest_rise(partners[clear])], partners[clear[chain]])
    paired = (partners >= 0).nonzero()[0]
    leads = -best_beside(partners)
    leads[paired] += finder.matched(paired, partners[paired])

    # No stretch spans two problems, so each problem starts far above the one before it.
    after = leads.cumsum() + (run_starts(problems[:split]).cumsum() * (2 * int(np.abs(leads).sum()) + 1))
    least = np.minimum.accumulate(after[::-1])[::-1] - np.maximum.accumulate(after - leads)
    anchors = (least > 0).nonzero()[0]
    return anchors, partners[anchors]


def _guess(sides: Sides, left: Ints, right: Ints) -> Ints:
    """A partner or -1 for each left row: these pairs, and after each the next rows on both sides."""
    firsts = run_starts(sides.problems[: sides.split]).nonzero()[0]
    starts = sides.split + run_starts(sides.problems[sides.split :]).nonzero()[0]
    opposite = np.full(sides.split, -1)
    opposite[firsts], opposite[left] = starts, right
    known = (opposite >= 0).nonzero()[0]
    last = (opposite >= 0).cumsum() - 1
    partners: Ints = opposite[known][last] + np.arange(sides.split) - known[last]
    stops = np.append(opposite[known][1:], len(sides.rows))[last]
    is_free = partners < stops
    is_free[is_free] = sides.problems[partners[is_free]] == sides.problems[: sides.split][is_free]
    return np.where(is_free, partners, -1)


def _longest_rise(numbers: Ints) -> Ints:
    """The indices of a longest strictly increasing subsequence."""
    if (np.diff(numbers) > 0).all():
        return np.arange(len(numbers))
    ends: list[int] = []
    lengths = []
    for number in numbers.tolist():
        lengths.append(length := bisect_left(ends, number))
        ends[length : length + 1] = [number]
    chosen, wanted = [], len(ends) - 1
    for index in range(len(numbers) - 1, -1, -1):
        if lengths[index] == wanted:
            chosen.append(index)
            wanted -= 1
    return np.array(chosen[::-1])
