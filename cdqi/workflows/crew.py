"""The models of one job, and the gate that it passes before any of them is asked."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Self

from cdqi.agents.annotator import Annotator
from cdqi.agents.asker import Asker
from cdqi.agents.progress import Progress
from cdqi.digests import digest
from cdqi.errors import InputError
from cdqi.models.batches.desk import Desk
from cdqi.models.cluster import Cluster
from cdqi.models.hosted import endpoint, is_loopback, require_key
from cdqi.models.hosted.model import HostedModel, is_batched
from cdqi.models.interface import Model, Request
from cdqi.models.local.checkpoint import Checkpoint
from cdqi.models.local.model import LocalModel, release_weights
from cdqi.models.meter import Meter
from cdqi.models.opening import model_settings, open_model
from cdqi.models.spec import ModelSpec
from cdqi.store.settings import Mode, Settings
from cdqi.store.study import StudyStore
from cdqi.store.token_samples import TokenSamples
from cdqi.terms import DryRun, Terms
from cdqi.wording import counted, duration
from cdqi.workflows.estimate import Estimate, estimate_requests

if TYPE_CHECKING:
    from cdqi.workflows.parsing import Mapper

NO_CONSENT = (
    "This run sends text to a provider and may cost money, so nothing was asked. "
    "Run it again with --yes, or with --budget DOLLARS."
)


class Crew:
    """Cheap to make: nothing is loaded or sent until a model is asked."""

    def __init__(
        self,
        study: StudyStore,
        settings: Settings,
        terms: Terms,
        progress: Progress,
        meter: Meter | None = None,
    ) -> None:
        self.study, self.settings, self.terms, self.progress = study, settings, terms, progress
        self.meter = meter or Meter(terms.budget)
        terms.meters.append(self.meter)
        self.cluster = Cluster(terms.cluster, progress.say) if terms.cluster else None
        self._desk = Desk(study, self.meter, progress.say, dry_run=terms.dry_run)
        self.asker = Asker(study.judgments, self.meter, progress, self._desk)
        self._opened: dict[ModelSpec, Model] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        release_weights()
        if self.cluster:
            self.cluster.close()

    def open(self, spec: ModelSpec) -> Model:
        if spec not in self._opened:
            model = self._opened[spec] = open_model(spec, self.settings, self.meter, self.cluster)
            if isinstance(model, HostedModel):
                samples = TokenSamples(self.study.database, digest(model.identity))
                model.join(samples, half_price=self.terms.half_price)
                self._desk.admit(model)
        return self._opened[spec]

    def annotator(self, panel: Sequence[ModelSpec], mode: Mode) -> Annotator:
        require_mode(panel, mode)
        return Annotator([self.open(spec) for spec in panel], mode, self.asker)

    @property
    def models(self) -> list[Model]:
        return list(self._opened.values())

    @property
    def mapper(self) -> Mapper:
        return self.cluster.map if self.cluster else map

    def estimate(self, jobs: Mapping[Model, Sequence[Request]]) -> Estimate:
        """Of the requests that the study holds no answer to."""
        # Looking a model's answers up takes its weights, which may not be downloaded yet.
        absent = {model: requests for model, requests in jobs.items() if _to_download(model)}
        present = {model: requests for model, requests in jobs.items() if model not in absent}
        return estimate_requests({**self.asker.unanswered(present), **absent}, self.settings)

    def agree(self, estimate: Estimate) -> None:
        """Say what the work will take, and return only if it may go ahead."""
        if not estimate.requests and not self.terms.dry_run:
            return
        asked = [m for m in self.models if str(m.spec) in estimate.by_model]
        time = duration(estimate.forecast.seconds)
        self.progress.say(
            f"To ask: {counted(estimate.requests, 'request')}, in "
            f"{'up to' if estimate.batched else 'roughly'} {time}. "
            "Answers already in the study are not asked for again."
        )
        for line in filter(None, (downloads_line(asked), cost_line(estimate, asked))):
            self.progress.say(line)
        self.consent(estimate, asked)

    def consent(self, estimate: Estimate, asked: Sequence[Model]) -> None:
        if self.terms.dry_run:
            raise DryRun(estimate.forecast)
        self.require_keys(asked)
        if self.terms.budget is not None and estimate.unpriced:
            raise InputError(
                f"No price is known for {', '.join(sorted(estimate.unpriced))}, so a budget cannot "
                "be kept. Give its price in study.toml, or run with --yes in place of --budget."
            )
        if remote(asked) and self.terms.budget is None and not self.terms.confirm():
            raise InputError(NO_CONSENT)

    def require_keys(self, models: Iterable[Model]) -> None:
        for model in models:
            if model.spec.provider != "local":
                require_key(model.spec, model_settings(model.spec, self.settings).key_variable)


def require_mode(panel: Sequence[ModelSpec], mode: Mode) -> None:
    if mode == "joint" and any(spec.provider == "local" for spec in panel):
        raise InputError(
            "local: models rate one category at a time, and already read each segment only once. "
            "Use --mode isolated, or a panel without them."
        )


def remote(models: Iterable[Model]) -> list[Model]:
    """The models that text leaves this machine for."""
    return [each for each in models if is_remote(each.spec)]


def is_remote(spec: ModelSpec) -> bool:
    return spec.provider != "local" and not is_loopback(spec)


def downloads_line(models: Iterable[Model], others: Iterable[Checkpoint] = ()) -> str:
    wanted = [m.checkpoint for m in models if isinstance(m, LocalModel) and _to_download(m)]
    wanted += others
    size = sum(each.download_bytes for each in wanted) / 1e9
    return f"Downloads: {size:.1f} GB ({', '.join(each.name for each in wanted)})." * bool(wanted)


def cost_line(estimate: Estimate, models: Iterable[Model], more: str = "") -> str:
    cost = f"roughly ${estimate.dollars:.2f}{more}" if estimate.dollars else "nothing"
    if estimate.unpriced:
        unknown = f"unknown for {', '.join(sorted(estimate.unpriced))} (set a price in study.toml)"
        cost = f"{unknown}; for the others, {cost}" if estimate.dollars else unknown
    models = list(models)
    if estimate.batched:
        cost += f", at half price for {', '.join(str(m.spec) for m in models if is_batched(m))}"
    clusters = [m.cluster.address for m in models if isinstance(m, LocalModel) and m.cluster]
    places = ", ".join(dict.fromkeys([*(endpoint(m.spec) for m in remote(models)), *clusters]))
    sent = f"Text is sent to {places}." if places else "No text leaves this machine."
    return f"Cost: {cost}. {sent}"


def lasting_name(model: Model) -> object:
    """Its identity, unless finding that out could start a download before the notice."""
    if isinstance(model, LocalModel) and not model.checkpoint.is_folder:
        return f"{model.spec} in int8" if model.int8 else str(model.spec)
    return model.identity


def _to_download(model: Model) -> bool:
    local = isinstance(model, LocalModel) and model.checkpoint
    return bool(local and not local.is_folder and local.download_bytes)
