"""Billed input for scoring, against the floor: each segment's tokens once."""

from benchmarks.peers.scorers import CDQI, PEERS, ScoringJob
from benchmarks.peers.simulated_models import SimulatedModels
from benchmarks.peers.tables import heading, row, target
from benchmarks.throughput import Limited


def isolated(bench):
    _compare(ScoringJob(bench, "isolated", hearings=6), most=2.4)


def joint(bench):
    _compare(ScoringJob(bench, "joint", hearings=40), most=1.15)


def _compare(job, most):
    title = f"Scoring {len(job.texts)} segments, {job.mode}"
    heading(title, "Tool", "Requests", "Billed input ÷ floor", "With no cache", "Output ÷ floor")
    ratios = {}
    for tool in (CDQI, *PEERS[job.mode]):
        bill, lost = job.run(tool, Limited(SimulatedModels()))
        assert not lost, f"{tool} lost {lost} scores"
        ratios[tool], written = bill.input / job.floor, bill.tokens - bill.input
        figures = bill.input, bill.uncached_tokens - written, written
        row(tool, len(bill.charges), *(f"{each / job.floor:.2f}" for each in figures))
    target("cdqi's billed input ÷ floor", ratios[CDQI], most)
