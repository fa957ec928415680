"""The files that the features are timed on. All hold one set of receipts, and each is written when needed."""

import json
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import pyarrow
import pyarrow.parquet
import yaml

from goldleaf.scoring.schema.schemas import infer_schema
from speed.formats import Rows, write_csv, write_json, write_lines, write_ods, write_pdf, write_xlsx
from speed.processes import SCRIPTS
from speed.shapes import extracted, receipt

ById = dict[str, Any]
_CODE = """
import json
from pathlib import Path

def extract(document, schema):
    return json.loads(Path("a", Path(document).stem + ".json").read_text())

def normalize(value):
    return str(value).lower().removesuffix("w")

def judge(gold, pred):
    return str(pred).lower().startswith(str(gold).lower())

def metric(pred, gold):
    return float(len(pred["lines"]) == len(gold["lines"]))
"""
_TEXTS = {
    "own.py": _CODE,
    "settings.toml": """[fields]
"lines[*].payee_0" = { strip = ["Messrs "], weight = 2 }
"lines[*].count_1" = { aliases = [[1, "one"], [12, "a dozen"]], blank = ["N/A"] }
"lines[*].total_2" = { weight = 5 }""",
    "words.toml": '[fields]\n"**.payee_*" = { words = 0.5 }',
    "normalize.toml": '[fields]\n"**.payee_*" = { normalize = "own.py:normalize" }',
    "judge.toml": '[fields]\n"**.payee_*" = { judge = "own.py:judge" }',
    "criteria.toml": """[[criterion]]
metric = "accuracy"
max_drop = 0.2
[[criterion]]
field = "lines[*].*"
metric = "recall"
min = 0.5
[[criterion]]
metric = "straight_through"
critical = ["total_2"]
review_precision = 0.8
min = 0.01""",
}


class Workload:
    """Its methods write into the working directory."""

    def __init__(self, seed: int, documents: int, rows: int) -> None:
        self.seed, self.documents, self.rows = seed, documents, rows

    @cached_property
    def gold(self) -> ById:
        rng = Random(self.seed)
        return {f"r{number}": receipt(rng, self.rows) for number in range(self.documents)}

    def answers(self, system: str) -> ById:
        rng = Random(f"{self.seed} {system}")
        return {id: extracted(rng, gold, 0.04) for id, gold in self.gold.items()}

    def need(self, name: str) -> Path:
        if not (path := Path(name)).exists():
            FILES[name](self, path)
        return path

    def plain(self, folder: Path) -> None:
        _write_each(folder / "gold", self.gold)
        write_json(folder / "schema.json", infer_schema(list(self.gold.values())[:100])["items"])

    def printed(self, folder: Path) -> None:
        """A data set with PDFs and gold boxes."""
        self.plain(folder)
        for id, gold in self.gold.items():
            head = [{key: value} for key, value in gold.items() if key != "lines"]
            rows = [{f"lines[{n}].{key}": row[key] for key in row} for n, row in enumerate(gold["lines"])]
            lines = [{path: _as_printed(value) for path, value in line.items()} for line in head + rows]
            places = write_pdf(folder / f"documents/{id}.pdf", lines)
            write_json(folder / f"evidence/{id}.json", {path: [place] for path, place in places.items()})

    def cited(self, folder: Path) -> None:
        """A system that gives each value a confidence, and gold's box."""
        rng, evidence = Random(self.seed), self.need("printed") / "evidence"
        for id, gold in self.gold.items():
            places = json.loads((evidence / f"{id}.json").read_text())

            def cite(record: ById, prefix: str, places: ById = places) -> Iterator[tuple[str, Any]]:
                for key, value in record.items():
                    if place := places.get(prefix + key):
                        confidence = round(1 - rng.random() ** 3, 3)
                        read = extracted(rng, value, 0.16 * (1 - confidence))
                        yield key, {"value": read, "confidence": confidence} | place[0]

            lines = [dict(cite(row, f"lines[{n}].")) for n, row in enumerate(gold["lines"])]
            write_json(folder / f"{id}.json", dict(cite(gold, ""), lines=lines))

    def habits(self, folder: Path) -> None:
        """A system with conventions of its own, for which rules can be written."""
        answers = self.answers("a")
        for row in (row for answer in answers.values() for row in answer["lines"]):
            row["payee_0"] = row["payee_0"] and f"Messrs {row['payee_0']}"
            row["count_1"] = {1: "one", 12: "a dozen", None: "N/A"}.get(row["count_1"], row["count_1"])
        _write_each(folder, answers)

    def grouped(self, folder: Path) -> None:
        self.plain(folder)
        write_json(folder / "groups.json", {id: f"template-{n % 40}" for n, id in enumerate(self.gold)})

    def unlabelled(self, folder: Path) -> None:
        shutil.copytree(self.need("printed"), folder, ignore=shutil.ignore_patterns("gold", "evidence"))

    def repository(self, folder: Path) -> None:
        _write_each(folder / "data/ground_truth", {f"{id}.gold": gold for id, gold in self.gold.items()})

    def both(self, folder: Path) -> None:
        """One system's predictions for the data sets `plain` and `grouped`."""
        for dataset in ("plain", "grouped"):
            _write_each(folder / dataset, self.answers("a"))

    def runs(self, folder: Path) -> None:
        self.need("a")
        words = "run", f"{self.need('own.py')}:extract", "-d", self.need("printed"), "--out", folder / "first"
        subprocess.run([SCRIPTS / "goldleaf", *words], check=True, capture_output=True)
        for name in ("second", "third"):
            shutil.copytree(folder / "first", folder / name)

    def sheets(self) -> dict[str, Rows]:
        return {
            "receipts": [_head(id, gold) for id, gold in self.gold.items()],
            "lines": [{"id": id} | row for id, gold in self.gold.items() for row in gold["lines"]],
        }

    def label_studio(self) -> Iterator[Any]:
        """Its exports have no tables, so each value of a line is a region under its column's label."""
        for id, gold in self.gold.items():
            cells = [
                cell for record in (gold, *gold["lines"]) for cell in record.items() if cell[0] != "lines"
            ]
            regions = [
                {"id": str(n), "from_name": "label", "value": {"text": str(value), "labels": [key]}}
                for n, (key, value) in enumerate(cells)
            ]
            yield {"id": id, "data": {"pdf": f"{id}.pdf"}, "annotations": [{"result": regions}]}


def _as_printed(value: Any) -> str:
    return f"{value:,.2f}" if isinstance(value, float) else str(value)


def _head(id: str, value: ById) -> ById:
    return {"id": id} | {key: each for key, each in value.items() if key != "lines"}


def _flat(values: ById) -> Rows:
    """A row for each line, which repeats its document's fields."""
    return [
        _head(id, value) | {f"lines[].{key}": cell for key, cell in row.items()}
        for id, value in values.items()
        for row in value["lines"] or [{}]
    ]


def _write_each(folder: Path, values: ById) -> None:
    for id, value in values.items():
        write_json(folder / f"{id}.json", value)


def _openai(id: str, answer: Any) -> Any:
    choice = {"message": {"role": "assistant", "content": json.dumps(answer)}, "finish_reason": "stop"}
    body = {"object": "chat.completion", "choices": [choice], "usage": {"completion_tokens": 90}}
    return {"custom_id": id, "response": {"status_code": 200, "body": body}, "error": None}


def _anthropic(id: str, answer: Any) -> Any:
    content = [{"type": "tool_use", "name": "extract", "input": answer}]
    message = {"type": "message", "role": "assistant", "content": content, "stop_reason": "tool_use"}
    return {"custom_id": id, "result": {"type": "succeeded", "message": message}}


def _gemini(id: str, answer: Any) -> Any:
    content = {"role": "model", "parts": [{"text": f"```json\n{json.dumps(answer)}\n```"}]}
    return {"key": id, "response": {"candidates": [{"content": content, "finishReason": "STOP"}]}}


def _azure(value: Any) -> Any:
    if isinstance(value, dict):
        fields = {key: _azure(each) for key, each in value.items() if each is not None}
        return {"type": "object", "valueObject": fields}
    if isinstance(value, list):
        return {"type": "array", "valueArray": list(map(_azure, value))}
    kind = "string" if isinstance(value, str) else "number"
    return {"type": kind, f"value{kind.title()}": value, "content": str(value), "confidence": 0.9}


Writer = Callable[[Workload, Path], object]


def _batch(line: Callable[[str, Any], Any]) -> Writer:
    return lambda work, path: write_lines(path, (line(*each) for each in work.answers("a").items()))


FILES: dict[str, Writer] = {
    **{
        name: getattr(Workload, name)
        for name in (
            "plain",
            "printed",
            "cited",
            "habits",
            "grouped",
            "unlabelled",
            "repository",
            "both",
            "runs",
        )
    },
    **dict.fromkeys("abc", lambda work, path: _write_each(path, work.answers(path.name))),
    **dict.fromkeys(_TEXTS, lambda work, path: path.write_text(_TEXTS[path.name])),
    "gold.csv": lambda work, path: write_csv(path, _flat(work.gold)),
    "answers.csv": lambda work, path: write_csv(path, _flat(work.answers("a"))),
    "gold.xlsx": lambda work, path: write_xlsx(path, work.sheets()),
    "gold.ods": lambda work, path: write_ods(path, _flat(work.gold)),
    "gold.parquet": lambda work, path: pyarrow.parquet.write_table(
        pyarrow.Table.from_pylist(_flat(work.gold)), path
    ),
    "gold.json": lambda work, path: write_json(path, [{"id": id} | gold for id, gold in work.gold.items()]),
    "gold.yaml": lambda work, path: path.write_text(yaml.dump(work.gold, Dumper=yaml.CSafeDumper)),
    "donut": lambda work, path: write_lines(
        path / "metadata.jsonl",
        (
            {"file_name": f"{id}.png", "ground_truth": json.dumps({"gt_parse": gold})}
            for id, gold in work.gold.items()
        ),
    ),
    "label-studio.json": lambda work, path: write_json(path, list(work.label_studio())),
    "openai.jsonl": _batch(_openai),
    "anthropic.jsonl": _batch(_anthropic),
    "gemini.jsonl": _batch(_gemini),
    "azure": lambda work, path: _write_each(
        path, {id: _azure(answer)["valueObject"] for id, answer in work.answers("a").items()}
    ),
}


def write(folder: Path, seed: int, documents: int, rows: int, words: list[str]) -> None:
    """Write each of `FILES` that is among these words, unless the folder has it."""
    workload = Workload(seed, documents, rows)
    folder.mkdir(parents=True, exist_ok=True)
    with chdir(folder):
        for name in FILES.keys() & {"own.py", *words}:
            workload.need(name)
