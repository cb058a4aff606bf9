"""`cdqi induce`, `cdqi review` and `cdqi demo`."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cdqi.api import Study
from cdqi.cli.corpus import Papers
from cdqi.cli.options import Budget, Cluster, DryRun, HalfPrice, Panel, Yes, consent, option
from cdqi.cli.output import (
    AsJson,
    StudyFolder,
    err,
    out,
)
from cdqi.cli.running import running
from cdqi.cli.verdict import exit_code, show_verdict
from cdqi.errors import AwaitingReview, Paused

if TYPE_CHECKING:
    from cdqi.cli.live_progress import LiveProgress
    from cdqi.workflows.induction_result import InductionResult

app = typer.Typer()

_PAUSED = {"verdict": "paused"}


By = Annotated[str | None, option("Your name, for the codebook's history.", "NAME")]


@app.command()
def induce(
    paths: Annotated[list[Path] | None, typer.Argument(help="Transcripts to add first.")] = None,
    papers: Papers = None,
    workflow: Annotated[
        str | None, option("top-down, bottom-up or hybrid.", "NAME", "hybrid")
    ] = None,
    from_codebook: Annotated[
        str | None,
        typer.Option("--from", metavar="CODEBOOK", help="Refine this built-in or YAML codebook."),
    ] = None,
    setting: Annotated[str | None, option('Such as "US Senate hearings".', "TEXT")] = None,
    language: Annotated[str | None, option("The language to draft in.", "NAME", "en")] = None,
    categories: Annotated[int | None, option("How many categories to draft.", "N")] = None,
    panel: Panel = None,
    writer: Annotated[
        str | None, option("The model that drafts and criticises.", "MODEL", "the panel's first")
    ] = None,
    threshold: Annotated[float | None, option("The α to reach.", "X", 0.667)] = None,
    max_rounds: Annotated[
        int | None, option("Critic rounds; 0 measures the draft.", "N", 3)
    ] = None,
    mode: Annotated[
        str | None, option("isolated (a category a request) or joint.", "NAME", "isolated")
    ] = None,
    segment_words: Annotated[int | None, option("The longest segment.", "N", 1500)] = None,
    tuning_segments: Annotated[int | None, option("Segments to tune on.", "N", 80)] = None,
    sealed_segments: Annotated[int | None, option("Segments to certify on.", "N", 280)] = None,
    seed: Annotated[int | None, option("Seeds the samples.", "N", 0)] = None,
    interactive: Annotated[
        bool, typer.Option("--interactive", "-i", help="Decide each change yourself.")
    ] = False,
    by: By = None,
    yes: Yes = False,
    budget: Budget = None,
    dry_run: DryRun = False,
    half_price: HalfPrice = False,
    cluster: Cluster = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Draft a codebook, refine it until models agree, and certify it on unseen text."""
    with running(as_json, _PAUSED) as progress:
        try:
            result = Study(study, half_price=half_price, cluster=cluster, dry_run=dry_run).induce(
                paths or (),
                papers=papers or (),
                workflow=workflow,
                from_codebook=from_codebook,
                interactive=interactive,
                **consent(yes, budget, progress),
                setting=setting,
                language=language,
                categories=categories,
                panel=panel,
                writer=writer,
                threshold=threshold,
                max_rounds=max_rounds,
                mode=mode,
                segment_words=segment_words,
                tuning_segments=tuning_segments,
                sealed_segments=sealed_segments,
                seed=seed,
            )
        except AwaitingReview:
            progress.hide()
            result = _reviewed(study, None, by, budget, as_json, progress)
    show_verdict(result, as_json)
    raise typer.Exit(exit_code(result))


@app.command()
def review(
    name: Annotated[
        str | None, typer.Argument(help="Which run.", show_default="the last opened")
    ] = None,
    by: By = None,
    budget: Annotated[float | None, option("Stop a step before this spend.", "DOLLARS")] = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Reopen an interactive run where it paused. No model is asked until you say so."""
    with running(as_json, _PAUSED) as progress:
        result = _reviewed(study, name, by, budget, as_json, progress)
    show_verdict(result, as_json)
    raise typer.Exit(exit_code(result))


@app.command()
def demo(study: StudyFolder = Path("demo-study"), as_json: AsJson = False) -> None:
    """Run the main job on a small invented corpus, with local models and no key."""
    with running(as_json, _PAUSED) as progress:
        result = Study(study).demo(progress)
    show_verdict(result, as_json)
    raise typer.Exit(1 if result.failures else 0)


def _reviewed(
    study: Path,
    name: str | None,
    by: str | None,
    budget: float | None,
    as_json: bool,
    progress: LiveProgress,
) -> InductionResult:
    from cdqi.cli.review.screen import ReviewScreen
    from cdqi.cli.terminal import Terminal

    with (
        suppress(EOFError, KeyboardInterrupt),
        Study(study).review(name, by=by, budget=budget, progress=progress) as paused,
        Terminal(err if as_json else out) as terminal,
    ):
        if result := ReviewScreen(paused, terminal, progress).run():
            return result
    where = "" if study == Path("study") else f" --study {shlex.quote(str(study))}"
    raise Paused(f"Everything is saved. Continue with: cdqi review{where}")
