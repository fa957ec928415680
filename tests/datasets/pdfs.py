"""Small real documents and data sets, for the tests of `perturb` and its parts."""

import io

from reportlab.pdfgen.canvas import Canvas

from tests.datasets.builders import write


def make_pdf(pages=1, size=(144, 108), colour="black", **options):
    buffer = io.BytesIO()
    canvas = Canvas(buffer, size, invariant=True, **options)
    for number in range(1, pages + 1):
        canvas.setFillColor(colour)
        for line in range(12, min(size[1], 800) - 12, 14):
            canvas.drawString(8, line, f"Page {number} total 1,{line:03}.50")
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def make_dataset(root, documents):
    """A plain folder with these document files, and a gold for each."""
    gold = {f"gold/{name.rpartition('.')[0]}.json": {"total": 1012.5} for name in documents}
    return write(root, gold | {f"documents/{name}": content for name, content in documents.items()})


def read_tree(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }
