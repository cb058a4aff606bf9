"""The C-DQI: a mean over segments, then categories, then repeats, then models."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Literal

import numpy as np

from cdqi.tools.coefficients import mean_of_defined
from cdqi.tools.jackknife import standard_error, t_quantile
from cdqi.tools.scores import STATUSES, Floats, ScoreTable

Interval = tuple[float, float]


@dataclass(frozen=True)
class Index:
    """Of one discussion, or of several that each count once. None where there is no level."""

    cdqi: float | None
    normalised: float | None  # with every category's scale mapped to 0–1
    interval: Interval | None  # 95%, around `cdqi`
    interval_over: Literal["segments", "discussions"]  # what it treats as a sample
    categories: dict[str, float | None]
    models: dict[str, float | None]
    model_categories: dict[str, dict[str, float | None]]
    repeats: list[float | None]  # the ensemble's index in each run
    discussions: int
    segments: int
    words: int
    scored: int  # this and the next three count judgments
    not_applicable: int
    failed: int
    excluded: int


def mean_of_present(values: Floats, axis: int) -> Floats:
    """NaN where nothing is present, without NumPy's warning."""
    present = ~np.isnan(values)
    return _divided(np.where(present, values, 0).sum(axis), present.sum(axis))


def number(value: float | np.floating) -> float | None:
    return None if math.isnan(value) else float(value)


def in_index(table: ScoreTable) -> list[int]:
    """A nominal category has no order, and so no mean."""
    return [at for at, each in enumerate(table.categories) if each.measurement != "nominal"]


def scale_of(table: ScoreTable) -> Interval:
    """The lowest and highest value that the index can take."""
    values = [value for at in in_index(table) for value in table.categories[at].values]
    return min(values, default=0), max(values, default=0)


def model_indices(category_means: Floats) -> Floats:
    """From […, categories, raters, repeats] to […, raters]."""
    return mean_of_present(mean_of_present(category_means, -3), -1)


def segment_indices(table: ScoreTable) -> Floats:
    """Each unit's own index, as units × raters."""
    return model_indices(table.levels[:, in_index(table)])


def discussion_index(table: ScoreTable) -> Index:
    """The index of these units, taken as one discussion."""
    ordered = in_index(table)
    categories, levels = [table.categories[at] for at in ordered], table.levels[:, ordered]
    present = ~np.isnan(levels)
    own, counts = np.where(present, levels, 0), present.sum(0)
    means = _divided(own.sum(0), counts)
    # A run that lost a whole category to failures would be averaged over other categories.
    lost = (table.has_status("failed")[:, ordered].any(0) & (counts == 0)).any(0)
    kept = np.where(lost, np.nan, means)
    low, high = (np.array([c.values[end] for c in categories]).reshape(-1, 1, 1) for end in (0, -1))
    models = model_indices(kept)
    cdqi = number(mean_of_present(models, 0).item())
    rated = present.any((1, 2, 3))
    without_each = np.where(lost, np.nan, _divided(own.sum(0) - own, counts - present)[rated])
    by_model = mean_of_present(means, -1)
    statuses = dict(
        zip(STATUSES, np.bincount(table.cells["status"].ravel(), minlength=5).tolist(), strict=True)
    )
    asked = table.asked
    names = [category.id for category in categories]
    return Index(
        cdqi=cdqi,
        normalised=number(mean_of_present(model_indices((kept - low) / (high - low)), 0).item()),
        interval=_jackknife(cdqi, mean_of_present(model_indices(without_each), 1), scale_of(table)),
        interval_over="segments",
        categories=_named(names, mean_of_present(by_model, 1)),
        models=_named(table.raters, models),
        model_categories={r: _named(names, by_model[:, at]) for at, r in enumerate(table.raters)},
        repeats=list(map(number, mean_of_present(mean_of_present(kept, 0), 0))),
        discussions=1,
        segments=len(asked),
        words=sum(table.units[at].words for at in asked),
        scored=statuses["scored"],
        not_applicable=statuses["not-applicable"],
        failed=statuses["failed"],
        excluded=statuses["excluded"],
    )


def pooled_index(discussions: Sequence[Index], scale: Interval) -> Index:
    """The mean of discussions, so that a long one counts no more than a short one."""
    if len(discussions) == 1:
        return discussions[0]
    values = [each.cdqi for each in discussions if each.cdqi is not None]
    return Index(
        cdqi=mean_of_defined(values),
        normalised=mean_of_defined(each.normalised for each in discussions),
        interval=mean_interval(values, scale),
        interval_over="discussions",
        categories=_means([each.categories for each in discussions]),
        models=_means([each.models for each in discussions]),
        model_categories={
            rater: _means([each.model_categories[rater] for each in discussions])
            for rater in discussions[0].models
        },
        repeats=list(
            map(mean_of_defined, zip(*(each.repeats for each in discussions), strict=True))
        ),
        **{
            name: sum(getattr(each, name) for each in discussions)
            for name in (
                *("discussions", "segments", "words"),
                *("scored", "not_applicable", "failed", "excluded"),
            )
        },
    )


def mean_interval(
    values: Sequence[float], scale: Interval = (-math.inf, math.inf)
) -> Interval | None:
    """Student's 95% interval."""
    if len(values) < 2:
        return None
    return _around(fmean(values), stdev(values) / math.sqrt(len(values)), len(values) - 1, scale)


def _jackknife(estimate: float | None, without_each: Floats, scale: Interval) -> Interval | None:
    count = len(without_each)
    if estimate is None or count < 2 or np.isnan(without_each).any():
        return None
    return _around(estimate, standard_error(without_each), count - 1, scale)


def _around(estimate: float, error: float, degrees: int, scale: Interval) -> Interval | None:
    if error < 1e-12:  # a few equal values do not show that there is no uncertainty
        return None
    reach = t_quantile(0.975, degrees) * error
    return max(estimate - reach, scale[0]), min(estimate + reach, scale[1])


def _divided(sums: Floats, counts: np.ndarray) -> Floats:
    return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan)


def _named(names: Sequence[str], values: Floats) -> dict[str, float | None]:
    return dict(zip(names, map(number, values.tolist()), strict=True))


def _means(rows: Sequence[Mapping[str, float | None]]) -> dict[str, float | None]:
    return {name: mean_of_defined(row[name] for row in rows) for name in rows[0]}
