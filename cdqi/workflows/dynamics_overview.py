"""Figures over many discussions, gathered as each is read, and the comparison of two corpora."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import nlargest

import numpy as np

from cdqi.tools.dalism.differences import difference, paired_difference
from cdqi.tools.dalism.evolution import on_common_time
from cdqi.tools.dalism.measures import MEASURES, Measures
from cdqi.tools.dalism.windows import too_many_unjudged
from cdqi.tools.dalism.witnesses import WitnessSimilarity, majority_effects, pooled_similarity
from cdqi.wording import counted
from cdqi.workflows.dynamics_result import (
    Comparison,
    Corpus,
    Debater,
    Overview,
    SpeakerGroup,
)
from cdqi.workflows.dynamics_values import (
    READ_AS_ENGLISH,
    UNNAMED_AS_ONE,
    UNREAD,
    Discussion,
    DynamicsMethod,
)

_DEBATERS_KEPT = 20
_CLUSTERED = ("narrative_diversity", "coherence", "narrative_distinctness", "structure", "dis")


class Tally:
    """What a corpus's figures need of its discussions, without their text."""

    def __init__(self, name: str, discussions: Iterable[Discussion]) -> None:
        self.name, self.measured, self.unjudged, self.unread = name, 0, 0, 0
        self.notes: Counter[str] = Counter()
        self.figures: dict[str, list[float | None]] = defaultdict(list)
        self.curves: list[list[float]] = []
        self.clusterings: dict[str, list[Measures]] = defaultdict(list)
        self.similarities: list[WitnessSimilarity] = []
        self.debaters: list[Debater] = []
        self.statements: Counter[tuple[str, str]] = Counter()
        self.arguments: Counter[tuple[str, str]] = Counter()
        self.embedders: set[str] = set()
        self.failures: list[str] = []
        for discussion in discussions:
            self.failures += [f"{discussion.id}: {cause}" for cause in discussion.failures]
            self.notes.update(discussion.notes)
            if any(note.endswith(UNREAD) for note in discussion.notes):
                self.unjudged += discussion.failed_windows
                self.unread += too_many_unjudged(discussion.failed_windows, discussion.windows)
            self._add_measures(discussion)
            self._add_speakers(discussion)

    def corpus(self) -> Corpus:
        curves = np.array(self.curves)
        mean = curves.mean(axis=0).tolist() if len(curves) else []
        spread = curves.std(axis=0, ddof=1).tolist() if len(curves) > 1 else []
        return Corpus(self.name, self.measured, mean, spread)

    def _add_measures(self, discussion: Discussion) -> None:
        if not (discussion.measures and discussion.evolution and discussion.embedder):
            return
        self.measured += 1
        self.embedders.add(discussion.embedder)
        own = {name: getattr(discussion.measures, name) for name in MEASURES}
        for name, value in (own | discussion.evolution.figures).items():
            self.figures[name].append(value)
        if discussion.evolution.smoothed:
            self.curves.append(on_common_time(discussion.evolution))
        for way, measures in discussion.by_clustering.items():
            self.clusterings[way].append(measures)
        self.similarities += discussion.witness_similarity

    def _add_speakers(self, discussion: Discussion) -> None:
        debaters = []
        for each in discussion.speakers:
            counts = each.measures.statements, each.measures.arguments
            for field, value in (("role", each.role), ("party", each.party)):
                if value:
                    self.statements[field, value] += counts[0]
                    self.arguments[field, value] += counts[1]
            if density := each.measures.argumentativeness:
                who = discussion.id, each.speaker, each.party, each.role
                debaters.append(Debater(*who, *counts, density))
        self.debaters = nlargest(
            _DEBATERS_KEPT,
            self.debaters + debaters,
            key=lambda each: (each.argumentativeness, each.arguments),
        )


def overview(method: DynamicsMethod, first: Tally, second: Tally | None = None) -> Overview:
    def by(way: str, name: str) -> list[float | None]:
        return [getattr(measures, name) for measures in first.clusterings[way]]

    sides = [first, second] if second else [first]
    return Overview(
        method=method,
        robustness=[
            paired_difference(name, by("communities", name), by("hdbscan", name))
            for name in _CLUSTERED
            if first.measured
        ],
        most_argumentative=first.debaters,
        speaker_groups=[
            SpeakerGroup(*group, count, first.arguments[group], first.arguments[group] / count)
            for group, count in sorted(first.statements.items())
        ],
        witness_similarity=pooled_similarity(first.similarities),
        majority_effects=majority_effects(first.similarities),
        comparison=_comparison(first, second) if second else None,
        failures=[cause for side in sides for cause in side.failures],
        notes=_notes(sides),
    )


def _comparison(first: Tally, second: Tally) -> Comparison:
    differences = [
        difference(name, first.figures[name], second.figures[name])
        for name in first.figures | second.figures
    ]
    return Comparison(first.corpus(), second.corpus(), differences)


def _notes(sides: list[Tally]) -> list[str]:
    notes = [
        f"In {side.name}, {missing:,} of {counted(side.measured, 'discussion')} had fewer than two "
        "narratives or no arguments, and so no intensity score. Means and tests leave them out."
        for side in sides
        if (missing := side.figures.get("dis", []).count(None))
    ]
    if unjudged := sum(side.unjudged for side in sides):
        notes.append(f"{counted(unjudged, 'window')} could not be judged: {UNREAD}")
    if unread := sum(side.unread for side in sides):
        notes.append(
            f"In {counted(unread, 'discussion')} that was over one window in twenty, which is too "
            "many for any measure. See each discussion's failed_windows."
        )
    notes += [
        f"In {counted(count, 'discussion')}: {note}"
        for note in (READ_AS_ENGLISH, UNNAMED_AS_ONE)
        if (count := sum(side.notes[note] for side in sides))
    ]
    if len(embedders := sorted({name for side in sides for name in side.embedders})) > 1:
        notes.append(
            "Distances from different embedding models are not on one scale. Before you pool or "
            f"compare these discussions, name one multilingual --embedder ({', '.join(embedders)} "
            "were used)."
        )
    if sides[0].similarities and not any(each.majority for each in sides[0].similarities):
        notes.append(
            "No member's majority status is known, so its effect on member–witness similarity "
            "was not tested. A speakers table can supply it."
        )
    return notes
