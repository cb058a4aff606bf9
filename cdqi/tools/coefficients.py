"""The agreement coefficients reported beside α. Each reads units × raters, nan for no score."""

from collections.abc import Iterable, Iterator
from statistics import fmean

import numpy as np

from cdqi.tools.alpha import Floats, Ints, ratio_distance
from cdqi.tools.ratings import Metric


def mean_of_defined(values: Iterable[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def row_means(scores: Floats) -> Floats:
    given = np.isfinite(scores).sum(axis=1)
    return np.where(given > 0, np.nansum(scores, axis=1) / np.maximum(given, 1), np.nan)


def commonest(scores: Floats) -> Floats:
    """Each unit's commonest score. A tie goes to the earliest rater's."""
    votes = (scores[:, :, None] == scores[:, None, :]).sum(axis=2)
    return np.asarray(scores[np.arange(len(scores)), votes.argmax(axis=1)])


def level_counts(scores: Floats, levels: Floats) -> Ints:
    """Units × levels: how many raters chose each."""
    unit, rater = np.nonzero(np.isfinite(scores))
    flat = unit * len(levels) + np.searchsorted(levels, scores[unit, rater])
    return np.bincount(flat, minlength=len(scores) * len(levels)).reshape(len(scores), len(levels))


def percent_agreement(scores: Floats) -> tuple[float | None, float | None]:
    """The share of rater pairs that agree, averaged over units, and of units where all do."""
    ordered = np.sort(scores, axis=1)
    given = np.isfinite(ordered).sum(axis=1)
    ordered, given = ordered[given >= 2], given[given >= 2]
    if not len(given):
        return None, None
    agreeing = sum(
        (ordered[:, lag:] == ordered[:, :-lag]).sum(axis=1) for lag in range(1, given.max())
    )
    shares = agreeing / (given * (given - 1) / 2)
    return float(shares.mean()), float((shares == 1).mean())


def agreement_weights(levels: Floats, metric: Metric) -> Floats:
    """Gwet's credit for each pair of levels: unweighted, ordinal, quadratic or ratio."""
    if metric == "nominal" or len(levels) < 2:
        return np.eye(len(levels))
    if metric == "ordinal":
        steps = np.abs(np.subtract.outer(np.arange(len(levels)), np.arange(len(levels))))
        distance = steps * (steps + 1.0)
    elif metric == "interval":
        distance = np.square(np.subtract.outer(levels, levels))
    else:
        distance = ratio_distance(levels[:, None], levels[None, :])
    return np.asarray(1 - distance / distance.max())


def cohen_kappa(scores: Floats, levels: Floats, weights: Floats) -> float | None:
    """The mean over pairs of raters, each on the units that both scored."""

    def of_pair(first: Floats, second: Floats) -> float | None:
        cells = np.searchsorted(levels, first) * len(levels) + np.searchsorted(levels, second)
        table = np.bincount(cells, minlength=weights.size).reshape(weights.shape) / len(cells)
        chance = float(table.sum(axis=1) @ (1 - weights) @ table.sum(axis=0))
        return 1 - float((table * (1 - weights)).sum()) / chance if chance > 0 else None

    return mean_of_defined(of_pair(*pair) for pair in _column_pairs(scores))


def gwet_ac(scores: Floats, levels: Floats, weights: Floats) -> float | None:
    """AC1 with identity weights, else AC2. Units scored once count towards chance only."""
    counts = level_counts(scores, levels)
    given = counts.sum(axis=1)
    if np.count_nonzero(counts[given >= 2].sum(axis=0)) < 2:
        return None
    shares = (counts[given > 0] / given[given > 0, None]).mean(axis=0)
    chance = weights.sum() / (len(levels) * (len(levels) - 1)) * (shares @ (1 - shares))
    counts, given = counts[given >= 2], given[given >= 2]
    observed = ((counts * (counts @ weights - 1)).sum(axis=1) / (given * (given - 1))).mean()
    return float((observed - chance) / (1 - chance))


def spearman_rho(scores: Floats) -> float | None:
    """The mean over pairs of raters whose scores both vary."""
    return mean_of_defined(
        _correlation(_mid_ranks(first), _mid_ranks(second))
        for first, second in _column_pairs(scores)
    )


def standardized_alpha(items: Floats) -> float | None:
    """Cronbach's α from the mean correlation of the columns; None if one of them is constant."""
    items = items[:, np.isfinite(items).any(axis=0)]
    if not items.size or (np.nanmin(items, axis=0) == np.nanmax(items, axis=0)).any():
        return None
    correlation = mean_of_defined(_correlation(*pair) for pair in _column_pairs(items))
    return None if correlation is None else spearman_brown(correlation, items.shape[1])


def spearman_brown(correlation: float, count: float) -> float | None:
    """The reliability of the mean of `count` columns that correlate this much."""
    spread = 1 + (count - 1) * correlation
    return count * correlation / spread if spread > 1e-9 else None


def _column_pairs(scores: Floats) -> Iterator[tuple[Floats, Floats]]:
    given = np.isfinite(scores)
    shared = given.T.astype(float) @ given
    for first, second in np.argwhere(np.triu(shared >= 2, k=1)):
        both = given[:, first] & given[:, second]
        yield scores[both, first], scores[both, second]


def _mid_ranks(values: Floats) -> Floats:
    _, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[position])


def _correlation(first: Floats, second: Floats) -> float | None:
    if first.min() == first.max() or second.min() == second.max():
        return None
    first, second = first - first.mean(), second - second.mean()
    return float(np.clip(first @ second / np.sqrt((first @ first) * (second @ second)), -1, 1))
