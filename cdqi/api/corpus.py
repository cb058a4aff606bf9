"""Reading files, and the transcripts of a study."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cdqi.api.base import AnyPath, Paths, Yes, as_path, as_paths, several
from cdqi.api.papers import PaperMethods
from cdqi.errors import InputError

if TYPE_CHECKING:
    from cdqi.agents.progress import Progress
    from cdqi.tools.conditions import Condition
    from cdqi.transcripts.values import Transcript
    from cdqi.workflows.adding import Added
    from cdqi.workflows.parsing import Refusal
    from cdqi.workflows.profiling import Profiled
    from cdqi.workflows.survey_result import CorpusResult

Where = str | Sequence[str] | Mapping[str, object]

_COMMAS = str.maketrans("，、،", ",,,")


@dataclass(frozen=True)
class Reading:
    transcripts: list[Transcript]
    refused: list[Refusal]
    skipped: list[Refusal]  # companions, such as person lists


def read(
    paths: Paths,
    *,
    columns: Mapping[str, str] | None = None,
    profiles: Paths = (),
    study: AnyPath | None = None,
) -> Reading:
    """How files parse. Needs no study, but uses the profiles saved in one if it is named."""
    from cdqi.workflows.parsing import read_each, transcript_reader

    folder = None if study is None else as_path(study)
    reader = transcript_reader(folder, columns, as_paths(profiles))
    reading = Reading([], [], [])
    for _, transcripts in read_each(as_paths(paths), reader, reading.refused, reading.skipped):
        reading.transcripts.extend(transcripts)
    return reading


class CorpusMethods(PaperMethods):
    def add(
        self,
        paths: Paths = (),
        *,
        papers: Paths = (),
        speakers: Paths = (),
        metadata: Paths = (),
        columns: Mapping[str, str] | None = None,
        profiles: Paths = (),
        replace: bool = False,
        keep_similar: bool = False,
        progress: Progress | None = None,
    ) -> Added:
        """`speakers` and `metadata` are tables, which also apply to files added later."""
        from cdqi.agents.progress import Progress
        from cdqi.models.cluster import mapping
        from cdqi.store.study import StudyStore
        from cdqi.workflows.adding import AddOptions, add_files

        files, paper_files = as_paths(paths), as_paths(papers)
        options = AddOptions(
            columns or {},
            as_paths(profiles),
            as_paths(speakers),
            as_paths(metadata),
            replace,
            keep_similar,
        )
        has_tables = bool(options.speakers or options.metadata)
        if not (files or paper_files or has_tables):
            raise InputError("There is nothing to add. Name transcripts, or papers with --papers.")
        with (
            StudyStore(self.folder, create=True) as study,
            # These change transcripts that a run may be reading.
            study.long_run() if has_tables or replace else nullcontext(),
            mapping(self.cluster, (progress or Progress()).say) as mapper,
        ):
            return add_files(study, files, paper_files, options, mapper=mapper)

    def remove(self, ids: str | Sequence[str]) -> list[str]:
        """Take out transcripts that no run has used."""
        from cdqi.store.study import StudyStore
        from cdqi.workflows.adding import remove_transcripts

        with StudyStore(self.folder) as study, study.long_run():
            return remove_transcripts(study, several(ids))

    def profile(
        self,
        paths: Paths,
        *,
        writer: str | None = None,
        anyway: bool = False,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
    ) -> Profiled:
        """Write and save a profile for each unknown layout among these files."""
        from cdqi.agents.progress import Progress
        from cdqi.workflows.profiling import profile_files

        terms, options = self._terms(yes, budget), {"writer": writer}
        return profile_files(
            self.folder, as_paths(paths), options, terms, progress or Progress(), anyway=anyway
        )

    def corpus(
        self,
        *,
        selection: str | None = None,
        where: Where = (),
        keywords: str | Sequence[str] = (),
        min_mentions: int | None = None,
        sample: int | None = None,
        by: str | Sequence[str] = (),
        per_stratum: bool = False,
        seed: int = 0,
        save: str | None = None,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> CorpusResult:
        """Statistics of the transcripts that pass the filters, or of a sample of them.

        `where` is conditions such as "turns>=50", or values by field: {"term": [24, 25]}.
        """
        from cdqi.agents.progress import Progress
        from cdqi.store.study import StudyStore
        from cdqi.workflows.survey import SurveyJob, survey

        job = SurveyJob(
            selection=selection,
            where=_conditions(where),
            keywords=_listed(keywords),
            min_mentions=min_mentions,
            sample=sample,
            by=_listed(by),
            per_stratum=per_stratum,
            seed=seed,
            save=save,
            replace=replace,
        )
        with StudyStore(self.folder) as study:
            return survey(study, job, progress or Progress())


def _conditions(where: Where) -> list[Condition]:
    from cdqi.tools.conditions import parse_condition

    def alternatives(value: object) -> str:
        if isinstance(value, str) or not isinstance(value, Iterable):
            return str(value)
        return "|".join(map(str, value))

    if isinstance(where, Mapping):
        where = [f"{field}={alternatives(value)}" for field, value in where.items()]
    return [parse_condition(each) for each in several(where)]


def _listed(given: str | Sequence[str]) -> list[str]:
    text = given if isinstance(given, str) else ",".join(given)
    return [each.strip() for each in text.translate(_COMMAS).split(",") if each.strip()]
