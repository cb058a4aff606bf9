"""The argument dynamics of a corpus, as stored. Nothing here asks or loads a model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from pydantic import TypeAdapter

from cdqi.digests import digest
from cdqi.store.dynamics import Discussions
from cdqi.store.study import StudyStore
from cdqi.tools.dalism.differences import Difference
from cdqi.tools.dalism.witnesses import WitnessSimilarity
from cdqi.workflows.dynamics_values import Discussion, DynamicsMethod
from cdqi.workflows.frames import frame

if TYPE_CHECKING:
    from pandas import DataFrame

_DISCUSSION = TypeAdapter(Discussion)
_KIND = "dynamics"
_NEW_TABLES = (
    "The study's speakers tables have changed since this run, so parties, roles and majority "
    "status may be out of date. Run `cdqi dynamics` again."
)
_OTHER_RUN = "The comparison is from an earlier run, whose discussions were not the same as these."


@dataclass(frozen=True)
class Debater:
    """A speaker in one discussion, since a name need not be one person in two."""

    transcript: str
    speaker: str
    party: str | None
    role: str | None
    statements: int
    arguments: int
    argumentativeness: float


@dataclass(frozen=True)
class SpeakerGroup:
    field: str  # role or party
    value: str
    statements: int
    arguments: int
    argumentativeness: float


@dataclass(frozen=True)
class Corpus:
    name: str
    discussions: int
    # The smoothed distance at even steps of time from 0 to 1, over the discussions that have one.
    curve: list[float]
    curve_sd: list[float]  # empty with fewer than two


@dataclass(frozen=True)
class Comparison:
    first: Corpus
    second: Corpus
    differences: list[Difference]


@dataclass(frozen=True)
class LeftOut:
    id: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Overview:
    method: DynamicsMethod
    robustness: list[Difference] = field(default_factory=list)  # communities less HDBSCAN
    most_argumentative: list[Debater] = field(default_factory=list)
    speaker_groups: list[SpeakerGroup] = field(default_factory=list)
    witness_similarity: list[WitnessSimilarity] = field(default_factory=list)
    majority_effects: list[Difference] = field(default_factory=list)  # `measure` is the party
    comparison: Comparison | None = None
    left_out: list[LeftOut] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cost: float | None = 0


class StoredDiscussions(Sequence[Discussion]):
    """Read from the study one at a time, also after the study has been closed."""

    def __init__(self, folder: Path, keys: Iterable[tuple[str, str]]) -> None:
        self._folder, self._keys = folder.absolute(), dict(keys)
        self.ids = list(self._keys)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Discussion]:
        return self.only(self.ids)

    @overload
    def __getitem__(self, at: int) -> Discussion: ...
    @overload
    def __getitem__(self, at: slice) -> list[Discussion]: ...
    def __getitem__(self, at: int | slice) -> Discussion | list[Discussion]:
        if isinstance(at, slice):
            return list(self.only(self.ids[at]))
        [found] = self.only([self.ids[at]])
        return found

    def only(self, ids: Iterable[str]) -> Iterator[Discussion]:
        """Those of these transcripts that were analysed."""
        with StudyStore(self._folder) as study:
            rows = discussion_rows(study)
            yield from (rows.get(self._keys[id_]) for id_ in ids if id_ in self._keys)


@dataclass(frozen=True, kw_only=True)
class DynamicsResult(Overview):
    transcripts: StoredDiscussions
    against: StoredDiscussions  # the comparison's second corpus, which need not be in the study

    def to_frame(self) -> DataFrame:
        """A row for each discussion."""
        return frame(
            {"transcript": each.id} | discussion_figures(each) for each in self.transcripts
        )

    def arguments_frame(self) -> DataFrame:
        return frame(
            {"transcript": each.id} | vars(argument)
            for each in self.transcripts
            for argument in each.arguments
        )

    def narratives_frame(self) -> DataFrame:
        return frame(
            {"transcript": each.id} | vars(narrative)
            for each in self.transcripts
            for narrative in each.narratives
        )

    def speakers_frame(self) -> DataFrame:
        return frame(
            {"transcript": each.id} | _flat(asdict(speaker), "measures")
            for each in self.transcripts
            for speaker in each.speakers
        )


@dataclass(frozen=True)
class SavedRun:
    overview: Overview
    keys: list[tuple[str, str]]  # each transcript's id, and the key of its row
    against: list[tuple[str, str]] = field(default_factory=list)
    tables: str | None = None  # a digest of what then described the speakers

    def save(self, study: StudyStore) -> None:
        run = replace(self, tables=_speaker_tables(study))
        study.results.save(_KIND, "detected" if self.overview.method.detect_only else "full", run)
        if self.overview.comparison:
            study.results.save(_KIND, "compared", run)

    def result(self, folder: Path) -> DynamicsResult:
        return DynamicsResult(
            **vars(self.overview),
            transcripts=StoredDiscussions(folder, self.keys),
            against=StoredDiscussions(folder, self.against),
        )


def stored_dynamics(study: StudyStore) -> DynamicsResult | None:
    """The last full run or, if there was none, the last `--detect-only` one.

    It carries the last comparison that was made by the same method.
    """
    full, detected, compared = (
        study.results.load(_KIND, SavedRun, name) for name in ("full", "detected", "compared")
    )
    if not (run := full or detected):
        return None
    notes = [_NEW_TABLES] if run.tables != _speaker_tables(study) else []
    if compared and compared.overview.method == run.overview.method:
        notes += [_OTHER_RUN] if dict(compared.keys).keys() != dict(run.keys).keys() else []
        overview = replace(run.overview, comparison=compared.overview.comparison)
        run = SavedRun(overview, run.keys, compared.against)
    return replace(run.result(study.folder), notes=[*notes, *run.overview.notes])


def discussion_rows(study: StudyStore) -> Discussions[Discussion]:
    return Discussions(study.database, _DISCUSSION)


def _speaker_tables(study: StudyStore) -> str | None:
    """A table of discussions counts too, since its dates choose among a speaker's rows."""
    tables = study.corpus.tables
    speakers = tables.load("speakers")
    return digest([list(speakers.values()), tables.load("metadata")]) if speakers else None


def discussion_figures(discussion: Discussion) -> dict[str, Any]:
    counts = {"statements": discussion.statements, "arguments": len(discussion.arguments)}
    return (
        counts
        | {"failed_windows": discussion.failed_windows}
        | (vars(discussion.measures) if discussion.measures else {})
        | (discussion.evolution.figures if discussion.evolution else {})
    )


def _flat(row: dict[str, Any], nested: str) -> dict[str, Any]:
    inner: dict[str, Any] = row.pop(nested)
    return row | inner
