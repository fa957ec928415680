"""Detecting stale answers, whose document or schema has changed, and predictions that were edited."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.common.json_io import dump_json, parse_json, read_json
from goldleaf.common.wording import format_list
from goldleaf.datasets.document import Document
from goldleaf.datasets.inputs import parse_prediction
from goldleaf.runs.schemas import strip_annotations, with_conventions
from goldleaf.runs.storage.folder import RunFolder
from goldleaf.runs.storage.record import Record, Stage


def document_hash(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError as error:
        raise GoldleafError(f"{file} cannot be read: {error.strerror}.") from None


def schema_hash(schema: Any) -> str:
    return hashlib.sha256(json.dumps(schema, sort_keys=True, default=str).encode()).hexdigest()


class StalenessChecker:
    """Checks runs against one data set. Each of its files is hashed once, however many runs there are."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._documents: dict[str, str] = {}
        self._schemas: dict[bytes | str, tuple[str, ...]] = {}

    def check(self, folder: RunFolder, documents: Iterable[Document]) -> list[str]:
        """Raise GoldleafError for stale answers. Returns the ids that have no file to be checked against.

        Gold is not checked, so it can be corrected freely.
        """
        manifest = folder.manifest()
        # A Hub address is pinned to a revision, so its files need not be downloaded to be known.
        pinned = manifest is not None and self._source.startswith("hf:") and self._source == manifest.dataset
        changed, unchecked, records = [], [], []
        for document in documents:
            try:
                record = folder.record(document.id)
            except GoldleafError:  # Grading gives that as the document's error.
                continue
            if record is None or not record.sent:
                continue
            records.append(record)
            if not document.has_file:
                unchecked.append(document.id)
            elif not pinned and self._document_hash(document) != record.document_sha256:
                changed.append(f"the document '{document.id}'")
            if (hashes := self._schema_hashes(document)) and record.schema_sha256 not in hashes:
                changed.append(f"the schema of '{document.id}'")
        if changed:
            raise GoldleafError(
                f"{folder.path} holds stale answers, because these have changed since they were sent: "
                f"{format_list(changed)}. Restore them, or give --dataset the data set as it was, or run "
                f"the system again with another --out."
            )
        refuse_edits(folder, manifest.vendor if manifest else "", records, deleted=True)
        return unchecked

    def _document_hash(self, document: Document) -> str:
        if document.id not in self._documents:
            self._documents[document.id] = document_hash(document.file())
        return self._documents[document.id]

    def _schema_hashes(self, document: Document) -> tuple[str, ...]:
        """The schema's hashes in each form that a run may send: blind or not, with conventions or not.

        Empty if the data set gives no schema, or a bad one, which grading will report.
        """
        with suppress(GoldleafError):
            if document.schema_source is not None:
                text = document.schema_source.read()
                if text not in self._schemas:
                    forms = [strip_annotations(document.schema(), blind=each) for each in (False, True)]
                    self._schemas[text] = tuple(map(schema_hash, (*forms, *map(with_conventions, forms))))
                return self._schemas[text]
        return ()


def refuse_edits(folder: RunFolder, vendor: str, records: Sequence[Record], *, deleted: bool) -> None:
    """Raise GoldleafError if a prediction is not as it was stored. With `deleted`, a missing one counts."""
    edited = [
        record.id
        for record in records
        if record.status == Stage.ANSWERED
        and (deleted or folder.prediction_file(record.id).exists())
        and not _is_intact(folder, vendor, record)
    ]
    if edited:
        raise GoldleafError(
            f"In {folder.path}, predictions were edited or deleted after the system gave them: "
            f"{format_list(edited)}. To get its own answers back at no cost, repeat its `goldleaf run` "
            "command with --reread. To score the files as they are, grade "
            f"{folder.path / 'predictions'} with --dataset."
        )


def _is_intact(folder: RunFolder, vendor: str, record: Record) -> bool:
    """Whether the prediction is unchanged. Reformatting, by git for example, is not a change."""
    try:
        data = folder.prediction_bytes(record.id)
        if hashlib.sha256(data).hexdigest() == record.prediction_sha256:
            return True
        text = dump_json(parse_json(data, record.id))
    except GoldleafError:
        return False
    if record.prediction_sha256:
        return hashlib.sha256(text.encode()).hexdigest() == record.prediction_sha256
    # Format 1 kept no hash, but with these vendors the reply is the answer.
    with suppress(GoldleafError, KeyError, TypeError):
        if vendor in ("python", "Function", "command"):
            reply = read_json(folder.reply_file(record.id, len(record.attempts)))
            if vendor == "command":
                reply = parse_prediction(reply["stdout"].encode("utf-8", "surrogateescape"), record.id)[0]
            return text == dump_json(reply)
    return True
