"""Marks by which two versions of one meeting are recognised, whatever their formats."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from heapq import nsmallest

from cdqi.transcripts.values import Turn

MARKS = 32

_FEWEST_MARKS = 8
_SHORTEST_SENTENCE = 30  # letters
_WINDOW = 120  # letters
_SAME_MEETING_SHARE = 0.65
_SENTENCE_ENDS = ".?!。؟।"
_SENTENCE_END = re.compile(f"[{_SENTENCE_ENDS}]")
_NEITHER_LETTER_NOR_END = re.compile(rf"[^\w{_SENTENCE_ENDS}]+")


def marks_of(turns: Sequence[Turn]) -> list[str]:
    """A min-hash over the letters that lead up to the end of each sentence.

    Speakers, spacing, case and where turns are cut, in which formats differ, play no part.
    """
    text = "".join(".".join(turn.text for turn in turns).casefold().split())
    sentences = _SENTENCE_END.split(_NEITHER_LETTER_NOR_END.sub("", text))
    window, windows = "", set()
    for sentence in sentences:
        window = (window + sentence)[-_WINDOW:]
        if len(sentence) >= _SHORTEST_SENTENCE:
            windows.add(window)
    if 0 < len(windows) < _FEWEST_MARKS:  # so few could all be boilerplate
        windows = {"".join(sentences)}
    return nsmallest(MARKS, (blake2b(w.encode(), digest_size=8).hexdigest() for w in windows))


def same_meeting(shared: int, marks: int, other_marks: int) -> bool:
    return shared >= _SAME_MEETING_SHARE * max(marks, other_marks)
