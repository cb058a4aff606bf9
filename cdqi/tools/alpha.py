"""Krippendorff's α of a units × raters table, whole and with groups of units left out."""

from dataclasses import dataclass

import krippendorff
import numpy as np
from numpy.typing import NDArray

from cdqi.tools.ratings import Metric

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# The ratio metric has no closed form, so its work grows with the square of this.
MAX_RATIO_VALUES = 2_000
_LARGEST_ARRAY = 1_000_000


def pairable(scores: Floats) -> NDArray[np.bool_]:
    """The units that at least two raters scored: the only ones that α reads."""
    return np.asarray(np.isfinite(scores).sum(axis=1) >= 2)


def krippendorff_alpha(scores: Floats, metric: Metric) -> float | None:
    """None where no unit has two scores, or all those scores are the same."""
    scores = scores[pairable(scores)]
    distinct = len(np.unique(scores[np.isfinite(scores)]))
    if distinct < 2:
        return None
    # The package builds units × values × values arrays: gigabytes for continuous scores.
    if scores.size * distinct + len(scores) * distinct**2 <= _LARGEST_ARRAY:
        return float(krippendorff.alpha(scores.T, level_of_measurement=metric))
    table = Coincidences.of(scores, metric)
    return 1 - float(table.unit_disagreement().sum()) / float(table.totals.sum()) / table.chance()


@dataclass(frozen=True)
class Coincidences:
    """A sparse coincidence matrix for each unit. Its size is linear in the units."""

    metric: Metric
    values: Floats  # the distinct scores, rising
    codes: Ints  # units × raters: positions in `values`, -1 where α reads no score
    totals: Floats  # how often each value was given

    @classmethod
    def of(cls, scores: Floats, metric: Metric) -> Coincidences:
        read = np.isfinite(scores) & pairable(scores)[:, None]
        values, positions, totals = np.unique(scores[read], return_inverse=True, return_counts=True)
        codes = np.full(scores.shape, -1, dtype=np.intp)
        codes[read] = positions
        return cls(metric, values, codes, totals.astype(float))

    @property
    def sizes(self) -> Ints:
        return np.asarray((self.codes >= 0).sum(axis=1))

    def chance(self) -> float:
        """The mean distance between two scores drawn from anywhere in the table."""
        count = self.totals.sum()
        return float(self._all_distances(self.totals[None])[0] / (count * (count - 1)))

    def distance_within(self, codes: Ints) -> Floats:
        """For each row, the distances between its scores, summed over ordered pairs."""
        row, low, high, pairs = _unequal_pairs(codes)
        distance = self._distance(self.totals[None], low, high)[0]
        return np.bincount(row, pairs * distance, minlength=len(codes)).astype(float)

    def unit_disagreement(self) -> Floats:
        """Each unit's part of the observed disagreement, before dividing by the score count."""
        return self.distance_within(self.codes) / np.maximum(self.sizes - 1, 1)

    def alpha_leaving_out(self, groups: Ints) -> Floats:
        """α without each group of units in turn.

        Where what remains is constant, all the evidence of agreement lay in that one group. That
        counts as 0, which makes a jackknife interval as wide as it should be.
        """
        count, width = int(groups.max()) + 1, len(self.values)
        if width < 2:
            return np.zeros(count)
        unit, low, high, pairs = _unequal_pairs(self.codes)
        weight = pairs / (self.sizes[unit] - 1)
        cells, cell = np.unique(low * width + high, return_inverse=True)
        whole = np.bincount(cell, weight, minlength=len(cells))
        scored_unit, rater = np.nonzero(self.codes >= 0)
        value = self.codes[scored_unit, rater]

        alphas = np.zeros(count)
        step = max(1, _LARGEST_ARRAY // max(len(cells), width))
        for start in range(0, count, step):
            block = range(start, min(start + step, count))
            kept = whole - _tally(groups[unit], cell, weight, block, len(cells))
            totals = self.totals - _tally(
                groups[scored_unit], value, np.ones(len(value)), block, width
            )
            observed = (kept * self._distance(totals, cells // width, cells % width)).sum(axis=1)
            expected = self._all_distances(totals) / np.maximum(totals.sum(axis=1) - 1, 1)
            varied = (totals > 0).sum(axis=1) > 1
            alphas[start : block.stop][varied] = 1 - observed[varied] / expected[varied]
        return alphas

    def _places(self, totals: Floats) -> Floats:
        """Where each value lies on a line; the ordinal metric is the interval one on mid-ranks."""
        if self.metric == "ordinal":
            return np.cumsum(totals, axis=1) - totals / 2
        return self.values[None]

    def _distance(self, totals: Floats, low: Ints, high: Ints) -> Floats:
        if self.metric == "nominal":
            return np.ones((1, len(low)))
        if self.metric == "ratio":
            return ratio_distance(self.values[low], self.values[high])[None]
        places = self._places(totals)
        return np.square(places[:, high] - places[:, low])

    def _all_distances(self, totals: Floats) -> Floats:
        count = totals.sum(axis=1)
        if self.metric == "nominal":
            return np.asarray(count**2 - np.square(totals).sum(axis=1))
        if self.metric == "ratio":
            distances = ratio_distance(self.values[:, None], self.values[None, :])
            return np.asarray((totals @ distances * totals).sum(axis=1))
        places = self._places(totals)
        centre = (totals * places).sum(axis=1) / np.maximum(count, 1)
        return np.asarray(2 * count * (totals * np.square(places - centre[:, None])).sum(axis=1))


def ratio_distance(first: Floats, second: Floats) -> Floats:
    total = first + second
    return np.square((first - second) / np.where(total == 0, 1, total))


def _unequal_pairs(codes: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    """Row, lower value, higher value, and how many ordered pairs of raters gave those two."""
    width = int(codes.max(initial=0)) + 1
    keys, counts = np.unique(
        np.nonzero(codes >= 0)[0] * width + codes[codes >= 0], return_counts=True
    )
    row, value = np.divmod(keys, width)
    firsts, seconds = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    lag = 1
    while len(same_row := np.flatnonzero(row[lag:] == row[:-lag])):
        firsts.append(same_row)
        seconds.append(same_row + lag)
        lag += 1
    first, second = np.concatenate(firsts), np.concatenate(seconds)
    return row[first], value[first], value[second], 2.0 * counts[first] * counts[second]


def _tally(group: Ints, column: Ints, weight: Floats, block: range, width: int) -> Floats:
    inside = (group >= block.start) & (group < block.stop)
    flat = (group[inside] - block.start) * width + column[inside]
    sums = np.bincount(flat, weight[inside], minlength=len(block) * width)
    return sums.reshape(len(block), width).astype(float)
