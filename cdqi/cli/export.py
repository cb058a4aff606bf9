"""`cdqi compare`, `export`, `replicate` and `codebook import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cdqi.api import Study
from cdqi.cli import codebook as codebook_commands
from cdqi.cli.options import Pseudonyms, Scores, option
from cdqi.cli.output import AsJson, StudyFolder, print_json, print_table, reporting_errors, say
from cdqi.wording import counted

if TYPE_CHECKING:
    from cdqi.report.exports.replication import Replication

app = typer.Typer()

_FILES_NAMED = 8


@app.command()
def compare(
    scores: Annotated[
        list[str] | None,
        typer.Argument(help="Stored scores, or their codebooks.", show_default="all"),
    ] = None,
    by_meaning: Annotated[
        bool, typer.Option("--by-meaning", help="Match categories with an embedding model (1 GB).")
    ] = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Put codebooks side by side: agreement, validity, differences and shared categories."""
    from cdqi.cli.comparison_views import show_comparison

    with reporting_errors(as_json):
        result = Study(study).compare(scores or (), by_meaning=by_meaning)
    if as_json:
        print_json(result)
    else:
        show_comparison(result)


@app.command()
def export(
    output: Annotated[
        Path, option("A folder, or one .xlsx, .md, .docx, .qdc, .txt or .zip.", "PATH", "export")
    ] = Path("export"),
    format: Annotated[
        list[str] | None,
        option("csv, parquet, xlsx, md, docx, qdc, methods, bundle.", "A,B", "all"),
    ] = None,
    scores: Scores = None,
    codebook: Annotated[
        str | None, option("This codebook, and the scores made with it.", "NAME_OR_FILE")
    ] = None,
    by: Annotated[list[str] | None, option("Add a table of groups by these fields.", "A,B")] = None,
    pseudonyms: Pseudonyms = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Write tables, the codebook, a methods paragraph and a replication bundle."""
    with reporting_errors(as_json):
        result = Study(study).export(
            output,
            formats=format or (),
            scores=scores,
            codebook=codebook,
            by=by or (),
            pseudonyms=pseudonyms,
            overwrite=overwrite,
        )
    if as_json:
        print_json(result)
        return
    of = f" from the scores {result.scores}" if result.scores else ""
    if len(result.files) > _FILES_NAMED:
        say(f"Wrote {counted(len(result.files), 'file')}{of} to {output}.", "bold")
    else:
        say(f"Wrote {', '.join(map(str, result.files))}{of}.", "bold")
    if result.bundle_sha256:
        say(f"Publish the bundle's SHA-256 with it: {result.bundle_sha256}")
    for note in result.notes:
        say(note)


@app.command()
def replicate(
    bundle: Annotated[Path, typer.Argument(help="A zip file from `cdqi export`.")],
    sha256: Annotated[str | None, option("The checksum that its authors published.", "HEX")] = None,
    as_json: AsJson = False,
) -> None:
    """Recompute a bundle's figures from its raw judgments, with no key and no model."""
    with reporting_errors(as_json):
        result = Study.replicate(bundle, sha256=sha256)
    if as_json:
        print_json(result)
    else:
        _show_replication(result)
    raise typer.Exit(0 if result.replicated else 1)


@codebook_commands.app.command("import")
def import_codebook(
    file: Annotated[Path, typer.Argument(help="A REFI-QDA .qdc file, or a codebook in YAML.")],
    name: Annotated[str | None, option("Its name in the study.", "TEXT", "the file's")] = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Bring in a codebook from ATLAS.ti, MAXQDA, NVivo or another program."""
    from cdqi.codebooks.qdc_reading import READ_AS_PRESENCE

    with reporting_errors(as_json):
        found = Study(study).import_codebook(file, name=name)
    if as_json:
        print_json(found)
        return
    print_table(
        ["Category", "Measurement", "Levels"],
        [[c.name, c.measurement, ", ".join(map(str, c.values))] for c in found.codebook.categories],
        left=3,
    )
    if any(change.reason == READ_AS_PRESENCE for change in found.codebook.history):
        say(READ_AS_PRESENCE, "yellow")
    say(f"Saved as {found.name}, in {found.path}.")


def _show_replication(result: Replication) -> None:
    if result.altered_files:
        say(f"Not as its checksum says: {', '.join(result.altered_files)}.", "red")
        say("The bundle has been altered, so nothing was recomputed.", "red")
        return
    if result.mismatches:
        rows = [[m.figure, str(m.recorded)[:60], str(m.recomputed)[:60]] for m in result.mismatches]
        print_table(["Figure", "Recorded", "Recomputed"], rows)
    source = f"recomputed from {counted(result.judgments, 'judgment')}"
    if result.replicated:
        say(f"All {counted(result.figures, 'figure')}, {source}, equal the recorded ones.", "bold")
    else:
        say(f"Not replicated: {result.differing:,} of the figures {source} differ.", "red")
    for each in result.not_recomputed:
        say(f"Not covered. {each}")
    say(f"Written by cdqi {result.written_by}. SHA-256: {result.sha256}")
