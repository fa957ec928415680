"""A shortcut for plain text under `standard`: words, names, streets and simple codes, which most strings are.

Such a string cannot be a date or a number, and none of its punctuation has a meaning, so folding and keying
come down to one step.
"""

from collections.abc import Sequence
from string import ascii_letters, digits

from goldleaf.scoring.values.cased_units import cased_units
from goldleaf.scoring.values.forms import is_only_text
from goldleaf.scoring.values.words import MEANINGFUL_WORDS

_PUNCTUATION = " .,:;'"
_SHAPES = {**dict.fromkeys(ascii_letters, "a"), **dict.fromkeys(digits, "9")}
_SHAPES |= {character: character for character in _PUNCTUATION + "\n"}
# As `lines.SHAPE`, but with ! for each character that plain text does not have.
_PLAIN_SHAPE = "".join([_SHAPES.get(chr(code), "!") for code in range(256)]).encode()
_LOWER, _DROPPED = bytes(range(256)).lower(), _PUNCTUATION.encode()


def plain_keys(texts: Sequence[str]) -> list[str] | None:
    """The key of each string if all are plain text, and otherwise None. There must be at least one."""
    buffer = "\n".join(texts)
    if not buffer.isascii():
        return None
    data = buffer.encode()
    shapes = data.translate(_PLAIN_SHAPE).decode()
    if "!" in shapes or ("9" in shapes and not _is_only_text(shapes)) or cased_units(buffer):
        return None
    if "." in buffer and "www." in buffer.lower():
        return None
    keys = data.translate(_LOWER, _DROPPED).decode().split("\n")
    if len(keys) != len(texts) or not MEANINGFUL_WORDS.isdisjoint(keys):
        return None
    # A string that is all punctuation keeps it.
    return keys if all(keys) or keys.count("") == texts.count("") else None


def _is_only_text(shapes: str) -> bool:
    # The first line decides for most columns of dates or numbers.
    return bool(is_only_text(shapes[:80].partition("\n")[0])) and all(
        map(is_only_text, set(shapes.split("\n")))
    )
