"""From a corpus to its stored argument dynamics, a batch of discussions at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from cdqi.agents.argument_miner import arguments_among, bare
from cdqi.agents.asker import request_key
from cdqi.agents.detectors.interface import Confidences, Jobs, Window
from cdqi.agents.progress import Progress
from cdqi.agents.summariser import Summariser
from cdqi.agents.writer import Writer
from cdqi.errors import InputError
from cdqi.models import cluster_embedder
from cdqi.models.embeddings import Embedder, TextEmbedder
from cdqi.models.spec import parse_model
from cdqi.models.stored_embeddings import StoredEmbedder
from cdqi.store.dynamics import Detections, StoredVectors
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.wording import counted, duration
from cdqi.workflows.crew import Crew, lasting_name
from cdqi.workflows.detector_choice import open_detector
from cdqi.workflows.dynamics_analysis import Analyst, embedder_name
from cdqi.workflows.dynamics_corpora import choose_corpora
from cdqi.workflows.dynamics_overview import Tally, overview
from cdqi.workflows.dynamics_plan import OpenTask, Plan, Task
from cdqi.workflows.dynamics_result import DynamicsResult, SavedRun, discussion_rows
from cdqi.workflows.dynamics_values import DynamicsMethod
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.submitting import submitting_all

# On one CPU core, counting all words, though only those in arguments are embedded.
_WORDS_A_SECOND = 600


@dataclass(frozen=True)
class DynamicsJob:
    method: DynamicsMethod
    paths: Sequence[Path] = ()
    selection: str | None = None
    against: str | Path | None = None


def dynamics(folder: Path, job: DynamicsJob, terms: Terms, progress: Progress) -> DynamicsResult:
    if job.method.detect_only and (job.against is not None or job.method.summariser):
        raise InputError("--against and --summariser need more than --detect-only. Leave one out.")
    with (
        StudyStore(folder, create=bool(job.paths)) as study,
        study.long_run(),
        Crew(study, load_settings(settings_path(folder)), terms, progress) as crew,
    ):
        run = _Run(crew, job.method)
        sides = choose_corpora(study, job.paths, job.selection, job.against, progress, crew.mapper)
        run.plan.include(sides)
        run.work()
        tallies = [
            Tally(side.name, (run.rows.get(task.key) for task in own))
            for side, own in zip(sides, run.plan.sides, strict=True)
        ]
        figures = replace(
            overview(job.method, *tallies),
            left_out=run.plan.left_out,
            cost=None if crew.meter.unpriced else crew.meter.cost,
        )
        keys, *against = ([(t.id, t.key) for t in own] for own in run.plan.sides)
        saved = SavedRun(figures, keys, against[0] if against else [])
        saved.save(study)
        return saved.result(folder)


class _Run:
    def __init__(self, crew: Crew, method: DynamicsMethod) -> None:
        self._crew, self._method = crew, method
        self._agreed: set[str] = set()  # models
        self._detector = open_detector(method.detector, crew, self._clear)
        self._detections = Detections(crew.study.database)
        self.rows = discussion_rows(crew.study)
        language = crew.settings.language
        model = crew.open(parse_model(method.summariser)) if method.summariser else None
        self.plan = Plan(method, self._detector, model and [lasting_name(model), language])

        @lru_cache(maxsize=1)  # one model in memory
        def open_embedder(name: str) -> TextEmbedder:
            embedder = cluster_embedder.placed(Embedder(name), crew.cluster)
            return StoredEmbedder(embedder, StoredVectors(crew.study.database))

        self._analyst = Analyst(
            method,
            self._detector,
            open_embedder,
            Summariser(Writer(model, crew.asker, language)) if model else None,
            self._clear,
            self._causes,
        )

    def work(self) -> None:
        tasks, progress = self.plan.tasks, self._crew.progress
        left = [task for task in tasks if not self.rows.is_complete(task.key)]
        self._agree(self._announce(left) + self._estimate(left))
        done = len(tasks) - len(left)
        with submitting_all() as step:
            for batch in self.plan.batches(left):
                progress.step(f"Analysing: {done:,} of {counted(len(tasks), 'discussion')} done")
                with step():
                    for each, confidences in zip(batch, self._detect(batch), strict=True):
                        if not self.rows.is_complete(each.task.key):
                            with step():
                                self._analyse(each, confidences)
                                done += 1

    def _analyse(self, opened: OpenTask, confidences: Confidences) -> None:
        found = self._analyst.analyse(opened.transcript, opened.placed, confidences)
        # What was learnt while some answers were missing changes when they arrive.
        provisional = (
            self._detector.learns_from_corpus and self._detections.find(opened.detection) is None
        )
        self.rows.save(opened.task.key, found, complete=not (found.failures or provisional))

    def _undetected(self, batch: Sequence[OpenTask]) -> Sequence[OpenTask]:
        new = [each for each in batch if self._detections.find(each.detection) is None]
        return batch if new and self._detector.learns_from_corpus else new

    def _detect(self, batch: Sequence[OpenTask]) -> list[Confidences]:
        made: dict[str, Confidences] = {}
        if new := self._undetected(batch):
            windows, language = _windows(new), batch[0].task.language
            self._clear(self._detector.requests(windows, language))
            ends = np.cumsum([len(each.placed) for each in new])
            whole = self._detector.confidence(windows, language)
            provisional = self._detector.learns_from_corpus and np.isnan(whole).any()
            for each, own in zip(new, np.split(whole, ends[:-1]), strict=True):
                made[each.detection] = own
                if not (provisional or np.isnan(own).any()):
                    self._detections.save(each.detection, own)
        found = (made.get(each.detection, self._detections.find(each.detection)) for each in batch)
        return [each for each in found if each is not None]

    def _announce(self, left: Sequence[Task]) -> Estimate:
        """Say what is done in this process, and return the time that it takes."""
        if not left or self._method.detect_only:
            return Estimate()
        words = sum(task.words for task in left)
        models = sorted({embedder_name(self._method, task.language) for task in left})
        place = self._crew.terms.cluster or "this machine"
        self._crew.progress.say(
            f"To analyse: {counted(len(left), 'discussion')}, {counted(words, 'word')}. Arguments "
            f"are embedded on {place} by {' and '.join(models)}, downloaded on first use. "
            f"On one CPU core that takes roughly {duration(words / _WORDS_A_SECOND)}, and less "
            "where the study has their vectors."
        )
        return Estimate(seconds=words / _WORDS_A_SECOND)

    def _estimate(self, left: Sequence[Task]) -> Estimate:
        """Until its arguments are known, a discussion is taken to be nothing but arguments."""
        total = Estimate()
        for batch in self.plan.batches(left) if self._crew.models else ():
            language = batch[0].task.language
            jobs = [self._detector.requests(_windows(self._undetected(batch)), language)]
            for _, _, placed, detection in batch:
                known = self._detections.find(detection)
                chosen = arguments_among(placed, np.ones(len(placed)) if known is None else known)
                jobs += self._analyst.likely_requests(bare(each for each, _ in chosen), language)
            total = sum(map(self._crew.estimate, jobs), total)
        return total

    def _agree(self, estimate: Estimate) -> None:
        self._crew.agree(estimate)
        self._agreed |= {name for name, each in estimate.by_model.items() if each.requests}

    def _clear(self, jobs: Jobs) -> None:
        """The estimate is a guess, so it is no consent for a model that it found no work for."""
        if any(str(model.spec) not in self._agreed for model in jobs):
            self._agree(self._crew.estimate(jobs))

    def _causes(self, jobs: Jobs) -> list[str]:
        keys = [request_key(model, each) for model, requests in jobs.items() for each in requests]
        return list(self._crew.study.judgments.failures(keys).values())


def _windows(batch: Sequence[OpenTask]) -> list[Window]:
    return [window for each in batch for window in bare(each.placed)]
