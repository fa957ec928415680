"""An acceptance protocol in the terminal."""

from rich.table import Column
from rich.text import Text

from goldleaf.analysis.protocol import Protocol
from goldleaf.reports.protocol import checks_sheet, notes
from goldleaf.reports.terminal.console import console, figures, print_heading, print_note, safe, table

_IN_ASCII = str.maketrans({"≥": ">=", "≤": "<="})


def print_protocol(protocol: Protocol) -> None:
    """What was tested, each check, and last the conclusion, where a log's reader looks. Not the warnings."""
    print_heading(protocol.title)
    facts = table(Column(style="dim", no_wrap=True), "", box=None, show_header=False, padding=(0, 0, 0, 2))
    for heading, text in protocol.facts.items():
        facts.add_row(heading, safe(text))
    console.print(facts)

    sheet = checks_sheet(protocol)
    *words, sample, conforms = sheet.header
    checks = table(*words, figures(sample), Column(conforms, no_wrap=True))
    for check, (name, required, result, size, verdict) in zip(protocol.checks, sheet.rows, strict=True):
        checks.add_row(
            safe(name),
            _lines(required if console.encoding.startswith("utf") else required.translate(_IN_ASCII)),
            _lines(result),
            size,
            safe(verdict, "green" if check.passed else "bold red"),
        )
    console.print()
    console.print(checks)
    for note in notes(protocol):
        print_note(note)

    console.print()
    for check in protocol.failures:
        console.print(safe(f"Not met: {check.name}: {check.reason}.", "red"), soft_wrap=True)
    console.print(safe(protocol.conclusion, "bold green" if protocol.passed else "bold red"))


def _lines(clauses: str) -> Text:
    return Text("\n").join(map(safe, clauses.split("; ")))
