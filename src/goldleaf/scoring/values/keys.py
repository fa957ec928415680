"""The entry point of value normalisation: keys and ids for a field's values, equal where values match."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from goldleaf.scoring.limits import MAX_NEAR_VALUES
from goldleaf.scoring.paths import Step
from goldleaf.scoring.rule_sets import RULE_SETS
from goldleaf.scoring.rules import NO_RULE, Base, FieldRule
from goldleaf.scoring.values.conventions import Conventions, FieldConventions, Schema, Survey
from goldleaf.scoring.values.interning import (
    Contents,
    Ids,
    Key,
    Reader,
    Reading,
    Values,
    boolean_as_text,
    is_short,
    read_values,
)
from goldleaf.scoring.values.matcher import Matcher
from goldleaf.scoring.values.memo import Memo
from goldleaf.scoring.values.near import is_near, may_be_near, near_pairs
from goldleaf.scoring.values.plain import plain_numbers, plainly_same
from goldleaf.scoring.values.respelling import applied, listed_values, merged, replacements, respelled
from goldleaf.scoring.values.why import why
from goldleaf.scoring.values.words import DECLARED_BOOLEANS
from goldleaf.scoring.verdicts.counts import FABRICATED, MATCHED, MISREAD, NO_VERDICT, UNFOUND

__all__ = ["Keys", "Values", "is_blank", "is_distinctive", "read_keys"]

TRIED_PAIRS = 36
"""Up to this many pairs of values, trying each under a lenient rule is quicker than a search."""
_NUMBERS = int, float


class Keys:
    """The keys of one document. `fields` and `survey` are called only if a value is ambiguous.

    A field's keys are cached, so its lists must not change afterwards. Array fields go through `_read`, and
    fields with one value a side through `verdict` and `same`.
    """

    def __init__(
        self,
        base: Base,
        fields: Callable[[], Iterable[Values]],
        schema: Schema | None = None,
        survey: Survey | None = None,
        memo: Memo | None = None,
    ) -> None:
        self.rule_set, self._memo = RULE_SETS[base], memo
        self._sources = fields, schema, survey
        self.conventions = Conventions(lambda: map(respelled, fields()), schema, survey)
        self._readings: dict[int, tuple[Values, Reading, Reading]] = {}
        """Each also has the reading from before `aliases` and `blank` were applied."""

    def ids(self, values: Values) -> Ids:
        """An id for each value, gold's first: 0 for a blank, equal where keys are, at most their count.

        The array is cached, so it must not be changed.
        """
        return self._read(values).ids

    def of(self, values: Values) -> list[Key]:
        """The key of each value, gold's first."""
        reading = self._read(values)
        return list(map(reading.by_id().__getitem__, reading.ids.tolist()))

    def verdict(self, gold: Any, pred: Any, rule: FieldRule, steps: tuple[Step, ...]) -> int:
        """The verdict code of a field with one value a side. Any value where gold has none is FABRICATED."""
        if rule is not NO_RULE and rule.respells:
            return self._column_verdict(Values([gold], [pred], rule, {type(gold), type(pred)}, steps))
        is_blank = self.rule_set.is_blank
        if gold == pred and type(gold) is type(pred):
            # Most fields end here. Text that starts with a visible ASCII character is never blank.
            is_visible = "!" <= gold < "~" if type(gold) is str else gold is not None
            return MATCHED if is_visible or not is_blank(gold) else NO_VERDICT
        if is_blank(gold):
            return NO_VERDICT if is_blank(pred) else FABRICATED
        if is_blank(pred):
            return UNFOUND
        return MATCHED if self.same(gold, pred, rule, steps) else MISREAD

    def _column_verdict(self, values: Values) -> int:
        """`verdict` without its shortcuts: the two values are read as an array field would be."""
        gold, pred = ids = self._read(values).ids
        if not gold:
            return FABRICATED if pred else NO_VERDICT
        if not pred:
            return UNFOUND
        return (
            MATCHED if gold == pred or (values.rule.tolerant and len(self.near(values, ids)[0])) else MISREAD
        )

    def same(self, gold: Any, pred: Any, rule: FieldRule, steps: tuple[Step, ...] | None = None) -> bool:
        """Whether the two values match, in a field that has only them. Neither may be blank."""
        if type(gold) is type(pred) and gold == pred:
            return True
        if rule is NO_RULE and (is_same := self._shortcut(gold, pred, steps)) is not None:
            return is_same
        if rule is not NO_RULE and (rule.respells or rule.words is not None):
            values = Values([gold], [pred], rule, {type(gold), type(pred)}, steps)
            return self._column_verdict(values) == MATCHED
        pair = boolean_as_text(gold), boolean_as_text(pred)
        texts = [value for value in pair if type(value) is str]
        gold_is_text = type(pair[0]) is str
        field = FieldConventions(
            self.conventions, Values([gold], [pred], rule, {type(gold), type(pred)}, steps)
        )
        reader = self.rule_set.reader(field, Contents(texts, gold_is_text, not gold_is_text))
        keys = reader.keys
        gold_key = keys[0] if gold_is_text else reader.json_number_key(gold)
        pred_key = keys[-1] if type(pair[1]) is str else reader.json_number_key(pred)
        if gold_key == pred_key or not rule.tolerant:
            return gold_key == pred_key
        are_enum_members = field.members >= {gold, pred}
        return is_near(gold_key, pred_key, rule, not gold_is_text) and not are_enum_members

    def _shortcut(self, gold: Any, pred: Any, steps: tuple[Step, ...] | None) -> bool | None:
        """`same` for short numbers and plain strings in a field with no setting. None for other values."""
        if type(pred) is str and self.rule_set.has_shortcuts:
            if type(gold) is str:
                return None if self.conventions.members(steps) else plainly_same(gold, pred)
            if type(gold) in _NUMBERS and (numbers := self._as_numbers([pred], steps)):
                pred = numbers[0]
        if type(gold) in _NUMBERS and type(pred) in _NUMBERS and max(abs(gold), abs(pred)) < 1e15:
            return gold == pred if is_short(gold) and is_short(pred) else None
        return None

    def _as_numbers(self, pred: list[Any], steps: tuple[Step, ...] | None) -> list[Any] | None:
        """Predicted values as `plain_numbers` gives them, where the schema lets them be nothing else."""
        if (numbers := plain_numbers(pred)) is None:
            return None
        is_special = self.conventions.members(steps) or self.conventions.kind(steps) in ("date", "time")
        return None if is_special else numbers

    def near(self, values: Values, ids: Ids) -> tuple[Ids, Ids]:
        """The gold and predicted ids of each pair of different keys that the field's rule lets match.

        The search stops once it has more than MAX_NEAR_VALUES pairs, which the caller must refuse.
        """
        near_gold, near_pred = near_pairs(respelled(values), ids, self._read(values).by_id())
        if len(near_gold) <= MAX_NEAR_VALUES and len(listed := self._member_ids(values)):
            kept = ~(np.isin(near_gold, listed) & np.isin(near_pred, listed))
            return near_gold[kept], near_pred[kept]
        return near_gold, near_pred

    def is_lenient(self, values: Values) -> bool:
        """False if the field's rule surely lets no two of its different keys match."""
        if not values.rule.tolerant or len(values.gold) * len(values.pred) > TRIED_PAIRS:
            return values.rule.tolerant
        reading = self._read(values)
        return may_be_near(respelled(values), reading.ids, reading.by_id())

    def matcher(self, values: Values) -> Matcher:
        """Tests given pairs of ids, and passes those that `near` would list."""
        reading = self._read(values)
        return Matcher(respelled(values), reading.ids, reading.by_id(), self._member_ids(values))

    def _member_ids(self, values: Values) -> Ids:
        """The ids of the values that the schema lists in an enum."""
        members, ids = self.conventions.members(values.steps), self.ids(values)
        return ids[[value in members for value in values.gold + values.pred]] if members else ids[:0]

    def explainer(self, values: Values) -> Callable[[int, int, bool], str]:
        """A function that says why two non-blank values did or did not match, given their indices."""
        everything, reading = values.gold + values.pred, self._read(values)
        keys, id_at, rule = reading.by_id(), reading.ids.item, values.rule
        unmerged, respells = self._readings[id(values.pred)][2], rule.respells
        own_keys, own_id_at = keys if unmerged is reading else unmerged.by_id(), unmerged.ids.item

        def explain(gold: int, pred: int, matched: bool) -> str:
            first, second = everything[gold], everything[pred]
            if respells and id_at(gold) == id_at(pred) and str(first).lower() != str(second).lower():
                aliased = own_id_at(gold) != own_id_at(pred)
                if settings := applied(first, second, rule) + ["aliases"] * aliased:
                    return f"the same under {' and '.join(settings)}"
                return why(first, second, own_keys[own_id_at(gold)], own_keys[own_id_at(pred)], rule, matched)
            return why(first, second, keys[id_at(gold)], keys[id_at(pred)], rule, matched)

        return explain

    def of_ids(self, values: Values, ids: list[int]) -> list[Key]:
        """The keys that have these ids."""
        return self._read(values).keys_of(ids)

    def _read(self, values: Values) -> Reading:
        # The cache entry keeps the list alive, so its id() cannot be reused.
        known = self._readings.get(id(values.pred))
        if known and known[0].rule is values.rule and _same_objects(known[0].gold, values.gold):
            return known[1]
        reading = unmerged = self._read_with(self.conventions, values)
        if values.rule.aliases or values.rule.blank:
            reading = merged(reading, self._replacements(values))
        self._readings[id(values.pred)] = values, reading, unmerged
        return reading

    def _read_with(self, conventions: Conventions, values: Values) -> Reading:
        if values.rule is not NO_RULE:
            values = respelled(values)
        if self.rule_set.has_shortcuts and _has_numbers_as_text(values):
            pred = self._as_numbers(values.pred, values.steps)
            values = values._replace(pred=pred, types=values.types - {str} | {float}) if pred else values

        def reader(contents: Contents) -> Reader:
            return self.rule_set.reader(FieldConventions(conventions, values), contents)

        if self._memo and conventions is self.conventions:
            return self._memo.read(values, conventions, partial(read_values, values, reader))
        return read_values(values, reader)

    def _replacements(self, values: Values) -> dict[Key, Key]:
        """The keys that `aliases` and `blank` replace. No prediction affects how their values are read."""
        found = _text_replacements(self.rule_set.name, values.rule)
        if found is None or self.conventions.members(values.steps):
            gold = [
                value for _, value in dict.fromkeys(zip(map(type, values.gold), values.gold, strict=True))
            ]
            found = self._replacements_beside(values._replace(gold=gold))
        return found

    def _replacements_beside(self, values: Values) -> dict[Key, Key]:
        """Read the listed values as a prediction for this gold, where "yes" may be true and "07" may be 7."""
        listed = listed_values(values.rule)
        values = values._replace(pred=listed, types={*map(type, values.gold), *map(type, listed)})
        reading = self._read_with(self._gold_conventions, values)
        keys = list(map(reading.by_id().__getitem__, reading.ids[len(values.gold) :].tolist()))
        return replacements(values.rule, keys)

    @cached_property
    def _gold_conventions(self) -> Conventions:
        fields, schema, survey = self._sources
        return Conventions(lambda: (respelled(each._replace(pred=[])) for each in fields()), schema, survey)


@lru_cache(maxsize=256)
def _text_replacements(base: Base, rule: FieldRule) -> dict[Key, Key] | None:
    """The replacements, if the listed values are plain words, which have the same keys beside any gold."""
    if any(character.isnumeric() for value in listed_values(rule) for character in str(value)):
        return None
    found = Keys(base, list)._replacements_beside(Values([], [], rule, set()))
    return found if found.keys().isdisjoint(DECLARED_BOOLEANS) else None


def is_blank(value: Any, base: Base) -> bool:
    """Whether a scalar counts as no value under this rule set."""
    return RULE_SETS[base].is_blank(value)


def read_keys(
    gold: Sequence[Any], pred: Sequence[Any], base: Base = "standard", rule: FieldRule = NO_RULE
) -> tuple[list[Key], list[Key]]:
    """The key of each value, read as if all were in one field of one document. A blank's key is ""."""
    values = Values(list(gold), list(pred), rule, {*map(type, gold), *map(type, pred)})
    keys = Keys(base, lambda: [values]).of(values)
    return keys[: len(gold)], keys[len(gold) :]


def is_distinctive(key: Key) -> bool:
    """Whether a value is specific enough that two fields would seldom share it by chance."""
    return key not in ("true", "false") and len(str(key).removesuffix(".0")) > 2


def _has_numbers_as_text(values: Values) -> bool:
    """Whether gold has only numbers, and the prediction has strings that no setting reads another way."""
    if (
        str not in values.types
        or values.types.isdisjoint(_NUMBERS)
        or values.rule.read_as
        or values.rule.decimal_mark
    ):
        return False
    stated = (value for value in values.gold if value is not None)
    first = next(stated, None)
    return type(first) in _NUMBERS and first == first and str not in set(map(type, stated))


def _same_objects(first: list[Any], second: list[Any]) -> bool:
    return first is second or (len(first) == len(second) and all(map(operator.is_, first, second)))
