"""Finding the gold values that are not in their document, which are often typing errors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from goldleaf.common.errors import GoldleafError
from goldleaf.features.audit.findings import Finding, shown
from goldleaf.scoring.accepted import Readings
from goldleaf.scoring.verdicts.records import Column

if TYPE_CHECKING:
    from goldleaf.pdf.text_layer import Occurrence, TextLayer

_COPIED = 0.8
"""A field is copied from the page, rather than derived, if this share of its other values is found."""
_FEWEST_OTHERS = 2
_MOST_HINTS = 500
"""For each document. A hint takes a pass over its text."""
_SHORTEST_HINTED = 5
_SHORTEST_TELLING = 10
"""A text with this many letters is not one slip away from the page by chance, whatever its field."""
_FEWEST_USES_OF_A_LABEL = 3
_PLACEHOLDERS = frozenset({"na", "n/a", "n.a.", "none", "null", "unknown", "not applicable", "not specified"})


class AbsentValue(NamedTuple):
    path: str
    value: Any
    printed: str | None
    """The document's text that is one slip away from it, if there is any."""


class FieldSearch(NamedTuple):
    """The search for one field's values in one document."""

    field: str
    found: int
    absent: list[AbsentValue]


def search_document(pdf: Path, columns: Sequence[Column], accepted: Readings) -> list[FieldSearch]:
    """Look for each gold text, date and number."""
    from goldleaf.pdf.text_layer import TextLayer

    try:
        layer = TextLayer.read(pdf)
    except (GoldleafError, OSError):
        return []
    if not layer:
        return []
    found = layer.find(value for column in columns for value in column.gold)
    found |= layer.find(reading for readings in accepted.values() for reading in readings)
    restated = layer.restated(value for value, occurrences in found.items() if not occurrences)
    readable = None if all(page.complete for page in layer.pages) else _readable_rows(layer, columns, found)
    searches, hint = [], _Hints(layer)
    for column in columns:
        if column.reading[1].members:  # The choices of an enum are labels.
            continue
        present, absent = 0, []
        for path, row, value in zip(column.paths(), column.gold_rows.tolist(), column.gold, strict=True):
            if path is None or _is_never_printed(value, path):
                continue
            if any(map(found.get, (value, *accepted.get(path, ())))):
                present += 1
            elif readable is None or (column.table, row) in readable:
                printed = hint(value)
                if _is_restated(layer, value, printed, value in restated):
                    present += 1
                else:
                    absent.append(AbsentValue(path, value, printed))
        searches.append(FieldSearch(column.field, present, absent))
    return searches


def _readable_rows(
    layer: "TextLayer", columns: Sequence[Column], found: "dict[Any, list[Occurrence]]"
) -> set[tuple[str, int]]:
    """The rows that a value printed only once places on a page whose text is complete."""
    return {
        (column.table, row)
        for column in columns
        for row, value in zip(column.gold_rows.tolist(), column.gold, strict=True)
        if column.table
        and len(str(value)) >= _SHORTEST_HINTED
        and len(places := found.get(value, [])) == 1
        and layer.pages[layer.page_of(places[0]) - 1].complete
    }


def _is_never_printed(value: Any, path: str) -> bool:
    """A boolean, a placeholder, a row's own number, or a zero, which is often printed as a dash."""
    if isinstance(value, bool) or not value or str(value).lower() in _PLACEHOLDERS:
        return True
    return type(value) is int and (f"[{value}]" in path or f"[{value - 1}]" in path)


def _is_restated(layer: "TextLayer", value: Any, printed: str | None, is_in_pieces: bool) -> bool:
    """Text that is printed but for one character has a slip, unless that is a letter such as a unit."""
    if not (printed and isinstance(value, str)):
        return is_in_pieces
    own, theirs = layer.fold(value), layer.fold(printed)
    adds_a_letter = own[:-1] == theirs and own[-1].isalpha()
    return adds_a_letter or (is_in_pieces and len(own) != len(theirs))


class _Hints:
    """For a value, the text that is one character or one swap away from it, while the allowance lasts."""

    def __init__(self, layer: "TextLayer") -> None:
        self._layer, self._known = layer, dict[str, str | None]()

    def __call__(self, value: Any) -> str | None:
        letters = "".join(self._layer.fold(value))
        if letters not in self._known and len(self._known) < _MOST_HINTS and len(letters) >= _SHORTEST_HINTED:
            occurrence = self._layer.nearly(value)
            self._known[letters] = self._layer.text_of(occurrence) if occurrence else None
        return self._known.get(letters)


def absent_findings(searches: Sequence[tuple[str, Sequence[FieldSearch]]]) -> Iterator[Finding]:
    """A finding for each absent value that should have been printed. `searches` is by document id."""
    found: Counter[str] = Counter()
    absent: Counter[str] = Counter()
    uses: Counter[Any] = Counter()
    for each in (each for _, fields in searches for each in fields):
        found[each.field] += each.found
        absent[each.field] += len(each.absent)
        uses.update(value for _, value, _ in each.absent)
    for id, fields in searches:
        for each in fields:
            # One document may derive what the others print, so its own rows speak first.
            is_copied = _is_copied(each.found, len(each.absent))
            if is_copied is None:
                is_copied = _is_copied(found[each.field], absent[each.field])
            for path, value, printed in each.absent:
                if printed:
                    is_name = isinstance(value, str) and sum(map(str.isalpha, value)) >= _SHORTEST_TELLING
                    is_mostly_found = found[each.field] >= absent[each.field]
                    is_suspect = is_copied is not False or is_mostly_found or (is_name and uses[value] == 1)
                else:
                    # A slip is seldom repeated, but a label such as a currency's code is.
                    is_suspect = bool(is_copied) and uses[value] < _FEWEST_USES_OF_A_LABEL
                if is_suspect:
                    hint = f", which has {shown(printed)}" if printed else ""
                    yield Finding(id, "not_in_document", f"{shown(value)} is not in the document{hint}", path)


def _is_copied(found: int, absent: int) -> bool | None:
    """Judged by the values other than one absent one. None if they are too few."""
    others = found + absent - 1
    return None if others < _FEWEST_OTHERS else found >= _COPIED * others
