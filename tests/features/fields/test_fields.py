import itertools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goldleaf
from goldleaf.common.errors import GoldleafError
from goldleaf.evaluation.engine import Evaluation
from goldleaf.evaluation.profiles.calibration import Calibration
from goldleaf.evaluation.proportions import count_interval
from goldleaf.evaluation.statistics import ratio_interval
from goldleaf.features.fields.labels import LabelAnalysis
from goldleaf.scoring.rules import Rules
from tests.datasets.builders import write
from tests.features.invoices import GOLD, PREDICTIONS, damaged, many, write_dataset, write_system
from tests.features.labelled import SCHEMA, documents, write_pairs


def profile_of(pairs, **options):
    gold, pred = documents(pairs)
    return goldleaf.fields(pred, gold, field="type", **options).profile


def test_points_are_charged_to_fields_and_failed_documents():
    result = goldleaf.fields(PREDICTIONS, GOLD)
    points = {loss.field: loss.points for loss in result.ranking.losses}
    assert points == {
        "(failed)": 25,
        "rows[*].item": 5,
        "rows[*].price": 5,
        "total": 5,
        "kind": 0,
        "payee": 0,
    }
    assert result.ranking.examples["total"] == [("b", "total", "misread", 101, 999, None)]
    assert result.to_arrow()["flawed_documents"].to_pylist() == [1, 1, 1, 1, 0, 0]
    assert "rows[*].item" in result._repr_html_()


VALUES = st.recursive(
    st.sampled_from([None, "", "x", "X", "y", 1, 2.5, True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=6,
)
OBJECTS = st.dictionaries(st.sampled_from("ab"), VALUES)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(OBJECTS, st.none() | OBJECTS), min_size=1, max_size=3),
    st.sampled_from(["standard", "omni"]),
)
def test_points_sum_to_what_the_headline_lost_and_each_field_adds_up(pairs, rules):
    gold = {str(n): each for n, (each, _) in enumerate(pairs)}
    pred = {str(n): each for n, (_, each) in enumerate(pairs) if each is not None}
    result = goldleaf.fields(pred, gold, rules)
    assert math.fsum(each.points for each in result.ranking.losses) == pytest.approx(
        100 - 100 * result.grade.accuracy
    )
    for loss in result.ranking.losses[:3]:
        if any(loss.counts):
            profile = goldleaf.fields(pred, gold, rules, field=loss.field).profile
            counts, refusals = profile.loss.to_dict(), profile.refusals
            assert profile.loss.points == pytest.approx(loss.points)
            assert refusals[:2] == (counts["matched"], counts["misread"])
            assert refusals.wrongly_refused == counts["unfound"]
            assert refusals.unwarranted == sum(profile.loss.counts[3:])
            assert all(sum(each) >= refusals.places and min(each) >= 0 for each in profile.classes.values())


def test_diagnoses_are_gathered_across_documents():
    gold = many(4)
    pred = {
        id: {**each, "total": each["total"] * (100 if id != "doc-000" else 1)} for id, each in gold.items()
    }
    [pattern] = goldleaf.fields(pred, gold).ranking.diagnoses
    assert pattern[:7] == ("scale", "total", ["total"], 15, 3, 3, "doc-001")
    assert goldleaf.fields(pred, gold, field="total").ranking.diagnoses == [pattern]
    assert goldleaf.fields(pred, gold, field="payee").ranking.diagnoses == []


def test_workers_change_nothing(tmp_path):
    gold = many(220)
    args = (
        write_system(tmp_path / "acme", damaged(gold, 3, kind="note")),
        write_dataset(tmp_path / "data", gold),
    )
    for field in (None, "kind"):
        one, two = (goldleaf.fields(*args, field=field, workers=n).to_dict() for n in (1, 2))
        assert one == two


def test_spellings_of_one_label_are_one_class():
    pairs = [("Bill", "BILL"), ("Bill", "note"), ("bill", "Note."), ("Note", "bill"), ("Note", "")]
    assert profile_of(pairs).classes.matrix() == (
        ["Bill", "Note", "(no answer)"],
        [[1, 2, 0], [1, 0, 1], [0, 0, 0]],
    )
    assert list(profile_of([(True, "yes"), (True, "no"), (False, False), (1, 1)]).classes) == [
        "true",
        "false",
        "1",
    ]


def test_the_diagonal_follows_the_verdicts():
    rules = Rules.of({"tolerance": 1})
    assert profile_of([(10, 11), (11, 11), (10, 13)], rules=rules).classes["10"] == (1, 0, 1, 1, 0)
    assert len(profile_of([("(no answer)", None), ("(other)", "x")]).classes.confusions) == 2


def test_a_zero_denominator_is_undefined():
    found = profile_of([(None, None), ("a", None)]).to_dict()
    assert (found["precision"], found["recall"], found["accuracy"]) == (None, 0, 0)
    assert (found["classes"]["a"]["precision"], found["classes"]["a"]["small_sample"]) == (None, True)
    assert profile_of([(None, "a")]).to_dict()["classes"]["a"]["interval"] is None


def test_places_in_an_array_are_golds_rows():
    def rows(*units):
        return {"d": {"rows": [{"id": id, "name": f"Row {id}", "unit": unit} for id, unit in units]}}

    gold = rows((1, "kg"), (2, None), (3, None), (4, "kg"), (5, "m"))
    pred = rows((9, "t"), (3, "m"), (2, None), (1, "kg"), (4, None))
    profile = goldleaf.fields(pred, gold, field="$.rows[].unit").profile
    assert (profile.refusals, profile.invented) == ((1, 0, 2, 1, 2, 0, 5), 1)
    assert (profile.ratio("precision"), profile.ratio("accuracy")) == (1 / 3, 1 / 5)


def test_an_invented_bare_item_costs_precision():
    profile = goldleaf.fields(
        {"d": {"tags": ["a", "z"]}}, {"d": {"tags": ["a", "b"]}}, field="tags[*]"
    ).profile
    assert (profile.ratio("precision"), profile.ratio("recall")) == (0.5, 0.5)


def test_a_failed_document_answered_nothing():
    profile = goldleaf.fields(PREDICTIONS, GOLD, field="total").profile
    assert (profile.refusals, profile.failed, profile.loss.points) == ((2, 1, 0, 0, 1, 0, 4), 1, 5)


@pytest.mark.parametrize("schemas", [True, False])
def test_documents_of_another_kind_are_no_places(tmp_path, schemas):
    files = {"gold/a/1.json": {"x": "k"}, "gold/a/2.json": {}, "gold/b/3.json": {"y": 1}}
    if schemas:
        files |= {f"schemas/{suite}.json": {"properties": {key: {}}} for suite, key in ("ax", "by")}
    profile = goldleaf.fields({"1": {"x": "k"}, "2": {}, "3": {}}, write(tmp_path, files), field="x").profile
    assert profile.refusals == (1, 0, 0, 1, 0, 0, 2)


def test_without_a_schema_rows_of_another_kind_are_no_places():
    gold = {"a": [{"id": 1, "state": "NY"}, {"id": 2}], "b": [{"claim": n} for n in range(9)]}
    assert goldleaf.fields(gold, gold, field="[*].state").profile.refusals == (1, 0, 0, 1, 0, 0, 2)
    pred = {**gold, "b": [{"claim": 0, "state": "NY"}, *gold["b"][1:]]}
    assert goldleaf.fields(pred, gold, field="[*].state").profile.refusals == (1, 0, 1, 1, 0, 0, 2)


@pytest.mark.parametrize("schema", [False, True])
@pytest.mark.parametrize("in_rows", [False, True])
@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize("nothing", [{"type": None}, {"type": ""}, {"type": {}}, {"type": []}, {}])
def test_the_refusal_example_however_gold_says_that_there_is_no_answer(
    tmp_path, nothing, numbered, in_rows, schema
):
    def asked(*labels):
        answers = [*({"type": label} for label in labels), *[nothing] * (6 - len(labels))]
        rows = [{"n": n, **each} if numbered else each for n, each in enumerate(answers)]
        return {"d": rows} if in_rows else {f"d{n}": row for n, row in enumerate(rows)}

    files = {f"gold/{id}.json": each for id, each in asked(*"abcd").items()}
    if schema:
        files["schema.json"] = {"type": "array", "items": SCHEMA} if in_rows else SCHEMA
    field = "[*].type" if in_rows else "type"
    found = goldleaf.fields(asked(*"ab"), write(tmp_path, files), field=field).to_dict()
    names = ("precision", "recall", "refusal_rate", "rightly_refused", "wrongly_refused")
    assert [found[name] for name in names] == [1, 0.5, 4 / 6, 2, 2]


def test_rows_that_fail_together_widen_the_interval():
    gold = {id: {"rows": [{"id": n, "v": "a"} for n in range(50)]} for id in "abcd"}
    pred = {**gold, "d": {"rows": [{"id": n, "v": "b"} for n in range(50)]}}
    profile = goldleaf.fields(pred, gold, field="rows[*].v").profile
    three_of_four = pytest.approx(count_interval("recall", 3, 4))
    assert profile.interval("recall") == three_of_four
    assert profile.classes["a"].interval("recall") == three_of_four
    assert profile.classes["b"].interval("specificity") == three_of_four


def test_a_class_has_one_interval_whether_counted_at_once_or_by_document():
    draw = random.Random(2)
    classes = profile_of([(draw.choice("abc"), draw.choice([*"abc", None])) for _ in range(40)]).classes
    for metric in ("accuracy", "precision", "recall", "specificity", "f1"):
        terms = [each.counts("a").term(metric) for each in classes.per_document]
        expected = ratio_interval(*zip(*(term for term in terms if term[1]), strict=True))
        assert classes["a"].interval(metric) == pytest.approx(expected)


def test_free_text_has_no_quadratic_matrix():
    gold = {"d": {"rows": [{"id": n, "text": f"line {n}"} for n in range(6000)]}}
    pred = {"d": {"rows": [{"id": n, "text": f"line {n}{'x' * (n % 2)}"} for n in range(6000)]}}
    found = goldleaf.fields(pred, gold, field="rows[*].text").to_dict()
    assert (len(found["classes"]), len(found["matrix"]["labels"])) == (9000, 51)
    assert sum(map(sum, found["matrix"]["counts"])) == 6000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"field": "totl"}, "Did you mean 'total'"),
        ({"field": "price"}, r"Did you mean 'rows\[\*\].price'"),
        ({"field": "rows"}, "not one field"),
        ({"field": "total", "confidence": 95}, "Write 0.95"),
        ({"refusal": "none"}, "--field"),
        ({"field": "total", "rules": Rules.of({"fields": {"total": {"ignore": True}}})}, "rules ignore"),
    ],
)
def test_bad_usage(options, message):
    with pytest.raises(GoldleafError, match=message):
        goldleaf.fields(PREDICTIONS, GOLD, **options)


def test_an_open_map_does_not_excuse_a_misspelling(tmp_path):
    write(tmp_path, {"gold/a.json": {"total": 1}, "schema.json": {"additionalProperties": True}})
    with pytest.raises(GoldleafError, match="no field 'totl'"):
        goldleaf.fields({"a": {"total": 1}}, tmp_path, field="totl")


def test_a_refusal_label_that_never_occurs_is_mentioned():
    assert "'unknwon'" in profile_of([("a", "unknown")], refusal="unknwon").warnings[0]
    assert not profile_of([("a", "Unknown")], refusal=["n/a", "unknown"]).warnings


def test_calibration_by_hand():
    answers = [("a", 0.95), ("a", 0.95), ("b", 0.85), ("a", 0.85), ("b", 0.3), (None, 0.2)]
    pairs = [("a", {"value": value, "confidence": confidence}) for value, confidence in answers]
    calibration = profile_of([*pairs, ("a", "a")]).calibration
    assert (calibration.values, calibration.predicted, calibration.auroc) == (5, 6, 5.5 / 6)
    assert calibration.calibration_error == pytest.approx((2 * 0.05 + 2 * 0.35 + 0.3) / 5)
    assert calibration.curve() == [(0.95, 2 / 6, 0), (0.85, 4 / 6, 0.25), (0.3, 5 / 6, 0.4)]
    assert [calibration.skip_review(level).threshold for level in (0.99, 0.1, 0.01)] == [None, 0.85, 0.3]
    assert profile_of([("a", "a")]).calibration is None


def test_a_review_threshold_claims_only_what_its_lower_bound_supports():
    def skipping(sure, sizes=None):
        found = Calibration([0.9] * sure + [0.2] * 20, [True] * sure + [False] * 20, sure + 20, sizes)
        return found.to_dict()["skip_review"]

    assert (skipping(28)["threshold"], skipping(28)["coverage"]) == (None, 0)
    assert (skipping(430)["threshold"], skipping(430)["lower_bound"] >= 0.99) == (0.9, True)
    assert skipping(430, [45] * 10)["threshold"] is None  # Ten documents, whatever their length.


def test_trying_many_thresholds_seldom_finds_a_false_one():
    draw, claims = random.Random(3), 0
    for _ in range(100):
        values = [(draw.random(), draw.random() < 0.899) for _ in range(300)]
        claims += Calibration(*zip(*values, strict=True), 300).skip_review(0.9).threshold is not None
    assert claims <= 5


def test_confidences_follow_reordered_rows():
    gold = {"d": {"rows": [{"id": 1, "v": "a"}, {"id": 2, "v": "b"}]}}
    pred = {
        "d": {"rows": [{"id": 2, "v": "x", "v_confidence": 0.1}, {"id": 1, "v": "a", "v_confidence": 0.9}]}
    }
    assert goldleaf.fields(pred, gold, field="rows[*].v").profile.calibration.auroc == 1


def test_auroc_counts_every_pair():
    draw = random.Random(1)
    values = [(round(draw.random(), 2), draw.random() < 0.7) for _ in range(300)]
    calibration = Calibration(*zip(*values, strict=True), 300)
    pairs = [
        (a > b) + (a == b) / 2 for (a, good), (b, bad) in itertools.product(values, values) if good > bad
    ]
    assert calibration.auroc == pytest.approx(sum(pairs) / len(pairs))
    assert (len(calibration.curve(10)), calibration.curve(10)[-1].coverage) == (10, 1)
    nothing_right = Calibration([0.9], [False], 1)
    assert (nothing_right.auroc, nothing_right.skip_review()) == (None, (None, 0, None))


def test_label_fields_are_found_unasked_and_agree_with_naming_them():
    gold = damaged(many(30), 2, kind="note")
    del gold["doc-003"]["kind"]
    pred = damaged(gold, 5, kind="Bill")
    del pred["doc-007"]
    [profile] = Evaluation.open([pred], gold).analyse(LabelAnalysis())
    assert profile.to_dict() == goldleaf.fields(pred, gold, field="kind").profile.to_dict()


def test_enum_members_that_read_alike_are_classes_of_their_own(tmp_path):
    pairs = [("1.1", "1.1")] * 3 + [("1.10", "1.10"), ("1.10", "1.1")]
    system, _, data = write_pairs(tmp_path, pairs)
    write(data, {"schema.json": {"properties": {"type": {"enum": ["1.1", "1.10"]}}}})
    profile = goldleaf.fields(system, data, field="type").profile
    assert profile.classes.matrix() == (["1.1", "1.10"], [[3, 0], [1, 1]])

    criteria = [{"metric": "recall", "field": "type", "class": each, "min": 0.9} for each in ("1.1", "1.10")]
    checks = goldleaf.gate(system, criteria, data).to_dict()["criteria"]
    assert [check["measured"] for check in checks] == [1, 0.5]

    refusals = goldleaf.fields(system, data, field="type", refusal="1.10").profile.refusals
    assert (refusals.right, refusals.rightly_refused) == (3, 1)


def test_label_fields_are_the_same_whatever_each_worker_has_seen():
    gold = {str(n): {"kind": "ab"[n % 2], "code": f"c{n % 21}", "late": "xy"[n % 2]} for n in range(300)}
    gold["299"]["late"] = 5
    for workers in (1, 3):
        [profile] = Evaluation.open([gold], gold).analyse(LabelAnalysis(), workers=workers)
        assert profile.to_dict() == goldleaf.fields(gold, gold, field="kind").profile.to_dict()
