"""Gold and prediction as tables: one for each array field, with a column for each scalar field in it.

Both sides share a table. Its rows are gold's items and then the prediction's, from the whole document.
The root is a table of two rows, whose scalars need no pairing and are kept apart as `RootField`s.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from goldleaf.scoring.arrays import Ints, repeat_numbers, spans
from goldleaf.scoring.paths import Step
from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.schema.nodes import SchemaNode
from goldleaf.scoring.values.keys import Values

GOLD_ROOT, PRED_ROOT = 0, 1


RootField = tuple[tuple[str, ...], Any, Any, FieldRule, int]
"""A scalar field outside every array: its keys, gold's value, the predicted one, its rule, and how many
arrays precede it, for listing verdicts in document order. A plain tuple is several times quicker to make."""


def root_values(root_field: RootField) -> Values:
    keys, gold, pred, rule, _ = root_field
    return Values([gold], [pred], rule, {type(gold), type(pred)}, keys)


@dataclass(slots=True, eq=False)
class ArrayField:
    """A scalar field inside an array."""

    keys: tuple[str, ...]
    """The keys that lead to it from its row. Empty in an array of scalars."""
    node: SchemaNode
    rows: Sequence[int]
    """The row of each value, ascending."""
    values: Values
    tables_before: int
    accepted: list[tuple[int, Any]] = field(default_factory=list)
    """Accepted readings, as (index in gold's values, reading)."""


class ValueMetadata(NamedTuple):
    """Metadata that the prediction held for the value at `keys` in `row`."""

    row: int
    keys: tuple[str, ...]
    metadata: Any


@dataclass(eq=False)
class Table:
    """The items of every array at one field. Rows below `gold_size` are gold's, and the rest predicted."""

    keys: tuple[str, ...]
    """The keys that lead to its arrays from a row of the parent table."""
    steps: tuple[Step, ...]
    """The field of its rows, such as `("items", None)` for `items[*]`."""
    order: Literal["any", "sequence", "position"]
    gold_size: int
    size: int
    holders: Sequence[int]
    """The rows of the parent table that hold one of its arrays, ascending. Nothing here may be as long as the
    parent table, which can have a nested table for each of its rows."""
    lengths: Sequence[int]
    """The length of each of those arrays."""
    objects: Sequence[int] = ()
    """The rows that are objects."""
    leaves: list[ArrayField] = field(default_factory=list)
    children: list["Table"] = field(default_factory=list)
    metadata: list[ValueMetadata] = field(default_factory=list)

    @cached_property
    def parent_rows(self) -> Ints:
        """Each row's row in the parent table, ascending."""
        return as_array(self.holders).repeat(self.lengths)

    def under(self, parents: Ints) -> tuple[Ints, Ints]:
        """Two parallel arrays for all rows under these parent rows: the index in `parents`, and the row."""
        starts = self.parent_rows.searchsorted(parents)
        return spans(starts, self.parent_rows.searchsorted(parents, "right") - starts)

    @cached_property
    def indices(self) -> Ints:
        """Each row's index in its array."""
        indices: Ints = repeat_numbers(self.parent_rows)
        return indices

    def descendants(self) -> Iterator["Table"]:
        """The tables under this one, each after its parent."""
        waiting = self.children[::-1]
        while waiting:
            yield (table := waiting.pop())
            waiting += table.children[::-1]


def as_array(rows: Sequence[int]) -> Ints:
    """Row numbers as an array. A range of them always starts at 0."""
    return np.arange(len(rows)) if isinstance(rows, range) else np.array(rows, np.int64)
