"""A table of scores, held against people's codes. Pure computation."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdqi.codebooks.schema import Category
from cdqi.tools.alt_test import Contest, alt_tests
from cdqi.tools.corrected_means import CorrectedMean, Labelled, corrected_means
from cdqi.tools.human_agreement import People, consensus
from cdqi.tools.index import (
    discussion_index,
    in_index,
    mean_of_present,
    number,
    pooled_index,
    scale_of,
)
from cdqi.tools.ratings import Ratings
from cdqi.tools.scores import Floats, ScoreTable
from cdqi.workflows.validation_inputs import Codes, UnitCode
from cdqi.workflows.validation_result import ENSEMBLE, CategoryValidity, HumanPoint, HumanValidity


@dataclass(frozen=True)
class _Coded:
    """One category, on the units that people coded."""

    category: Category
    rows: list[int]  # in the whole table
    people: People
    levels: dict[str, Floats]  # by model and for the ensemble: units × runs
    ensemble: Floats  # a mean of models' means, as in the index
    declined: Floats  # the share of the models' answers that are not-applicable


def human_validity(
    table: ScoreTable, codes: Codes, epsilon: float, *, includes_tuning: bool = False
) -> HumanValidity:
    """Every code must be of a unit in the table."""
    coders = tuple(sorted({code.coder for code in codes.codes}))
    coded = {
        category.id: _coded(table, at, own, coders)
        for at, category in enumerate(table.categories)
        if (own := [code for code in codes.codes if code.category == category.id])
        and any(code.level is not None for code in own)
    }
    tests = {
        rater: alt_tests({id_: _contest(each, rater) for id_, each in coded.items()}, epsilon)
        for rater in (ENSEMBLE, *table.raters)
    }
    constant = alt_tests({id_: _constant_contest(each) for id_, each in coded.items()}, epsilon)
    means, index = _means(table, coded, codes.frame)
    categories = {}
    for id_, each in coded.items():
        people, words = each.people, np.array([table.units[at].words for at in each.rows], float)
        baseline, gain = people.word_count(words, each.levels[ENSEMBLE])
        has_level = np.isfinite(people.mean)
        disputed = np.where(has_level, each.declined == 1, np.isfinite(each.ensemble))
        categories[id_] = CategoryValidity(
            name=each.category.name,
            units=int(has_level.sum()),
            ensemble=people.match(each.levels[ENSEMBLE]),
            models={rater: people.match(each.levels[rater]) for rater in table.raters},
            people=people.among_themselves(),
            words=baseline,
            over_words=gain,
            alt_test=tests[ENSEMBLE][id_],
            model_alt_tests={rater: tests[rater][id_] for rater in table.raters},
            mean=means.get(id_),
            applicability_disputes=int(disputed.sum()),
            points=_points(each, words),
            unanswered=int((has_level & np.isnan(each.declined)).sum()),
            constant_passes=bool(constant[id_].passed),
        )
    units = len({code.unit for code in codes.codes})
    return HumanValidity(codes.source, coders, units, includes_tuning, epsilon, categories, index)


def _coded(table: ScoreTable, at: int, codes: Sequence[UnitCode], coders: Sequence[str]) -> _Coded:
    category, chances = table.categories[at], {code.unit: code.probability for code in codes}
    rows = [row for row, unit in enumerate(table.units) if unit.id in chances]
    own = table.rows(rows)
    place = {unit.id: row for row, unit in enumerate(own.units)}
    scores = np.full((len(rows), len(coders)), np.nan)
    declined = np.zeros(scores.shape, dtype=bool)
    for code in codes:
        cell = place[code.unit], coders.index(code.coder)
        scores[cell], declined[cell] = (
            np.nan if code.level is None else code.level,
            code.level is None,
        )
    ratings = Ratings(
        scores,
        declined,
        tuple(map(float, category.values)),
        category.measurement,
        tuple(coders),
        tuple(place),
        tuple(unit.transcript for unit in own.units),
    )
    people = People(ratings, np.array([1 / chances[id_] for id_ in place]))
    runs = own.levels[:, at]
    levels = {rater: runs[:, column] for column, rater in enumerate(table.raters)}
    by_model = runs.reshape(len(rows), -1) if people.nominal else mean_of_present(runs, 2)
    answered = own.has_status("not-applicable") | own.has_status("scored")
    refusals = np.where(answered, own.has_status("not-applicable"), np.nan)[:, at]
    return _Coded(
        category,
        rows,
        people,
        levels | {ENSEMBLE: by_model},
        mean_of_present(by_model, 1),
        mean_of_present(refusals.reshape(len(rows), -1), 1),
    )


def _contest(coded: _Coded, rater: str) -> Contest:
    people = coded.people
    coders = dict(zip(people.codes.raters, people.codes.scores.T, strict=True))
    return Contest(people.answer(coded.levels[rater]), coders, people.nominal)


def _constant_contest(coded: _Coded) -> Contest:
    """Of a rater who reads nothing. Where one level prevails, it passes the test."""
    contest, scores = _contest(coded, ENSEMBLE), coded.people.codes.scores
    levels, counts = np.unique(scores[np.isfinite(scores)], return_counts=True)
    answers = np.where(np.isfinite(contest.model), levels[counts.argmax()], np.nan)
    return replace(contest, model=answers)


def _means(
    table: ScoreTable, coded: dict[str, _Coded], frame: Collection[str] | None
) -> tuple[dict[str, CorrectedMean], CorrectedMean | None]:
    transcripts = np.array([unit.transcript for unit in table.units])
    inside = np.isin(transcripts, transcripts if frame is None else list(frame))
    ensemble, labelled = mean_of_present(mean_of_present(table.levels, 3), 2), {}
    for at in in_index(table):
        category = table.categories[at]
        if each := coded.get(category.id):
            people, weights = np.full(len(inside), np.nan), np.zeros(len(inside))
            people[each.rows], weights[each.rows] = each.people.mean, each.people.weights
            scale = category.values[0], category.values[-1]
            labelled[category.id] = Labelled(
                ensemble[inside, at], people[inside], weights[inside], scale
            )
    means, index = corrected_means(labelled, transcripts[inside].tolist())
    # The uncorrected means are those that `score` reports, which average in the paper's order.
    discussions = table.rows(np.flatnonzero(inside).tolist()).by_transcript()
    scored = pooled_index([discussion_index(own) for _, own in discussions], scale_of(table))
    means = {id_: replace(each, model=scored.categories[id_]) for id_, each in means.items()}
    is_whole = len(labelled) == len(in_index(table))
    return means, replace(index, model=scored.cdqi) if index and is_whole else None


def _points(coded: _Coded, words: Floats) -> list[HumanPoint]:
    people = coded.people
    theirs, ours = people.mean, coded.ensemble
    if people.nominal:
        theirs, ours = (
            consensus(each, people.codes.levels, nominal=True)
            for each in (people.codes.scores, coded.levels[ENSEMBLE])
        )
    return [
        HumanPoint(people.codes.units[at], float(theirs[at]), number(ours[at]), int(words[at]))
        for at in np.flatnonzero(np.isfinite(theirs))
    ]
