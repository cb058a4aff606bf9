"""Options that several commands share."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypedDict

import typer

if TYPE_CHECKING:
    from cdqi.cli.live_progress import LiveProgress


def option(help_: str, metavar: str, default: object = None) -> typer.models.OptionInfo:
    """`default` is only shown: an option left out is None, so that study.toml can supply it."""
    shown = False if default is None else str(default)
    info: typer.models.OptionInfo = typer.Option(help=help_, metavar=metavar, show_default=shown)
    return info


Panel = Annotated[
    str | None, option("Models, or a preset: local, hosted, ollama, paper.", "A,B,C", "local")
]
Selection = Annotated[
    str | None, option("Only this selection, saved by `cdqi corpus --save`.", "NAME")
]
Scores = Annotated[str | None, option("Which stored scores.", "NAME", "the latest")]
Pseudonyms = Annotated[
    bool, typer.Option("--pseudonyms", help="Replace speakers' names, also inside speech.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Agree to a paid run.")]
Budget = Annotated[float | None, option("Agree, and pause before this spend.", "DOLLARS")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show requests, tokens, money and time; ask nothing.")
]
HalfPrice = Annotated[
    bool, typer.Option("--half-price", help="Use the providers' batch APIs: submit, collect later.")
]
Cluster = Annotated[
    str | None, option("A Dask scheduler, for the work done in process.", "ADDRESS")
]


class Consent(TypedDict):
    yes: Callable[[], bool]
    budget: float | None
    progress: LiveProgress


def consent(yes: bool, budget: float | None, progress: LiveProgress) -> Consent:
    """The arguments that every job which can spend takes."""

    def confirm() -> bool:
        progress.hide()
        return yes or (sys.stdin.isatty() and typer.confirm("Go ahead?", err=True))

    return {"yes": confirm, "budget": budget, "progress": progress}
