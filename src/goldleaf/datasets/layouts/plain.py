"""goldleaf's own layout: gold/, schemas/, documents/ and variants/, with tags.json and accepted/."""

from collections.abc import Iterator
from pathlib import Path

from goldleaf.datasets.document import DEFAULT_SUITE, Document
from goldleaf.datasets.files import read_json
from goldleaf.datasets.names import DOCUMENTS, JSON, as_tags, children, folded, normal, visible, walk
from goldleaf.datasets.sources import File
from goldleaf.errors import GoldleafError


def read_plain(root: Path) -> Iterator[Document]:
    """The originals and variants under a folder that has gold/."""
    parts = children(root)
    schemas, accepted = _json_files(parts.get("schemas")), _json_files(parts.get("accepted"))
    shared_schema = File(parts["schema.json"]) if "schema.json" in parts else None
    files, tags = _document_files(parts.get("documents")), _tags(parts.get("tags.json"))
    kinds = visible(parts["variants"]) if "variants" in parts else []
    variants = {normal(kind.name): _document_files(kind.path) for kind in kinds}
    for entry in walk(parts["gold"], JSON):
        key = folded(entry.id)
        document = Document(
            entry.id,
            File(entry.path),
            schemas.get(key) or schemas.get(folded(entry.group)) or shared_schema,
            accepted.get(key),
            files.get(key),
            entry.group or DEFAULT_SUITE,
            tags.get(key, ()),
        )
        yield document
        yield from (
            document.as_variant(kind, copies[key]) for kind, copies in variants.items() if key in copies
        )


def _json_files(folder: str | None) -> dict[str, File]:
    files: dict[str, File] = {}
    for entry in walk(folder, JSON):
        other = files.setdefault(folded(entry.id), File(entry.path))
        if other.path != entry.path:
            raise GoldleafError(f"{other} and {entry.path} are both for '{entry.id}'. Remove one.")
    return files


def _document_files(folder: str | None) -> dict[str, str]:
    """The file of each id. Where it has several, the PDF is taken."""
    entries = sorted(
        walk(folder, DOCUMENTS), key=lambda entry: (entry.path.lower().endswith(".pdf"), entry.path)
    )
    return {folded(entry.id): entry.path for entry in entries}


def _tags(path: str | None) -> dict[str, tuple[str, ...]]:
    table = read_json(path) if path else {}
    if not isinstance(table, dict):
        raise GoldleafError(f'{path} must give tags by id, as in {{"invoice-7": ["scan", "german"]}}.')
    return {folded(id): as_tags(tags) for id, tags in table.items()}
