"""The arguments and options that commands share, so that each is spelt and explained once."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from goldleaf.datasets.dataset import Selection

_SELECTION = "Choosing documents"
_WORK = "Spreading the work"

SystemArgument = Annotated[
    Path,
    typer.Argument(
        metavar="SYSTEM", help="A run folder, a folder of <id>.json predictions, or a JSON Lines file."
    ),
]
SystemsArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="SYSTEM...", help="Run folders, folders of <id>.json predictions, or JSON Lines files."
    ),
]
DatasetOption = Annotated[
    str | None,
    typer.Option(
        "--dataset",
        "-d",
        metavar="DATASET",
        help="A folder, a file, 'sample', 'omni' or hf://datasets/ORG/NAME. A run folder knows its own.",
    ),
]
RulesOption = Annotated[
    str, typer.Option("--rules", metavar="RULES", help="'standard', 'omni', or a TOML file of field rules.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
FORMAT_HELP = "What to print, or with --out what to save."
OutFileOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Also save the result, in --format or as the suffix implies."),
]
WorkersOption = Annotated[
    int | None,
    typer.Option(
        "--workers",
        min=1,
        metavar="N",
        help="Processes to work in. By default, as many as the job repays.",
        rich_help_panel=_WORK,
    ),
]
ClusterOption = Annotated[
    str | None,
    typer.Option(
        "--cluster",
        metavar="ADDRESS",
        help="Work on this Dask scheduler. Its workers must see the same files.",
        rich_help_panel=_WORK,
    ),
]
SuiteOption = Annotated[
    list[str] | None,
    typer.Option("--suite", metavar="NAME", help="Only this suite. Repeatable.", rich_help_panel=_SELECTION),
]
TagOption = Annotated[
    list[str] | None,
    typer.Option(
        "--tag", metavar="NAME", help="Only documents with this tag. Repeatable.", rich_help_panel=_SELECTION
    ),
]
LimitOption = Annotated[
    int | None,
    typer.Option("--limit", min=1, metavar="N", help="Only the first N.", rich_help_panel=_SELECTION),
]
SampleOption = Annotated[
    int | None,
    typer.Option("--sample", min=1, metavar="N", help="Only N, drawn at random.", rich_help_panel=_SELECTION),
]
SeedOption = Annotated[
    int, typer.Option("--seed", metavar="N", help="The seed of --sample.", rich_help_panel=_SELECTION)
]


def selection_of(
    suite: list[str] | None, tag: list[str] | None, limit: int | None, sample: int | None, seed: int
) -> "Selection | None":
    """The documents that these options choose, or None, which leaves a run's own choice standing."""
    from goldleaf.datasets.dataset import Selection

    if not (suite or tag or limit or sample):
        return None
    return Selection(suites=tuple(suite or ()), tags=tuple(tag or ()), limit=limit, sample=sample, seed=seed)
