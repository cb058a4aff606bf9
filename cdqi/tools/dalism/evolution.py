"""Whether arguments converge or diverge as a discussion goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import isqrt
from statistics import fmean, linear_regression, stdev

import numpy as np

from cdqi.tools.dalism import Vectors

SHORTEST_WINDOW, LONGEST_WINDOW = 3, 50
CURVE_POINTS = 51
_FEWEST_WINDOWS = 3

Phases = tuple[float | None, float | None, float | None]


@dataclass(frozen=True)
class Evolution:
    window: int  # arguments in each
    time: list[float] = field(default_factory=list)  # of each window, from 0 to 1
    distances: list[float] = field(default_factory=list)  # mean, from its arguments to its centre
    smoothed: list[float] = field(default_factory=list)
    mean_distance: float | None = None
    trend: float | None = None  # the fitted change from start to end
    volatility: float | None = None
    phase_volatility: Phases = (None, None, None)
    undefined: str | None = None  # why some are None

    @property
    def figures(self) -> dict[str, float | None]:
        early, middle, late = self.phase_volatility
        return {
            "mean_distance": self.mean_distance,
            "trend": self.trend,
            "volatility": self.volatility,
            "volatility_early": early,
            "volatility_middle": middle,
            "volatility_late": late,
        }


def window_size(arguments: int) -> int:
    return min(max(isqrt(arguments), SHORTEST_WINDOW), LONGEST_WINDOW)


def evolve(vectors: Vectors) -> Evolution:
    width = window_size(len(vectors))
    count = len(vectors) - width + 1
    if count < _FEWEST_WINDOWS:
        fewest = SHORTEST_WINDOW + _FEWEST_WINDOWS - 1
        return Evolution(width, undefined=f"Evolution needs {fewest} arguments.")
    centres = (vectors[at : at + width].mean(axis=0, dtype=np.float64) for at in range(count))
    # The mean cosine of unit vectors to their mean is that mean's length.
    distances = [max(1 - float(np.linalg.norm(centre)), 0) for centre in centres]
    time = [at / (count - 1) for at in range(count)]
    smoothed = smooth(distances, width)
    steps = np.diff(smoothed)
    thirds = (3 * (2 * np.arange(len(steps)) + 1)) // (2 * len(steps))  # by each step's midpoint
    early, middle, late = (_spread(steps[thirds == third].tolist()) for third in range(3))
    too_short = None in (early, middle, late)
    return Evolution(
        width,
        time,
        distances,
        smoothed,
        mean_distance=fmean(smoothed),
        trend=linear_regression(time, smoothed).slope,
        volatility=_spread(steps.tolist()),
        phase_volatility=(early, middle, late),
        undefined="A phase's volatility needs two steps in it." if too_short else None,
    )


def smooth(values: Sequence[float], span: int) -> list[float]:
    """The exponentially weighted mean of the values so far, as pandas' `ewm(span)` has it."""
    decay = 1 - 2 / (span + 1)

    def decayed_sums(terms: Sequence[float]) -> list[float]:
        return list(accumulate(terms, lambda total, term: decay * total + term))

    weights = decayed_sums([1.0] * len(values))
    return [total / weight for total, weight in zip(decayed_sums(values), weights, strict=True)]


def on_common_time(evolution: Evolution) -> list[float]:
    """The smoothed series at even steps from 0 to 1, so that discussions can be averaged."""
    grid = np.linspace(0, 1, CURVE_POINTS)
    return [float(value) for value in np.interp(grid, evolution.time, evolution.smoothed)]


def _spread(steps: Sequence[float]) -> float | None:
    return stdev(steps) if len(steps) > 1 else None
