"""Counting a topic's keywords in speech, in any script."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from cdqi.errors import InputError

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
# Words in those scripts touch their neighbours, so their letters do not continue a word.
_LETTER = rf"[\w--{_UNSPACED}]"
_JOINED_BEFORE = {
    r"\p{Hebrew}": "ו?(?:[כמ]?ש)?[בכלמ]?ה?",
    r"\p{Arabic}": "[وف]?(?:[بكل]?(?:ال)?|لل)",
}
_JOINED_AFTER = r"\p{Hangul}"  # particles
_VOWEL_POINTS = regex.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652]+")
_GAPS = r"[\s\-‐‑–־]+"
_QUOTES = "['’׳\"”״]"


class Keywords:
    """Whole words and phrases, in any case. `*` stands for the rest of a word."""

    def __init__(self, keywords: Iterable[str]) -> None:
        given = {_fold(keyword).strip(): keyword.strip() for keyword in keywords}
        for folded, keyword in given.items():
            if not regex.search(r"\w", folded) or regex.search(r"[^\s]\*[^\s]", folded):
                raise InputError(
                    f"{keyword!r} cannot be a keyword. Give a word or a phrase, with * only at "
                    "the start or end of a word."
                )
        self.names = list(given.values())
        self._searches = [
            (name, max(regex.findall(r"\w+", folded), key=len), _pattern(folded))
            for folded, name in given.items()
        ]

    def count(self, texts: Sequence[str]) -> Counter[str]:
        """Mentions by keyword. Where two overlap, the one that starts first or is longer counts."""
        counts: Counter[str] = Counter()
        everything = _fold("\0".join(texts))
        # Looking for a literal is many times quicker than matching a pattern.
        present = [search for search in self._searches if search[1] in everything]
        for text in everything.split("\0") if present else ():
            reached = 0
            for start, negative_end, name in sorted(
                (match.start(), -match.end(), name)
                for name, literal, pattern in present
                if literal in text
                for match in pattern.finditer(text)
            ):
                if start >= reached:
                    counts[name] += 1
                    reached = -negative_end
        return counts


def _fold(text: str) -> str:
    folded = unicodedata.normalize("NFC", text).casefold()
    return folded if folded.isascii() else _VOWEL_POINTS.sub("", folded)


def _pattern(keyword: str) -> regex.Pattern[str]:
    words = [word for word in regex.split(_GAPS, keyword) if word]
    body = _GAPS.join("".join(map(_character, word)) for word in words)
    first, last = words[0][0], words[-1][-1]
    joined = next((p for script, p in _JOINED_BEFORE.items() if regex.match(script, first)), "")
    before = "" if regex.match(_UNSPACED, first) else f"(?<!{_LETTER}){joined}"
    after = "" if regex.match(f"{_UNSPACED}|{_JOINED_AFTER}", last) else f"(?!{_LETTER})"
    return regex.compile(before + body + after, regex.VERSION1)


def _character(character: str) -> str:
    if character == "*":
        return f"{_LETTER}{{0,40}}"
    return _QUOTES if regex.match(_QUOTES, character) else regex.escape(character)
