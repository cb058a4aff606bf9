"""Marks by which two versions of one meeting are recognised, whatever their formats."""

import re
from collections.abc import Sequence

from cdqi.digests import digest
from cdqi.text import count_words
from cdqi.transcripts.values import Turn

MARKS = 16

_FEWEST_MARKS = 4
_SHORTEST_TURN = 12  # words
_ENDING = 120  # letters
_SAME_MEETING_SHARE = 0.75
_NOT_LETTERS = re.compile(r"[\W_]+")


def marks_of(turns: Sequence[Turn]) -> list[str]:
    """A min-hash over the ends of long turns, where formulas of address seldom are.

    Speakers, spacing, case and punctuation, in which formats differ, play no part.
    """
    tails = (turn.text[-3 * _ENDING :] for turn in turns)
    endings = {_letters(tail)[-_ENDING:] for tail in tails if count_words(tail) >= _SHORTEST_TURN}
    if 0 < len(endings) < _FEWEST_MARKS:  # so few could all be boilerplate
        endings = {_letters("".join(turn.text for turn in turns))}
    return sorted(digest(ending)[:16] for ending in endings)[:MARKS]


def same_meeting(shared: int, marks: int, other_marks: int) -> bool:
    return shared >= _SAME_MEETING_SHARE * max(marks, other_marks)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.casefold())
