"""One request from its first attempt to its last, each one metered."""

import json
import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cdqi.models.hosted.connection import Connection
from cdqi.models.hosted.dialects import Prompt
from cdqi.models.hosted.faults import Fault, Kind
from cdqi.models.hosted.replies import require_finished, usage_of
from cdqi.models.hosted.retries import BAD_REPLIES, Patience
from cdqi.models.hosted.schedule import Halt
from cdqi.models.hosted.throttle import Throttle
from cdqi.models.interface import Reply, Request, Usage
from cdqi.models.meter import Meter, add_usage
from cdqi.models.prices import Price, estimate_cost
from cdqi.text import count_words

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

THINKING_TOKENS = 4096  # thinking counts against the limit on output
_TEMPLATE_TOKENS = 1000  # what a provider wraps around a prompt, its schema and its tools
_TOKEN_STEP = 250  # rounded up to this, worst cases recur and are priced once
_SEED_STEP = 1_000_003
_SMALLEST_CUT = 500
_UNLUCKY_REFUSALS = 20


@dataclass(frozen=True)
class Route:
    """What the requests to one model share."""

    connection: Connection
    meter: Meter
    price: Price | None
    patience: Patience
    throttle: Throttle

    def prompt(self, request: Request) -> Prompt:
        messages = self.connection.dialect.messages(request)
        return Prompt(messages, request.answer_tokens, request.schema, seed=request.repeat)

    def cost_of(self, usage: Usage) -> float | None:
        return estimate_cost(self.connection.dialect.spec, usage, self.price)

    def worst_case(self, prompt: Prompt) -> float | None:
        parts = [
            prompt.schema,
            [(tool.name, tool.description, tool.args) for tool in prompt.tools],
            [(sent.content, getattr(sent, "tool_calls", None)) for sent in prompt.messages],
        ]
        # No tokenizer makes more than one token of a byte.
        size = len(json.dumps(parts, ensure_ascii=False, default=str).encode(errors="replace"))
        tokens = math.ceil(size / _TOKEN_STEP) * _TOKEN_STEP + _TEMPLATE_TOKENS
        plain = self.cost_of(Usage(tokens, prompt.max_tokens))
        written = self.cost_of(Usage(tokens, prompt.max_tokens, cache_write_tokens=tokens))
        return None if plain is None or written is None else max(plain, written)


def next_prompt(prompt: Prompt, faults: Counter[Kind], room_to_think: int) -> Prompt:
    # With the same seed, a bad reply would only come again.
    rerolls = sum(faults[kind] for kind in BAD_REPLIES)
    seed = None if prompt.seed is None else prompt.seed + rerolls * _SEED_STEP
    return replace(prompt, max_tokens=prompt.max_tokens + room_to_think, seed=seed)


class Exchange:
    def __init__(self, route: Route, halt: Halt) -> None:
        self._route = route
        self._halt = halt
        self._spec = route.connection.dialect.spec
        self._usage = Usage()
        self._cost = route.cost_of(Usage())
        self._reported_model: str | None = None
        self.fault: Fault | None = None

    def run(self, prompt: Prompt, read: Callable[[AIMessage], Mapping[str, Any]]) -> Reply:
        """`prompt.max_tokens` is the room for the answer; room to think is added here."""
        faults: Counter[Kind] = Counter()
        room, unlucky = THINKING_TOKENS, 0
        patience = self._route.patience
        successes = patience.successes
        while True:
            sent = next_prompt(prompt, faults, room)
            try:
                message = self._attempt(sent)
                self._require_whole_prompt(sent, message)
                require_finished(message)
                answer = json.loads(self._route.connection.hide(json.dumps(read(message))))
            except Fault as fault:
                faults[fault.kind] += 1
                too_much_room = fault.kind is Kind.CONTEXT or (
                    fault.kind is Kind.UNSUPPORTED and "tokens" in str(fault).lower()
                )
                if too_much_room and room:
                    # Some servers count the unused room against a small context or output cap.
                    room = room // 4 if room >= THINKING_TOKENS else 0
                    continue
                if fault.kind is Kind.TRUNCATED:
                    room *= 2
                others_got_through, successes = patience.successes > successes, patience.successes
                if fault.kind is Kind.RATE_LIMIT and others_got_through:
                    # Running at the limit means being refused now and then.
                    unlucky += 1
                    faults[fault.kind] = 1 if unlucky <= _UNLUCKY_REFUSALS else faults[fault.kind]
                moment = patience.next_attempt(fault, faults[fault.kind])
                if moment is None:
                    self.fault = fault
                    return self._reply(failure=self._route.connection.cause(fault))
                self._halt.sleep_until(moment)
            else:
                patience.succeeded()
                return self._reply(answer=answer)

    def _attempt(self, prompt: Prompt) -> AIMessage:
        route, worst_case = self._route, self._route.worst_case(prompt)
        with route.meter.attempt(str(self._spec), worst_case) as bill:
            bill.sent = False
            try:
                with route.throttle.turn(self._halt):
                    bill.sent = True
                    message = route.connection.send(prompt)
            except Fault as fault:
                if fault.turned_away:
                    bill.usage, bill.cost = Usage(), route.cost_of(Usage())
                raise
            if usage := usage_of(message):
                bill.usage, bill.cost = usage, route.cost_of(usage)
                self._usage = add_usage(self._usage, usage)
                if self._cost is not None and bill.cost is not None:
                    self._cost += bill.cost
            elif worst_case:
                self._cost = None
        route.patience.heard()
        if reported := message.response_metadata.get("model_name"):
            self._reported_model = route.connection.hide(reported)
        return message

    def _require_whole_prompt(self, prompt: Prompt, message: AIMessage) -> None:
        """Ollama drops what does not fit, answers anyway, and reports only what it kept."""
        read = (usage_of(message) or Usage()).input_tokens
        if read < _SMALLEST_CUT:
            return
        # Every word takes a token at least.
        cut = read < 0.8 * sum(count_words(sent.text) for sent in prompt.messages)
        # In Hebrew, half a prompt still has more tokens than the whole has words. But a cut
        # leaves all or half of the context, a round number, however much more text is sent.
        ollama = self._spec.provider == "ollama" or (
            message.response_metadata.get("system_fingerprint") == "fp_ollama"
        )
        if not cut and ollama and min((read + 1) % 512, (read + 1) % 500) <= 6:
            *earlier, last = prompt.messages
            longer = last.model_copy(update={"content": last.text + " and so on" * 4})
            probe = self._attempt(replace(prompt, messages=[*earlier, longer], max_tokens=1))
            cut = (usage_of(probe) or Usage()).input_tokens <= read
        if cut:
            raise Fault(Kind.CUT, f"the server cut the prompt and read only {read} tokens of it")

    def _reply(self, answer: Mapping[str, Any] | None = None, failure: str | None = None) -> Reply:
        return Reply(answer, failure, self._reported_model, self._usage, self._cost)
