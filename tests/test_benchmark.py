"""The benchmark runs. No test judges its times."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "scripts/benchmark.py"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark needs Linux")
def test_the_benchmark_measures_what_it_is_asked_for_and_claims_no_more():
    sections = ["awkward", "documents", "workbook", "features", "workbench"]
    options = ["--scale=0.001", "--rows=^tolerance|Bare|XLSX|box_f1|history", "--only", *sections]
    printed = subprocess.run([sys.executable, SCRIPT, *options], capture_output=True, text=True, check=True)
    rows = {
        cells[0]: cells[1:]
        for line in printed.stdout.splitlines()
        if (cells := [cell.strip() for cell in line.split("|")[1:-1]])
    }
    for name in (
        "Gold in XLSX, on two sheets",
        "`box_f1` and `page_f1`",
        "`history` of three runs",
        "From an edit to its score",
    ):
        assert len(rows[name]) == 6
        assert all(re.match(r"[\d.]+ m?s", cell) for cell in rows[name]), rows[name]
    assert "× the plain table" in rows["Each awkward shape at 25,000 rows, whole process"][0]
    assert rows["Bare ids"][-1].endswith("×")
    assert rows["`grade` on the corpus"][-1] == "not run"
