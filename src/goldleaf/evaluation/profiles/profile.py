"""`Profile`, one system's figures at one field, and the analysis that computes it."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from typing import Any

from goldleaf.common.collector import collector_paused
from goldleaf.common.errors import GoldleafError
from goldleaf.datasets.dataset import Dataset
from goldleaf.datasets.document import Document
from goldleaf.evaluation.analysis import Analysis
from goldleaf.evaluation.grade import Grade
from goldleaf.evaluation.losses import NO_VERDICTS, Loss, as_field, unknown_field
from goldleaf.evaluation.pattern_check import fields_of
from goldleaf.evaluation.profiles.calibration import PRECISION, Calibration
from goldleaf.evaluation.profiles.classes import Classes, ClassNames
from goldleaf.evaluation.profiles.refusals import REFUSAL_COUNTS, Refusals
from goldleaf.evaluation.profiles.tallies import (
    FieldQuery,
    FieldTally,
    Mark,
    Pair,
    capped,
    inspect_answers,
    weight_of,
)
from goldleaf.evaluation.proportions import share, terms_interval
from goldleaf.evaluation.sampling import group_sums
from goldleaf.evaluation.statistics import CONFIDENCE, Interval
from goldleaf.scoring.paths import parse_path
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.verdicts.counts import MATCHED

FIELD_RATIOS = ("accuracy", "precision", "recall", "f1", "refusal_rate")
_MAX_CLASSES, _MAX_CONFUSIONS = 10_000, 1_000

Tallied = tuple[Document, FieldTally]


def field_query(field: str, refusals: str | Iterable[str] | None, rules: Rules) -> FieldQuery:
    """The query for a field and its refusal labels as the user wrote them."""
    labels = [refusals] if isinstance(refusals, str) else map(str, refusals or ())
    query = FieldQuery(as_field(field), tuple(dict.fromkeys(label for label in labels if label.strip())))
    if rules.at(parse_path(query.field)).ignore:
        raise GoldleafError(f"The rules ignore {query.field}, so it has no figures. Drop that rule.")
    return query


def no_such_field(field: str, dataset: Dataset) -> GoldleafError:
    """The error for a field that no document has. To suggest another, it reads all gold again."""
    return unknown_field(field, dataset_fields(dataset), dataset.title)


def dataset_fields(dataset: Dataset) -> set[str]:
    """The fields that any gold holds or any schema declares."""
    known: set[str] = set()
    with collector_paused():
        for document in dataset:
            with suppress(GoldleafError):
                known.update(fields_of(document.load()))
    return known


def relevant_tallies(tallies: Sequence[Tallied]) -> list[Tallied]:
    """The tallies of the documents that have the field or a prediction for it, in order of id.

    Without a schema, gold may omit a blank field, so a document has it if any in its suite does.
    """
    suites = {document.suite for document, tally in tallies if tally.asked}
    kept = []
    for document, tally in tallies:
        asked = bool(tally.asked or (tally.asked is None and document.suite in suites))
        if any(tally.counts) or (asked and (tally.asked or tally.pairs or tally.withheld)):
            # If no document has the field, every value is invented, and each counts where it occurs.
            kept.append((document, _marked(tally, asked or not suites)))
    return sorted(kept, key=lambda each: each[0].id)


def _marked(tally: FieldTally, asked: bool) -> FieldTally:
    """Mark the values of a document that does not have the field, and the places of one that is withheld."""
    pairs: Counter[Pair] = Counter()
    if not asked:
        for (_, pred, _), count in tally.pairs.items():
            if pred is not None:
                pairs[Mark.UNASKED, pred, False] += count
        return tally._replace(pairs=pairs, weight=0)
    if not tally.withheld:
        return tally._replace(weight=weight_of(tally.pairs))
    # Where gold's table is empty, an answer could still have gone wrong by inventing rows.
    for (gold, _, _), count in tally.pairs.items() or [((Mark.NO_PLACE, None, False), 1)]:
        pairs[gold, Mark.WITHHELD, False] += count
    return tally._replace(pairs=pairs, weight=weight_of(pairs))


def _term(metric: str, tally: FieldTally, refusals: Refusals) -> tuple[float, float]:
    """A document's numerator and denominator. In accuracy and F1, a withheld one gets the worst possible."""
    if metric == "precision":
        return refusals.right, refusals.answered
    if metric == "recall":
        return refusals.right, refusals.answerable
    if metric == "refusal_rate":
        return refusals.refused, refusals.places
    if metric == "accuracy":
        numerator, denominator, weight = tally.counts[MATCHED], sum(tally.counts), tally.weight
    else:
        numerator, denominator = 2 * refusals.right, refusals.answered + refusals.answerable
        weight = tally.weight + refusals.answerable
    return (0, weight) if tally.withheld else capped(weight, numerator, denominator, denominator)


class Profile:
    """One system's figures at one field. A ratio with a zero denominator is None."""

    def __init__(
        self,
        query: FieldQuery,
        rules: Rules,
        tallies: Sequence[Tallied],
        graded: int,
        naming: Callable[[], ClassNames] | None = None,
    ) -> None:
        """`tallies` are the `relevant_tallies` of `graded` documents. Profiles may share class names."""
        self.query, self.field, self.tallies = query, query.field, tallies
        self._rules, self._graded, self._naming = rules, graded, naming

    @property
    def documents(self) -> int:
        return len(self.tallies)

    @property
    def failed(self) -> int:
        """Documents without a usable prediction."""
        return sum(tally.failed for _, tally in self.tallies)

    @property
    def withheld(self) -> int:
        """Documents whose prediction failed or is empty. They get every place wrong."""
        return sum(tally.withheld for _, tally in self.tallies)

    @property
    def invented(self) -> int:
        """The values in invented rows. They count as wrong answers."""
        return sum(tally.invented for _, tally in self.tallies)

    @cached_property
    def loss(self) -> Loss:
        """The points of accuracy that it costs, and its verdicts. A failed document's gold is unfound."""
        counts = zip(NO_VERDICTS, *(tally.counts for _, tally in self.tallies), strict=True)
        points = math.fsum(tally.points for _, tally in self.tallies) / max(self._graded, 1)
        return Loss(self.field, points, tuple(map(sum, counts)))

    @cached_property
    def refusals(self) -> Refusals:
        return Refusals.summed(self._refusals)

    @cached_property
    def _refusals(self) -> list[Refusals]:
        return [Refusals.of(tally.pairs) for _, tally in self.tallies]

    @cached_property
    def classes(self) -> Classes:
        tallies = [tally for _, tally in self.tallies]
        with collector_paused():
            naming = self._naming() if self._naming else ClassNames(self.query, self._rules, tallies)
            return Classes(naming, [tally.pairs for tally in tallies], self._groups)

    @cached_property
    def calibration(self) -> Calibration | None:
        """None if no predicted value carries a confidence."""
        confidences = list(chain.from_iterable(tally.confidences for _, tally in self.tallies))
        right = list(chain.from_iterable(tally.confirmed for _, tally in self.tallies))
        sizes = [len(tally.confirmed) for _, tally in self.tallies]
        return Calibration(confidences, right, self.refusals.answered, sizes, self._groups) if right else None

    @property
    def warnings(self) -> list[str]:
        if not self.query.refusals or any(tally.refusal_labels for _, tally in self.tallies):
            return []
        labels = " or ".join(map(repr, self.query.refusals))
        return [f"No value of {self.field} reads as the refusal {labels}. Check its spelling."]

    def terms(self, metric: str) -> list[tuple[float, float]]:
        """Each document's numerator and denominator in one of `FIELD_RATIOS`."""
        both = zip(self.tallies, self._refusals, strict=True)
        return [_term(metric, tally, refusals) for (_, tally), refusals in both]

    def ratio(self, metric: str) -> float | None:
        terms = self.terms(metric)
        return share(sum(numerator for numerator, _ in terms), sum(denominator for _, denominator in terms))

    def interval(self, metric: str, confidence: float = CONFIDENCE) -> Interval | None:
        """The interval over documents or their groups, since the rows of one document fail together."""
        sums = group_sums(self.terms(metric), self._groups).tolist()
        return terms_interval(Counter(map(tuple, sums)), confidence)

    @cached_property
    def _groups(self) -> list[str | None]:
        return [document.group for document, _ in self.tallies]

    def to_dict(self, confidence: float = CONFIDENCE, precision: float = PRECISION) -> dict[str, Any]:
        intervals = {metric: self.interval(metric, confidence) for metric in FIELD_RATIOS}
        labels = self.classes.commonest(_MAX_CLASSES)
        return {
            **self.loss.to_dict(),
            **{name: getattr(self, name) for name in ("documents", "failed", "withheld", "invented")},
            **{metric: self.ratio(metric) for metric in FIELD_RATIOS},
            **{name: getattr(self.refusals, name) for name in REFUSAL_COUNTS},
            "refusal_labels": list(self.query.refusals),
            "confidence": confidence,
            "intervals": {metric: interval and list(interval) for metric, interval in intervals.items()},
            "class_count": len(self.classes),
            "classes": {label: self.classes[label].to_dict(confidence) for label in labels},
            "matrix": self.classes.matrix()._asdict(),
            "confusions": [each.to_dict() for each in self.classes.confusions[:_MAX_CONFUSIONS]],
            "calibration": self.calibration and self.calibration.to_dict(precision),
        }

    def __repr__(self) -> str:
        return f"<Profile of {self.field}: {self.refusals.right:,} right in {self.refusals.places:,} places>"


class ProfileAnalysis(Analysis[list[list[FieldTally]], Profile]):
    """Profiles one field for one system."""

    def __init__(self, query: FieldQuery) -> None:
        self.inspect = partial(inspect_answers, [query])
        self._query = query
        self._tallies: list[Tallied] = []

    def add(self, document: Document, tallies: list[list[FieldTally]]) -> None:
        self._tallies.append((document, tallies[0][0]))

    def result(self, grades: Sequence[Grade]) -> Profile:
        return Profile(self._query, grades[0].rules, relevant_tallies(self._tallies), grades[0].documents)
