"""Formatting numbers and users' values, in the same way for every output format."""

import json
import math
import re
from collections.abc import Sequence

UNDEFINED = "–"

# Controls, lone surrogates, line separators, and the marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""The text on one line, with its control characters escaped: `\x1b`, `\n`."""
    if text.isprintable() and type(text) is str:
        return text
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def value_text(value: object) -> str:
    """A gold or predicted value as JSON text, so that `"5"` and `5` look different. None is a dash."""
    return UNDEFINED if value is None else json.dumps(value, ensure_ascii=False, default=str)


def decimal(ratio: float, digits: int = 4) -> str:
    """A ratio or a difference of two, rounded. Only exactly 1 reads as 1, and only exactly 0 as 0."""
    return f"{_clamp(ratio, digits):.{digits}f}"


def percent(ratio: float | None, sign: str = "%") -> str:
    """A ratio in percent, to one decimal. Only exactly 1 reads as 100.0, and only exactly 0 as 0.0."""
    return UNDEFINED if ratio is None else f"{100 * _clamp(ratio, 3):.1f}{sign}"


def points(difference: float | None, decimals: int = 1) -> str:
    """A difference of two ratios in percentage points, with its sign. Only no difference reads 0.0."""
    if difference is None:
        return UNDEFINED
    # Rounding first, because equal means may differ in their last bit.
    shown = 100 * _clamp(round(difference, 12), decimals + 2)
    return f"{shown:+.{decimals}f}" if shown else f"{0:.{decimals}f}"


def lost(points: float) -> str:
    """Points of accuracy that are lost. Only exactly 0 reads as 0.00, and only exactly 100 as 100.00."""
    return "<0.01" if 0 < points < 0.005 else f"{100 * _clamp(round(points / 100, 12), 4):.2f}"


def _clamp(ratio: float, digits: int) -> float:
    """Move a ratio that is strictly between 0 and 1 so that it will not round to either."""
    step = 10.0**-digits
    return math.copysign(min(max(abs(ratio), step), 1 - step), ratio) if 0 < abs(ratio) < 1 else ratio


def span(interval: Sequence[float] | None) -> str:
    """An interval of ratios, in percent: `91.2–95.0`."""
    return UNDEFINED if interval is None else "–".join(percent(bound, "") for bound in interval)


def points_span(interval: Sequence[float] | None) -> str:
    """An interval of differences, in points: `-0.4 to +2.1`. A nonzero end never rounds to 0."""
    if interval is None:
        return UNDEFINED
    return " to ".join(
        points(end, -math.floor(math.log10(abs(100 * end))) if 0 < abs(end) < 0.0005 else 1)
        for end in interval
    )


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def amount(value: float | None, unit: str | None = None) -> str:
    """A cost or a time, to three significant digits and never in exponent form: `0.0125 USD`, `1,250 s`."""
    if value is None:
        return UNDEFINED
    decimals = max(0, 2 - math.floor(math.log10(abs(value)))) if value and math.isfinite(value) else 0
    return f"{value:,.{decimals}f} {unit or ''}".rstrip()
