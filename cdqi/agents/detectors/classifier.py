"""Any Hugging Face text classifier as the detector."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cdqi.agents.detectors import wiba
from cdqi.agents.detectors.fast import FastDetector
from cdqi.agents.detectors.hub_model import HubModel
from cdqi.agents.detectors.interface import Confidences, Description, Jobs, Window, unreadable
from cdqi.errors import InputError
from cdqi.models.embeddings import windows as fitting_parts

_NO_ARGUMENT = re.compile(r"(no|non|not|not an?)[ _-]?arg(ument(ative)?)?", re.I)
_CARD_HEADER = re.compile(r"\s*---\n(.*?)\n---", re.S)


class ClassifierDetector:
    learns_from_corpus = False

    def __init__(
        self, name: str, label: str | None = None, describer: wiba.WibaDescriber | None = None
    ) -> None:
        self._is_wiba = wiba.is_detector(name)
        self._model = HubModel(name, 2 if self._is_wiba else None)
        self._describer = describer
        self._columns = _argument_columns(self._model, label)
        if describer:
            describer.check()

    @property
    def identity(self) -> object:
        return {
            "detector": "classifier",
            "model": [self._model.identity, self._columns],
            "describer": (self._describer or FastDetector()).identity,
        }

    def requests(self, windows: Sequence[Window], language: str) -> Jobs:
        if self._languages and self._languages.isdisjoint({language, "multilingual"}):
            raise unreadable(f"hf:{self._model.name}", sorted(self._languages), language)
        return {}

    def confidence(self, windows: Sequence[Window], language: str) -> Confidences:
        """A window too long for the model is read in parts, and the most confident one counts."""
        self.requests(windows, language)
        if not windows:
            return np.empty(0)

        def count(text: str) -> int:
            return self._model.count_tokens(self._prompt(text))

        parts = [fitting_parts(window.text, count, self._model.room) for window in windows]
        chances = self._model.classify([self._prompt(text) for own in parts for text, _ in own])
        starts = np.cumsum([0, *map(len, parts[:-1])])
        return np.maximum.reduceat(chances[:, self._columns].sum(axis=1).clip(0, 1), starts)

    def description_requests(self, arguments: Sequence[Window], language: str) -> Jobs:
        return self.requests(arguments, language)

    def describe(self, arguments: Sequence[Window], language: str) -> list[Description]:
        self.requests(arguments, language)
        if language != "en":
            return [Description(None, None)] * len(arguments)
        if self._describer:
            return self._describer.describe([each.text for each in arguments])
        return FastDetector().describe(arguments, language)

    def _prompt(self, text: str) -> str:
        return wiba.detection_prompt(self._model, text) if self._is_wiba else text

    @cached_property
    def _languages(self) -> frozenset[str]:
        """Those that its card declares, if any."""
        from yaml import BaseLoader, YAMLError, load

        header = _CARD_HEADER.match(self._model.card)
        # BaseLoader makes only text, so that Norwegian's "no" stays a language.
        try:
            declared = dict(load(header[1] if header else "", BaseLoader) or {}).get("language", [])
        except (YAMLError, ValueError) as error:
            raise self._model.unusable("the header of its README.md is not valid YAML") from error
        named = declared.split() if isinstance(declared, str) else declared
        return frozenset(["en"] if self._is_wiba else (e.partition("-")[0].lower() for e in named))


def _argument_columns(model: HubModel, label: str | None) -> list[int]:
    labels = model.labels
    others = [at for at, each in enumerate(labels) if not _NO_ARGUMENT.fullmatch(each)]
    if label in labels:
        return [labels.index(label)]
    if label is None and labels == ["LABEL_0", "LABEL_1"]:
        return [1]
    if label is None and 0 < len(others) < len(labels):
        return others
    raise InputError(
        f"The labels of hf:{model.name} are {', '.join(labels)}. Name the one that means an "
        f"argument, as in hf:{model.name}#{labels[-1]}."
    )
