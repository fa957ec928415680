"""Helpers for processing a column of strings as one buffer, a line each, with one call for each step.

A string's *template* is the string with every digit as 9. Its *shape* also has every ASCII letter as `a` and
every byte of another character as `x`. A column has few of either, so each is examined only once.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from string import ascii_letters, digits

TEMPLATE = bytes.maketrans(digits.encode(), b"9" * 10)
SHAPE = bytes.maketrans(
    (digits + ascii_letters).encode() + bytes(range(128, 256)), b"9" * 10 + b"a" * 52 + b"x" * 128
)


def lazy_pattern(source: str, flags: int = re.MULTILINE) -> Callable[[], re.Pattern[str]]:
    """A regular expression compiled on first use, since compiling is slow and most documents need few.

    Use possessive quantifiers only on single characters: Python before 3.11.5 mismatches possessive groups.
    """
    return cache(partial(re.compile, source, flags))


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


def outline(buffer: str, table: bytes) -> str:
    """The buffer's TEMPLATE or SHAPE."""
    return buffer.encode("utf-8", "surrogatepass").translate(table).decode("utf-8", "surrogatepass")


def _only_line(buffer: str) -> str | None:
    """The line that the buffer repeats, if it has no other. This is far quicker than splitting it."""
    first, _, rest = buffer.partition("\n")
    return first if (len(buffer) + 1) % (len(first) + 1) == 0 and buffer.startswith(rest) else None


def distinct_lines(buffer: str) -> set[str]:
    return set(buffer.split("\n")) if (line := _only_line(buffer)) is None else {line}


def group_lines(buffer: str) -> dict[str, list[int]]:
    """The positions at which each distinct line stands."""
    if (only := _only_line(buffer)) is not None:
        return {only: list(range((len(buffer) + 1) // (len(only) + 1)))}
    groups: dict[str, list[int]] = defaultdict(list)
    for position, line in enumerate(buffer.split("\n")):
        groups[line].append(position)
    return groups


def picked(lines: list[str], positions: list[int]) -> list[str]:
    """The lines at these positions, which are distinct and rising."""
    return lines if len(positions) == len(lines) else [lines[position] for position in positions]


class Layout:
    """Copies the digits of strings that share a template into a fixed pattern, such as YYYY-MM-DD.

    Each part is literal text, or the offsets of the digits to copy.
    """

    __slots__ = ("_moves", "_pattern")

    def __init__(self, *parts: str | Sequence[int]) -> None:
        cells = [cell for part in parts for cell in part]
        self._pattern = "".join(cell if isinstance(cell, str) else "0" for cell in cells).encode() + b"\n"
        self._moves = [(target, cell) for target, cell in enumerate(cells) if isinstance(cell, int)]

    def apply(self, texts: Sequence[str]) -> list[str]:
        # One byte for each character, so that offsets hold.
        source = "".join(texts).encode("ascii", "replace")
        result = bytearray(self._pattern * len(texts))
        source_width, width = len(texts[0]), len(self._pattern)
        for target, offset in self._moves:
            result[target::width] = source[offset::source_width]
        return result.decode().splitlines()
