"""Diagnoses of whole rows: a run of unfound rows, invented or repeated rows, and near misses."""

import math
from collections.abc import Sequence

import numpy as np

from goldleaf.common.wording import counted, quoted
from goldleaf.evaluation.diagnoses.diagnosis import Diagnosis
from goldleaf.evaluation.rows import Alignment, Row
from goldleaf.scoring.arrays import Ints, Mask
from goldleaf.scoring.verdicts.counts import MATCHED, UNFOUND

_SIGNIFICANCE = 0.001
_STRAY_COST = 4
"""A run of unfound rows may contain a paired one, such as a duplicate, for every this many unfound."""
_MAX_UNFOUND, _MAX_INVENTED, _MAX_TEXT_LENGTH = 100, 2_000, 200
_MAX_NEAR_ITEMS = 20
_MIN_ROWS = 5
_MIN_COPIES = 3


def lost_runs(table: Alignment, ignored: Sequence[int] = ()) -> list[Diagnosis]:
    """Consecutive unfound rows: the whole table, its end, or a run inside it."""
    if table.counts[UNFOUND] < 2:
        return []
    rows = np.setdiff1d(np.flatnonzero(table.paired | table.unfound), np.array(ignored, np.int64), True)
    lost, invented = table.unfound[rows], int(table.invented.sum())
    if lost.sum() < 2:
        return []

    def unfound_in(run: Ints) -> Mask:
        return table.unfound & np.isin(np.arange(table.size), run)

    if lost.all():
        message = f"The prediction has none of the {len(rows):,} rows of {table.table}."
        return [] if invented else [_row_diagnosis("no_rows", table, unfound_in(rows), message)]

    found = []
    end = len(rows) - _cut_tail(lost, invented)
    if end < len(rows):
        [first] = table.rows(rows[[end]])
        cut = f"{lost[end:].sum():,} of its {len(rows):,} rows"
        message = f"{table.table} is cut short: {cut} are unfound, from {first.path} on."
        found.append(_row_diagnosis("cut_short", table, unfound_in(rows[end:]), message))
    if len(skipped := rows[_skipped_run(lost[:end], invented)]):
        first, last = table.rows(skipped[[0, -1]])
        message = (
            f"{table.unfound[skipped].sum():,} rows together are unfound, from {first.path} to {last.path}."
        )
        found.append(_row_diagnosis("skipped_rows", table, unfound_in(skipped), message))
    return found


def _cut_tail(lost: Mask, invented: int) -> int:
    """The length of a lost tail, or 0. It must hold all the lost rows, or more than chance would."""
    tail = int(np.cumsum(np.where(lost, 1, -_STRAY_COST)[::-1]).argmax()) + 1
    cut, missing = int(lost[-tail:].sum()), int(lost.sum())
    if cut < 2 or 2 * invented > cut or lost[:-tail].all():
        return 0
    if cut == missing == tail:
        return tail
    unlikely = _log_chance(lost, lost[-tail:]) <= math.log(_SIGNIFICANCE / tail)
    return tail if unlikely and 2 * tail <= len(lost) + missing else 0


def _skipped_run(lost: Mask, invented: int) -> slice:
    """The largest run of lost rows before a found one, such as a skipped page, if too long for chance."""
    totals = np.cumsum([0, *np.where(lost[: np.flatnonzero(~lost)[-1]], 1, -_STRAY_COST).tolist()])
    stop = int((totals - np.minimum.accumulate(totals)).argmax())
    run = slice(stop - int(totals[stop::-1].argmin()), stop)
    # Correct for the runs that were tried: every start and, if it holds paired rows, every length.
    tries = len(lost) * (1 if lost[run].all() else len(lost[run]))
    unlikely = _log_chance(lost, lost[run]) <= math.log(_SIGNIFICANCE / tries)
    return run if unlikely and lost[run].sum() >= max(_MIN_ROWS, 2 * invented) else slice(0)


def _log_chance(lost: Mask, part: Mask) -> float:
    """The log probability that this part would have this many lost rows, if rows were lost at random."""
    missing, inside = int(lost.sum()), int(part.sum())
    ways = _log_choose(len(part), inside) + _log_choose(len(lost) - len(part), missing - inside)
    return ways - _log_choose(len(lost), missing)


def extra_rows(table: Alignment) -> Diagnosis | None:
    """Invented rows that make the table at least half as long again."""
    if sum(table.counts[UNFOUND + 1 :]) < _MIN_ROWS:
        return None
    paired, unfound, invented = (int(mask.sum()) for mask in (table.paired, table.unfound, table.invented))
    if invented - unfound < max(_MIN_ROWS, (paired + unfound) / 2):
        return None
    [first] = table.rows(np.flatnonzero(table.invented)[:1])
    message = (
        f"{table.table} has {paired + invented:,} predicted rows for gold's {paired + unfound:,}. "
        f"{invented:,} pair with none, such as {first.pred_path} {_shown(first)}."
    )
    return _row_diagnosis("extra_rows", table, table.invented, message)


def repeated_rows(table: Alignment) -> Diagnosis | None:
    """Rows that the prediction repeats more often than gold does, in a table of mostly distinct rows."""
    if not any(table.counts[UNFOUND + 1 :]) and sum(table.counts[MATCHED + 1 :]) < _MIN_COPIES:
        return None
    pred = table.contents("pred")
    contents, copies = np.unique(pred[pred > 0], return_counts=True)
    if not len(copies) or copies.max() < 2:
        return None
    gold = table.contents("gold")
    gold = np.sort(gold[gold > 0])
    if 2 * len(np.unique(gold)) < len(gold):
        return None
    in_gold = np.searchsorted(gold, contents, "right") - np.searchsorted(gold, contents)
    extra = np.maximum(copies - np.maximum(in_gold, 1), 0)
    # A misread can make one short row equal another, so require an extra row or at least three copies.
    surplus = np.isin(pred, contents[extra > 0]) & table.flawed()
    if not (surplus & table.invented).any() and extra.max() < _MIN_COPIES:
        return None
    count = int(extra.sum())
    if not count or (5 * count < table.invented.sum() and count < 10):
        return None
    [worst] = table.rows(np.flatnonzero(pred == contents[extra.argmax()])[:1])
    message = (
        f"{table.table} has {counted(count, 'repeated row')}: "
        f"the predicted {worst.pred_path} appears {copies[extra.argmax()]:,} times."
    )
    return _row_diagnosis("repeated_rows", table, surplus, message)


def near_items(table: Alignment) -> list[Diagnosis]:
    """For each unfound item, the most similar invented one, if they are more similar than by chance."""
    if not (table.counts[UNFOUND] and any(table.counts[UNFOUND + 1 :])):
        return []
    unfound = np.flatnonzero(table.unfound)[:_MAX_UNFOUND]
    invented = np.flatnonzero(table.invented)[:_MAX_INVENTED]
    if not len(unfound) or not len(invented):
        return []
    from rapidfuzz import fuzz, process

    # With more candidate pairs, the best one is more similar by chance, so the threshold rises.
    threshold = min(60 + 10 * math.log10(len(unfound) * len(invented)), 90)
    texts = _texts(table, unfound), _texts(table, invented)
    similarity = process.cdist(*texts, scorer=fuzz.ratio, score_cutoff=threshold)
    nearest = similarity.argmax(axis=1)
    mutual = (similarity.argmax(axis=0)[nearest] == np.arange(len(unfound))) & similarity.any(axis=1)
    chosen = [at for at in np.flatnonzero(mutual).tolist() if len(texts[0][at]) > 3][:_MAX_NEAR_ITEMS]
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
        indices = np.flatnonzero(wanted[numbers]).tolist()
        values = column.values_at("gold" if rows[0] < table.places else "pred", indices)
        for at, value in zip(indices, values, strict=True):
            words[numbers.item(at)].append(str(value))
    return [" ".join(each)[:_MAX_TEXT_LENGTH].casefold() for each in words.values()]


def _shown(row: Row) -> str:
    values = [cell.pred if cell.gold is None else cell.gold for cell in row.cells.values()]
    return quoted(values[0] if len(values) == 1 else values)


def _row_diagnosis(kind: str, table: Alignment, rows: Mask, message: str) -> Diagnosis:
    errors = {
        column.field: int(np.count_nonzero(rows[numbers] & (column.codes != MATCHED)))
        for column, numbers in zip(table.columns, table.numbers, strict=True)
    }
    fields = [field for field, count in errors.items() if count]
    return Diagnosis(kind, table.table, fields, sum(errors.values()), message)


def _log_choose(whole: int, part: int) -> float:
    return math.lgamma(whole + 1) - math.lgamma(part + 1) - math.lgamma(whole - part + 1)
