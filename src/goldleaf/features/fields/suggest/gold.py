"""What the whole data set's gold holds at a field, against which a rule is checked."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.datasets.dataset import Dataset
from goldleaf.evaluation.pattern_check import fields_of
from goldleaf.scoring.limits import MAX_NEAR_VALUES
from goldleaf.scoring.paths import Step, parse_path
from goldleaf.scoring.rules import Base, FieldRule, Rules
from goldleaf.scoring.schema.nodes import NodesByField, SchemaNode
from goldleaf.scoring.scorer import tally_gold
from goldleaf.scoring.values.declared import members_at
from goldleaf.scoring.values.keys import Keys, Values, is_blank


@dataclass
class GoldField:
    typed_values: dict[tuple[type, Any], None] = field(default_factory=dict)
    members: set[Any] = field(default_factory=set)
    """Those of any `enum`, which are labels too, though gold may not use them all."""
    blanks: int = 0
    date_orders: Counter[str] = field(default_factory=Counter)
    """The orders that dates prove, anywhere in the documents that have the field."""

    @property
    def values(self) -> list[Any]:
        """The distinct values that are not blank."""
        return [value for _, value in self.typed_values]

    @property
    def labels(self) -> list[Any]:
        return [*self.values, *sorted(self.members, key=str)]

    def stay_distinct(self, base: Base, old: FieldRule, new: FieldRule) -> bool:
        """Whether no two values that differ under the old rule match under the new, counting a blank."""
        # Beside a JSON number, as in some documents, more spellings are read as numbers.
        for extra in [], [1e-300]:
            values = [*self.labels, *extra, *[None] * bool(self.blanks)]
            (before, near_before), (after, near_after) = (_matches(values, base, rule) for rule in (old, new))
            if len(set(zip(before, after, strict=True))) > len(set(after)):
                return False
            if len(near_after) > MAX_NEAR_VALUES or not near_after <= near_before:
                return False
        return True


def read_gold(
    dataset: Dataset, rules: Rules, wanted: Collection[str], dated: Collection[str]
) -> tuple[dict[str, GoldField], set[str]]:
    """Gold at the `wanted` fields, with date orders for the `dated` ones, and the names of all fields.

    It reads every document, whatever the selection, since a rules file is then used on all of them.
    """
    found = {name: GoldField() for name in wanted}
    paths = {name: parse_path(name) for name in wanted}
    known: set[str] = set()
    for document in dataset.listing:
        with suppress(GoldleafError):  # The pass has reported those that are selected.
            loaded = document.load()
            known |= (present := set(fields_of(loaded)))
            root = None if loaded.schema is None else SchemaNode.root(loaded.schema)
            for name in present & found.keys():
                _add(found[name], loaded.gold, root, paths[name], rules.base)
            if names := present.intersection(dated):
                for (_, topic), shown in tally_gold(loaded.gold, rules).items():
                    for name in names if topic == "date_order" else ():
                        found[name].date_orders += shown
    return found, known


def _add(gold: GoldField, value: Any, node: SchemaNode | None, steps: tuple[Step, ...], base: Base) -> None:
    values = [value]
    for step in steps:
        if isinstance(step, str):
            values = [each.get(step) for each in values if isinstance(each, dict)]
        else:
            values = [item for each in values if isinstance(each, list) for item in each]
    if node is not None:
        gold.members |= members_at(NodesByField(node)[steps])
    scalars = Counter((type(each), each) for each in values if not isinstance(each, dict | list))
    for typed, count in scalars.items():
        if is_blank(typed[1], base):
            gold.blanks += count
        else:
            gold.typed_values[typed] = None


def _matches(values: list[Any], base: Base, rule: FieldRule) -> tuple[list[int], set[tuple[int, int]]]:
    """Each value's id, and the pairs of different ids that match, by the last position of each."""
    column = Values(values, list(values) if rule.tolerant else [], rule, set(map(type, values)))
    keys = Keys(base, lambda: [column])
    ids = keys.ids(column)
    own = ids[: len(values)].tolist()
    if not rule.tolerant:
        return own, set()
    at = {each: position for position, each in enumerate(own)}
    pairs = zip(*(side.tolist() for side in keys.near(column, ids)), strict=True)
    return own, {(at.get(first, -1), at.get(second, -1)) for first, second in pairs}
