"""What can move a score: the rule set, and the settings that override it for some fields."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class FieldRule:
    """The settings in force at one field. The defaults leave everything to the rule set."""

    read_as: Literal["exact", "text", "number", "date"] | None = None
    tolerance: float | None = None
    relative_tolerance: float | None = None
    similarity: float | None = None
    ignore_accents: bool = False
    ignore: bool = False
    order: Literal["any", "sequence", "position"] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    decimal_mark: Literal[".", ","] | None = None


NO_RULE = FieldRule()
