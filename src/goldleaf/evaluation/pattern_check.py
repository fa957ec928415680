"""Checks that each pattern of the rules fits a field of the data set, without listing all of its fields."""

from contextlib import suppress
from itertools import islice
from typing import Any

from goldleaf.common.errors import GoldleafError
from goldleaf.datasets.dataset import Dataset
from goldleaf.datasets.document import Loaded
from goldleaf.evaluation.known_schemas import known_schema
from goldleaf.scoring.rules import Rules
from goldleaf.scoring.schema.schemas import schema_fields, value_fields

_SAMPLED = 200
"""How many of an array's items, or of an object's members, are looked at first."""
_SAMPLED_LEVELS = 6


def fields_of(loaded: Loaded) -> list[str]:
    """The fields that a document's gold holds or its schema declares."""
    return [*value_fields(loaded.gold), *_declared(loaded)]


def _declared(loaded: Loaded) -> list[str]:
    return [] if loaded.schema is None else known_schema(loaded.schema).once(schema_fields)


class FieldSampler:
    """Gives a worker's documents' fields, until they have shown that every pattern fits."""

    def __init__(self, rules: Rules) -> None:
        self._unfitted = rules.unfitted(())
        self._given: set[str] = set()

    def new_fields(self, loaded: Loaded) -> list[str]:
        if not self._unfitted.patterns:
            return []
        new = {*value_fields(_sample(loaded.gold, _SAMPLED_LEVELS)), *_declared(loaded)} - self._given
        if new:
            self._given |= new
            self._unfitted = self._unfitted.unfitted(new)
        return list(new)


def _sample(value: Any, levels: int) -> Any:
    if levels and type(value) is list:
        return [_sample(item, levels - 1) for item in value[:_SAMPLED]]
    if levels and type(value) is dict:
        return {key: _sample(member, levels - 1) for key, member in islice(value.items(), _SAMPLED)}
    return value


def check_patterns(rules: Rules, dataset: Dataset, sampled: set[str]) -> None:
    """Refuse a pattern that fits no field of any document, selected or not. `sampled` has some fields."""
    unfitted, fields = rules.unfitted(sampled), set(sampled)
    for document in dataset.listing:
        if not unfitted.patterns:
            return
        with suppress(GoldleafError):
            if new := set(fields_of(document.load())) - fields:
                fields |= new
                unfitted = unfitted.unfitted(new)
    unfitted.check_patterns(fields)
