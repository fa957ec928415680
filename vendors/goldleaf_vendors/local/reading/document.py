"""A PDF or an image file, a page at a time."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageOps, ImageSequence

from goldleaf.runs.adapter import Failure, FailureKind
from goldleaf_vendors.local.reading.drawings import read_drawings, with_tick_boxes
from goldleaf_vendors.local.reading.page import Affine, Page, Rules
from goldleaf_vendors.local.reading.text_layer import read_words

_PDFIUM = threading.Lock()
"""pdfium is not thread-safe, even across documents."""
_SCAN_DPI = 250
MOST_PIXELS = 9_000_000
_SHOWN = {0: Affine(1, 0, 0, -1, 0, 1), 90: Affine(0, 1, 1, 0), 180: Affine(-1, 0, 0, 1, 1, 0)}
_SHOWN[270] = Affine(0, -1, -1, 0, 1, 1)
"""From fractions of PDF space to fractions of the page as shown, by the page's rotation."""


@dataclass(frozen=True)
class Picture:
    """A page whose words can only be in its pixels, in grey."""

    number: int
    image: Image.Image


def read_pages(path: Path) -> Iterator[Page | Picture]:
    """Each page's text layer, or else a picture of it.

    Raises Failure for a file that is encrypted, damaged, or neither a PDF nor an image.
    """
    with path.open("rb") as file:
        is_pdf = b"%PDF-" in file.read(1024) or path.suffix.lower() == ".pdf"
    return _pdf_pages(path) if is_pdf else _frames(path)


def _pdf_pages(path: Path) -> Iterator[Page | Picture]:
    pdf = None
    try:
        with _PDFIUM:
            pdf = pypdfium2.PdfDocument(path)
            pdf.init_forms()
            count = len(pdf)
        for index in range(count):
            with _PDFIUM:
                page = _pdf_page(pdf, index)
            yield page
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            reason = f"{path.name} is encrypted. Save a copy without the password, and use that."
            raise Failure(FailureKind.UNSUPPORTED, reason) from error
        reason = f"{path.name} is damaged or is not a PDF. Get a fresh copy. ({error})"
        raise Failure(FailureKind.FAILED, reason) from error
    finally:
        if pdf is not None:
            with _PDFIUM:
                pdf.close()


def _pdf_page(pdf: Any, index: int) -> Page | Picture:
    if pdf.formenv:
        # What was typed into a form's fields joins the text layer once flattened, in memory only.
        with closing(pdf[index]) as page:
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
        words, upright = read_words(text_page.raw)
        drawn = read_drawings(page.raw, upright)
        left, bottom, right, top = page.get_bbox()
        width, height = max(right - left, 1), max(top - bottom, 1)
        # A scan may carry a few real words, such as a stamped number, and lettering may be drawn as curves.
        pictured = drawn.picture_area / (width * height)
        if (len(words) < 12 and pictured > 0.6) or (not words and (pictured > 0.02 or drawn.curves > 1000)):
            scale = min(_SCAN_DPI / 72, math.sqrt(MOST_PIXELS / (width * height)))
            with closing(page.render(scale=scale, grayscale=True)) as bitmap:
                return Picture(index + 1, bitmap.to_pil().copy())
        fractions = Affine(1 / width, 0, 0, 1 / height, -left / width, -bottom / height)
        return Page(
            index + 1,
            with_tick_boxes(words, drawn.squares, drawn.marks),
            Rules(drawn.floors),
            Rules(drawn.walls),
            upright.then(fractions).then(_SHOWN[page.get_rotation()]),
        )


def _frames(path: Path) -> Iterator[Picture]:
    try:
        with Image.open(path) as image:
            for number, frame in enumerate(ImageSequence.Iterator(image), 1):
                yield Picture(number, _grey(ImageOps.exif_transpose(frame)))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        reason = f"{path.name} cannot be read as a PDF or an image. Convert it to one. ({error})"
        raise Failure(FailureKind.UNSUPPORTED, reason) from error


def _grey(frame: Image.Image) -> Image.Image:
    grey = frame.convert("L")
    if frame.has_transparency_data:
        alpha = frame.convert("LA").getchannel("A")
        grey = Image.composite(grey, Image.new("L", grey.size, 255), alpha)
    shrink = math.sqrt(MOST_PIXELS / (grey.width * grey.height))
    return ImageOps.scale(grey, shrink) if shrink < 1 else grey
