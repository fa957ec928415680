"""Checking gold for undeclared or duplicate keys, ambiguous dates, and readings tied only to an index."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from goldleaf.common.json_io import compact_json, parse_json
from goldleaf.datasets.document import CACHED_SCHEMAS
from goldleaf.datasets.field_rules import FieldRuleReadings
from goldleaf.datasets.sources import Source, text_of, value_of
from goldleaf.features.audit.findings import Finding, merged, shown
from goldleaf.scoring.paths import Step, field_of, format_path, parse_path
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.nodes import NodesByField, SchemaNode
from goldleaf.scoring.values.conventions import Survey, is_open, leader
from goldleaf.scoring.values.evidence import Side
from goldleaf.scoring.values.interning import Values
from goldleaf.scoring.verdicts.records import Column


def undeclared_keys(id: str, columns: Sequence[Column], root: SchemaNode) -> list[Finding]:
    """The outermost keys that hold gold values, in objects whose schema lists other keys."""
    findings = []
    nodes = NodesByField(root)
    for column in columns:
        steps = parse_path(column.field)
        for depth, step in enumerate(steps, 1):
            parent, here = nodes[steps[: depth - 1]], steps[:depth]
            if isinstance(step, str) and parent.names and not nodes[here].offered:
                first = format_path((column.verdict(0).steps or ())[:depth])
                cause = f"{field_of(here)} is not in the schema"
                findings.append(Finding(id, "undeclared_key", cause, first, sum(column.counts)))
                break
    return merged(findings)


class _Repeating(dict[str, Any]):
    """An object that gave some keys more than once."""

    repeated: list[str]


def duplicate_keys(id: str, source: Source, gold: Any) -> list[Finding]:
    """The keys that an object gives twice, in the source of this gold."""
    return _duplicate_findings(id, _repeated_in(text_of(source) or b"", gold), "gold")


def duplicate_schema_keys(id: str, source: Source) -> list[Finding]:
    return _duplicate_findings(id, _repeated_in_schema(source.read()), "the schema")


def _duplicate_findings(id: str, paths: list[tuple[Step, ...]], what: str) -> list[Finding]:
    return merged(
        Finding(id, "duplicate_key", f"{field_of(steps)} is given twice in {what}", format_path(steps))
        for steps in paths
    )


@lru_cache(maxsize=CACHED_SCHEMAS)
def _repeated_in_schema(text: bytes | str) -> list[tuple[Step, ...]]:
    return _repeated_in(text, parse_json(text, "The schema"))


def _repeated_in(text: bytes | str, value: Any) -> list[tuple[Step, ...]]:
    """The paths of the repeated keys in a text. `value` is what it was parsed to, or a part of that."""
    # A member that was overwritten took its colon with it, but an escape could make up for that.
    data = text if isinstance(text, bytes) else text.encode(errors="surrogatepass")
    if b"u003" not in data and b"\0" not in data and data.count(b":") == compact_json(value).count(b":"):
        return []
    repeating: list[_Repeating] = []

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        if len(members) == len(pairs):
            return members
        repeating.append(marked := _Repeating(members))
        marked.repeated = [name for name, count in Counter(name for name, _ in pairs).items() if count > 1]
        return marked

    try:
        root = json.loads(text, object_pairs_hook=as_object)
    except ValueError:  # Gold in a .txt file may be lines of `name: value`.
        return []
    return list(_repeated_paths(root)) if repeating else []


def _repeated_paths(root: Any) -> Iterator[tuple[Step, ...]]:
    holders: list[tuple[tuple[Step, ...], Any]] = [((), root)]
    for steps, value in holders:
        yield from ((*steps, name) for name in getattr(value, "repeated", ()))
        members = value.items() if isinstance(value, dict) else enumerate(value)
        holders += [((*steps, step), member) for step, member in members if isinstance(member, dict | list)]


def untied_readings(id: str, source: Source | None) -> list[Finding]:
    """The accepted readings that are tied to their value only by a row index."""
    readings = value_of(source) if source and not isinstance(source, FieldRuleReadings) else None
    return merged(
        Finding(id, "untied_reading", f"A reading for {field_of(parse_path(path))} names no gold value", path)
        for path, given in (readings or {}).items()
        if any(isinstance(step, int) for step in parse_path(path))
        and not all(isinstance(each, dict) for each in (given if isinstance(given, list) else [given]))
    )


def ambiguous_dates(id: str, columns: Sequence[Column], rules: Rules) -> list[Finding]:
    """Dates such as 03/04/2024, where neither a rule nor the document's other dates settle the order."""
    whole = Side.of(list(chain.from_iterable(column.gold for column in columns)), "date_order")
    if next(whole.ambiguous_dates(), None) is None:
        return []
    candidates = set(whole.texts)
    dated = []
    for column in columns:
        if not (texts := list(candidates.intersection(column.gold))):
            continue
        values = Values(texts, [], rules.at(parse_path(column.field)), {str})
        if is_open(values, "date_order") and (side := Side.of(texts, "date_order")).groups:
            dated.append((column, side, leader(side.shown("date_order"))))
    in_document = Side.of([text for _, side, _ in dated for text in side.texts]).shown("date_order")
    if leader(in_document):
        return []
    why = (
        "its other dates come in both orders" if in_document else "no other date in its document tells which"
    )
    findings = []
    for column, side, order in dated:
        ambiguous = set() if order else {side.texts[at] for at in side.ambiguous_dates()}
        if rows := [row for row, value in enumerate(column.gold) if value in ambiguous]:
            first = column.verdict(rows[0])
            cause = f"{column.field} may be day first or month first, and {why}"
            findings.append(
                Finding(id, "ambiguous_date", cause, first.path or "", len(rows), shown(first.gold))
            )
    return findings


def is_settled(finding: Finding, survey: Survey) -> bool:
    """Whether this is an ambiguous date, and the same field in other documents shows the order."""
    if finding.kind != "ambiguous_date":
        return False
    field = parse_path(field_of(parse_path(finding.path)))
    return leader(survey().get((field, "date_order"), Counter())) is not None
