"""Whether a document writes the day or the month first."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import NoneType
from typing import Any

from goldleaf.scoring.values.dates import DateForm, Order, is_ambiguous, swapped
from goldleaf.scoring.values.folding import fold_lines
from goldleaf.scoring.values.forms import typed_groups
from goldleaf.scoring.values.interning import Values
from goldleaf.scoring.values.lines import encode

_SEPARATORS = bytes.maketrans(b"0123456789-.", b"9999999999//")


def document_order(fields: Iterable[Values]) -> Order:
    """The order that most unambiguous dates show, gold's before the prediction's.

    Failing that, the order under which more ambiguous dates are found on the other side of their field.
    Failing that, month first.
    """
    free = [
        f for f in fields if str in f.types and f.rule.read_as in (None, "date") and not f.rule.date_order
    ]
    lead = (
        sum(_day_first_lead(_strings(field.gold, field.types)) for field in free)
        or sum(_day_first_lead(_strings(field.pred, field.types)) for field in free)
        or sum(map(_agreement_lead, free))
    )
    return "dmy" if lead > 0 else "mdy"


def _strings(values: list[Any], types: set[type]) -> list[str]:
    if types <= {str, NoneType}:
        return list(filter(None, values))
    return [value for value in values if type(value) is str]


def _days(buffer: str) -> Iterator[tuple[DateForm, Sequence[str]]]:
    for group in typed_groups(buffer):
        if isinstance(form := group.forms.date, DateForm):
            if form.is_day:
                yield form, form.days(group.texts)
        elif form:
            for end, span in form.ends:
                if end.is_day:
                    yield end, end.days([text[span] for text in group.texts])


@cache
def _votes() -> dict[str, int]:
    """For each pair of numbers that can only be a day and then a month, 1; the other way round, -1."""
    lengths = enumerate((31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31), 1)
    pairs = [(f"{month:02}", str(day)) for month, length in lengths for day in range(13, length + 1)]
    return {f"{day}-{month}": 1 for month, day in pairs} | {f"{month}-{day}": -1 for month, day in pairs}


def _day_first_lead(texts: list[str]) -> int:
    """How many more distinct dates can only be day first than can only be month first."""
    # Most fields can be passed over at a glance, and so can dates that start with their year.
    joined = "".join(texts)
    if joined.isascii() and not ("/" in joined or "-" in joined or "." in joined):
        return 0
    buffer = fold_lines([text for text in set(texts) if not text[:4].isdigit()])
    classes = encode(buffer).translate(_SEPARATORS, b" ")
    if b"9/9/99" not in classes and b"9/99/99" not in classes:
        return 0
    votes = _votes()
    return sum(
        sum([votes.get(day[5:], 0) for day in days])
        for form, days in _days(buffer)
        if form.either and not form.doubtful
    )


def _agreement_lead(field: Values) -> int:
    """How many more ambiguous dates the other side has if the day comes first than if the month does."""
    ambiguous: list[set[str]] = [set(), set()]
    certain: list[set[str]] = [set(), set()]
    for side, values in enumerate((field.gold, field.pred)):
        for form, days in _days(fold_lines(list(set(_strings(values, field.types))))):
            (ambiguous if form.either else certain)[side].update(filter(is_ambiguous, days))
    lead = 0
    for side in (0, 1):
        others = {day[2:] for day in certain[1 - side]}  # A two-digit year has no century yet.
        lead += sum((swapped(day)[2:] in others) - (day[2:] in others) for day in ambiguous[side])
    return lead
