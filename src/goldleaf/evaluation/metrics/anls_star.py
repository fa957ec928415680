"""ANLS* (Peer et al., arXiv 2402.03848): the edit similarity of values, with list items paired by content.

Two values have a *similarity*, summed over their leaves, and a *length*, the number of those leaves. A
document scores the first over the second. Pairing needs both for every pair of items, so each function
here takes many gold values and many predicted ones, and gives matrices.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from goldleaf.common.errors import MetricError
from goldleaf.evaluation.bare import bare
from goldleaf.evaluation.documents import ScoredDocument, ScoredPrediction
from goldleaf.evaluation.metric import Metric, Term
from goldleaf.evaluation.metrics._assignment import Floats, best_columns
from goldleaf.scoring.arrays import Ints

THRESHOLD = 0.5
"""Texts that are less alike than this earn nothing."""
MAX_PAIRS = 2_500_000_000
_COST_OF_LISTS = 100
"""A pair of rows that hold lists counts as this many pairs, since it needs an assignment of its own."""
_MOST_HELD = 25_000_000
"""The most pairs of items whose scores are all held in memory."""
_STRIP, _TILE, _DIAGONAL = 512, 1024, 64
"""The rows and the columns that are compared at once, and the chosen pairs that are compared again."""
_EMPTY: tuple[Any, ...] = (None, "", [], {})
_LEAVES = {str, type(None)}

Matrices = tuple[Floats, Floats]
"""The similarities and the lengths. Rows are gold values, and columns predicted ones. Where the lengths
are the same along an axis, they may be given once, for numpy to broadcast."""


def anls_star(pred: Any, gold: Any) -> float:
    similarity, length = (each.item() for each in _compare([_sorted(gold)], [_sorted(pred)]))
    return min(float(similarity / length), 1.0) if length else 1.0


def _sorted(value: Any) -> Any:
    """The value with its leaves as text, and keys and items in order, so that position breaks no tie."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return sorted(map(_sorted, value), key=json.dumps)
    if value is None or value == "":
        return value
    # Only "" may answer a null, so a text of spaces must not become it.
    return " ".join(str(value).lower().split()) or " "


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return sum(map(_size, value.values()))
    return sum(map(_size, value)) if isinstance(value, list) else 1


def _compare(golds: Sequence[Any], preds: Sequence[Any]) -> Matrices:
    """Values of different kinds share nothing, and are as long as the larger."""
    if not (golds and preds):
        return np.zeros((len(golds), len(preds))), np.ones((1, 1))
    kinds = {*map(type, golds), *map(type, preds)}
    if kinds <= _LEAVES:
        return _texts(golds, preds)
    if len(kinds) == 1:
        return _objects(golds, preds) if dict in kinds else _lists(golds, preds)
    similarity = np.outer([each is None for each in golds], [each in _EMPTY for each in preds]).astype(float)
    length = np.maximum.outer([*map(_size, golds)], [*map(_size, preds)]).astype(float)
    for kind in str, dict, list:
        rows, columns = (
            [at for at, each in enumerate(side) if type(each) is kind] for side in (golds, preds)
        )
        if rows and columns:
            block = np.ix_(rows, columns)
            similarity[block], length[block] = _compare(
                [golds[at] for at in rows], [preds[at] for at in columns]
            )
    return similarity, length


def _texts(golds: Sequence[str | None], preds: Sequence[str | None]) -> Matrices:
    sides = ([(each or "").strip() for each in side] for side in (golds, preds))
    alike = cdist(*sides, scorer=Levenshtein.normalized_similarity, dtype=np.float64)
    alike *= alike >= THRESHOLD
    if None in preds:
        alike[:, [each is None for each in preds]] = 0
    if None in golds:
        alike[[each is None for each in golds]] = [not each for each in preds]
    return alike, np.ones((1, 1))


def _objects(golds: Sequence[dict[str, Any]], preds: Sequence[dict[str, Any]]) -> Matrices:
    """A key that the prediction lacks is null there. One that gold lacks earns nothing, even if null."""
    gold_keys, pred_keys = _holders(golds), _holders(preds)
    # First count each key as if the other side lacked it. Then correct the pairs in which both have it.
    nulls, gold_length, pred_length = (
        np.zeros((len(golds), 1)),
        np.zeros((len(golds), 1)),
        np.zeros(len(preds)),
    )
    similarity, length = np.zeros((len(golds), len(preds))), np.zeros((1, 1))
    for key in gold_keys | pred_keys:
        rows, columns = gold_keys.get(key, []), pred_keys.get(key, [])
        ours, theirs = [golds[at][key] for at in rows], [preds[at][key] for at in columns]
        is_null = np.array([each is None for each in ours], float)[:, None]
        missed, extra = _sizes(ours).clip(1)[:, None], _sizes(theirs).clip(1)
        nulls[rows] += is_null
        gold_length[rows] += missed
        pred_length[columns] += extra
        if rows and columns:
            alike, both = _compare(ours, theirs)
            if is_null.any():
                alike -= is_null
            change = both - _once(missed) - _once(extra)
            if alike.shape == similarity.shape:
                similarity += alike
                length = length + change
            else:
                if length.shape != similarity.shape:
                    length = length + np.zeros_like(similarity)
                similarity[np.ix_(rows, columns)] += alike
                length[np.ix_(rows, columns)] += change
    similarity += nulls
    return similarity, length + _once(gold_length) + _once(pred_length)


def _sizes(values: Sequence[Any]) -> Floats:
    is_flat = {*map(type, values)} <= _LEAVES
    return np.ones(len(values)) if is_flat else np.array([*map(_size, values)], float)


def _once(lengths: Floats) -> Floats:
    """Equal lengths as one, which spares a pass over every pair."""
    return lengths[:1] if (lengths == lengths[0]).all() else lengths


def _holders(objects: Sequence[dict[str, Any]]) -> dict[str, list[int]]:
    """For each key, the indices of the objects that have it."""
    holders = defaultdict(list)
    for at, each in enumerate(objects):
        for key in each:
            holders[key].append(at)
    return holders


def _lists(golds: Sequence[list[Any]], preds: Sequence[list[Any]]) -> Matrices:
    """Items are paired for the highest sum of their scores. One that is left over adds only its length."""
    (golds, gold_at), (preds, pred_at) = _distinct(golds), _distinct(preds)
    similarity, length = np.zeros((2, len(golds), len(preds)))
    for rows, columns in product(_batches(golds), _batches(preds)):
        found = _equally_long([golds[at] for at in rows], [preds[at] for at in columns])
        block = np.ix_(rows, columns)
        similarity[block], length[block] = np.reshape(found, (2, len(rows), len(columns)))
    return similarity[np.ix_(gold_at, pred_at)], length[np.ix_(gold_at, pred_at)]


def _distinct(lists: Sequence[list[Any]]) -> tuple[Sequence[list[Any]], list[int]]:
    """The distinct lists, and the index of each given one among them."""
    seen: dict[str, tuple[int, list[Any]]] = {}
    indices = [seen.setdefault(repr(each) if lists[1:] else "", (len(seen), each))[0] for each in lists]
    return [each for _, each in seen.values()], indices


def _batches(lists: Sequence[list[Any]]) -> Iterator[list[int]]:
    """The indices of lists of one length, as many as have few enough items to be compared at once."""
    by_length = defaultdict(list)
    for at, each in enumerate(lists):
        by_length[len(each)].append(at)
    for length, indices in by_length.items():
        step = max(1, _STRIP // max(length, 1))
        yield from (indices[start : start + step] for start in range(0, len(indices), step))


def _equally_long(golds: list[list[Any]], preds: list[list[Any]]) -> Matrices:
    """The similarity and the length of each pair of lists, gold's first list's pairs first."""
    height, width, count = len(golds[0]), len(preds[0]), len(golds) * len(preds)
    gold_items, pred_items = ([item for each in side for item in each] for side in (golds, preds))
    if len(gold_items) * len(pred_items) > _STRIP**2:
        pairs = [_long_pairs(*lists) for lists in product(golds, preds)]
        ours, theirs = np.swapaxes(pairs, 0, 1)
        found = [_paired(*lists, *each) for lists, each in zip(product(golds, preds), pairs, strict=True)]
        similarity, length = np.swapaxes(found, 0, 1)
    else:
        similarity, length = (
            each.reshape(len(golds), height, len(preds), width).swapaxes(1, 2).reshape(count, height, width)
            for each in np.broadcast_arrays(*_compare(gold_items, pred_items))
        )
        ours, theirs = _short_pairs(_scores(similarity, length))
        similarity, length = (each[np.arange(count)[:, None], ours, theirs] for each in (similarity, length))
    rows, columns = np.divmod(np.arange(count)[:, None], len(preds))
    for items, lists, owners, paired in (gold_items, golds, rows, ours), (pred_items, preds, columns, theirs):
        sizes = _sizes(items).reshape(len(lists), len(lists[0]))
        length = np.hstack([length, sizes.sum(axis=1)[owners], -sizes[owners, paired]])
    return np.ascontiguousarray(similarity).sum(axis=1), length.sum(axis=1)


def _short_pairs(scores: Floats) -> tuple[Ints, Ints]:
    """The rows and the columns of the best pairs in each matrix of a stack."""
    count, height, width = scores.shape
    if not height * width:
        return np.zeros((count, 0), int), np.zeros((count, 0), int)
    if min(height, width) == 1:
        return np.divmod(scores.reshape(count, -1).argmax(axis=1)[:, None], width)
    from scipy.optimize import linear_sum_assignment

    ours, theirs = np.swapaxes([*map(linear_sum_assignment, -scores)], 0, 1)
    return ours, theirs


def _paired(gold: list[Any], pred: list[Any], ours: Ints, theirs: Ints) -> Floats:
    """The similarities and the lengths of these pairs of items."""
    parts = (slice(start, start + _DIAGONAL) for start in range(0, len(ours), _DIAGONAL))
    blocks = (_compare([gold[at] for at in ours[part]], [pred[at] for at in theirs[part]]) for part in parts)
    return np.hstack([np.diagonal(np.broadcast_arrays(*each), 0, 1, 2) for each in blocks])


def _long_pairs(gold: list[Any], pred: list[Any]) -> tuple[Ints, Ints]:
    """Only scores are kept, and of the longest lists only a strip at a time. Rows are the shorter list's."""
    from scipy.optimize import linear_sum_assignment

    limit = MAX_PAIRS // (_COST_OF_LISTS if _has_list(gold) and _has_list(pred) else 1)
    if len(gold) * len(pred) > limit:
        raise MetricError(
            f"anls_star compares every pair of rows, and {len(gold):,} in gold by {len(pred):,} predicted "
            f"is over its limit of {limit:,}. Use row_f1, which has no such limit."
        )
    is_turned = len(gold) > len(pred)
    short, long = (pred, gold) if is_turned else (gold, pred)

    def scores_of(rows: Ints) -> Iterator[Floats]:
        strip = np.empty((min(_STRIP, len(rows)), len(long)))
        for top in range(0, len(rows), _STRIP):
            own = [short[at] for at in rows[top : top + _STRIP]]
            for left in range(0, len(long), _TILE):
                other = long[left : left + _TILE]
                tile = _scores(*_compare(other, own)).T if is_turned else _scores(*_compare(own, other))
                strip[: len(own), left : left + _TILE] = tile
            yield from strip[: len(own)]

    rows = np.arange(len(short))
    if len(short) * len(long) > _MOST_HELD:
        columns = best_columns(scores_of, len(short), len(long))
    else:
        costs = np.fromiter((-each for each in scores_of(rows)), (float, len(long)), len(short))
        _, columns = linear_sum_assignment(costs)
    return (np.sort(columns), np.argsort(columns)) if is_turned else (rows, columns)


def _has_list(values: Iterable[Any]) -> bool:
    return any(type(each) is list or (type(each) is dict and _has_list(each.values())) for each in values)


def _scores(similarity: Floats, length: Floats) -> Floats:
    """Two values with no leaves are equal."""
    if length.all():
        return similarity / length
    scores: Floats = np.divide(similarity, length, out=np.ones_like(similarity), where=length > 0)
    return scores


def measure(scored: ScoredDocument, attempt: ScoredPrediction) -> Term:
    if attempt.score is None:
        return 0, 1
    return anls_star(bare(attempt.score.prediction, scored), scored.loaded.gold), 1


METRIC = Metric("anls_star", measure=measure, silence_can_improve=False)
