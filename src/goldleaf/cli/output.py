"""What commands print besides tables. Nothing here imports rich until a person needs it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any


def print_json(value: Any) -> None:
    """Print one JSON object on stdout: indented for a person, compact for a pipe, and UTF-8 for both."""
    from goldleaf.datasets.files import dump_json

    print_text(dump_json(value, indent=2 if sys.stdout.isatty() else None) + "\n")


def print_text(text: str) -> None:
    """Print a document, such as JSON or CSV, byte for byte as it would be saved."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def print_warnings(messages: Iterable[str]) -> None:
    """Print each on stderr, where it cannot spoil --json."""
    for message in messages:
        from goldleaf.reports.terminal.console import print_warning

        print_warning(message)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A `progress(done, total)` callback that draws a bar on stderr, or None if that is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from goldleaf.reports.terminal.console import progress_bar

    with progress_bar(label) as report:
        yield report
