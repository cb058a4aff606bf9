"""What the proxy judge said of each discussion, and how a judge was chosen."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from cdqi.workflows.frames import frame

if TYPE_CHECKING:
    from pandas import DataFrame

PROXY = "proxy"  # the kinds in `study.results`; a proxy is named after its judge
JUDGE_CHOICE = "judge-choice"


@dataclass(frozen=True)
class DiscussionProxy:
    windows: int
    rated: int  # fewer than `windows` where they were sampled, or some failed
    good: int
    failed: int
    interval: tuple[float, float] | None  # 95%, for the mean of all its windows
    probability: float | None = None  # an in-process judge's mean probability of a 1


@dataclass(frozen=True)
class Proxy:
    judge: str
    means: dict[str, float | None]  # by transcript; None with under three turns, or none rated
    discussions: dict[str, DiscussionProxy] = field(default_factory=dict)
    reported_models: tuple[str, ...] = ()
    precision: float | None = None
    instrument: str = ""  # a digest of the judge's settings and prompt
    failures: dict[str, int] = field(default_factory=dict)  # by cause, in the last run
    transcripts: tuple[str, ...] = ()  # a study keeps those that a result lists, text unchanged

    def to_frame(self) -> DataFrame:
        """A row for each discussion."""
        return frame(
            {"transcript": id_, "proxy": self.means[id_]} | asdict(each)
            for id_, each in self.discussions.items()
        )


@dataclass(frozen=True)
class Candidate:
    model: str
    macro_f1: float  # the mean over folds
    folds: list[float]
    failed: int  # each counts as a wrong answer


@dataclass(frozen=True)
class HeldOutTest:
    windows: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    macro_f1: float
    majority_macro_f1: float  # of always giving the commoner label
    failed: int


@dataclass(frozen=True)
class JudgeChoice:
    judge: str
    candidates: list[Candidate]  # the best first
    test: HeldOutTest  # of the chosen judge alone
    coders: tuple[str, ...]
    coders_alpha: float | None  # None unless two coders labelled the same windows
    windows: int  # on which the coders agree
    good: int
    disputed: int  # left out
    seed: int
    summary: list[str]

    def to_frame(self) -> DataFrame:
        """A row for each candidate."""
        return frame(map(asdict, self.candidates))
