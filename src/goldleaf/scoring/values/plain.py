"""Shortcuts under `standard` for the commonest kinds of string, which need no convention to be read.

Plain text is words, names, streets and simple codes. It cannot be a date or a number, and none of its
punctuation has a meaning, so folding and keying come down to one step. A plain number is one such as "12.5"
or "-$1,250.00" where gold has JSON numbers. A plain date has a four-digit year, no time, and one reading.
"""

from collections.abc import Sequence
from functools import lru_cache
from string import ascii_letters, digits
from typing import Any

from goldleaf.scoring.values.cased_units import cased_units
from goldleaf.scoring.values.dates import LONGEST_DATE, DateForm, is_ambiguous, real_days, swapped
from goldleaf.scoring.values.folding import differ_by_case
from goldleaf.scoring.values.forms import is_only_text, typed_groups
from goldleaf.scoring.values.lines import TEMPLATE, distinct_lines, lazy_pattern, outline
from goldleaf.scoring.values.numbers import number_form
from goldleaf.scoring.values.words import MEANINGFUL_WORDS

_PUNCTUATION = " .,:;'"
_SHAPES = {**dict.fromkeys(ascii_letters, "a"), **dict.fromkeys(digits, "9")}
_SHAPES |= {character: character for character in _PUNCTUATION + "\n"}
# As `lines.SHAPE`, but with ! for each character that plain text does not have.
_PLAIN_SHAPE = "".join([_SHAPES.get(chr(code), "!") for code in range(256)]).encode()
_LOWER, _DROPPED = bytes(range(256)).lower(), _PUNCTUATION.encode()
_NUMBER = lazy_pattern(r"-?\$?[9,.]{0,24}9%?")
_DATE = lazy_pattern(r"[9a-z](?:[9a-z,./-]| (?! ))*")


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
    return is_only_text(shapes.partition("\n")[0]) and all(map(is_only_text, distinct_lines(shapes)))


def plain_numbers(values: list[Any]) -> list[Any] | None:
    """The values with each string as a number, or None for "". None unless all strings are plain numbers."""
    texts = [value for value in values if type(value) is str and value]
    buffer = "\n".join(texts)
    templates = outline(buffer, TEMPLATE).split("\n") if texts else []
    if len(templates) != len(texts) or not all(map(_is_plain_number, set(templates))):
        return None
    numbers = map(float, buffer.encode().translate(None, b",$%").split())
    if len(texts) == len(values):
        return list(numbers)
    return [(next(numbers) if value else None) if type(value) is str else value for value in values]


def _is_plain_number(template: str) -> bool:
    return _NUMBER().fullmatch(template) is not None and _has_one_reading(template)


@lru_cache(maxsize=1024)
def _has_one_reading(template: str) -> bool:
    form = number_form(template)
    return bool(form and form.short and not form.either and form.group != "." and form.point != ",")


def plain_date(text: str) -> str | None:
    """The key of a plain date, or None for any other string."""
    form = len(text) <= LONGEST_DATE and text.isascii() and _plain_date_form(outline(text.lower(), TEMPLATE))
    if not form or cased_units(text):
        return None
    days = form.days([text])
    if form.either and is_ambiguous(days[0]):
        return None
    return real_days(days, swapped if form.either else None)[0]


@lru_cache(maxsize=1024)
def _plain_date_form(template: str) -> DateForm | None:
    groups = _DATE().fullmatch(template) and typed_groups(template)
    if groups and isinstance(form := groups[0].forms.date, DateForm) and form.is_day:
        return None if form.doubtful or form.short_year or form.clock else form
    return None


def plainly_same(gold: str, pred: str) -> bool | None:
    """Whether two strings match, if they differ only in case or are both plain. Otherwise None."""
    if differ_by_case(gold, pred):
        return True
    if keys := plain_keys((gold, pred)):
        return keys[0] == keys[1]
    if (first := plain_date(gold)) and (second := plain_date(pred)):
        return first == second
    return None
