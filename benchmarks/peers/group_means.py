"""Tokens for two committees' means to ±0.05: cdqi samples, and the peers score everything."""

from statistics import fmean
from unittest.mock import patch

from benchmarks.peers.invented import CODEBOOK, DRAFT, GROUPS, group_of, write_hearings
from benchmarks.peers.meter import Bill
from benchmarks.peers.scorers import CDQI, PEERS, ScoringJob
from benchmarks.peers.simulated_models import RATERS, SimulatedModels
from benchmarks.peers.tables import heading, row, target
from cdqi.tools.index import discussion_index
from cdqi.tools.scores import STATUSES, ScoreTable, Unit, blank_cells
from tests.tools.simulated_corpus import full_index, sampled_index

_HEARINGS, _ITEMS, _PRECISION = 2000, 4, 0.05
_SAMPLES = 100  # of each group


def precision(bench):
    hearings = write_hearings(bench.new_folder() / "hearings", _HEARINGS, _ITEMS)
    options = ["--codebook", bench.codebook, "--mode", "joint", "--by", "committee"]
    options += ["--precision", str(_PRECISION)]
    result, bill = bench.cdqi(SimulatedModels(), RATERS[:1], "score", hearings, *options)

    heading("Group means", "Group", "All segments", "cdqi's sample", "Segments read", "Coverage")
    for group in result["groups"]:
        tables = _all_scores(name := group["group"]["committee"])
        truth, (low, high) = full_index(tables), group["interval"]
        covered = _coverage(tables, truth)
        estimate = f"{group['cdqi']:.3f} ± {(high - low) / 2:.3f}"
        read = f"{group['segments']} of {len(tables) * _ITEMS}"
        row(name, f"{truth:.3f}", estimate, read, f"{covered:.0%} of {_SAMPLES} samples")

    # Each segment is put at the price of the peer's cheapest request, whose codebook was cached.
    part, segments = ScoringJob(bench, "joint", hearings=8), _HEARINGS * _ITEMS
    each = {
        tool: min(Bill([one]).tokens for one in part.run(tool, SimulatedModels())[0].charges)
        for tool in PEERS["joint"]
    }
    heading(f"Tokens for {len(GROUPS)} means of {segments:,} segments", "Tool", "Billed, millions")
    row(CDQI, f"{bill.tokens / 1e6:.1f}")
    for tool, tokens in each.items():
        row(tool, f"{tokens * segments / 1e6:.1f}")
    even = bill.tokens / min(each.values())
    target("cdqi ÷ the cheapest peer", even / segments, 0.5)
    print(f"That sample costs as much as {even:,.0f} segments do with that peer.")


def _coverage(tables, truth):
    """The command's sampling rule on the same ratings. Samples overlap, so indices are kept."""
    known = {}

    def remembered(table):
        if table.units not in known:
            known[table.units] = discussion_index(table)
        return known[table.units]

    with (
        patch("cdqi.tools.sampling.discussion_index", remembered),
        patch("tests.tools.simulated_corpus.discussion_index", remembered),
    ):
        samples = [sampled_index(tables, _PRECISION, seed).interval for seed in range(_SAMPLES)]
    return fmean(low <= truth <= high for low, high in samples)


def _all_scores(group):
    models, tables = SimulatedModels(), {}
    for hearing in (each for each in range(_HEARINGS) if group_of(each) == group):
        cells = blank_cells(_ITEMS, len(DRAFT), 1, 1)
        cells["status"] = STATUSES.index("scored")
        cells["rank"][..., 0, 0] = [
            [models.level(RATERS[0], hearing, item, note) - 1 for note in DRAFT]
            for item in range(_ITEMS)
        ]
        units = tuple(Unit(str(hearing), at, at, at, 0, "") for at in range(_ITEMS))
        tables[str(hearing)] = ScoreTable(units, CODEBOOK.categories, RATERS[:1], cells)
    return tables
