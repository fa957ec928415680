"""Printing the benchmark's tables."""

from collections.abc import Iterable, Sequence

Table = Iterable[Sequence[object]]
"""A header, and then the rows."""


def print_table(title: str, table: Table) -> None:
    """Each row is printed as soon as it is measured."""
    print(f"\n### {title.capitalize()}\n")
    for number, row in enumerate(table):
        print("|", " | ".join(map(_cell, row)), "|", flush=True)
        if not number:
            print("|---" * len(row) + "|")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _cell(value: object) -> str:
    return ("yes" if value else "**no**") if isinstance(value, bool) else str(value)
