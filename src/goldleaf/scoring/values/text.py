"""Text keys under `standard`: whitespace and punctuation are dropped, except where they are content.

Each step works on a buffer of folded lines. Punctuation that is content is swapped for a capital letter, which
folded text never has, and what is left is then deleted. So a text key cannot equal a date's or a time's.
"""

import re

from goldleaf.scoring.values.lines import decode, encode, lazy_pattern

IGNORED = " .,:;-/()'\""
_STAND_INS = "WPCKJMSLRQD"
_KEEP = str.maketrans(IGNORED, _STAND_INS)
_RESTORE = str.maketrans(_STAND_INS, IGNORED)
_IGNORED_BYTES = IGNORED.encode()
# Digits as 9 and all that is ignored as a space: a step is skipped if its pattern cannot occur.
_CLASSES = bytes.maketrans(b"0123456789" + _IGNORED_BYTES, b"9" * 10 + b" " * len(IGNORED))

_ADDRESS = lazy_pattern(
    r"""(?<![\w.+%'-])[\w.+%'-]++ ?@ ?(?=[\w.-]*?\.[^\W\d]{2})[\w-]++(?:\.[\w-]++)++"""
    r"""|(?<![a-z])(?:[a-z]++://|www\.)[^\s"<>]*[^\s"<>.,;:)']"""
)
_GROUPED = lazy_pattern(
    r"[1-9](?<![0-9.].)(?<![0-9],.)(?:[0-9]{0,2}(?:,[0-9]{3})++|[0-9]?(?:,[0-9]{2}(?=,))++,[0-9]{3})(?!,?[0-9])"
)
_BARE_POINT = lazy_pattern(r"""\.(?=[0-9])(?<![\w.)\]'"%].)(?<![0-9] \.)""")
_ZERO_FRACTION = lazy_pattern(r"([0-9](?<![0-9].)(?<![0-9]\..)[0-9]*+)\.0++(?!\.?[0-9])")
_DOTTED_PHONE = lazy_pattern(
    r"(?<![0-9])(?<![0-9]\.)(?:(?:1\.)?[0-9]{3}\.[0-9]{3}\.[0-9]{4}|0[0-9](?:\.[0-9]{2}){4})(?!\.?[0-9])"
)
_IDENTIFIER = lazy_pattern(
    r"[0-9](?<![0-9].)(?<![0-9]\..)(?=(?:[ ()-]*+[0-9]){6})[0-9]*+(?:[ ()-]++[0-9]++)++"
)
_BETWEEN_DIGITS = lazy_pattern(r"""[ .,:;/()'"-](?<=[0-9].)[ .,:;/()'"-]*+(?=[0-9])""")
# Not the apostrophe of 1990's, nor a quote that opens a quotation.
_QUOTE_AFTER_DIGIT = lazy_pattern(
    r"""[0-9] *+(?!'s\b|"[^\W\d][^"\n]*+(?<![0-9 ])"|'[^\W\d][^'\n]*+(?<![0-9 ])')['"]"""
)
_CURRENCY = "[$¢-¥₠-₿]"
_MINUS = lazy_pattern(
    rf"-(?:(?<![^\s(\[=:,;/<>~^±≤≥≈$¢-¥₠-₿]-)(?=(?:[a-z]{{0,2}}{_CURRENCY} ?)?\.?[0-9]|infinity$|∞)"
    rf"|(?<![^\n]-)(?= +{_CURRENCY}?[0-9])|(?<=[0-9]e-)(?=[0-9]))"
)
_MINUS_AFTER_CURRENCY = lazy_pattern(f"({_CURRENCY}) ?M")
_TRAILING_HYPHEN = lazy_pattern(r"""-(?<!--)(?:-*+(?=[ .,;:)'"]*+$)|(?<=[^\W\d]-)(?= ?[,;/()]))""")


def text_keys(buffer: str) -> list[str]:
    """The key of each line of folded text. It is empty only for a line of nothing but spaces."""
    marked = _mark_content(buffer)
    keys = decode(encode(marked).translate(None, _IGNORED_BYTES)).split("\n")
    if not all(keys):
        keys = [key or line.replace(" ", "") for key, line in zip(keys, buffer.split("\n"), strict=True)]
    return keys


def readable(key: str) -> str:
    """A text key with the punctuation that it kept."""
    return key.translate(_RESTORE)


def _mark_content(buffer: str) -> str:
    if "@" in buffer or ("/" in buffer and "://" in buffer) or ("." in buffer and "www." in buffer):
        buffer = _ADDRESS().sub(_keep, buffer)
    classes = encode(buffer).translate(_CLASSES)
    if b"9" in classes and b" " in classes:
        if "." in buffer and b" 9" in classes:
            buffer = _BARE_POINT().sub("0P", buffer)
        if b"9 9" in classes or b"9  " in classes:
            buffer = _mark_between_digits(buffer)
        if "'" in buffer or '"' in buffer:
            buffer = _QUOTE_AFTER_DIGIT().sub(_keep, buffer)
    if "-" in buffer:
        buffer, minuses = _MINUS().subn("M", buffer)
        if minuses:
            buffer = _MINUS_AFTER_CURRENCY().sub(r"M\1", buffer)
        buffer = _TRAILING_HYPHEN().sub("M", buffer)
    return buffer


def _mark_between_digits(buffer: str) -> str:
    if "," in buffer:
        buffer = _GROUPED().sub(_digits, buffer)
    if "." in buffer:
        buffer = _ZERO_FRACTION().sub(r"\1", _DOTTED_PHONE().sub(_digits, buffer))
    return _BETWEEN_DIGITS().sub(_separator, _IDENTIFIER().sub(_digits, buffer))


def _keep(match: re.Match[str]) -> str:
    return match[0].replace(" ", "").translate(_KEEP)


def _digits(match: re.Match[str]) -> str:
    return match[0].encode().translate(None, _IGNORED_BYTES).decode()


def _separator(match: re.Match[str]) -> str:
    # A comma parts two numbers as a space or a line break does: "Box 125, 60400 Ayr".
    return match[0].replace(" ", "").replace(",", "").translate(_KEEP) or "W"
