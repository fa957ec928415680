"""Normalising ids and tags, so that they compare equal on every file system."""

import unicodedata

from goldleaf.common.files import IMAGES

DOCUMENTS = (".pdf", *IMAGES)
OTHER_DOCUMENTS = (
    *(".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".xls", ".xlsx", ".ods", ".csv", ".tsv", ".eml"),
    *(".msg", ".txt", ".md", ".html", ".htm", ".xml", ".webp", ".heic", ".gif", ".bmp"),
)
"""These count only in a folder of documents, since anywhere else they may be gold or notes."""
ANY_DOCUMENT = DOCUMENTS + OTHER_DOCUMENTS
_OF_FILES = frozenset({*ANY_DOCUMENT, ".json"})


def normal(name: str) -> str:
    """A name in Unicode form NFC, which ids use. macOS returns file names in NFD."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """A key for comparing ids that ignores case and Unicode form, as some file systems do."""
    return name.lower() if name.isascii() else normal(name).casefold()


def bare(id: str) -> str:
    """An id without a document's extension, such as the .pdf left by a file named `a7.pdf.json`."""
    return id.rpartition(".")[0] if id.lower().endswith(ANY_DOCUMENT) else id


def as_id(given: object) -> str:
    """An id from a table or a mapping. It will name files, so a slash in it becomes two underscores."""
    return normal(str(given)).replace("/", "__").replace("\\", "__")


def file_id(name: str) -> str:
    """The id that a file's name or address stands for: `scans/a1.pdf` is `a1`. Any other name is kept."""
    path = name.partition("?")[0] if "://" in name else name
    stem, dot, suffix = path.rpartition(".")
    return stem.replace("\\", "/").rpartition("/")[2] if dot + suffix.lower() in _OF_FILES else name


def as_tags(tags: object) -> tuple[str, ...]:
    """Tags from a list of them, a single one, or None."""
    listed = tags if isinstance(tags, list | tuple) else [tags]
    return tuple(normal(str(tag)) for tag in listed if tag is not None)


def hidden(name: str) -> bool:
    """Whether a file or folder is hidden, or was left by an archiver or an editor."""
    return name.startswith((".", "__MACOSX", "~$"))
