"""Gold's rows and the prediction's, aligned as the scorer paired them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, zip_longest
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from goldleaf.scoring.arrays import Ints, Mask, scramble
from goldleaf.scoring.paths import format_path, parse_path
from goldleaf.scoring.result import Score
from goldleaf.scoring.verdicts.counts import MATCHED
from goldleaf.scoring.verdicts.records import Column, Verdict

T = TypeVar("T")


class Row(NamedTuple):
    """A gold row, a predicted row, or a pair of them. A side that lacks the row has no path."""

    path: str | None
    pred_path: str | None
    cells: dict[str, Verdict]
    """By field. A field at which neither side states anything has no cell."""

    @property
    def kind(self) -> Literal["paired", "unfound", "invented"]:
        return "invented" if self.path is None else "unfound" if self.pred_path is None else "paired"


class Alignment:
    """The columns of one array, throughout a document, with one numbering of their rows.

    Gold's rows come first, in their order, each with its partner; then the unpaired predicted rows. The
    values outside every array are a table "" of one row. Masks have an entry for each number, and a
    number may be unused. No record is made until `rows` asks for it.
    """

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.table = columns[0].table
        self.places = columns[0].gold_size
        """How many numbers gold's rows take."""
        self.counts = tuple(map(sum, zip(*(column.counts for column in columns), strict=True)))
        """How many of each verdict, in the order of `VERDICTS`."""

    @cached_property
    def numbers(self) -> list[Ints]:
        """For each column, the row of each of its verdicts."""
        return [
            np.where(column.gold_rows >= 0, column.gold_rows, self.places + column.pred_rows)
            for column in self.columns
        ]

    @cached_property
    def size(self) -> int:
        return max(self.places, *(int(numbers.max()) + 1 for numbers in self.numbers))

    @cached_property
    def paired(self) -> Mask:
        return self._with_prediction & (np.arange(self.size) < self.places)

    @cached_property
    def unfound(self) -> Mask:
        return self.rows_with(np.ones(len(column), bool) for column in self.columns) & ~self._with_prediction

    @cached_property
    def invented(self) -> Mask:
        return self._with_prediction & ~self.paired

    @cached_property
    def _with_prediction(self) -> Mask:
        return self.rows_with(column.pred_rows >= 0 for column in self.columns)

    def unfound_paths(self) -> dict[int, str]:
        """The path of each unfound row, by its number."""
        numbers = np.flatnonzero(self.unfound).tolist()
        return {number: self.columns[0].row_paths[number] for number in numbers}

    def rows_with(self, chosen: Iterable[Mask]) -> Mask:
        """The rows that hold any of these verdicts, given as a mask for each column."""
        marks = np.zeros(self.size, np.bool_)
        for numbers, mask in zip(self.numbers, chosen, strict=True):
            marks[numbers[mask]] = True
        return marks

    def flawed(self, fields: Container[str] | None = None) -> Mask:
        """The rows with an error, in any field or in one of these."""
        return self.rows_with(
            (column.codes != MATCHED) & (fields is None or column.field in fields) for column in self.columns
        )

    def contents(self, side: Literal["gold", "pred"]) -> NDArray[np.uint64]:
        """A hash of each row's own values on one side: equal where they all match, and 0 for none."""
        hashes = np.zeros(self.size, np.uint64)
        for index, (column, numbers) in enumerate(zip(self.columns, self.numbers, strict=True)):
            keys = column.gold_keys if side == "gold" else column.pred_keys
            hashes[numbers] += scramble(keys.astype(np.uint64) + np.uint64(index << 32)) * (keys > 0)
        return hashes

    def rows(self, numbers: Ints | Sequence[int]) -> list[Row]:
        """The rows with these numbers, which must be distinct and in use, in the order given."""
        order = np.full(self.size, -1)
        order[np.asarray(numbers, np.int64)] = np.arange(len(numbers))
        found: list[dict[str, Verdict]] = [{} for _ in numbers]
        for column, own in zip(self.columns, self.numbers, strict=True):
            if len(chosen := np.flatnonzero(order[own] >= 0)):
                for at, verdict in zip(order[own[chosen]].tolist(), column.verdicts(chosen), strict=True):
                    found[at][column.field] = verdict
        depth = len(parse_path(self.table))
        rows = []
        for cells in found:
            first = next(iter(cells.values()))
            sides = (first.steps, first.pred_steps)
            path, pred_path = (None if steps is None else format_path(steps[:depth]) for steps in sides)
            rows.append(Row(path, pred_path, cells))
        return rows


def enclosing(path: str) -> Iterator[str]:
    """The paths of the rows that this one lies in, outermost first, and then its own if it is a row's."""
    end = 0
    while end := path.find("]", end) + 1:
        yield path[:end]


def alignments(score: Score) -> list[Alignment]:
    """One for each array that holds a value, an outer one before those inside it."""
    tables = defaultdict(list)
    for column in score.columns:
        tables[column.table].append(column)
    return [Alignment(columns) for columns in tables.values()]


def in_turn(groups: Iterable[Iterable[T]]) -> Iterator[T]:
    """Interleave the groups, so that the first few items show every group."""
    return (each for each in chain.from_iterable(zip_longest(*groups)) if each is not None)
