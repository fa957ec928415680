"""A score's verdict tables as compact, named columns, which assets/tables.js reads.

Values are JSON text, one to a line, since JavaScript would round a long number and lose the difference
between 1 and 1.0. A predicted value is written only where its text differs from gold's.
"""

import json
from typing import Any

import numpy as np

from goldleaf.render.spans import differing_spans
from goldleaf.scoring.arrays import Ints
from goldleaf.scoring.result import Score
from goldleaf.scoring.verdicts.counts import MATCHED, MISREAD, UNFOUND
from goldleaf.scoring.verdicts.json_columns import json_columns
from goldleaf.scoring.verdicts.table import VerdictTable


class TextPool(dict[str, int]):
    """Gives each distinct text an index, so that what systems share, such as gold, is written once."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))


def tables_data(score: Score, texts: TextPool) -> list[dict[str, Any]]:
    return [_table_data(table, texts) for table in score.verdict_tables if len(table.codes)]


def _table_data(table: VerdictTable, texts: TextPool) -> dict[str, Any]:
    columns, codes = json_columns(table), table.codes
    gold, pred = columns.gold, columns.pred
    differing = np.flatnonzero((gold != pred) & (codes != UNFOUND) | (codes == MISREAD))
    differing = differing[
        [codes[at] != MATCHED or not _is_same_number(gold[at], pred[at]) for at in differing.tolist()]
    ]
    misread = codes == MISREAD
    marks = list(map(differing_spans, map(_unquoted, gold[misread]), map(_unquoted, pred[misread])))
    return {
        "name": columns.name,
        "suffixes": table.suffixes,
        "sizes": columns.field_sizes,
        "goldPaths": texts["\n".join(columns.gold_paths)],
        "predPaths": texts["\n".join(columns.pred_paths)],
        "partners": columns.partners,
        # The difference between neighbours is usually a single digit.
        "rowDeltas": _deltas(columns.rows),
        "codes": (codes + ord("0")).tobytes().decode(),
        "gold": texts["\n".join(gold[codes <= UNFOUND].tolist())],
        "predDeltas": _deltas(differing),
        "pred": "\n".join(pred[differing].tolist()),
        "whys": [texts[why] for why in table.compare(differing[codes[differing] <= MISREAD])],
        "goldMarks": [spans for spans, _ in marks],
        "predMarks": [spans for _, spans in marks],
    }


def _deltas(numbers: Ints) -> Ints:
    """As `np.diff` with a 0 prepended, which takes ten times as long on a short table."""
    deltas = numbers.astype(np.int64)
    deltas[1:] -= numbers[:-1]
    return deltas


def _is_same_number(gold: str, pred: str) -> bool:
    """21.0 and 21 are the same JSON number, so they are not shown as formatted differently."""
    return gold.removesuffix(".0") == pred.removesuffix(".0")


def _unquoted(line: str) -> str:
    """A string's own text, or any other value's JSON."""
    if line[0] != '"':
        return line
    return str(json.loads(line)) if "\\" in line else line[1:-1]
