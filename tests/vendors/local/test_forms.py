import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.platypus import Spacer

from tests.vendors.local.paper import (
    BOOLEAN,
    DATE,
    GRID,
    NUMBER,
    TEXT,
    Sheet,
    answer,
    extract,
    flow,
    heading,
    obj,
    para,
    table,
    typed,
)

FORM = [
    ("Full name", "Ann Lee"),
    ("Middle name", ""),
    ("Favourite colour", "Green"),
    ("Date of birth", "14 March 1980"),
    ("Phone", ""),
    ("E-mail", "ann@example.org"),
    ("Annual income", "£41,200.50"),
    ("Employer", ""),
]
SCHEMA = obj("fullName", "middleName", "phone", "email", "employer", "fax", dob=DATE, annualIncome=NUMBER)
FILLED = dict.fromkeys(SCHEMA["properties"]) | {
    "fullName": "Ann Lee",
    "email": "ann@example.org",
    "dob": "1980-03-14",
    "annualIncome": 41200.5,
}


def inline(sheet, x, y, label, value):
    sheet.put(x, y, f"{label}: {value}")


def tabbed(sheet, x, y, label, value):
    sheet.put(x, y, label, font="Helvetica-Bold")
    sheet.put(x + 110, y, value)


def plain(sheet, x, y, label, value):
    sheet.put(x, y, label)
    sheet.put(x + 110, y, value)


def dotted(sheet, x, y, label, value):
    sheet.put(x, y, f"{label} .......... {value}")


def on_a_blank(sheet, x, y, label, value):
    sheet.put(x, y, f"{label}:")
    sheet.put(x + 90, y, "_" * 24)
    sheet.put(x + 95, y - 1, value, font="Courier")


def stacked(sheet, x, y, label, value):
    sheet.put(x, y, label.upper(), size=7)
    sheet.put(x, y + 13, value)


def boxed(sheet, x, y, label, value):
    sheet.box(x - 4, y - 10, 250, 32)
    sheet.put(x, y, label, size=8)
    sheet.put(x + 6, y + 15, value)


def captioned(sheet, x, y, label, value):
    sheet.put(x, y, value)
    sheet.stroke(x, y + 3, x + 200, y + 3)
    sheet.put(x, y + 11, label, size=7)


@pytest.mark.parametrize("draw", [inline, tabbed, plain, dotted, on_a_blank, stacked, boxed, captioned])
@pytest.mark.parametrize("columns", [1, 2])
def test_a_form_is_read_and_its_blank_fields_stay_null(pdf, draw, columns):
    sheet = Sheet(pdf)
    sheet.put(50, 50, "Membership application", size=16, font="Helvetica-Bold")
    pitch = 32 if draw in (stacked, boxed, captioned) else 15
    for n, (label, value) in enumerate(FORM):
        draw(sheet, 50 + 250 * (n % columns), 90 + pitch * (n // columns), label, value)
    sheet.put(50, 90 + pitch * (len(FORM) // columns) + 6, "Declaration", size=13, font="Helvetica-Bold")
    assert extract(sheet.done(), SCHEMA) == FILLED


@pytest.mark.parametrize("columns", [1, 2])
def test_a_form_in_a_grid(pdf, columns):
    rows = [sum(FORM[n : n + columns], ()) for n in range(0, len(FORM), columns)]
    assert extract(flow(pdf, table(rows, GRID, colWidths=110)), SCHEMA) == FILLED


def test_several_labels_share_a_line(pdf):
    typed(pdf, "City: New York State: NY Zip code: 10001\nInvoice #A-77 | Time: 10:30", font="Helvetica")
    found = extract(pdf, obj("city", "state", "zip_code", "invoice_number", "time"))
    assert list(found.values()) == ["New York", "NY", "10001", "A-77", "10:30"]


@pytest.mark.parametrize("layout", ["inline", "beside", "below"])
def test_a_value_runs_over_several_lines(pdf, layout):
    story = "The van skidded on ice and struck a wall, " * 4 + "twice."
    parts = {
        "inline": [para(f"<b>Description:</b> {story}")],
        "beside": [
            table([["Description", para(story)]], ("VALIGN", (0, 0), (-1, -1), "TOP"), colWidths=[90, 250])
        ],
        "below": [para("Description", bold=True), para(story)],
    }
    flow(pdf, *parts[layout], para("Witness: Bo Ek"))
    assert extract(pdf, obj("description", "witness")) == {"description": story, "witness": "Bo Ek"}


@pytest.mark.parametrize("side_by_side", [True, False])
def test_headings_tell_objects_with_the_same_fields_apart(pdf, side_by_side):
    sheet = Sheet(pdf)
    for n, (title, name, phone) in enumerate([("Tenant", "Ann Lee", ""), ("Landlord", "Bo Ek", "555 0102")]):
        x, y = (50 + 250 * n, 60) if side_by_side else (50, 60 + 70 * n)
        sheet.put(x, y, title, font="Helvetica-Bold")
        inline(sheet, x, y + 16, "Name", name)
        inline(sheet, x, y + 32, "Phone", phone)
    party = {"$ref": "#/$defs/party"}
    schema = obj(landlord=party, tenant={"anyOf": [party, {"type": "null"}]}, tenant_fax=TEXT)
    assert extract(sheet.done(), schema | {"$defs": {"party": obj("name", "phone")}}) == {
        "landlord": {"name": "Bo Ek", "phone": "555 0102"},
        "tenant": {"name": "Ann Lee", "phone": None},
        "tenant_fax": None,
    }


def test_an_address_block_gives_a_name_and_an_address(pdf):
    flow(
        pdf,
        heading("Marlow Supplies Ltd"),
        para("Bill to:", bold=True),
        para("Alder Ltd<br/>4 Quay Road<br/>Hull"),
    )
    assert extract(pdf, obj("vendor_name", customer=obj("name", "address"))) == {
        "vendor_name": "Marlow Supplies Ltd",
        "customer": {"name": "Alder Ltd", "address": "4 Quay Road Hull"},
    }


@pytest.mark.parametrize("mark", ["typed", "cross", "letter", "dingbat"])
def test_tick_boxes(pdf, mark):
    sheet = Sheet(pdf)

    def option(x, y, caption, ticked):
        sheet.put(x + 18, y, caption)
        if mark == "typed":
            return sheet.put(x, y, "[X]" if ticked else "[  ]")
        sheet.box(x, y - 8, 9, 9)
        if ticked and mark == "cross":
            sheet.stroke(x, y - 8, x + 9, y + 1)
            sheet.stroke(x, y + 1, x + 9, y - 8)
        elif ticked:
            sheet.put(x + 1.5, y, *(("X", 9) if mark == "letter" else ("✔", 8, "ZapfDingbats")))
        return None

    questions = {
        "Smoker?": [("Yes", 0), ("No", 1)],
        "Married:": [("Yes", 0), ("No", 0)],
        "Plan": [("Basic", 0), ("Full cover", 1)],
        "Extras:": [("Dental", 1), ("Travel", 0), ("Optical", 1)],
    }
    for row, (label, options) in enumerate(questions.items()):
        sheet.put(50, 60 + 18 * row, label)
        for n, choice in enumerate(options):
            option(150 + 90 * n, 60 + 18 * row, *choice)
    option(50, 160, "Send me the newsletter", 1)
    option(50, 178, "Paperless billing", 0)
    booleans = dict.fromkeys(["smoker", "married", "newsletter", "paperless_billing"], BOOLEAN)
    schema = obj(**booleans, plan={"enum": ["basic", "full_cover"]}, extras={"type": "array", "items": TEXT})
    assert list(extract(sheet.done(), schema).values()) == [
        False,
        None,
        True,
        False,
        "full_cover",
        ["Dental", "Optical"],
    ]


def test_what_was_typed_into_a_fillable_form(pdf):
    sheet = Sheet(pdf)
    sheet.put(50, 100, "Surname:")
    sheet.acroForm.textfield(name="f1", value="Okafor", x=120, y=736, height=18, fontSize=10)
    assert extract(sheet.done(), obj("surname")) == {"surname": "Okafor"}


def test_labels_in_other_languages_match_by_description_or_glossary(pdf):
    typed(
        pdf,
        "Rechnungsnummer: 2024/17\nRechnungsdatum: 3. März 2024\n"
        "Sachbearbeiter: Jörg Maß\nGesamtbetrag: 1.234,50 €",
        "Helvetica",
    )
    clerk = TEXT | {"description": "Who handled it, printed as 'Sachbearbeiter'."}
    found = extract(pdf, obj("invoice_number", invoice_date=DATE, clerk=clerk, total=NUMBER))
    assert list(found.values()) == ["2024/17", "2024-03-03", "Jörg Maß", 1234.5]


def test_field_names_in_any_script(pdf):
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    typed(pdf, "氏名：山田太郎\n生年月日：1980年3月14日\nГород: Тверь", "HeiseiMin-W3")
    assert list(extract(pdf, obj("氏名", "город", 生年月日=DATE)).values()) == [
        "山田太郎",
        "Тверь",
        "1980-03-14",
    ]


def test_lists_of_scalars(pdf):
    flow(
        pdf,
        para("Languages: Welsh, Dutch"),
        Spacer(1, 9),
        para("Skills", bold=True),
        para("• Welding, arc<br/>• Rigging"),
    )
    strings = {"type": "array", "items": TEXT}
    found = extract(pdf, obj(languages=strings, skills=strings, pets=strings))
    assert found == {"languages": ["Welsh", "Dutch"], "skills": ["Welding, arc", "Rigging"], "pets": []}


def test_a_cell_is_found_by_its_row_and_column(pdf):
    flow(
        pdf,
        table([["", "Budget", "Actual"], ["Revenue", "900", "950"], ["Costs", "400", "380"]], colWidths=80),
    )
    figures = obj(actual=NUMBER, budget=NUMBER)
    assert extract(pdf, obj(costs=figures, revenue=figures)) == {
        "costs": {"actual": 380, "budget": 400},
        "revenue": {"actual": 950, "budget": 900},
    }


def test_evidence_is_surer_of_a_closer_name(pdf):
    typed(pdf, "Surname: Okafor\nTel: 555 0101")
    evidence = answer(pdf, obj("surname", "phone", "fax")).evidence
    assert evidence.keys() == {"surname", "phone"}
    assert evidence["surname"]["confidence"] == 1 > evidence["phone"]["confidence"] > 0.5
    assert (evidence["phone"]["page"], evidence["phone"]["text"]) == (1, "555 0101")


def test_a_reference_to_an_anchor_is_followed(pdf):
    schema = obj(total={"$ref": "#money"}) | {"$defs": {"money": {"$anchor": "money", "type": "number"}}}
    assert extract(typed(pdf, "Total: 12.50"), schema) == {"total": 12.5}
