"""Checking that a cited box holds a value's text, by the text layer or, on a scan, by OCR."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.metadata import entry_points
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.fuzz import partial_ratio

from goldleaf.common.errors import GoldleafError
from goldleaf.pdf.text_layer import Occurrence, TextLayer
from goldleaf.pdf.words import PageText
from goldleaf.scoring.boxes import Box

_LEAST_OF_A_WORD = 0.25
"""A box that hugs the ink covers only this much of some words, whose boxes have their font's height."""
_LARGEST_BOX = 0.5
"""Of a page. A larger box points at nothing, unless the value itself takes a good part of it."""
_LEAST_FILL = 0.25
_LEAST_OCR_SIMILARITY = 85
"""In percent. OCR's own slips must not count against a system."""
_BOXES_AT_ONCE = 128
_LOOK_ALIKES = str.maketrans("oilsb", "01158")


class BoxReader:
    """One document's text, for checking any system's citations. A bad file is a GoldleafError."""

    def __init__(self, file: Path) -> None:
        self._file, self._layer = file, TextLayer.read(file, boxes=True)
        self._scan = cache(self._read_scan)

    def holds(self, citations: Sequence[tuple[Any, int, Box]]) -> list[bool | None]:
        """For each value, page and box, whether the value is in the box. None if the page is unreadable."""
        layer, held = self._layer, list[bool | None]()
        found = layer.find(value for value, _, _ in citations)
        on_page = defaultdict(list)
        for _, page, box in citations:
            on_page[page].append(box)
        words = {page: _words_inside(layer, page, boxes) for page, boxes in on_page.items()}
        for value, page, box in citations:
            if not 1 <= page <= len(layer.pages):
                held.append(False)
            elif _is_in(layer, page, box, next(words[page]), value, found[value]):
                held.append(True)
            elif layer.pages[page - 1].complete:
                held.append(False)
            elif (scan := self._scan(page)) is None:
                held.append(None)
            else:
                [inside] = _words_inside(scan, 1, [box])
                held.append(_is_in(scan, 1, box, inside, value, scan.find([value])[value], is_ocr=True))
        return held

    def _read_scan(self, number: int) -> TextLayer | None:
        page = read_by_ocr(self._file, number)
        return TextLayer([page]) if page else None


def read_by_ocr(file: Path, number: int) -> PageText | None:
    """A page's words, or None if there is no OCR engine or it fails.

    The OCR is that of the built-in extractor, which is reached only through its entry point.
    """
    local = entry_points(group="goldleaf.vendors")["local"].load()
    try:
        return PageText.of_words(local.read_scanned_words(file, number))
    except GoldleafError:
        return None


def reader_of(file: Path) -> BoxReader:
    """The last reader is kept, since all the systems are scored on one document before the next."""
    status = file.stat()
    return _reader(file, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _reader(file: Path, modified: int, size: int) -> BoxReader:
    return BoxReader(file)


def _is_in(
    layer: TextLayer,
    page: int,
    box: Box,
    inside: list[int],
    value: Any,
    occurrences: list[Occurrence],
    is_ocr: bool = False,
) -> bool:
    words, chosen = layer.words_on(page), set(inside)
    ends = (inside[0], inside[-1] + 1) if inside else (0, 0)
    first, last = (bisect_left(occurrences, ((at, 0),)) for at in ends)
    for occurrence in occurrences[first:last]:
        # A value that runs on to the next page is cited by its start.
        if all(at in chosen or at >= words.stop for start, end in occurrence for at in range(start, end)):
            return box.area <= _LARGEST_BOX or layer.box_of(occurrence).area >= _LEAST_FILL * box.area
    if box.area > _LARGEST_BOX:
        return False
    # The box itself shows which words belong together, as in an address whose lines lie among other text.
    wanted, printed = layer.fold(value), [layer.word(at) for at in inside]
    if is_ocr:
        own, read = ("".join(each).translate(_LOOK_ALIKES) for each in (wanted, printed))
        return len(read) >= 0.8 * len(own) and partial_ratio(own, read) >= _LEAST_OCR_SIMILARITY
    return len(wanted) > 1 and f" {' '.join(wanted)} " in f" {' '.join(printed)} "


def _words_inside(layer: TextLayer, number: int, boxes: Sequence[Box]) -> Iterator[list[int]]:
    """For each box on this page, the words whose middle, and enough of the rest, is in it."""
    page, first = layer.pages[number - 1], layer.words_on(number).start
    words = np.empty((0, 4)) if page.boxes is None else page.boxes
    low, high = words[:, :2], words[:, 2:]
    across, down = (low + high).T
    for start in range(0, len(boxes), _BOXES_AT_ONCE):
        upright = np.array([*map(page.as_upright, boxes[start : start + _BOXES_AT_ONCE])])
        left, top, right, bottom = 2 * upright.T[:, :, None]
        at, near = ((across >= left) & (across <= right) & (down >= top) & (down <= bottom)).nonzero()
        shared = np.minimum(high[near], upright[at, 2:]) - np.maximum(low[near], upright[at, :2])
        is_inside = shared.prod(axis=1) >= _LEAST_OF_A_WORD * (high - low)[near].prod(axis=1)
        inside, ends = (first + near[is_inside]).tolist(), np.bincount(at[is_inside], minlength=len(upright))
        yield from (inside[slice(*span)] for span in pairwise([0, *ends.cumsum().tolist()]))
