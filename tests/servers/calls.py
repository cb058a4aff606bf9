"""Requests and replies, apart from any wire format."""

import hashlib
import math
from dataclasses import dataclass, field


@dataclass
class Call:
    provider: str  # anthropic, google, openai (compatible servers too) or ollama
    model: str
    system: str = ""
    text: str = ""  # all the user's text
    schema: dict | None = None
    tools: list[str] = field(default_factory=list)
    tool_results: list[str] = field(default_factory=list)
    seed: int | None = None
    max_tokens: int | None = None
    cache_prefix: str | None = None  # what the client marked for caching
    body: dict = field(default_factory=dict, repr=False)
    headers: dict = field(default_factory=dict, repr=False)
    cache_read_tokens: int = 0
    batched: bool = False

    @property
    def prompt(self):
        return self.system + self.text + "".join(self.tool_results)


@dataclass(frozen=True)
class ToolCall:
    name: str
    args: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Fault:
    """An HTTP error, by its status, or one of these:

    "truncated", "refused", "blocked": HTTP 200 with that ending, and `message` as its text.
    "disconnect": no response. "web-page": HTTP 200 with HTML. "no-tools": a model without them.
    """

    kind: int | str = 500
    message: str = ""
    retry_after: float | None = None


@dataclass
class Turn:
    """What a wire format has to say."""

    text: str
    tool_calls: list[ToolCall]
    ending: str  # done, truncated, refused or blocked
    model: str
    input_tokens: int
    output_tokens: int
    cache_read: int
    cache_write: int


class Rejection(Exception):
    def __init__(self, status, message, code=None, retry_after=None):
        super().__init__(message)
        self.status, self.message, self.code, self.retry_after = status, message, code, retry_after


def require(condition, message, status=400, code=None):
    if not condition:
        raise Rejection(status, message, code)


def require_known(fields, known, message):
    for name in fields:
        require(name in known.split(), message.format(name))


def count_tokens(text):
    return max(math.ceil(len(text.encode()) / 4), len(text.split()))


def signature(text):
    """Stands for a provider's opaque proof that its model's thinking came back unchanged."""
    return hashlib.sha256(text.encode()).hexdigest()


def text_of(content):
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content or [])


def subschemas(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    children += schema.get("anyOf", []) + ([schema["items"]] if "items" in schema else [])
    for child in children:
        yield from subschemas(child)
