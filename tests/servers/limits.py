"""Rate limits. `take` gives None, or the hint of a refusal: whole seconds, as in Retry-After."""

import math
from collections import deque
from dataclasses import dataclass


@dataclass
class Bucket:
    """Refills all the time, as Anthropic's limits are documented to."""

    per_second: float
    burst: float

    def __post_init__(self):
        self._tokens, self._at = self.burst, 0.0

    def take(self, now):
        self._tokens = min(self._tokens + (now - self._at) * self.per_second, self.burst)
        self._at = now
        if self._tokens < 1:
            return math.ceil((1 - self._tokens) / self.per_second)
        self._tokens -= 1
        return None

    def leave(self):
        pass

    def seconds_for(self, requests, latency):
        return (requests - self.burst) / self.per_second + latency


@dataclass
class Window:
    """So many requests in each period."""

    requests: int
    seconds: float

    def __post_init__(self):
        self._period = self._taken = 0

    def take(self, now):
        if now // self.seconds != self._period:
            self._period, self._taken = now // self.seconds, 0
        if self._taken == self.requests:
            return math.ceil(self.seconds - now % self.seconds)
        self._taken += 1
        return None

    def leave(self):
        pass

    def seconds_for(self, requests, latency):
        return (math.ceil(requests / self.requests) - 1) * self.seconds + latency


class SlidingWindow(Window):
    """So many requests in any stretch of that length."""

    def __post_init__(self):
        self._latest = deque(maxlen=self.requests)

    def take(self, now):
        if len(self._latest) == self.requests and self._latest[0] > now - self.seconds:
            return math.ceil(self._latest[0] + self.seconds - now)
        self._latest.append(now)
        return None


@dataclass
class Seats:
    """So many requests at once."""

    seats: int

    def __post_init__(self):
        self._taken = 0

    def take(self, now):
        if self._taken == self.seats:
            return 1
        self._taken += 1
        return None

    def leave(self):
        self._taken -= 1

    def seconds_for(self, requests, latency):
        return requests / self.seats * latency
