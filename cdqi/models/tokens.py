"""How many tokens a server will count in a prompt, without sending it there."""

import json
import re
from collections.abc import Sequence
from itertools import count
from statistics import fmean, median

from cdqi.models.interface import Request
from cdqi.models.spec import ModelSpec
from cdqi.store.token_samples import TokenSample, TokenSamples

# Tokens for a byte of ASCII and for any other byte, by model id (docs/providers.md).
_RATES = {
    r"claude": (0.29, 0.38),
    r"gpt|\bo\d": (0.215, 0.215),
    r"": (0.22, 0.265),
}
_WRAPPING_TOKENS = 10
_SAMPLES_PER_RUN = 40
_SAMPLES_TO_TRUST = 5
_ALIKE = 0.2  # prompts this close in their share of ASCII count as being in one script


class TokenCounter:
    """Goes by the model's family, until the study has seen the server's own counts."""

    def __init__(self, spec: ModelSpec, samples: TokenSamples | None = None) -> None:
        self._rates = next(r for ids, r in _RATES.items() if re.search(ids, spec.model.lower()))
        # The providers put the schema in the prompt; other servers only constrain decoding.
        self._counts_schema = spec.base_url is None and spec.provider != "ollama"
        self._samples = samples
        self._observed = count()

    def mean(self, requests: Sequence[Request]) -> float:
        sizes = list(map(self._size, requests))
        ascii_bytes, other_bytes = (fmean(each) for each in zip(*sizes, strict=True))
        share = _ascii_share(ascii_bytes, other_bytes)
        ratios = [
            tokens / self._guess(*size)
            for *size, tokens in (self._samples.latest() if self._samples else ())
            if abs(_ascii_share(*size) - share) <= _ALIKE
        ][:_SAMPLES_PER_RUN]
        # The median, since the count of a request that was retried covers all its attempts.
        correction = median(ratios) if len(ratios) >= _SAMPLES_TO_TRUST else 1
        return self._guess(ascii_bytes, other_bytes) * correction

    def observe(self, request: Request, tokens: int) -> None:
        if self._samples and tokens and next(self._observed) < _SAMPLES_PER_RUN:
            self._samples.add(TokenSample(*self._size(request), tokens))

    def _size(self, request: Request) -> tuple[int, int]:
        text = request.system + request.prefix + request.suffix
        if self._counts_schema:
            text += json.dumps(request.schema, ensure_ascii=False, default=dict)
        ascii_bytes = len(text.encode("ascii", "ignore"))
        return ascii_bytes, len(text.encode(errors="replace")) - ascii_bytes

    def _guess(self, ascii_bytes: float, other_bytes: float) -> float:
        return _WRAPPING_TOKENS + ascii_bytes * self._rates[0] + other_bytes * self._rates[1]


def _ascii_share(ascii_bytes: float, other_bytes: float) -> float:
    return ascii_bytes / max(ascii_bytes + other_bytes, 1)
