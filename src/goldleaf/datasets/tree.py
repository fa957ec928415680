"""A data set's folder, as the layouts see it. `hub.HubTree` is the same for a Hub repository."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import check_size
from goldleaf.common.wording import format_list
from goldleaf.datasets.listing import Entry, children, refuse_dangling, walk
from goldleaf.datasets.names import DOCUMENTS, OTHER_DOCUMENTS
from goldleaf.datasets.reading import ReadOptions
from goldleaf.datasets.sources import Fetcher

# Empty, absolute, on a drive, with a step up, or with a NUL.
_UNSAFE_PATH = re.compile(r"^(?:$|/|[A-Za-z]:)|(?:^|/)\.\.(?:/|$)|\0")


class Tree:
    """A folder on this machine."""

    def __init__(self, root: Path, options: ReadOptions | None = None) -> None:
        self.root = root
        self.options = options or ReadOptions()
        self.parts = children(root)
        self.home = root
        """The folder that holds the data set's parts. In a repository, it may not be the root."""
        self.found = ""
        """What a layout found where, if it had to search."""
        # In the Hub's cache, each file of a snapshot is a link to a blob that lies beside the snapshots.
        self._boundary = root.parents[2] if root.parent.name == "snapshots" and root.parents[2:] else root
        self._leads_out: dict[str, bool] = {}
        self._checked_depth = -1
        self._listed: dict[tuple[object, str], list[Entry]] = {}

    def documents(self, folder: str) -> Iterable[Entry]:
        """The document files under the part of this name, or under the root for ''."""
        # A variant exists only as its file, so none may be skipped. An original can be graded without one.
        path = self.parts.get(folder) if folder else self.root
        if (path, folder) not in self._listed:
            self._listed[path, folder] = list(
                walk(path, document_suffixes(folder), whole=folder == "variants")
            )
        return self._listed[path, folder]

    def check_parts(self, depth: int = 0) -> None:
        """Refuse a broken link or unreadable folder down to this depth, since it may have held gold."""
        if depth <= self._checked_depth:
            return
        level = list(self.parts.values())
        for _ in range(depth + 1):
            for path in level:
                if not path.lower().endswith(DOCUMENTS):
                    refuse_dangling(path)
            # Listing refuses a folder that cannot be read, which `glob` would pass over.
            level = [each for path in level for each in children(path).values()]
        self._checked_depth = depth

    def file(self, path: str) -> str | Fetcher:
        """The `Document.file_source` for a document file at this path under the root."""
        return path

    def glob(self, pattern: str) -> list[Path]:
        return sorted(self.root.glob(pattern))

    def rows(self, path: Path, needed: Sequence[str], optional: Sequence[str] = ()) -> list[dict[str, Any]]:
        """These columns of a Parquet file."""
        check_size(path, path.stat().st_size)
        return parquet_rows(path, path, needed, optional)

    def inside(self, relative: object, owner: object) -> str:
        """Resolve a relative path found in the data set. Refuse one that leaves it, even by a link."""
        given = relative.replace("\\", "/") if isinstance(relative, str) else ""
        path = os.path.normpath(f"{self.root}/{given}")
        if _UNSAFE_PATH.search(given) or self._escapes(path):
            raise GoldleafError(
                f"{owner} gives the path {relative!r}, which is not inside the data set. "
                f"Paths are relative to {self.root}, and cannot leave it."
            )
        return path

    def _escapes(self, path: str) -> bool:
        # Making a Path of each row would take most of the time that a long manifest needs.
        checked = path if os.path.islink(path) else path.rpartition(os.sep)[0]  # noqa: PTH114
        if checked not in self._leads_out:
            self._leads_out[checked] = not Path(os.path.realpath(checked)).is_relative_to(self._boundary)
        return self._leads_out[checked]


def document_suffixes(folder: str) -> tuple[str, ...]:
    """The suffixes of the files that are documents in the part of this name."""
    return DOCUMENTS + OTHER_DOCUMENTS if folder == "documents" else DOCUMENTS


def parquet_rows(
    file: Any, name: object, needed: Sequence[str], optional: Sequence[str] = ()
) -> list[dict[str, Any]]:
    """Some columns of a Parquet file, given as a path or an open file. The others are never read."""
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        # Pre-buffering uses Arrow's threads, which abort the process if they hold a Python file at exit.
        with ParquetFile(file, pre_buffer=False) as parquet:
            present = parquet.schema_arrow.names
            if missing := [column for column in needed if column not in present]:
                raise GoldleafError(
                    f"{name} has no column {format_list(missing)}. It has {format_list(present, 12)}."
                )
            columns = [column for column in (*needed, *optional) if column in present]
            return list(parquet.read(columns, use_threads=False).to_pylist())
    except (pyarrow.ArrowException, OSError) as error:
        raise GoldleafError(f"{name} cannot be read as Parquet: {error}") from None
