"""From one transcript and its windows' confidences to its argument dynamics."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdqi.agents.argument_miner import (
    PlacedWindow,
    arguments_among,
    bare,
    reading_language,
    transcript_windows,
)
from cdqi.agents.detectors.interface import Confidences, Detector, Jobs, Window
from cdqi.agents.summariser import Summariser
from cdqi.errors import InputError
from cdqi.models.embeddings import DEFAULT_EMBEDDER, ENGLISH_EMBEDDER, Embedder, TextEmbedder
from cdqi.tools.dalism import OUTLIER, Labels, Vectors
from cdqi.tools.dalism.clusters import centroids, cluster, members
from cdqi.tools.dalism.evolution import evolve
from cdqi.tools.dalism.extracts import key_sentences
from cdqi.tools.dalism.measures import Weights, measure
from cdqi.tools.dalism.windows import too_many_unjudged
from cdqi.tools.dalism.witnesses import witness_similarity
from cdqi.transcripts.values import UNNAMED, Transcript, Turn
from cdqi.wording import counted
from cdqi.workflows.detector_choice import open_detector
from cdqi.workflows.dynamics_values import (
    READ_AS_ENGLISH,
    UNNAMED_AS_ONE,
    UNREAD,
    Argument,
    Discussion,
    DynamicsMethod,
    Narrative,
    Speaker,
)

_NO_SAMPLE = "the model failed on too much of the sample that the cascade learns from."


def analyse_transcript(
    transcript: Transcript,
    method: DynamicsMethod | None = None,
    open_embedder: Callable[[str], TextEmbedder] | None = None,
) -> Discussion:
    """In memory, with no study and no chat model. Raises `InputError` for an unread language."""
    method = method or DynamicsMethod()
    if method.summariser:
        raise InputError("A summariser's answers need a study to keep them. Use `Study.dynamics`.")
    detector, placed = open_detector(method.detector), transcript_windows(transcript)
    confidences = detector.confidence(bare(placed), reading_language(transcript))
    analyst = Analyst(method, detector, open_embedder or Embedder)
    return analyst.analyse(transcript, placed, confidences)


def embedder_name(method: DynamicsMethod, language: str) -> str:
    return method.embedder or (ENGLISH_EMBEDDER if language == "en" else DEFAULT_EMBEDDER)


@dataclass(frozen=True)
class Analyst:
    method: DynamicsMethod
    detector: Detector
    open_embedder: Callable[[str], TextEmbedder]
    summariser: Summariser | None = None
    clear: Callable[[Jobs], None] = lambda _: None  # returns only if these may be asked
    causes: Callable[[Jobs], list[str]] = lambda _: []  # of those that were asked and failed

    def analyse(
        self, transcript: Transcript, placed: Sequence[PlacedWindow], confidences: Confidences
    ) -> Discussion:
        chosen, failed = arguments_among(placed, confidences), int(np.isnan(confidences).sum())
        language = reading_language(transcript)
        arguments = [_argument(at, transcript, *each) for at, each in enumerate(chosen)]
        cautions = {
            READ_AS_ENGLISH: language != transcript.language,
            UNNAMED_AS_ONE: any(each.speaker == UNNAMED for each in arguments),
        }
        found = Discussion(
            transcript.id,
            language,
            statements=len(transcript.turns),
            windows=len(placed),
            failed_windows=failed,
            arguments=arguments,
            notes=[note for note, applies in cautions.items() if applies],
        )
        if failed:
            windows = [p.window for p, c in zip(placed, confidences, strict=True) if np.isnan(c)]
            found = self._explained(found, windows)
        if self.method.detect_only or too_many_unjudged(failed, len(placed)):
            return found
        windows = bare(each for each, _ in chosen)
        return self._measured(self._described(found, windows), transcript.turns, windows)

    def likely_requests(self, arguments: Sequence[Window], language: str) -> list[Jobs]:
        """What these arguments would lead to, if all of them fell in the smallest narratives."""
        if self.method.detect_only:
            return []
        jobs = [self.detector.description_requests(arguments, language)]
        if self.summariser:
            texts, size = [each.text for each in arguments], self.method.smallest_narrative
            narratives = [texts[at : at + size] for at in range(0, len(texts) - size + 1, size)]
            jobs.append(self.summariser.requests([*([text] for text in texts), *narratives]))
        return jobs

    def _explained(self, found: Discussion, unjudged: Sequence[Window]) -> Discussion:
        """Only a chat model's failure can be mended by asking again."""
        said = f"{len(unjudged):,} of {counted(found.windows, 'window')} could not be judged"
        if jobs := self.detector.requests(unjudged, found.language):
            return replace(found, failures=[f"{said}: {next(iter(self.causes(jobs)), _NO_SAMPLE)}"])
        return replace(found, notes=[*found.notes, f"{said}: {UNREAD}"])

    def _described(self, found: Discussion, windows: Sequence[Window]) -> Discussion:
        jobs = self.detector.description_requests(windows, found.language)
        self.clear(jobs)
        descriptions = self.detector.describe(windows, found.language)
        arguments = [
            replace(argument, topic=each.topic, stance=each.stance)
            for argument, each in zip(found.arguments, descriptions, strict=True)
        ]
        failures = [
            f"No topic or stance for {counted(count, 'argument')}: {cause}"
            for cause, count in Counter(self.causes(jobs)).items()
        ]
        return replace(found, arguments=arguments, failures=found.failures + failures)

    def _measured(
        self, found: Discussion, turns: Sequence[Turn], windows: Sequence[Window]
    ) -> Discussion:
        method, arguments = self.method, found.arguments
        name = embedder_name(method, found.language)
        vectors = self.open_embedder(name).embed([each.text for each in arguments])
        clusterings = cluster(vectors, method.smallest_narrative, method.similarity)
        debaters = len({each.speaker for each in arguments})
        by_clustering = {
            way: measure(labels, centroids(vectors, labels), debaters, len(turns), method.weights)
            for way, labels in clusterings.items()
        }
        labels = clusterings[method.clustering]
        centres = centroids(vectors, labels)
        central_first = [
            [own[at] for at in np.argsort(-vectors[own] @ centre, kind="stable")]
            for own, centre in zip(members(labels), centres, strict=True)
        ]
        key_points, summaries, failures = self._summaries(windows, labels, central_first)
        narratives = [
            _narrative(number, summary, [arguments[at] for at in sorted(own)])
            for number, (summary, own) in enumerate(zip(summaries, central_first, strict=True), 1)
        ]
        return replace(
            found,
            arguments=[
                replace(each, narrative=None if label == OUTLIER else label + 1, key_point=point)
                for each, label, point in zip(arguments, labels.tolist(), key_points, strict=True)
            ],
            embedder=name,
            measures=by_clustering[method.clustering],
            by_clustering=by_clustering,
            narratives=narratives,
            speakers=_speakers(turns, arguments, narratives, labels, centres, method.weights),
            evolution=evolve(vectors),
            witness_similarity=witness_similarity(vectors, [turns[a.turn] for a in arguments]),
            failures=found.failures + failures,
        )

    def _summaries(
        self, windows: Sequence[Window], labels: Labels, central_first: Sequence[Sequence[int]]
    ) -> tuple[list[str], list[str], list[str]]:
        """Each argument's key point, each narrative's summary, and what failed."""
        key_points = key_sentences([each.sentences for each in windows], labels)
        quoted = [key_points[own[0]] for own in central_first]
        if not self.summariser:
            return key_points, quoted, []
        groups = [[each.text] for each in windows]
        groups += [[windows[at].text for at in own] for own in central_first]
        self.clear(self.summariser.requests(groups))
        replies = self.summariser.summarise(groups)
        written = [
            reply.answer["summary"].strip() if reply.answer else quotation
            for reply, quotation in zip(replies, key_points + quoted, strict=True)
        ]
        causes = Counter(reply.failure for reply in replies if reply.failure)
        failures = [
            f"{counted(count, 'quotation')} in place of a written summary: {cause}"
            for cause, count in causes.items()
        ]
        return written[: len(windows)], written[len(windows) :], failures


def _argument(
    position: int, transcript: Transcript, placed: PlacedWindow, confidence: float
) -> Argument:
    turn = transcript.turns[placed.turn]
    return Argument(
        position,
        placed.turn,
        placed.start,
        placed.end,
        turn.speaker,
        turn.party,
        turn.role,
        majority=turn.details.get("majority"),
        state=turn.details.get("state"),
        text=" ".join(turn.text[placed.start : placed.end].split()),
        confidence=confidence,
    )


def _narrative(number: int, summary: str, own: Sequence[Argument]) -> Narrative:
    raised_by, *others = dict.fromkeys(each.speaker for each in own)
    return Narrative(number, summary, [a.position for a in own], raised_by, own[0].turn, others)


def _speakers(
    turns: Sequence[Turn],
    arguments: Sequence[Argument],
    narratives: Sequence[Narrative],
    labels: Labels,
    centres: Vectors,
    weights: Weights,
) -> list[Speaker]:
    """Each one's measures are of their own arguments, in the discussion's narratives."""
    spoken: dict[str, list[Turn]] = defaultdict(list)
    argued: dict[str, list[int]] = defaultdict(list)
    for turn in turns:
        spoken[turn.speaker].append(turn)
    for each in arguments:
        argued[each.speaker].append(each.position)
    raised = Counter(each.raised_by for each in narratives)
    took_up = Counter(speaker for each in narratives for speaker in each.taken_up_by)
    return [
        Speaker(
            name,
            party=next((turn.party for turn in own if turn.party), None),
            role=next((turn.role for turn in own if turn.role), None),
            measures=measure(
                labels[argued[name]], centres, int(bool(argued[name])), len(own), weights
            ),
            raised=raised[name],
            took_up=took_up[name],
        )
        for name, own in spoken.items()
    ]
