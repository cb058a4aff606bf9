"""A `local:` model behind the common interface."""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import takewhile
from threading import Event
from typing import TYPE_CHECKING, Any

from cdqi.errors import InputError
from cdqi.models.interface import Deliver, Reply, Request, Usage
from cdqi.models.local.checkpoint import Checkpoint
from cdqi.models.spec import ModelSpec

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage
    from langchain_core.tools import BaseTool

WRITTEN_AT_ONCE = 6
_TEXTS_TO_FIND_PREAMBLE = 20
# From the model cards.
KNOWN_LANGUAGES = {
    "ibm-granite/granite-3": (
        "en",
        "de",
        "es",
        "fr",
        "ja",
        "pt",
        "ar",
        "cs",
        "it",
        "ko",
        "nl",
        "zh",
    ),
    "HuggingFaceTB/SmolLM2": ("en",),
    "allenai/OLMo-2": ("en",),
}


class LocalModel:
    def __init__(self, spec: ModelSpec) -> None:
        self.spec = spec
        self.checkpoint = Checkpoint(spec.model)

    @property
    def identity(self) -> Mapping[str, Any]:
        weights = self.checkpoint.fingerprint  # they can change under the same name
        return {"provider": "local", "model": self.spec.model, "weights": weights}

    @property
    def context_tokens(self) -> int | None:
        return self.checkpoint.context_tokens

    @property
    def languages(self) -> tuple[str, ...] | None:
        families = KNOWN_LANGUAGES.items()
        return next((each for name, each in families if self.spec.model.startswith(name)), None)

    def converse(self, messages: Sequence[BaseMessage], tools: Sequence[BaseTool]) -> Reply | None:
        return None

    def count_tokens(self, request: Request) -> int:
        return len(self.checkpoint.encode(self.checkpoint.chat(request) + request.opening))

    def require_room(self, request: Request) -> None:
        needed = self.count_tokens(request) + (2 if request.options else request.answer_tokens)
        if self.context_tokens and needed > self.context_tokens:
            raise InputError(
                f"A prompt needs {needed:,} tokens, beyond the context of {self.spec} "
                f"({self.context_tokens:,}). Lower --segment-words, or choose a model with a "
                "longer context."
            )

    def ask(self, requests: Sequence[Request], deliver: Deliver, stop: Event) -> None:
        for request in requests:
            self.require_room(request)
        ratings = {at: request for at, request in enumerate(requests) if request.options}
        texts = {at: request for at, request in enumerate(requests) if not request.options}
        if ratings and not stop.is_set():
            by_text = _grouped(ratings, lambda request: (request.system, request.prefix))
            self._rate(by_text, deliver, stop)
        for alike in _grouped(texts, lambda request: json.dumps(request.schema), WRITTEN_AT_ONCE):
            if not stop.is_set():
                self._write(alike, deliver)

    def _rate(
        self, by_text: Sequence[Mapping[int, Request]], deliver: Deliver, stop: Event
    ) -> None:
        from cdqi.models.local.network import load_network
        from cdqi.models.local.readout import Preamble, answer_siblings, pose, read_preamble

        network, preamble = load_network(self.checkpoint.folder), Preamble()
        if len(by_text) > 1:
            spread = by_text[:: max(1, len(by_text) // _TEXTS_TO_FIND_PREAMBLE)]
            firsts = [pose(self.checkpoint, next(iter(each.values()))) for each in spread]
            preamble = read_preamble(network, firsts)
        for requests in takewhile(lambda _: not stop.is_set(), by_text):
            questions = [pose(self.checkpoint, request) for request in requests.values()]
            answers = answer_siblings(network, questions, preamble)
            for at, question, (chances, reused) in zip(requests, questions, answers, strict=True):
                usage = Usage(input_tokens=len(question.tokens), cache_read_tokens=reused)
                broken = not all(0 <= p <= 1 for p in chances.values())
                failure = "the model's probabilities are not numbers" if broken else None
                deliver(at, self._reply({"probabilities": chances}, failure, usage))

    def _write(self, requests: Mapping[int, Request], deliver: Deliver) -> None:
        import torch

        from cdqi.models.local.network import load_network
        from cdqi.models.local.writing import Writer

        batch = list(requests.values())
        prompts = [self.checkpoint.encode(self.checkpoint.chat(request)) for request in batch]
        network = load_network(self.checkpoint.folder)
        with torch.inference_mode():
            writer = Writer(network, self.checkpoint, prompts, [r.repeat for r in batch])
            answers = writer.fill(batch[0].schema)
        for row, (at, request) in enumerate(requests.items()):
            usage = Usage(input_tokens=len(prompts[row]), output_tokens=writer.written[row])
            failure = request.check(answers[row]) if request.check else None
            deliver(at, self._reply(answers[row], failure, usage))

    def _reply(self, answer: Mapping[str, Any], failure: str | None, usage: Usage) -> Reply:
        reported = f"weights {self.checkpoint.fingerprint}"
        return Reply(None if failure else answer, failure, reported, usage, cost=0.0)


def release_weights() -> None:
    """Free the model in memory, without importing torch to find that there is none."""
    if network := sys.modules.get("cdqi.models.local.network"):
        network.unload_network()


def _grouped(
    requests: Mapping[int, Request], key: Callable[[Request], Hashable], most: int = 1000
) -> list[dict[int, Request]]:
    groups: dict[Hashable, list[tuple[int, Request]]] = defaultdict(list)
    for at, request in requests.items():
        groups[key(request)].append((at, request))
    return [
        dict(group[start : start + most])
        for group in groups.values()
        for start in range(0, len(group), most)
    ]
