"""The paths in a run folder, `run.json`, and reading them. `docs/run-folder.md` describes the format."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import StrPath, read_bytes
from goldleaf.common.json_io import read_json
from goldleaf.datasets.inputs import read_prediction
from goldleaf.datasets.listing import JSON, walk
from goldleaf.datasets.reading import ReadOptions
from goldleaf.datasets.selection import Selection
from goldleaf.runs.redaction import safe_option
from goldleaf.runs.secrecy import Secrets
from goldleaf.runs.storage.record import Record

FORMAT = 2

_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\ud800-\udfff]|^(?:\.|~\$|__MACOSX|$)')
_HASHED = re.compile(r"-[0-9a-f]{16}$")
_LONGEST_STEM = 200


def file_stem(id: str) -> str:
    """The id itself if it makes a safe, visible file name. Otherwise its safe start, and a hash of it."""
    data = id.encode(errors="surrogatepass")
    if len(data) <= _LONGEST_STEM and not _UNSAFE.search(id):
        return id
    return f"{_UNSAFE.sub('_', id[:40])}-{hashlib.sha256(data).hexdigest()[:16]}"


@dataclass(frozen=True)
class Manifest:
    """The content of `run.json`."""

    vendor: str
    options: dict[str, Any]
    """Redacted, so that they are safe to print."""
    dataset: str
    """`Dataset.source`."""
    dataset_relative: str | None
    """The data set's path from the run folder, for when the two are moved together."""
    selection: Selection
    """The union of every selection that the run was started with."""
    goldleaf_version: str
    label: str | None = None
    started: str | None = None
    """When the run was first started, in ISO 8601, UTC."""
    commit: str | None = None
    """The git commit of the working directory at that time."""
    dirty: bool | None = None
    code: dict[str, Any] | None = None
    """What `Fingerprint.to_dict` gives. None if format 1 left it unknown."""
    mixed_code: tuple[str, ...] = ()
    """The parts of the user's code that changed between one answer and another."""
    read_options: dict[str, Any] = field(default_factory=dict)
    """`ReadOptions.given`. Each path is also under `<name>_relative`, as the data set's is."""
    leaked: Secrets | None = field(default=None, compare=False, repr=False)
    """Only for format 1, whose stored options and errors may hold keys: the secrets to hide."""

    def to_dict(self) -> dict[str, Any]:
        names = ("suites", "tags", "limit", "sample", "seed")
        parts = [{name: asdict(part)[name] for name in names} for part in self.selection.parts]
        stored = {name: value for name, value in vars(self).items() if name not in ("leaked", "selection")}
        if not self.read_options:
            del stored["read_options"]
        return {"tool": "goldleaf", "format": FORMAT, **stored, "selections": parts}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Manifest":
        """Either format. Raises KeyError, TypeError or ValueError for anything that no goldleaf wrote."""
        options = dict(stored["options"])
        common = {
            name: stored[name] for name in ("vendor", "dataset", "dataset_relative", "goldleaf_version")
        }
        if stored["format"] == 1:
            return cls(
                options={name: safe_option(name, value, value) for name, value in options.items()},
                selection=Selection(**stored["selection"]),
                leaked=Secrets.in_options(options),
                **common,
            )
        first, *rest = (Selection(**each) for each in stored["selections"])
        code = stored["code"] and {
            "folder": str(stored["code"]["folder"]),
            "parts": dict(stored["code"]["parts"]),
        }
        return cls(
            options=options,
            selection=Selection.joining([first, *rest]),
            code=code,
            mixed_code=tuple(stored["mixed_code"]),
            read_options=dict(stored.get("read_options", {})),
            **common,
            **{name: stored[name] for name in ("label", "started", "commit", "dirty")},
        )


@dataclass(frozen=True, slots=True)
class RunFolder:
    """A run's files. Reading needs no lock, because each file is written atomically."""

    path: Path

    @property
    def manifest_file(self) -> Path:
        return self.path / "run.json"

    def record_file(self, id: str) -> Path:
        return Path(self._file("records", id))

    def prediction_file(self, id: str) -> Path:
        return Path(self._file("predictions", id))

    def schema_file(self, id: str) -> Path:
        return Path(self._file("schemas", id))

    def reply_file(self, id: str, attempt: int) -> Path:
        """Attempts count from 1."""
        return self.path / "replies" / f"{file_stem(id)}.{attempt}.json"

    def manifest(self) -> Manifest | None:
        """None if this is not a run of goldleaf's. Other tools keep a `run.json` too."""
        file = self.manifest_file
        if not file.is_file():
            return None
        try:
            stored = read_json(file)
        except GoldleafError:
            if (self.path / "schemas").is_dir() and (self.path / "records").is_dir():
                raise
            return None
        if not isinstance(stored, dict) or stored.get("tool") != "goldleaf":
            return None
        if stored.get("format") not in (1, FORMAT):
            raise GoldleafError(
                f"{self.path} is a run in format {stored.get('format')}, and this goldleaf reads formats "
                f"up to {FORMAT}. A newer goldleaf wrote it: upgrade to open it."
            )
        try:
            return Manifest.from_dict(stored)
        except (KeyError, TypeError, ValueError) as error:
            raise GoldleafError(f"{file} is damaged ({error!r}). Restore it from a copy.") from None

    def dataset_source(self, manifest: Manifest) -> str | None:
        """Where the run's data set is now. None if it was in memory, or is nowhere to be found.

        The relative path comes first, so that a copy of a project is graded on its own gold.
        """
        if manifest.dataset_relative is None:
            return manifest.dataset or None
        return self._locate(manifest.dataset_relative, manifest.dataset)

    def read_options(self, manifest: Manifest) -> ReadOptions:
        """How the run read its data set, with each path where it is now."""
        stored = dict(manifest.read_options)
        for name in ("schema", "documents"):
            if relative := stored.get(f"{name}_relative"):
                stored[name] = self._locate(relative, stored[name]) or stored[name]
        return ReadOptions(*map(stored.get, ("schema", "documents", "id_column", "gold_key")))

    def _locate(self, relative: str, absolute: str) -> str | None:
        places = (self.path / relative, Path(absolute))
        return next((str(place.resolve()) for place in places if place.exists()), None)

    def why_no_dataset(self) -> str:
        """What to tell a user who named no data set, when the folder leads to none."""
        manifest = self.manifest()
        if manifest and manifest.dataset:
            return (
                f"{self.path} is a run on {manifest.dataset}, which is no longer there. "
                "Pass --dataset with its new place."
            )
        return (
            f"Nothing in {self.path} says which data set it is for. Name one with --dataset: a folder, or "
            "'sample' to try things out."
        )

    def record(self, id: str) -> Record | None:
        try:
            return _read_record(self._file("records", id))
        except GoldleafError:
            if self.record_file(id).exists():
                raise
        return None

    def prediction_bytes(self, id: str) -> bytes:
        return read_bytes(self._file("predictions", id))

    def prediction(self, id: str) -> Any:
        return read_prediction(self._file("predictions", id))

    def _file(self, part: str, id: str) -> str:
        """Building a Path takes longer than reading a small file."""
        return f"{self.path}{os.sep}{part}{os.sep}{file_stem(id)}.json"

    def id_of(self, stem: str) -> str:
        """Undo `file_stem`, as far as the records allow."""
        if _HASHED.search(stem):
            with suppress(GoldleafError):
                return _read_record(self.path / "records" / f"{stem}.json").id
        return stem

    def ids(self) -> list[str]:
        """The ids of the documents that have a record."""
        return sorted(self.id_of(entry.id) for entry in walk(self.path / "records", JSON, depth=0))

    def coverage(self, manifest: Manifest) -> Selection:
        """The run's selections, and any other document that it holds."""
        return replace(manifest.selection, held=frozenset(self.ids())) if manifest.selection else Selection()

    def first_attempt(self) -> str | None:
        """When the earliest attempt began, which stands for the start time that format 1 lacks."""
        times = []
        for id in self.ids():
            with suppress(GoldleafError):
                record = self.record(id)
                times += [attempt.started for attempt in record.attempts[:1]] if record else []
        return min(times, default=None)

    def records(self) -> dict[str, Record]:
        """Every record, by id."""
        found = (_read_record(entry.path) for entry in walk(self.path / "records", JSON, depth=0))
        return {record.id: record for record in found}


def _read_record(file: StrPath) -> Record:
    advice = "Restore it from a copy, or delete it to have its document sent again."
    try:
        return Record.from_dict(read_json(file))
    except GoldleafError as error:
        raise GoldleafError(f"{error} {advice}") from None
    except (KeyError, TypeError, ValueError) as error:
        raise GoldleafError(f"{file} is damaged ({error!r}). {advice}") from None
