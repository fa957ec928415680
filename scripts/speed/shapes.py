"""Seeded documents of each shape that the benchmark times, with predictions that err as extractors do."""

import string
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from random import Random
from typing import Any

Pair = tuple[Any, Any]
"""A prediction and its gold."""


def _word(rng: Random, length: int) -> str:
    return "".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(length)).capitalize()


_FIELDS: dict[str, Callable[[Random], Any]] = {
    "reference": lambda rng: f"{rng.choice(string.ascii_uppercase)}X{rng.randrange(10**6, 10**8)}",
    "payee": lambda rng: f"{_word(rng, 2)} {_word(rng, 3)}",
    "total": lambda rng: round(10 ** rng.uniform(0.5, 5), 2),
    "posted": lambda rng: (date(2021, 1, 1) + timedelta(rng.randrange(1800))).isoformat(),
    "region": lambda rng: rng.choice(["north", "south", "east", "west", "coast", "hills", "isles", "metro"]),
    "unit": lambda rng: "EUR",
    "count": lambda rng: 1 + int(rng.random() ** 2 * 40),
    "town": lambda rng: _word(rng, 1) + rng.choice(["ton", "by", "ford", "wick", "ham", "field", "mouth"]),
    "memo": lambda rng: " ".join(_word(rng, 3) for _ in range(4)) if rng.random() < 0.3 else None,
    "address": lambda rng: f"{rng.randrange(1, 3000)} {_word(rng, 3)} Road",
    "paid": lambda rng: rng.random() < 0.7,
    "discount": lambda rng: rng.randrange(200) / 10,
}
_USUAL = list(_FIELDS)[:8]


def _record(rng: Random, kinds: Sequence[str]) -> dict[str, Any]:
    return {f"{kind}_{number}": _FIELDS[kind](rng) for number, kind in enumerate(kinds)}


def extracted(rng: Random, gold: Any, error: float) -> Any:
    """Gold with about `error` of its values wrong, some respelt, and rows lost, doubled and shuffled."""
    if isinstance(gold, dict):
        return {key: extracted(rng, value, error) for key, value in gold.items()}
    if isinstance(gold, list):
        items = [extracted(rng, item, error) for item in gold if rng.random() > error / 2]
        items += [extracted(rng, item, 0.5) for item in gold if rng.random() < error / 4]
        return rng.sample(items, len(items)) if rng.random() < 0.5 else items
    if gold is None or rng.random() < error / 3:
        return None
    if rng.random() < 2 * error / 3:
        return not gold if isinstance(gold, bool) else gold + ("w" if isinstance(gold, str) else 7)
    if rng.random() > 0.15 or isinstance(gold, int):
        return gold
    if isinstance(gold, float):
        return f"{gold:,.2f}"
    return _dated(gold, "%B %d, %Y") or gold.upper()


def _dated(text: str, style: str) -> str | None:
    """An ISO date in another style. It is None for any other text."""
    try:
        return date.fromisoformat(text).strftime(style) if text[4:8:3] == "--" else None
    except ValueError:
        return None


def _table(kinds: Sequence[str], error: float = 0.04) -> Callable[[Random, int], Pair]:
    def make(rng: Random, size: int) -> Pair:
        gold = {"rows": [_record(rng, kinds) for _ in range(size)]}
        return extracted(rng, gold, error), gold

    return make


def _shifted(rng: Random, size: int) -> Pair:
    rows = [_record(rng, _USUAL) for _ in range(size)]
    slipped = [row | {key: rows[n - 1][key] for key in ("payee_1", "total_2")} for n, row in enumerate(rows)]
    return extracted(rng, {"rows": slipped}, 0.02), {"rows": rows}


def _unrelated(rng: Random, size: int) -> Pair:
    return _table(_USUAL)(rng, size)[1], _table(_USUAL)(rng, size)[1]


def _made_by(gold_of: Callable[[Random, int], Any]) -> Callable[[Random, int], Pair]:
    return lambda rng, size: (extracted(rng, gold := gold_of(rng, size), 0.04), gold)


def _order(rng: Random) -> dict[str, Any]:
    parcels = [
        _record(rng, ["town", "total", "count"]) | {"zones": [_FIELDS["region"](rng)] * rng.randint(0, 1)}
        for _ in range(rng.randint(1, 5))
    ]
    return _record(rng, ["reference", "payee", "posted", "unit"]) | {"parcels": parcels}


def _as_printed(kinds: Sequence[str], number_format: str, date_format: str) -> Callable[[Random, int], Pair]:
    """A table whose extractor copies each cell as the page prints it, so that every value is a string."""

    def cell(rng: Random, value: Any) -> Any:
        if value is None or rng.random() < 0.01:
            return extracted(rng, value, 1)
        if isinstance(value, str):
            return _dated(value, date_format) or value
        return number_format.format(value) if isinstance(value, float) else str(value)

    def make(rng: Random, size: int) -> Pair:
        rows = [_record(rng, kinds) for _ in range(size)]
        read = [{key: cell(rng, row[key]) for key in sorted(row)} for row in rows if rng.random() > 0.005]
        return {"rows": read}, {"rows": rows}

    return make


SHAPES: dict[str, Callable[[Random, int], Pair]] = {
    "form": _made_by(lambda rng, size: _record(rng, rng.choices(list(_FIELDS), k=size))),
    "table": _table(_USUAL),
    "wide": _table([*_FIELDS, *_USUAL[:4]]),
    "register": _table([*_USUAL[:4], "town", "address", "memo", *_USUAL[:3]]),
    "noisy": _table(_USUAL, error=0.35),
    "repetitive": _table(["region", "unit", "count", "paid", "region"]),
    "shifted": _shifted,
    "unrelated": _unrelated,
    "nested": _made_by(lambda rng, size: {"orders": [_order(rng) for _ in range(size)]}),
    "matrix": _made_by(lambda rng, size: {"grid": [rng.choices(range(5000), k=8) for _ in range(size)]}),
    "scalars": _made_by(lambda rng, size: {"payees": [_FIELDS["payee"](rng) for _ in range(size)]}),
    "statement": _as_printed(
        ["posted", "reference", "payee", "memo", "total", "total"], "{:,.2f}", "%m/%d/%Y"
    ),
    "claims": _as_printed(
        ["reference", "posted", "posted", "payee", "region", "total", "total", "total"],
        "${:,.2f}",
        "%d %b %Y",
    ),
    "readings": _as_printed(["reference", "posted", "town", "count", "discount", "total"], "{}", "%Y-%m-%d"),
}


def receipt(rng: Random, rows: int) -> Any:
    """The gold of a document with eight fields, and this many lines of three."""
    lines = [_record(rng, ["payee", "count", "total"]) for _ in range(rows)]
    return _record(rng, _USUAL) | {"lines": lines}


def corpus_sizes(rng: Random) -> list[tuple[str, int]]:
    """620 documents with about 3 million values, which is the size of OmniExtractBench."""
    mix = {
        "form": (290, 150),
        "table": (220, 2500),
        "wide": (24, 12_000),
        "nested": (48, 300),
        "repetitive": (10, 3000),
        "noisy": (8, 4000),
        "shifted": (4, 3000),
        "matrix": (5, 150),
        "scalars": (8, 1200),
    }
    sizes = [(s, 5 + int(most * rng.random() ** 3)) for s, (count, most) in mix.items() for _ in range(count)]
    return [("register", 26_725), ("register", 19_486), ("register", 18_494), *sizes]
