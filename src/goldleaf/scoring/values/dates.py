"""Parsing dates such as "31 Mar 2024" into ISO 8601 keys, under the `standard` rules.

Keys are ISO 8601: 2024-03-31, 2024-03 for a month, --03-31 for a day with no year, 2024-03-31T09:00:00 for an
instant, T09:00:00 for a time of day, and two of these with a slash between them for a range.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple, Protocol

from goldleaf.scoring.values.clocks import CLOCK_WORDS, Clock, find_clock, split_midnight
from goldleaf.scoring.values.lines import Layout, lazy_pattern
from goldleaf.scoring.values.words import split_words, table

LONGEST_DATE = 80
ISO_TEMPLATE = "9999-99-99"

_DIGITS = lazy_pattern("9+")
_NUMERIC = lazy_pattern(r"9+ ?([-/.]) ?9+(?: ?\1 ?9+)?|9+ 9+ 9+|9{8}|9{6}")
# The year before the first of each Japanese era, and of the Republic of China's.
_ERAS = {"昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911, "中華民國": 1911}
_EAST_ASIAN = lazy_pattern(
    rf" *(?:(?:({'|'.join(_ERAS)}) *((?:9 *){{1,3}})|((?:9 *){{4}}))[年년] *)?"
    r"((?:9 *){1,2})[月월] *(?:((?:9 *){1,2})[日일号] *)?"
    r"(?:\(.\)|.曜日|星期.|[周週].|.요일)?[ .]*"
)
_ERA_INITIALS = {"s": "昭和", "h": "平成", "r": "令和"}
_WITH_ERA_INITIAL = lazy_pattern(r"([shr]) ?99?([./])99?\2(?:99?)")
_ROMAN_MONTHS = "i ii iii iv v vi vii viii ix x xi xii".split()  # noqa: SIM905
_WITH_ROMAN_MONTH = lazy_pattern(
    rf"99?[ ./-]{{1,2}}({'|'.join(_ROMAN_MONTHS)})[ ./-]{{1,2}}9999(?: ?[rг]\.?)?"
)
_FROM = ("from", "von", "van", "du", "dal", "с")
_UNTIL = ("to", "through", "thru", "until", "till", "bis", "au", "al", "tot", "по")
_RANGE = lazy_pattern(f" (?:{'|'.join(_UNTIL)}) |[-~/]")
_BUDDHIST_ERA = 543
_THAI = lazy_pattern("[ก-ฮ]")
_ALL, _MONTH, _DAY = slice(None), slice(7), slice(3, None)


class Calendar(Protocol):
    """The context needed to read an ambiguous date: the date order, and the century."""

    def order(self) -> str: ...

    def centuries(self) -> Mapping[str, str]:
        """Gold's full dates in the field, by their YY-MM-DD."""


class DateForm(NamedTuple):
    """How the strings of one template spell a date, a time or both."""

    layout: Layout | None  # to YYYY-MM-DD, month first if `either`; None if they are that already
    stated: slice | None = _ALL  # the part of that which the text gives; None for a time alone
    either: bool = False  # day and month are both numbers, and come before the year
    short_year: bool = False
    doubtful: bool = False  # as in 1.2.24 and 20240331: a date only among other dates
    clock: Clock | None = None
    era: int = 0  # the year that its years are counted from
    year_first: Layout | None = None  # to YYYY-MM-DD, for three short numbers that may be YY/MM/DD

    @property
    def is_day(self) -> bool:
        return self.stated == _ALL

    @property
    def ends(self) -> "tuple[tuple[DateForm, slice], ...]":
        """This date as a range with one end, so that callers can treat both forms alike."""
        return ((self, _ALL),)

    def days(self, texts: Sequence[str]) -> Sequence[str]:
        """YYYY-MM-DD for each text, unchecked."""
        days = self.layout.apply(texts) if self.layout else texts
        if self.era:
            return [f"{int(day[1:4]) + self.era}{day[4:]}" for day in days]
        if self.layout and max(days) >= "2443":  # Years in this range are Thai Buddhist years.
            return [f"{int(d[:4]) - _BUDDHIST_ERA}{d[4:]}" if "2443" <= d < "2643" else d for d in days]
        return days

    def with_year_first(self) -> "DateForm":
        return self._replace(layout=self.year_first, either=False) if self.year_first else self

    def read(self, texts: Sequence[str], calendar: Calendar) -> Sequence[str | None]:
        """Each text's key, or None where there is no such date."""
        if self.stated is None:
            return self.clock.read(texts, None) if self.clock else ()
        days = self.days(texts)
        if self.either and any(map(is_ambiguous, days)) and calendar.order() == "dmy":
            days = list(map(swapped, days))
        keys = real_days(days, swapped if self.either else None)
        if self.short_year and ((known := calendar.centuries()) or max(days) >= "2069"):
            keys = [key and (known.get(key[2:]) or usual_century(key)) for key in keys]
        if self.stated == _MONTH:
            return [key[:7] if key and "1600" <= key < "2200" else None for key in keys]
        if self.stated == _DAY:
            return [key and "-" + key[4:] for key in keys]
        return self.clock.read(texts, keys) if self.clock else keys


class RangeForm(NamedTuple):
    """Two dates or times with a dash or a word such as "to" between them."""

    ends: tuple[tuple[DateForm, slice], ...]

    def read(self, texts: Sequence[str], calendar: Calendar) -> Sequence[str | None]:
        starts, ends = (form.read([text[span] for text in texts], calendar) for form, span in self.ends)
        pairs = zip(starts, ends, strict=True)
        return [
            start and end and f"{split_midnight(start)[0]}/{split_midnight(end)[0]}" for start, end in pairs
        ]


def is_ambiguous(day: str) -> bool:
    return "01" <= day[8:] <= "12" and "01" <= day[5:7] <= "12" and day[5:7] != day[8:]


def swapped(day: str) -> str:
    return f"{day[:5]}{day[8:]}-{day[5:7]}"


def usual_century(day: str) -> str:
    return ("19" if day[2:4] >= "69" else "20") + day[2:]


def is_real(day: str) -> bool:
    try:
        date.fromisoformat(day)
    except ValueError:
        return False
    return True


def real_days(days: Sequence[str], second_try: Callable[[str], str] | None = None) -> Sequence[str | None]:
    """The days, with None for each that does not exist, even after `second_try` has rewritten it."""
    try:
        all(map(date.fromisoformat, days))
    except ValueError:
        return [day if is_real(day) else _retried(day, second_try) for day in days]
    return days


def _retried(day: str, second_try: Callable[[str], str] | None) -> str | None:
    return other if second_try and is_real(other := second_try(day)) else None


def range_form(template: str) -> RangeForm | None:
    if len(template) > LONGEST_DATE:
        return None
    opening = template.partition(" ")[0]
    for joint in _RANGE().finditer(template):
        spans = slice(len(opening) if opening in _FROM else 0, joint.start()), slice(joint.end(), None)
        if (start := date_form(template[spans[0]])) and (end := date_form(template[spans[1]])):
            months = start.stated == _MONTH and joint[0] == "-" and " " not in template  # 1999-01-2000-02
            if start.stated == end.stated and not (start.doubtful or end.doubtful or months):
                return RangeForm(((start, spans[0]), (end, spans[1])))
    return None


def date_form(template: str) -> DateForm | None:
    """The form of a template that is wholly a date, a time or both."""
    if template == ISO_TEMPLATE:
        return DateForm(None)
    if len(template) > LONGEST_DATE:
        return None
    clock, rest = find_clock(template)
    if clock and not rest.strip(" ."):
        return DateForm(None, None, clock=clock)
    form = (None if rest.isascii() else _east_asian(rest)) or _western(rest, clock is not None)
    if form and clock:
        return form._replace(clock=clock, doubtful=False) if form.is_day else None
    return form


def _form(year: Sequence[int], month: Sequence[int] | int, day: Sequence[int]) -> DateForm:
    """A form from the offsets of each part's digits. A missing part gets a placeholder, for validation."""
    months = (f"{month:02}",) if isinstance(month, int) else ("0" * (2 - len(month)), month)
    layout = Layout(
        "2000"[: 4 - len(year)], year, "-", *months, "-", "01"[: 2 - len(day)] if day else "01", day
    )
    return DateForm(layout, _ALL if year and day else _MONTH if year else _DAY, short_year=len(year) == 2)


COMPACT_YEAR_LAST = _form(range(4, 8), range(2), range(2, 4))._replace(either=True, doubtful=True)
"""The second reading of eight digits, as in 27112019."""


def _east_asian(template: str) -> DateForm | None:
    if "月" not in template and "월" not in template:
        return None
    if not (found := _EAST_ASIAN().fullmatch(template)) or not (found[1] or found[3] or found[5]):
        return None
    parts = (2 if found[1] else 3), 4, 5
    form = _form(*([i for i in range(*found.span(part)) if template[i] == "9"] for part in parts))
    return form._replace(era=_ERAS[found[1]], short_year=False) if found[1] else form


class _Words(NamedTuple):
    months: dict[str, str]
    short_months: dict[str, str]
    dotted_months: dict[str, str]
    roles: dict[str, str]
    worded_dates: dict[str, str]
    known: frozenset[str]


@cache
def _words() -> _Words:
    from goldleaf.scoring.values import cldr

    months, short, roles = table(cldr.MONTHS), table(cldr.SHORT_MONTHS), table(cldr.DATE_WORDS)
    known = frozenset(months | short | roles)
    return _Words(months | short, short, table(cldr.DOTTED_MONTHS), roles, table(cldr.WORDED_DATES), known)


def date_words() -> set[str]:
    """Every word that a date can hold, East Asian ones aside."""
    return {*_words().known, *_FROM, *_UNTIL, *_ERA_INITIALS, *_ROMAN_MONTHS, *CLOCK_WORDS}


def _western(template: str, has_clock: bool) -> DateForm | None:
    numbers = [range(*found.span()) for found in _DIGITS().finditer(template)]
    if not 0 < len(numbers) <= 3:
        return None
    if not template.strip("9 ,./()'\"-" + "t" * has_clock):
        return _numeric(template, numbers)
    if found_era := _WITH_ERA_INITIAL().fullmatch(template):
        return _form(*numbers)._replace(
            era=_ERAS[_ERA_INITIALS[found_era[1]]], short_year=False, doubtful=True
        )
    if roman := _WITH_ROMAN_MONTH().fullmatch(template):
        return _form(numbers[1], _ROMAN_MONTHS.index(roman[1]) + 1, numbers[0])
    names, short_names, dotted_names, roles, worded_dates, known = _words()
    gaps = _DIGITS().split(template.replace("/", " "))
    words: list[tuple[int, str]] = []  # (how many numbers precede it, word)
    for gap_index, gap in enumerate(gaps):
        if (found := split_words(gap, known)) is None:
            return None
        words += [(gap_index, word) for word in found]

    if len(numbers) == 3:
        kept = [(gap_index, word) for gap_index, word in words if "weekday" not in roles.get(word, "")]
        if order := worded_dates.get("9".join("_".join(w for at, w in kept if at == n) for n in range(4))):
            year, month, day = (numbers[order.index(part)] for part in "ymd")
            return _form(year, month, day) if len(year) == 4 and max(len(month), len(day)) <= 2 else None
    months = [(gap_index, word) for gap_index, word in words if word in names]
    if len(months) > 1 or len(numbers) == 3:  # "mar" is also Tuesday.
        months = [each for each in months if each[1] not in roles] or months[1:]
    if len(months) > 1 or (months and months[0][1] in short_names and len(numbers) < 2):
        return None
    for gap_index, word in words:
        after_year = gap_index > 0 and len(numbers[gap_index - 1]) >= (4 if word.isascii() else 2)
        if (gap_index, word) not in months[:1] and not _is_ignorable(
            word, gaps, gap_index, after_year, bool(months), has_clock
        ):
            return None
    if not months:
        return _numeric(template, numbers)
    gap_index, name = months[0]
    month_name = dotted_names.get(name) if "9. " in template and template.endswith("9999.") else None
    form = _named(template, numbers, gap_index, int(month_name or names[name]))
    if form and form.short_year and _THAI().match(name):
        return form._replace(era=2500 - _BUDDHIST_ERA, short_year=False)
    return form


def _is_ignorable(
    word: str, gaps: list[str], gap_index: int, after_year: bool, named: bool, timed: bool
) -> bool:
    """Whether a word in a date can be ignored. Fewer can without a month name, as it may be a code."""
    roles, gap = _words().roles.get(word, "").split(","), gaps[gap_index]
    # A bare letter may be a revision or a series: 2024-03-31 R.
    is_letter = len(word) == 1 and word.isascii() and f"{word}." not in gap and f"({word})" not in gap
    if ("at" in roles and timed) or ("year" in roles and after_year and (named or not is_letter)):
        return True
    if "ordinal" in roles and named and gap_index > 0 and gap.lstrip("-.").startswith(word):
        return True
    if "weekday" in roles or "link" in roles:
        return named or gap_index == len(gaps) - 1 or not gap.endswith((word, word + "-"))  # SO2024-03-31
    return named and "filler" in roles and not is_letter


def _named(template: str, numbers: list[range], gap_index: int, month: int) -> DateForm | None:
    kinds = [{1: "d", 2: "d", 4: "y"}.get(len(number), "?") for number in numbers]
    kinds.insert(gap_index, "m")
    first, last = numbers[0], numbers[-1]
    match "".join(kinds):
        case "dmy" | "mdy":
            return _form(last, month, first)
        case "ymd" | "ydm":
            return _form(first, month, last)
        case "mdd" if "-" in template[first.stop : last.start] and "-" not in template[: first.start]:
            return None  # March 10-12
        case "dmd" | "mdd" if len(last) == 2:
            return _form(last, month, first)
        case "my" | "ym":
            return _form(first, month, ())
        case "md" if "'99" in template:
            return _form(first, month, ())
        case "md" | "dm":
            return _form((), month, first)
    return None


def _numeric(template: str, numbers: list[range]) -> DateForm | None:
    start, stop = numbers[0].start, numbers[-1].stop
    if not (found := _NUMERIC().fullmatch(template, start, stop)) or template[:start].endswith("-"):
        return None
    separator = found[1]
    alone = not template[:start].strip() and not template[stop:].strip(" .")
    match [len(number) for number in numbers]:
        case [8] if alone or template[stop:].strip() == "t":
            return _form(numbers[0][:4], numbers[0][4:6], numbers[0][6:])._replace(doubtful=True)
        case [6] if alone:
            pairs = numbers[0][:2], numbers[0][2:4], numbers[0][4:]
            form = _form(pairs[2], pairs[0], pairs[1])
            return form._replace(either=True, doubtful=True, year_first=_form(*pairs).layout)
        case [4, 1 | 2, 1 | 2]:
            return _form(*numbers)._replace(doubtful=not separator)
        case [1 | 2 as first, 1 | 2 as second, 2 | 4 as year]:
            like_version = year == 2 and separator != "/" and first + second < 4
            form = _form(numbers[2], numbers[0], numbers[1])
            year_first = _form(*numbers).layout if first == year == 2 else None
            return form._replace(either=True, doubtful=like_version or not separator, year_first=year_first)
        case [2, 1 | 2, 1] if separator:
            form = _form(*numbers)
            return form._replace(doubtful=True, year_first=form.layout)
        case [4, 1 | 2] if alone:
            return _form(numbers[0], numbers[1], ())._replace(doubtful=separator == ".")
        case [1 | 2, 4] if alone:
            return _form(numbers[1], numbers[0], ())._replace(doubtful=separator == ".")
    return None
