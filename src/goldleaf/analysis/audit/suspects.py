"""Gold values that most systems agree are something else."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from goldleaf.analysis.audit.findings import Finding, quoted
from goldleaf.analysis.cases import Case
from goldleaf.scoring.paths import Step, field_of, format_path, parse_path
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.values.keys import Keys, Values
from goldleaf.scoring.verdicts import Verdict

LEAST_SYSTEMS = 3
MOST_A_FIELD = 5
"""More disputes than this, in one field of one document, are taken to have one cause."""


class Suspect(NamedTuple):
    weight: float
    """Larger where a gold error is likelier. It orders the list, and is no probability."""
    finding: Finding


class _Dispute(NamedTuple):
    steps: tuple[Step, ...]
    """Gold's path; with its indices blanked, for a value in a row that gold lacks."""
    gold: Any
    answer: Any
    against: int
    backing: int
    """How many systems side with gold."""
    whole_row: bool


def suspects(case: Case) -> list[Suspect]:
    """Where more than half of the systems that answered give one same answer, and gold another."""
    scores = [attempt.score for attempt in case.attempts if attempt.score]
    if len(scores) < LEAST_SYSTEMS:
        return []
    votes: dict[tuple[Step, ...], list[tuple[int, Verdict]]] = {}
    for system, score in enumerate(scores):
        for verdict in score.errors:
            if verdict.verdict != "invented_field" or case.loaded.schema is None:
                steps = parse_path(verdict.field) if verdict.steps is None else verdict.steps
                votes.setdefault(steps, []).append((system, verdict))
    causes: dict[str, list[_Dispute]] = {}
    for steps, cast in votes.items():
        if 2 * len(cast) > len(scores):
            for dispute in _disputes(steps, cast, len(scores), case.rules):
                causes.setdefault(field_of(_row_of(steps) if dispute.whole_row else steps), []).append(
                    dispute
                )
    return [
        _suspect(case.document.id, group, len(disputes), len(scores))
        for disputes in causes.values()
        for group in _by_cause(disputes)
    ]


def _disputes(
    steps: tuple[Step, ...], cast: list[tuple[int, Verdict]], systems: int, rules: Rules
) -> Iterator[_Dispute]:
    """The answers at one place that have a majority. Two that the scorer would match are one answer."""
    answers = [verdict.pred for _, verdict in cast]
    values = Values(answers, [], rules.at(parse_path(cast[0][1].field)), set(map(type, answers)))
    camps: dict[int, dict[int, Verdict]] = {}
    for key, (system, verdict) in zip(
        Keys(rules.base, lambda: [values]).ids(values).tolist(), cast, strict=True
    ):
        camps.setdefault(key, {})[system] = verdict
    for camp in camps.values():
        if 2 * len(camp) > systems:
            first = next(iter(camp.values()))
            whole_row = all(each.steps is None or each.pred_steps is None for each in camp.values())
            dissenting = len(camp) if first.steps is None else len(cast)
            yield _Dispute(steps, first.gold, first.pred, len(camp), systems - dissenting, whole_row)


def _row_of(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The path of the innermost item that a value is in."""
    return steps[: max((end for end, step in enumerate(steps, 1) if not isinstance(step, str)), default=None)]


def _by_cause(disputes: list[_Dispute]) -> list[list[_Dispute]]:
    """A field's or a table's disputes, grouped: the same swap twice is one cause, and so are lost rows."""
    groups: dict[object, list[_Dispute]] = {}
    for each in sorted(disputes, key=lambda dispute: dispute.backing - dispute.against):
        swap = each.gold is None if each.whole_row else (quoted(each.gold), quoted(each.answer))
        groups.setdefault(swap, []).append(each)
    if len(groups) > MOST_A_FIELD:
        return [[each for group in groups.values() for each in group]]
    return list(groups.values())


def _suspect(id: str, group: Sequence[_Dispute], in_field: int, systems: int) -> Suspect:
    first = group[0]
    majority, steps = f"{first.against} of {systems} systems", first.steps
    if not first.whole_row:
        cause = f"Gold has {_said(first.gold)}, and {majority} give {_said(first.answer)}"
    elif first.gold is None:
        steps, cause = _row_of(steps), f"{majority} give rows that gold lacks, with {_some(group)}"
    else:
        steps, cause = _row_of(steps), f"{majority} leave out rows of gold, with {_some(group)}"
    # A lead counts for more among more systems. Many disputes in one field point to a convention, not a slip.
    weight = (first.against - first.backing) / (systems + 1) * _credence(first) / (1 + math.log10(in_field))
    return Suspect(weight, Finding(id, "suspect_gold", cause, format_path(steps), len(group)))


def _said(value: Any) -> str:
    return "nothing" if value is None else quoted(value)


def _some(group: Sequence[_Dispute]) -> str:
    """The first values of some rows that only one side has."""
    return ", ".join(quoted(each.answer if each.gold is None else each.gold, 40) for each in group[:4])


def _credence(dispute: _Dispute) -> float:
    """Systems seldom hit on one wrong value by chance. They often skip the same one, or cut text alike."""
    if dispute.answer is None or dispute.whole_row:
        return 0.5
    if dispute.gold is None:
        return 0.75
    if isinstance(dispute.gold, str) and isinstance(dispute.answer, str):
        shorter, longer = sorted((dispute.gold.casefold(), dispute.answer.casefold()), key=len)
        return 0.6 if shorter in longer else 1
    return 1
