"""English text as counts of the words that signal claims and reasons."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.resources import files
from math import log, log1p, sqrt

from cdqi.transcripts.language import detect_language
from cdqi.transcripts.values import Turn

Features = dict[str, float]

WORD_LISTS = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
_PATTERNS = {
    name: re.compile(
        rf"\b(?:{'|'.join(' '.join(cues.split()).split(', '))})\b".replace("*", r"\w*")
    )
    for name, cues in (WORD_LISTS["cues"] | WORD_LISTS["words"]).items()
}
WORD = "word: "  # begins the name of a feature that is one word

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
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_FILLERS = {"uh", "um", "er", "erm"}
_LETTERS_TO_TELL = 80
_FUNCTION_SHARE = 0.15  # English has about half
_LETTERS_OF_A_SCRIPT = 10  # fewer may be a name or a symbol
_LISTED_SHARE = 1 / 3
_BRIEF_WORDS = 20


def plain_words(text: str) -> list[str]:
    """The same for edited prose, tokenised text and a transcript without punctuation."""
    text = text.lower()
    for pattern, full in _CONTRACTIONS:
        text = pattern.sub(full, text)
    return [word for word in _TOKEN.findall(text) if word not in _FILLERS]


@lru_cache(maxsize=50_000)
def lists_of(word: str) -> frozenset[str]:
    """The names of the word lists that hold this word."""
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.fullmatch(word))


def is_foreign(text: str) -> bool:
    """Plainly not English, as a passage of a bilingual meeting may be."""
    if _is_in_another_script(text):
        return True
    words = plain_words(text)
    english = sum("function" in lists_of(word) for word in words)
    if sum(map(len, words)) < _LETTERS_TO_TELL or english >= _FUNCTION_SHARE * len(words):
        return False
    return detect_language([Turn("", text)]) not in ("en", "und")


def looks_english(text: str) -> bool:
    """For a text too short for its language to be identified."""
    words = plain_words(text)
    listed = sum(bool(lists_of(word)) for word in words)
    return all(map(str.isascii, words)) and listed >= _LISTED_SHARE * len(words)


def _is_in_another_script(text: str) -> bool:
    if text.isascii():
        return False
    others = sum(each.isalpha() and "LATIN" not in unicodedata.name(each, "") for each in text)
    return others >= max(_LETTERS_OF_A_SCRIPT, sum(map(str.isalpha, text)) / 2)


def word_features(words: Iterable[str]) -> Features:
    distinct = sorted(set(words))
    return {WORD + word: 1 / sqrt(len(distinct)) for word in distinct}


def argument_features(sentences: Sequence[str]) -> Features:
    by_sentence = [plain_words(sentence) for sentence in sentences]
    words = [word for each in by_sentence for word in each]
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
    counts["longest sentence"] = max(map(len, by_sentence))
    questions = sum(each.rstrip("\"”’' ").endswith("?") for each in sentences)
    # Doubled to vary about as much as the rest, since training penalises all weights alike.
    shape = {"sentences": 2 * log(len(sentences)), "questions": 2 * questions / len(sentences)}
    # A sum of cues cannot say that a demand and a reason are an argument however short they are.
    reasons = sum(counts[name] for name in ("reason", "since", "inference", "so", "purpose"))
    claims = sum(counts[name] for name in ("obligation", "good", "bad"))
    shape["brief claim and reason"] = 2 * bool(claims and reasons and len(words) <= _BRIEF_WORDS)
    return {name: log1p(count) for name, count in counts.items()} | shape | word_features(words)
