"""Reading users' files, with errors that name the cause, and writing files atomically."""

import json
import os
import sys
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from goldleaf.common.errors import GoldleafError

StrPath = str | os.PathLike[str]

MAX_BYTES = 10**9
IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
"""The suffixes of the image files that can be documents."""
YAML = (".yaml", ".yml")
_CODE_PAGES = (*(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)), "gb18030", "big5")
TEMPORARY_FILES = f".{'[0-9a-f]' * 32}.tmp"
"""The pattern of the files that `atomic_writer` leaves behind if its process is killed."""


def check_size(path: StrPath, size: int) -> None:
    """Refuse a file that is past the limit."""
    if size > MAX_BYTES:
        raise GoldleafError(f"{path} holds {size:,} bytes, and the limit is 1 GB a file. Split it.")


def read_bytes(path: StrPath) -> bytes:
    """A file's content. One that is too large is refused before it is read."""
    try:
        # Building a Path would take as long as reading a small file.
        with open(os.path.expanduser(path), "rb", buffering=0) as file:  # noqa: PTH111, PTH123
            check_size(path, os.fstat(file.fileno()).st_size)
            return file.readall()
    except FileNotFoundError:
        raise GoldleafError(f"{path} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise GoldleafError(f"{path} is a folder. Name a file.") from None
    except OSError as error:
        raise GoldleafError(f"{path} cannot be read: {error.strerror}.") from None


def files_among(settings: Iterable[object]) -> list[Path]:
    """The settings that name a file. Rules or criteria may also be a mapping, or a name such as "omni"."""
    paths = (Path(each).expanduser() for each in settings if isinstance(each, str | os.PathLike))
    return [path for path in paths if path.is_file()]


def decode(data: bytes) -> str:
    """Bytes as text, in the encoding that `json.loads` would detect."""
    return data.decode(json.detect_encoding(data), "surrogatepass")


def decode_text(data: bytes, name: object) -> str:
    """The text of a file whose format fixes no encoding, such as CSV: Unicode, or a Windows code page."""
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        text, first_fault = data.decode(encoding, "ignore"), error.start
    if encoding.startswith("utf-8"):
        if 2 * len(text.encode()) - len(data) > len(text.encode("ascii", "ignore")):
            # Most of what is not ASCII is UTF-8. The stray bytes are kept, to fail only their own row.
            return data.decode(encoding, "surrogateescape")
        import chardet

        sample = data[max(0, first_fault - 1000) :]  # Only its start is looked at.
        with suppress(UnicodeDecodeError):
            return data.decode(chardet.detect(sample, include_encodings=_CODE_PAGES)["encoding"] or encoding)
    raise GoldleafError(f"{name} is not text in any known encoding. Save it as UTF-8.")


def read_toml(path: StrPath) -> dict[str, Any]:
    """A TOML file's table. It may be saved in any encoding that JSON may."""
    data = read_bytes(path)
    try:
        return tomllib.loads(decode(data))
    except UnicodeDecodeError as error:
        raise GoldleafError(f"{path} is not {error.encoding.upper()} text. Save it as UTF-8.") from None
    except RecursionError:
        raise GoldleafError(f"{path} is nested too deeply to be read.") from None
    except ValueError as error:
        fix = " It looks like JSON: write it as TOML." if decode(data).lstrip().startswith("{") else ""
        raise GoldleafError(f"{path} is not valid TOML: {error}.{fix}") from None


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """A file to write in pieces. It appears at `path` when the block ends, and not at all if it fails."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(16).hex()}.tmp")
    try:
        with temporary.open("wb") as file:
            yield file
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_atomic(path: StrPath, data: bytes) -> None:
    """Write a file, and any missing folder, so that a reader finds it whole or not at all."""
    with atomic_writer(Path(path)) as file:
        file.write(data)


def sync_folder(path: Path) -> None:
    """A new name survives a power cut only once its folder is flushed. Windows cannot open a folder."""
    if sys.platform != "win32":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
