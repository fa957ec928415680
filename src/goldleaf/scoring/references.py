"""Finding the schemas inside a schema: the one that a `$ref` names, or all of them."""

from typing import Any
from urllib.parse import unquote

from goldleaf.errors import GoldleafError

UNIONS = ("anyOf", "oneOf", "allOf")
HOLDERS_BY_NAME = frozenset({"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"})
_DIRECT_HOLDERS = frozenset(
    {"items", "prefixItems", "additionalItems", "additionalProperties", "unevaluatedProperties"}
    | {"if", "then", "else", "not", "contains", "propertyNames", "unevaluatedItems", *UNIONS}
)
HOLDERS = HOLDERS_BY_NAME | _DIRECT_HOLDERS
"""The keywords under which schemas stand."""


def resolve(root: Any, reference: Any) -> Any:
    """What a local `$ref` points to. Any other is refused, and never fetched."""
    if not isinstance(reference, str):
        raise GoldleafError(f"The schema has a $ref that is not text: {reference!r}.")
    address, _, fragment = reference.partition("#")
    own_address = root.get("$id") if isinstance(root, dict) else None
    if address in ("", own_address) and (not fragment or fragment.startswith("/")):
        node = root
        try:
            for part in unquote(fragment).split("/")[1:]:
                name = part.replace("~1", "/").replace("~0", "~")
                node = node[int(name) if isinstance(node, list) else name]
        except (LookupError, TypeError, ValueError):
            raise GoldleafError(f"The schema's $ref {reference!r} points to nothing in it.") from None
        return node
    for node in subschemas(root):
        if node.get("$id") == reference or (not address and node.get("$anchor") == fragment):
            return node
    if not address:
        raise GoldleafError(f"The schema's $ref {reference!r} points to nothing in it.")
    raise GoldleafError(
        f"The schema's $ref {reference!r} is remote, and goldleaf fetches nothing. "
        "Copy that schema under $defs and refer to it there."
    )


def subschemas(schema: Any) -> list[dict[str, Any]]:
    """Every schema object written inside `schema`, and itself. References are not followed."""
    found, seen, waiting = [], set(), [schema]
    for node in waiting:
        if not isinstance(node, dict):
            continue
        found.append(node)
        if not HOLDERS.isdisjoint(node) and id(node) not in seen:
            seen.add(id(node))
            for keyword, held in node.items():
                if keyword in HOLDERS_BY_NAME and isinstance(held, dict):
                    waiting += held.values()
                elif keyword in _DIRECT_HOLDERS:
                    waiting += held if isinstance(held, list) else [held]
    return found
