"""The stored answer behind each cell of a scoring, a few at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdqi.report.exports.redaction import Redaction
from cdqi.store.scorings import Method, Scoring
from cdqi.store.study import StudyStore
from cdqi.tools.scores import STATUSES, Cells, ScoreTable, Unit


@dataclass(frozen=True, slots=True)
class Answer:
    category: int  # this and the next two are positions in the method
    rater: int
    repeat: int
    content: dict[str, Any] | None  # a score with evidence, or probabilities; None if it failed
    failure: str | None
    reported_model: str | None


def unit_answers(
    study: StudyStore, scoring: Scoring, table: ScoreTable, redaction: Redaction
) -> Iterator[tuple[int, Unit, list[Answer]]]:
    """Each unit with its row in `table`, which is the stored one."""
    row = 0
    for id_, own in table.by_transcript():
        keys = study.scorings.judgment_keys(scoring, id_)
        for unit, cells, own_keys in zip(own.units, own.cells, keys, strict=True):
            yield row, unit, stored_answers(study, scoring.method, cells, own_keys, redaction)
            row += 1


def stored_answers(
    study: StudyStore, method: Method, cells: Cells, keys: NDArray[np.str_], redaction: Redaction
) -> list[Answer]:
    """Of one unit. A cell that failed stays failed, even if another run has answered it since."""
    asked = cells["status"] != STATUSES.index("unasked")
    failed = cells["status"] == STATUSES.index("failed")
    answered = study.judgments.answered(keys[asked & ~failed].tolist())
    causes = study.judgments.failures(keys[failed].tolist()) if failed.any() else {}
    answers = []
    places: Sequence[list[int]] = np.argwhere(asked).tolist()
    for (category, rater, repeat), key in zip(places, keys[asked].tolist(), strict=True):
        if key not in answered:
            cause = redaction.speech(redaction.message(causes.get(key, "answered since")))
            answers.append(Answer(category, rater, repeat, None, cause, None))
            continue
        content, reported = answered[key]
        if method.mode == "joint":
            content = content[method.codebook.categories[category].id]
        if evidence := content.get("evidence"):
            content = content | {"evidence": redaction.speech(evidence)}
        reported = reported and redaction.model_id(reported)
        answers.append(Answer(category, rater, repeat, content, None, reported))
    return answers
