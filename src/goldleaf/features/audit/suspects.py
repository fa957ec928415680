"""Suspect gold: values on which most systems agree with each other and disagree with gold."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from goldleaf.common.wording import format_list, quoted
from goldleaf.evaluation.documents import ScoredDocument
from goldleaf.evaluation.readings import Normalizer, resolve
from goldleaf.features.audit.findings import Finding, SuspectValue, shown
from goldleaf.scoring.accepted import spelling
from goldleaf.scoring.arrays import Ints
from goldleaf.scoring.paths import Step, field_of, format_path, parse_path
from goldleaf.scoring.result import Score
from goldleaf.scoring.values.interning import Key
from goldleaf.scoring.verdicts.counts import MATCHED
from goldleaf.scoring.verdicts.records import Column, Verdict, verdicts_where
from goldleaf.scoring.verdicts.table import VerdictTable

MIN_SYSTEMS = 3
_MAX_CAUSES_PER_FIELD = 5
"""More disputes than this, in one field of one document, are taken to have one cause."""

_Place = tuple[str, str | None]
"""A field, and the path of a gold row. None stands for all the rows that gold lacks."""


class Suspect(NamedTuple):
    weight: float
    """Larger where a gold error is more likely. It only orders the list, and is not a probability."""
    finding: Finding


class _Dispute(NamedTuple):
    steps: tuple[Step, ...]
    """The path in gold or, for a value in a row that gold lacks, the field."""
    gold: Any
    answer: Any
    systems: tuple[int, ...]
    """The systems that give this answer, numbered among those that answered."""
    with_gold: int
    """The number of systems that agree with gold."""
    whole_row: bool
    """Whether only one side has its row."""

    @property
    def against(self) -> int:
        return len(self.systems)

    @property
    def row(self) -> tuple[Step, ...]:
        """The path of the innermost item that it is in, or () outside arrays."""
        ends = [end for end, step in enumerate(self.steps, 1) if not isinstance(step, str)]
        return self.steps[: max(ends, default=0)]


def suspects(scored: ScoredDocument, names: Sequence[str], checked: Mapping[str, Any]) -> list[Suspect]:
    """The values where more than half of the systems that answered give the same answer, unlike gold's.

    `checked` has the gold values that a person confirmed, by path. Each is left out until gold changes there.
    """
    names = [name for name, attempt in zip(names, scored.attempts, strict=True) if attempt.score]
    scores = [attempt.score for attempt in scored.attempts if attempt.score]
    if len(scores) < MIN_SYSTEMS:
        return []
    flawed = [score for score in scores if score.matched < score.total]
    if not (places := _shared_errors(flawed, len(scores) // 2 + 1)):
        return []
    votes: dict[tuple[Step, ...], list[tuple[int, Verdict]]] = {}
    columns = [{column.field: column for column in score.columns} for score in scores]
    for system, score in enumerate(scores):
        for verdict in verdicts_where(score.verdict_tables, score.evidence, partial(_errors_at, places)):
            if verdict.verdict != "invented_field" or scored.loaded.schema is None:
                steps = parse_path(verdict.field) if verdict.steps is None else verdict.steps
                votes.setdefault(steps, []).append((system, verdict))
    disputes = [
        dispute
        for steps, errors in votes.items()
        if 2 * len(errors) > len(scores)
        for dispute in _disputes(steps, errors, columns)
        if not _is_dismissed(dispute, checked)
    ]
    return [_suspect(scored.document.id, group, nearby, names) for group, nearby in _by_cause(disputes)]


def _shared_errors(scores: Sequence[Score], least: int) -> set[_Place]:
    """Where at least this many scores have an error. Few places do, and only they need records."""
    if len(scores) < least:
        return set()
    counts: Counter[_Place] = Counter()
    for score in scores:
        counts.update({place for table in score.verdict_tables for _, place in _errors(table)})
    return {place for place, count in counts.items() if count >= least}


def _errors_at(places: set[_Place], table: VerdictTable) -> Ints:
    return np.array([index for index, place in _errors(table) if place in places], np.int64)


def _errors(table: VerdictTable) -> Iterator[tuple[int, _Place]]:
    wrong = (table.codes != MATCHED).nonzero()[0]
    entries = zip(wrong.tolist(), table.leaves[wrong].tolist(), table.gold_rows[wrong].tolist(), strict=True)
    for index, leaf, row in entries:
        yield index, (table.fields[leaf], table.row_paths[row] if row >= 0 else None)


def _is_dismissed(dispute: _Dispute, checked: Mapping[str, Any]) -> bool:
    path = format_path(dispute.steps)
    gold, confirmed = (spelling("" if each is None else each) for each in (dispute.gold, checked.get(path)))
    return path in checked and gold == confirmed


def _disputes(
    steps: tuple[Step, ...], errors: list[tuple[int, Verdict]], columns: Sequence[Mapping[str, Column]]
) -> Iterator[_Dispute]:
    """The answers at one path that have a majority. Answers that the scorer treats as equal count as one."""
    systems, field = len(columns), errors[0][1].field
    answers = [resolve(columns[system][field], "pred", [verdict.pred])[0] for system, verdict in errors]
    keys, _ = Normalizer.of(columns[errors[0][0]][field]).keys(answers, [])
    by_answer: dict[Key, dict[int, Verdict]] = {}
    for key, (system, verdict) in zip(keys, errors, strict=True):
        by_answer.setdefault(key, {})[system] = verdict
    for agreeing in by_answer.values():
        if 2 * len(agreeing) > systems:
            first = next(iter(agreeing.values()))
            whole_row = all(each.steps is None or each.pred_steps is None for each in agreeing.values())
            dissenting = len(agreeing) if first.steps is None else len(errors)
            yield _Dispute(steps, first.gold, first.pred, tuple(agreeing), systems - dissenting, whole_row)


def _by_cause(disputes: list[_Dispute]) -> Iterator[tuple[list[_Dispute], int]]:
    """The disputes of each cause, the clearest first, and how many there are in that field or table.

    A cause is a table's lost or added rows, one row that is disputed in several cells, or one swap of values.
    """
    cells = Counter(each.row for each in disputes)
    fields: dict[str, dict[object, list[_Dispute]]] = {}
    for each in sorted(disputes, key=lambda dispute: dispute.with_gold - dispute.against):
        cause: object
        if each.whole_row:
            path, cause = each.row, each.gold is None
        elif each.row and cells[each.row] > 1:
            path, cause = each.row, each.row
        else:
            path, cause = each.steps, (shown(each.gold), shown(each.answer))
        fields.setdefault(field_of(path), {}).setdefault(cause, []).append(each)
    for causes in fields.values():
        together = [each for group in causes.values() for each in group]
        for group in [together] if len(causes) > _MAX_CAUSES_PER_FIELD else causes.values():
            yield group, len(together)


def _suspect(id: str, group: Sequence[_Dispute], nearby: int, names: Sequence[str]) -> Suspect:
    first, systems = group[0], len(names)
    majority, steps = f"{first.against} of {systems} systems", first.steps
    if not first.whole_row:
        cause = f"Gold has {_described(first.gold)}, and {majority} give {_described(first.answer)}"
        if others := [each for each in group[1:] if each.row == first.row and each.steps != first.steps]:
            cause += f". They also dispute {format_list(format_path(each.steps) for each in others)}"
    elif first.gold is None:
        steps, cause = first.row, f"{majority} give rows that gold lacks, with {_first_values(group)}"
    else:
        steps, cause = first.row, f"{majority} leave out rows of gold, with {_first_values(group)}"
    # A majority of more systems weighs more. Many disputes together suggest a convention, not a typo.
    weight = (first.against - first.with_gold) / (systems + 1) * _strength(first) / (1 + math.log10(nearby))
    values = tuple(SuspectValue(format_path(each.steps), each.gold, each.answer) for each in group)
    agreeing = tuple(names[system] for system in first.systems)
    return Suspect(
        weight, Finding(id, "suspect_gold", cause, format_path(steps), len(group), "", values, agreeing)
    )


def _described(value: Any) -> str:
    return "nothing" if value is None else shown(value)


def _first_values(group: Sequence[_Dispute]) -> str:
    """The first values of some rows that only one side has."""
    return ", ".join(quoted(each.answer if each.gold is None else each.gold) for each in group[:4])


def _strength(dispute: _Dispute) -> float:
    """The strength of agreement: systems rarely misread alike, but often omit or truncate alike."""
    if dispute.answer is None or dispute.whole_row:
        return 0.5
    if dispute.gold is None:
        return 0.75
    if isinstance(dispute.gold, str) and isinstance(dispute.answer, str):
        shorter, longer = sorted((dispute.gold.casefold(), dispute.answer.casefold()), key=len)
        return 0.6 if shorter in longer else 1
    return 1
