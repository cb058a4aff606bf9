"""One discussion's text: each scored unit with its ratings, or else its turns."""

from dataclasses import dataclass

from cdqi.report.pages.findings import Findings
from cdqi.report.pages.ratings import Rating, scored_ratings
from cdqi.report.pages.rendering import render
from cdqi.tools.index import mean_of_present, number, segment_indices
from cdqi.tools.scores import Unit


@dataclass(frozen=True)
class RatedUnit:
    unit: Unit
    index: float | None
    text: str
    ratings: dict[str, list[Rating]]


def text_page(found: Findings, id_: str) -> str:
    about = {"id": id_, "fields": found.fields[id_], "analysed": id_ in found.analysed}
    scores, study = found.scores, found.study
    if not (
        scores
        and (table := study.scorings.table(scores.scoring, [id_])).units
        and id_ in found.indices
    ):
        return render("transcript", found.redaction, transcript=study.corpus.get(id_), **about)
    parts = zip(
        table.units,
        mean_of_present(segment_indices(table), 1).tolist(),
        study.scorings.texts(table.units),
        table.cells,
        study.scorings.judgment_keys(scores.scoring, id_),
        strict=True,
    )
    units = [
        RatedUnit(unit, number(index), text, scored_ratings(scores, cells, keys))
        for unit, index, text, cells, keys in parts
    ]
    return render(
        "scored_text",
        found.redaction,
        scores=scores,
        index=found.indices[id_],
        units=[each for each in units if each.ratings],
        **about,
    )
