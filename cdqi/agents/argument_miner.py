"""From what was said to the windows that a detector reads, and from its answers to arguments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from cdqi.agents.detectors.cues import looks_english
from cdqi.agents.detectors.interface import Window
from cdqi.tools.dalism.windows import choose_arguments, window_spans
from cdqi.transcripts.sentences import sentences
from cdqi.transcripts.values import Transcript


@dataclass(frozen=True, slots=True)
class PlacedWindow:
    window: Window
    turn: int
    start: int  # characters into the turn's text
    end: int
    span: range  # its sentences, counted through all turns


def place_windows(texts: Iterable[str], language: str) -> list[PlacedWindow]:
    """The windows of each turn's text. None crosses from one turn to the next."""
    placed, before = [], 0
    for turn, text in enumerate(texts):
        found = list(_worded_sentences(text, language))
        for span in window_spans(len(found)):
            own = found[span.start : span.stop]
            window = Window(tuple(" ".join(text[start:end].split()) for start, end in own))
            counted = range(before + span.start, before + span.stop)
            placed.append(PlacedWindow(window, turn, own[0][0], own[-1][1], counted))
        before += len(found)
    return placed


def reading_language(transcript: Transcript) -> str:
    """Its own or, if that could not be identified and its words look so, English."""
    if transcript.language != "und":
        return transcript.language
    return "en" if looks_english(" ".join(turn.text for turn in transcript.turns)) else "und"


def transcript_windows(transcript: Transcript) -> list[PlacedWindow]:
    return place_windows((turn.text for turn in transcript.turns), reading_language(transcript))


def bare(placed: Iterable[PlacedWindow]) -> list[Window]:
    return [each.window for each in placed]


def arguments_among(
    placed: Sequence[PlacedWindow], confidences: Iterable[float]
) -> list[tuple[PlacedWindow, float]]:
    values = list(map(float, confidences))
    return [(placed[at], values[at]) for at in choose_arguments([p.span for p in placed], values)]


def _worded_sentences(text: str, language: str) -> Iterable[tuple[int, int]]:
    """Where each starts and ends. Stray punctuation is no sentence."""
    pieces = sentences(text, language)
    for piece, end in zip(pieces, accumulate(map(len, pieces)), strict=True):
        if any(map(str.isalnum, piece)):
            yield end - len(piece.lstrip()), end - len(piece) + len(piece.rstrip())
