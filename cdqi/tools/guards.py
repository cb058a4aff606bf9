"""The cheap ways for a revision to raise α. Each guard returns its objection, or None."""

import math

import numpy as np

from cdqi.tools.alpha import Floats, krippendorff_alpha, pairable
from cdqi.tools.coefficients import commonest, row_means, spearman_brown, spearman_rho
from cdqi.tools.length import alpha_without_length
from cdqi.tools.ratings import Metric, Ratings

_MOST_NEWLY_UNSCORED = 0.10
_CROWDED_LEVEL = 0.80
_LEAST_SIGNAL = 0.20
_ONE_IN_TEN = 1.28  # standard errors


def answers_withheld(incumbent: Ratings, candidate: Ratings) -> str | None:
    if not candidate.scores.size:
        return None
    before, after = (float(np.isnan(each.scores).mean()) for each in (incumbent, candidate))
    if after - before <= _MOST_NEWLY_UNSCORED + 1e-9:
        return None
    return f"Not-applicable or failed answers rise from {before:.0%} to {after:.0%}."


def hard_cases_dodged(
    incumbent: Ratings, candidate: Ratings, before: float | None, gain: float
) -> str | None:
    """A few unscored answers are enough, if they are the ones that the raters disagreed on."""
    same_answers = np.where(np.isnan(candidate.scores), np.nan, incumbent.scores)
    spared = krippendorff_alpha(same_answers, incumbent.metric)
    if before is None or spared is None or spared - before <= gain / 2:
        return None
    return (
        "Most of the gain comes from not-applicable or failed answers on hard segments: "
        f"without those, the old wording has α {spared:.2f}."
    )


def collapsed(incumbent: Ratings, candidate: Ratings) -> str | None:
    before, after = commonest_share(incumbent.scores), commonest_share(candidate.scores)
    if after < _CROWDED_LEVEL or 1 - after > 0.75 * (1 - before):
        return None
    return f"The revision puts {after:.0%} of scores in one level, up from {before:.0%}."


def counts_words(ratings: Ratings, alpha: float | None) -> bool:
    """Whether length accounts for more than half of the agreement."""
    remaining = alpha_without_length(ratings, alpha)
    return alpha is not None and remaining is not None and alpha > 0 and remaining < alpha / 2


def became_word_count(
    incumbent: Ratings, candidate: Ratings, before: float | None, after: float
) -> str | None:
    remaining = alpha_without_length(candidate, after)
    if remaining is None:
        return None
    no_real_gain = remaining <= (alpha_without_length(incumbent, before) or 0.0)
    if not counts_words(candidate, after) and not (no_real_gain and after - remaining > 0.1):
        return None
    return (
        f"The revision's gain follows the count of words: its α of {after:.2f} is {remaining:.2f} "
        "with segment length removed."
    )


def drifted(incumbent: Ratings, candidate: Ratings) -> str | None:
    """The two consensus scores should correlate as well as their own reliabilities allow."""
    both = pairable(incumbent.scores) & pairable(candidate.scores)
    units, metric = int(both.sum()), incumbent.metric
    if units < 4:
        return None
    old, new = incumbent.scores[both], candidate.scores[both]
    raters = float(np.isfinite(old).sum(axis=1).mean())
    signal = _association(old, metric)
    if signal < max(_LEAST_SIGNAL, _ONE_IN_TEN / math.sqrt(units * raters * (raters - 1) / 2)):
        return None
    ceiling = math.sqrt(
        (spearman_brown(signal, raters) or 0.0)
        * (spearman_brown(max(_association(new, metric), 0.0), raters) or 0.0)
    )
    tracking = _association(
        np.column_stack([_consensus(old, metric), _consensus(new, metric)]), metric
    )
    shortfall = math.atanh(min(ceiling, 0.99)) - math.atanh(max(min(tracking, 0.99), -0.99))
    if tracking >= 0.6 * ceiling or shortfall < _ONE_IN_TEN / math.sqrt(units - 3):
        return None
    return (
        "The revision drifts to something else: its scores track the old wording's at "
        f"{tracking:.2f}, where the same construct would give about {ceiling:.2f}."
    )


def commonest_share(scores: Floats) -> float:
    counts = np.unique(scores[np.isfinite(scores)], return_counts=True)[1]
    return float(counts.max() / counts.sum()) if len(counts) else 1.0


def _association(scores: Floats, metric: Metric) -> float:
    """Ranks where there are any, since raters who differ only in strictness share a signal."""
    found = krippendorff_alpha(scores, metric) if metric == "nominal" else spearman_rho(scores)
    return found or 0.0


def _consensus(scores: Floats, metric: Metric) -> Floats:
    if metric == "nominal":
        return commonest(scores)
    return np.round(row_means(scores - row_means(scores.T)), 10)
