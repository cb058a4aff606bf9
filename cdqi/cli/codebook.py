"""`cdqi codebook list`, `show`, `history`, `diff` and `merge`."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.padding import Padding

from cdqi.api import Study
from cdqi.cli import options
from cdqi.cli.options import option
from cdqi.cli.output import (
    AsJson,
    StudyFolder,
    cell,
    err,
    out,
    plain,
    print_json,
    print_table,
    reporting_errors,
    say,
)
from cdqi.cli.running import running
from cdqi.errors import InputError
from cdqi.wording import counted, figure, span

if TYPE_CHECKING:
    from cdqi.codebooks.diff import FieldChange
    from cdqi.codebooks.schema import Change
    from cdqi.workflows.codebook_history import Found

app = typer.Typer(
    name="codebook", no_args_is_help=True, help="Read codebooks, see their changes, and merge them."
)

Name = Annotated[
    str | None,
    typer.Argument(
        help="A study's codebook, a built-in or a file, with an optional @VERSION.",
        show_default="the study's latest",
    ),
]


@app.command("list")
def list_codebooks(study: StudyFolder = Path("study"), as_json: AsJson = False) -> None:
    """List the study's codebooks, oldest first, and the built-in ones."""
    with reporting_errors(as_json):
        shelf = Study(study).codebooks
        listed = shelf.listing()
    if as_json:
        print_json({"codebooks": listed, "latest": shelf.latest()})
        return
    rows = [
        [each.name, each.state, each.version or "", each.categories or "", cell(each.alpha)]
        for each in listed
    ]
    print_table(["Codebook", "State", "Version", "Categories", "Sealed α"], rows, left=2)
    for each in listed:
        if each.error:
            say(each.error, "red", err)


@app.command()
def show(
    name: Name = None,
    as_yaml: Annotated[bool, typer.Option("--yaml", help="Print it as a file to edit.")] = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Show a codebook's wording, and whether its certificate still holds."""
    from cdqi.cli.wording_views import category_view
    from cdqi.codebooks.files import dump_codebook

    with reporting_errors(as_json):
        if as_yaml and as_json:
            raise InputError("Give only one of --yaml and --json.")
        found = Study(study).codebooks.find(name)
    codebook = found.codebook
    if as_json:
        print_json(found, certificate_matches=found.certificate_matches)
    elif as_yaml:
        typer.echo(dump_codebook(codebook).encode(), nl=False)  # UTF-8, whatever the locale
    else:
        say(found.label + (f" ({found.path})" if found.path else ""), "bold")
        for field in ("language", "setting", "credit", "filter"):
            if value := getattr(codebook, field):
                say(f"{field.title()}: {value}")
        say(_certificate(found), "yellow" if found.certificate_matches is False else "")
        for category in codebook.categories:
            marks = [category.id, category.measurement] + ["locked"] * category.locked
            say(f"\n{category.name} ({', '.join(marks)})", "bold")
            out.print(category_view(category))


@app.command()
def history(name: Name = None, study: StudyFolder = Path("study"), as_json: AsJson = False) -> None:
    """Show every change: who made it, why, and α before and after."""
    with reporting_errors(as_json):
        result = Study(study).codebooks.history(name)
    if as_json:
        print_json(result)
        return
    say(f"{result.codebook}: {counted(len(result.changes), 'recorded change')}\n", "bold")
    _show_history(result.changes)
    if any(change.alpha_after is not None for change in result.changes):
        say("These α are from tuning segments, so they are optimistic. Report the sealed α.")
    if result.unrecorded:
        say("\nEdited in the file since, and not measured:", "bold")
        _show_changes(result.unrecorded)


@app.command()
def diff(
    first: Name = None,
    second: Annotated[
        str | None,
        typer.Argument(help="What it became. With none, the changes that led to the first."),
    ] = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Show what changed, word by word."""
    with reporting_errors(as_json):
        result = Study(study).codebooks.diff(first, second)
    if as_json:
        print_json(result)
        return
    say(f"{result.before} → {result.after}\n", "bold")
    _show_history(result.history)
    _show_changes(result.changes)


@app.command()
def merge(
    names: Annotated[list[str], typer.Argument(help="Two or more codebooks.")],
    language: Annotated[str | None, option("The language to write in.", "NAME", "en")] = None,
    writer: Annotated[str | None, option("The model.", "MODEL", "the panel's first")] = None,
    output: Annotated[Path | None, option("A new YAML file.", "FILE", "in the study")] = None,
    yes: options.Yes = False,
    budget: options.Budget = None,
    dry_run: options.DryRun = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Join variants into one codebook: no duplicates, no local examples, both poles defined."""
    with running(as_json) as progress:
        merged = Study(study, dry_run=dry_run).merge(
            *names,
            output=output,
            **options.consent(yes, budget, progress),
            language=language,
            writer=writer,
        )
    if as_json:
        print_json(merged)
        return
    rows = [[id_, "\n".join(origins)] for id_, origins in merged.categories.items()]
    print_table(["Category", "Made from"], rows, left=2)
    say(f"Read it, then measure it with: cdqi induce --from {merged.codebook}")


def _certificate(found: Found) -> str:
    if not (certificate := found.codebook.certificate):
        return "It has no certificate."
    if not found.certificate_matches:
        return (
            "The certificate is for another wording, and does not hold for this one. "
            f"Measure this one with `cdqi induce --from {found.path} --max-rounds 0`."
        )
    notes = ["calibrated"] * certificate.calibrated + ["reused"] * certificate.reused
    return (
        f"The certificate matches this wording: {', '.join([certificate.verdict, *notes])}. "
        f"Sealed α is {figure(certificate.alpha)} (95% interval {span(certificate.interval)}) "
        f"against a threshold of {certificate.threshold}, on "
        f"{counted(certificate.segments, 'segment')} of up to {certificate.segment_words} words "
        f"from {counted(certificate.transcripts, 'transcript')}, rated by "
        f"{', '.join(certificate.panel)}."
    )


def _show_history(changes: Sequence[Change]) -> None:
    for change in changes:
        heading = [f"v{change.version}", change.category, f"by {change.author}"]
        if (change.alpha_before, change.alpha_after) != (None, None):
            heading.append(f"α {cell(change.alpha_before)} → {cell(change.alpha_after)}")
        say(" · ".join(filter(None, heading)), "bold")
        out.print(Padding(plain(change.reason), (0, 0, 1, 3), expand=False))


def _show_changes(changes: Sequence[FieldChange]) -> None:
    from cdqi.cli.wording_views import changes_view

    if not changes:
        out.print(changes_view(changes))
    for category, fields in groupby(changes, lambda change: change.category):
        say(category or "The codebook", "bold")
        out.print(changes_view(list(fields)), "")
