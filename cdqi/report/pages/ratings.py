"""A rated unit of text, with what each model said of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from cdqi.report.exports.answers import stored_answers
from cdqi.report.exports.published import Published
from cdqi.report.pages.findings import Findings
from cdqi.tools.judgment import Judgment
from cdqi.tools.scores import STATUSES, Cells


@dataclass(frozen=True, slots=True)
class Rating:
    model: str
    status: str
    level: int | None
    stated: int | None  # before calibration
    evidence: str | None  # or the cause of a failure

    @property
    def chip(self) -> Markup:
        return _chip(self.status, self.level)


def scored_ratings(
    scores: Published, cells: Cells, keys: NDArray[np.str_]
) -> dict[str, list[Rating]]:
    """Of one unit, by category."""
    method, plain = scores.scoring.method, cells.tolist()
    ratings = defaultdict(list)
    for answer in stored_answers(scores.study, method, cells, keys, scores.redaction):
        category = method.codebook.categories[answer.category]
        status, *ranks, _ = plain[answer.category][answer.rater][answer.repeat]
        level, stated = (None if rank < 0 else category.levels[rank].value for rank in ranks)
        model = scores.method.panel[answer.rater]
        model += f", run {answer.repeat + 1}" * (method.repeats > 1)
        said = _evidence(answer.content) if answer.content else answer.failure
        ratings[category.id].append(Rating(model, STATUSES[status], level, stated, said))
    return ratings


def run_ratings(found: Findings, judgments: Sequence[Judgment], mode: str) -> list[Rating]:
    answered = found.study.judgments.answered([each.key for each in judgments])
    ratings = []
    for each in judgments:
        said = None
        if each.status != "failed" and each.key in answered:
            content, _ = answered[each.key]
            said = _evidence(content[each.category] if mode == "joint" else content)
        model, said = found.redaction.model(each.rater), said and found.redaction.speech(said)
        ratings.append(Rating(model, each.status, each.score, each.stated_score, said))
    return ratings


@cache
def _chip(status: str, level: int | None) -> Markup:
    """Not a macro, since a report has tens of thousands, of a few kinds."""
    text = level if level is not None else "N/A" if status == "not-applicable" else status
    return Markup('<span class="level {}">{}</span>').format(status, text)


def _evidence(content: Mapping[str, Any]) -> str | None:
    """An in-process model writes none, and gives each answer's probability."""
    if chances := content.get("probabilities"):
        levels = (f"{level.replace('null', 'N/A')}: {p:.0%}" for level, p in chances.items())
        return f"Probability of {', '.join(levels)}"
    return content.get("evidence")
