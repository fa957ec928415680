"""Telling a wrong answer from "I don't know"."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from goldleaf.analysis.fields.answers import Pair


class Refusals(NamedTuple):
    """What became of the places at which a field could be answered."""

    right: int = 0
    wrong: int = 0
    """Answers that differ from gold's."""
    unwarranted: int = 0
    """Answers where gold has none."""
    rightly_refused: int = 0
    wrongly_refused: int = 0

    @classmethod
    def of(cls, pairs: Mapping[Pair, int]) -> "Refusals":
        counts = dict.fromkeys(cls._fields, 0)
        for (gold, pred, same), count in pairs.items():
            if pred is None:
                counts["rightly_refused" if gold is None else "wrongly_refused"] += count
            else:
                counts["right" if same else "unwarranted" if gold is None else "wrong"] += count
        return cls(**counts)

    @classmethod
    def summed(cls, parts: Iterable["Refusals"]) -> "Refusals":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def places(self) -> int:
        return sum(self)

    @property
    def answered(self) -> int:
        return self.right + self.wrong + self.unwarranted

    @property
    def answerable(self) -> int:
        """The places at which gold has an answer."""
        return self.right + self.wrong + self.wrongly_refused

    @property
    def refused(self) -> int:
        return self.rightly_refused + self.wrongly_refused


REFUSAL_COUNTS = ("places", "answerable", "answered", "refused", *Refusals._fields)
REFUSAL_RATIOS: dict[str, Callable[[Refusals], tuple[int, int]]] = {
    "precision": lambda each: (each.right, each.answered),
    "recall": lambda each: (each.right, each.answerable),
    "f1": lambda each: (2 * each.right, each.answered + each.answerable),
    "refusal_rate": lambda each: (each.refused, each.places),
}
"""Each figure's numerator and denominator. A rightful refusal is never a right answer."""
