"""The Deliberation Intensity Score and its parts. Numbers in brackets are the paper's equations."""

from dataclasses import dataclass
from math import sqrt
from typing import Self

import numpy as np

from cdqi.tools.dalism import OUTLIER, Labels, Vectors

MEASURES = (
    "narrative_diversity",
    "coherence",
    "narrative_distinctness",
    "debater_diversity",
    "argumentativeness",
    "structure",
    "participation",
    "dis",
)


@dataclass(frozen=True)
class Weights:
    structure: float = 0.5  # α
    participation: float = 0.5  # β

    @classmethod
    def completed(cls, alpha: float | None, beta: float | None) -> Self:
        """A weight that is not given is what the other leaves of 1."""
        if alpha is None:
            return cls() if beta is None else cls(_rest(beta), beta)
        return cls(alpha, _rest(alpha) if beta is None else beta)


@dataclass(frozen=True)
class Measures:
    statements: int  # turns
    arguments: int
    debaters: int  # speakers with an argument
    narratives: int
    outliers: int
    narrative_diversity: float | None = None
    coherence: float | None = None
    narrative_distinctness: float | None = None
    debater_diversity: float | None = None
    argumentativeness: float | None = None
    structure: float | None = None
    participation: float | None = None
    dis: float | None = None
    undefined: str | None = None  # why some are None


def measure(
    labels: Labels, centroids: Vectors, debaters: int, statements: int, weights: Weights
) -> Measures:
    """Of the arguments with these labels: all in an event, or one speaker's."""
    arguments, outliers = len(labels), int((labels == OUTLIER).sum())
    used = np.unique(labels[labels != OUTLIER])
    counts = statements, arguments, debaters, len(used), outliers
    if not arguments:
        density = argumentativeness(arguments, statements)
        return Measures(*counts, argumentativeness=density, undefined="There are no arguments.")
    coherence = 1 - outliers / arguments  # (2)
    diversity = len(used) / sqrt(arguments) * coherence  # (1)
    distinctness = narrative_distinctness(centroids[used])
    debater_diversity = debaters / sqrt(arguments)  # (4)
    density = arguments / statements  # (5)
    structure = None if distinctness is None else (diversity + distinctness) / 2  # (6)
    participation = (debater_diversity + density) / 2  # (7)
    return Measures(
        *counts,
        narrative_diversity=diversity,
        coherence=coherence,
        narrative_distinctness=distinctness,
        debater_diversity=debater_diversity,
        argumentativeness=density,
        structure=structure,
        participation=participation,
        dis=_intensity(structure, participation, weights),
        undefined=None if len(used) > 1 else _too_few(len(used)),
    )


def argumentativeness(arguments: int, statements: int) -> float | None:
    return arguments / statements if statements else None


def narrative_distinctness(centroids: Vectors) -> float | None:
    """(3), over the cosine distances between all pairs of centroids."""
    from cdqi.tools.dalism.neighbours import similarities

    count = len(centroids)
    if count < 2:
        return None
    total, nearest = 0.0, -1.0
    for rows, cosines in similarities(centroids, np.arange(count)):
        own = np.arange(len(rows)), rows
        cosines[own] = 0
        total += float(cosines.sum(dtype=np.float64))
        cosines[own] = -1
        nearest = max(nearest, float(cosines.max()))
    return sqrt(max(1 - total / (count * (count - 1)), 0) * max(1 - nearest, 0))


def _intensity(structure: float | None, participation: float, weights: Weights) -> float | None:
    """(8)"""
    if structure is None:
        return None if weights.structure else weights.participation * participation
    return weights.structure * structure + weights.participation * participation


def _rest(weight: float) -> float:
    """As it would be typed: 1 - 0.7 is not 0.3."""
    return round(1 - weight, 12)


def _too_few(narratives: int) -> str:
    return f"Distinctness needs two narratives, and there is {'one' if narratives else 'none'}."
