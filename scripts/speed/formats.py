"""Writing the kinds of file in which people keep gold, predictions and documents."""

import csv
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import openpyxl
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

Rows = list[dict[str, Any]]
_WIDTH, _HEIGHT, _LINES = 600, 800, 50
_FONT = "Helvetica", 10
_ODS = "application/vnd.oasis.opendocument.spreadsheet"


def write_json(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def write_lines(path: Path, values: Iterable[Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="ascii") as file:
        file.writelines(json.dumps(value) + "\n" for value in values)


def write_csv(path: Path, rows: Rows) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(_grid(rows))


def write_xlsx(path: Path, sheets: dict[str, Rows]) -> None:
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in _grid(rows):
            sheet.append(row)
    book.save(path)


def write_ods(path: Path, rows: Rows) -> None:
    """odfpy takes longer to write a large sheet than the rest of the benchmark takes to read it."""

    def cell(value: Any) -> str:
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        typed = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f"<table:table-cell{typed}/>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in _grid(rows))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", _ODS, zipfile.ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="gold">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def _grid(rows: Rows) -> list[list[Any]]:
    header = list(dict.fromkeys(key for row in rows for key in row))
    return [header, *([row.get(key) for key in header] for row in rows)]


def write_pdf(path: Path, lines: list[dict[str, str]]) -> dict[str, dict[str, Any]]:
    """Print each line's texts in columns, and return the page and box of each by its key."""
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas, places = Canvas(str(path), (_WIDTH, _HEIGHT)), {}
    for number, line in enumerate(lines):
        page, row = divmod(number, _LINES)
        if page and not row:
            canvas.showPage()
        canvas.setFont(*_FONT)
        for column, (key, text) in enumerate(line.items()):
            left, base = 40 + 170 * column, 50 + 14 * row
            canvas.drawString(left, _HEIGHT - base, text)
            right = left + stringWidth(text, *_FONT)
            box = [left / _WIDTH, (base - 9) / _HEIGHT, right / _WIDTH, (base + 2) / _HEIGHT]
            places[key] = {"page": page + 1, "box": [round(side, 4) for side in box]}
    canvas.save()
    return places
