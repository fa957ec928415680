"""Where a wrong value came from: elsewhere in the document, gold's own place, or nowhere."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

import numpy as np

from goldleaf.common.errors import GoldleafError
from goldleaf.datasets.document import Document
from goldleaf.scoring.verdicts.counts import MATCHED, UNFOUND
from goldleaf.scoring.verdicts.records import Column

if TYPE_CHECKING:
    from goldleaf.pdf.text_layer import Occurrence, TextLayer

Name = TypeVar("Name")
Pair = tuple[Any, Any]
"""A gold value, and the wrong value that was predicted in its place."""

MAX_PAGES = 300
"""The most pages that a command reads unasked. Each takes some milliseconds."""


class Origin(NamedTuple):
    kind: Literal["elsewhere", "same_place", "restated", "nowhere"]
    """`same_place` is gold's own text, cut short or with another sign or order of day and month.
    `restated` is there only in pieces or at another scale."""
    page: int | None = None

    def __str__(self) -> str:
        return {
            "elsewhere": f"elsewhere, on page {self.page}",
            "same_place": f"gold's place, on page {self.page}",
            "restated": "in pieces or rescaled",
            "nowhere": "nowhere in the document",
        }[self.kind]


def origin_keys(origin: Origin | None) -> dict[str, Any]:
    """The keys that an error has in JSON."""
    return {"origin": origin and origin.kind, "origin_page": origin and origin.page}


def local_pages(document: Document) -> int:
    """The page count of a document that can be searched with no download. Otherwise 0."""
    return (isinstance(document.file_source, str) and document.has_file and document.page_count()) or 0


def wrong_values(columns: Iterable[Column]) -> dict[str, Pair]:
    """The values that were predicted and are wrong, by predicted path."""
    pairs = {}
    for column in columns:
        if wrong := np.flatnonzero((column.codes != MATCHED) & (column.codes != UNFOUND)).tolist():
            paths = column.pred_paths()
            pairs.update({paths[at] or "": (column.gold[at], column.pred[at]) for at in wrong})
    return pairs


def origins_in(document: Document, pairs: Mapping[Name, Pair]) -> dict[Name, Origin]:
    """As `find_origins`, in the document's file. One that cannot be read tells nothing."""
    from goldleaf.pdf.text_layer import TextLayer

    try:
        return find_origins(TextLayer.read(document.file()), pairs) if pairs else {}
    except (GoldleafError, OSError):
        return {}


def find_origins(layer: "TextLayer", pairs: Mapping[Name, Pair]) -> dict[Name, Origin]:
    """The origins that can be known: a boolean has none, nor a value that could be on a scanned page."""
    found = layer.find(value for pair in pairs.values() for value in pair)
    missing = Origin("nowhere") if all(page.complete for page in layer.pages) else None
    absent = {value for _, value in pairs.values() if found.get(value) == [] and layer.fold(value)}
    restated = layer.restated(absent)
    among = cache(lambda pred, gold: _among(layer, found[pred], found.get(gold, [])))
    origins = {}
    for name, (gold, pred) in pairs.items():
        if isinstance(pred, bool):
            continue
        if found.get(pred):
            origins[name] = among(pred, None if isinstance(gold, bool) else gold)
        elif pred in absent and (origin := Origin("restated") if pred in restated else missing):
            origins[name] = origin
    return origins


def _among(layer: "TextLayer", own: Sequence["Occurrence"], golds: Sequence["Occurrence"]) -> Origin:
    """The origin of a value that occurs: the occurrence that is nearest to one of gold's decides."""
    few, many = sorted((own, golds), key=len)
    gaps = [
        (max(one[0][0], other[0][0]) - min(one[-1][1], other[-1][1]), one if few is own else other)
        for one in few[:50]
        for at in [bisect_left(many, one)]
        for other in many[max(0, at - 1) : at + 1]
    ]
    gap, nearest = min(gaps, default=(0, own[0]))
    return Origin("same_place" if gap < 0 else "elsewhere", layer.page_of(nearest))
