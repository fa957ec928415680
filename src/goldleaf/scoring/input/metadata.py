"""Metadata that vendors attach to a value, and the confidence, page and box in it.

An *envelope* wraps the value, as in `{"value": 5, "confidence": 0.9}`. A *sidecar* is a sibling key, such as
`total_confidence` beside `total`.
"""

from collections.abc import Collection, Iterable
from typing import Any

from goldleaf.scoring.boxes import from_corners, from_size
from goldleaf.scoring.schema.nodes import GoldNode, SchemaNode

_OMNI_ENVELOPE = frozenset(
    {"citations", "citation", "confidence", "score", "reasoning", "evidence", "provenance", "source"}
    | {"sources", "page", "pages", "bbox", "span", "spans", "offset", "offsets", "extraction_status"}
    | {"status", "meta", "value"}
)
_ENVELOPE = _OMNI_ENVELOPE.union(
    ("confidence_score", "page_number", "box", "bounding_box", "boundingBox", "polygon", "references"),
    ("reason", "explanation", "quote", "source_text", "metadata"),
)
_CONFIDENCES = ("confidence", "confidence_score", "score")
_PAGES = ("page", "pages", "page_number")
_BOXES = ("box", "bbox", "bounding_box", "boundingBox")
_SIDES = (
    (from_corners, ("left", "top", "right", "bottom")),
    (from_corners, ("x0", "y0", "x1", "y1")),
    (from_size, ("left", "top", "width", "height")),
    (from_size, ("x", "y", "width", "height")),
    (from_size, ("x", "y", "w", "h")),
)
"""The ways in which an object names the sides of a box."""
_BOX_ERROR = "not four fractions of the page"
OMNI_SIDECARS = ("_citations", "_meta")
_SIDECARS = (*OMNI_SIDECARS, "_score", "_confidence")


def is_envelope(item: dict[str, Any], field_names: Collection[str]) -> bool:
    """Whether an object is an envelope. It is not if it has any of `field_names`, gold's or the schema's."""
    return "value" in item and _ENVELOPE.issuperset(item) and item.keys().isdisjoint(field_names)


def is_omni_envelope(item: dict[str, Any]) -> bool:
    return len(item) > 1 and "value" in item and _OMNI_ENVELOPE.issuperset(item)


def sidecars(names: Iterable[str], endings: tuple[str, ...] = _SIDECARS) -> dict[str, str]:
    """The names that end like a sidecar's, each with the name of the field that it would describe."""
    return {name: name.rpartition("_")[0] for name in names if name.endswith(endings)}


def is_entry(name: str, beside: str, node: SchemaNode) -> bool:
    """Whether a name that looks like a sidecar is really a key that the schema allows, as in a map."""
    entry = node.key(name)
    if isinstance(node, GoldNode) or not entry.offered:
        return name in node.names
    if name in node.names or not entry.types:
        return name in node.names or beside not in node.names
    # Citations and metadata are lists or objects, so they cannot be entries of a map of scalars.
    return not name.endswith(OMNI_SIDECARS) or not entry.types.isdisjoint(("array", "object"))


def read_evidence(metadata: Any) -> dict[str, Any]:
    """The confidence, page and box in an envelope or sidecar, searched up to four levels deep.

    Of several citations, the first with a box counts. A `bbox` that is a list is left for `settle_boxes`.
    If no box can be read, as when it is in pixels, `box_error` says so.
    """
    evidence: dict[str, Any] = {}
    level, has_box = [metadata], False
    for _ in range(4):
        items = (item for node in level for item in (node if isinstance(node, list) else [node]))
        if not (level := [item for item in items if isinstance(item, dict)]):
            break
        entries = [entry for node in level for entry in node.items()]
        for name, value in sorted(entries, key=lambda entry: entry[0] == "score"):
            if name in _CONFIDENCES and type(value) in (int, float) and 0 <= value <= 1:
                evidence.setdefault("confidence", float(value))
            elif name in _PAGES and (page := _page(value)):
                evidence.setdefault("page", page)
        has_box = has_box or any(name in _BOXES and value for name, value in entries)
        if "box" not in evidence and "bbox" not in evidence:
            evidence |= next(filter(None, map(_cited_box, level)), {})
        level = [value for name, value in entries if name != "value" and isinstance(value, dict | list)]
    if has_box and "box" not in evidence and "bbox" not in evidence:
        evidence["box_error"] = _BOX_ERROR
    return evidence


def _page(given: Any) -> int | None:
    page = given[0] if isinstance(given, list) and given else given
    return page if type(page) is int and 0 < page < 10**9 else None


def _cited_box(node: dict[str, Any]) -> dict[str, Any]:
    """An object's box, with the page that stands in it or beside it."""
    name = next(filter(node.get, _BOXES), None)
    if name is None:
        return {}
    given, holders = node[name], [node]
    if isinstance(given, dict):
        holders.insert(0, given)
        box = next(filter(None, (read([given.get(side) for side in sides]) for read, sides in _SIDES)), None)
        found = {"box": list(box)} if box else {}
    elif name == "box":
        found = {"box": list(box)} if (box := from_corners(given)) else {}
    else:
        found = {"bbox": given} if from_size(given) else {}
    pages = (_page(holder.get(name)) for holder in holders for name in _PAGES)
    return found | {"page": page} if found and (page := next(filter(None, pages), None)) else found


def settle_boxes(evidence: Iterable[dict[str, Any]]) -> None:
    """Turn each `bbox` of one prediction into a `box`.

    Some systems mean corners by it, and others [left, top, width, height]. A line of text is seldom taller
    than its distance from the top of the page, so the second kind does not pass for the first.
    """
    pending = [each for each in evidence if "bbox" in each]
    as_corners = sum(from_corners(each["bbox"]) is not None for each in pending)
    read = from_corners if 2 * as_corners > len(pending) else from_size
    for each in pending:
        if box := read(each.pop("bbox")):
            each["box"] = list(box)
        else:
            each["box_error"] = _BOX_ERROR
