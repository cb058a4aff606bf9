"""A chat model as the detector: one request for each window, and one for each argument."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from cdqi.agents.asker import Asker
from cdqi.agents.detectors.interface import (
    Confidences,
    Description,
    Jobs,
    Stance,
    Window,
    unreadable,
)
from cdqi.agents.rating_requests import object_schema
from cdqi.agents.templates import render
from cdqi.digests import digest
from cdqi.models.interface import Model, Request
from cdqi.models.local.model import LocalModel

_STANCES: dict[str, Stance] = {stance: stance for stance in get_args(Stance)}
_VERDICT = object_schema(
    {"argument": {"type": "boolean"}, "certainty": {"type": "integer", "enum": [1, 2, 3, 4, 5]}}
)
_DESCRIPTION = object_schema(
    {"topic": {"type": "string"}, "stance": {"type": "string", "enum": list(_STANCES)}}
)
_DESCRIPTION_LINES = object_schema(
    {
        "topic": {"type": "string", "title": "Topic", "maxLength": 30},
        "stance": {"type": "string", "title": "Stance", "maxLength": 8},
    }
)
_ANSWER_TOKENS = 100


class ChatDetector:
    learns_from_corpus = False

    def __init__(self, model: Model, asker: Asker, lasting_name: object) -> None:
        self._model, self._asker, self._lasting_name = model, asker, lasting_name
        in_process = model.spec.provider == "local"
        system = render("detect_argument", in_process=in_process)
        self._detection = (
            Request(system, "", "", {}, opening='{"argument": ', options=("true", "false"))
            if in_process
            else Request(system, "", "", _VERDICT, answer_tokens=_ANSWER_TOKENS)
        )
        system = render("describe_argument", in_process=in_process)
        schema = _DESCRIPTION_LINES if in_process else _DESCRIPTION
        self._description = Request(system, "", "", schema, answer_tokens=_ANSWER_TOKENS)

    @property
    def identity(self) -> object:
        questions = [[each.system, each.schema] for each in (self._detection, self._description)]
        return {"detector": "chat", "model": self._lasting_name, "questions": digest(questions)}

    def requests(self, windows: Sequence[Window], language: str) -> Jobs:
        return self._jobs(self._detection, windows, language)

    def confidence(self, windows: Sequence[Window], language: str) -> Confidences:
        answers = self._answers(self.requests(windows, language), "argument detection")
        return np.array([np.nan if each is None else _confidence(each) for each in answers])

    def description_requests(self, arguments: Sequence[Window], language: str) -> Jobs:
        return self._jobs(self._description, arguments, language)

    def describe(self, arguments: Sequence[Window], language: str) -> list[Description]:
        answers = self._answers(self.description_requests(arguments, language), "topic and stance")
        return [_description(each) if each else Description(None, None) for each in answers]

    def _jobs(self, question: Request, windows: Sequence[Window], language: str) -> Jobs:
        known = self._model.languages if isinstance(self._model, LocalModel) else None
        if known and language not in (*known, "und"):
            raise unreadable(str(self._model.spec), known, language)
        excerpts = (render("excerpt", text=window.text) for window in windows)
        return {self._model: [replace(question, prefix=excerpt) for excerpt in excerpts]}

    def _answers(self, jobs: Jobs, purpose: str) -> list[Mapping[str, Any] | None]:
        return [each.reply.answer for each in self._asker.ask(jobs, purpose)[self._model]]


def _confidence(answer: Mapping[str, Any]) -> float:
    if "probabilities" in answer:
        return float(answer["probabilities"]["true"])
    return float(5 + answer["certainty"] * (1 if answer["argument"] else -1)) / 10


def _description(answer: Mapping[str, Any]) -> Description:
    topic = " ".join(answer["topic"].split()).strip('."*')
    # An in-process model writes freely, and may go on after the word.
    stance = answer["stance"].lower().partition(" ")[0].strip('.,"*…')
    return Description(topic, _STANCES.get(stance)) if topic else Description(None, None)
