"""Asking the writer for text: its schemas' building blocks, and a second try at a bad answer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cdqi.agents.asker import Asker
from cdqi.agents.templates import render
from cdqi.errors import CdqiError
from cdqi.languages import language_name
from cdqi.models.interface import Model, Request
from cdqi.models.spec import ModelSpec

Answer = Mapping[str, Any]

_TRIES = 3
_HOSTED_ANSWER_TOKENS = 4000


class UnusableWriting(CdqiError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause}. Choose a stronger --writer, or start from a built-in codebook with --from."
        )
        self.cause = cause


class Writer:
    def __init__(self, model: Model, asker: Asker, language: str) -> None:
        self.model, self.asker, self.language = model, asker, language
        self._in_english = language_name(language).casefold() == "english"
        self.is_small = model.spec.provider == "local"

    @property
    def spec(self) -> ModelSpec:
        return self.model.spec

    def line(
        self, title: str, characters: int, opening: str = "", avoid: Sequence[str] = ()
    ) -> dict[str, Any]:
        """A text field. The in-process engine writes it after its title, to about this length.

        Small writers ignore advice on form, so in English it is enforced as they write.
        """
        if self.is_small:
            form = {"opening": opening, "avoid": list(avoid)} if self._in_english else {}
            return {"type": "string", "title": title, "maxLength": characters} | form
        return {"type": "string", "description": title.replace(" {n}", "")}

    def request(
        self,
        template: str,
        schema: Mapping[str, Any],
        check: Callable[[Answer], str | None],
        **values: object,
    ) -> Request:
        prompt = render(template, small=self.is_small, **values)
        room = _characters(schema) // 3 if self.is_small else _HOSTED_ANSWER_TOKENS
        return Request(render("writer_system"), "", prompt, schema, answer_tokens=room, check=check)

    def write(self, requests: Sequence[Request], what: str) -> list[Answer]:
        """An answer to each request. Where one is unusable, the writer has another draw."""
        answers: dict[int, Answer] = {}
        for repeat in range(_TRIES):
            todo = [at for at in range(len(requests)) if at not in answers]
            again = [replace(requests[at], repeat=repeat) for at in todo]
            replies = self.asker.ask_one(self.model, again, "draft")
            answers |= {at: r.answer for at, r in zip(todo, replies, strict=True) if r.answer}
            if len(answers) == len(requests):
                return [answers[at] for at in range(len(requests))]
        cause = next(reply.failure for reply in replies if reply.failure)
        raise UnusableWriting(f"{self.spec} could not write {what}: {cause}")


def blank_or_repeated(texts: Iterable[str], what: str) -> str | None:
    cleaned = [" ".join(text.casefold().split()) for text in texts]
    if not all(any(map(str.isalnum, text)) for text in cleaned):
        return f"one of the {what} is empty"
    return f"two of the {what} are the same" if len(set(cleaned)) < len(cleaned) else None


def _characters(schema: Mapping[str, Any]) -> int:
    if schema["type"] == "object":
        return sum(map(_characters, schema["properties"].values()))
    if schema["type"] == "array":
        return int(schema["minItems"]) * _characters(schema["items"])
    return int(schema["maxLength"]) + len(schema["title"])
