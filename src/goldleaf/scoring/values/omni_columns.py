"""Keys under `omni` for a whole field: strings of the commonest shapes in bulk, the rest one at a time."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import cast

from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values.dates import DateForm, date_form, real_days, swapped, usual_century
from goldleaf.scoring.values.interning import Key, is_short
from goldleaf.scoring.values.lines import SHAPE, decode, encode, group_lines, lazy_pattern, outline
from goldleaf.scoring.values.omni import LONGEST_DATE, MAY_BE_DATE, as_float, omni_key, unstyled

# Keys strings of one shape. It returns "" or None for each string that needs `omni_key` instead.
Bulk = Callable[[list[str]], Sequence[Key | None]]

_FEW = 4
_DROPPED = b" \t\r\v\f\x1c\x1d\x1e\x1f,-./()"
_MINUS = bytes.maketrans(b"(", b"-")
_NUMBER = lazy_pattern(r"-?\$?9[9,]{0,40}+(\.9{1,7})?%?|\(\$?9[9,]{0,40}+(\.9{1,7})%?\)")
_DATE = lazy_pattern("9999-99-99|99?/99?/(?:99)?99")
_SPLIT_DIGITS = lazy_pattern(r"\(?9++(?:[ ()/-]++9++)+")
# Shapes that deleting punctuation would key wrongly: with a quote, a footnote marker, a point between digits,
# no letter, or a possible exponent.
_INTRICATE = lazy_pattern(r"""['"\[\0]|9\.9|\A[^ax]*+\Z|\A(?=[^.]*+\.)[^ax]*+a[^ax]*+\Z""")
_DECIMAL_COMMA = lazy_pattern(r"[\s($+−-]*+(?:\d{1,3}(?:\.\d{3})+|\d++)(?:,\d++)?[\s$%)-]*+")
_TO_POINT = str.maketrans(",", ".", ".")


class OmniReader:
    """The `Reader` of one field under `omni`. Only `decimal_mark` and `date_order` affect its keys."""

    def __init__(self, texts: list[str], rule: FieldRule) -> None:
        if rule.decimal_mark == ",":
            texts = [
                text.translate(_TO_POINT) if _DECIMAL_COMMA().fullmatch(text) else text for text in texts
            ]
        self.keys = self._read(texts, rule.date_order == "dmy")

    @staticmethod
    def _read(texts: list[str], day_first: bool) -> Sequence[Key]:
        if len(texts) <= _FEW or day_first:
            return [omni_key(text, day_first) for text in texts]
        keys = _bulk_keys(texts)
        if all(keys):
            return cast("Sequence[Key]", keys)
        return [
            omni_key(text) if key is None or key == "" else key for key, text in zip(keys, texts, strict=True)
        ]

    def rereadings(self) -> Mapping[str, Key]:
        return {}

    def json_number_key(self, number: float) -> Key:
        return number if abs(number) < 1e15 and is_short(number) else omni_key(number)

    def keeps_short_numbers(self, largest: float) -> bool:
        return True


def _bulk_keys(texts: list[str]) -> Sequence[Key | None]:
    buffer = "\n".join(texts)
    if buffer.count("\n") >= len(texts):
        buffer = "\n".join([text.replace("\n", " ") for text in texts])
    buffer = buffer.lower()
    if not buffer.isascii():
        for char in set(buffer):
            if not char.isascii():
                buffer = buffer.replace(char, _stand_in(char))
    shapes = outline(buffer, SHAPE)
    if not ("9" in shapes or "'" in shapes or '"' in shapes or "[" in shapes or "\0" in shapes):
        return _plain_text(buffer)
    groups = group_lines(shapes)
    special = {shape: bulk for shape in groups if (bulk := _bulk_for(shape))}
    if not special:
        return _plain_text(buffer)
    folded = buffer.split("\n")
    keys: list[Key | None] = [None] * len(texts)
    plain = [i for shape, members in groups.items() if shape not in special for i in members]
    for bulk, members in ((_plain_texts, plain), *((bulk, groups[shape]) for shape, bulk in special.items())):
        if members:
            for i, key in zip(members, bulk([folded[i] for i in members]), strict=True):
                keys[i] = key
    return keys


@lru_cache(maxsize=8192)
def _stand_in(char: str) -> str:
    """A letter in its normalised form. Any other character becomes "[", which forces the slow path."""
    plain = unstyled(char)
    return plain if char.isalpha() and plain.isalpha() else "["


def _bulk_for(shape: str) -> Bulk | None:
    """How to key strings of this shape; None for plain text."""
    if len(shape) > LONGEST_DATE:
        return _alone if _INTRICATE().search(shape) or MAY_BE_DATE().match(shape.strip()) else None
    return _bulk_for_short(shape)


@lru_cache(maxsize=4096)
def _bulk_for_short(shape: str) -> Bulk | None:
    if number := _NUMBER().fullmatch(shape):
        return _decimals if number[1] or number[2] else _integers
    if _DATE().fullmatch(shape) and isinstance(form := date_form(shape), DateForm):
        return partial(_dates, form)
    if MAY_BE_DATE().match(shape.strip()):
        return _alone
    if _SPLIT_DIGITS().fullmatch(shape):
        return _split_digits
    return _alone if _INTRICATE().search(shape) else None


def _alone(texts: list[str]) -> list[None]:
    return [None] * len(texts)


def _plain_text(buffer: str) -> list[str]:
    return decode(encode(buffer).translate(None, _DROPPED)).split("\n")


def _plain_texts(texts: list[str]) -> list[str]:
    return _plain_text("\n".join(texts))


def _split_digits(texts: list[str]) -> list[Key]:
    return list(map(as_float, _plain_texts(texts)))


def _bare(texts: list[str]) -> list[bytes]:
    return "\n".join(texts).encode().translate(_MINUS, b",$%)").split()


def _decimals(texts: list[str]) -> list[float]:
    return list(map(float, _bare(texts)))


def _integers(texts: list[str]) -> list[float | None]:
    return [None if digits.startswith((b"0", b"-0")) else float(digits) for digits in _bare(texts)]


def _dates(form: DateForm, texts: list[str]) -> Sequence[str | None]:
    days = form.days(texts)
    if form.short_year:
        return real_days(list(map(usual_century, days)))
    return real_days(days, swapped if form.either else None)
