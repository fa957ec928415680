"""Finds forced pairs: those that every optimal pairing contains, and that so need no solver.

Among the unpaired rows, a token is *live* if both sides have it, and *private* if exactly one row on each
side has it. Suppose gold row g is paired with p', and predicted row p with g'. Swapping to (g, p) and (g',
p') gains every private token that g and p share, keeps every other value on which they agree, and loses at
most their live tokens on which they differ. So if

    private  >  (live in g - matched) + (live in p - matched)

the swap matches strictly more values, and (g, p) is forced. Removing forced pairs makes more tokens private,
so the search is repeated. Under weights, each of these counts is a sum of the tokens' worths.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from goldleaf.scoring.arrays import NOTHING, Ints, Mask, bounds_of, renumber, run_starts
from goldleaf.scoring.pairing.token_sets import add_up, pick
from goldleaf.scoring.pairing.tokens import LENIENT, ORDINARY, REPEAT, RowTokens


class Items(NamedTuple):
    """Rows to be paired, gold's first. A row pairs only within its problem: one array against another."""

    rows: Ints
    problems: Ints
    gold_size: int

    def keep(self, indices: Ints) -> "Items":
        return Items(self.rows[indices], self.problems[indices], int(indices.searchsorted(self.gold_size)))

    def lengths(self) -> tuple[Ints, Ints]:
        """The number of gold rows and of predicted rows in each problem."""
        count, split = self.problems.max(initial=0) + 1, self.gold_size
        return np.bincount(self.problems[:split], None, count), np.bincount(
            self.problems[split:], None, count
        )

    def with_both_sides(self) -> Mask:
        """Marks the rows whose problem has rows on the other side too."""
        return (np.minimum(*self.lengths()) > 0)[self.problems]


def take_forced_pairs(
    row_tokens: RowTokens, items: Items, matched: Callable[[Ints, Ints], Ints]
) -> tuple[Ints, Ints, Ints]:
    """The forced gold items, their predicted partners, and the other items that could still pair.

    All three are indices in `items`. `matched` counts the matching values of pairs of rows.
    """
    owners, tokens = row_tokens.values.of(items.rows)
    kinds, worths, size = row_tokens.values.kinds, row_tokens.values.worths, len(items.rows)
    if items.problems.any() or len(kinds) > 8 * len(tokens):
        distinct, tokens = renumber(items.problems[owners] << 32 | tokens)
        distinct &= 0xFFFFFFFF
        kinds, worths = kinds[distinct], pick(worths, distinct)
    # A repeat token from a nested table identifies no single value, and lenient matching is not transitive.
    # So neither kind is ever private, and both count as possible losses whatever the other side has.
    unusual = row_tokens.lenient or not row_tokens.exact
    golds, preds, unpaired = [NOTHING], [NOTHING], size
    searching = row_tokens.table.order == "any"
    while True:
        split = owners.searchsorted(items.gold_size)
        in_gold = np.bincount(tokens[:split], minlength=len(kinds))
        in_pred = np.bincount(tokens[split:], minlength=len(kinds))
        pair_counts = in_gold * in_pred
        live = (pair_counts > 0)[tokens]
        if not searching:
            break
        private, threats = pair_counts == 1, live
        if unusual:
            private &= kinds == ORDINARY
            threats = ((pair_counts > 0) & (kinds != LENIENT) | (kinds == REPEAT))[tokens]
        gold, pred, evidence = _candidates(owners, tokens, private, worths, size)
        if not len(gold):
            break
        at_stake = add_up(owners[threats], None if worths is None else worths[tokens[threats]], size)
        losses = at_stake[gold] + at_stake[pred]
        if row_tokens.lenient:
            counts = row_tokens.lenient_counts[items.rows[gold]], row_tokens.lenient_counts[items.rows[pred]]
            losses += counts[0] + counts[1] + np.minimum(*counts)
            hopeful = evidence > np.maximum(*counts)  # The others are not worth weighing.
            gold, pred, evidence, losses = gold[hopeful], pred[hopeful], evidence[hopeful], losses[hopeful]
        forced = evidence > losses - 2 * matched(items.rows[gold], items.rows[pred])
        gold, pred = gold[forced], pred[forced]
        golds.append(gold)
        preds.append(pred)
        if 2 * len(gold) == unpaired:
            return np.concatenate(golds), np.concatenate(preds), NOTHING
        remains = np.ones(size, np.bool_)
        remains[gold] = remains[pred] = False
        kept = (remains[owners] & (live | threats)).nonzero()[0]
        owners, tokens = owners[kept], tokens[kept]
        if len(kinds) > 4096 + 8 * len(tokens):
            distinct, tokens = renumber(tokens)
            kinds, worths = kinds[distinct], pick(worths, distinct)
        # Stop once a round removes few rows, since many such rounds would take quadratic time.
        searching = 16 * len(gold) > unpaired
        unpaired -= 2 * len(gold)
    owners = owners[live]
    return np.concatenate(golds), np.concatenate(preds), owners[run_starts(owners)]


def _candidates(
    owners: Ints, tokens: Ints, private: Mask, worths: Ints | None, size: int
) -> tuple[Ints, Ints, Ints]:
    """Each gold item with the partner that holds most of its private tokens, and how many that is."""
    at = private[tokens].nonzero()[0]
    gold_at, pred_at = at[: len(at) // 2], at[len(at) // 2 :]
    holders = np.empty(len(private), np.int64)
    holders[tokens[pred_at]] = owners[pred_at]
    packed = owners[gold_at] << 32 | holders[tokens[gold_at]]
    own = pick(worths, tokens[gold_at])
    before = None if own is None else bounds_of(own[packed.argsort()])
    packed.sort()
    distinct = packed[run_starts(packed)]
    starts, stops = packed.searchsorted(distinct), packed.searchsorted(distinct, "right")
    counts = stops - starts if before is None else before[stops] - before[starts]
    gold = distinct >> 32
    # Private tokens shared with any other row count as losses, so a forced partner must have most.
    majority = 2 * counts > add_up(owners[gold_at], own, size)[gold]
    return gold[majority], distinct[majority] & 0xFFFFFFFF, counts[majority]
