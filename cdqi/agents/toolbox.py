"""The LangChain tools that drafting agents call, and the record of what they have read."""

from collections.abc import Iterable, Sequence

from langchain_core.tools import BaseTool, StructuredTool

from cdqi.agents.detectors.fast import FastDetector
from cdqi.agents.dynamics_tools import DynamicsTools
from cdqi.agents.templates import render
from cdqi.literature.index import Library
from cdqi.literature.passages import Passage, transcript_passages
from cdqi.models.embeddings import TextEmbedder
from cdqi.tools.participation import participation
from cdqi.transcripts.values import Transcript

_MOST_PER_CALL = 20


class Toolbox:
    """It holds the drafting transcripts only, so no tool can reach a sealed one."""

    def __init__(
        self,
        library: Library,
        transcripts: Sequence[Transcript],
        seed: int,
        room: int,
        embedder: TextEmbedder,
    ) -> None:
        self._library, self._transcripts, self._seed = library, transcripts, seed
        self._room = room  # passages that the writer's context can hold
        self.read: dict[str, Passage] = {}  # by the label that the writer cites
        self.dynamics = DynamicsTools(transcripts, FastDetector(), self.show, embedder)

    def tools(self, names: Iterable[str]) -> list[BaseTool]:
        dynamics = {tool.name: tool for tool in self.dynamics.tools()}
        return [dynamics.get(n) or StructuredTool.from_function(getattr(self, n)) for n in names]

    def search_papers(self, query: str, limit: int = 5) -> str:
        """Find passages on a question in the researcher's papers and in summaries of classics."""
        # Asked apart, or the summaries would crowd out the papers that the user chose.
        own = self._library.search_papers(query, (_bounded(limit) + 1) // 2, kind="paper")
        rest = self._library.search_papers(query, _bounded(limit) - len(own), kind="summary")
        return self.show([*own, *rest])

    def search_transcripts(self, query: str, limit: int = 5) -> str:
        """Find transcript passages like the query. Write it in English, as speech."""
        return self.show(self._library.search_transcripts(query, _bounded(limit)))

    def sample_transcripts(self, limit: int = 12, draw: int = 0) -> str:
        """Read a varied sample of transcript passages. Another draw gives another sample."""
        return self.show(self._library.sample_transcripts(_bounded(limit), self._seed + draw))

    def read_transcript(self, number: int, start: float = 0.5, limit: int = 8) -> str:
        """Read on in transcript `number` (from 1), beginning `start` (0 to 1) of the way in."""
        if not 1 <= number <= len(self._transcripts):
            return f"Transcripts are numbered from 1 to {len(self._transcripts)}."
        passages = transcript_passages(self._transcripts[number - 1])
        first = int(min(max(start, 0), 1) * max(len(passages) - _bounded(limit), 0))
        return self.show(passages[first : first + _bounded(limit)])

    def corpus_statistics(self) -> str:
        """For each transcript: its turns, speakers, words, median turn and cut-off turns."""
        return "\n".join(
            f"{number}. {_describe(transcript)}"
            for number, transcript in enumerate(self._transcripts, 1)
        )

    def show(self, passages: Sequence[Passage]) -> str:
        labels = {passage.id: label for label, passage in self.read.items()}
        for passage in passages:
            if passage.id not in labels and len(self.read) < self._room:
                labels[passage.id] = f"S{len(self.read) + 1}"
                self.read[labels[passage.id]] = passage
        shown = {labels[passage.id]: passage for passage in passages if passage.id in labels}
        if passages and not shown:
            return "You have read as much as you can hold. Finish now."
        return render("passages", passages=shown) or "Nothing was found."


def _bounded(limit: int) -> int:
    return min(max(limit, 1), _MOST_PER_CALL)


def _describe(transcript: Transcript) -> str:
    figures = participation(transcript.turns)
    shares = {"the busiest speaker": figures.top_share, "the chair": figures.chair_share}
    return (
        f"{transcript.id}: {figures.turns} turns, {figures.speakers} speakers, {figures.words} "
        f"words, median turn {figures.median_turn:.0f} words, "
        + "".join(f"{who} has {share:.0%} of the words, " for who, share in shares.items() if share)
        + f"{figures.cut_off} turns cut off."
    )
