"""The points of accuracy that each field loses, and matching the field names that users give."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from goldleaf.common.errors import GoldleafError, suggest
from goldleaf.common.wording import format_list
from goldleaf.scoring.paths import field_matches, field_of, parse_path
from goldleaf.scoring.result import Score
from goldleaf.scoring.verdicts.counts import MATCHED, UNFOUND, VERDICTS

FAILED = "(failed)"
EMPTY = "(nothing to score)"
"""Under `omni`, a document with no value on either side scores 0."""


NO_VERDICTS = (0,) * len(VERDICTS)


class Loss(NamedTuple):
    """The points of accuracy, out of 100, that one field costs."""

    field: str
    points: float
    counts: tuple[int, ...]
    """Its verdicts, in the order of `VERDICTS`."""

    @property
    def errors(self) -> int:
        return sum(self.counts) - self.counts[MATCHED]

    def to_dict(self) -> dict[str, Any]:
        verdicts = dict(zip(VERDICTS, self.counts, strict=True))
        total = sum(self.counts)
        return {"field": self.field, "points": self.points, "errors": self.errors, "total": total, **verdicts}


def forfeit(score: Score | None) -> str | None:
    """`FAILED` or `EMPTY`, if the document loses all 100 points and no field is the cause."""
    if score is None:
        return FAILED
    return None if score.total or score.accuracy else EMPTY


def is_withheld(score: Score | None) -> bool:
    """Whether a document has no answer: its prediction failed, or gives nothing that was asked for.

    Where gold has a single value, as in classification, an explicit blank is an answer: "I don't know".
    """
    if score is None:
        return True
    if not score.unfound or score.unfound + score.invented_field < score.total:
        return False
    if score.unfound > 1 or not isinstance(score.prediction, dict):
        return True
    [path] = (parse_path(column.field) for column in score.columns if column.counts[UNFOUND])
    return not (path and path[0] in score.prediction)


def document_losses(score: Score | None) -> list[Loss]:
    """The losses that sum to 100 minus a document's accuracy. None stands for a failed prediction."""
    if cause := forfeit(score):
        return [Loss(cause, 100.0, NO_VERDICTS)]
    assert score
    if score.matched == score.total:
        return []
    return ranked(
        Loss(column.field, score.points(errors, [column.field]), column.counts)
        for column in score.columns
        if (errors := len(column) - column.counts[MATCHED])
    )


def ranked(losses: Iterable[Loss]) -> list[Loss]:
    return sorted(losses, key=lambda loss: (-loss.points, loss.field))


def as_field(text: str) -> str:
    """The canonical name of a field, given as `rows[*].a`, `rows[].a`, `$.rows[*].a` or a path in it."""
    return field_of(parse_path(text))


def is_under(pattern: str, field: str) -> bool:
    """Whether a field is, or lies under, what a field, a path or a pattern such as `**.total` names."""
    return field_matches(f"{pattern}.**", field) or field_matches(f"{as_field(pattern)}.**", field)


def unknown_field(text: str, known: Collection[str], owner: str) -> GoldleafError:
    """The error for a name that is none of the `known` fields of `owner`."""
    if inside := [field for field in sorted(known) if is_under(text, field)]:
        return GoldleafError(f"'{text}' is not one field of {owner}. Name one of {format_list(inside, 8)}.")
    last = parse_path(text)[-1:]
    same_name = [field for field in sorted(known) if parse_path(field)[-1:] == last != (None,)]
    hint = (
        f" Did you mean {format_list(map(repr, same_name), 3)}?"
        if same_name
        else suggest(as_field(text), known)
    )
    listed = f" Its fields are {format_list(sorted(known), 8)}." if known else ""
    return GoldleafError(f"{owner} has no field '{text}'.{hint or listed}")
