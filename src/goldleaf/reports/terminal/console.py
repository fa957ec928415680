"""The terminal's shared look: the consoles, colours, tables, messages and progress bars.

Markup is off, so a plain string is never read as styling. Pass whatever a user wrote through `safe`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.box import Box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from goldleaf.reports.text import printable

console = Console(markup=False, emoji=False, highlight=False)
stderr = Console(markup=False, emoji=False, highlight=False, stderr=True)

VERDICT_STYLES = {
    "matched": "green",
    "misread": "red",
    "unfound": "yellow",
    "invented_item": "magenta",
    "fabricated": "blue",
    "invented_field": "cyan",
}

_RULE_UNDER_HEADER = Box("    \n    \n ── \n    \n ── \n ── \n    \n    \n")


def safe(text: object, style: str = "", limit: int | None = None) -> Text:
    """A user's text, on one line, unable to style or steer the terminal, and cut to `limit` characters."""
    shown = printable(str(text))
    return Text(shown if limit is None or len(shown) <= limit else shown[: limit - 1] + "…", style)


def table(*columns: str | Column, **options: Any) -> Table:
    """A table in the house style. A column given by name holds text, and folds rather than lose any."""
    return Table(
        *(Column(column, overflow="fold") if isinstance(column, str) else column for column in columns),
        **{
            "box": _RULE_UNDER_HEADER if console.encoding.startswith("utf") else None,
            "header_style": "dim",
            "border_style": "dim",
            "show_edge": False,
            "pad_edge": False,
            "padding": (0, 0, 0, 1),
            **options,
        },
    )


def figures(header: str, style: str = "") -> Column:
    """A column of numbers, for `table`."""
    return Column(header, justify="right", no_wrap=True, style=style)


def print_heading(title: str, aside: str = "") -> None:
    """Open a section: a blank line, then its title, with a quieter remark beside it."""
    console.print()
    console.print(Text.assemble(safe(title, "bold"), safe(f"  {aside}" if aside else "", "dim")))


def print_note(note: str) -> None:
    """Small print, such as a signature or what to try next."""
    console.print(safe(note, "dim"))


def print_error(message: str) -> None:
    _print_message("Error:", "bold red", message)


def print_warning(message: str) -> None:
    _print_message("Warning:", "bold yellow", message)


def _print_message(label: str, style: str, message: str) -> None:
    # Wrapping is left to the terminal, so that a path can be copied, and a log searched.
    lines = "\n".join(map(printable, message.split("\n")))
    stderr.print(Text.assemble((label, style), " ", lines), soft_wrap=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A `progress(done, total)` callback. Its bar appears on stderr at the first call, and is erased."""
    from rich import progress

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=stderr,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
        disable=not stderr.is_terminal,
    )
    task = bar.add_task(printable(label))

    def report(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
