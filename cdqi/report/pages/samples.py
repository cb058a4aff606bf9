"""The ratings on which a codebook's agreement is shown: a run's, or else a scoring's."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from cdqi.report.exports.published import Published
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.ratings import Rating, run_ratings, scored_ratings
from cdqi.store.runs import Run
from cdqi.tools.judgment import tabulate
from cdqi.tools.ratings import Ratings
from cdqi.transcripts.segments import segment


@dataclass(frozen=True)
class Case:
    transcript: str
    index: int
    text: str
    ratings: list[Rating]


@dataclass(frozen=True)
class Sample:
    name: str
    ratings: dict[str, Ratings]
    case: Callable[[str, int], Case]  # by category and row


def run_samples(found: Findings, run: Run) -> list[Sample]:
    """The sealed one comes first, if there is one."""
    samples = (_run_sample(found, run, part) for part in ("sealed", "tuning"))
    return [each for each in samples if each]


def scored_sample(scores: Published) -> Sample:
    table, scorings = scores.stored, scores.study.scorings

    def case(category: str, row: int) -> Case:
        unit = table.units[row]
        first = next(at for at, u in enumerate(table.units) if u.transcript == unit.transcript)
        keys = scorings.judgment_keys(scores.scoring, unit.transcript)[row - first]
        ratings = scored_ratings(scores, table.cells[row], keys)[category]
        return Case(unit.transcript, unit.index, scorings.texts([unit])[0], ratings)

    return Sample("scored units", table.ratings(), case)


def _run_sample(found: Findings, run: Run, part: str) -> Sample | None:
    judgments = found.study.runs.judgments(run, part)
    if not (judgments and run.outcome and (certificate := run.outcome.codebook.certificate)):
        return None
    ratings = tabulate(judgments, run.outcome.codebook.categories, certificate.panel)
    by_cell = defaultdict(list)
    for each in judgments:
        by_cell[each.category, each.segment].append(each)

    @cache
    def texts(id_: str) -> dict[str, str]:
        segments = segment(found.study.corpus.get(id_), certificate.segment_words)
        return {each.id: each.text for each in segments}

    def case(category: str, row: int) -> Case:
        unit, id_ = ratings[category].units[row], ratings[category].clusters[row]
        said = run_ratings(found, by_cell[category, unit], certificate.mode)
        return Case(id_, int(unit.rpartition("#")[2]), texts(id_)[unit], said)

    reused = part == "sealed" and certificate.reused
    return Sample(f"{'reused' if reused else part} segments", ratings, case)
