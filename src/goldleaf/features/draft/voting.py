"""Merging several systems' answers to one document: rows are aligned, and each value is put to a vote."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

from goldleaf.common.errors import GoldleafError
from goldleaf.common.json_io import dump_json
from goldleaf.evaluation.known_schemas import known_schema
from goldleaf.evaluation.readings import Normalizer, resolve
from goldleaf.features.labelling.json_text import Steps
from goldleaf.features.labelling.values import blank, read_typed
from goldleaf.scoring.paths import format_path, parse_path
from goldleaf.scoring.result import Score
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.nodes import SchemaNode
from goldleaf.scoring.scorer import score

_TYPES = {str: {"string"}, bool: {"boolean"}, int: {"integer", "number"}, float: {"integer", "number"}}


class Vote(NamedTuple):
    """One document's draft. Systems are numbered in the order given."""

    value: Any
    undisputed: list[tuple[Steps, Any]]
    disputed: dict[str, list[Any]]
    """By path, each system's answer. A value that lost to a blank is here too, and is null in the draft."""
    extra_rows: dict[str, list[tuple[Any, list[int]]]]
    """By the path of an array, the rows that were left out, each with the systems that give it."""


class _Answer(NamedTuple):
    value: Any
    key: Any
    """Equal for spellings that the scorer treats as equal, and "" for a blank."""


_BLANK = _Answer(None, "")


class _Place:
    """A place in the document, and what the systems put there."""

    __slots__ = ("answers", "items", "members", "systems")

    def __init__(self) -> None:
        self.systems: list[int] = []
        self.answers: dict[int, _Answer] = {}
        self.members: dict[str, _Place] = {}
        self.items: list[_Place] = []

    def child(self, step: str | int) -> "_Place":
        if isinstance(step, str):
            return self.members.get(step) or self.members.setdefault(step, _Place())
        self.items += [_Place() for _ in range(step + 1 - len(self.items))]
        return self.items[step]

    def value(self) -> Any:
        """Every row so far, with the commonest answers. The next system is paired with this."""
        if self.members:
            return {name: member.value() for name, member in self.members.items()}
        if self.items:
            return [item.value() for item in self.items]
        return _commonest(list(self.answers.values()))[0].value if self.answers else None


def read_answer(prediction: Any, schema: Any) -> Score:
    """A prediction's values, unwrapped as the scorer would. Raises PredictionError if it is unusable."""
    types = known_schema(schema).root().types if schema else set()
    is_list = "array" in types if types else isinstance(prediction, list)
    return _score(prediction, [] if is_list else {}, schema)


def _score(pred: Any, gold: Any, schema: Any) -> Score:
    """A draft takes many scorings, which share the work on the schema."""
    return score(pred, gold, schema and known_schema(schema).for_scoring(Rules.of("standard")))


def vote(answers: Sequence[Score], schema: Any, rules: Rules) -> Vote:
    """A tie goes to the system that agrees most with the others. One that lacks a row has no say in it."""
    node = known_schema(schema or True).root()
    trees = _trees(answers, node, rules)
    values = [tree.value() or {} for tree in trees]
    agreement = [0.0] * len(trees)
    for first, second in combinations(range(len(trees)), 2) if len(trees) > 2 else ():
        shared = _score(values[first], values[second], schema).f1 if values[first] and values[second] else 0
        agreement[first] += shared or 0
        agreement[second] += shared or 0
    order = sorted(range(len(trees)), key=lambda system: -agreement[system])
    merged = _Place()
    for system in order:
        so_far = merged.value()
        pairs = _row_pairs(_score(values[system], so_far, schema)) if so_far and values[system] else {}
        _merge(merged, trees[system], system, (), pairs, node)
    result = Vote(None, [], {}, {})
    value = _Count(result, order).decide(merged, order, (), node)
    return result._replace(value=value or blank(node) or ([] if "array" in node.types else {}))


def _trees(answers: Sequence[Score], root: SchemaNode, rules: Rules) -> list[_Place]:
    """Each system's values, without the fields that the schema does not ask for."""
    trees = [_Place() for _ in answers]
    fields: dict[str, list[Any]] = {}
    for system, answer in enumerate(answers):
        for column in answer.columns:
            fields.setdefault(column.field, []).append((system, column))
    for field, columns in fields.items():
        steps = parse_path(field)
        if not _is_asked(root, steps):
            continue
        normalizer = Normalizer.of(columns[0][1])._replace(rule=rules.at(steps))
        read = [value for _, column in columns for value in resolve(column, "pred", column.pred)]
        keys = iter(normalizer.keys(read, [])[0])
        for system, column in columns:
            for steps, value in zip(column.pred_steps(), column.pred, strict=True):
                _descend(trees[system], steps).answers[system] = _Answer(value, next(keys))
    return trees


def _is_asked(node: SchemaNode, steps: Sequence[str | int | None]) -> bool:
    for step in steps:
        child = node.key(step) if isinstance(step, str) else node.item()
        if not child.offered and (node.names or node.types - {"object", "array", "null"}):
            return False
        node = child
    return True


def _descend(place: _Place, steps: Steps) -> _Place:
    for step in steps:
        place = place.child(step)
    return place


def _row_pairs(scored: Score) -> dict[Steps, int]:
    """For each predicted row that the engine paired, the index of its partner."""
    pairs = {}
    for table in scored.verdict_tables:
        for gold, pred in set(zip(table.gold_rows.tolist(), table.pred_rows.tolist(), strict=True)):
            if gold >= 0 and pred >= 0:
                steps = table.steps(pred)
                for at, step in enumerate(table.steps(gold)):
                    if isinstance(step, int):
                        pairs[steps[: at + 1]] = step
    return pairs


def _merge(
    into: _Place, own: _Place, system: int, steps: Steps, pairs: Mapping[Steps, int], node: SchemaNode
) -> None:
    into.systems.append(system)
    into.answers.update(own.answers)
    for name, member in own.members.items():
        _merge(into.child(name), member, system, (*steps, name), pairs, node.key(name))
    if not own.items:
        return
    # A row that pairs with none goes after the row that it follows in its own system's answer.
    added: dict[int, list[_Place]] = {}
    last, is_positional = -1, _is_positional(steps, node)
    for index, item in enumerate(own.items):
        partner = index if is_positional else pairs.get((*steps, index))
        if partner is not None:
            place, last = into.child(partner), partner
        elif item.answers or item.members or item.items:
            added.setdefault(last, []).append(place := _Place())
        else:
            continue
        _merge(place, item, system, (*steps, index), pairs, node.item(index if node.is_tuple else None))
    rows = [row for at, item in enumerate(into.items) for row in (item, *added.get(at, ()))]
    into.items = [*added.get(-1, ()), *rows]


def _is_positional(steps: Steps, node: SchemaNode) -> bool:
    """Whether an item's index gives it its meaning, as in a tuple or a row of a grid."""
    return node.is_tuple or (bool(steps) and isinstance(steps[-1], int))


def _commonest(answers: list[_Answer]) -> list[_Answer]:
    """The answers of the largest group of equal ones. A tie goes to the group that comes first."""
    groups: dict[Any, list[_Answer]] = {}
    for answer in answers:
        groups.setdefault(answer.key, []).append(answer)
    return max(groups.values(), key=len)


class _Count:
    """Decides each place, and notes in `result` where the systems differ."""

    def __init__(self, result: Vote, order: list[int]) -> None:
        self._result, self._order = result, order

    def decide(self, place: _Place, voters: list[int], steps: Steps, node: SchemaNode) -> Any:
        """`voters` are the systems that give the row which this place is in, the most agreeable first."""
        if 2 * len(place.answers) <= len(place.systems):
            if place.members:
                names = dict.fromkeys([*node.names, *place.members])
                return {
                    name: self.decide(place.members[name], voters, (*steps, name), node.key(name))
                    if name in place.members
                    else blank(node.key(name), nested=True)
                    for name in names
                }
            if place.items:
                return self._rows(place, voters, steps, node)
        return self._scalar(place, voters, steps, node) if place.answers else None

    def _rows(self, place: _Place, voters: list[int], steps: Steps, node: SchemaNode) -> list[Any]:
        if _is_positional(steps, node):
            return [
                self.decide(each, voters, (*steps, i), node.item(i)) for i, each in enumerate(place.items)
            ]
        rows: list[Any] = []
        for item in place.items:
            if 2 * len(item.systems) + (voters[0] in item.systems) > len(voters):
                rows.append(self.decide(item, item.systems, (*steps, len(rows)), node.item()))
            else:
                unrecorded = _Count(Vote(None, [], {}, {}), self._order)
                row = unrecorded.decide(item, item.systems, (*steps, 0), node.item())
                self._result.extra_rows.setdefault(format_path(steps), []).append((row, sorted(item.systems)))
        return rows

    def _scalar(self, place: _Place, voters: list[int], steps: Steps, node: SchemaNode) -> Any:
        winners = _commonest([place.answers.get(system, _BLANK) for system in voters])
        spellings = [each.value for each in winners]
        fitting = [value for value in spellings if _fits(value, node)]
        value = Counter(fitting or spellings).most_common(1)[0][0]
        if not fitting:
            with suppress(GoldleafError):
                value = read_typed(value if isinstance(value, str) else dump_json(value), node, "")
        # A value that cannot be given the schema's type needs a person, even if every system gives it.
        if len(winners) == len(self._order) and (fitting or _fits(value, node)):
            self._result.undisputed.append((steps, value))
        else:
            answers = [place.answers.get(system, _BLANK).value for system in range(len(self._order))]
            self._result.disputed[format_path(steps)] = answers
        return value


def _fits(value: Any, node: SchemaNode) -> bool:
    kinds = _TYPES.get(float if isinstance(value, float) else type(value))
    return kinds is None or not node.types or not kinds.isdisjoint(node.types)
