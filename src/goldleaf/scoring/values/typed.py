"""Reads the strings of one field that may be dates or numbers, given what the rest of the field shows."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeGuard

from goldleaf.scoring.values.clocks import settle_midnights
from goldleaf.scoring.values.conventions import FieldConventions, is_copy
from goldleaf.scoring.values.dates import (
    COMPACT_YEAR_LAST,
    DateForm,
    RangeForm,
    real_days,
    swapped,
    usual_century,
)
from goldleaf.scoring.values.evidence import Side, Topic
from goldleaf.scoring.values.forms import TemplateGroup
from goldleaf.scoring.values.interning import Contents, Key
from goldleaf.scoring.values.marks import Affixes, is_code, marks_in_keys, tables
from goldleaf.scoring.values.numbers import NumberForm, number_key
from goldleaf.scoring.values.text import range_key, text_keys

_ISO_DATE = DateForm(None)

Choose = Callable[[Topic], str]
"""One side's date order or decimal mark."""


class _Calendar(NamedTuple):
    choose: Choose
    centuries: Callable[[], Mapping[str, str]]

    def order(self) -> str:
        return self.choose("date_order")


class TypedGroups:
    """A field's possible dates and numbers, split by side, with each side's date order and decimal mark."""

    def __init__(self, groups: list[TemplateGroup], contents: Contents, field: FieldConventions) -> None:
        self.texts, self.gold_count, self.gold_has_numbers = contents
        self.field, self.rule = field, field.values.rule
        self.gold: list[TemplateGroup] = []
        self.pred: list[TemplateGroup] = []
        """The strings that only the prediction has."""
        for group in groups:
            forms, positions, lines = group
            split = bisect_left(positions, self.gold_count)
            if split in (0, len(positions)):
                (self.gold if split else self.pred).append(group)
            else:
                self.gold.append(TemplateGroup(forms, positions[:split], lines[:split]))
                self.pred.append(TemplateGroup(forms, positions[split:], lines[split:]))
        self._gold_side = Side(field.values.gold, self.gold)
        self._of_gold: dict[Topic, str] = {}
        self._of_pred: dict[Topic, str] = {}

    def sides_disagree(self) -> bool:
        """Whether the prediction differs from gold on a convention that gold's values depended on."""
        return any(self.pred_choice(topic) != choice for topic, choice in self._of_gold.items())

    def gold_choice(self, topic: Topic) -> str:
        if topic not in self._of_gold:
            self._of_gold[topic] = self.field.of_gold(topic, self._gold_side)
        return self._of_gold[topic]

    def pred_choice(self, topic: Topic) -> str:
        if topic not in self._of_pred:
            values, of_gold = self.field.values, self._of_gold.get(topic)
            if of_gold and not self.pred and is_copy(values.pred, values.gold):
                return of_gold
            pred = Side(values.pred, self.shared + self.pred)
            self._of_pred[topic] = self.field.of_pred(topic, pred, self._gold_side, of_gold)
        return self._of_pred[topic]

    @cached_property
    def shared(self) -> list[TemplateGroup]:
        """Gold's strings that the prediction has too, except ISO dates, which show no convention."""
        groups = [group for group in self.gold if group.forms.date != _ISO_DATE]
        predicted, texts, shared = set(self.field.values.pred if groups else ()), self.texts, []
        for forms, positions, lines in groups:
            if kept := [i for i, p in enumerate(positions) if texts[p] in predicted]:
                shared.append(TemplateGroup(forms, [positions[i] for i in kept], [lines[i] for i in kept]))
        return shared


class TypedReader:
    """Reads each string as a date, else as a number, else as a run of digits."""

    def __init__(self, groups: TypedGroups) -> None:
        self._groups, self.dates, self._numbers = groups, _Dates(groups), _Numbers(groups)

    def keys(self) -> tuple[list[Any], list[int]]:
        """The key of each of the field's strings, and the positions of those that are text and have none."""
        groups = self._groups
        keys: list[Any] = [None] * len(groups.texts)
        unread = len(keys)
        for side, choose in (groups.gold, groups.gold_choice), (groups.pred, groups.pred_choice):
            for group in side:
                positions, (found, is_whole) = group.positions, self._read(group, choose)
                if positions[-1] - positions[0] < len(positions):
                    keys[positions[0] : positions[-1] + 1] = found
                else:
                    for position, key in zip(positions, found, strict=True):
                        keys[position] = key
                unread -= is_whole * len(found)
        return keys, [position for position, key in enumerate(keys) if key is None] if unread else []

    def settle(self, keys: list[Any]) -> None:
        """Decide the keys that depend on gold's other keys, once every string has one."""
        groups = self._groups
        if timed := [group.positions for group in groups.gold + groups.pred if _is_timed(group)]:
            settle_midnights(keys, sorted(chain.from_iterable(timed)), groups.gold_count)
        if hyphenated := [
            g for g in groups.gold + groups.pred if g.forms.digits and g.texts[0].count("-") == 1
        ]:
            self._settle_ranges(keys, hyphenated)

    def _settle_ranges(self, keys: list[Any], hyphenated: list[TemplateGroup]) -> None:
        """Keep 128-1024, which may be a range or a phone number, from matching the number 1281024.

        Outside a numeric field it still matches the same digits in a string, as a phone number should.
        """
        gold_count = self._groups.gold_count
        ranges = {
            at: key
            for group in hyphenated
            for at, text in zip(group.positions, group.texts, strict=True)
            if (key := range_key(text)) and str(keys[at]).removesuffix(".0").isdigit()
        }
        if ranges and not self._numbers.expected:
            same_digits = {
                keys[at]: ranges[at] for at in sorted(ranges, key=ranges.__getitem__) if at < gold_count
            }
            in_gold = set(keys[:gold_count])
            ranges = {at: key for at, key in ranges.items() if keys[at] not in in_gold}
            keys[:] = map(same_digits.get, keys, keys)
        for at, key in ranges.items():
            keys[at] = key

    def rereadings(self, keys: Sequence[Key]) -> Mapping[str, Key]:
        groups = self._groups
        if not groups.sides_disagree():
            return {}
        in_gold = set(keys[: groups.gold_count])
        return {
            groups.texts[position]: key
            for group in groups.shared
            for position, key in zip(group.positions, self._read(group, groups.pred_choice)[0], strict=True)
            if key is not None and key in in_gold
        }

    def _read(self, group: TemplateGroup, choose: Choose) -> tuple[Sequence[Key | None], bool]:
        """Each string's key or None, and whether all have a key."""
        date, number, digits = group.forms
        keys = self.dates.read(date, group, choose) if date else None
        if _is_whole(keys):
            return keys, True
        if number and _is_whole(keys := _or_else(keys, self._numbers.read(number, group, choose))):
            return keys, True
        if digits:
            keys = _or_else(keys, list(map(self._numbers.identifier, text_keys("\n".join(group.texts)))))
        return keys or [None] * len(group.texts), digits


class _Dates:
    def __init__(self, groups: TypedGroups) -> None:
        self._groups = groups

    def read(
        self, form: DateForm | RangeForm, group: TemplateGroup, choose: Choose
    ) -> Sequence[Key | None] | None:
        """Each string's key, or None for one that is no date. None if the field takes no such dates."""
        if not self._takes(form):
            return None
        calendar = _Calendar(choose, lambda: self._centuries)
        if isinstance(form, DateForm) and form.year_first:
            is_gold = choose == self._groups.gold_choice
            if self._gold_puts_year_first if is_gold else self._pred_puts_year_first:
                form = form.with_year_first()
            elif not form.either:
                return None
        keys: Sequence[Key | None] = form.read(group.texts, calendar)
        if len(group.texts[0]) == 8 and group.texts[0].isdigit() and None in keys:
            keys = _or_else(keys, COMPACT_YEAR_LAST.read(group.texts, calendar))
        return keys

    @cached_property
    def expected(self) -> bool:
        """Whether the rule or the schema asks for dates, or gold has one."""
        gold_has_date = not self._groups.rule.read_as and any(
            any(real_days(form.days(texts), swapped if form.either else None))
            for form, texts in self._gold_dates()
            if form.stated
        )
        return gold_has_date or is_date_field(self._groups.field)

    def _gold_dates(self) -> Iterator[tuple[DateForm, list[str]]]:
        for group in self._groups.gold:
            if isinstance(form := group.forms.date, DateForm) and not form.doubtful:
                yield form, group.texts

    @cached_property
    def _centuries(self) -> dict[str, str]:
        """Gold's dates with four-digit years or the year first, by YY-MM-DD, for two-digit years."""
        days: set[str] = set()
        for form, texts in self._gold_dates():
            if form.is_day and not form.short_year:
                days.update(
                    filter(
                        None, form._replace(clock=None).read(texts, _Calendar(self._groups.gold_choice, dict))
                    )
                )
        if self._gold_puts_year_first:
            for form, texts in _short_dates(self._groups.gold):
                if form.year_first:
                    days.update(map(usual_century, form.with_year_first().days(texts)))
        # Where gold has the same day in two centuries, the usual one comes last and wins.
        return {day[2:]: day for day in sorted(days, key=lambda day: (day == usual_century(day), day))}

    @cached_property
    def _gold_puts_year_first(self) -> bool:
        """Whether the rule says so, or more of gold's short dates can only be YY/MM/DD than cannot be."""
        if order := self._groups.rule.date_order:
            return order == "ymd"
        lead = 0
        for form, texts in _short_dates(self._groups.gold):
            is_korean = texts[0].count(". ") == 2 and texts[0].endswith(".")  # 24. 3. 15.
            can_be_last = form.either and not is_korean
            lasts = real_days(form.days(texts), swapped) if can_be_last else [None] * len(texts)
            firsts = real_days(form.with_year_first().days(texts)) if form.year_first else ()
            lead += sum(map(bool, firsts)) - sum(map(bool, lasts))
        return lead > 0

    @cached_property
    def _pred_puts_year_first(self) -> bool:
        """Whether the rule says so, or most predicted short dates equal a gold date only as YY/MM/DD."""
        if self._groups.rule.date_order == "ymd":
            return True
        lead, known = 0, self._centuries
        for form, texts in _short_dates(self._groups.pred):
            for day, first in zip(form.days(texts), form.with_year_first().days(texts), strict=True):
                as_usual = form.either and (day[2:] in known or swapped(day)[2:] in known)
                lead += not as_usual if form.year_first and first[2:] in known else -1
        return lead > 0

    def _takes(self, form: DateForm | RangeForm) -> bool:
        """Whether to read this form as a date. A doubtful one, such as 1.2.24, needs a field of dates."""
        if isinstance(form, RangeForm) or not form.doubtful:
            return self._groups.rule.read_as != "number"
        return self.expected


class _Numbers:
    def __init__(self, groups: TypedGroups) -> None:
        self._groups = groups

    @cached_property
    def expected(self) -> bool:
        groups = self._groups
        return (
            groups.gold_has_numbers
            or groups.rule.read_as == "number"
            or groups.field.kind in ("integer", "number")
        )

    @cached_property
    def _expects_amounts(self) -> bool:
        return self.expected or any(each.mark and not each.weak for each in _affixes(self._groups.gold))

    def read(self, form: NumberForm, group: TemplateGroup, choose: Choose) -> Sequence[Key | None]:
        _, mark, weak, power, short_scale = form.affixes
        if short_scale and not self._expects_amounts:
            return [None] * len(group.texts)
        if not form.either or self._groups.rule.decimal_mark:
            decimal_mark: str = self._groups.rule.decimal_mark or "."
        elif self._groups.field.kind == "integer" and not power:
            decimal_mark = "," if form.group == "." else "."
        else:
            decimal_mark = choose("decimal_mark")
        keys: Sequence[Key | None] = form.read(group.texts, decimal_mark, self.expected)
        if mark and self._groups.gold and (kept := self._marks.get(mark)):
            keys = [None if key is None else (key, kept) for key in keys]  # type: ignore[misc]
        if weak:
            in_gold = self._weak_signs_in_gold.get(weak)
            is_money = self._is_money(form, group) if in_gold is None else [in_gold] * len(keys)
            keys = [key if money else None for key, money in zip(keys, is_money, strict=True)]
        return keys

    def _is_money(self, form: NumberForm, group: TemplateGroup) -> list[bool]:
        """Whether each string's weak sign is a currency: it has the right case, and the context fits."""
        sign, line = form.affixes.weak, group.texts[0]
        if len(sign) > 1:
            fits = form.like_money or self._expects_amounts or is_code(sign)
        else:  # E11.00 is a code, and 5.00 L a volume.
            is_set_off = line.lstrip("-( ").startswith(sign) and (bool(form.group) or f"{sign} " in line)
            fits = (
                self._expects_amounts or is_set_off
                if form.like_money
                else self._expects_amounts and is_set_off
            )
        spellings = tables().weak_signs[sign].split(",")
        return [fits and any(each in self._groups.texts[at] for each in spellings) for at in group.positions]

    @cached_property
    def _weak_signs_in_gold(self) -> dict[str, bool]:
        """For each weak sign in gold, such as Ft or TOP, whether it is a currency in this field."""
        found: dict[str, bool] = {}
        for group in self._groups.gold:
            if (form := group.forms.number) and (sign := form.affixes.weak):
                found[sign] = found.get(sign, False) or any(self._is_money(form, group))
        return found

    def identifier(self, key: str) -> Key:
        """The number's key if a text key is all digits, so that (415) 555-0142 equals 4155550142."""
        digits = key.removeprefix("+")
        if digits.isdigit() and (digits[0] != "0" or digits == "0" or self.expected):
            return number_key(digits)
        return key

    @cached_property
    def _marks(self) -> dict[str | None, str]:
        gold = {
            mark
            for _, mark, weak, _, _ in _affixes(self._groups.gold)
            if mark and (not weak or self._weak_signs_in_gold[weak])
        }
        pred = {each.mark for each in _affixes(self._groups.pred) if each.mark}
        return marks_in_keys(gold, pred, self._groups.field.currency)


def is_date_field(field: FieldConventions) -> bool:
    """Whether the field's rule, or else the schema, says that it holds dates."""
    return (field.values.rule.read_as or field.kind) == "date"


def _short_dates(groups: list[TemplateGroup]) -> Iterator[tuple[DateForm, list[str]]]:
    """The dates that are three numbers of at most two digits."""
    for (form, _, _), _, texts in groups:
        if isinstance(form, DateForm) and form.short_year and (form.either or form.year_first):
            yield form, texts


def _is_timed(group: TemplateGroup) -> bool:
    return isinstance(form := group.forms.date, DateForm) and form.clock is not None and form.is_day


def _affixes(groups: list[TemplateGroup]) -> Iterator[Affixes]:
    return (form.affixes for group in groups if (form := group.forms.number))


def _is_whole(keys: Sequence[Key | None] | None) -> TypeGuard[Sequence[Key]]:
    return keys is not None and (all(keys) or None not in keys)  # The first test is much the quicker.


def _or_else(keys: Sequence[Key | None] | None, others: Sequence[Key | None]) -> Sequence[Key | None]:
    if keys is None:
        return others
    return [other if key is None else key for key, other in zip(keys, others, strict=True)]
