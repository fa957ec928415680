"""Draw small PDFs as ordinary programs do, and run `local` on them."""

from pathlib import Path

import pypdfium2
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from goldleaf.runs.adapter import Task
from goldleaf_vendors.local import Local

TEXT, NUMBER, INTEGER, BOOLEAN = (
    {"type": [name, "null"]} for name in ("string", "number", "integer", "boolean")
)
DATE = {"type": "string", "format": "date"}
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "grey")


def obj(*names, **typed):
    """An object's schema. Fields named without a type are text."""
    return {"type": "object", "properties": dict.fromkeys(names, TEXT) | typed}


def rows_of(*names, **typed):
    return {"type": "array", "items": obj(*names, **typed)}


def answer(path, schema, **options):
    adapter, task = Local(**options), Task(Path(path), schema, schema, timeout=120)
    adapter.check()
    return adapter.read(task, adapter.submit(task))


def extract(path, schema, **options):
    return answer(path, schema, **options).prediction


def para(text, size=10, bold=False):
    font = "Helvetica-Bold" if bold else "Helvetica"
    return Paragraph(text, ParagraphStyle("", fontName=font, fontSize=size, leading=1.2 * size))


def heading(text):
    paragraph = para(text, 13, bold=True)
    paragraph.style.spaceBefore, paragraph.style.spaceAfter = 14, 6
    return paragraph


def table(rows, *style, **settings):
    return Table(rows, style=list(style), hAlign="LEFT", **settings)


def flow(path, *flowables, **settings):
    SimpleDocTemplate(str(path), pagesize=A4).build(list(flowables), **settings)
    return path


class Sheet(Canvas):
    """A canvas on which y is measured from the top."""

    def __init__(self, path, **settings):
        super().__init__(str(path), **{"pagesize": A4, **settings})
        self.path = path

    def put(self, x, y, text, size=10, font="Helvetica"):
        self.setFont(font, size)
        self.drawString(x, A4[1] - y, text)

    def box(self, x, y, width, height):
        self.rect(x, A4[1] - y - height, width, height)

    def stroke(self, x0, y0, x1, y1):
        self.line(x0, A4[1] - y0, x1, A4[1] - y1)

    def done(self):
        self.save()
        return self.path


def typed(path, text, font="Courier"):
    """A page of monospaced lines."""
    sheet = Sheet(path)
    for number, line in enumerate(text.split("\n")):
        sheet.put(40, 60 + 13 * number, line, font=font)
    return sheet.done()


def picture_of(path, dpi=150):
    with pypdfium2.PdfDocument(path) as pdf:
        return pdf[0].render(scale=dpi / 72, grayscale=True).to_pil().copy()
