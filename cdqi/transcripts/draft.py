"""A discussion while a reader assembles it. Each word joins a turn or counts as left out."""

from dataclasses import dataclass, field

from cdqi.text import count_words
from cdqi.transcripts.values import Turn, ends_cut_off

USUAL_LEFT_OUT = 0.3  # leaving out a larger share of the words earns a warning


@dataclass(frozen=True, slots=True)
class Speaker:
    name: str
    role: str | None = None
    party: str | None = None
    details: dict[str, str] = field(default_factory=dict, hash=False)  # as in `Turn.details`


@dataclass
class Draft:
    discussion: str = ""  # its id, in a file that holds several
    metadata: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    _turns: list[tuple[Speaker, list[str]]] = field(default_factory=list)
    _is_speaking: bool = False
    _kept: int = 0
    _skipped: int = 0

    def start_turn(self, speaker: Speaker, text: str = "") -> None:
        self._turns.append((speaker, []))
        self._is_speaking = True
        self._kept += count_words(speaker.name)
        self.add(text)

    def end_turn(self) -> None:
        """What follows is nobody's speech, until the next turn starts."""
        self._is_speaking = False

    def add(self, text: str) -> None:
        if not self._is_speaking:
            self.skip(text)
        elif text:
            self._turns[-1][1].append(text)
            self._kept += count_words(text)

    def skip(self, text: str) -> None:
        self._skipped += count_words(text)

    @property
    def is_speaking(self) -> bool:
        return self._is_speaking

    @property
    def has_turns(self) -> bool:
        return any(said for _, said in self._turns)

    @property
    def awaits_speech(self) -> bool:
        return self._is_speaking and not self._turns[-1][1]

    @property
    def left_out(self) -> float:
        return self._skipped / max(1, self._skipped + self._kept)

    @property
    def skipped_words(self) -> int:
        return self._skipped

    def turns(self) -> tuple[Turn, ...]:
        return tuple(
            Turn(
                who.name, "\n".join(said), who.role, who.party, ends_cut_off(said[-1]), who.details
            )
            for who, said in self._turns
            if said
        )
