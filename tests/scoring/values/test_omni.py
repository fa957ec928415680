import random
import re

import pytest

from goldleaf.scoring.values.keys import Keys
from goldleaf.scoring.values.omni import omni_key
from tests.scoring.values import generated
from tests.scoring.values.verdicts import field, matches, partition

ODDITIES = [
    *["1" * 400, "-" + "1" * 400 + ".5", "[1]" + "1" * 400, "0." + "0" * 200, "1" * 102 + ".5", "9.0e-101"],
    *[
        "(-1.5)",
        "-(1.5)",
        "+-1.5-",
        "5.0--",
        "-$-1.5",
        "1_0.5",
        "+05",
        "-05",
        "a[ 1 ]b",
        "• [a]b",
        "•[1]",
        "a\0",
    ],
    *["2024-03- 1", "March  3, 2024", "٢٠٢٤-03-31", "2024-03-31t9:0", "2024-03-31T09:00Z", "02/29/00"],
    *["2024-03-31T09:00:00z", "2024-03-31T09:00:00.123456+01:00:00", "2024-03-31" + " " * 20 + "09:00"],
]


def reference_keys(reference, values):
    """What the reference makes of each value; None for a blank."""
    document = {str(number): value for number, value in enumerate([*values, "anchor"])}
    schema = {"type": "object", "properties": {name: {} for name in document}}
    verdicts = reference.score(document, document, schema, verdicts=True)["verdicts"]
    keys = {verdict.address[0][1]: verdict.gold_canon for verdict in verdicts}
    return [keys.get(str(number)) for number in range(len(values))]


def as_the_reference_spells(key):
    if not isinstance(key, str):
        return str(int(key)) if key.is_integer() else repr(key)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", key):
        return "#d" + key
    if re.match(r"\d{4}-\d\d-\d\dT", key):
        return "#t" + key + ("" if "." in key else ".000000")
    return key or None


@pytest.mark.parametrize("rounds", [6, pytest.param(400, marks=pytest.mark.slow)])
def test_keys_are_the_references(reference, rounds):
    rng = random.Random(rounds)
    for _ in range(rounds):
        values = [v for v in ODDITIES + [generated.value(rng) for _ in range(1000)] if type(v) is not bool]
        pairs = zip(values, reference_keys(reference, values), strict=True)
        assert [(v, key) for v, key in pairs if as_the_reference_spells(omni_key(v)) != key] == []


def test_a_column_is_keyed_as_its_values_are_one_by_one():
    rng = random.Random(1)
    for _ in range(1000):
        kinds = rng.sample(generated.KINDS, rng.choice((1, 1, 2, 5)))
        gold = [generated.value(rng, kinds) for _ in range(rng.choice((3, 8, 60)))]
        pred = [generated.respelt(rng, value) for value in gold]
        keys = [omni_key(str(value) if type(value) is bool else value) for value in gold + pred]
        ids = Keys("omni", list).ids(field(gold, pred)).tolist()
        assert partition([0, *ids]) == partition(["", *keys]), (gold, pred)


def test_field_settings_apply():
    assert matches("2014-05-04", "04/05/2014", "omni", date_order="dmy")
    assert matches(1234.5, "1.234,50", "omni", decimal_mark=",")
    assert matches("BBB-", "BBB", "omni", decimal_mark=",", date_order="dmy")
    assert matches(-500, "(€500)", "omni", read_as="number")
    assert matches("\u200b", "\u200b ", "omni", read_as="date")
    assert matches(1, "1.01", "omni", tolerance=0.01)
    assert not matches("a", "A", "omni", read_as="exact")
