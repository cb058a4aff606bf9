"""Key points without a model: the sentence of each argument that best stands for it."""

from collections import Counter
from collections.abc import Sequence
from math import fsum, log, sqrt

from cdqi.text import WORD
from cdqi.tools.dalism import OUTLIER, Labels
from cdqi.tools.dalism.clusters import members


def key_sentences(arguments: Sequence[Sequence[str]], labels: Labels) -> list[str]:
    """The one richest in words that are common in its narrative and rare in the discussion."""
    vocabularies = [_words(" ".join(sentences)) for sentences in arguments]
    overall = Counter(word for words in vocabularies for word in words)
    within = [Counter(word for at in own for word in vocabularies[at]) for own in members(labels)]

    def best(sentences: Sequence[str], shared: Counter[str]) -> str:
        def weight(sentence: str) -> float:
            words = _words(sentence)
            rarity = (
                log((len(arguments) + 1) / (overall[w] or 1)) * (shared[w] or 1) for w in words
            )
            return fsum(rarity) / sqrt(len(words) or 1)

        return max(sentences, key=weight)

    return [
        best(sentences, Counter() if label == OUTLIER else within[label])
        for sentences, label in zip(arguments, labels.tolist(), strict=True)
    ]


def _words(text: str) -> set[str]:
    return {"".join(filter(str.isalnum, word[0])) for word in WORD.finditer(text.casefold())} - {""}
