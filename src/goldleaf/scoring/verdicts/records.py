"""Views of the verdicts: a `Verdict` record for each value, and a `Column` for each field."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.rules import Base
from goldleaf.scoring.values.conventions import FieldConventions
from goldleaf.scoring.verdicts.counts import VERDICTS
from goldleaf.scoring.verdicts.table import Steps, VerdictTable

__all__ = ["VERDICTS", "Column", "Evidence", "Verdict", "columns_of", "verdicts_at", "verdicts_where"]

Evidence = Mapping[str, Mapping[str, Any]]
"""By path in the prediction: any of `confidence`, `page`, `box` and `text`."""


class Verdict(NamedTuple):
    """The outcome for one value. `gold` and `pred` are the raw values, or None where a side is blank."""

    verdict: str
    field: str
    path: str | None
    """Its path in gold, even if gold has no value there. None inside an unpaired predicted item."""
    pred_path: str | None
    """Its path in the prediction, likewise. None inside an unpaired gold item."""
    gold: Any
    pred: Any
    why: str
    steps: Steps | None
    pred_steps: Steps | None
    evidence: Mapping[str, Any] | None
    weight: float = 1.0
    """How many times it counts in the ratios."""

    @property
    def confidence(self) -> float | None:
        return self.evidence.get("confidence") if self.evidence else None

    @property
    def page(self) -> int | None:
        return self.evidence.get("page") if self.evidence else None

    def to_dict(self) -> dict[str, Any]:
        names = ("path", "pred_path", "field", "verdict", "gold", "pred", "why")
        weight = {} if self.weight == 1 else {"weight": self.weight}
        return {**{name: getattr(self, name) for name in names}, **weight, **(self.evidence or {})}

    def __repr__(self) -> str:
        where = self.path or self.pred_path
        return f"<{self.verdict} {where}: gold {self.gold!r}, predicted {self.pred!r} ({self.why})>"


def verdicts_of(verdicts: VerdictTable, chosen: Ints, evidence: Evidence) -> Iterator[Verdict]:
    """The chosen verdicts of a table, as records."""
    arrays = (
        verdicts.leaves,
        verdicts.codes,
        verdicts.gold_rows,
        verdicts.pred_rows,
        verdicts.gold_sources,
        verdicts.pred_sources,
    )
    entries = zip(*[array[chosen].tolist() for array in arrays], verdicts.whys(chosen), strict=True)
    fields, paths, values, steps = verdicts.fields, verdicts.row_paths, verdicts.values, verdicts.steps
    for leaf, code, gold_row, pred_row, gold, pred, why in entries:
        keys, suffix = verdicts.keys[leaf], verdicts.suffixes[leaf]
        pred_path = paths[pred_row] + suffix if pred_row >= 0 else None
        yield Verdict(
            VERDICTS[code],
            fields[leaf],
            paths[gold_row] + suffix if gold_row >= 0 else None,
            pred_path,
            values[gold],
            values[pred],
            why,
            steps(gold_row) + keys if gold_row >= 0 else None,
            steps(pred_row) + keys if pred_row >= 0 else None,
            evidence.get(pred_path) if pred_path else None,
            verdicts.weights[leaf],
        )


def verdicts_where(
    tables: Sequence[VerdictTable], evidence: Evidence, choose: Callable[[VerdictTable], Ints]
) -> list[Verdict]:
    """The verdicts at the indices that `choose` gives for each table, in the order of gold's rows."""
    records: list[Verdict] = []
    positions: list[tuple[int, ...]] = []
    for table in tables:
        if len(chosen := choose(table)):
            records += verdicts_of(table, chosen, evidence)
            rows = np.maximum(table.gold_rows[chosen], table.pred_rows[chosen]).tolist()
            for row, leaf in zip(rows, table.leaves[chosen].tolist(), strict=True):
                positions.append((*table.position(row), 2 * table.tables_before[leaf], leaf))
    return [records[at] for at in sorted(range(len(records)), key=positions.__getitem__)]


class Column:
    """All the verdicts at one field, as parallel sequences, with no Python object for each.

    Rows are numbered through the whole document, on each side, and -1 is none. The columns of one
    array share the numbering, so a gold row and a predicted row together name an aligned row.
    """

    def __init__(
        self, verdicts: VerdictTable, leaf: int, part: slice, counts: list[int], evidence: Evidence
    ) -> None:
        self._verdicts, self._leaf, self._part, self._evidence = verdicts, leaf, part, evidence
        self.field = verdicts.fields[leaf]
        self.counts = tuple(counts)
        """How many of each verdict, in the order of `VERDICTS`."""

    def __len__(self) -> int:
        return sum(self.counts)

    def __repr__(self) -> str:
        return f"<Column {self.field}: {dict(zip(VERDICTS, self.counts, strict=True))}>"

    @property
    def weight(self) -> float:
        """How many times each of its verdicts counts in the ratios."""
        return self._verdicts.weights[self._leaf]

    @property
    def table(self) -> str:
        """The field of the innermost array's items, or "" outside arrays."""
        return self._verdicts.name

    @property
    def gold_size(self) -> int:
        """How many gold items that array has in all; 1 outside arrays."""
        return self._verdicts.table.gold_size

    @property
    def codes(self) -> NDArray[np.uint8]:
        """Each verdict, as an index in `VERDICTS`."""
        return self._verdicts.codes[self._part]

    @cached_property
    def gold(self) -> list[Any]:
        return list(map(self._verdicts.values.__getitem__, self._verdicts.gold_sources[self._part].tolist()))

    @cached_property
    def pred(self) -> list[Any]:
        return list(map(self._verdicts.values.__getitem__, self._verdicts.pred_sources[self._part].tolist()))

    def values_at(self, side: Literal["gold", "pred"], indices: Sequence[int]) -> list[Any]:
        """Some of `gold` or `pred`, without listing the whole column."""
        verdicts = self._verdicts
        sources = (verdicts.gold_sources if side == "gold" else verdicts.pred_sources)[self._part]
        return list(map(verdicts.values.__getitem__, sources.take(indices).tolist()))

    @property
    def gold_rows(self) -> Ints:
        return self._verdicts.gold_rows[self._part]

    @property
    def pred_rows(self) -> Ints:
        return np.maximum(self._verdicts.pred_rows[self._part] - self._verdicts.table.gold_size, -1)

    @property
    def gold_keys(self) -> Ints:
        """Ids of the normalised values, comparable only within this column. 0 is a blank."""
        return self._verdicts.gold_ids[self._part]

    @property
    def pred_keys(self) -> Ints:
        return self._verdicts.pred_ids[self._part]

    @property
    def row_paths(self) -> list[str]:
        """The path of each of the array's rows: gold's `gold_size` rows, and then the predicted ones."""
        return self._verdicts.row_paths

    @cached_property
    def reading(self) -> tuple[Base, FieldConventions]:
        """How the scorer read the values: the rule set, and the field's rule, schema and conventions."""
        return self._verdicts.reading(self._leaf)

    def paths(self) -> list[str | None]:
        return self._paths(self._verdicts.gold_rows)

    def pred_paths(self) -> list[str | None]:
        return self._paths(self._verdicts.pred_rows)

    def pred_steps(self) -> list[Steps | None]:
        steps, keys = self._verdicts.steps, self._verdicts.keys[self._leaf]
        rows = self._verdicts.pred_rows[self._part].tolist()
        return [steps(row) + keys if row >= 0 else None for row in rows]

    def _paths(self, rows: Ints) -> list[str | None]:
        paths, suffix = self._verdicts.row_paths, self._verdicts.suffixes[self._leaf]
        return [paths[row] + suffix if row >= 0 else None for row in rows[self._part].tolist()]

    def glance(self, index: int) -> tuple[str, Any, Any]:
        """One verdict's path, gold value and predicted value, without computing its reason."""
        verdicts, at = self._verdicts, self._part.start + index
        row = verdicts.gold_rows.item(at)
        steps = verdicts.steps(row if row >= 0 else verdicts.pred_rows.item(at)) + verdicts.keys[self._leaf]
        return (
            format_path(steps),
            verdicts.values[verdicts.gold_sources[at]],
            verdicts.values[verdicts.pred_sources[at]],
        )

    def verdict(self, index: int) -> Verdict:
        return self.verdicts([index])[0]

    def verdicts(self, indices: Ints | list[int]) -> list[Verdict]:
        """Several records at once, which is much quicker than one by one."""
        return list(
            verdicts_of(self._verdicts, np.array(indices, np.int64) + self._part.start, self._evidence)
        )


def verdicts_at(cells: Sequence[tuple[Column, int]]) -> list[Verdict]:
    """The records at these indices of any columns. One fetch for each table is quicker than one a column."""
    by_table: dict[VerdictTable, tuple[Evidence, list[int]]] = {}
    for column, index in cells:
        by_table.setdefault(column._verdicts, (column._evidence, []))[1].append(column._part.start + index)
    found = {table: verdicts_of(table, np.array(at), evidence) for table, (evidence, at) in by_table.items()}
    return [next(found[column._verdicts]) for column, _ in cells]


def columns_of(verdicts: VerdictTable, evidence: Evidence) -> Iterator[Column]:
    shape = len(verdicts.keys), len(VERDICTS)
    tally = np.bincount(verdicts.leaves * shape[1] + verdicts.codes, minlength=shape[0] * shape[1])
    start = 0
    for leaf, counts in enumerate(tally.reshape(shape).tolist()):
        if size := sum(counts):
            yield Column(verdicts, leaf, slice(start, start + size), counts, evidence)
            start += size
