"""What a schema says of a field's values, as far as it affects how they are read."""

from typing import Literal

from goldleaf.scoring.schema.nodes import SchemaNode

Kind = Literal["integer", "number", "boolean", "date", "time", "code"] | None
"""A code is a string with a `pattern`."""
Members = frozenset[str | float]

NO_MEMBERS: Members = frozenset()
_DATE_FORMATS = ("date", "date-time")


def kind_at(field_node: SchemaNode) -> Kind:
    """What the schema says that a field's values are. A union such as `number` or `string` says nothing."""
    types = field_node.types - {"null"}
    if types and types <= {"integer", "number"}:
        return "number" if "number" in types else "integer"
    if types == {"boolean"}:
        return "boolean"
    kind: Kind = None
    for node in field_node.branches:
        if node.get("format") in _DATE_FORMATS:
            kind = "date"
        elif node.get("format") == "time":
            kind = kind or "time"
        elif "pattern" in node and types == {"string"}:
            kind = kind or "code"
    return kind


def members_at(field_node: SchemaNode) -> Members:
    """The strings that an `enum` or `const` lists, and any numbers beside them."""
    listed = []
    for node in field_node.branches:
        if isinstance(node.get("enum"), list):
            listed += node["enum"]
        if "const" in node:
            listed.append(node["const"])
    if str not in map(type, listed):
        return NO_MEMBERS
    return frozenset([member for member in listed if type(member) in (str, int, float)])
