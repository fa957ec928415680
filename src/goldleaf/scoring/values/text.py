"""Text keys under `standard`: whitespace and punctuation are dropped, except where they carry meaning.

Each step works on a buffer of folded lines. Meaningful punctuation is replaced by a capital letter, which
folded text never has (a minus or a range's hyphen becomes M), and the rest is deleted. So a text key cannot
equal the key of a date or a time.
"""

import re
from collections.abc import Callable

from goldleaf.scoring.values.lines import TEMPLATE, decode, encode, lazy_pattern, outline
from goldleaf.scoring.values.quantities import (
    CURRENCY,
    with_accounting_signs,
    with_plain_quantities,
    with_unit_slashes,
)

IGNORED = " .,:;-/()'\""
_STAND_INS = "WPCKJMSLRQDU"
_KEEP = bytes.maketrans(f"{IGNORED}_".encode(), _STAND_INS.encode())
_RESTORE = bytes.maketrans(_STAND_INS.encode(), f"{IGNORED}_".encode())
_IGNORED_BYTES, _IGNORED_SET = IGNORED.encode(), re.escape(IGNORED)
# Maps digits to 9 and ignored characters to a space, for quick tests of whether a step can be skipped.
_CLASSES = bytes.maketrans(b"0123456789" + _IGNORED_BYTES, b"9" * 10 + b" " * len(IGNORED))

_ADDRESS = lazy_pattern(
    r"""((?:^[\w.+%'/-]++|(?<![\w.+%'-])[\w.+%'-]++) ?@ ?(?=[\w.-]*?\.[^\W\d]{2})[\w-]++(?:\.[\w-]++)+"""
    r"""|(?<![a-z])(?:[a-z]++://|www\.)[^\s"<>]*[^\s"<>.,;:)'])"""
)
_BARE_URL = lazy_pattern(r"""(\.(?<=\w\.)(?:com|org|net|gov|edu|io|example) ?/ ?[^\s"<>]*[^\s"<>.,;:)'])""")
# Most patterns open with a character and look behind only then, which lets the search skip ahead quickly.
_WHOLE_PART = r"[0-9](?<![0-9].)(?<![0-9]\..)"  # the first digit of a number, and not of a fraction
_GROUPED = lazy_pattern(
    r"([1-9](?<![0-9.].)(?<![0-9],.)"
    r"(?:[0-9]{0,2}(?:,[0-9]{3})+|[0-9]?(?:,[0-9]{2}(?=,))+,[0-9]{3})(?!,?[0-9]))"
)
_BARE_POINT = lazy_pattern(r"""\.(?=[0-9])(?<![\w.)\]'"%].)(?<![0-9] \.)""")
# Not after a letter: E11.0 and E11.00 are two codes. Nor three zeros, as 60.000 may be sixty thousand.
_ZERO_FRACTION = lazy_pattern(
    rf"({_WHOLE_PART}(?<![a-wyz].)[0-9]*+)\.(?:(?!000(?!0))|(?<=[0-9]{{4}}\.)|(?<=\b0\.))0++(?!\.?[0-9])"
)
_UNDERSCORE = lazy_pattern(r"_(?<=[^\s_]_)(?=[^\s_])")
# Phone and tax numbers: +33.1.23.45.67.89, CHE-123.456.789, 12.345.678/0001-95 and 01.234.567.8-901.000.
_DOTTED = lazy_pattern(
    r"(?<![0-9.])(?:\+[0-9]{1,3}[. ][0-9][. ]|1\.)?[0-9]{1,4}+(?:\.[0-9]{2,4}+){2,5}"
    r"(?:/[0-9]{4}(?=-)|\.[0-9]-[0-9]{3}\.[0-9]{3})?(?![.,]?[0-9])"
)
# Dates, IP addresses, and the short numbers of sections and versions.
_NO_IDENTIFIER = lazy_pattern(
    r"[0-9]{1,2}\.[0-9]{2}\.[0-9]{2,4}|[0-9]{4}\.[0-9]{2}\.[0-9]{2}|(?:[12]?[0-9]{1,2}\.){3}[12]?[0-9]{1,2}|[0-9.]{1,8}"
)
_TRUNK_PREFIX = lazy_pattern(r"((?:\+|(?<![0-9])00)[0-9]{1,3}) ?\(0\)(?= ?[0-9])")
_AREA_CODE = lazy_pattern(
    r"((?<![0-9./-])(?:\+[0-9]{1,3}[ (]*+[0-9]{1,5}|0[0-9]{1,5})\)?) ?/ ?"
    r"(?=(?:[0-9][ .-]?){5})(?![0-9]{1,4} ?[.-] ?[0-9]{1,2}/|[0-9]{4} -)"
)
_GROUPED_RANGE = lazy_pattern(r"(?<=[0-9],[0-9]{3}) ?- ?(?=[0-9])|(?<=[0-9]) ?- ?(?=[0-9]{1,3},[0-9]{3})")
_SPACED_RANGE = lazy_pattern(
    r"(?<![0-9])(?<![0-9][ -])[1-9][0-9]{0,2}(?: [0-9]{3}){1,3}(?<=0)"
    r" ?- ?[1-9][0-9]{0,2}(?: [0-9]{3}){1,3}(?<=0)"
)
_DOTTED_RANGE = lazy_pattern(
    r"(?<![0-9.])([1-9][0-9]{0,2}(?:\.[0-9]{3}){1,3}) ?- ?([1-9][0-9]{0,2}(?:\.[0-9]{3}){2,3})(?!\.?[0-9])"
)
_SHORT_DATE = lazy_pattern(
    r"^(?:[0-9]{1,2}[ -]++){2}(?:19|20)[0-9]{2}$|^(?:19|20)[0-9]{2}(?:[ -]++[0-9]{1,2}){2}$"
)
_LONE_DIGIT = lazy_pattern(r"\b(?=[0-9]\b)")
_EMPTY_BOX = lazy_pattern(r"\((?<!\w\() ?\)")
_TAX_OFFICE = lazy_pattern(r"(?<![0-9/])([0-9]{2,3})/([0-9]{3,4})/([0-9]{4,5})(?![0-9/])")  # as in Germany
_TWO_NUMBERS = lazy_pattern(r"^([1-9][0-9]{0,11})( ?- ?)([1-9][0-9]{0,11})$")
# An IBAN, or a form number such as CG 00 01. The blocks have a fixed width, so the spaces carry no meaning.
_IN_BLOCKS = lazy_pattern(
    r"\n[ (]*+(?:(?:iban[ :]*+)?[a-z]{2}[0-9]{2}(?: [a-z0-9]{4}){2,7} [a-z0-9]{1,4}"
    r"|[a-z]{2,3}[ .:-]*+[0-9]{2}(?: [0-9]{2}){1,3})(?=[ .,;:)]*+$)"
)
_IDENTIFIER = lazy_pattern(rf"({_WHOLE_PART}(?=(?:[ ()-]*+[0-9]){{6}})[0-9]*+(?:[ ()-]++[0-9]++)+)")
_BETWEEN_DIGITS = lazy_pattern(rf"([{_IGNORED_SET}](?<=[0-9].)[{_IGNORED_SET}]*+)(?=[0-9])")
# Not the apostrophe of 1990's, nor a quote that opens a quotation.
_QUOTE_AFTER_DIGIT = lazy_pattern(
    r"""([0-9] *+(?!'s\b|"[^\W\d][^"\n]*+(?<![0-9 ])"|'[^\W\d][^'\n]*+(?<![0-9 ])')['"])"""
)
_MINUS = lazy_pattern(
    rf"-(?:(?<![^\s(\[=:,;/<>~^±≈δ∆$¢-¥₠-₿]-)(?=(?:[a-z]{{0,2}}{CURRENCY} ?)?\.?[0-9]|infinity$|∞)"
    r"|(?<![^\s(]-)(?=[a-z]{1,3}\.? ?[0-9])"
    rf"|(?<![^\n]-)(?= +(?:(?:{CURRENCY}|usd|eur|gbp) ?)?[0-9])|(?<=[0-9]e-)(?=[0-9]))"
)
_MINUS_AFTER_CURRENCY = lazy_pattern(f"({CURRENCY}) ?M")
_TRAILING_HYPHEN = lazy_pattern(r"""-(?<!--)(?:-*+(?=[ .,;:)'"]*+$)|(?<=[^\W\d]-)(?= ?[,;/()]))""")
# The minus of a credit rating or blood group. After other letters it may only break a word across lines.
_GRADE = lazy_pattern(r"\b(a{1,3}|b{1,3}|c{1,3}|ab|[do]|rh)-(?= )")


def text_keys(buffer: str) -> list[str]:
    """The key of each line of folded text. It is empty only for a line of nothing but spaces."""
    keys = _dropped(_mark_content(buffer)).split("\n")
    if not all(keys):
        keys = [key or line.replace(" ", "") for key, line in zip(keys, buffer.split("\n"), strict=True)]
    return keys


def range_key(line: str) -> str | None:
    """The key of a folded line as a range, if it is two rising numbers with a hyphen between them."""
    found = _TWO_NUMBERS().fullmatch(line.strip(" .,;:()"))
    return f"{found[1]}M{found[3]}" if found and _may_be_range(int(found[1]), int(found[3])) else None


def _may_be_range(low: int, high: int) -> bool:
    return low < high <= 1000 * low  # Beyond that it is an identifier, such as 12-3456789.


def member_key(member: str) -> str:
    """The key of an enum member that only its exact spelling distinguishes from another."""
    return f"E{member}"


def readable(key: str) -> str:
    """A text key with the punctuation that it kept."""
    if key.startswith("E"):
        return key[1:]
    return decode(encode(key).translate(_RESTORE))


def _mark_content(buffer: str) -> str:
    if "@" in buffer or ("/" in buffer and "://" in buffer) or ("." in buffer and "www." in buffer):
        buffer = _rewrite(_ADDRESS(), _kept, buffer)
    if "/" in buffer:
        buffer = with_unit_slashes(_rewrite(_BARE_URL(), _kept, buffer) if "." in buffer else buffer)
    if "( )" in buffer or "()" in buffer:
        buffer = _EMPTY_BOX().sub("[]", buffer)
    if "_" in buffer:
        buffer = _UNDERSCORE().sub(" ", buffer)
    classes = outline(buffer, _CLASSES)
    if "9" in classes and " " in classes:
        buffer = with_accounting_signs(buffer)
        if "." in buffer and " 9" in classes:
            buffer = _BARE_POINT().sub("0P", buffer)
        if "9 9" in classes or "9  " in classes:
            buffer = _mark_between_digits(buffer)
        if "'" in buffer or '"' in buffer:
            buffer = _rewrite(_QUOTE_AFTER_DIGIT(), _kept, buffer)
    if "-" in buffer:
        buffer, minuses = _MINUS().subn("M", buffer)
        if minuses:
            buffer = _MINUS_AFTER_CURRENCY().sub(r"M\1", buffer)
        buffer = _TRAILING_HYPHEN().sub("M", buffer)
        if "- " in buffer:
            buffer = _GRADE().sub(r"\1M", buffer)
    return buffer


def _mark_between_digits(buffer: str) -> str:
    template = outline(buffer, TEMPLATE)
    if "9.9" in template or "9,9" in template or "9 999" in template:
        buffer = with_plain_quantities(buffer)
    if "9 999-" in template or "9 999 -" in template:
        buffer = _SPACED_RANGE().sub(lambda found: found[0].replace(" ", ""), buffer)
    if "9 9" in template:
        buffer = _IN_BLOCKS().sub(lambda found: found[0].replace(" ", ""), "\n" + buffer)[1:]
    if "(9)" in template:
        buffer = _TRUNK_PREFIX().sub(r"\1 ", buffer)
    if "/" in template and ("9/" in template or "9 /" in template or "9)" in template):
        buffer = _AREA_CODE().sub(r"\1 ", _TAX_OFFICE().sub(r"\1 \2 \3", buffer))
    if "," in template and "9,999" in template:
        if "9-" in template or "9 -" in template:
            buffer = _GROUPED_RANGE().sub("M", buffer)
        buffer = _rewrite(_GROUPED(), _dropped, buffer)
    if "." in template:
        if "9.99." in template or "9.999." in template or "9.9999." in template:
            buffer = _DOTTED_RANGE().sub(lambda found: f"{found[1]}M{found[2]}".replace(".", ""), buffer)
            buffer = _DOTTED().sub(_undotted, buffer)
        if ".0" in buffer:
            buffer = _ZERO_FRACTION().sub(r"\1", buffer)
    if not _has_gaps(outline(buffer, _CLASSES)):
        return buffer
    return _rewrite(_BETWEEN_DIGITS(), _separators, _rewrite(_IDENTIFIER(), _joined, buffer))


def _has_gaps(classes: str) -> bool:
    """False if no two digits have only ignored characters between them."""
    return "9 9" in classes or "9  9" in classes or "9   " in classes


def _undotted(found: re.Match[str]) -> str:
    return found[0] if _NO_IDENTIFIER().fullmatch(found[0]) else found[0].replace(".", " ").replace("/", " ")


def _joined(buffer: str) -> str:
    """Join groups of digits into one identifier, unless they are the two ends of a range."""
    # Padded, the digits of 1-11-2024 are not those of 11-1-2024.
    buffer = _SHORT_DATE().sub(lambda found: _LONE_DIGIT().sub("0", found[0]), buffer)
    return _dropped(_TWO_NUMBERS().sub(_kept_if_range, buffer))


def _kept_if_range(found: re.Match[str]) -> str:
    """Two rising numbers are a range if they are round, are close, or have spaces around the hyphen."""
    low, high = int(found[1]), int(found[3])
    step = 10 if (len(found[1]), len(found[3])) == (3, 4) else 5  # 555-1000 is a phone number.
    is_round = low % step == high % 5 == 0 or (low % 25 == 0 and high % 5 == 0)
    is_band = low % 50 in (0, 1, 49) and high % 50 in (0, 49)  # as in 251-1000
    is_range = is_round or is_band or found[2] == " - " or high <= low + 150
    return f"{low}M{high}" if is_range and _may_be_range(low, high) else found[0]


def _rewrite(pattern: re.Pattern[str], change: Callable[[str], str], buffer: str) -> str:
    """Change what the pattern's one group matches, in a single call on a buffer of all the matches."""
    parts = pattern.split(buffer)
    if len(parts) > 1:
        parts[1::2] = change("\n".join(parts[1::2])).split("\n")
    return "".join(parts)


def _dropped(buffer: str) -> str:
    return decode(encode(buffer).translate(None, _IGNORED_BYTES))


def _kept(buffer: str) -> str:
    """Replace punctuation by its capital letters, so that it stays in the key, and drop spaces."""
    return decode(encode(buffer).translate(_KEEP, b" "))


def _separators(buffer: str) -> str:
    # A comma between numbers is equivalent to a space: "Suite 5, 12 Main St".
    return "\n".join([gap or "W" for gap in _kept(buffer.replace(",", "")).split("\n")])
