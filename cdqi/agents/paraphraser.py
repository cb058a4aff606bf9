"""Restating a category in other words, to see whether its scores depend on the words."""

from collections.abc import Mapping
from typing import Any

from cdqi.agents.rating_requests import object_schema
from cdqi.agents.writer import Writer, blank_or_repeated
from cdqi.codebooks.schema import Category
from cdqi.models.interface import Request

_ROOM = 1.5  # characters allowed for each one of the original


def paraphrase_request(writer: Writer, category: Category) -> Request:
    originals = {"definition": category.definition} | {
        f"level_{each.value}": each.anchor for each in category.levels
    }
    fields = {
        name: writer.line(
            f"{name.replace('_', ' ').capitalize()}, restated", round(len(text) * _ROOM) + 40
        )
        for name, text in originals.items()
    }

    def check(answer: Mapping[str, Any]) -> str | None:
        if all(answer[name].strip() == text for name, text in originals.items()):
            return "it repeats the original"
        return blank_or_repeated(answer.values(), "texts")

    return writer.request("paraphrase", object_schema(fields), check, category=category)


def paraphrased(category: Category, answer: Mapping[str, Any]) -> Category:
    levels = tuple(
        each.model_copy(update={"anchor": answer[f"level_{each.value}"].strip()})
        for each in category.levels
    )
    return category.model_copy(
        update={"definition": answer["definition"].strip(), "levels": levels}
    )
