"""Measure goldleaf against its speed targets, and time each feature. It prints Markdown tables.

It needs Linux, goldleaf's `test` and `lint` extras, and a Python of 3.12 or later for the peers.
"""

import argparse
import sys
import time
from compileall import compile_dir
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import comparisons, features, targets, workbench
from speed.bench import Bench
from speed.markdown import print_table

TIMINGS = {
    "shapes": comparisons.shapes,
    "workbook": comparisons.workbook,
    "features": features.table,
    "workbench": workbench.table,
}
"""The sections that are behind no target. Each yields a table's header, and then its rows."""
SECTIONS = [*targets.SECTIONS, *TIMINGS]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--only", nargs="+", choices=SECTIONS, default=SECTIONS, metavar="SECTION", help="measure these")
    add("--skip", nargs="+", choices=SECTIONS, default=[], metavar="SECTION", help="leave these out")
    add("--rows", default="", metavar="REGEX", help="measure only the rows whose names hold this")
    add("--scale", type=float, default=1, help="multiplies the rows and documents of generated inputs")
    add("--seed", type=int, default=0, help="for generated inputs")
    add("--keep", type=Path, metavar="DIR", help="keep generated inputs here, for the next run")
    add(
        "--inputs",
        type=Path,
        metavar="DIR",
        help="also time each SHAPE-ROWS/ here, which holds {pred,gold,schema}.json, or else dataset/, "
        "predictions/ and any rules.toml. Its corpus/{dataset,predictions} replaces the generated corpus",
    )
    add("--data", nargs=2, action="append", default=[], metavar=("DATASET", "SYSTEM"), help="time these too")
    add("--environments", type=Path, default=Path(".venv-peers"), metavar="DIR", help="for the peers")
    add("--peer-python", default=">=3.12", metavar="PYTHON", help="a path or a version")
    add("--seconds", type=int, default=120, help="the cap on a process's time, except a peer's")
    add("--gigabytes", type=float, default=16, help="the cap on a process's memory")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    # As pip does. Where Python may not write bytecode, every timed process would compile goldleaf anew.
    for package in ("goldleaf", "goldleaf_vendors"):
        compile_dir(Path(find_spec(package).origin).parent, quiet=1)
    measured: list[targets.Row] = []
    try:
        with TemporaryDirectory() as scratch:
            bench = Bench(options, Path(scratch))
            for name in (each for each in SECTIONS if each in options.only and each not in options.skip):
                start = time.monotonic()
                table = TIMINGS[name](bench) if name in TIMINGS else targets.details(bench, name, measured)
                print_table(name, table)
                print(f"{name} took {time.monotonic() - start:.0f} s.", file=sys.stderr)
    finally:  # An interrupt or a fault in a late section must not lose the summary of the others.
        if measured:
            print_table("targets", targets.summary(measured))


if __name__ == "__main__":
    main()
