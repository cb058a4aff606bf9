"""Text layouts as data: a few patterns that say where speech starts and who speaks."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from cdqi.errors import InputError
from cdqi.transcripts.documents import open_document
from cdqi.transcripts.finishing import finish
from cdqi.transcripts.readers import profiled
from cdqi.transcripts.timed_patterns import compile_pattern
from cdqi.transcripts.values import Transcript

SAMPLE_CHARACTERS = (2400, 1400, 1400, 800)  # from the start, two places between, and the end
SAMPLE_LINE_CHARACTERS = 220


class TextProfile(BaseModel):
    """How one parliament lays out its transcripts. Each pattern is a Python regular expression,
    tried on one line at a time. Lines have single spaces and no indentation."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: Literal["text"] = "text"
    name: str = Field(pattern=r"^[\w-]{1,60}$", description="A short name, such as 'dail-report'.")
    recognise: str = Field(
        min_length=1,
        description="Found near the start of every file of this layout and of no other, such as "
        "the parliament's name. It holds no date or number of one sitting.",
    )
    speaker: str = Field(
        description="Matches a speaker's label at the start of a line, with its closing colon or "
        "stop. The rest of the line is speech. It has the group (?P<name>...), and may have "
        "(?P<party>...) and (?P<role>...). Any other named group is kept with the turn.",
    )
    start: str = Field(
        "", description="Found in the line where the proceedings begin. Earlier lines are left out."
    )
    end: str = Field(
        "", description="Found in the first line after the proceedings. The rest is left out."
    )
    skip: tuple[str, ...] = Field(
        (), description="Each matches the start of a line that is not speech, such as a heading."
    )
    pause: tuple[str, ...] = Field(
        (),
        description="Each matches the start of a line from which nothing is speech until the "
        "next label, such as the first line of a list of votes.",
    )
    remove: tuple[str, ...] = Field(
        (), description="Each matches text to cut out of any line, such as (Applause) or a stamp."
    )
    chair: str = Field("", description="Found in the label of whoever chairs the sitting.")
    government: str = Field("", description="Found in the label of a minister.")
    member: str = Field("", description="Found in the label of an ordinary member.")
    date: str = Field("", description="Its first match in the file is the date of the sitting.")

    @field_validator("recognise", "start", "end", "chair", "government", "member", "date")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        compile_pattern(pattern)
        return pattern

    @field_validator("skip", "pause", "remove", mode="before")
    @classmethod
    def _one_or_many(cls, patterns: object) -> object:
        return [patterns] if isinstance(patterns, str) else patterns

    @field_validator("skip", "pause", "remove")
    @classmethod
    def _all_compile(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        # An empty pattern would match every line.
        return tuple(cls._compiles(pattern) for pattern in patterns if pattern)

    @field_validator("speaker")
    @classmethod
    def _names_the_speaker(cls, pattern: str) -> str:
        if "name" not in compile_pattern(pattern).groupindex:
            raise ValueError("it needs a group (?P<name>...) around the speaker's name")
        return pattern


def read_with_text_profile(path: Path, profile: TextProfile) -> list[Transcript]:
    """The file as the profile reads it, whether or not the profile recognises it."""
    drafts = [x for x in profiled.reader(profile).read(open_document(path)) if x.has_turns]
    if not drafts:
        raise InputError(
            f"The profile '{profile.name}' finds no speakers in {path.name}. "
            "Check its 'speaker', 'start' and 'end' patterns."
        )
    return [finish(draft, path, profile.name) for draft in drafts]


def text_sample(path: Path) -> str:
    """Lines from across the file as a profile's patterns meet them, the long ones cut short."""
    lines = [
        x.text if len(x.text) <= SAMPLE_LINE_CHARACTERS else x.text[:SAMPLE_LINE_CHARACTERS] + "…"
        for x in open_document(path).lines
    ]
    head, second, third, tail = SAMPLE_CHARACTERS
    shown: set[int] = set()
    for numbers, room in (
        (range(len(lines)), head),
        (range(len(lines) // 3, len(lines)), second),
        (range(2 * len(lines) // 3, len(lines)), third),
        (range(len(lines) - 1, -1, -1), tail),
    ):
        for number in numbers:
            if room <= 0:
                break
            if number not in shown:
                shown.add(number)
                room -= len(lines[number]) + 1
    return "\n".join(
        lines[i] if i == 0 or i - 1 in shown else f"[…]\n{lines[i]}" for i in sorted(shown)
    )
