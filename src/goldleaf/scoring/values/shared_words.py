"""Matches under the setting `words`: texts that share most of their words, and all their numbers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.values.folding import fold, without_accents
from goldleaf.scoring.values.lines import lazy_pattern
from goldleaf.scoring.values.text import text_keys

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Chinese and Japanese put no spaces between words, so each character counts as one."""
_LETTER = rf"[^\s!-$&-/:-@\[-`{{-~–—{_UNSPACED}]"
# A word keeps its sign, its apostrophes, the marks between its digits, and the points in "S.A.".
_WORD = lazy_pattern(
    rf"[{_UNSPACED}]|(?:(?<![^\s(])[-+]?\.?(?=[0-9]))?"
    rf"(?:{_LETTER}|(?<=[0-9])[-.,/:](?=[0-9])|(?<=\w)'(?=\w)|(?<=\b[a-z])\.(?=[a-z]\b))+"
)
_DIGIT = lazy_pattern("[0-9]")
_BLOCK = 10_000
"""Pairs are handed over in blocks, so that the caller can stop when there are too many."""
_FEW_CANDIDATES = 10
"""Up to this many texts are compared one by one. For more, numpy counts the shared words of all at once."""


class Words(NamedTuple):
    all: frozenset[str]
    """A word's second occurrence is another member, so that an intersection counts repeats."""
    numbers: frozenset[str]
    """Those that have a digit."""


def words_of(texts: Sequence[str], ignore_accents: bool) -> list[Words]:
    """The words of each text, with each word in its normalised form."""
    folded = fold(list(texts)) if texts else []
    split = list(map(_WORD().findall, map(without_accents, folded) if ignore_accents else folded))
    distinct = list(set(chain.from_iterable(split)))
    keys = dict(zip(distinct, text_keys("\n".join(distinct)), strict=False))
    numbers = frozenset(filter(_DIGIT().search, keys.values()))
    found = []
    for words in split:
        if len(members := frozenset(map(keys.__getitem__, words))) == len(words):
            found.append(Words(members, members & numbers))
        else:
            counts = Counter(map(keys.__getitem__, words))
            members |= {word + " " * n for word, count in counts.items() for n in range(1, count)}
            found.append(Words(members, frozenset(filter(_DIGIT().search, members))))
    return found


def needed_words(count: int, share: float) -> int:
    # The 1e-9 offsets float error, so that 0.7 of 10 words is 7.
    return max(1, math.ceil(count * share - 1e-9))


def word_pairs(
    gold: Mapping[int, Words], pred: Mapping[int, Words], share: float
) -> Iterator[NDArray[np.int64]]:
    """The ids of the pairs with equal numbers that have at least this share of each one's words in common."""
    groups: dict[frozenset[str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, texts in enumerate((gold, pred)):
        for id, words in texts.items():
            groups[words.numbers][side].append(id)
    pairs: list[tuple[int, int]] = []
    for gold_ids, pred_ids in groups.values():
        index = _Index([pred[id] for id in pred_ids], share) if len(pred_ids) > _FEW_CANDIDATES else None
        for id in gold_ids:
            if index:
                pairs += [(id, pred_ids[at]) for at in index.matches(gold[id]) if pred_ids[at] != id]
            else:
                pairs += [
                    (id, other)
                    for other in pred_ids
                    if other != id and share_words(gold[id], pred[other], share)
                ]
            if len(pairs) > _BLOCK:
                yield np.array(pairs).T
                pairs = []
    if pairs:
        yield np.array(pairs).T


def share_words(first: Words, second: Words, share: float) -> bool:
    needed = needed_words(max(len(first.all), len(second.all)), share)
    return len(first.all & second.all) >= needed and first.numbers == second.numbers


class _Index:
    """For each word, the texts that have it."""

    def __init__(self, texts: list[Words], share: float) -> None:
        self._texts, self._share = texts, share
        self._needed = np.array([needed_words(len(words.all), share) for words in texts])
        holders = defaultdict(list)
        for at, words in enumerate(texts):
            for word in words.all:
                holders[word].append(at)
        self._holders = {word: np.array(indices) for word, indices in holders.items()}

    def matches(self, words: Words) -> list[int]:
        needed = needed_words(len(words.all), self._share)
        holders = sorted((self._holders[word] for word in words.all if word in self._holders), key=len)
        if len(holders) < needed:
            return []
        # A text that has none of these, the rarest words, cannot have enough of the others.
        rarest = holders[: len(holders) - needed + 1]
        if sum(map(len, rarest)) <= _FEW_CANDIDATES:
            candidates = {at for each in rarest for at in each.tolist()}
            return [
                at
                for at in candidates
                if len(words.all & self._texts[at].all) >= max(needed, self._needed.item(at))
            ]
        shared = np.bincount(np.concatenate(holders))
        enough = (shared >= needed).nonzero()[0]
        found: list[int] = enough[shared[enough] >= self._needed[enough]].tolist()
        return found
