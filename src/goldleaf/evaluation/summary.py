"""`Summary`, the figures of a group of graded documents."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from statistics import stdev
from typing import Any

import numpy as np

from goldleaf.evaluation.document_grade import MEANS, DocumentGrade, mean_of
from goldleaf.evaluation.metric import SHARES, STANDARD_METRICS, Metric, Term, find_metric
from goldleaf.evaluation.sampling import Sample
from goldleaf.evaluation.statistics import CONFIDENCE, Interval, Paired, compare, sample_interval
from goldleaf.render.text import decimal
from goldleaf.scoring.verdicts.counts import VERDICTS


class Summary:
    """The figures of a group of graded documents. An undefined figure is None.

    Accuracy, recall, F1 and the verdict rates are means over all the documents, and a missing, failed or
    empty answer counts 0. Only precision leaves out a document for which the system stated nothing. With
    several runs, each figure is the mean of theirs, and `failed` counts the documents that any run failed.
    """

    by_suite = False
    """Whether every ratio is the mean of the suites' values."""

    def __init__(self, per_document: Sequence[DocumentGrade], extra_metrics: Sequence[Metric] = ()) -> None:
        self.per_document, self.extra_metrics = per_document, extra_metrics
        self._samples: dict[str, Sample] = {}

    @property
    def runs(self) -> Sequence["Summary"]:
        """A summary of each run. Where data sets were run unequally often, the fewer runs are reused."""
        return self._runs or [self]

    @cached_property
    def _runs(self) -> list["Summary"]:
        runs = []
        for run in range(max((len(each.runs) for each in self.per_document), default=0)):
            results = [each.runs[run % len(each.runs)] if each.runs else each for each in self.per_document]
            runs.append(Summary(results, self.extra_metrics))
            runs[-1].by_suite = self.by_suite
        return runs

    def run_sd(self, name: str | Metric = "accuracy") -> float | None:
        """The sample standard deviation of the runs' values, or None unless two have one."""
        values = [value for run in self.runs if (value := run.value(name)) is not None]
        return stdev(values) if len(values) > 1 else None

    @cached_property
    def groups(self) -> int:
        """How many independent draws the documents are: each group is one, and so is each lone document."""
        named = [each.group for each in self.per_document if each.group]
        return self.documents - len(named) + len(set(named))

    @cached_property
    def metrics(self) -> dict[str, float | None]:
        """The value of each extra metric that was asked for."""
        return {metric.name: self.value(metric) for metric in self.extra_metrics}

    def metric(self, name: str | Metric) -> Metric:
        """Look a metric up, first among those that were asked for."""
        return next((each for each in self.extra_metrics if each.name == name), None) or find_metric(name)

    def value(self, name: str | Metric) -> float | None:
        """The value of any metric."""
        metric = self.metric(name)
        if metric.aggregate and len(self.runs) > 1:
            return mean_of(list(map(metric.aggregate, self.runs)))
        return metric.aggregate(self) if metric.aggregate else self.ratio(metric)

    def unit(self, metric: Metric) -> str | None:
        """What to write after the metric's value, if anything."""
        return self.cost_unit if metric.unit == "cost" else "s" if metric.unit == "seconds" else None

    def sample(self, name: str | Metric) -> Sample:
        """The terms of the documents that count in a metric. A copy goes by its original's id."""
        metric = self.metric(name)
        if metric.name not in self._samples:
            self._samples[metric.name] = self._sample(metric)
        return self._samples[metric.name]

    def _sample(self, metric: Metric) -> Sample:
        if self._is_by_suite(metric):
            return Sample.of_parts([suite.sample(metric) for suite in self.suites.values()])
        if len(self.runs) > 1 and not (metric.unit == "cost" and len(self._cost_units) > 1):
            return Sample.of_runs([run._sample(metric) for run in self.runs])
        terms = {
            document.original_id: (numerator, denominator)
            for document, (numerator, denominator) in zip(
                self.per_document, self._terms(metric), strict=False
            )
            if numerator is not None and denominator
        }
        return Sample(terms, {each.original_id: each.group for each in self.per_document if each.group})

    def _is_by_suite(self, metric: Metric) -> bool:
        return (metric.by_suite or (self.by_suite and metric.is_ratio)) and len(self.suites) > 1

    def terms(self, name: str | Metric) -> tuple[list[float], list[float]]:
        """The numerators and the denominators of the documents that count in a metric."""
        metric = self.metric(name)
        is_plain = len(self.runs) == 1 and not self._is_by_suite(metric)
        terms = self._terms(metric) if is_plain else self._sample(metric).terms.values()
        kept: list[Any] = [term for term in terms if term[0] is not None and term[1]]
        return [term[0] for term in kept], [term[1] for term in kept]

    def _terms(self, name: str | Metric) -> list[Term]:
        metric = self.metric(name)
        if metric.is_ratio and metric is STANDARD_METRICS.get(metric.name):
            documents, indices = self._by_counts
            return list(map(metric.terms(documents).__getitem__, indices))
        return [] if metric.unit == "cost" and len(self._cost_units) > 1 else metric.terms(self.per_document)

    @cached_property
    def _by_counts(self) -> tuple[list[DocumentGrade], list[int]]:
        """A document for each distinct result, and every document's index among those.

        A standard ratio reads only the counts, and small documents have few distinct ones.
        """
        keys = [id(each) if each.runs else (each.counts, each.error is None) for each in self.per_document]
        distinct = dict(zip(keys, self.per_document, strict=True))
        indices = {key: index for index, key in enumerate(distinct)}
        return list(distinct.values()), list(map(indices.__getitem__, keys))

    def ratio(self, name: str | Metric) -> float | None:
        numerators, denominators = self.terms(name)
        return math.fsum(numerators) / math.fsum(denominators) if denominators else None

    def ratio_interval(self, name: str | Metric, confidence: float = CONFIDENCE) -> Interval | None:
        metric = self.metric(name)
        if metric.interval is None or not (sample := self.sample(metric)).terms:
            return None
        return sample_interval(sample, confidence, metric.bounds, metric.interval)

    def lead_over(self, other: "Summary", name: str | Metric = "accuracy") -> Paired | None:
        """The paired test of how much better this is than `other`, whichever way the metric runs.

        None if the metric has no interval, is undefined for either, or is a cost in different units.
        """
        metric = self.metric(name)
        ours, theirs = self.sample(metric), other.sample(metric)
        if not (
            metric.has_interval and ours.terms and theirs.terms and self.unit(metric) == other.unit(metric)
        ):
            return None
        first, second = (theirs, ours) if metric.lower_is_better else (ours, theirs)
        return compare(first, second, metric.bounds[1])

    @property
    def documents(self) -> int:
        return len(self.per_document)

    @cached_property
    def failed(self) -> int:
        return sum(not document.scored for document in self.per_document)

    @property
    def coverage(self) -> float:
        """The share of documents that could be scored."""
        return self.ratio("coverage") or 0.0

    @cached_property
    def accuracy(self) -> float:
        return self.ratio("accuracy") or 0.0

    @cached_property
    def interval(self) -> Interval:
        """The 95% interval of accuracy."""
        return self.ratio_interval("accuracy") or (0.0, 1.0)

    @property
    def precision(self) -> float | None:
        return self.ratio("precision")

    @property
    def recall(self) -> float | None:
        return self.ratio("recall")

    @property
    def f1(self) -> float | None:
        return self.ratio("f1")

    @property
    def row_accuracy(self) -> float | None:
        """The share of all gold rows that are wholly right."""
        return self.ratio("row_accuracy")

    @property
    def row_precision(self) -> float | None:
        """The share of all predicted rows that are wholly right."""
        return self.ratio("row_precision")

    @property
    def document_accuracy(self) -> float | None:
        """The share of documents that are wholly right."""
        return self.ratio("document_accuracy")

    @cached_property
    def verdict_rates(self) -> dict[str, float | None]:
        """Each verdict's mean share of a document, and the share that `failed`. They sum to 1."""
        return {name: self.ratio(f"{name}_rate") for name in SHARES}

    @property
    def scored(self) -> dict[str, float | None] | None:
        """Under `omni`, omni-extract-bench's means, which leave out the failed documents. Otherwise None."""
        if not any(each.counts.rules == "omni" for each in self.per_document):
            return None
        kept = [run for each in self.per_document for run in each.runs or [each] if run.scored]
        return {
            **{name: mean_of([getattr(each, name) for each in kept]) for name in MEANS},
            **{f"{name}_rate": mean_of([each.share(name) for each in kept]) for name in VERDICTS[1:]},
        }

    @property
    def suite_accuracy(self) -> float:
        """The mean of the suites' means, in which a small suite weighs as much as a large one."""
        return math.fsum(suite.accuracy for suite in self.suites.values()) / len(self.suites)

    @property
    def cost(self) -> float | None:
        """The sum of the costs that are known. Costs in different units have no sum."""
        if len(self.runs) > 1:
            return self.value("cost")
        costs, _ = self.terms("cost_per_document")
        return math.fsum(costs) if costs else None

    @property
    def cost_documents(self) -> int:
        """How many documents have a known cost."""
        return sum(each.cost is not None for each in self.per_document)

    @property
    def latency_documents(self) -> int:
        return sum(each.latency is not None for each in self.per_document)

    @property
    def cost_unit(self) -> str | None:
        return next(iter(self._cost_units)) if len(self._cost_units) == 1 else None

    @property
    def cost_per_page(self) -> float | None:
        return self.ratio("cost_per_page")

    @property
    def latency_p50(self) -> float | None:
        """The median of the known latencies, in seconds."""
        return self._latency(50)

    @property
    def latency_p95(self) -> float | None:
        return self._latency(95)

    @cached_property
    def models(self) -> dict[str, int]:
        """How many documents each model answered, most first. Empty if the system does not say."""
        models = (run.model for each in self.per_document for run in each.runs or [each])
        return dict(Counter(filter(None, models)).most_common())

    @property
    def model(self) -> str | None:
        """The model that answered, or all of them if there were several."""
        return ", ".join(self.models) or None

    @cached_property
    def suites(self) -> dict[str, "Summary"]:
        return self.slices(lambda document: [document.suite])

    @cached_property
    def tags(self) -> dict[str, "Summary"]:
        return self.slices(lambda document: document.tags)

    def slices(self, labels: Callable[[DocumentGrade], Iterable[str]]) -> dict[str, "Summary"]:
        """A summary for each label that the function gives to any document, in the labels' order."""
        groups = defaultdict(list)
        for document in self.per_document:
            for label in set(labels(document)):
                groups[label].append(document)
        return {
            label: self if len(group) == self.documents else Summary(group, self.extra_metrics)
            for label, group in sorted(groups.items())
        }

    def run_figures(self) -> dict[str, Any]:
        """The keys of the JSON output that say how far the runs differ."""
        accuracies = [run.accuracy for run in self.runs]
        return {"runs": len(self.runs), "run_sd": self.run_sd(), "run_accuracies": accuracies}

    def figures(self) -> dict[str, Any]:
        """The summary keys of the JSON output."""
        runs = self.run_figures() if len(self.runs) > 1 else {}
        return self._figures | runs | ({"metrics": self.metrics} if self.metrics else {})

    def reference_figures(self) -> dict[str, Any]:
        """The `scored` key of the JSON output, which it has only under `omni`."""
        return {"scored": scored} if (scored := self.scored) else {}

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(accuracy={decimal(self.accuracy)}, documents={self.documents}, "
            f"failed={self.failed})"
        )

    @cached_property
    def _figures(self) -> dict[str, Any]:
        names = (
            *("documents", "failed", "coverage", "accuracy", "interval", "precision", "recall", "f1"),
            *("verdict_rates", "suite_accuracy", "row_accuracy", "row_precision", "document_accuracy"),
            *("cost", "cost_unit", "cost_per_page", "latency_p50", "latency_p95"),
            *("cost_documents", "latency_documents"),
        )
        return {name: getattr(self, name) for name in names} | {"interval": list(self.interval)}

    @cached_property
    def _cost_units(self) -> set[str | None]:
        return {each.cost_unit for run in self.runs for each in run.per_document if each.cost is not None}

    def _latency(self, percentile: int) -> float | None:
        if len(self.runs) > 1:
            return mean_of([run._latency(percentile) for run in self.runs])
        latencies, _ = self.terms("latency")
        return float(np.percentile(latencies, percentile)) if latencies else None


def figures_by(**slicings: dict[str, Summary]) -> dict[str, dict[str, dict[str, Any]]]:
    """The JSON of slices: for each way of slicing, each label's figures."""
    return {
        slicing: {label: summary.figures() | summary.reference_figures() for label, summary in slices.items()}
        for slicing, slices in slicings.items()
    }
