"""The analysis that discovers which fields hold class labels, and profiles them. The report shows these."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from goldleaf.datasets.document import Document
from goldleaf.evaluation.analysis import Analysis
from goldleaf.evaluation.documents import ScoredDocument
from goldleaf.evaluation.grade import Grade
from goldleaf.evaluation.known_schemas import known_schema
from goldleaf.evaluation.profiles.profile import Profile, relevant_tallies
from goldleaf.evaluation.profiles.tallies import BLANK, Answers, FieldQuery, FieldTally, is_value, table_of
from goldleaf.scoring.schema.schemas import schema_fields, value_fields
from goldleaf.scoring.verdicts.records import Column

_MAX_LABELS = 20
_MAX_LABEL_LENGTH = 40
_MIN_REPEATS = 3
"""How often gold must use each label, on average. In a small data set, every field has few values."""


class LabelTallies(NamedTuple):
    """One document's tallies by field. A field that clearly holds no labels has None."""

    tallies: dict[str, FieldTally | None]
    has_schema: bool
    failed: bool
    withheld: bool

    def absent(self, in_array: bool) -> FieldTally:
        """What `Answers.tally` would give for a field that this document does not mention."""
        pairs = {} if self.has_schema or in_array else {BLANK: 1}
        return FieldTally(pairs, False if self.has_schema else None, self.failed, self.withheld)


class _Labels:
    """Gold's labels by field, over some documents. A field that these rule out is ruled out for all."""

    def __init__(self) -> None:
        self.by_field: dict[str, set[str]] = {}
        self.dropped: set[str] = set()

    def add(self, field: str, tally: FieldTally | None) -> None:
        labels = self.by_field.setdefault(field, set())
        if tally:
            labels.update(str(gold).casefold() for gold, _, _ in tally.pairs if is_value(gold))
        if tally is None or len(labels) > _MAX_LABELS:
            self.dropped.add(field)


def _inspect(seen: _Labels, scored: ScoredDocument) -> LabelTallies:
    """`seen` covers the documents that this worker has inspected, so that it tallies few fields in vain."""
    answers, schema = Answers(scored), scored.loaded.schema
    expected = (
        value_fields(scored.loaded.gold) if schema is None else known_schema(schema).once(schema_fields)
    )
    tallies: dict[str, FieldTally | None] = {}
    for field in dict.fromkeys((*answers.columns, *expected)):
        column = answers.columns.get(field)
        if field in seen.dropped or not (column is None or _may_be_labels(column)):
            tallies[field] = None
        else:
            tallies[field] = answers.tally(FieldQuery(field))
        seen.add(field, tallies[field])
    return LabelTallies(tallies, schema is not None, answers.failed, answers.withheld)


def _may_be_labels(column: Column) -> bool:
    if len(column) > _MAX_LABELS and len(set(column.gold_keys.tolist())) > _MAX_LABELS + 1:
        return False
    return all(
        len(each) <= _MAX_LABEL_LENGTH if isinstance(each, str) else each is None or isinstance(each, bool)
        for each in set(column.gold)
    )


class LabelAnalysis(Analysis[LabelTallies, list[Profile]]):
    """Profiles each field whose gold is a few repeated labels, for one system, in order of points lost."""

    def __init__(self) -> None:
        self.inspect = partial(_inspect, _Labels())
        self._documents: list[tuple[Document, LabelTallies]] = []
        self._tallies: dict[str, dict[str, FieldTally]] = {}
        self._labels = _Labels()

    def add(self, document: Document, found: LabelTallies) -> None:
        self._documents.append((document, found._replace(tallies={})))
        for field, tally in found.tallies.items():
            if field not in self._labels.dropped:
                self._labels.add(field, tally)
                if tally and field not in self._labels.dropped:
                    self._tallies.setdefault(field, {})[document.id] = tally
                else:
                    self._tallies.pop(field, None)

    def result(self, grades: Sequence[Grade]) -> list[Profile]:
        profiles = []
        for field, tallies in self._tallies.items():
            labels = len(self._labels.by_field[field])
            uses = sum(n for each in tallies.values() for pair, n in each.pairs.items() if is_value(pair[0]))
            if labels > 1 and uses >= _MIN_REPEATS * labels:
                in_array = bool(table_of(field))
                everywhere = [
                    (document, tallies.get(document.id) or found.absent(in_array))
                    for document, found in self._documents
                ]
                kept = relevant_tallies(everywhere)
                profiles.append(Profile(FieldQuery(field), grades[0].rules, kept, len(everywhere)))
        return sorted(profiles, key=lambda profile: (-profile.loss.points, profile.field))
