"""Intervals on the difference in agreement between two ratings of the same transcripts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cdqi.tools import coefficients
from cdqi.tools.alpha import Coincidences, Floats, Ints
from cdqi.tools.jackknife import Interval, kish_degrees, number_groups, standard_error, t_quantile
from cdqi.tools.ratings import Ratings
from cdqi.tools.reliability import mean_if_all_defined

FEWEST_TRANSCRIPTS = 4
NO_SPREAD = "the difference is the same whichever transcript is left out"
# Correlations are computed afresh without each group, so large tables get fewer groups.
_FEWEST_GROUPS, _UNITS_READ = 30, 100_000

_COEFFICIENTS: dict[str, Callable[[Floats], float | None]] = {
    "percent_pairwise": lambda scores: coefficients.percent_agreement(scores)[0],
    "spearman_rho": coefficients.spearman_rho,
    "standardized_alpha": coefficients.standardized_alpha,
}


@dataclass(frozen=True)
class Resampled:
    """A figure without each group of transcripts in turn; NaN where it is then undefined."""

    replicates: Floats
    sizes: Floats  # the units that each group contributes


def transcript_groups(transcripts: Sequence[str], units: int) -> dict[str, int]:
    most = max(_FEWEST_GROUPS, _UNITS_READ // max(units, 1))
    return dict(zip(transcripts, (number_groups(transcripts, 0) % most).tolist(), strict=True))


def resample_agreement(
    ratings: Mapping[str, Ratings], group_of: Mapping[str, int]
) -> dict[str, Resampled]:
    """By measure, its mean over the categories. Every group must have a unit."""
    tables = list(ratings.values())
    groups = np.array([group_of[name] for name in tables[0].clusters], dtype=np.intp)
    coincidences = [Coincidences.of(each.scores, each.metric) for each in tables]
    sizes = np.mean([np.bincount(groups, each.sizes > 0) for each in coincidences], axis=0)
    alphas = np.mean([each.alpha_leaving_out(groups) for each in coincidences], axis=0)
    ordered = [each for each in tables if each.metric != "nominal"]
    return {"alpha": Resampled(alphas, sizes)} | {
        name: Resampled(
            _leaving_out(measure, tables if name == "percent_pairwise" else ordered, groups), sizes
        )
        for name, measure in _COEFFICIENTS.items()
    }


def paired_interval(
    difference: float, first: Resampled, second: Resampled
) -> tuple[Interval | None, str | None]:
    """A 95% jackknife interval, or the reason why there is none."""
    if min(np.count_nonzero(each.sizes) for each in (first, second)) < FEWEST_TRANSCRIPTS:
        return None, f"an interval needs {FEWEST_TRANSCRIPTS} transcripts or more"
    gaps = first.replicates - second.replicates
    if np.isnan(gaps).any():
        return None, "without one of the transcripts the figure is undefined"
    if (error := standard_error(gaps)) < 1e-12:
        return None, NO_SPREAD
    degrees = min(kish_degrees(np.arange(len(gaps)), each.sizes) for each in (first, second))
    reach = t_quantile(0.975, degrees) * error
    return (difference - reach, difference + reach), None


def _leaving_out(
    measure: Callable[[Floats], float | None], tables: Sequence[Ratings], groups: Ints
) -> Floats:
    kept = (groups != group for group in range(groups.max() + 1))
    means = [mean_if_all_defined([measure(each.scores[rows]) for each in tables]) for rows in kept]
    return np.array(means, dtype=float)
