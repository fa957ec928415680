"""Counts the evidence in one side's values for each date order, decimal mark and currency."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from goldleaf.scoring.values.dates import DateForm, is_ambiguous, swapped
from goldleaf.scoring.values.folding import fold_lines
from goldleaf.scoring.values.forms import TemplateGroup, typed_groups
from goldleaf.scoring.values.lines import lazy_pattern
from goldleaf.scoring.values.marks import is_code

Topic = Literal["date_order", "decimal_mark", "currency"]
TOPICS: tuple[Topic, ...] = ("date_order", "decimal_mark", "currency")
CHOICES = {"date_order": ("mdy", "dmy"), "decimal_mark": (".", ",")}
"""For each topic, the default and the alternative."""
MANY = 10
"""Among this many values, a single one that disagrees with the rest is treated as a typo."""

_PREFILTERS = {
    "date_order": lazy_pattern(r"\d(?<!\d\d)\d? ?[^\w\s,:] ?\d\d? ?[^\w\s,:] ?\d\d"),
    "decimal_mark": lazy_pattern(r"\d[.,٫٬．，]\d"),
}
_MONTH_LENGTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_LATE_DAYS = [(f"{m:02}", str(d)) for m, last in enumerate(_MONTH_LENGTHS, 1) for d in range(13, last + 1)]
_ORDER_OF = {f"{d}-{m}": "dmy" for m, d in _LATE_DAYS} | {f"{m}-{d}": "mdy" for m, d in _LATE_DAYS}


class Side:
    """Gold's values at a field, or the prediction's, and those that may be dates or numbers."""

    __slots__ = ("_numeric_days", "_shown", "groups", "texts", "values")

    def __init__(self, values: Sequence[Any], groups: list[TemplateGroup], texts: Sequence[str] = ()) -> None:
        self.values, self.groups = values, groups
        self.texts = texts
        """The strings that the groups' positions index."""
        self._numeric_days: list[str] | None = None
        self._shown: dict[Topic, Counter[str]] = {}

    @classmethod
    def of(cls, values: Sequence[Any], topic: Topic | None = None) -> "Side":
        """Group the values. With a topic, skip the strings that clearly have no bearing on it."""
        texts = [value for value in set(values) if type(value) is str]
        if topic in _PREFILTERS:
            texts = list(filter(_PREFILTERS[topic]().search, texts))
        return cls(values, typed_groups(fold_lines(texts)) if texts else [], texts)

    def shown(self, topic: Topic) -> Counter[str]:
        """For each choice, how many distinct values can be read only under it."""
        if topic not in self._shown:
            self._shown[topic] = self._count(topic)
        return self._shown[topic]

    def _count(self, topic: Topic) -> Counter[str]:
        if topic == "date_order":
            has_doubtful = any(
                isinstance(g.forms.date, DateForm) and g.forms.date.doubtful for g in self.groups
            )
            days = self.days(True, doubtful=False) if has_doubtful else self.numeric_days()
            return Counter([order for day in days if (order := _ORDER_OF.get(day[5:]))])
        if topic == "currency":
            named = [v.lower() for v in set(self.values) if type(v) is str and len(v) == 3 and v.isupper()]
            affixes = [form.affixes for group in self.groups if (form := group.forms.number)]
            marks = [mark for each in affixes if (mark := each.mark) and not each.weak]
            return Counter(filter(is_code, named + marks))
        marks_shown: Counter[str] = Counter()
        like_thousands = 0
        for (date, number, _), _, texts in self.groups:
            if number and not date and not (number.like_code or number.affixes.weak):
                marks_shown.update(number.shown_marks(texts))
                like_thousands += len(texts) * (number.either and number.group == ",")
        if marks_shown[","] == 1 and like_thousands >= MANY - 1:
            del marks_shown[","]  # A single 187,40 among values like 201,562 is a typo.
        return marks_shown

    def days(self, either: bool, doubtful: bool = True) -> list[str]:
        """The unchecked YYYY-MM-DD of each date whose form has this `either`, read month first."""
        days: list[str] = []
        for group in self.groups:
            ends = group.forms.date.ends if group.forms.date else ()
            for form, span in ends:
                if form.either == either and form.is_day and (doubtful or not form.doubtful):
                    days += form.days(group.texts if len(ends) == 1 else [t[span] for t in group.texts])
        return days

    def numeric_days(self) -> list[str]:
        if self._numeric_days is None:
            self._numeric_days = self.days(True)
        return self._numeric_days

    def is_ambiguous(self, topic: Topic) -> bool:
        """Whether the reading of any value depends on the date order, or on the decimal mark."""
        if topic == "date_order":
            return any(map(is_ambiguous, self.numeric_days()))
        return any(group.forms.number and group.forms.number.either for group in self.groups)

    def ambiguous_dates(self) -> Iterator[int]:
        """The indices, among the distinct strings, of the dates that have two readings."""
        for (form, _, _), positions, texts in self.groups:
            if isinstance(form, DateForm) and form.either and not form.doubtful:
                yield from (
                    p for p, day in zip(positions, form.days(texts), strict=True) if is_ambiguous(day)
                )

    def numbers(self, mark: str) -> set[Any]:
        """The absolute value of every number, read with this decimal mark."""
        found: list[Any] = [value for value in set(self.values) if type(value) in (int, float)]
        for group in self.groups:
            if form := group.forms.number:
                found += form.read(group.texts, mark, True)
        return set(map(_size, found))


def date_agreement(pred: Side, gold: Side, gold_order: str | None) -> int:
    """Ambiguous predicted dates that match gold when read day first, minus those that do month first.

    A date that is ambiguous in gold too counts only if it is written the same way. Otherwise a prediction
    that swapped every day and month would have no errors.
    """
    if not (ambiguous := {day[2:]: swapped(day)[2:] for day in pred.numeric_days() if is_ambiguous(day)}):
        return 0
    known = {day[2:] for day in gold.days(False)}  # A two-digit year has no century yet.
    lead = sum((other in known) - (day in known) for day, other in ambiguous.items())
    if gold_order:
        numeric = {day[2:] for day in gold.numeric_days()}
        copied = sum(day in numeric and other not in numeric for day, other in ambiguous.items())
        lead += copied if gold_order == "dmy" else -copied
    return lead


def number_agreement(pred: Side, gold: Side, gold_mark: str, proved: int) -> int:
    """Ambiguous predicted numbers that match gold with a decimal comma, minus those that do with a point.

    607,000 does not count as gold's 607, since it is more likely wrong by a factor of 1,000 than padded with
    zeros. Nor does 607.000, if more than one value has `proved` that the decimal mark is a comma.
    """
    known, lead = gold.numbers(gold_mark), 0
    for (_, form, _), _, texts in pred.groups:
        if form and form.either:
            unpadded = [text for text in texts if text[form.body.stop - 1] != "0"]
            for mark, vote in (",", 1), (".", -1):
                voters = unpadded if mark == form.group and (mark == "," or proved > 1) else texts
                lead += vote * sum([_size(key) in known for key in voters and form.read(voters, mark, True)])
    return lead


def _size(key: Any) -> Any:
    return key if key is None or isinstance(key, str) else abs(key)
