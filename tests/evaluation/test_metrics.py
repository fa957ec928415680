"""The metrics that are computed on request."""

import random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import goldleaf
from goldleaf.evaluation.metrics import _assignment
from goldleaf.evaluation.metrics import anls_star as module
from goldleaf.evaluation.metrics.anls_star import anls_star
from tests.features.invoices import GOLD, PREDICTIONS, invoice, write_dataset, write_system


@pytest.fixture
def data(tmp_path):
    return write_dataset(tmp_path / "data")


def test_a_missing_answer_counts_against_each(data):
    names = ["micro_f1", "row_recall", "row_f1", "anls_star"]
    # Of 20 gold values, 13 are stated and 12 are right. Of 4 rows, 2 are stated and right.
    expected = [2 * 12 / (20 + 13), 2 / 4, 2 * 2 / (4 + 2), (1 + 0.8 + 0 + 0.6) / 4]
    assert goldleaf.grade(PREDICTIONS, data, metric=names).metrics == pytest.approx(
        dict(zip(names, expected, strict=True))
    )
    assert goldleaf.grade({"a": {}}, data, metric=names).metrics == dict.fromkeys(names, 0)


def test_confidences_cost_nothing_in_anls_star(data):
    answers = {
        id: gold | {"kind": {"value": "bill", "confidence": 1}, "total_confidence": 1}
        for id, gold in GOLD.items()
    }
    assert goldleaf.grade(answers, data, metric="anls_star").metrics == {"anls_star": 1}


def value(rng, depth):
    kind = rng.random()
    if depth and kind < 0.35:
        return {key: value(rng, depth - 1) for key in rng.sample("abcd", rng.randint(0, 4))}
    if depth and kind < 0.6:
        return [value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return rng.choice([None, "", " ", 12, 12.0, True, "true", "Acme  Ltd", "acme ltd.", "acne", "ab", "ac"])


def altered(rng, given, rate):
    """A copy with its lists shuffled, and about this share of its parts replaced or dropped."""
    if rate and rng.random() < rate:
        return value(rng, 1)
    if isinstance(given, dict):
        return {key: altered(rng, each, rate) for key, each in given.items() if rng.random() >= rate}
    if isinstance(given, list):
        return [altered(rng, each, rate) for each in rng.sample(given, len(given)) if rng.random() >= rate]
    return given


def test_anls_star_equals_the_package_and_ignores_order():
    package = pytest.importorskip("anls_star")
    rng = random.Random(0)
    for _ in range(400):
        gold = {"x": value(rng, 3), "y": value(rng, 2)}
        pred = {key: altered(rng, each, 0.2) for key, each in gold.items()}
        ours = anls_star(pred, gold)
        assert anls_star(altered(rng, pred, 0), altered(rng, gold, 0)) == ours
        # Between equally good pairings the package chooses by position, so it may need another order.
        orders = ((altered(rng, gold, 0), altered(rng, pred, 0)) for _ in range(50))
        assert any(package.anls_score(*each) == pytest.approx(ours) for each in orders), (gold, pred)


@pytest.mark.parametrize("held", [10**6, 0])
def test_anls_star_is_the_same_on_long_lists(monkeypatch, held):
    rng = random.Random(0)

    def rows(nested):
        return [
            {key: "".join(rng.choices("ab", k=rng.randint(1, 4))) for key in "xy"}
            | {"z": ["".join(rng.choices("ab", k=3)) for _ in range(2)] if nested else None}
            for _ in range(rng.randint(0, 12))
        ]

    cases = [(rows(n % 2), rows(n % 2)) for n in range(30)]
    expected = [anls_star(*case) for case in cases]
    limits = {"_MOST_HELD": held, "_STRIP": 3, "_TILE": 4, "_DIAGONAL": 2}
    for name, limit in limits.items():
        monkeypatch.setattr(module, name, limit)
    assert [anls_star(*case) for case in cases] == pytest.approx(expected, abs=1e-12)


def test_listing_few_columns_finds_the_best_assignment(monkeypatch):
    monkeypatch.setattr(_assignment, "_LISTED", 1)
    rng = np.random.default_rng(0)
    for _ in range(300):
        height, levels = rng.integers(1, 25), rng.choice([2, 3, 7, 10**9])
        shape = height, height + rng.integers(4)
        scores = rng.integers(levels, size=shape) / (levels - 1) * (rng.random(shape) < rng.random() + 0.1)
        scores = scores[rng.integers(height, size=height)] if rng.random() < 0.3 else scores
        columns = _assignment.best_columns(lambda rows, scores=scores: iter(scores[rows]), *shape)
        assert len(set(columns)) == height and columns.min() >= 0
        best = scores[linear_sum_assignment(scores, maximize=True)].sum()
        assert scores[range(height), columns].sum() == pytest.approx(best, abs=1e-10)


def test_anls_star_stops_at_its_limit(data, monkeypatch):
    monkeypatch.setattr(module, "MAX_PAIRS", 2)
    monkeypatch.setattr(module, "_STRIP", 1)
    with pytest.raises(goldleaf.GoldleafError, match=r"^anls_star .* 1 in gold by 3 predicted"):
        goldleaf.grade({"a": invoice(0, rows=[{"item": "x"}] * 3)}, data, metric="anls_star")


def test_a_users_file_ranks_gates_and_reports(data, tmp_path, cli):
    (tmp_path / "my_totals.py").write_text(
        "def same(pred, gold):\n    return pred['total'] == gold['total']\n"
    )
    systems = [write_system(tmp_path / "flawed"), write_system(tmp_path / "perfect", GOLD)]
    name = f"{tmp_path / 'my_totals.py'}:same"
    board = cli("leaderboard", *systems, "-d", data, "--metric", name, "--workers", "2", "--json").json
    assert [each["metrics"] for each in board["systems"]] == [{name: 1}, {name: 0.5}]
    (criteria := tmp_path / "criteria.toml").write_text(
        '[[criterion]]\nmetric = "my_totals.py:same"\nmin = 0.6'
    )
    assert [goldleaf.gate(each, criteria, data).passed for each in systems] == [False, True]
    assert (
        "my_totals.py:same"
        in goldleaf.report(systems, tmp_path / "site", data, metric=name).index.read_text()
    )


def test_a_callable_gets_copies_and_is_never_sent_to_a_worker(data, tmp_path):
    def spoils(pred, gold):
        gold.clear()
        pred.clear()
        return 1

    grade = goldleaf.grade(write_system(tmp_path / "system"), data, metric=[spoils, "anls_star"], workers=2)
    assert grade.metrics == pytest.approx({"spoils": 0.75, "anls_star": 0.6})


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (lambda pred, gold: 1 / 0, r"^The metric <lambda> failed on the document \w: ZeroDivisionError"),
        (lambda pred, gold: float("nan"), "it returned nan"),
        (lambda pred, gold: None, "it returned None"),
        (lambda pred, gold: 80, "not a number from 0 to 1"),
        ([lambda pred, gold: 0, lambda pred, gold: 1], "Two metrics are named <lambda>"),
        ("absent.py:score", "There is no file"),
    ],
)
def test_a_users_function_that_fails_stops_the_command(data, metric, message):
    with pytest.raises(goldleaf.GoldleafError, match=message):
        goldleaf.grade(PREDICTIONS, data, metric=metric)
