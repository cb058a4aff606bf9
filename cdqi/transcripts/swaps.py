"""Texts with other speakers' names, or the other party's, in place of the real ones."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from cdqi.transcripts.values import Turn

_SHORTEST_PARTY = 4  # "D" and "Lab" are codes, which would match ordinary words
_AMERICAN = {
    "Democrat": "Republican",
    "Democrats": "Republicans",
    "Democratic": "Republican",
    "Republican": "Democratic",
    "Republicans": "Democrats",
}


def swapped(text: str, swaps: Mapping[str, str]) -> str:
    """Whole words only, and all at once, so that two can change places."""
    if not swaps:
        return text
    names = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda found: swaps[found[0]], text)


def name_swaps(text: str, own: Sequence[Turn], others: Sequence[Turn]) -> dict[str, str]:
    """For each speaker in `own` a different one of `others`, of another party where possible."""
    parties, free = {t.speaker: t.party for t in own}, {t.speaker: t.party for t in others}
    swaps = {}
    for name, party in parties.items():
        names = (each for each in free if each != name)
        best = min(names, key=lambda n: (free[n] in (party, None), n in text), default=None)
        # A speaker called "A" or "1" cannot be told from the words that they say.
        if best is not None and len(name) > 1:
            swaps[name] = best
            del free[best]
    return swaps


def party_swaps(turns: Sequence[Turn]) -> dict[str, str]:
    """The two parties with the most turns change places, as do Democrats and Republicans."""
    counts = Counter(turn.party for turn in turns if turn.party)
    largest = [name for name, _ in counts.most_common() if len(name) >= _SHORTEST_PARTY][:2]
    named = dict(zip(largest, reversed(largest), strict=True)) if len(largest) == 2 else {}
    return _AMERICAN | named
