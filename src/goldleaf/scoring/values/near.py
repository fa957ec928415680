"""Keys that differ and still match, under `tolerance`, `relative_tolerance` or `similarity`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values.interning import Key
from goldleaf.scoring.values.lines import lazy_pattern

Ids = NDArray[np.int32]

_EXACT = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
_LONG_NUMBER = lazy_pattern(r"-?(?:0(?=\.)|[1-9][0-9]*+)(?:\.[0-9]++)?")
_MOMENT = lazy_pattern(r"(?:[0-9]{4}|-)-[0-9]{2}|T[0-9]")
_BLOCK_CELLS = 1 << 21
_SLACK = 1e-12  # Floats decide, unless a pair is within this share of the boundary.


def has_leeway(rule: FieldRule) -> bool:
    return rule.tolerance is not None or rule.relative_tolerance is not None or rule.similarity is not None


def as_number(key: Key) -> tuple[float | str, str] | None:
    """A number's key as its value and its mark."""
    if isinstance(key, tuple):
        return key
    return (key, "") if not isinstance(key, str) or _LONG_NUMBER().fullmatch(key) else None


def is_moment(key: Key) -> bool:
    return isinstance(key, str) and bool(_MOMENT().match(key))


def as_text(key: Key, rule: FieldRule, gold_has_numbers: bool) -> str | None:
    """What `similarity` compares: text and long identifiers, but no amount, date or boolean."""
    if rule.read_as in ("exact", "text"):
        return str(key)
    if isinstance(key, tuple) or key in ("true", "false") or is_moment(key):
        return None
    if not as_number(key):
        return str(key)
    digits = str(key).removesuffix(".0")
    return digits if len(digits) >= 7 and digits.isdigit() and not gold_has_numbers else None


def within_tolerance(gold: Key, pred: Key, rule: FieldRule) -> bool:
    """Whether two keys are numbers with one mark and within either tolerance, in exact decimals."""
    first, second = as_number(gold), as_number(pred)
    if not first or not second or first[1] != second[1]:
        return False
    if rule.tolerance is None and rule.relative_tolerance is None:
        return False
    a, b = Decimal(str(first[0])), Decimal(str(second[0]))
    relative = _EXACT.multiply(a.copy_abs(), Decimal(str(rule.relative_tolerance or 0)))
    return _EXACT.subtract(a, b).copy_abs() <= max(Decimal(str(rule.tolerance or 0)), relative)


def is_near(gold: Key, pred: Key, rule: FieldRule, gold_has_numbers: bool) -> bool:
    if within_tolerance(gold, pred, rule):
        return True
    first, second = as_text(gold, rule, gold_has_numbers), as_text(pred, rule, gold_has_numbers)
    if rule.similarity is None or first is None or second is None:
        return False
    from rapidfuzz.distance import Levenshtein

    edits = int(_edits_allowed(max(len(first), len(second)), rule.similarity))
    return Levenshtein.distance(first, second, score_cutoff=edits) <= edits


def near_pairs(
    gold: Mapping[int, Key], pred: Mapping[int, Key], rule: FieldRule, gold_has_numbers: bool
) -> tuple[Ids, Ids]:
    """The ids of all pairs of different keys for which `is_near` holds, each pair once."""
    blocks = [np.empty((2, 0), np.int64)]
    if rule.tolerance is not None or rule.relative_tolerance is not None:
        blocks += _close_numbers(gold, pred, rule)
    if rule.similarity is not None:
        gold_texts, pred_texts = (
            {i: text for i, key in side.items() if (text := as_text(key, rule, gold_has_numbers)) is not None}
            for side in (gold, pred)
        )
        blocks += _similar_texts(gold_texts, pred_texts, rule.similarity)
    left, right = np.concatenate(blocks, axis=1)
    pairs = np.unique((left << 32 | right)[left != right])
    return (pairs >> 32).astype(np.int32), (pairs & 0xFFFFFFFF).astype(np.int32)


def _by_mark(keys: Mapping[int, Key]) -> dict[str, tuple[NDArray[np.int64], NDArray[np.float64]]]:
    """The ids and values of the numbers that carry each mark, in rising order."""
    groups = defaultdict(list)
    for i, key in keys.items():
        if number := as_number(key):
            # Clipped, so that no later step overflows.
            groups[number[1]].append((min(max(float(number[0]), -1e150), 1e150), i))
    return {
        mark: (np.array([i for _, i in rows]), np.array([value for value, _ in rows]))
        for mark, rows in ((mark, sorted(rows)) for mark, rows in groups.items())
    }


def _close_numbers(
    gold: Mapping[int, Key], pred: Mapping[int, Key], rule: FieldRule
) -> Iterator[NDArray[np.int64]]:
    golds, preds = _by_mark(gold), _by_mark(pred)
    for mark in golds.keys() & preds.keys():
        (gold_ids, centres), (pred_ids, points) = golds[mark], preds[mark]
        reach = np.maximum(rule.tolerance or 0, np.abs(centres) * (rule.relative_tolerance or 0))
        slack = (np.abs(centres) + reach) * _SLACK + 1e-300
        starts = np.searchsorted(points, centres - reach - slack, "left")
        counts = np.searchsorted(points, centres + reach + slack, "right") - starts
        rows = np.repeat(np.arange(len(centres)), counts)
        columns = np.arange(len(rows)) + (starts - np.cumsum(counts) + counts)[rows]
        close = np.abs(centres[rows] - points[columns]) < (reach - slack)[rows]
        close &= np.maximum(np.abs(centres[rows]), np.abs(points[columns])) < 1e150
        pairs = np.stack([gold_ids[rows], pred_ids[columns]])
        close[~close] = [within_tolerance(gold[g], pred[p], rule) for g, p in pairs[:, ~close].T.tolist()]
        yield pairs[:, close]


def _edits_allowed(length: "int | NDArray[np.int64]", similarity: float) -> NDArray[np.int64]:
    # The nudge keeps 1 edit in 5 at 0.8, which floats would put just under.
    return np.asarray(np.floor(length * (1 - similarity) + 1e-9), np.int64)


def _similar_texts(
    gold: dict[int, str], pred: dict[int, str], similarity: float
) -> Iterator[NDArray[np.int64]]:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    if not gold or not pred:
        return
    gold_ids, pred_ids = np.array(list(gold)), np.array(list(pred))
    golds, preds = list(gold.values()), list(pred.values())
    gold_edits, pred_edits = (_edits_allowed(np.array(list(map(len, t))), similarity) for t in (golds, preds))
    cutoff = int(max(gold_edits.max(), pred_edits.max()))
    step = max(1, _BLOCK_CELLS // len(preds))
    for start in range(0, len(golds), step):
        block = slice(start, start + step)
        edits = cdist(golds[block], preds, scorer=Levenshtein.distance, score_cutoff=cutoff, dtype=np.int32)
        rows, columns = np.nonzero((edits <= gold_edits[block, None]) | (edits <= pred_edits))
        yield np.stack([gold_ids[block][rows], pred_ids[columns]])
