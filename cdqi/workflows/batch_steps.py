"""The jobs that a plan's cell is made of. Each is the same job as its command."""

from dataclasses import dataclass
from pathlib import Path

from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.models.cluster import mapping
from cdqi.store.settings import save_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.text import read_text
from cdqi.tools.conditions import parse_condition
from cdqi.tools.reliability import measure_reliability
from cdqi.workflows.adding import AddOptions, add_files, report_added
from cdqi.workflows.batch_plan import Cell, Plan
from cdqi.workflows.batch_status import CellStatus
from cdqi.workflows.induction import InductionJob, induce
from cdqi.workflows.proxy import proxy
from cdqi.workflows.scoring import ScoreJob, score
from cdqi.workflows.survey import SurveyJob, survey
from cdqi.workflows.validation import ValidationJob, validate
from cdqi.workflows.validation_figures import held_out_table

_OWNED = "# Written from the plan at each run of `cdqi batch`. Change the plan instead."


@dataclass(frozen=True)
class CorpusSteps:
    """One corpus of a plan is one study, so its cells share every judgment that they can."""

    plan: Plan
    name: str
    folder: Path
    progress: Progress

    def prepare(self, terms: Terms) -> None:
        corpus, settings = self.plan.corpora[self.name], self.plan.settings
        self.progress.step(f"Reading the corpus {self.name}")
        path = settings_path(self.folder)
        if path.exists() and path.stat().st_size and _OWNED not in read_text(path):
            raise InputError(f"{self.folder} is not a batch's study. Name another --study.")
        with StudyStore(self.folder, create=True) as study, study.long_run():
            values = settings.model_dump(mode="json", exclude_unset=True, exclude_none=True)
            path.write_text(f"{_OWNED}\n", encoding="utf-8")
            setting = {"setting": corpus.setting} if corpus.setting else {}
            save_settings(path, values | setting)
            options = AddOptions(speakers=corpus.speakers, metadata=corpus.metadata)
            with mapping(terms.cluster, self.progress.say) as mapper:
                added = add_files(study, corpus.paths, corpus.papers, options, mapper=mapper)
            report_added(added, self.progress)
            if not study.corpus.parts():
                raise InputError(
                    f"The corpus {self.name} has no transcripts. Give its `paths` in the plan, or "
                    "name them after the plan on the command line."
                )
            job = SurveyJob(
                where=list(map(parse_condition, corpus.where)),
                keywords=corpus.keywords,
                sample=corpus.sample,
                by=corpus.stratify,
                seed=settings.seed,
                save=self._selection,
                replace=True,
            )
            if self._selection:
                survey(study, job, self.progress)

    def induce(self, status: CellStatus, terms: Terms) -> str | Path:
        """The codebook to score with."""
        cell = status.cell
        if cell.kind == "apply":
            return cell.start
        start = {"workflow" if cell.kind == "draft" else "from_codebook": cell.start}
        options = self._options(cell) | {"language": cell.language or self.plan.settings.language}
        job = InductionJob(options=options, **start)  # type: ignore[arg-type]
        result = induce(self.folder, job, terms, self.progress)
        status.verdict, status.sealed_alpha = result.verdict, result.alpha
        status.failed += sum(result.failures.values())
        return result.codebook.stem

    def score(self, status: CellStatus, codebook: str | Path, terms: Terms) -> None:
        job = ScoreJob(
            codebook=codebook,
            options=self._options(status.cell),
            selection=self._selection,
            **self.plan.score.model_dump(),
        )
        result = score(self.folder, job, terms, self.progress)
        status.scores = result.name
        if result.overall:
            status.cdqi, status.interval = result.overall.cdqi, result.overall.interval
        with StudyStore(self.folder) as study:
            table = held_out_table(study, study.scorings.find(result.name))
        status.alpha = measure_reliability(table.ratings()).alpha
        status.failed += len(result.failures)

    def validate(self, status: CellStatus, terms: Terms) -> None:
        wanted, human = self.plan.validation, self.plan.corpora[self.name].human
        if not (wanted.judge or wanted.checks or human):
            return
        job = ValidationJob(status.scores, human=human, by=self.plan.score.by, **dict(wanted))
        result = validate(self.folder, job, terms, self.progress)
        status.proxy_rho = result.proxy.ensemble.rho if result.proxy else None
        status.failed += sum(result.failures.values())

    def proxy(self, terms: Terms) -> None:
        """All cells share it, so a forecast counts it once."""
        if judge := self.plan.validation.judge:
            precision = self.plan.validation.proxy_precision
            proxy(self.folder, judge, self._selection, precision, None, terms, self.progress)

    @property
    def _selection(self) -> str | None:
        corpus = self.plan.corpora[self.name]
        return "chosen" if corpus.where or corpus.keywords or corpus.sample else None

    def _options(self, cell: Cell) -> dict[str, object]:
        return {"panel": cell.panel, "seed": cell.seed}
