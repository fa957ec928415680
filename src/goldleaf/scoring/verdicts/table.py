"""All the verdicts of one table, as parallel arrays. Records, columns and Arrow tables are views of it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints
from goldleaf.scoring.input.metadata import read_evidence
from goldleaf.scoring.paths import format_path, format_step
from goldleaf.scoring.rules import Base
from goldleaf.scoring.tables import PRED_ROOT, Table, root_values
from goldleaf.scoring.values.conventions import FieldConventions
from goldleaf.scoring.values.keys import Values
from goldleaf.scoring.values.respelling import respelled
from goldleaf.scoring.verdicts.counts import FABRICATED, MATCHED, MISREAD, NO_VERDICT, UNFOUND
from goldleaf.scoring.verdicts.judging import Judgement

Steps = tuple[str | int, ...]

IDENTICAL = "identical"
ACCEPTED = "another accepted reading"
REASONS = (
    IDENTICAL,
    "",
    "the prediction has no value here",
    "its item pairs with no gold item",
    "gold has no value here",
    "the schema has no such field",
    "the predicted value states nothing under blank",
    "gold's value states nothing under blank",
    "its item pairs with no predicted item",
)
"""The reason for each verdict code when no two values were compared, and then three special cases."""
_BLANKED_PRED, _BLANKED_GOLD, _UNPAIRED = range(NO_VERDICT, len(REASONS))
_NO_SOURCE, _NO_ID = np.array([-1]), np.array([0])
_FEW_FIELDS = 64


class VerdictTable:
    """Each array has an entry for each verdict, ordered by leaf (scalar field). -1 means none."""

    keys: list[tuple[str, ...]]
    """For each leaf, the keys that lead to it from its row."""
    tables_before: list[int]
    leaf_starts: Sequence[int]
    """Where each leaf's part of `values` starts."""
    leaves: Ints
    codes: NDArray[np.uint8]
    gold_rows: Ints
    pred_rows: Ints
    gold_sources: Ints
    """Indices in `values`."""
    pred_sources: Ints
    gold_ids: Ints
    pred_ids: Ints

    def __init__(self, judgement: Judgement, table: Table) -> None:
        self._judgement, self.table = judgement, table
        self.name = format_path(table.steps) if table.steps else ""
        """The field of the array's items, or "" outside arrays."""

    @cached_property
    def values(self) -> list[Any]:
        """The raw values of all leaves, followed by None so that index -1 gives None."""
        raise NotImplementedError

    def leaf_values(self, leaf: int) -> Values:
        raise NotImplementedError

    def written(self, leaf: int, row: int) -> Any:
        """What a row holds at a leaf, even if that counts as blank."""
        raise NotImplementedError

    def has_accepted(self, leaf: int, source: int) -> bool:
        raise NotImplementedError

    def reading(self, leaf: int) -> tuple[Base, FieldConventions]:
        keys = self._judgement.keys
        return keys.rule_set.name, FieldConventions(keys.conventions, respelled(self.leaf_values(leaf)))

    def steps(self, row: int) -> Steps:
        """A row's path as steps, in gold or the prediction, whichever has the row."""
        return ()

    def position(self, row: int) -> tuple[int, ...]:
        """A sort key that gives gold's order, with unpaired predicted rows last in their array."""
        return ()

    @cached_property
    def row_paths(self) -> list[str]:
        """Each row's path, in gold or the prediction, whichever has the row."""
        return ["", ""]

    @cached_property
    def suffixes(self) -> list[str]:
        """What each leaf adds to its row's path."""
        return [_suffix(keys, not self.table.steps) for keys in self.keys]

    @cached_property
    def fields(self) -> list[str]:
        return [self.name + suffix for suffix in self.suffixes] if self.name else self.suffixes

    @cached_property
    def weights(self) -> list[float]:
        """Each leaf's weight."""
        if "weight" not in self._judgement.rules.used:
            return [1.0] * len(self.keys)
        return [self.leaf_values(leaf).rule.weight for leaf in range(len(self.keys))]

    def reason_codes(self, chosen: Ints | slice) -> Ints:
        """Each verdict's reason, as an index in `REASONS`."""
        codes = self.codes[chosen]
        reasons = np.where((codes == UNFOUND) & (self.pred_rows[chosen] < 0), _UNPAIRED, codes)
        if "blank" in self._judgement.rules.used:
            lone = ((reasons == UNFOUND) | (reasons == FABRICATED)).nonzero()[0]
            rows = np.where(codes == UNFOUND, self.pred_rows[chosen], self.gold_rows[chosen])[lone]
            is_blank = self._judgement.keys.rule_set.is_blank
            for at, leaf, row in zip(lone, self.leaves[chosen][lone].tolist(), rows.tolist(), strict=True):
                if not is_blank(self.written(leaf, row)):
                    reasons[at] = _BLANKED_PRED if codes[at] == UNFOUND else _BLANKED_GOLD
        return reasons

    def compare(self, chosen: Ints) -> list[str]:
        """Why these verdicts, each with a value on both sides, are matched or misread."""
        whys = []
        entries = zip(
            self.leaves[chosen].tolist(),
            self.gold_sources[chosen].tolist(),
            self.pred_sources[chosen].tolist(),
            (self.codes[chosen] == MATCHED).tolist(),
            strict=True,
        )
        for leaf, group in groupby(entries, key=lambda entry: entry[0]):
            values, start, explain = self.leaf_values(leaf), self.leaf_starts[leaf], None
            judge = values.rule.judge
            for _, gold_source, pred_source, matched in group:
                gold, pred = self.values[gold_source], self.values[pred_source]
                if matched and gold == pred and type(gold) is type(pred):
                    whys.append(IDENTICAL)
                elif (
                    judge
                    and (answer := judge.known(gold, pred, self.fields[leaf]))
                    and answer.match == matched
                ):
                    said = "the judge accepts it" if matched else "the judge refuses it"
                    whys.append(f"{said}: {answer.reason}" if answer.reason else said)
                elif (
                    matched
                    and self.has_accepted(leaf, gold_source)
                    and not self._judgement.keys.same(gold, pred, values.rule, values.steps)
                ):
                    whys.append(ACCEPTED)
                else:
                    explain = explain or self._judgement.keys.explainer(values)
                    whys.append(explain(gold_source - start, pred_source - start, matched))
        return whys

    def whys(self, chosen: Ints) -> list[str]:
        whys = [REASONS[code] for code in self.reason_codes(chosen).tolist()]
        compared = (self.codes[chosen] <= MISREAD).nonzero()[0]
        for at, why in zip(compared.tolist(), self.compare(chosen[compared]), strict=True):
            whys[at] = why
        return whys

    def evidence(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The confidence and page that the prediction gave, by its own paths."""
        for row, keys, metadata in self.table.metadata:
            if found := read_evidence(metadata):
                yield format_path(self.steps(row) + keys), found


class RootVerdicts(VerdictTable):
    """The verdicts of the scalars outside every array."""

    def __init__(self, judgement: Judgement) -> None:
        super().__init__(judgement, judgement.flat.root)
        judged = zip(judgement.flat.root_fields, judgement.root_codes, strict=True)
        self._root_fields = [root_field for root_field, code in judged if code != NO_VERDICT]
        self.keys = [keys for keys, _, _, _, _ in self._root_fields]
        self.tables_before = [before for _, _, _, _, before in self._root_fields]
        self.values = [*chain.from_iterable((gold, pred) for _, gold, pred, _, _ in self._root_fields), None]
        self.leaf_starts = range(0, len(self.values), 2)
        codes = bytes([code for code in judgement.root_codes if code != NO_VERDICT])
        vars(self).update((_shared_root_arrays if len(codes) <= _FEW_FIELDS else _root_arrays)(codes))

    def leaf_values(self, leaf: int) -> Values:
        return root_values(self._root_fields[leaf])

    def written(self, leaf: int, row: int) -> Any:
        return self.values[2 * leaf + row]

    def has_accepted(self, leaf: int, source: int) -> bool:
        return self.keys[leaf] in self._judgement.accepted


def _root_arrays(root_codes: bytes) -> dict[str, NDArray[Any]]:
    """The arrays of `RootVerdicts`, by name. They follow from its codes alone."""
    codes, leaves = np.frombuffer(root_codes, np.uint8), np.arange(len(root_codes))
    return {
        "codes": codes,
        "leaves": leaves,
        "gold_rows": np.zeros(len(codes), np.int64),
        "pred_rows": np.full(len(codes), PRED_ROOT, np.int64),
        "gold_sources": np.where(codes <= UNFOUND, 2 * leaves, -1),
        "pred_sources": np.where(codes != UNFOUND, 2 * leaves + 1, -1),
        "gold_ids": (codes <= UNFOUND).astype(np.int64),
        "pred_ids": np.where(codes == MATCHED, 1, 2) * (codes != UNFOUND),
    }


@lru_cache(maxsize=1024)
def _shared_root_arrays(root_codes: bytes) -> dict[str, NDArray[Any]]:
    """Short forms have few patterns of errors, and making these takes about as long as judging one."""
    arrays = _root_arrays(root_codes)
    for array in arrays.values():
        array.flags.writeable = False
    return arrays


@lru_cache(maxsize=4096)
def _suffix(keys: tuple[str, ...], at_root: bool) -> str:
    """What some keys add to a row's path. Documents share their keys."""
    return format_path(keys) if at_root else "".join(map(format_step, keys))


class ArrayVerdicts(VerdictTable):
    def __init__(self, judgement: Judgement, table: Table, parent: VerdictTable, number: int) -> None:
        super().__init__(judgement, table)
        self._judged = judged = judgement.tables[table]
        self._parent, self._number = parent, number
        self._steps: dict[int, Steps] = {}
        self._positions: dict[int, tuple[int, ...]] = {}
        self.keys = [leaf.keys for leaf in table.leaves]
        self.tables_before = [leaf.tables_before for leaf in table.leaves]
        cells, own = judged.cells, (judged.codes != NO_VERDICT).nonzero()[0]
        self.leaf_starts = cells.value_bounds.tolist()
        self.leaves, self.codes = cells.leaves[own], judged.codes[own]
        rows, in_gold = cells.rows[own], self.codes <= UNFOUND
        partners = judged.partners[rows]
        self.gold_rows, self.pred_rows = np.where(in_gold, rows, partners), np.where(in_gold, partners, rows)
        self._gold, self._pred = np.where(in_gold, own, -1), np.where(in_gold, judged.paired_cells[own], own)
        sources = np.concatenate([cells.sources, _NO_SOURCE])
        self.gold_sources, self.pred_sources = sources[self._gold], sources[self._pred]
        ids = np.concatenate([*cells.ids, _NO_ID])
        self.gold_ids = ids[self.gold_sources]
        self.pred_ids = np.where(self.codes == MATCHED, self.gold_ids, ids[self.pred_sources])

    @cached_property
    def values(self) -> list[Any]:
        values: list[Any] = []
        for leaf in self.table.leaves:
            values += leaf.values.gold
            values += leaf.values.pred
        values.append(None)
        return values

    def leaf_values(self, leaf: int) -> Values:
        return self.table.leaves[leaf].values

    def written(self, leaf: int, row: int) -> Any:
        rows = self.table.leaves[leaf].rows
        at = bisect_left(rows, row)
        return self.values[self.leaf_starts[leaf] + at] if at < len(rows) and rows[at] == row else None

    def has_accepted(self, leaf: int, source: int) -> bool:
        return bool(self.table.leaves[leaf].accepted) and source in self._with_accepted

    @cached_property
    def _with_accepted(self) -> set[int]:
        starts = self.leaf_starts
        return {starts[n] + index for n, leaf in enumerate(self.table.leaves) for index, _ in leaf.accepted}

    def steps(self, row: int) -> Steps:
        if row not in self._steps:
            above = self._parent.steps(self.table.parent_rows.item(row))
            self._steps[row] = (*above, *self.table.keys, self.table.indices.item(row))
        return self._steps[row]

    def position(self, row: int) -> tuple[int, ...]:
        if row not in self._positions:
            partner = self._judged.partners.item(row)
            first = row if partner < 0 else min(row, partner)
            above = self._parent.position(self.table.parent_rows.item(first))
            self._positions[row] = (*above, 2 * self._number + 1, first)
        return self._positions[row]

    @cached_property
    def row_paths(self) -> list[str]:
        table, above = self.table, self._parent.row_paths
        at_root = isinstance(self._parent, RootVerdicts)
        way = "".join([format_step(key, at_root and not n) for n, key in enumerate(table.keys)])
        rows = zip(table.parent_rows.tolist(), table.indices.tolist(), strict=True)
        return [f"{above[parent]}{way}[{index}]" for parent, index in rows]


def make_verdict_tables(judgement: Judgement) -> list[VerdictTable]:
    root = RootVerdicts(judgement)
    return [root, *_tables_under(root, judgement)]


def _tables_under(parent: VerdictTable, judgement: Judgement) -> Iterator[VerdictTable]:
    for number, table in enumerate(parent.table.children):
        yield (verdicts := ArrayVerdicts(judgement, table, parent, number))
        yield from _tables_under(verdicts, judgement)
