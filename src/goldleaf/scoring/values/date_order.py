"""Whether a document writes the day or the month first."""

from collections.abc import Iterable, Iterator, Sequence

from goldleaf.scoring.values.dates import DateForm, Order, is_ambiguous, is_real, swapped
from goldleaf.scoring.values.folding import fold_lines
from goldleaf.scoring.values.interning import Scalar, Values
from goldleaf.scoring.values.lines import encode
from goldleaf.scoring.values.standard import typed_groups

_SEPARATORS = bytes.maketrans(b"0123456789-.", b"9999999999//")


def document_order(fields: Iterable[Values]) -> Order:
    """The order that most unambiguous dates show, gold's before the prediction's; else the order under which
    more ambiguous dates are found on the other side of their field; else month first."""
    free = [
        f for f in fields if str in f.types and f.rule.read_as in (None, "date") and not f.rule.date_order
    ]
    lead = (
        sum(_day_first_lead(field.gold) for field in free)
        or sum(_day_first_lead(field.pred) for field in free)
        or sum(map(_agreement_lead, free))
    )
    return "dmy" if lead > 0 else "mdy"


def _folded(values: Sequence[Scalar]) -> str:
    return fold_lines([value for value in set(values) if type(value) is str])


def _days(buffer: str) -> Iterator[tuple[DateForm, Sequence[str]]]:
    for group in typed_groups(buffer):
        if isinstance(form := group.forms.date, DateForm):
            if form.is_day:
                yield form, form.days(group.texts)
        elif form:
            for end, span in form.ends:
                if end.is_day:
                    yield end, end.days([text[span] for text in group.texts])


def _day_first_lead(values: Sequence[Scalar]) -> int:
    """How many more distinct dates can only be day first than can only be month first."""
    texts = [value for value in values if type(value) is str]
    # Most fields can be passed over at a glance, and so can dates that start with their year.
    joined = "".join(texts)
    if joined.isascii() and not ("/" in joined or "-" in joined or "." in joined):
        return 0
    buffer = fold_lines([text for text in set(texts) if not text[:4].isdigit()])
    classes = encode(buffer).translate(_SEPARATORS, b" ")
    if b"9/9/99" not in classes and b"9/99/99" not in classes:
        return 0
    lead = 0
    for form, days in _days(buffer):
        if form.either and not form.doubtful:
            lead += sum(is_real(swapped(day)) for day in days if day[5:7] > "12" >= day[8:])
            lead -= sum(is_real(day) for day in days if day[8:] > "12" >= day[5:7])
    return lead


def _agreement_lead(field: Values) -> int:
    """How many more ambiguous dates the other side has if the day comes first than if the month does."""
    ambiguous: list[set[str]] = [set(), set()]
    certain: list[set[str]] = [set(), set()]
    for side, values in enumerate((field.gold, field.pred)):
        for form, days in _days(_folded(values)):
            (ambiguous if form.either else certain)[side].update(filter(is_ambiguous, days))
    lead = 0
    for side in (0, 1):
        others = {day[2:] for day in certain[1 - side]}  # A two-digit year has no century yet.
        lead += sum((swapped(day)[2:] in others) - (day[2:] in others) for day in ambiguous[side])
    return lead
