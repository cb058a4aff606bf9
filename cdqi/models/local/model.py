"""A `local:` model behind the common interface."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import takewhile
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

from cdqi.errors import InputError
from cdqi.models.cluster import Cluster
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
_one_at_a_time = Lock()  # a worker's threads share one network


@dataclass(frozen=True)
class _Piece:
    """Requests that are answered together, in the same way in this process or on a worker."""

    requests: Mapping[int, Request]  # by position
    preamble: tuple[int, ...] = ()  # tokens with which the ratings of all pieces begin


class LocalModel:
    def __init__(self, spec: ModelSpec, cluster: Cluster | None = None, int8: bool = False) -> None:
        self.spec, self.cluster, self.int8 = spec, cluster, int8
        self.checkpoint = Checkpoint(spec.model)

    @property
    def identity(self) -> Mapping[str, Any]:
        weights = self.checkpoint.fingerprint  # they can change under the same name
        rounding = {"int8": True} if self.int8 else {}
        return {"provider": "local", "model": self.spec.model, "weights": weights, **rounding}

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
        if stop.is_set():
            return
        for at, reply in self._replies(self._pieces(requests), stop):
            check = None if requests[at].options else requests[at].check
            if check and reply.answer is not None and (objection := check(reply.answer)):
                reply = replace(reply, answer=None, failure=objection)
            deliver(at, reply)

    def _pieces(self, requests: Sequence[Request]) -> list[_Piece]:
        # A check is a closure, which stays in this process.
        bare = [replace(each, check=None) if each.check else each for each in requests]
        ratings = {at: request for at, request in enumerate(bare) if request.options}
        texts = {at: request for at, request in enumerate(bare) if not request.options}
        by_text = _grouped(ratings, lambda request: (request.system, request.prefix))
        preamble: tuple[int, ...] = ()
        if len(by_text) > 1:
            from cdqi.models.local.readout import common_preamble, pose

            spread = by_text[:: max(1, len(by_text) // _TEXTS_TO_FIND_PREAMBLE)]
            firsts = [pose(self.checkpoint, next(iter(each.values()))) for each in spread]
            preamble = common_preamble(firsts)
        alike = _grouped(texts, lambda request: json.dumps(request.schema), WRITTEN_AT_ONCE)
        return [*(_Piece(each, preamble) for each in by_text), *map(_Piece, alike)]

    def _replies(self, pieces: Sequence[_Piece], stop: Event) -> Iterator[tuple[int, Reply]]:
        left = takewhile(lambda _: not stop.is_set(), pieces)
        if not self.cluster:
            for piece in left:
                yield from self._answer(piece)
            return
        # A worker keeps its models by name, for jobs from any folder.
        local = self.checkpoint
        name = str(local.folder.resolve()) if local.is_folder else local.name
        work = partial(_answer_on_worker, name, local.fingerprint, self.int8)
        for _, replies in self.cluster.as_done(work, left):
            yield from replies

    def _answer(self, piece: _Piece) -> Iterator[tuple[int, Reply]]:
        is_rating = next(iter(piece.requests.values())).options
        return self._rate(piece) if is_rating else self._write(piece.requests)

    def _rate(self, piece: _Piece) -> Iterator[tuple[int, Reply]]:
        from cdqi.models.local.network import load_network
        from cdqi.models.local.readout import answer_siblings, pose, read_preamble

        network = load_network(self.checkpoint.folder, self.int8)
        questions = [pose(self.checkpoint, request) for request in piece.requests.values()]
        answers = answer_siblings(network, questions, read_preamble(network, piece.preamble))
        for at, question, (chances, reused) in zip(piece.requests, questions, answers, strict=True):
            usage = Usage(input_tokens=len(question.tokens), cache_read_tokens=reused)
            broken = not all(0 <= p <= 1 for p in chances.values())
            failure = "the model's probabilities are not numbers" if broken else None
            yield at, self._reply({"probabilities": chances}, failure, usage)

    def _write(self, requests: Mapping[int, Request]) -> Iterator[tuple[int, Reply]]:
        import torch

        from cdqi.models.local.network import load_network
        from cdqi.models.local.writing import Writer

        batch = list(requests.values())
        prompts = [self.checkpoint.encode(self.checkpoint.chat(request)) for request in batch]
        network = load_network(self.checkpoint.folder, self.int8)
        with torch.inference_mode():
            writer = Writer(network, self.checkpoint, prompts, [r.repeat for r in batch])
            answers = writer.fill(batch[0].schema)
        for row, at in enumerate(requests):
            usage = Usage(input_tokens=len(prompts[row]), output_tokens=writer.written[row])
            yield at, self._reply(answers[row], None, usage)

    def _reply(self, answer: Mapping[str, Any], failure: str | None, usage: Usage) -> Reply:
        reported = f"weights {self.checkpoint.fingerprint}{'-int8' * self.int8}"
        return Reply(None if failure else answer, failure, reported, usage, cost=0.0)


def _answer_on_worker(
    name: str, weights: str, int8: bool, piece: _Piece
) -> list[tuple[int, Reply]]:
    with _one_at_a_time:
        return list(_model_on_worker(name, weights, int8)._answer(piece))


@lru_cache(maxsize=8)
def _model_on_worker(name: str, weights: str, int8: bool) -> LocalModel:
    model = LocalModel(ModelSpec("local", name), int8=int8)
    if model.checkpoint.fingerprint != weights:
        raise InputError(
            f"A worker has other weights for {model.spec} than this machine has. Let all of them "
            "share one folder or one HF_HOME."
        )
    return model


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
