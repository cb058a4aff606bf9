"""Applying one method to transcripts, a batch at a time, so that memory stays flat."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from cdqi.agents.annotator import Annotation, Annotator
from cdqi.digests import digest
from cdqi.store.scorings import KEY_BYTES, Method, ScoredTranscript
from cdqi.tools.scores import STATUSES, Unit, blank_cells
from cdqi.transcripts.segments import segment, speeches
from cdqi.transcripts.values import Segment, Transcript
from cdqi.workflows.crew import Crew
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.submitting import submitting_all

_CELLS_AT_ONCE = 10_000

Batch = dict[str, list[Segment]]  # by transcript
Rows = Mapping[str, set[int]]  # the units to ask about, by transcript; the rest stay unasked


def units_of(transcript: Transcript, method: Method) -> list[Segment]:
    if method.unit == "speech":
        return speeches(transcript, method.segment_words, method.shortest_speech or 1)
    return segment(transcript, method.segment_words)


class Scorer:
    def __init__(self, crew: Crew, annotator: Annotator, method: Method) -> None:
        self.crew, self.annotator, self.method = crew, annotator, method
        self._shape = method.shape

    def rate_all(
        self, ids: Iterable[str], only: Rows | None = None
    ) -> Iterator[list[ScoredTranscript]]:
        with submitting_all() as step:
            for batch in self.batches(ids, only):
                with step():
                    yield self._rate(batch, only)

    def batches(self, ids: Iterable[str], only: Rows | None = None) -> Iterator[Batch]:
        batch: Batch = {}
        room = most = max(_CELLS_AT_ONCE // (self._shape[0] * self._shape[1]), 1)
        for id_ in ids:
            batch[id_] = units_of(self.crew.study.corpus.get(id_), self.method)
            if (room := room - len(batch[id_] if only is None else only[id_])) <= 0:
                yield batch
                batch, room = {}, most
        if batch:
            yield batch

    def estimate(self, segments: Sequence[Segment]) -> Estimate:
        codebook, total = self.method.codebook, Estimate()
        for repeat in range(self.method.repeats):
            jobs = self.annotator.jobs(codebook, codebook.categories, segments, repeat)
            total += self.crew.estimate(
                {m: each for m, each in jobs.items() if not repeat or m.spec.provider != "local"}
            )
        return total

    def _rate(self, batch: Batch, only: Rows | None) -> list[ScoredTranscript]:
        segments = [each for units in batch.values() for each in units]
        asked = [
            at
            for at, each in enumerate(segments)
            if only is None or each.index in only[each.transcript_id]
        ]
        cells = blank_cells(len(segments), *self._shape)
        keys = np.zeros((*cells.shape, KEY_BYTES), dtype=np.uint8)
        codebook = self.method.codebook
        ranks = [{v: at for at, v in enumerate(each.values)} for each in codebook.categories]
        for repeat, annotation in enumerate(self._annotations([segments[at] for at in asked])):
            places = product(range(self._shape[0]), range(self._shape[1]), asked)
            for (category, rater, row), judgment in zip(places, annotation.judgments, strict=True):
                score, stated = (
                    -1 if level is None else ranks[category][level]
                    for level in (judgment.score, judgment.stated_score)
                )
                expected = np.nan if judgment.expected is None else judgment.expected
                cell = row, category, rater, repeat
                cells[cell] = STATUSES.index(judgment.status), score, stated, expected
                keys[cell] = np.frombuffer(bytes.fromhex(judgment.key), np.uint8)

        scored, start = [], 0
        unfinished = [STATUSES.index("unasked"), STATUSES.index("failed")]
        for id_, units in batch.items():
            rows = slice(start, start := start + len(units))
            complete = not np.isin(cells[rows]["status"], unfinished).any()
            texts = [each.text for each in units]
            scored.append(
                ScoredTranscript(
                    id_, list(map(_unit, units)), texts, cells[rows], keys[rows], complete
                )
            )
        return scored

    def _annotations(self, segments: Sequence[Segment]) -> Iterator[Annotation]:
        with submitting_all() as step:
            for repeat in range(self.method.repeats):
                with step():
                    yield self.annotator.apply(self.method.codebook, segments, repeat, "scoring")


def _unit(each: Segment) -> Unit:
    turns = each.first_turn, each.last_turn
    return Unit(each.transcript_id, each.index, *turns, each.words, digest(each.text)[:32])
