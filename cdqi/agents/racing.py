"""Racing rewordings against the wording in use, on tuning segments that the critic has not read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from cdqi.agents.annotator import Annotator
from cdqi.agents.critic import Coded, Settled
from cdqi.codebooks.schema import Category, Codebook
from cdqi.tools.judgment import Judgment
from cdqi.tools.people import alpha_with_people
from cdqi.tools.race import MIN_RACE_UNITS, Ruling, judge_revision
from cdqi.tools.ratings import Ratings
from cdqi.transcripts.values import Segment
from cdqi.wording import figure

Judge = Callable[[Ratings, Ratings], Ruling]  # of the incumbent's ratings and the candidate's

_FIRST_LAP = 12


def race(
    annotator: Annotator,
    codebook: Codebook,
    candidate: Category,
    segments: Sequence[Segment],
    settled: Settled,
    coded: Coded,
    judge: Judge | None = None,
) -> Ruling:
    """Only the candidate costs anything, because the incumbent's judgments are stored.

    A `judge` rules once on all the segments, in place of the usual race for a higher α.
    """
    incumbent, revised = codebook.category(candidate.id), codebook.with_categories(candidate)
    if candidate.wording == incumbent.wording:
        return Ruling("lost", "The wording is unchanged.", None, None)
    if len(segments) < MIN_RACE_UNITS:
        return Ruling("lost", "Too few unread tuning segments are left to test it on.", None, None)
    for size in [len(segments)] if judge else _laps(len(segments)):
        ruling = (judge or partial(judge_revision, to_come=len(segments) - size))(
            annotator.tune(codebook, segments[:size], [incumbent]).ratings[candidate.id],
            annotator.tune(revised, segments[:size], [candidate]).ratings[candidate.id],
        )
        if ruling.outcome in ("lost", "refused"):
            return ruling

    def refused(reason: str) -> Ruling:
        return replace(ruling, outcome="refused", reason=reason)

    if not annotator.orders_examples(revised, candidate) and annotator.orders_examples(
        codebook, incumbent
    ):
        return refused(
            "The panel no longer rates the high example above the low one, so it has drifted."
        )
    if len(coded) >= MIN_RACE_UNITS:
        old = _with_people(annotator, codebook, incumbent, segments, coded)
        new = _with_people(annotator, revised, candidate, segments, coded)
        change = f"α with the human codes went from {figure(old)} to {figure(new)}."
        if old is not None and (new is None or new < old):
            return refused(f"The models agree more, but less with people: {change}")
        ruling = replace(ruling, reason=f"{ruling.reason} {change}")
    if settled:
        before = _matching(annotator, codebook, incumbent, segments, settled)
        after = _matching(annotator, revised, candidate, segments, settled)
        change = f"Answers that match your rulings went from {before:.0%} to {after:.0%}."
        if after < before:
            return refused(change)
        return replace(ruling, reason=f"{ruling.reason} {change}")
    return ruling


def _matching(
    annotator: Annotator,
    codebook: Codebook,
    category: Category,
    raced: Sequence[Segment],
    settled: Settled,
) -> float:
    """The share of answers on settled segments that give the person's level."""
    levels = {segment.id: level for segment, level in settled.items()}
    answers = _answers_on(list(settled), annotator, codebook, category, raced)
    return sum(j.score == levels[j.segment] for j in answers) / max(len(answers), 1)


def _with_people(
    annotator: Annotator,
    codebook: Codebook,
    category: Category,
    raced: Sequence[Segment],
    coded: Coded,
) -> float | None:
    answers = _answers_on(list(coded), annotator, codebook, category, raced)
    codes = {segment.id: levels for segment, levels in coded.items()}
    return alpha_with_people(answers, codes, category.measurement)


def _answers_on(
    segments: Sequence[Segment],
    annotator: Annotator,
    codebook: Codebook,
    category: Category,
    raced: Sequence[Segment],
) -> list[Judgment]:
    # The raced segments, which are stored, give in-process raters their cut points.
    calibration = annotator.tune(codebook, raced, [category]).calibration
    frozen = codebook.model_copy(update={"calibration": calibration})
    return annotator.apply(frozen, segments, only=[category]).answered


def _laps(segments: int) -> list[int]:
    """Doubling sizes, so that a clear loser stops early."""
    sizes = [segments]
    while sizes[0] // 2 >= _FIRST_LAP:
        sizes.insert(0, sizes[0] // 2)
    return sizes
