"""Comparisons with other programs that no target rests on."""

import sys
from itertools import chain

from speed.bench import Bench
from speed.markdown import Table, figure
from speed.targets import disagreement

_SIZES = {"table": 5000, "scalars": 2000, "nested": 200, "matrix": 200, "noisy": 2000, "unrelated": 2000}
_MOST_ROWS = 5000
"""The peers take minutes and gigabytes on more."""
_TIMED = """
import json, sys, time
import goldleaf.datasets.load, goldleaf.datasets.tables.workbooks, python_calamine
start = time.process_time()
{}
print(json.dumps({{"seconds": time.process_time() - start}}))
"""
_LOAD = "goldleaf.load_dataset(sys.argv[1])"
_READ = "python_calamine.load_workbook(sys.argv[1]).get_sheet_by_index(0).to_python()"


def shapes(bench: Bench) -> Table:
    yield "Input", "`standard`", "`omni`", "Reference", "llama", "Their times over `standard`'s"
    own = bench.shapes("write_shape", [(kind, bench.scaled(rows)) for kind, rows in _SIZES.items()])
    given = [each for each in bench.given if not each.is_awkward and each.rows <= _MOST_ROWS]
    for shape in chain(own, filter(bench.wants, given)):
        usages = [bench.score(scorer, shape) for scorer in ("standard", "omni", "reference", "llama")]
        ratios = ", ".join(f"{figure(theirs.over(usages[0]))}×" for theirs in usages[2:])
        yield shape, *usages, ratios + disagreement(bench, shape)
    for form in bench.shapes("write_shape", [("form", 40)]):
        words = ["score", *(f"--{part}={form.folder / part}.json" for part in ("pred", "gold", "schema"))]
        ours, omni = (bench.machine.goldleaf(*words, "--rules", rules) for rules in ("standard", "omni"))
        theirs = bench.machine.command(bench.machine.programs("reference") / "oeb", *words)
        yield f"{form}, whole command", ours, omni, theirs, "", f"{figure(theirs.over(ours))}×"


def workbook(bench: Bench) -> Table:
    rows = bench.scaled(100_000)
    yield f"Workbook of {rows:,} rows", "`load_dataset`", "python-calamine", "Ratio"
    for name, suffix in {"Bare ids": "", "Ids that end in .pdf": ".pdf"}.items():
        if bench.wants(name):
            file = bench.make("write_workbook", f"workbook{suffix}-{rows}", rows, suffix) / "gold.xlsx"
            ours, theirs = (
                min(bench.machine.inside(sys.executable, "-c", _TIMED.format(call), file) for _ in range(3))
                for call in (_LOAD, _READ)
            )
            yield name, ours, theirs, f"{figure(ours.over(theirs))}×"
