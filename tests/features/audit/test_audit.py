import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import goldleaf
from goldleaf.features.audit.validation import Subschemas, schema_findings
from tests.datasets import builders
from tests.datasets.builders import pdf, write

TEXT, NUMBER = {"type": "string"}, {"type": "number"}


def having(**properties):
    return {"type": "object", "properties": properties}


def rows(**properties):
    return {"type": "array", "items": having(**properties)}


def found(result, *kinds):
    """Each finding's kind, path and count: of these kinds, or of all but missing documents."""
    wanted = [each for each in result.findings if each.kind in kinds or not kinds]
    return [(each.kind, each.path, each.count) for each in wanted if each.kind != "missing_document"]


def audit_one(tmp_path, gold, schema=None, **options):
    files = {"gold/a.json": gold} | ({"schema.json": schema} if schema else {})
    return goldleaf.audit(dataset=write(tmp_path / "data", files), **options)


def broken(gold, schema):
    return [(each.kind, each.path) for each in schema_findings("a", gold, schema)]


@pytest.mark.parametrize("layout", builders.LAYOUTS)
def test_a_sound_data_set_is_clean_in_every_layout(tmp_path, monkeypatch, layout):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert goldleaf.audit(dataset=write(tmp_path / "data", layout())).findings == []


def test_one_cause_is_one_finding(tmp_path):
    gold = {"rows": [{"n": 1}, *({"n": str(n), "extra": {"a": n, "b": n}} for n in range(50))], "void": None}
    result = audit_one(tmp_path, gold, having(rows=rows(n=NUMBER)) | {"additionalProperties": False})
    assert found(result) == [("undeclared_key", "rows[1].extra", 100), ("wrong_type", "rows[1].n", 50)]
    assert result.findings[1].message == 'rows[*].n is of type string, not number (50 values; found "0").'
    assert result.to_arrow().num_rows == 3 and "rows[*].extra" in result._repr_html_()


def test_keys_that_any_branch_or_an_open_map_offers_are_declared(tmp_path):
    either = {"anyOf": [having(a=NUMBER), having(b=NUMBER)]}
    schema = having(x=either, y={"additionalProperties": NUMBER}, z={"type": "object"})
    assert found(audit_one(tmp_path, {"x": {"b": 1}, "y": {"k": 1}, "z": {"k": 1}}, schema)) == []


@pytest.mark.parametrize("blank", [None, "", " ", [], {}, float("nan")], ids=repr)
def test_a_blank_breaks_nothing(blank):
    strict = {"type": "integer", "enum": [1]}
    schema = having(a=strict, b={"anyOf": [having(c=strict), NUMBER]}) | {"required": ["a"]}
    assert broken({"a": blank, "b": {"c": blank}}, schema) == []


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        ({"enum": ["a"]}, "b", ("invalid_value", "v")),
        ({"minimum": 1, "exclusiveMinimum": True}, 1, ("invalid_value", "v")),
        ({"items": {"type": "integer"}}, [1.0, 1.5], ("wrong_type", "v[1]")),
        ({"items": [NUMBER, TEXT]}, [1, 2], ("wrong_type", "v[1]")),
        ({"anyOf": [{"type": "null"}, rows(n=NUMBER)]}, [{"n": "1"}, {"n": "2"}], ("wrong_type", "v[0].n")),
        ({"required": ["a"]}, {"b": 1}, ("missing_required", "v.a")),
        ({"type": "str"}, "a", ("unchecked", "v")),
        ({"pattern": "("}, "a", ("unchecked", "v")),
    ],
)
def test_a_fault_is_named_at_its_own_path(schema, value, expected):
    assert broken({"v": value}, having(v=schema)) == [expected]


LEAVES = [TEXT, NUMBER, {"type": "integer"}, {"enum": [1, "a"]}, {"maximum": 1}, {"required": ["a"]}]
SCHEMAS = st.recursive(
    st.sampled_from([*LEAVES, {"uniqueItems": True}, {"minItems": 2}]),
    lambda inner: st.fixed_dictionaries(
        {},
        optional={
            **dict.fromkeys(["items", "additionalProperties", "not", "if", "then", "else"], inner),
            **dict.fromkeys(["anyOf", "allOf", "prefixItems"], st.lists(inner, min_size=1, max_size=2)),
            **dict.fromkeys(["properties", "patternProperties"], st.fixed_dictionaries({"a": inner})),
        },
    ),
    max_leaves=6,
)
VALUES = st.recursive(
    st.sampled_from([1, 2, 1.5, True, "a", "b"]),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3)
        | st.dictionaries(st.sampled_from(["a", "ab", "c"]), inner, min_size=1)
    ),
    max_leaves=5,
)


@given(SCHEMAS, st.lists(VALUES, min_size=4, max_size=4))
def test_without_blanks_validation_agrees_with_plain_jsonschema(schema, values):
    for value in values:
        assert (not broken(value, schema)) == Draft202012Validator(schema).is_valid(value)


@pytest.mark.parametrize("keyword", ["allOf", "anyOf", "oneOf"])
def test_references_that_double_forty_times_are_followed_once(tmp_path, keyword):
    levels = {f"d{n}": {keyword: [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)}
    schema = {"$defs": levels | {"d40": having(n=NUMBER)}, "$ref": "#/$defs/d0"}
    assert found(audit_one(tmp_path, {"n": "one"}, schema)) == [("wrong_type", "n", 1)]


def test_a_cycle_of_references_ends(tmp_path):
    cycle = {"a": {"$ref": "#/$defs/b"}, "b": {"$ref": "#/$defs/a"}}
    schema = having(x={"$ref": "#/$defs/a"}, child={"$ref": "#"}, n=NUMBER) | {"$defs": cycle}
    assert found(audit_one(tmp_path, {"x": 1, "child": {"n": "1"}}, schema)) == [("wrong_type", "child.n", 1)]


def test_what_cannot_be_read_is_a_finding_and_the_rest_is_still_audited(tmp_path):
    golds = {"cut": '{"a"', "deep": "[" * 10**5, "nested": "[" * 300 + "1" + "]" * 300, "long": "9" * 10**7}
    golds |= {"remote": {"a": 1}, "digits": {"n": "9" * 10**7}, "empty": {"a": None}, "huge": ""}
    files = {f"gold/{id}.json": gold for id, gold in golds.items()}
    files |= {
        "schemas/remote.json": {"$ref": "http://127.0.0.1:9/a"},
        "schemas/digits.json": having(n=NUMBER),
    }
    with (write(tmp_path, files) / "gold/huge.json").open("wb") as file:
        file.truncate(2 * 10**9)
    findings = goldleaf.audit(dataset=tmp_path).findings
    kinds = {each.id: each.kind for each in findings if each.id and each.kind != "missing_document"}
    assert kinds == dict.fromkeys(golds, "unreadable") | {"digits": "wrong_type", "empty": "empty_gold"}
    assert max(len(each.message) for each in findings) < 400


def test_duplicate_keys_are_found_in_gold_schemas_and_lines(tmp_path):
    gold = '{"rows": [{"n": 1}, {"n": 1, "n": 2}, {"n": 3, "n": 3}]}'
    schema = '{"properties": {"rows": {}, "rows": {}}}'
    expected = [("duplicate_key", "rows[1].n", 2), ("duplicate_key", "properties.rows", 1)]
    assert found(audit_one(tmp_path, gold.encode("utf-16"), schema)) == expected
    write(tmp_path, {"gold.jsonl": '{"id": 1, "n": 1, "n": 2}'})
    assert found(goldleaf.audit(dataset=tmp_path / "gold.jsonl")) == [("duplicate_key", "n", 1)]


@pytest.mark.parametrize(
    ("gold", "paths"),
    [
        ({"a": ["05/05/2024", "03/04/2024", "1.2.2024"], "b": "2024-03-31"}, ["a[1]"]),
        ({"a": "03/04/2024", "b": "31/03/2024"}, []),
        ({"a": "03/04/2024", "b": "31/03/2024", "c": "03/31/2024"}, ["a"]),
        ({"a": "2024-03-04", "b": "3 April 2024", "version": "1.2.24"}, []),
    ],
)
def test_a_date_is_ambiguous_unless_its_document_settles_the_order(tmp_path, gold, paths):
    assert [path for _, path, _ in found(audit_one(tmp_path, gold))] == paths
    rules = write(tmp_path, {"rules.toml": 'date_order = "dmy"'}) / "rules.toml"
    assert found(audit_one(tmp_path, gold, rules=rules)) == []


def test_missing_unreadable_and_duplicate_documents(tmp_path):
    files = {f"gold/{id}.json": {"n": [id] * 10} for id in "abcd"} | {"gold/e.json": {"n": ["a"] * 10}}
    documents = {"a": pdf("x"), "b": pdf("x"), "c": b"%PDF-1.4 and no more", "e": pdf("y"), "f": pdf("z")}
    write(tmp_path, files | {f"documents/{id}.pdf": data for id, data in documents.items()})
    assert [(each.id, each.kind) for each in goldleaf.audit(dataset=tmp_path).findings] == [
        ("c", "unreadable_document"),
        ("d", "missing_document"),
        ("f", "missing_gold"),
        ("b", "duplicate_document"),
        ("e", "duplicate_gold"),
    ]


@pytest.mark.parametrize("documents", [3, 30])
def test_the_blind_score_counts_only_what_other_documents_give_away(documents):
    def gold(n):
        lines = [{"unit": "kg", "item": f"{n}-{row}"} for row in range(3)]
        return {"currency": "EUR", "number": f"no. {n}", "lines": lines}

    result = goldleaf.audit(dataset={n: gold(n) for n in range(documents)})
    assert result.blind_accuracy == 0.5
    assert found(result) == [("guessable", "", 1)]
    assert goldleaf.audit(dataset={0: gold(0)}).blind_accuracy == 0


def test_suspects_need_a_majority_for_one_answer_and_the_clearest_leads():
    gold = {"most": "Norvik", "all": 100, "split": "a", "half": "a", "blank": None, "skipped": "x"}
    answers = [
        {"most": "Narvik", "all": 700, "split": "b", "half": "b", "blank": "y"},
        {"most": "NARVIK", "all": "700", "split": "c", "half": "b", "blank": "y"},
        {"most": "Narvik", "all": 700.0, "split": "d", "half": "a", "blank": "y"},
        {"most": "Norvik", "all": "700.00", "split": "e", "half": "a", "blank": "y"},
    ]
    result = goldleaf.audit([*({"a": each} for each in answers), {"a": "not JSON"}], {"a": gold})
    assert [path for _, path, _ in found(result)] == ["all", "blank", "skipped", "most"]
    assert result.findings[1].message == "Gold has 100, and 4 of 4 systems give 700."
    assert result.errors == 0


def test_suspects_in_tables_are_grouped_by_cause():
    def table(change=lambda row: row):
        return [change({"id": n, "name": f"n{n}", "unit": "kg", "a": n, "b": n}) for n in range(8)]

    answer = {"units": table(lambda row: row | {"unit": "lb"})[::-1], "lost": table()[2:], "added": table()}
    answer["cells"] = table(lambda row: row | {"a": -1, "b": -2} if row["id"] == 3 else row)
    gold = {"units": table(), "lost": table(), "added": table()[1:], "cells": table()}
    assert found(goldleaf.audit([{"a": answer}] * 3, {"a": gold})) == [
        ("suspect_gold", "cells[3].a", 2),
        ("suspect_gold", "units[0].unit", 8),
        ("suspect_gold", "added[*]", 5),
        ("suspect_gold", "lost[0]", 10),
    ]


def test_too_few_systems_are_mentioned():
    gold = {"a": {"n": 1}}
    assert "3 or more systems, not 2" in goldleaf.audit([gold, gold], gold).warnings[0]
    assert "1 of 1 documents were not searched" in goldleaf.audit([gold, gold, {}], gold).warnings[0]


def test_the_sample_audits_clean(cli):
    assert "No faults found." in cli("audit", "--dataset", "sample").stdout


def test_the_command_exits_with_1_and_gives_a_cause_one_line(cli, tmp_path):
    gold = {"payee": "Norvik", "[red]\x1b\ud800": 1}
    write(tmp_path, {f"gold/{id}.json": gold for id in "ab"} | {"schema.json": builders.SCHEMA})
    text = cli("audit", "--dataset", tmp_path, code=1).stdout
    (line,) = [line for line in text.splitlines() if "[red]" in line]
    assert line.endswith("is not in the schema (2 values). In 2 documents: a, b") and "\x1b" not in text
    first = cli("audit", "--dataset", tmp_path, "--json", "--workers", 2, code=1).json["findings"][0]
    assert (first["id"], first["kind"], first["severity"]) == ("a", "undeclared_key", "error")
    assert json.loads(first["path"]) == list(gold)[1:]


def test_the_known_faults_of_public_gold_are_found(shared):
    findings = goldleaf.audit(dataset=shared / "data/contextual").findings
    assert len({each.id for each in findings if (each.kind, each.path) == ("undeclared_key", "events")}) == 4
    assert len({each.id for each in findings if each.kind == "wrong_type" and "10q" in each.id}) == 2


@pytest.mark.parametrize(
    "choice", [{"enum": ["PAID", "DUE"]}, {"anyOf": [{"const": "DUE"}, {"const": "PAID"}]}]
)
def test_gold_that_matches_a_member_of_its_enum_is_no_error(choice):
    schema = {"properties": {"rows": {"items": {"properties": {"state": choice}}}}}
    gold = {"rows": [{"state": "Paid"}, {"state": "Void"}]}
    exact = goldleaf.load_rules({"fields": {"rows[*].state": {"as": "exact"}}})
    for rules, first, count in (("standard", "rows[1].state", 1), (exact, "rows[0].state", 2)):
        (finding,) = schema_findings("a", gold, schema, rules)
        assert (finding.kind, finding.path, finding.count) == ("invalid_value", first, count)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("colon", [":", "\\u003a", "\\u003A", ""])
def test_no_colon_in_a_text_hides_a_duplicate_key(tmp_path, colon, encoding):
    gold = f'{{"a": 1, "a" : "{colon}"}}'.encode(encoding)
    assert found(audit_one(tmp_path, gold), "duplicate_key") == [("duplicate_key", "a", 1)]


def test_gold_in_lines_of_text_is_audited(tmp_path):
    assert found(goldleaf.audit(dataset=write(tmp_path, {"gold/a.txt": "total: 12\nat: 10:30\n"}))) == []


def test_a_shared_schema_finds_what_a_fresh_one_does():
    rng = random.Random(0)
    scalars = [None, "", "a", "b", 1, 2, 1.0, 1.5, True, {}, [], {"x": 1}, {"x": "a"}, [1], [1.5, "a"]]

    def subschema(depth):
        kind = rng.randrange(6 if depth else 3)
        if kind < 2:
            return {"type": rng.choice(["string", "integer", "number", "null", "object", ["array", "null"]])}
        if kind == 2:
            return rng.choice([{"enum": ["a", 1]}, {"type": "array", "maxItems": 1}, {"required": ["y"]}])
        if kind == 3:
            return {"anyOf": [subschema(depth - 1), subschema(depth - 1)]}
        return {"items": subschema(depth - 1)} if kind == 4 else {"properties": {"x": subschema(depth - 1)}}

    for _ in range(100):
        schema = {"properties": {"a": subschema(2)}}
        shared = Subschemas(schema)
        for value in rng.sample(scalars, len(scalars)):
            assert schema_findings("a", {"a": value}, shared) == schema_findings("a", {"a": value}, schema)


def test_each_row_of_a_table_has_the_faults_that_it_has_alone():
    rng = random.Random(0)
    cells = [{"type": "integer"}, {"type": "number"}, {"type": "string", "minLength": 2}, {"enum": [1]}, {}]
    for _ in range(60):
        row = {"properties": dict(zip("ab", rng.sample(cells, 2), strict=True)), "required": ["a"]}
        row |= rng.choice([{}, {"const": {"a": 1}}, {"additionalProperties": {"type": "string"}}])
        values = [None, "", "x", "xy", 1, 2, 1.0, 1.5]
        table = [{key: rng.choice(values) for key in "abc" if rng.random() < 0.7} for _ in range(40)]
        alone = sum(each.count for one in table for each in schema_findings("", [one], {"items": row}))
        assert sum(each.count for each in schema_findings("", table, {"items": row})) == alone
