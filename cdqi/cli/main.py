"""The `cdqi` command."""

import os
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from cdqi.cli import (
    agreement,
    batch,
    code,
    codebook,
    corpus,
    dynamics,
    export,
    induce,
    report,
    score,
    validate,
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (
    corpus,
    induce,
    codebook,
    agreement,
    code,
    score,
    validate,
    export,
    dynamics,
    report,
    batch,
):
    app.add_typer(group.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"cdqi {version('cdqi')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Draft discourse-quality codebooks, and certify that different models apply them alike."""


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a pipe's encoding may lack α or Hebrew
    app()
