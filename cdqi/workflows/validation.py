"""`validate`: gather what is new, ask models where that is wanted, and compute everything."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.store.scorings import Scoring
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.workflows.checks import CheckRun, chosen_checks
from cdqi.workflows.crew import Crew
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.grouping import Grouping
from cdqi.workflows.human_file import read_codes
from cdqi.workflows.proxy import ProxyRun
from cdqi.workflows.submitting import submitting_all
from cdqi.workflows.validation_figures import compute_validation, held_out_table
from cdqi.workflows.validation_inputs import ValidationInputs, stored_inputs
from cdqi.workflows.validation_result import VALIDATION, Validation


@dataclass(frozen=True)
class ValidationJob:
    """Whatever is left empty stays as it was last given for these scores, unless `fresh`."""

    scores: str | None = None
    judge: str | None = None
    proxy_precision: float | None = None
    human: Path | None = None
    with_tuning: bool | None = None
    epsilon: float | None = None
    checks: bool | str | Sequence[str] = False
    check_units: int = 60
    by: Sequence[str] = ()
    writer: str | None = None
    seed: int | None = None
    fresh: bool = False


def validate(folder: Path, job: ValidationJob, terms: Terms, progress: Progress) -> Validation:
    if job.proxy_precision is not None and not job.judge:
        raise InputError("--proxy-precision samples windows for a judge. Give --judge MODEL too.")
    if job.epsilon is not None and not 0 <= job.epsilon <= 0.3:
        raise InputError(f"--epsilon cannot be {job.epsilon:g}. Give 0 to 0.3.")
    names = chosen_checks(job.checks)
    options = {"seed": job.seed, "writer": job.writer}
    settings = load_settings(settings_path(folder)).overridden(options)
    with (
        StudyStore(folder) as study,
        study.long_run() if job.judge or names else nullcontext(),
        Crew(study, settings, terms, progress) as crew,
    ):
        scoring = study.scorings.find(job.scores)
        table = held_out_table(study, scoring)
        ids = table.transcripts
        inputs, failures = _inputs(study, scoring, job, ids), Counter[str]()
        panel, precision = scoring.method.panel, job.proxy_precision
        judging = ProxyRun(crew, job.judge, panel, ids, precision) if job.judge else None
        checking = CheckRun(crew, scoring, table, names, job.check_units) if names else None
        crew.agree(sum((run.estimate() for run in (judging, checking) if run), Estimate()))
        with submitting_all() as step:
            if judging:
                with step():
                    proxy = judging.run()
                    inputs, failures = replace(inputs, judge=proxy.judge), Counter(proxy.failures)
            if checking:
                with step():
                    inputs = replace(inputs, variants=inputs.variants | checking.run())
                    failures += checking.failures
        inputs.save(study, scoring.name)
        result = compute_validation(study, scoring)
        study.results.save(VALIDATION, scoring.name, result)
        cost = None if crew.meter.unpriced else crew.meter.cost
        return replace(result, failures=dict(failures), requests=crew.meter.requests, cost=cost)


def _inputs(
    study: StudyStore, scoring: Scoring, job: ValidationJob, ids: Sequence[str]
) -> ValidationInputs:
    """Read before any model is asked, so that a bad file or field costs nothing."""
    kept = ValidationInputs() if job.fresh else stored_inputs(study, scoring.name)
    codes = job.human and read_codes(job.human, study.scorings.table(scoring), study.corpus.parts())
    return replace(
        kept,
        file_codes=codes or kept.file_codes,
        with_tuning=kept.with_tuning if job.with_tuning is None else job.with_tuning,
        epsilon=kept.epsilon if job.epsilon is None else job.epsilon,
        by=Grouping(study, job.by, scoring.method.unit, ids).fields or kept.by,
    )
