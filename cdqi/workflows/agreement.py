"""The ratings behind a study's finished run, or behind its scores."""

from dataclasses import replace

from cdqi.errors import InputError
from cdqi.store.study import StudyStore
from cdqi.tools.judgment import tabulate
from cdqi.tools.ratings import Metric, Ratings


def study_ratings(
    study: StudyStore, codebook: str | None, part: str, metric: Metric | None
) -> tuple[str, dict[str, Ratings]]:
    """A description of the ratings, and the ratings. With no name, the latest."""
    only_scored = study.scorings.names() and not study.runs.names()
    if part == "scored" or only_scored:
        source, ratings = _of_scores(study, codebook)
    else:
        source, ratings = _of_run(study, codebook, part)
    return source, {
        name: replace(each, metric=metric or each.metric) for name, each in ratings.items()
    }


def _of_scores(study: StudyStore, name: str | None) -> tuple[str, dict[str, Ratings]]:
    scoring = study.scorings.find(name)
    method = scoring.method
    if len(method.panel) < 2:
        raise InputError(f"{scoring.name} was scored by one model. Agreement takes two or more.")
    notes = [scoring.name, f"all scored {method.unit}{'es' if method.unit == 'speech' else 's'}"]
    notes += ["first run"] * (method.repeats > 1)
    notes += ["calibrated"] * bool(method.codebook.calibration)
    return ", ".join(notes), study.scorings.table(scoring).ratings()


def _of_run(study: StudyStore, codebook: str | None, part: str) -> tuple[str, dict[str, Ratings]]:
    run = study.runs.finished(codebook)
    if run is None or run.outcome is None or run.outcome.codebook.certificate is None:
        known = ", ".join(sorted(study.runs.names()))
        raise InputError(
            f"No finished run made a codebook named {codebook!r}. This study's runs: {known}. "
            "For scores, add --part scored."
            if codebook and known
            else f"{study.folder} has no finished run. Run `cdqi induce`, or give a ratings file."
        )
    certificate = run.outcome.codebook.certificate
    if not (judgments := study.runs.judgments(run, part)):
        raise InputError(
            f"{run.name} has no {part} ratings. Use --part tuning, or add transcripts."
        )
    ratings = tabulate(judgments, run.outcome.codebook.categories, certificate.panel)
    notes = [f"{part} segments"]
    notes += ["reused"] * (certificate.reused and part == "sealed")
    notes += ["calibrated"] * certificate.calibrated
    return f"{run.name}, {', '.join(notes)}", ratings
