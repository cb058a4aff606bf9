"""`cdqi read`, `cdqi add` and `cdqi remove`, and the other commands on a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cdqi import api
from cdqi.cli import papers, profile, survey
from cdqi.cli.options import Cluster, option
from cdqi.cli.output import AsJson, StudyFolder, print_json, reporting_errors, say
from cdqi.cli.reading_views import show_added, show_transcript, show_unread
from cdqi.cli.running import running
from cdqi.errors import InputError
from cdqi.wording import counted

app = typer.Typer()
app.add_typer(survey.app)
app.add_typer(profile.app)
app.add_typer(papers.app, name="papers")

Papers = Annotated[
    list[Path] | None,
    typer.Option("--papers", metavar="PATH", help="A paper, or a folder of them. May be repeated."),
]
Columns = Annotated[
    list[str] | None,
    option("A table's own heading, as speaker=Redner or text=Beitrag.", "WHAT=HEADING"),
]
Profiles = Annotated[list[Path] | None, option("A layout's profile, to try first.", "FILE")]


@app.command()
def read(
    paths: Annotated[list[Path], typer.Argument(help="Transcript files or folders.")],
    turns: Annotated[int, typer.Option(min=0, help="How many turns of each to show.")] = 6,
    column: Columns = None,
    profile: Profiles = None,
    study: Annotated[Path, option("Use the profiles saved here.", "DIR", "study")] = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Show how files parse. Needs no study."""
    with reporting_errors(as_json):
        reading = api.read(paths, columns=_columns(column), profiles=profile or (), study=study)
    if as_json:
        print_json(reading)
    else:
        for transcript in reading.transcripts:
            show_transcript(transcript, turns)
    show_unread(reading.refused, reading.skipped)
    raise typer.Exit(1 if reading.refused else 0)


@app.command()
def add(
    paths: Annotated[list[Path] | None, typer.Argument(help="Transcript files or folders.")] = None,
    papers: Papers = None,
    speakers: Annotated[
        list[Path] | None, option("A table of party, role, majority status and more.", "FILE")
    ] = None,
    metadata: Annotated[
        list[Path] | None, option("A table of each discussion's committee, term and more.", "FILE")
    ] = None,
    column: Columns = None,
    profile: Profiles = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Take the place of these files' earlier versions.")
    ] = False,
    keep_similar: Annotated[
        bool, typer.Option("--keep-similar", help="Also add what looks like another version.")
    ] = False,
    cluster: Cluster = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Add transcripts, papers and tables to a study, creating it if need be."""
    with running(as_json) as progress:
        added = api.Study(study, cluster=cluster).add(
            paths or (),
            papers=papers or (),
            speakers=speakers or (),
            metadata=metadata or (),
            columns=_columns(column),
            profiles=profile or (),
            replace=replace,
            keep_similar=keep_similar,
            progress=progress,
        )
    if as_json:
        print_json(added)
    else:
        show_added(added, study)
    show_unread(added.refused, added.skipped)
    raise typer.Exit(1 if added.refused else 0)


@app.command()
def remove(
    ids: Annotated[list[str], typer.Argument(help="Ids, as `cdqi corpus --list` shows them.")],
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Take transcripts that no run has used out of a study. Their files stay."""
    with reporting_errors(as_json):
        removed = api.Study(study).remove(ids)
    if as_json:
        print_json({"removed": removed})
    else:
        say(f"Removed {counted(len(removed), 'transcript')} from {study}.")


def _columns(given: Sequence[str] | None) -> dict[str, str]:
    columns = {}
    for each in given or ():
        what, _, heading = (part.strip() for part in each.partition("="))
        if not (what and heading):
            raise InputError(f"--column cannot be {each!r}. Write it as speaker=HEADING.")
        columns[what.lower()] = heading
    return columns
