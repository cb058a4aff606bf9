"""The main job: from files and options to a finished run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from cdqi.agents.progress import Progress
from cdqi.codebooks.schema import Codebook
from cdqi.digests import digest
from cdqi.errors import AwaitingReview, InputError
from cdqi.graphs.induction_context import EXTENDED
from cdqi.store.runs import Run
from cdqi.store.settings import load_settings, save_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.wording import counted
from cdqi.workflows.adding import add_files, report_added
from cdqi.workflows.codebook_history import Shelf
from cdqi.workflows.crew import Crew, lasting_name
from cdqi.workflows.critic_codes import critic_codes
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.induction_result import InductionResult, deliver
from cdqi.workflows.notice import Notice
from cdqi.workflows.profiling import profile_unknown
from cdqi.workflows.review import SavedJob
from cdqi.workflows.team import Team, model_specs

WORKFLOWS = ("top-down", "bottom-up", "hybrid")
# These define a study, so an option that sets one is saved for the commands that follow.
_REMEMBERED = ("setting", "language", "panel", "threshold", "mode", "segment_words")


@dataclass(frozen=True)
class InductionJob:
    paths: Sequence[Path] = ()
    papers: Sequence[Path] = ()
    workflow: str | None = None
    from_codebook: str | Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # settings, where not None
    interactive: bool = False


def induce(folder: Path, job: InductionJob, terms: Terms, progress: Progress) -> InductionResult:
    settings = load_settings(settings_path(folder)).overridden(job.options)
    start = _start(job, folder)
    model_specs(settings)  # a bad panel is refused before a study is made
    with (
        StudyStore(folder, create=bool(job.paths)) as study,
        study.long_run(),
        Crew(study, settings, terms, progress) as crew,
    ):
        profile = partial(_profile_if_most, crew)
        added = add_files(
            study,
            job.paths,
            job.papers,
            mapper=crew.mapper,
            on_unknown=profile,
        )
        report_added(added, progress)
        study.corpus.split()
        if not study.corpus.ids("tuning"):
            raise InputError(f"{folder} has no transcripts. Add some with `cdqi add PATH`.")
        team, meter = Team(crew, start), crew.meter
        key = _run_key(team, job.interactive)
        run = study.runs.with_key(key)
        if run and run.outcome:
            if run.outcome.failures:
                _ask_again(team, run)
            else:
                progress.say("This run has already finished, so no model is asked.")
            return deliver(study, run, meter, progress)

        under_review = run is not None and study.reviews.latest(run.name) is not None
        if not under_review:
            _announce(team, progress)
        given = {name for name in _REMEMBERED if job.options.get(name) is not None}
        save_settings(settings_path(folder), settings.model_dump(mode="json", include=given))
        run = run or study.runs.start(key, study.unused_name(_stem(start)))
        if job.interactive:
            study.reviews.open(
                run, SavedJob(settings=settings, start=start).model_dump(mode="json")
            )
        if not under_review:
            from cdqi.graphs.induction import run_induction

            run_induction(team.context(run, interactive=job.interactive))
        if job.interactive:
            raise AwaitingReview(
                f"The run is waiting for you. Open it with `cdqi review --study {folder}`."
            )
        return deliver(study, run, meter, progress)


def _profile_if_most(crew: Crew, unknown: Sequence[Path]) -> None:
    """A few such files among many transcripts are more likely notes than another layout."""
    if len(unknown) >= len(crew.study.corpus.parts()):
        profile_unknown(crew, unknown)


def _start(job: InductionJob, folder: Path) -> str | Codebook:
    if job.from_codebook is not None:
        if job.workflow:
            raise InputError("--workflow drafts a codebook and --from refines one. Give only one.")
        return Shelf(folder).find(job.from_codebook).codebook
    if job.workflow and job.workflow not in WORKFLOWS:
        raise InputError(f"--workflow cannot be {job.workflow!r}. Use {', '.join(WORKFLOWS)}.")
    return job.workflow or "hybrid"


def _run_key(team: Team, interactive: bool) -> str:
    """The same for the same job on the same corpus, which is how a command resumes."""
    corpus, start = team.study.corpus, team.start
    named_elsewhere = {"models", "panel", "writer"}
    return digest(
        [
            team.settings.model_dump(mode="json", exclude=named_elsewhere, exclude_defaults=True),
            list(map(lasting_name, (*team.annotator.panel.values(), team.writer.model))),
            start
            if isinstance(start, str)
            else start.model_dump(mode="json", exclude_defaults=True),
            [corpus.ids(part) for part in ("drafting", "tuning", "sealed")],
            [paper["id"] for paper in corpus.papers()] if isinstance(start, str) else None,
            interactive or _tuning_codes(team),
        ]
    )


def _tuning_codes(team: Team) -> list[object]:
    """New human codes make a new job, since the critic would decide differently."""
    categories = () if isinstance(team.start, str) else team.start.categories
    return [
        (s.id, levels)
        for each in categories
        for s, levels in critic_codes(team.study, each).items()
    ]


def _announce(team: Team, progress: Progress) -> None:
    crew = team.crew
    if not crew.terms.dry_run:
        crew.require_keys(crew.models)
    notice = Notice(team)
    for line in notice.lines():
        progress.say(line)
    if not crew.terms.dry_run:
        progress.step("Fetching and checking the models")
        progress.say(notice.check_length())
    crew.consent(notice.range[1], crew.models)


def _ask_again(team: Team, run: Run) -> None:
    from cdqi.graphs.certify_step import ask_again

    assert run.outcome
    failed = counted(sum(run.outcome.failures.values()), "judgment")
    team.progress.say(
        f"This run has finished, but for {failed} that failed and will be asked again."
    )
    team.crew.consent(Estimate(), team.crew.models)
    ask_again(run.outcome, team.context(run, interactive=False))


def _stem(start: str | Codebook) -> str:
    """A file name, whatever a codebook calls itself."""
    name = start if isinstance(start, str) else re.sub(rf"-\d+({EXTENDED})?$", "", start.name)
    return "".join(c if c.isalnum() else "-" for c in name.lower())[-60:].strip("-") or "codebook"
