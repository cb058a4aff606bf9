"""The default detector: three small linear models on English words. It needs no download."""

import csv
import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import fsum, tanh

import numpy as np

from cdqi.agents.detectors.cues import WORD, WORD_LISTS, Features, argument_features, is_foreign
from cdqi.agents.detectors.interface import (
    Confidences,
    Description,
    Jobs,
    Stance,
    Window,
    unreadable,
)
from cdqi.agents.detectors.key_phrases import stance_features, topic_candidates
from cdqi.digests import digest

_SURE_OF_STANCE = 0.65
_VERSION = 2  # raise it when a change of code changes answers, which studies keep


class FastDetector:
    learns_from_corpus = False

    @property
    def identity(self) -> object:
        return {"detector": "fast", "model": digest([_weights(), WORD_LISTS, _VERSION])}

    def requests(self, windows: Sequence[Window], language: str) -> Jobs:
        _require_english(language)
        return {}

    def description_requests(self, arguments: Sequence[Window], language: str) -> Jobs:
        return self.requests(arguments, language)

    def confidence(self, windows: Sequence[Window], language: str) -> Confidences:
        """A window in another language, inside an English transcript, is left unjudged."""
        _require_english(language)
        return np.array(
            [
                np.nan
                if is_foreign(w.text)
                else _chance("argument", argument_features(w.sentences))
                for w in windows
            ]
        )

    def describe(self, arguments: Sequence[Window], language: str) -> list[Description]:
        _require_english(language)
        topics = [self.topic(each.text) for each in arguments]
        return [
            Description(topic, self.stance(each.text, topic) if topic else None)
            for each, topic in zip(arguments, topics, strict=True)
        ]

    def topic(self, text: str) -> str | None:
        """A phrase of the text itself, so a topic that is only implied is missed."""
        ranked = topic_candidates(text)
        return max(ranked, key=lambda each: _chance("topic", each[1]))[0] if ranked else None

    def stance(self, text: str, topic: str) -> Stance | None:
        support = self.support(text, topic)
        if max(support, 1 - support) < _SURE_OF_STANCE:
            return None
        return "for" if support > 0.5 else "against"

    def support(self, text: str, topic: str) -> float:
        """The probability that an argument is for the topic rather than against it."""
        return _chance("stance", stance_features(text, topic))


@cache
def _weights() -> dict[str, Features]:
    """Written by training/train_detector.py."""
    folder = files(__package__)
    weights: dict[str, Features] = json.loads(folder.joinpath("weights.json").read_bytes())
    with folder.joinpath("word_weights.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            for model in ("argument", "stance"):
                weights[model][WORD + row["word"]] = int(row[model]) / 100
    return weights


def _chance(model: str, features: Features) -> float:
    weights = _weights()[model]
    odds = weights["intercept"] + fsum(weights.get(k, 0) * v for k, v in features.items())
    return (1 + tanh(odds / 2)) / 2


def _require_english(language: str) -> None:
    if language != "en":
        raise unreadable("The fast detector", ["en"], language)
