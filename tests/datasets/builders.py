"""Small copies of each layout. All hold the same two documents, so tests can compare them."""

import io
import json

import pyarrow
import pyarrow.parquet
from reportlab.pdfgen.canvas import Canvas

SCHEMA = {"type": "object", "properties": {"payee": {"type": "string"}, "total": {"type": "number"}}}
GOLD = {"fee note": {"payee": "Norvik Ltd", "total": 12.5}, "levy": {"payee": "Alder", "total": 3}}
SUITES = {"fee note": "short", "levy": "long"}
RULES = {"payee": {"evidence": [{"page": 1, "value": "Norvik Ltd"}, {"page": 2, "value": "Norvik"}]}}


def pdf(text, pages=1):
    canvas = Canvas(buffer := io.BytesIO(), invariant=True)
    for _ in range(pages):
        canvas.drawString(72, 720, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def write(root, files):
    """Write each file: bytes and text as they are, rows as Parquet or JSON Lines, the rest as JSON."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes | str):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif path.suffix == ".parquet":
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(content), path)
        elif path.suffix == ".jsonl":
            path.write_text("".join(json.dumps(row) + "\n" for row in content))
        else:
            path.write_text(json.dumps(content))
    return root


def plain():
    files = {"schema.json": SCHEMA}
    for id, gold in GOLD.items():
        files |= {f"gold/{SUITES[id]}/{id}.json": gold, f"documents/{id}.pdf": pdf(id)}
    return files


def manifest_row(id, **changes):
    paths = {"doc_path": f"pdfs/{id}.pdf", "gt_path": f"gold/{id}.json"}
    return {"doc_id": id, "suite": SUITES[id], **paths, "schema": json.dumps(SCHEMA), **changes}


def omni():
    files = {"manifest.parquet": [manifest_row(id, extra=1) for id in GOLD]}
    files["manifests/one.parquet"] = [manifest_row("levy", suite=" ", schema=json.dumps(SCHEMA).encode())]
    for id, gold in GOLD.items():
        files |= {f"gold/{id}.json": gold, f"pdfs/{id}.pdf": pdf(id)}
    return files


def extractbench_row(id, rules=""):
    return {
        "id": id,
        "category": SUITES[id],
        "pdf": f"docs/{SUITES[id]}/{id}.pdf",
        "data_schema": json.dumps(SCHEMA),
        "expected_output": json.dumps(GOLD[id]),
        "field_rules": rules and json.dumps(rules),
        "repeated_structure": "{}",
        "tags": [f"length:{SUITES[id]}"],
    }


def extractbench(rules=""):
    files = {"short.jsonl": [extractbench_row("fee note", rules)], "long.jsonl": [extractbench_row("levy")]}
    return files | {f"docs/{SUITES[id]}/{id}.pdf": pdf(id) for id in GOLD}


def extractbench_download(**rules):
    files = {}
    for id, gold in GOLD.items():
        case = {"data_schema": SCHEMA, "expected_output": gold, "tags": [f"length:{SUITES[id]}"]}
        files[f"{SUITES[id]}/{id}.test.json"] = case | (rules if id == "fee note" else {})
        files[f"{SUITES[id]}/{id}.pdf"] = pdf(id)
    return files


def longextract():
    return {
        "fee note/document.pdf": pdf("fee note"),
        "fee note/schema.json": SCHEMA,
        "fee note/ground_truth.json": GOLD["fee note"],
        "levy/document.pdf": pdf("levy"),
        "levy/final_schema_pruned_v3.json": SCHEMA,
        "levy/ground_truth_pruned_v3.json": GOLD["levy"],
        "scripts/notes.json": {},
    }


def longarray(padding=b""):
    files = {}
    for id, gold in GOLD.items():
        row = {"document_id": id, "vertical": SUITES[id], "pdf": {"bytes": pdf(id) + padding, "path": None}}
        files[f"{SUITES[id]}/test-00000-of-00001.parquet"] = [row | {"ground_truth": json.dumps(gold)}]
        files[f"schemas/{SUITES[id]}.json"] = SCHEMA
    return files


def lines():
    rows = [{"id": id, "suite": SUITES[id], "gold": gold, "schema": SCHEMA} for id, gold in GOLD.items()]
    return {"gold.jsonl": rows} | {f"documents/{id}.pdf": pdf(id) for id in GOLD}


LAYOUTS = [plain, omni, extractbench, extractbench_download, longextract, longarray, lines]
