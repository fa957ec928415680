"""Numbers under `standard`: their keys, and the ways in which a string can spell one.

A number of up to 15 digits has a float as its key, which is exact at that length and lets most JSON numbers
be their own keys. A longer one has its plain decimal spelling.
"""

from collections.abc import Sequence
from decimal import ROUND_HALF_EVEN, Context, Decimal
from typing import NamedTuple

from goldleaf.scoring.values.lines import lazy_pattern
from goldleaf.scoring.values.marks import Affixes, has_no_cents, is_usual_group_mark, read_affixes

FLOAT_DIGITS = 15
FRACTION_DIGITS = 7

_PARTS = lazy_pattern(
    r"([^9]{0,40}?)((?:(?<![^\W\d])(?<![\u0900-\u0dff])[.,])?9(?:[9.,' ]*9)?)(e[+-]?9{1,3})?([^9]{0,48})"
)
_BODY = lazy_pattern(
    r"(?:9*+|9{1,3}(?P<group>[.,' ])(?:(?:999(?P=group))*|(?<!999.)(?:99(?P=group))+)999)"
    r"(?:(?!(?P=group))(?P<point>[.,])9++)?"
)
_SPACED_SEPARATOR = lazy_pattern(" ?([.,]) ?")  # as OCR leaves it
_ROUND_SUM = (",-", ".-", "/-", "/=")  # 100,- is a round hundred


def plain(number: float) -> str:
    """A finite JSON number in decimal digits, with no exponent or negative zero, however long it is."""
    return format(Decimal(repr(number + 0.0) if isinstance(number, float) else number), "f")


def round_fraction(whole: str, fraction: str) -> tuple[str, str]:
    """The digits before and after the point, the latter rounded to 7 significant ones, half to even."""
    fraction = fraction.rstrip("0")
    zeros = len(fraction) - len(fraction.lstrip("0"))
    return _round(whole, fraction, zeros + FRACTION_DIGITS)


def _round(whole: str, fraction: str, decimals: int) -> tuple[str, str]:
    if len(fraction) > decimals:
        size = len(whole) + decimals + 1
        context = Context(size, ROUND_HALF_EVEN, Emin=-size, Emax=size, traps=[])
        rounded = context.quantize(Decimal(f"{whole}.{fraction}"), Decimal(f"1e-{decimals}"))
        whole, _, fraction = format(rounded, "f").partition(".")
    return whole, fraction.rstrip("0")


def number_key(digits: str) -> float | str:
    """The key of a decimal written with only digits, perhaps a minus, and perhaps a point."""
    sign = "-" if digits[0] == "-" else ""
    whole, _, fraction = digits.removeprefix("-").partition(".")
    whole = whole.lstrip("0")
    if 0 < len(whole) <= FLOAT_DIGITS - 3:
        # Round to a float's precision first, so that 3.0000000000000004 is 3.
        whole, fraction = _round(whole, fraction, FLOAT_DIGITS - len(whole))
    whole, fraction = round_fraction(whole, fraction)
    whole = whole.lstrip("0")
    formatted = f"{sign}{whole or 0}.{fraction}".rstrip(".")
    return float(formatted) + 0.0 if len(whole) + len(fraction) <= FLOAT_DIGITS else formatted


class NumberForm(NamedTuple):
    """How the strings of one template write a number."""

    body: slice  # the digits, with their group and decimal marks
    group: str
    point: str
    either: bool  # as in 9,999 and 9.999: `group` may be the decimal mark instead
    likely_group: bool  # the currency suggests that it is a thousands separator
    affixes: Affixes
    exponent: slice | None
    like_code: bool  # as in 9e9, cad-9999 and "9, 99": a number only where numbers are expected
    like_money: bool  # it has groups or cents
    whole_digits: int
    short: bool  # too few digits for rounding to change it

    def shown_marks(self, texts: Sequence[str]) -> dict[str, int]:
        """How many of these strings prove each decimal mark."""
        mark = self.point or {".": ",", ",": "."}.get(self.group)
        if self.either and mark:
            start = self.body.start
            fractions = sum([text[start] == "0" for text in texts]) if self.whole_digits == 4 else 0
            return {self.group: fractions, mark: (len(texts) - fractions) * self.likely_group}
        return {mark: len(texts)} if mark else {}

    def read(self, texts: Sequence[str], decimal_mark: str, expected: bool) -> Sequence[float | str | None]:
        """Each text's number key, or None for an identifier such as 02000 where no number is `expected`."""
        if self.like_code and not expected:
            return [None] * len(texts)
        # The strings share a template, so the text around their digits is the same, but for an exponent.
        span, first = self.body, texts[0]
        if self.exponent:
            buffer = "\n".join([text[span] for text in texts])
        else:
            before, after = first[: span.start], first[span.stop :]
            buffer = "\n".join(texts).removeprefix(before).removesuffix(after)
            buffer = buffer.replace(f"{after}\n{before}", "\n") if before or after else buffer
        buffer = buffer.replace(" ", "")
        if self.either and self.group == decimal_mark:
            buffer = buffer.replace(self.group, ".")
        elif self.group:
            if self.whole_digits == 4 and not self.point:  # 0,125 has no groups.
                buffer = ("\n" + buffer).replace("\n0" + self.group, "\n0_")[1:]
            buffer = buffer.replace(self.group, "").replace("_", ".")
        buffer = buffer.replace(",", ".")
        formatted = ("-" + buffer.replace("\n", "\n-") if self.affixes.negative else buffer).split("\n")
        if self.exponent or self.affixes.power:
            powers = [
                self.affixes.power + (int(text[self.exponent][1:]) if self.exponent else 0) for text in texts
            ]
            formatted = [
                format(Decimal(f"{a}e{power}"), "f") for a, power in zip(formatted, powers, strict=True)
            ]
        keys: list[float | str | None] = list(map(float if self.short else number_key, formatted))
        if not expected and self.whole_digits > 1 and (buffer[0] == "0" or "\n0" in buffer):
            bodies = buffer.split("\n")
            keys = [None if b[0] == "0" and b[1] != "." else key for b, key in zip(bodies, keys, strict=True)]
        return keys


def number_form(template: str) -> NumberForm | None:
    """The form of a template that is wholly a number."""
    if not (parts := _PARTS().fullmatch(template)):
        return None
    before, written, exponent, after = parts.groups()
    digits = _SPACED_SEPARATOR().sub(r"\1", written)
    # In 9.999 and 9,999 the mark may be a thousands separator or a decimal mark.
    either = grouped = 5 <= len(digits) <= 7 and digits.lstrip("9") in (".999", ",999") and not exponent
    if after[:2] in _ROUND_SUM:
        # The dash replaces the fraction, so a different mark before it is a thousands separator.
        either = either and after[0] == digits[-4]
        after = after[2:].removeprefix("-")
    if not (body := _BODY().fullmatch(digits)) or not (affixes := read_affixes(before, after)):
        return None
    group, point = (digits[-4], "") if grouped else (body["group"] or "", body["point"] or "")
    if exponent and digits.lstrip("9") in (".999", ",999"):
        group, point = "", digits[-4]
    whole, _, fraction = digits.partition(point) if point else (digits, "", "")
    hyphenated = before[:-1].strip().isalpha() and before[-2:-1].isalpha() and before[-1] == "-"
    like_code = bool(exponent and not point and exponent[1] == "9") or (
        hyphenated and not group and not point
    )
    mark = None if affixes.power else affixes.mark
    return NumberForm(
        body=slice(*parts.span(2)),
        group=group,
        point=point,
        either=either and not (mark and has_no_cents(mark)),
        likely_group=bool(mark and either and is_usual_group_mark(mark, group, before, after)),
        affixes=affixes,
        exponent=slice(*parts.span(3)) if exponent else None,
        like_code=like_code or (digits != written and not affixes.mark),
        like_money=bool(group) or len(fraction) == 2,
        whole_digits=whole.count("9"),
        short=not (exponent or affixes.power)
        and len(fraction) <= FRACTION_DIGITS
        and digits.count("9") <= FLOAT_DIGITS,
    )
