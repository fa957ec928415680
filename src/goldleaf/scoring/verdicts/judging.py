"""Gives each value of a document its verdict, and counts them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from goldleaf.common.collector import reuse_freed_memory
from goldleaf.scoring.arrays import Ints
from goldleaf.scoring.combined import combined_children
from goldleaf.scoring.flatten import Flattened
from goldleaf.scoring.pairing.engine import PairingProgress, RowPairer
from goldleaf.scoring.pairing.tokens import weight_unit
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.tables import GOLD_ROOT, PRED_ROOT, RootField, Table
from goldleaf.scoring.values.keys import Keys
from goldleaf.scoring.verdicts.counts import (
    FABRICATED,
    INVENTED_FIELD,
    MATCHED,
    MISREAD,
    NO_VERDICT,
    ROW_COUNTS,
    Counts,
)
from goldleaf.scoring.verdicts.judged_table import Judged, JudgedTable

FEW_ROWS = 128
"""A table with up to this many rows is first checked for having no error."""
_ROOT_PARTNERS = np.array([PRED_ROOT, GOLD_ROOT])

_Rows = list[tuple[int, ...]]
"""The ids of each row's values, gold's rows first. A blank's id is 0."""


class Judgement:
    """Every verdict of one document, as codes."""

    def __init__(
        self,
        flat: Flattened,
        keys: Keys,
        rules: Rules,
        accepted: Mapping[str, Any] | None,
        progress: PairingProgress | None,
    ) -> None:
        self.flat, self.keys, self.rules = flat, keys, rules
        self.accepted = flat.accept(accepted) if accepted else {}
        self.root_codes = [
            keys.verdict(gold, pred, rule, steps) for steps, gold, pred, rule, _ in flat.root_fields
        ]
        if self.accepted or rules.code or FABRICATED in self.root_codes:
            self.root_codes = list(map(self._refine, flat.root_fields, self.root_codes))
        counts = [*map(bytes(self.root_codes).count, range(NO_VERDICT)), 0, 0, 0, 0]
        self._is_weighted = "weight" in rules.used
        self._judged: list[JudgedTable] = []
        self._flawless: dict[Table, _Rows] = {}
        pairer = RowPairer(keys, progress)
        for table in combined_children(flat.root):
            rows = None if self._is_weighted or accepted else _flawless_rows(table, keys)
            if rows is not None:
                self._flawless[table] = rows
                _count_flawless(table, rows, counts)
            else:
                self._judged.append(self._judge(table, pairer, counts))
        self.counts = Counts._make(
            [*counts, keys.rule_set.name, self._weights() if self._is_weighted else None]
        )

    @cached_property
    def tables(self) -> dict[Table, Judged]:
        """What was found in each table. Those with no error are paired only now."""
        pairer, recounted = RowPairer(self.keys, None), [0] * (NO_VERDICT + len(ROW_COUNTS))
        judged = list(self._judged)
        for table, rows in self._flawless.items():
            judged.append(each := JudgedTable(table, self.keys, None))
            pairs = None if self.rules.used else _only_pairs(rows)
            each.judge(pairer, _ROOT_PARTNERS, None, recounted, pairs)
        return {table: found for each in judged for table, found in each.results(self.keys)}

    def _judge(self, table: Table, pairer: RowPairer, counts: list[int]) -> JudgedTable:
        reuse_freed_memory()
        judged = JudgedTable(table, self.keys, weight_unit(table) if self._is_weighted else None)
        judged.judge(pairer, _ROOT_PARTNERS, None, counts)
        return judged

    def _weights(self) -> tuple[float, ...]:
        """The total weight of each verdict. It is summed in hundredths, so that order cannot change it."""
        sums = np.zeros(NO_VERDICT + 1)
        for (_, _, _, rule, _), code in zip(self.flat.root_fields, self.root_codes, strict=True):
            sums[code] += round(100 * rule.weight)
        waiting = list(self._judged)
        while waiting:
            judged = waiting.pop()
            weights = np.array([round(100 * leaf.values.rule.weight) for leaf in judged.table.leaves], float)
            sums += np.bincount(judged.codes, weights[judged.cells.leaves], len(sums))
            waiting += judged.children
        return tuple((sums[:NO_VERDICT] / 100).tolist())

    def _refine(self, root_field: RootField, code: int) -> int:
        """A root field's verdict, after the schema, the accepted readings and any judge."""
        keys, gold, pred, rule, _ = root_field
        if code == FABRICATED and not self.flat.nodes[keys].offered:
            return INVENTED_FIELD
        if code == MISREAD and keys in self.accepted:
            codes = (self.keys.verdict(reading, pred, rule, keys) for reading in self.accepted[keys])
            code = MATCHED if MATCHED in codes else MISREAD
        if code == MISREAD and rule.judge and rule.judge(gold, pred, format_path(keys)).match:
            return MATCHED
        return code


def _flawless_rows(table: Table, keys: Keys) -> _Rows | None:
    """The rows of a short, flat table that has the same ones on both sides. None for any other table."""
    size, split = table.size, table.gold_size
    if size != 2 * split or size > FEW_ROWS or table.children or len(table.objects) not in (0, size):
        return None
    columns = [keys.ids(leaf.values).tolist() for leaf in table.leaves if len(leaf.rows) == size]
    if len(columns) < len(table.leaves):
        return None
    rows = list(zip(*columns, strict=True))
    gold, pred = rows[:split], rows[split:]
    return rows if gold == pred or (table.order == "any" and sorted(gold) == sorted(pred)) else None


def _count_flawless(table: Table, rows: _Rows, counts: list[int]) -> None:
    gold = rows[: table.gold_size]
    counts[MATCHED] += sum([len(row) - row.count(0) for row in gold])
    if table.objects:
        stated = sum(map(any, gold))
        counts[NO_VERDICT:] = [count + stated for count in counts[NO_VERDICT:]]


def _only_pairs(rows: _Rows) -> tuple[Ints, Ints] | None:
    """The pairs of a table with no error, unless a row is blank or repeated, which leaves a choice."""
    split = len(rows) // 2
    partners = dict(zip(rows[split:], range(split, len(rows)), strict=True))
    if not partners or len(partners) < split or not all(map(any, partners)):
        return None
    return np.arange(split), np.array([partners[row] for row in rows[:split]])
