"""What must hold of any document."""

import copy
import json
import random
import weakref
from collections import Counter

import pytest

import goldleaf
from goldleaf.common.collector import collector_paused
from goldleaf.scoring.paths import field_of, parse_path
from goldleaf.scoring.values.keys import is_blank
from goldleaf.scoring.verdicts.counts import VERDICTS
from tests.scoring.documents import random_case, shuffled
from tests.scoring.values import generated

pytestmark = pytest.mark.parametrize("rules", ["standard", "omni"])

ODD_KEYS = {"a": "a.b", "b": "", "c": "[0]", "d": '*"\n', "e": "é\ud800"}


def spelt_out(node, spell):
    """The document with odd keys, and its small numbers replaced by real spellings."""
    if isinstance(node, dict):
        return {ODD_KEYS.get(key, key): spelt_out(value, spell) for key, value in node.items()}
    if isinstance(node, list):
        return [spelt_out(item, spell) for item in node]
    return spell(node) if isinstance(node, int) else node


def case(seed):
    pred, gold, schema = random_case(seed)
    if seed % 2:
        return pred, gold, schema
    rng = random.Random(seed)
    pool = [generated.value(rng) for _ in range(30)]
    pred = spelt_out(pred, lambda n: generated.respelt(rng, pool[n % 30]))
    return pred, spelt_out(gold, lambda n: pool[n % 30]), None


def stated(node, rules, steps=()):
    """Every value that states something, as JSON, by its steps."""
    if not isinstance(node, dict | list):
        return {} if is_blank(node, rules) else {steps: json.dumps(node)}
    members = node.items() if isinstance(node, dict) else enumerate(node)
    return {
        path: text for step, item in members for path, text in stated(item, rules, (*steps, step)).items()
    }


def test_gold_against_itself_is_perfect(rules):
    for seed in range(80):
        _, gold, schema = case(seed)
        score = goldleaf.score(json.loads(json.dumps(gold)), gold, schema, rules)
        assert score.matched == score.total == len(stated(gold, rules)), seed
        assert score.exact_rows == score.gold_rows == score.pred_rows, seed


def test_shuffling_changes_no_count(rules):
    for seed in range(0, 160, 2):
        pred, gold, _ = case(seed)
        moved = [shuffled(random.Random(seed), side, cells_too=rules == "omni") for side in (pred, gold)]
        assert goldleaf.score(*moved, None, rules).counts == goldleaf.score(pred, gold, None, rules).counts, (
            seed
        )


def test_wrapping_changes_nothing(rules):
    wrappers = [
        json.dumps,
        lambda pred: f"Here it is:\n```json\n{json.dumps(pred, indent=1)}\n```",
        lambda pred: [pred],
        lambda pred: {"data": pred, "id": 7, "usage": {"pages": 2}},
        lambda pred: {"result": [{"invoice": json.dumps(pred)}]},
    ]
    for seed in range(30):
        pred, gold, schema = case(seed)
        bare = goldleaf.score(pred, gold, schema, rules).to_dict(details=True)
        for wrap in wrappers:
            wrapped = goldleaf.score(wrap(pred), gold, schema and {"schema": schema}, rules).to_dict(
                details=True
            )
            assert len(wrapped["notes"]) > len(bare["notes"])
            assert json.dumps(wrapped | {"notes": []}) == json.dumps(bare | {"notes": []}), seed


def test_verdicts_tally_with_the_counts_and_lead_to_the_raw_values(rules):
    for seed in range(120):
        pred, gold, schema = case(seed)
        score = goldleaf.score(pred, gold, schema, rules)
        tally = Counter(verdict.verdict for verdict in score.verdicts)
        assert [tally[name] for name in VERDICTS] == list(score.counts[:6]), seed
        assert [v.steps for v in score.errors] == [v.steps for v in score.verdicts if v.verdict != "matched"]

        in_gold = [(v.steps, json.dumps(v.gold)) for v in score.verdicts if v.verdict in VERDICTS[:3]]
        in_pred = [(v.pred_steps, json.dumps(v.pred)) for v in score.verdicts if v.verdict != "unfound"]
        assert Counter(in_gold) == Counter(stated(gold, rules).items()), seed
        assert Counter(text for _, text in in_pred) == Counter(stated(pred, rules).values()), seed
        if not any(note.startswith("A value was read") for note in score.notes):  # Repacking moves paths.
            assert Counter(in_pred) == Counter(stated(pred, rules).items()), seed
        for verdict in score.verdicts:
            for path, steps in ((verdict.path, verdict.steps), (verdict.pred_path, verdict.pred_steps)):
                assert (path and parse_path(path)) == steps, seed
                assert steps is None or field_of(steps) == verdict.field, seed
            assert verdict.why


def test_columns_and_arrow_hold_the_same_verdicts(rules):
    for seed in range(40):
        score = goldleaf.score(*case(seed), rules)
        records = Counter((v.field, v.path, v.pred_path, v.verdict) for v in score.verdicts)
        assert records == Counter(
            (column.field, path, pred_path, VERDICTS[code])
            for column in score.columns
            for path, pred_path, code in zip(column.paths(), column.pred_paths(), column.codes, strict=True)
        )
        table = score.to_arrow()
        table.validate(full=True)
        rows = {(row["path"], row["pred_path"]): row for row in table.to_pylist()}
        assert len(rows) == score.total, seed
        for verdict in score.verdicts:
            row = rows[verdict.path, verdict.pred_path]
            assert (row["field"], row["verdict"]) == (verdict.field, verdict.verdict), seed
            assert row["why"] == verdict.why or not verdict.why.isprintable(), seed
            for side in ("gold", "pred"):
                value, text = getattr(verdict, side), row[side]
                assert (text and json.loads(text)) in (value, json.dumps(value)), seed


def test_no_input_is_changed(rules):
    for seed in range(1, 40, 2):
        pred, gold, schema = case(seed)
        pred = {"data": {**pred, "a": {"value": pred.get("a"), "confidence": 0.5}, "rows_meta": {"page": 1}}}
        settings = {"base": rules, "fields": {"rows": {"tolerance": 1}}}
        gold = {**gold, "tied": [{"a": 0}]}
        inputs = pred, gold, {"schema": schema}, settings, {"tied[0].a": [1, 2]}
        before = copy.deepcopy(inputs)
        score = goldleaf.score(*inputs[:4], accepted=inputs[4])
        score.to_dict(details=True), score.to_arrow()
        assert repr(inputs) == repr(before)


def test_a_dropped_score_is_freed_without_the_garbage_collector(rules):
    with collector_paused():
        for seed in range(20):
            score = goldleaf.score(*case(seed), {"base": rules, "tolerance": 1} if seed % 4 == 1 else rules)
            values = weakref.ref(score._judgement.keys)
            del score
            assert values() is None, seed
