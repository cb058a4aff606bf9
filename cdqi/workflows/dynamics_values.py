"""What argument dynamics finds in one discussion, and the choices that it is found by."""

from dataclasses import dataclass, field
from typing import get_args

from cdqi.errors import InputError
from cdqi.tools.dalism.clusters import COMMUNITY_SIMILARITY, SMALLEST_NARRATIVE, Clustering
from cdqi.tools.dalism.evolution import Evolution
from cdqi.tools.dalism.measures import Measures, Weights
from cdqi.tools.dalism.witnesses import WitnessSimilarity

READ_AS_ENGLISH = "The language could not be identified. The words look English, and were read so."
UNNAMED_AS_ONE = "Some arguments have no named speaker, and all of those count as one debater's."
UNREAD = (
    "they are in another language, which this detector cannot read. "
    "Use --detector cascade:MODEL with a chat model that reads it."
)


@dataclass(frozen=True)
class DynamicsMethod:
    detector: str = "fast"
    detect_only: bool = False
    embedder: str | None = None  # None: by each transcript's language
    clustering: Clustering = "hdbscan"
    smallest_narrative: int = SMALLEST_NARRATIVE
    similarity: float = COMMUNITY_SIMILARITY  # above which two arguments are in one community
    weights: Weights = field(default_factory=Weights)
    summariser: str | None = None  # None: summaries are quotations

    def __post_init__(self) -> None:
        if self.clustering not in get_args(Clustering):
            raise InputError(
                f"--clustering cannot be {self.clustering!r}. Use hdbscan or communities."
            )
        if self.smallest_narrative < 2:
            raise InputError(
                f"--smallest-narrative cannot be {self.smallest_narrative}. Use 2 or more."
            )
        if not 0 < self.similarity < 1:
            raise InputError(f"--similarity cannot be {self.similarity}. Keep it between 0 and 1.")
        alpha, beta = self.weights.structure, self.weights.participation
        if not (0 <= alpha <= 1 and 0 <= beta <= 1 and alpha + beta):
            raise InputError(
                f"--alpha and --beta cannot be {alpha:g} and {beta:g}. Give each a weight from "
                "0 to 1, and at least one a weight above 0."
            )


@dataclass(frozen=True)
class Argument:
    position: int  # among the discussion's arguments, from 0
    turn: int  # from 0
    start: int  # it is `turn.text[start:end]`, but for white space
    end: int
    speaker: str
    party: str | None
    role: str | None
    majority: str | None
    state: str | None
    text: str
    confidence: float
    topic: str | None = None
    stance: str | None = None  # for, against or none, towards the topic
    narrative: int | None = None  # its `number`; None for an outlier
    key_point: str | None = None


@dataclass(frozen=True)
class Narrative:
    number: int  # from 1, in the order first raised
    summary: str
    arguments: list[int]  # their positions
    raised_by: str
    first_turn: int
    taken_up_by: list[str]  # the other speakers, in the order that they joined it


@dataclass(frozen=True)
class Speaker:
    speaker: str
    party: str | None
    role: str | None
    measures: Measures
    raised: int  # narratives
    took_up: int


@dataclass(frozen=True)
class Discussion:
    """After `--detect-only`, all that follows `arguments` is empty."""

    id: str
    language: str
    statements: int
    windows: int
    failed_windows: int  # with more than one in twenty, nothing is measured
    arguments: list[Argument]
    embedder: str | None = None
    measures: Measures | None = None
    by_clustering: dict[Clustering, Measures] = field(default_factory=dict)
    narratives: list[Narrative] = field(default_factory=list)
    speakers: list[Speaker] = field(default_factory=list)  # in the order that they first spoke
    evolution: Evolution | None = None
    witness_similarity: list[WitnessSimilarity] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # what the next run will ask for again
    notes: list[str] = field(default_factory=list)  # what another run would not change
