"""`SchemaNode`: what a schema says about one field, with steps to the fields inside it.

Nodes are made on demand, so a recursive schema costs only as much as the values looked up in it.
"""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any

from goldleaf.scoring.input.natives import JSON_TYPES, as_json, as_name
from goldleaf.scoring.paths import Step
from goldleaf.scoring.schema.references import BRANCHING, UNIONS, References, as_list

_TYPE_NAMES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}

_FEW_KEYS = 32
_ANYTHING: dict[str, Any] = {}
_ANYTHING.update(additionalProperties=_ANYTHING, items=_ANYTHING)


class SchemaNode:
    """One field of a schema under `standard`, where every branch of a union counts."""

    def __init__(self, references: References, schemas: list[Any]) -> None:
        self._references, self._schemas = references, schemas

    @classmethod
    def root(cls, schema: Any) -> "SchemaNode":
        return cls(References(schema), [schema])

    @cached_property
    def branches(self) -> list[dict[str, Any]]:
        """Every schema object that may describe this field."""
        schemas = self._schemas
        if len(schemas) == 1 and type(schemas[0]) is dict and BRANCHING.isdisjoint(schemas[0]):
            return schemas
        return self._references.branches(schemas)

    @property
    def offered(self) -> bool:
        """Whether the schema allows this field."""
        return any(schema is not False for schema in self._schemas)

    @property
    def names(self) -> Collection[str]:
        """The keys that are declared here by name."""
        if len(self.branches) == 1:
            return _by_name(self.branches[0], "properties").keys()
        return dict.fromkeys(name for node in self.branches for name in _by_name(node, "properties")).keys()

    @property
    def types(self) -> set[str]:
        """The JSON types allowed here. Empty where the schema does not say."""
        types: set[str] = set()
        for node in self.branches:
            stated = node.get("type")
            types.update([stated] if isinstance(stated, str) else map(str, as_list(stated)))
            if "properties" in node:
                types.add("object")
            if ("items" in node or "prefixItems" in node) and node is not _ANYTHING:
                types.add("array")
        return types

    @property
    def is_tuple(self) -> bool:
        return any(map(_prefix, self.branches))

    @property
    def skipped(self) -> bool:
        """Whether this field is left out of scoring, on both sides."""
        return False

    def key(self, name: str) -> "SchemaNode":
        return _KeyNode(self, name)

    def item(self, index: int | None = None) -> "SchemaNode":
        """The node of the item at `index`, or of any item."""
        schemas: list[Any] = []
        for node in self.branches:
            prefix = _prefix(node)
            schemas += prefix if index is None else prefix[index : index + 1]
            if index is None or index >= len(prefix):
                rest = node.get("additionalItems" if isinstance(node.get("items"), list) else "items")
                if rest is not None or (not prefix and "array" in SchemaNode(self._references, [node]).types):
                    schemas.append(True if rest is None else rest)
        return SchemaNode(self._references, schemas)


class _KeyNode(SchemaNode):
    """The node under one key. It is looked up on first use, since most scalar fields never need it."""

    def __init__(self, parent: SchemaNode, name: str) -> None:
        self._references, self._parent, self._name = parent._references, parent, name

    @cached_property
    def _schemas(self) -> list[Any]:  # type: ignore[override]
        name = self._name
        schemas: list[Any] = []
        for node in self._parent.branches:
            named = []
            if "patternProperties" in node:
                named = [s for p, s in _by_name(node, "patternProperties").items() if _searches(p, name)]
            if name in _by_name(node, "properties"):
                named.append(node["properties"][name])
            elif not named:
                extra = node.get("additionalProperties", node.get("unevaluatedProperties"))
                if extra is True or isinstance(extra, dict):
                    named.append(_ANYTHING if extra is True or not extra else extra)
            schemas += named
        return schemas


class OmniNode(SchemaNode):
    """One field under `omni`: only a union's first non-null branch counts, and open maps are skipped."""

    @cached_property
    def branches(self) -> list[dict[str, Any]]:
        node = self._references.inlined(self._schemas[0]) if self._schemas else None
        if node is None:
            return []
        if not BRANCHING.isdisjoint(node):
            for branch in map(
                self._references.inlined, chain.from_iterable(as_list(node.get(u)) for u in UNIONS)
            ):
                if branch is not None and branch.get("type") != "null":
                    return [branch]
        return [node]

    @property
    def offered(self) -> bool:
        return bool(self._schemas)

    @property
    def is_tuple(self) -> bool:
        return False

    @property
    def skipped(self) -> bool:
        # A map is open if it, or any branch of a union inside it, allows additional properties.
        nodes, seen = list(self.branches), set()
        for node in nodes:
            extra = node.get("additionalProperties")
            if extra is True or isinstance(extra, dict):
                return True
            for branch in chain.from_iterable(as_list(node.get(union)) for union in UNIONS):
                if id(branch) not in seen:
                    seen.add(id(branch))
                    nodes.append(self._references.inlined(branch) or {})
        return False

    def key(self, name: str) -> "SchemaNode":
        declared = _by_name(self.branches[0], "properties") if self.branches else {}
        return OmniNode(self._references, [declared[name]] if name in declared else [])

    def item(self, index: int | None = None) -> "SchemaNode":
        return OmniNode(self._references, [n["items"] for n in self.branches if n.get("items") is not None])


class CachedNode(SchemaNode):
    """Remembers another node's answers, for a schema that many documents share."""

    def __init__(self, node: SchemaNode) -> None:
        self._node = node
        self._children: dict[str | None, SchemaNode] = {}

    branches = cached_property(attrgetter("_node.branches"))
    offered = cached_property(attrgetter("_node.offered"))
    names = cached_property(attrgetter("_node.names"))
    types = cached_property(attrgetter("_node.types"))
    is_tuple = cached_property(attrgetter("_node.is_tuple"))
    skipped = cached_property(attrgetter("_node.skipped"))

    def key(self, name: str) -> SchemaNode:
        if name not in self.names:  # Such keys have no limit, so they are not kept.
            return self._node.key(name)
        if name not in self._children:
            self._children[name] = CachedNode(self._node.key(name))
        return self._children[name]

    def item(self, index: int | None = None) -> SchemaNode:
        if index is not None:
            return self._node.item(index)
        if None not in self._children:
            self._children[None] = CachedNode(self._node.item())
        return self._children[None]


class GoldNode(SchemaNode):
    """A node inferred from gold, for when there is no schema. It allows gold's keys, null ones too."""

    def __init__(self, parent: "GoldNode | None", step: Any) -> None:
        self._parent, self._step = parent, step

    @classmethod
    def root(cls, schema: Any) -> "GoldNode":
        return cls(None, schema)

    @cached_property
    def values(self) -> list[Any]:
        """All that gold holds at this field."""
        if self._parent is None:
            values = [self._step]
        elif self._step is None:
            values = [item for value in self._parent.values if type(value) is list for item in value]
        else:
            values = self._parent._values_under(self._step)
        return values if JSON_TYPES.issuperset(map(type, values)) else list(map(as_json, values))

    def _values_under(self, name: str) -> list[Any]:
        """A pass for each key is quickest, unless there are many keys, or some are not text."""
        if len(self._keys) > _FEW_KEYS or not _are_text(self._keys):
            return self.members.get(name, [])
        return [value[name] for value in self._objects if name in value]

    @cached_property
    def members(self) -> dict[str, list[Any]]:
        members: dict[str, list[Any]] = {}
        for name, value in chain.from_iterable(v.items() for v in self._objects):
            members.setdefault(name if type(name) is str else as_name(name), []).append(value)
        return members

    @cached_property
    def _objects(self) -> list[dict[str, Any]]:
        return [value for value in self.values if isinstance(value, dict)]

    @cached_property
    def _keys(self) -> dict[Any, None]:
        return dict.fromkeys(chain.from_iterable(self._objects))

    @cached_property
    def names(self) -> Collection[str]:
        return (self._keys if _are_text(self._keys) else dict.fromkeys(map(as_name, self._keys))).keys()

    @property
    def offered(self) -> bool:
        if self._parent is None:
            return True
        return "array" in self._parent.types if self._step is None else self._step in self._parent.names

    @cached_property
    def types(self) -> set[str]:
        kinds = set(map(type, self.values))
        return {name for kind, name in _TYPE_NAMES.items() if kind in kinds}

    @property
    def is_tuple(self) -> bool:
        return False

    def key(self, name: str) -> "GoldNode":
        return GoldNode(self, name)

    def item(self, index: int | None = None) -> "GoldNode":
        return GoldNode(self, None)


class NodesByField(dict[tuple[Step, ...], SchemaNode]):
    """The node of each field under a root. Each is made once, since an inferred one reads all gold there."""

    def __init__(self, root: SchemaNode) -> None:
        self[()] = root

    def __missing__(self, steps: tuple[Step, ...]) -> SchemaNode:
        above, step = self[steps[:-1]], steps[-1]
        node = self[steps] = above.key(step) if isinstance(step, str) else above.item()
        return node


def _are_text(keys: Collection[Any]) -> bool:
    return set(map(type, keys)) <= {str}


def _by_name(node: dict[str, Any], keyword: str) -> dict[str, Any]:
    value = node.get(keyword)
    return value if isinstance(value, dict) else {}


def _prefix(node: dict[str, Any]) -> list[Any]:
    return as_list(node.get("prefixItems")) or as_list(node.get("items"))


def _searches(pattern: str, name: str) -> bool:
    try:
        return re.search(pattern, name) is not None
    except re.error:
        # Python cannot compile some patterns, such as \p{L}. Assuming a match only makes an extra key count
        # as fabricated instead of invented.
        return True
