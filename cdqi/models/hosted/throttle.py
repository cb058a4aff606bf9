"""How many requests one server is sent at once, and how fast, as learnt from its replies."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition, Lock
from time import monotonic

from cdqi.models.hosted.faults import Fault, Kind
from cdqi.models.hosted.retries import wait_after
from cdqi.models.hosted.schedule import POLL_SECONDS, Halt

FIRST_WINDOW = 8
_CAUTIOUS_GROWTH = 0.25  # of the window, for each answer, once the server has refused something
_FASTER, _SLOWER = 1.01, 0.9  # the rate after an answer, and after a lone refusal
_LEAST_GAIN = 0.1  # requests a second, for each answer, so that a low rate is soon left behind
_CATCHING_UP = 5  # the rate after a pause, as a multiple of what the server took before it


@dataclass(frozen=True)
class Ticket:
    number: int
    sent_at: float
    out: int  # with this one


class Limits:
    """What a server seems to allow. It has no clock or lock of its own; times are in seconds."""

    def __init__(self, most: int, timeout: float) -> None:
        self.out = self.refusals = 0
        self.next_send = 0.0
        self._most, self._timeout = most, timeout
        self._window = float(min(FIRST_WINDOW, most))
        self._growth, self._ceiling = 1.0, most
        self._taken_before = 0  # between the last two pauses
        self._rate = math.inf
        self._sent = self._sent_at_pause = self._sent_at_timeout = 0
        self._crowded_by = 0  # the last request to find half of the window taken
        self._refused: set[int] = set()  # since the last pause
        self._resumed_at: float | None = None

    @property
    def window(self) -> int:
        """Requests that may be out at once."""
        return int(self._window)

    def send(self, now: float) -> Ticket:
        if self._resumed_at is None:
            self._resumed_at = now
        self.out += 1
        self._sent += 1
        if 2 * self.out >= self.window:
            self._crowded_by = self._sent
        # Counted from the moment that was due, so that waking late does not lower the rate.
        self.next_send = max(self.next_send + 1 / self._rate, now + 0.5 / self._rate)
        return Ticket(self._sent, now, self.out)

    def answered(self, ticket: Ticket, now: float) -> None:
        self._rate = max(self._rate * _FASTER, self._rate + _LEAST_GAIN)
        # A server that queues what it cannot take refuses nothing, and shows it only by delay.
        share = (now - ticket.sent_at) / self._timeout
        in_use = ticket.number <= self._crowded_by  # or the answer says nothing for a wider window
        if ticket.out >= self._ceiling and ticket.number - 1 not in self._refused:
            self._ceiling = min(self._ceiling + 1, self._most)
        if share > 1 / 3 and self._window >= FIRST_WINDOW + 1:
            self._window -= 1
        elif in_use and share < (1 / 6 if self._window >= FIRST_WINDOW else 1 / 2):
            self._window = min(self._window + self._growth, self._ceiling)

    def timed_out(self, ticket: Ticket) -> None:
        if ticket.number > self._sent_at_timeout:
            self._window, self._sent_at_timeout = max(self._window / 2, 1), self._sent

    def overloaded(self) -> None:
        self._window = max(self._window - 1, 1)

    def refused(self, ticket: Ticket, now: float, wait: float) -> None:
        """One refusal slows the rest. Two in a row mean that the allowance is spent: all wait."""
        self.refusals += 1
        self._growth = _CAUTIOUS_GROWTH
        self.overloaded()
        if ticket.number <= self._sent_at_pause:  # it was on its way when the pause began
            self.next_send = max(self.next_send, now + wait)
            return
        self._refused.add(ticket.number)
        if not self._refused & {ticket.number - 1, ticket.number + 1}:
            self._rate *= _SLOWER
            return
        taken = max(self._sent - self._sent_at_pause - len(self._refused), 1)
        seconds = now + min(wait, 1) - (now if self._resumed_at is None else self._resumed_at)
        self._rate = _CATCHING_UP * taken / seconds if seconds else math.inf
        self.next_send = max(self.next_send, now + wait)
        if ticket.out > taken == self._taken_before:
            # Stopped twice at one count, with none of them answered: it may cap requests at once.
            self._ceiling = min(taken + 1, self._most)
            self._window = min(self._window, self._ceiling)
        self._taken_before = taken
        self._sent_at_pause, self._refused, self._resumed_at = self._sent, set(), None


class Throttle:
    """Holds all the requests to one model, from any thread, to its `Limits`."""

    def __init__(self, most: int, timeout: float) -> None:
        self.limits = Limits(most, timeout)
        self._changed = Condition()
        self._first_in_line = Lock()

    @contextmanager
    def turn(self, halt: Halt) -> Iterator[None]:
        """Wait until one attempt may go out, and learn from how it ends."""
        ticket = self._enter(halt)
        try:
            yield
        except Fault as fault:
            with self._changed:
                if fault.kind is Kind.RATE_LIMIT:
                    self.limits.refused(ticket, monotonic(), wait_after(fault, 1))
                elif fault.kind is Kind.TIMEOUT:
                    self.limits.timed_out(ticket)
                elif fault.status in (503, 529):
                    self.limits.overloaded()
            raise
        else:
            with self._changed:
                self.limits.answered(ticket, monotonic())
        finally:
            with self._changed:
                self.limits.out -= 1
                self._changed.notify()

    def _enter(self, halt: Halt) -> Ticket:
        limits = self.limits
        with self._first_in_line:
            while True:
                halt.sleep_until(due := limits.next_send)
                with self._changed:
                    if limits.out >= limits.window:
                        self._changed.wait(POLL_SECONDS)
                    elif due == limits.next_send:
                        return limits.send(monotonic())
