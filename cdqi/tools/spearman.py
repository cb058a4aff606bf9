"""Spearman's ρ, and the difference of two, with intervals that respect clustering."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from cdqi.tools.alpha import Floats, Ints
from cdqi.tools.jackknife import Interval, kish_degrees, number_groups, standard_error, t_quantile

FEWEST_PAIRS = 4
_MOST_TO_PERMUTE = 8
_LARGEST_ARRAY = 1_000_000


@dataclass(frozen=True)
class Correlation:
    rho: float | None
    interval: Interval | None  # 95%
    p: float | None  # two-sided
    n: int
    undefined_reason: str | None = None


@dataclass(frozen=True)
class Difference:
    value: float | None
    interval: Interval | None  # 95%

    @property
    def sign(self) -> int:
        """1 or -1 where the interval lies on that side of zero, and otherwise 0."""
        low, high = self.interval or (0, 0)
        return (low > 0) - (high < 0)


def spearman(
    first: Floats,
    second: Floats,
    clusters: Sequence[str] | None = None,
    weights: Floats | None = None,
) -> Correlation:
    """Over the pairs without a NaN. With no `clusters`, the pairs are taken as independent."""
    sample = _Sample([first, second], clusters, weights)
    if reason := sample.undefined_reason:
        return Correlation(None, None, None, sample.size, reason)
    (rho, without_each), size = sample.correlate(0), sample.size
    # Fisher's scale has no place for ±1, so that counts as half a swap of neighbours short of it.
    most = 1 - 6 / (size * (size**2 - 1))
    centre = math.atanh(min(max(rho, -most), most))
    # Bonett and Wright's error is the least that is believed: a few clusters can be alike by luck.
    error = max(
        math.sqrt((1 + rho**2 / 2) / (size - 3)),
        standard_error(without_each) / max(1 - rho**2, 1 - most**2),
    )
    reach = t_quantile(0.975, sample.degrees) * error
    interval = min(math.tanh(centre - reach), rho), max(math.tanh(centre + reach), rho)
    if sample.is_simple:
        return Correlation(rho, interval, _independent_p(sample.columns, rho), size)
    return Correlation(rho, interval, _two_sided(centre / error, sample.degrees), size)


def spearman_difference(
    first: Floats,
    second: Floats,
    target: Floats,
    clusters: Sequence[str] | None = None,
    weights: Floats | None = None,
) -> Difference:
    """ρ of `first` with the target less that of `second`, on the rows that all three have."""
    sample = _Sample([first, second, target], clusters, weights)
    if sample.undefined_reason:
        return Difference(None, None)
    (one, without_one), (other, without_other) = sample.correlate(0), sample.correlate(1)
    reach = t_quantile(0.975, sample.degrees) * standard_error(without_one - without_other)
    value = one - other
    return Difference(value, (max(value - reach, -2), min(value + reach, 2)) if reach else None)


def ratio_or_zero(shared: Floats, spread: Floats) -> Floats:
    """What does not vary explains nothing."""
    return np.where(spread > 1e-12, shared / np.maximum(spread, 1e-12), 0)


class _Sample:
    def __init__(
        self, columns: list[Floats], clusters: Sequence[str] | None, weights: Floats | None
    ) -> None:
        kept = np.flatnonzero(np.isfinite(np.array(columns)).all(axis=0))
        # Means that are equal on paper must tie, whatever order they were summed in.
        self.columns = [np.round(column[kept], 10) for column in columns]
        self.size = len(kept)
        self.weights = np.ones(self.size) if weights is None else weights[kept]
        names = [clusters[at] for at in kept.tolist()] if clusters is not None else []
        if len(set(names)) < 2:  # within one transcript, its units are the sample
            names = list(map(str, kept))
        self.groups = number_groups(names, 0)
        self.is_simple = len(set(names)) == self.size and len(set(self.weights)) == 1

    @property
    def undefined_reason(self) -> str | None:
        if self.size < FEWEST_PAIRS:
            return f"it takes {FEWEST_PAIRS} pairs of scores, and there are {self.size}"
        constant = any(column.min() == column.max() for column in self.columns)
        return "one side is the same throughout" if constant else None

    @property
    def degrees(self) -> float:
        return kish_degrees(self.groups, self.weights)

    def correlate(self, column: int) -> tuple[float, Floats]:
        """ρ with the last column: whole, and without each group in turn."""
        codes = [np.unique(self.columns[at], return_inverse=True)[1] for at in (column, -1)]
        left_out = np.arange(-1, self.groups.max() + 1)
        blocks = np.array_split(left_out, math.ceil(len(left_out) * self.size / _LARGEST_ARRAY))
        found = np.concatenate(
            [_rhos(codes, self.weights * (self.groups != each[:, None])) for each in blocks]
        )
        return float(found[0]), found[1:]


def _rhos(codes: list[Ints], weights: Floats) -> Floats:
    """One for each row of weights. Where a side is constant, that is 0."""
    first, second = (_centred_ranks(each, weights) for each in codes)
    spread = np.sqrt((weights * first**2).sum(1) * (weights * second**2).sum(1))
    shared = (weights * first * second).sum(1)
    return np.clip(ratio_or_zero(shared, spread), -1, 1)


def _centred_ranks(codes: Ints, weights: Floats) -> Floats:
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
    shares = np.add.reduceat(weights[:, order], starts, axis=1) / weights.sum(1, keepdims=True)
    return np.asarray(np.cumsum(shares, axis=1) - shares / 2 - 0.5)[:, codes]


def _independent_p(columns: list[Floats], rho: float) -> float:
    """Exact for a few pairs, where Student's approximation is far too small."""
    from scipy.stats import rankdata

    size = len(columns[0])
    if size > _MOST_TO_PERMUTE:
        return _two_sided(rho * math.sqrt((size - 2) / max(1 - rho**2, 1e-15)), size - 2)
    one, other = (rankdata(each) - (size + 1) / 2 for each in columns)
    shuffled = np.array(list(permutations(one))) @ other
    return float(np.mean(np.abs(shuffled) >= abs(one @ other) - 1e-9))


def _two_sided(statistic: float, degrees: float) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(max(degrees, 1.0), -abs(statistic)))
