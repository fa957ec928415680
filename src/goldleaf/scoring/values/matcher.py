"""Tests given pairs of a field's values under its lenient rule, where listing every match would be slow."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property, reduce
from itertools import chain
from typing import Protocol

import numpy as np

from goldleaf.common.collector import collector_paused
from goldleaf.scoring.arrays import Ints, Mask, distinct, find, renumber, repeat_numbers, spans
from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values import near
from goldleaf.scoring.values.interning import Ids, Key, Values
from goldleaf.scoring.values.shared_words import needed_words, share_words

MOST_BUCKETS = 4
"""Numbers are not put in buckets if a gold one would reach more than this many."""


class _Setting(Protocol):
    """One setting's test, on ids."""

    known: Mask
    """The ids to which it applies."""

    def may_match(self, gold: Ints, pred: Ints) -> Mask:
        """A quick test that every match passes. The arguments broadcast."""

    def match(self, gold: Ints, pred: Ints) -> Mask:
        """The exact test, of pairs that passed the quick one."""


class Matcher:
    """`ids` and `keys` are the field's. Two ids in `members`, which are those of an enum, never match."""

    def __init__(self, values: Values, ids: Ids, keys: Mapping[int, Key], members: Ids) -> None:
        self._values, self._ids, self._keys = values, ids, keys
        self._is_member = np.zeros(len(ids) + 1, np.bool_)
        self._is_member[members] = True

    @property
    def applies(self) -> bool:
        """False if the rule concerns none of the values, as `similarity` does not concern dates."""
        return bool(self._settings)

    def match(self, gold: Ints, pred: Ints) -> Mask:
        """Marks the pairs of different ids that match. The arguments broadcast."""
        differ = gold != pred
        found: Mask = np.zeros(differ.shape, np.bool_)
        for setting in self._settings if differ.any() else ():
            at = np.nonzero(setting.may_match(gold, pred) & differ)
            first, second = (np.broadcast_to(side, differ.shape)[at] for side in (gold, pred))
            allowed = setting.known[first] & setting.known[second]
            if (allowed := allowed & ~(self._is_member[first] & self._is_member[second])).any():
                allowed[allowed] = setting.match(first[allowed], second[allowed])
                found[at] |= allowed
        return found

    def may_match(self, gold: Ints, pred: Ints) -> Mask:
        """A quick test that every pair passes that `match` marks."""
        passed: Mask = reduce(np.logical_or, (each.may_match(gold, pred) for each in self._settings))
        passed &= gold != pred
        return passed

    def count_matches(self, gold: Ints, pred: Ints, most_tested: int) -> float:
        """About how many other distinct ids of `pred` the ids of `gold` match, in all.

        It is infinite if finding out would take more than `most_tested` tests.
        """
        ids, others = distinct(gold), distinct(pred)
        if len(self._settings) == 1 and isinstance(numbers := self._settings[0], _Numbers):
            counts = numbers.count_in_reach(ids, others)
        elif len(ids) * len(others) <= most_tested:
            counts = self.match(ids[:, None], others[None]).sum(axis=1)
        else:
            return math.inf
        return float(np.bincount(gold)[ids] @ counts)

    def bucket_of(self, pred: Ints) -> Ints:
        """A number for each predicted id. An id matches only those gold ids that reach its bucket."""
        buckets: Ints = self._buckets[0, pred]
        return buckets

    def buckets_reached(self, gold: Ints) -> tuple[Ints, Ints]:
        """Two parallel arrays for all buckets that these ids reach: the index in `gold`, and the bucket."""
        _, first, last = self._buckets
        return spans(first[gold], last[gold] - first[gold] + 1)

    @cached_property
    def _buckets(self) -> Ints:
        """Each id's own bucket, and the first and last that it reaches. Similar texts share one."""
        labels = np.tile(np.arange(len(self._ids) + 1), (3, 1))
        for setting in self._settings:
            if isinstance(setting, _Numbers):
                ids, buckets = setting.buckets()
                labels[:, ids] = -2 - buckets * ((buckets[2] - buckets[1]).max(initial=0) < MOST_BUCKETS)
            elif isinstance(setting, _Words) and self._values.rule.similarity is None:
                labels[:, setting.known] = len(self._ids) + 1 + setting.buckets()[setting.known]
            else:
                labels[:, setting.known] = -1
        # Numbers' labels fall as their buckets rise, so the first and the last change places.
        return renumber(labels.ravel())[1].reshape(3, -1)[[0, 2, 1]]

    @cached_property
    @collector_paused()
    def _settings(self) -> list[_Setting]:
        rule = self._values.rule
        settings: list[_Setting] = (
            [_Numbers(self._keys, len(self._ids) + 1, rule)] if near.has_tolerance(rule) else []
        )
        if rule.similarity is not None:
            settings.append(_Texts(self._values, self._keys, len(self._ids) + 1, rule.similarity))
        if rule.words is not None:
            settings.append(_Words(self._values, self._ids, self._keys, rule.words))
        return [setting for setting in settings if setting.known.any()]


class _Numbers:
    def __init__(self, keys: Mapping[int, Key], size: int, rule: FieldRule) -> None:
        self._tolerance = near.Tolerance(keys, rule)
        self._values, self._marks = np.full(size, np.nan), np.zeros(size, np.int32)
        for mark, (ids, values) in enumerate(near.numbers_by_mark(keys).values()):
            self._values[ids], self._marks[ids] = values, mark
        self.known, self._reach = ~np.isnan(self._values), near.reach_of(self._values, rule)

    def may_match(self, gold: Ints, pred: Ints) -> Mask:
        close: Mask = np.abs(self._values[gold] - self._values[pred]) <= self._reach[gold]
        return close

    def match(self, gold: Ints, pred: Ints) -> Mask:
        close = self._tolerance.allows(gold, pred, self._values[gold], self._values[pred])
        close &= self._marks[gold] == self._marks[pred]
        return close

    def count_in_reach(self, gold: Ints, pred: Ints) -> Ints:
        centres, reach, points = self._values[gold], self._reach[gold], np.sort(self._values[pred])
        counts: Ints = points.searchsorted(centres + reach, "right") - points.searchsorted(centres - reach)
        return np.where(self.known[gold], counts - (find(pred, gold) >= 0), 0)

    def buckets(self) -> tuple[Ints, Ints]:
        """The ids of the numbers, and for each its own bucket and the first and last that it reaches."""
        ids = self.known.nonzero()[0]
        ids = ids[self._values[ids].argsort()]
        values, reach = self._values[ids], self._reach[ids]
        following, starts = values.searchsorted(values + 2 * reach, "right").tolist(), [0]
        while starts[-1] < len(ids):
            starts.append(following[starts[-1]])
        own = np.arange(len(starts) - 1).repeat(np.diff(starts))
        first, stop = values.searchsorted(values - reach), values.searchsorted(values + reach, "right")
        return ids, np.stack([own, own[first], own[stop - 1]])


class _Sketches:
    """128 bits for each id, with one set for each of its features, such as its words.

    Two ids that match differ in no more features, and so in no more bits, than the larger of their `spares`.
    """

    def __init__(self, size: int, ids: Ints, counts: Ints, features: Ints, spares: Ints) -> None:
        packed = np.sort(ids.repeat(counts) << 16 | _hash16(features))
        features = _hash16(repeat_numbers(packed) << 16 | packed & 0xFFFF)  # A repeat is another feature.
        # The commonest features get bits of their own.
        places = np.empty(1 << 16, np.int64)
        places[np.bincount(features, minlength=1 << 16).argsort()] = np.arange(1 << 16) % 128
        marks = np.zeros(size * 128, np.bool_)
        marks[packed >> 16 << 7 | places[features]] = True
        self._bits = np.packbits(marks).view(np.uint64).reshape(size, 2).T.copy()
        self._spares = np.zeros(size, np.uint8)
        self._spares[ids] = spares.clip(0, 128)

    def are_close(self, first: Ints, second: Ints) -> Mask:
        low, high = (np.bitwise_count(bits.take(first) ^ bits.take(second)) for bits in self._bits)
        low += high
        close: Mask = (low <= self._spares.take(first)) | (low <= self._spares.take(second))
        return close


def _hash16(numbers: Ints) -> Ints:
    return (numbers.astype(np.uint32) * np.uint32(0x9E3779B1) >> 16).astype(np.int64)


def _marks(ids: Iterable[int], size: int) -> Mask:
    marks = np.zeros(size, np.bool_)
    marks[list(ids)] = True
    return marks


class _Texts:
    def __init__(self, values: Values, keys: Mapping[int, Key], size: int, similarity: float) -> None:
        texts = near.texts_of(keys, values)
        ids, lengths = np.fromiter(texts, np.int64), np.fromiter(map(len, texts.values()), np.int64)
        self._texts, self._edits = np.empty(size, object), np.zeros(size, np.int64)
        self._texts[ids], self._edits[ids] = list(texts.values()), near.edits_allowed(lengths, similarity)
        # The features are pairs of adjacent characters. An edit removes at most two, and adds at most two.
        joined = "\0".join(["", *texts.values(), ""]).encode("utf-32-le", "surrogatepass")
        characters = np.frombuffer(joined, np.uint32)
        pairs = characters[:-1] * np.uint32(0x10DCD) + characters[1:]
        self._sketches = _Sketches(size, ids, lengths + 1, pairs, 4 * self._edits[ids])
        self.known = _marks(texts, size)

    def may_match(self, gold: Ints, pred: Ints) -> Mask:
        return self._sketches.are_close(gold, pred)

    def match(self, gold: Ints, pred: Ints) -> Mask:
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cpdist

        allowed = np.maximum(self._edits[gold], self._edits[pred])
        texts = self._texts[gold].tolist(), self._texts[pred].tolist()
        close: Mask = cpdist(*texts, scorer=Levenshtein.distance, score_cutoff=int(allowed.max())) <= allowed
        return close


class _Words:
    def __init__(self, values: Values, ids: Ids, keys: Mapping[int, Key], share: float) -> None:
        self._share, self._size = share, len(ids) + 1
        gold, pred = self._words = near.words_by_side(values, ids, keys)
        self.known = _marks([*gold, *pred], self._size)
        # An id's words may differ between the sides, so the prediction's sketches follow gold's.
        own = np.array([*gold, *(self._size + each for each in pred)], np.int64)
        sets = [words.all for side in self._words for words in side.values()]
        counts = np.fromiter(map(len, sets), np.int64)
        features = np.fromiter(map(hash, chain.from_iterable(sets)), np.int64)
        needed = np.array([needed_words(count, share) for count in range(counts.max(initial=0) + 1)])
        spares = 2 * (counts - needed[counts])
        self._sketches = _Sketches(2 * self._size, own, counts, features, spares)
        labels: dict[frozenset[str], int] = {}
        self._numbers = np.zeros(2 * self._size, np.int32)
        """Equal for texts that have the same numbers, as all that match do."""
        self._numbers[own] = [
            labels.setdefault(w.numbers, len(labels) + 1) for side in self._words for w in side.values()
        ]

    def buckets(self) -> Ints:
        """Each id's bucket, which is that of its numbers. Numbers that differ by side share one."""
        gold, pred = self._numbers.reshape(2, -1)
        labels, differ = np.maximum(gold, pred), (gold != pred) & (gold > 0) & (pred > 0)
        return np.where(np.isin(labels, [gold[differ], pred[differ]]), 0, labels)

    def may_match(self, gold: Ints, pred: Ints) -> Mask:
        close: Mask = self._numbers[gold] == self._numbers[self._size + pred]
        return close & self._sketches.are_close(gold, self._size + pred) if close.any() else close

    def match(self, gold: Ints, pred: Ints) -> Mask:
        golds, preds = self._words
        pairs = zip(map(golds.get, gold.tolist()), map(preds.get, pred.tolist()), strict=True)
        return np.array([bool(a and b and share_words(a, b, self._share)) for a, b in pairs], np.bool_)
