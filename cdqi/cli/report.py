"""`cdqi report` and `cdqi serve`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from cdqi.api import Study
from cdqi.api.reports import MEGABYTES
from cdqi.cli.options import Pseudonyms, Scores, option
from cdqi.cli.output import AsJson, StudyFolder, err, print_json, reporting_errors, say
from cdqi.wording import counted

app = typer.Typer()

By = Annotated[
    list[str] | None, option("Compare groups by each of these fields.", "A,B", "those that divide")
]


@app.command()
def report(
    output: Annotated[Path, option("The file to write.", "FILE", "report.html")] = Path(
        "report.html"
    ),
    scores: Scores = None,
    by: By = None,
    pseudonyms: Pseudonyms = False,
    megabytes: Annotated[
        float, option("Include discussions' texts up to this size.", "N", MEGABYTES)
    ] = MEGABYTES,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Write the study as one HTML file that opens offline."""
    with reporting_errors(as_json):
        written = Study(study).report(
            output, scores=scores, by=by or (), pseudonyms=pseudonyms, megabytes=megabytes
        )
    if as_json:
        print_json(written)
        return
    say(f"Wrote {written.path} ({written.bytes / 1e6:.1f} MB). Open it in a browser.", "bold")
    if written.discussions_with_text < written.discussions:
        say(
            f"It has the figures of all {counted(written.discussions, 'discussion')}, and the text "
            f"of {written.discussions_with_text:,}. Raise --megabytes, or use `cdqi serve`."
        )


@app.command()
def serve(
    port: Annotated[
        int | None, option("On 127.0.0.1; 0 takes any free one.", "N", "8765, or a free one")
    ] = None,
    scores: Scores = None,
    by: By = None,
    pseudonyms: Pseudonyms = False,
    browser: Annotated[bool, typer.Option(help="Open it, when run from a terminal.")] = True,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Show the report on this computer, with a page for uploading a transcript."""
    from cdqi.server.serving import Server

    with reporting_errors(as_json), Server(study, port, scores, by or (), pseudonyms) as server:
        if not server.has_study:
            say(f"There is no study in {study}, so only uploads can be shown.", "yellow", err)
        if as_json:
            print_json({"url": server.url})
        else:
            say(f"Open {server.url} on this computer. Ctrl+C stops the server.", "bold")
        sys.stdout.flush()
        if browser and sys.stdout.isatty():
            typer.launch(server.url)
        with suppress(KeyboardInterrupt):
            server.run()
