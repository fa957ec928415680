"""Tables as people keep them, as gold and as predictions."""

import datetime
import json
import pickle
import zipfile

import pytest

import goldleaf
from goldleaf import GoldleafError, load_dataset


def obj(**properties):
    return {"type": "object", "properties": properties}


TEXT, NUMBER = {"type": "string"}, {"type": ["number", "null"]}
SCHEMA = obj(vendor=obj(name=TEXT), total=NUMBER, lines={"type": "array", "items": obj(sku=TEXT, qty=NUMBER)})
GOLD = {
    "a1": {
        "vendor": {"name": "Müller"},
        "total": 12.5,
        "lines": [{"sku": "007", "qty": 2}, {"sku": "B", "qty": 1}],
    },
    "a2": {"vendor": {"name": "Hale"}, "total": 40, "lines": [{"sku": "C", "qty": 4}]},
}
HEADER = "id,vendor.name,total,lines[].sku,lines[].qty\n"
ROWS = "a1,Müller,12.50,007,2\na1,Müller,12.50,B,1\na2,Hale,40,C,4\n"
MAIN = [["File Name", "vendor.name", "total"], ["a1.pdf", "Müller", 12.5], ["a2.pdf", "Hale", 40]]
LINES = [["id", "sku", "qty"], ["a1", "007", 2], ["a1", "B", 1], ["a2", "C", 4]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def csv(text, name="gold.csv", encoding="utf-8"):
    with open(name, "w", encoding=encoding, newline="") as file:  # noqa: PTH123
        file.write(text)
    return name


def workbook(sheets, name="gold.xlsx", merges=(), hidden=()):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merges:
        book.worksheets[0].merge_cells(cells)
    book.save(name)
    return name


def golds(source, **options):
    return {each.id: each.gold() for each in load_dataset(source, **options)}


def errors(predictions, gold=GOLD, **options):
    """The accuracy of each document, or why it failed."""
    documents = goldleaf.grade(predictions, gold, **options).per_document
    return {each.id: each.error or each.counts.accuracy for each in documents}


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS,
        "Invoices, checked\n\n" + (HEADER + ROWS).replace(",", ";").replace("\n", "\r\n\r\n"),
        "File:,labels.xlsx\n\n" + HEADER + ROWS + "\nChecked by Ann\n",
        "```\n" + (HEADER + ROWS).replace(",", "\t").replace("007", '="007"') + "```",
        "Document ID,Vendor Name,TOTAL (EUR) ,SKU,Qty,Remarks\n" + ROWS.replace("a1", "scans\\a1.PDF"),
        "id,Vendor.Name,total,lines.sku,Lines Qty\n" + ROWS + "Total,,,,7\n",
        HEADER + "a1,Müller,12.50,007,2\n,,,B,1\n" + HEADER + "a2,Hale,40,C,4\n",
        HEADER + ROWS + ",,,,7\n",
        ",id,vendor.name,total,lines[0].sku,lines[0].qty,lines.1.sku,lines.1.qty\n"
        "0,a1,Müller,12.5,007,2,B,1\n1,a2,Hale,40,C,4,,\n",
        "id,name,total,lines\n"
        'a1,Müller,12.5,"[{""sku"": ""007"", ""qty"": 2}, {""sku"": ""B"", ""qty"": 1}]"\n'
        "a2,Hale,40,\"[{'sku': 'C', 'qty': 4}]\"\n",
    ],
    ids=range(10),
)
def test_a_csv_file_however_it_is_laid_out(text):
    assert golds(csv(text), schema=SCHEMA) == GOLD


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_without_a_schema_a_cell_is_what_was_typed(encoding):
    found = golds(csv("id,Name,zip,P.O. Number,VAT 7.5%,a.b\nNA,Müller,01067,NO,,1.10\n", encoding=encoding))
    fields = {"Name": "Müller", "zip": "01067", "P.O. Number": "NO", "VAT 7.5%": None, "a": {"b": "1.10"}}
    assert found == {"NA": fields}


def test_the_schema_gives_a_cell_its_type():
    schema = obj(id=TEXT, paid={"type": "boolean"}, n=NUMBER, tags={"type": "array", "items": TEXT})
    assert golds(csv("id,paid,n,tags\na,TRUE,1.234,x; y\nb,0,-2.50,x\nb,,,z\n"), schema=schema) == {
        "a": {"id": "a", "paid": True, "n": "1.234", "tags": ["x", "y"]},
        "b": {"id": "b", "paid": False, "n": -2.5, "tags": ["x", "z"]},
    }
    with pytest.raises(GoldleafError, match="row 2, column 'tags', is a list, whose commas"):
        golds(csv('id,tags\na,"x, y"\n'), schema=schema)


def test_arrays_within_arrays_and_at_the_root():
    found = golds(csv("id,rows[].a,rows[].tax[].b\nx,p,q\nx,,r\nx,s,t\n"))
    assert found["x"] == {
        "rows": [{"a": "p", "tax": [{"b": "q"}, {"b": "r"}]}, {"a": "s", "tax": [{"b": "t"}]}]
    }
    found = golds(csv("id,sku\nx,p\nx,p\n"), schema={"type": "array", "items": obj(sku=TEXT)})
    assert found == {"x": [{"sku": "p"}, {"sku": "p"}]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ref,total\na1,1\n", "no id column.*ref, total.*--id-column"),
        ("id,sku\na1,A\na1,B\n", r"row 3, has the id of row 2.*lines\[\].sku"),
        ("id,sku\na1,A\na1,A\n", "row 3, repeats the id of row 2"),
        ("id,sku\na1,A\n,B\na2,C\n", "row 3, has no id"),
        ("id,name,total\na1,Hale, Ltd,4\n", "row 2, has 4 cells under 3 headers"),
        ('id,name\na1,"Hale\na2,B\n', "row 2, opens a quote"),
        ("id,total,total\na1,1,2\n", "two columns for one field"),
        ("id,Due Date\na1,45365\n", "holds 45365, which is a spreadsheet's count of days"),
        ("ref,kind\na1,pdf\na2,scan\n", "no id column"),
        ("id,total\n", "holds no documents"),
        ("", "is empty"),
    ],
)
def test_an_ambiguous_table_names_the_cause(text, cause):
    with pytest.raises(GoldleafError, match=cause):
        golds(csv(text))


def test_a_header_that_fits_two_fields_is_refused():
    with pytest.raises(GoldleafError, match=r"could be buyer\.name or seller\.name"):
        golds(csv("id,name\na,x\n"), schema=obj(buyer=obj(name=TEXT), seller=obj(name=TEXT)))


def test_id_column_serves_both_sides_and_is_a_field_if_asked_for():
    gold, pred = csv("Invoice No,total\n7,1\n"), csv("invoice_no,total\n7,1\n", "p.csv")
    assert errors(pred, gold, id_column="invoice no") == {"7": 1}
    assert errors(csv("id,total\n7,1\n", "p.csv"), gold, id_column="invoice no") == {"7": 1}
    schema = obj(invoice_no=TEXT, total=NUMBER)
    assert golds(gold, id_column="Invoice No", schema=schema) == {"7": {"invoice_no": "7", "total": 1}}
    with pytest.raises(GoldleafError, match="has no column 'ref'"):
        golds(csv("id,total\n7,1\n"), id_column="ref")


def test_a_folder_finds_its_table_schema_and_documents(tmp_path):
    (tmp_path / "scans").mkdir()
    (tmp_path / "scans/x.pdf").write_bytes(b"%PDF-")
    (tmp_path / "schema.json").write_text(json.dumps(obj(total=NUMBER)))
    csv("id,file,Total,Notes\na1,scans/x.pdf,4,ok\n", "Labels.csv")
    (document,) = load_dataset(tmp_path)
    assert (document.gold(), document.file().name) == ({"total": 4}, "x.pdf")
    (warning,) = goldleaf.grade({"a1": {"total": 4}}, tmp_path).warnings
    assert warning.endswith("which were not graded: Notes.")


@pytest.mark.parametrize(
    "sheets",
    [
        {"Invoices": MAIN, "lines": LINES},
        {"Read me": [["Labelled in March"]], "lines": LINES, "Invoices": [["Title"], [], *MAIN], "Empty": []},
        {"Jan": MAIN[:2], "Feb": MAIN[::2], "lines": [["invoice", "sku", "qty"], *LINES[1:]]},
        {"Invoices": MAIN, "lines": [*LINES[:2], [None, "B", 1], LINES[3], [None, "Total", 7]]},
    ],
    ids=range(4),
)
def test_further_sheets_are_arrays(sheets):
    assert golds(workbook(sheets)) == GOLD
    assert errors(workbook(sheets)) == {"a1": 1, "a2": 1}


def test_a_sheet_meets_its_array_by_its_columns():
    book = workbook({"Sheet1": MAIN, "Sheet2": LINES, "Old": MAIN}, hidden=["Old"])
    assert golds(book, schema=SCHEMA) == GOLD
    with pytest.raises(GoldleafError, match="row 5, has the id 'a9', which sheet 'Main' does not list"):
        golds(workbook({"Main": MAIN, "lines": [*LINES, ["a9", "D", 1]]}))


def test_sheets_that_could_be_mistaken_for_others():
    totals = [["id", "amount"], [1, 5], [2, 7]]
    guide = [["Column", "Meaning"], ["id", "The file"], ["amount", "The sum due"]]
    lines = [["id", "invoice_id", "sku"], [1, 1, "A"], [2, 1, "B"]]
    sheets = {
        "Guide": guide,
        "Invoices": [*totals, ["Total", "=SUM(B2:B3)"]],
        "paid": totals[:2],
        "lines": lines,
    }
    assert golds(workbook(sheets)) == {
        "1": {"amount": 5, "paid": [{"amount": 5}], "lines": [{"sku": "A"}, {"sku": "B"}]},
        "2": {"amount": 7, "paid": [], "lines": []},
    }


def test_merged_cells_and_a_header_of_two_rows():
    rows = [["id", "vendor", None], [None, "name", "city"], [1, "Hale", "Kiel"], [2, None, "Ulm"]]
    assert golds(workbook({"S": rows}, merges=["A1:A2", "B1:C1", "B3:B4"])) == {
        "1": {"vendor": {"name": "Hale", "city": "Kiel"}},
        "2": {"vendor": {"name": "Hale", "city": "Ulm"}},
    }


def rewritten(name, old, new):
    with zipfile.ZipFile(name) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in members.items():
            archive.writestr(member, data.replace(old, new))
    return name


def test_a_workbook_keeps_types_and_the_values_of_formulas():
    when = datetime.datetime(2024, 3, 1, 9, 30)
    row = [7, "01067", when.date(), when, when.time(), datetime.timedelta(hours=26), True, "=1+2"]
    book = workbook({"S": [["id", *"abcdefg"], row]})
    with pytest.raises(GoldleafError, match="row 2, column 'g', has a formula that was never computed"):
        golds(book)
    for empty in (b"<v />", b"<v/>", b"<v></v>"):
        rewritten(book, b"</f>" + empty, b"</f><v>3</v>")
    values = ["01067", "2024-03-01", "2024-03-01T09:30:00", "09:30:00", "26:00:00", True, 3]
    assert golds(book) == {"7": dict(zip("abcdefg", values, strict=True))}
    with pytest.raises(GoldleafError, match="row 2, column 'a', holds the error #N/A"):
        golds(workbook({"S": [["id", "a"], [1, "#N/A"]]}))


def test_a_number_that_is_shown_with_leading_zeros_keeps_them():
    import openpyxl

    book = openpyxl.load_workbook(workbook({"A & B": [[], [None, "id", "zip", "n"], [None, 7, 1067, 1067]]}))
    book.active["B3"].number_format, book.active["C3"].number_format = "000", "00000"
    book.save("gold.xlsx")
    assert golds("gold.xlsx") == {"007": {"zip": "01067", "n": 1067}}


def test_a_workbook_that_would_exhaust_memory_is_refused():
    with pytest.raises(GoldleafError, match="unpacks to"):
        golds(rewritten(workbook({"S": MAIN}), b"<sheetData>", b"<sheetData>" + b" " * 21 * 10**6))
    with pytest.raises(GoldleafError, match="spans"):
        golds(rewritten(workbook({"S": MAIN}), b'r="C3"', b'r="CA1000000"'))
    with zipfile.ZipFile("shared.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", f"<si><t>{'x' * 10**6}</t></si>")
        archive.writestr("xl/worksheets/sheet1.xml", '<c t="s"><v>0</v></c>' * 1000)
    with pytest.raises(GoldleafError, match="unpacks to"):
        golds("shared.xlsx")
    with pytest.raises(GoldleafError, match="cannot be read as a workbook"):
        golds(csv("id,a\n", "gold.xlsx"))


def test_ods():
    import pandas as pd

    with pd.ExcelWriter("gold.ods") as writer:
        for name, rows in {"Invoices": MAIN, "lines": LINES}.items():
            pd.DataFrame(rows[1:], columns=rows[0]).to_excel(writer, sheet_name=name)
    assert golds("gold.ods") == GOLD
    bomb = b'<table:table-row table:number-rows-repeated="9000000"'
    with pytest.raises(GoldleafError, match="spans"):
        golds(rewritten("gold.ods", b"<table:table-row", bomb))


def test_frames_and_parquet():
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    records = [{"id": id, **gold} for id, gold in GOLD.items()]
    pd.DataFrame(records).to_parquet("gold.parquet")
    frames = [
        pd.DataFrame(records),
        pl.DataFrame(records),
        pa.Table.from_pylist(records),
        pd.json_normalize(records),
    ]
    for table in (
        *frames,
        "gold.parquet",
        pd.read_parquet("gold.parquet"),
        pd.DataFrame.from_dict(GOLD, "index"),
    ):
        assert golds(table) == GOLD
        assert errors(table) == {"a1": 1, "a2": 1}
    mixed = pd.DataFrame({"id": [1.0, 2.0], "a": [1, "x"], "b": pd.to_datetime(["2024-03-01", None])})
    mixed["c"] = pd.Series([0.1, None], dtype="float32")
    assert golds(mixed) == {"1": {"a": 1, "b": "2024-03-01", "c": 0.1}, "2": {"a": "x", "b": None, "c": None}}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a3,Hale, Ltd,1,A,1\n", "6 cells"),
        ('a3,"Hale,1,A,1\n', "never closed"),
        ("a3,A,1,,\na3,B,1,,\n", "has the id of row"),
        (",Other,9,Z,9\n,,,Y,1\n", "is missing"),
        ("a3,\udcff,1,A,1\n", "not UTF-8"),
    ],
    ids=range(5),
)
def test_a_bad_row_fails_only_its_own_document(row, cause, tmp_path):
    text = HEADER + ROWS.replace("a2,", row + "a2,")
    (tmp_path / "p.csv").write_bytes(text.encode(errors="surrogateescape"))
    found = errors("p.csv", {**GOLD, "a3": GOLD["a2"]})
    assert (found["a1"], found["a2"]) == (1, 1)
    assert cause in found["a3"]


def test_predictions_follow_gold_and_never_change_it():
    gold = csv("id,Vendor Name,Total\na1,Hale,4\n")
    systems = [
        {"a1": {"data": {"vendorName": "Hale", "total": 4}}},
        csv("file,vendor_name,TOTAL\na1.pdf,Hale,4\n", "p.csv"),
    ]
    grades = [
        goldleaf.grade(each, gold).to_dict() for each in (*systems, csv("id,x[].total\na1,4\n", "q.csv"))
    ]
    assert [each["accuracy"] for each in grades] == [1, 1, 0]
    assert golds(gold) == {"a1": {"Vendor Name": "Hale", "Total": "4"}}
    # A second spelling is no second guess.
    assert errors({"a1": {"Vendor Name": "Hale", "total": 5, "TOTAL": 4}}, gold)["a1"] < 0.5
    assert errors(
        csv('id,prediction,error\na1,"{""Total"": 4}",\na2,,quota\n', "p.csv"),
        {"a1": {"Total": 4}, "a2": {"Total": 1}},
    ) == {
        "a1": 1,
        "a2": "The prediction is an error report: quota",
    }


def test_a_worker_gets_only_its_own_rows_and_never_opens_the_file(tmp_path):
    document = load_dataset(csv("id,n\n" + "".join(f"d{n},{n}\n" for n in range(2000)))).get("d7")
    (tmp_path / "gold.csv").unlink()
    sent = pickle.dumps(document)
    assert len(sent) < 1500
    assert pickle.loads(sent).gold() == {"n": "7"}


def test_excels_unicode_text_is_a_table_and_an_array_saved_as_json_lines_is_records():
    text = csv((HEADER + ROWS).replace(",", "\t"), "sheet.txt", "utf-16")
    array = csv(json.dumps([{"id": id, **each} for id, each in GOLD.items()], indent=1), "all.jsonl")
    for file in (text, array):
        assert golds(file, schema=SCHEMA) == GOLD
        assert errors(file) == {"a1": 1, "a2": 1}


def test_a_workbooks_frames_are_its_sheets_and_frames_by_id_are_not():
    pandas = pytest.importorskip("pandas")
    frames = {
        name: pandas.DataFrame(rows[1:], columns=rows[0]) for name, rows in (("m", MAIN), ("lines", LINES))
    }
    assert golds(frames, schema=SCHEMA) == GOLD
    assert errors(frames) == {"a1": 1, "a2": 1}
    by_id = {id: pandas.DataFrame([{"id": 1, "sku": id}]) for id in GOLD}
    assert errors(by_id, {id: [{"id": 1, "sku": id}] for id in GOLD}) == {"a1": 1, "a2": 1}


def test_a_sheet_is_joined_on_a_number_that_the_main_sheet_has_too():
    main = [["File", "Invoice No", "Paid?"], ["a1.pdf", "7.1", True], ["a2.pdf", 8, False]]
    lines = [["invoice_no", "sku"], ["7.1", "A"], [8, "B"]]
    schema = obj(paid={"type": "boolean"}, lines={"type": "array", "items": obj(sku=TEXT)})
    assert golds(workbook({"Main": main, "Lines": lines}), schema=schema) == {
        "a1": {"paid": True, "lines": [{"sku": "A"}]},
        "a2": {"paid": False, "lines": [{"sku": "B"}]},
    }
    with pytest.raises(GoldleafError, match="'9', which sheet 'Main' does not list"):
        golds(workbook({"Main": main, "Lines": [*lines, [9, "C"]]}))


def test_predictions_may_go_by_the_file_names_of_numbered_rows():
    gold = csv("id,filename,total\n1,scan_2.pdf,5\n2,scan_1.pdf,6\n")
    assert errors({"scan_1": {"total": 6}, "scan_2": {"total": 5}}, gold) == {"1": 1, "2": 1}


def test_any_documents_file_name_gives_its_id():
    assert list(golds(csv("file,total\nin/a1.docx,1\na2.eml,2\na3.json,3\n"))) == ["a1", "a2", "a3"]


@pytest.mark.parametrize("path", ["x.pdf", "Post/x.pdf", "./Post/x.pdf", "Post\\x.pdf"])
def test_a_cell_names_its_documents_file_if_that_exists(tmp_path, path):
    gold = csv(f"id,file,total\n1,{path},5\n")
    assert not load_dataset(gold).documents[0].has_file
    (tmp_path / "Post").mkdir()
    (tmp_path / path.replace("\\", "/")).write_text("x")
    assert load_dataset(gold).documents[0].has_file


def test_each_documents_gold_places_the_columns_of_its_own_prediction():
    shapes = [{"name": "x"}, {"vendor": {"name": "x"}}, {"lines": [{"name": "x"}]}, {"name": ["x"]}]
    gold = {f"a{number}": shapes[number % 4] for number in range(12)}
    answers = csv("id,Name\n" + "".join(f"{id},x\n" for id in gold), "answers.csv")
    assert goldleaf.grade(answers, gold).accuracy == 1
