"""Writing and reading paths (`rows[3].total`), fields (`rows[*].total`) and field patterns (`**.total`)."""

import json
import re
from collections.abc import Hashable, Iterable
from functools import lru_cache

from goldleaf.common.errors import GoldleafError

Step = str | int | None
"""A key, an index, or None for `[*]`."""

ROOT = "$"
_RESERVED = frozenset('.[]"*')
_STEP = re.compile(r'\[(?:(?P<index>[0-9]{1,18})|(?P<quoted>"(?:[^"\\]|\\.)*")|\*?)\]|(?P<key>[^.\[\]]+)')


def format_step(step: Step, first: bool = False) -> str:
    """One step of a path. A key that could be mistaken for syntax is quoted."""
    if not isinstance(step, str):
        return "[*]" if step is None else f"[{step}]"
    printable = step.isprintable()
    if printable and step not in ("", ROOT) and _RESERVED.isdisjoint(step) and step == step.strip():
        return step if first else f".{step}"
    return f"[{json.dumps(step, ensure_ascii=not printable)}]"


def format_path(steps: Iterable[Step]) -> str:
    return "".join([format_step(step, not i) for i, step in enumerate(steps)]) or ROOT


def field_of(steps: Iterable[Step]) -> str:
    """The field that a path belongs to: the path with each index as `[*]`."""
    return format_path([step if isinstance(step, str) else None for step in steps])


def parse_path(text: str) -> tuple[Step, ...]:
    """The steps of a path or field. `[*]` and `[]` give None, and a leading `$` is allowed."""
    return tuple(step for step, _ in _scan(text))


def field_matches(pattern: str, field: str) -> bool:
    return steps_match(pattern, parse_path(field))


def steps_match(pattern: str, steps: tuple[Step, ...]) -> bool:
    """Whether a field fits a pattern, in which `*` is any part of one key and `**` any number of steps."""
    reached = {0}
    for wanted, wild in _scan(pattern):
        if wild and wanted == "**":
            reached = set(range(min(reached), len(steps) + 1))
        else:
            reached = {i + 1 for i in reached if i < len(steps) and _step_fits(wanted, wild, steps[i])}
        if not reached:
            return False
    return len(steps) in reached


class PatternView:
    """Gives a field as some patterns see it: two fields with equal views fit the same patterns.

    So the many keys of an open map, which no pattern names, need matching only once.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        steps = {step for pattern in patterns for step in _scan(pattern)}
        self._named = {step for step, wild in steps if not wild}
        self._partial = [step for step, wild in steps if wild and str(step).strip("*")]

    def __call__(self, steps: tuple[Step, ...]) -> Hashable:
        return tuple(
            [step if step in self._named or type(step) is not str else self._unnamed(step) for step in steps]
        )

    def _unnamed(self, key: str) -> tuple[bool, ...]:
        return tuple([_step_fits(wanted, True, key) for wanted in self._partial]) if self._partial else ()


def _step_fits(wanted: Step, wild: bool, step: Step) -> bool:
    if wild and isinstance(wanted, str) and isinstance(step, str):
        return re.fullmatch(".*".join(map(re.escape, wanted.split("*"))), step, re.DOTALL) is not None
    return wanted == step


@lru_cache(maxsize=4096)
def _scan(text: str) -> tuple[tuple[Step, bool], ...]:
    """Each step, and whether it is an unquoted key with a star in it."""
    steps: list[tuple[Step, bool]] = []
    at = 1 if text == ROOT or text.startswith(("$.", "$[")) else 0
    while at < len(text):
        found = _STEP.match(text, at + 1 if at and text[at] == "." else at)
        try:
            if found is None:
                raise ValueError(text[at:])
            if found["key"]:
                steps.append((found["key"], "*" in found["key"]))
            else:
                steps.append((json.loads(found["quoted"] or (found["index"] or "null")), False))
        except ValueError:
            raise GoldleafError(
                f'{text!r} is not a path. Write one like rows[*].total, and quote an odd key: fees["a.b"].'
            ) from None
        at = found.end()
    return tuple(steps)
