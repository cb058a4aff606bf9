"""`cdqi validate`, `cdqi proxy` and `cdqi choose-judge`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from cdqi.api import Study
from cdqi.cli import options
from cdqi.cli.options import option
from cdqi.cli.output import AsJson, StudyFolder, err, print_json, reporting_errors, say
from cdqi.cli.running import running
from cdqi.errors import InputError
from cdqi.wording import counted

app = typer.Typer()

Precision = Annotated[
    float | None, option("Sample windows until each discussion's mean is within ± this.", "X")
]
Seed = Annotated[int | None, option("Seeds the samples.", "N", 0)]


@app.command()
def validate(
    scores: Annotated[str | None, typer.Argument(help="By default, the latest scores.")] = None,
    judge: Annotated[str | None, option("Rates the proxy. Not on the panel.", "MODEL")] = None,
    proxy_precision: Precision = None,
    human: Annotated[
        Path | None, option("People's codes, as CSV or xlsx.", "FILE", "`cdqi code`'s codes")
    ] = None,
    with_tuning: Annotated[
        bool | None,
        typer.Option("--with-tuning/--without-tuning", help="Count codes the critic could use."),
    ] = None,
    epsilon: Annotated[
        float | None, option("The model's head start in the alternative-annotator test.", "X", 0.15)
    ] = None,
    checks: Annotated[
        bool, typer.Option("--checks", help="Run every check that needs no labels.")
    ] = False,
    check: Annotated[
        list[str] | None, option("Only order, paraphrase, repeat, names, parties or mode.", "A,B")
    ] = None,
    check_units: Annotated[int, option("The size of the checks' sample.", "N", 60)] = 60,
    by: Annotated[
        list[str] | None, option("Test this field's group differences with each model.", "FIELD")
    ] = None,
    writer: Annotated[
        str | None, option("Paraphrases.", "MODEL", "the study's, or the first rater")
    ] = None,
    seed: Seed = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Forget the file, checks and options given before.")
    ] = False,
    yes: options.Yes = False,
    budget: options.Budget = None,
    dry_run: options.DryRun = False,
    half_price: options.HalfPrice = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Hold scores against people, an independent judge, and checks that need no labels."""
    from cdqi.cli.validation_views import show_validation

    with running(as_json) as progress:
        result = Study(study, half_price=half_price, dry_run=dry_run).validate(
            scores,
            judge=judge,
            proxy_precision=proxy_precision,
            human=human,
            with_tuning=with_tuning,
            epsilon=epsilon,
            checks=check or checks,
            check_units=check_units,
            by=by or (),
            writer=writer,
            seed=seed,
            fresh=fresh,
            **options.consent(yes, budget, progress),
        )
    (print_json if as_json else show_validation)(result)
    _exit_after(result.failures)


@app.command()
def proxy(
    judge: Annotated[str, option("A model that is not on the panel.", "MODEL")],
    selection: options.Selection = None,
    proxy_precision: Precision = None,
    seed: Seed = None,
    yes: options.Yes = False,
    budget: options.Budget = None,
    dry_run: options.DryRun = False,
    half_price: options.HalfPrice = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Give the share of each discussion's three-turn windows that a judge calls good."""
    from cdqi.cli.validation_views import show_proxy

    with running(as_json) as progress:
        result = Study(study, half_price=half_price, dry_run=dry_run).proxy(
            judge,
            selection=selection,
            precision=proxy_precision,
            seed=seed,
            **options.consent(yes, budget, progress),
        )
    (print_json if as_json else show_proxy)(result)
    _exit_after(result.failures)


@app.command()
def choose_judge(
    labels: Annotated[
        list[Path] | None, typer.Argument(help="Sheets that people labelled.")
    ] = None,
    candidates: Annotated[str | None, option("The models to try.", "A,B,C")] = None,
    export: Annotated[Path | None, option("Write windows for people to label.", "FILE")] = None,
    size: Annotated[int, option("How many windows to export.", "N", 150)] = 150,
    seed: Seed = None,
    yes: options.Yes = False,
    budget: options.Budget = None,
    dry_run: options.DryRun = False,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Choose the proxy's judge by cross-validation against people's labels."""
    from cdqi.cli.validation_views import show_choice, show_sheet

    if export:
        with reporting_errors(as_json):
            if labels or candidates or dry_run:
                raise InputError("--export only writes windows. Give it --size and --seed at most.")
            sheet = Study(study).export_windows(export, size, seed)
        (print_json if as_json else show_sheet)(sheet)
        return
    with running(as_json) as progress:
        choice = Study(study, dry_run=dry_run).choose_judge(
            labels or (),
            candidates or (),
            seed=seed,
            **options.consent(yes, budget, progress),
        )
    (print_json if as_json else show_choice)(choice)
    raise typer.Exit(int(any(each.failed for each in choice.candidates) or choice.test.failed > 0))


def _exit_after(failures: Mapping[str, int]) -> None:
    for cause in sorted(failures, key=lambda cause: -failures[cause])[:5]:
        say(f"{counted(failures[cause], 'request')} failed. {cause}", "red", err)
    if failures:
        say("The same command asks for these again, and for nothing else.", "red", err)
        raise typer.Exit(1)
