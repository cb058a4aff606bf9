"""From a corpus to its stored argument dynamics, a batch of discussions at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from cdqi.agents.argument_miner import PlacedWindow, arguments_among, bare, transcript_windows
from cdqi.agents.detectors.interface import Confidences, Jobs
from cdqi.agents.progress import Progress
from cdqi.agents.summariser import Summariser
from cdqi.agents.writer import Writer
from cdqi.digests import digest
from cdqi.errors import InputError
from cdqi.models.embeddings import Embedder, TextEmbedder
from cdqi.models.spec import parse_model
from cdqi.models.stored_embeddings import StoredEmbedder
from cdqi.store.corpus import speech_digest
from cdqi.store.dynamics import Detections, StoredVectors
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.transcripts.values import Transcript
from cdqi.wording import counted
from cdqi.workflows.crew import Crew, lasting_name
from cdqi.workflows.detector_choice import open_detector
from cdqi.workflows.dynamics_analysis import Analyst, embedder_name
from cdqi.workflows.dynamics_corpora import Side, choose_corpora
from cdqi.workflows.dynamics_overview import Tally, overview
from cdqi.workflows.dynamics_result import DynamicsResult, LeftOut, SavedRun, discussion_rows
from cdqi.workflows.dynamics_values import DynamicsMethod
from cdqi.workflows.estimate import Estimate

_WINDOWS_AT_ONCE = 2000


@dataclass(frozen=True)
class DynamicsJob:
    method: DynamicsMethod
    paths: Sequence[Path] = ()
    selection: str | None = None
    against: str | Path | None = None


@dataclass(frozen=True)
class _Task:
    id: str
    language: str
    load: Callable[[str], Transcript]
    detection: str  # the keys of its rows
    key: str


_Opened = tuple[_Task, Transcript, list[PlacedWindow]]


def dynamics(folder: Path, job: DynamicsJob, terms: Terms, progress: Progress) -> DynamicsResult:
    if job.method.detect_only and (job.against is not None or job.method.summariser):
        raise InputError("--against and --summariser need more than --detect-only. Leave one out.")
    with (
        StudyStore(folder, create=bool(job.paths)) as study,
        study.long_run(),
        Crew(study, load_settings(settings_path(folder)), terms, progress) as crew,
    ):
        run = _Run(crew, job.method)
        sides = choose_corpora(study, job.paths, job.selection, job.against, progress)
        tasks = run.plan(sides)
        run.work([task for own in tasks for task in own])
        first, *second = (
            Tally(side.name, (run.rows.get(task.key) for task in own))
            for side, own in zip(sides, tasks, strict=True)
        )
        figures = overview(job.method, first, second[0] if second else None)
        cost = None if crew.meter.unpriced else crew.meter.cost
        keys = [[(task.id, task.key) for task in own] for own in tasks]
        saved = SavedRun(replace(figures, left_out=run.left_out, cost=cost), *keys)
        saved.save(study)
        return saved.result(folder)


class _Run:
    def __init__(self, crew: Crew, method: DynamicsMethod) -> None:
        self._crew, self._method, self._agreed = crew, method, False
        self._detector = open_detector(method.detector, crew)
        self._detections = Detections(crew.study.database)
        self.rows = discussion_rows(crew.study)
        self.left_out: list[LeftOut] = []
        self._writer = crew.open(parse_model(method.summariser)) if method.summariser else None

    @cached_property
    def _analyst(self) -> Analyst:
        crew = self._crew

        @lru_cache(maxsize=1)  # one model in memory
        def open_embedder(name: str) -> TextEmbedder:
            return StoredEmbedder(Embedder(name), StoredVectors(crew.study.database))

        writer = self._writer and Writer(self._writer, crew.asker, crew.settings.language)
        summariser = Summariser(writer) if writer else None
        return Analyst(
            self._method,
            self._detector,
            open_embedder,
            summariser,
            self._clear,
            lambda jobs: sum(map(len, crew.asker.unanswered(jobs).values())),
        )

    def plan(self, sides: Sequence[Side]) -> list[list[_Task]]:
        """For each side, the discussions that the detector can read, keyed by their content."""
        found = [list(self._readable(side)) for side in sides]
        if unread := [side for side, own in zip(sides, found, strict=True) if not own]:
            reasons = (f"{e.id}: {e.reason}" for e in self.left_out if e.id in unread[0].ids)
            raise InputError(next(reasons, f"{unread[0].name} has no transcripts. Choose others."))
        learnt: dict[str, list[str]] = defaultdict(list)
        if self._detector.learns_from_corpus:
            for task in (task for own in found for task in own):
                learnt[task.language].append(task.detection)
        lessons = {language: digest(sorted(texts)) for language, texts in learnt.items()}
        identity = self._detector.identity
        writer = self._writer and [lasting_name(self._writer), self._crew.settings.language]

        def keyed(task: _Task) -> _Task:
            detection = digest([identity, task.detection, lessons.get(task.language)])
            method = [asdict(self._method), embedder_name(self._method, task.language), writer]
            return replace(task, detection=detection, key=digest([detection, task.key, method]))

        return [list(map(keyed, own)) for own in found]

    def work(self, tasks: Sequence[_Task]) -> None:
        left = [task for task in tasks if not self.rows.is_complete(task.key)]
        self._agree(self._estimate(tasks, left))
        done, progress = len(tasks) - len(left), self._crew.progress
        for batch in self._batches(tasks, left):
            progress.step(
                f"Finding arguments ({done:,} of {counted(len(tasks), 'discussion')} done)"
            )
            self._clear(self._detection_requests(batch))
            confidences = self._detect(batch)
            if not self._method.detect_only:
                progress.step("Finding narratives")
            progress.expect(sum(len(placed) for *_, placed in batch), len(batch))
            for (task, transcript, placed), own in zip(batch, confidences, strict=True):
                if not self.rows.is_complete(task.key):
                    found = self._analyst.analyse(transcript, placed, own)
                    self.rows.save(task.key, found, complete=not found.failures)
                    done += 1
                progress.advance(len(placed))

    def _readable(self, side: Side) -> Iterator[_Task]:
        for id_ in side.ids:
            transcript = side.get(id_)
            try:
                self._detector.requests([], transcript.language)
            except InputError as error:
                self.left_out.append(LeftOut(id_, str(error)))
                continue
            speech = digest([speech_digest(transcript), transcript.language])
            speakers = digest([id_, [turn.fields for turn in transcript.turns]])
            yield _Task(id_, transcript.language, side.get, speech, speakers)

    def _batches(self, tasks: Sequence[_Task], left: Sequence[_Task]) -> Iterator[list[_Opened]]:
        """Each is in one language, and is all of it for a detector that learns from the corpus."""
        whole = self._detector.learns_from_corpus
        for language in sorted({task.language for task in left}):
            batch: list[_Opened] = []
            windows = 0
            for task in (task for task in (tasks if whole else left) if task.language == language):
                transcript = task.load(task.id)
                batch.append((task, transcript, placed := transcript_windows(transcript)))
                windows += len(placed)
                if windows >= _WINDOWS_AT_ONCE and not whole:
                    yield batch
                    batch, windows = [], 0
            if batch:
                yield batch

    def _undetected(self, batch: Sequence[_Opened]) -> Sequence[_Opened]:
        new = [each for each in batch if self._detections.find(each[0].detection) is None]
        return batch if new and self._detector.learns_from_corpus else new

    def _detection_requests(self, batch: Sequence[_Opened]) -> Jobs:
        windows = [each.window for *_, placed in self._undetected(batch) for each in placed]
        return self._detector.requests(windows, batch[0][0].language) if windows else {}

    def _detect(self, batch: Sequence[_Opened]) -> list[Confidences]:
        made: dict[str, Confidences] = {}
        if new := self._undetected(batch):
            windows = [each.window for *_, placed in new for each in placed]
            together = self._detector.confidence(windows, batch[0][0].language)
            ends = np.cumsum([len(placed) for *_, placed in new])
            for (task, *_), own in zip(new, np.split(together, ends[:-1]), strict=True):
                made[task.detection] = own
                if not np.isnan(own).any():
                    self._detections.save(task.detection, own)
        found = (made.get(t.detection, self._detections.find(t.detection)) for t, *_ in batch)
        return [each for each in found if each is not None]

    def _estimate(self, tasks: Sequence[_Task], left: Sequence[_Task]) -> Estimate:
        """Until its arguments are known, a discussion is taken to be nothing but arguments."""
        total = Estimate()
        for batch in self._batches(tasks, left) if self._crew.models else ():
            total += self._crew.estimate(self._detection_requests(batch))
            for task, _, placed in batch:
                known = self._detections.find(task.detection)
                chosen = arguments_among(placed, np.ones(len(placed)) if known is None else known)
                arguments = bare(each for each, _ in chosen)
                for jobs in self._analyst.likely_requests(arguments, task.language):
                    total += self._crew.estimate(jobs)
        return total

    def _agree(self, estimate: Estimate) -> None:
        self._crew.agree(estimate)
        self._agreed = bool(estimate.requests)

    def _clear(self, jobs: Jobs) -> None:
        """The estimate is a guess, so one that found nothing to ask cannot stand for consent."""
        if jobs and not self._agreed:
            self._agree(self._crew.estimate(jobs))
