"""Normalising values as the scorer did, to compare them across fields, systems or documents.

The scorer's own keys cannot be reused for this, because they only have meaning within one field of one
document. So the values are normalised again together, with the same rule, schema and conventions.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from goldleaf.scoring.rules import NO_RULE, Base, FieldRule
from goldleaf.scoring.schema.nodes import SchemaNode
from goldleaf.scoring.values.conventions import Schema
from goldleaf.scoring.values.evidence import Side, Topic
from goldleaf.scoring.values.interning import Key, Values
from goldleaf.scoring.values.keys import Keys
from goldleaf.scoring.verdicts.records import Column

Cells = Iterable[tuple[Column, Sequence[int]]]
"""Columns, each with the indices of some of its verdicts."""

_CHOICES: WeakKeyDictionary[Column, dict[tuple[str, Topic], str]] = WeakKeyDictionary()
_MAY_BE_AMBIGUOUS = re.compile(r"\d[^\w\s]\d{3}(?!\d)|(?<!\d)\d\d? ?[^\w\s,:] ?\d\d? ?[^\w\s,:] ?\d\d")
"""A quick filter: a mark before exactly three digits, or a date that starts with two short numbers."""


_DECLARATIONS = {
    "date": {"format": "date"},
    "time": {"format": "time"},
    "code": {"type": "string", "pattern": ""},
}


class Resolved(NamedTuple):
    """A text with two readings, such as `03/04/2024` or `1.234`, and the one that the scorer chose."""

    text: str
    topic: Topic
    choice: str
    """The date order or the decimal mark."""

    def __str__(self) -> str:
        return self.text


def resolve(column: Column, side: Literal["gold", "pred"], values: list[Any]) -> list[Any]:
    """Some of a column's values on one side, with each ambiguous text replaced by a `Resolved`."""
    if not (candidates := [v for v in set(values) if type(v) is str and _MAY_BE_AMBIGUOUS.search(v)]):
        return values
    base, field = column.reading
    read_as = field.values.rule.read_as
    if read_as in ("exact", "text") or (base == "omni" and not read_as):
        return values
    resolved: dict[str, Resolved] = {}
    for topic in ("date_order", "decimal_mark"):
        if texts := _ambiguous_texts(candidates, topic):
            choice = _choice(column, side, topic)
            resolved |= {text: Resolved(text, topic, choice) for text in texts}
    return [resolved.get(value, value) for value in values] if resolved else values


def _choice(column: Column, side: str, topic: Topic) -> str:
    """One side's date order or decimal mark. Finding it reads the whole column, so it is cached."""
    known = _CHOICES.setdefault(column, {})
    if (side, topic) not in known:
        field = column.reading[1]
        gold = Side.of(field.values.gold)
        choice = field.of_gold(topic, gold) if gold.is_ambiguous(topic) else None
        if side == "pred" or choice is None:
            choice = field.of_pred(topic, Side.of(field.values.pred), gold, choice)
        known[side, topic] = choice
    return known[side, topic]


def _ambiguous_texts(values: Sequence[str], topic: Topic) -> list[str]:
    side = Side.of(values, topic)
    if topic == "date_order":
        return [side.texts[at] for at in side.ambiguous_dates()]
    groups = (group for group in side.groups if group.forms.number and group.forms.number.either)
    return [side.texts[at] for group in groups for at in group.positions]


def cell_keys(gold_cells: Cells, pred_cells: Cells) -> tuple[list[Key], list[Key]]:
    """The keys of gold and predicted values from any columns of one score, in the order given.

    A text that the prediction copied from gold is read as gold's, since it may be in the wrong column.
    """
    gold, pred, normalizers = [], [], set()
    for column, indices in gold_cells:
        gold += resolve(column, "gold", column.values_at("gold", indices))
        normalizers.add(Normalizer.of(column))
    copies = {each.text: each for each in gold if type(each) is Resolved}
    for column, indices in pred_cells:
        pred += resolve(
            column, "pred", [copies.get(each, each) for each in column.values_at("pred", indices)]
        )
    return Normalizer.common(normalizers).keys(gold, pred)


class Normalizer(NamedTuple):
    """The settings that decide which values of a field are equal."""

    base: Base = "standard"
    rule: FieldRule = NO_RULE
    kind: str | None = None
    """The type that the schema declares: integer, number, boolean, date, time or code."""
    members: frozenset[str | float] = frozenset()
    """The schema's enum members. Two members are never equal, even `1.1` and `1.10`."""

    @classmethod
    def of(cls, column: Column) -> "Normalizer":
        base, field = column.reading
        return _shared(base, field.values.rule, field.kind, field.members)

    @classmethod
    def common(cls, normalizers: Iterable["Normalizer"]) -> "Normalizer":
        """One for several fields or documents: all their members, and the rule and type if they agree."""
        if not (distinct := set(normalizers)):
            return cls()
        bases, rules, kinds, members = map(set, zip(*distinct, strict=True))
        rule, kind = rules.pop() if len(rules) == 1 else NO_RULE, kinds.pop() if len(kinds) == 1 else None
        return cls(bases.pop(), rule, kind, frozenset().union(*members))

    def keys(self, gold: Sequence[Any], pred: Sequence[Any]) -> tuple[list[Key], list[Key]]:
        """The key of each value, as if all were in one field of one document. A blank's key is ""."""
        values = [*gold, *pred]
        by_choice: dict[Any, list[int]] = {}
        for at, each in enumerate(values if Resolved in map(type, values) else ()):
            if type(each) is Resolved:
                by_choice.setdefault((each.topic, each.choice), []).append(at)
                values[at] = each.text
        keys = self._read(values, len(gold), self.rule)
        for (topic, choice), indices in by_choice.items():
            rule, texts = replace(self.rule, **{topic: choice}), [values[at] for at in indices]
            # The keys of amounts and times depend on the other values. Those of plain dates do not.
            if topic == "date_order" and ":" not in "".join(texts):
                reread = self._read(texts, len(texts), rule)
            else:
                reread = list(map(self._read(values, len(gold), rule).__getitem__, indices))
            for at, key in zip(indices, reread, strict=True):
                keys[at] = key
        return keys[: len(gold)], keys[len(gold) :]

    def _read(self, values: list[Any], gold_count: int, rule: FieldRule) -> list[Key]:
        schema = None
        if self.kind or self.members:
            declared = _DECLARATIONS.get(self.kind or "") or {"type": self.kind or "string"}
            schema = Schema(SchemaNode.root({**declared, "enum": list(self.members)}), True)
        field = Values(values[:gold_count], values[gold_count:], rule, set(map(type, values)), ())
        return Keys(self.base, lambda: [field], schema).of(field)


_shared = lru_cache(1024)(Normalizer)
"""Every document's tally holds a normalizer, and an enum may be long, so equal ones are one object."""
