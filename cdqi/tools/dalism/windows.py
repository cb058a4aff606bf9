"""The sliding window over a turn's sentences, and the choice among overlapping windows."""

from collections.abc import Sequence

WINDOW_SENTENCES = 3
LEAST_CONFIDENCE = 0.5
_MOST_UNJUDGED_SHARE = 0.05


def window_spans(sentences: int) -> list[range]:
    """Every three consecutive sentences. A shorter turn is one window."""
    size = min(sentences, WINDOW_SENTENCES)
    return [range(first, first + size) for first in range(sentences - size + 1) if size]


def choose_arguments(spans: Sequence[range], confidences: Sequence[float]) -> list[int]:
    """The positions of the windows that count as arguments, in order.

    The most confident go first, and the earlier of equals. A window that has lost its label no
    longer competes, so it cannot take the label from a third that the winner does not overlap.
    """
    candidates = [at for at, confidence in enumerate(confidences) if confidence > LEAST_CONFIDENCE]
    taken: set[int] = set()
    chosen = []
    for at in sorted(candidates, key=lambda at: -confidences[at]):
        if taken.isdisjoint(spans[at]):
            taken.update(spans[at])
            chosen.append(at)
    return sorted(chosen)


def too_many_unjudged(unjudged: int, windows: int) -> bool:
    """Whether the arguments that may have been missed would distort the measures."""
    return unjudged > _MOST_UNJUDGED_SHARE * windows
