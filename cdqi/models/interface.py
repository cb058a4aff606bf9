"""The one interface behind which every model stands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING, Any, Protocol

from cdqi.models.spec import ModelSpec

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage
    from langchain_core.tools import BaseTool


@dataclass(frozen=True)
class Request:
    """A question whose answer is one JSON object. The user message is `prefix + suffix`."""

    system: str
    prefix: str  # shared with sibling requests, and so worth caching
    suffix: str
    schema: Mapping[str, Any]
    repeat: int = 0
    answer_tokens: int = 300  # room for the answer itself, apart from any thinking
    # In-process only: answer with each option's probability as the reply's next words.
    opening: str = ""
    options: tuple[str, ...] = ()
    # Why a reply that fits the schema is still unusable, or None. Such a reply is retried.
    check: Callable[[Mapping[str, Any]], str | None] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0  # cached tokens included
    output_tokens: int = 0  # thinking included
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


@dataclass(frozen=True)
class Reply:
    """Exactly one of `answer` and `failure` is set."""

    answer: Mapping[str, Any] | None = None
    failure: str | None = None
    reported_model: str | None = None
    usage: Usage = Usage()  # summed over retries
    cost: float | None = None  # US dollars; None when the price is unknown


Deliver = Callable[[int, Reply], None]


class Model(Protocol):
    spec: ModelSpec

    @property
    def identity(self) -> Mapping[str, Any]:
        """All about the model that can change an answer: provider, endpoint, id, settings."""

    @property
    def context_tokens(self) -> int | None:
        """The longest prompt and answer that it can hold, where known."""

    def ask(self, requests: Sequence[Request], deliver: Deliver, stop: Event) -> None:
        """Call `deliver(position, reply)` once per request as it ends, from any thread.

        A fault of one request is a `Reply.failure`. A fault that would hit them all raises
        `CdqiError`. Once `stop` is set, nothing new is sent.
        """

    def converse(self, messages: Sequence[BaseMessage], tools: Sequence[BaseTool]) -> Reply | None:
        """One turn with tools on offer; `answer` is the `message_to_dict` of the reply.

        None means that this model cannot call tools.
        """
