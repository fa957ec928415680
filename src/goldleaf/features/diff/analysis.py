"""The `diff` function, and the analysis that compares two systems document by document."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Unpack

from goldleaf.common.keywords import expand_options
from goldleaf.datasets.document import Document
from goldleaf.datasets.inputs import RulesLike
from goldleaf.evaluation.analysis import Analysis
from goldleaf.evaluation.documents import ScoredDocument
from goldleaf.evaluation.engine import Evaluation
from goldleaf.evaluation.grade import Grade
from goldleaf.evaluation.losses import FAILED, document_losses, is_under, is_withheld, unknown_field
from goldleaf.evaluation.metric import MetricNames, find_metrics
from goldleaf.evaluation.naming import as_runs
from goldleaf.evaluation.options import Options, work
from goldleaf.evaluation.pattern_check import fields_of
from goldleaf.features.diff.changes import (
    BLANK_TO_WRONG,
    BROKEN,
    CHANGES,
    FIXED,
    STILL_WRONG,
    WRONG_TO_BLANK,
    Change,
    changes_between,
    sample_changes,
)
from goldleaf.features.diff.result import MAX_ROWS, ChangeCounts, ChangedValue, Diff, DocumentDiff, FieldDiff
from goldleaf.render.output import Out, Output
from goldleaf.scoring.result import Score
from goldleaf.scoring.verdicts.counts import MATCHED, MISREAD, UNFOUND

MAX_VALUES = 1_000
_MIN_PER_DOCUMENT = 25
_Place = tuple[int, float, str]
"""A value's rank in its document, and that document's priority and id."""
_OPPOSITE = dict(zip(CHANGES, (BROKEN, FIXED, STILL_WRONG, WRONG_TO_BLANK, BLANK_TO_WRONG), strict=True))


@expand_options
def diff(
    old: Any,
    new: Any,
    dataset: Any = None,
    rules: RulesLike = None,
    *,
    metric: MetricNames = None,
    field: str | None = None,
    max_values: int | None = MAX_VALUES,
    max_rows: int = MAX_ROWS,
    all: bool = False,
    format: str | None = None,
    out: Out = None,
    **options: Unpack[Options],
) -> Diff:
    """Find the values that the new system fixed, broke and left wrong, and test the difference in accuracy.

    Rows that only moved are not a change. An invented value is broken when it appears and fixed when it
    disappears. A wrong value in place of a blank is its own kind of regression, `blank_to_wrong`. A failed
    prediction scores 0 and leaves every value blank.

    A list holds several runs of one system. Its score is their mean, and its values are the first run's.

    `field` narrows the counts to a field, everything under it, or a pattern. All values are counted, but
    only `max_values` of each kind are kept (None keeps all), and each table shows up to `max_rows` rows.
    `all` lifts both limits. Each `metric` is compared and tested too. The
    other arguments are as for `leaderboard`.
    """
    names = ["old", "new"] if isinstance(old, Mapping) and isinstance(new, Mapping) else None
    metrics = find_metrics(metric)
    with Output(Diff, format, out) as output:
        evaluation = Evaluation.open([as_runs(old), as_runs(new)], dataset, rules, options, names)
        output.check(evaluation, rules)
        kept = None if all else max_values
        per_document = kept and min(kept, max(_MIN_PER_DOCUMENT, kept // len(evaluation.dataset)))
        result = evaluation.analyse(DiffAnalysis(kept, per_document, field), metrics=metrics, **work(options))
        return output.save(replace(result, max_rows=None if all else max_rows))


class DocumentChanges(NamedTuple):
    """What a worker finds in one document."""

    counts: dict[str, ChangeCounts]
    points: dict[str, float]
    """By field, the points that the new system gains."""
    values: dict[str, list[Change]]
    known_fields: Sequence[str] = ()
    """The document's fields, if the user named one, to check its spelling."""

    def reversed(self) -> "DocumentChanges":
        """From the new system to the old. It holds only if neither prediction failed or is empty."""
        counts = {
            field: ChangeCounts(**{_OPPOSITE[kind]: count for kind, count in zip(CHANGES, each, strict=True)})
            for field, each in self.counts.items()
        }
        values = {
            _OPPOSITE[kind]: [Change(_OPPOSITE[kind], each.new, each.old) for each in changes]
            for kind, changes in self.values.items()
        }
        return DocumentChanges(counts, {field: -points for field, points in self.points.items()}, values)


def _priority(points: Mapping[str, float]) -> float:
    """Lowest for the document that changed most."""
    return -abs(sum(points.values()))


class _Contenders:
    """The places of the best values that one worker has seen, in the order of `DiffAnalysis._trim`.

    A value that is not among a worker's best is not among the best of all, so its record is never made.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._places: dict[str, set[_Place]] = {kind: set() for kind in CHANGES}
        self._last: dict[str, _Place] = {}

    def admit(self, priority: float, id: str, kind: str, count: int) -> int:
        """How many of a document's first `count` values of this kind may yet be kept."""
        places, last = ((rank, priority, id) for rank in range(count)), self._last.get(kind)
        self._places[kind].update(admitted := [each for each in places if last is None or each <= last])
        if len(self._places[kind]) > 1.25 * self._size:
            best = sorted(self._places[kind])[: self._size]
            self._places[kind], self._last[kind] = set(best), best[-1]
        return len(admitted)


def _compare_attempts(
    max_values: int | None, field: str | None, contenders: _Contenders | None, scored: ScoredDocument
) -> DocumentChanges:
    """Compare a document's two attempts, keeping up to `max_values` values of each kind."""
    old, new = (attempt.score for attempt in scored.attempts)
    return _compare(max_values, field, scored, old, new, contenders)


def _compare_both_ways(
    max_values: int, contenders: _Contenders, scored: ScoredDocument
) -> tuple[DocumentChanges, DocumentChanges]:
    old, new = (attempt.score for attempt in scored.attempts)
    if any(score is None or is_withheld(score) for score in (old, new)):  # Giving no answer fixes nothing.
        return _compare(max_values, None, scored, old, new), _compare(max_values, None, scored, new, old)
    forward = _compare(max_values, None, scored, old, new, contenders)
    return forward, forward.reversed()


def _compare(
    max_values: int | None,
    field: str | None,
    scored: ScoredDocument,
    old: Score | None,
    new: Score | None,
    contenders: _Contenders | None = None,
) -> DocumentChanges:
    scores = [score for score in (old, new) if score is not None]
    known = {column.field for score in scores for column in score.columns} if field else set()
    if old is None or new is None:
        found = _with_a_failure(scores[0] if scores else scored.unanswered, old is None, new is None, field)
    else:
        chosen = {each for each in known if field and is_under(field, each)}
        fields = [each for each in changes_between(old, new) if not field or each.field in chosen]
        if is_withheld(new):
            fields = [each.without_fixes() for each in fields]
        points: dict[str, float] = defaultdict(float)
        for sign, score in ((1, old), (-1, new)):
            for loss in document_losses(score):
                if not field or loss.field in chosen:
                    points[loss.field] += sign * loss.points
        counts = {each.field: ChangeCounts(*each.counts) for each in fields}
        room = partial(contenders.admit, _priority(points), scored.document.id) if contenders else None
        found = DocumentChanges(counts, points, sample_changes(fields, max_values, room))
    return found._replace(known_fields=[*known, *fields_of(scored.loaded)]) if field else found


def _with_a_failure(other: Score, old_failed: bool, new_failed: bool, field: str | None) -> DocumentChanges:
    """The values of the `other` score all count under the field `(failed)`, and none is listed."""
    columns = [each for each in other.columns if not field or is_under(field, each.field)]
    right, misread, unfound = (
        sum(column.counts[code] for column in columns) for code in (MATCHED, MISREAD, UNFOUND)
    )
    invented = sum(map(len, columns)) - right - misread - unfound
    if new_failed:  # The invented values are gone, but failing does not count as a fix.
        counts = ChangeCounts(broken=right, still_wrong=unfound, wrong_to_blank=misread + invented)
    else:
        counts = ChangeCounts(fixed=right, broken=invented, still_wrong=unfound, blank_to_wrong=misread)
    weight = sum(column.counts[MATCHED] * column.weight for column in columns)
    share = weight / (other.counts.weighted.total or 1) if field else other.accuracy
    return DocumentChanges({FAILED: counts}, {FAILED: 100 * share * (old_failed - new_failed)}, {})


class DiffAnalysis(Analysis[DocumentChanges, Diff]):
    """Compares two systems, the old one first. Among more, choose them with `on(old, new)`."""

    def __init__(self, max_values: int | None, per_document: int | None, field: str | None = None) -> None:
        """Keeps up to `max_values` values of each kind in all, and `per_document` from one document."""
        self.inspect = partial(
            _compare_attempts, per_document, field, _Contenders(max_values) if max_values else None
        )
        self._max_values, self._field = max_values, field
        self._by_document: dict[str, ChangeCounts] = {}
        self._by_field: dict[str, ChangeCounts] = defaultdict(ChangeCounts)
        self._points: dict[str, float] = defaultdict(float)
        self._changed_documents: Counter[str] = Counter()
        self._values: dict[str, list[tuple[int, float, str, Change]]] = {kind: [] for kind in CHANGES}
        self._known_fields: set[str] = set()

    def add(self, document: Document, changes: DocumentChanges) -> None:
        self._by_document[document.id] = ChangeCounts.total(changes.counts.values())
        self._known_fields.update(changes.known_fields)
        for field, counts in changes.counts.items():
            self._by_field[field] = ChangeCounts.total([self._by_field[field], counts])
            self._changed_documents[field] += bool(counts.changed)
        for field, points in changes.points.items():
            self._points[field] += points
        priority = _priority(changes.points)
        for kind, values in changes.values.items():
            kept = self._values[kind]
            kept += [(rank, priority, document.id, change) for rank, change in enumerate(values)]
            if self._max_values is not None and len(kept) > 2 * self._max_values:
                self._trim(kind)

    def result(self, grades: Sequence[Grade]) -> Diff:
        old, new = grades
        if self._field and not any(is_under(self._field, each) for each in self._known_fields):
            raise unknown_field(self._field, self._known_fields, new.dataset.name)
        documents = [
            DocumentDiff(before, after, self._by_document[after.id])
            for before, after in zip(old.per_document, new.per_document, strict=True)
        ]
        documents.sort(key=lambda each: (each.difference, -each.tally.regressions))
        share = 1 / (100 * len(documents))
        fields = [
            FieldDiff(field, round(share * points, 12), self._by_field[field], self._changed_documents[field])
            for field, points in self._points.items()
        ]
        fields.sort(key=lambda each: (each.difference, -each.tally.regressions, each.field))
        values = {kind: [ChangedValue(id, change) for *_, id, change in self._trim(kind)] for kind in CHANGES}
        return Diff(old, new, documents, fields, values, self._field)

    def _trim(self, kind: str) -> list[tuple[int, float, str, Change]]:
        """Keep every document's first value before any second one, the most changed document first."""
        self._values[kind] = sorted(self._values[kind], key=lambda entry: entry[:3])[: self._max_values]
        return self._values[kind]


class TwoWayDiffAnalysis(Analysis[tuple[DocumentChanges, DocumentChanges], tuple[Diff, Diff]]):
    """The diff from the first system to the second, and the one back, for the work of one."""

    def __init__(self, max_values: int, per_document: int) -> None:
        self.inspect = partial(_compare_both_ways, per_document, _Contenders(max_values))
        self._forward, self._back = (DiffAnalysis(max_values, per_document) for _ in range(2))

    def add(self, document: Document, changes: tuple[DocumentChanges, DocumentChanges]) -> None:
        self._forward.add(document, changes[0])
        self._back.add(document, changes[1])

    def result(self, grades: Sequence[Grade]) -> tuple[Diff, Diff]:
        return self._forward.result(grades), self._back.result(grades[::-1])
