"""The engine against brute force, with each of its paths forced in turn on small inputs."""

import json
import os
import random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import goldleaf
from goldleaf.common.errors import GoldleafError, PredictionError
from goldleaf.scoring import cells
from goldleaf.scoring.pairing import (
    anchors,
    engine,
    hungarian,
    join,
    large,
    sequence,
    settled,
    small,
    sparse,
    token_sets,
    weighing,
    weights,
)
from goldleaf.scoring.paths import format_path
from tests.scoring.documents import KEYS, random_case, shuffled
from tests.scoring.oracle import Oracle, flatten, repacked, settled_counts

# Set GOLDLEAF_FUZZ=50 for a long search.
SCALE = int(os.environ.get("GOLDLEAF_FUZZ", "1"))
RULE_SETS = ["standard", "omni"]
HEAVY = [(engine, "LIGHT_VALUES", 0)]
MANY = [
    (engine, "FEW_ROWS", 0),
    (weighing, "FEW_PAIRS", 0),
    (weighing, "MEMO_PAIRS", 9),
    (token_sets, "FEW_PAIRS", 0),
    (token_sets, "GRID_USES", 0),
    (cells, "LISTED_PAIRS", 0),
    (cells, "LISTED_PER_VALUE", 0),
]
SPARSE = [
    *MANY,
    (engine, "DENSE_PAIRS", 0),
    (settled, "DOUBT", 0),
    (settled, "LENIENT_DOUBT", 0),
    (engine, "LONG_PAIRS", 1),
    (engine, "TRACED_PAIRS", 0),
    (anchors, "SHORT_PAIRS", 1),
]
SPLIT = [*SPARSE, (join, "SPLIT_COST", 0), (join, "HUB_SAVING", 0), (join, "MATRIX_PAIRS", 3)]
CUT_SHORT = [
    *SPARSE,
    (join, "FIRST_TRIED", 1),
    (sparse, "FIRST_PARTNERS", 1),
    (sparse, "MANY_PARTNERS", 1),
    (join, "BATCH", 20),
    (token_sets, "GRID_BITS", 6),
    (token_sets, "SORTED_TOKENS", 50),
    (join, "TOKENS_PER_WORD", 1),
    (join, "TURN_ROWS", 2),
    (join, "MATRIX_PAIRS", 4),
]
PATHS = {
    "default": [],
    "small batches": [
        (engine, "BATCH_VALUES", 10),
        (weighing, "BATCH_VALUES", 10),
        (small, "BLOCK_CELLS", 4),
    ],
    "nothing tried in full": [
        (small, "TRIED_PAIRINGS", 0),
        (hungarian, "NARROWING", 0),
    ],
    "whole matrix": [*HEAVY, (large, "FIRST_CHOICES", 1)],
    "warm start": [*HEAVY, (large, "WARM_START_PAIRS", 0), (weights, "KEPT_CELLS", 30)],
    "identical rows": [*HEAVY, (large, "IDENTICAL_ROW_PAIRS", 0)],
    "block by block": [
        *HEAVY,
        (weights, "KEPT_CELLS", 0),
        (weights, "BLOCK_CELLS", 8),
        (weights, "COMMON_SHARE", 2),
        (hungarian, "KEPT_BITS", 12),
        (hungarian, "NARROWING", 1000),
        (large, "FIRST_CHOICES", 1),
        (sequence, "TRACED_CELLS", 0),
        (sequence, "STRIP_ROWS", 2),
    ],
    "unlisted matches": [*MANY, (engine, "LIGHT_VALUES", 60), (weights, "KEPT_CELLS", 30)],
    "sparse, with hubs": SPLIT,
    "sparse, cut short": CUT_SHORT,
}


@pytest.fixture(params=PATHS)
def first_seed(request, monkeypatch):
    """Forces one path, and gives it documents of its own."""
    for module, name, value in PATHS[request.param]:
        monkeypatch.setattr(module, name, value)
    return list(PATHS).index(request.param) * 10**6


@pytest.mark.parametrize("rules", RULE_SETS)
def test_nested_documents_score_as_by_brute_force(first_seed, rules):
    for seed in range(first_seed, first_seed + 150 * SCALE):
        pred, gold, schema = random_case(seed)
        expected = Oracle(rules).counts(pred if rules == "omni" else repacked(pred, [gold], schema), gold)
        assert settled_counts(goldleaf.score(pred, gold, schema, rules)) == expected, seed


def test_longer_tables_score_as_by_a_dense_solver(first_seed):
    for seed in range(first_seed, first_seed + 40 * SCALE):
        pred, gold, schema = random_case(seed, depth=seed % 4 // 3 * 2, length=45)
        expected = Oracle().counts(repacked(pred, [gold], schema), gold)
        assert settled_counts(goldleaf.score(pred, gold, schema)) == expected, seed


TEXTS = ["oak", "Unit oak", "red elm", "elm red", "elm red 7", "7 old red elm", "elm elm red", "ash", "nil"]
SETTINGS = {
    "weight": [1, 2, 5, 300],
    "aliases": [[["oak", "ash"], ["nil", "red elm"]], []],
    "strip": [["Unit "], []],
    "blank": [["nil"], []],
    "words": [0.5, 0.75, 1],
}


def as_texts(node):
    if isinstance(node, dict):
        return {key: as_texts(member) for key, member in node.items()}
    if isinstance(node, list):
        return list(map(as_texts, node))
    return TEXTS[node % len(TEXTS)] if isinstance(node, int) else node


@pytest.mark.parametrize("names", ["weight", "weight words", "weight aliases strip blank"])
def test_pairing_stays_optimal_under_weights_and_spellings(first_seed, names):
    for seed in range(first_seed, first_seed + 24 * SCALE):
        pred, gold, schema = random_case(seed, *([0, 30] if seed % 6 == 0 else []))
        pred, gold, rng = as_texts(repacked(pred, [gold], schema)), as_texts(gold), random.Random(seed)
        keys = ["rows", *KEYS, "x", "y"]
        settings = {key: {name: rng.choice(SETTINGS[name]) for name in names.split()} for key in keys}
        orders = {rng.choice(keys): rng.choice(["sequence", "position", "any"])}
        fields = {f"**.{key}": {"order": order} for key, order in orders.items()}
        for field in sorted(set(map(field_of_steps, [*flatten(gold), *flatten(pred)])), key=len):
            fields[format_path(field)] = settings[[step for step in field if step][-1]]
        score = goldleaf.score(pred, gold, rules={"base": "omni", "fields": fields})
        assert settled_counts(score) == Oracle("omni", orders, settings=settings).counts(pred, gold), seed


def test_pairing_stays_optimal_under_field_rules(first_seed):
    for seed in range(first_seed, first_seed + 120 * SCALE):
        pred, gold, schema = random_case(seed)
        rng = random.Random(seed)
        orders = {key: rng.choice(["sequence", "position", "any"]) for key in rng.sample(["rows", *KEYS], 2)}
        tolerances = {key: rng.randint(1, 2) for key in rng.sample(KEYS, rng.randint(0, 2))}
        accepted = {steps: [rng.randrange(6)] for steps in flatten(gold) if rng.random() < seed % 2 / 5}
        fields = {f"**.{key}": {"order": order} for key, order in orders.items()}
        # A tolerance also holds under its field, so deeper keys are set back to their own.
        for field in sorted(set(map(field_of_steps, flatten(gold))), key=len):
            last = [step for step in field if step][-1]
            fields.setdefault(format_path(field), {})["tolerance"] = tolerances.get(last, 0)
        readings = {format_path(steps): others for steps, others in accepted.items()}
        score = goldleaf.score(pred, gold, schema, {"fields": fields}, accepted=readings)
        oracle = Oracle("standard", orders, tolerances, accepted)
        assert settled_counts(score) == oracle.counts(repacked(pred, [gold], schema), gold), seed


NEARLY_RIGHT = {
    "hubs": ("any", SPLIT),
    "cut short": ("any", CUT_SHORT),
    "listed": ("any", [*SPLIT, (cells, "LISTED_PAIRS", 10**6)]),
    "one round": ("any", [*SPARSE, (settled, "MOST_ROUNDS", 1), (settled, "LENIENT_DOUBT", 0.5)]),
    "giving way": ("any", [*SPARSE, (settled, "LEAST_WORK", 1000)]),
    "anchored": ("sequence", SPLIT),
    "anchored, cut short": ("sequence", CUT_SHORT),
    "banded": (
        "sequence",
        [*HEAVY, (sequence, "TRACED_CELLS", 0), (sequence, "STRIP_ROWS", 1), (sequence, "FIRST_REACH", 0)],
    ),
}


@pytest.mark.parametrize("path", NEARLY_RIGHT)
def test_nearly_right_tables_score_as_by_brute_force(monkeypatch, path):
    order, changes = NEARLY_RIGHT[path]
    for module, name, value in changes:
        monkeypatch.setattr(module, name, value)
    first = list(NEARLY_RIGHT).index(path) * 10**6
    for seed in range(first, first + 50 * SCALE):
        rng = random.Random(seed)
        spreads = {key: rng.choice([1, 3, 6, 30]) for key in "abcd"[: rng.randint(2, 4)]}

        def row(rng=rng, spreads=spreads, most_tags=seed % 2 * 2):
            own = {key: rng.randrange(spread) for key, spread in spreads.items() if rng.random() < 0.9}
            return {**own, "tags": rng.choices(range(3), k=rng.randint(0, most_tags))}

        gold = [row() for _ in range(rng.randint(2, 16 if order == "any" else 10))]
        pred = [{**each, **dict(list(row().items())[: rng.choice([0, 0, 0, 0, 1, 2, 5])])} for each in gold]
        pred = [each for each in pred if rng.random() < 0.9]
        for _ in range(rng.randrange(3)):
            pred.insert(rng.randint(0, len(pred)), row())
        tolerances = {key: rng.choice([1, 2, 25]) for key in rng.sample(list(spreads), rng.randint(0, 2))}
        settings = {key: {"weight": rng.choice([1, 1 + seed % 3])} for key in spreads}
        fields = {f"rows[*].{key}": dict(settings[key]) for key in spreads} | {"rows": {"order": order}}
        for key, tolerance in tolerances.items():
            fields[f"rows[*].{key}"]["tolerance"] = tolerance
        sides = {"rows": pred}, {"rows": gold}
        score = goldleaf.score(*sides, rules={"fields": fields})
        oracle = Oracle("standard", {"rows": order}, tolerances, settings=settings)
        assert settled_counts(score) == oracle.counts(*sides), seed
        if order == "any":
            moved = [shuffled(rng, side, cells_too=False) for side in sides]
            assert goldleaf.score(*moved, rules={"fields": fields}).counts == score.counts, seed


def test_a_rule_that_lets_everything_match_meets_no_limit():
    rules = {"fields": {"rows[*]": {"tolerance": 1e6}}}
    pred, gold = ({"rows": list(range(start, start + 6000))} for start in (0, 50_000))
    assert goldleaf.score(pred, gold, rules=rules).accuracy == 1


def test_too_many_matches_of_accepted_readings_fail_a_prediction_only_if_gold_has_fewer(monkeypatch):
    monkeypatch.setattr(cells, "MAX_NEAR_VALUES", 500)
    monkeypatch.setattr(cells, "LISTED_PAIRS", 0)
    options = {"rules": {"fields": {"rows[*]": {"tolerance": 1e6}}}}
    options["accepted"] = {f"rows[{n}]": [-n] for n in range(10)}
    few, many = ({"rows": list(range(size))} for size in (10, 100))
    with pytest.raises(PredictionError, match="more than 500 pairs"):
        goldleaf.score(many, few, **options)
    with pytest.raises(GoldleafError, match="in gold alone") as caught:
        goldleaf.score(many, many, **options)
    assert not isinstance(caught.value, PredictionError)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_repeated_rows_score_as_by_brute_force(monkeypatch, rules):
    monkeypatch.setattr(engine, "LIGHT_VALUES", 0)
    for seed in range(40 * SCALE):
        pred, gold, schema = random_case(seed)
        if isinstance(pred["rows"], list):
            pred["rows"] += pred["rows"][:3] * 8
        expected = Oracle(rules).counts(pred if rules == "omni" else repacked(pred, [gold], schema), gold)
        assert settled_counts(goldleaf.score(pred, gold, schema, rules)) == expected, seed


def test_rows_with_repetitive_children_score_as_by_brute_force(monkeypatch):
    monkeypatch.setattr(large, "IDENTICAL_ROW_PAIRS", 0)
    monkeypatch.setattr(weighing, "FEW_PAIRS", 0)
    monkeypatch.setattr(engine, "LIGHT_VALUES", 200)
    for seed in range(25 * SCALE):
        rng = random.Random(seed)

        def row(rng=rng):
            parts = [{"a": rng.randrange(3), "b": rng.randrange(2)} for _ in range(rng.randint(2, 3))]
            return {"c": rng.randrange(2), "parts": parts}

        gold = [row() for _ in range(12)]
        sides = {"rows": [row() if rng.random() < 0.3 else each for each in gold]}, {"rows": gold}
        weight = 1 + seed % 2
        score = goldleaf.score(*sides, rules={"fields": {"**.a": {"weight": weight}}})
        assert settled_counts(score) == Oracle(settings={"a": {"weight": weight}}).counts(*sides), seed


@pytest.mark.parametrize("changes", [SPLIT, CUT_SHORT], ids=["hubs", "cut short"])
def test_nested_twins_are_parted_when_that_is_better(monkeypatch, changes):
    for module, name, value in changes:
        monkeypatch.setattr(module, name, value)
    for seed in range(25 * SCALE):
        rng = random.Random(seed)

        def part(rng=rng):
            return {key: rng.randrange(3) for key in "ab" if rng.random() < 0.8}

        def changed(parts, rng=rng):
            return [part() if rng.random() < 0.15 else each for each in parts if rng.random() < 0.9]

        gold = [[part() for _ in range(rng.randint(1, 3))] for _ in range(12)]
        pred = [changed(parts) for parts in gold if rng.random() < 0.9] + [[part(), part()]]
        sides = [{"rows": [{"parts": parts} for parts in side]} for side in (pred, gold)]
        tolerance = seed % 3 // 2
        rules = {"base": "omni", "fields": {"**.a": {"tolerance": tolerance}} if tolerance else {}}
        score = goldleaf.score(*sides, rules=rules)
        assert settled_counts(score) == Oracle("omni", tolerances={"a": tolerance}).counts(*sides), seed
        moved = [shuffled(rng, side, cells_too=True) for side in sides]
        assert goldleaf.score(*moved, rules=rules).counts == score.counts, seed


def test_runs_of_one_row_in_a_sequence_score_as_by_brute_force(monkeypatch):
    monkeypatch.setattr(engine, "LIGHT_VALUES", 0)
    rng, rules = random.Random(0), {"fields": {"rows": {"order": "sequence"}}}
    for _ in range(60 * SCALE):
        gold, pred = ([{"a": rng.randrange(2), "b": rng.randrange(2)} for _ in range(3)] for _ in range(2))
        sides = {"rows": [row for row in pred for _ in range(rng.randint(1, 6))]}, {"rows": gold}
        expected = Oracle(orders={"rows": "sequence"}).counts(*sides)
        assert settled_counts(goldleaf.score(*sides, rules=rules)) == expected


def field_of_steps(steps):
    return tuple(step if isinstance(step, str) else None for step in steps)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_shuffling_rows_and_keys_changes_no_count(first_seed, rules):
    for seed in range(first_seed, first_seed + 80 * SCALE):
        pred, gold, schema = random_case(seed, length=12)
        rng = random.Random(seed)
        moved = [shuffled(rng, side, cells_too=rules == "omni") for side in (pred, gold)]
        assert (
            goldleaf.score(*moved, schema, rules).counts == goldleaf.score(pred, gold, schema, rules).counts
        ), seed


def test_rows_that_differ_only_in_a_last_blank_cell_tie_by_content():
    gold = [[0], [0, None]]
    assert goldleaf.score([[0, 5]], gold).counts == goldleaf.score([[0, 5]], gold[::-1]).counts


@pytest.mark.parametrize("kept_bits", [1 << 30, 100])
def test_the_hungarian_method_weighs_as_much_as_scipy(monkeypatch, kept_bits):
    monkeypatch.setattr(hungarian, "KEPT_BITS", kept_bits)
    rng = np.random.default_rng(0)
    for _ in range(150 * SCALE):
        shape = rng.integers(1, 30, 2)
        matrix = rng.integers(0, rng.choice([2, 4, 1000]), shape) * (rng.random(shape) < rng.random())
        rows, columns = hungarian.Hungarian(weights.Weights(matrix)).solve()
        assert len(set(columns)) == len(columns) and matrix[rows, columns].all()
        assert matrix[rows, columns].sum() == matrix[linear_sum_assignment(-matrix)].sum()


def test_a_sequence_filled_in_strips_weighs_as_much_as_a_whole_table(monkeypatch):
    rng = np.random.default_rng(0)
    for name, value in ("TRACED_CELLS", 0), ("STRIP_ROWS", 3), ("FIRST_REACH", 1):
        monkeypatch.setattr(sequence, name, value)
    for _ in range(150 * SCALE):
        height, width = sorted(rng.integers(1, 60, 2))
        matrix = rng.integers(0, 4, (height, width)) * (rng.random((height, width)) < rng.random())
        matrix[np.arange(height), np.sort(rng.integers(0, width, height))] = rng.choice([3, 20])
        rows, columns = sequence.pair_in_order(weights.Weights(matrix), matrix.max(axis=1))
        assert (np.diff(rows) < 0).all() and (np.diff(columns) < 0).all() and matrix[rows, columns].all()
        assert matrix[rows, columns].sum() == matrix[sequence.pair_in_order(weights.Weights(matrix))].sum()


@pytest.mark.parametrize("changes", [SPLIT, CUT_SHORT], ids=["hubs", "cut short"])
def test_rows_with_many_blanks_score_as_by_a_dense_solver(monkeypatch, changes):
    for module, name, value in [*changes, (token_sets, "GRID_BITS", 0)]:
        monkeypatch.setattr(module, name, value)
    for seed in range(20 * SCALE):
        rng = random.Random(seed)
        sides = [
            {"rows": [{key: rng.randrange(3) for key in "abcd" if rng.random() < 0.7} for _ in range(size)]}
            for size in (rng.randint(8, 30), 20)
        ]
        assert settled_counts(goldleaf.score(*sides, rules="omni")) == Oracle("omni").counts(*sides), seed


def test_identical_rows_are_parted_when_that_shares_more_paths():
    filler = [{"a": 100 + n % 2, "b": 100 + n % 3} for n in range(400)]
    gold, pred = [{"a": 1, "b": 2}, {"a": 1, "b": 9}], [{"a": 1, "b": 2}, {"a": 8, "b": 2}]
    assert settled_counts(goldleaf.score(pred + filler, gold + filler)) == (802, 2, 0, 0)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("wrap", ["[{}]", '[{{"k": {}}}]', '[{{"k": {}}}, {{"k": [1]}}]'])
def test_deep_nesting_does_not_multiply_the_work(rules, wrap):
    gold, pred = '{"a": 1, "b": 2}', '{"a": 1, "b": 3}'
    for _ in range(95):
        gold, pred = wrap.format(gold), wrap.format(pred)
    score = goldleaf.score(json.loads(pred), json.loads(gold), rules=rules)
    assert (score.misread, score.total - score.matched, len(score.verdicts)) == (1, 1, score.total)


def test_too_much_pairing_work_is_refused(monkeypatch):
    monkeypatch.setattr(large, "MAX_PAIRS", 10_000)
    gold, pred = ({"rows": [{"a": 1, "b": n + start} for n in range(200)]} for start in (0, 500))
    with pytest.raises(PredictionError, match="Pairing the items of rows would take more than 10,000 pairs"):
        goldleaf.score(pred, gold)
    assert goldleaf.score(gold, gold).accuracy == 1
    monkeypatch.setattr(sequence, "TRACED_CELLS", 0)
    in_order = {"fields": {"rows": {"order": "sequence"}}}
    with pytest.raises(PredictionError, match="more than 10,000 pairs"):
        goldleaf.score(pred, gold, rules=in_order)
    assert goldleaf.score(gold, gold, rules=in_order).accuracy == 1


def test_a_limit_that_gold_meets_against_itself_fails_no_prediction(monkeypatch):
    monkeypatch.setattr(weighing, "MAX_NESTED_VALUES", 10)
    gold = {"rows": [{"parts": [{"a": n, "b": 1}, {"a": 2, "b": n}]} for n in range(5)]}
    with pytest.raises(GoldleafError, match="Gold cannot be scored even against itself") as caught:
        goldleaf.score(gold, gold)
    assert not isinstance(caught.value, PredictionError)


@pytest.mark.parametrize("dense_pairs", [1 << 30, 0])
def test_a_long_pairing_reports_progress(monkeypatch, dense_pairs):
    monkeypatch.setattr(engine, "DENSE_PAIRS", dense_pairs)
    monkeypatch.setattr(engine, "SLOW_PAIRS", 100)
    gold, pred = ({"rows": [{"a": 1, "b": n + start} for n in range(200)]} for start in (0, 500))
    calls = []
    goldleaf.score(pred, gold, progress=lambda *call: calls.append(call))
    assert calls[-1] == ("rows", 200, 200)
