"""The conventions of WIBA's models (Irani et al. 2024), as their model cards give them."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import PurePath
from string import punctuation

from cdqi.agents.detectors.hub_model import HubModel
from cdqi.agents.detectors.interface import Description, Stance
from cdqi.models.embeddings import windows

DETECTION = "armaniii/llama-3-8b-argument-detection"
TOPIC = "armaniii/llama-3-8b-claim-topic-extraction"
STANCE = "armaniii/llama-stance-classification"

_DETECTORS = (PurePath(DETECTION).name, "mistral-argument-classification")
_STANCES: tuple[Stance, ...] = ("none", "for", "against")
_SYSTEM_PROMPT = re.compile(r'SYSTEM_PROMPT = """(.+?)"""', re.S)
_END_OF_TURN = "<|eot_id|>"
_TOPIC_TOKENS = 8
_CONTROL_MARK = re.compile(r"(<(?=[|/<]|s>)|\[(?=/?INST\]))")


def is_detector(name: str) -> bool:
    """By the last part of the name, so that a copy in a folder counts too."""
    return PurePath(name).name.lower() in _DETECTORS


def detection_prompt(model: HubModel, text: str) -> str:
    stop = "" if text.endswith(tuple(punctuation)) else "."
    return _instruction(_system_prompt(model, DETECTION), f"Text: '{_plain(text)}{stop}'")


class WibaDescriber:
    def __init__(self, topic: str, stance: str) -> None:
        self._topic, self._stance = HubModel(topic), HubModel(stance, len(_STANCES))

    @property
    def identity(self) -> object:
        return [self._topic.identity, self._stance.identity]

    def check(self) -> None:
        """Fail now, rather than after every window has been read."""
        _system_prompt(self._topic, TOPIC)
        _system_prompt(self._stance, STANCE)

    def describe(self, texts: Sequence[str]) -> list[Description]:
        return [self._described(_plain(text)) for text in texts]

    def _described(self, text: str) -> Description:
        system = _system_prompt(self._stance, STANCE)
        room = (self._stance.room - self._stance.count_tokens(system)) // 2
        text = windows(text, self._stance.count_tokens, room)[0][0]
        turns = {"system": _system_prompt(self._topic, TOPIC), "user": text, "assistant": ""}
        prompt = "<|begin_of_text|>" + _END_OF_TURN.join(
            f"<|start_header_id|>{role}<|end_header_id|>\n\n{said}" for role, said in turns.items()
        )
        topic = self._topic.complete(prompt, _TOPIC_TOKENS, _END_OF_TURN)
        if topic.lower().rstrip(".") in ("", "no topic"):
            return Description(None, None)
        [chances] = self._stance.classify(
            [_instruction(system, f"Target: '{topic}' Text: '{text}'")]
        )
        return Description(topic, _STANCES[chances.argmax()] if chances.sum() > 0 else None)


def _instruction(system: str, user: str) -> str:
    return f"[INST] <<SYS>>\n{system}\n<</SYS>>\n\n{user} [/INST] "


def _plain(text: str) -> str:
    """A transcript cannot end the user's turn."""
    return _CONTROL_MARK.sub(r"\1 ", text)


@cache
def _original_card(name: str) -> str:
    return HubModel(name).card


def _system_prompt(model: HubModel, original: str) -> str:
    """The prompt that it was trained with, from its card or else that of WIBA's own model."""
    found = _SYSTEM_PROMPT.search(model.card) or _SYSTEM_PROMPT.search(_original_card(original))
    if not found:
        raise model.unusable("its model card, README.md, does not give its SYSTEM_PROMPT")
    return found[1]
