"""Tokens to bring one draft to the threshold. Each peer is stopped at the α that cdqi reaches."""

import shutil
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.peers.invented import SEGMENT_MARK, WORDINGS, notes_in, write_hearings
from benchmarks.peers.meter import CACHED_PRICE, Bill
from benchmarks.peers.simulated_models import RATERS, SimulatedModels
from benchmarks.peers.tables import heading, row, target
from cdqi import Study
from cdqi.codebooks.files import load_codebook
from cdqi.graphs.induction_context import sample_segments
from cdqi.store.settings import Settings
from cdqi.store.study import StudyStore

SEEDS = range(3)
_HEARINGS, _ITEMS = 160, 7  # enough for two looks of the default size
_ROUNDS, _MOST_CANDIDATES = 10, 140  # so that no tool is cut short
_STEPS = ("Draft", "Critic", "Races", "Failed look", "Last look")


class Run(NamedTuple):
    tokens: float
    uncached_tokens: float
    rewordings: int
    alpha: float  # the true one, which unlimited sealed segments would show


def induction(bench):
    study = bench.new_folder()
    Study(study).add(write_hearings(bench.new_folder() / "hearings", _HEARINGS, _ITEMS))
    runs, looks = defaultdict(list), 0
    heading("cdqi's billed tokens, in millions", "Seed", "Verdict", "Sealed α (true)", *_STEPS)
    for seed in SEEDS:
        own, look, tuning = run_cdqi(bench, shutil.copytree(study, bench.new_folder() / "s"), seed)
        looks += look
        job = {"raters": RATERS, "texts": tuning, "wordings": WORDINGS, "goal": own.alpha}
        peers = *run_loop(bench, job, seed), *run_gepa(bench, job, seed)
        for tool, run in (("cdqi", own), *peers):
            runs[tool].append(run)
    _compare(runs, looks)


def run_cdqi(bench, study, seed):
    """Its search, with any look that failed; the tokens of its last look; its tuning texts."""
    models = SimulatedModels(seed)
    options = ["--from", bench.codebook, "--max-rounds", str(_ROUNDS), "--study", study]
    result, bill = bench.cdqi(models, RATERS, "induce", *options)
    with StudyStore(study) as store:
        tuning = [each.text for each in sample_segments(store, Settings(), "tuning")]
        last_look = [each.text for each in store.ledger.numbered(result["look"]).segments]
    steps = _by_step(bill, set(map(_opening, tuning)), set(map(_opening, last_look)))
    categories = load_codebook(Path(result["codebook"])).categories
    alpha = _true_alpha(each.rules[0] for each in categories)
    millions = (f"{each.tokens / 1e6:.2f}" for each in steps.values())
    row(seed, result["verdict"], f"{result['alpha']:.3f} ({alpha:.3f})", *millions)
    look = steps["Last look"]
    tokens = bill.tokens - look.tokens, bill.uncached_tokens - look.uncached_tokens
    return Run(*tokens, models.rewordings.total(), alpha), look.tokens, tuning


def run_loop(bench, job, seed):
    result, best, reworded = _run_peer(bench, "langchain_loop", job, seed)
    read, written = result["repeated"].values()
    whole = reworded._replace(
        tokens=reworded.tokens + CACHED_PRICE * read + written,
        uncached_tokens=reworded.uncached_tokens + read + written,
    )
    yield "Loop, every category", whole
    yield "Loop, the reworded category", reworded
    yield "Loop, the reworded category, segment first", best


def run_gepa(bench, job, seed):
    _, best, default = _run_peer(bench, "dspy_programs", job, seed)
    yield "GEPA", default
    yield "GEPA, segment first", best


def _run_peer(bench, driver, job, seed):
    """Its result, its run with the segment first, and the same run with the wording first.

    The order changes no answer. With the wording first, no two ratings share a prefix that is long
    enough to cache, so that bill follows from this one.
    """
    models = SimulatedModels(seed)
    result, bill = bench.peer(models, driver, "induce", **job, seed=seed, most=_MOST_CANDIDATES)
    alpha = _true_alpha(result["wordings"].values())
    run = Run(bill.tokens, bill.uncached_tokens, models.rewordings.total(), alpha)
    ratings = bill.where(lambda prompt: "new_instruction" not in prompt)
    return result, run, run._replace(tokens=bill.tokens - ratings.tokens + ratings.uncached_tokens)


def _by_step(bill, tuning, last_look):
    steps = {name: Bill([]) for name in _STEPS}
    for charge in bill.charges:
        if '"cause"' in charge.prompt:
            name = "Critic"
        elif (opening := _opening(charge.prompt)) in tuning:
            name = "Races" if notes_in(charge.prompt)[0].number else "Draft"
        else:
            name = "Last look" if opening in last_look else "Failed look"
        steps[name].charges.append(charge)
    return steps


def _compare(runs, looks):
    columns = "True α", "Rewordings", "Billed, millions", "cdqi ÷ tool (by seed)"
    heading("Induction, mean of seeds", "Tool", *columns, "With no cache", "With the last look")
    totals = {tool: Run(*map(sum, zip(*each, strict=True))) for tool, each in runs.items()}
    own = totals["cdqi"]
    for tool, total in totals.items():
        mean = Run(*(each / len(SEEDS) for each in total))
        ratios = [a.tokens / b.tokens for a, b in zip(runs["cdqi"], runs[tool], strict=True)]
        row(
            tool,
            f"{mean.alpha:.3f}",
            f"{mean.rewordings:.0f}",
            f"{mean.tokens / 1e6:.1f}",
            f"{own.tokens / total.tokens:.2f} ({min(ratios):.2f}–{max(ratios):.2f})",
            f"{own.uncached_tokens / total.uncached_tokens:.2f}",
            f"{(own.tokens + looks) / (total.tokens + looks):.2f}",
        )
    for tool, total in list(totals.items())[1:]:
        target(f"cdqi ÷ {tool}", own.tokens / total.tokens, 0.5 if "GEPA" in tool else 0.25)


def _true_alpha(wordings):
    return fmean(note.alpha for note in notes_in(" ".join(wordings)))


def _opening(text):
    return SEGMENT_MARK.search(text)[0]
