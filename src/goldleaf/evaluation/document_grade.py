"""`DocumentGrade`, one system's result on one document."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from goldleaf.datasets.document import Document
from goldleaf.evaluation.metric import Term
from goldleaf.scoring.verdicts.counts import Counts

MEANS = ("accuracy", "precision", "recall", "f1")


class Outcome(NamedTuple):
    """The part of a `DocumentGrade` that a worker computes, in the same order."""

    counts: Counts
    """For a failed prediction, all zero but `gold_rows`."""
    error: str | None
    notes: tuple[str, ...]
    latency: float | None
    cost: float | None
    cost_unit: str | None
    gold_values: int
    billed_pages: int | None
    model: str | None
    measured: Mapping[str, Term]
    input_tokens: int | None
    output_tokens: int | None


@dataclass(frozen=True, slots=True)
class DocumentGrade:
    """One system's result on one document. One that failed has an `error`, and scores 0."""

    id: str
    suite: str
    tags: tuple[str, ...]
    variant: str | None
    original_id: str
    pages: int | None
    """The page count of the document's file. It is counted only if a cost is known, or on request."""
    counts: Counts
    error: str | None
    notes: tuple[str, ...]
    latency: float | None
    cost: float | None
    cost_unit: str | None
    gold_values: int = 0
    """How many values gold has. Unlike `counts`, it is known for a failed prediction too."""
    billed_pages: int | None = None
    """The page count that the system reports. Only its cost per page uses it, if `pages` is unknown."""
    model: str | None = None
    """The model that answered, if the system says."""
    measured: Mapping[str, Term] = field(default_factory=dict, hash=False)
    """By metric, the terms that were computed in the worker."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    group: str | None = None
    """Documents of one group, such as a template, are not independent."""
    runs: tuple["DocumentGrade", ...] = ()
    """Each run's result, if there are several. The ratios are then means, `error` is the first of any run,
    and the rest is the first run's."""

    @classmethod
    def of_runs(cls, runs: Sequence["DocumentGrade"]) -> "DocumentGrade":
        error = next((run.error for run in runs if run.error), None)
        return replace(runs[0], error=error, runs=tuple(runs))

    @classmethod
    def of(cls, document: Document, pages: int | None, outcome: Outcome) -> "DocumentGrade":
        identity = document.id, document.suite, document.tags, document.variant, document.original_id
        values = (*identity, pages, *outcome, document.group)
        return cls(*values)

    @property
    def scored(self) -> bool:
        return self.error is None

    @property
    def status(self) -> str:
        return "scored" if self.scored else "failed"

    @property
    def accuracy(self) -> float:
        if self.runs:
            return self._mean("accuracy") or 0.0
        return self.counts.accuracy if self.scored else 0.0

    @property
    def precision(self) -> float | None:
        return self._mean("precision") if self.runs else self.counts.precision if self.scored else None

    @property
    def recall(self) -> float | None:
        return self._mean("recall") if self.runs else self.counts.recall if self.scored else 0.0

    @property
    def f1(self) -> float | None:
        return self._mean("f1") if self.runs else self.counts.f1 if self.scored else 0.0

    def _mean(self, name: str) -> float | None:
        return mean_of([getattr(run, name) for run in self.runs])

    def share(self, name: str) -> float:
        """One of `SHARES`. With no verdicts, a document is all `matched` if it scores 1, else `failed`."""
        counts = self.counts.weighted
        if total := counts.total:
            return 0.0 if name == "failed" else float(getattr(counts, name)) / total
        return float(name == ("matched" if self.accuracy else "failed"))

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "suite": self.suite,
            "status": self.status,
            "error": self.error,
            **self.counts.to_dict(),
            **{name: getattr(self, name) for name in (*MEANS, "gold_values")},
            "notes": list(self.notes),
            "tags": list(self.tags),
            "variant": self.variant,
            "latency": self.latency,
            "cost": self.cost,
            "cost_unit": self.cost_unit,
            "model": self.model,
            "input_tokens": self.input_tokens,
            "output_tokens": self.output_tokens,
            **({"run_accuracies": [run.accuracy for run in self.runs]} if self.runs else {}),
        }


def mean_of(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return math.fsum(known) / len(known) if known else None
