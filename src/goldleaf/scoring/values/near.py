"""Matches between different keys, under the settings for tolerance, `similarity` and `words`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from goldleaf.common.collector import collector_paused
from goldleaf.scoring.arrays import Ints, Mask, spans
from goldleaf.scoring.limits import MAX_NEAR_VALUES
from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values.interning import Ids, Key, Values
from goldleaf.scoring.values.lines import lazy_pattern
from goldleaf.scoring.values.shared_words import Words, word_pairs, words_of

Floats = NDArray[np.float64]

_EXACT = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
_LONG_NUMBER = lazy_pattern(r"-?(?:0(?=\.)|[1-9][0-9]*+)(?:\.[0-9]++)?")
_MOMENT = lazy_pattern(r"(?:[0-9]{4}|-)-[0-9]{2}|T[0-9]")
_BLOCK_CELLS = 1 << 20
_HUGE = 1e150  # Larger numbers are clipped to this for the search, so that nothing overflows.
_SLACK = 1e-12  # Pairs within this fraction of the tolerance's edge are rechecked in exact decimals.


def as_number(key: Key) -> tuple[float | str, str] | None:
    """A number's key as its value and its mark."""
    if isinstance(key, tuple):
        return key
    return (key, "") if not isinstance(key, str) or _LONG_NUMBER().fullmatch(key) else None


def is_moment(key: Key) -> bool:
    return isinstance(key, str) and bool(_MOMENT().match(key))


def has_tolerance(rule: FieldRule) -> bool:
    return rule.tolerance is not None or rule.relative_tolerance is not None


def _as_text(key: Key, rule: FieldRule, gold_has_numbers: bool) -> str | None:
    """The text that `similarity` compares, or None for a date, a boolean or an amount.

    No key is subject to both `similarity` and a tolerance.
    """
    verbatim = rule.read_as in ("exact", "text")
    if not as_number(key):
        return str(key) if verbatim or not (key in ("true", "false") or is_moment(key)) else None
    digits = str(key) if verbatim else str(key).removesuffix(".0")
    is_identifier = verbatim or (len(digits) >= 7 and digits.isdigit() and not gold_has_numbers)
    return digits if is_identifier and not has_tolerance(rule) else None


def within_tolerance(gold: Key, pred: Key, rule: FieldRule) -> bool:
    """Whether two keys are numbers with one mark and within either tolerance, in exact decimals."""
    first, second = as_number(gold), as_number(pred)
    if not (has_tolerance(rule) and first and second and first[1] == second[1]):
        return False
    if not (isinstance(x := first[0], str) or isinstance(y := second[0], str)):
        widest = (rule.tolerance or 0) + abs(x) * ((rule.relative_tolerance or 0) + _SLACK)
        if abs(x - y) > 2 * widest:  # Most pairs are too far apart to need decimals.
            return False
    a, b = Decimal(str(first[0])), Decimal(str(second[0]))
    relative = _EXACT.multiply(a.copy_abs(), Decimal(str(rule.relative_tolerance or 0)))
    return _EXACT.subtract(a, b).copy_abs() <= max(Decimal(str(rule.tolerance or 0)), relative)


def is_near(gold: Key, pred: Key, rule: FieldRule, gold_has_numbers: bool) -> bool:
    if within_tolerance(gold, pred, rule):
        return True
    first, second = _as_text(gold, rule, gold_has_numbers), _as_text(pred, rule, gold_has_numbers)
    if rule.similarity is None or first is None or second is None:
        return False
    from rapidfuzz.distance import Levenshtein

    edits = int(edits_allowed(max(len(first), len(second)), rule.similarity))
    return Levenshtein.distance(first, second, score_cutoff=edits) <= edits


def _has_numbers(values: list[Any]) -> bool:
    return any(type(value) in (int, float) and value == value for value in values)


def may_be_near(values: Values, ids: Ids, keys: Mapping[int, Key]) -> bool:
    """False if no two different keys match. It tries every pair, so it is for a field with few values."""
    if values.rule.words is not None:
        return True
    gold, pred = map(set, _sides(values, ids))
    has_numbers = _has_numbers(values.gold)
    pairs = [
        (keys[ours], keys[theirs]) for ours in gold for theirs in pred if ours and theirs and ours != theirs
    ]
    return any(is_near(ours, theirs, values.rule, has_numbers) for ours, theirs in pairs)


def why_near(gold: Key, pred: Key, rule: FieldRule) -> str:
    """Name the setting under which two different keys match."""
    if not within_tolerance(gold, pred, rule):
        if rule.words is not None and not is_near(gold, pred, rule, False):
            return f"words shared at least {rule.words}"
        return f"similarity at least {rule.similarity}"
    if rule.tolerance is not None and within_tolerance(gold, pred, FieldRule(tolerance=rule.tolerance)):
        return f"within tolerance {rule.tolerance}"
    return f"within relative tolerance {rule.relative_tolerance}"


@collector_paused()
def near_pairs(values: Values, ids: Ids, keys: Mapping[int, Key]) -> tuple[Ids, Ids]:
    """The ids of the pairs of different keys that match, until there are too many. A pair may come twice."""
    gold, pred = ({i: keys[i] for i in side if i} for side in _sides(values, ids))
    searches = [_close_numbers(gold, pred, keys, values.rule), _similar_texts(gold, pred, values)]
    if values.rule.words is not None:
        searches.append(word_pairs(*words_by_side(values, ids, keys), values.rule.words))
    blocks, found = [np.empty((2, 0), np.int32)], 0
    for block in chain(*searches):
        blocks.append(block[:, block[0] != block[1]].astype(np.int32))
        if (found := found + blocks[-1].shape[1]) > MAX_NEAR_VALUES:
            break
    gold_ids, pred_ids = np.concatenate(blocks, axis=1)
    return gold_ids, pred_ids


def _sides(values: Values, ids: Ids) -> tuple[list[int], list[int]]:
    return ids[: len(values.gold)].tolist(), ids[len(values.gold) :].tolist()


def words_by_side(
    values: Values, ids: Ids, keys: Mapping[int, Key]
) -> tuple[dict[int, Words], dict[int, Words]]:
    """The words of each text key in gold, and in the prediction."""
    texts = {i for i, key in keys.items() if i and _as_text(key, values.rule, True) is not None}
    known: dict[str, Words] = {}
    gold, pred = _sides(values, ids)
    return _words(values.gold, gold, texts, values.rule, known), _words(
        values.pred, pred, texts, values.rule, known
    )


def _words(
    values: list[Any], ids: list[int], texts: set[int], rule: FieldRule, known: dict[str, Words]
) -> dict[int, Words]:
    """The words of each id in `texts`, from its spelling that has most: "New York" before "NewYork".

    `known` gathers the words of each spelling, since most of a prediction's are gold's too.
    """
    spellings = {value: i for i, value in zip(ids, values, strict=True) if i in texts and type(value) is str}
    new = [text for text in spellings if text not in known]
    known.update(zip(new, words_of(new, rule.ignore_accents), strict=True))
    ordered = sorted(sorted(spellings), key=lambda text: len(known[text].all))
    return {spellings[text]: known[text] for text in ordered}


def numbers_by_mark(keys: Mapping[int, Key]) -> dict[str, tuple[Ints, Floats]]:
    """The ids and values of the numbers that carry each mark, in rising order."""
    groups = defaultdict(list)
    for i, key in keys.items():
        if number := as_number(key):
            groups[number[1]].append((min(max(float(number[0]), -_HUGE), _HUGE), i))
    return {
        mark: (np.array([i for _, i in rows]), np.array([value for value, _ in rows]))
        for mark, rows in ((mark, sorted(rows)) for mark, rows in groups.items())
    }


def reach_of(centres: Floats, rule: FieldRule, slack: float = _SLACK) -> Floats:
    """The tolerance of each gold number, widened by more than any float error, or narrowed."""
    reach = np.maximum(rule.tolerance or 0, np.abs(centres) * (rule.relative_tolerance or 0))
    moved: Floats = reach + (np.abs(centres) + reach + 1e-288) * slack
    return moved


class Tolerance:
    """`within_tolerance` for many pairs of one field's ids."""

    def __init__(self, keys: Mapping[int, Key], rule: FieldRule) -> None:
        self._rule = rule
        self._in_decimals = cache(
            lambda pair: within_tolerance(keys[pair >> 32], keys[pair & 0xFFFFFFFF], rule)
        )

    def allows(self, gold: Ints, pred: Ints, centres: Floats, points: Floats) -> Mask:
        """Each pair must have one mark. `centres` and `points` are its values as floats."""
        close: Mask = np.abs(centres - points) < reach_of(centres, self._rule, -_SLACK)
        close &= np.maximum(np.abs(centres), np.abs(points)) < _HUGE
        if not close.all():
            pairs = gold[~close].astype(np.int64) << 32 | pred[~close]
            close[~close] = list(map(self._in_decimals, pairs.tolist()))
        return close


def _close_numbers(
    gold: Mapping[int, Key], pred: Mapping[int, Key], keys: Mapping[int, Key], rule: FieldRule
) -> Iterator[Ints]:
    if not has_tolerance(rule):
        return
    golds, preds, tolerance = numbers_by_mark(gold), numbers_by_mark(pred), Tolerance(keys, rule)
    for mark in sorted(golds.keys() & preds.keys()):
        (gold_ids, centres), (pred_ids, points) = golds[mark], preds[mark]
        reach = reach_of(centres, rule)
        starts = np.searchsorted(points, centres - reach, "left")
        counts = np.searchsorted(points, centres + reach, "right") - starts
        step = max(1, _BLOCK_CELLS // max(1, int(counts.max())))
        for first in range(0, len(centres), step):
            rows, columns = spans(starts[first : first + step], counts[first : first + step])
            rows += first
            pairs = np.stack([gold_ids[rows], pred_ids[columns]])
            yield pairs[:, tolerance.allows(pairs[0], pairs[1], centres[rows], points[columns])]


def edits_allowed(length: "int | Ints", similarity: float) -> NDArray[np.int64]:
    # The 1e-9 offsets float error, so that a similarity of 0.8 allows 1 edit in 5 characters.
    return np.asarray(np.floor(length * (1 - similarity) + 1e-9), np.int64)


def texts_of(keys: Mapping[int, Key], values: Values) -> dict[int, str]:
    """Of these keys of a field, those that `similarity` compares, as text."""
    rule, has_numbers = values.rule, _has_numbers(values.gold)
    return {
        i: text for i, key in keys.items() if i and (text := _as_text(key, rule, has_numbers)) is not None
    }


def _similar_texts(
    gold_keys: Mapping[int, Key], pred_keys: Mapping[int, Key], values: Values
) -> Iterator[NDArray[np.int64]]:
    if (similarity := values.rule.similarity) is None:
        return
    gold, pred = texts_of(gold_keys, values), texts_of(pred_keys, values)
    if not gold or not pred:
        return
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    gold_ids, pred_ids = np.array(list(gold)), np.array(list(pred))
    golds, preds = list(gold.values()), list(pred.values())
    gold_edits, pred_edits = (edits_allowed(np.array(list(map(len, t))), similarity) for t in (golds, preds))
    cutoff = int(max(gold_edits.max(), pred_edits.max()))
    step = max(1, _BLOCK_CELLS // len(preds))
    for start in range(0, len(golds), step):
        block = slice(start, start + step)
        edits = cdist(golds[block], preds, scorer=Levenshtein.distance, score_cutoff=cutoff, dtype=np.int32)
        rows, columns = np.nonzero((edits <= gold_edits[block, None]) | (edits <= pred_edits))
        yield np.stack([gold_ids[block][rows], pred_ids[columns]])
