"""`cdqi profile`."""

from pathlib import Path
from typing import Annotated

import typer

from cdqi.api import Study
from cdqi.cli import options
from cdqi.cli.options import option
from cdqi.cli.output import AsJson, StudyFolder, print_json, say
from cdqi.cli.reading_views import show_unread
from cdqi.cli.running import running
from cdqi.wording import counted

app = typer.Typer()


@app.command()
def profile(
    paths: Annotated[list[Path], typer.Argument(help="Transcript files or folders.")],
    writer: Annotated[str | None, option("Who writes it.", "MODEL", "the panel's first")] = None,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Also for files that are read already, but wrongly.")
    ] = False,
    yes: options.Yes = False,
    budget: options.Budget = None,
    dry_run: options.DryRun = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Have a model work out an unknown layout, and save it in the study as a profile."""
    from cdqi.workflows.profiling import describe

    with running(as_json) as progress:
        result = Study(study, dry_run=dry_run).profile(
            paths,
            writer=writer,
            anyway=anyway,
            **options.consent(yes, budget, progress),
        )
    if as_json:
        print_json(result)
    else:
        for written in result.profiles:
            say("\n".join(describe(written)) + "\n")
        if result.profiles:
            say("If that looks right, run `cdqi add`. If not, edit or delete the profile.")
        if result.readable:
            say(
                f"{counted(len(result.readable), 'file')} can be read already. If `cdqi read` "
                "shows a wrong parse, run this with --anyway."
            )
    show_unread(result.refused, ())
    raise typer.Exit(1 if result.refused else 0)
