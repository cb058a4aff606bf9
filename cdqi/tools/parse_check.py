"""Whether a parse looks like people taking turns, in any language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cdqi.text import count_words
from cdqi.transcripts.values import Transcript, Turn

FEWEST_TURNS = 4
LEAST_ASSIGNED = 0.5

_LONGEST_NAME = 12  # words; an office can be long
_NAMES_SHOWN = 12
_LINE_HEAD = re.compile(r"[^:：—–(]{3,60}?(?=\s*(?:[:：—–(]|\.-| - |$))")


@dataclass(frozen=True)
class ParseCheck:
    turns: int
    speakers: int
    assigned: float  # the share of the file's words that are in a turn
    names: tuple[str, ...]  # the most frequent speakers
    faults: tuple[str, ...]  # why the parse cannot be right
    doubts: tuple[str, ...]  # what may be wrong with it


def check_parse(transcripts: Sequence[Transcript]) -> ParseCheck:
    turns = [turn for each in transcripts for turn in each.turns]
    names = Counter(turn.speaker for turn in turns)
    assigned = 1 - max(each.left_out for each in transcripts)
    warnings = dict.fromkeys(warning for each in transcripts for warning in each.warnings)
    return ParseCheck(
        turns=len(turns),
        speakers=len(names),
        assigned=assigned,
        names=tuple(name for name, _ in names.most_common(_NAMES_SHOWN)),
        faults=tuple(_faults(turns, names, assigned)),
        doubts=(*warnings, *_hidden_labels(turns, names)),
    )


def _faults(turns: Sequence[Turn], names: Counter[str], assigned: float) -> Iterator[str]:
    if len(turns) < FEWEST_TURNS or len(names) < 2:
        yield f"Too little was found for a discussion: turns {len(turns)}, speakers {len(names)}."
        return
    if assigned < LEAST_ASSIGNED:
        yield f"Only {assigned:.0%} of the words are in a turn."
    odd = [name for name in names if not _could_be_name(name)]
    if sum(names[name] for name in odd) > len(turns) / 5:
        yield f"Many speakers are not names, such as {odd[0][:80]!r}."
    elif len(turns) >= 10 and len(names) > 0.9 * len(turns):
        yield "Hardly any speaker speaks twice, so the names hold headings, times or speech."
    if sum(a.speaker != b.speaker for a, b in pairwise(turns)) < len(turns) / 4:
        yield f"The speaker hardly ever changes from {names.most_common(1)[0][0][:80]!r}."


def _could_be_name(name: str) -> bool:
    letters = sum(map(str.isalpha, name))
    return 0 < count_words(name) <= _LONGEST_NAME and letters > 0 and not name.endswith(("?", "!"))


def _hidden_labels(turns: Sequence[Turn], names: Counter[str]) -> Iterator[str]:
    """Openings that recur inside turns, as a missed speaker's label or a page's head does."""
    lines = (line for turn in turns for line in turn.text.split("\n")[1:])
    heads = Counter(head[0] for line in lines if (head := _LINE_HEAD.match(line)))
    suspects = {
        head: count
        for head, count in heads.most_common()
        if head in names or (count >= 3 and _is_capitalised(head))
    }
    if sum(suspects.values()) > len(turns) / 10:
        shown = ", ".join(map(repr, list(suspects)[:5]))
        yield f"Lines inside turns often start with {shown}. Check that these are not speakers."


def _is_capitalised(head: str) -> bool:
    """Or in a script without capitals. A short sentence that recurs is not."""
    words = head.split()
    capitals = sum(not word[0].islower() for word in words)
    return len(words) <= 6 and capitals > len(words) / 2 and head[-1].isalpha()
