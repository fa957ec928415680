"""Parsing and writing JSON. This is the only module that uses orjson."""

import json
import math
import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

import orjson

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import StrPath, read_bytes

MAX_DEPTH = 200
"""Levels of nesting in gold or a prediction."""
LINE_END = ",\n  "
"""The separator in `json_lines`. No scalar's JSON holds a line break, so the text can be split on it."""

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
# What is left unread when JSON stops inside a number, a literal or an escape.
_PARTIAL_TOKEN = re.compile(r"(?:-|\.|[eE][+-]?|tr?u?|fa?l?s?|nu?l?|\\?u[0-9a-fA-F]{0,4})?\s*")

_PYTHON = re.compile(r"[bu]?'|(?:None|True|False|nan)\b|Decimal\(|datetime\.")


def parse_json(data: bytes | str, name: object) -> Any:
    """Parse JSON. An error starts with `name`, and says whether the text is empty, cut off or malformed."""
    if data[:5] == b"%PDF-":
        raise GoldleafError(f"{name} is not JSON: it is a PDF.")
    try:
        return _loads(data)
    except json.JSONDecodeError as error:
        fault = syntax_fault(error)
    except UnicodeDecodeError as error:
        fault = (
            "is cut off: it stops in the middle of a character."
            if error.reason in ("unexpected end of data", "truncated data")
            else f"is not JSON: byte {error.start:,} is not {error.encoding.upper()} text. Save it as UTF-8."
        )
    except RecursionError:
        raise GoldleafError(too_deep(str(name))) from None
    except ValueError:
        fault = long_integer()
    raise GoldleafError(f"{name} {fault}")


def read_json(path: StrPath) -> Any:
    """A JSON file's value, or a GoldleafError that names the file and the cause."""
    return parse_json(read_bytes(path), path)


def _loads(data: bytes | str) -> Any:
    """What `json.loads` gives, a third faster where orjson is sure to give the same."""
    # orjson turns an integer past 64 bits into a float, and reserves many times a file's size.
    if isinstance(data, bytes) and len(data) < 2**25 and b"0" * 19 not in data.translate(_DIGITS_AS_ZEROS):
        try:  # `suppress` would take as long as parsing a small file.
            return orjson.loads(data)
        except orjson.JSONDecodeError:
            pass
    return json.loads(data)


def too_deep(what: str) -> str:
    return f"{what} is nested more than {MAX_DEPTH} levels deep, which is the limit."


def long_integer() -> str:
    return f"holds an integer past the limit of {sys.get_int_max_str_digits():,} digits. Put it in quotes."


def syntax_fault(error: json.JSONDecodeError) -> str:
    """What is wrong, as the rest of a sentence about the text: it is empty, cut off or not JSON."""
    if not error.doc.strip():
        return "is empty."
    if is_cut_off(error):
        return f"is cut off: its JSON stops unfinished after {len(error.doc):,} characters."
    found, fix = error.doc[error.pos : error.pos + 30], ""
    cause = "more follows the first value" if error.msg == "Extra data" else error.msg.removesuffix(" at")
    if found.startswith(("//", "/*", "#")):
        cause = "it has a comment"
    elif found.startswith(("}", "]")) and error.doc[: error.pos].rstrip().endswith(","):
        cause = "it has a trailing comma before the bracket"
    elif is_python(error):
        cause, fix = "it is a Python literal", " Write it with json.dumps, not str or print."
    return f"is not JSON: {cause} at line {error.lineno}, column {error.colno} ({found!r}).{fix}"


def is_python(error: json.JSONDecodeError) -> bool:
    """Whether parsing stopped at a key or a value as Python prints it."""
    before = error.doc[: error.pos].rstrip()
    return before.endswith(("{", "[", ":", ",")) and bool(_PYTHON.match(error.doc, error.pos))


def is_cut_off(error: json.JSONDecodeError) -> bool:
    opened = error.doc.lstrip().startswith(("{", "[", '"'))
    return opened and (
        error.msg.startswith("Unterminated") or bool(_PARTIAL_TOKEN.fullmatch(error.doc, error.pos))
    )


def dump_json(value: Any, indent: int | None = None) -> str:
    """Valid JSON in ASCII, which any terminal or encoding carries, lone surrogates included.

    NaN is written as null, and an infinity as the string "Infinity" or "-Infinity".
    """
    try:
        return json.dumps(value, indent=indent, allow_nan=False, default=_plain)
    except ValueError:
        return json.dumps(_finite(value), indent=indent)


def compact_json(value: Any) -> bytes:
    """JSON in UTF-8 for a program to read, written as fast as possible. It may hold numpy arrays."""
    return _orjson(value) or dump_json(value).encode()


def canonical_json(value: Any) -> bytes:
    """JSON with sorted keys, for hashing. Stored fingerprints depend on these exact bytes."""
    return (
        _orjson(value, orjson.OPT_SORT_KEYS, str) or json.dumps(value, default=str, sort_keys=True).encode()
    )


def json_lines(values: list[Any]) -> bytes:
    """Each scalar as JSON, in UTF-8, with LINE_END between them."""
    if whole := _orjson(values, orjson.OPT_INDENT_2):
        data = whole[4:-2]
        # orjson writes NaN and infinities as null, which shows as more nulls than there are Nones.
        if data.count(b"\n  null") + data.startswith(b"null") == sum([1 for each in values if each is None]):
            return data
    return LINE_END.join(map(_scalar_json, values)).encode(errors="backslashreplace")


def _orjson(value: Any, option: int = 0, default: Callable[[Any], Any] | None = None) -> bytes | None:
    """None for what orjson refuses: an integer past 64 bits, a lone surrogate, or deep nesting."""
    try:
        return orjson.dumps(value, default, option | orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:
        return None


def _scalar_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return f'"{text}"' if text in ("NaN", "Infinity", "-Infinity") else text


def is_missing(value: Any) -> bool:
    """Whether this is what pandas, numpy or Decimal put where there is no value, such as `pd.NA`."""
    kind = type(value).__name__
    if kind in ("datetime64", "timedelta64", "Decimal"):
        return str(value) in ("NaT", "NaN")
    return kind in ("NAType", "NaTType")


def _plain(value: Any) -> Any:
    """A JSON value for a Python object that JSON has no type for."""
    if isinstance(value, Mapping):
        return dict(value)
    if is_missing(value):
        return None
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _finite(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None if math.isnan(value) else json.dumps(value)
    if isinstance(value, Mapping):
        return {key: _finite(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value if isinstance(value, str | int | None) else _finite(_plain(value))
