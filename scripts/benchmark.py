"""Time goldleaf and its peers on the same inputs, and print a Markdown table against the targets.

It needs Linux, goldleaf's `lint` extra (for uv), and a Python of 3.12 or later for the peers.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from speed.processes import SCRIPTS, Machine, Usage, prepare

RULE_SETS = "standard", "omni"
# How many times quicker than the reference, and than llama-extract-bench, each input should score.
AGAINST_PEERS = {
    "form-40": (5, 0),
    "table-20": (5, 0),
    **{f"{shape}-{size}": (100, 10) for shape in ("table", "wide") for size in (1000, 5000)},
    **dict.fromkeys(["register-1000", "register-5000", "matrix-200", "scalars-2000"], (100, 0)),
    "nested-200": (100, 10),
    **{f"{shape}-2000": (25, 2) for shape in ("noisy", "shifted", "repetitive", "unrelated")},
}
LONG_DOCUMENT = 5000
"""A data set with a document of this many values has the target of long tables; any other, a form's."""
LARGE = ["wide", "register", "noisy", "shifted", "repetitive", "nested", "matrix", "scalars", "unrelated"]
TENFOLD = [(shape, size) for shape in ("table", "nested") for size in (2500, 25_000)]
COLUMNS = "Work", "`standard`", "`omni`", "Reference", "llama", "Ratios", "Target", "Met"


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch, self.inputs = options, scratch, options.inputs or scratch
        self.machine = Machine(options.environments, options.peer_python, options.seconds, options.gigabytes)
        self.cases = scratch / "cases.jsonl"
        self._ours: dict[str, list[Usage]] = {}

    def rows(self) -> dict[str, Callable[[], list[object]]]:
        """What to measure for each row of the table, by its name."""
        rows = {name: partial(self.shape, name, targets) for name, targets in AGAINST_PEERS.items()}
        for dataset, system in self.options.data:
            rows[f"{Path(dataset).name}: {Path(system).name}"] = partial(self.real, dataset, system)
        rows |= {"deep-30": self.deep, "`goldleaf score`, form-40": self.one_form, "`--help`": self.help}
        rows |= {f"{shape}-26725": partial(self.large, shape) for shape in ["table", *LARGE]}
        rows |= {f"{shape}-{10 * size}": partial(self.tenfold, shape, size) for shape, size in TENFOLD}
        return rows | {"`goldleaf grade`, corpus": self.corpus, "`grade --out`, corpus": self.corpus_out}

    def ours(self, name: str) -> list[Usage]:
        if name not in self._ours:
            prepare("shape_cases", self.inputs / name, self.options.seed, self.cases)
            self._ours[name] = [self.machine.score(rules, self.cases) for rules in RULE_SETS]
        return self._ours[name]

    def shape(self, name: str, targets: tuple[int, int]) -> list[object]:
        return self.against_peers(self.ours(name), *targets)

    def real(self, dataset: str, system: str) -> list[object]:
        prepare("dataset_cases", dataset, system, self.cases)
        ours = [self.machine.score(rules, self.cases) for rules in RULE_SETS]
        is_long = any(total >= LONG_DOCUMENT for _, total in ours[0].counts or ())
        return self.against_peers(ours, 100 if is_long else 5, 0)

    def against_peers(self, ours: list[Usage], reference_target: int, llama_target: int) -> list[object]:
        reference, llama = (self.machine.score(peer, self.cases) for peer in ("reference", "llama"))
        ratios = _ratio(reference, _slowest(ours)), _ratio(llama, _slowest(ours))
        target = f"{reference_target}×" + (f", {llama_target}×" if llama_target else "")
        met = ratios[0] >= reference_target and (not llama_target or ratios[1] >= llama_target)
        shown = f"{ratios[0]:.0f}×, {ratios[1]:.1f}×{_disagreement(ours[1], reference)}"
        return [*ours, reference, llama, shown, target, met]

    def deep(self) -> list[object]:
        ours = self.ours("deep-30")
        return [*ours, "", "", "", "instant", _slowest(ours).seconds < 0.05]

    def large(self, shape: str) -> list[object]:
        ours, table = self.ours(f"{shape}-26725"), self.ours("table-26725")
        ratio = max(map(_ratio, ours, table))
        met = max(usage.megabytes for usage in ours) < 1000 and (ratio <= 20 or shape == "unrelated")
        return [*ours, "", "", f"{ratio:.1f}× table", "20×, 1 GB", met]

    def tenfold(self, shape: str, size: int) -> list[object]:
        small, large = self.ours(f"{shape}-{size}"), self.ours(f"{shape}-{10 * size}")
        slower, larger = max(map(_ratio, large, small)), large[0].megabytes / small[0].megabytes
        shown = f"{slower:.1f}× the time, {larger:.1f}× the memory of a tenth"
        return [*large, "", "", shown, "15×, 12×", slower <= 15 and larger <= 12]

    def one_form(self) -> list[object]:
        folder = self.inputs / "form-40"
        prepare("shape_cases", folder, self.options.seed, self.cases)
        words = ["score", *(f"--{part}={folder / part}.json" for part in ("pred", "gold", "schema"))]
        ours = [self.machine.command(SCRIPTS / "goldleaf", *words, "--rules", rules) for rules in RULE_SETS]
        reference = self.machine.command(self.machine.programs("reference") / "oeb", *words)
        ratio = _ratio(reference, _slowest(ours))
        return [*ours, reference, "", f"{ratio:.1f}×", "2×", ratio >= 2]

    def help(self) -> list[object]:
        words = [sys.executable, "-X", "importtime", "-m", "goldleaf", "--help"]
        imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
        usage = self.machine.command(SCRIPTS / "goldleaf", "--help")
        return [usage, "", "", "", "", "no numpy", "numpy" not in imports]

    def grade(self, *more: object) -> list[Usage]:
        corpus = self.inputs / "corpus"
        prepare("make_corpus", corpus, self.options.seed)
        words = SCRIPTS / "goldleaf", "grade", corpus / "predictions", "--dataset", corpus / "dataset", *more
        return [self.machine.command(*words, "--rules", rules) for rules in RULE_SETS]

    def corpus(self) -> list[object]:
        ours, corpus = self.grade(), self.inputs / "corpus"
        prepare("dataset_cases", corpus / "dataset", corpus / "predictions", self.cases)
        reference, slowest = self.machine.score("reference", self.cases), _slowest(ours)
        ratio, cores = _ratio(reference, slowest), slowest.seconds / slowest.wall
        shown = f"{ratio:.0f}×, on {cores:.1f} cores"
        shown += _disagreement(self.machine.score("omni", self.cases), reference)
        met = ratio >= 100 and max(usage.megabytes for usage in ours) < 600
        return [*ours, reference, "", shown, "100×, 600 MB", met]

    def corpus_out(self) -> list[object]:
        ours = self.grade("--out", self.scratch / "graded")
        ratio = max(map(_ratio, ours, self.grade()))
        return [*ours, "", "", f"{ratio:.2f}× plain", "2×", ratio <= 2]


def _slowest(usages: list[Usage]) -> Usage:
    return max(usages, key=lambda usage: (usage.failure is not None, usage.seconds))


def _ratio(first: Usage, second: Usage) -> float:
    return float("nan") if first.failure or second.failure else first.seconds / second.seconds


def _disagreement(omni: Usage, reference: Usage) -> str:
    if omni.failure or reference.failure or omni.counts == reference.counts:
        return ""
    differing = [(a, b) for a, b in zip(omni.counts, reference.counts, strict=True) if a != b]
    better = sum(ours[0] > theirs[0] for ours, theirs in differing)
    return f"; counts differ in {len(differing)} documents, with more matched in {better}"


def _cell(value: object) -> str:
    return ("yes" if value else "**no**") if isinstance(value, bool) else str(value)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--only", default="", metavar="REGEX", help="measure the rows whose names hold this")
    add("--seed", type=int, default=0, help="for the inputs that the benchmark makes")
    add(
        "--inputs",
        type=Path,
        metavar="DIR",
        help="keep inputs here, and use any that it holds: SHAPE-SIZE/{pred,gold,schema}.json and "
        "corpus/{dataset,predictions}",
    )
    add("--data", nargs=2, action="append", default=[], metavar=("DATASET", "SYSTEM"), help="time these too")
    add("--environments", type=Path, default=Path(".venv-peers"), metavar="DIR", help="for the peers")
    add("--peer-python", default=">=3.12", metavar="PYTHON", help="a path or a version")
    add("--seconds", type=int, default=1200, help="the cap on a process's time")
    add("--gigabytes", type=float, default=16, help="the cap on a process's memory")
    options = parser.parse_args()
    print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    with TemporaryDirectory() as scratch:
        for name, measure in Benchmark(options, Path(scratch)).rows().items():
            if re.search(options.only, name):
                *cells, met = measure()
                failed = any(isinstance(cell, Usage) and cell.failure for cell in cells[: len(RULE_SETS)])
                print("|", " | ".join(map(_cell, [name, *cells, met and not failed])), "|", flush=True)


if __name__ == "__main__":
    main()
