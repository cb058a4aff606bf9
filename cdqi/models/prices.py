"""What a model's tokens cost. An unknown price is None, never zero."""

import math
import re
from dataclasses import astuple, dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from cdqi.errors import InputError
from cdqi.models.interface import Usage
from cdqi.models.spec import ModelSpec, is_loopback_url

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

BATCH_SHARE = 0.5  # of the price, through a provider's batch API
_SNAPSHOT_SUFFIX = re.compile(r"-(\d{8}|\d{4}-\d\d-\d\d|\d{3}|latest)$")


@dataclass(frozen=True)
class Price:
    """US dollars per million tokens. A cache rate left out is the input rate."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None

    def __post_init__(self) -> None:
        if not all(rate is None or 0 <= rate < math.inf for rate in astuple(self)):
            raise InputError(f"{self} is not a price. Give dollars per million tokens, 0 or more.")

    def of(self, usage: Usage) -> float:
        uncached = usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens
        charges = (
            (max(uncached, 0), self.input),
            (usage.output_tokens, self.output),
            (usage.cache_read_tokens, self.cache_read),
            (usage.cache_write_tokens, self.cache_write),
        )
        return sum(count * (self.input if rate is None else rate) for count, rate in charges) / 1e6


@lru_cache(maxsize=512)  # the table takes longer than all else that cdqi does for a request
def estimate_cost(spec: ModelSpec, usage: Usage, price: Price | None = None) -> float | None:
    """US dollars for ONE request: list prices rise with a prompt's length, so never pass a sum."""
    if price is not None:
        return price.of(usage)
    if spec.provider in ("local", "ollama") or (spec.base_url and is_loopback_url(spec.base_url)):
        return 0.0
    if (listing := _listing(spec)) is None:
        return None

    import genai_prices

    read = min(usage.cache_read_tokens, usage.input_tokens)
    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=read,
        cache_write_tokens=min(usage.cache_write_tokens, usage.input_tokens - read),
    )
    provider, model = listing
    return float(model.calc_price(counts, provider).total_price)


def listed_context_tokens(spec: ModelSpec) -> int | None:
    listing = None if spec.provider in ("local", "ollama") else _listing(spec)
    return listing[1].context_window if listing else None


def estimate_tokens(text: str) -> int:
    """A count for planning. Other scripts take far more tokens per letter than English does."""
    ascii_bytes = len(text.encode("ascii", "ignore"))
    other_bytes = len(text.encode("utf-8", "replace")) - ascii_bytes
    return math.ceil(ascii_bytes / 4 + other_bytes / 3)


@cache
def _listing(spec: ModelSpec) -> tuple[Provider, ModelInfo] | None:
    from genai_prices.data_snapshot import get_snapshot

    name = spec.model.lower().removeprefix("models/")
    seller = None if spec.base_url else spec.provider
    try:
        provider, model = get_snapshot().find_provider_model(name, None, seller, spec.base_url)
    except LookupError:
        return None
    # The table also matches by prefix, which would lend a new model an older one's price.
    # A match that holds for the name with nonsense added is of that kind.
    same_model = _SNAPSHOT_SUFFIX.sub("", name) == _SNAPSHOT_SUFFIX.sub("", model.id.lower())
    return (provider, model) if same_model or not model.is_match(f"{name}~") else None
