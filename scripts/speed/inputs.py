"""Writing the inputs of the targets. It runs in a process of its own, whose memory then counts for nobody."""

from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image

from goldleaf.common.json_io import read_json
from goldleaf.datasets.load import load_dataset
from goldleaf.runs.systems import open_system
from goldleaf.scoring.input.wrappers import unwrap_prediction
from goldleaf.scoring.schema.nodes import GoldNode, SchemaNode
from goldleaf.scoring.schema.schemas import infer_schema
from speed.awkward import AWKWARD
from speed.formats import write_json, write_lines, write_xlsx
from speed.shapes import SHAPES, corpus_sizes, extracted, receipt

_PARTS = ("pred", "gold", "schema")


def write_shape(folder: Path, seed: int, kind: str, rows: int) -> None:
    pred, gold = SHAPES[kind](Random(seed), rows)
    for part, value in zip(_PARTS, (pred, gold, infer_schema(gold)), strict=True):
        write_json(folder / f"{part}.json", value)


def write_awkward(folder: Path, seed: int, kind: str, rows: int) -> None:
    pred, gold, rules = AWKWARD[kind](Random(seed), rows)
    write_json(folder / "dataset/gold/a.json", gold)
    write_json(folder / "predictions/a.json", pred)
    if rules:
        (folder / "rules.toml").write_text(rules)


def write_corpus(folder: Path, seed: int, scale: float) -> None:
    rng = Random(seed)
    for number, (kind, size) in enumerate(corpus_sizes(rng)):
        pred, gold = SHAPES[kind](rng, max(2, round(size * scale)))
        parts = {"predictions": pred, "dataset/gold": gold, "dataset/schemas": infer_schema(gold)}
        for place, value in parts.items():
            write_json(folder / place / f"{kind}-{number}.json", value)


def write_receipts(folder: Path, seed: int, count: int) -> None:
    rng, dataset = Random(seed), folder / "dataset"
    golds = [receipt(rng, rng.randint(0, 3)) for _ in range(count)]
    write_json(dataset / "schema.json", infer_schema(golds[:100])["items"])
    Image.new("1", (8, 8)).save(folder / "blank.png")
    (dataset / "documents").mkdir()
    for number, gold in enumerate(golds):
        write_json(dataset / f"gold/receipt-{number}.json", gold)
        write_json(folder / f"predictions/receipt-{number}.json", extracted(rng, gold, 0.04))
        (dataset / f"documents/receipt-{number}.png").symlink_to(folder / "blank.png")


def write_system(folder: Path, seed: int, dataset: Path) -> None:
    """One more system's predictions, for any data set."""
    rng = Random(f"{seed} {folder.name}")
    for document in load_dataset(dataset):
        write_json(folder / f"{document.id}.json", extracted(rng, document.gold(), 0.04))


def write_workbook(folder: Path, seed: int, rows: int, suffix: str) -> None:
    records = SHAPES["table"](Random(seed), rows)[1]["rows"]
    folder.mkdir(parents=True)
    write_xlsx(
        folder / "gold.xlsx", {"gold": [{"id": f"a{n}{suffix}"} | row for n, row in enumerate(records)]}
    )


def write_shape_cases(folder: Path, cases: Path) -> None:
    write_lines(cases, [[read_json(folder / f"{part}.json") for part in _PARTS]])


def write_dataset_cases(dataset: Path, system: Path, cases: Path) -> None:
    """Each prediction as every scorer can take it: unwrapped, with a schema, and an object at the root."""
    predictions = open_system(system).predictions

    def each() -> Iterable[list[Any]]:
        for document in load_dataset(dataset):
            prediction, gold, schema = (
                predictions.handle(document.id).load(),
                document.gold(),
                document.schema(),
            )
            if prediction.error is None:
                place = GoldNode.root(gold) if schema is None else SchemaNode.root(schema)
                pred, _ = unwrap_prediction(prediction.value, gold, place, lenient=True)
                if not isinstance(gold, dict):
                    pred, gold, schema = {"rows": pred}, {"rows": gold}, None
                yield [pred, gold, schema or infer_schema(gold)]

    write_lines(cases, each())
