"""Which whole documents can skip review: those whose critical values all have a high enough confidence."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.datasets.dataset import Dataset
from goldleaf.datasets.document import Document
from goldleaf.evaluation.analysis import Analysis
from goldleaf.evaluation.document_grade import DocumentGrade
from goldleaf.evaluation.documents import ScoredDocument, ScoredPrediction
from goldleaf.evaluation.grade import Grade
from goldleaf.evaluation.losses import is_under, unknown_field
from goldleaf.evaluation.metric import Metric, Term
from goldleaf.evaluation.pattern_check import fields_of
from goldleaf.evaluation.profiles.calibration import NOTHING, PRECISION, Calibration, Cut, least_sample
from goldleaf.evaluation.profiles.tallies import confidences_of
from goldleaf.evaluation.proportions import terms_interval
from goldleaf.evaluation.sampling import group_numbers, group_sums
from goldleaf.evaluation.statistics import CONFIDENCE, Interval
from goldleaf.evaluation.summary import Summary
from goldleaf.scoring.paths import parse_path
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.verdicts.counts import MATCHED

STRAIGHT_THROUGH = "straight_through"

Critical = tuple[str, ...]
"""Fields or patterns. If there are none, every field is critical."""


def critical_fields(given: str | Iterable[str] | None) -> Critical:
    return tuple(dict.fromkeys([given] if isinstance(given, str) else given or ()))


def check_critical(critical: Critical, dataset: Dataset, rules: Rules) -> None:
    """Refuse a name that fits no scored field, since errors there would go unseen."""
    known: set[str] = set()
    unfit = list(critical)
    for document in dataset:
        if not unfit:
            return
        with suppress(GoldleafError):  # Grading reports bad gold.
            new = set(fields_of(document.load())) - known
            known |= new
            scored = [field for field in new if not rules.at(parse_path(field)).ignore]
            unfit = [name for name in unfit if not any(is_under(name, field) for field in scored)]
    if unfit and any(is_under(unfit[0], field) for field in known):
        raise GoldleafError(f"The rules ignore {unfit[0]}, so it cannot be critical. Drop that rule.")
    if unfit:
        raise unknown_field(unfit[0], known, dataset.title)


@cache
def _is_critical(critical: Critical, field: str) -> bool:
    return not critical or any(is_under(name, field) for name in critical)


def _judge(critical: Critical, scored: ScoredDocument, attempt: ScoredPrediction) -> Term:
    """A document's confidence, and whether its critical fields are all right.

    The confidence is the least among its critical values, or None if any lacks one or there are none. It
    must not depend on gold, which new documents lack, so a value that was left out does not lower it.
    """
    if (score := attempt.score) is None:
        return None, False
    columns = [column for column in score.columns if _is_critical(critical, column.field)]
    right = all(column.counts[MATCHED] == len(column) for column in columns)
    stated: list[float] = []
    for column in columns if score.evidence else ():
        confidences, _ = confidences_of(score, column, column.pred, [True] * len(column))
        if len(confidences) < sum(value is not None for value in column.pred):
            return None, right
        stated += confidences
    return min(stated, default=None), right


@dataclass(frozen=True)
class Review:
    """What accepting whole documents unread would do. Those without a confidence are always reviewed."""

    critical: Critical
    judged: Sequence[Term]
    """Each document's confidence, and whether its critical fields are all right."""
    precision: float = PRECISION
    """The share of accepted documents that must be right."""
    confidence: float = CONFIDENCE
    """The chance with which the threshold keeps that promise."""
    groups: Sequence[str | None] = ()
    """Each document's group, such as its template."""

    @cached_property
    def calibration(self) -> Calibration | None:
        """Over documents. None if no document has a confidence."""
        known = [(level, bool(right)) for level, right in self.judged if level is not None]
        levels, right = [level for level, _ in known], [right for _, right in known]
        groups = [
            group for group, (level, _) in zip(self.groups, self.judged, strict=False) if level is not None
        ]
        return Calibration(levels, right, len(self.judged), groups=groups) if known else None

    @cached_property
    def cut(self) -> Cut:
        return self.calibration.guaranteed(self.precision, self.confidence) if self.calibration else NOTHING

    @property
    def grouped(self) -> bool:
        return len(set(group_numbers(self.groups))) < len(self.groups)

    def _interval(self) -> Interval | None:
        """Of the share that passes."""
        least = self.cut.threshold
        terms = [(level is not None and least is not None and level >= least, 1) for level, _ in self.judged]
        return terms_interval(Counter(map(tuple, group_sums(terms, self.groups).tolist())), self.confidence)

    def to_dict(self) -> dict[str, Any]:
        documents, calibration = len(self.judged), self.calibration
        passed = round(self.cut.coverage * documents)
        interval = self._interval() if passed else None
        return {
            "critical": list(self.critical),
            "precision": self.precision,
            "confidence": self.confidence,
            "grouped": self.grouped,
            "documents": documents,
            "right": sum(bool(right) for _, right in self.judged),
            "with_confidence": calibration.values if calibration else 0,
            **self.cut._asdict(),
            "passed": passed,
            "interval": interval and list(interval),
            "least_documents": least_sample(self.precision, 1 - self.confidence),
            "curve": [each._asdict() for each in calibration.curve()] if calibration else [],
        }


class ReviewAnalysis(Analysis[Term, Review]):
    def __init__(self, critical: Critical, precision: float, confidence: float) -> None:
        self.inspect = partial(_inspect, critical)
        self._judged: list[Term] = []
        self._groups: list[str | None] = []
        self._review = partial(Review, critical, self._judged, precision, confidence, self._groups)

    def add(self, document: Document, judged: Term) -> None:
        self._judged.append(judged)
        self._groups.append(document.group)

    def result(self, grades: Sequence[Grade]) -> Review:
        return self._review()


def _inspect(critical: Critical, scored: ScoredDocument) -> Term:
    return _judge(critical, scored, scored.attempts[0])


def straight_through(
    critical: Critical = (), precision: float = PRECISION, confidence: float = CONFIDENCE
) -> Metric:
    """The share of documents that can skip review. One that failed cannot."""
    name = f"{STRAIGHT_THROUGH} of {', '.join(critical)}" if critical else STRAIGHT_THROUGH
    share = partial(_share, name, precision, confidence)
    return Metric(name, _one, partial(_judge, critical), share, interval=None, silence_can_improve=False)


def _one(document: DocumentGrade) -> Term:
    return 1, 1


def _share(name: str, precision: float, confidence: float, summary: Summary) -> float:
    judged = [document.measured[name] for document in summary.per_document]
    groups = [document.group for document in summary.per_document]
    return Review((), judged, precision, confidence, groups).cut.coverage
