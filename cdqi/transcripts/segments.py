"""Cutting a transcript into the segments that raters score."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from cdqi.errors import InputError
from cdqi.text import WORD, count_words, is_unspaced
from cdqi.transcripts.sentences import sentences
from cdqi.transcripts.values import Segment, Transcript, Turn, ends_cut_off

MAX_LABEL_CHARACTERS = 60
MIN_SHARE_TO_STAND_ALONE = 1 / 3

_PAUSE = re.compile(r"[，、；：。！？]+[」』）”]*|\s+")  # Thai ends its clauses with a space


@dataclass(frozen=True, slots=True)
class _Piece:
    """What no segment divides: a turn, or a sentence or word of an over-long turn."""

    turn: int
    text: str
    words: int


def segment(transcript: Transcript, max_words: int = 1500) -> list[Segment]:
    """Segments of at most `max_words` spoken words, as few and as even as the turns allow.

    Only a turn longer than `max_words` is split. A segment holds a part of at most one such turn.
    """
    if max_words < 1:
        raise InputError(f"A segment cannot hold {max_words} words. Choose 1 or more.")
    turns = transcript.turns
    sizes = [count_words(turn.text) for turn in turns]
    segments: list[Segment] = []
    for stretch, split in _stretches(sizes, max_words):
        pieces = []
        for i in stretch:
            text = turns[i].text
            texts = _split(text, transcript.language, max_words) if i == split else [text]
            pieces += [_Piece(i, text, count_words(text)) for text in texts]
        runs = [pieces[a:b] for a, b in _even_runs([x.words for x in pieces], max_words)]
        holds_part = [any(piece.turn == split for piece in run) for run in runs]
        numbers = list(accumulate(holds_part, initial=0))
        for run, is_part, number in zip(runs, holds_part, numbers[1:], strict=True):
            part = (number, numbers[-1]) if is_part else None
            text = "\n\n".join(
                _paragraph(turns[i], "".join(x.text for x in said), part if i == split else None)
                for i, said in groupby(run, key=lambda piece: piece.turn)
            )
            first, last, words = run[0].turn, run[-1].turn, sum(piece.words for piece in run)
            segments.append(Segment(transcript.id, len(segments), first, last, text, words, part))
    return segments


def speeches(transcript: Transcript, max_words: int = 1500, shortest: int = 1) -> list[Segment]:
    """Each turn of at least `shortest` words on its own, in parts if it is over `max_words`."""
    found: list[Segment] = []
    for at, turn in enumerate(transcript.turns):
        if count_words(turn.text) >= shortest:
            for part in segment(replace(transcript, turns=(turn,)), max_words):
                found.append(replace(part, index=len(found), first_turn=at, last_turn=at))
    return found


def _stretches(sizes: Sequence[int], max_words: int) -> list[tuple[range, int | None]]:
    """Ranges of turns to be segmented apart, each with its over-long turn if it has one.

    A few words between long speeches ("Thank you. Ms. Lee?") are nothing to score, so they go
    with the speech that they introduce or, at the very end, with the one they follow.
    """
    stretches: list[tuple[range, int | None]] = []
    start = 0

    def stands_alone(stop: int) -> bool:
        return sum(sizes[start:stop]) >= max_words * MIN_SHARE_TO_STAND_ALONE

    for split in (i for i, size in enumerate(sizes) if size > max_words):
        if stands_alone(split):
            stretches.append((range(start, split), None))
            start = split
        stretches.append((range(start, split + 1), split))
        start = split + 1
    if stretches and not stands_alone(len(sizes)):
        last, split_turn = stretches.pop()
        stretches.append((range(last.start, len(sizes)), split_turn))
    elif sizes:
        stretches.append((range(start, len(sizes)), None))
    return stretches


def _paragraph(turn: Turn, text: str, part: tuple[int, int] | None = None) -> str:
    # Party is left out on purpose: it would let a rater score the side and not the speech.
    label = _shorten(turn.speaker)
    if turn.role and turn.role.casefold() != turn.speaker.casefold():
        label += f" ({_shorten(turn.role)})"
    if part:
        label += f" [part {part[0]} of {part[1]}]"
    is_end = part is None or part[0] == part[1]
    mark = " --" if turn.cut_off and is_end and not ends_cut_off(text) else ""
    return f"{label}: {' '.join(text.split())}{mark}"


def _shorten(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= MAX_LABEL_CHARACTERS else label[: MAX_LABEL_CHARACTERS - 1] + "…"


def _split(text: str, language: str, max_words: int) -> list[str]:
    """Sentences, or the words of one that is too long.

    Cuts are positions among the text's words, so the sentence splitter cannot lose or alter one.
    """
    starts = [word.start() for word in WORD.finditer(text)]
    ends = accumulate(map(len, sentences(text, language)))
    sentence_cuts = {bisect_left(starts, end) for end in ends}
    cuts = sorted({0, len(starts), *sentence_cuts})
    # Without spaces, "words" are only a count of characters, so a cut between two may split one.
    if is_unspaced(text):
        pauses = sorted({bisect_left(starts, pause.end()) for pause in _PAUSE.finditer(text)})
        cuts = _refined(cuts, pauses, max_words)
    cuts = _refined(cuts, range(len(starts)), max_words)
    offsets = [*starts, len(text)]
    return [text[offsets[start] : offsets[stop]] for start, stop in pairwise(cuts)]


def _refined(cuts: list[int], finer: Sequence[int], max_words: int) -> list[int]:
    """The cuts, and the finer ones that fall in any stretch over `max_words`."""
    refined = cuts[:1]
    for start, stop in pairwise(cuts):
        if stop - start > max_words:
            refined += finer[bisect_right(finer, start) : bisect_left(finer, stop)]
        refined.append(stop)
    return refined


def _even_runs(sizes: Sequence[int], limit: int) -> list[tuple[int, int]]:
    """The fewest runs of neighbours that each sum to at most `limit`, the smallest made largest."""
    totals = [0, *accumulate(sizes)]
    count, position = 0, 0
    while position < len(sizes):
        position = bisect_right(totals, totals[position] + limit) - 1
        count += 1

    def reachable(floor: int) -> list[list[int]]:
        """For each number of runs of `floor` to `limit` words, the positions where they can end."""
        levels = [[0]]
        seen = 0
        for _ in range(count):
            level: list[int] = []
            for start in levels[-1]:
                # A position that fewer runs reach cannot lie on a path with the fewest runs.
                first = max(bisect_left(totals, totals[start] + floor), seen + 1)
                last = bisect_right(totals, totals[start] + limit) - 1
                level.extend(range(first, last + 1))
                seen = max(seen, last)
            levels.append(level)
        return levels

    floors = range(totals[-1] // count + 1)
    floor = bisect_left(floors, True, key=lambda f: len(sizes) not in reachable(f)[-1]) - 1
    cuts = [len(sizes)]
    for remaining, level in reversed(list(enumerate(reachable(floor)[:-1], 1))):
        total = totals[cuts[-1]]
        fitting = (start for start in level if floor <= total - totals[start] <= limit)
        cuts.append(min(fitting, key=lambda i: abs(total - totals[i] - total / remaining)))
    return list(pairwise(reversed(cuts)))
