"""A prediction as plain JSON, for metrics that read values instead of verdicts."""

from typing import Any

from goldleaf.evaluation.documents import ScoredDocument
from goldleaf.scoring.input.metadata import is_envelope, sidecars
from goldleaf.scoring.input.natives import as_json, as_name
from goldleaf.scoring.paths import Step
from goldleaf.scoring.rule_sets import RULE_SETS
from goldleaf.scoring.schema.nodes import GoldNode, NodesByField, SchemaNode


def bare(prediction: Any, scored: ScoredDocument) -> Any:
    """A copy without envelopes and sidecars, so that a system loses nothing by giving confidences."""
    gold, schema = GoldNode.root(scored.loaded.gold), scored.loaded.schema
    roots: list[SchemaNode] = [gold] if schema is None else [gold, SchemaNode.root(schema)]
    by_field = list(map(NodesByField, roots))

    def nodes(steps: tuple[Step, ...]) -> list[SchemaNode]:
        """Gold's node at a field, and then the schema's if there is one."""
        return [each[steps] for each in by_field]

    def copy(value: Any, steps: tuple[Step, ...]) -> Any:
        if isinstance(value := as_json(value), list):
            return [copy(item, (*steps, None)) for item in value]
        if not isinstance(value, dict):
            return value
        members = {as_name(key): member for key, member in value.items()}
        if "value" in members and all(is_envelope(members, node.names) for node in nodes(steps)):
            return copy(members["value"], steps)
        if sidecars(members):
            here = nodes(steps)
            for name in RULE_SETS["standard"].sidecars({*here[0].names}, {*members}, here[-1]):
                del members[name]
        return {key: copy(member, (*steps, key)) for key, member in members.items()}

    return copy(prediction, ())
