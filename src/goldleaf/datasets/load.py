"""Opening a data set, whatever it is given as."""

from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from goldleaf.datasets.dataset import Dataset
from goldleaf.datasets.document import Document
from goldleaf.datasets.layouts.plain import read_plain
from goldleaf.datasets.names import children, normal
from goldleaf.datasets.selection import Selection
from goldleaf.datasets.sources import Held
from goldleaf.errors import GoldleafError


def load_dataset(source: Any, selection: Selection | None = None) -> Dataset:
    """List a data set's documents. No gold is read until it is needed."""
    return _open(source).select(selection)


def _open(source: Any) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if isinstance(source, Mapping):
        held = (Document(normal(str(id)), Held(gold, f"The gold of '{id}'")) for id, gold in source.items())
        return Dataset.of("gold", "", held)
    if source == "sample":
        root = Path(str(resources.files("goldleaf_sample")))
        return Dataset.of("sample", "sample", read_plain(root), root)
    root = Path(source).expanduser().resolve()
    if "gold" not in children(root):
        raise GoldleafError(f"{source} is not a data set: it has no gold/ folder.")
    return Dataset.of(root.name, str(root), read_plain(root), root)
