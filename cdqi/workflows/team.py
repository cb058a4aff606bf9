"""The panel, writer and embedder of an induction run."""

from collections.abc import Mapping, Sequence
from functools import partial

from cdqi.agents.writer import Writer
from cdqi.codebooks.schema import Codebook
from cdqi.errors import InputError
from cdqi.graphs.induction_context import Context
from cdqi.models.cluster_embedder import placed
from cdqi.models.embeddings import DEFAULT_EMBEDDER, Embedder
from cdqi.models.interface import Model, Request, Usage
from cdqi.models.local.model import LocalModel
from cdqi.models.pace import seconds_per_token
from cdqi.models.spec import ModelSpec, parse_model, parse_panel
from cdqi.store.runs import Run
from cdqi.store.settings import Settings
from cdqi.workflows.crew import Crew, require_mode
from cdqi.workflows.critic_codes import critic_codes
from cdqi.workflows.estimate import Estimate, estimate_one, estimate_requests

_WRITER_REQUEST = Usage(input_tokens=10_000, output_tokens=1_500)
_HOSTED_WRITER_SECONDS = 10
_SMALL_WRITER_TOKENS = 2_000  # one request, as the tokens that could be read in the same time


def model_specs(settings: Settings) -> tuple[tuple[ModelSpec, ...], ModelSpec]:
    """The panel and the writer."""
    panel = parse_panel(settings.panel)
    if len(panel) < 2:
        raise InputError(
            f"The panel has one model, {panel[0]}, and agreement needs at least two. "
            "Name more with --panel A,B,C."
        )
    require_mode(panel, settings.mode)
    return panel, writer_spec(settings)


def writer_spec(settings: Settings) -> ModelSpec:
    return parse_model(settings.writer) if settings.writer else parse_panel(settings.panel)[0]


def estimate_writing(model: Model, settings: Settings) -> Estimate:
    """One request to a writer."""
    seconds = float(_HOSTED_WRITER_SECONDS)
    if isinstance(model, LocalModel):
        seconds = seconds_per_token(model) * _SMALL_WRITER_TOKENS
    return estimate_one(model, _WRITER_REQUEST, settings, seconds)


class Team:
    """Cheap to make: nothing is loaded or sent until a model is asked."""

    def __init__(self, crew: Crew, start: str | Codebook) -> None:
        self.crew, self.start = crew, start
        self.study, self.settings, self.progress = crew.study, crew.settings, crew.progress
        panel, writer = model_specs(self.settings)
        self.annotator = crew.annotator(panel, self.settings.mode)
        language = self.settings.language if isinstance(start, str) else start.language
        self.writer = Writer(crew.open(writer), crew.asker, language)
        self.embedder = placed(Embedder(self.settings.embedder or DEFAULT_EMBEDDER), crew.cluster)

    def context(self, run: Run, *, interactive: bool) -> Context:
        return Context(
            self.study,
            self.settings,
            self.start,
            self.annotator,
            self.writer,
            self.embedder,
            self.progress,
            run,
            partial(critic_codes, self.study),
            interactive,
        )

    def rating(self, jobs: Mapping[Model, Sequence[Request]]) -> Estimate:
        return estimate_requests(jobs, self.settings)

    def writing(self) -> Estimate:
        return estimate_writing(self.writer.model, self.settings)
