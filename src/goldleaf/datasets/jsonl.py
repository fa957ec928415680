"""Indexing a JSON Lines file by id and position, so that its lines need not stay in memory."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import check_size
from goldleaf.common.json_io import parse_json
from goldleaf.datasets.names import file_id
from goldleaf.datasets.sources import Sendable
from goldleaf.datasets.tables.naming import id_column
from goldleaf.scoring.input.replies.saved import batch_key

ID_KEYS = ("doc_id", "document_id", "id")

_OPENING_ID = re.compile(
    rf'\s*\{{\s*"(?:{"|".join(ID_KEYS)})"\s*:\s*("(?:[^"\\]|\\.){{1,999}}"|\d{{1,99}})\s*,'
)


def first_key(record: Any, keys: Sequence[str]) -> str | None:
    """The first of these keys that a record has."""
    return next(filter(record.__contains__, keys), None)


def id_key(record: Any, given: str | None = None) -> str | None:
    """The key of a record that holds its id: the one given, or else one of the usual names."""
    if key := batch_key(record) or first_key(record, (given,) if given else ID_KEYS):
        return key
    keys = list(record)
    return None if (at := id_column(keys, given)) is None else str(keys[at])


def _open(path: str, encoding: str) -> TextIO:
    # Bytes that are not text are carried through, so that only their own line fails.
    return Path(path).open(encoding=encoding, errors="surrogateescape")


def _content(text: str) -> bytes:
    return text.rstrip("\n").encode(errors="surrogateescape")


@dataclass(frozen=True, slots=True)
class FileLine(Sendable):
    """One line of a file. `position` comes from the file's `tell`."""

    path: str
    encoding: str
    position: int
    number: int

    def read(self) -> bytes:
        with _open(self.path, self.encoding) as file:
            file.seek(self.position)
            return _content(file.readline())

    def __str__(self) -> str:
        return f"{self.path}, line {self.number},"


class ScannedLine(NamedTuple):
    line: FileLine
    id: str | None
    """None if the line has no id. A cut-off line still has one if the id is its first key."""
    record: dict[str, Any]
    """Empty if the line cannot be read."""
    fault: str | None


def scan(path: str, given_id: str | None = None) -> Iterator[ScannedLine]:
    """Each line that is not blank."""
    with Path(path).open("rb") as raw:
        check_size(path, os.fstat(raw.fileno()).st_size)
        encoding = json.detect_encoding(raw.read(4))
    with _open(path, encoding) as file:
        line = FileLine(path, encoding, 0, 1)
        try:
            while text := file.readline():
                if not text.isspace():
                    yield _scanned(line, text, given_id)
                line = FileLine(path, encoding, file.tell(), line.number + 1)
        except UnicodeDecodeError:
            raise GoldleafError(f"{path} is not whole {encoding.upper()} text. Save it as UTF-8.") from None


def _scanned(line: FileLine, text: str, given_id: str | None) -> ScannedLine:
    try:
        record = parse_json(_content(text), line)
    except GoldleafError as error:
        opening = _OPENING_ID.match(text)
        return ScannedLine(line, str(parse_json(opening[1], line)) if opening else None, {}, str(error))
    key = id_key(record, given_id) if isinstance(record, dict) else None
    id = record[key] if key else None
    if not isinstance(id, str | int):
        return ScannedLine(
            line, None, {}, f'{line} has no id. Write each line as {{"id": "invoice-7", ...}}.'
        )
    return ScannedLine(line, str(id) if key in ID_KEYS else file_id(str(id)), record, None)


def not_json_lines(path: str) -> GoldleafError:
    """The error for a file in which no line has an id."""
    return GoldleafError(
        f'No line of {path} is an object with an id, such as {{"id": "invoice-7", ...}}. Name another key '
        "with --id-column. A file must be JSON Lines unless its suffix is another format's, such as .json. "
        "If it is a single document, name its folder, or use `goldleaf score`."
    )
