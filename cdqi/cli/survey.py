"""`cdqi corpus`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cdqi.api import Study
from cdqi.cli import options
from cdqi.cli.options import option
from cdqi.cli.output import AsJson, StudyFolder, print_json, print_table, say
from cdqi.cli.running import running
from cdqi.wording import counted

if TYPE_CHECKING:
    from cdqi.workflows.survey_result import CorpusResult, Discussion, Stratum

app = typer.Typer()

_STRATA_SHOWN = 40
_FIGURES = {
    "turns": ("Turns", ",.0f"),
    "speakers": ("Speakers", ",.0f"),
    "words": ("Words", ",.0f"),
    "median_turn": ("Median turn", ",g"),
    "chair_share": ("Chair's share", ".1%"),
    "top_share": ("Busiest speaker's share", ".1%"),
    "gini": ("Gini", ".2f"),
}
_LISTED = [name for name in _FIGURES if name != "top_share"]


@app.command()
def corpus(
    where: Annotated[
        list[str] | None,
        option("Such as term=24,25, date=2020..2021, title~tax or 'turns>=50'.", "CONDITION"),
    ] = None,
    keywords: Annotated[
        list[str] | None, option("Words or phrases of a topic; * ends a stem.", "A,B")
    ] = None,
    min_mentions: Annotated[int | None, option("Of the keywords together.", "N", 3)] = None,
    sample: Annotated[int | None, option("Draw this many of what is left.", "N")] = None,
    by: Annotated[
        list[str] | None,
        typer.Option("--by", "--stratify", metavar="A,B", help="Count, and sample, by any fields."),
    ] = None,
    per_stratum: Annotated[
        bool, typer.Option("--per-stratum", help="Draw N from each stratum, not in proportion.")
    ] = False,
    seed: Annotated[int, option("Seeds the sample.", "N", 0)] = 0,
    selection: options.Selection = None,
    save: Annotated[str | None, option("Keep what is left as a selection.", "NAME")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Save over a selection of that name.")
    ] = False,
    list_all: Annotated[bool, typer.Option("--list", help="Show every transcript.")] = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Describe the corpus, filter it by fields and keywords, and draw samples."""
    with running(as_json) as progress:
        result = Study(study).corpus(
            selection=selection,
            where=where or (),
            keywords=keywords or (),
            min_mentions=min_mentions,
            sample=sample,
            by=by or (),
            per_stratum=per_stratum,
            seed=seed,
            save=save,
            replace=replace,
            progress=progress,
        )
    if as_json:
        print_json(result)
    else:
        _show(result, list_all)


def _show(result: CorpusResult, list_all: bool) -> None:
    if len(result.steps) > 1:
        rows = [[step.description, f"{step.transcripts:,}"] for step in result.steps]
        print_table(["Step", "Transcripts"], rows)
    if result.transcripts:
        say(
            f"{counted(len(result.transcripts), 'transcript')}, {counted(result.turns, 'turn')}, "
            f"{counted(result.words, 'word')}. The median turn has {result.median_turn:g} words.\n",
            "bold",
        )
        _show_spreads(result)
        _show_strata(result.strata)
        if list_all:
            _show_discussions(result.transcripts)
        _show_notable(result)
    else:
        say("No transcript is left.", "yellow")
    for note in result.notes:
        say(note)
    say(f"Fields: {', '.join(result.fields)}.", "dim")
    if sizes := [f"{name} ({size:,})" for name, size in result.selections.items()]:
        say(f"Selections: {', '.join(sizes)}.", "dim")
    if result.saved:
        say(f"Saved as {result.saved}, for --selection in `cdqi score` and `cdqi dynamics`.")


def _show_spreads(result: CorpusResult) -> None:
    rows = []
    for name, each in result.figures.items():
        if each:
            title, form = _FIGURES[name]
            moments = [_shown(v, ",.1f" if "," in form else form) for v in (each.mean, each.sd)]
            ranks = [
                _shown(value, ",.1f" if "," in form else form).removesuffix(".0")
                for value in (each.minimum, each.median, each.maximum)
            ]
            rows.append([title, *moments, *ranks, f"{each.discussions:,}"])
    print_table(["In a discussion", "Mean", "SD", "Least", "Median", "Most", "n"], rows)


def _show_strata(strata: Sequence[Stratum]) -> None:
    if not strata:
        return
    fields = [name.capitalize() for name in strata[0].group]
    rows = [
        [*(v or "unknown" for v in each.group.values()), f"{each.transcripts:,}", each.chosen]
        for each in strata[:_STRATA_SHOWN]
    ]
    print_table([*fields, "Transcripts", "Chosen"], rows, left=len(fields))
    if len(strata) > _STRATA_SHOWN:
        say(f"{len(strata) - _STRATA_SHOWN:,} more strata are in --json.\n", "dim")


def _show_discussions(discussions: Sequence[Discussion]) -> None:
    """Not as a table, which would fold the ids that `cdqi remove` needs whole."""
    searched = discussions[0].mentions is not None
    headings = ["Turns", "Speakers", "Words", "Median", "Chair", "Gini", *["Mentions"] * searched]
    say("".join(f"{heading:>9}" for heading in headings) + "  Transcript", "bold")
    for each in discussions:
        cells = [_shown(getattr(each, name), _FIGURES[name][1]) for name in _LISTED]
        cells += [str(sum((each.mentions or {}).values()))] * searched
        say("".join(f"{cell:>9}" for cell in cells) + f"  {each.id}")
    say("")


def _show_notable(result: CorpusResult) -> None:
    by_id = {each.id: each for each in result.transcripts}
    for notable in result.notable:
        each = by_id[notable.id]
        facts = [
            f"{counted(each.words, 'word')} in {counted(each.turns, 'turn')}",
            counted(each.speakers, "speaker"),
            each.chair_share is not None and f"the chair {each.chair_share:.1%}",
            each.gini is not None and f"Gini {each.gini:.2f}",
        ]
        say(f"{notable.distinction.capitalize()}: {each.id}", "bold")
        say(f"  {', '.join(fact for fact in facts if fact)}")
    if result.notable:
        say("")


def _shown(value: float | None, form: str) -> str:
    return "none" if value is None else format(value, form)
