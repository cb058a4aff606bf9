"""When to try again, how long to wait first, and when to give up on a server."""

import random
from threading import Lock
from time import monotonic

from cdqi.models.hosted.faults import LONGEST_WAIT, Fault, Kind

FIRST_WAIT = 1.0
_LONGEST_BACKOFF = 60.0

# Attempts that one request may lose to each kind of fault. Any other kind ends the run at once.
_ATTEMPTS = {
    Kind.REJECTED: 1,
    Kind.REFUSED: 3,
    Kind.TIMEOUT: 3,
    Kind.TRUNCATED: 3,
    Kind.UNUSABLE: 3,
    Kind.GARBLED: 3,
    Kind.SERVER: 5,
    Kind.UNREACHABLE: 6,
    Kind.RATE_LIMIT: 8,
}
# Until a server has answered once, these mean a wrong address rather than a passing fault.
_ATTEMPTS_AT_FIRST = _ATTEMPTS | {Kind.UNREACHABLE: 2, Kind.GARBLED: 2}
BAD_REPLIES = (Kind.REFUSED, Kind.TRUNCATED, Kind.UNUSABLE)
_FAILURES_IN_A_ROW = 16
_FAILURES_AT_FIRST = 4
_WORTH_SPARING = 50


def attempts_allowed(kind: Kind) -> int | None:
    """None for a fault that only the user can mend."""
    return _ATTEMPTS.get(kind)


def wait_after(fault: Fault, times: int) -> float:
    """The seconds to wait after the nth fault of its kind: the server's hint, if it gave one."""
    if fault.retry_after is not None:
        return min(fault.retry_after, LONGEST_WAIT)
    return min(FIRST_WAIT * 2.0 ** (times - 1), _LONGEST_BACKOFF)


class Patience:
    """What all the requests to one model have learnt of its server."""

    def __init__(self) -> None:
        self.successes = 0
        self._answered = False
        self._failures = 0
        self._lock = Lock()

    def next_attempt(self, fault: Fault, times: int) -> float | None:
        """The moment for another try after the nth fault of this kind, or None for no more."""
        if times >= (_ATTEMPTS if self._answered else _ATTEMPTS_AT_FIRST).get(fault.kind, 1):
            return None
        if fault.kind in BAD_REPLIES:
            return monotonic()
        return monotonic() + wait_after(fault, times) * random.uniform(1, 1.25)

    def heard(self) -> None:
        self._answered = True

    def succeeded(self) -> None:
        with self._lock:
            self._failures = 0
            self.successes += 1

    def gives_up(self, fault: Fault, unsent: int) -> bool:
        """Count a request that has failed for good, and say whether the run should end."""
        if fault.kind not in _ATTEMPTS or fault.kind is Kind.UNREACHABLE:
            return True
        if fault.kind is Kind.GARBLED and not self._answered:
            return True
        # A resumed run asks only what failed before, so a few stubborn segments must not end it.
        if fault.kind is Kind.REFUSED or (fault.kind in BAD_REPLIES and unsent < _WORTH_SPARING):
            return False
        with self._lock:
            self._failures += 1
            return self._failures >= (_FAILURES_IN_A_ROW if self._answered else _FAILURES_AT_FIRST)
