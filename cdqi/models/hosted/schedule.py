"""The order and the threads in which a batch of requests goes out."""

from collections import deque
from collections.abc import Callable, Sequence
from threading import Condition, Event, Thread
from time import monotonic

from cdqi.models.interface import Request

POLL_SECONDS = 0.05


class Halted(Exception):
    """The batch ended before this request did."""


class Halt:
    """Ends one batch: on the caller's `stop`, or on an error, which leaves `stop` as it is."""

    def __init__(self, stop: Event) -> None:
        self._stop = stop
        self.errors: list[BaseException] = []

    def is_set(self) -> bool:
        return self._stop.is_set() or bool(self.errors)

    def sleep_until(self, moment: float) -> None:
        while not self.is_set():
            if (left := moment - monotonic()) <= 0:
                return
            self._stop.wait(min(left, POLL_SECONDS))
        raise Halted


class Schedule:
    """Requests with one prefix form a family, whose first member goes alone to fill the cache.

    Its siblings then go ahead of any new family, while the cache is warm. A thread with no
    sibling to send starts the next family rather than wait.
    """

    def __init__(self, requests: Sequence[Request], halt: Halt) -> None:
        families: dict[tuple[str, str], list[int]] = {}
        for position, request in enumerate(requests):
            families.setdefault((request.system, request.prefix), []).append(position)
        self.unsent = len(requests)
        self._families = deque(families.values())
        self._warm: deque[int] = deque()
        self._halt = halt
        self._changed = Condition()
        self._running = self._threads = 0

    def run(self, work: Callable[[int], None], threads: Callable[[], int]) -> None:
        """Call `work(position)` for each request. Raises the first error once all have ended.

        `threads` says how many should be at work, which may change.
        """
        try:
            self._hire(work, threads)
            self._wait()
        except BaseException as interrupt:
            self._halt.errors.insert(0, interrupt)
            self._wait()  # replies in flight are paid for
        if self._halt.errors:
            raise self._halt.errors[0]

    def _hire(self, work: Callable[[int], None], threads: Callable[[], int]) -> None:
        with self._changed:
            wanted = 0 if self._halt.is_set() else min(threads(), self._running + self.unsent)
            while self.unsent and self._threads < wanted:
                # Daemons, so that a second Ctrl-C need not wait for a slow server.
                Thread(target=self._serve, args=(work, threads), daemon=True).start()
                self._threads += 1

    def _wait(self) -> None:
        with self._changed:
            while self._running or (self.unsent and not self._halt.is_set()):
                self._changed.wait(POLL_SECONDS)

    def _serve(self, work: Callable[[int], None], threads: Callable[[], int]) -> None:
        while family := self._take():
            first, *siblings = family
            try:
                work(first)
                self._hire(work, threads)
            except Halted:
                pass
            except BaseException as error:
                self._halt.errors.append(error)
            with self._changed:
                self._running -= 1
                self._warm.extend(siblings)
                self._changed.notify_all()

    def _take(self) -> list[int]:
        with self._changed:
            while self.unsent and not self._halt.is_set():
                if self._warm or self._families:
                    self.unsent -= 1
                    self._running += 1
                    return [self._warm.popleft()] if self._warm else self._families.popleft()
                self._changed.wait()
            self._threads -= 1
            return []
