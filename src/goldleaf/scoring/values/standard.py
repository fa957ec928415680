"""Keys under `standard`: each string of a field is read as a date, else a number, else text.

Gold's strings are read first, and their keys never depend on the prediction.
"""

import math
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

from goldleaf.scoring.rules import FieldRule
from goldleaf.scoring.values.cased_units import cased_units, recased_units
from goldleaf.scoring.values.conventions import Conventions, FieldConventions
from goldleaf.scoring.values.dates import is_real
from goldleaf.scoring.values.folding import fold_lines, without_accents
from goldleaf.scoring.values.forms import typed_groups
from goldleaf.scoring.values.interning import Contents, Key, Values, is_short
from goldleaf.scoring.values.lines import lazy_pattern, picked
from goldleaf.scoring.values.numbers import number_key, plain
from goldleaf.scoring.values.plain import plain_date, plain_keys
from goldleaf.scoring.values.text import member_key, text_keys
from goldleaf.scoring.values.typed import TypedGroups, TypedReader, is_date_field
from goldleaf.scoring.values.words import BOOLEANS, DECLARED_BOOLEANS, MEANINGFUL_WORDS, NAMED_TIMES

_FEW_DATES = 8
"""Up to this many, dates are quicker to read one by one."""
_DOTTED_TIME = lazy_pattern(r"^([0-9]{1,2})\.([0-9]{2})(?:\.([0-9]{2}))?$")
_DECIMAL = lazy_pattern(r"[0-9]++(?:\.[0-9]++)?")
_DOT_BEFORE_UNIT = lazy_pattern(
    r"\.(?<=[0-9]\.)(?<![0-9]{4}\.)(?<!\b0\.)(?=[0-9]{3}(?:\.[0-9]{3}){0,4}(?: ?[^\W\d]|/[^\W\d]))"
)
_SPELT_OUT = lazy_pattern("m(?:illi|ega|ol/l)|bit|byte|pico|nano|knot|·")


class StandardReader:
    """The `Reader` of one field, given its distinct strings: gold's, then those only the prediction has."""

    def __init__(self, contents: Contents, field: FieldConventions) -> None:
        texts, self._gold_count, _ = contents
        self._contents, self._field, self._texts = contents, field, texts
        self._rule = rule = field.values.rule
        self._members_alike = _members_alike(field.members, rule) if field.members else {}
        self._typed: TypedReader | None = None
        keys = (plain_keys(texts) or self._plain_dates()) if texts else []
        self.keys: list[Any] = self._read() if keys is None else keys
        """The key of each string; "" for a blank."""
        if alike := self._members_alike:
            for at, text in enumerate(texts):
                if member := alike.get(text) or alike.get(text.strip()) or alike.get(text.strip().casefold()):
                    self.keys[at] = member_key(member)

    def _plain_dates(self) -> list[Any] | None:
        """The keys of a few plain dates. Beside them, a JSON number such as 20240331 would be a date too."""
        types = self._field.values.types
        if len(self._texts) > _FEW_DATES or self._rule.read_as or int in types or float in types:
            return None
        keys = list(takewhile(bool, map(plain_date, self._texts)))
        return keys if len(keys) == len(self._texts) else None

    def _read(self) -> list[Any]:
        buffer = fold_lines(self._texts)
        if "." in buffer and self._field.kind == "time":
            buffer = _DOTTED_TIME().sub(lambda found: found[0].replace(".", ":"), buffer)
        self._buffer = buffer
        groups = None if self._rule.read_as == "text" else typed_groups(buffer)
        if not groups:
            keys: list[Any] = self._text_keys(buffer)
        else:
            self._typed = TypedReader(TypedGroups(groups, self._contents, self._field))
            keys, rest = self._typed.keys()
            if rest:
                of_rest = self._text_keys("\n".join(picked(buffer.split("\n"), rest)))
                for position, key in zip(rest, of_rest, strict=True):
                    keys[position] = key
            self._typed.settle(keys)
        if len(keys) > self._gold_count:
            self._match_recased_units(keys)
            if self._typed and "." in buffer and self._field.kind == "code":
                self._keep_zeros(keys)
        return keys

    def _match_recased_units(self, keys: list[Any]) -> None:
        if cased_units("\n".join(self._texts)) and _SPELT_OUT().search(self._buffer):
            in_gold = set(keys[: self._gold_count])
            recased = recased_units(self._texts, self._gold_count, lambda t: self._text_keys(fold_lines(t)))
            for at, source in recased.items():
                if keys[at] not in in_gold:
                    keys[at] = keys[source]

    def _keep_zeros(self, keys: list[Any]) -> None:
        """Keep "250.0" from matching "250.00", which is another code or version."""
        count, texts, is_decimal = self._gold_count, self._texts, _DECIMAL().fullmatch
        if self._rule.read_as is None and not self._rule.tolerant:
            codes = {keys[at] for at in range(count) if is_decimal(texts[at])}
            for at in range(count, len(texts)):
                if keys[at] in codes and is_decimal(texts[at]):
                    keys[at] = member_key(texts[at])

    def rereadings(self) -> Mapping[str, Key]:
        """A string that both sides have keeps gold's key, unless the prediction means another gold value."""
        return self._typed.rereadings(self.keys) if self._typed else {}

    def keeps_short_numbers(self, largest: float) -> bool:
        if self._rule.read_as == "text" or self._members_alike:
            return False
        return largest < 1e7 or not (self._texts and self._expects_dates)  # 20240331 may be a date.

    def json_number_key(self, number: float) -> Key:
        """The key of a JSON number; "" for NaN."""
        is_unlisted = self._members_alike and -1e15 < number < 1e15 and number not in self._field.members
        if is_unlisted and (member := self._members_alike.get(str(number))):
            return member_key(member)
        if -1e7 < number < 1e7 and is_short(number) and self._rule.read_as != "text":
            return number
        if isinstance(number, float) and not math.isfinite(number):
            return "" if math.isnan(number) else "infinity" if number > 0 else "Minfinity"
        digits = plain(number)
        if self._rule.read_as == "text":
            return text_keys(digits)[0]
        if 1e7 <= number < 1e8 and number % 1 == 0 and self._texts and self._expects_dates:
            day = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}"
            if is_real(day):
                return day
        return number_key(digits)

    @property
    def _expects_dates(self) -> bool:
        return self._typed.dates.expected if self._typed else is_date_field(self._field)

    def _text_keys(self, buffer: str) -> list[str]:
        if self._rule.ignore_accents and not buffer.isascii():
            bare = without_accents(buffer).split("\n")
            buffer = "\n".join([a if a.strip() else b for a, b in zip(bare, buffer.split("\n"), strict=True)])
        if "." in buffer and _DOT_BEFORE_UNIT().search(buffer) and self._field.gold_shows_decimal_comma():
            buffer = _DOT_BEFORE_UNIT().sub("", buffer)
        keys = text_keys(buffer)
        if self._rule.read_as == "text" or MEANINGFUL_WORDS.isdisjoint(keys):
            return keys
        return [self._meanings.get(key, key) for key in keys]

    @cached_property
    def _meanings(self) -> dict[str, str]:
        """The text keys that stand for a time or, in a boolean field, for true or false."""
        if self._field.kind == "boolean":
            return DECLARED_BOOLEANS
        gold = text_keys("\n".join(self._buffer.split("\n")[: self._gold_count])) if self._gold_count else ()
        return BOOLEANS if "true" in gold or "false" in gold else NAMED_TIMES


@lru_cache(maxsize=256)
def _members_alike(members: frozenset[str | float], rule: FieldRule) -> dict[str, str]:
    """The enum members that would share a key, by their spelling and, if unique, by their lower case."""
    texts = sorted(member for member in members if isinstance(member, str))
    alike: set[str] = set()
    # Gold that holds JSON numbers or booleans lets more spellings match.
    for extra in [], ["true"]:
        values = Values(texts + extra, [], rule, {str})
        contents = Contents(values.gold, len(values.gold), bool(extra))
        keys = StandardReader(contents, FieldConventions(Conventions(list), values)).keys[: len(texts)]
        counts = Counter([*keys, *members.difference(texts)])
        alike.update(text for text, key in zip(texts, keys, strict=True) if counts[key] > 1 and key != "")
    caseless = Counter(text.casefold() for text in alike)
    return {text.casefold(): text for text in alike if caseless[text.casefold()] == 1} | {t: t for t in alike}
