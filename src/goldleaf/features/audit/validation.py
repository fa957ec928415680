"""Validating gold against its schema.

jsonschema checks only a subschema's own assertions. This file walks to the other subschemas, and checks each
pair of subschema and value once. So repeated values cost little, cyclic or exponential references terminate,
and jsonschema never sees a reference that it could fetch.
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator
from jsonschema.exceptions import UnknownType, ValidationError

from goldleaf.common.errors import GoldleafError
from goldleaf.features.audit.findings import Finding, merged, shown
from goldleaf.scoring.input.natives import SCALARS
from goldleaf.scoring.paths import Step, field_of, format_path, parse_path
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.references import References
from goldleaf.scoring.scorer import score
from goldleaf.scoring.values.keys import is_blank

_ASSERTIONS = frozenset(
    {"type", "enum", "const", "pattern", "minLength", "maxLength", "minItems", "maxItems"}
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
    | {"minProperties", "maxProperties", "dependentRequired"}
)
_COMBINING = frozenset({"$ref", "allOf", "anyOf", "oneOf", "if", "not"})
_ANNOTATIONS = frozenset({"title", "description", "default", "examples", "format"})
_ABOUT_SHAPE = _ANNOTATIONS | {"type", "properties", "required", "additionalProperties"}
_TYPE_NAMES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_SCHEMA_FAULTS = (ArithmeticError, AttributeError, TypeError, UnknownType, re.error, GoldleafError)


class _Problem(NamedTuple):
    steps: tuple[Step, ...]
    kind: str
    complaint: str
    example: str = ""
    value: Any = None
    members: tuple[Any, ...] = ()
    """For a scalar `value` that breaks `enum` or `const`, the scalars that are allowed."""


def schema_findings(id: str, gold: Any, schema: Any, rules: Rules | str = "standard") -> list[Finding]:
    """Where gold breaks its schema. A value that the scorer reads as blank or as an enum member passes.

    Give a `Subschemas` as the schema if it serves many documents.
    """
    subschemas = schema if isinstance(schema, Subschemas) else Subschemas(schema)
    try:
        problems = _Validator(subschemas).problems(subschemas.references.root, gold)
    except RecursionError:
        return [Finding(id, "unchecked", "Gold or its schema is nested too deeply to validate")]
    if not problems:
        return []
    matches = lru_cache(None, typed=True)(partial(_matches_a_member, Rules.of(rules)))
    return merged(
        Finding(id, kind, f"{field_of(steps)} {complaint}", format_path(steps), example=example)
        for steps, kind, complaint, example, value, members in problems
        if not (members and matches(parse_path(field_of(steps)), value, members))
    )


def _matches_a_member(rules: Rules, field: tuple[Step, ...], value: Any, members: tuple[Any, ...]) -> bool:
    """Whether a system that obeys the enum can match this gold value, under the rules at its field."""
    # With the members in a list, the scorer may pair any one of them with the value.
    gold: Any = {"": [value]}
    pred: Any = {"": list(members)}
    for step in reversed(field):
        gold, pred = ({step: gold}, {step: pred}) if isinstance(step, str) else ([gold], [pred])
    return score(pred, gold, rules=rules).matched > 0


class Subschemas:
    """What validation has learnt about the parts of one schema, each by its `id`."""

    def __init__(self, root: Any) -> None:
        self.references = References(root)
        self.validators: dict[int, Draft202012Validator] = {}
        self.fitting_types: set[tuple[int, type]] = set()
        """Every value of this type is valid under this subschema."""
        self.passing_types: set[tuple[int, type]] = set()
        """Every value of this type passes this subschema's `_assertions`."""


@lru_cache(maxsize=256)
def _type_validator(types: str | tuple[str, ...]) -> Draft202012Validator:
    """Making a validator takes as long as checking a small document, and most assert only a type."""
    return Draft202012Validator({"type": types if isinstance(types, str) else list(types)})


def _validator(assertions: dict[str, Any]) -> Draft202012Validator:
    types = assertions.get("type") if len(assertions) == 1 else None
    if isinstance(types, list) and all(isinstance(each, str) for each in types):
        types = tuple(types)
    return _type_validator(types) if isinstance(types, str | tuple) else Draft202012Validator(assertions)


class _Validator:
    def __init__(self, subschemas: Subschemas) -> None:
        self._known, self._fitting_types = subschemas, subschemas.fitting_types
        self._results: dict[tuple[int, type, Any], list[_Problem]] = {}
        self._fitting_shapes: set[Any] = set()

    def problems(self, node: Any, value: Any) -> list[_Problem]:
        """What is wrong with a value under a subschema, by path from that value."""
        kind = type(value)
        if not isinstance(node, dict) or (id(node), kind) in self._fitting_types:
            return []
        is_container = isinstance(value, dict | list)
        if not value if is_container else is_blank(value, "standard"):
            return []
        shape = (id(node), *value, *map(type, value.values())) if kind is dict else None
        if shape in self._fitting_shapes:
            return []
        key = id(node), kind, id(value) if is_container else value
        if key not in self._results:
            self._results[key] = []  # Ends a cycle of references.
            try:
                found = [*self._own(node, value)]
                if not _COMBINING.isdisjoint(node):
                    found += self._in_other_subschemas(node, value)
                if is_container:
                    found += self._in_children(node, value)
            except _SCHEMA_FAULTS as error:
                fault = f"there is no type {error.type!r}" if isinstance(error, UnknownType) else error
                found = [_Problem((), "unchecked", f"has a schema that cannot be applied: {fault}")]
            self._results[key] = list(dict.fromkeys(found))
            if not found and _type_decides(node, kind):
                self._fitting_types.add((id(node), kind))
            elif not found and shape and self._shape_decides(node, value):
                self._fitting_shapes.add(shape)
        return self._results[key]

    def _shape_decides(self, node: dict[str, Any], value: dict[str, Any]) -> bool:
        """Whether, like this one, every object is valid that has its keys and values of its types."""
        return node.keys() <= _ABOUT_SHAPE and all(
            member is None or (id(subschema), type(member)) in self._fitting_types
            for _, subschema, member in _members(node, value)
        )

    def _own(self, node: dict[str, Any], value: Any) -> Iterator[_Problem]:
        for error in self._failed_assertions(node, value):
            asked: Any = error.validator_value
            if error.validator == "type":
                found = _TYPE_NAMES.get(type(value), type(value).__name__)
                wanted = asked if isinstance(asked, str) else " or ".join(asked)
                yield _Problem((), "wrong_type", f"is of type {found}, not {wanted}", shown(value))
                return
            problem = _Problem((), "invalid_value", f"breaks {error.validator}: {shown(asked)}", shown(value))
            if error.validator in ("enum", "const") and type(value) in SCALARS:
                allowed = asked if error.validator == "enum" else [asked]
                problem = problem._replace(
                    value=value, members=tuple(m for m in allowed if type(m) in SCALARS)
                )
            yield problem
        if isinstance(value, dict) and isinstance(required := node.get("required"), list):
            absent = [str(name) for name in required if name not in value]
            yield from (_Problem((name,), "missing_required", "is required, and absent") for name in absent)
        # jsonschema's own check of uniqueItems is quadratic.
        if (
            isinstance(value, list)
            and node.get("uniqueItems")
            and len(set(map(_canonical, value))) < len(value)
        ):
            yield _Problem((), "invalid_value", "breaks uniqueItems")

    def _failed_assertions(self, node: dict[str, Any], value: Any) -> Iterator[ValidationError]:
        known, kind = self._known, type(value)
        if (id(node), kind) in known.passing_types:
            return
        if id(node) not in known.validators:
            known.validators[id(node)] = _validator(_assertions(node))
        is_valid = True
        for error in known.validators[id(node)].iter_errors(value):
            is_valid = False
            yield error
        if is_valid and kind in (dict, list) and _ASSERTIONS.intersection(node) <= {"type"}:
            known.passing_types.add((id(node), kind))

    def _in_other_subschemas(self, node: dict[str, Any], value: Any) -> Iterator[_Problem]:
        """The problems under the other subschemas that apply to the same value, such as `allOf`."""
        always, choices, _ = self._known.references.beside(node)
        for branch in always:
            yield from self.problems(branch, value)
        # The scorer accepts any branch's fields, so a value that fits two branches of a oneOf passes.
        for union in choices:
            by_branch = [self.problems(branch, value) for branch in union]
            members = tuple(
                m for found in by_branch for each in found if not each.steps for m in each.members
            )
            for problem in min(by_branch, key=_distance):
                yield problem._replace(members=members) if problem.members and not problem.steps else problem
        if "if" in node:
            yield from self.problems(node.get("else" if self.problems(node["if"], value) else "then"), value)
        if isinstance(node.get("not"), dict) and not self.problems(node["not"], value):
            yield _Problem((), "invalid_value", f"breaks not: {shown(node['not'])}", shown(value))

    def _in_children(self, node: dict[str, Any], value: Any) -> Iterator[_Problem]:
        fitting = self._fitting_types
        for step, subschema, member in _members(node, value):
            if member is not None and (id(subschema), type(member)) not in fitting:
                for problem in self.problems(subschema, member):
                    yield problem._replace(steps=(step, *problem.steps))


def _assertions(node: dict[str, Any]) -> dict[str, Any]:
    own = {name: node[name] for name in node if name in _ASSERTIONS}
    for bound in ("Minimum", "Maximum"):  # Draft 4 and OpenAPI 3.0 make a bound exclusive with a flag.
        if isinstance(own.get(flag := f"exclusive{bound}"), bool) and own.pop(flag) and bound.lower() in own:
            own[flag] = own.pop(bound.lower())
    return own


def _type_decides(node: dict[str, Any], kind: type) -> bool:
    """Whether one valid value of this Python type implies that all are. Only some floats are integers."""
    keywords = node.keys() - _ANNOTATIONS
    if keywords == {"anyOf"} and isinstance(branches := node["anyOf"], list):  # As for pydantic's Optional.
        return all(isinstance(each, dict) and _type_decides(each, kind) for each in branches)
    return keywords <= {"type"} and (
        kind is not float or node.get("type") == "null" or "number" in str(node.get("type", "number"))
    )


def _members(node: dict[str, Any], value: Any) -> Iterator[tuple[Step, Any, Any]]:
    """Each key or index of an object or array, with a subschema that applies to it and what it holds."""
    if isinstance(value, list):
        first, rest = node.get("prefixItems", ()), node.get("items")
        if isinstance(rest, list):
            first, rest = rest, node.get("additionalItems")
        return zip(range(len(value)), chain(first, repeat(rest)), value, strict=False)
    if "patternProperties" in node:
        return _patterned_members(node, value)
    subschemas = map(node.get("properties", {}).get, value, repeat(node.get("additionalProperties")))
    return zip(map(str, value), subschemas, value.values(), strict=True)


def _patterned_members(node: dict[str, Any], value: dict[str, Any]) -> Iterator[tuple[Step, Any, Any]]:
    declared = node.get("properties", {})
    for name, member in value.items():
        fitting = [held for pattern, held in node["patternProperties"].items() if re.search(pattern, name)]
        if name in declared or not fitting:
            fitting.append(declared.get(name, node.get("additionalProperties")))
        yield from ((str(name), subschema, member) for subschema in fitting)


def _distance(problems: list[_Problem]) -> tuple[bool, bool, int]:
    """How badly a union's branch fits. The intended branch is one that allows the value's type."""
    kinds = {problem.kind for problem in problems if not problem.steps}
    return "wrong_type" in kinds, any(p.kind != "missing_required" for p in problems), len(problems)


def _canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, default=str)
