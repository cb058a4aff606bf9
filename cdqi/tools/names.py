"""People's names as transcripts and tables write them, and whether two can be one person's."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

from cdqi.tools.titles import TITLES

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652]")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_QUOTES = re.compile("['’‘`´\"“”׳״]")
_GAPS = re.compile(r"[\s.,:;_/\-‐‑–־]+")
_ASIDES = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LONGEST = 200  # characters


@dataclass(frozen=True, slots=True)
class Name:
    written: str  # with its titles, but without case, accents or punctuation
    words: tuple[str, ...]  # given names first, without titles
    gender: str | None  # as its title shows it
    chairs: bool  # whether its title is a chair's
    place: str  # the "Kansas" of "Mr. Moore of Kansas"
    suffix: str  # "jr"

    @property
    def surname(self) -> str:
        return self.words[-1] if self.words else ""


def name_words(text: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_STROKES)
    return [word for word in _GAPS.split(_QUOTES.sub("", plain)) if word]


@lru_cache(maxsize=50_000)
def parse_name(text: str) -> Name:
    kinds = _title_kinds()
    bare = _ASIDES.sub(" ", text[:_LONGEST])
    bare, _, place = bare.partition(" of ")
    parts = [name_words(part) for part in bare.split(",")]
    suffix = ""
    for part in parts:
        while part and kinds.get(part[-1]) in ("honours", "generation") and _size(parts) > 1:
            last = part.pop()
            suffix = last if kinds[last] == "generation" else suffix
    parts = [part for part in parts if part]
    words = [word for part in (parts[::-1] if len(parts) == 2 else parts) for word in part]
    titles = set()
    while len(words) > 1 and kinds.get(words[0]) in ("female", "male", "chair", "other"):
        titles.add(kinds[words.pop(0)])
    return Name(
        written=" ".join(name_words(text)),
        words=tuple(words),
        gender=next((each for each in ("female", "male") if each in titles), None),
        chairs="chair" in titles,
        place=" ".join(name_words(place)),
        suffix=suffix,
    )


def same_in_full(first: Name, second: Name) -> bool:
    """Two or more names, all alike, in whichever order."""
    return len(first.words) > 1 and sorted(first.words) == sorted(second.words)


def same_in_part(first: Name, second: Name) -> bool:
    """One is the other's surname, or they differ only by initials or a missing middle name."""
    short, long = sorted((first.words, second.words), key=len)
    if not short or short[-1] != long[-1]:
        return False
    if short == long[-len(short) :]:
        return True
    return all(
        one == other or one == other[0] or other == one[0]
        for one, other in zip(short[:-1], long, strict=False)
    )


def _size(parts: list[list[str]]) -> int:
    return sum(map(len, parts))


@cache
def _title_kinds() -> dict[str, str]:
    return {word: kind for kind, titles in TITLES.items() for word in name_words(titles)}
