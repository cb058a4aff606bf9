"""How raters agree with people, beside how people agree and how far a word count gets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdqi.tools.alpha import Floats
from cdqi.tools.coefficients import commonest
from cdqi.tools.index import mean_of_present
from cdqi.tools.jackknife import Interval
from cdqi.tools.ratings import Ratings
from cdqi.tools.reliability import measure_reliability
from cdqi.tools.spearman import Correlation, Difference, spearman, spearman_difference


@dataclass(frozen=True)
class Match:
    alpha: float | None
    alpha_interval: Interval | None  # 95%
    alpha_undefined_reason: str | None
    correlation: Correlation


def consensus(levels: Floats, scale: Sequence[float], nominal: bool) -> Floats:
    """From units × raters to one level a unit: the commonest, or the nearest to the mean.

    A tie goes to the earliest rater's side, so that ties push neither up nor down.
    """
    values, present = np.array(scale, dtype=float), np.isfinite(levels)
    if nominal:
        return commonest(levels)
    mean, first = mean_of_present(levels, 1), levels[np.arange(len(levels)), present.argmax(1)]
    nudged = np.nan_to_num(mean + 1e-6 * (first - mean))
    nearest = values[np.abs(nudged[:, None] - values).argmin(axis=1)]
    return np.asarray(np.where(present.any(axis=1), nearest, np.nan))


def alpha_of(ratings: Ratings) -> tuple[float | None, Interval | None, str | None]:
    found = measure_reliability({"": ratings}).categories[""]
    return found.alpha, found.interval, found.undefined_reason


class People:
    """One category's human codes, as the standard that raters are held to."""

    def __init__(self, codes: Ratings, weights: Floats) -> None:
        given = codes.scores[np.isfinite(codes.scores)]
        self.gave_levels = bool(np.isin(given, codes.levels).all())  # and not means of levels
        self.codes = codes if self.gave_levels else replace(codes, metric="interval")
        self.weights, self.nominal = weights, codes.metric == "nominal"
        self.mean = mean_of_present(codes.scores, 1)
        self._unit, self._coder = np.nonzero(np.isfinite(codes.scores))

    def answer(self, levels: Floats) -> Floats:
        """Several raters' levels as one answer of the kind that the people gave."""
        if self.gave_levels:
            return consensus(levels, self.codes.levels, self.nominal)
        return mean_of_present(levels, 1)

    def match(self, levels: Floats) -> Match:
        """ρ of the raters' mean with the people's, and α of their answer with single coders."""
        return Match(*self._alpha(self.answer(levels)), self._rho(mean_of_present(levels, 1)))

    def among_themselves(self) -> Match | None:
        """ρ is that of each coder with the mean of the others. None with a single coder."""
        if len(set(self._coder.tolist())) < 2:
            return None
        scores = self.codes.scores
        others = scores[self._unit]
        others[np.arange(len(others)), self._coder] = np.nan
        own = scores[self._unit, self._coder]
        rho = self._rho(own, mean_of_present(others, 1), self._unit)
        return Match(*alpha_of(self.codes), rho)

    def word_count(self, words: Floats, levels: Floats) -> tuple[Match, Difference]:
        """The baseline, on the units that the raters scored, and by how much they beat it.

        It has every advantage: its better direction, and the people's own spread of levels.
        """
        mean = mean_of_present(levels, 1)
        words = np.where(np.isfinite(mean), words, np.nan) if np.isfinite(mean).any() else words
        correlation = self._rho(words)
        if correlation.rho is None:
            return Match(None, None, correlation.undefined_reason, correlation), Difference(
                None, None
            )
        oriented = words * (1 if correlation.rho >= 0 else -1)
        known = np.sort(oriented[np.isfinite(oriented)])
        place = sum(np.searchsorted(known, oriented, side) for side in ("left", "right"))
        given = self.codes.scores[self._unit, self._coder]
        guess = np.quantile(given, np.minimum(place / (2 * len(known)), 1), method="inverted_cdf")
        alpha = self._alpha(np.where(np.isfinite(words), guess, np.nan))
        gain = spearman_difference(mean, oriented, self.mean, self.codes.clusters, self.weights)
        return Match(*alpha, correlation), gain

    def _rho(
        self, values: Floats, target: Floats | None = None, rows: np.ndarray | None = None
    ) -> Correlation:
        if self.nominal:
            return Correlation(None, None, None, 0, "a nominal category has no order")
        rows = np.arange(len(values)) if rows is None else rows
        clusters = [self.codes.clusters[at] for at in rows]
        if len(set(clusters)) == 1:
            clusters = [self.codes.units[at] for at in rows]
        return spearman(
            values, self.mean if target is None else target, clusters, self.weights[rows]
        )

    def _alpha(self, answers: Floats) -> tuple[float | None, Interval | None, str | None]:
        codes = self.codes
        pairs = np.column_stack([answers[self._unit], codes.scores[self._unit, self._coder]])
        return alpha_of(
            Ratings(
                pairs,
                np.zeros(pairs.shape, dtype=bool),
                codes.levels,
                codes.metric,
                ("model", "person"),
                tuple(codes.units[at] for at in self._unit),
                tuple(codes.clusters[at] for at in self._unit),
            )
        )
