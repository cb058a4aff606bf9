"""Tokens to bring one draft to the threshold. Each peer is stopped at the α that cdqi reaches."""

from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.peers.invented import SEGMENT_MARK, WORDINGS, notes_in, write_hearings
from benchmarks.peers.meter import CACHED_PRICE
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
_LOOP, _GEPA = "Loop", "GEPA"


class Run(NamedTuple):
    tokens: float
    uncached_tokens: float
    candidates: int
    sealed_alpha: float


def induction(bench):
    hearings = write_hearings(bench.new_folder() / "hearings", _HEARINGS, _ITEMS)
    runs, looks = defaultdict(list), []
    heading("cdqi's billed tokens by step, in millions", "Seed", "Verdict", "Steps")
    for seed in SEEDS:
        own, look, tuning, goal = run_cdqi(bench, hearings, seed)
        looks.append(look)
        for tool, run in (("cdqi", own), *run_peers(bench, tuning, goal, seed)):
            runs[tool].append(run)
    _compare(runs, sum(looks))


def run_cdqi(bench, hearings, seed):
    """Its search, the bill for its last look, its tuning segments, and the true α it reached."""
    folder, models = bench.new_folder(), SimulatedModels(seed)
    Study(folder).add(hearings)
    options = ["--from", bench.codebook, "--max-rounds", str(_ROUNDS), "--study", folder]
    result, bill = bench.cdqi(models, RATERS, "induce", *options)
    with StudyStore(folder) as study:
        tuning = [each.text for each in sample_segments(study, Settings(), "tuning")]
        last_look = {_opening(each.text) for each in study.ledger.numbered(result["look"]).segments}
    tuned_on = set(map(_opening, tuning))

    def step(prompt):
        if '"cause"' in prompt:
            return "critic"
        if (opening := _opening(prompt)) in tuned_on:
            return "races" if notes_in(prompt)[0].number else "the draft"
        return "last look" if opening in last_look else "failed look"

    steps = Counter(step(each.prompt) for each in bill.charges)
    bills = {name: bill.where(lambda prompt, name=name: step(prompt) == name) for name in steps}
    row(seed, result["verdict"], ", ".join(f"{n} {b.tokens / 1e6:.2f}" for n, b in bills.items()))
    categories = load_codebook(Path(result["codebook"])).categories
    notes = notes_in(" ".join(each.rules[0] for each in categories))
    search = bill.where(lambda prompt: step(prompt) != "last look")
    run = Run(search.tokens, search.uncached_tokens, steps["critic"], models.sealed_alpha(notes))
    return run, bills["last look"].tokens, tuning, fmean(note.alpha for note in notes)


def run_peers(bench, tuning, goal, seed):
    job = {"raters": RATERS, "texts": tuning, "wordings": WORDINGS, "goal": goal, "seed": seed}
    for tool, driver in ((_LOOP, "langchain_loop"), (_GEPA, "dspy_programs")):
        for segment_first in (False, True):
            models, name = SimulatedModels(seed), tool + ", segment first" * segment_first
            options = {"segment_first": segment_first, "most_candidates": _MOST_CANDIDATES}
            result, bill = bench.peer(models, driver, "induce", **job, **options)
            alpha = models.sealed_alpha(notes_in(" ".join(result["wordings"].values())))
            run = Run(bill.tokens, bill.uncached_tokens, result["candidates"], alpha)
            if tool == _LOOP:
                read, written = result["repeated"].values()
                tokens = run.tokens + CACHED_PRICE * read + written
                uncached = run.uncached_tokens + read + written
                yield name, run._replace(tokens=tokens, uncached_tokens=uncached)
                name += ", only the reworded category"
            yield name, run


def _compare(runs, looks):
    columns = "Sealed α", "Rewordings", "Billed, millions", "cdqi ÷ tool (by seed)"
    heading("Induction, mean of seeds", "Tool", *columns, "With no cache", "With the last look")
    totals = {tool: Run(*map(sum, zip(*each, strict=True))) for tool, each in runs.items()}
    own = totals["cdqi"]
    for tool, total in totals.items():
        mean = Run(*(each / len(SEEDS) for each in total))
        ratios = [a.tokens / b.tokens for a, b in zip(runs["cdqi"], runs[tool], strict=True)]
        row(
            tool,
            f"{mean.sealed_alpha:.3f}",
            f"{mean.candidates:.0f}",
            f"{mean.tokens / 1e6:.1f}",
            f"{own.tokens / total.tokens:.2f} ({min(ratios):.2f}–{max(ratios):.2f})",
            f"{own.uncached_tokens / total.uncached_tokens:.2f}",
            f"{(own.tokens + looks) / (total.tokens + looks):.2f}",
        )
    for tool, total in list(totals.items())[1:]:
        target(f"cdqi ÷ {tool}", own.tokens / total.tokens, 0.5 if _GEPA in tool else 0.25)


def _opening(text):
    return SEGMENT_MARK.search(text)[0]
