"""What a provider with an ideal prompt cache would bill, counted at the server."""

import json
import time
from bisect import bisect_left, insort
from collections import defaultdict
from dataclasses import dataclass
from threading import Lock

from tests.servers import Fault
from tests.servers.calls import count_tokens
from tests.servers.chat_wire import CACHE_MINIMUM

CACHED_PRICE = 0.1


@dataclass(frozen=True)
class Charge:
    prompt: str
    read: int
    cached: int
    written: int
    arrived: float
    answered: float


@dataclass(frozen=True)
class Bill:
    charges: list[Charge]

    @property
    def input(self):
        return sum(each.read - (1 - CACHED_PRICE) * each.cached for each in self.charges)

    @property
    def tokens(self):
        return self.input + sum(each.written for each in self.charges)

    @property
    def uncached_tokens(self):
        return sum(each.read + each.written for each in self.charges)

    @property
    def seconds(self):
        """From the first request to the last reply, so no tool pays for its imports."""
        return max(c.answered for c in self.charges) - min(c.arrived for c in self.charges)

    def where(self, wanted):
        return Bill([each for each in self.charges if wanted(each.prompt)])


class Meter:
    """Stands before a brain. The answer's schema is billed, ahead of the messages."""

    def __init__(self, brain):
        self.bill = Bill([])
        self._brain, self._lock = brain, Lock()
        self._answered = defaultdict(list)  # sorted prompts, by model

    def __call__(self, call):
        arrived = time.monotonic()
        prompt = (json.dumps(call.schema) if call.schema else "") + call.prompt
        with self._lock:
            earlier = self._answered[call.model]
            at = bisect_left(earlier, prompt)
            neighbours = earlier[max(at - 1, 0) : at + 1]
        shared = count_tokens(max((_shared(prompt, n) for n in neighbours), key=len, default=""))
        said = self._brain(call)
        if not isinstance(said, Fault):
            tokens = count_tokens(prompt), shared * (shared >= CACHE_MINIMUM), count_tokens(said)
            with self._lock:
                insort(earlier, prompt)
                self.bill.charges.append(Charge(prompt, *tokens, arrived, time.monotonic()))
        return said


def _shared(one, other):
    return one[: bisect_left(range(len(one)), True, key=lambda n: one[: n + 1] != other[: n + 1])]
