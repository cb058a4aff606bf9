"""95% intervals for α that respect clustering by transcript and hold with few transcripts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdqi.tools.alpha import Coincidences, Floats, Ints

Interval = tuple[float, float]

# Beyond this, names are dealt at random into this many groups, which keeps the work linear.
MAX_GROUPS = 300


def number_groups(names: Sequence[str], seed: int) -> Ints:
    """A group number for each name. Equal names share one, and row order plays no part."""
    distinct = sorted(set(names))
    dealt = np.random.default_rng(seed).permutation(len(distinct)) % MAX_GROUPS
    number = dict(zip(distinct, dealt.tolist(), strict=True))
    return np.array([number[name] for name in names], dtype=np.intp)


def t_quantile(probability: float, degrees: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(degrees, 1.0), probability))


def kish_degrees(clusters: Ints, weights: Floats | None = None) -> float:
    """Degrees of freedom: one large cluster and nine small ones are worth fewer than ten."""
    sizes = np.bincount(clusters, weights)
    return float(sizes.sum() ** 2 / (sizes @ sizes)) - 1


def standard_error(replicates: Floats) -> float:
    return math.sqrt((len(replicates) - 1) * float(replicates.var()))


@dataclass(frozen=True)
class Replicates:
    """What one category's interval is made from."""

    by_cluster: Floats  # α without each transcript
    by_unit: Floats  # α without each segment
    cluster_sizes: Floats  # scored segments in each transcript
    raters: float  # scores in a typical segment
    chance_disagreements: float  # segments on which two guessing raters would differ

    @classmethod
    def of(cls, table: Coincidences, clusters: Ints, units: Ints) -> Replicates:
        scored = table.sizes > 0
        shares = table.totals / table.totals.sum()
        return cls(
            by_cluster=table.alpha_leaving_out(clusters),
            by_unit=table.alpha_leaving_out(units),
            cluster_sizes=np.bincount(clusters, scored).astype(float),
            raters=float(table.sizes[scored].mean()),
            chance_disagreements=float(scored.sum() * (1 - shares @ shares)),
        )


def mean_alpha_interval(alpha: float, categories: Sequence[Replicates]) -> Interval | None:
    """The interval of the categories' mean α. None if one was scored in a single transcript."""
    if any(np.count_nonzero(each.cluster_sizes) < 2 for each in categories):
        return None
    sizes = np.mean([each.cluster_sizes for each in categories], axis=0)
    t = t_quantile(0.975, kish_degrees(np.arange(len(sizes)), sizes))
    # A few transcripts can resemble each other by luck, so the error of independent segments is
    # the least that is believed.
    error = max(
        standard_error(np.mean([each.by_cluster for each in categories], axis=0)),
        standard_error(np.mean([each.by_unit for each in categories], axis=0)),
    )
    return interval_around(
        alpha,
        error,
        t,
        raters=float(np.mean([each.raters for each in categories])),
        chance_disagreements=float(np.mean([each.chance_disagreements for each in categories])),
    )


def interval_around(
    alpha: float, error: float, t: float, *, raters: float, chance_disagreements: float
) -> Interval:
    """α ± t standard errors, on Fisher's scale for an intraclass correlation where α has one."""
    low, high = alpha - t * error, alpha + t * error
    if 0 < alpha < 1:
        others = raters - 1
        odds = (1 + others * alpha) / (1 - alpha)
        reach = t * error * raters / ((1 + others * alpha) * (1 - alpha))
        stretch = math.exp(min(reach, 50))
        low = min(low, 1 - raters / (odds / stretch + others))
        high = 1 - raters / (odds * stretch + others)
    # Wilson's bound for an event never seen: raters who have not yet disagreed still may.
    unseen = t**2 / (chance_disagreements + t**2)
    low, high = min(low, alpha - unseen), max(high, alpha + unseen * (1 - max(alpha, 0)))
    return max(low, min(alpha, -1.0)), min(high, 1.0)
