"""`cdqi agreement`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cdqi import api
from cdqi.cli.output import (
    AsJson,
    StudyFolder,
    cell,
    print_json,
    print_table,
    reporting_errors,
    say,
)
from cdqi.wording import counted, span

if TYPE_CHECKING:
    from cdqi.tools.agreement import Agreement, CategoryAgreement, Coefficients

app = typer.Typer()

_COEFFICIENTS = ["Pairwise", "Unanimous", "κ", "AC1", "ρ", "Std. α"]


@app.command()
def agreement(
    ratings: Annotated[
        Path | None, typer.Argument(help="A unit,rater,category,score table. Else the study's run.")
    ] = None,
    level: Annotated[
        Literal["nominal", "ordinal", "interval", "ratio"] | None,
        typer.Option(help="The level of measurement.", show_default="ordinal, or the codebook's"),
    ] = None,
    order: Annotated[
        str | None, typer.Option(metavar="LOW,…,HIGH", help="The order of scores that are words.")
    ] = None,
    codebook: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose run.", show_default="the latest")
    ] = None,
    part: Annotated[
        Literal["sealed", "tuning", "scored"],
        typer.Option(help="A run's segments, or all that `score` rated."),
    ] = "sealed",
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Measure the reliability of a study's ratings, or of any table of ratings."""
    with reporting_errors(as_json):
        if ratings:
            labels = [label.strip() for label in order.split(",")] if order else None
            source, figures = ratings.name, api.agreement(ratings, level or "ordinal", labels)
        else:
            measured = api.Study(study).agreement(codebook, part, level)
            source, figures = measured.source, measured.figures
    if as_json:
        print_json(figures, source=source)
    else:
        _show(source, figures)


def _show(source: str, figures: Agreement) -> None:
    rows: list[tuple[str, Agreement | CategoryAgreement]] = list(figures.categories.items())
    if len(rows) > 1:
        rows.append(("Mean", figures))
    say(
        f"{source}: {counted(figures.units, 'unit')}, {counted(len(figures.raters), 'rater')}\n",
        "bold",
    )
    print_table(
        ["Krippendorff", "α", "95% interval", "No length", "Scored", "N/A", "Missing"],
        [
            [
                name,
                _cell(each.alpha),
                span(each.interval),
                _cell(each.alpha_without_length),
                *_counts(each),
            ]
            for name, each in rows
        ],
    )
    print_table(["By unit", *_COEFFICIENTS], [[name, *_coefficients(each)] for name, each in rows])
    discussions = [(name, each.by_discussion) for name, each in rows]
    discussions.append(("Whole index", figures.index_by_discussion))
    if measured := [(name, each) for name, each in discussions if each]:
        print_table(
            [f"By discussion ({figures.clusters})", "α", "95% interval", *_COEFFICIENTS[-2:]],
            [
                [name, _cell(each.alpha), span(each.interval), *_coefficients(each)[-2:]]
                for name, each in measured
            ],
        )
    print_table(
        ["Rater", "Bias", "α without it"],
        [
            [n, _cell(each.bias), _cell(each.alpha_without_rater)]
            for n, each in figures.by_rater.items()
        ],
    )
    say("κ is Cohen's, AC1 is Gwet's and ρ is Spearman's. No length: α with length removed.")
    for name, category in figures.categories.items():
        if category.undefined_reason:
            say(f"α for {name} is undefined. {category.undefined_reason}")


def _cell(value: float | None) -> str:
    return cell(value, 3)


def _counts(each: Agreement | CategoryAgreement) -> list[object]:
    return [getattr(each, name, "") for name in ("scored_units", "not_applicable", "missing")]


def _coefficients(each: Coefficients) -> list[str]:
    shares = (each.percent_pairwise, each.percent_unanimous)
    others = (each.cohen_kappa, each.gwet_ac1, each.spearman_rho, each.standardized_alpha)
    return ["–" if share is None else f"{share:.1%}" for share in shares] + list(map(_cell, others))
