"""Rough guesses of how long requests take, for the notice before a run and for its progress."""

import math
import os
from collections.abc import Sequence

from cdqi.models.hosted.model import HostedModel
from cdqi.models.hosted.throttle import FIRST_WINDOW
from cdqi.models.interface import Model, Request
from cdqi.models.local.model import WRITTEN_AT_ONCE, LocalModel
from cdqi.models.prices import estimate_tokens

_HOSTED_SECONDS = 5  # for one request
_OPERATIONS_PER_CORE = 7e10  # a second, measured in float32 on AVX2
_INT8_GAIN = 1.4
_CORES_THAT_HELP = 8
_WRITING_COST = 5  # tokens that could be read in the time, for each token of room in an answer


def read_tokens(requests: Sequence[Request]) -> list[tuple[int, int]]:
    """Each request's prompt tokens, and how many of them an earlier request has cached."""
    seen: dict[tuple[str, str], int] = {}
    counts = []
    for request in requests:
        shared = request.system, request.prefix
        cached = seen.get(shared, 0)
        if not cached:
            seen[shared] = estimate_tokens(request.system + request.prefix)
        counts.append((seen[shared] + estimate_tokens(request.suffix), cached))
    return counts


def seconds_per_token(model: LocalModel) -> float:
    cores = min(os.cpu_count() or 1, _CORES_THAT_HELP)
    speed = cores * _OPERATIONS_PER_CORE * (_INT8_GAIN if model.int8 else 1)
    return 2 * model.checkpoint.parameters / speed


def _hosted_seconds(model: Model, requests: int) -> float:
    """With no rate limit. The number in flight doubles each round, up to the most allowed."""
    most = FIRST_WINDOW
    if isinstance(model, HostedModel):
        # Someone's own server gains little from more at once.
        most = model.concurrency if model.has_batch_api else min(model.concurrency, most)
    return _HOSTED_SECONDS * (
        requests / most + math.log2(max(min(requests, most) / FIRST_WINDOW, 1))
    )


def seconds_for(model: Model, requests: Sequence[Request]) -> list[float]:
    if not isinstance(model, LocalModel):
        return [_hosted_seconds(model, len(requests)) / max(len(requests), 1)] * len(requests)
    per_token = seconds_per_token(model)
    # Answers written side by side share the cost of each step.
    writing = _WRITING_COST / math.sqrt(min(len(requests), WRITTEN_AT_ONCE) or 1)
    return [
        per_token * (prompt - cached + (0 if request.options else writing * request.answer_tokens))
        for request, (prompt, cached) in zip(requests, read_tokens(requests), strict=True)
    ]
