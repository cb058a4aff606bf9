"""The sliding three-turn windows that the proxy is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cdqi.text import WORD
from cdqi.transcripts.segments import segment
from cdqi.transcripts.values import Transcript, Turn

TURNS = 3
CONTEXT_TURNS = 2  # on each side
# So that a window fits a context of 4,096 tokens, a longer turn loses its middle.
TURN_WORDS, CONTEXT_WORDS = 600, 60
_FIELDS = ("title", "committee", "date")
_FIELD_WORDS = 40


@dataclass(frozen=True)
class Window:
    """All that a judge or a person is shown."""

    meeting: str
    before: str
    exchange: str
    after: str


def window_count(transcript: Transcript) -> int:
    return max(len(transcript.turns) - TURNS + 1, 0)


def window_at(transcript: Transcript, start: int) -> Window:
    """`start` is its first turn, from 0."""

    def spoken(turns: Sequence[Turn], most: int) -> str:
        short = tuple(replace(turn, text=_shortened(turn.text, most)) for turn in turns)
        whole = segment(replace(transcript, turns=short), (most + 1) * TURNS)
        return "\n\n".join(each.text for each in whole)

    turns, stop = transcript.turns, start + TURNS
    known = {name: transcript.metadata.get(name) for name in _FIELDS}
    return Window(
        "\n".join(f"{k}: {_shortened(v, _FIELD_WORDS)}" for k, v in known.items() if v),
        spoken(turns[max(start - CONTEXT_TURNS, 0) : start], CONTEXT_WORDS),
        spoken(turns[start:stop], TURN_WORDS),
        spoken(turns[stop : stop + CONTEXT_TURNS], CONTEXT_WORDS),
    )


def _shortened(text: str, most: int) -> str:
    words = list(WORD.finditer(text))
    if len(words) <= most:
        return text
    return f"{text[: words[most // 2 - 1].end()]} […] {text[words[-(most // 2)].start() :]}"
