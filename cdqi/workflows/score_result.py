"""The figures of a stored scoring. Nothing here asks a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cdqi.errors import InputError
from cdqi.models.meter import Meter
from cdqi.store.scorings import Scoring
from cdqi.store.study import StudyStore
from cdqi.tools.index import Index, discussion_index, pooled_index, scale_of
from cdqi.tools.sampling import half_width
from cdqi.tools.scores import ScoreTable
from cdqi.wording import counted
from cdqi.workflows.frames import frame
from cdqi.workflows.grouping import Grouping

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class TranscriptScore(Index):
    id: str
    fields: dict[str, str]


@dataclass(frozen=True)
class GroupScore(Index):
    group: dict[str, str | None]


@dataclass(frozen=True)
class Failure:
    segment: str
    category: str
    model: str
    repeat: int
    cause: str


@dataclass(frozen=True)
class ScoreResult:
    name: str  # by which `validate`, `compare`, `export` and `report` find these scores
    codebook: str
    panel: tuple[str, ...]
    mode: str
    unit: str
    scale: tuple[float, float]
    calibrated: bool
    sampled: bool
    overall: Index | None  # None with nothing to score, and for a sample drawn by group
    transcripts: list[TranscriptScore]
    groups: list[GroupScore]
    outside_certificate: tuple[str, ...]
    notes: list[str]
    failures: list[Failure]
    requests: int = 0  # this and the next are of the run that returned the result
    cost: float | None = 0

    def to_frame(self) -> DataFrame:
        """A row for each discussion."""
        return frame([{"transcript": t.id} | t.fields | _flat(t) for t in self.transcripts])

    def groups_frame(self) -> DataFrame:
        return frame([each.group | _flat(each) for each in self.groups])


def score_result(
    study: StudyStore, scoring: Scoring, grouping: Grouping | None = None, run: Meter | None = None
) -> ScoreResult:
    method, table = scoring.method, study.scorings.table(scoring)
    grouping = grouping or Grouping(study, (), method.unit, ())
    require_representative(scoring, grouping)
    scale, transcripts, failures = scale_of(table), [], []
    for id_, own in table.by_transcript():
        index = discussion_index(own)
        fields = {k: v for k, v in grouping.discussions[id_].items() if k != "transcript"}
        transcripts.append(TranscriptScore(**vars(index), id=id_, fields=fields))
        failures += _failures(study, scoring, id_, own) if index.failed else []
    groups = [
        GroupScore(
            **vars(pooled_index(list(map(discussion_index, shares)), scale)),
            group=dict(zip(grouping.fields, group, strict=True)),
        )
        for group, shares in (grouping.divide(table) if grouping.fields else {}).items()
    ]
    plain = [Index(**{k: getattr(t, k) for k in Index.__dataclass_fields__}) for t in transcripts]
    overall = pooled_index(plain, scale) if plain else None
    sample_notes = _sample_notes(scoring, grouping, groups or [overall])
    if not method.represents(()):
        overall = None
    return ScoreResult(
        name=scoring.name,
        codebook=f"{method.codebook.name}@{method.codebook.version}",
        panel=method.panel,
        mode=method.mode,
        unit=method.unit,
        scale=scale,
        calibrated=bool(method.codebook.calibration),
        sampled=method.precision is not None,
        overall=overall,
        transcripts=transcripts,
        groups=groups,
        outside_certificate=method.outside_certificate,
        notes=sample_notes + _notes(scoring, transcripts),
        failures=failures,
        requests=run.requests if run else 0,
        cost=0 if run is None else None if run.unpriced else run.cost,
    )


def require_representative(scoring: Scoring, grouping: Grouping) -> None:
    if grouping.fields and not scoring.method.represents(grouping.fields):
        drawn_for = ", ".join(scoring.method.sampled_for) or "the corpus"
        raise InputError(
            f"{scoring.name} was sampled for {drawn_for}, and would misrepresent other groups. "
            "Run `cdqi score` with this --by."
        )


def _sample_notes(scoring: Scoring, grouping: Grouping, means: Sequence[Index | None]) -> list[str]:
    method = scoring.method
    if method.precision is None:
        return []
    notes = [
        f"A sample from {len(scoring.transcripts):,} of {method.sampled_from:,} transcripts. "
        "A single discussion's figures may rest on one segment: report the means."
    ]
    if method.sampled_for:
        notes.append("Groups were sampled at different rates, so no overall mean is given.")
    reaches = [half_width(each) if each else None for each in means]
    wide = sum(reach is None or reach > method.precision for reach in reaches)
    if wide and method.represents(grouping.fields):
        notes.append(f"Too little text for ±{method.precision:g}: {counted(wide, 'mean')}.")
    return notes


def _failures(study: StudyStore, scoring: Scoring, id_: str, own: ScoreTable) -> list[Failure]:
    failed = own.has_status("failed")
    keys = study.scorings.judgment_keys(scoring, id_)[failed].tolist()
    causes = study.judgments.failures(keys)
    return [
        Failure(
            own.units[unit].id,
            own.categories[category].id,
            own.raters[rater],
            int(repeat),
            causes.get(key, "answered since; run `cdqi score` again"),
        )
        for key, unit, category, rater, repeat in zip(keys, *failed.nonzero(), strict=True)
    ]


def _notes(scoring: Scoring, transcripts: list[TranscriptScore]) -> list[str]:
    codebook, notes = scoring.method.codebook, []
    if nominal := [c.name for c in codebook.categories if c.measurement == "nominal"]:
        notes.append(f"Nominal, and so not in the index: {', '.join(nominal)}.")
    scales = {(c.values[0], c.values[-1]) for c in codebook.categories if c.name not in nominal}
    if len(scales) > 1:
        notes.append("The categories have different scales; the 0–1 index weighs them equally.")
    notes += [
        f"{each.model} is left out of {each.category}: it rated the low example above the high."
        for each in codebook.calibration
        if not each.orders_examples
    ]
    if partial := sum(None in t.categories.values() for t in transcripts if t.cdqi is not None):
        notes.append(
            f"In {counted(partial, 'discussion')} a category has no level, so the index is the "
            "mean of the other categories."
        )
    if short := sum(None in t.models.values() for t in transcripts if t.cdqi is not None):
        notes.append(
            f"In {counted(short, 'discussion')} a model has no index, so the ensemble is the "
            "mean of the other models."
        )
    if absent := len(scoring.transcripts) - len(transcripts):
        notes.append(f"Left out, with no speech long enough: {counted(absent, 'transcript')}.")
    return notes


def _flat(index: Index) -> dict[str, Any]:
    low, high = index.interval or (None, None)
    counts = ("discussions", "segments", "words", "scored", "not_applicable", "failed", "excluded")
    return (
        {"cdqi": index.cdqi, "cdqi_low": low, "cdqi_high": high, "normalised": index.normalised}
        | {f"category_{name}": value for name, value in index.categories.items()}
        | {f"model_{name}": value for name, value in index.models.items()}
        | {name: getattr(index, name) for name in counts}
    )
