"""The analysis that gathers how each system's values differ from gold's, field by field."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from goldleaf.datasets.document import Document
from goldleaf.evaluation.analysis import Analysis
from goldleaf.evaluation.documents import ScoredDocument
from goldleaf.evaluation.grade import Grade
from goldleaf.scoring.paths import format_path, parse_path
from goldleaf.scoring.result import Score
from goldleaf.scoring.values.interning import boolean_as_text
from goldleaf.scoring.verdicts.counts import FABRICATED, INVENTED_ITEM, MATCHED, MISREAD, UNFOUND
from goldleaf.scoring.verdicts.records import Column

Pair = tuple[Any, Any]
"""A gold value and a predicted one. Booleans are held as text, since a key of False would be one of 0."""

_LONG_COLUMN = 10
"""A column of this many values can show a convention that the system follows in that document alone."""
_MOST_LABELS = 5000
_FRACTION = re.compile(r"\.([0-9]*[1-9])0*[^0-9]*$")


@dataclass
class Tally:
    """One system's values at one field, in one document or in all."""

    answered: int = 0
    """How many gold values it gave a value for."""
    misread: Counter[Pair] = field(default_factory=Counter)
    swapped: Counter[Pair] = field(default_factory=Counter)
    """The misreads whose predicted value is gold's for another field of the same row."""
    fabricated: Counter[Any] = field(default_factory=Counter)
    omitted: Counter[Any] = field(default_factory=Counter)
    """Gold's values that it left blank in a row that it found."""
    labels: Counter[str] | None = field(default_factory=Counter)
    """Gold's texts that it matched, or None if they are too many to be labels."""
    decimals: Counter[int] = field(default_factory=Counter)
    """Gold's values that it matched, by their number of decimals."""

    def update(self, other: "Tally") -> None:
        self.answered += other.answered
        for name in "misread", "swapped", "fabricated", "omitted", "decimals":
            if counts := getattr(other, name):
                getattr(self, name).update(counts)
        if self.labels is None or other.labels is None or len(self.labels) > _MOST_LABELS:
            self.labels = None
        else:
            self.labels.update(other.labels)


@dataclass
class Differences:
    """All systems' values at one field."""

    systems: dict[int, Tally] = field(default_factory=lambda: defaultdict(Tally))
    columns: list[tuple[int, Tally]] = field(default_factory=list)
    """A system's index and its tally, for each long column that has errors."""
    documents: list[str] = field(default_factory=list)
    """The ids of those with a value at the field or under it. A rule for it can change no other."""

    def samples(self) -> list[Tally]:
        """Each tally in which to look for a convention."""
        parts = [each for index, each in self.columns if each != self.systems[index]]
        return [*self.systems.values(), *parts]

    def total(self, name: str) -> Counter[Any]:
        """One of the tallies' counters, over all systems."""
        return sum((getattr(tally, name) for tally in self.systems.values()), Counter())


_Part = list[tuple[int, str, Tally]]


class DifferenceAnalysis(Analysis[_Part, dict[str, Differences]]):
    repeats = True
    """Each run counts as a system here, since runs may differ in their conventions."""

    def __init__(self) -> None:
        self._fields: dict[str, Differences] = defaultdict(Differences)

    @staticmethod
    def inspect(scored: ScoredDocument) -> _Part:
        return [
            (system, name, tally)
            for system, attempt in enumerate(scored.attempts)
            if attempt.score
            for name, tally in _tallies(attempt.score)
        ]

    def add(self, document: Document, part: _Part, /) -> None:
        for name in {name for _, name, _ in part}:
            self._fields[name].documents.append(document.id)
        for system, name, tally in part:
            self._fields[name].systems[system].update(tally)
            if tally.answered >= _LONG_COLUMN and (tally.misread or tally.fabricated or tally.omitted):
                self._fields[name].columns.append((system, tally))

    def result(self, grades: Sequence[Grade], /) -> dict[str, Differences]:
        """The fields that have errors."""
        flawed = {
            name: found
            for name, found in sorted(self._fields.items())
            if any(each.misread or each.fabricated or each.omitted for each in found.systems.values())
        }
        for name, found in self._fields.items():
            steps = parse_path(name)
            for parent in flawed.keys() & {format_path(steps[:end]) for end in range(len(steps))}:
                flawed[parent].documents += found.documents
        return flawed


def decimals(value: Any) -> int:
    """The digits after the point, without trailing zeros."""
    return len(found[1]) if (found := _FRACTION.search(str(value)[-40:])) else 0


def _tallies(score: Score) -> Iterator[tuple[str, Tally]]:
    rows: dict[tuple[str, int], set[Any]] = defaultdict(set)
    tables = {column.table for column in score.columns if column.counts[MISREAD]}
    for column in score.columns:
        if (table := column.table) in tables:
            for row, gold in zip(column.gold_rows.tolist(), column.gold, strict=True):
                rows[table, row].add(_folded(gold))
    for column in score.columns:
        yield column.field, _tally(column, rows)


def _tally(column: Column, rows: dict[tuple[str, int], set[Any]]) -> Tally:
    tally, codes = Tally(column.counts[MATCHED] + column.counts[MISREAD]), column.codes
    matched = Counter(compress(column.gold, (codes == MATCHED).tolist()))
    labels = Counter(
        {boolean_as_text(value): n for value, n in matched.items() if type(value) in (str, bool)}
    )
    tally.labels = labels if len(labels) <= _MOST_LABELS else None
    for value, count in matched.items():
        if type(value) is float or (type(value) is str and "." in value):
            tally.decimals[decimals(value)] += count
    if column.counts[MATCHED] == len(column):
        return tally
    entries = zip(
        codes.tolist(),
        column.gold,
        column.pred,
        column.gold_rows.tolist(),
        column.pred_rows.tolist(),
        strict=True,
    )
    unpaired: list[str] = []
    table = column.table
    for code, gold, pred, gold_row, pred_row in entries:
        if code == MISREAD:
            pair = boolean_as_text(gold), boolean_as_text(pred)
            tally.misread[pair] += 1
            if _folded(pred) in rows[table, gold_row]:
                tally.swapped[pair] += 1
        elif code == FABRICATED:
            tally.fabricated[boolean_as_text(pred)] += 1
        elif code == UNFOUND and pred_row >= 0:
            tally.omitted[gold] += 1
        elif code == INVENTED_ITEM and column.field == table:
            unpaired.append(str(pred))
    if unpaired:
        _pair_items(tally, Counter(map(str, compress(column.gold, (codes == UNFOUND).tolist()))), unpaired)
    return tally


def _pair_items(tally: Tally, unfound: Counter[str], invented: list[str]) -> None:
    """Items of a list of scalars are never misread, so pair those that differ by a first or last word."""
    tally.answered += min(len(invented), unfound.total())
    shortened = {short: gold for gold in unfound for short in _without_a_word(gold)}
    for pred in invented:
        for gold in (*_without_a_word(pred), shortened.get(pred, "")):
            if unfound[gold] > 0:
                unfound[gold] -= 1
                tally.misread[gold, pred] += 1
                break


def _without_a_word(text: str) -> tuple[str, str]:
    return text.partition(" ")[2], text.rpartition(" ")[0]


def _folded(value: Any) -> Any:
    return value.strip().casefold() if type(value) is str else boolean_as_text(value)
