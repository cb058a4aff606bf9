"""Which categories of several codebooks are about the same thing."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Literal

from cdqi.codebooks.schema import Category, Codebook
from cdqi.models.embeddings import TextEmbedder
from cdqi.workflows.comparison import CategoryOverlap, Counterpart

Similarity = Callable[[Category, Category], float]

_LEAST_BY_WORDS, _LEAST_BY_MEANING = 0.3, 0.72
_NAME_WEIGHT = 3
_STEM_LETTERS = 6
# Stems that any category of discourse quality might use.
_EMPTY = re.compile(
    r"about|agains|anothe|betwee|degree|delibe|discou|discus|does|each|engage|even|extent|from|have"
    r"|into|level|manage|much|only|other|others|qualit|speake|than|that|their|them|they|this|throug"
    r"|toward|versus|well|what|when|whethe|which|while|whom|whose|with"
)


def category_overlap(
    codebooks: Mapping[str, Codebook], embedder: TextEmbedder | None = None
) -> list[CategoryOverlap]:
    """Without an embedder, codebooks in different languages cannot be matched."""
    similarity = _by_meaning(codebooks, embedder) if embedder else _by_words
    least = _LEAST_BY_MEANING if embedder else _LEAST_BY_WORDS
    overlap = []
    for name, codebook in codebooks.items():
        others = {n: each for n, each in codebooks.items() if n != name}
        readable = {n: c for n, c in others.items() if embedder or c.language == codebook.language}
        for category in codebook.categories:
            found = [
                Counterpart(other_name, other.id, other.name, round(alike, 3))
                for other_name, each in readable.items()
                for other in each.categories
                if (alike := similarity(category, other)) >= least
                # By meaning, all categories of discourse quality are somewhat alike.
                and (not embedder or alike >= _nearest(similarity, category, each))
                and (not embedder or alike >= _nearest(similarity, other, codebook))
            ]
            status: Literal["shared", "unique", "unknown"] = (
                "shared" if found else "unique" if len(readable) == len(others) else "unknown"
            )
            overlap.append(CategoryOverlap(name, category.id, category.name, status, found))
    return overlap


def _nearest(similarity: Similarity, category: Category, among: Codebook) -> float:
    return max(similarity(category, other) for other in among.categories)


def _by_words(first: Category, second: Category) -> float:
    """The cosine of their word stems, with those of the name counting most."""
    one, other = _stems(first), _stems(second)
    lengths = math.hypot(*one.values()) * math.hypot(*other.values())
    if not lengths:
        return float(first.name.casefold() == second.name.casefold())
    return sum(count * other[stem] for stem, count in one.items()) / lengths


def _stems(category: Category) -> Counter[str]:
    def stems(text: str) -> set[str]:
        found = {word[:_STEM_LETTERS] for word in re.findall(r"\w{4,}", text.casefold())}
        return {stem for stem in found if not _EMPTY.fullmatch(stem)}

    return Counter([*stems(category.name)] * _NAME_WEIGHT + [*stems(category.definition)])


def _by_meaning(codebooks: Mapping[str, Codebook], embedder: TextEmbedder) -> Similarity:
    def text(category: Category) -> str:
        return f"{category.name}: {category.definition}"

    texts = sorted({text(each) for codebook in codebooks.values() for each in codebook.categories})
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    return lambda first, second: min(float(vectors[text(first)] @ vectors[text(second)]), 1.0)
