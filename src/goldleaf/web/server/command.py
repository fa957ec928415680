"""The `goldleaf serve` command."""

import signal
from typing import Annotated, Unpack

import typer

import goldleaf
from goldleaf.cli import options
from goldleaf.common.collector import tune_memory
from goldleaf.common.json_io import dump_json
from goldleaf.evaluation.options import LocalOptions
from goldleaf.features.run.command import SetOption, parse_options


def serve(
    systems: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SYSTEM]...",
            help="Runs or predictions to review, and vendors or FILE.py:NAME to offer for running.",
        ),
    ] = None,
    dataset: options.DatasetOption = None,
    rules: options.RulesOption = None,
    set: SetOption = None,
    port: Annotated[
        int | None,
        typer.Option(
            "--port", min=0, max=65535, metavar="N", help="By default 4653, or a free one if that is taken."
        ),
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    json: options.JsonOption = False,
    **shared: Unpack[LocalOptions],
) -> None:
    """Open the workbench: try systems on a document, label drafts, review gold and browse results."""

    def ready(url: str) -> None:
        print(
            dump_json({"url": url}) if json else f"{url}\nThe workbench is open there. Ctrl-C stops it.",
            flush=True,
        )

    tune_memory()
    # So that the uploads are removed however it is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    goldleaf.serve(
        systems or (),
        dataset,
        rules,
        set=parse_options(set),
        port=port,
        no_open=no_open,
        ready=ready,
        **shared,
    )
