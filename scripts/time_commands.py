"""Time each command, and the Python function under it, on inputs of each size. It prints a Markdown table.

A cell is the CPU time of a whole process and its workers, and the peak memory of the largest of them.
It needs Linux.
"""

import argparse
import re
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from speed.processes import SCRIPTS, Machine, Usage, prepare

SAMPLE_RUNS = 3
LARGE = 100_000


class Work(NamedTuple):
    name: str
    command: str
    call: str
    """The same in Python. Both run in a workload's folder."""


def works(document: str) -> list[Work]:
    """`document` is the id of the workload's largest."""
    one, both = "predictions -d dataset", "older predictions -d dataset"
    python_one, python_both = "'predictions', 'dataset'", "['older', 'predictions']"
    return [
        Work("grade", f"grade {one}", f"grade({python_one}).figures()"),
        Work("grade --json", f"grade {one} --json", f"grade({python_one}).to_dict()"),
        Work("grade --out", f"grade {one} --out out", f"grade({python_one}, out='out')"),
        Work(
            "grade, a schema each",
            "grade predictions -d own-schemas",
            "grade('predictions', 'own-schemas').figures()",
        ),
        Work("leaderboard", f"leaderboard {both}", f"leaderboard({python_both}, 'dataset').to_dict()"),
        Work("fields", f"fields {one}", f"fields({python_one}).to_dict()"),
        Work(
            "explain",
            f"explain predictions {document} -d dataset",
            f"explain('predictions', {document!r}, 'dataset').to_dict()",
        ),
        Work("diff", f"diff {both}", f"diff('older', {python_one}).to_dict()"),
        Work(
            "gate",
            f"gate {one} --criteria criteria.toml --baseline older",
            "gate('predictions', 'criteria.toml', 'dataset', baseline='older').to_dict()",
        ),
        Work("audit", "audit -d dataset", "audit(dataset='dataset').to_dict()"),
        Work("report", f"report {one} --out out", "report('predictions', 'out', 'dataset')"),
        Work("robustness", f"robustness {one}", f"robustness({python_one}).to_dict()"),
        Work(
            "run",
            "run python --set function=extractor.py:extract -d dataset --out out",
            "run('python', 'dataset', 'out', {'function': 'extractor.py:extract'}).figures()",
        ),
    ]


def applies(work: Work, folder: Path) -> bool:
    needed = {"robustness": "dataset/variants", "grade, a schema each": "own-schemas"}.get(work.name, "")
    return (folder / needed).exists()


def measure(machine: Machine, folder: Path, words: list[object]) -> Usage:
    usages = []
    for _ in range(SAMPLE_RUNS if folder.name == "sample" else 1):
        with chdir(folder):
            usages.append(machine.command(*words, runs=1))
        shutil.rmtree(folder / "out", ignore_errors=True)  # Or `run` would find its work done.
    return sorted(usages)[len(usages) // 2]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--only", default="", metavar="REGEX", help="measure the rows whose names hold this")
    add("--seed", type=int, default=0, help="for the inputs")
    add(
        "--sizes",
        nargs="+",
        default=["sample", "corpus", "10000", str(LARGE)],
        metavar="SIZE",
        help="sample, corpus (620 documents), or a number of small documents",
    )
    add("--all", action="store_true", help="also measure the slowest cells, which are otherwise left empty")
    add("--inputs", type=Path, metavar="DIR", help="keep inputs here, and use any that it holds")
    options = parser.parse_args()
    machine = Machine(Path(), "", seconds=1800, gigabytes=16)
    with TemporaryDirectory() as scratch:
        folders = [(options.inputs or Path(scratch)).resolve() / size for size in options.sizes]
        for folder in folders:
            prepare("make_workload", folder, options.seed)
        print("| Work |", " | ".join(options.sizes), "|\n" + "|---" * (1 + len(folders)) + "|")
        for row in zip(*(works(_largest(folder)) for folder in folders), strict=True):
            for in_python in (False, True):
                name = f"`{row[0].name}`" + ", from Python" * in_python
                if re.search(options.only, name):
                    cells = [
                        str(measure(machine, folder, _words(work, in_python)))
                        if applies(work, folder) and (options.all or not _slow(work, folder, in_python))
                        else ""
                        for work, folder in zip(row, folders, strict=True)
                    ]
                    print("|", " | ".join([name, *cells]), "|", flush=True)


def _words(work: Work, in_python: bool) -> list[object]:
    if in_python:
        return [sys.executable, "-c", f"import goldleaf; goldleaf.{work.call}"]
    return [SCRIPTS / "goldleaf", *work.command.split()]


def _slow(work: Work, folder: Path, in_python: bool) -> bool:
    """Whether a cell is one of those that would together take several times as long as the rest."""
    count = int(folder.name) if folder.name.isdigit() else 0
    if work.name == "run":  # It waits for the disk several times a document.
        return count >= LARGE // 10
    return count >= LARGE and (work.name == "report" or (in_python and work.name not in ("grade", "explain")))


def _largest(folder: Path) -> str:
    originals = (file for file in (folder / "predictions").iterdir() if "@" not in file.name)
    return max(originals, key=lambda file: (file.stat().st_size, file.name)).stem


if __name__ == "__main__":
    main()
