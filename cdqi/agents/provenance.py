"""Tying a category to its sources, with quotations that are really there."""

from collections.abc import Mapping, Sequence

from cdqi.codebooks.schema import Source
from cdqi.literature.passages import Passage, find_quote
from cdqi.models.embeddings import TextEmbedder
from cdqi.text import count_words
from cdqi.transcripts.sentences import sentences

_QUOTABLE_WORDS = 8


def trace_sources(
    definition: str,
    citations: Sequence[Mapping[str, str]],
    read: Mapping[str, Passage],
    embedder: TextEmbedder,
) -> tuple[Source, ...]:
    """The writer's citations that check out, and the nearest sentence for any kind they lack."""
    sources = list(checked_citations(citations, read))
    for spoken in (False, True):
        passages = [each for each in read.values() if (each.kind == "transcript") == spoken]
        if passages and not any((each.kind == "transcript") == spoken for each in sources):
            sources.append(_nearest(definition, passages, embedder))
    return tuple(dict.fromkeys(sources))


def checked_citations(
    citations: Sequence[Mapping[str, str]], read: Mapping[str, Passage]
) -> tuple[Source, ...]:
    sources = []
    for citation in citations:
        cited = [read[citation["source"]]] if citation["source"] in read else []
        for passage in (*cited, *read.values()):
            if quote := find_quote(citation["quote"], "\n".join(_own_words(passage))):
                sources.append(_source(passage, quote, retrieved=False))
                break
    return tuple(dict.fromkeys(sources))


def _own_words(passage: Passage) -> list[str]:
    """Its paragraphs, without the speaker labels that segmenting added."""
    if passage.kind != "transcript":
        return [passage.text]
    return [turn.partition(": ")[2] for turn in passage.text.split("\n\n")]


def _nearest(definition: str, passages: Sequence[Passage], embedder: TextEmbedder) -> Source:
    quotable = [
        (passage, sentence.strip())
        for passage in passages
        for line in _own_words(passage)
        for sentence in sentences(line)
        if count_words(sentence) >= _QUOTABLE_WORDS
    ] or [(passage, line) for passage in passages for line in _own_words(passage)]
    vectors = embedder.embed([definition, *(sentence for _, sentence in quotable)])
    return _source(*quotable[int((vectors[1:] @ vectors[0]).argmax())], retrieved=True)


def _source(passage: Passage, quote: str, *, retrieved: bool) -> Source:
    return Source(
        kind=passage.kind,
        reference=passage.reference,
        location=passage.location,
        quote=quote,
        retrieved=retrieved,
    )
