"""Argument dynamics as LangChain tools for the drafting agents, and as a figure for the critic.

    dynamics = DynamicsTools(drafting_transcripts, FastDetector(), toolbox.show)
    tools = dynamics.tools()    # argument_measures, argument_densities, contrasting_passages
    dynamics.contrasting_passages(6)   # each is also a method, for a writer without tools
    segment_densities(segments, "en", FastDetector())   # for the critic

They read only the transcripts or segments given, and never the study, so they cannot reach a
sealed one. Nothing is loaded until a tool is called. For a language that the detector cannot read,
a tool says so and a density is None.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np
from langchain_core.tools import BaseTool, StructuredTool

from cdqi.agents.argument_miner import arguments_among, bare, place_windows, transcript_windows
from cdqi.agents.detectors.interface import Detector
from cdqi.errors import InputError
from cdqi.literature.passages import Passage, transcript_passages
from cdqi.models.embeddings import SMALL_EMBEDDER, Embedder, TextEmbedder
from cdqi.text import count_words
from cdqi.tools.dalism.clusters import centroids, cluster
from cdqi.tools.dalism.measures import MEASURES, Weights, measure
from cdqi.tools.dalism.windows import too_many_unjudged
from cdqi.transcripts.segments import segment
from cdqi.transcripts.values import Segment, Transcript
from cdqi.wording import figure

_PASSAGES_READ = 240
_FEWEST_WORDS = 60  # so that the contrast is not one of length
_MOST_PER_END = 10
_MOST_STRETCHES = 20


class _Density(NamedTuple):
    share: float  # of the spoken words that are in an argument
    confidence: float  # the windows' mean, which breaks ties


def segment_densities(
    segments: Sequence[Segment], language: str, detector: Detector
) -> list[float | None]:
    """The share of each segment's spoken words that are in an argument, from 0 to 1."""
    found = _densities([each.text for each in segments], language, detector)
    return [each.share if each else None for each in found]


class DynamicsTools:
    """`show` turns passages into the text that the writer reads and cites."""

    def __init__(
        self,
        transcripts: Sequence[Transcript],
        detector: Detector,
        show: Callable[[Sequence[Passage]], str],
        embedder: TextEmbedder | None = None,
    ) -> None:
        self._transcripts, self._detector, self._show = transcripts, detector, show
        self._embedder = embedder or Embedder(SMALL_EMBEDDER)

    def tools(self) -> list[BaseTool]:
        methods = self.argument_measures, self.argument_densities, self.contrasting_passages
        return [StructuredTool.from_function(method) for method in methods]

    def argument_measures(self, number: int) -> str:
        """Count the arguments and narratives of transcript `number` (from 1), with the measures
        of its deliberation intensity. These tell how much is argued, and not how well."""
        return self._about(number, self._measures)

    def argument_densities(self, number: int) -> str:
        """For each stretch of transcript `number` (from 1): how far in it starts (0 to 1), and the
        share of its words that are in an argument, which is a claim with a reason."""
        return self._about(number, self._stretches)

    def contrasting_passages(self, limit: int = 4) -> str:
        """Read the `limit` passages densest in arguments, and as many with the fewest."""
        count = min(max(limit, 1), _MOST_PER_END, len(self._ranked) // 2)
        if not count:
            return "Too few passages are in a language that the argument detector reads."
        return (
            f"Densest in arguments:\n{self._show(self._ranked[::-1][:count])}\n\n"
            f"Fewest arguments:\n{self._show(self._ranked[:count])}"
        )

    @cached_property
    def _ranked(self) -> list[Passage]:
        """An even sample of each transcript's passages, the least dense first."""
        scored: list[tuple[_Density, Passage]] = []
        for transcript in self._transcripts:
            long = [
                p for p in transcript_passages(transcript) if count_words(p.text) >= _FEWEST_WORDS
            ]
            sample = long[:: len(long) * len(self._transcripts) // _PASSAGES_READ + 1]
            found = _densities([p.text for p in sample], transcript.language, self._detector)
            scored += [(each, p) for each, p in zip(found, sample, strict=True) if each]
        return [passage for _, passage in sorted(scored, key=lambda pair: pair[0])]

    def _about(self, number: int, describe: Callable[[Transcript], str]) -> str:
        if not 1 <= number <= len(self._transcripts):
            return f"Transcripts are numbered from 1 to {len(self._transcripts)}."
        transcript = self._transcripts[number - 1]
        try:
            self._detector.requests([], transcript.language)
        except InputError:
            return "The argument detector cannot read this transcript's language."
        return describe(transcript)

    def _measures(self, transcript: Transcript) -> str:
        placed = transcript_windows(transcript)
        confidences = self._detector.confidence(bare(placed), transcript.language)
        if too_many_unjudged(int(np.isnan(confidences).sum()), len(placed)):
            return "Too much of this transcript is in a language that the detector cannot read."
        arguments = [each for each, _ in arguments_among(placed, confidences)]
        vectors = self._embedder.embed([each.window.text for each in arguments])
        self._embedder.close()
        labels = cluster(vectors)["hdbscan"]
        debaters = len({transcript.turns[each.turn].speaker for each in arguments})
        turns = len(transcript.turns)
        found = measure(labels, centroids(vectors, labels), debaters, turns, Weights())
        figures = ", ".join(f"{name} {figure(getattr(found, name))}" for name in MEASURES)
        return (
            f"{found.arguments} arguments by {debaters} speakers in {turns} turns, and "
            f"{found.narratives} narratives. {figures}. {found.undefined or ''}"
        ).strip()

    def _stretches(self, transcript: Transcript) -> str:
        words = sum(count_words(turn.text) for turn in transcript.turns)
        parts = segment(transcript, max(words // _MOST_STRETCHES, 200))
        shares = segment_densities(parts, transcript.language, self._detector)
        starts = np.cumsum([0, *(part.words for part in parts)]) / max(words, 1)
        return "\n".join(
            f"From {start:.2f}: {figure(share)}"
            for start, share in zip(starts, shares, strict=False)
        )


def _densities(texts: Sequence[str], language: str, detector: Detector) -> list[_Density | None]:
    """Of texts as raters read them: a paragraph for each turn, after its speaker's label."""
    spoken = [[turn.partition(": ")[2] for turn in text.split("\n\n")] for text in texts]
    placed = [place_windows(turns, language) for turns in spoken]
    answers = iter([np.nan] * sum(map(len, placed)))
    with suppress(InputError):
        answers = iter(detector.confidence([w for each in placed for w in bare(each)], language))
    found: list[_Density | None] = []
    for turns, windows in zip(spoken, placed, strict=True):
        own = list(islice(answers, len(windows)))
        if not own or np.isnan(own).any():
            found.append(None)
            continue
        argued = sum(count_words(each.window.text) for each, _ in arguments_among(windows, own))
        found.append(_Density(argued / max(sum(map(count_words, turns)), 1), fmean(own)))
    return found
