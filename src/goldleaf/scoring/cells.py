"""A table's non-blank values as integer tokens, which pairing and judging compare."""

from functools import cached_property
from itertools import accumulate

import numpy as np

from goldleaf.common.errors import GoldleafError, PredictionError
from goldleaf.scoring.arrays import NOTHING, Ints, Mask, batches, bounds_of, distinct, find, spans
from goldleaf.scoring.limits import MAX_NEAR_VALUES
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.tables import ArrayField, Table, as_array
from goldleaf.scoring.values.interning import Ids
from goldleaf.scoring.values.keys import Keys, Values
from goldleaf.scoring.values.matcher import Matcher

LISTED_PAIRS = 1 << 20
"""A field's lenient matches are listed if it has at most this many pairs of values."""
LISTED_PER_VALUE = 2.5
"""So they are if a quick count shows fewer than this many for each of gold's values."""


class Cells:
    """Parallel arrays with an entry for each non-blank value, ordered by leaf (scalar field) and row.

    Two cells match when their tokens are equal. A tolerance or an accepted reading lets a gold cell match
    other tokens too: `lenient_cells` and `lenient_tokens` list those pairs, and `lenient_leaves` the leaves
    that have any. In a long table the pairs can be too many to list, so a leaf has one of the `matchers`.
    """

    def __init__(self, table: Table, keys: Keys) -> None:
        self.table = table
        self.ids: list[Ids] = []
        self.lenient_leaves: list[int] = []
        self.matchers: dict[int, Matcher] = {}
        lenient = []
        for number, leaf in enumerate(table.leaves):
            if leaf.accepted or keys.is_lenient(leaf.values):
                ids, indices, others, matcher = _lenient_ids(leaf, keys)
                if matcher:
                    self.matchers[number] = matcher
                if matcher or len(indices):
                    self.lenient_leaves.append(number)
                    lenient.append((indices, others))
            else:
                ids = keys.ids(leaf.values)
            self.ids.append(ids)

        lengths = list(map(len, self.ids))
        self.value_bounds: Ints = np.array([0, *accumulate(lengths)], np.int64)
        """Where each leaf starts in the concatenation of all leaves' values, which `sources` indexes."""
        token_counts = [len(leaf.rows) + len(leaf.accepted) + 1 for leaf in table.leaves]
        self.token_bounds: Ints = np.array([0, *accumulate(token_counts)], np.int64)
        all_ids = np.concatenate([NOTHING, *self.ids])
        self.sources: Ints = all_ids.nonzero()[0]
        if lengths.count(table.size) == len(lengths):  # Every leaf has a value or a blank in every row.
            self.leaves: Ints = self.sources // table.size
            self.rows: Ints = self.sources - self.leaves * table.size
        else:
            self.leaves = np.arange(len(lengths)).repeat(lengths)[self.sources]
            self.rows = np.concatenate([as_array(leaf.rows) for leaf in table.leaves])[self.sources]
        self.tokens: Ints = all_ids[self.sources] + self.token_bounds[self.leaves]

        self.lenient_cells = self.lenient_tokens = NOTHING
        if lenient:
            parts = list(zip(self.lenient_leaves, lenient, strict=True))
            sources = np.concatenate([indices + self.value_bounds[n] for n, (indices, _) in parts])
            self.lenient_cells = self.sources.searchsorted(sources)
            self.lenient_tokens = np.concatenate([ids + self.token_bounds[n] for n, (_, ids) in parts])

    @cached_property
    def bounds(self) -> list[int]:
        """Where each leaf's cells start."""
        bounds: list[int] = self.sources.searchsorted(self.value_bounds).tolist()
        return bounds

    def match_leniently(self, gold: Ints, pred: Ints) -> Mask:
        """Marks the pairs of cells that match although their tokens differ."""
        listed = np.sort(self.lenient_cells << 32 | self.lenient_tokens)
        match: Mask = find(listed, gold << 32 | self.tokens[pred]) >= 0
        for leaf, matcher in self.matchers.items():
            own = self.leaves[gold] == leaf
            match[own] |= matcher.match(
                *(self.tokens[side[own]] - self.token_bounds[leaf] for side in (gold, pred))
            )
        return match


def with_accepted(leaf: ArrayField) -> Values:
    """A leaf's values, with the other accepted readings after gold's own."""
    gold, pred, rule, types, steps = leaf.values
    readings = [reading for _, reading in leaf.accepted]
    if not readings:
        return leaf.values
    return Values(gold + readings, pred, rule, types | set(map(type, readings)), steps)


def _lenient_ids(leaf: ArrayField, keys: Keys) -> tuple[Ids, Ints, Ints, Matcher | None]:
    """The leaf's ids, its listed matches (index in gold, and predicted id), and a matcher for any others."""
    values, own = with_accepted(leaf), len(leaf.values.gold)
    ids, matcher = keys.ids(values), None
    readings, predicted = ids[: len(values.gold)], ids[len(values.gold) :]
    indices: Ints = np.append(np.arange(own), np.array([index for index, _ in leaf.accepted], np.int64))
    others: Ints = readings
    is_lenient = values.rule.tolerant
    if is_lenient and len(readings) * len(predicted) > LISTED_PAIRS:
        matcher = keys.matcher(values)
        is_lenient = matcher.applies
        if (
            not is_lenient
            or matcher.count_matches(readings, predicted, LISTED_PAIRS) < LISTED_PER_VALUE * own
        ):
            matcher = None
    if is_lenient:
        # A matcher tests only gold's own values, so the matches of other readings are always listed.
        first = own if matcher else 0
        near = _matches_of(readings[own:], predicted, matcher) if matcher else keys.near(values, ids)
        counts = np.bincount(near[0], minlength=len(ids) + 1)
        if counts[readings[first:]].sum() > MAX_NEAR_VALUES:
            raise _too_lenient(format_path(values.steps or ()), values, keys)
        reading, at = spans(bounds_of(counts)[readings[first:]], counts[readings[first:]])
        indices = np.concatenate([indices, indices[first + reading]])
        others = np.concatenate([others, near[1][near[0].argsort(kind="stable")][at]])
    useful = ((ids[indices] > 0) & (others > 0) & (others != ids[indices])).nonzero()[0]
    useful = useful[np.isin(others[useful], predicted)] if len(useful) else useful
    if matcher:
        useful = useful[~matcher.match(ids[indices[useful]], others[useful])]
    pairs = distinct(indices[useful] << 32 | others[useful])
    own_ids = np.concatenate([ids[:own], predicted])
    return own_ids, pairs >> 32, pairs & 0xFFFFFFFF, matcher


def _matches_of(gold: Ints, pred: Ints, matcher: Matcher) -> tuple[Ints, Ints]:
    """The pairs of these ids that match, until there are too many."""
    gold, pred, pairs = distinct(gold), distinct(pred), [np.zeros((2, 0), np.int64)]
    for batch in batches(np.full(len(gold), len(pred)), LISTED_PAIRS):
        rows, columns = matcher.match(gold[batch, None], pred).nonzero()
        pairs.append(np.stack([gold[batch][rows], pred[columns]]))
        if sum(each.shape[1] for each in pairs) > MAX_NEAR_VALUES:
            break
    first, second = np.concatenate(pairs, axis=1)
    return first, second


def _too_lenient(field: str, values: Values, keys: Keys) -> GoldleafError:
    """The error for too many lenient matches. It fails no prediction if gold has as many with itself."""
    values = values._replace(pred=list(values.gold))
    ids = keys.ids(values)
    counts = np.bincount(keys.near(values, ids)[0], minlength=len(ids) + 1)
    in_gold = counts[ids[: len(values.gold)]].sum() > MAX_NEAR_VALUES
    return (GoldleafError if in_gold else PredictionError)(
        f"The rule for {field} lets more than {MAX_NEAR_VALUES:,} pairs of different values match"
        f"{' in gold alone' if in_gold else ''}, which is the limit. Tighten it, or ignore the field."
    )
