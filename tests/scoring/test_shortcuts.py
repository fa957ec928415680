"""The shortcuts for short tables and for many fields, against brute force and the general method."""

import json
import random
from collections import Counter

import pytest

import goldleaf
from goldleaf.scoring import combined
from goldleaf.scoring.paths import format_path
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.values import keys
from goldleaf.scoring.verdicts import judging
from goldleaf.scoring.verdicts.counts import VERDICTS
from tests.scoring.documents import KEYS, damage, fill, random_case, random_shape, shuffled
from tests.scoring.oracle import Oracle, flatten, repacked, settled_counts


def maps_of_arrays(seed, values):
    """Rows that hold open maps of arrays of any shape, with keys of their own, and such a map at the root."""
    rng = random.Random(seed)

    def open_map(name, size):
        return {f"{name}{n}": fill(rng, [random_shape(rng, 2)], values, 3) for n in range(size)}

    rows = [{"id": rng.randrange(values), "map": open_map(f"k{n % 9}_", 6)} for n in range(10)]
    gold = {"rows": rows, "map": open_map("r", 50)}
    pred = damage(rng, gold, values, 0.15)
    for extra in [row["map"] for row in pred.get("rows", []) if "map" in row][::3]:
        extra.update(open_map("k0_", 2))
    return pred, gold


@pytest.mark.parametrize("rules", ["standard", "omni"])
def test_combined_tables_score_as_by_brute_force(monkeypatch, rules):
    monkeypatch.setattr(combined, "MANY_TABLES", 1)
    for seed in range(150):
        pred, gold, schema = random_case(seed)
        rng = random.Random(seed)
        orders = {key: rng.choice(["sequence", "position", "any"]) for key in rng.sample(["rows", *KEYS], 2)}
        accepted = {steps: [rng.randrange(6)] for steps in flatten(gold) if rng.random() < seed % 2 / 5}
        fields = {f"**.{key}": {"order": order} for key, order in orders.items()}
        readings = {format_path(steps): others for steps, others in accepted.items()}
        score = goldleaf.score(pred, gold, schema, {"base": rules, "fields": fields}, accepted=readings)
        pred = pred if rules == "omni" else repacked(pred, [gold], schema)
        assert settled_counts(score) == Oracle(rules, orders, None, accepted).counts(pred, gold), seed
        found = Counter(verdict.verdict for verdict in score.verdicts)
        assert [found[name] for name in VERDICTS] == list(score.counts[: len(VERDICTS)]), seed


@pytest.mark.parametrize("settings", [{}, {"tolerance": 1}, {"weight": 3}, {"order": "sequence"}])
def test_combining_changes_no_verdict_where_nothing_ties(monkeypatch, settings):
    for seed in range(4):
        pred, gold = maps_of_arrays(seed, values=10**9)
        rules = {"fields": {"**.*1": settings}} if settings else "standard"
        together = goldleaf.score(pred, gold, rules=rules)
        assert any(isinstance(each.table, combined.ArraysByKey) for each in together._judgement._judged)
        with monkeypatch.context() as patch:
            patch.setattr(combined, "MANY_TABLES", 10**9)
            apart = goldleaf.score(pred, gold, rules=rules)
            assert together.to_dict(details=True) == apart.to_dict(details=True), seed


def test_shuffling_changes_no_count_of_combined_tables():
    for seed in range(8):
        pred, gold = maps_of_arrays(seed, values=3)
        moved = [shuffled(random.Random(seed), side, cells_too=False) for side in (pred, gold)]
        assert goldleaf.score(*moved).counts == goldleaf.score(pred, gold).counts, seed


@pytest.mark.parametrize("order", [None, "any", "sequence", "position"])
def test_a_table_with_no_error_is_counted_as_if_it_were_paired(monkeypatch, order):
    skipped = 0
    for seed in range(150):
        rng = random.Random(seed)
        _, gold, _ = random_case(seed, depth=seed % 2)
        pred = rng.choice([gold, shuffled(rng, gold, cells_too=True), damage(rng, gold, 3, 0.05)])
        rules = {"fields": {"rows": {"order": order}}} if order else ["standard", "omni"][seed % 4 // 2]
        quick = goldleaf.score(pred, gold, rules=rules)
        skipped += len(quick._judgement._flawless)
        with monkeypatch.context() as patch:
            patch.setattr(judging, "FEW_ROWS", 0)
            paired = goldleaf.score(pred, gold, rules=rules)
        assert quick.to_dict(details=True) == paired.to_dict(details=True), seed
    assert skipped > 30


def test_few_lenient_values_are_tried_as_a_search_would_find_them(monkeypatch):
    texts = ["oak tree", "oak trees", "oat tree", "elm", "1234567", "1234568", "2024-03-01", "2024-03-02"]
    pool = [*texts, 1, 1.01, 1.02, "1.01", "$1.01", 100, 101, 0, -0.01, 1e-5, 10**20, 10**20 + 1, True, None]
    for seed in range(250):
        rng = random.Random(seed)
        pred, gold = ([{"a": rng.choice(pool), "b": 1} for _ in range(3)] for _ in "pg")
        setting = rng.choice([{"tolerance": 0.01}, {"relative_tolerance": 0.01}, {"similarity": 0.8}])
        tried = goldleaf.score(pred, gold, rules=setting).to_dict(details=True)
        with monkeypatch.context() as patch:
            patch.setattr(keys, "TRIED_PAIRS", -1)
            assert goldleaf.score(pred, gold, rules=setting).to_dict(details=True) == tried, seed


def test_keys_that_patterns_cannot_tell_apart_share_their_settings():
    patterns = ["a", "*.b", "a*.**", "**.*b[*]", '["*"]', "c[*].*"]
    table = {"fields": {pattern: {"weight": 2 + n} for n, pattern in enumerate(patterns)}}
    rng, warm = random.Random(0), Rules.from_dict(table)
    for _ in range(600):
        steps = tuple(rng.choices(["a", "b", "c", "ab", "ax", "xb", "x", "y", "*", None], k=rng.randrange(4)))
        assert warm.at(steps) == Rules.from_dict(table).at(steps), steps


def test_a_pattern_may_fit_only_a_late_row(tmp_path):
    gold = [{"a": n} for n in range(500)] + [{"late": 1}]
    for folder in "dataset/gold", "system":
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.json").write_text(json.dumps(gold))
    inputs = tmp_path / "system", tmp_path / "dataset"
    assert goldleaf.grade(*inputs, rules={"fields": {"[*].late": {"tolerance": 1}}}).accuracy == 1
    with pytest.raises(goldleaf.GoldleafError, match=r"fits no field.*\[\*\]\.late"):
        goldleaf.grade(*inputs, rules={"fields": {"[*].lat": {"tolerance": 1}}})
