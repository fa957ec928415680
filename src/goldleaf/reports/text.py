"""Figures and users' text, spelt the same way in every rendering."""

import json
import math
import re
from collections.abc import Sequence

UNDEFINED = "–"

# Controls, lone surrogates, line separators, and the marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""The text on one line, with whatever a terminal would obey spelt as an escape: `\x1b`, `\n`."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def value_text(value: object) -> str:
    """A gold or predicted value as JSON spells it, so that `"5"` and `5` look different. None is absent."""
    return UNDEFINED if value is None else json.dumps(value, ensure_ascii=False, default=str)


def percent(ratio: float | None, sign: str = "%") -> str:
    """A ratio to one decimal. Only exactly all reads 100.0, and only exactly none reads 0.0."""
    if ratio is None:
        return UNDEFINED
    return f"{min(max(100 * ratio, 0.1), 99.9) if 0 < ratio < 1 else 100 * ratio:.1f}{sign}"


def points(difference: float | None, decimals: int = 1) -> str:
    """A difference of two ratios in percentage points, with its sign."""
    if difference is None:
        return UNDEFINED
    return f"{100 * difference:+.{decimals}f}" if difference else f"{0:.{decimals}f}"


def span(interval: Sequence[float] | None) -> str:
    """An interval of ratios, in percent: `91.2–95.0`."""
    return UNDEFINED if interval is None else "–".join(percent(bound, "") for bound in interval)


def points_span(interval: Sequence[float] | None) -> str:
    """An interval of differences, in points: `-0.4 to +2.1`."""
    return UNDEFINED if interval is None else " to ".join(map(points, interval))


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def lost(points: float) -> str:
    """Points of accuracy that are lost, which never read as none."""
    return f"{points:.2f}" if points >= 0.005 else "<0.01"


def amount(value: float | None, unit: str | None = None) -> str:
    """A cost or a time, to three significant digits and never in exponent form: `0.0125 USD`, `1,250 s`."""
    if value is None:
        return UNDEFINED
    decimals = max(0, 2 - math.floor(math.log10(abs(value)))) if value and math.isfinite(value) else 0
    return f"{value:,.{decimals}f} {unit or ''}".rstrip()
