"""The one interface behind which every argument detector stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from cdqi.errors import InputError
from cdqi.languages import language_name
from cdqi.models.interface import Model, Request

Stance = Literal["for", "against", "none"]
Confidences = NDArray[np.float64]
Jobs = Mapping[Model, Sequence[Request]]


@dataclass(frozen=True)
class Window:
    """Up to three consecutive sentences of one turn."""

    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.sentences).split())


@dataclass(frozen=True)
class Description:
    """What an argument is about, and its stance towards that. None: the detector cannot tell."""

    topic: str | None
    stance: Stance | None


class Detector(Protocol):
    """An argument is a claim with at least one premise. `language` is an ISO 639-1 code or "und".

    Every method raises `InputError` for a language that the detector cannot read.
    """

    @property
    def identity(self) -> object:
        """A JSON value: all about the detector that can change an answer."""

    @property
    def learns_from_corpus(self) -> bool:
        """Whether a window's confidence depends on the windows given with it.

        If so, give it all windows of a language at once, and keep no answer for another corpus.
        """

    def requests(self, windows: Sequence[Window], language: str) -> Jobs:
        """What `confidence` will ask of chat models, for the estimate. Nothing is asked."""

    def confidence(self, windows: Sequence[Window], language: str) -> Confidences:
        """For each window, from 0 to 1, that it is an argument; NaN where a judgment failed."""

    def description_requests(self, arguments: Sequence[Window], language: str) -> Jobs:
        """What `describe` will ask of chat models, for the estimate. Nothing is asked."""

    def describe(self, arguments: Sequence[Window], language: str) -> list[Description]:
        """The topic and stance of each argument."""


def unreadable(detector: str, known: Sequence[str], language: str) -> InputError:
    return InputError(
        f"{detector} reads only {', '.join(map(language_name, known))}, and this text is in "
        f"{language_name(language)}. Use --detector cascade:MODEL with a chat model that reads it: "
        "the model labels a sample, and a small classifier learns the rest."
    )
