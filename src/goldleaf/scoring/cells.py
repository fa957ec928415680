"""A table's non-blank values as integer tokens, which pairing and judging compare."""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

import numpy as np

from goldleaf.common.errors import GoldleafError, PredictionError
from goldleaf.scoring.arrays import NOTHING, Ints, bounds_of, run_starts, spans
from goldleaf.scoring.limits import MAX_NEAR_VALUES
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.tables import ArrayField, Table, as_array
from goldleaf.scoring.values.interning import Ids
from goldleaf.scoring.values.keys import Keys, Values

Near = Callable[[int, Values, Ids], tuple[Ids, Ids]]
"""Stands in for `Keys.near` when only some matches are needed. It takes the leaf's number first."""


class Cells:
    """Parallel arrays with an entry for each non-blank value, ordered by leaf (scalar field) and row.

    Two cells match when their tokens are equal. A tolerance or an accepted reading lets a gold cell match
    other tokens too: `lenient_cells` and `lenient_tokens` list those pairs, and `lenient_leaves` the leaves
    that have any.
    """

    def __init__(self, table: Table, keys: Keys, near: Near | None = None) -> None:
        self.table = table
        self.ids: list[Ids] = []
        self.lenient_leaves: list[int] = []
        lenient = []
        for number, leaf in enumerate(table.leaves):
            if leaf.accepted or leaf.values.rule.tolerant:
                ids, indices, others = _lenient_ids(table, number, keys, near)
                if len(indices):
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


def with_accepted(leaf: ArrayField) -> Values:
    """A leaf's values, with the other accepted readings after gold's own."""
    gold, pred, rule, types, steps = leaf.values
    readings = [reading for _, reading in leaf.accepted]
    if not readings:
        return leaf.values
    return Values(gold + readings, pred, rule, types | set(map(type, readings)), steps)


def _lenient_ids(table: Table, number: int, keys: Keys, near: Near | None) -> tuple[Ids, Ints, Ints]:
    """The leaf's ids, and its lenient matches as two arrays: index in gold, and predicted id."""
    leaf = table.leaves[number]
    values, own = with_accepted(leaf), len(leaf.values.gold)
    ids = keys.ids(values)
    readings, predicted = ids[: len(values.gold)], ids[len(values.gold) :]
    indices: Ints = np.array([*range(own), *(index for index, _ in leaf.accepted)], np.int64)
    others: Ints = readings
    if values.rule.tolerant:
        near_gold, near_pred = near(number, values, ids) if near else keys.near(values, ids)
        counts = np.bincount(near_gold, minlength=len(ids) + 1)
        if counts[readings].sum() > MAX_NEAR_VALUES:
            raise _too_lenient(format_path(values.steps or ()), values, keys)
        reading, at = spans(bounds_of(counts)[readings], counts[readings])
        indices = np.concatenate([indices, indices[reading]])
        others = np.concatenate([others, near_pred[near_gold.argsort(kind="stable")][at]])
    useful = (ids[indices] > 0) & (others > 0) & (others != ids[indices]) & np.isin(others, predicted)
    pairs = np.sort(indices[useful] << 32 | others[useful])
    distinct = pairs[run_starts(pairs)]
    return np.concatenate([ids[:own], predicted]), distinct >> 32, distinct & 0xFFFFFFFF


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
