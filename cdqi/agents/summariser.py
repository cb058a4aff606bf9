"""A chat model's summary of a narrative, or of one argument."""

from collections.abc import Sequence

from cdqi.agents.detectors.interface import Jobs
from cdqi.agents.rating_requests import object_schema
from cdqi.agents.templates import render
from cdqi.agents.writer import Answer, Writer, blank_or_repeated
from cdqi.languages import language_name
from cdqi.models.interface import Reply, Request

_MOST_ARGUMENTS = 8
_MOST_CHARACTERS = 1200  # of each: a transcript without punctuation has endless sentences
_SUMMARY_CHARACTERS = 300


class Summariser:
    """Each group of arguments gets one summary. Of a long group, the first few are read."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer

    def requests(self, groups: Sequence[Sequence[str]]) -> Jobs:
        system = render("summariser_system", language=language_name(self.writer.language))
        schema = object_schema({"summary": self.writer.line("The key point", _SUMMARY_CHARACTERS)})
        shown = ([text[:_MOST_CHARACTERS] for text in group[:_MOST_ARGUMENTS]] for group in groups)
        prompts = (render("summarise", arguments=each) for each in shown)
        return {self.writer.model: [Request(system, "", p, schema, check=_blank) for p in prompts]}

    def summarise(self, groups: Sequence[Sequence[str]]) -> list[Reply]:
        """An answer holds the `summary`."""
        answered = self.writer.asker.ask(self.requests(groups), "summarise")
        return [each.reply for each in answered[self.writer.model]]


def _blank(answer: Answer) -> str | None:
    return blank_or_repeated([answer["summary"]], "summaries")
