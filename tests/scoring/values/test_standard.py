import json
import unicodedata

import pytest

from goldleaf.scoring.values.keys import is_blank
from tests.scoring.values.verdicts import field, matches, rows_matching

# The first of each list is gold, and every other one states the same fact.
SAME = [
    [-1234.5, "(1,234.50)", "1,234.50-", "−1 234,5", "$(1,234.50)", "($1,234.50)", "-$1,234.5", "$-1234.5"],
    [-1234.5, "USD -1,234.50", "(1.234,50) €", "1.234,50- EUR", "(-1234.5)", "- 1234.5", "$ (1,234.50)"],
    [1234.5, "R$ 1.234,50", "1 234,50 kr", "1234,5 zł", "1\u202f234,50 ₸", "1 234,50 руб.", "Rs. 1,234.50"],
    [
        1234.5,
        "CHF 1’234.50",
        "US$1,234.50",
        "$1,234.50 CAD",
        "１，２３４．５０",
        "١٬٢٣٤٫٥",
        "१,२३४.५",
        "1234.50.",
    ],
    [1234.5, "1.2345e3", "12345E-1", "001234.5", "+1234.5", "• 1234.5", " 1234.5\n", '"1234.5"', "₪1,234.50"],
    [100, "100,-", "CHF 100.–", "€ 100,--", "100円", "100 %", 100.0, "100.", "100 dollars", "1e2", "0100"],
    [12345678, "1,23,45,678", "12.345.678", "12 345 678", "12'345'678", "1234-5678", 12345678.0],
    [0.5, ".5", ",5", "0,5", "0,500", "0.500", "$.50", "00.5"],
    [0, "0", "-0", "(0.00)", -0.0, "0,00 €", "0.000", "0,000"],
    [3, 3.0000000000000004, 2.9999999999999996, "3.0000000000000004"],
    [1234567890.12, 1234567890.1200001, "1,234,567,890.12"],
    [1 / 3, 0.3333333, "0.33333333"],
    [1234.567, "1234,567", "1 234,567", "1.234,567"],
    [10**23, 1e23, "1e23", "100,000,000,000,000,000,000,000"],
    [1e-20, "0.00000000000000000001", "1E-20"],
    [float("inf"), "Infinity"],
    [float("-inf"), "-Infinity"],
    ["$5", 5, "5", "USD 5", "5 usd", "US$5.00"],
    ["NOK 5", "5 kr", "kr. 5,00"],
    ["¥500", "JPY 500", "500円", "￥500"],
    ["CNY 500", "¥500", "500元"],
    ["5%", 5, "5.0 %", "5 percent"],
    ["CAD-1234", "cad-1234", "CAD–1234"],
    [
        "2024-03-01",
        "1er mars 2024",
        "1º de marzo de 2024",
        "1° marzo 2024",
        "1 de março de 2024",
        "1 maart 2024",
    ],
    [
        "2024-03-01",
        "Friday, March 1, 2024",
        "Fri 1 Mar 2024",
        "the 1st of March, 2024",
        "Freitag, den 1. März 2024",
    ],
    ["2024-03-01", "2024 жылғы 1 наурыз", "1 наурыз 2024 ж.", "«01» марта 2024 года", "1-го марта 2024 г."],
    [
        "2024-03-01",
        "2024年3月1日(金)",
        "2024년 3월 1일",
        "２０２４年０３月０１日",
        "2024.03.01",
        "2024. 3. 1.",
        "1 Mart 2024",
    ],
    [
        "2024-03-01",
        "01-MAR-24",
        "Mar-01-24",
        "1 Mar '24",
        "2024-Mar-01",
        "2024. március 1.",
        "1 marca 2024 r.",
    ],
    [
        "2024-03-01",
        20240301,
        "20240301",
        "01/03/2024",
        "3/1/24",
        "1.3.24",
        "03 01 2024",
        "٢٠٢٤/٠٣/٠١",
        "2024–03–01",
    ],
    [
        "2024-03-01",
        "2024-03-01 00:00",
        "2024-03-01T00:00:00.000Z",
        "2024-02-29T19:00:00-05:00",
        "3/1/2024 12:00 AM",
    ],
    ["2024-03-05", "mar. 5 mars 2024", "terça-feira, 5 de março de 2024"],
    ["2024-08-15", "15 août 2024", "15 AOUT 2024", "15 ago. 2024", "15. 8. 2024"],
    ["1925-03-31", "31.03.25", "31 Mar 25"],
    ["2068-01-13", "1/13/68"],
    ["1/13/69", "1969-01-13"],
    [
        "2024-03",
        "03/2024",
        "3/2024",
        "Mar-2024",
        "2024年3月",
        "marzo de 2024",
        "март 2024 г.",
        "Mar '24",
        "03.2024",
    ],
    ["March 31", "31 Mar", "31st of March", "3月31日"],
    [
        "21:05",
        "9:05 p.m.",
        "9:05PM",
        "21:05:00",
        "21h05",
        "21.05 Uhr",
        "9.05 pm",
        "21:05:00.000",
        "21:05 UTC",
    ],
    ["12:00", "noon", "12 noon", "12 PM", "12:00 p. m."],
    ["00:00", "midnight", "12 a.m.", "24:00"],
    ["00:30:10", "12:30:10 AM"],
    [
        "2024-03-31T14:05:00Z",
        "March 31, 2024 at 2:05 PM",
        "Sun, 31 Mar 2024 16:05:00 +0200",
        "31.03.2024, 14:05",
    ],
    ["2024-03-31T14:05:00Z", "2024-03-31 10:05 EDT", "2024-03-31T19:35+05:30", "Sun Mar 31 14:05:00 2024"],
    ["2024-03-31T14:05:00Z", "20240331T140500Z", "2024-03-31 16:05 GMT+2", "2:05 PM, 31 March 2024"],
    ["2024-03-31T14:05:00.5", "2024-03-31 14:05:00,500"],
    [
        "04/01/2026 - 04/13/2027",
        "from April 1, 2026 to 13 April 2027",
        "2026-04-01/2027-04-13",
        "4/1/26–4/13/27",
    ],
    ["09:00-17:00", "9:00 AM to 5:00 PM", "9am - 5pm"],
    [True, "true", "True", " YES ", "yes."],
    [False, "FALSE", "No"],
    ["İstanbul", "ISTANBUL", "istanbul"],
    ["Işık", "IŞIK"],
    ["ΟΔΟΣ", "οδος"],
    ["Müller", unicodedata.normalize("NFD", "MÜLLER"), "Mü\u200bl\u00adler\ufeff", "Müller\0"],
    [
        "Keep out",
        "[4] Keep out",
        "* Keep out",
        "■ Keep out",
        "•Keep out",
        "- Keep out",
        "Keep\nout",
        "«Keep out»",
    ],
    ["m2", "m²"],
    ["1 1/2", "1½", "1 ½", "1  1 / 2"],
    ["10^2", "10²"],
    ["78 °F", "78 º F", "78℉"],
    ["No. 5", "N° 5", "№ 5", "nº5"],
    ["5'", "5′", "5 '", "5’"],
    ['5" pipe', "5″ pipe", "5'' pipe", '5 " pipe'],
    ["40° 49' 10.0\" N", "40 ° 49 ' 10 \"N"],
    ["Route 66", '"Route 66"'],
    ["Lot 2 Oak", 'Lot 2 "Oak"'],
    ["1990s", "1990's"],
    ["-5 kg", "−5kg", "- 5 kg", "-5.00 kg"],
    ["-$1.2M", "$-1.2M", "- $1.2 M"],
    ["1000000 units", "1,000,000.00 units", "10,00,000 units", "1 000 000 units"],
    ["1000-2000", "1,000 – 2,000"],
    ["Suite 5, 12 Main St", "Suite 5\n12 Main St"],
    ["BBB-", "bbb−", "BBB -", "(BBB-)"],
    ["+1 415 555 0142", "+1 (415) 555-0142", "1-415-555-0142", "+1.415.555.0142", 14155550142],
    ["01 23 45 67 89", "01.23.45.67.89", "0123456789"],
    ["Tel. 415-555-0142", "TEL (415) 555 0142"],
    ["Mail: a.b@shop.example.", "mail a.b @ shop.example"],
    ["https://shop.example/a-b", "(HTTPS://shop.example/a-b)."],
    ["-", "—", "--", " – "],
    ["...", "…", ". . ."],
    ["a\ud800", "A\ud800"],
]

DIFFERENT = [
    *[("2024-03-31", text) for text in ("A2024-03-31", "SO2024-03-31", "2024-03-31 R", "2024-03-31-E")],
    *[("2024-03-31", text) for text in ("from 2024-03-31", "SO-2024-03-31", "2024-03-31 A")],
    *[
        (5, text)
        for text in ("5 CR", "5 DR", "5 kg", "5k", "$5M", "<5", "~5", "5+", "5 5", "$5 €", "5%%", "#5")
    ],
    *[(-5, text) for text in ("5 CR", "(5", "5)", "--5", "+5")],
    *[(1, 1.00000001), (0, 1e-30), (1e23, int(1e23)), (123456, "12,3456"), (1234567, "1,234.567")],
    *[(10**20, "100000000000000000000.5"), (float("inf"), float("-inf")), (float("inf"), "-Infinity")],
    *[("$5", "CAD 5"), ("$5", "R$ 5"), ("5%", "5 EUR"), ("NOK 5", "SEK 5"), ("007", "7"), ("7", "007")],
    *[
        ("1e-7", "1e7"),
        ("12E3", 12000),
        ("CAD-1234", -1234),
        ("yes", True),
        (1, "yes"),
        (True, "1"),
        (True, "y"),
    ],
    *[
        ("20240331", "31 March 2024"),
        ("2024-03", "2024-03-01"),
        ("March 31", "2024-03-31"),
        ("2024", "2024-01"),
    ],
    *[("2024-03-01", "2024-02-30"), ("2023-03-01", "29 Feb 2023"), ("2012-03-10", "March 10-12")],
    *[
        ("1.13.10", "13.1.10"),
        ("1.2.3", "1.02.3"),
        ("2024-03-31", "due 2024-03-31"),
        ("03/31/65", "1965-03-31"),
    ],
    *[("09:00", "09:00:01"), ("12:00", "12:00 AM"), ("01:00", "25:00"), ("09:00", "2024-03-31 09:00")],
    *[("2024-03-31T19:00:00", "2024-03-31 09:00-10:00"), ("09:00-17:00", "17:00-09:00"), ("9", "9 am")],
    *[("1.2.0", "1.2"), ("1/2", "1-2"), ("1,2", "12"), ("1:2", "1.2"), ("10⁻²", "10²"), ("10₂", "10²")],
    *[("1.5-2000000", "1.52000000"), ("12-34-56", "123456"), ("1,2345 g", "12345 g"), ("0,125 g", "0125 g")],
    *[("A- (stable)", "A (stable)"), ("temp -5", "temp 5"), ("5' 6\"", "56"), ("C#", "C"), ("R&D", "RD")],
    *[("a-b@shop.example", "ab@shop.example"), ("www.a-b.example", "www.ab.example"), ("a_b", "ab")],
    *[
        ("https://shop.example/a/b", "https://shop.example/ab"),
        ("■-0001", "-0001"),
        ("●", "○"),
        ("[4]", "[5]"),
    ],
    *[("é", "e"), ("ё", "е"), ("-", "."), ("()", "/"), ("•", "-"), ("a\nb", "a"), ("\ud800", "\ud801")],
]


@pytest.mark.parametrize("spellings", SAME, ids=lambda spellings: ascii(spellings[1]))
def test_spellings_of_one_fact_match(spellings):
    gold, *others = spellings
    assert [pred for pred in others if not matches(gold, pred)] == []


def test_different_facts_do_not():
    assert [pair for pair in DIFFERENT if matches(*pair)] == []


@pytest.mark.parametrize("base", ["standard", "omni"])
def test_the_public_cases(shared, base):
    cases = map(json.loads, (shared / "cases/values.jsonl").read_text(encoding="utf-8").splitlines())
    assert [c for c in cases if matches(c["gold"], c["pred"], base) != (c[base] == "matched")] == []


@pytest.mark.parametrize(
    ("value", "standard", "omni"),
    [
        *[(value, True, True) for value in (None, "", " \n\t", "\xa0\u3000")],
        *[(value, True, False) for value in (float("nan"), "\u200b \ufeff", "\0")],
        *[(value, False, False) for value in (0, 0.0, False, "-", "NA", "NaN", "null", ".", "\u0301", "•")],
    ],
    ids=ascii,
)
def test_blanks(value, standard, omni):
    assert (is_blank(value, "standard"), is_blank(value, "omni")) == (standard, omni)


@pytest.mark.parametrize(
    ("gold", "pred", "expected"),
    [
        ([12.5, 1234, 1.234], ["12,50", "1.234", "1,234"], [True, True, True]),
        ([12.5, 1.5, 1234], ["12,50", "1.5", "1,234"], [True, True, True]),
        ([0.125, 1.125], ["0,125", "1,125"], [True, True]),
        (["12,50", "1.234"], [12.5, 1234], [True, True]),
        (["$5", "6", "$7"], [5, "$6", "€7"], [True, True, False]),
        (["$5", "€6", "€7", "$8"], ["USD 5", "6 EUR", "$7", 8], [True, True, False, False]),
        ([5, 6], ["$5", "€6"], [True, True]),
        ([5, "007"], ["05", 7], [True, True]),
        (["5", "007"], ["05", 7], [False, False]),
        ([float("nan"), "007"], [None, 7], [True, False]),
        ([True, "no"], ["yes", False], [True, True]),
        (["2024-03-31", "20240401"], [20240331, "1 April 2024"], [True, True]),
        (["1924-03-31", "2024-03-31"], ["3/31/24", "3/31/24"], [False, True]),
        (["1965-03-31", "1965-04-30"], ["3/31/65", "4/30/65"], [True, True]),
        ([1, True, 1.0, 0, False], [True, 1, "1", False, "false"], [False, False, True, False, True]),
        ([1e23, int(1e23)], [10**23, 1e23], [True, False]),
    ],
)
def test_a_field_has_conventions(gold, pred, expected):
    assert rows_matching(field(gold, pred)) == expected
    assert rows_matching(field(gold[::-1], pred[::-1])) == expected[::-1]


@pytest.mark.parametrize(
    ("gold", "pred", "day_first"),
    [
        (["25/06/2023"], ["06/25/2023", "06/26/2023"], True),
        (["06/25/2023"], ["25/06/2023"], False),
        (["2023-06-25"], ["Sunday, 25.06.2023"], True),
        (["25/06/2023", "26/06/2023", "06/27/2023"], [], True),
        (["25/06/2023 - 26/06/2023"], [], True),
        (["2023-02-01", "2023-03-01"], ["01/02/23", "01/03/23"], True),
        (["2023-01-02", "2023-01-03"], ["01/02/23", "01/03/23"], False),
        (["13.1.10", "31/02/2023", "INV 25/06/2023"], [], False),
    ],
)
def test_a_document_has_one_date_order(gold, pred, day_first):
    dates = field(["2014-05-04", "2014-04-05"], ["04/05/2014", "04/05/2014"])
    assert rows_matching(dates, others=[field(gold, pred)]) == [day_first, not day_first]


def test_a_date_that_reads_one_way_ignores_the_order():
    assert rows_matching(field(["06/25/2023", "06/26/2023"], ["25/06/2023", "26.06.23"])) == [True, True]


@pytest.mark.parametrize("base", ["standard", "omni"])
def test_integers_longer_than_python_will_print(base):
    assert matches(10**5000, "1" + "0" * 5000, base)
    assert matches(10**5000, 10**5000 + 1, base) == (base == "omni")
