"""Finding one value on a document's pages, and listing a page's words so that a person can pick them."""

import re
import threading
from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from goldleaf.evaluation.origins import find_origins
from goldleaf.pdf.locating import Locator
from goldleaf.pdf.text_layer import TextLayer
from goldleaf.pdf.words import read_pages
from goldleaf.scoring.boxes import union
from goldleaf.scoring.paths import format_path, parse_path
from goldleaf.scoring.scorer import score
from goldleaf.scoring.values.keys import read_keys
from goldleaf.scoring.values.near import as_number, is_moment


class Places:
    """Keeps the latest file's text layer, since indexing a long one takes seconds."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._key: object = None
        self._layer = TextLayer([])

    def origin(self, file: Path, gold: Any, pred: Any) -> str | None:
        """Where a wrong value came from, if that can be told."""
        with self._lock:
            found = find_origins(layer, {0: (gold, pred)}).get(0) if (layer := self._open(file)) else None
        return found.kind if found else None

    def _open(self, file: Path) -> TextLayer:
        if (key := (file, file.stat().st_mtime_ns)) != self._key:
            self._layer, self._key = TextLayer.read(file, boxes=True), key
        return self._layer

    def find(self, file: Path, path: str, rows: Sequence[Sequence[Any]], column: int) -> dict[str, Any]:
        """Locate the value in this column of the last row. The other values tell equal texts apart."""
        steps = parse_path(path)
        excerpt: Any
        if any(not isinstance(step, str) for step in steps):
            excerpt = [{f"c{n}": cell for n, cell in enumerate(row)} for row in rows]
            wanted = f"[{len(rows) - 1}].c{column}"
        else:
            label = steps[-1] if steps else "value"
            excerpt, wanted = {label: rows[-1][column]}, format_path([label])
        with self._lock:
            layer = self._open(file)
            found = Locator(layer).gold(score(excerpt, excerpt)).get(wanted)
            place = found and {
                "page": layer.page_of(found.occurrence),
                "box": list(layer.box_of(found.occurrence)),
                "alternatives": found.alternatives,
            }
        return {"has_text": bool(layer), "place": place}


def row_around(value: Any, path: str, reading: Any) -> list[Any]:
    """The scalars beside the one at a path, and last a reading of it: a row for `Places.find`."""
    *parents, last = parse_path(path) or ("",)
    try:
        for step in parents:
            value = value[step]
        others = [each for key, each in value.items() if key != last]
    except (AttributeError, LookupError, TypeError):
        others = []
    return [*(each for each in others if not isinstance(each, dict | list)), reading]


def as_typed(picked: str, kind: str) -> str:
    """Printed text as a "number" or a "date" is typed: 12 596,50 € as 12596.5. Other text is unchanged."""
    [key] = read_keys([picked.strip(" ,;:")], [])[0]
    if kind == "number" and (number := as_number(key)):
        return format(Decimal(str(number[0])), "f").removesuffix(".0")
    # The order of day and month is for the person to decide, unless only one is possible.
    is_ambiguous = re.fullmatch(r"(0?\d|1[0-2])[-./](?!\1\D)(0?\d|1[0-2])[-./]\d+", picked.strip(" ,;:"))
    return str(key) if kind == "date" and is_moment(key) and not is_ambiguous else picked


def page_words(file: Path, number: int) -> list[dict[str, Any]]:
    """What lies between a page's spaces, each with its box. A lone sign, such as &, is `after` a word."""
    page, *_ = read_pages(file, [number - 1], boxes=True)
    starts = [start for start, _ in page.spans]
    words: list[dict[str, Any]] = []
    for found in re.finditer(r"\S+", page.text):
        first, last = (bisect_left(starts, at) for at in found.span())
        if first < last and page.boxes is not None:
            box = page.as_drawn(union(page.boxes[first:last].tolist()))
            words.append({"text": found[0], "box": list(box), "after": " "})
        elif words:
            words[-1]["after"] += f"{found[0]} "
    return words
