"""The sealed judgments behind a certificate, in the form of a scoring."""

from dataclasses import dataclass

import numpy as np

from cdqi.codebooks.schema import Certificate
from cdqi.report.exports.answers import stored_answers
from cdqi.report.exports.published import UnitRecord
from cdqi.report.exports.redaction import Redaction
from cdqi.store.scorings import KEY_BYTES, Method
from cdqi.store.study import StudyStore
from cdqi.tools.scores import STATUSES, ScoreTable, Unit, blank_cells


@dataclass(frozen=True)
class SealedSample:
    method: Method
    table: ScoreTable
    records: list[UnitRecord]


def sealed_sample(
    study: StudyStore, certificate: Certificate, redaction: Redaction
) -> SealedSample | None:
    """None unless a run of this study gave that certificate."""
    runs = (study.runs.finished(name) for name in study.runs.names())
    run = next((each for each in runs if each and each.gave(certificate)), None)
    if not (run and run.outcome and (judgments := study.runs.judgments(run, "sealed"))):
        return None
    codebook, panel = run.outcome.codebook, certificate.panel
    method = Method(
        codebook=codebook,
        panel=panel,
        mode=certificate.mode,
        unit="segment",
        segment_words=certificate.segment_words,
    )
    places = {(j.transcript, int(j.segment.rpartition("#")[2]), j.words) for j in judgments}
    units = [Unit(id_, index, 0, 0, words, "") for id_, index, words in sorted(places)]
    row, ids = {u.id: at for at, u in enumerate(units)}, [c.id for c in codebook.categories]
    cells = blank_cells(len(units), len(ids), len(panel), 1)
    keys = np.zeros(cells.shape, dtype=f"U{2 * KEY_BYTES}")
    for each in judgments:
        cell = row[each.segment], ids.index(each.category), panel.index(each.rater), 0
        values = codebook.category(each.category).values
        ranks = (-1 if x is None else values.index(x) for x in (each.score, each.stated_score))
        cells[cell], keys[cell] = (STATUSES.index(each.status), *ranks, np.nan), each.key
    table = redaction.table(ScoreTable(tuple(units), codebook.categories, panel, cells))
    records = [
        UnitRecord(unit, None, [], stored_answers(study, method, cells[at], keys[at], redaction))
        for at, unit in enumerate(table.units)
    ]
    return SealedSample(redaction.method(method), table, records)
