"""Chooses each side's date order and decimal mark, and gold's currency, for ambiguous values.

Gold's come from the rules, the schema and gold itself: first the field, then the document, then that field
across the data set. The prediction never affects them. The prediction's are those that most of its own values
support.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from goldleaf.common.wording import format_list
from goldleaf.scoring.paths import Step, format_path
from goldleaf.scoring.rules import NO_RULE
from goldleaf.scoring.schema.nodes import NodesByField, SchemaNode
from goldleaf.scoring.values.declared import NO_MEMBERS, Kind, Members, kind_at, members_at
from goldleaf.scoring.values.evidence import CHOICES, MANY, Side, Topic, date_agreement, number_agreement
from goldleaf.scoring.values.interning import Values

Tallies = Mapping[tuple[tuple[Step, ...], Topic], Counter[str]]
"""For each field and topic, how many gold values of a whole data set show each choice."""
Survey = Callable[[], Tallies]

_PROOF_WEIGHT = 3
"""One unambiguous date counts as much as this many ambiguous ones that match gold in the other order."""
_PLAIN_LEAD = 3
"""With this lead in unambiguous values, the ambiguous ones need not be compared with gold."""
_ASSUMED = {
    "mdy": "the month comes first in gold's dates at {}: no gold date shows the order. "
    "Set date_order in a rules file",
    ".": "the point is the decimal mark in gold's numbers at {}: no gold number shows which is. "
    "Set decimal_mark in a rules file",
}


class Schema(NamedTuple):
    root: SchemaNode
    has_members: bool
    """Whether it has any `enum` or `const`. Without one, few values need to be looked up in it."""


class _Votes(NamedTuple):
    """A prediction's net votes for the day first or the decimal comma. Negative votes favour the default."""

    proved: int  # by values that can be read only one way
    agreed: int  # by ambiguous values that are gold's under one reading
    many: bool  # whether they come from a long column

    def lead(self, topic: Topic) -> int:
        proved, agreed, many = self
        if topic == "decimal_mark":
            return (proved + agreed or agreed) if proved or many or abs(agreed) > 1 else 0
        if abs(proved) > 1:
            return _PROOF_WEIGHT * proved + agreed or proved
        return agreed if abs(agreed) > 1 or (many and agreed) else proved


class Conventions:
    """The conventions of one document. Evidence is gathered only when a value is ambiguous."""

    def __init__(
        self,
        fields: Callable[[], Iterable[Values]],
        schema: Schema | None = None,
        survey: Survey | None = None,
    ) -> None:
        self._fields, self._survey = fields, survey
        self._nodes = {} if schema is None else NodesByField(schema.root)
        self._has_members = schema is not None and schema.has_members
        self._in_gold: dict[Topic, Counter[str]] = {}
        self._in_pred: dict[Topic, _Votes] = {}
        self._assumed: dict[str, set[str]] = {}
        self.lookups = 0
        """How often a field has asked for evidence from beyond itself."""

    @property
    def notes(self) -> list[str]:
        """A note for each default that was assumed because gold gave no evidence."""
        assumed = sorted(self._assumed.items(), reverse=True)
        return [
            f"Assumed that {_ASSUMED[choice].format(format_list(sorted(at), 3))}." for choice, at in assumed
        ]

    def kind(self, steps: tuple[Step, ...] | None) -> Kind:
        return kind_at(self._nodes[steps]) if self._nodes and steps is not None else None

    def members(self, steps: tuple[Step, ...] | None) -> Members:
        return members_at(self._nodes[steps]) if self._has_members and steps is not None else NO_MEMBERS

    def in_gold(self, topic: Topic) -> Counter[str]:
        self.lookups += 1
        if topic not in self._in_gold:
            gold = list(chain.from_iterable(values.gold for values in self._open_fields(topic)))
            self._in_gold[topic] = Side.of(gold, topic).shown(topic)
        return self._in_gold[topic]

    def in_dataset(self, topic: Topic, steps: tuple[Step, ...] | None) -> Counter[str]:
        self.lookups += 1
        known = self._survey and steps is not None and self._survey().get((steps, topic))
        return known or Counter()

    def in_pred(self, topic: Topic) -> _Votes:
        self.lookups += 1
        if topic not in self._in_pred:
            self._in_pred[topic] = self._count_votes(topic)
        return self._in_pred[topic]

    def _count_votes(self, topic: Topic) -> _Votes:
        fields, (usual, other) = self._open_fields(topic), CHOICES[topic]
        pooled = Side.of([value for values in fields for value in values.pred], topic)
        shown = pooled.shown(topic)
        total = _Votes(shown[other] - shown[usual], 0, False)
        if abs(total.proved) < _PLAIN_LEAD:
            informative = {pooled.texts[at] for group in pooled.groups for at in group.positions}
            for values in fields:
                if not informative.isdisjoint(values.pred):
                    proved, agreed, many = FieldConventions(self, values).votes(
                        topic, Side.of(values.pred, topic), None
                    )
                    many = total.many or (many and bool(proved or agreed))
                    total = _Votes(total.proved, total.agreed + agreed, many)
        return total

    def assume(self, choice: str, steps: tuple[Step, ...] | None) -> str:
        self._assumed.setdefault(choice, set()).add(format_path(steps or ()))
        return choice

    def _open_fields(self, topic: Topic) -> list[Values]:
        return [values for values in self._text_fields if values.rule is NO_RULE or is_open(values, topic)]

    @cached_property
    def _text_fields(self) -> list[Values]:
        return [values for values in self._fields() if str in values.types]


class FieldConventions:
    """The conventions at one field."""

    def __init__(self, document: Conventions, values: Values) -> None:
        self._document, self.values = document, values
        self.members = document.members(values.steps)

    @cached_property
    def kind(self) -> Kind:
        """What the schema says that the values are."""
        return self._document.kind(self.values.steps)

    def of_gold(self, topic: Topic, gold: Side) -> str:
        """Gold's date order or decimal mark, for a field where gold has a value that depends on it."""
        steps = self.values.steps
        return (
            self._shown(topic, gold)
            or leader(self._document.in_dataset(topic, steps))
            or self._document.assume(CHOICES[topic][0], steps)
        )

    def gold_shows_decimal_comma(self) -> bool:
        """Whether the rule or gold's document does, for a number inside text."""
        return (self.values.rule.decimal_mark or leader(self._document.in_gold("decimal_mark"))) == ","

    def of_pred(self, topic: Topic, pred: Side, gold: Side, gold_choice: str | None) -> str:
        """The prediction's date order or decimal mark. `gold_choice` is gold's, if gold needed one."""
        if ruled := getattr(self.values.rule, topic):
            return str(ruled)
        usual, other = CHOICES[topic]
        if gold_choice and is_copy(pred.values, gold.values):
            return gold_choice
        if topic == "date_order" and (order := _proved_order(pred)):
            return order
        votes = self.votes(topic, pred, gold, gold_choice)
        if not (votes.many and votes.agreed) and abs(votes.proved) + abs(votes.agreed) < 2:
            own, votes = votes, self._document.in_pred(topic)
            votes = votes._replace(agreed=votes.agreed or own.agreed)
        if lead := votes.lead(topic):
            return other if lead > 0 else usual
        if topic == "decimal_mark" and votes.agreed < 0:
            return usual  # A system may always write a number as JSON does.
        agreed = other if topic == "date_order" and votes.agreed > 0 else usual
        return gold_choice or self._shown(topic, gold) or agreed

    def votes(self, topic: Topic, pred: Side, gold: Side | None, gold_choice: str | None = None) -> _Votes:
        usual, other = CHOICES[topic]
        shown = pred.shown(topic)
        proved, agreed = shown[other] - shown[usual], 0
        if pred.is_ambiguous(topic):
            gold = gold or Side.of(self.values.gold)
            gold_choice = gold_choice or (self._shown(topic, gold) if gold.is_ambiguous(topic) else None)
            if topic == "date_order":
                agreed = date_agreement(pred, gold, gold_choice)
            else:
                agreed = number_agreement(pred, gold, gold_choice or usual, proved)
        return _Votes(proved, agreed, len(pred.values) >= MANY)

    def currency(self, codes: Collection[str]) -> str | None:
        """Which of these currencies gold means by a sign that they share, if it shows that anywhere."""
        document, steps = self._document, self.values.steps
        return leader(document.in_gold("currency"), codes) or leader(
            document.in_dataset("currency", steps), codes
        )

    def _shown(self, topic: Topic, gold: Side) -> str | None:
        ruled: str | None = getattr(self.values.rule, topic)
        return ruled or leader(gold.shown(topic)) or leader(self._document.in_gold(topic))


def is_copy(pred: Sequence[Any], gold: Sequence[Any]) -> bool:
    """Whether both sides have the same values, in which case they have the same conventions."""
    return pred == gold or set(pred) == set(gold)


def _proved_order(pred: Side) -> str | None:
    """The order that unambiguous dates show, if the others, with two votes each, cannot outvote them."""
    shown = pred.shown("date_order")
    proved = shown["dmy"] - shown["mdy"]
    if abs(proved) > 1 and _PROOF_WEIGHT * abs(proved) > 2 * (len(pred.numeric_days()) - shown.total()):
        return "dmy" if proved > 0 else "mdy"
    return None


def is_open(values: Values, topic: Topic) -> bool:
    """Whether a field counts as evidence on a topic: no rule sets the topic or forces another type."""
    rule = values.rule
    readings = (None, "date" if topic == "date_order" else "number")
    return rule.read_as in readings and not getattr(rule, topic, None)


def leader(tally: Counter[str], among: Collection[str] | None = None) -> str | None:
    """The most common choice, or None if there is a tie."""
    if not tally:
        return None
    ranked = [pair for pair in tally.most_common() if pair[1] and (among is None or pair[0] in among)]
    return ranked[0][0] if ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]) else None
