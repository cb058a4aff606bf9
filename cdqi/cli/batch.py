"""`cdqi batch`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cdqi.api import Study
from cdqi.cli import options
from cdqi.cli.output import AsJson, print_json, print_table, say
from cdqi.cli.running import running
from cdqi.errors import CdqiError, Paused
from cdqi.wording import dollars, figure

if TYPE_CHECKING:
    from cdqi.workflows.batch_status import BatchResult, CellStatus

app = typer.Typer()


@app.command()
def batch(
    plan: Annotated[
        str, typer.Argument(help="A TOML plan, or `paper` for the paper's experiment.")
    ],
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Transcripts, for a corpus that names none.")
    ] = None,
    status: Annotated[bool, typer.Option("--status", help="Only show how far it has got.")] = False,
    yes: options.Yes = False,
    budget: options.Budget = None,
    dry_run: options.DryRun = False,
    half_price: options.HalfPrice = False,
    cluster: options.Cluster = None,
    study: Annotated[
        Path, typer.Option("--study", metavar="DIR", help="Holds a study for each corpus.")
    ] = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Run a whole experiment unattended: induction, scoring, validation and comparison."""
    folder = Study(study, half_price=half_price, cluster=cluster, dry_run=dry_run)
    with running(as_json) as progress:
        if status:
            result = folder.batch_status(plan)
        else:
            result = folder.batch(plan, paths or (), **options.consent(yes, budget, progress))
    if as_json:
        print_json(result)
    else:
        _show(result)
    states = {each.state for each in result.cells}
    if not status and states != {"done"}:
        raise typer.Exit(Paused.exit_code if "paused" in states else CdqiError.exit_code)


def _show(result: BatchResult) -> None:
    panels = list(dict.fromkeys(each.cell.panel for each in result.cells))
    for corpus in dict.fromkeys(each.cell.corpus for each in result.cells):
        cells = [each for each in result.cells if each.cell.corpus == corpus]
        say(corpus, "bold")
        print_table(
            ["Cell", "State", "Scores", "Sealed α", "Corpus α", "C-DQI", "Proxy ρ"],
            [
                [
                    _label(each, panels),
                    " ".join(filter(None, (each.state, each.step and f"({each.step})"))),
                    each.scores or "",
                    *(
                        "" if value is None else figure(value)
                        for value in (each.sealed_alpha, each.alpha, each.cdqi, each.proxy_rho)
                    ),
                ]
                for each in cells
            ],
            left=3,
        )
        for each in cells:
            if each.message:
                colour = "red" if each.state == "failed" else "yellow"
                say(f"{_label(each, panels)}: {each.message}", colour)
            elif each.verdict:
                say(f"{_label(each, panels)}: {each.verdict}.")
        if comparison := result.comparisons.get(corpus):
            say(comparison)
        if any(each.scores for each in cells):
            say(
                f"See it all with: cdqi report --study {shlex.quote(str(result.folder / corpus))}\n"
            )
    for number, panel in enumerate(panels if len(panels) > 1 else (), 1):
        say(f"Panel {number}: {panel}", "dim")
    say(f"The last run's cost: {dollars(result.cost)}.")


def _label(status: CellStatus, panels: list[str]) -> str:
    cell = status.cell
    parts = [
        f"{cell.kind} {Path(cell.start).name}",
        cell.language,
        f"panel {panels.index(cell.panel) + 1}" if len(panels) > 1 else None,
        None if cell.seed is None else f"seed {cell.seed}",
    ]
    return ", ".join(filter(None, parts))
