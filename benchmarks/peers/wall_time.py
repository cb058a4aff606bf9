"""Time to score a corpus through a rate limit, with every tool on its default concurrency."""

import os
from dataclasses import replace

from benchmarks.peers.scorers import CDQI, ScoringJob
from benchmarks.peers.simulated_models import SimulatedModels
from benchmarks.peers.tables import heading, row, target
from benchmarks.throughput import LATENCY, Limited
from tests.servers.limits import Bucket

_AT_THE_LIMIT = 1.15
# The first is below what the peers' threads can send, and the second above it.
_CASES = [(Bucket(10, burst=10), 6), (Bucket(40, burst=40), 20)]


def wall_time(bench):
    for limit, hearings in _CASES:
        job = ScoringJob(bench, "isolated", hearings)
        least = limit.seconds_for(job.scores, LATENCY)
        title = f"{job.scores} requests at {limit.per_second * 60:,} a minute"
        heading(title, "Tool", "Seconds", "÷ the least", "Refused", "Scores lost", "Load average")
        seconds = {}
        for tool in (CDQI, "LangChain loop", "DSPy", "GABRIEL"):
            bill, lost = job.run(tool, brain := Limited(SimulatedModels(), replace(limit)))
            seconds[tool] = taken = bill.seconds
            load = f"{os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
            row(tool, f"{taken:.1f}", f"{taken / least:.2f}", brain.refused, lost, load)
        own = seconds.pop(CDQI)
        target("cdqi's time ÷ the least", own / least, _AT_THE_LIMIT)
        for tool, taken in seconds.items():
            if taken / least <= _AT_THE_LIMIT:
                print(f"\ncdqi's time ÷ {tool}'s: {own / taken:.2f}, and it is itself at the limit")
            else:
                target(f"cdqi's time ÷ {tool}'s", own / taken, 0.5)
