"""groups.json, which names the documents that are not independent, such as those of one template."""

import hashlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from goldleaf.common.errors import GoldleafError
from goldleaf.common.json_io import canonical_json, read_json
from goldleaf.common.wording import format_list
from goldleaf.datasets.document import Document
from goldleaf.datasets.names import as_id, bare, folded, normal


def with_groups(documents: Iterable[Document], path: str | None) -> Iterable[Document]:
    """The documents with the groups of this file, if there is one, in place of any from their layout."""
    if path is None:
        return map(_with_template, documents)
    table = read_json(path)
    if not isinstance(table, dict) or any(isinstance(each, dict | list) for each in table.values()):
        raise GoldleafError(f'{path} must give one group for each id, as in {{"invoice-7": "acme"}}.')
    groups = {folded(bare(as_id(id))): as_group(group) for id, group in table.items()}
    groups |= {folded(as_id(id)): as_group(group) for id, group in table.items()}
    keyed = [(each, folded(each.id), folded(bare(each.id))) for each in documents]
    if groups and keyed and not any(id in groups or stem in groups for _, id, stem in keyed):
        raise GoldleafError(
            f"{path} names none of the documents. Its keys are {format_list(table, 3)}, and must be ids, "
            f"such as {keyed[0][0].id}."
        )
    return [replace(each, group=groups.get(id, groups.get(stem))) for each, id, stem in keyed]


def _with_template(document: Document) -> Document:
    """A layout that knows its documents' templates gives them as tags."""
    if not document.tags:
        return document
    template = next((tag for tag in document.tags if tag.startswith("template:")), None)
    return replace(document, group=template.partition(":")[2]) if template else document


def as_group(name: object) -> str | None:
    """A group's name as text. A blank is no group, nor is the NaN that pandas writes for one."""
    if isinstance(name, float):  # A column of numbers with a blank in it is saved as 7.0.
        name = None if math.isnan(name) else str(name).removesuffix(".0")
    return (" ".join(normal(str(name)).split()) or None) if isinstance(name, str | int) else None


def groups_signature(documents: Sequence[Document]) -> str:
    """A hash of which documents are together, whatever their groups are called. Empty if none are."""
    members: dict[str, list[str]] = {}
    for each in documents:
        if each.group:
            members.setdefault(each.group, []).append(each.id)
    shared = sorted(ids for ids in members.values() if len(ids) > 1)
    return f"groups:{hashlib.sha256(canonical_json(shared)).hexdigest()[:8]}" if shared else ""
