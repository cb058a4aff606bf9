"""From what the writer has read to a first codebook: choose categories, then write each."""

import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from cdqi.agents.brief import Brief
from cdqi.agents.rating_requests import object_schema
from cdqi.agents.writer import Answer, Writer, blank_or_repeated
from cdqi.codebooks.schema import Category, Level, Source
from cdqi.digests import digest
from cdqi.literature.passages import Passage
from cdqi.models.embeddings import TextEmbedder

LEVELS = (1, 2, 3, 4)
SMALL_WRITER_CATEGORIES = 4
_MOST_CATEGORIES = 12
_SPARE_CATEGORIES = 2  # a small writer lists near-synonyms, such as respect and civility
# A small writer's levels open with these words, which make each a thing done or not done.
_LADDER = ("A speaker", "No speaker", "A speaker", "As in level 3, and a speaker also")
# Words of degree, whose boundaries each coder draws in another place.
_VAGUE = (
    *("occasionally", "occasional", "sometimes", "often", "frequently", "frequent", "rarely"),
    *("somewhat", "slightly", "mostly", "largely", "generally", "moderately", "moderate"),
    *("significantly", "significant", "consistently", "adequate", "may", "might"),
    *("highly", "completely", "partially", "fully", "thoroughly", "effectively", "exception"),
    *("robust", "compelling", "strong", "weak", "substantial", "sufficient", "comprehensive"),
)


def choose_categories(
    writer: Writer,
    brief: Brief,
    approach: str,
    read: Mapping[str, Passage],
    notes: str,
    embedder: TextEmbedder,
) -> list[Answer]:
    count = brief.categories or (SMALL_WRITER_CATEGORIES if writer.is_small else _MOST_CATEGORIES)
    request = writer.request(
        "choose_categories",
        plan_schema(writer, count + _SPARE_CATEGORIES),
        _unusable_plan,
        brief=brief,
        approach=approach,
        passages=read,
        notes=notes,
        count=count + _SPARE_CATEGORIES if writer.is_small else brief.categories,
    )
    [answer] = writer.write([request], "a list of categories")
    return _most_distinct(answer["categories"], count, embedder)


def plan_schema(writer: Writer, small_writer_count: int) -> dict[str, Any]:
    """Each plan has a name and a definition, and from a capable writer an id and citations."""
    fields = {
        "name": writer.line("Category {n}", 40),
        "definition": writer.line("Definition", 130, "How far speakers"),
    }
    if not writer.is_small:
        citation = {
            "source": writer.line("A passage's label, such as S3", 5),
            "quote": writer.line("Words copied exactly from that passage", 200),
        }
        fields["id"] = writer.line("The name in English, in snake_case", 40)
        fields["citations"] = {"type": "array", "items": object_schema(citation)}
    plans: dict[str, Any] = {"type": "array", "items": object_schema(fields)}
    if writer.is_small:
        plans["minItems"] = small_writer_count
    return object_schema({"categories": plans})


def _most_distinct(plans: Sequence[Answer], count: int, embedder: TextEmbedder) -> list[Answer]:
    """While there are too many, drop the later of the two that are nearest in meaning."""
    kept = list(plans)
    while len(kept) > count:
        vectors = embedder.embed([f"{plan['name']}: {plan['definition']}" for plan in kept])
        like_an_earlier_one = np.tril(vectors @ vectors.T + 1, -1).max(axis=1)
        del kept[int(like_an_earlier_one.argmax())]
    return kept


def write_categories(
    writer: Writer,
    brief: Brief,
    plans: Sequence[Answer],
    sources: Sequence[tuple[Source, ...]],
    others: Sequence[Category] = (),
) -> list[Category]:
    schema = object_schema(
        anchor_fields(writer, LEVELS, _LADDER)
        | {
            "rule": writer.line("Decision rule", 120, "If the excerpt fits more than one level,"),
            "not_applicable": writer.line("Not applicable when", 70, "No speaker"),
        }
    )
    requests = [
        writer.request(
            "write_category",
            schema,
            lambda answer: blank_or_repeated(answer.values(), "anchors and rules"),
            brief=brief,
            plan=plan,
            names=[*(other.name for other in others), *(each["name"] for each in plans)],
            sources=cited,
        )
        for plan, cited in zip(plans, sources, strict=True)
    ]
    answers = writer.write(requests, "the levels of a category")
    narrowed = _first_clause if writer.is_small else str
    return [
        Category(
            id=id_,
            name=plan["name"],
            definition=plan["definition"],
            levels=tuple(Level(value=value, anchor=answer[level_key(value)]) for value in LEVELS),
            rules=(answer["rule"],),
            not_applicable=narrowed(answer["not_applicable"]),
            sources=cited,
        )
        for id_, plan, answer, cited in zip(
            category_ids(plans, others), plans, answers, sources, strict=True
        )
    ]


def level_key(value: int) -> str:
    return f"level_{value}".replace("-", "minus_")


def anchor_fields(
    writer: Writer, values: Sequence[int], openings: Sequence[str] = ()
) -> dict[str, Any]:
    return {
        level_key(value): writer.line(f"Level {value}", 120, opening or "", _VAGUE)
        for value, opening in zip_longest(values, openings)
    }


def _first_clause(rule: str) -> str:
    """A small writer tacks on alternatives, which would make scorable excerpts not applicable."""
    return rule.partition(",")[0].rstrip(". ") + "."


def _unusable_plan(answer: Answer) -> str | None:
    plans = answer["categories"]
    if not plans:
        return "it lists no category"
    return blank_or_repeated((plan["name"] for plan in plans), "names") or blank_or_repeated(
        (plan["definition"] for plan in plans), "definitions"
    )


def category_ids(plans: Sequence[Answer], others: Sequence[Category]) -> list[str]:
    """An id follows from the name, because rulings are kept under it."""
    ids = [other.id for other in others]
    for number, plan in enumerate(plans, 1):
        words = re.findall("[a-z][a-z0-9]*", (plan.get("id") or plan["name"]).lower())
        id_ = "_".join(words)[:40].rstrip("_") or f"category_{digest(plan['name'])[:6]}"
        while id_ in ids:
            id_ += f"_{number}"
        ids.append(id_)
    return ids[len(others) :]
