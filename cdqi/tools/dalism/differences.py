"""Whether a figure differs between two sets of discussions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import fmean, stdev

_NO_SPREAD = 1e-12


@dataclass(frozen=True)
class Sample:
    n: int
    undefined: int  # discussions left out because they have no such figure
    mean: float | None
    sd: float | None


@dataclass(frozen=True)
class Difference:
    """The first less the second."""

    measure: str
    first: Sample
    second: Sample
    difference: float | None = None
    interval: tuple[float, float] | None = None  # Welch's, 95%
    t: float | None = None  # Welch's
    df: float | None = None
    t_p: float | None = None
    ks: float | None = None
    ks_p: float | None = None
    cohens_d: float | None = None
    hedges_g: float | None = None
    paired_p: float | None = None  # only where both sides are the same discussions
    undefined: str | None = None  # why some are None


def difference(
    measure: str, first: Sequence[float | None], second: Sequence[float | None]
) -> Difference:
    xs, ys = ([value for value in side if value is not None] for side in (first, second))
    a, b = _sample(xs, len(first)), _sample(ys, len(second))
    gap = None if a.mean is None or b.mean is None else a.mean - b.mean
    found = Difference(measure, a, b, gap)
    if gap is None or a.sd is None or b.sd is None:
        return replace(found, undefined="A test needs two discussions on each side.")
    from scipy import stats

    ks = stats.ks_2samp(xs, ys)
    found = replace(found, ks=float(ks.statistic), ks_p=float(ks.pvalue))
    freedom = a.n + b.n - 2
    pooled = sqrt(((a.n - 1) * a.sd**2 + (b.n - 1) * b.sd**2) / freedom)
    if pooled < _NO_SPREAD:
        return replace(found, undefined="The figure does not vary on either side.")
    # From the summaries, since scipy warns of lost precision when one side is constant.
    u, v = a.sd**2 / a.n, b.sd**2 / b.n
    error, df = sqrt(u + v), (u + v) ** 2 / (u**2 / (a.n - 1) + v**2 / (b.n - 1))
    reach = float(stats.t.ppf(0.975, df)) * error
    return replace(
        found,
        interval=(gap - reach, gap + reach),
        t=gap / error,
        df=df,
        t_p=float(2 * stats.t.sf(abs(gap / error), df)),
        cohens_d=gap / pooled,
        hedges_g=gap / pooled * (1 - 3 / (4 * freedom - 1)),
    )


def paired_difference(
    measure: str, first: Sequence[float | None], second: Sequence[float | None]
) -> Difference:
    """Of the same discussions measured in two ways, where both ways give a figure."""
    from scipy import stats

    pairs = [(x, y) for x, y in zip(first, second, strict=True) if x is not None and y is not None]
    missing = [None] * (len(first) - len(pairs))
    found = difference(measure, [x for x, _ in pairs] + missing, [y for _, y in pairs] + missing)
    gaps = [x - y for x, y in pairs]
    if len(gaps) < 2:
        return found
    if stdev(gaps) < _NO_SPREAD:
        return replace(found, undefined="The difference is the same in every discussion.")
    return replace(found, paired_p=float(stats.ttest_1samp(gaps, 0).pvalue))


def _sample(values: Sequence[float], offered: int) -> Sample:
    n = len(values)
    return Sample(n, offered - n, fmean(values) if n else None, stdev(values) if n > 1 else None)
