"""Faults of whole rows: a table that stops early, rows said twice, and items that just missed their pair."""

import math

import numpy as np

from goldleaf.analysis.diagnoses.finding import Diagnosis, how_many, quoted
from goldleaf.analysis.rows import Alignment, Row
from goldleaf.scoring.arrays import Ints, Mask
from goldleaf.scoring.counts import MATCHED

_BY_CHANCE = 0.001
_STRAY_COST = 4
"""A paired row beyond a cut, as a twin or a junk row may be, must be outweighed by this many unfound ones."""
_MOST_UNFOUND, _MOST_INVENTED, _LONGEST_TEXT = 100, 2_000, 200
_MOST_NEAR = 20


def cut_short(table: Alignment) -> Diagnosis | None:
    """Gold's last rows are unfound: they alone, or more of them together than luck would lose."""
    rows = np.flatnonzero(table.paired | table.unfound)
    lost = table.unfound[rows]
    missing, invented = int(lost.sum()), int(table.invented.sum())
    if missing < 2:
        return None
    if missing == len(rows):
        message = f"The prediction has none of the {missing:,} rows of {table.table}."
        return None if invented else _of_rows("no_rows", table, table.unfound, message)
    tail = int(np.cumsum(np.where(lost, 1, -_STRAY_COST)[::-1]).argmax()) + 1
    cut = int(lost[-tail:].sum())
    if cut < 2 or 2 * invented > cut:
        return None
    if cut < missing or cut < tail:
        # The chance that so many of the tail are lost, were the losses scattered.
        ways = _log_choose(tail, cut) + _log_choose(len(rows) - tail, missing - cut)
        if 2 * tail > len(rows) + missing or ways - _log_choose(len(rows), missing) > math.log(
            _BY_CHANCE / tail
        ):
            return None
    if not table.paired[rows[:-tail]].any():
        return None
    [first] = table.rows(rows[-tail:][:1])
    message = (
        f"{table.table} is cut short: the prediction stops after row {len(rows) - tail:,} of {len(rows):,}, "
        f"and {cut:,} rows from {first.path} on are unfound."
    )
    return _of_rows("cut_short", table, table.unfound & (np.arange(table.size) >= rows[-tail]), message)


def repeated_rows(table: Alignment) -> Diagnosis | None:
    """Predicted rows that copy another, more often than gold does, in a table whose rows mostly differ."""
    pred = table.contents("pred")
    contents, copies = np.unique(pred[pred > 0], return_counts=True)
    if not len(copies) or copies.max() < 2:
        return None
    gold = table.contents("gold")
    gold = np.sort(gold[gold > 0])
    if 2 * len(np.unique(gold)) < len(gold):
        return None
    due = np.searchsorted(gold, contents, "right") - np.searchsorted(gold, contents)
    extra = np.maximum(copies - np.maximum(due, 1), 0)
    # A misread can turn one short row into another. Copies add rows, or else come in numbers.
    surplus = np.isin(pred, contents[extra > 0]) & table.flawed()
    if not (surplus & table.invented).any() and extra.max() < 3:
        return None
    count = int(extra.sum())
    if not count or (5 * count < table.invented.sum() and count < 10):
        return None
    [worst] = table.rows(np.flatnonzero(pred == contents[extra.argmax()])[:1])
    message = (
        f"{table.table} has {how_many(count, 'repeated row')}: "
        f"the predicted {worst.pred_path} appears {copies[extra.argmax()]:,} times."
    )
    return _of_rows("repeated_rows", table, surplus, message)


def near_items(table: Alignment) -> list[Diagnosis]:
    """For an unfound item, the invented one most like it, if they are more alike than by chance."""
    unfound = np.flatnonzero(table.unfound)[:_MOST_UNFOUND]
    invented = np.flatnonzero(table.invented)[:_MOST_INVENTED]
    if not len(unfound) or not len(invented):
        return []
    from rapidfuzz import fuzz, process

    # The more pairs there are to choose from, the more alike the best is by chance.
    least = min(60 + 10 * math.log10(len(unfound) * len(invented)), 90)
    texts = _texts(table, unfound), _texts(table, invented)
    likeness = process.cdist(*texts, scorer=fuzz.ratio, score_cutoff=least)
    nearest = likeness.argmax(axis=1)
    mutual = (likeness.argmax(axis=0)[nearest] == np.arange(len(unfound))) & likeness.any(axis=1)
    chosen = [at for at in np.flatnonzero(mutual).tolist() if len(texts[0][at]) > 3][:_MOST_NEAR]
    if not chosen:
        return []
    return [
        Diagnosis(
            "near_item",
            table.table,
            list({**gold.cells, **pred.cells}),
            len(gold.cells) + len(pred.cells),
            f"{gold.path} {_shown(gold)} is unfound; "
            f"the nearest invented item is {pred.pred_path} {_shown(pred)}.",
        )
        for gold, pred in zip(table.rows(unfound[chosen]), table.rows(invented[nearest[chosen]]), strict=True)
    ]


def _texts(table: Alignment, rows: Ints) -> list[str]:
    """Each of these unpaired rows as one string."""
    words: dict[int, list[str]] = {row: [] for row in rows.tolist()}
    wanted = np.zeros(table.size, np.bool_)
    wanted[rows] = True
    for column, numbers in zip(table.columns, table.numbers, strict=True):
        for at in np.flatnonzero(wanted[numbers]).tolist():
            values = column.gold if rows[0] < table.places else column.pred
            words[numbers.item(at)].append(str(values[at]))
    return [" ".join(each)[:_LONGEST_TEXT].casefold() for each in words.values()]


def _shown(row: Row) -> str:
    values = [cell.pred if cell.gold is None else cell.gold for cell in row.cells.values()]
    return quoted(values[0] if len(values) == 1 else values)


def _of_rows(kind: str, table: Alignment, rows: Mask, message: str) -> Diagnosis:
    errors = {
        column.field: int(np.count_nonzero(rows[numbers] & (column.codes != MATCHED)))
        for column, numbers in zip(table.columns, table.numbers, strict=True)
    }
    fields = [field for field, count in errors.items() if count]
    return Diagnosis(kind, table.table, fields, sum(errors.values()), message)


def _log_choose(whole: int, part: int) -> float:
    return math.lgamma(whole + 1) - math.lgamma(part + 1) - math.lgamma(whole - part + 1)
