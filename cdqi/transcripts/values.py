"""Turns, transcripts and segments."""

from dataclasses import dataclass, field

UNNAMED = "Unnamed speaker"

_CUT_OFF_MARKS = ("--", "- -", "– –", "––", "—", "–", " -")


def ends_cut_off(text: str) -> bool:
    """Whether the text ends in the dashes with which stenographers mark unfinished speech."""
    return text.rstrip(' \n."”').endswith(_CUT_OFF_MARKS)


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str
    text: str
    role: str | None = None
    party: str | None = None
    cut_off: bool = False
    # Whatever else is known: `majority` ("majority" or "minority"), `state`, `gender`, `time`…
    details: dict[str, str] = field(default_factory=dict, hash=False)

    @property
    def fields(self) -> dict[str, str]:
        """All that is known of the speaker, by the names that results can be grouped by."""
        named = {"speaker": self.speaker, "role": self.role, "party": self.party}
        return self.details | {name: value for name, value in named.items() if value}


@dataclass(frozen=True, slots=True)
class Transcript:
    id: str
    turns: tuple[Turn, ...]
    format: str
    language: str  # ISO 639-1, or "und" when it cannot be told
    source: str = ""  # the file's name, without its folder
    metadata: dict[str, str] = field(default_factory=dict)
    left_out: float = 0.0  # share of the file's words that are in no turn
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Segment:
    """The unit that raters score: whole turns, and at most one part of an over-long turn."""

    transcript_id: str
    index: int
    first_turn: int  # zero-based
    last_turn: int  # inclusive
    text: str  # exactly what a rater reads, speaker labels included
    words: int  # spoken words, without the labels
    part: tuple[int, int] | None = None  # (2, 3) is the second of a split turn's three parts

    @property
    def id(self) -> str:
        return f"{self.transcript_id}#{self.index}"
