"""How each provider's LangChain client is set up, and what it is sent."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from cdqi.models.hosted.endpoints import is_third_party
from cdqi.models.interface import Request
from cdqi.models.spec import ModelSpec

if TYPE_CHECKING:
    from google.genai import Client
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import BaseMessage
    from langchain_core.tools import BaseTool

_CACHED = {"type": "ephemeral"}


@dataclass(frozen=True)
class Prompt:
    """All that one attempt sends."""

    messages: Sequence[BaseMessage]
    max_tokens: int
    schema: Mapping[str, Any] | None = None
    tools: Sequence[BaseTool] = ()
    seed: int | None = None


@dataclass(frozen=True)
class Dialect:
    spec: ModelSpec
    url: str

    def client(self, settings: dict[str, Any], http: dict[str, Any]) -> BaseChatModel:
        """The client, with its own retries off. `http` holds the arguments for its HTTP pool."""
        raise NotImplementedError

    def options(self, prompt: Prompt) -> dict[str, Any]:
        raise NotImplementedError

    def key_header(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"}

    def messages(self, request: Request) -> list[BaseMessage]:
        from langchain_core.messages import HumanMessage, SystemMessage

        system = [SystemMessage(request.system)] if request.system.strip() else []
        return [*system, HumanMessage(self._user_content(request))]

    def _user_content(self, request: Request) -> str | list[str | dict[str, Any]]:
        return request.prefix + request.suffix


class _Anthropic(Dialect):
    def client(self, settings: dict[str, Any], http: dict[str, Any]) -> BaseChatModel:
        from anthropic import DefaultHttpxClient
        from langchain_anthropic import ChatAnthropic

        pool = DefaultHttpxClient(**http)
        return ChatAnthropic(**settings, max_retries=0, anthropic_proxy=None, http_client=pool)

    def options(self, prompt: Prompt) -> dict[str, Any]:
        from anthropic import transform_schema

        if prompt.schema is None:
            # Each turn of a conversation is a prefix of the next.
            return {"max_tokens": prompt.max_tokens, "cache_control": _CACHED}
        output = {"type": "json_schema", "schema": transform_schema(_copy(prompt.schema))}
        return {"max_tokens": prompt.max_tokens, "output_config": {"format": output}}

    def key_header(self, key: str) -> dict[str, str]:
        return super().key_header(key) | {"x-api-key": key}  # compatible servers take either

    def messages(self, request: Request) -> list[BaseMessage]:
        messages = super().messages(request)
        if request.system.strip() and not request.prefix.strip():
            messages[0].content = [_cached_block(request.system)]
        return messages

    def _user_content(self, request: Request) -> str | list[str | dict[str, Any]]:
        # The service refuses a blank block. A mark on the prefix covers the system text too.
        if not request.prefix.strip():
            return super()._user_content(request)
        if not request.suffix.strip():
            return [_cached_block(request.prefix + request.suffix)]
        return [_cached_block(request.prefix), {"type": "text", "text": request.suffix}]


class _Google(Dialect):
    def client(self, settings: dict[str, Any], http: dict[str, Any]) -> BaseChatModel:
        from langchain_google_genai import ChatGoogleGenerativeAI

        chat = ChatGoogleGenerativeAI(
            **settings,
            retries=1,  # counts attempts
            vertexai=False,
            use_interactions_api=False,
        )
        # LangChain does not pass `vertexai` on, so its own client obeys the shell's Vertex switch.
        chat.client = google_client(self.url, settings["api_key"], http, settings["timeout"])
        return chat

    def options(self, prompt: Prompt) -> dict[str, Any]:
        options: dict[str, Any] = {"max_output_tokens": prompt.max_tokens}
        options["automatic_function_calling"] = {"disable": True}
        if prompt.schema is not None:
            options["response_mime_type"] = "application/json"
            options["response_json_schema"] = _copy(prompt.schema)
            options["seed"] = prompt.seed
        return options

    def key_header(self, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key}


class _OpenAI(Dialect):
    def client(self, settings: dict[str, Any], http: dict[str, Any]) -> BaseChatModel:
        from langchain_openai import ChatOpenAI
        from openai import DefaultHttpxClient

        return ChatOpenAI(
            **settings,
            max_retries=0,
            openai_proxy=None,
            http_socket_options=(),
            http_client=DefaultHttpxClient(**http),
            use_responses_api=False,
        )

    def options(self, prompt: Prompt) -> dict[str, Any]:
        # In `extra_body` the client neither renames the limit nor parses the reply itself,
        # which would lose the usage of a truncated one.
        host = urlsplit(self.url).hostname or ""
        compatible = is_third_party(self.spec) and not host.endswith((".openai.com", ".azure.com"))
        limit = "max_tokens" if compatible else "max_completion_tokens"
        body: dict[str, Any] = {limit: prompt.max_tokens}
        if prompt.schema is not None:
            schema = {"name": "answer", "strict": True, "schema": _copy(prompt.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
            body["seed"] = prompt.seed
        if host == "openrouter.ai":
            body["provider"] = {"require_parameters": True}  # or a route may ignore the schema
        return {"extra_body": body}


class _OpenAIResponses(_OpenAI):
    """OpenAI's reasoning models refuse tools on chat completions."""

    def client(self, settings: dict[str, Any], http: dict[str, Any]) -> BaseChatModel:
        changes = {"use_responses_api": True, "output_version": "responses/v1"}
        return super().client(settings, http).model_copy(update=changes)

    def options(self, prompt: Prompt) -> dict[str, Any]:
        # Nothing is kept on the server, so the reasoning travels with the conversation.
        return {
            "max_output_tokens": prompt.max_tokens,
            "store": False,
            "include": ["reasoning.encrypted_content"],
        }


def dialect_for(spec: ModelSpec, url: str, *, conversation: bool) -> Dialect:
    if conversation and spec.provider == "openai" and re.match(r"gpt-[5-9]", spec.model):
        return _OpenAIResponses(spec, url)
    return {"anthropic": _Anthropic, "google": _Google}.get(spec.provider, _OpenAI)(spec, url)


def google_client(url: str, key: str, http: dict[str, Any], timeout: float) -> Client:
    from google.genai import Client
    from google.genai.types import HttpOptions

    wire = HttpOptions(
        base_url=url, api_version="v1beta", client_args=http, timeout=math.ceil(timeout * 1000)
    )
    return Client(vertexai=False, api_key=key, http_options=wire)


def _cached_block(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text, "cache_control": _CACHED}


def _copy(schema: Mapping[str, Any]) -> dict[str, Any]:
    """Plain dicts and lists, which a client is free to change."""
    return dict(json.loads(json.dumps(schema, default=dict)))
