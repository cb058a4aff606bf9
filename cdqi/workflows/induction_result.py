"""A finished run as figures and a plain verdict, recomputed from its stored ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cdqi.agents.progress import Progress
from cdqi.codebooks.files import dump_codebook, load_codebook, save_codebook
from cdqi.codebooks.schema import Category, Certificate, Codebook, excluded_raters
from cdqi.codebooks.versions import next_version
from cdqi.errors import InputError
from cdqi.graphs.induction_context import EXTENDED
from cdqi.models.meter import Meter
from cdqi.store.runs import Run, Trial
from cdqi.store.study import StudyStore
from cdqi.tools.decision import PAPER_ALPHAS
from cdqi.tools.judgment import tabulate
from cdqi.tools.reliability import measure_reliability
from cdqi.tools.transfer import Transfer
from cdqi.wording import counted, figure, span


@dataclass(frozen=True)
class CategoryResult:
    name: str
    tuning_alpha: float | None
    alpha: float | None  # sealed, as are the rest
    interval: tuple[float, float] | None
    alpha_without_length: float | None
    raw_alpha: float | None  # of every rater's stated levels, before any calibration
    scored_segments: int
    not_applicable: int
    failed: int
    excluded_raters: tuple[str, ...]  # calibrated raters that failed the example test
    transfer: Transfer | None  # of a borrowed category as it came, on tuning segments


@dataclass(frozen=True)
class InductionResult:
    verdict: str
    summary: str
    reasons: tuple[str, ...]
    alpha: float | None  # sealed
    interval: tuple[float, float] | None
    raw_alpha: float | None
    tuning_alphas: tuple[float | None, ...]  # the draft's, then after each round
    categories: dict[str, CategoryResult]
    codebook: Path
    version: int
    certificate: Certificate
    look: int | None  # how many looks at sealed segments the study had taken, with this one
    trials: tuple[Trial, ...]
    suggested: tuple[Category, ...]  # missing from a borrowed codebook, says the writer
    extended_codebook: Path | None  # the codebook with those added, not yet measured
    failures: dict[str, int]
    cost: float | None  # of this command, in US dollars; None if a price is unknown


def deliver(study: StudyStore, run: Run, meter: Meter, progress: Progress) -> InductionResult:
    """Write the codebook of a run that has now finished, but never over a person's edit."""
    earlier = run.outcome and dump_codebook(run.outcome.codebook)
    run = study.runs.finished(run.name) or run
    assert run.outcome
    path = study.codebook_path(run.name)
    if not path.exists() or (earlier and path.read_bytes() == earlier.encode()):
        save_codebook(run.outcome.codebook, path)
    elif _wording(path) != run.outcome.codebook.wording:
        progress.say(
            f"{path} has been edited, and these figures are for the wording before the edit. "
            f"Measure the edit with `cdqi induce --from {path}`."
        )
    extended = study.codebook_path(run.name + EXTENDED)
    if run.outcome.suggested and not extended.exists():
        save_codebook(_extended(run.outcome.codebook, run.outcome.suggested), extended)
    return _result_of(study, run, meter)


def _extended(codebook: Codebook, suggested: Sequence[Category]) -> Codebook:
    reason = f"Added for this setting: {', '.join(each.name for each in suggested)}."
    added = next_version(codebook, [*codebook.categories, *suggested], "cdqi", reason)
    return added.model_copy(update={"name": codebook.name + EXTENDED, "certificate": None})


def _wording(path: Path) -> str | None:
    try:
        return load_codebook(path).wording
    except InputError:
        return None


def _result_of(study: StudyStore, run: Run, meter: Meter) -> InductionResult:
    outcome = run.outcome
    assert outcome and outcome.codebook.certificate
    codebook, certificate = outcome.codebook, outcome.codebook.certificate
    on_tuning, on_sealed = (study.runs.judgments(run, part) for part in ("tuning", "sealed"))
    tuning, sealed, raw = (
        measure_reliability(tabulate(each, codebook.categories, certificate.panel, stated=stated))
        for each, stated in ((on_tuning, False), (on_sealed, False), (on_sealed, True))
    )
    categories = {
        category.id: CategoryResult(
            name=category.name,
            tuning_alpha=tuning.categories[category.id].alpha,
            alpha=figures.alpha,
            interval=figures.interval,
            alpha_without_length=figures.alpha_without_length,
            raw_alpha=raw.categories[category.id].alpha,
            scored_segments=figures.scored_units,
            not_applicable=figures.not_applicable,
            failed=sum((j.category, j.status) == (category.id, "failed") for j in on_sealed),
            excluded_raters=excluded_raters(codebook.calibration, category.id),
            transfer=outcome.transfer.get(category.id),
        )
        for category in codebook.categories
        for figures in [sealed.categories[category.id]]
    }
    return InductionResult(
        verdict=certificate.verdict,
        summary=_summary(certificate, raw.alpha),
        reasons=outcome.reasons,
        alpha=certificate.alpha,
        interval=certificate.interval,
        raw_alpha=raw.alpha,
        tuning_alphas=outcome.tuning_alphas,
        categories=categories,
        codebook=study.codebook_path(run.name),
        version=codebook.version,
        certificate=certificate,
        look=outcome.look,
        trials=outcome.trials,
        suggested=outcome.suggested,
        extended_codebook=study.codebook_path(run.name + EXTENDED) if outcome.suggested else None,
        failures=outcome.failures,
        cost=None if meter.unpriced else meter.cost,
    )


def _summary(certificate: Certificate, raw_alpha: float | None) -> str:
    opening = {
        "reached": "The models agree well enough: the codebook is certified as reliable.",
        "not-reached": "The codebook is not certified, for the reasons below.",
        "insufficient-data": "The codebook is not certified: too little unseen text to tell.",
    }[certificate.verdict]
    if not certificate.segments:
        return f"{opening} No transcript is sealed, so there is no α on unseen text."
    # Two decimals could round a miss up to the threshold, or a pass down from it.
    close = certificate.alpha is not None and abs(certificate.alpha - certificate.threshold) < 0.01
    kind = "reused segment" if certificate.reused else "sealed segment"
    measured = (
        f"On {counted(certificate.segments, kind)} "
        f"from {counted(certificate.transcripts, 'transcript')}, "
        f"{'calibrated ' if certificate.calibrated else ''}α is "
        f"{figure(certificate.alpha, 4 if close else 2)}"
    )
    notes = []
    if certificate.interval:
        notes.append(f"95% interval {span(certificate.interval)}")
    if certificate.calibrated:
        notes.append(f"raw α {figure(raw_alpha)}")
    if notes:
        measured += f" ({'; '.join(notes)})"
    return (
        f"{opening} {measured}, against a threshold of {certificate.threshold:g}. "
        f"The C-DQI paper's codebooks reach {PAPER_ALPHAS} with six large models. "
        "This speaks of reliability only: validity was not checked (see `cdqi validate`)."
    )
