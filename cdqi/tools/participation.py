"""Who speaks how much: the statistics of one discussion, and of many."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median, stdev

from cdqi.text import count_words
from cdqi.transcripts.values import UNNAMED, Turn

FIGURES = ("turns", "speakers", "words", "median_turn", "chair_share", "top_share", "gini")
FEWEST_FOR_EVENNESS = 5  # speakers; any two people who take turns would win otherwise

_MOST_UNNAMED = 0.1  # of the words; beyond it, nobody can tell who spoke how much
_CHAIRS = {"chair", "chairman", "chairwoman", "chairperson", "acting chair", "moderator"}


@dataclass(frozen=True)
class Participation:
    """An interjection is a turn and has words, but does not make anyone a speaker."""

    turns: int
    speakers: int
    words: int
    median_turn: float  # words
    chair_share: float | None  # of all words; None where no turn is the chair's
    top_share: float | None  # the busiest speaker's; None where speakers go unnamed
    gini: float | None  # of words by speaker; None also with fewer than two speakers
    cut_off: int  # turns


@dataclass(frozen=True)
class Spread:
    """Of one figure, over the discussions that have it."""

    discussions: int
    mean: float
    sd: float | None  # None for one discussion
    minimum: float
    median: float
    maximum: float


@dataclass(frozen=True)
class Notable:
    distinction: str
    id: str


def turn_lengths(turns: Iterable[Turn]) -> list[int]:
    return [count_words(turn.text) for turn in turns]


def participation(turns: Sequence[Turn], lengths: Sequence[int] | None = None) -> Participation:
    """`lengths` saves counting the words again."""
    lengths = turn_lengths(turns) if lengths is None else lengths
    spoken: Counter[str] = Counter()
    chaired = []
    for turn, length in zip(turns, lengths, strict=True):
        if turn.role != "interjection":
            spoken[turn.speaker] += length
        if is_chair(turn.role):
            chaired.append(length)
    words = sum(lengths)
    unnamed = sum(said for speaker, said in spoken.items() if speaker.startswith(UNNAMED))
    named = [said for speaker, said in spoken.items() if not speaker.startswith(UNNAMED)]
    if unnamed > _MOST_UNNAMED * words:
        named = []
    return Participation(
        turns=len(turns),
        speakers=len(spoken),
        words=words,
        median_turn=float(median(lengths or [0])),
        chair_share=sum(chaired) / words if chaired and words else None,
        top_share=max(named) / words if named and words else None,
        gini=gini(named),
        cut_off=sum(turn.cut_off for turn in turns),
    )


def is_chair(role: str | None) -> bool:
    return role in _CHAIRS


def gini(amounts: Sequence[int]) -> float | None:
    """0 when all are equal, and 1 − 1/n when one has everything."""
    count, total = len(amounts), sum(amounts)
    if count < 2 or not total:
        return None
    ranked = enumerate(sorted(amounts), 1)
    return sum((2 * rank - count - 1) * amount for rank, amount in ranked) / (count * total)


def spreads(discussions: Sequence[Participation]) -> dict[str, Spread | None]:
    def spread(figure: str) -> Spread | None:
        values = [v for each in discussions if (v := getattr(each, figure)) is not None]
        if not values:
            return None
        sd = stdev(values) if len(values) > 1 else None
        return Spread(len(values), fmean(values), sd, min(values), median(values), max(values))

    return {figure: spread(figure) for figure in FIGURES}


def pooled_median(frequencies: Mapping[int, int]) -> float | None:
    """The median of values that are given with how often each occurs."""
    total, passed, middle = sum(frequencies.values()), 0, []
    for value, count in sorted(frequencies.items()):
        middle += [value for at in ((total - 1) // 2, total // 2) if passed <= at < passed + count]
        passed += count
    return fmean(middle) if middle else None


def notable(discussions: Mapping[str, Participation]) -> list[Notable]:
    """The extremes of length, dominance and inclusion. A tie goes to the first."""
    if len(discussions) < 2:
        return []
    sizes = sorted(each.speakers for each in discussions.values())
    large = max(sizes[len(sizes) * 3 // 4], FEWEST_FOR_EVENNESS)

    def evenness(each: Participation, fewest: int) -> float | None:
        return -each.gini if each.gini is not None and each.speakers >= fewest else None

    contests: dict[str, Callable[[Participation], float | None]] = {
        "longest": lambda each: each.words,
        "most turns": lambda each: each.turns,
        "most chair-dominated": lambda each: each.chair_share,
        "most even": lambda each: evenness(each, FEWEST_FOR_EVENNESS),
        "most even of the large": lambda each: evenness(each, large),
    }
    found = []
    for distinction, merit in contests.items():
        merits = {id_: m for id_, each in discussions.items() if (m := merit(each)) is not None}
        if merits:
            found.append(Notable(distinction, max(merits, key=merits.__getitem__)))
    return found
