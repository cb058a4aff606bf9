"""`cdqi score` and `cdqi spending`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cdqi.api import Study
from cdqi.cli import options
from cdqi.cli.options import option
from cdqi.cli.output import AsJson, StudyFolder, err, print_json, print_table, reporting_errors, say
from cdqi.cli.running import running
from cdqi.wording import counted, dollars, figure, span

if TYPE_CHECKING:
    from cdqi.tools.index import Index
    from cdqi.workflows.score_result import ScoreResult

app = typer.Typer()

_ROWS_SHOWN = 40
_SEGMENTS_NAMED = 10


@app.command()
def score(
    paths: Annotated[list[Path] | None, typer.Argument(help="Transcripts to add first.")] = None,
    codebook: Annotated[
        str | None, option("A study's, a built-in or a file.", "NAME_OR_FILE", "the latest")
    ] = None,
    panel: options.Panel = None,
    mode: Annotated[str | None, option("isolated or joint.", "NAME", "as certified")] = None,
    unit: Annotated[
        str, option("segment, or speech to compare speakers.", "NAME", "segment")
    ] = "segment",
    segment_words: Annotated[int | None, option("The longest unit.", "N", "as certified")] = None,
    shortest_speech: Annotated[int, option("Skip turns with fewer words.", "N", 20)] = 20,
    repeats: Annotated[int, option("Runs of each model, under different seeds.", "N", 1)] = 1,
    by: Annotated[
        list[str] | None, option("Group by committee, year, party, speaker or any field.", "A,B")
    ] = None,
    selection: options.Selection = None,
    precision: Annotated[
        float | None, option("Sample segments until each mean is within ± this.", "X")
    ] = None,
    seed: Annotated[int | None, option("Seeds that sample.", "N", 0)] = None,
    yes: options.Yes = False,
    budget: options.Budget = None,
    dry_run: options.DryRun = False,
    half_price: options.HalfPrice = False,
    cluster: options.Cluster = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Apply a codebook to the corpus, and give the C-DQI of each discussion."""
    with running(as_json) as progress:
        result = Study(study, half_price=half_price, cluster=cluster, dry_run=dry_run).score(
            paths or (),
            codebook=codebook,
            unit=unit,
            shortest_speech=shortest_speech,
            repeats=repeats,
            by=by or (),
            selection=selection,
            precision=precision,
            **options.consent(yes, budget, progress),
            panel=panel,
            mode=mode,
            segment_words=segment_words,
            seed=seed,
        )
    if as_json:
        print_json(result)
    else:
        _show(result)
    _show_failures(result)
    raise typer.Exit(1 if result.failures else 0)


@app.command()
def spending(study: StudyFolder = Path("study"), as_json: AsJson = False) -> None:
    """Show the tokens and money spent in this study, by model and step."""
    with reporting_errors(as_json):
        rows = Study(study).spending()
    priced = [row.dollars for row in rows if row.dollars is not None]
    total = sum(priced) if len(priced) == len(rows) else None
    if as_json:
        print_json({"spending": rows, "dollars": total})
        return
    print_table(
        ["Model", "Step", "Answers", "Tokens in", "Cached", "Tokens out", "Cost"],
        [
            [row.model, row.step, *(f"{count:,}" for count in counts), dollars(row.dollars)]
            for row in rows
            for counts in [
                (row.judgments, row.input_tokens, row.cache_read_tokens, row.output_tokens)
            ]
        ],
        left=2,
    )
    say(f"In all: {dollars(sum(priced))}{', plus models of unknown price' * (total is None)}.")


def _show(result: ScoreResult) -> None:
    if not result.sampled:
        _show_indices(["Discussion"], [([t.id], t) for t in result.transcripts], result.unit)
    if result.groups:
        fields = [name.capitalize() for name in result.groups[0].group]
        named = [([v or "unknown" for v in each.group.values()], each) for each in result.groups]
        _show_indices(fields, named, result.unit)
    if overall := result.overall:
        numbers = range(1, len(result.panel) + 1)
        rows = [
            (name, mean, [each[name] for each in overall.model_categories.values()])
            for name, mean in overall.categories.items()
        ]
        print_table(
            ["Category", "Ensemble", *(f"Model {number}" for number in numbers)],
            [
                [name, figure(mean), *map(figure, by_model)]
                for name, mean, by_model in (
                    *rows,
                    ("C-DQI", overall.cdqi, overall.models.values()),
                )
            ],
        )
        for number, model in zip(numbers, result.panel, strict=True):
            say(f"Model {number}: {model}", "dim")
        interval = f" (95% interval {span(overall.interval)})" if overall.interval else ""
        say(
            f"{'Calibrated ' * result.calibrated}C-DQI {figure(overall.cdqi)}{interval} on a scale "
            f"of {result.scale[0]:g} to {result.scale[1]:g}, over "
            f"{counted(overall.discussions, 'discussion')}.",
            "bold",
        )
    if result.outside_certificate:
        say(f"No certificate covers these scores. {' '.join(result.outside_certificate)}", "yellow")
    for note in result.notes:
        say(note)
    say(
        f"Saved as {result.name}, for `cdqi validate`, `export` and `report`. "
        f"This run's cost: {dollars(result.cost)}."
    )


def _show_indices(headings: list[str], rows: Sequence[tuple[list[str], Index]], unit: str) -> None:
    units = "Speeches" if unit == "speech" else "Segments"
    print_table(
        [*headings, "C-DQI", "95% interval", "0–1", units, "N/A", "Failed"],
        [
            [
                *names,
                *(figure(each.cdqi), span(each.interval), figure(each.normalised)),
                *(each.segments, each.not_applicable, each.failed),
            ]
            for names, each in rows[:_ROWS_SHOWN]
        ],
        left=len(headings),
    )
    if len(rows) > _ROWS_SHOWN:
        say(f"{len(rows) - _ROWS_SHOWN:,} more are in --json and in `cdqi export`.\n", "dim")


def _show_failures(result: ScoreResult) -> None:
    if not result.failures:
        return
    causes = Counter(f"{each.model}: {each.cause}" for each in result.failures)
    for cause, count in causes.most_common(5):
        say(f"{counted(count, 'judgment')} failed. {cause}", "red", err)
    segments = list(dict.fromkeys(each.segment for each in result.failures))
    more = len(segments) - _SEGMENTS_NAMED
    say(
        f"In: {', '.join(segments[:_SEGMENTS_NAMED])}{f' and {more:,} more' * (more > 0)}. "
        "The same command asks for these again, and for nothing else.",
        "red",
        err,
    )
