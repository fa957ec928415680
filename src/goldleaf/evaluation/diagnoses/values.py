"""Diagnoses of systematic misreads: wrong scale or sign, day and month swapped, or one repeated error."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from goldleaf.common.wording import counted, quoted
from goldleaf.evaluation.diagnoses.diagnosis import Diagnosis
from goldleaf.evaluation.readings import Normalizer, resolve
from goldleaf.scoring.values.dates import is_ambiguous, swapped
from goldleaf.scoring.values.interning import Key
from goldleaf.scoring.values.near import as_number, is_moment
from goldleaf.scoring.verdicts.counts import MISREAD
from goldleaf.scoring.verdicts.records import Column, Verdict

_SAMPLED_ERRORS = 32
_LARGEST_POWER = 9
_MIN_REPEATS = 5

Conversion = tuple[str, int]
"""A kind of diagnosis, and for a scale its power of ten."""


def converted_values(column: Column) -> list[Diagnosis]:
    """The conversions that explain most of a field's misreads, or a fifth of them and at least three."""
    misread = np.flatnonzero(column.codes == MISREAD).tolist()
    if len(misread) > _SAMPLED_ERRORS and not _conversions(
        column, misread[:: len(misread) // _SAMPLED_ERRORS]
    ):
        return []
    found = []
    for (kind, power), indices in _conversions(column, misread).items():
        if 2 * len(indices) > len(misread) or len(indices) >= max(3, len(misread) / 5):
            fault = {
                "sign": "with the opposite sign",
                "day_month": "with day and month swapped",
                "scale": f"{10 ** abs(power):,} times too {'large' if power > 0 else 'small'}",
            }[kind]
            example = _example(column.verdict(indices[0]))
            message = f"{column.field} has {counted(len(indices), 'value')} {fault}: {example}."
            found.append(Diagnosis(kind, column.field, [column.field], len(indices), message))
    return found


def same_error(column: Column) -> list[Diagnosis]:
    """A gold value that is nearly always misread the same way, if that is a third of the misreads."""
    misread = np.flatnonzero(column.codes == MISREAD)
    if len(misread) < _MIN_REPEATS:
        return []
    pairs = column.gold_keys[misread].astype(np.int64) << 32 | column.pred_keys[misread]
    _, first, counts = np.unique(pairs, return_index=True, return_counts=True)
    at, count = int(misread[first[counts.argmax()]]), int(counts.max())
    answered = np.count_nonzero((column.gold_keys == column.gold_keys[at]) & (column.codes <= MISREAD))
    if count < max(_MIN_REPEATS, len(misread) / 3, 0.9 * answered):
        return []
    message = f"At {column.field}, {_example(column.verdict(at))}, {count:,} times."
    return [Diagnosis("same_error", column.field, [column.field], count, message)]


def _conversions(column: Column, indices: Sequence[int]) -> dict[Conversion, list[int]]:
    gold, pred = Normalizer.of(column).keys(
        resolve(column, "gold", column.values_at("gold", indices)),
        resolve(column, "pred", column.values_at("pred", indices)),
    )
    found = defaultdict(list)
    for at, *pair in zip(indices, gold, pred, strict=True):
        for conversion in _between(*pair):
            found[conversion].append(at)
    return found


def _between(gold: Key, pred: Key) -> list[Conversion]:
    if isinstance(gold, str) and isinstance(pred, str) and is_moment(gold):
        ambiguous = gold[0].isdigit() and len(gold) >= 10 and is_ambiguous(gold[:10])
        return [("day_month", 0)] if ambiguous and pred == swapped(gold[:10]) + gold[10:] else []
    if not (first := as_number(gold)) or not (second := as_number(pred)):
        return []
    right, given = float(first[0]), float(second[0])
    if not right or not 0 < abs(ratio := given / right) < math.inf:
        return []
    power = round(math.log10(abs(ratio)))
    if abs(power) > _LARGEST_POWER or not math.isclose(abs(ratio), 10.0**power, rel_tol=1e-9):
        return []
    found = [("sign", 0)] if ratio < 0 else []
    return [*found, ("scale", power)] if power else found


def _example(verdict: Verdict) -> str:
    return f"{quoted(verdict.gold)} became {quoted(verdict.pred)}"
