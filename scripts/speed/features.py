"""Timing each feature as a command and as a Python call, on a few documents, on many, and on a long one."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from speed.bench import Bench
from speed.markdown import Table
from speed.processes import SCRIPTS, Usage, prepare


class Size(NamedTuple):
    documents: int
    rows: int

    def __str__(self) -> str:
        return f"{self.documents:,} documents" if self.documents > 1 else f"{self.rows:,} rows"


def write_workloads(bench: Bench, sizes: Sequence[Size], files: list[str]) -> list[Path]:
    """The folder of each size's workload, with these of its files written."""
    folders = [bench.generated / f"features-{size.documents}x{size.rows}" for size in sizes]
    calls = [(folder, bench.options.seed, *size, files) for folder, size in zip(folders, sizes, strict=True)]
    prepare("workloads.write", *calls)
    return folders


class Code(str):
    """An argument that only Python can pass. It starts with the name of the module that it needs."""

    __repr__ = str.__str__


class Call:
    """A function of goldleaf with its arguments, which are also its command's."""

    def __init__(self, function: str, *arguments: Any, **keywords: Any) -> None:
        self.function, self.arguments, self.keywords = function, arguments, keywords
        self.code = [each for each in keywords.values() if isinstance(each, Code)]

    def command(self) -> list[object]:
        flags = (
            f"--{name.replace('_', '-')}" + ("" if word is True else f"={word}")
            for name, value in self.keywords.items()
            for word in _words(value)
        )
        return [SCRIPTS / "goldleaf", self.function, *_words(list(self.arguments)), *flags]

    def python(self, then: str = ".show()") -> list[object]:
        modules = ", ".join(["goldleaf", *(each.partition("(")[0].rpartition(".")[0] for each in self.code)])
        call = f"goldleaf.{self.function}(*{self.arguments}, **{self.keywords})"
        return [sys.executable, "-c", f"import {modules}; {call}{then}"]

    def names(self) -> list[str]:
        """Every word that could name a file."""
        return re.findall(r"[\w.-]+", repr([self.arguments, list(self.keywords.values())]))


def _words(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        yield from (word for each in value for word in _words(each))
    else:
        yield value


def _grade(system: str = "a", dataset: Any = "plain", **keywords: Any) -> Call:
    return Call("grade", system, dataset=dataset, **keywords)


_THREE, _REPEATS = ["a", "b", "c"], ["mine=a", "mine=b", "mine=c"]
# The names of files are those of workloads.FILES.
FEATURES = {
    "`grade`": _grade(),
    "`grade --out`": _grade(out="out"),
    "Gold in CSV": _grade(dataset="gold.csv"),
    "Gold in XLSX, on two sheets": _grade(dataset="gold.xlsx"),
    "Gold in ODS": _grade(dataset="gold.ods"),
    "Gold in Parquet": _grade(dataset="gold.parquet"),
    "Gold in pandas": _grade(dataset=Code("pandas.read_parquet('gold.parquet')")),
    "Gold in polars": _grade(dataset=Code("polars.read_parquet('gold.parquet')")),
    "Gold in one JSON file": _grade(dataset="gold.json"),
    "Gold in one YAML file": _grade(dataset="gold.yaml"),
    "Gold from Donut": _grade(dataset="donut"),
    "Gold from Label Studio": _grade(dataset="label-studio.json"),
    "Gold in a repository": _grade(dataset="repository"),
    "Predictions in CSV": _grade("answers.csv"),
    "OpenAI's batch file": _grade("openai.jsonl"),
    "Anthropic's batch file": _grade("anthropic.jsonl"),
    "Gemini's batch file": _grade("gemini.jsonl"),
    "Azure's typed fields": _grade("azure"),
    "`convert` of a workbook": Call("convert", dataset="gold.xlsx", out="out"),
    "`convert --without-gold`": Call("convert", dataset="printed", out="out", without_gold=True),
    "`aliases`, `strip`, `blank` and `weight`": _grade("habits", rules="settings.toml"),
    "`words`": _grade(rules="words.toml"),
    "`normalize`": _grade(rules="normalize.toml"),
    "`judge`": _grade(rules="judge.toml"),
    "`fields`": Call("fields", "a", dataset="plain"),
    "`fields`, with PDFs": Call("fields", "a", dataset="printed"),
    "`fields --suggest`": Call("fields", "habits", dataset="plain", suggest="out.toml"),
    "`fields --field`": Call("fields", "cited", dataset="plain", field="lines[*].count_1"),
    "`fields --critical`": Call("fields", "cited", dataset="plain", critical="total_2"),
    "`fields` of repeats": Call("fields", _REPEATS, dataset="plain"),
    "`explain`": Call("explain", "a", "r0", dataset="plain"),
    "`explain`, with a PDF": Call("explain", "a", "r0", dataset="printed"),
    "`draft` from three systems": Call("draft", _THREE, dataset="unlabelled"),
    "Predictions with boxes": _grade("cited"),
    "`box_f1` and `page_f1`": _grade("cited", "printed", metric=["box_f1", "page_f1"]),
    "`citation_support`": _grade("cited", "printed", metric="citation_support"),
    "`micro_f1` and `row_f1`": _grade(metric=["micro_f1", "row_f1"]),
    "`anls_star`": _grade(metric="anls_star"),
    "Your own metric": _grade(metric="own.py:metric"),
    "`leaderboard` of three": Call("leaderboard", _THREE, dataset="plain"),
    "`leaderboard` of repeats and groups": Call("leaderboard", [*_REPEATS[:2], "c"], dataset="grouped"),
    "`leaderboard` under two rule sets": Call(
        "leaderboard", ["a", "b"], dataset="plain", rules=["standard", "omni"]
    ),
    "`leaderboard` on two data sets": Call("leaderboard", "both", dataset=["plain", "grouped"]),
    "`diff`": Call("diff", "a", "b", dataset="plain"),
    "`gate`": Call("gate", "cited", dataset="plain", criteria="criteria.toml", baseline="a"),
    "`audit`, with PDFs": Call("audit", dataset="printed"),
    "`report`, with 20 PDFs at most": Call("report", "cited", dataset="printed", out="out", limit=20),
    "`run`, 200 documents at most": Call("run", "own.py:extract", dataset="printed", out="out", limit=200),
    "`history` of three runs": Call("history", "runs"),
}
_WRITTEN = "out", "out.toml", "judge.answers.jsonl", "unlabelled/drafts", "unlabelled/votes"


def _once(bench: Bench, folder: Path, words: list[object]) -> Usage:
    usage = bench.machine.command(*words, folder=folder, runs=1)
    for path in (folder / name for name in _WRITTEN):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    return usage


def table(bench: Bench) -> Table:
    sizes = Size(10, 5), Size(bench.scaled(2000), 3), Size(1, bench.scaled(25_000))
    yield "Feature", *(f"{size}: {way}" for size in sizes for way in ("command", "Python"))
    calls = {name: call for name, call in FEATURES.items() if bench.wants(name)}
    folders = write_workloads(bench, sizes, [name for call in calls.values() for name in call.names()])
    for name, call in calls.items():
        ways = None if call.code else call.command(), call.python()
        yield name, *(_once(bench, folder, words) if words else "" for folder in folders for words in ways)
