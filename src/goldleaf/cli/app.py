"""The entry point: gathers the commands, and turns expected failures into exit codes."""

import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer

import goldleaf
from goldleaf.cli import commands
from goldleaf.errors import GoldleafError


def _show_version(asked: bool) -> None:
    if asked:
        print(f"goldleaf {goldleaf.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Run structured extractors, score every value against gold, and explain the result."""


def build_app(wanted: str | None = None) -> typer.Typer:
    """The typer application. If `wanted` names a command, the others are not even imported."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        app.command(name)(getattr(importlib.import_module(f"{commands.__name__}.{name}"), name))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Values come in any script, and a terminal's encoding may lack some of them.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        build_app(sys.argv[1] if sys.argv[1:] else None)(prog_name="goldleaf")
    except (GoldleafError, OSError) as error:
        from goldleaf.reports.terminal.console import print_error

        print_error(str(error))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
