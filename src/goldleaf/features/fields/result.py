"""`FieldAnalysis`, the result of `fields`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from goldleaf.evaluation.caveats import first_run_only
from goldleaf.evaluation.grade import Grade
from goldleaf.evaluation.profiles.calibration import PRECISION
from goldleaf.evaluation.profiles.profile import Profile
from goldleaf.evaluation.profiles.review import Review
from goldleaf.evaluation.statistics import CONFIDENCE
from goldleaf.features.fields.by_metric import FieldMetrics
from goldleaf.features.fields.ranking import FieldRanking
from goldleaf.features.fields.variation import Variation
from goldleaf.render.blocks import Block, Medium
from goldleaf.render.result import Result

if TYPE_CHECKING:
    import pyarrow

    from goldleaf.features.fields.suggest.result import Suggestions

TOP = 12


@dataclass(frozen=True, repr=False)
class FieldAnalysis(Result):
    """One system's fields. If a field was named, it has a `profile` and is the only one in the ranking."""

    grade: Grade
    _ranking: FieldRanking | Callable[[], FieldRanking]
    profile: Profile | None = None
    confidence: float = CONFIDENCE
    """The level of the profile's intervals."""
    review_precision: float = PRECISION
    """The precision that values need in order to skip review."""
    top: int = TOP
    """The rows to show in each table."""
    field_metrics: FieldMetrics = field(default_factory=dict)
    """Each field's value of the metrics that were asked for and can be split by field."""
    review: Review | None = None
    """Which whole documents can skip review."""
    variation: Variation | None = None
    """If the system has several runs, the values that change among them."""
    suggestions: "Suggestions | None" = None
    """The rules that `suggest` wrote. Every format then shows them in place of the ranking."""

    @cached_property
    def ranking(self) -> FieldRanking:
        """With `suggestions`, the predictions are graded again when this is first asked for."""
        return self._ranking() if callable(self._ranking) else self._ranking

    @property
    def signature(self) -> str:
        return self.grade.signature

    @property
    def warnings(self) -> list[str]:
        if self.suggestions:
            return self.suggestions.warnings
        if self.profile is None:
            return list(self.grade.warnings)
        return [*self.grade.warnings, *self.profile.warnings, *first_run_only(self.grade.system)]

    def to_dict(self) -> dict[str, Any]:
        """What `goldleaf fields --json` prints."""
        grade = self.grade
        about = {"name": grade.name, "dataset": grade.dataset.name, "signature": grade.signature}
        if self.suggestions:
            return {**about, **self.suggestions.to_dict(), "warnings": self.warnings}
        ranking = self.ranking.with_origins(grade.dataset).to_dict()
        if self.profile is None:
            figures = {"documents": grade.documents, "failed": grade.failed, "accuracy": grade.accuracy}
        else:
            figures = self.profile.to_dict(self.confidence, self.review_precision)
            ranking["examples"] = [each for row in ranking.pop("fields") for each in row["examples"]]
        runs = {**grade.run_figures(), "varying": self.variation.to_dict()} if self.variation else {}
        metrics = {"metrics": grade.metrics, "field_metrics": self.field_metrics} if grade.metrics else {}
        review = {"review": self.review.to_dict()} if self.review else {}
        return {**about, **figures, **metrics, **review, **ranking, **runs, "warnings": self.warnings}

    def _rows(self) -> list[dict[str, Any]]:
        if self.suggestions:
            return self.suggestions.rows()
        if self.profile is None:
            return self.ranking.rows()
        classes = self.profile.classes.items()
        return [{"class": label, **counts.to_dict(self.confidence)} for label, counts in classes]

    def csv_rows(self) -> Iterator[dict[str, Any]]:
        for row in self._rows():
            if "interval" in row:
                row["recall_low"], row["recall_high"] = row.pop("interval") or (None, None)
            yield row

    def to_arrow(self) -> "pyarrow.Table":
        """A row for each field, or for each class of the named field."""
        from goldleaf.evaluation.arrow import rows_table

        return rows_table(self._rows())

    def blocks(self, medium: Medium) -> Iterator[Block]:
        from goldleaf.features.fields.tables import fields_blocks

        return self.suggestions.blocks(self.top) if self.suggestions else fields_blocks(self, medium)

    def __repr__(self) -> str:
        if self.suggestions:
            return f"<FieldAnalysis: suggested rules in {self.suggestions.file}>"
        losses = self.ranking.losses
        worst = f"most lost at {losses[0].field}" if losses and losses[0].points else "no points lost"
        return f"<FieldAnalysis of {self.grade.name}: {self.profile.field if self.profile else worst}>"
