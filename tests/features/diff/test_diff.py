import copy
import random

import pytest

import goldleaf
from goldleaf.common.errors import GoldleafError
from goldleaf.evaluation.engine import Evaluation
from goldleaf.features.diff import changes
from goldleaf.features.diff.analysis import DiffAnalysis, TwoWayDiffAnalysis
from goldleaf.features.diff.changes import changes_between
from tests.features.invoices import GOLD, PREDICTIONS, damaged, invoice, many, write_dataset, write_system


def counts(old, new, gold, rules="standard"):
    found = changes_between(goldleaf.score(old, gold, rules=rules), goldleaf.score(new, gold, rules=rules))
    return tuple(sum(each.counts[at] for each in found) for at in range(5))


def tally(*arguments):
    """Fixed, broken, and wrong both times in any way."""
    fixed, broken, *others = counts(*arguments)
    return fixed, broken, sum(others)


def rows(*pairs, **more):
    return {"rows": [{"a": a, "b": b, **more} for a, b in pairs]}


ABC = rows(("x", 1), ("y", 2), ("z", 3))
NESTED = [{"id": "p", "tags": ["x", "y"]}, {"id": "q", "tags": ["x", "z"]}]


@pytest.mark.parametrize(
    ("old", "new", "gold", "expected"),
    [
        ({"a": 2, "b": 2, "c": 0}, {"a": 1, "b": 0, "c": 9}, {"a": 1, "b": 2, "c": 3}, (1, 1, 1)),
        ({"a": "1,200"}, {"a": 1200}, {"a": 1200}, (0, 0, 0)),
        ({"a": 1, "b": 5, "c": 5}, {"a": 1, "c": 6, "d": 7}, {"a": 1}, (1, 1, 1)),
        (rows(("x", 1), ("y", 0), ("z", 3)), rows(("z", 0), ("y", 2), ("x", 1)), ABC, (1, 1, 0)),
        (rows(("x", 1)), rows(("y", 2)), ABC, (2, 2, 2)),
        # An invented row moves and is respelt; then one is exchanged for another.
        (rows(("j", 90), ("x", 1)), rows(("x", 1), ("J", "90.0")), rows(("x", 1)), (0, 0, 2)),
        (rows(("j", 90), ("x", 1)), rows(("x", 1), ("k", 91)), rows(("x", 1)), (2, 2, 0)),
        # The same error in another row is a fix and a break.
        (rows(("x", 0), ("y", 1)), rows(("x", 1), ("y", 0)), rows(("x", 1), ("y", 1)), (1, 1, 0)),
        (rows(("x", 9), ("y", None)), rows(("x", None), ("y", 9)), rows(("x", None), ("y", None)), (1, 1, 0)),
        ([{"id": "p", "tags": ["y"]}, NESTED[1]], [NESTED[0], {"id": "q", "tags": ["z"]}], NESTED, (1, 1, 0)),
        # One predicted row fits two gold rows equally well. Fixing the other row may send it to either.
        (rows(("x", 9)), rows(("x", 9), ("x", 1)), rows(("x", 1), ("x", 2)), (2, 0, 1)),
        (rows(("x", 9)), rows(("x", 9), ("w", 1)), rows(("x", 1), ("x", 2)), (1, 0, 2)),
        (rows(("x", 9)), rows(("x", 9), ("w", 2)), rows(("x", 1), ("x", 2)), (1, 0, 2)),
    ],
)
def test_changes_counted_by_hand(old, new, gold, expected):
    assert tally(old, new, gold) == expected
    assert tally(new, old, gold) == (expected[1], expected[0], expected[2])


@pytest.mark.parametrize(
    ("old", "new", "gold", "expected"),
    [
        ({"a": 1, "b": ""}, {"a": 1, "b": 9}, {"a": 1, "b": 2}, (0, 0, 0, 1, 0)),
        (rows(("x", None), ("y", 9)), rows(("y", None), ("x", 8)), rows(("x", 1), ("y", 2)), (0, 0, 0, 1, 1)),
        (rows(("x", 1)), rows(("x", 1), ("y", 9)), rows(("x", 1), ("y", 2)), (1, 0, 0, 1, 0)),
        # The row with the 9 fits either gold row, and is the same error wherever it goes.
        (rows(("x", 9)), rows(("x", 9), ("x", 1)), rows(("x", 1), ("x", 2)), (2, 0, 1, 0, 0)),
        (rows(("x", 9)), rows(("x", 9), ("x", 2)), rows(("x", 1), ("x", 2)), (2, 0, 1, 0, 0)),
    ],
)
def test_blank_to_wrong_and_back(old, new, gold, expected):
    assert counts(old, new, gold) == expected
    assert counts(new, old, gold) == tuple(expected[at] for at in (1, 0, 2, 4, 3))


def test_ten_blanks_that_became_wrong_are_a_regression(capsys):
    gold = damaged(many(10), 1, memo="DE02 1203")
    result = goldleaf.diff(many(10), damaged(gold, 1, memo="DE99 9999"), gold)
    found = result.to_dict()
    assert [found[key] for key in ("blank_to_wrong", "regressions", "still_wrong")] == [10, 10, 0]
    assert [each["change"] for each in found["values"]] == ["blank_to_wrong"] * 10
    opened = result.to_markdown().partition("<details>")[0]
    assert all(part in opened for part in ("a regression", "DE99 9999", "Precision is 83.3%, and was 100.0%"))
    result.show()
    words = " ".join(capsys.readouterr().out.split())
    assert all(part in words for part in ("Blank to wrong 10", "Precision 83.3% was 100.0%", "Recall 83.3%"))


@pytest.mark.parametrize("silence", [{"a": {}}, {"a": {"error": "quota"}}])
def test_saying_nothing_fixes_nothing(silence):
    gold, old = {"a": invoice(0)}, {"a": invoice(0, total=9, memo="invented")}
    assert goldleaf.diff(old, silence, gold).tally == (0, 4, 0, 0, 2)
    assert goldleaf.diff(silence, old, gold).tally == (4, 1, 0, 1, 0)


def crowded(rng, depth=2):
    """Rows drawn from so few values that twins and ties are the rule."""
    return [
        {key: rng.choice([1, 2, 3, None]) for key in "abc"}
        | ({"inner": crowded(rng, depth - 1), "tags": rng.choices("xyz", k=2)} if depth > 1 else {})
        for _ in range(rng.randrange(6))
    ]


def shuffled(value, rng):
    if isinstance(value, dict):
        return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}
    return (
        [shuffled(each, rng) for each in rng.sample(value, len(value))] if isinstance(value, list) else value
    )


@pytest.mark.parametrize("rules", ["standard", "omni"])
def test_moved_rows_are_no_change_and_every_error_is_counted_once(rules):
    for seed in range(60):
        rng = random.Random(seed)
        gold, old, new = ({"rows": crowded(rng)} for _ in range(3))
        gold["rows"] += copy.deepcopy(gold["rows"][:2])
        before, after = (len(goldleaf.score(each, gold, rules=rules).errors) for each in (old, new))
        assert counts(old, shuffled(old, rng), gold, rules) == (0, 0, before, 0, 0), seed
        fixed, broken, still_wrong = tally(old, new, gold, rules)
        assert (fixed + still_wrong, broken + still_wrong) == (before, after), seed


@pytest.fixture
def data(tmp_path):
    return write_dataset(tmp_path / "data")


# Against PREDICTIONS: a fails, b is fixed but gains a memo, c is answered with one misread, d is as before.
LATER = {"b": invoice(1, memo="new"), "c": invoice(2, kind="note"), "d": invoice(3, rows=[])}


def test_documents_fields_and_values(data):
    result = goldleaf.diff(PREDICTIONS, LATER, data).to_dict()
    assert [result[key] for key in ("fixed", "broken", "still_wrong", "blank_to_wrong")] == [5, 6, 2, 1]
    assert result["difference"] == pytest.approx((5 / 6 - 1) / 4)
    assert sum(each["difference"] for each in result["fields"]) == pytest.approx(result["difference"])
    assert [(each["id"], each["fixed"], each["broken"]) for each in result["per_document"]] == [
        *(("a", 0, 5), ("d", 0, 0), ("b", 1, 1), ("c", 4, 0))
    ]
    assert [each["field"] for each in result["fields"] if each["broken"]] == ["(failed)", "memo"]
    listed = [
        [each[key] for key in ("change", "id", "path", "gold", "old", "new")] for each in result["values"]
    ]
    assert listed[:2] == [["fixed", "b", "total", 101, 999, 101], ["broken", "b", "memo", None, None, "new"]]
    assert len(listed) == 4


def test_a_system_against_its_own_copy(data):
    result = goldleaf.diff(PREDICTIONS, PREDICTIONS, data)
    assert (result.paired.p, result.significant, result.tally) == (1, False, (0, 0, 8, 0, 0))
    assert [each.failure for each in result.documents] == [None, None, "still fails", None]
    assert result.to_arrow().num_rows == 4
    assert "8 still wrong" in repr(result) and "<th>Still wrong</th>" in result._repr_html_()


def test_narrowing_to_a_field(data):
    assert goldleaf.diff(PREDICTIONS, GOLD, data, field="rows").tally == (4, 0, 0, 0, 0)
    with pytest.raises(GoldleafError, match="Did you mean 'total'"):
        goldleaf.diff(PREDICTIONS, GOLD, data, field="totl")


def test_all_values_are_counted_but_few_kept_whatever_the_workers(tmp_path):
    gold = many(40)
    data = write_dataset(tmp_path / "data", gold)
    old, new = (
        write_system(tmp_path / "v1", gold),
        write_system(tmp_path / "v2", damaged(gold, 2, total=0, kind="x")),
    )
    one, two = (goldleaf.diff(old, new, data, max_values=7, workers=workers) for workers in (1, 2))
    assert (one.tally.broken, one.significant) == (40, True)
    assert len({value.id for value in one.values["broken"]}) == len(one.values["broken"]) == 7
    assert one.to_dict() == two.to_dict()
    assert len(goldleaf.diff(old, new, data, max_values=None).values["broken"]) == 40


def test_markdown_keeps_values_as_text_and_shows_where_long_ones_differ(data):
    long = "Lorem ipsum " * 20
    gold = {"a": invoice(0, memo=long + "one")}
    new = {"a": invoice(0, memo=long + "two", payee="</details>|[x](http://y)\n# z")}
    text = goldleaf.diff(gold, new, write_dataset(data.parent / "long", gold)).to_markdown()
    assert r'"\</details\>\|\[x\](http://y)\\n\# z"' in text
    assert 'ipsum one" | …um Lorem ipsum two" |' in text


def test_the_command(cli, data):
    write_system(data.parent / "v1")
    write_system(data.parent / "v2", LATER | {"b": invoice(1, memo="\x1b[2J[bold]")})
    printed = cli("diff", "v1", "v2", "-d", "data", "--all", "--out", "pr.md", cwd=data.parent).stdout
    words = " ".join(printed.split())
    assert "Fixed 5 Broken 6 Still wrong 2 Blank to wrong 1" in words
    assert "a now fails" in words
    assert r'memo – "\u001b[2J[bold]"' in words
    assert "| c | no longer fails |" in (data.parent / "pr.md").read_text(encoding="utf-8")
    assert cli("diff", "v1", "v2", "-d", "data", "--json", cwd=data.parent).json["new"]["name"] == "v2"


def test_the_reverse_of_a_diff_is_the_diff_the_other_way(tmp_path):
    gold = many(12)
    old = damaged(gold, 2, total=0, extra=1) | {"doc-001": {}, "doc-003": invoice(3, payee=None)}
    new = damaged(gold, 3, payee="x", rows=[]) | {"doc-004": {}, "doc-008": invoice(8, total=None, extra=1)}
    del old["doc-005"], new["doc-006"]
    evaluation = Evaluation.open([old, new], write_dataset(tmp_path, gold), names="ab")
    both, forward, back = TwoWayDiffAnalysis(99, 99), DiffAnalysis(99, 99), DiffAnalysis(99, 99).on(1, 0)
    results = evaluation.run([both, forward, back])
    assert all(results[back].tally)
    assert [each.to_dict() for each in results[both]] == [results[each].to_dict() for each in (forward, back)]


def test_short_columns_that_are_remembered_change_as_any_other(monkeypatch):
    rng = random.Random(0)

    def answer():
        cells = [(rng.choice("xy"), rng.choice([1, 2, None])) for _ in range(rng.randrange(4))]
        return {"total": rng.choice([1, 2, None]), **rows(*cells)}

    cases = [[answer() for _ in range(3)] for _ in range(200)]
    scores = [[goldleaf.score(each, gold) for each in (old, gold, new)] for old, new, gold in cases]

    def listed():
        pairs = (pair for each in scores for pair in (each[:2], each[1:], each[::2]))
        return [changes.sample_changes(changes_between(*pair), None) for pair in pairs]

    remembered = listed()
    monkeypatch.setattr(changes, "_SHORT", 0)
    assert remembered == listed()


@pytest.mark.parametrize("workers", [1, 2])
def test_the_values_kept_are_the_first_of_all(workers):
    rng = random.Random(workers)

    def answers(wrong):
        return {str(n): {key: int(rng.random() < wrong) for key in "abcd"} for n in range(250)}

    gold, old, new = answers(0), answers(0.2), answers(0.3) | {"7": {}, "8": {}}
    few, every = TwoWayDiffAnalysis(5, 3), [DiffAnalysis(None, 3), DiffAnalysis(None, 3).on(1, 0)]
    results = Evaluation.open([old, new], gold).run([few, one := DiffAnalysis(5, 3), *every], workers=workers)
    for kept, whole in zip([*results[few], results[one]], [*every, every[0]], strict=True):
        assert kept.values == {kind: values[:5] for kind, values in results[whole].values.items()}
