"""A document's pages in the report: where its values are, which pages to draw, and their pictures."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goldleaf.common.errors import GoldleafError
from goldleaf.datasets.document import Document
from goldleaf.datasets.evidence import GoldEvidence
from goldleaf.evaluation.origins import Origin, find_origins, wrong_values
from goldleaf.pdf.locating import Location, Locator
from goldleaf.pdf.pages import drawable_pages, is_image, render_page
from goldleaf.pdf.text_layer import TextLayer
from goldleaf.pdf.words import PageText
from goldleaf.scoring.boxes import Box
from goldleaf.scoring.result import Score
from goldleaf.scoring.verdicts.counts import MATCHED, MISREAD

_DPI = 144
_LONGEST_SIDE = 2400


class ValueLocation(NamedTuple):
    path: str
    page: int
    box: tuple[float, ...] | None
    """Left, top, right and bottom, as fractions of the page. None if the page is not drawn."""
    alternatives: int
    """How many other occurrences the same text has."""


class Pages(NamedTuple):
    file: Path | None = None
    total: int = 0
    drawn: Sequence[int] = ()
    """The numbers of the pages to draw, counted from 1."""
    has_text: bool = False
    gold: Sequence[ValueLocation] = ()
    predicted: Sequence[Sequence[ValueLocation]] = ()
    """For each system, its wrong values that the document contains."""
    origins: Sequence[dict[str, Origin]] = ()
    """For each system, where its wrong values came from, by predicted path."""
    fault: str | None = None
    """Why the pages cannot be shown."""


def find_pages(document: Document, scores: Sequence[Score], most: int) -> Pages:
    """Locate the values, and choose up to `most` pages. A bad file sets `fault` and never raises."""
    if not most or not document.has_file:
        return Pages()
    try:
        file = document.file()
        total = drawable_pages(file)
        layer = TextLayer([PageText()] * total, file) if is_image(file) else TextLayer.read(file, boxes=True)
    except (GoldleafError, OSError) as error:
        return Pages(fault=str(error))
    locator = Locator(layer)
    gold = _located(layer, locator.gold(scores[0])) if layer else {}
    with suppress(GoldleafError):  # `audit` and the metrics report faulty evidence.
        gold |= {} if document.variant else _as_labelled(document.evidence(), gold, total)
    predicted = [_located(layer, locator.predicted(score)) if layer else {} for score in scores]
    errors = (_error_pages(score, gold, own) for score, own in zip(scores, predicted, strict=True))
    drawn = _pages_to_draw(total, most, errors)

    def listed(found: dict[str, ValueLocation]) -> list[ValueLocation]:
        return [each if each.page in drawn else each._replace(box=None) for each in found.values()]

    is_scan = not layer and not all(page.complete for page in layer.pages)
    origins = [{} if is_scan else find_origins(layer, wrong_values(score.columns)) for score in scores]
    return Pages(file, total, drawn, bool(layer), listed(gold), list(map(listed, predicted)), origins)


def _located(layer: TextLayer, locations: dict[str, Location]) -> dict[str, ValueLocation]:
    located = {}
    for path, (occurrence, alternatives) in locations.items():
        box = tuple(round(edge, 4) for edge in layer.box_of(occurrence))
        located[path] = ValueLocation(path, layer.page_of(occurrence), box, alternatives)
    return located


def _as_labelled(
    evidence: GoldEvidence, found: dict[str, ValueLocation], total: int
) -> dict[str, ValueLocation]:
    """Gold's own places. They overrule a choice among several occurrences, and fill in for none."""
    labelled = {}
    for path, places in evidence.items():
        places = sorted((each for each in places if each.page <= total), key=lambda each: not each.box)
        if (own := found.get(path)) and own.box:
            box = Box(*own.box)
            if not own.alternatives or any(
                each.page == own.page and (not each.box or each.box.overlap(box)) for each in places
            ):
                continue
        if places:
            labelled[path] = ValueLocation(path, places[0].page, places[0].box and tuple(places[0].box), 0)
    return labelled


def _error_pages(
    score: Score, gold: dict[str, ValueLocation], predicted: dict[str, ValueLocation]
) -> Iterator[tuple[int, bool]]:
    """The page of each error that has one, and whether it is a misread."""
    if not (gold or predicted or score.evidence):
        return
    for column in score.columns:
        if len(wrong := np.flatnonzero(column.codes != MATCHED)):
            paths, pred_paths = column.paths(), column.pred_paths()
            for at, code in zip(wrong.tolist(), column.codes[wrong].tolist(), strict=True):
                own = pred_paths[at] or ""
                cited = score.evidence.get(own, {}).get("page")
                found = gold.get(paths[at] or "") or (None if cited else predicted.get(own))
                if page := found.page if found else cited:
                    yield page, code == MISREAD


def _pages_to_draw(total: int, most: int, errors: Iterable[Iterable[tuple[int, bool]]]) -> list[int]:
    """All pages of a short document. For a long one, page 1 and then each system's worst pages in turn."""
    if total <= most:
        return list(range(1, total + 1))
    turns: dict[int, int] = {1: -1}
    for found in errors:
        counts = Counter(found)
        pages = {page for page, _ in counts if 1 <= page <= total}
        for turn, page in enumerate(sorted(pages, key=lambda n: (-counts[n, True], -counts[n, False], n))):
            turns[page] = min(turn, turns.get(page, turn))
    return sorted(sorted(turns, key=lambda page: (turns[page], page))[:most])


def page_picture(file: Path, number: int) -> bytes:
    """One page as a WebP image. Raises GoldleafError if it cannot be drawn."""
    image = render_page(file, number - 1, _DPI).image
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.save(webp := io.BytesIO(), "WEBP", quality=70, method=1)
    return webp.getvalue()
