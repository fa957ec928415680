import random
import subprocess
import sys

import pytest
import typer

from goldleaf.cli import parsing
from goldleaf.cli.app import GROUPS, build_app

WORDS = [
    "a",
    "",
    " ",
    "0",
    "1",
    "007",
    "-1",
    "+2",
    "1.0",
    "1_0",
    "²",
    "٣",
    "70000",
    "json",
    "JSON",
    "markdown",
]
WORDS += [".", "~/a", "a//b/", "é", "\udcff", "a\nb", "-"]


def parsed(name, words):
    command = typer.main.get_command(build_app(name)).commands[name]
    try:
        return repr(command.make_context(name, list(words)).params)
    except Exception as error:
        return type(error), str(error)


@pytest.mark.parametrize("name", [name for names in GROUPS.values() for name in names])
def test_values_are_read_as_typer_reads_them(name, monkeypatch):
    rng, lines = random.Random(name), []
    params = typer.main.get_command(build_app(name)).commands[name].params
    for _ in range(12):
        lines.append(words := [])
        for param in params:
            if param.required or rng.random() < 0.2:
                flag = [] if param.param_type_name == "argument" else param.opts[:1]
                words += flag if getattr(param, "is_flag", False) else [*flag, rng.choice(WORDS)]
    ours = [parsed(name, words) for words in lines]
    monkeypatch.setattr(parsing, "_bypass_pydantic", lambda command, ctx: None)
    assert ours == [parsed(name, words) for words in lines]


def test_a_well_formed_command_does_not_import_pydantic(tmp_path):
    (file := tmp_path / "a.json").write_text('{"a": 1}')
    words = [sys.executable, "-X", "importtime", "-m", "goldleaf", "score", "--pred", file, "--gold", file]
    done = subprocess.run([*words, "--json"], capture_output=True, text=True, check=True)
    assert "typer" in done.stderr
    assert "pydantic" not in done.stderr
