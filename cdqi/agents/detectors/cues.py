"""English text as counts of the words that signal claims and reasons."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from math import log1p

Features = dict[str, float]

WORD_LISTS = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
_PATTERNS = {
    name: re.compile(
        rf"\b(?:{'|'.join(cue.strip() for cue in ' '.join(cues.split()).split(','))})\b".replace(
            "*", r"\w*"
        )
    )
    for name, cues in (WORD_LISTS["cues"] | WORD_LISTS["words"]).items()
}
# Written out, so that "don't", "don’t" and a tokeniser's "do n't" are the same words.
_CONTRACTIONS = [
    (re.compile(pattern.replace("'", "['’‘`´]")), full)
    for pattern, full in {
        r"\bca ?n ?' ?t\b|\bcan not\b": "cannot",
        r"\bwo ?n ?' ?t\b": "will not",
        r"n ?' ?t\b": " not",
        r"\blet ?'s\b": "let us",
        r"\b(it|that|there|what|who|he|she|here) ?'s\b": r"\1 is",
        r"'s\b": "",
        r"'re\b": " are",
        r"'ll\b": " will",
        r"'ve\b": " have",
        r"'d\b": " would",
        r"'m\b": " am",
    }.items()
]
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_FILLERS = {"uh", "um", "er", "erm"}


def plain_words(text: str) -> list[str]:
    """The same for edited prose, tokenised text and a transcript without punctuation."""
    text = text.lower()
    for pattern, full in _CONTRACTIONS:
        text = pattern.sub(full, text)
    return [word for word in _WORD.findall(text) if word not in _FILLERS]


@lru_cache(maxsize=50_000)
def lists_of(word: str) -> frozenset[str]:
    """The names of the word lists that hold this word."""
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.fullmatch(word))


def argument_features(text: str) -> Features:
    words = plain_words(text)
    whole = " ".join(words)
    # A passage often opens with "so" or "because" without giving a reason for anything in it.
    inner = " ".join(words[2:])
    counts = {
        name: len(_PATTERNS[name].findall(inner if name in ("so", "reason") else whole))
        for name in WORD_LISTS["cues"]
    }
    counts["numbers"] = sum(word[0].isdigit() for word in words)
    counts["words"] = len(words)
    counts["words up to 20"] = min(len(words), 20)
    return {name: log1p(count) for name, count in counts.items()}
