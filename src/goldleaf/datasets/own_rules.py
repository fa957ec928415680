"""The rules that a data set carries: its rules.toml, or else what its publisher declares for each field."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from os.path import lexists
from pathlib import Path
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.common.files import read_bytes, read_toml
from goldleaf.common.wording import counted, format_list
from goldleaf.datasets.dataset import Dataset
from goldleaf.datasets.field_rules import FieldRuleReadings
from goldleaf.datasets.inputs import RulesLike, load_rules
from goldleaf.datasets.tree import Tree
from goldleaf.scoring.paths import parse_path
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.nodes import NodesByField, SchemaNode
from goldleaf.scoring.schema.schemas import schema_fields

RULES_FILE = "rules.toml"

_CONFIG = "evaluation_config"
_OVERRIDE = "Pass --rules standard to grade without them."
_AS_STANDARD = {
    *("string_case_insensitive", "integer_exact", "number_exact", "boolean_exact"),
    *("case_insensitive", "optional_terminal_punctuation", "punctuation_spacing", "lenient_date"),
}
"""The comparisons of Contextual's schemas, and then of ExtractBench, that `standard` makes anyway."""

_Declared = tuple[str, str, Mapping[str, Any]]
"""A field, the name of its comparison ("" for none), and that comparison's parameters."""


def rules_for(dataset: Dataset, rules: RulesLike) -> Rules:
    """The rules that were given or, for None, the data set's own."""
    if rules is not None:
        return load_rules(rules)
    if not (path := _rules_file(dataset)):
        return _declared_rules(dataset)
    table = read_toml(path)
    try:
        own = Rules.from_dict(table)  # Given no way to load code, this refuses to name any.
    except GoldleafError as error:
        raise GoldleafError(f"{path}: {error}") from None
    return replace(own, note=f"The rules are the data set's own, from its {RULES_FILE}. {_OVERRIDE}")


def exported_rules(dataset: Dataset) -> bytes | None:
    """The rules.toml with which a plain copy of the data set is graded alike, if it needs one."""
    if path := _rules_file(dataset):
        return read_bytes(path)
    if not (any(_in_records(dataset)) or (_is_manifest(dataset) and _has_config(dataset))):
        return None
    lines = ["[fields]"]
    for pattern, settings in _declared_rules(dataset).patterns:
        listed = ", ".join(f"{name} = {json.dumps(value)}" for name, value in settings)
        lines.append(f"{json.dumps(pattern, ensure_ascii=False)} = {{ {listed} }}")
    return "\n".join([*lines, ""]).encode(errors="replace")


def _rules_file(dataset: Dataset) -> Path | None:
    if dataset.root and lexists(dataset.root / RULES_FILE):
        return Path(Tree(dataset.root).inside(RULES_FILE, dataset.name))
    return None


def _declared_rules(dataset: Dataset) -> Rules:
    """Rules from the comparisons that need no language model, at the fields where all schemas agree."""
    by_field: dict[str, list[dict[str, Any]]] = defaultdict(list)
    left: set[str] = set()
    for field, name, parameters in (*_in_schemas(dataset), *_in_records(dataset)):
        if (settings := _settings(name, parameters)) is None:
            left.add(name)
        if (settings or {}) not in by_field[field]:
            by_field[field].append(settings or {})
    fields = {field: found[0] for field, found in sorted(by_field.items()) if len(found) == 1 and found[0]}
    omitted = sorted(left)
    if disputed := sum(len(found) > 1 for found in by_field.values()):
        omitted.append(f"{counted(disputed, 'field')} on which its schemas differ")
    notes = (
        [f"The data set declares rules for {counted(len(fields), 'field')}. {_OVERRIDE}"] if fields else []
    )
    if omitted:
        notes.append(
            f"Of the comparisons that it declares, these are not applied: {format_list(omitted, 8)}."
        )
    try:
        return replace(Rules.from_dict({"fields": fields}), note=" ".join(notes), is_derived=True)
    except GoldleafError as error:
        raise GoldleafError(f"In the {_CONFIG} of {dataset.name}: {error} {_OVERRIDE}") from None


def _settings(name: str, parameters: Mapping[str, Any]) -> dict[str, Any] | None:
    """A publisher's comparison as settings, or None if there are none for it."""
    if not name or name in _AS_STANDARD:
        return {}
    known: dict[str, dict[str, Any]] = {
        "string_exact": {"as": "exact"},
        "string_fuzzy": {"similarity": parameters.get("threshold", 0.8)},
        "number_tolerance": {"tolerance": parameters.get("tolerance", 1e-6)},
        "skip": {"ignore": True},
        "null_equals_false": {"blank": [False]},
    }
    return known.get(name)


def _in_records(dataset: Dataset) -> Iterator[_Declared]:
    sources = (each.accepted_source for each in dataset.listing)
    found = {pair for each in sources if isinstance(each, FieldRuleReadings) for pair in each.normalizers()}
    # A field may have several normalisers, and those that change nothing must not count as disagreement.
    for field, name in sorted(found):
        if name not in _AS_STANDARD:
            yield field, name, {}


def _is_manifest(dataset: Dataset) -> bool:
    return dataset.source.endswith(".parquet") or bool(
        dataset.root and lexists(dataset.root / "manifest.parquet")
    )


def _has_config(dataset: Dataset) -> bool:
    """Only each suite's first schema is read, so that other data sets are not slowed."""
    firsts = {each.suite: each for each in reversed(dataset.listing)}
    with suppress(GoldleafError):  # A bad schema is reported when its document is graded.
        return any(_CONFIG in repr(each.schema()) for each in firsts.values())
    return False


def _in_schemas(dataset: Dataset) -> Iterator[_Declared]:
    # A manifest may hold Contextual's schemas, but omni-extract-bench grades without their comparisons.
    if _is_manifest(dataset) or not _has_config(dataset):
        return
    seen: set[str] = set()
    for document in dataset.listing:
        with suppress(GoldleafError):
            if (schema := document.schema()) is not None and (text := repr(schema)) not in seen:
                seen.add(text)
                yield from _in_schema(schema)


def _in_schema(schema: Any) -> Iterator[_Declared]:
    nodes = NodesByField(SchemaNode.root(schema))
    for field in schema_fields(schema):
        steps = parse_path(field)
        node, above = nodes[steps], [nodes[steps[:end]] for end in range(len(steps))]
        # A comparison of a whole array or object has no rule, so it is listed at no field.
        yield from (("", name, {}) for name, _ in map(_comparison, above) if _settings(name, {}) is None)
        is_skipped = any(_comparison(each)[0] == "skip" for each in above[1:])
        yield field, *(("skip", {}) if is_skipped else _comparison(node))


def _comparison(node: SchemaNode) -> tuple[str, Mapping[str, Any]]:
    """A config is a name, or `{"metrics": [{"metric_id": name, "params": {...}}]}`. The first counts."""
    match next((branch[_CONFIG] for branch in node.branches if _CONFIG in branch), ""):
        case "number_tolerance":  # The preset is wider than the metric's own default.
            return "number_tolerance", {"tolerance": 0.001}
        case str(name):
            return name, {}
        case {"metrics": [{"metric_id": str(name), "params": dict(parameters)}, *_]}:
            return name, parameters
        case {"metrics": [{"metric_id": str(name)} | str(name), *_]} | {"preset": str(name)}:
            return name, {}
    return f"an unknown form of {_CONFIG}", {}
