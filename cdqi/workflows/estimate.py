"""What a set of requests would take in tokens, money and time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from cdqi.models.interface import Model, Request, Usage
from cdqi.models.local.model import LocalModel
from cdqi.models.opening import given_price
from cdqi.models.pace import read_tokens, seconds_for
from cdqi.models.prices import estimate_cost
from cdqi.store.settings import Settings
from cdqi.terms import Forecast, ModelForecast

_USED_SHARE_OF_ROOM = 0.4  # an answer with a little thinking, out of the tokens allowed for it


@dataclass(frozen=True)
class Estimate:
    """Rough, and with no cache hit, because caches are not guaranteed."""

    by_model: Mapping[str, ModelForecast] = field(default_factory=dict)
    seconds: float = 0
    sample_prompt: str | None = None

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
            self.seconds,
            self.sample_prompt,
        )

    def __add__(self, other: "Estimate") -> "Estimate":
        by_model = dict(self.by_model)
        for name, each in other.by_model.items():
            by_model[name] = _summed(by_model[name], each) if name in by_model else each
        sample = self.sample_prompt or other.sample_prompt
        return Estimate(by_model, self.seconds + other.seconds, sample)

    def __mul__(self, times: float) -> "Estimate":
        by_model = {name: _scaled(each, times) for name, each in self.by_model.items()}
        return replace(self, by_model=by_model, seconds=self.seconds * times)


def estimate_requests(jobs: Mapping[Model, Sequence[Request]], settings: Settings) -> Estimate:
    total, hosted_seconds = Estimate(), 0.0
    for model, requests in jobs.items():
        if not requests:
            continue
        first = requests[0]
        prompt = round(sum(tokens for tokens, _ in read_tokens(requests)) / len(requests))
        answer = 0 if first.options else round(first.answer_tokens * _USED_SHARE_OF_ROOM)
        seconds = sum(seconds_for(model, requests))
        if not isinstance(model, LocalModel):  # these work side by side
            hosted_seconds, seconds = max(hosted_seconds, seconds), 0
        total += estimate_one(model, Usage(prompt, answer), settings) * len(requests)
        total += Estimate({}, seconds, f"{first.system}\n\n{first.prefix}{first.suffix}")
    return total + Estimate(seconds=max(hosted_seconds - total.seconds, 0))


def estimate_one(model: Model, usage: Usage, settings: Settings, seconds: float = 0) -> Estimate:
    name = str(model.spec)
    cost = estimate_cost(model.spec, usage, given_price(model.spec, settings))
    return Estimate(
        {name: ModelForecast(name, 1, usage.input_tokens, usage.output_tokens, cost)}, seconds
    )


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
