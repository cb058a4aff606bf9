"""From a codebook and a corpus to stored scores."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast, get_args

from cdqi.agents.annotator import Annotator
from cdqi.agents.progress import Progress
from cdqi.codebooks.schema import Codebook
from cdqi.digests import digest
from cdqi.errors import InputError
from cdqi.models.spec import parse_panel
from cdqi.store.scorings import Method, Scoring, UnitKind
from cdqi.store.settings import Settings, load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.tools.split import draw_order
from cdqi.wording import counted
from cdqi.workflows import comparison
from cdqi.workflows.adding import add_files, report_added
from cdqi.workflows.certificate_scope import outside_certificate
from cdqi.workflows.codebook_history import Shelf
from cdqi.workflows.crew import Crew, lasting_name
from cdqi.workflows.cut_points import CutPoints
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.grouping import Grouping
from cdqi.workflows.sampled_scoring import SampledScoring
from cdqi.workflows.score_result import ScoreResult, score_result
from cdqi.workflows.scorer import Scorer
from cdqi.workflows.validation_result import VALIDATION

MOST_REPEATS = 20
_TRANSCRIPTS_TO_ESTIMATE_FROM = 300


@dataclass(frozen=True)
class ScoreJob:
    paths: Sequence[Path] = ()
    codebook: str | Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # settings, where not None
    unit: str = "segment"
    shortest_speech: int = 20
    repeats: int = 1
    by: Sequence[str] = ()
    selection: str | None = None
    precision: float | None = None


def score(folder: Path, job: ScoreJob, terms: Terms, progress: Progress) -> ScoreResult:
    found = Shelf(folder).find(job.codebook)
    settings = _settings(folder, found.codebook, job.options)
    method = _method(found.codebook, settings, job)
    with (
        StudyStore(folder, create=bool(job.paths)) as study,
        study.long_run(),
        Crew(study, settings, terms, progress) as crew,
    ):
        annotator = crew.annotator(parse_panel(method.panel), method.mode)
        report_added(
            add_files(study, job.paths, (), mapper=crew.mapper),
            progress,
        )
        study.corpus.split()
        if not (ids := study.corpus.selected(job.selection)):
            raise InputError(f"{folder} has no transcripts. Add some with `cdqi add PATH`.")
        grouping = Grouping(study, job.by, method.unit, ids)
        metadata = study.corpus.metadata()
        outside = outside_certificate(method, {metadata[id_]["language"] for id_ in ids})
        method = method.model_copy(update={"outside_certificate": outside})
        if job.precision:
            sample: dict[str, object] = {"precision": job.precision, "seed": settings.seed}
            sample |= {"sampled_for": grouping.fields, "sampled_from": len(ids)}
            method = method.model_copy(update=sample)
        progress.say(
            f"Scoring {counted(len(ids), 'transcript')} with {found.label}, "
            f"by {', '.join(method.panel)}."
        )
        stem = Path(found.name).stem if found.path == Path(found.name) else found.name
        stem += f"-{job.selection}" if job.selection else ""
        scoring = _score(crew, annotator, method, ids, stem, grouping)
        return score_result(study, scoring, grouping, crew.meter)


def _settings(folder: Path, codebook: Codebook, options: Mapping[str, Any]) -> Settings:
    """A certificate supplies the unit and mode, but never a panel, which could be a paid one."""
    certificate = codebook.certificate
    certified = certificate.model_dump(include={"mode", "segment_words"}) if certificate else {}
    settings = load_settings(settings_path(folder)).overridden(certified).overridden(options)
    in_process = any(spec.provider == "local" for spec in parse_panel(settings.panel))
    if in_process and certified and not options.get("mode"):
        return settings.overridden({"mode": "isolated"})
    return settings


def _method(codebook: Codebook, settings: Settings, job: ScoreJob) -> Method:
    if job.unit not in get_args(UnitKind):
        raise InputError(f"--unit cannot be {job.unit!r}. Use segment or speech.")
    if not 1 <= job.repeats <= MOST_REPEATS:
        raise InputError(f"--repeats cannot be {job.repeats}. Use 1 to {MOST_REPEATS}.")
    if job.precision is not None and not 0 < job.precision < math.inf:
        raise InputError(f"--precision cannot be {job.precision}. Give a half-width, such as 0.05.")
    if job.precision and all(each.measurement == "nominal" for each in codebook.categories):
        raise InputError("Every category is nominal, so there is no mean. Leave out --precision.")
    return Method(
        codebook=codebook,
        panel=tuple(map(str, parse_panel(settings.panel))),
        mode=settings.mode,
        unit=cast(UnitKind, job.unit),
        segment_words=settings.segment_words,
        shortest_speech=max(job.shortest_speech, 1) if job.unit == "speech" else None,
        repeats=job.repeats,
        selection=job.selection,
    )


def _key(method: Method, annotator: Annotator) -> str:
    codebook = method.codebook
    return digest(
        [
            codebook.wording,
            [category.id for category in codebook.categories],
            sorted((c.model, c.category, c.cuts, c.orders_examples) for c in codebook.calibration),
            list(map(lasting_name, annotator.panel.values())),
            method.model_dump(exclude={"codebook", "outside_certificate"}),
        ]
    )


def _score(
    crew: Crew,
    annotator: Annotator,
    method: Method,
    ids: Sequence[str],
    stem: str,
    grouping: Grouping,
) -> Scoring:
    scorings, cuts = crew.study.scorings, CutPoints(crew, annotator, method, ids)

    def calibrated() -> Method:
        return method.model_copy(update={"codebook": cuts.calibrated()})

    resumable = cuts.are_frozen and not method.precision
    done = scorings.complete(_key(calibrated(), annotator)) if resumable else set()
    left = [id_ for id_ in ids if id_ not in done]
    if method.precision:
        crew.progress.say(
            "The sample's size depends on how scores vary. What follows is for the whole "
            "corpus, and so is the most that it can take."
        )
    crew.agree(_estimate(Scorer(crew, annotator, method), left) + cuts.estimate())
    scorer = Scorer(crew, annotator, calibrated())
    key = _key(scorer.method, annotator)
    if method.precision:
        scoring = scorings.start(digest([key, ids]), f"{stem}-sample", scorer.method, ids)
        sampled = SampledScoring(scorer, scoring, grouping).run()
        if crew.meter.requests:
            _forget_analyses(crew, scoring)
        return scorings.finish(replace(scoring, transcripts=tuple(sampled)))
    scoring, finished = scorings.start(key, stem, scorer.method, ids), len(ids) - len(left)
    is_known = scoring.name in scorings.names()
    if is_known and (left or scorings.find(scoring.name).transcripts != scoring.transcripts):
        _forget_analyses(crew, scoring)
    crew.progress.step(f"Scoring {counted(len(left), 'transcript')}")
    for scored in scorer.rate_all(left):
        scorings.save(scoring, scored)
        if (finished := finished + len(scored)) < len(ids):
            crew.progress.step(f"{finished:,} of {len(ids):,} transcripts are scored")
    return scorings.finish(scoring)


def _forget_analyses(crew: Crew, scoring: Scoring) -> None:
    """They would no longer be true of these scores. What they were computed from is kept."""
    results = crew.study.results
    for kind, command in ((VALIDATION, "validate"), (comparison.KIND, "compare")):
        for name in results.names(kind):
            if scoring.name in name.split(comparison.VERSUS):
                results.forget(kind, name)
                crew.progress.say(f"These scores are changing, so run `cdqi {command}` again.")


def _estimate(scorer: Scorer, ids: Sequence[str]) -> Estimate:
    """From a sample, which grows for as long as it finds nothing to ask."""
    total, seen = Estimate(), 0
    for batch in scorer.batches(sorted(ids, key=lambda id_: draw_order(0, id_))):
        total += scorer.estimate([each for units in batch.values() for each in units])
        seen += len(batch)
        if total.requests and seen >= _TRANSCRIPTS_TO_ESTIMATE_FROM:
            return total * (len(ids) / seen)
    return total
