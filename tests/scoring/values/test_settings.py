import random
from fractions import Fraction

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from goldleaf.scoring.values import near
from goldleaf.scoring.values.keys import Keys
from tests.scoring.values.verdicts import field, matches


@pytest.mark.parametrize(
    ("settings", "same", "different"),
    [
        ({"read_as": "exact"}, [("a b", "a b"), (5, 5.0), (5, "5")], [("a", "A"), ("a", "a "), ("5.0", "5")]),
        ({"read_as": "text"}, [("A-1", "a 1"), (1.5, "1.5")], [("1.10", "1.1"), (5, "$5"), (True, "yes")]),
        ({"read_as": "text"}, [("3/31/24", "3 / 31 / 24")], [("2024-03-31", "3/31/24")]),
        ({"read_as": "number"}, [("007", "7"), ("1E3", "1000"), ("n/a", "NA")], [("2024-03-31", "3/31/24")]),
        (
            {"read_as": "date"},
            [("20240331", "31 Mar 2024"), (20240331, "31.3.24")],
            [("20240331", "1 Apr 2024")],
        ),
        ({"date_order": "dmy"}, [("2014-05-04", "04/05/2014")], [("2014-04-05", "04/05/2014")]),
        ({"date_order": "mdy"}, [("2014-05-24", "24/05/2014")], [("2014-05-04", "04/05/2014")]),
        ({"decimal_mark": ","}, [(1234, "1.234"), (1.234, "1,234"), (1.5, "1.5")], [(1234, "1,234")]),
        ({"ignore_accents": True}, [("Año", "ano"), ("Łódź", "LODZ")], [("ไม่", "ไม"), ("\u0301", "\u0300")]),
        ({"tolerance": 0.01}, [(1, 1.01), (1.01, "1.00"), (-0.005, 0.005)], [(1, 1.0100001), ("$1", "€1")]),
        ({"tolerance": 1}, [(10**400, 10**400 + 1), ("$5", 6)], [(10**30, 10**30 + 2), (True, 1), (1, "a")]),
        ({"relative_tolerance": 0.1}, [(100, 110), (-100, -90), (0.3, 0.33)], [(90, 100), (0, 1e-9)]),
        ({"tolerance": 1, "relative_tolerance": 0.1}, [(0, 1), (100, 110)], [(10, 11.5)]),
        ({"similarity": 0.8}, [("Smith", "SMYTH."), ("415-555-0142", "4155550143")], [("Anna", "Anne")]),
        ({"similarity": 0.1}, [], [(1234567, 1234568), ("12.50", "12.51"), ("2024-03-31", "2024-03-30")]),
        ({"similarity": 0.1}, [], [(True, False)]),
        ({"similarity": 0.8, "read_as": "text"}, [("60400", "60401")], []),
    ],
)
def test_each_setting(settings, same, different):
    assert [pair for pair in same if not matches(*pair, **settings)] == []
    assert [pair for pair in different if matches(*pair, **settings)] == []


def near_values(gold, pred, **settings):
    values, keys = field(gold, pred, **settings), Keys("standard", list)
    ids = keys.ids(values)
    by_id = dict(zip(ids.tolist(), gold + pred, strict=True))
    return sorted((by_id[g], by_id[p]) for g, p in zip(*keys.near(values, ids), strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_near_numbers_against_exact_arithmetic(seed, monkeypatch):
    monkeypatch.setattr(near, "_BLOCK_CELLS", 50)
    rng = random.Random(seed)
    gold, pred = ([rng.randrange(-60, 60) / 100 for _ in range(40)] for _ in range(2))
    absolute, relative = rng.choice(["0", "0.01", "0.07"]), rng.choice(["0", "0.1", "0.25", "2"])
    expected = {
        (g, p)
        for g, a in ((g, Fraction(str(g))) for g in gold)
        for p in pred
        if 0 < abs(a - Fraction(str(p))) <= max(Fraction(absolute), abs(a) * Fraction(relative))
    }
    assert near_values(gold, pred, tolerance=float(absolute), relative_tolerance=float(relative)) == sorted(
        expected
    )


@pytest.mark.parametrize("least", ["0", "0.5", "0.6", "0.7", "0.8", "0.9", "1"])
def test_near_texts_against_every_pair(least, monkeypatch):
    monkeypatch.setattr(near, "_BLOCK_CELLS", 200)
    rng = random.Random(least)
    gold, pred = (["".join(rng.choices("ab", k=rng.randrange(1, 11))) for _ in range(60)] for _ in range(2))
    expected = {
        (g, p)
        for g in gold
        for p in pred
        if g != p and 1 - Fraction(Levenshtein.distance(g, p), max(len(g), len(p))) >= Fraction(least)
    }
    assert near_values(gold, pred, similarity=float(least)) == sorted(expected)


def test_the_search_stops_past_the_limit(monkeypatch):
    monkeypatch.setattr(near, "_BLOCK_CELLS", 100)
    monkeypatch.setattr(near, "MAX_NEAR_VALUES", 500)
    assert 500 < len(near_values(list(range(100)), list(range(100)), tolerance=1000)) <= 600


RULES = [
    {"tolerance": 0.02},
    {"relative_tolerance": 0.1},
    {"relative_tolerance": 2},
    {"similarity": 0.7},
    {"similarity": 0.6, "read_as": "text"},
    {"words": 0.5},
    {"tolerance": 1, "similarity": 0.8, "words": 0.6},
]


@pytest.mark.parametrize("settings", RULES, ids=str)
def test_a_matcher_passes_the_listed_pairs_and_their_buckets_meet(settings):
    rng = random.Random(str(settings))

    def value():
        number = rng.randrange(-40, 200) / 100
        text = " ".join(rng.choices(["ab", "ba", "abb", "é", "7", "a b"], k=rng.randint(1, 6)))
        return rng.choice([number, number, f"€{number}", f"{number}%", text, text, text, None, True, 1e300])

    values, keys = (
        field(*([value() for _ in range(150)] for _ in range(2)), **settings),
        Keys("standard", list),
    )
    ids, matcher = keys.ids(values), keys.matcher(values)
    gold, pred = np.unique(ids[:150]), np.unique(ids[150:])
    rows, columns = matcher.match(gold[:, None], pred[None]).nonzero()
    assert (
        {*zip(gold[rows], pred[columns], strict=True)}
        == {*zip(*keys.near(values, ids), strict=True)}
        != set()
    )
    reached = {*zip(*matcher.buckets_reached(gold), strict=True)}
    assert {*zip(rows, matcher.bucket_of(pred[columns]), strict=True)} <= reached


@pytest.mark.parametrize("settings", [{"words": 0.5}, {"words": 0.5, "similarity": 0.7}])
def test_a_matcher_finds_the_listed_matches_within_its_buckets(settings):
    words = ["oak", "elm", "7", "oak7", "8", "elm8", "red"]  # "oak 7" and "oak7" have one key.
    for seed in range(40):
        rng = random.Random(seed)
        gold, pred = ([" ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in range(25)] for _ in "gp")
        values, keys = field(gold, pred, **settings), Keys("standard", list)
        ids, matcher = keys.ids(values), keys.matcher(values)
        ours, theirs = np.unique(ids[:25]), np.unique(ids[25:])
        rows, columns = matcher.match(ours[:, None], theirs[None]).nonzero()
        matches = set(zip(ours[rows], theirs[columns], strict=True))
        assert matches == set(zip(*keys.near(values, ids), strict=True)), seed
        for first, second in matches | {(each, each) for each in set(ours) & set(theirs)}:
            assert matcher.bucket_of(second) in matcher.buckets_reached(np.array([first]))[1], seed
