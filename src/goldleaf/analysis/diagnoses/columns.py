"""Right values in the wrong cells: in another column, or in a neighbouring row."""

import math
from collections import Counter, defaultdict

import numpy as np

from goldleaf.analysis.diagnoses.finding import Diagnosis, how_many
from goldleaf.analysis.readings import Key, read_keys
from goldleaf.analysis.rows import Alignment
from goldleaf.scoring.arrays import Ints, Mask
from goldleaf.scoring.counts import MATCHED, MISREAD
from goldleaf.scoring.verdicts import Column

_SHIFTS = (1, -1, 2, -2)
_LEAST_SLIPPED = 3
_BY_CHANCE = 0.001
_MOST_HOLDERS = 4
"""A value that more of a row's wrong cells hold, such as a zero, says nothing of where it went."""


def swapped_columns(table: Alignment) -> list[Diagnosis]:
    """Pairs of columns that hold each other's values, in at least half of the rows where either errs."""
    errors = {
        place: (column, wrong, table.numbers[place][wrong])
        for place, column in enumerate(table.columns)
        if column.counts[MATCHED] < len(column) and len(wrong := np.flatnonzero(_paired_errors(column)))
    }
    if len(errors) < 2:
        return []
    in_row = np.bincount(np.concatenate([rows for _, _, rows in errors.values()]))
    # Where errors are scattered, few share a row, and no value need be read.
    suspects = {place: each for place, each in errors.items() if (in_row[each[2]] > 1).mean() >= 0.5}
    if len(suspects) < 2:
        return []
    gold, pred = read_keys(
        [column.gold[at] for column, wrong, _ in suspects.values() for at in wrong.tolist()],
        [column.pred[at] for column, wrong, _ in suspects.values() for at in wrong.tolist()],
    )
    cells = [(place, row) for place, (_, _, rows) in suspects.items() for row in rows.tolist()]
    holders: dict[tuple[int, Key, Key], list[int]] = defaultdict(list)
    for (place, row), right, given in zip(cells, gold, pred, strict=True):
        if right != given:
            holders[row, right, given].append(place)
    swaps: Counter[tuple[int, int]] = Counter()
    telling: dict[tuple[int, int], set[Key]] = defaultdict(set)
    for (row, right, given), places in holders.items():
        others = holders.get((row, given, right), ())
        if len(places) + len(others) <= _MOST_HOLDERS:
            for pair in [(one, other) for one in places for other in others if one < other]:
                swaps[pair] += 1
                telling[pair].update((right, given))
    found = []
    for pair, count in swaps.items():
        sizes = [len(suspects[place][1]) for place in pair]
        # Two wrong ticks are always each other's, so booleans must be wrong together every time, and often.
        ticks = telling[pair] <= {"true", "false", "", 0, 1}
        if count >= (max(*sizes, 5) if ticks else max(*sizes) / 2):
            first, second = fields = [table.columns[place].field for place in pair]
            where = f", in {how_many(count, 'row')}" if table.table else ""
            message = f"{first} and {second} hold each other's values{where}."
            found.append(Diagnosis("swapped_columns", first, fields, 2 * count, message))
    return found


def slipped_column(column: Column) -> Diagnosis | None:
    """A stretch of rows that each hold a neighbour's value, too long to be luck in this column."""
    if column.counts[MISREAD] < _LEAST_SLIPPED - 1:
        return None
    in_gold = column.gold_rows >= 0
    rows = column.gold_rows[in_gold]
    gold, pred = np.zeros((2, column.places), np.int64)
    gold[rows], pred[rows] = column.gold_keys[in_gold], column.pred_keys[in_gold]
    wrong = np.flatnonzero((gold != pred) & (pred > 0))
    best: tuple[int, Ints] = 0, wrong[:0]
    for shift in _SHIFTS:
        if np.count_nonzero(pred[wrong] == gold.take(wrong - shift, mode="clip")) >= _LEAST_SLIPPED:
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
    """The wrong rows of each unbroken stretch in which the prediction is gold moved down by `shift`."""
    follows = pred == gold.take(np.arange(len(gold)) - shift, mode="clip")
    stretches = np.cumsum(~follows & (pred > 0))  # A row that was lost does not end a stretch.
    hits = np.flatnonzero(follows & (pred != gold) & (pred > 0))
    sizes = np.bincount(gold)
    alike = float((sizes * (sizes - 1)).sum()) / (len(gold) * (len(gold) - 1))
    luck = min(max(alike, 0.01), 0.99)
    least = max(_LEAST_SLIPPED, math.log(_BY_CHANCE / len(gold), luck))
    return hits[np.bincount(stretches[hits])[stretches[hits]] >= least]


def _paired_errors(column: Column) -> Mask:
    errors: Mask = (column.codes != MATCHED) & (column.gold_rows >= 0) & (column.pred_rows >= 0)
    return errors
