"""ExtractBench's field rules, of which goldleaf uses one part: the other accepted readings of a value."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from goldleaf.datasets.sources import Source, parsed, value_of
from goldleaf.errors import GoldleafError
from goldleaf.scoring.paths import parse_path


@dataclass(frozen=True, slots=True)
class Evidence:
    """Reading it gives, by gold path, the values in a record's rules that differ from its gold."""

    record: Source
    gold_key: str
    rules_key: str

    def read(self) -> dict[str, list[Any]]:
        record = value_of(self.record)
        gold = parsed(record[self.gold_key], self.record)
        readings: dict[str, list[Any]] = {}
        try:
            for path, value in _listed(parsed(record[self.rules_key] or {}, self) or {}):
                own = _scalar_at(gold, path)
                if own is not None and value != own and value not in readings.get(path, ()):
                    readings.setdefault(path, []).append(value)
        except (AttributeError, TypeError):
            raise GoldleafError(f"{self} must hold rules, each an object with its evidence.") from None
        return readings

    def __str__(self) -> str:
        return f"'{self.rules_key}' in {self.record}"


def _listed(rules: Any) -> Iterator[tuple[str, Any]]:
    """Rules come as an object by path, or as a list in which each names its path."""
    by_path = rules.items() if isinstance(rules, dict) else ((rule.get("field_path"), rule) for rule in rules)
    for path, rule in by_path:
        for evidence in rule.get("evidence") or ():
            if path and isinstance(value := evidence.get("value"), str | int | float):
                yield path, value


def _scalar_at(value: Any, path: str) -> Any:
    """None where a rule is about a blank, a whole array, or a path that gold does not have."""
    try:
        for step in parse_path(path):
            value = None if isinstance(value, str) else value[step]
    except (GoldleafError, LookupError, TypeError):
        return None
    return None if isinstance(value, dict | list) else value
