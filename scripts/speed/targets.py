"""The speed targets, and the measurements behind each."""

import math
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from speed.awkward import AWKWARD
from speed.bench import Bench, Data, Shape
from speed.markdown import Table, figure
from speed.processes import Usage, prepare


class Goal(NamedTuple):
    limit: float
    unit: str
    is_minimum: bool = False

    def is_met(self, value: float) -> bool:
        return value >= self.limit if self.is_minimum else value <= self.limit

    def badness(self, value: float) -> float:
        return math.inf if math.isnan(value) else -value if self.is_minimum else value

    def show(self, value: float) -> str:
        return "failed" if math.isnan(value) else figure(value) + self.unit

    def __str__(self) -> str:
        return f"{'at least' if self.is_minimum else 'at most'} {self.show(self.limit)}"


PLAIN, MEMORY = Goal(5, "× the plain table"), Goal(500, " MB")
TENFOLD_TIME, TENFOLD_MEMORY = Goal(15, "× the time"), Goal(12, "× the memory")
CORPUS, PARSING = Goal(200, "× the reference's speed", True), Goal(2.5, "× `json.loads`")
TABLES, FORMS = Goal(150, "× the reference's speed", True), Goal(2, "× llama's speed", True)
EACH, GRADE = Goal(0.22, " ms each"), Goal(1.5, "× `grade`")
TARGETS = {
    "Each awkward shape at 25,000 rows, whole process": [PLAIN, MEMORY],
    "Any shape at ten times the rows, up to 250,000": [TENFOLD_TIME, TENFOLD_MEMORY],
    "`grade` on the corpus": [CORPUS, PARSING],
    "Tables of 1,000 to 5,000 rows, with dates, codes and numbers sent as strings": [TABLES],
    "A form, and short documents": [FORMS],
    "100,000 small documents": [EACH],
    "`audit`, `diff` and `report`, for each system that they grade": [GRADE],
}
ROWS = 25_000
_LONG_DOCUMENT = 5000
"""A given data set with a document of this many values counts as tables, and any other as forms."""
_PARSE = """
import json, sys, time
from pathlib import Path
files = [file for folder in sys.argv[1:] for file in Path(folder).rglob("*.json")]
start = time.process_time()
for file in files:
    json.loads(file.read_bytes())
print(json.dumps({"seconds": time.process_time() - start}))
"""


class Row(NamedTuple):
    name: object
    ours: Usage
    baseline: str
    figures: dict[Goal, float]


@cache
def _whole_process(bench: Bench, shape: Shape) -> Usage:
    if shape.is_awkward:
        rules = ["--rules=rules.toml"] if (shape.folder / "rules.toml").exists() else []
        words = ["grade", "predictions", "--dataset=dataset", *rules]
    else:
        words = ["score", *(f"--{part}={part}.json" for part in ("pred", "gold", "schema"))]
    return bench.machine.goldleaf(*words, folder=shape.folder)


def _awkward(bench: Bench) -> Iterator[Row]:
    rows = bench.scaled(ROWS)
    bench.make("write_awkward", f"plain-{rows}", "plain", rows)
    own = bench.shapes("write_awkward", [(kind, rows) for kind in AWKWARD])
    given = [each for each in bench.given if each.is_awkward and each.rows == rows and bench.wants(each)]
    for shape in chain(own, given):
        if shape.kind != "plain":
            plain, ours = _whole_process(bench, shape.beside("plain", rows)), _whole_process(bench, shape)
            figures = {PLAIN: ours.over(plain), MEMORY: ours.megabytes}
            yield Row(shape, ours, f"plain: {plain}", figures)


def _tenfold(bench: Bench) -> Iterator[Row]:
    rows = bench.scaled(ROWS)
    pairs = [
        (Shape(bench.make(function, f"{large.kind}-{rows}", large.kind, rows), False), large)
        for function, kinds in [("write_awkward", AWKWARD), ("write_shape", ["table", "nested"])]
        for large in bench.shapes(function, [(kind, 10 * rows) for kind in kinds])
    ]
    given = [(each, each.beside(each.kind, 10 * each.rows)) for each in bench.given]
    for small, large in pairs + [pair for pair in given if pair[1] in bench.given and bench.wants(pair[1])]:
        tenth, ours = _whole_process(bench, small), _whole_process(bench, large)
        figures = {TENFOLD_TIME: ours.over(tenth), TENFOLD_MEMORY: ours.megabytes / tenth.megabytes}
        yield Row(large, ours, f"a tenth: {tenth}", figures)


def _grade(bench: Bench, data: Data) -> Usage:
    _parse(bench, data)  # This brings kept files back into the page cache.
    return bench.machine.goldleaf("grade", data.system, "--dataset", data.dataset)


def _parse(bench: Bench, data: Data) -> Usage:
    """Reading and parsing the JSON files, with Python's own parser."""
    return bench.machine.inside(sys.executable, "-c", _PARSE, *data)


def _corpus(bench: Bench) -> Iterator[Row]:
    ours, parsing = _grade(bench, bench.corpus()), _parse(bench, bench.corpus())
    yield Row(
        bench.corpus().dataset.parent.name, ours, f"`json.loads`: {parsing}", {PARSING: ours.over(parsing)}
    )


def _reference(bench: Bench) -> Iterator[Row]:
    corpus = bench.corpus()
    ours, theirs = _grade(bench, corpus), bench.score("reference", corpus)
    baseline = f"reference: {theirs}{disagreement(bench, corpus)}"
    yield Row(corpus.dataset.parent.name, ours, baseline, {CORPUS: theirs.over(ours)})


def disagreement(bench: Bench, source: Shape | Data) -> str:
    """A remark if `omni` does not give the reference's counts."""
    omni, reference = bench.score("omni", source), bench.score("reference", source)
    if omni.failure or reference.failure or omni.counts == reference.counts:
        return ""
    differing = [(a, b) for a, b in zip(omni.counts, reference.counts, strict=True) if a != b]
    better = sum(ours[0] > theirs[0] for ours, theirs in differing)
    return f"; `omni` differs in {len(differing)} documents, and matches more in {better}"


def _real(bench: Bench, is_long: bool) -> Iterator[Data]:
    for data in filter(bench.wants, bench.data):
        totals = [total for _, total in bench.score("standard", data).counts or ()]
        if (max(totals, default=0) >= _LONG_DOCUMENT) == is_long:
            yield data


def _tables(bench: Bench) -> Iterator[Row]:
    sizes = [("statement", 1000), ("readings", 2000), ("claims", 3000), ("statement", 5000)]
    own = bench.shapes("write_shape", [(kind, bench.scaled(rows)) for kind, rows in sizes])
    for source in chain(own, _real(bench, is_long=True)):
        ours, theirs = bench.score("standard", source), bench.score("reference", source)
        baseline = f"reference: {theirs}{disagreement(bench, source)}"
        yield Row(source, ours, baseline, {TABLES: theirs.over(ours)})


def _forms(bench: Bench) -> Iterator[Row]:
    own = bench.shapes("write_shape", [("form", 40), ("table", 20)])
    given = [each for each in bench.given if each.kind == "form" and bench.wants(each)]
    for source in chain(own, given, _real(bench, is_long=False)):
        ours, theirs = bench.score("standard", source), bench.score("llama", source)
        yield Row(source, ours, f"llama: {theirs}", {FORMS: theirs.over(ours)})


def _documents(bench: Bench) -> Iterator[Row]:
    data = bench.receipts(count := bench.scaled(100_000))
    ours = _grade(bench, data)
    each = math.nan if ours.failure else 1000 * ours.seconds / count
    yield Row(f"receipts-{count}", ours, f"`json.loads`: {_parse(bench, data)}", {EACH: each})


def _analyses(bench: Bench) -> Iterator[Row]:
    """A data set with under three systems gets generated ones. The report draws no pages."""
    sets: dict[Path, list[Path]] = {}
    for dataset, system in (bench.corpus(), bench.receipts(bench.scaled(10_000)), *bench.data):
        sets.setdefault(dataset, []).append(system)
    for dataset, systems in sets.items():
        name = dataset.parent.name if dataset.name == "dataset" else dataset.name
        if not bench.wants(name):
            continue
        while len(systems) < 3:
            systems.append(bench.scratch / f"{name}-{len(systems)}")
            prepare("inputs.write_system", (systems[-1], bench.options.seed, dataset))
        grade, out = _grade(bench, Data(dataset, systems[0])), bench.scratch / "report"
        # With no system, an audit still grades one: the answers that are guessed without reading.
        for command, count in [("audit", 0), ("audit", 3), ("diff", 2), ("report", 1)]:
            more = ["--out", out, "--max-pages=0"] if command == "report" else []
            ours = bench.machine.goldleaf(command, *systems[:count], "--dataset", dataset, *more)
            shutil.rmtree(out, ignore_errors=True)
            ratio = ours.over(grade) / max(count, 1)
            yield Row(f"{name}: `{command}` of {count}", ours, f"`grade`: {grade}", {GRADE: ratio})


SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "awkward": _awkward,
    "tenfold": _tenfold,
    "corpus": _corpus,
    "reference": _reference,
    "tables": _tables,
    "forms": _forms,
    "documents": _documents,
    "analyses": _analyses,
}


def details(bench: Bench, section: str, measured: list[Row]) -> Table:
    """Measure a section, and add its rows to `measured`."""
    yield "Input", "goldleaf", "Compared with", "Measured", "Met"
    for row in SECTIONS[section](bench):
        measured.append(row)
        shown = ", ".join(goal.show(value) for goal, value in row.figures.items())
        met = all(goal.is_met(value) for goal, value in row.figures.items())
        yield row.name, row.ours, row.baseline, shown, met


def summary(measured: list[Row]) -> Table:
    """Each target's worst figures. One that was measured only in part can be missed, but not met."""
    yield "Target", "Worst measured", "Goal", "Met"
    for title, goals in TARGETS.items():
        shown, met = [], []
        for goal in goals:
            if rows := [row for row in measured if goal in row.figures]:
                worst = max(rows, key=lambda row: goal.badness(row.figures[goal]))
                shown.append(goal.show(worst.figures[goal]) + f" ({worst.name})" * (len(rows) > 1))
                met.append(goal.is_met(worst.figures[goal]))
        is_known = len(met) == len(goals) or not all(met)
        verdict = all(met) if is_known else "in part" if met else "not run"
        yield title, "; ".join(shown), "; ".join(map(str, goals)), verdict
