"""What a set of requests would take in tokens, money and time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from statistics import fmean

from cdqi.models.hosted.model import HostedModel, is_batched
from cdqi.models.interface import Model, Request, Usage
from cdqi.models.local.model import LocalModel
from cdqi.models.opening import given_price
from cdqi.models.pace import read_tokens, seconds_for
from cdqi.models.prices import BATCH_SHARE, estimate_cost
from cdqi.store.settings import Settings
from cdqi.terms import Forecast, ModelForecast

_USED_SHARE_OF_ROOM = 0.4  # an answer with a little thinking, out of the tokens allowed for it
_BATCH_SECONDS = 24 * 3600
_PROMPTS_TO_TOKENIZE = 16


@dataclass(frozen=True)
class Estimate:
    """Rough, and with no cache hit, because caches are not guaranteed."""

    by_model: Mapping[str, ModelForecast] = field(default_factory=dict)
    seconds: float = 0
    sample_prompt: str | None = None
    batched: bool = False  # the batches all wait at once, so their day is not in `seconds`

    @classmethod
    def of(cls, forecast: Forecast) -> Estimate:
        by_model = {each.model: each for each in forecast.models}
        return cls(by_model, forecast.seconds, forecast.sample_prompt)

    @property
    def requests(self) -> int:
        return sum(each.requests for each in self.by_model.values())

    @property
    def dollars(self) -> float:
        """Of the models whose price is known."""
        return sum(each.dollars or 0 for each in self.by_model.values())

    @property
    def unpriced(self) -> frozenset[str]:
        return frozenset(name for name, each in self.by_model.items() if each.dollars is None)

    @property
    def forecast(self) -> Forecast:
        models = tuple(self.by_model.values())
        return Forecast(
            models,
            self.requests,
            sum(each.input_tokens for each in models),
            sum(each.output_tokens for each in models),
            None if self.unpriced else self.dollars,
            self.seconds + self.batched * _BATCH_SECONDS,
            self.sample_prompt,
        )

    def __add__(self, other: Estimate) -> Estimate:
        by_model = dict(self.by_model)
        for name, each in other.by_model.items():
            by_model[name] = _summed(by_model[name], each) if name in by_model else each
        sample = self.sample_prompt or other.sample_prompt
        return Estimate(
            by_model, self.seconds + other.seconds, sample, self.batched or other.batched
        )

    def __mul__(self, times: float) -> Estimate:
        by_model = {name: _scaled(each, times) for name, each in self.by_model.items()}
        return replace(self, by_model=by_model, seconds=self.seconds * times)


def estimate_requests(jobs: Mapping[Model, Sequence[Request]], settings: Settings) -> Estimate:
    total, hosted_seconds = Estimate(), 0.0
    for model, requests in jobs.items():
        if not requests:
            continue
        first = requests[0]
        rough = fmean(tokens for tokens, _ in read_tokens(requests))
        prompt = _prompt_tokens(model, requests, rough)
        answer = 0 if first.options else round(first.answer_tokens * _USED_SHARE_OF_ROOM)
        seconds, batched = sum(seconds_for(model, requests)), is_batched(model)
        if isinstance(model, LocalModel):
            workers = min(model.cluster.threads(), len(requests)) if model.cluster else 1
            seconds *= prompt / max(rough, 1) / max(workers, 1)
        else:  # these work side by side
            hosted_seconds, seconds = max(hosted_seconds, 0 if batched else seconds), 0
        usage, share = Usage(round(prompt), answer), BATCH_SHARE if batched else 1
        total += estimate_one(model, usage, settings, share=share) * len(requests)
        total += Estimate({}, seconds, f"{first.system}\n\n{first.prefix}{first.suffix}", batched)
    return total + Estimate(seconds=max(hosted_seconds - total.seconds, 0))


def estimate_one(
    model: Model, usage: Usage, settings: Settings, seconds: float = 0, share: float = 1
) -> Estimate:
    """`share` is the part of the price that is paid."""
    name = str(model.spec)
    cost = estimate_cost(model.spec, usage, given_price(model.spec, settings))
    cost = cost and cost * share
    return Estimate(
        {name: ModelForecast(name, 1, usage.input_tokens, usage.output_tokens, cost)}, seconds
    )


def _prompt_tokens(model: Model, requests: Sequence[Request], rough: float) -> float:
    """Their mean, as this model counts them; `rough` is the mean for no model in particular."""
    if isinstance(model, HostedModel):
        return model.tokens.mean(requests)
    if not isinstance(model, LocalModel) or not model.checkpoint.on_disk():
        return rough
    sample = Random(0).sample(requests, min(len(requests), _PROMPTS_TO_TOKENIZE))
    counted = sum(map(model.count_tokens, sample))
    return rough * counted / max(sum(tokens for tokens, _ in read_tokens(sample)), 1)


def _summed(first: ModelForecast, second: ModelForecast) -> ModelForecast:
    return ModelForecast(
        first.model,
        first.requests + second.requests,
        first.input_tokens + second.input_tokens,
        first.output_tokens + second.output_tokens,
        None if first.dollars is None or second.dollars is None else first.dollars + second.dollars,
    )


def _scaled(each: ModelForecast, times: float) -> ModelForecast:
    return ModelForecast(
        each.model,
        round(each.requests * times),
        round(each.input_tokens * times),
        round(each.output_tokens * times),
        None if each.dollars is None else each.dollars * times,
    )
