"""One pass with several analyses and extra metrics."""

import pickle
import random

import pytest

import goldleaf
from goldleaf.common.errors import GoldleafError
from goldleaf.evaluation.engine import Evaluation
from goldleaf.evaluation.metric import STANDARD_METRICS, Metric, find_metric, metric_names
from goldleaf.evaluation.statistics import paired
from tests.datasets.builders import write
from tests.evaluation.gathered import Gathered
from tests.features.invoices import GOLD, PREDICTIONS, damaged, many


def misreads(scored):
    return [(attempt.score or scored.unanswered).misread for attempt in scored.attempts]


def test_each_analysis_sees_its_own_systems():
    both, swapped, one = Gathered(misreads), Gathered(misreads).on(1, 0), Gathered(misreads).on(1)
    results = Evaluation.open([PREDICTIONS, GOLD], GOLD, names=["old", "new"]).run([both, swapped, one])
    assert [(results[each][0], results[each][1]["b"]) for each in (both, swapped, one)] == [
        (["old", "new"], [1, 0]),
        (["new", "old"], [0, 1]),
        (["new"], [0]),
    ]


def test_analyses_share_work_on_one_attempt():
    calls = []

    def slow(scored, system):
        calls.append(scored.document.id)
        return misreads(scored)[system]

    first, second = (Gathered(lambda scored: scored.once(slow)).on(1) for _ in range(2))
    Evaluation.open([GOLD, PREDICTIONS], GOLD).run([first, second])
    assert sorted(calls) == sorted(GOLD)
    assert first.parts["b"] == second.parts["b"] == 1


def test_a_bound_inspect_is_refused():
    analysis = Gathered(None)
    analysis.inspect = analysis.result
    with pytest.raises(TypeError, match="static methods"):
        Evaluation.open([GOLD], GOLD).run([analysis])


def test_results_are_keyed_by_system_data_set_repeat_and_document():
    evaluation = Evaluation.open([[PREDICTIONS, GOLD]], GOLD, names=["acme"])
    keyed = evaluation.run().by_key()
    assert len(keyed) == 2 * len(GOLD)
    assert [keyed["acme", evaluation.dataset.name, repeat, "b"].counts.misread for repeat in (0, 1)] == [1, 0]


def test_every_metric_has_its_own_name_and_pickles():
    for name in metric_names():
        assert pickle.loads(pickle.dumps(find_metric(name))).name == name
    with pytest.raises(GoldleafError, match="Did you mean 'recall'"):
        find_metric("recal")


def test_a_metric_that_was_not_measured_says_so():
    with pytest.raises(GoldleafError, match="late was not measured"):
        goldleaf.grade(GOLD, GOLD).value(Metric("late", measure=lambda *_: (1, 1)))


def test_a_board_ranks_by_any_metric():
    gold = many(40)
    errors = Metric("errors", lambda each: (each.counts.misread, 1), unit="count", lower_is_better=True)
    evaluation = Evaluation.open([damaged(gold, 2, total=0), gold], gold, names=["a", "b"])
    worse, better = grades = evaluation.run(metrics=[errors]).grades
    assert better.lead_over(worse) == paired([1] * 40, [each.accuracy for each in worse.per_document])

    board = goldleaf.Leaderboard.of(grades, metric="errors")
    assert [(each.name, each.rank) for each in board.systems] == [("b", (1, 1)), ("a", (2, 2))]
    assert (board.pairs[0].difference, board.to_arrow()["errors"].to_pylist()) == (0.5, [0, 0.5])
    assert "| b | a | +0.5 |" in board.to_markdown()
    for name in STANDARD_METRICS:
        assert goldleaf.Leaderboard.of(grades, metric=name).to_markdown()


@pytest.mark.parametrize("rules", ["standard", "omni"])
def test_a_shared_schema_scores_each_document_as_it_does_alone(rules, tmp_path):
    row = {"type": "object", "properties": {"n": {"enum": [1, 2]}, "rows": {"$ref": "#/properties/rows"}}}
    open_map = {"type": "object", "additionalProperties": {"type": "string"}}
    schema = {"type": "object", "properties": {"rows": {"type": "array", "items": row}, "map": open_map}}
    if rules == "omni":  # It does not follow recursive references.
        del row["properties"]["rows"]
    gold = {f"d{n}": {"rows": [{"n": 1, "rows": [{"n": n}]}], "map": {f"k{n}": "v"}} for n in range(5)}
    pred = {id: {"rows": [{"n": 1, "rows": [{"n": 2}], id: 1}], "map": {"k1": "v"}} for id in gold}
    files = {f"gold/{id}.json": value for id, value in gold.items()}
    grade = goldleaf.grade(pred, write(tmp_path, files | {"schema.json": schema}), rules)
    alone = [goldleaf.score(pred[id], gold[id], schema, rules).counts for id in gold]
    assert [each.counts for each in grade.per_document] == alone


def test_documents_with_equal_counts_have_their_own_terms():
    rng = random.Random(0)

    def answer():
        return {"a": rng.choice([1, None]), "rows": [{"b": rng.randrange(2)}] * rng.randrange(3)}

    gold = {str(number): answer() for number in range(80)}
    grade = goldleaf.grade({id: answer() for id in list(gold)[5:]}, gold)
    for metric in STANDARD_METRICS.values():
        terms = [term for term in metric.terms(grade.per_document) if term[0] is not None and term[1]]
        assert list(zip(*grade.terms(metric), strict=True)) == terms


def test_copies_of_a_schema_are_each_named_and_an_edit_is_seen(tmp_path):
    for folder, text in (("gold", '{"a": 1}'), ("schemas", '{"properties": {"a": {}}}')):
        (tmp_path / folder).mkdir()
        for id in "xy":
            (tmp_path / folder / f"{id}.json").write_text(text)
    dataset, answers = goldleaf.load_dataset(tmp_path), {"x": {"a": 1}, "y": {"a": 1}}
    assert goldleaf.grade(answers, dataset).accuracy == 1
    for id in "xy":
        (tmp_path / "schemas" / f"{id}.json").write_text("{")
    with pytest.raises(GoldleafError, match=r"(?s)x\.json is cut off.*y\.json is cut off"):
        goldleaf.grade(answers, dataset)
