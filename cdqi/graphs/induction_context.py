"""What the induction graph's steps work with, and the state that passes between them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

from cdqi.agents.annotator import Annotator
from cdqi.agents.brief import Brief
from cdqi.agents.critic import Coded
from cdqi.agents.detectors.fast import FastDetector
from cdqi.agents.dynamics_tools import segment_densities
from cdqi.agents.progress import Progress
from cdqi.agents.writer import Writer
from cdqi.codebooks.schema import Category, Codebook
from cdqi.literature.index import Library
from cdqi.literature.papers import Paper, builtin_notes
from cdqi.models.embeddings import TextEmbedder
from cdqi.store.reviews import text_key
from cdqi.store.runs import Run
from cdqi.store.settings import Settings
from cdqi.store.study import StudyStore
from cdqi.tools.split import Part, draw_segments, unseen
from cdqi.transcripts.segments import segment
from cdqi.transcripts.values import Segment, Transcript

EXTENDED = "-extended"  # ends the name of a run's codebook with its suggested categories


class State(TypedDict, total=False):
    """Plain JSON only, so that a checkpoint never depends on a class of ours."""

    codebook: dict[str, Any]
    rounds: int  # of the critic
    tuning_alphas: list[float | None]
    weak: list[str]
    ready: bool  # whether the tuning figures merit a look at sealed segments
    read: dict[str, list[str]]  # segments that the critic has seen, by category
    trials: list[dict[str, Any]]
    looks: list[str]  # the wording at each of this run's looks
    finished: bool
    # Only for a codebook from another setting:
    transfer: dict[str, dict[str, Any]]  # how each category did as it came
    suggested: list[dict[str, Any]]  # categories that the writer finds missing
    # Only under review:
    action: dict[str, Any]  # what the person last asked for
    sample: str  # names the tuning sample and panel that the figures are from
    trends: dict[str, list[float | None]]  # α by category, at each measured round
    proposals: list[dict[str, Any]]
    news: str


@dataclass(frozen=True)
class Context:
    study: StudyStore
    settings: Settings
    start: str | Codebook  # a workflow's name, or the codebook to refine
    annotator: Annotator
    writer: Writer
    embedder: TextEmbedder
    progress: Progress
    run: Run
    coded: Callable[[Category], Coded]  # human codes of tuning segments
    interactive: bool = False

    @cached_property
    def brief(self) -> Brief:
        settings, spoken = self.settings, self.study.corpus.languages()
        language = self.writer.language
        return Brief(
            settings.setting, language, spoken, settings.segment_words, settings.categories
        )

    @cached_property
    def tuning_segments(self) -> list[Segment]:
        return sample_segments(self.study, self.settings, "tuning")

    @cached_property
    def tuning_by_text(self) -> dict[str, Segment]:
        return {text_key(segment.text): segment for segment in self.tuning_segments}

    def settled(self, category: Category) -> dict[Segment, int | None]:
        """A person's rulings on this run's tuning segments, the newest first."""
        rulings, segments = self.study.reviews.rulings(category), self.tuning_by_text
        return {segments[key]: level for key, level in rulings.items() if key in segments}

    @cached_property
    def argument_density(self) -> dict[str, float | None]:
        """Of each tuning segment; None in a language that the fast detector cannot read."""
        metadata, detector = self.study.corpus.metadata(), FastDetector()
        return {
            each.id: segment_densities([each], metadata[each.transcript_id]["language"], detector)[
                0
            ]
            for each in self.tuning_segments
        }

    @cached_property
    def drafting_transcripts(self) -> list[Transcript]:
        """A corpus of one or two transcripts has no drafting part, so its tuning part serves."""
        corpus = self.study.corpus
        return list(corpus.transcripts("drafting")) or list(corpus.transcripts("tuning"))

    @contextmanager
    def library(self, transcripts: Sequence[Transcript]) -> Iterator[Library]:
        papers = [Paper(**paper) for paper in self.study.corpus.papers()] + builtin_notes()
        library = Library(self.study.index_path, self.embedder, papers, transcripts)
        with closing(library):
            yield library


def is_borrowed(start: str | Codebook, study: StudyStore, settings: Settings) -> bool:
    """Whether it is a codebook from another setting, source or study."""
    if isinstance(start, str):
        return False
    if start.setting == settings.setting and not (start.credit or start.certificate):
        return False
    run = study.runs.finished(start.name.removesuffix(EXTENDED))
    return not (run and run.outcome and run.outcome.codebook.setting == start.setting)


def next_sealed_sample(study: StudyStore, settings: Settings) -> tuple[list[Segment], bool]:
    """Fresh segments while there are any, and whether these are reused instead."""
    if fresh := sample_segments(study, settings, "sealed"):
        return fresh, False
    used = sample_segments(study, settings, "sealed", reuse=True)
    return used, bool(used)


def sample_segments(
    study: StudyStore, settings: Settings, part: Part, *, reuse: bool = False
) -> list[Segment]:
    """Sealed segments that an earlier look has used are left out, unless `reuse`."""
    sealed = part == "sealed"
    seen = study.ledger.seen_turns() if sealed and not reuse else {}
    by_transcript = (
        unseen(segment(transcript, settings.segment_words), seen)
        for transcript in study.corpus.transcripts(part, settings.seed)
    )
    size = settings.sealed_segments if sealed else settings.tuning_segments
    return draw_segments(by_transcript, size, settings.seed)


def codebook_of(state: State) -> Codebook:
    return Codebook.model_validate(state["codebook"])


def stored(codebook: Codebook) -> dict[str, Any]:
    return codebook.model_dump(mode="json")
