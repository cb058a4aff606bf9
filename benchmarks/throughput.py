"""Wall time against simulated servers with limits: python -m benchmarks.throughput

A reply takes half a second. The throttle is first run alone on a simulated clock; then, unless
--clock-only is given, the real OpenAI client asks a loopback server, which needs idle cores.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

from tests.models.hosted.asking import GOOD, ask, ask_one, connect, questions
from tests.models.hosted.test_throttle import simulate
from tests.servers import Fault, serve
from tests.servers.limits import Bucket, Seats, SlidingWindow, Window

LATENCY = 0.5
CASES = [
    (Bucket(10, burst=10), 600),
    (Bucket(5, burst=100), 400),
    (Window(100, seconds=10), 700),
    (Seats(10), 1000),
]
ON_THE_CLOCK = [
    Bucket(10, burst=600),
    Bucket(20, burst=20),
    Bucket(20, burst=2),
    Window(600, seconds=60),
    Window(20, seconds=1),
    SlidingWindow(600, seconds=60),
    SlidingWindow(20, seconds=1),
    Seats(10),
    Seats(4),
]


class Limited:
    """Answers as `brain` does, within the limit and after the latency."""

    def __init__(self, brain=lambda call: GOOD, limit=None):
        self.brain, self.limit, self.started = brain, limit or Seats(10_000), time.monotonic()
        self.out = self.most_out = self.refused = 0
        self._lock = Lock()

    def __call__(self, call):
        with self._lock:
            if wait := self.limit.take(time.monotonic() - self.started):
                self.refused += 1
                return Fault(429, retry_after=wait)
            self.out += 1
            self.most_out = max(self.most_out, self.out)
        time.sleep(LATENCY)
        with self._lock:
            self.out -= 1
            self.limit.leave()
        return self.brain(call)


def measure(limit, requests):
    with serve(brain := Limited()) as server:
        model = connect(server, "compatible")
        ask_one(model)  # loads the client
        brain.limit, brain.started = limit, time.monotonic()
        replies = ask(model, questions(requests))
        seconds = time.monotonic() - brain.started
    assert all(reply.answer for reply in replies.values())
    return seconds, brain


if __name__ == "__main__":
    for limit in ON_THE_CLOCK:
        ratio = simulate(limit, 3000, LATENCY) / limit.seconds_for(3000, LATENCY)
        print(f"{limit}, simulated clock: 3000 requests, {ratio:.2f}× the least", flush=True)
    if "--clock-only" in sys.argv:
        sys.exit()
    print(f"Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    seconds, brain = measure(Seats(10_000), 600)
    print(f"No limit: 600 requests in {seconds:.1f} s, up to {brain.most_out} in flight")
    with ThreadPoolExecutor(2) as pool:  # they mostly wait
        results = pool.map(lambda case: measure(*case), CASES)
        for (limit, requests), (seconds, brain) in zip(CASES, results, strict=True):
            ratio = seconds / limit.seconds_for(requests, LATENCY)
            print(f"{limit}: {requests} requests, {ratio:.2f}× the least, {brain.refused} refused")
