"""A value that is wholly a number with a unit is text, but its number has more than one spelling.

Only a known unit counts, since "1.10 Scope" and "1.1 Scope" are two headings.
"""

import re

from goldleaf.scoring.values.lines import lazy_pattern

CURRENCY = "[$¢-¥₠-₿]"

_SCALES = "k m b t mm mn bn mio mrd thousand million billion trillion тыс млн млрд"
_UNITS = """
    μg mcg mg g gr kg kgs lb lbs oz ton tons tonnes cm km m2 m3 cm2 cm3 km2 ha ft sqft yd mi miles inch inches
    ml cl dl l gal w kw kwh mw mwh v kv hz khz mhz ghz kb mb gb tb bar psi kpa mpa °c °f ° mmol iu
    h hr hrs hours min sec days weeks months years pcs units stk г кг мг т мм см м м2 м3 км мл л шт
"""
_SCALE = f"(?:{'|'.join(_SCALES.split())})"
_UNIT = f"(?:{'|'.join([*_SCALES.split(), *_UNITS.split()])})"
# The spellings that differ from the plain one: spaced groups, a decimal comma, or zeros after a fraction.
_QUANTITY = lazy_pattern(
    rf"(\n[ (<=>~±+-]*+{CURRENCY}? ?-?)(?=[0-9][0-9 .,]{{2,24}}+[^\n0-9 .,])"
    r"([1-9][0-9]{0,2}(?:(?: [0-9]{3}){1,5}|(?:\.[0-9]{3}){1,5}(?=,))|[0-9]++(?:,[0-9]{3}){0,5}(?=\.)"
    r"|0|[0-9]++(?!,[0-9]{3}(?![0-9])))(?:[.,]([0-9]++))?"
    rf"(?= *+{_UNIT}(?: ?/ ?[^\W\d]{{1,4}}[23]?| ?{CURRENCY})?[ .,;:)]*+$)"
)
_IN_PARENTHESES = lazy_pattern(
    rf"\n *+({CURRENCY}? ?)\(( ?{CURRENCY}? ?[0-9.][0-9.,]*+ ?)(?:({_SCALE}) ?\)|\) ?({_SCALE}))(?=[ .]*+$)"
)


def with_plain_quantities(buffer: str) -> str:
    """Folded lines, with "1 000,50 kg" as "1000.5 kg"."""
    return _QUANTITY().sub(_plain, "\n" + buffer)[1:]


def _plain(found: re.Match[str]) -> str:
    whole = found[2].replace(" ", "").replace(".", "").replace(",", "")
    return f"{found[1]}{whole}.{(found[3] or '').rstrip('0')}".removesuffix(".")


def with_minus_for_parentheses(buffer: str) -> str:
    """Folded lines, with "($1.2m)" and "$(1.2) million" as the negative amounts that they are."""
    return _IN_PARENTHESES().sub(_negated, "\n" + buffer)[1:]


def _negated(found: re.Match[str]) -> str:
    scale = found[3] or found[4]
    is_money = len(scale) > 2 or re.search(CURRENCY, found[0])  # "(5 m)" is a length
    return f"\n-{found[1]}{found[2].lstrip()}{scale}" if is_money else found[0]
