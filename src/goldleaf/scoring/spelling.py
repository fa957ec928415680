"""Many raw values as JSON text, at once."""

import json
from typing import Any

import orjson


def json_lines(values: list[Any]) -> bytes:
    """Each scalar as JSON, in UTF-8. Written as an indented list, they stand one to a line."""
    try:
        data = orjson.dumps(values, option=orjson.OPT_INDENT_2)[4:-2].replace(b",\n  ", b"\n")
        if data.count(b"\nnull") + data.startswith(b"null") == sum([1 for each in values if each is None]):
            return data
    except orjson.JSONEncodeError:
        pass
    # orjson refuses huge integers and lone surrogates, and writes infinities as null.
    return "\n".join(map(_json_text, values)).encode(errors="backslashreplace")


def _json_text(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return f'"{text}"' if text in ("NaN", "Infinity", "-Infinity") else text
