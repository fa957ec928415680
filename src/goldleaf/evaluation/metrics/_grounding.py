"""F1 of citations against gold evidence, as ExtractBench defines it.

A value is right if it is matched and cited at one of gold's places. Recall is over the gold values that have
a place. Precision is over the citations of those same values, since no other can be checked.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from goldleaf.datasets.evidence import Place
from goldleaf.evaluation.citation_metric import CitationMetric
from goldleaf.evaluation.documents import ScoredDocument, ScoredPrediction
from goldleaf.evaluation.metric import Metric, Term
from goldleaf.scoring.input.natives import as_json
from goldleaf.scoring.paths import Step, field_of, format_path, parse_path
from goldleaf.scoring.result import Score
from goldleaf.scoring.verdicts.counts import MATCHED

Check = Callable[[Sequence[Place], Mapping[str, Any]], bool | None]
"""Whether a citation is at one of these places. None if it does not cite in the way that is measured."""


class _Value(NamedTuple):
    """A gold value that has places. A list of scalars can be one value."""

    field: str
    row: str
    """The path of the innermost array item that holds it, or ""."""
    path: str
    places: list[Place]


class _Answers:
    """What one prediction says about each gold value."""

    def __init__(self, score: Score) -> None:
        self._evidence, self._rows = score.evidence, {"": ""}
        self._wrong: set[str] = set()
        """The predicted paths of errors, and of the lists that hold an error as an item."""
        self._lacking: set[str] = set()
        """The gold paths of the lists that lack an item."""
        for table in score.verdict_tables:
            paths, suffixes = table.row_paths, table.suffixes
            for gold, pred in set(zip(table.gold_rows.tolist(), table.pred_rows.tolist(), strict=True)):
                if min(gold, pred) >= 0:
                    self._rows[paths[gold]] = paths[pred]
            errors = (
                each[table.codes != MATCHED].tolist()
                for each in (table.gold_rows, table.pred_rows, table.leaves)
            )
            for gold, pred, leaf in zip(*errors, strict=True):
                if pred >= 0:
                    self._wrong.add(paths[pred] + suffixes[leaf])
                if not suffixes[leaf]:
                    holder = paths[max(gold, pred)].rpartition("[")[0]
                    (self._wrong if pred >= 0 else self._lacking).add(holder)

    def of(self, value: _Value) -> tuple[bool, Mapping[str, Any]]:
        """Whether the value is right, and its citation. A blank is right where gold has one too."""
        if (row := self._rows.get(value.row)) is None:
            return False, {}
        path = row + value.path[len(value.row) :]
        return path not in self._wrong and value.path not in self._lacking, self._evidence.get(path, {})


def f1_metric(name: str, check: Check, *, needs_boxes: bool) -> Metric:
    """The mean over the documents that have such gold. One that failed or cites nothing scores 0."""
    return CitationMetric(
        name,
        measure=partial(_measure, check, needs_boxes),
        by_field=partial(_by_field, check, needs_boxes),
        silence_can_improve=False,
        needs=f"gold {'boxes' if needs_boxes else 'pages'}, in evidence/<id>.json",
    )


def _measure(check: Check, needs_boxes: bool, scored: ScoredDocument, attempt: ScoredPrediction) -> Term:
    outcomes = [outcome for _, outcome in _outcomes(check, needs_boxes, scored, attempt)]
    return _f1(outcomes) if outcomes else (None, None)


def _by_field(
    check: Check, needs_boxes: bool, scored: ScoredDocument, attempt: ScoredPrediction
) -> dict[str, Term]:
    outcomes = defaultdict(list)
    for field, outcome in _outcomes(check, needs_boxes, scored, attempt):
        outcomes[field].append(outcome)
    return {field: _f1(each) for field, each in outcomes.items()}


def _f1(outcomes: Sequence[bool | None]) -> Term:
    cited = len(outcomes) - outcomes.count(None)
    return 2 * outcomes.count(True) / (len(outcomes) + cited), 1


def _outcomes(
    check: Check, needs_boxes: bool, scored: ScoredDocument, attempt: ScoredPrediction
) -> Iterator[tuple[str, bool | None]]:
    """For each gold value that counts, its field and whether it is right. None if it is not cited."""
    values = scored.shared(_gold_values)
    if needs_boxes:
        # A distorted copy may have moved its values.
        values = [] if scored.document.variant else [v for v in values if any(p.box for p in v.places)]
    answers = _Answers(attempt.score) if values and attempt.score else None
    for value in values:
        is_right, citation = answers.of(value) if answers else (False, {})
        is_there = check(value.places, citation)
        yield value.field, is_there and is_right


def _gold_values(scored: ScoredDocument) -> list[_Value]:
    """The place of a whole row or object is no value's, and is passed over, as is an ignored field's."""
    gold, values = scored.loaded.gold, []
    judged = {column.field for column in scored.unanswered.columns}
    format_row = cache(format_path)

    @cache
    def holder(steps: tuple[Step, ...]) -> Any:
        return as_json(holder(steps[:-1])[steps[-1]] if steps else gold)

    for path, places in scored.document.evidence(gold).items():
        steps = parse_path(path)
        value = as_json(holder(steps[:-1])[steps[-1]] if steps else gold)
        items = value if isinstance(value, list) else [value]
        field = field_of(steps)
        is_ignored = value not in (None, "", []) and judged.isdisjoint((field, f"{field}[*]"))
        if places and not is_ignored and not any(isinstance(item, dict | list) for item in items):
            depth = max((at + 1 for at, step in enumerate(steps) if isinstance(step, int)), default=0)
            values.append(_Value(field, format_row(steps[:depth]) if depth else "", path, places))
    return values
