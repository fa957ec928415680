import random

import pytest
from reportlab.platypus import PageBreak, Spacer

from tests.vendors.local.paper import (
    BOLD_HEADER,
    DATE,
    GRID,
    INTEGER,
    NUMBER,
    extract,
    flow,
    heading,
    obj,
    para,
    rows_of,
    table,
    typed,
)

HEADER = ["Part no.", "Description", "Qty", "Unit price", "Amount"]
ITEMS = rows_of("part_number", "description", quantity=INTEGER, unit_price=NUMBER, amount=NUMBER)
WORDS = ["steel", "hinge", "oak", "panel", "brass", "washer", "long", "cable", "sealed", "bearing", "blue"]
RIGHT = ("ALIGN", (2, 0), (-1, -1), "RIGHT")
LOOKS = {
    "grid": [GRID, BOLD_HEADER, RIGHT],
    "bare": [],
    "bare, right-aligned": [RIGHT, ("VALIGN", (0, 0), (-1, -1), "TOP")],
    "centred": [BOLD_HEADER, ("ALIGN", (0, 0), (-1, -1), "CENTER"), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")],
    "figures right of their titles": [BOLD_HEADER, ("ALIGN", (2, 1), (-1, -1), "RIGHT")],
    "underlined": [("LINEBELOW", (0, 0), (-1, -1), 0.3, "grey"), RIGHT],
    "striped": [
        ("BACKGROUND", (0, 0), (-1, 0), "navy"),
        ("TEXTCOLOR", (0, 0), (-1, 0), "white"),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), ["white", "whitesmoke"]),
    ],
}


def make_items(count, longest=3, seed=0):
    rng = random.Random(seed)
    items = []
    for number in range(count):
        quantity, price = rng.randint(1, 40), rng.randint(100, 90000) / 100
        items.append(
            {
                "part_number": f"P-{1000 + number}",
                "description": " ".join(rng.choices(WORDS, k=rng.randint(1, longest))).capitalize(),
                "quantity": quantity,
                "unit_price": price,
                "amount": round(quantity * price, 2),
            }
        )
    return items


def cells(item):
    part, description, quantity, price, amount = item.values()
    return [part, para(description), quantity, f"${price:,.2f}", f"${amount:,.2f}"]


def item_table(rows, *style, **settings):
    return table([HEADER, *rows], *style, colWidths=[70, 160, 50, 80, 80], **settings)


def footer(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.drawString(78, 810, "Marlow Supplies")
    canvas.drawString(78, 40, "Printed 2024-05-02")
    canvas.drawRightString(515, 40, f"Page {document.page}")


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("repeat_header", [0, 1])
@pytest.mark.parametrize("longest", [3, 12])
def test_a_table_is_read_across_pages_whatever_its_look(pdf, look, repeat_header, longest):
    items = make_items(60, longest, seed=len(look))
    rows = [*map(cells, items), ["", "Total", "", "", "$9,999.00"]]
    body = item_table(rows, *LOOKS[look], repeatRows=repeat_header)
    after = para("Goods remain ours until they are paid for in full, and may be returned within 30 days.")
    flow(pdf, heading("Order"), body, Spacer(1, 12), after, onFirstPage=footer, onLaterPages=footer)
    assert extract(pdf, obj(items=ITEMS, total=NUMBER)) == {"items": items, "total": 9999}


@pytest.mark.parametrize("style", [[GRID], []])
def test_blank_cells_stay_null(pdf, style):
    rows = [
        ["Date", "Details", "Debit", "Credit", "Balance"],
        ["13/01/2024", "Rent", "800.00", "", "200.00"],
        ["02/02/2024", "Salary", "", "2,100.00", "2,300.00"],
        ["03/02/2024", "", "20.00", "", ""],
    ]
    flow(pdf, table(rows, RIGHT, *style, colWidths=85))
    schema = rows_of("description", date=DATE, debit=NUMBER, credit=NUMBER, balance=NUMBER)
    assert [list(row.values()) for row in extract(pdf, schema)] == [
        ["Rent", "2024-01-13", 800, None, 200],
        ["Salary", "2024-02-02", None, 2100, 2300],
        [None, "2024-02-03", 20, None, None],
    ]


@pytest.mark.parametrize("style", [[GRID], []])
def test_a_header_may_have_wrapped_titles_and_two_tiers(pdf, style):
    rows = [
        ["", "Weight", "", ""],
        ["Parcel\nnumber", "Gross", "Net", "Declared\nvalue"],
        ["A-1", "12.5", "11.0", "300"],
        ["A-2", "3.5", "3.1", "45"],
    ]
    bold = ("FONTNAME", (0, 0), (-1, 1), "Helvetica-Bold")
    flow(
        pdf,
        table(
            rows, bold, ("SPAN", (1, 0), (2, 0)), ("ALIGN", (0, 0), (-1, -1), "CENTER"), *style, colWidths=70
        ),
    )
    schema = rows_of("parcel_number", declared_value=NUMBER, net_weight=NUMBER, gross_weight=NUMBER)
    found = extract(pdf, schema, match="exact")
    assert [(row["parcel_number"], row["declared_value"]) for row in found] == [("A-1", 300), ("A-2", 45)]
    assert [(row["gross_weight"], row["net_weight"]) for row in extract(pdf, schema)] == [
        (12.5, 11),
        (3.5, 3.1),
    ]


@pytest.mark.parametrize("style", [[GRID], [], [BOLD_HEADER]])
def test_a_table_of_words_alone(pdf, style):
    people = [["Ann Lee", "Welder", "Leeds"], ["Bo Ek", "Fitter", "York"], ["Cy Roe", "Driver", "Hull"]]
    flow(pdf, table([["Name", "Job title", "City"], *people], *style, colWidths=110))
    assert [list(row.values()) for row in extract(pdf, rows_of("name", "job_title", "city"))] == people


def test_a_typewritten_report(pdf):
    typed(
        pdf,
        """\
STOCK REPORT                 Warehouse: North

SKU     ITEM                 ON HAND     COST
------- -------------------- ------- --------
A100    Hex bolt, zinc         1,200     0.12
A200    Total Care polish         14    (3.50)
        in the large tin
B300    Wing nut                   0     0.30
                             ------- --------
TOTAL                          1,214""",
    )
    rows = extract(pdf, rows_of("sku", "item", "warehouse", on_hand=INTEGER, cost=NUMBER))
    assert [list(row.values()) for row in rows] == [
        ["A100", "Hex bolt, zinc", "North", 1200, 0.12],
        ["A200", "Total Care polish in the large tin", "North", 14, -3.5],
        ["B300", "Wing nut", "North", 0, 0.3],
    ]


@pytest.mark.parametrize("style", [[GRID], []])
@pytest.mark.parametrize("label", ["", "Category: "])
def test_group_headings_fill_a_column_and_subtotals_are_left_out(pdf, style, label):
    items = make_items(6)
    rows = [
        [label + "Fixings"],
        *map(cells, items[:3]),
        ["Subtotal", "", "", "", "$1.00"],
        [label + "Timber"],
    ]
    rows += map(cells, items[3:])
    headings = [
        c for r in (1, 6) for c in (("SPAN", (0, r), (-1, r)), ("FONTNAME", (0, r), (0, r), "Helvetica-Bold"))
    ]
    flow(pdf, item_table(rows, BOLD_HEADER, *headings, *style))
    schema = rows_of("category", **ITEMS["items"]["properties"])
    expected = [{"category": "Fixings" if n < 3 else "Timber", **item} for n, item in enumerate(items)]
    assert extract(pdf, schema) == expected


def test_a_label_on_each_page_fills_a_column_of_that_page(pdf):
    items = make_items(6)
    pages = [
        [para(f"Depot: {d}"), Spacer(1, 8), item_table(map(cells, part), GRID), PageBreak()]
        for d, part in (("East", items[:3]), ("West", items[3:]))
    ]
    flow(pdf, *pages[0], *pages[1])
    assert [row["depot"] for row in extract(pdf, rows_of("depot", "part_number", "description"))] == [
        "East"
    ] * 3 + ["West"] * 3


def test_tables_with_the_same_columns_go_to_the_lists_that_their_captions_name(pdf):
    items = make_items(5)
    first, second = (item_table(map(cells, part), GRID) for part in (items[:2], items[2:]))
    flow(pdf, heading("Returns"), first, heading("Purchases"), second)
    assert extract(pdf, obj(purchases=ITEMS, returns=ITEMS)) == {"purchases": items[2:], "returns": items[:2]}


def test_a_list_that_the_document_lacks_is_empty(pdf):
    flow(pdf, item_table(map(cells, make_items(5)), GRID))
    assert extract(pdf, obj(items=ITEMS, payments=rows_of("method", "payer", paid_on=DATE)))["payments"] == []


def test_a_column_as_an_array_of_scalars_and_a_table_as_a_grid(pdf):
    flow(pdf, table([["Serial number", "Bay"], ["S-1", "4"], ["S-2", "7"]], GRID))
    strings = {"type": "array", "items": {"type": "string"}}
    assert extract(pdf, obj(serial_numbers=strings, cells={"type": "array", "items": strings})) == {
        "serial_numbers": ["S-1", "S-2"],
        "cells": [["S-1", "4"], ["S-2", "7"]],
    }


def test_exact_matching_takes_no_abbreviations(pdf):
    flow(pdf, item_table(map(cells, items := make_items(3)), GRID))
    assert extract(pdf, ITEMS, match="exact") == [
        item | {"part_number": None, "quantity": None} for item in items
    ]


def test_columns_in_an_unknown_language_are_taken_by_kind_and_order(pdf):
    rows = [["Päivä", "Selite", "Määrä"], *([f"2024-03-0{n}", "Kahvi", f"{n},50"] for n in range(1, 5))]
    flow(pdf, table(rows, GRID))
    found = extract(pdf, rows_of(booked=DATE, text={"type": "string"}, amount=NUMBER))
    assert found[3] == {"booked": "2024-03-04", "text": "Kahvi", "amount": 4.5}


@pytest.mark.parametrize("labels_at", [0, 1, 3])
def test_the_sums_under_a_table_are_fields_and_not_rows(pdf, labels_at):
    items = make_items(3)
    sums = [("Net", "100.00"), ("Shipping", "5.00"), ("VAT 20%", "21.00"), ("Total due", "126.00")]
    rows = [[label if at == labels_at else "" for at in range(4)] + [value] for label, value in sums]
    flow(pdf, item_table([*map(cells, items), *rows], BOLD_HEADER, RIGHT))
    schema = obj(items=ITEMS, **dict.fromkeys(["subtotal", "shipping", "tax_rate", "tax", "total"], NUMBER))
    assert list(extract(pdf, schema).values()) == [items, 100, 5, 20, 21, 126]


STOCK = obj(stock=rows_of("name", "state", quantity=INTEGER, price=NUMBER))
STOCK_HEADER = ["Name", "State", "Quantity", "Price"]


def stock(count):
    return [[f"Part {'ABC'[n % 3]}", "OH", 100 + n, 2.5 + n] for n in range(count)]


def read_stock(pdf):
    return [list(row.values()) for row in extract(pdf, STOCK)["stock"]]


def test_a_running_head_does_not_end_a_table_whose_header_is_not_repeated(pdf):
    def head(canvas, _):
        canvas.drawString(78, 800, "Acme Works")
        canvas.drawRightString(520, 800, "Stock report")

    flow(pdf, table([STOCK_HEADER, *stock(90)], BOLD_HEADER), onFirstPage=head, onLaterPages=head)
    assert read_stock(pdf) == stock(90)


def test_figures_flush_right_belong_to_the_title_flush_left(pdf):
    flow(pdf, table([STOCK_HEADER, *stock(4)], ("ALIGN", (2, 1), (-1, -1), "RIGHT"), colWidths=110))
    assert read_stock(pdf) == stock(4)


def test_a_row_with_no_figures_is_not_the_overflow_of_another(pdf):
    rows = [*stock(3), ["Spare part", "TX", None, None], *stock(3)]
    flow(pdf, table([STOCK_HEADER, *rows], BOLD_HEADER, ("TOPPADDING", (0, 0), (-1, -1), 8)))
    assert read_stock(pdf) == rows


def test_a_mark_in_the_margin_joins_no_cell(pdf):
    typed(
        pdf,
        "Name      State   Quantity   Price\n"
        "Part A    OH      100        2.5\n"
        "Part B    OH      101        3.5           (7)\n"
        "Part C    OH      102        4.5",
    )
    prices = [row["price"] for row in extract(pdf, obj(stock=rows_of("name", "state", "price")))["stock"]]
    assert prices == ["2.5", "3.5", "4.5"]


def test_centred_rows_with_one_figure_and_a_wrapped_cell(pdf):
    names = [f"Spare part for the {place} pump and valve" for place in ("north", "south", "east", "west")]
    rows = [[para(name), 2.5 + n] for n, name in enumerate(names)]
    middle = ("VALIGN", (0, 0), (-1, -1), "MIDDLE")
    flow(pdf, table([["Name", "Price"], *rows], BOLD_HEADER, GRID, middle, colWidths=120))
    found = extract(pdf, obj(stock=rows_of("name", price=NUMBER)))["stock"]
    assert found == [{"name": name, "price": 2.5 + n} for n, name in enumerate(names)]


def test_a_note_in_one_table_fills_no_row_of_a_later_one(pdf):
    text = """
Product        Quantity     Price
Rope                  2      4.50
Tar                   1     12.25
    Remarks: sold by the barrel
Oars                  2     31.75







Carrier        Weight       Zone
Alder              12       North
Birch              40       South
Cedar               7       West
"""
    schema = obj(
        lines=rows_of("product", quantity=INTEGER, price=NUMBER),
        parcels=rows_of("carrier", "zone", "remarks", weight=INTEGER),
    )
    parcels = extract(typed(pdf, text), schema)["parcels"]
    assert [parcel["remarks"] for parcel in parcels] == [None] * 3
