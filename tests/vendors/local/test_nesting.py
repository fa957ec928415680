import pytest
from reportlab.platypus import PageBreak, Spacer

from tests.vendors.local.paper import (
    BOLD_HEADER,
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

SCHEMA = rows_of("order_number", "customer", lines=rows_of("product", quantity=INTEGER, price=NUMBER))
ORDERS = [
    {
        "order_number": number,
        "customer": customer,
        "lines": [{"product": p, "quantity": q, "price": c} for p, q, c in lines],
    }
    for number, customer, lines in [
        ("SO-17", "Alder Ltd", [("Rope", 2, 4.5), ("Tar", 1, 12.25)]),
        ("SO-18", "Birch & Co", [("Nails", 40, 0.15)]),
        ("SO-19", "Cedar plc", [("Rope", 5, 4.5), ("Oars", 2, 31.75), ("Pitch", 3, 8.5)]),
    ]
]
TITLES = ["Product", "Qty", "Price"]


def lines_of(order):
    return [list(line.values()) for line in order["lines"]]


def test_labels_above_each_table(pdf):
    parts = []
    for order in ORDERS:
        labels = [para(f"Order no: {order['order_number']}"), para(f"Customer: {order['customer']}")]
        parts += [*labels, Spacer(1, 4), table([TITLES, *lines_of(order)], GRID), Spacer(1, 14)]
    assert extract(flow(pdf, *parts), SCHEMA) == ORDERS


def test_a_caption_above_each_table(pdf):
    parts = []
    for order in ORDERS:
        parts += [
            heading(f"{order['order_number']} — {order['customer']}"),
            table([TITLES, *lines_of(order)], GRID),
        ]
    assert extract(flow(pdf, *parts), SCHEMA) == ORDERS


@pytest.mark.parametrize("repeated", [True, False])
@pytest.mark.parametrize("style", [[GRID], []])
def test_outer_columns_beside_inner_ones(pdf, repeated, style):
    rows = [
        [*((order["order_number"], order["customer"]) if repeated or not n else ("", "")), *line]
        for order in ORDERS
        for n, line in enumerate(lines_of(order))
    ]
    assert extract(flow(pdf, table([["Order no", "Customer", *TITLES], *rows], *style)), SCHEMA) == ORDERS


@pytest.mark.parametrize("style", [[GRID], []])
def test_outer_rows_above_inner_ones(pdf, style):
    rows = [["Order no", "Customer", *TITLES]]
    for order in ORDERS:
        rows += [[order["order_number"], order["customer"]], *(["", "", *line] for line in lines_of(order))]
    assert extract(flow(pdf, table(rows, BOLD_HEADER, *style)), SCHEMA) == ORDERS


@pytest.mark.parametrize("wording", ["Order no: {}   Customer: {}", "{} - {}", "Order {} · {}"])
def test_heading_rows_in_one_table(pdf, wording):
    rows, style = [TITLES], [BOLD_HEADER]
    for order in ORDERS:
        at = len(rows)
        style += [("SPAN", (0, at), (-1, at)), ("FONTNAME", (0, at), (0, at), "Helvetica-Bold")]
        rows += [[wording.format(order["order_number"], order["customer"])], *lines_of(order)]
    assert extract(flow(pdf, table(rows, *style, colWidths=[220, 60, 60])), SCHEMA) == ORDERS


def test_tables_set_inside_a_table(pdf):
    text = ["Order no      Customer                  Placed"]
    for order in ORDERS:
        text += [
            f"{order['order_number']:14}{order['customer']:26}2024-01-05",
            "    Product        Qty    Price",
        ]
        text += [f"    {product:12}{quantity:6}{price:9.2f}" for product, quantity, price in lines_of(order)]
    assert extract(typed(pdf, "\n".join(text)), SCHEMA) == ORDERS


@pytest.mark.parametrize("marks", [("", "  ", "    "), ("1 ", "1.1 ", "1.1.1 ")])
def test_an_outline_fills_a_recursive_schema(pdf, marks):
    entries = [(0, "Frame", 90), (1, "Fork", 30), (2, "Crown", 8), (1, "Stem", 12), (0, "Wheel", 40)]
    typed(
        pdf, "\n".join([f"{'Name':24}Cost", *(f"{marks[d] + name:24}{cost:4}" for d, name, cost in entries)])
    )
    part = obj("name", cost=NUMBER, parts={"type": "array", "items": {"$ref": "#/$defs/part"}})
    found = extract(pdf, {"$defs": {"part": part}, "type": "array", "items": {"$ref": "#/$defs/part"}})

    def costs(parts):
        return [(part["cost"], costs(part.get("parts", []))) for part in parts]

    assert costs(found) == [(90, [(30, [(8, [])]), (12, [])]), (40, [])]


PEOPLE = [
    {"name": "Ann Lee", "phone": "555 0101", "badge": "B-1", "shift": "Early"},
    {"name": "Bo Ek", "phone": None, "badge": "B-2", "shift": "Late"},
    {"name": "Cy Roe", "phone": "555 0103", "badge": "B-3", "shift": None},
]
PERSON = rows_of(*PEOPLE[0])


@pytest.mark.parametrize("layout", ["lines", "grid", "cards", "pages"])
def test_repeated_blocks_are_records(pdf, layout):
    parts = []
    for person in PEOPLE:
        pairs = [[key.title(), value or ""] for key, value in person.items()]
        if layout == "grid":
            parts.append(table([pairs[0] + pairs[1], pairs[2] + pairs[3]], GRID, colWidths=90))
        elif layout == "cards":
            rows = [*zip(*pairs[:2], strict=True), *zip(*pairs[2:], strict=True)]
            small = [("FONTSIZE", (0, r), (-1, r), 7) for r in (0, 2)]
            parts.append(table(rows, *small, colWidths=150))
        else:
            parts += [para(f"{label}: {value}") for label, value in pairs]
        parts.append(PageBreak() if layout == "pages" else Spacer(1, 16))
    assert extract(flow(pdf, *parts), PERSON) == PEOPLE


def test_a_second_table_adds_to_rows_by_their_key(pdf):
    first = [["Name", "Badge", "Phone"], *([p["name"], p["badge"], p["phone"]] for p in PEOPLE)]
    second = [["Name", "Shift"], *([p["name"], p["shift"]] for p in PEOPLE[1::-1])]
    flow(pdf, table(first, GRID), heading("Rota"), table(second, GRID))
    assert extract(pdf, PERSON) == PEOPLE


def test_a_labelled_note_belongs_to_the_row_above(pdf):
    typed(
        pdf,
        "Name       Badge    Phone\nAnn Lee    B-1      555 0101\n  Shift: Early\n"
        "Bo Ek      B-2\n  Shift: Late\nCy Roe     B-3      555 0103",
    )
    assert extract(pdf, PERSON) == PEOPLE
