import os
import random
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pytest

from goldleaf.scoring.pairing.content import key_hashes
from goldleaf.scoring.rule_sets import RULE_SETS
from goldleaf.scoring.rules import NO_RULE
from goldleaf.scoring.values import forms, standard, text
from goldleaf.scoring.values.folding import fold, fold_lines
from goldleaf.scoring.values.interning import is_short
from goldleaf.scoring.values.keys import Keys, is_blank
from goldleaf.scoring.values.numbers import number_key, plain
from goldleaf.scoring.values.plain import plain_date, plain_keys, plain_numbers
from tests.scoring.values import generated
from tests.scoring.values.verdicts import field, matches, partition, rows_matching

BASES = ["standard", "omni"]
SETTINGS = [
    *[{}] * 5,
    *[{"read_as": reading} for reading in ("exact", "text", "number", "date")],
    {"ignore_accents": True, "decimal_mark": ",", "date_order": "dmy"},
]


def columns(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        kinds = rng.sample(generated.KINDS, rng.choice((1, 1, 2, 5)))
        gold = [generated.value(rng, kinds) for _ in range(rng.choice((1, 4, 12, 70)))]
        yield rng, gold, [generated.respelt(rng, value) for value in gold], rng.choice(SETTINGS)


def read(base, values):
    keys = Keys(base, lambda: [values])
    ids = keys.ids(values)
    return keys, ids, key_hashes(keys.of_ids(values, ids.tolist())).tolist()


@pytest.mark.parametrize("base", BASES)
def test_ids_keep_their_contract_in_any_row_order(base):
    for rng, gold, pred, settings in columns(1, 400):
        values = field(gold, pred, **settings)
        keys, ids, hashes = read(base, values)
        assert ids.max() <= len(ids)
        assert [i == 0 for i in ids] == [is_blank(value, base) for value in gold + pred]
        assert partition(hashes) == partition(ids.tolist())

        rows = rng.sample(range(len(gold)), len(gold))
        _, _, shuffled = read(base, field([gold[r] for r in rows], [pred[r] for r in rows], **settings))
        assert shuffled == [hashes[start + row] for start in (0, len(gold)) for row in rows]

        explain = keys.explainer(values)
        for row in range(len(gold)):
            if ids[row] and ids[len(gold) + row]:
                matched = ids[row] == ids[len(gold) + row]
                assert explain(row, len(gold) + row, matched).startswith("read as") != matched
                assert explain(row, len(gold) + row, matched)


@pytest.mark.parametrize("base", BASES)
def test_same_agrees_with_ids(base):
    verdicts = [
        matches(a, b, base, **settings)
        for _, gold, pred, settings in columns(2, 150)
        for a, b in zip(gold, pred, strict=True)
        if not is_blank(a, base) and not is_blank(b, base)
    ]
    assert 0.5 < np.mean(verdicts) < 0.95


def test_a_column_is_keyed_as_its_values_are_one_by_one():
    # Gold holds a number, a date and no mark, and the rest is pinned, so that the conventions stay fixed.
    gold, settings = [1, "9999-12-31"], {"decimal_mark": ".", "date_order": "dmy"}
    for _, first, second, _ in columns(3, 100):
        pred = first + second
        alone = [read("standard", field(gold, [value], **settings))[2][2] for value in pred]
        assert read("standard", field(gold, pred, **settings))[2][2:] == alone, pred


def test_text_steps_are_skipped_only_where_they_would_change_nothing():
    sets_off_every_step = 'é [a@b.example] 1,000.0 -.5" 415.555.0142 * 2  3 (a/b) 1 000'
    rng = random.Random(4)
    for _ in range(6000):
        value = str(generated.value(rng))
        assert (
            text.text_keys(fold_lines([value, sets_off_every_step]))[0]
            == text.text_keys(fold_lines([value]))[0]
        )


def test_the_glance_at_shapes_and_words_misses_no_date_or_number():
    rng = random.Random(5)
    for line in fold([str(generated.value(rng)) for _ in range(6000)]):
        template = line.translate(str.maketrans("012345678", "9" * 9))
        number = forms.number_form(template)
        if (number and not number.affixes.weak) or forms.date_form(template):
            assert forms.typed_groups(line), line


def test_short_numbers_are_their_own_keys():
    rng = random.Random(6)
    numbers = [n for n in (generated.json_number(rng) for _ in range(8000)) if abs(n) < 1e300]
    short = [n for n in numbers if is_short(n)]
    assert len(short) > 2000
    assert [number_key(plain(n)) for n in short] == short
    assert is_short(np.array(numbers, float)).tolist() == [is_short(n) for n in numbers]


@pytest.mark.parametrize("form", ["%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%d %b %Y", "%A, %B %d, %Y", "%Y%m%d"])
def test_every_day_of_some_years(form):
    days = [date(1967, 6, 1) + timedelta(n) for n in range(800)]
    assert all(rows_matching(field(map(str, days), [day.strftime(form) for day in days])))
    assert not any(rows_matching(field(map(str, days[1:]), [day.strftime(form) for day in days[:-1]])))


def test_the_document_is_searched_only_if_the_date_order_can_matter():
    keys = Keys("standard", lambda: pytest.fail("the document was searched"))
    keys.ids(field(["2024-03-31", "2024-03-03"], ["31/03/2024", "03/03/2024"]))
    assert keys.same("2024-05-04", "04/05/2024", field([], [], date_order="dmy").rule)


def test_plain_text_has_the_keys_of_the_general_method(monkeypatch):
    pieces = [
        *"aemWM9 .,:;'\n",
        "",
        "12",
        "8087",
        "Road",
        "St.",
        "www.",
        "Mb",
        "yes",
        "March",
        "USD",
        "k",
        "million",
    ]
    rng = random.Random(7)
    texts = [rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(8000)]
    plain = {each: keys[0] for each in texts if (keys := plain_keys([each]))}
    assert len(plain) > 1000 and sum(any(map(str.isdigit, each)) for each in plain) > 30
    monkeypatch.setattr(standard, "plain_keys", lambda texts: None)
    for gold in [], [1, True, "2024-03-31"]:
        assert Keys("standard", list).of(field(gold, plain))[len(gold) :] == list(plain.values())


def test_plain_numbers_have_the_keys_of_the_general_method(monkeypatch):
    rng = random.Random(9)
    texts = [
        *(generated.number_text(rng) for _ in range(12_000)),
        "",
        "20240331",
        "2024.03",
        "007",
        "-0",
        "5%",
    ]
    plain = [each for each in texts if plain_numbers([each])]
    assert len(plain) > 500 and {"20240331", "007", "5%"} < set(plain)
    columns = [
        field(gold, [*plain, None, 2.5, True]) for gold in ([None, 1], [0.1 + 0.2, 10**23, 1e23, False])
    ]
    quick = [Keys("standard", list).of(each) for each in columns]
    monkeypatch.setattr(RULE_SETS["standard"], "has_shortcuts", False)
    assert quick == [Keys("standard", list).of(each) for each in columns]


def test_plain_dates_have_the_keys_of_the_general_method():
    rng = random.Random(10)
    texts = [str(generated.value(rng, [generated.date_text])) for _ in range(6000)]
    plain = {each: key for each in texts if (key := plain_date(each))}
    assert len(plain) > 300
    for order in "dmy", "mdy":
        assert Keys("standard", list).of(field([], plain, date_order=order)) == list(plain.values())


def test_the_shortcuts_of_same_agree_with_ids():
    for rng, gold, pred, _ in columns(8, 60):
        for pair in zip(gold, [rng.choice([each, each, pred[0]]) for each in pred], strict=True):
            if not any(is_blank(each, "standard") for each in pair):
                keys = Keys("standard", lambda pair=pair: [field(pair[:1], pair[1:])])
                assert keys.same(*pair, NO_RULE) == matches(*pair), pair


def test_key_hashes_are_the_same_in_every_process():
    program = (
        "from goldleaf.scoring.pairing.content import key_hashes\n"
        "print(key_hashes(['a', (5.0, 'usd'), 7, '2024-03-31']))"
    )
    environments = [
        {**os.environ, "PYTHONHASHSEED": seed, "PYTHONPATH": os.pathsep.join(sys.path)} for seed in "12"
    ]
    assert (
        len({subprocess.check_output([sys.executable, "-c", program], env=env) for env in environments}) == 1
    )


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize(
    "unit",
    ["1", " ", "1-", "111,", "-", "a.", "a@", "[ ", '1"a', "\u0301\u0316", "www.)", "1 ", "(1", ".com/"],
)
def test_a_long_value_is_keyed_like_any_other(base, unit):
    value = "1" + unit * 30_000 + "x"
    assert matches(value, value.upper(), base)
    assert not matches(value, value + "y", base)
