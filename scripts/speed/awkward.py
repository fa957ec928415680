"""Seeded tables whose shape or rules make pairing hard. Each is timed against `plain`, which has neither."""

from collections.abc import Callable
from datetime import date, timedelta
from random import Random
from typing import Any

Row = dict[str, Any]
Case = tuple[Any, Any, str | None]
"""A prediction, its gold, and the text of a rules file if the shape has one."""
Rows = Callable[[Random, int], list[Row]]
Errors = Callable[[Random, list[Row]], list[Row]]

_TOLERANCE = '"**.amount" = { tolerance = 0.01 }'
_RELATIVE = '"**.amount" = { relative_tolerance = 0.01 }'
_SIMILAR = '"**.text" = { similarity = 0.8 }'
_WORDS = '"**.text" = { words = 0.6 }'
_SEQUENCE = 'rows = { order = "sequence" }'
_SYLLABLES = [first + vowel + last for first in "bdgkmprt" for vowel in "aeo" for last in ("", "l", "n")]


def _text(rng: Random, words: int) -> str:
    return " ".join("".join(rng.choices(_SYLLABLES, k=3)).capitalize() for _ in range(words))


def _day(rng: Random) -> str:
    return (date(2025, 1, 1) + timedelta(rng.randrange(365))).isoformat()


def _entry(rng: Random) -> Row:
    return {
        "date": _day(rng),
        "text": _text(rng, 3),
        "amount": rng.randrange(100, 50_000) / 100,
        "quantity": rng.randrange(1, 10),
        "unit": "EUR",
    }


def _ledger(rng: Random, size: int) -> list[Row]:
    return [_entry(rng) for _ in range(size)]


def _templated(rng: Random, size: int) -> list[Row]:
    """Texts that differ only in a serial number, so that any two are similar."""
    return [_entry(rng) | {"text": f"Standing order ref SO-2025-{n:06}"} for n in range(size)]


def _clauses(rng: Random, size: int) -> list[Row]:
    """One text in ten is a paragraph."""
    return [_entry(rng) | {"text": _text(rng, 3 if rng.random() < 0.9 else 60)} for _ in range(size)]


def _price_list(rng: Random, size: int) -> list[Row]:
    """Nothing but a text and an amount."""
    return [{key: row[key] for key in ("text", "amount")} for row in _ledger(rng, size)]


def _till_roll(rng: Random, size: int) -> list[Row]:
    """Two hundred products sold over and over, so that many rows are identical."""
    products = _price_list(rng, 200)
    return [rng.choice(products) | {"quantity": rng.randrange(1, 4), "unit": "EUR"} for _ in range(size)]


def _tagged(rng: Random, size: int) -> list[Row]:
    return [_entry(rng) | {"tags": rng.sample("uvwxyz", 2)} for _ in range(size)]


def _invoices(rng: Random, size: int) -> list[Row]:
    """`size` lines in all, four to an invoice."""
    return [{"number": f"N{n:07}", "lines": _ledger(rng, 4)} for n in range(size // 4)]


def _pages(rng: Random, size: int) -> list[Row]:
    """`size` lines in all, a hundred to a page."""
    return [{"page": n + 1, "lines": _ledger(rng, 100)} for n in range(size // 100)]


def _one_account(rng: Random, size: int) -> list[Row]:
    return [{"account": "Main", "lines": _ledger(rng, size)}]


def _rosters(rng: Random, size: int) -> list[Row]:
    """Rows without an id, which only their children tell apart. The children have few distinct values."""

    def duty() -> Row:
        return {"day": rng.randrange(1, 6), "hours": rng.choice([5, 7, 9]), "night": rng.random() < 0.5}

    return [{"ward": rng.choice("NESW"), "duties": [duty() for _ in range(5)]} for _ in range(size)]


def _own_keys(rng: Random, size: int) -> list[Row]:
    """Open maps of arrays, with keys that no other row has."""
    return [
        {"quantity": n, "readings": {f"meter {n}{side}": rng.choices(range(90), k=2) for side in "ab"}}
        for n in range(size)
    ]


_SLIPS: dict[str, tuple[float, Callable[[Random, Any], Any]]] = {
    "amount": (0.05, lambda rng, amount: round(amount + 0.01, 2)),
    "text": (0.05, lambda rng, text: text[:-1] + "q"),
    "hours": (0.1, lambda rng, hours: rng.choice([5, 7, 9])),
}


def _slipped(rng: Random, rows: list[Row], lost: float = 0.02) -> list[Row]:
    """A good extractor's copy: a few values are slightly off, and a few rows are lost."""

    def copy(key: str, value: Any) -> Any:
        if key in ("lines", "duties"):
            return _slipped(rng, value, lost if key == "lines" else 0)
        return _SLIPS[key][1](rng, value) if key in _SLIPS and rng.random() < _SLIPS[key][0] else value

    kept = [row for row in rows if len(rows) == 1 or rng.random() >= lost]
    return [{key: copy(key, value) for key, value in row.items()} for row in kept]


def _misnumbered(rng: Random, rows: list[Row]) -> list[Row]:
    return [row | {"quantity": -1} if rng.random() < 0.1 else row for row in rows]


def _wrong_columns(rng: Random, rows: list[Row]) -> list[Row]:
    """Every amount has the wrong sign and every text is cut short, so no value identifies a row."""
    return [row | {"amount": -row["amount"], "text": row["text"][:8]} for row in rows]


def _doubled(rng: Random, rows: list[Row]) -> list[Row]:
    return _slipped(rng, rows) * 2


def _with_invented(rng: Random, rows: list[Row]) -> list[Row]:
    return _slipped(rng, rows) + _ledger(rng, len(rows) // 50)


def _moved_block(rng: Random, rows: list[Row]) -> list[Row]:
    """The second tenth of the rows comes last, as when pages are read out of order."""
    rows, tenth = _slipped(rng, rows), len(rows) // 10
    return rows[:tenth] + rows[2 * tenth :] + rows[tenth : 2 * tenth]


def _truncated(rng: Random, rows: list[Row]) -> list[Row]:
    return _slipped(rng, rows[: len(rows) // 2])


def _stuck(rng: Random, rows: list[Row]) -> list[Row]:
    """Half of the rows, and then the next one over and over."""
    half = len(rows) // 2
    return _slipped(rng, rows[:half]) + rows[half : half + 1] * half


def _toml(rules: tuple[str, ...]) -> str | None:
    return "\n".join(["[fields]", *rules, ""]) if rules else None


def _shape(rows: Rows, *rules: str, errors: Errors = _slipped) -> Callable[[Random, int], Case]:
    def make(rng: Random, size: int) -> Case:
        gold = rows(rng, size)
        return {"rows": errors(rng, gold)}, {"rows": gold}, _toml(rules)

    return make


def _looping(*rules: str) -> Callable[[Random, int], Case]:
    """A short table, of which a language model repeats one row, with its children, `size` times."""

    def make(rng: Random, size: int) -> Case:
        gold = [
            _entry(rng) | {"parts": [{"bin": rng.choice("PQRST"), "count": rng.randrange(5)} for _ in "1234"]}
            for _ in range(200)
        ]
        return {"rows": _slipped(rng, gold[:100]) + gold[100:101] * size}, {"rows": gold}, _toml(rules)

    return make


AWKWARD: dict[str, Callable[[Random, int], Case]] = {
    "plain": _shape(_ledger),
    "tolerance": _shape(_ledger, _TOLERANCE),
    "relative": _shape(_ledger, _RELATIVE),
    "similar": _shape(_ledger, _SIMILAR),
    "templated": _shape(_templated, _SIMILAR),
    "sequence": _shape(_ledger, _SEQUENCE),
    "own-keys": _shape(_own_keys, errors=_misnumbered),
    "looping": _looping(),
    "timesheets": _shape(_rosters),
    "words": _shape(_ledger, _WORDS),
    "wrong-columns": _shape(_ledger, errors=_wrong_columns),
    "doubled": _shape(_ledger, errors=_doubled),
    "two-rules": _shape(_ledger, _SIMILAR, _RELATIVE),
    "price-list": _shape(_price_list, _SIMILAR, _RELATIVE),
    "till-roll": _shape(_till_roll, _SIMILAR, _RELATIVE),
    "invented-similar": _shape(_ledger, _SIMILAR, errors=_with_invented),
    "tagged-similar": _shape(_tagged, _SIMILAR),
    "clauses": _shape(_clauses, _SIMILAR),
    "invoice-lines": _shape(_invoices, _SIMILAR, _RELATIVE),
    "pages": _shape(_pages, _SIMILAR),
    "one-account": _shape(_one_account, _SIMILAR),
    "sequence-moved": _shape(_ledger, _SEQUENCE, errors=_moved_block),
    "sequence-truncated": _shape(_ledger, _SEQUENCE, errors=_truncated),
    "sequence-stuck": _shape(_ledger, _SEQUENCE, errors=_stuck),
    "sequence-looping": _looping(_SEQUENCE),
    "sequence-nested": _shape(_invoices, _SEQUENCE),
    "sequence-similar": _shape(_ledger, _SEQUENCE, _SIMILAR),
}
