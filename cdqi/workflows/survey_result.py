"""What `cdqi corpus` finds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cdqi.tools.participation import Notable, Participation, Spread
from cdqi.workflows.frames import frame

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Step:
    description: str
    transcripts: int  # left after it


@dataclass(frozen=True)
class Stratum:
    group: dict[str, str | None]
    transcripts: int  # before any sample is drawn
    chosen: int


@dataclass(frozen=True)
class Discussion(Participation):
    id: str
    fields: dict[str, str]
    mentions: dict[str, int] | None  # by keyword; None where none was asked for


@dataclass(frozen=True)
class CorpusResult:
    """The figures are of the transcripts that are left after the last step."""

    steps: list[Step]
    turns: int
    words: int
    median_turn: float | None  # over all turns; None where no transcript is left
    figures: dict[str, Spread | None]  # None where no transcript has that figure
    notable: list[Notable]
    strata: list[Stratum]
    transcripts: list[Discussion]
    fields: list[str]
    selections: dict[str, int]  # the sizes of those saved earlier
    notes: list[str]
    saved: str | None = None

    def to_frame(self) -> DataFrame:
        """A row for each transcript: its fields, its figures and its mentions of the keywords."""
        rows = []
        for each in self.transcripts:
            figures = {n: v for n, v in vars(each).items() if n not in ("id", "fields", "mentions")}
            mentions = {} if each.mentions is None else {"mentions": sum(each.mentions.values())}
            rows.append({"transcript": each.id, **each.fields, **figures, **mentions})
        return frame(rows)
