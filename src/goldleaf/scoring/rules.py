"""`Rules`: the choice of rule set, and the settings that override it for some fields."""

import dataclasses
import hashlib
import json
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

from goldleaf.common.errors import GoldleafError, suggest
from goldleaf.common.wording import cut
from goldleaf.scoring.paths import PatternView, Step, format_path, parse_path, steps_match

Base = Literal["standard", "omni"]

VERSIONS: dict[Base, int] = {"standard": 2, "omni": 1}
"""Increase a version whenever a released rule set would score any input differently."""

_EVERY_FIELD = "**"
_LONGEST_SIGNED = 60
"""A longer setting enters the signature as a hash."""
_LONGEST_SIGNATURE = 600
"""Likewise for all the patterns together."""
_CODE_SETTINGS = "normalize", "judge"
_NO_CONTEXT = nullcontext()
_CACHED_FIELDS = 10_000

_Parser = Callable[[Any], Any]
"""Checks a setting's value and returns it in hashable form. Its ValueError says what the value must be."""


class Answer(NamedTuple):
    """What a judge says about two values."""

    match: bool
    reason: str


class Judge(Protocol):
    def __call__(self, gold: Any, pred: Any, field: str) -> Answer: ...

    def known(self, gold: Any, pred: Any, field: str) -> Answer | None:
        """The answer, if it has been given already."""


class UserCode(Protocol):
    """The functions that rules name. Scoring opens no file, so `load_rules` supplies this."""

    @property
    def signature(self) -> str:
        """The end of the rules' signature: a hash of the judges' answers so far."""

    def bind(self, setting: str, given: Any) -> Any:
        """What a `FieldRule` holds for this function or "file.py:name". It has a `signature`."""

    def close(self) -> None:
        """Tidy the judges' file, and raise the error of any function that failed."""


def _function(value: Any) -> Any:
    if not (callable(value) or (isinstance(value, str) and ":" in value)):
        raise ValueError('a function, named as "file.py:name"')
    return value


def _one_of(*choices: str) -> _Parser:
    def parse(value: Any) -> Any:
        if value not in choices:
            raise ValueError(" or ".join(map(json.dumps, choices)))
        return value

    return parse


def _number_up_to(ceiling: float) -> _Parser:
    def parse(value: Any) -> float:
        if type(value) not in (int, float) or not (0 <= value <= ceiling and value < 1e300):
            raise ValueError("a number, 0 or more" if ceiling == math.inf else "a number from 0 to 1")
        return float(value)

    return parse


def _weight(value: Any) -> float:
    # Pairing counts in whole hundredths, so that it stays exact.
    if type(value) not in (int, float) or not 0.01 <= value <= 1000 or round(value, 2) != value:
        raise ValueError("a number from 0.01 to 1000, with at most two decimals. To drop a field, set ignore")
    return float(value)


def _boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _affixes(value: Any) -> tuple[str, ...]:
    listed = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(each, str) and each.strip() for each in listed):
        raise ValueError('a list of prefixes and suffixes, such as ["Unit ", " kg"]')
    return tuple(sorted(set(listed)))


def _scalars(value: Any) -> tuple[str | float, ...]:
    listed = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(each, str | int | float) and each == each for each in listed):
        raise ValueError('a list of texts, numbers or booleans, such as ["N/A", 0]')
    # Booleans are read as these texts anyway, and Python takes False for 0.
    return tuple(dict.fromkeys(json.dumps(each) if isinstance(each, bool) else each for each in listed))


def _alias_lists(value: Any) -> tuple[tuple[str | float, ...], ...]:
    if not isinstance(value, list | tuple) or not all(
        isinstance(group, list | tuple) and len(group) > 1 for group in value
    ):
        raise ValueError('lists of two or more values, such as [["DI", "Diesel"], ["GA", "Gas"]]')
    groups = tuple(map(_scalars, value))
    owners: dict[str, int] = {}
    for number, group in enumerate(groups):
        for member in group:
            if not (spelling := str(member).strip()):
                raise ValueError("lists with no empty text. Put what states nothing under blank")
            if owners.setdefault(spelling, number) != number:
                raise ValueError(f"lists that share no value. {member!r} is in two: join them, or remove one")
    return groups


def _setting(parse: _Parser, default: Any = None, name: str | None = None) -> Any:
    """Declare a setting. `name` is its name in a rules file, if that differs from the attribute's."""
    return field(default=default, metadata={"parse": parse, "name": name})


@dataclass(frozen=True, slots=True)
class FieldRule:
    """The settings in force at one field. The defaults leave everything to the rule set.

    To add a setting, declare it here: parsing, error messages and the signature follow. Then apply it in
    `values/respelling.py` if it rewrites a value, or in `values/near.py` if it lets two different keys match.
    """

    read_as: Literal["exact", "text", "number", "date"] | None = _setting(
        _one_of("exact", "text", "number", "date"), name="as"
    )
    order: Literal["any", "sequence", "position"] | None = _setting(_one_of("any", "sequence", "position"))
    date_order: Literal["dmy", "mdy", "ymd"] | None = _setting(_one_of("dmy", "mdy", "ymd"))
    decimal_mark: Literal[".", ","] | None = _setting(_one_of(".", ","))
    ignore: bool = _setting(_boolean, default=False)
    ignore_accents: bool = _setting(_boolean, default=False)
    tolerance: float | None = _setting(_number_up_to(math.inf))
    relative_tolerance: float | None = _setting(_number_up_to(1))
    similarity: float | None = _setting(_number_up_to(1))
    words: float | None = _setting(_number_up_to(1))
    weight: float = _setting(_weight, default=1.0)
    aliases: tuple[tuple[str | float, ...], ...] = _setting(_alias_lists, default=())
    strip: tuple[str, ...] = _setting(_affixes, default=())
    blank: tuple[str | float, ...] = _setting(_scalars, default=())
    normalize: Callable[[Any], Any] | None = _setting(_function)  # noqa: RUF009
    judge: Judge | None = _setting(_function)  # noqa: RUF009

    @property
    def respells(self) -> bool:
        """Whether a value can get another key than the rule set gives it, or become blank."""
        return bool(self.aliases or self.strip or self.blank or self.normalize)

    @property
    def tolerant(self) -> bool:
        """Whether values with different keys can match."""
        return (self.tolerance, self.relative_tolerance, self.similarity, self.words) != (None,) * 4


_SETTINGS = {each.metadata["name"] or each.name: each for each in dataclasses.fields(FieldRule)}
NO_RULE = FieldRule()
Pattern = tuple[str, tuple[tuple[str, Any], ...]]
"""A pattern of fields, and its settings by name."""


@dataclass(frozen=True)
class Rules:
    """A rule set, and settings by field pattern. Where two patterns fit a field, the later one wins."""

    base: Base = "standard"
    patterns: tuple[Pattern, ...] = ()
    code: UserCode | None = None
    """If the rules name any. It remembers its results, so such rules are applied in one process."""
    note: str = field(default="", compare=False)
    """Where the rules came from, if the user did not choose them."""
    is_derived: bool = field(default=False, compare=False)
    """Whether goldleaf made them from what a publisher declares, so that nobody can correct a pattern."""

    @staticmethod
    def of(rules: "str | Mapping[str, Any] | Rules") -> "Rules":
        """Rules from a rule set's name, or from the content of a rules file."""
        if isinstance(rules, Rules):
            return rules
        if isinstance(rules, str) and rules in _PLAIN:
            return _PLAIN[rules]
        if isinstance(rules, Mapping):
            return Rules.from_dict(rules)
        raise GoldleafError(
            f"There is no rule set {rules!r}. Use 'standard' or 'omni', or read a rules file "
            "with goldleaf.load_rules(path)."
        )

    @staticmethod
    def from_dict(content: Mapping[str, Any], code: UserCode | None = None) -> "Rules":
        """Read `base`, settings for all fields, and `fields`, a table of settings by pattern.

        Without `code`, a setting that names a function is refused.
        """
        base, fields = content.get("base", "standard"), content.get("fields", {})
        if not isinstance(base, str) or base not in VERSIONS:
            raise GoldleafError(f'base is {base!r}, but must be "standard" or "omni".')
        if not isinstance(fields, Mapping):
            raise GoldleafError('fields must be a table of patterns, such as [fields."items[*].price"].')
        general = {name: value for name, value in content.items() if name not in ("base", "fields")}
        patterns = [(_EVERY_FIELD, _read_settings(general, "at the top", code, ("base", "fields")))]
        if general.get("ignore"):
            raise GoldleafError(
                'ignore at the top would leave nothing to score. Put it under [fields."name"].'
            )
        for pattern, settings in fields.items():
            if not isinstance(pattern, str) or not pattern:
                raise GoldleafError(
                    f"{pattern!r} is no pattern. Write one like rows[*].total, or $ for the root."
                )
            if any(isinstance(step, int) for step in parse_path(pattern)):
                raise GoldleafError(f"The pattern {pattern!r} has an index. Write [*] for every item.")
            patterns.append((pattern, _read_settings(settings, f"for {pattern!r}", code)))
        has_code = any(name in _CODE_SETTINGS for _, settings in patterns for name, _ in settings)
        return Rules(base, tuple(entry for entry in patterns if entry[1]), code if has_code else None)

    @property
    def signature(self) -> str:
        """One line that names all of these rules."""
        return self._settings_signature + self.code.signature if self.code else self._settings_signature

    @cached_property
    def _settings_signature(self) -> str:
        parts = [f"rules:{self.base}.{VERSIONS[self.base]}"]
        for pattern, settings in self.patterns:
            listed = ",".join(f"{name}={_signed(value)}" for name, value in settings)
            parts.append(f"{pattern if pattern.isprintable() else ascii(pattern)}({listed})")
        if len(listed := "+".join(parts[1:])) > _LONGEST_SIGNATURE:
            parts[1:] = [f"{len(self.patterns)}-patterns{_hashed(listed)}"]
        return "+".join(parts)

    def applied(self) -> AbstractContextManager[object]:
        """Wrap a command's scoring in this, so that a failure of the user's code cannot be passed over."""
        return closing(self.code) if self.code else _NO_CONTEXT

    def without(self, setting: str) -> "Rules":
        kept = (
            (pattern, tuple(s for s in settings if s[0] != setting)) for pattern, settings in self.patterns
        )
        return replace(self, patterns=tuple(entry for entry in kept if entry[1]))

    @cached_property
    def used(self) -> frozenset[str]:
        """The names of the settings that any pattern has."""
        return frozenset(name for _, settings in self.patterns for name, _ in settings)

    def at(self, steps: tuple[Step, ...]) -> FieldRule:
        """The settings at a field. Nested fields inherit every setting but `order`."""
        seen_as = self._as_patterns_see(steps)
        if known := self._by_field.get(seen_as):
            return known
        rule = NO_RULE
        for pattern, settings in self.patterns:
            if steps_match(f"{pattern}.**", steps):
                changes = {_SETTINGS[name].name: value for name, value in settings}
                if not steps_match(pattern, steps):
                    changes.pop("order", None)
                rule = replace(rule, **changes)
        if len(self._by_field) < _CACHED_FIELDS:
            self._by_field[seen_as] = rule
        return rule

    @cached_property
    def _as_patterns_see(self) -> PatternView:
        return PatternView(pattern for pattern, _ in self.patterns)

    @cached_property
    def _by_field(self) -> dict[Hashable, FieldRule]:
        return {}

    def unfitted(self, fields: Iterable[str]) -> "Rules":
        """These rules with only the patterns that `check_patterns` would refuse."""
        return replace(self, patterns=tuple(entry for entry, _, _ in self._misfits(fields)))

    def check_patterns(self, fields: Iterable[str]) -> None:
        """Refuse a pattern that fits none of `fields`, or that sets `order` and fits no array."""
        if faults := [
            f"The rule for {pattern!r} fits no {what}.{suggest(pattern, sorted(map(format_path, wanted)))}"
            for (pattern, _), what, wanted in self._misfits(fields)
        ]:
            raise GoldleafError("\n".join(faults))

    def _misfits(self, fields: Iterable[str]) -> Iterator[tuple[Pattern, str, set[tuple[Step, ...]]]]:
        """Each pattern that fits nothing, with what it should fit, and all of those that there are."""
        if not self.patterns or self.is_derived:
            return
        known = {steps[:end] for steps in map(parse_path, set(fields)) for end in range(len(steps) + 1)}
        arrays = {steps[:end] for steps in known if steps[-1:] == (None,) for end in (-1, len(steps))}
        for pattern, settings in self.patterns:
            wanted, what = (arrays, "array") if "order" in dict(settings) else (known, "field")
            if pattern != _EVERY_FIELD and not any(steps_match(pattern, steps) for steps in wanted):
                yield (pattern, settings), what, wanted


_PLAIN: dict[str, Rules] = {base: Rules(base) for base in VERSIONS}


def _signed(value: Any) -> str:
    text: str = getattr(value, "signature", None) or json.dumps(value, separators=(",", ":"))
    return text if len(text) <= _LONGEST_SIGNED else _hashed(text)


def _hashed(text: str) -> str:
    return f"#{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def _read_settings(
    settings: Any, where: str, code: UserCode | None, others: Collection[str] = ()
) -> tuple[tuple[str, Any], ...]:
    if not isinstance(settings, Mapping):
        raise GoldleafError(f"The rule {where} must be a table of settings, such as {{tolerance = 0.01}}.")
    parsed = {}
    for name, value in settings.items():
        if code is None and name in (*_CODE_SETTINGS, "answers"):
            raise GoldleafError(
                f"{name} {where} names code or a file, which only rules that you pass yourself can. "
                "If you trust them, pass them as --rules, or read them with goldleaf.load_rules."
            )
        if name not in _SETTINGS:
            hint = suggest(name, [*_SETTINGS, *others]) or f" The settings are {', '.join(_SETTINGS)}."
            if isinstance(value, Mapping):
                hint += ' A pattern goes under fields, in quotes: [fields."buyer.name"].'
            raise GoldleafError(f"There is no setting {name!r} {where}.{hint}")
        try:
            parsed[name] = _SETTINGS[name].metadata["parse"](value)
        except ValueError as wanted:
            raise GoldleafError(f"{name} {where} is {cut(repr(value), 80)}, but must be {wanted}.") from None
        if code and name in _CODE_SETTINGS:
            parsed[name] = code.bind(name, value)
    return tuple(sorted(parsed.items()))
