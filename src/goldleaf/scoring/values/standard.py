"""Keys under `standard`: each string of a field is read as a date, else a number, else text."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values.clocks import NAMED_TIMES
from goldleaf.scoring.values.dates import (
    DateForm,
    Order,
    RangeForm,
    is_real,
    real_days,
    swapped,
    usual_century,
)
from goldleaf.scoring.values.folding import fold_lines, without_accents
from goldleaf.scoring.values.forms import Group, typed_groups
from goldleaf.scoring.values.interning import Contents, Key, is_short
from goldleaf.scoring.values.lines import lazy_pattern
from goldleaf.scoring.values.marks import SHARED_SIGNS, WORDS
from goldleaf.scoring.values.numbers import NumberForm, number_key, plain
from goldleaf.scoring.values.text import text_keys

_YES_NO = {"yes": "true", "no": "false"}
_WORDS = frozenset(_YES_NO | NAMED_TIMES)
_LETTERS = lazy_pattern("[A-Za-z]+")


class StandardReader:
    """The distinct strings of one field, gold's first, and the conventions that they show."""

    def __init__(self, contents: Contents, rule: FieldRule, document_order: Callable[[], Order]) -> None:
        texts, self._gold_count, self._has_numbers, gold_has_numbers = contents
        self._expects_numbers = gold_has_numbers or rule.read_as == "number"
        self._rule = rule
        self._document_order = document_order
        self._texts, self._count = texts, len(texts)
        self._buffer = fold_lines(texts) if texts else ""
        self._groups = typed_groups(self._buffer) if texts and rule.read_as != "text" else []
        self._centuries: dict[str, str] | None = None
        self._marks: dict[str | None, str | None] | None = None

    def keys(self) -> Sequence[Key]:
        """The key of each string; "" for a blank."""
        if not self._groups:
            return self._text_keys(self._buffer) if self._count else ()
        keys: list[Any] = [None] * self._count
        for group in self._groups:
            for position, key in zip(group.positions, self._read(group), strict=True):
                keys[position] = key
        if rest := [position for position, key in enumerate(keys) if key is None]:
            texts = self._buffer.split("\n")
            for position, key in zip(rest, self._text_keys("\n".join([texts[i] for i in rest])), strict=True):
                keys[position] = key
        return keys

    def keeps_short_numbers(self) -> bool:
        return self._rule.read_as != "text" and not self.gold_has_dates()

    def json_number_key(self, number: float) -> Key:
        """The key of a JSON number; "" for NaN."""
        if -1e7 < number < 1e7 and is_short(number) and self._rule.read_as != "text":
            return number
        if isinstance(number, float) and not math.isfinite(number):
            return "" if math.isnan(number) else "infinity" if number > 0 else "Minfinity"
        digits = plain(number)
        if self._rule.read_as == "text":
            return text_keys(digits)[0]
        if 1e7 <= number < 1e8 and number % 1 == 0 and self.gold_has_dates():
            day = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}"
            if is_real(day):
                return day
        return number_key(digits)

    def order(self) -> Order:
        """The day's place in the field's dates. Unless that could decide a match, month first will do."""
        if self._rule.date_order:
            return self._rule.date_order
        forms = [form for group in self._groups if group.forms.date for form, _ in group.forms.date.ends]
        matters = self._has_numbers or any(form.is_day and (form.clock or not form.either) for form in forms)
        return self._document_order() if matters else "mdy"

    def centuries(self) -> dict[str, str]:
        if self._centuries is None:
            days: set[str] = set()
            for form, group in self._dates():
                if form.is_day and not form.short_year and (texts := self._gold_texts(group)):
                    read = form._replace(clock=None).read(texts, self)
                    days.update(filter(None, read))
            # Where gold has the same day in two centuries, the usual one comes last and wins.
            self._centuries = {day[2:]: day for day in sorted(days, key=lambda d: (d == usual_century(d), d))}
        return self._centuries

    def gold_has_dates(self) -> bool:
        return self._rule.read_as == "date" or self._has_dates(self._gold_texts)

    def _has_dates(self, texts_of: Callable[[Group], list[str]]) -> bool:
        return self._rule.read_as != "number" and any(
            any(real_days(form.days(texts), swapped if form.either else None))
            for form, group in self._dates()
            if form.stated and (texts := texts_of(group))
        )

    def _dates(self) -> Iterator[tuple[DateForm, Group]]:
        for group in self._groups:
            if isinstance(form := group.forms.date, DateForm) and not form.doubtful:
                yield form, group

    def _gold_texts(self, group: Group) -> list[str]:
        return group.texts[: bisect_left(group.positions, self._gold_count)]

    def _read(self, group: Group) -> Sequence[Key | None]:
        """The group's keys, each from the first reading that fits; None for text."""
        date, number, digits = group.forms
        keys: Sequence[Key | None] | None = None
        if date and self._takes(date):
            keys = date.read(group.texts, self)
        if number and (keys is None or None in keys):
            keys = _or_else(keys, self._numbers(number, group.texts))
        if digits and (keys is None or None in keys):
            keys = _or_else(keys, list(map(self._identifier, text_keys("\n".join(group.texts)))))
        return keys or [None] * len(group.texts)

    def _takes(self, form: DateForm | RangeForm) -> bool:
        if isinstance(form, RangeForm) or not form.doubtful:
            return self._rule.read_as != "number"
        return self.gold_has_dates() or (form.either and self._has_dates(lambda group: group.texts))

    def _numbers(self, form: NumberForm, texts: list[str]) -> Sequence[Key | None]:
        keys = form.read(texts, self._decimal_mark() if form.either else ".", self._expects_numbers)
        if self._marks is None:
            self._marks = self._marks_kept()
        if mark := self._marks.get(form.mark):
            return [None if key is None else (key, mark) for key in keys]
        return keys

    def _identifier(self, key: str) -> Key:
        """A text key that is a run of digits equals the bare number."""
        digits = key.removeprefix("+")
        if digits.isdigit() and (digits[0] != "0" or digits == "0" or self._expects_numbers):
            return number_key(digits)
        return key

    def _decimal_mark(self) -> str:
        if self._rule.decimal_mark:
            return self._rule.decimal_mark
        shown = {form.shown_points(group.texts) for group in self._groups if (form := group.forms.number)}
        return "," if "," in shown and "." not in shown else "."

    def _marks_kept(self) -> dict[str | None, str | None]:
        """The mark that goes into the key for each one written. Gold's only mark goes without saying."""
        written = [
            (form.mark, g.positions[0]) for g in self._groups if (form := g.forms.number) and form.mark
        ]
        if not written:
            return {}
        words = self._plain_words({mark for mark, _ in written})
        if not any(position < self._gold_count for _, position in written):
            return words
        codes = {mark: mark for mark, _ in written}
        for sign in codes.keys() & SHARED_SIGNS.keys():
            codes[sign] = next((code for code in SHARED_SIGNS[sign] if code in codes), SHARED_SIGNS[sign][0])
        in_gold = {codes[mark] for mark, position in written if position < self._gold_count}
        return {mark: code for mark, code in codes.items() if in_gold != {code}} | words

    def _plain_words(self, marks: set[str]) -> dict[str | None, str | None]:
        """The marks that the field spells only as everyday words. These are content, so they always count."""
        if self._expects_numbers or marks.isdisjoint(WORDS.values()):
            return {}
        spelt = set(_LETTERS().findall("\n".join(self._texts)))
        words = {word.lower() for word in spelt if word.upper() not in spelt}
        return {WORDS[word]: WORDS[word] for word in words & WORDS.keys()}

    def _text_keys(self, buffer: str) -> list[str]:
        if self._rule.ignore_accents and not buffer.isascii():
            bare = without_accents(buffer).split("\n")
            buffer = "\n".join([a if a.strip() else b for a, b in zip(bare, buffer.split("\n"), strict=True)])
        keys = text_keys(buffer)
        if self._rule.read_as == "text" or _WORDS.isdisjoint(keys):
            return keys
        gold = text_keys("\n".join(self._buffer.split("\n")[: self._gold_count])) if self._gold_count else ()
        meanings = _YES_NO | NAMED_TIMES if "true" in gold or "false" in gold else NAMED_TIMES
        return [meanings.get(key, key) for key in keys]


def _or_else(keys: Sequence[Key | None] | None, others: Sequence[Key | None]) -> Sequence[Key | None]:
    if keys is None:
        return others
    return [other if key is None else key for key, other in zip(keys, others, strict=True)]
