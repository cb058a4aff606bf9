"""The rule that turns agreement on sealed segments into a verdict."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

from cdqi.tools.agreement import Agreement, measure_agreement
from cdqi.tools.precision import expected_half_width, transcripts_for
from cdqi.tools.ratings import Ratings
from cdqi.tools.reliability import CategoryReliability, Reliability
from cdqi.wording import counted

__all__ = [
    "CATEGORY_FLOOR",
    "INTERVAL_SLACK",
    "MIN_SEALED_SEGMENTS",
    "MIN_SEALED_TRANSCRIPTS",
    "Decision",
    "Verdict",
    "apply_rule",
    "decide",
    "expected_half_width",
    "ready_to_certify",
    "weak_categories",
]

Verdict = Literal["reached", "not-reached", "insufficient-data"]

CATEGORY_FLOOR = 0.40
PAPER_ALPHAS = "0.40–0.58"  # shown beside a verdict, for comparison
INTERVAL_SLACK = 0.10  # how far below the threshold the interval may reach
MIN_SEALED_SEGMENTS = 30  # scored, in each category
MIN_SEALED_TRANSCRIPTS = 3
MAX_FAILED_SHARE = 0.20  # answers may fail on just the hard segments, which flatters α
# On n segments, the part of α that is due to length may be larger by this ÷ √n of itself.
_LENGTH_DOUBT = 4.0
_TRANSCRIPTS_TO_TRUST = 10  # at this many, a sample's own noise counts as much as the typical


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    agreement: Agreement
    reasons: tuple[str, ...]  # each unmet condition and what would help; empty when reached


class _Unmet(NamedTuple):
    reason: str
    settled: bool  # False where more data could change it


def decide(
    ratings: Mapping[str, Ratings],
    *,
    threshold: float,
    reported_models: Mapping[str, Collection[str]],
    reused: bool = False,
    most_failed: Mapping[str, int] | None = None,
) -> Decision:
    """By rater: the model ids that its server reported, and its most failures in one category."""
    agreement = measure_agreement(ratings)
    verdict, reasons = apply_rule(
        agreement,
        threshold=threshold,
        reported_models=reported_models,
        reused=reused,
        most_failed=most_failed,
    )
    return Decision(verdict, agreement, reasons)


def apply_rule(
    sealed: Reliability,
    *,
    threshold: float,
    reported_models: Mapping[str, Collection[str]],
    reused: bool = False,
    most_failed: Mapping[str, int] | None = None,
) -> tuple[Verdict, tuple[str, ...]]:
    """`decide`, on figures that are already measured."""
    unmet = list(_check_sample(sealed, threshold, reused))
    if sealed.units:
        unmet += _check_mean(sealed, threshold)
        for name, category in sealed.categories.items():
            unmet += _check_answers(name, category, sealed)
            unmet += _check_floor(name, category, sealed)
        unmet += _check_panel(sealed, reported_models)
        unmet += _check_failures(sealed, most_failed or {})
    if not unmet:
        return "reached", ()
    unmet.sort(key=lambda each: not each.settled)
    verdict: Verdict = "not-reached" if unmet[0].settled else "insufficient-data"
    return verdict, tuple(each.reason for each in unmet)


def ready_to_certify(tuning: Reliability, threshold: float) -> bool:
    """Whether the tuning figures are worth one of the few looks at sealed segments."""
    return (
        tuning.alpha is not None
        and tuning.alpha >= threshold
        and all(_weakest_figure(each) >= CATEGORY_FLOOR for each in tuning.categories.values())
    )


def weak_categories(tuning: Reliability, threshold: float) -> list[str]:
    """Those undefined, below the threshold or failing the length check, weakest first."""
    figures = {}
    for name, category in tuning.categories.items():
        if (weakest := _weakest_figure(category)) < CATEGORY_FLOOR:
            figures[name] = weakest
        elif category.alpha is not None and category.alpha < threshold:
            figures[name] = category.alpha
    return sorted(figures, key=figures.__getitem__)


def _weakest_figure(category: CategoryReliability) -> float:
    figures = (category.alpha, category.alpha_without_length)
    return min((each for each in figures if each is not None), default=-math.inf)


def _large_enough(segments: int, transcripts: int) -> bool:
    return segments >= MIN_SEALED_SEGMENTS and transcripts >= MIN_SEALED_TRANSCRIPTS


def _precise(sealed: Reliability) -> bool:
    """Whether a codebook exactly at the threshold could have passed on this much text."""
    if sealed.alpha is None or sealed.interval is None:
        return False
    large = _large_enough(sealed.units, sealed.clusters)
    return large and sealed.alpha - sealed.interval[0] <= INTERVAL_SLACK


def _check_sample(sealed: Reliability, threshold: float, reused: bool) -> Iterator[_Unmet]:
    if reused:
        yield _Unmet(
            "These sealed segments were used in an earlier look, so the figure certifies nothing. "
            "Add new transcripts.",
            settled=False,
        )
    if not _large_enough(sealed.units, sealed.clusters):
        yield _Unmet(
            f"The sealed sample has {counted(sealed.units, 'segment')} from "
            f"{counted(sealed.clusters, 'transcript')}; a certificate takes at least "
            f"{MIN_SEALED_SEGMENTS} from {MIN_SEALED_TRANSCRIPTS}. {_more_text(sealed, threshold)}",
            settled=False,
        )
    elif sealed.alpha is not None and sealed.interval is not None:
        low, high = sealed.interval
        least = threshold - INTERVAL_SLACK
        could_pass = sealed.alpha >= threshold or (high >= threshold and not _precise(sealed))
        if low < least and could_pass:
            yield _Unmet(
                f"The 95% interval of α reaches down to {_below(low, least)}, and must stay at "
                f"{least:.3g} or above. {_more_text(sealed, threshold)}",
                settled=False,
            )


def _check_mean(sealed: Reliability, threshold: float) -> Iterator[_Unmet]:
    if sealed.alpha is not None and sealed.alpha < threshold:
        ruled_out = sealed.interval is not None and sealed.interval[1] < threshold
        weakest = ", ".join(weak_categories(sealed, threshold)[:3])
        yield _Unmet(
            f"Mean α is {_below(sealed.alpha, threshold)}, below the threshold of {threshold:g}. "
            f"Clearer wording (weakest: {weakest}) or stronger models would help.",
            settled=(ruled_out and _large_enough(sealed.units, sealed.clusters))
            or _precise(sealed),
        )


def _check_answers(
    name: str, category: CategoryReliability, sealed: Reliability
) -> Iterator[_Unmet]:
    raters = len(sealed.raters) - len(category.absent_raters)
    if raters < 2:
        absent = ", ".join(category.absent_raters)
        cause = f" (nothing usable came from {absent})" if absent else ""
        yield _Unmet(
            f"Fewer than two raters count for {name}{cause}. "
            "Use more or stronger models, or run again if their requests failed.",
            settled=True,
        )
        return
    asked = raters * sealed.units
    if category.missing > MAX_FAILED_SHARE * asked:
        yield _Unmet(
            f"{category.missing} of the {asked} answers for {name} failed, and at most "
            f"{MAX_FAILED_SHARE:.0%} may. Run again to ask for them.",
            settled=False,
        )
    scored, transcripts = category.scored_units, category.scored_clusters
    if _large_enough(sealed.units, sealed.clusters) and not _large_enough(scored, transcripts):
        remedy = "Add transcripts in which it applies, or widen its wording."
        if scored:
            growth = max(MIN_SEALED_SEGMENTS / scored, MIN_SEALED_TRANSCRIPTS / transcripts)
            needed = counted(math.ceil(sealed.units * growth), "unused sealed segment")
            remedy = f"At this rate a new look takes about {needed}."
        yield _Unmet(
            f"Two raters scored {name} on only {counted(scored, 'segment')} from "
            f"{counted(transcripts, 'transcript')} ({category.not_applicable} answers were "
            f"not-applicable, {category.missing} failed); a certificate takes "
            f"{MIN_SEALED_SEGMENTS} from {MIN_SEALED_TRANSCRIPTS}. {remedy}",
            settled=False,
        )


def _check_floor(name: str, category: CategoryReliability, sealed: Reliability) -> Iterator[_Unmet]:
    enough = _large_enough(category.scored_units, category.scored_clusters)
    if category.alpha is None:
        if category.scored_units:
            yield _Unmet(
                f"Every score for {name} is the same, so its α is undefined. "
                "Reword its levels so that they tell these segments apart.",
                settled=enough,
            )
    elif category.alpha < CATEGORY_FLOOR:
        ruled_out = category.interval is not None and category.interval[1] < CATEGORY_FLOOR
        yield _Unmet(
            f"α for {name} is {_below(category.alpha, CATEGORY_FLOOR)}, and every category needs "
            f"{CATEGORY_FLOOR:.2f}. Reword it, or use stronger models.",
            settled=enough and (ruled_out or _precise(sealed)),
        )
    else:
        yield from _check_length(name, category.alpha, category, enough)


def _check_length(
    name: str, alpha: float, category: CategoryReliability, enough: bool
) -> Iterator[_Unmet]:
    remaining = category.alpha_without_length
    if remaining is None:
        yield _Unmet(
            f"Segment lengths are unknown, so {name} may be a count of words. Supply the lengths.",
            settled=False,
        )
        return
    doubt = (alpha - remaining) * _LENGTH_DOUBT / math.sqrt(category.scored_units)
    falls = f"With segment length removed, α for {name} falls from {alpha:.2f} to"
    remedy = "Reword it to ask what is said, not how much"
    if remaining < CATEGORY_FLOOR:
        yield _Unmet(
            f"{falls} {_below(remaining, CATEGORY_FLOOR)}, and needs {CATEGORY_FLOOR:.2f}. "
            f"{remedy}.",
            settled=enough,
        )
    elif remaining - doubt < CATEGORY_FLOOR:
        yield _Unmet(
            f"{falls} {remaining:.2f}, too near {CATEGORY_FLOOR:.2f} for "
            f"{category.scored_units} segments to rule out a count of words. "
            f"{remedy}, or add transcripts.",
            settled=False,
        )


def _check_failures(sealed: Reliability, most_failed: Mapping[str, int]) -> Iterator[_Unmet]:
    """A certificate names its panel, so every rater on it must have taken part."""
    for rater, failed in most_failed.items():
        if failed > MAX_FAILED_SHARE * sealed.units:
            yield _Unmet(
                f"{rater} failed on {failed} of {counted(sealed.units, 'segment')}, and at most "
                f"{MAX_FAILED_SHARE:.0%} may fail. Run again, or take it off the panel.",
                settled=False,
            )


def _check_panel(
    sealed: Reliability, reported_models: Mapping[str, Collection[str]]
) -> Iterator[_Unmet]:
    models = {
        rater: {model.strip().casefold() for model in reported_models.get(rater, ())} - {""}
        for rater in sealed.raters
        if any(rater not in each.absent_raters for each in sealed.categories.values())
    }
    for rater in (rater for rater, reported in models.items() if not reported):
        yield _Unmet(
            f"The server of {rater} reported no model id, so it may be the same model as another "
            "rater. Use a server that reports one.",
            settled=True,
        )
    for first, second in combinations(models, 2):
        if shared := models[first] & models[second]:
            yield _Unmet(
                f"{first} and {second} were both answered by {min(shared)}, and a model agreeing "
                "with itself shows nothing. Replace one of them.",
                settled=True,
            )


def _more_text(sealed: Reliability, threshold: float) -> str:
    if not sealed.units:
        return "Add transcripts, so that some can be sealed."
    each = sealed.units / sealed.clusters
    panel = max(len(sealed.raters), 2), len(sealed.categories)
    wanted = INTERVAL_SLACK
    typical = expected_half_width(sealed.units, sealed.clusters, *panel)
    # A smaller sample says too little of its own noise, so a typical panel stands in for it.
    if (
        _large_enough(sealed.units, sealed.clusters)
        and sealed.alpha is not None
        and sealed.interval is not None
        and typical is not None
    ):
        allowed = INTERVAL_SLACK + max(sealed.alpha - threshold, 0)
        noisier = (sealed.interval[1] - sealed.interval[0]) / 2 / typical
        wanted = allowed / noisier ** (sealed.clusters / (sealed.clusters + _TRANSCRIPTS_TO_TRUST))
    least = max(sealed.clusters + 1, MIN_SEALED_TRANSCRIPTS, math.ceil(MIN_SEALED_SEGMENTS / each))
    needed = transcripts_for(wanted, each, *panel, at_least=least)
    return (
        f"A new look at about {counted(math.ceil(needed * each), 'unused segment')} from "
        f"{counted(needed, 'sealed transcript')} should be enough to tell. Add transcripts (half "
        "of them are sealed), and raise --sealed-segments if it is lower."
    )


def _below(value: float, limit: float) -> str:
    """With the digits it takes not to look as if it met the limit."""
    digits = next((each for each in range(2, 6) if round(value, each) < round(limit, 6)), 6)
    return f"{value:.{digits}f}"
