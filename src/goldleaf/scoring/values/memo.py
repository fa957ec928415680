"""Keeping each field's keys from one scoring of a document to the next, for gold that is being edited."""

import marshal
from collections.abc import Callable

from goldleaf.scoring.paths import Step
from goldleaf.scoring.values.conventions import Conventions
from goldleaf.scoring.values.interning import Reading, Values

_TEXT = {str, type(None)}
_PLAIN = {*_TEXT, bool, int, float}


class Memo:
    """The last reading of each field. Use it under one rule set."""

    def __init__(self) -> None:
        self._last: dict[tuple[Step, ...] | None, tuple[object, Reading]] = {}

    def read(self, values: Values, conventions: Conventions, read: Callable[[], Reading]) -> Reading:
        """`read()`, or its last result if nothing that it depends on has changed."""
        if not values.types <= _PLAIN:
            return read()
        sides = values.gold, values.pred
        # In Python 1 == 1.0 == True, but their bytes differ. Version 2 ignores which objects are shared.
        content = sides if values.types <= _TEXT else marshal.dumps(sides, 2)
        inputs = values.rule, conventions.kind(values.steps), conventions.members(values.steps), content
        if (last := self._last.get(values.steps)) and last[0] == inputs:
            return last[1]
        lookups, reading = conventions.lookups, read()
        if conventions.lookups == lookups:  # Otherwise an edit to another field could change it.
            self._last[values.steps] = inputs, reading
        return reading
