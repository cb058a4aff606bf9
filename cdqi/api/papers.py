"""The papers of a study."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from cdqi.api.base import StudyFolder

if TYPE_CHECKING:
    from cdqi.literature.openalex import Record
    from cdqi.literature.passages import Passage
    from cdqi.workflows.reading_list import Found, ListedPaper

Picks = str | Sequence[int]


class PaperMethods(StudyFolder):
    def papers(self) -> list[ListedPaper]:
        """The study's own, then the built-in summaries."""
        from cdqi.store.study import StudyStore
        from cdqi.workflows.reading_list import list_papers

        with StudyStore(self.folder) as study:
            return list_papers(study)

    def search_papers(self, query: str, limit: int = 5) -> list[Passage]:
        """The passages nearest in meaning, best first."""
        from cdqi.store.study import StudyStore
        from cdqi.workflows.reading_list import search_papers

        with StudyStore(self.folder) as study:
            return search_papers(study, query, limit)

    def find_papers(
        self,
        query: str,
        *,
        pick: Picks | Callable[[list[Record]], Picks] = (),
        limit: int = 10,
        since: int | None = None,
        url: str | None = None,
    ) -> Found:
        """Search OpenAlex, and add the abstracts of the records picked, which count from 1."""
        from cdqi.literature.openalex import search_works
        from cdqi.workflows.reading_list import add_records, picked_numbers

        records = search_works(query, limit, since, url)
        picks = () if not records else pick(records) if callable(pick) else pick
        return add_records(self.folder, records, picked_numbers(picks, len(records)))
