"""`cdqi papers`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cdqi.api import Study
from cdqi.cli.options import option
from cdqi.cli.output import (
    AsJson,
    StudyFolder,
    out,
    plain,
    print_json,
    print_table,
    reporting_errors,
    say,
)
from cdqi.errors import InputError
from cdqi.wording import counted

if TYPE_CHECKING:
    from cdqi.literature.openalex import Record

app = typer.Typer(no_args_is_help=True, help="List, search and find the papers that agents read.")

Query = Annotated[list[str], typer.Argument(metavar="QUERY", help="A few words.")]
_ABSTRACT_CHARACTERS = 240


@app.command("list")
def list_(study: StudyFolder = Path("study"), as_json: AsJson = False) -> None:
    """List the study's papers and the built-in summaries."""
    with reporting_errors(as_json):
        papers = Study(study).papers()
    if as_json:
        print_json({"papers": papers})
        return
    rows = [[paper.reference, paper.pages or "", f"{paper.words:,}"] for paper in papers]
    print_table(["Paper", "Pages", "Words"], rows)


@app.command()
def search(
    query: Query,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many passages.")] = 5,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Find passages in those papers by meaning. The first search downloads an embedding model."""
    with reporting_errors(as_json):
        passages = Study(study).search_papers(" ".join(query), limit)
    if as_json:
        print_json({"passages": passages})
        return
    for passage in passages:
        say(", ".join(filter(None, (passage.reference, passage.location))), "bold")
        say(f"{passage.text}\n")


@app.command()
def find(
    query: Query,
    pick: Annotated[str | None, option("Add these records: 1,3 or 2-5 or all.", "N,N")] = None,
    limit: Annotated[int, option("How many records, up to 100.", "N", 10)] = 10,
    since: Annotated[int | None, option("Published in this year or later.", "YEAR")] = None,
    url: Annotated[str | None, option("Another OpenAlex server.", "ADDRESS")] = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Search OpenAlex, and add the abstracts that you pick. Only the query is sent."""

    def choose(records: list[Record]) -> str:
        if not as_json:
            _show_records(records)
        if pick is None and not as_json and sys.stdin.isatty():
            return _ask(len(records))
        return pick or ""

    with reporting_errors(as_json):
        found = Study(study).find_papers(
            " ".join(query), pick=choose, limit=limit, since=since, url=url
        )
    if as_json:
        print_json(found)
    elif not found.records:
        say("Nothing was found. Try fewer or broader words.")
    elif found.added or found.already_there:
        for reference in found.added:
            say(f"Added the abstract of {reference}")
        for reference in found.already_there:
            say(f"Already there: {reference}")
        say("For a whole paper, download it and run `cdqi add --papers FILE`.", "dim")
    else:
        say("Nothing was added. Choose records with --pick 1,3.")


def _show_records(records: list[Record]) -> None:
    for number, record in enumerate(records, 1):
        say(f"{number}. {record.reference}", "bold")
        facts = (
            record.venue,
            counted(record.citations, "citation"),
            record.full_text or record.doi,
        )
        say(" · ".join(filter(None, facts)), "dim")
        abstract = plain(record.abstract)
        abstract.truncate(_ABSTRACT_CHARACTERS, overflow="ellipsis")
        out.print(abstract, "")


def _ask(records: int) -> str:
    """Until the answer can be used, so that a slip does not cost another search."""
    from cdqi.workflows.reading_list import picked_numbers

    while True:
        question = "Add which (1,3 or 2-5 or all; Enter for none)"
        answer: str = typer.prompt(question, default="", show_default=False, err=True)
        try:
            picked_numbers(answer, records)
        except InputError as error:
            say(error, "yellow")
        else:
            return answer
