"""Units that differ from another only by case, such as mW and MW.

Before case is folded, one of each pair is spelt out: the one less likely to result from changing a text's
case. So mW differs from MW, while MG still equals mg.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence

from goldleaf.scoring.values.lines import lazy_pattern

# A small m before a capital is milli, whatever the unit. mL is left alone, since ML nearly always means it.
_MILLI = "m(?!L)(?:[A-Z\u03a9\u2126][a-z]{0,2}|VA|IU|eV)|м[А-Я][а-я]{0,2}"
_SPELT = {f"{prefix}b": f"{prefix}bit" for prefix in "MGT"} | {"MBps": "MByte/s", "GBps": "GByte/s"}
_SPELT |= {f"{prefix}M": f"{prefix}mol/l" for prefix in "mnµμp"}
_SPELT |= {"Mm": "megam", "pA": "picoA", "nS": "nanoS", "Nm": "N·m"}
_UNIT = "|".join([*_SPELT, _MILLI])
# Title or lower case gives these too, as in "Aspirin 500 Mg", so they count only in a bare quantity.
_IN_QUANTITY = {"Mg": "megag", "Ms": "megas", "Ml": "megal", "kb": "kbit", "kn": "knot"}
_AFTER_NUMBER = lazy_pattern(
    rf"([0-9][ \xa0\u202f]?(?=(?:{_UNIT})(?!\w))"
    rf"|^[0-9][0-9.,]{{0,24}}+ ?(?=(?:{'|'.join(_IN_QUANTITY)})$))(\w+)"
)
_ALONE = lazy_pattern(rf"(\n)(?=.{{2,4}}$)({_UNIT})$")
# The other unit of each pair, where it is not simply mega for milli.
_COUNTERPART = lazy_pattern(r"(?<![^\W\d])(?:[mnµμp]m|[mn]s|Pa|[kMGT]B|[MG]bps|m[glL]|Mt|kN)(?!\w)")
# A quick test for any of these units. It opens with their first two letters, so that the search skips ahead.
_ANY_UNIT = lazy_pattern(
    rf"[kmмnµμpMGTN][A-Z\u03a9\u2126А-Яbeglmns](?<![^0-9 \xa0\u202f\n]..)"
    rf"(?<=(?=(?:{_UNIT}|{'|'.join(_IN_QUANTITY)})(?!\w))..)"
)


def with_units_spelt_out(buffer: str) -> str:
    """Lines that are not yet folded, with mW as milliW."""
    if not _ANY_UNIT().search(buffer):
        return buffer
    return _ALONE().sub(_spelt_out, "\n" + _AFTER_NUMBER().sub(_spelt_out, buffer))[1:]


def _spelt_out(found: re.Match[str]) -> str:
    return found[1] + (_SPELT.get(found[2]) or _IN_QUANTITY.get(found[2]) or f"milli{found[2][1:]}")


def cased_units(buffer: str) -> list[str]:
    """The units in these lines that would be spelt out."""
    if not _ANY_UNIT().search(buffer):
        return []
    return [unit for _, unit in _AFTER_NUMBER().findall(buffer) + _ALONE().findall("\n" + buffer)]


def recased_units(
    texts: Sequence[str], gold_count: int, text_keys: Callable[[list[str]], list[str]]
) -> dict[int, int]:
    """Map predicted texts to gold texts, by index, where a unit differs only harmlessly in case.

    "5 mw" and "5 mW" are mapped, either way. "5 MW" and "5 mW" are not, because MW is another unit.
    """
    caseless = text_keys([text.upper() for text in texts])  # No unit is spelt out in capitals.
    in_gold: dict[str, list[int]] = {}
    for at in range(gold_count):
        in_gold.setdefault(caseless[at], []).append(at)
    return {
        at: same[0]
        for at in range(gold_count, len(texts))
        if len(same := in_gold.get(caseless[at], [])) == 1
        and (_lost_case(texts[same[0]], texts[at]) or _lost_case(texts[at], texts[same[0]]))
    }


def _lost_case(original: str, copy: str) -> bool:
    original, copy = (unicodedata.normalize("NFC", text) for text in (original, copy))  # for the ohm sign
    units = cased_units(original)
    if not units or cased_units(copy) or _COUNTERPART().search(copy):
        return False
    return not any(unit[0] in "mм" and unit[0].upper() + unit[1:] in copy for unit in units)
