"""A study's papers: listing them, searching them, and adding records from OpenAlex."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

from cdqi.errors import InputError
from cdqi.literature.openalex import Record
from cdqi.literature.papers import Paper, builtin_notes
from cdqi.literature.passages import Passage
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.text import count_words


@dataclass(frozen=True)
class ListedPaper:
    id: str
    reference: str
    kind: str  # paper, or summary for a built-in one
    pages: int | None  # None for text without pages
    words: int


@dataclass(frozen=True)
class Found:
    records: list[Record]  # numbered from 1
    added: list[str]  # references
    already_there: list[str]


def list_papers(study: StudyStore) -> list[ListedPaper]:
    return [
        ListedPaper(
            paper.id,
            paper.reference,
            paper.kind,
            len(paper.pages) if paper.paged else None,
            sum(map(count_words, paper.pages)),
        )
        for paper in sorted(_papers(study), key=lambda each: (each.kind, each.reference.casefold()))
    ]


def search_papers(study: StudyStore, query: str, limit: int) -> list[Passage]:
    """As the drafting agents search them."""
    from cdqi.literature.index import Library
    from cdqi.models.embeddings import DEFAULT_EMBEDDER, Embedder

    if not query.strip():
        raise InputError("The search is empty. Give a few words, such as 'respect for opponents'.")
    embedder = Embedder(load_settings(settings_path(study.folder)).embedder or DEFAULT_EMBEDDER)
    with closing(Library(study.index_path, embedder, _papers(study), [])) as library:
        return library.search_papers(query, limit)


def picked_numbers(picks: str | Sequence[int], records: int) -> list[int]:
    """From `1,3`, `2-5`, `all` or numbers."""
    text = (picks if isinstance(picks, str) else ",".join(map(str, picks))).strip().lower()
    numbers: list[int] = []
    for part in re.findall(r"[^\s,;]+", f"1-{records}" if text == "all" else text):
        match = re.fullmatch(r"(\d{1,4})(?:[-–](\d{1,4}))?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1 <= first <= last <= records:
            raise InputError(
                f"{part!r} is not among the records, which are numbered 1 to {records}. "
                "Pick them as 1,3 or 2-5 or all."
            )
        numbers += range(first, last + 1)
    return sorted(set(numbers))


def add_records(folder: Path, records: list[Record], numbers: Sequence[int]) -> Found:
    found = Found(records, [], [])
    if numbers:
        with StudyStore(folder, create=True) as study:
            for record in (records[number - 1] for number in numbers):
                is_new = study.corpus.add_paper(asdict(record.as_paper()))
                (found.added if is_new else found.already_there).append(record.reference)
    return found


def _papers(study: StudyStore) -> list[Paper]:
    return [Paper(**paper) for paper in study.corpus.papers()] + builtin_notes()
