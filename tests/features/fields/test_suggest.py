"""`fields --suggest`: what it proposes, what it must never propose, and the file that it writes."""

import json
import random
import tomllib
from datetime import date, timedelta
from itertools import combinations

import pytest

import goldleaf
from goldleaf import GoldleafError

STATES = {
    "AL": "Alabama",
    "AK": "Alaska",
    "MI": "Michigan",
    "MS": "Mississippi",
    "MO": "Missouri",
    "TX": "Texas",
    "OH": "Ohio",
    "IN": "Indiana",
}
FUELS = {"DI": "Diesel (DI)", "GA": "Gasoline (GA)"}


def table(seed, size=40):
    rng = random.Random(seed)
    return [
        {
            "key": f"row {seed} {n}",
            "unit": str(1000 + 37 * n + seed),
            "state": rng.choice(list(STATES)),
            "fuel": rng.choice(list(FUELS)),
            "rate": round(3 + n + seed / 10 + rng.randrange(1, 40) / 10_000, 4),
            "total": round(rng.uniform(10, 900), 2),
            "day": str(date(2024, 1, 1) + timedelta(rng.randrange(360))),
            "note": rng.choice([None, None, "late", "paid"]),
        }
        for n in range(size)
    ]


def write(folder, documents):
    folder.mkdir(parents=True)
    for name, value in documents.items():
        (folder / f"{name}.json").write_text(json.dumps(value), encoding="utf-8")
    return folder


def suggest(folder, gold, *systems, **options):
    write(folder / "data" / "gold", gold)
    paths = [write(folder / f"system{n}", system) for n, system in enumerate(systems)]
    result = goldleaf.fields(paths, folder / "data", suggest=folder / "new.toml", workers=1, **options)
    return result.suggestions


def changed(gold, **changes):
    """Gold with these functions of the row applied, by column."""
    return {
        name: [row | {key: change(row) for key, change in changes.items()} for row in rows]
        for name, rows in gold.items()
    }


def found(suggestions):
    return {(each.field.removeprefix("[*]."), each.setting): each.value for each in suggestions.rules}


def column(values):
    return {"a": [{"key": f"row {n}", "v": value} for n, value in enumerate(values)]}


GOLD = {"a": table(1), "b": table(2, 25)}
UNITS = changed(GOLD, unit=lambda row: f"Unit {row['unit']}")


def test_each_convention_is_found_and_the_stated_points_are_real(tmp_path):
    names = changed(UNITS, state=lambda row: STATES[row["state"]], fuel=lambda row: FUELS[row["fuel"]])
    rounds = changed(GOLD, rate=lambda row: round(row["rate"], 2), note=lambda row: row["note"] or "N/A")
    result = suggest(tmp_path, GOLD, names, rounds, GOLD)
    assert found(result) == {
        ("unit", "strip"): ("Unit ",),
        ("state", "aliases"): tuple(sorted(STATES.items())),
        ("fuel", "aliases"): tuple(FUELS.items()),
        ("rate", "tolerance"): 0.005,
        ("note", "blank"): ("N/A",),
    }
    totals = [sum(each.points.values()) for each in result.rules]
    assert totals == sorted(totals, reverse=True)
    for old, new in zip(result.before, result.after, strict=True):
        again = goldleaf.grade(tmp_path / old.name, tmp_path / "data", tmp_path / "new.toml")
        assert (again.accuracy, again.signature) == (1, new.signature)
        for rule in result.rules:
            alone = {"fields": {rule.field: {rule.setting: rule.value}}}
            accuracy = goldleaf.grade(tmp_path / old.name, tmp_path / "data", alone).accuracy
            assert rule.points[old.name] == pytest.approx(100 * (accuracy - old.accuracy))


@pytest.mark.parametrize(
    ("gold", "pred", "setting", "value"),
    [
        ([5, 7, 9.5, 11], ["5 kg", "7 kg", "9.5 kg", "11 kg"], "strip", (" kg",)),
        (["INV-11", "INV-25", "INV-37"], ["11", "25", "37"], "strip", ("INV-",)),
        (["Ohio", "Texas"] * 4, ["OH", "TX"] * 4, "aliases", (("Ohio", "OH"), ("Texas", "TX"))),
        (["Y", "N"] * 4, [True, False] * 4, "aliases", (("N", "false"), ("Y", "true"))),
        (["ATM"] * 20, ["Automated Teller"] * 20, "aliases", (("ATM", "Automated Teller"),)),
        ([None] * 6 + [3], [0] * 6 + [3], "blank", (0,)),
        ([None] * 6 + [True], [False] * 6 + [True], "blank", ("false",)),
        ([None] * 4 + ["a"], ["—"] * 4 + ["a"], "blank", ("—",)),
        (["n/a"] * 4 + ["a"], [None] * 4 + ["a"], "blank", ("n/a",)),
        ([n + 0.33 for n in range(1, 7)], [n + 1 / 3 for n in range(1, 7)], "tolerance", 0.005),
        (
            ["03/04/2024", "05/06/2024", "01/02/2024"],
            ["2024-04-03", "2024-06-05", "2024-02-01"],
            "date_order",
            "dmy",
        ),
    ],
)
def test_other_conventions(tmp_path, gold, pred, setting, value):
    assert found(suggest(tmp_path, column(gold), column(pred))) == {("v", setting): value}


def test_a_table_of_abbreviations_vouches_for_an_irregular_one(tmp_path):
    names = {"DE": "Germany", "FR": "France", "IT": "Italy", "PL": "Poland"}
    result = suggest(tmp_path, column([*names] * 3), column([*names.values()] * 3))
    assert found(result) == {("v", "aliases"): tuple(names.items())}


def test_many_small_documents_and_lists_of_scalars(tmp_path):
    gold = {f"d{n}": {"id": str(100 + n), "vans": [str(n), str(n + 50)]} for n in range(6)}
    pred = {
        k: {"id": f"No. {v['id']}", "vans": [f"Van {each}" for each in v["vans"]]} for k, v in gold.items()
    }
    assert found(suggest(tmp_path, gold, pred)) == {
        ("id", "strip"): ("No. ",),
        ("vans[*]", "strip"): ("Van ",),
    }


def swap_day_and_month(row, form="{0}-{1}-{2}"):
    year, month, day = row["day"].split("-")
    return form.format(year, *((day, month) if int(day) <= 12 else (month, day)))


ROTATED = dict(zip(STATES, [*STATES][1:] + [*STATES][:1], strict=True))
AFFIXES = ["-{}", "{}-", "({})", "{} CR", "minus {}", "{}k", "{} million", "{} Mio", "{}万", "{}‰", "<{}"]
AFFIXES += ["{}0", "1{}", "{}.5", "{}-01", "{}A", "not {}", "up to {}"]
FAULTS = {
    **{form: {"unit": lambda row, form=form: form.format(row["unit"])} for form in AFFIXES},
    "sign": {"total": lambda row: -row["total"]},
    "scale": {"total": lambda row: row["total"] * 1000},
    "last digit": {"total": lambda row: round(row["total"] + 0.01, 2)},
    "small digit": {"rate": lambda row: round(row["rate"] + 0.001, 4)},
    "lost cents": {"total": lambda row: round(row["total"])},
    "columns": {"state": lambda row: row["fuel"], "fuel": lambda row: row["state"]},
    "day and month": {"day": swap_day_and_month},
    "day and month, with slashes": {"day": lambda row: swap_day_and_month(row, "{1}/{2}/{0}")},
    "labels": {"state": lambda row: ROTATED[row["state"]]},
    "labels by name": {"state": lambda row: STATES[ROTATED[row["state"]]]},
    "labels with their codes": {"fuel": lambda row: FUELS["DI" if row["fuel"] == "GA" else "GA"]},
    "one label for all": {"state": lambda row: "Mississippi"},
    "another code": {"fuel": lambda row: {"DI": "DL", "GA": "CA"}[row["fuel"]]},
    "denial": {"note": lambda row: row["note"] and f"un{row['note']}"},
    "invention": {"note": lambda row: row["note"] or "on time"},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_systematic_fault_is_never_excused(tmp_path, fault):
    gold = {"a": table(random.Random(fault).randrange(9))}
    assert found(suggest(tmp_path, gold, changed(gold, **FAULTS[fault]))) == {}


def test_two_confused_names_stay_wrong_in_a_table_that_is_otherwise_right(tmp_path):
    names = STATES | {"MI": "Mississippi", "MS": "Michigan"}
    result = suggest(tmp_path, GOLD, changed(GOLD, state=lambda row: names[row["state"]]))
    assert set(dict(found(result)["state", "aliases"])) == {"AL", "AK", "IN", "OH", "TX"}


def test_yes_is_no_alias_of_false(tmp_path):
    assert found(suggest(tmp_path, column(["Y", "N"] * 9), column([False, True] * 9))) == {}


def test_a_column_of_names_is_no_alias_of_the_column_of_codes(tmp_path):
    gold = changed(GOLD, name=lambda row: STATES[row["state"]])
    pred = changed(gold, state=lambda row: row["name"], name=lambda row: row["state"])
    assert found(suggest(tmp_path, gold, pred)) == {}


@pytest.mark.parametrize(
    ("gold", "pred", "elsewhere"),
    [
        (["11", "25", "37"], ["Unit 11", "Unit 25", "Unit 37"], ["unit 25"]),
        (["OH"] * 9, ["Ohio"] * 9, ["OHIO"]),
        ([None] * 6, ["N/A"] * 6, ["n/a"]),
        ([None] * 6, [0] * 6, ["0.00"]),
        (["N/A"] * 6, [None] * 6, [None]),
        ([n + 0.234 for n in range(1, 7)], [n + 0.23 for n in range(1, 7)], [1.237]),
        (
            ["03/04/2024", "05/06/2024", "01/02/2024"],
            ["2024-04-03", "2024-06-05", "2024-02-01"],
            ["2024-04-03"],
        ),
        (
            ["03/04/2024", "05/06/2024", "01/02/2024"],
            ["2024-04-03", "2024-06-05", "2024-02-01"],
            ["01/25/2024"],
        ),
    ],
)
def test_gold_in_another_document_forbids_a_rule_even_if_it_is_not_selected(tmp_path, gold, pred, elsewhere):
    assert found(suggest(tmp_path / "alone", column(gold), column(pred)))
    both = column(gold) | {"b": column(elsewhere)["a"]}
    assert found(suggest(tmp_path / "both", both, column(pred), limit=1)) == {}


def test_rules_are_checked_together_and_with_those_in_force(tmp_path):
    numbers = ["11", "25", "37", "48"]
    gold = column([*numbers, "Unit Van 11"])
    systems = [column([f"{word} {each}" for each in numbers]) for word in ("Unit", "Van")]
    assert len(found(suggest(tmp_path / "two", gold, *systems))["v", "strip"]) == 1
    rules = {"fields": {"[*].v": {"tolerance": 1}}}
    assert found(suggest(tmp_path / "near", column([*numbers, "Unit 12"]), systems[0], rules=rules)) == {}
    systems = [column([f"{each} {unit}" for each in numbers]) for unit in ("kg", "lb")]
    assert found(suggest(tmp_path / "units", column(numbers), *systems)) == {}


def test_a_member_of_the_enum_is_no_alias(tmp_path):
    schema = {"type": "array", "items": {"properties": {"key": {}, "v": {"enum": ["CO", "Company"]}}}}
    write(tmp_path / "data" / "schemas", {"a": schema})
    assert found(suggest(tmp_path, column(["CO"] * 9), column(["Company"] * 9))) == {}


def corrupted(value, others, rng):
    if rng.random() < 0.3:
        return rng.choice([None, *others])
    if isinstance(value, float):
        return rng.choice([-value, value * 10, value + rng.gauss(0, 0.01), round(value + rng.gauss(0, 1), 2)])
    text, letter = value or "word", rng.choice("abcdexyz0123456789")
    at = rng.randrange(len(text))
    word = "".join(rng.choices("abcdefghilmnost", k=rng.randrange(2, 9)))
    edits = [text[:at] + letter + text[at + 1 :], text[:at], text + letter, f"{text} {word}", text[0] + word]
    return rng.choice(edits)


def noisy(gold, rate, rng):
    def change(key):
        others = [row[key] for rows in gold.values() for row in rows]
        return lambda row: corrupted(row[key], others, rng) if rng.random() < rate else row[key]

    return changed(gold, **{key: change(key) for key in table(0, 1)[0]})


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 90))]
)
def test_random_errors_suggest_nothing(tmp_path, seed):
    rng = random.Random(seed)
    count, size = rng.choice([(1, 300), (4, 30), (25, 2)])
    gold = {f"d{n}": table(seed + n, size) for n in range(count)}
    assert (
        found(suggest(tmp_path, gold, noisy(gold, 0.05, rng), noisy(gold, rng.uniform(0.1, 0.7), rng))) == {}
    )


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 40))]
)
def test_no_two_gold_values_match_under_the_file(tmp_path, seed):
    rng = random.Random(seed)
    traps = ["Unit 11", "Ohio", "N/A", "Unit OH", "Unit N/A", 2.232, "Unit 2.233", "texas", "-"]
    values = ["11", "25", "37", "OH", "TX", None, *(n + 0.234 for n in range(1, 6))]
    gold = column(values * 8) | {"b": column(rng.sample(traps, 2))["a"]}
    systems = [
        changed(gold, v=lambda row: row["v"] and f"Unit {row['v']}"),
        changed(gold, v=lambda row: {**STATES, None: "N/A"}.get(row["v"], row["v"])),
        changed(gold, v=lambda row: round(row["v"], 2) if isinstance(row["v"], float) else row["v"]),
    ]
    assert suggest(tmp_path, gold, *systems).rules
    rules = goldleaf.load_rules(tmp_path / "new.toml")
    for first, second in combinations({row["v"] for rows in gold.values() for row in rows}, 2):
        assert goldleaf.score([{"k": 1, "v": first}], [{"k": 1, "v": second}], rules=rules).accuracy < 1


def test_the_rules_in_force_are_kept_with_their_code(tmp_path):
    own = tmp_path / "own"
    own.mkdir()
    (own / "mine.py").write_text("def same(value): return value\ndef no(gold, pred): return False\n")
    (own / "rules.toml").write_text(
        'ignore_accents = true\n[fields]\n"[*].unit" = { strip = ["Van "], weight = 3 }\n'
        '"[*].*" = { weight = 2 }\n"[*].note" = { normalize = "mine.py:same", judge = "mine.py:no" }\n'
    )
    result = suggest(tmp_path, GOLD, UNITS, rules=own / "rules.toml")
    old, new = (goldleaf.load_rules(path) for path in (own / "rules.toml", tmp_path / "new.toml"))
    assert result.after[0].signature.startswith(new.signature)
    assert new.signature.startswith(old.signature.partition("+answers")[0])
    assert (new.at((None, "unit")).strip, new.at((None, "unit")).weight) == (("Unit ", "Van "), 2)
    assert tomllib.loads((tmp_path / "new.toml").read_text())["answers"] == "own/rules.answers.jsonl"
    with pytest.raises(GoldleafError, match="cannot hold the function"):
        suggest(tmp_path / "callable", GOLD, UNITS, rules={"normalize": str})


def test_users_text_stays_text(tmp_path):
    key, text = 'a"\\\n[x]\x7f.*', '\nignore = true\r\x1b[2J\u2028"\\ \ud800'
    gold = {"a": [{"n": n, key: f"{n}{text}"} for n in range(5)]}
    result = suggest(tmp_path, gold, changed(gold, **{key: lambda row: f"Unit {row[key]}"}))
    content = (tmp_path / "new.toml").read_text(encoding="utf-8")
    assert content.replace("\n", "").isprintable()
    assert tomllib.loads(content) == {
        "base": "standard",
        "fields": {result.rules[0].field: {"strip": ["Unit "]}},
    }
    assert goldleaf.grade(tmp_path / "system0", tmp_path / "data", tmp_path / "new.toml").accuracy == 1


def test_only_unedited_suggestions_are_replaced(tmp_path):
    suggest(tmp_path, GOLD, UNITS)
    file, arguments = tmp_path / "new.toml", (tmp_path / "system0", tmp_path / "data")
    first = file.read_text()
    goldleaf.fields(*arguments, suggest=file)
    assert file.read_text() == first
    for text in first.replace("Unit ", "Van "), first + "# Mine.\n", 'base = "omni"\n':
        file.write_text(text)
        with pytest.raises(GoldleafError, match="already exists"):
            goldleaf.fields(*arguments, suggest=file)
        assert file.read_text() == text
    for inside in tmp_path / "data" / "rules.toml", tmp_path / "system0" / "rules.toml":
        with pytest.raises(GoldleafError):
            goldleaf.fields(*arguments, suggest=inside)
        assert not inside.exists()


def test_predictions_in_memory_may_be_one_system_or_several(tmp_path):
    data = write(tmp_path / "data" / "gold", GOLD).parent
    for systems, count in (UNITS, 1), ({"one": UNITS, "two": GOLD}, 2):
        [rule] = goldleaf.fields(systems, data, suggest=tmp_path / "new.toml").suggestions.rules
        assert len(rule.points) == count


def test_the_command_takes_several_systems(tmp_path, cli):
    write(tmp_path / "data" / "gold", GOLD), write(tmp_path / "a", UNITS), write(tmp_path / "b", GOLD)
    printed = cli(
        "fields", "a", "b", "--dataset", "data", "--suggest", "new.toml", "--json", cwd=tmp_path
    ).json
    assert [(each["field"], each["value"]) for each in printed["suggestions"]] == [("[*].unit", ["Unit "])]
    assert [each["points"] > 0 for each in printed["systems"]] == [True, False]


def test_rules_that_are_measured_in_one_grading_gain_what_each_does_alone(tmp_path):
    rng = random.Random(0)
    gold, system = {}, {}
    for number in range(8):
        names = rng.sample("abcdef", 2)
        rows = [
            {"key": f"row {n}"} | {name: str(1000 + 37 * n) for name in names} for n in range(12 + number)
        ]
        gold[f"d{number}"] = {"rows": rows}
        system[f"d{number}"] = {"rows": [row | {name: f"Unit {row[name]}" for name in names} for row in rows]}
    found = suggest(tmp_path, gold, system)
    assert len(found.rules) > 3
    for each in found.rules:
        rules = {"fields": {each.field: {each.setting: list(each.value)}}}
        alone = goldleaf.grade(system, gold, rules).accuracy
        assert each.points == {"system0": 100 * (alone - found.before[0].accuracy)}
    assert found.after[0].accuracy == 1


def test_the_result_has_the_first_systems_ranking(tmp_path):
    gold = {"a": {"total": 1, "payee": "Acme"}}
    result = goldleaf.fields(
        [{"a": {"total": 2, "payee": "Acme"}}, gold], gold, suggest=tmp_path / "new.toml"
    )
    assert (result.ranking.losses[0].field, result.ranking.losses[0].points) == ("total", 50)
