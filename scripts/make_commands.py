"""Write docs/commands.md from the commands themselves: python scripts/make_commands.py

It reads their declarations and not their printed help, so no terminal or Python version changes a byte.
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import typer.main

from goldleaf.cli.app import GROUPS, build_app
from goldleaf.cli.help import usage_words

SHARED_BY = 4
"""An option that this many commands declare alike is described once."""

GUIDES = {
    "demo": "report",
    "score": "grading",
    "grade": "grading",
    "vendors": "vendors",
    "predict": "running",
    "run": "running",
    "explain": "debugging",
    "diff": "debugging",
}
"""The page that says more, where it is not named after the command."""

OPENING = """\
<!-- Written by scripts/make_commands.py. Change a command's help, and run it again. -->

# Commands

`goldleaf COMMAND --help` prints the same in a terminal. Each command is also [a Python function](python.md).

| Exit code | Means |
|---|---|
| 0 | done |
| 1 | a gate failed, or an audit found errors |
| 2 | bad usage or input, or a run that had to stop. A message gives the cause and the fix |
| 130 | interrupted |
"""


class Row(NamedTuple):
    name: str
    spelling: str
    default: str
    meaning: str


def row(param: Any) -> Row:
    is_argument = param.param_type_name == "argument"
    spelling = param.metavar if is_argument else f"{', '.join(param.opts)} {param.metavar or ''}".strip()
    default = "" if param.default is None or param.default is False else f"`{param.default}`"
    return Row(param.opts[0], f"`{spelling}`", "required" if param.required else default, prose(param.help))


def prose(text: str) -> str:
    """Help as Markdown. Flags, and words that Markdown would misread, become code."""
    return re.sub(r"`[^`]*`|((?:--|hf://|\S*[<*_])[\w<>/*.\[\]-]*[\w\]])", _as_code, " ".join(text.split()))


def _as_code(match: re.Match[str]) -> str:
    return f"`{match[1]}`" if match[1] else match[0]


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head, *body = (
        "| " + " | ".join(cell.replace("|", "\\|") for cell in each) + " |" for each in (header, *rows)
    )
    return "\n".join([head, "|---" * (head.count("|") - 1) + "|", *body])


def options_table(rows: Iterable[Row]) -> str:
    return table(("Takes", "Default", "Meaning"), (each[1:] for each in rows))


def page() -> str:
    commands = typer.main.get_command(build_app()).commands
    rows = {name: [row(param) for param in command.params] for name, command in commands.items()}
    uses = Counter(each for listed in rows.values() for each in listed if each.name.startswith("--"))
    shared = [each for each, count in uses.items() if count >= SHARED_BY]

    contents = [
        (title, ", ".join(f"[`{name}`](#{name})" for name in names)) for title, names in GROUPS.items()
    ]
    parts = [OPENING.strip(), table(("To", "Use"), contents)]
    for name, command in commands.items():
        guide = f"{GUIDES.get(name, name)}.md"
        usage = " ".join(["goldleaf", name, *usage_words(command), "[OPTIONS]"])
        common = ", ".join(f"`{each.name}`" for each in rows[name] if each in shared)
        parts += [
            f"## {name}",
            f"`{usage}`",
            f"{prose(command.help)} See [{guide}]({guide}).",
            options_table(each for each in rows[name] if each not in shared),
            *([f"[Shared options](#shared-options): {common}."] if common else []),
        ]
    return "\n\n".join([*parts, "## Shared options", options_table(shared)]) + "\n"


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/commands.md").write_bytes(page().encode())
