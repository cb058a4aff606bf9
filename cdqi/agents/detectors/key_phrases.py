"""The phrases of an English argument that could name its topic, and which side it takes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import log1p

from cdqi.agents.detectors.cues import Features, lists_of, plain_words, word_features

_LONGEST_PHRASE = 3
_REACH = 3  # words over which "not" or "reduces" turns a good thing into a bad one, or the reverse
_CLAUSE_END = re.compile(r"[.,;:!?()\[\]\"“”—]|--|\s-\s")
_ENDINGS = ("ly", "ed", "ing", "s", "tion", "ment", "al", "ive", "er", "y")


def topic_candidates(text: str) -> list[tuple[str, Features]]:
    """Runs of up to three content words, each with what may mark it as the topic."""
    clauses = [plain_words(clause) for clause in _CLAUSE_END.split(text)]
    counts = Counter(word for clause in clauses for word in clause)
    found = []
    for number, (before, run, after) in enumerate(_content_runs(clauses)):
        padded = [before, *run, after]
        for start in range(len(run)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(run)) + 1):
                phrase = run[start:end]
                features = _surroundings(padded[start], phrase, padded[end + 1]) | {
                    "runs before": log1p(number),
                    "first run": number == 0,
                    "opens its run": start == 0,
                    "closes its run": end == len(run),
                    f"{len(phrase)} words": 1,
                    "repeats": log1p(min(counts[word] for word in phrase) - 1),
                    "letters": log1p(max(map(len, phrase))),
                }
                found.append((" ".join(phrase), features))
    return found


def stance_features(text: str, topic: str) -> Features:
    """Good and bad things said, leaving out the words that only name the topic."""
    named = set(plain_words(topic))
    words = plain_words(text)
    kinds = [frozenset() if word in named else lists_of(word) for word in words]
    counts: Counter[str] = Counter()
    for at, own in enumerate(kinds):
        reversed_ = any("reversing" in each for each in kinds[max(at - _REACH, 0) : at])
        for name in own & {"good", "bad", "rejecting", "approving", "obligation"}:
            counts[f"{name}, reversed" if reversed_ else name] += 1
        counts.update(own & {"negation", "purpose", "change", "contrast"})
    return {name: log1p(count) for name, count in counts.items()} | word_features(
        set(words) - named
    )


def _content_runs(clauses: Sequence[Sequence[str]]) -> Iterator[tuple[str, Sequence[str], str]]:
    """Each with the word before and the word after it, or "" at the edge of a clause."""
    for clause in clauses:
        padded, start = ["", *clause, ""], 0
        for is_content, words in groupby(clause, _is_content):
            run = list(words)
            if is_content:
                yield padded[start], run, padded[start + len(run) + 1]
            start += len(run)


def _is_content(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and "function" not in lists_of(word)


def _surroundings(before: str, phrase: Sequence[str], after: str) -> Features:
    marks = [
        *(f"after {name}" for name in lists_of(before)),
        *(f"before {name}" for name in lists_of(after)),
        *(f"holds {name}" for word in phrase for name in lists_of(word)),
        *(f"ends in {ending}" for ending in _ENDINGS if phrase[-1].endswith(ending)),
        *(["plural inside"] if any(word.endswith("s") for word in phrase[:-1]) else []),
    ]
    return dict.fromkeys(marks, 1.0)
