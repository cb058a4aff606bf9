"""`cdqi dynamics`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cdqi.api import Study
from cdqi.cli import options
from cdqi.cli.options import option
from cdqi.cli.output import AsJson, StudyFolder
from cdqi.cli.running import running

if TYPE_CHECKING:
    from cdqi.workflows.dynamics_result import DynamicsResult

app = typer.Typer()


@app.command()
def dynamics(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Transcripts to add and analyse; or else the study.")
    ] = None,
    selection: options.Selection = None,
    against: Annotated[
        str | None, option("Compare with this second corpus.", "SELECTION_OR_PATH")
    ] = None,
    detect_only: Annotated[
        bool, typer.Option("--detect-only", help="Stop once the arguments are found.")
    ] = False,
    detector: Annotated[
        str | None, option("fast, a chat model, cascade:MODEL, hf:ID or wiba.", "NAME", "fast")
    ] = None,
    summariser: Annotated[
        str | None, option("A chat model to write the summaries.", "MODEL", "quotations")
    ] = None,
    embedder: Annotated[
        str | None, option("A sentence-transformers model.", "ID_OR_FOLDER", "by language")
    ] = None,
    clustering: Annotated[str | None, option("hdbscan or communities.", "NAME", "hdbscan")] = None,
    smallest_narrative: Annotated[int | None, option("In arguments.", "N", 3)] = None,
    similarity: Annotated[
        float | None, option("Above this, two arguments share a community.", "X", 0.6)
    ] = None,
    alpha: Annotated[float | None, option("The weight of structure.", "X", 0.5)] = None,
    beta: Annotated[float | None, option("The weight of participation.", "X", "1 − alpha")] = None,
    yes: options.Yes = False,
    budget: options.Budget = None,
    dry_run: options.DryRun = False,
    half_price: options.HalfPrice = False,
    cluster: options.Cluster = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Find arguments and narratives, and measure how intense deliberation is and how it moves."""
    from cdqi.cli.dynamics_views import show, show_problems

    with running(as_json) as progress:
        result = Study(study, half_price=half_price, cluster=cluster, dry_run=dry_run).dynamics(
            paths or (),
            selection=selection,
            against=against,
            detect_only=detect_only,
            detector=detector,
            summariser=summariser,
            embedder=embedder,
            clustering=clustering,
            smallest_narrative=smallest_narrative,
            similarity=similarity,
            alpha=alpha,
            beta=beta,
            **options.consent(yes, budget, progress),
        )
    if as_json:
        _stream_json(result)
    else:
        show(result)
    show_problems(result)
    raise typer.Exit(1 if result.failures or result.left_out else 0)


def _stream_json(result: DynamicsResult) -> None:
    """A discussion at a time, since a corpus's arguments may not fit in memory together."""
    from pydantic_core import to_jsonable_python

    def encoded(value: object) -> str:
        return json.dumps(to_jsonable_python(value), allow_nan=False)

    lists = {"transcripts": result.transcripts, "against": result.against}
    write = sys.stdout.write
    write(encoded({k: v for k, v in vars(result).items() if k not in lists}).removesuffix("}"))
    for name, discussions in lists.items():
        write(f', "{name}": [')
        for at, discussion in enumerate(discussions):
            write(", " * bool(at) + encoded(discussion))
        write("]")
    write("}\n")
