"""On what terms a job may ask models."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol


class Spend(Protocol):
    """What one job has cost, and may yet cost."""

    cost: float
    unconfirmed: float
    unpriced: tuple[str, ...]

    @property
    def committed(self) -> Mapping[str, float]:
        """The worst case of each batch that a provider still holds."""


@dataclass(frozen=True)
class Terms:
    confirm: Callable[[], bool] = lambda: False  # asked only if text would leave this machine
    budget: float | None = None  # US dollars; giving one is agreeing
    dry_run: bool = False
    half_price: bool = False  # use the providers' batch APIs
    cluster: str | None = None  # a Dask scheduler's address
    meters: list[Spend] = field(default_factory=list)  # each job on these terms adds its own


@dataclass(frozen=True)
class ModelForecast:
    model: str
    requests: int
    input_tokens: int
    output_tokens: int
    dollars: float | None  # None when the price is unknown


@dataclass(frozen=True)
class Forecast:
    """What is left to ask. Rough, and with no cache hit, because caches are not guaranteed."""

    models: tuple[ModelForecast, ...]
    requests: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    seconds: float
    sample_prompt: str | None


class DryRun(Exception):
    """Ends a job just before it would ask anything."""

    def __init__(self, forecast: Forecast) -> None:
        self.forecast = forecast
