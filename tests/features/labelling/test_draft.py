"""`draft`: the vote, what it leaves alone, and the review of its result."""

import json

import pytest

import goldleaf
from goldleaf.features.labelling.editor import Editor
from goldleaf.features.labelling.review import errors_left, queue, review

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
ROW = {"properties": {"name": TEXT, "paid": NUMBER, "tags": {"items": TEXT}}}
SCHEMA = {"properties": {"payee": TEXT, "total": NUMBER, "rows": {"items": ROW}}}


@pytest.fixture
def root(tmp_path):
    (tmp_path / "documents").mkdir()
    (tmp_path / "documents/a.pdf").write_bytes(b"%PDF-")
    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    return tmp_path


def drafted(root, *answers):
    result = goldleaf.draft({f"s{i}": {"a": each} for i, each in enumerate(answers)}, root)
    return json.loads((root / "drafts/a.json").read_text()), [each["path"] for each in result.disputed]


def row(name, paid, *tags):
    return {"name": name, "paid": paid, "tags": list(tags)}


def editor_of(root):
    return Editor(goldleaf.load_dataset(root, unlabelled=True))


def test_the_draft_is_right_where_each_system_is_wrong_somewhere(root):
    ann, bo, cy = row("Ann", 1, "x", "y"), row("Bo", 2), row("Cy", 3)
    value, disputed = drafted(
        root,
        {"payee": "Norvik", "total": 9, "rows": [ann, row("Bo", 7), cy], "chatter": "hi"},
        {
            "data": {
                "payee": "NORVIK",
                "total": "6.00",
                "rows": [cy, row("Ann", 1, "y", "x"), row("Zed", 8), bo],
            }
        },
        {"payee": {"value": "Norvik", "confidence": 0.9}, "total": 6, "rows": [ann, bo]},
        {"error": "quota"},
        {"payee": None},
    )
    assert goldleaf.score(value, {"payee": "Norvik", "total": 6, "rows": [ann, bo, cy]}).accuracy == 1
    assert (list(value), value["payee"], value["total"]) == (["payee", "total", "rows"], "Norvik", 6)
    at = {each["name"]: f"rows[{i}]" for i, each in enumerate(value["rows"])}
    assert set(disputed) == {"total", f"{at['Bo']}.paid", f"{at['Cy']}.name", f"{at['Cy']}.paid", "rows"}
    assert review(editor_of(root), "a")["extra_rows"] == [
        {"path": "rows", "row": row("Zed", 8), "systems": ["s1"]}
    ]


def test_a_value_that_loses_to_a_blank_or_has_the_wrong_type_is_disputed(root):
    value, disputed = drafted(root, {"total": "ten", "payee": "X"}, {"total": "ten"}, {"total": "ten"})
    assert (value, disputed) == ({"payee": None, "total": "ten", "rows": []}, ["payee", "total"])


def test_drafts_are_not_graded_and_replace_only_untouched_drafts(root):
    assert drafted(root, {"total": 1})[0]["total"] == 1
    assert drafted(root, {"total": 2})[0]["total"] == 2
    with pytest.raises(goldleaf.GoldleafError, match="no gold"):
        goldleaf.grade({"a": {"total": 2}}, root)
    (root / "drafts/a.json").write_text('{"total": 3}')
    result = goldleaf.draft([{"a": {"total": 4}}], root)
    assert (result.documents, result.skipped["edited"]) == (0, ["a"])
    editor = editor_of(root)
    editor.confirm("a", editor.version("a"))
    assert goldleaf.draft([{"a": {"total": 4}}], root).skipped["gold"] == ["a"]
    assert goldleaf.grade({"a": {"total": 3}}, root).accuracy == 1


def test_a_file_of_notes_is_not_taken_for_gold(root):
    (root / "schemas").mkdir()
    (root / "schema.json").rename(root / "schemas/a.json")
    (root / "sources.json").write_text('{"a": "the post"}')
    assert "sources.json" in goldleaf.draft([{"a": {"total": 4}}], root).warnings[0]
    assert editor_of(root).ids() == ["a"]


def test_disputes_follow_their_rows(root):
    drafted(root, *({"rows": [row("Ann", 1), row("Bo", paid)]} for paid in (2, 2, 3)))
    editor = editor_of(root)
    editor.remove("a", editor.version("a"), "rows[0]")
    entry = {"path": "rows[0].paid", "value": 2, "checked": False, "answers": {"s0": 2, "s1": 2, "s2": 3}}
    assert review(editor, "a")["disputed"] == [entry]
    before = queue(editor)[0]["open"]
    editor.set("a", editor.version("a"), "rows[0].paid", 3)
    assert review(editor, "a")["disputed"] == [{**entry, "value": 3, "checked": True}]
    assert queue(editor)[0]["open"] == before - 1


def test_the_sample_estimates_the_errors_left(root):
    drafted(root, *[{"rows": [row(f"n{i}", i + 1) for i in range(200)]}] * 2)
    editor = editor_of(root)
    assert errors_left(editor) is None
    wrong, deleted, *right = (each["path"] for each in review(editor, "a")["sample"])
    editor.check("a", editor.version("a"), right)
    editor.type("a", editor.version("a"), wrong, "999")
    editor.remove("a", editor.version("a"), deleted.partition(".")[0])
    left = errors_left(editor)
    assert (left["checked"], left["wrong"], left["unchecked"], left["errors"]) == (
        20,
        2,
        380,
        pytest.approx(38),
    )
    assert left["rate_interval"] == pytest.approx([0.02, 0.30], abs=0.02)  # The binomial's, for 2 of 20.


def test_the_cells_of_a_grid_keep_their_places(root):
    (root / "schema.json").unlink()
    grids = [[[1, None, 3], [4, 5, 6]], [[4, 5, 6], [1, None, 3]], [[1, None, 3], [4, 9, 6]]]
    assert drafted(root, *({"grid": each} for each in grids)) == ({"grid": grids[0]}, ["grid[1][1]"])


def test_a_spreadsheets_headers_meet_the_schema_as_in_grading(root, tmp_path_factory):
    (sheet := tmp_path_factory.mktemp("system") / "answers.csv").write_text("id,Payee,TOTAL\na,Norvik,6.50\n")
    goldleaf.draft(sheet, root)
    value = json.loads((root / "drafts/a.json").read_text())
    assert (value["payee"], value["total"]) == ("Norvik", 6.5)
