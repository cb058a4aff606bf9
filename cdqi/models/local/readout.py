"""Answers read from next-token probabilities, with no decoding."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any
from weakref import WeakKeyDictionary

import torch

from cdqi.errors import InputError
from cdqi.models.interface import Request
from cdqi.models.local.checkpoint import Checkpoint

_READ_AT_ONCE = 512  # tokens; bounds the memory that a long segment takes


@dataclass(frozen=True)
class Question:
    """A prompt and, for each option, where it leaves the prompt's tokens and by which token."""

    tokens: list[int]
    exits: dict[str, tuple[int, int]]

    @property
    def fork(self) -> int:
        return min(position for position, _ in self.exits.values())


def shared_length(rows: Sequence[Sequence[int]]) -> int:
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, zip(*rows, strict=False)))


def pose(checkpoint: Checkpoint, request: Request) -> Question:
    # Tokenizers split " 2" into a space and a digit but keep " null" whole, so options can
    # part from one another at different positions.
    chat, opening = checkpoint.encode(checkpoint.chat(request)), request.opening
    spelled = {option: checkpoint.encode(opening + option) for option in request.options}
    first, second = list(spelled.values())[:2]
    stem = first[: shared_length([first, second])]
    exits = {}
    for option, tokens in spelled.items():
        position = shared_length([stem, tokens])
        if position < len(tokens):
            exits[option] = (len(chat) + position, tokens[position])
    if len(set(exits.values())) < len(spelled):
        raise InputError(
            f"local:{checkpoint.name} cannot tell the levels {', '.join(spelled)} apart by their "
            "first token. Number the levels with single digits."
        )
    return Question(chat + stem, exits)


def read_prefix(network: Any, tokens: Sequence[int], cache: Any = None) -> Any:
    """The key-value cache after reading these tokens; None when there are none."""
    for start in range(0, len(tokens), _READ_AT_ONCE):
        chunk = torch.tensor([tokens[start : start + _READ_AT_ONCE]], device=network.device)
        output = network(chunk, cache=cache, use_cache=True, logits_to_keep=1)
        cache = output.cache
    return cache


@dataclass(frozen=True)
class Preamble:
    """The tokens with which prompts about different texts all begin, already read."""

    tokens: Sequence[int] = ()
    cache: Any = None


_preambles: WeakKeyDictionary[Any, Preamble] = WeakKeyDictionary()  # each network's latest


def common_preamble(questions: Sequence[Question]) -> tuple[int, ...]:
    return tuple(questions[0].tokens[: _shared_before_fork(questions)])


@torch.inference_mode()
def read_preamble(network: Any, tokens: tuple[int, ...]) -> Preamble:
    if _preambles.setdefault(network, Preamble()).tokens != tokens:
        _preambles[network] = Preamble(tokens, read_prefix(network, tokens))
    return _preambles[network]


def _shared_before_fork(questions: Sequence[Question]) -> int:
    return shared_length([question.tokens[: question.fork - 1] for question in questions])


@torch.inference_mode()
def answer_siblings(
    network: Any, questions: Sequence[Question], preamble: Preamble
) -> Iterator[tuple[dict[str, float], int]]:
    """Each question's probabilities and the tokens it reused; what they share is read once."""
    shared = _shared_before_fork(questions)
    if shared_length([preamble.tokens, questions[0].tokens[:shared]]) < len(preamble.tokens):
        preamble = Preamble()
    known = len(preamble.tokens)
    if len(questions) == 1 and shared < _READ_AT_ONCE:
        shared = known
    cache = read_prefix(network, questions[0].tokens[known:shared], copy.deepcopy(preamble.cache))
    for number, question in enumerate(questions):
        before_fork = question.fork - 1
        logits = network(
            torch.tensor([question.tokens[shared:]], device=network.device),
            cache=copy.deepcopy(cache),
            logits_to_keep=len(question.tokens) - before_fork,
        ).logits[0]
        log_p = logits.float().log_softmax(-1).cpu()
        scores = [
            log_p[position - 1 - before_fork, token]
            + sum(
                log_p[at - 1 - before_fork, question.tokens[at]]
                for at in range(before_fork + 1, position)
            )
            for position, token in question.exits.values()
        ]
        probabilities = torch.stack(scores).softmax(0).tolist()
        yield dict(zip(question.exits, probabilities, strict=True)), shared if number else known
