"""The agent that joins variants of a codebook, as the C-DQI paper made its corrected one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cdqi.agents.drafting import anchor_fields, category_ids, level_key
from cdqi.agents.rating_requests import object_schema
from cdqi.agents.writer import Answer, Writer, blank_or_repeated
from cdqi.codebooks.schema import Category, Codebook, Level
from cdqi.languages import language_name
from cdqi.models.embeddings import TextEmbedder
from cdqi.models.interface import Request

_ALIKE = 0.6  # cosine similarity of name and definition
_ILLUSTRATION = re.compile(r"\b(?:such as|for example|for instance|e\.g\.|כגון|למשל|לדוגמה)", re.I)
_POLES = {"English": ("Low", "High")}


@dataclass(frozen=True)
class Variant:
    codebook: Codebook
    category: Category


def group_variants(
    writer: Writer, codebooks: Sequence[Codebook], embedder: TextEmbedder
) -> list[list[Variant]]:
    """Every category is in a group; one that covers two qualities may be in two."""
    variants = [Variant(book, each) for book in codebooks for each in book.categories]
    if writer.is_small:  # it cannot be trusted with a list of labels
        return _nearest_in_meaning(variants, embedder)
    labelled = {f"C{number}": each for number, each in enumerate(variants, 1)}
    members = {"type": "array", "items": {"type": "string", "enum": list(labelled)}}
    group = object_schema({"quality": writer.line("The quality measured", 60), "members": members})

    def unusable(answer: Answer) -> str | None:
        groups = [frozenset(each["members"]) for each in answer["groups"]]
        if missing := [label for label in labelled if not any(label in each for each in groups)]:
            return f"it leaves out {labelled[missing[0]].category.name}"
        return (
            None if all(groups) and len(set(groups)) == len(groups) else "a group is empty or twice"
        )

    schema = object_schema({"groups": {"type": "array", "items": group}})
    request = writer.request("group_variants", schema, unusable, variants=labelled)
    [answer] = writer.write([request], "which categories are the same")
    return [
        [variant for label, variant in labelled.items() if label in each["members"]]
        for each in answer["groups"]
    ]


def write_merged(writer: Writer, groups: Sequence[Sequence[Variant]]) -> list[Category]:
    leads = [_lead(group, writer.language) for group in groups]
    requests = [
        _request(writer, group, lead.category, [each.category for each in leads if each != lead])
        for group, lead in zip(groups, leads, strict=True)
    ]
    answers = writer.write(requests, "a merged category")
    ids = category_ids([{"name": lead.category.id} for lead in leads], ())
    return [
        _category(writer, id_, answer, lead, group)
        for id_, answer, lead, group in zip(ids, answers, leads, groups, strict=True)
    ]


def _nearest_in_meaning(variants: Sequence[Variant], embedder: TextEmbedder) -> list[list[Variant]]:
    """The most alike are joined first, but never two categories of one codebook."""
    vectors = embedder.embed([f"{v.category.name}: {v.category.definition}" for v in variants])
    likeness = np.triu(vectors @ vectors.T, 1)
    group_of = {at: [at] for at in range(len(variants))}
    for first, second in sorted(
        np.argwhere(likeness >= _ALIKE).tolist(), key=lambda p: -likeness[*p]
    ):
        joined = sorted(group_of[first] + group_of[second])
        if len({id(variants[at].codebook) for at in joined}) == len(joined):
            group_of |= dict.fromkeys(joined, joined)
    return [[variants[at] for at in group] for at, group in group_of.items() if group[0] == at]


def _lead(group: Sequence[Variant], language: str) -> Variant:
    """The variant whose id and scale are kept: the first in the wanted language."""
    return min(group, key=lambda each: not _same_language(each.codebook.language, language))


def _request(
    writer: Writer, group: Sequence[Variant], lead: Category, others: Sequence[Category]
) -> Request:
    anchors = anchor_fields(writer, lead.values)
    fields = {
        "name": writer.line("Name", 40),
        "definition": writer.line("Definition", 150),
        **anchors,
        "rule": writer.line("Decision rule", 140),
    }
    if any(each.category.not_applicable for each in group):
        fields["not_applicable"] = writer.line("Not applicable when", 100)
    if language_name(writer.language) not in _POLES:
        fields |= {pole: writer.line(f'The word "{pole}"', 15) for pole in ("low", "high")}

    def unusable(answer: Answer) -> str | None:
        if found := next(filter(None, map(_ILLUSTRATION.search, answer.values())), None):
            return f'it keeps an example ("{found[0]}")'
        return blank_or_repeated(answer.values(), "fields")

    return writer.request(
        "merge_category",
        object_schema(fields),
        unusable,
        group=[each.category for each in group],
        lead=lead,
        others=[each.name for each in others],
        language=language_name(writer.language),
    )


def _category(
    writer: Writer, id_: str, answer: Mapping[str, str], lead: Variant, group: Sequence[Variant]
) -> Category:
    scale = lead.category
    poles = _POLES.get(language_name(writer.language)) or (answer["low"], answer["high"])
    ends = () if scale.measurement == "nominal" else (scale.values[0], scale.values[-1])
    labels = dict(zip(ends, poles, strict=False))
    return Category(
        id=id_,
        name=answer["name"],
        definition=answer["definition"],
        measurement=scale.measurement,
        levels=tuple(
            Level(
                value=level.value,
                label=labels.get(level.value),
                anchor=answer[level_key(level.value)],
                example=level.example,  # a test passage, which raters never see in a prompt
            )
            for level in scale.levels
        ),
        rules=(answer["rule"],),
        not_applicable=answer.get("not_applicable"),
        sources=tuple(dict.fromkeys(s for each in group for s in each.category.sources)),
    )


def _same_language(first: str, second: str) -> bool:
    return language_name(first).casefold() == language_name(second).casefold()
