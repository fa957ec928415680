"""A verdict table with its values as JSON text, for showing them exactly as they were written."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldleaf.common.json_io import LINE_END, json_lines
from goldleaf.scoring.arrays import Ints
from goldleaf.scoring.verdicts.table import VerdictTable


class JsonColumns(NamedTuple):
    """Rows are numbered with gold's first, then the prediction's. Verdicts are ordered by field."""

    name: str
    """The field of the array's items, or "" outside arrays."""
    field_sizes: Ints
    """How many verdicts each field has, in the order of the table's `suffixes`."""
    gold_paths: list[str]
    pred_paths: list[str]
    partners: Ints
    """For each gold row, the predicted row that it is paired with, or -1."""
    rows: Ints
    """For each verdict, its gold row, or else its predicted row."""
    gold: NDArray[Any]
    """For each verdict, gold's value as JSON text. It is "null" where gold states nothing."""
    pred: NDArray[Any]


def json_columns(table: VerdictTable) -> JsonColumns:
    lines = json_lines(table.values).decode().split(LINE_END)
    texts = np.fromiter(lines, object, len(lines))
    size = table.table.gold_size
    partners = np.full(size + 1, -1)  # The extra entry takes the verdicts whose gold row is -1.
    partners[table.gold_rows] = table.pred_rows
    return JsonColumns(
        name=table.name,
        field_sizes=np.bincount(table.leaves, minlength=len(table.keys)),
        gold_paths=table.row_paths[:size],
        pred_paths=table.row_paths[size:],
        partners=partners[:size],
        rows=np.where(table.gold_rows >= 0, table.gold_rows, table.pred_rows),
        gold=texts[table.gold_sources],
        pred=texts[table.pred_sources],
    )
