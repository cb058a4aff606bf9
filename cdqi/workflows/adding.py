"""Reading files, and adding them to a study."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.literature.papers import read_paper
from cdqi.store.study import StudyStore
from cdqi.text import count_words
from cdqi.transcripts.reading import find_files, read_transcripts
from cdqi.transcripts.values import Transcript

T = TypeVar("T")


@dataclass(frozen=True)
class Refusal:
    file: str
    error: str


@dataclass(frozen=True)
class AddedTranscript:
    id: str  # for a duplicate, the id of the transcript that is already there
    file: str
    status: str  # added, duplicate or near-duplicate
    language: str
    turns: int
    speakers: int
    words: int
    left_out: float
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class AddedPaper:
    reference: str
    file: str
    status: str  # added or duplicate
    pages: int


@dataclass(frozen=True)
class Added:
    transcripts: list[AddedTranscript] = field(default_factory=list)
    papers: list[AddedPaper] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)


def read_each(
    paths: Sequence[Path], read: Callable[[Path], T], refused: list[Refusal]
) -> Iterator[tuple[Path, T]]:
    """A bad file inside a folder goes to `refused`, and the rest are read.

    A file named outright, or a folder with nothing usable, raises once the rest are done.
    """
    files, named, failures = find_files(paths), set(paths), []
    for file in files:
        try:
            content = read(file)
        except InputError as error:
            failures.append((file, error))
            refused.append(Refusal(str(file), str(error)))
        else:
            yield file, content
    if paths and not files:
        raise InputError(f"There are no files in {', '.join(map(str, paths))}. Check the path.")
    if fatal := [error for file, error in failures if file in named or len(failures) == len(files)]:
        more = f" ({len(fatal) - 1} more could not be read either.)" if len(fatal) > 1 else ""
        raise InputError(f"{fatal[0]}{more}")


def add_files(study: StudyStore, paths: Sequence[Path], papers: Sequence[Path]) -> Added:
    added = Added()
    find_files(papers)  # a mistyped path stops the command before anything is added
    for file, transcripts in read_each(paths, read_transcripts, added.refused):
        for transcript in transcripts:
            id_, status = study.corpus.add_transcript(transcript)
            added.transcripts.append(_summary(transcript, file, id_, status))
    for file, paper in read_each(papers, read_paper, added.refused):
        status = "added" if study.corpus.add_paper(asdict(paper)) else "duplicate"
        added.papers.append(AddedPaper(paper.reference, str(file), status, len(paper.pages)))
    return added


def report_added(added: Added, progress: Progress) -> None:
    for refusal in added.refused:
        progress.say(f"Left out: {refusal.error}")
    for each in added.transcripts:
        if each.status == "near-duplicate":
            progress.say(f"Left out: {each.file} is another version of {each.id}.")
        elif each.status == "added":
            for warning in each.warnings:
                progress.say(f"{each.id}: {warning}")


def _summary(transcript: Transcript, file: Path, id_: str, status: str) -> AddedTranscript:
    return AddedTranscript(
        id=id_,
        file=str(file),
        status=status,
        language=transcript.language,
        turns=len(transcript.turns),
        speakers=len({turn.speaker for turn in transcript.turns}),
        words=sum(count_words(turn.text) for turn in transcript.turns),
        left_out=transcript.left_out,
        warnings=transcript.warnings,
    )
