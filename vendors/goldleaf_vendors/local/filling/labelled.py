"""Which field each label-and-value pair may fill."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from goldleaf_vendors.local.filling.fields import Field
from goldleaf_vendors.local.filling.found import Found, Record
from goldleaf_vendors.local.filling.names import Names
from goldleaf_vendors.local.filling.values import Converter
from goldleaf_vendors.local.layout.pairs import Pair

_LEAST_SCORE = 0.48
_SPAN = re.compile(r" (?:-|to|through|until|bis|au|al|tot|по) | ?[–—] ?")


class Offer(NamedTuple):
    score: float
    leaf: Field
    pair: Pair

    @property
    def found(self) -> Found:
        return Found(self.pair.value, self.score)


def make_offers(pairs: Iterable[Pair], names: Names, converter: Converter) -> list[Offer]:
    """In reading order. A field of a nested object gains under that object's heading, and loses elsewhere."""
    offers = []
    for pair in (part for whole in pairs for part in _with_ends(whole, converter)):
        scores = names.scores(pair.label)
        if scores and any(leaf in scores for leaf in names.scores(pair.section)):
            headed = names.scores(f"{pair.section} {pair.label}")
            scores = {leaf: max(score, headed.get(leaf, 0)) for leaf, score in scores.items()}
        for leaf, score in scores.items():
            if leaf.children or score < 0.8 * _LEAST_SCORE or (pair.tick_box and "boolean" not in leaf.types):
                continue
            score *= pair.strength * _fit(pair, leaf, converter)
            if pair.section and leaf.parent and leaf.parent.name:
                score += 0.12 * names.score(leaf.parent, pair.section)
            if score >= _LEAST_SCORE:
                offers.append(Offer(score, leaf, pair))
    return offers


def _with_ends(pair: Pair, converter: Converter) -> list[Pair]:
    """A span of dates is also a start and an end."""
    ends = _SPAN.split(pair.value.text) if pair.value else []
    if not pair.value or len(ends) != 2 or not all(map(converter.date, ends)):
        return [pair]
    parts = zip(("start", "end"), map(pair.value.reworded, ends), strict=True)
    return [*(replace(pair, label=f"{pair.label} {name} date", value=value) for name, value in parts), pair]


def _fit(pair: Pair, leaf: Field, converter: Converter) -> float:
    if not pair.value:
        return 0.85
    fit = 1.0 if leaf.depth else converter.fit(pair.value.text, leaf)
    # Few texts are a yes, a no or one of a few choices, so one that is makes up for a poorer name.
    telling = leaf.choices or leaf.types == {"boolean"}
    return 1.2 * fit if telling and not pair.tick_box else fit


def best_offers(offers: Iterable[Offer], leaves: Sequence[Field]) -> list[Offer]:
    """Each pair's offer to one of some fields, unless it suits a field outside them much better."""
    wanted = set(leaves)
    top: dict[Pair, float] = {}
    own: dict[Pair, Offer] = {}
    for offer in offers:
        top[offer.pair] = max(top.get(offer.pair, 0), offer.score)
        if offer.leaf in wanted and offer.score > own.get(offer.pair, (0,))[0]:
            own[offer.pair] = offer
    kept = [offer for offer in own.values() if offer.score >= max(0.55, top[offer.pair] - 0.15)]
    peak: dict[Field, float] = {}
    for offer in kept:
        peak[offer.leaf] = max(peak.get(offer.leaf, 0), offer.score)
    # A label that is printed again and again is no chance likeness, even beside a better one.
    uses = Counter(offer.pair.label for offer in kept)
    return [offer for offer in kept if offer.score >= peak[offer.leaf] - 0.3 or uses[offer.pair.label] > 9]


def split_blocks(offers: Sequence[Offer]) -> list[list[Offer]]:
    """Cut a run of offers where the labels start over."""
    counts = Counter(offer.leaf for offer in offers)
    most = max(counts.values(), default=0)
    leader = next((offer for offer in offers if 2 * counts[offer.leaf] >= most), None)
    blocks: list[list[Offer]] = [[]]
    for offer in offers:
        repeats = any(o.leaf is offer.leaf and o.pair.label == offer.pair.label for o in blocks[-1])
        leads = leader and offer.leaf is leader.leaf and offer.pair.label == leader.pair.label
        # A rare label at the top of a page is the page's own, and no part of the block before.
        heads_page = (
            2 * counts[offer.leaf] < most
            and blocks[-1]
            and offer.pair.line.page != blocks[-1][-1].pair.line.page
        )
        if repeats or ((leads or heads_page) and any(2 * counts[o.leaf] >= most for o in blocks[-1])):
            blocks.append([])
        blocks[-1].append(offer)
    return [block for block in blocks if block]


def block_record(block: Sequence[Offer]) -> Record:
    record = Record(block[0].pair.line.index)
    for offer in block:
        if offer.score > record.values.get(offer.leaf, (None, 0))[1]:
            record.values[offer.leaf] = offer.found
    return record
