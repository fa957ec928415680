"""The scorer's entry point, which runs each stage on one prediction and its gold."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from goldleaf.common.collector import collector_paused
from goldleaf.common.errors import GoldleafError
from goldleaf.scoring.flatten import Flattened
from goldleaf.scoring.input.replies.saved import read_typed
from goldleaf.scoring.input.wrappers import unwrap_prediction
from goldleaf.scoring.limits import PairingLimitError
from goldleaf.scoring.pairing.engine import PairingProgress
from goldleaf.scoring.result import Score
from goldleaf.scoring.rule_sets import RULE_SETS
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.nodes import CachedNode, GoldNode, SchemaNode
from goldleaf.scoring.schema.references import References
from goldleaf.scoring.schema.schemas import check_schema, unwrap_schema
from goldleaf.scoring.values.conventions import Schema, Survey, Tallies, is_open
from goldleaf.scoring.values.evidence import TOPICS, Side
from goldleaf.scoring.values.keys import Keys
from goldleaf.scoring.values.memo import Memo
from goldleaf.scoring.values.respelling import respelled
from goldleaf.scoring.verdicts.judging import Judgement
from goldleaf.scoring.verdicts.records import Evidence

_ENUM_KEYWORDS = frozenset({"enum", "const"})


class PreparedSchema(NamedTuple):
    """A schema that has been unwrapped and checked for one rule set. `score` accepts it as `schema`."""

    root: SchemaNode
    notes: list[str]
    declared: Schema | None = None
    has_open_maps: bool = False


def prepare_schema(schema: Any, rules: Rules, shared: bool = False) -> PreparedSchema:
    """If the schema is `shared` by many documents, its lookups are cached, and it must not be changed."""
    rule_set = RULE_SETS[rules.base]
    schema, notes = unwrap_schema(schema)
    references = References(schema)
    parts = check_schema(schema, references)
    node = rule_set.node_class(references, [schema])
    node = CachedNode(node) if shared else node
    has_open_maps, declared = False, None
    if rule_set.uses_declared_types:
        declared = Schema(node, not all(map(_ENUM_KEYWORDS.isdisjoint, parts)))
    if rule_set.skips_open_maps:
        has_open_maps = any(part.get("additionalProperties", False) is not False for part in parts)
    return PreparedSchema(node, notes, declared, has_open_maps)


def score(
    pred: Any,
    gold: Any,
    schema: Any = None,
    rules: str | Mapping[str, Any] | Rules = "standard",
    *,
    accepted: Mapping[str, Sequence[Any]] | None = None,
    evidence: Evidence | None = None,
    progress: PairingProgress | None = None,
    survey: Survey | None = None,
    memo: Memo | None = None,
) -> Score:
    """Score one document. `goldleaf.score` describes the arguments, and also accepts a rules file.

    `survey` gives the conventions of the whole data set. It is called only if gold has an ambiguous value,
    such as 03/04/2024, that its own document does not settle. `memo` saves work when one document is
    scored again and again, and changes no result.
    """
    rules = Rules.of(rules)
    rule_set = RULE_SETS[rules.base]
    if schema is None:
        schema = PreparedSchema(GoldNode.root(gold), [])
    elif not isinstance(schema, PreparedSchema):
        schema = prepare_schema(schema, rules)
    node, notes, declared, has_open_maps = schema
    typed, unwrapping = read_typed(pred, gold, node), ["The prediction was read from Azure's typed fields."]
    if not typed:
        given = pred
        pred, wrappers = unwrap_prediction(pred, gold, node, lenient=rule_set.unwraps_leniently)
        typed = None if pred is given else read_typed(pred, gold, node)
        unwrapping = wrappers + unwrapping if typed else wrappers
    if typed:
        pred, evidence = typed[0], {**typed[1], **(evidence or {})}
    try:
        with collector_paused(collect=False):
            flat = Flattened(pred, gold, node, rules, has_open_maps)
            keys = Keys(rules.base, flat.fields, declared, survey, memo)
            judgement = Judgement(flat, keys, rules, accepted, progress)
    except PairingLimitError:
        try:
            flat = Flattened(gold, gold, node, rules, has_open_maps)
            Judgement(flat, Keys(rules.base, flat.fields, declared, survey), rules, accepted, None)
        except PairingLimitError as error:
            raise GoldleafError(f"Gold cannot be scored even against itself. {error}") from None
        raise
    return Score(
        judgement,
        rules.signature,
        notes + unwrapping + flat.notes + keys.conventions.notes,
        pred,
        evidence or {},
    )


def tally_gold(gold: Any, rules: Rules) -> Tallies:
    """Count the evidence for each date order, decimal mark and currency in one gold document, by field."""
    tallies = {}
    for values in map(respelled, Flattened(None, gold, GoldNode.root(gold), rules, False).fields()):
        if str in values.types:
            side = Side.of(values.gold)
            for topic in TOPICS:
                if is_open(values, topic) and (tally := side.shown(topic)):
                    tallies[values.steps or (), topic] = tally
    return tallies
