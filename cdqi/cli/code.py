"""`cdqi code`."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cdqi.api import Study
from cdqi.cli.output import AsJson, StudyFolder, err, out, print_json, reporting_errors, say
from cdqi.errors import InputError, Paused
from cdqi.wording import counted

if TYPE_CHECKING:
    from cdqi.workflows.coding import CodingJob

app = typer.Typer()


@dataclass(frozen=True)
class _Report:
    result: object
    lines: list[str]
    exit_code: int = 0


@app.command()
def code(
    coder: Annotated[str | None, typer.Option(metavar="NAME", help="Who is coding.")] = None,
    codebook: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A study's codebook, a built-in or a file, with an optional @VERSION.",
            show_default="the one that coders last had, or the study's latest",
        ),
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(metavar="N", help="Segments to draw. More extends it.", show_default="50"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Names the sample. A new seed draws another.")
    ] = None,
    part: Annotated[
        Literal["tuning", "sealed"] | None,
        typer.Option(help="Only this part. Use tuning if you will still edit the codebook."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a blank .xlsx or .csv sheet.")
    ] = None,
    filled: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Read --coder's filled sheet.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the sheet replace that coder's earlier codes.")
    ] = False,
    ratings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write all codes as a .csv of ratings.")
    ] = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Code a random sample by hand, blind to models and to other coders."""
    from cdqi.workflows.coding import CodingJob

    job, study = CodingJob(codebook, size, seed, part), study.expanduser()
    with reporting_errors(as_json):
        if sum(path is not None for path in (export, filled, ratings)) > 1:
            raise InputError("Give only one of --export, --import and --ratings.")
        if replace and not filled:
            raise InputError("--replace goes with --import. At the keyboard, press u to undo.")
        if coder is not None and (export or ratings):
            raise InputError("--export and --ratings are the same for every coder. Omit --coder.")
        if export:
            report = _export(study, job, export)
        elif ratings:
            report = _ratings(study, job, ratings)
        elif coder is None:
            raise InputError("Say whose codes these are, with --coder NAME.")
        elif filled:
            report = _import(study, job, filled, coder, replace)
        else:
            report = _at_the_keyboard(study, job, coder, as_json)
    if as_json:
        print_json(report.result)
    else:
        for line in report.lines:
            say(line)
    raise typer.Exit(report.exit_code)


def _export(study: Path, job: CodingJob, path: Path) -> _Report:
    result = Study(study).export_sheet(path, **vars(job))
    summary = (
        f"Wrote {' and '.join(map(str, result.files))}: {counted(result.items, 'item')} to code "
        f"with {result.codebook}. Read a filled copy with `cdqi code --import FILE --coder NAME`."
    )
    return _Report(result, [*result.notes, summary])


def _import(study: Path, job: CodingJob, path: Path, coder: str, replace: bool) -> _Report:
    result = Study(study).import_sheet(path, coder, replace=replace, **vars(job))
    summary = (
        f"{result.coder}, {result.codebook}: {counted(result.added, 'code')} added, "
        f"{result.replaced:,} replaced, {result.unchanged:,} already there, and "
        f"{counted(result.blank, 'cell')} blank."
    )
    return _Report(result, [summary])


def _ratings(study: Path, job: CodingJob, path: Path) -> _Report:
    result = Study(study).write_human_ratings(path, **vars(job))
    summary = (
        f"Wrote {path}: {counted(sum(result.coders.values()), 'code')} by "
        f"{', '.join(result.coders)}, with {result.codebook}. With two coders or more, "
        f"`cdqi agreement {path}` measures their agreement."
    )
    return _Report(result, [*result.notes, summary])


def _at_the_keyboard(study: Path, job: CodingJob, coder: str, as_json: bool) -> _Report:
    from cdqi.cli.coding_screen import CodingScreen
    from cdqi.cli.terminal import Terminal
    from cdqi.workflows.coding import Sitting, checked_name, open_assignment

    checked_name(coder)  # before anything is drawn
    with open_assignment(study, job, giving=True) as assignment:
        sitting = Sitting(assignment, coder)
        with suppress(EOFError, KeyboardInterrupt), Terminal(err if as_json else out) as terminal:
            terminal.message = " ".join(assignment.notes)
            CodingScreen(terminal, assignment, sitting).run()
        remaining = len(sitting.pending())
    coded = sitting.total - remaining
    result = {
        "coder": sitting.coder,
        "codebook": assignment.label,
        "seed": assignment.sample.seed,
        "items": len(assignment.items),
        "coded": coded,
        "remaining": remaining,
        "notes": assignment.notes,
    }
    summary = f"{sitting.coder}, {assignment.label}: {coded:,} of {sitting.total:,} codes saved. "
    summary += "The same command continues." if remaining else "That is all of them."
    return _Report(result, [summary], Paused.exit_code if remaining else 0)
