"""What every section of the benchmark works with: the options, the machine, and the folders of inputs."""

import argparse
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from speed.processes import Machine, Usage, prepare


class Shape(NamedTuple):
    """One document, in a folder named SHAPE-ROWS."""

    folder: Path
    is_given: bool

    @property
    def kind(self) -> str:
        return self.folder.name.rpartition("-")[0]

    @property
    def rows(self) -> int:
        return int(self.folder.name.rpartition("-")[2])

    @property
    def is_awkward(self) -> bool:
        return (self.folder / "dataset").exists()

    def beside(self, kind: str, rows: int) -> "Shape":
        return Shape(self.folder.with_name(f"{kind}-{rows}"), self.is_given)

    def __str__(self) -> str:
        return "given " * self.is_given + self.folder.name


class Data(NamedTuple):
    dataset: Path
    system: Path

    def __str__(self) -> str:
        return f"{self.dataset.name}: {self.system.name}"


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.machine = Machine(options.environments, options.peer_python, options.seconds, options.gigabytes)
        self.generated = (options.keep or scratch).resolve() / f"seed-{options.seed}"
        self.data = [Data(*(Path(each).resolve() for each in pair)) for pair in options.data]
        folders = sorted(options.inputs.resolve().iterdir()) if options.inputs else []
        self.given = [Shape(each, True) for each in folders if re.fullmatch(r".+-\d+", each.name)]
        self._given_corpus = next((each for each in folders if each.name == "corpus"), None)
        self.score, self._cases = cache(self.score), cache(self._cases)

    def wants(self, row: object) -> bool:
        return bool(re.search(self.options.rows, str(row)))

    def scaled(self, size: int) -> int:
        return max(2, round(size * self.options.scale))

    def make(self, function: str, name: str, *arguments: object) -> Path:
        """The folder of this name, which a function of `inputs` writes unless it exists."""
        if not (folder := self.generated / name).exists():
            prepare(f"inputs.{function}", (folder, self.options.seed, *arguments))
        return folder

    def shapes(self, function: str, sizes: Iterable[tuple[str, int]]) -> list[Shape]:
        """Generate a document of each kind and number of rows that is wanted."""
        shapes = [Shape(self.generated / f"{kind}-{rows}", False) for kind, rows in sizes]
        missing = [each for each in shapes if self.wants(each) and not each.folder.exists()]
        calls = [(each.folder, self.options.seed, each.kind, each.rows) for each in missing]
        prepare(f"inputs.{function}", *calls)
        return list(filter(self.wants, shapes))

    def corpus(self) -> Data:
        scale = self.options.scale
        folder = self._given_corpus or self.make("write_corpus", f"corpus-{scale:g}", scale)
        return Data(folder / "dataset", folder / "predictions")

    def receipts(self, count: int) -> Data:
        folder = self.make("write_receipts", f"receipts-{count}", count)
        return Data(folder / "dataset", folder / "predictions")

    def score(self, scorer: str, source: Shape | Data) -> Usage:
        """The time inside a scorer's function, over all of the source's documents."""
        return self.machine.score(scorer, self._cases(source))

    def _cases(self, source: Shape | Data) -> Path:
        cases = self.scratch / f"cases-{hash(source)}.jsonl"
        if isinstance(source, Shape):
            prepare("inputs.write_shape_cases", (source.folder, cases))
        else:
            prepare("inputs.write_dataset_cases", (*source, cases))
        return cases
