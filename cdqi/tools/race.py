"""Whether a reworded category beats the wording in use, and does so honestly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdqi.tools import guards
from cdqi.tools.alpha import Coincidences, Floats, krippendorff_alpha, pairable
from cdqi.tools.coefficients import spearman_rho
from cdqi.tools.decision import CATEGORY_FLOOR
from cdqi.tools.jackknife import number_groups, standard_error, t_quantile
from cdqi.tools.length import alpha_without_length
from cdqi.tools.ratings import Ratings

Outcome = Literal["winning", "undecided", "lost", "refused"]

MIN_RACE_UNITS = 5
_CONFIDENCE = 0.90  # one-sided; the sealed segments, not the race, carry the burden of proof
_LEAST_GAIN = 0.02
_LEAST_GAIN_OVER_UNDEFINED = 0.20
_UNITS_TO_REFUSE_EARLY = 24  # on fewer, an honest revision often trips a guard by chance
_UNITS_TO_GIVE_UP = 24  # a shorter race is cheap, and its α moves in large steps
_CLUSTERS_TO_TRUST = 4
_UNITS_TO_CORRELATE = 12


@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    reason: str
    alpha_before: float | None
    alpha_after: float | None


def judge_revision(incumbent: Ratings, candidate: Ratings, *, to_come: int) -> Ruling:
    """Compare two wordings on the same units, with so many more `to_come`.

    With none to come, the ruling is never `undecided`, and `winning` replaces the incumbent.
    """
    if incumbent.units != candidate.units or incumbent.raters != candidate.raters:
        raise ValueError("Both wordings must be rated on the same units by the same raters.")
    before = krippendorff_alpha(incumbent.scores, incumbent.metric)
    after = krippendorff_alpha(candidate.scores, candidate.metric)
    seen = len(candidate.units)
    halfway = seen >= _UNITS_TO_GIVE_UP and 0 < to_come <= seen + 1
    outcome, reason = _compare(incumbent, candidate, before, after, halfway)
    if outcome == "refused" and to_come and seen < _UNITS_TO_REFUSE_EARLY:
        outcome = "undecided"
    elif outcome == "undecided" and not to_come:
        outcome = "lost"
    return Ruling(outcome, reason, before, after)


def worst_disagreements(ratings: Ratings, limit: int) -> list[int]:
    """Positions of the units on which raters differ most, worst first."""
    distance = _disagreement(ratings)
    worst = np.argsort(-distance, kind="stable")[: max(limit, 0)]
    return [int(unit) for unit in worst if distance[unit] > 0]


def disagreement_follows(ratings: Ratings, feature: Sequence[float | None]) -> float | None:
    """Spearman's ρ of a feature of the units with the raters' disagreement on them."""
    pairs = np.column_stack([_disagreement(ratings), np.array(feature, dtype=float)])
    known = pairs[np.isfinite(pairs).all(axis=1)]
    return spearman_rho(known) if len(known) >= _UNITS_TO_CORRELATE else None


def _disagreement(ratings: Ratings) -> Floats:
    """A score against a not-applicable weighs as much as two scores picked at random."""
    table = Coincidences.of(ratings.scores, ratings.metric)
    scores, declined = np.isfinite(ratings.scores).sum(axis=1), ratings.not_applicable.sum(axis=1)
    distance = 2.0 * scores * declined
    if len(table.values) > 1:
        distance += table.distance_within(table.codes) / table.chance()
    answers = scores + declined
    return np.asarray(distance / np.maximum(answers * (answers - 1), 1))


def _compare(
    incumbent: Ratings, candidate: Ratings, before: float | None, after: float | None, halfway: bool
) -> tuple[Outcome, str]:
    units = int(pairable(candidate.scores).sum())
    if after is None or units < MIN_RACE_UNITS:
        fault = guards.answers_withheld(incumbent, candidate)
        if units >= MIN_RACE_UNITS:
            fault = "The revision puts every segment in one level, so its α is undefined."
        if fault:
            return "refused", fault
        return "undecided", f"Too few segments were scored to tell: {units} of {MIN_RACE_UNITS}."

    # Raw α would keep a count of words for ever, since nothing is easier to agree on.
    counts_words = guards.counts_words(incumbent, before) and (before or 0) >= CATEGORY_FLOOR
    if counts_words:
        old = alpha_without_length(incumbent, before) or 0.0
        new = alpha_without_length(candidate, after) or 0.0
        gain, margin = new - old, max(0.1, 1 / math.sqrt(units))
        change = f"With segment length removed, α went from {old:.2f} to {new:.2f}"
    else:
        gain, margin = after - (before or 0.0), _margin(incumbent, candidate, units)
        if before is None:
            margin = max(margin, _LEAST_GAIN_OVER_UNDEFINED)
        change = f"α went from {'undefined' if before is None else f'{before:.2f}'} to {after:.2f}"

    change += f" on {units} segments"
    if gain < -margin:
        return "lost", f"{change}, which is clearly worse."
    if halfway and gain <= 0:
        return "lost", f"{change}, and a rewording that is no better at halfway seldom wins."
    if gain <= margin:
        return "undecided", f"{change}, a change within the {margin:.2f} that noise could explain."
    fault = (
        guards.answers_withheld(incumbent, candidate)
        or guards.hard_cases_dodged(incumbent, candidate, before, gain)
        or guards.collapsed(incumbent, candidate)
        or guards.became_word_count(incumbent, candidate, before, after)
        or (None if counts_words else guards.drifted(incumbent, candidate))
    )
    if fault:
        return "refused", fault
    return "winning", f"{change}, more than the {margin:.2f} that noise could explain."


def _margin(incumbent: Ratings, candidate: Ratings, units: int) -> float:
    """The gain that noise alone exceeds one time in ten, and at least one segment's worth."""
    tables = [Coincidences.of(each.scores, each.metric) for each in (incumbent, candidate)]

    def gains_leaving_out(names: tuple[str, ...]) -> Floats:
        old, new = (table.alpha_leaving_out(number_groups(names, seed=0)) for table in tables)
        return new - old

    error = standard_error(gains_leaving_out(candidate.units))
    if len(set(candidate.clusters)) >= _CLUSTERS_TO_TRUST:
        error = max(error, standard_error(gains_leaving_out(candidate.clusters)))
    return max(t_quantile(_CONFIDENCE, units - 1) * error, 1 / units, _LEAST_GAIN)
