"""What counts as a value standing in a document."""

import random

import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from goldleaf.pdf.text_layer import TextLayer
from goldleaf.pdf.words import PageText
from tests.web.ledger import SIZE, write_pdf


def stands(file, value):
    return bool(TextLayer.read(file).find([value])[value])


@pytest.mark.parametrize(
    ("value", "lines", "expected"),
    [
        ("PORT OF LOS ANGELES", ["PORT OF LOS ANGELEA"], False),
        ("5", ["75,000,000.00 and 1.5 and 5,000"], False),
        (75, ["75,000-1"], False),
        ("Lot 15", ["Lot 1.5"], False),
        ("John Smith", ["John Doe", "Smith and Mary"], False),
        ("John Smith", ["Smith John"], False),
        ("GB00HART12345678", ["GB00 HART 1234 5678"], True),
        ("international freight", ["interna-", "tional freight"], True),
        ("2019-11-15", ["this 15th day of November, 2019"], True),
    ],
)
def test_every_letter_and_digit_must_be_there_in_order(tmp_path, value, lines, expected):
    file = write_pdf(tmp_path / "a.pdf", [[(50, 100 + 14 * n, line) for n, line in enumerate(lines)]])
    assert stands(file, value) == expected


def test_text_that_is_cropped_away_is_not_there(tmp_path):
    with pypdfium2.PdfDocument(
        write_pdf(tmp_path / "a.pdf", [[(50, 30, "Header 12"), (50, 300, "Body")]])
    ) as pdf:
        pdf[0].set_cropbox(0, 0, SIZE[0], SIZE[1] - 100)
        pdf.save(file := tmp_path / "b.pdf")
    assert [stands(file, value) for value in ("Header", 12, "Body")] == [False, False, True]


def test_what_was_typed_into_a_form_is_there(tmp_path):
    canvas = Canvas(str(file := tmp_path / "a.pdf"))
    canvas.drawString(50, 700, "Name")
    canvas.acroForm.textfield(name="name", value="Ada Norvik", x=100, y=690)
    canvas.save()
    assert stands(file, "Ada Norvik")


def test_the_index_finds_what_a_scan_of_every_run_of_words_does():
    rng = random.Random(0)
    words = rng.choices(["a", "b", "ab", "ba", "abababababababababa"], k=120)
    layer = TextLayer([PageText.of_words([(word, (0, 0, 1, 1)) for word in words])])
    runs = [((start, end),) for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
    spelt = {run: "".join(words[slice(*run[0])]) for run in runs}
    for _ in range(100):
        wanted = rng.choices(words, k=rng.randint(1, 4))
        assert layer.phrase(" ".join(wanted)) == [run for run in runs if spelt[run] == "".join(wanted)]


def test_boxes_that_are_read_when_needed_are_those_read_at_once(tmp_path):
    pages = [[(50 + 9 * n, 60, "Total")] if n % 5 else [] for n in range(30)]
    file = write_pdf(tmp_path / "long.pdf", pages)
    lazy, eager = TextLayer.read(file), TextLayer.read(file, boxes=True)
    found = random.Random(0).sample(eager.phrase("Total"), 24)
    assert list(map(lazy.box_of, found)) == list(map(eager.box_of, found))
