"""`Suggestions`: the rules that were written, with the points that each system gains."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from goldleaf.common.shell import command_line
from goldleaf.common.wording import counted, quoted
from goldleaf.evaluation.grade import Grade
from goldleaf.evaluation.grade_warnings import all_warnings
from goldleaf.evaluation.summary import Summary
from goldleaf.features.fields.suggest.differences import Pair
from goldleaf.render.blocks import Block, DisplayTable, Paragraph
from goldleaf.render.text import percent, points

_EXAMPLES = 3


class Suggestion(NamedTuple):
    field: str
    setting: str
    value: Any
    differences: Counter[Pair]
    """The pairs of a gold and a predicted value that it accepts, over all systems."""
    points: Mapping[str, float]
    """The points of accuracy that each system gains if this rule alone is added."""

    def examples(self) -> list[str]:
        return [
            f"gold {quoted(gold)}, predicted {quoted(pred)} ({count:,})"
            for (gold, pred), count in self.differences.most_common(_EXAMPLES)
        ]

    def to_dict(self) -> dict[str, Any]:
        examples = self.differences.most_common(_EXAMPLES)
        value = self.value
        if isinstance(value, tuple):
            value = [list(each) if isinstance(each, tuple) else each for each in value]
        return {
            "field": self.field,
            "setting": self.setting,
            "value": value,
            "count": self.differences.total(),
            "examples": [{"gold": gold, "pred": pred, "count": count} for (gold, pred), count in examples],
            "points": dict(self.points),
        }


@dataclass(frozen=True)
class Suggestions:
    file: Path
    rules: Sequence[Suggestion]
    """The most valuable first."""
    before: Sequence[Grade]
    after: Sequence[Grade]
    """Each system's grade under the whole file."""

    @property
    def warnings(self) -> list[str]:
        return all_warnings(self.before)

    def to_dict(self) -> dict[str, Any]:
        gained = gains(self.before, self.after)
        systems = [
            {
                "name": old.name,
                "accuracy": old.accuracy,
                "suggested_accuracy": new.accuracy,
                "points": gained[old.name],
                **({"metrics": old.metrics} if old.metrics else {}),
            }
            for old, new in zip(self.before, self.after, strict=True)
        ]
        return {
            "file": str(self.file),
            "suggestions": [each.to_dict() for each in self.rules],
            "systems": systems,
        }

    def rows(self) -> list[dict[str, Any]]:
        """A row for each rule and system."""
        signature = self.before[0].signature
        return [
            {
                "name": name,
                "field": rule.field,
                "setting": rule.setting,
                "points": gained,
                "signature": signature,
            }
            for rule in self.rules
            for name, gained in rule.points.items()
        ]

    def blocks(self, top: int) -> Iterator[Block]:
        if not self.rules:
            yield Paragraph(f"No difference is systematic and safe to accept, so {self.file} adds no rule.")
            return
        yield DisplayTable(
            "Suggested rules",
            f"{min(top, len(self.rules))} of {len(self.rules)}",
            ["Field", "Setting", "Example", *(grade.name for grade in self.before)],
            [
                [rule.field, rule.setting, rule.examples()[0], *map(signed, rule.points.values())]
                for rule in self.rules[:top]
            ],
            text_columns=(0, 1, 2),
            key_columns=2,
            note="Each system's figure is the points of accuracy that it gains from that rule alone.",
        )
        gained = gains(self.before, self.after)
        yield DisplayTable(
            "With all of them",
            "",
            ["System", "Accuracy", "Would be", "Points"],
            [
                [old.name, percent(old.accuracy), percent(new.accuracy), signed(gained[old.name])]
                for old, new in zip(self.before, self.after, strict=True)
            ],
        )
        yield Paragraph(
            f"Wrote {counted(len(self.rules), 'rule')} to {self.file}. No score has changed: read the file, "
            f"delete what you do not accept, and grade with {command_line(['--rules', str(self.file)])}."
        )


def gains(before: Sequence[Grade], after: Sequence[Summary]) -> dict[str, float]:
    pairs = zip(before, after, strict=True)
    return {old.name: 100 * ((new.accuracy or 0) - (old.accuracy or 0)) for old, new in pairs}


def signed(gained: float) -> str:
    return points(gained / 100, 2)
