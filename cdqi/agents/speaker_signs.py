"""Signs, in any layout, that a run of strings names the speakers of a debate."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

_MOST_CANDIDATES = 4
_CHAIR = regex.compile(
    r"(?i)chair|speaker|pr[eéä]sident|voorzitter|vorsitzend|talman|formand|puhemies|marszałek"
    r"|przewodnicząc|predsed|předsed|elnök|başkan|πρόεδρ|председател|голов[ау]|cathaoirleach"
    r"|ceann comhairle|議長|委員長|主席|의장|위원장|رئيس"
)


def turn_taking(names: Sequence[str]) -> float:
    """People speak again and again, and in turn. Headings do neither."""
    counts = Counter(names)
    recurring = [name for name in names if counts[name] > 1]
    changes = sum(a != b for a, b in pairwise(recurring))
    return changes * len(recurring) / max(len(names), 1)


def likeliest[T](candidates: Sequence[tuple[float, T]]) -> list[T]:
    """By merit. One with under half of the best merit is no choice to put to a small model."""
    best = sorted(candidates, key=lambda each: -each[0])[:_MOST_CANDIDATES]
    return [candidate for merit, candidate in best if merit > best[0][0] / 2]


def chair_pattern(names: Sequence[str]) -> str:
    """Only for the speaker with the most turns, since a government has its president too."""
    [(busiest, _)] = Counter(names).most_common(1)
    return literal(busiest) + r"(?! ?\w)" if _CHAIR.search(busiest) else ""


def literal(text: str) -> str:
    return regex.escape(text, literal_spaces=True)
