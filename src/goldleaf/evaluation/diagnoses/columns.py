"""Diagnoses of whole columns: swapped, copied from another column, left empty, or shifted by a few rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from goldleaf.common.wording import counted, format_list
from goldleaf.evaluation.diagnoses.diagnosis import Diagnosis
from goldleaf.evaluation.readings import cell_keys
from goldleaf.evaluation.rows import Alignment
from goldleaf.scoring.arrays import Ints, Mask
from goldleaf.scoring.values.interning import Key
from goldleaf.scoring.values.keys import is_distinctive
from goldleaf.scoring.verdicts.counts import MATCHED, MISREAD, UNFOUND
from goldleaf.scoring.verdicts.records import Column

_SHIFTS = (1, -1, 2, -2)
_MIN_SLIPPED = 3
_SIGNIFICANCE = 0.001
_MIN_EMPTY = 8
_MIN_COPIED = 3
_SAMPLED_ROWS = 48
_MAX_COMPARED = 64
_MAX_HOLDERS = 4
"""A value found in more of a row's wrong cells than this, such as zero, is no evidence of a swap."""


def swapped_columns(table: Alignment, columns: Iterable[Column]) -> list[Diagnosis]:
    """Pairs of columns that hold each other's values in at least half the rows where either is wrong."""
    if len(chosen := set(columns)) < 2:
        return []
    errors = {
        index: (column, wrong, table.numbers[index][wrong])
        for index, column in enumerate(table.columns)
        if column in chosen and len(wrong := np.flatnonzero(_paired_errors(column)))
    }
    if len(errors) < 2:
        return []
    in_row = np.bincount(np.concatenate([rows for _, _, rows in errors.values()]))
    # Scattered errors rarely share a row, which rules out most columns before any value is normalised.
    suspects = {index: each for index, each in errors.items() if (in_row[each[2]] > 1).mean() >= 0.5}
    if len(suspects) < 2 or not _share_wrong_rows([rows for _, _, rows in suspects.values()], len(in_row)):
        return []
    wrong_cells = [(column, wrong.tolist()) for column, wrong, _ in suspects.values()]
    gold, pred = cell_keys(wrong_cells, wrong_cells)
    cells = [(index, row) for index, (_, _, rows) in suspects.items() for row in rows.tolist()]
    holders: dict[tuple[int, Key, Key], list[int]] = defaultdict(list)
    for (index, row), right, given in zip(cells, gold, pred, strict=True):
        if right != given:
            holders[row, right, given].append(index)
    swaps: Counter[tuple[int, int]] = Counter()
    swapped_keys: dict[tuple[int, int], set[Key]] = defaultdict(set)
    for (row, right, given), indices in holders.items():
        others = holders.get((row, given, right), ())
        if len(indices) + len(others) <= _MAX_HOLDERS:
            for pair in [(one, other) for one in indices for other in others if one < other]:
                swaps[pair] += 1
                swapped_keys[pair].update((right, given))
    found = []
    for pair, count in swaps.items():
        sizes = [len(suspects[index][1]) for index in pair]
        # Two wrong booleans often look swapped by chance, so they must be swapped in every wrong row.
        are_booleans = swapped_keys[pair] <= {"true", "false", "", 0, 1}
        if count >= (max(*sizes, 5) if are_booleans else max(*sizes) / 2):
            first, second = fields = [table.columns[index].field for index in pair]
            where = f", in {counted(count, 'row')}" if table.table else ""
            message = f"{first} and {second} hold each other's values{where}."
            found.append(Diagnosis("swapped_columns", first, fields, 2 * count, message))
    return found


def _share_wrong_rows(errors: Sequence[Ints], size: int) -> bool:
    """A quick filter: whether any two columns share at least half their wrong rows, as a swap requires."""
    if size == 1 or len(errors) > _MAX_COMPARED:
        return True
    marks = np.zeros((len(errors), size), np.float32)
    for own, rows in zip(marks, errors, strict=True):
        own[rows] = 1
    together = marks @ marks.T
    counts = together.diagonal()
    return bool(np.triu(2 * together >= np.maximum.outer(counts, counts), 1).any())


def wrong_columns(table: Alignment, columns: Sequence[Column]) -> list[Diagnosis]:
    """The columns that are often wrong, mostly by holding another column's value from the same row."""
    suspects = [
        each
        for each in columns
        if len(each) - each.counts[MATCHED] >= (least := max(_MIN_COPIED, len(each) / 5))
        and _wrong_values(each).sum() >= least
    ]
    if not suspects:
        return []
    paired = np.flatnonzero(table.paired)
    found = []
    for column, source in _copies(suspects, table.columns, paired[:: 1 + len(paired) // _SAMPLED_ROWS]):
        for count in _copies([column], [source], paired).values():
            message = f"{column.field} holds the values of {source.field}, in {counted(count, 'row')}."
            found.append(Diagnosis("wrong_column", column.field, [column.field], count, message))
    return found


def _copies(
    columns: Iterable[Column], sources: Iterable[Column], rows: Ints
) -> dict[tuple[Column, Column], int]:
    """For each column, the source that matches most of its wrong values in these rows, and their count."""

    def cells(column: Column, chosen: Mask) -> tuple[Column, list[int]]:
        return column, np.flatnonzero(chosen & np.isin(column.gold_rows, rows)).tolist()

    gold_cells = [cells(each, each.codes <= UNFOUND) for each in sources]
    pred_cells = [cells(each, _wrong_values(each)) for each in columns]
    gold, pred = cell_keys(gold_cells, pred_cells)
    gold_entries, pred_entries = (
        [(column, row) for column, indices in side for row in column.gold_rows[indices].tolist()]
        for side in (gold_cells, pred_cells)
    )
    holders = defaultdict(list)
    for (source, row), key in zip(gold_entries, gold, strict=True):
        holders[row, key].append(source)
    copied: dict[Column, dict[Column, list[Key]]] = defaultdict(lambda: defaultdict(list))
    for (column, row), key in zip(pred_entries, pred, strict=True):
        for source in holders.get((row, key), [])[:_MAX_HOLDERS]:
            if source is not column:
                copied[column][source].append(key)
    sizes, found = Counter(column for column, _ in pred_entries), {}
    for column, by_source in copied.items():
        source, keys = max(by_source.items(), key=lambda each: len(each[1]))
        if 3 * len(keys) >= 2 * sizes[column] and sum(map(is_distinctive, set(keys))) >= _MIN_COPIED:
            found[column, source] = len(keys)
    return found


def empty_columns(table: Alignment, columns: Collection[Column]) -> list[Diagnosis]:
    """One diagnosis for all the columns that are blank in every predicted row."""
    unfound = {
        each.field: int(_paired_errors(each).sum()) for each in columns if each.counts[UNFOUND] == len(each)
    }
    if not (fields := [field for field, count in unfound.items() if count >= _MIN_EMPTY]):
        return []
    subject = fields[0] if len(fields) == 1 else table.table
    message = f"No predicted row has a value at {format_list(fields, 4)}."
    return [Diagnosis("empty_column", subject, fields, sum(unfound[field] for field in fields), message)]


def slipped_column(column: Column) -> Diagnosis | None:
    """A run of rows that each hold a neighbouring row's value, if it is too long to be chance."""
    if column.counts[MISREAD] < _MIN_SLIPPED - 1:
        return None
    in_gold = column.gold_rows >= 0
    rows = column.gold_rows[in_gold]
    gold, pred = np.zeros((2, column.gold_size), np.int64)
    gold[rows], pred[rows] = column.gold_keys[in_gold], column.pred_keys[in_gold]
    wrong = np.flatnonzero((gold != pred) & (pred > 0))
    best: tuple[int, Ints] = 0, wrong[:0]
    for shift in _SHIFTS:
        if np.count_nonzero(pred[wrong] == gold.take(wrong - shift, mode="clip")) >= _MIN_SLIPPED:
            slipped = _slipped_rows(gold, pred, shift)
            best = max(best, (shift, slipped), key=lambda each: len(each[1]))
    shift, slipped = best
    if not len(slipped):
        return None
    start = column.verdict(int(np.flatnonzero(column.gold_rows == slipped[0])[0]))
    source = f"{'the row' if abs(shift) == 1 else f'{abs(shift)} rows'} {'above' if shift > 0 else 'below'}"
    message = (
        f"{column.field} has slipped {'down' if shift > 0 else 'up'}: from {start.path} on, "
        f"{len(slipped):,} rows hold the value of {source}."
    )
    return Diagnosis("slipped_column", column.field, [column.field], len(slipped), message)


def _slipped_rows(gold: Ints, pred: Ints, shift: int) -> Ints:
    """The wrong rows of each long run in which the prediction equals gold shifted down by `shift`."""
    follows = pred == gold.take(np.arange(len(gold)) - shift, mode="clip")
    runs = np.cumsum(~follows & (pred > 0))  # An unfound row does not end a run.
    hits = np.flatnonzero(follows & (pred != gold) & (pred > 0))
    sizes = np.bincount(gold)
    alike = float((sizes * (sizes - 1)).sum()) / (len(gold) * (len(gold) - 1))
    chance = min(max(alike, 0.01), 0.99)
    minimum = max(_MIN_SLIPPED, math.log(_SIGNIFICANCE / len(gold), chance))
    return hits.compress(np.bincount(runs[hits])[runs[hits]] >= minimum)


def _wrong_values(column: Column) -> Mask:
    stated: Mask = column.codes != UNFOUND
    return _paired_errors(column) & stated


def _paired_errors(column: Column) -> Mask:
    errors: Mask = (column.codes != MATCHED) & (column.gold_rows >= 0) & (column.pred_rows >= 0)
    return errors
