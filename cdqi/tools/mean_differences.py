"""Means and differences of means, with the discussion as the unit of sampling."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from cdqi.tools.alpha import Floats
from cdqi.tools.jackknife import kish_degrees, standard_error, t_quantile
from cdqi.tools.spearman import Difference


def mean_difference(first: Mapping[str, float], second: Mapping[str, float]) -> Difference:
    """Of two groups' values by discussion. A discussion that is in both pairs them."""
    if not (first and second):
        return Difference(None, None)
    value = fmean(first.values()) - fmean(second.values())
    if (degrees := min(len(first), len(second)) - 1) < 1:
        return Difference(value, None)
    ids = sorted({*first, *second})

    def without_each(group: Mapping[str, float]) -> Floats:
        total, count = sum(group.values()), len(group)
        return np.array([(total - group.get(id_, 0)) / (count - (id_ in group)) for id_ in ids])

    return _around(value, without_each(first) - without_each(second), degrees)


def mean_of_clustered(values: Floats, clusters: Sequence[str]) -> Difference:
    """Of the values that are not NaN. Within one cluster, they are themselves the sample."""
    present = np.isfinite(values)
    if present.sum() < 2:
        return Difference(float(values[present][0]) if present.any() else None, None)
    group = np.unique(np.array(clusters)[present], return_inverse=True)[1]
    group = group if group.any() else np.arange(len(group))
    sums, sizes = np.bincount(group, values[present]), np.bincount(group).astype(float)
    without_each = (sums.sum() - sums) / (sizes.sum() - sizes)
    return _around(float(sums.sum() / sizes.sum()), without_each, kish_degrees(group))


def _around(value: float, without_each: Floats, degrees: float) -> Difference:
    reach = t_quantile(0.975, degrees) * standard_error(without_each)
    return Difference(value, (value - reach, value + reach) if reach > 1e-9 else None)
