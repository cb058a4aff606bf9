"""Whether a category written for one setting works in another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdqi.tools import guards
from cdqi.tools.alpha import krippendorff_alpha
from cdqi.tools.decision import CATEGORY_FLOOR, weak_categories
from cdqi.tools.race import Ruling
from cdqi.tools.ratings import Ratings
from cdqi.tools.reliability import measure_reliability

Finding = Literal["transfers", "raters disagree", "seldom applies", "does not vary", "not measured"]
MISFITS: tuple[Finding, ...] = ("seldom applies", "does not vary")

_SELDOM = 0.5  # the share of not-applicable answers
_UNVARIED = 0.9  # the share of scores on one level
_FEWEST_SEGMENTS = 5


@dataclass(frozen=True)
class Transfer:
    finding: Finding
    alpha: float | None
    interval: tuple[float, float] | None
    not_applicable: float  # a share of the answers
    commonest_level: float  # a share of the scores


def measure_transfer(ratings: Mapping[str, Ratings], threshold: float) -> dict[str, Transfer]:
    reliability = measure_reliability(ratings)
    weak = weak_categories(reliability, threshold)
    return {
        name: Transfer(
            _misfit(each) or ("raters disagree" if name in weak else "transfers"),
            reliability.categories[name].alpha,
            reliability.categories[name].interval,
            _declined_share(each),
            guards.commonest_share(each.scores),
        )
        for name, each in ratings.items()
    }


def judge_refit(incumbent: Ratings, candidate: Ratings, threshold: float) -> Ruling:
    """For a category that did not fit. Agreeing to skip it is easy, so α need not rise."""
    before = krippendorff_alpha(incumbent.scores, incumbent.metric)
    after = krippendorff_alpha(candidate.scores, candidate.metric)
    if fault := _misfit(candidate):
        return Ruling("lost", f"The rewritten category {fault} too.", before, after)
    needed = max(CATEGORY_FLOOR, min(before or 0, threshold))
    if after is None or after < needed:
        return Ruling("lost", f"It fits, but its α is below {needed:.2f}.", before, after)
    if guards.counts_words(candidate, after):
        return Ruling("refused", "Its scores follow the count of words.", before, after)
    reason = f"It now applies and varies, with α {after:.2f} on {len(candidate.units)} segments."
    return Ruling("winning", reason, before, after)


def _misfit(ratings: Ratings) -> Finding | None:
    if (np.isfinite(ratings.scores) | ratings.not_applicable).any(axis=1).sum() < _FEWEST_SEGMENTS:
        return "not measured"
    if _declined_share(ratings) >= _SELDOM:
        return "seldom applies"
    return "does not vary" if guards.commonest_share(ratings.scores) >= _UNVARIED else None


def _declined_share(ratings: Ratings) -> float:
    declined = int(ratings.not_applicable.sum())
    return declined / max(declined + int(np.isfinite(ratings.scores).sum()), 1)
