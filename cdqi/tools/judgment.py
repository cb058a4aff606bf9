"""One rater's answer for one segment and category, and tables of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdqi.codebooks.schema import Category
from cdqi.tools.ratings import Ratings

# `excluded`: a calibrated rater that put the category's low example above its high one.
Status = Literal["scored", "not-applicable", "failed", "excluded"]


@dataclass(frozen=True)
class Judgment:
    category: str
    segment: str
    transcript: str
    words: int
    rater: str
    status: Status
    score: int | None
    stated_score: int | None  # before calibration
    key: str
    evidence: str | None = None
    failure: str | None = None
    reported_model: str | None = None
    expected: float | None = None  # an in-process rater's probability-weighted rank, from 0


def tabulate(
    judgments: Sequence[Judgment],
    categories: Sequence[Category],
    raters: Sequence[str],
    *,
    stated: bool = False,
) -> dict[str, Ratings]:
    """A units × raters table for each category; with `stated`, of the uncalibrated scores."""
    units = {judgment.segment: judgment for judgment in judgments}
    row = {unit: at for at, unit in enumerate(units)}
    column = {rater: at for at, rater in enumerate(raters)}
    tables = {
        category.id: Ratings(
            scores=np.full((len(units), len(raters)), np.nan),
            not_applicable=np.zeros((len(units), len(raters)), dtype=bool),
            levels=tuple(map(float, category.values)),
            metric=category.measurement,
            raters=tuple(raters),
            units=tuple(units),
            clusters=tuple(unit.transcript for unit in units.values()),
            words=np.array([unit.words for unit in units.values()], dtype=float),
        )
        for category in categories
    }
    for judgment in judgments:
        if table := tables.get(judgment.category):
            cell = row[judgment.segment], column[judgment.rater]
            score = judgment.stated_score if stated else judgment.score
            table.scores[cell] = np.nan if score is None else score
            table.not_applicable[cell] = judgment.status == "not-applicable"
    return tables
