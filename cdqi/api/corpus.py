"""Reading files, and the transcripts and papers of a study."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cdqi.api.base import Paths, StudyFolder, as_paths
from cdqi.errors import InputError

if TYPE_CHECKING:
    from cdqi.transcripts.values import Transcript
    from cdqi.workflows.adding import Added, Refusal


@dataclass(frozen=True)
class Reading:
    transcripts: list[Transcript]
    refused: list[Refusal]


def read(paths: Paths) -> Reading:
    """How files parse. Needs no study."""
    from cdqi.transcripts.reading import read_transcripts
    from cdqi.workflows.adding import read_each

    refused: list[Refusal] = []
    files = read_each(as_paths(paths), read_transcripts, refused)
    return Reading([each for _, transcripts in files for each in transcripts], refused)


class CorpusMethods(StudyFolder):
    def add(self, paths: Paths = (), *, papers: Paths = ()) -> Added:
        from cdqi.store.study import StudyStore
        from cdqi.workflows.adding import add_files

        transcript_paths, paper_paths = as_paths(paths), as_paths(papers)
        if not transcript_paths and not paper_paths:
            raise InputError("There is nothing to add. Name transcripts, or papers with --papers.")
        with StudyStore(self.folder, create=True) as study:
            return add_files(study, transcript_paths, paper_paths)
