"""Every page of a study, by name."""

from collections.abc import Callable, Iterator
from functools import cached_property

from cdqi.report.pages.arguments import arguments_page
from cdqi.report.pages.codebook import codebook_page
from cdqi.report.pages.discussions import discussions_page
from cdqi.report.pages.dynamics import dynamics_page
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.overview import overview_page
from cdqi.report.pages.scores import scores_page
from cdqi.report.pages.text import text_page
from cdqi.report.pages.validity import validity_page

MAIN_PAGES: dict[str, Callable[[Findings], str]] = {
    "overview": overview_page,
    "codebook": lambda found: codebook_page(found, found.run),
    "scores": scores_page,
    "validity": validity_page,
    "dynamics": dynamics_page,
    "discussions": discussions_page,
}


class Site:
    """A name is looked up among what the study holds, and never read as a path."""

    def __init__(self, found: Findings) -> None:
        self.found = found
        self._main: dict[str, str] = {}

    def page(self, name: str) -> str | None:
        found, (kind, _, rest) = self.found, name.partition("/")
        if name in MAIN_PAGES:
            if name not in self._main:
                self._main[name] = MAIN_PAGES[name](found)
            return self._main[name]
        if kind == "codebook" and rest in found.runs:
            return codebook_page(found, found.runs[rest])
        if (id_ := self._ids.get(rest)) is None:
            return None
        if kind == "text":
            return text_page(found, id_)
        if kind == "arguments" and found.dynamics and id_ in found.analysed:
            [discussion] = found.dynamics.transcripts.only([id_])
            text = "Scores and text" if id_ in found.indices else "Transcript"
            about = {"id": id_, "fields": found.fields[id_], "text_tab": text}
            return arguments_page(
                discussion, found.redaction, method=found.dynamics.method, **about
            )
        return None

    def other_codebooks(self) -> list[str]:
        return [f"codebook/{n}" for n, run in self.found.runs.items() if run is not self.found.run]

    def results(self) -> Iterator[list[str]]:
        """For each discussion with scores or arguments, the pages that show them."""
        found = self.found
        for shown, id_ in sorted(self._ids.items(), key=lambda each: each[1] not in found.indices):
            kinds = ["text"] * (id_ in found.indices) + ["arguments"] * (id_ in found.analysed)
            if kinds:
                yield [f"{kind}/{shown}" for kind in kinds]

    def unscored(self) -> list[str]:
        """The plain transcripts of the discussions that have no scores."""
        return [f"text/{name}" for name, id_ in self._ids.items() if id_ not in self.found.indices]

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {self.found.people.transcript(id_): id_ for id_ in self.found.fields}
