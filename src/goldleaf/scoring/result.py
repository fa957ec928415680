"""The score of one document."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from goldleaf.render.result import Result
from goldleaf.render.text import decimal
from goldleaf.scoring.input.metadata import settle_boxes
from goldleaf.scoring.verdicts.counts import MATCHED, VERDICTS, Counts
from goldleaf.scoring.verdicts.judging import Judgement
from goldleaf.scoring.verdicts.records import Column, Evidence, Verdict, columns_of, verdicts_where
from goldleaf.scoring.verdicts.table import VerdictTable, make_verdict_tables

if TYPE_CHECKING:
    from collections.abc import Iterator

    import pyarrow

    from goldleaf.render.blocks import Block, Medium

__all__ = ["Counts", "Score"]

T = TypeVar("T")


class _FromCounts(Generic[T]):
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, score: "Score | None", owner: type) -> T:
        value: T = getattr(score.counts if score else Counts, self._name)
        return value


class Score(Result):
    """The counts are ready at once. Verdicts become records only when they are asked for."""

    details = False
    """Whether to show and export every verdict, as `--details` does."""

    accuracy = _FromCounts[float]()
    precision = _FromCounts[float | None]()
    recall = _FromCounts[float | None]()
    f1 = _FromCounts[float | None]()
    total = _FromCounts[int]()
    matched = _FromCounts[int]()
    misread = _FromCounts[int]()
    unfound = _FromCounts[int]()
    invented_item = _FromCounts[int]()
    fabricated = _FromCounts[int]()
    invented_field = _FromCounts[int]()
    gold_rows = _FromCounts[int]()
    pred_rows = _FromCounts[int]()
    matched_rows = _FromCounts[int]()
    exact_rows = _FromCounts[int]()

    def __init__(
        self, judgement: Judgement, signature: str, notes: list[str], prediction: Any, evidence: Evidence
    ) -> None:
        self._judgement, self._given_evidence = judgement, evidence
        self.counts = judgement.counts
        self.signature = signature
        self.notes = notes
        """What was unwrapped or assumed on the way."""
        self.prediction = prediction
        """The prediction as it was scored, out of any wrapper."""

    @cached_property
    def verdict_tables(self) -> list[VerdictTable]:
        """The verdicts by table: the values outside arrays, and then each array before those inside it."""
        return make_verdict_tables(self._judgement)

    def points(self, errors: float, fields: Collection[str]) -> float:
        """What this many errors cost, out of 100. Each has the mean weight of the errors in these fields."""
        if self.counts.weights is None:
            return 100 / max(self.total, 1) * errors
        columns = [self._by_field[field] for field in fields if field in self._by_field]
        sizes = [len(column) - column.counts[MATCHED] for column in columns]
        weight = np.average([column.weight for column in columns], weights=sizes) if any(sizes) else 1
        return 100 / (self.counts.weighted.total or 1) * errors * float(weight)

    @cached_property
    def _by_field(self) -> dict[str, Column]:
        return {column.field: column for column in self.columns}

    @cached_property
    def evidence(self) -> Evidence:
        """Confidences and citations by predicted path: from envelopes and sidecars, and as given."""
        found: dict[str, dict[str, Any]] = {}
        for table in self.verdict_tables:
            for path, more in table.evidence():
                found.setdefault(path, {}).update(more)
        settle_boxes(found.values())
        given = self._given_evidence
        in_both = {path: {**found[path], **given[path]} for path in found.keys() & given}
        return {**found, **given, **in_both}

    @cached_property
    def columns(self) -> list[Column]:
        """The verdicts by field, for analyses that read millions of them."""
        return [column for table in self.verdict_tables for column in columns_of(table, self.evidence)]

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Every verdict, in the order of gold's rows."""
        return verdicts_where(self.verdict_tables, self.evidence, lambda table: np.arange(len(table.codes)))

    @cached_property
    def errors(self) -> list[Verdict]:
        """Every verdict but `matched`."""
        return verdicts_where(
            self.verdict_tables, self.evidence, lambda table: (table.codes != MATCHED).nonzero()[0]
        )

    def to_dict(self, details: bool = False) -> dict[str, Any]:
        """What `goldleaf score --json` prints. With `details`, the verdicts too."""
        summary = {**self.counts.to_dict(), "signature": self.signature, "notes": list(self.notes)}
        return (
            {**summary, "verdicts": [v.to_dict() for v in self.verdicts]}
            if details or self.details
            else summary
        )

    def to_arrow(self) -> "pyarrow.Table":
        """A row for each verdict, field by field. `gold` and `pred` are JSON text, as types may be mixed."""
        from goldleaf.scoring.verdicts.arrow import VERDICT_SCHEMA, verdict_table

        return verdict_table(self.verdict_tables, self.evidence).cast(VERDICT_SCHEMA)

    def _headline(self) -> str:
        counts = [f"{count} {name}" for name in VERDICTS if (count := getattr(self, name))]
        return ", ".join([f"accuracy {decimal(self.accuracy)}", *counts])

    def __repr__(self) -> str:
        return f"<Score {self._headline()}>"

    def blocks(self, medium: "Medium") -> "Iterator[Block]":
        from goldleaf.scoring.score_tables import score_blocks

        return score_blocks(self, reasons=medium != "terminal")

    def csv_rows(self) -> list[dict[str, Any]]:
        """The rows of `to_arrow`."""
        rows: list[dict[str, Any]] = self.to_arrow().to_pylist()
        return rows
