"""What has been worked out about a schema, kept for all the documents that share it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from goldleaf.datasets.document import CACHED_SCHEMAS
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.nodes import CachedNode, SchemaNode
from goldleaf.scoring.scorer import PreparedSchema, prepare_schema

T = TypeVar("T")


class KnownSchema:
    """Lookups are cached from their second use on, since caching slows a schema that is used once."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self._root: SchemaNode | None = None
        self._prepared: dict[str, PreparedSchema | None] = {}
        self._results: dict[Hashable, Any] = {}

    def root(self) -> SchemaNode:
        """Its root node under `standard`."""
        if self._root is None:
            self._root = SchemaNode.root(self.value)
        elif not isinstance(self._root, CachedNode):
            self._root = CachedNode(self._root)
        return self._root

    def for_scoring(self, rules: Rules) -> Any:
        """What to give the scorer as its `schema`."""
        if rules.base not in self._prepared:
            self._prepared[rules.base] = None
        elif self._prepared[rules.base] is None:
            self._prepared[rules.base] = prepare_schema(self.value, rules, shared=True)
        return self._prepared[rules.base] or self.value

    def once(self, function: Callable[[Any], T]) -> T:
        """`function(schema)`, computed once."""
        if function not in self._results:
            self._results[function] = function(self.value)
        result: T = self._results[function]
        return result


_KNOWN: dict[int, KnownSchema] = {}
"""Each holds its schema, so that the id is not reused."""


def known_schema(schema: Any) -> KnownSchema:
    """For a `Loaded.schema`, which is the very same object in the documents that share it."""
    if (known := _KNOWN.get(id(schema))) is None:
        if len(_KNOWN) >= CACHED_SCHEMAS:
            _KNOWN.clear()
        known = _KNOWN[id(schema)] = KnownSchema(schema)
    return known
