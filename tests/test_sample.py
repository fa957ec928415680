"""The shipped sample: its gold is valid, and is what its pages say."""

import json
import re
import subprocess
import sys
from datetime import date
from importlib.resources import files
from pathlib import Path

import jsonschema
import pypdfium2
import pytest
from babel.dates import format_date

ROOT = Path(str(files("goldleaf_sample")))
GOLD = sorted(ROOT.glob("gold/*/*.json"))
TYPESET = [path for path in GOLD if path.parent.name != "scans"]
NUMERIC_DATES = ["%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d-%b-%y"]
WORDED_DATES = [
    "d MMMM y",
    "d MMM y",
    "MMM d, y",
    "MMMM d, y",
    "d. MMMM y",
    "d 'de' MMMM 'de' y",
    "y 'жылғы' d MMMM",
]


def read(path):
    return json.loads(path.read_bytes())


def schema_of(gold):
    own = ROOT / "schemas" / gold.name
    return read(own if own.exists() else ROOT / "schemas" / f"{gold.parent.name}.json")


def text_of(gold):
    with pypdfium2.PdfDocument(ROOT / "documents" / f"{gold.stem}.pdf") as pdf:
        return " ".join(" ".join(page.get_textpage().get_text_bounded() for page in pdf).split())


def leaves(value, schema):
    """Each scalar with its schema. Every object must hold just the declared keys."""
    if isinstance(value, dict):
        assert list(value) == list(schema["properties"])
        for key, part in value.items():
            yield from leaves(part, schema["properties"][key])
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, schema["items"])
    else:
        yield value, schema


def is_printed(value, schema, text):
    if schema.get("format") == "date":
        day = date.fromisoformat(value)
        return any(day.strftime(form) in text for form in NUMERIC_DATES) or any(
            format_date(day, form, locale) in text
            for locale in ("en", "de", "fr", "es", "ru", "kk")
            for form in WORDED_DATES
        )
    if isinstance(value, str):
        return value in text
    whole, _, fraction = f"{abs(value):,}".removesuffix(".0").partition(".")
    digits = whole.replace(",", "[,. '’]?") + (f"[.,]{fraction}0?" if fraction else "([.,]0+)?")
    return re.search(rf"(?<!\d){digits}(?!\d)", text) is not None


def test_it_is_small_and_complete():
    assert len(GOLD) == 24
    assert {path.stem for path in GOLD} == {path.stem for path in ROOT.glob("documents/*.pdf")}
    assert sum(path.stat().st_size for path in ROOT.glob("*/**/*.*")) < 2_500_000


@pytest.mark.parametrize("gold", GOLD, ids=lambda path: path.stem)
def test_gold_fits_its_schema(gold):
    schema, validator = schema_of(gold), jsonschema.Draft202012Validator
    validator.check_schema(schema)
    validator(schema, format_checker=validator.FORMAT_CHECKER).validate(read(gold))
    assert all(value != "" and part["description"] for value, part in leaves(read(gold), schema))


@pytest.mark.parametrize("gold", TYPESET, ids=lambda path: path.stem)
def test_gold_values_are_in_the_text_layer(gold):
    text = text_of(gold)
    # Enums and booleans are judgements on the page, not quotations from it.
    quoted = [
        (value, schema)
        for value, schema in leaves(read(gold), schema_of(gold))
        if value is not None and not isinstance(value, bool) and "enum" not in schema
    ]
    assert len(quoted) > 8
    assert [value for value, schema in quoted if not is_printed(value, schema, text)] == []


def test_the_scan_has_no_text_layer():
    assert [text_of(gold) for gold in GOLD if gold not in TYPESET] == [""]


def test_the_sums_add_up():
    for gold in map(read, ROOT.glob("gold/statements/*.json")):
        change = sum(row["amount"] for row in gold["transactions"])
        assert gold["opening_balance"] + change == pytest.approx(gold["closing_balance"])
    for gold in (gold for gold in map(read, GOLD) if "line_items" in gold):
        net = sum(row["amount"] for row in gold["line_items"])
        assert (net, net + gold["vat_amount"]) == pytest.approx((gold["net_total"], gold["total"]))


@pytest.mark.slow
def test_the_script_repeats_itself_and_made_the_shipped_gold(tmp_path):
    def contents(folder, pattern):
        return {path.relative_to(folder): path.read_bytes() for path in folder.glob(pattern)}

    script = Path(__file__).parents[1] / "scripts" / "make_sample.py"
    for name in "ab":
        subprocess.run([sys.executable, script, tmp_path / name], check=True)
    assert contents(tmp_path / "a", "**/*.*") == contents(tmp_path / "b", "**/*.*")
    # The PDFs' bytes depend on the installed fonts, so only the JSON is held to the shipped files.
    assert contents(tmp_path / "a", "**/*.json") == contents(ROOT, "**/*.json")
