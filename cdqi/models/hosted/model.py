"""A model behind a server, as the `Model` protocol asks."""

import math
from collections.abc import Mapping, Sequence
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

from cdqi.errors import CdqiError, InputError
from cdqi.models.hosted.connection import Connection
from cdqi.models.hosted.dialects import Prompt, dialect_for
from cdqi.models.hosted.endpoints import base_url, is_third_party, require_key
from cdqi.models.hosted.exchange import Exchange, Route
from cdqi.models.hosted.faults import Kind
from cdqi.models.hosted.remedies import explain
from cdqi.models.hosted.replies import answer_of, turn_of
from cdqi.models.hosted.retries import Patience
from cdqi.models.hosted.schedule import Halt, Schedule
from cdqi.models.hosted.throttle import Throttle
from cdqi.models.interface import Deliver, Model, Reply, Request
from cdqi.models.meter import Meter
from cdqi.models.prices import Price, estimate_tokens, listed_context_tokens
from cdqi.models.spec import ModelSpec, without_credentials
from cdqi.models.tokens import TokenCounter
from cdqi.store.token_samples import TokenSamples

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage
    from langchain_core.tools import BaseTool

_TURN_TOKENS = 4000


def open_hosted(
    spec: ModelSpec,
    meter: Meter,
    *,
    key_variable: str | None = None,
    concurrency: int = 64,
    timeout: float = 180,
    temperature: float | None = None,
    context_tokens: int | None = None,
    price: Price | None = None,
) -> HostedModel:
    """Sends nothing, imports no client and needs no key until the first question."""
    for name, usable, wanted in (
        ("concurrency", concurrency >= 1, "1 or more"),
        ("timeout", 0 < timeout < math.inf, "a number of seconds above 0"),
        ("temperature", temperature is None or 0 <= temperature <= 2, "from 0 to 2"),
        ("context", context_tokens is None or context_tokens >= 1, "1 token or more"),
    ):
        if not usable:
            raise InputError(f"The {name} set for {spec} cannot be used. Make it {wanted}.")
    return HostedModel(
        spec, meter, key_variable, concurrency, timeout, temperature, context_tokens, price
    )


class HostedModel:
    def __init__(
        self,
        spec: ModelSpec,
        meter: Meter,
        key_variable: str | None,
        concurrency: int,
        timeout: float,
        temperature: float | None,
        context_tokens: int | None,
        price: Price | None,
    ) -> None:
        self.spec = spec
        self._url = base_url(spec)  # read once, so that answers come from where `identity` says
        self._meter = meter
        self._key_variable = key_variable
        self.concurrency = concurrency  # the most that the throttle may reach
        self._timeout = timeout
        self._temperature = None if temperature is None else float(temperature)
        self._context_tokens = context_tokens
        self._price = price
        self._patience = Patience()
        self._throttle = Throttle(concurrency, timeout)
        self._routes: dict[type, Route] = {}
        self._connecting = Lock()
        self.has_batch_api = not is_third_party(spec)
        self.half_price = False
        self.tokens = TokenCounter(spec)

    def join(self, samples: TokenSamples, *, half_price: bool) -> None:
        """Take up a study's token counts and a job's terms."""
        self.tokens = TokenCounter(self.spec, samples)
        self.half_price = half_price and self.has_batch_api

    @property
    def identity(self) -> Mapping[str, Any]:
        return {
            "provider": self.spec.provider,
            "endpoint": without_credentials(self._url),
            "model": self.spec.model,
            "temperature": self._temperature,
        }

    @property
    def context_tokens(self) -> int | None:
        return self._context_tokens or listed_context_tokens(self.spec)

    def ask(self, requests: Sequence[Request], deliver: Deliver, stop: Event) -> None:
        if not requests or stop.is_set():
            return
        self.require_room(requests)
        route = self.route(conversation=False)
        route.connection.open()  # slow, and not to be taken for the server's delay
        halt = Halt(stop)
        schedule = Schedule(requests, halt)
        delivering = Lock()

        def work(position: int) -> None:
            request = requests[position]
            exchange = Exchange(route, halt)
            reply = exchange.run(route.prompt(request), lambda said: answer_of(said.text, request))
            if error := self._reason_to_stop(exchange, reply, schedule.unsent):
                halt.errors.append(error)
            # A request that was merely turned away with all the others has no result to keep.
            if not error or reply.usage.input_tokens:
                with delivering:
                    deliver(position, reply)
                    self.tokens.observe(request, reply.usage.input_tokens)

        schedule.run(work, self._threads)

    def converse(self, messages: Sequence[BaseMessage], tools: Sequence[BaseTool]) -> Reply | None:
        self._require_room(sum(estimate_tokens(message.text) for message in messages))
        exchange = Exchange(self.route(conversation=True), Halt(Event()))
        reply = exchange.run(Prompt(messages, _TURN_TOKENS, tools=tools), turn_of)
        if exchange.fault and exchange.fault.kind is Kind.NO_TOOLS:
            return None
        if error := self._reason_to_stop(exchange, reply, unsent=0):
            raise error
        return reply

    def route(self, *, conversation: bool) -> Route:
        dialect = dialect_for(self.spec, self._url, conversation=conversation)
        with self._connecting:
            if type(dialect) not in self._routes:
                key = require_key(self.spec, self._key_variable)
                connection = Connection(dialect, key, self._timeout, self._temperature)
                self._routes[type(dialect)] = Route(
                    connection, self._meter, self._price, self._patience, self._throttle
                )
            return self._routes[type(dialect)]

    def require_room(self, requests: Sequence[Request]) -> None:
        self._require_room(
            max(estimate_tokens(r.system + r.prefix + r.suffix) + r.answer_tokens for r in requests)
        )

    def explain(self, kind: Kind, cause: str) -> CdqiError:
        return explain(kind, cause, self.spec, self._key_variable)

    def _threads(self) -> int:
        """Once requests are being retried, spare threads take the places of those that wait."""
        limits = self._throttle.limits
        return min(limits.window + limits.refusals, self.concurrency)

    def _require_room(self, tokens: int) -> None:
        if (limit := self.context_tokens) and tokens > limit:
            cause = f"about {tokens:,} tokens against {limit:,}"
            raise self.explain(Kind.CONTEXT, cause)

    def _reason_to_stop(self, exchange: Exchange, reply: Reply, unsent: int) -> CdqiError | None:
        if exchange.fault and self._patience.gives_up(exchange.fault, unsent):
            return self.explain(exchange.fault.kind, str(reply.failure))
        return None


def is_batched(model: Model) -> bool:
    return isinstance(model, HostedModel) and model.half_price
