"""What `perturb` wrote, and what to do with it."""

import shlex

from rich.filesize import decimal

from goldleaf.datasets.kinds import CONTROL
from goldleaf.datasets.perturb import Perturbation
from goldleaf.reports.terminal.console import console, figures, print_heading, print_note, safe, table
from goldleaf.reports.text import counted


def print_perturbation(result: Perturbation) -> None:
    facts = [counted(result.documents, "document"), counted(result.pages, "page"), f"seed {result.seed}"]
    if result.failures:
        facts.append(f"{len(result.failures):,} failed")
    print_heading(str(result.out), ", ".join(facts))
    if result.kinds:
        kinds = table("Kind", "Effect", figures("Copies"), figures("Size"))
        for each in result.kinds:
            kinds.add_row(safe(each.kind, "bold"), each.effect, f"{each.files:,}", decimal(each.bytes))
        console.print(kinds)
    console.print()
    if result.contact_sheet:
        print_note(f"See each kind in {result.contact_sheet}")
    if not (result.out / "variants" / CONTROL).is_dir():
        print_note(
            f"Add --kinds {CONTROL} to tell what a distortion costs from what losing the text layer does."
        )
    print_note(f"Next: goldleaf run local --dataset {shlex.quote(str(result.out))} --out RUN")
    print_note("Then: goldleaf robustness RUN")
