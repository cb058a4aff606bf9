"""Simulated corpora with a known mean, a biased model, and a few human codes."""

from dataclasses import dataclass

import numpy as np

from cdqi.tools.corrected_means import Labelled, corrected_means

CUTS = [-1, 0, 1]  # symmetric, so that the true mean level is 2.5


@dataclass(frozen=True)
class Design:
    transcripts: int = 40
    units: tuple[int, int] = (15, 15)  # the fewest and the most in a transcript
    codes: int = 100
    between: float = 0.5  # the spread of quality between transcripts
    bias: float = 0.7
    bias_between: float = 0.3  # the model's error shared within a transcript
    noise: float = 0.5
    sampling: str = "units"  # or "transcripts", or "uneven": a high score is likelier to be coded
    not_applicable: float = 0
    rare_where_poor: float = 0  # the share that is not applicable in the poorer transcripts
    model_notices: bool = True  # which units those are


def draw(design, random):
    sizes = random.integers(design.units[0], design.units[1] + 1, design.transcripts)
    home = np.repeat(np.arange(design.transcripts), sizes)

    def normal(between, within):
        return random.normal(0, between, len(sizes))[home] + random.normal(0, within, len(home))

    quality = normal(design.between, 0.9)
    people = 1.0 + np.digitize(quality, CUTS)
    model = 1.0 + np.digitize(
        quality + design.bias + normal(design.bias_between, design.noise), CUTS
    )
    weights = np.zeros(len(home))
    if design.sampling == "units":
        weights[random.choice(len(home), design.codes, replace=False)] = 1
    elif design.sampling == "transcripts":
        weights[home < round(design.codes / sizes.mean())] = 1
    else:
        chance = model / model.sum() * design.codes
        weights = (random.random(len(home)) < chance) / chance
    people[(weights == 0) | (random.random(len(home)) < design.not_applicable)] = np.nan
    model[random.random(len(home)) < design.not_applicable] = np.nan
    if design.rare_where_poor:
        is_poor = np.bincount(home, quality)[home] < 0
        absent = is_poor & (random.random(len(home)) < design.rare_where_poor)
        people[absent] = model[absent & design.model_notices] = np.nan
    return Labelled(model, people, weights, (1, 4)), home.astype(str)


def simulate(design, runs, seed=0):
    random = np.random.default_rng(seed)
    drawn = (draw(design, random) for _ in range(runs))
    return [corrected_means({"c": data}, homes)[0]["c"] for data, homes in drawn]


def coverage(intervals, truth=2.5):
    return float(np.mean([each is not None and each[0] <= truth <= each[1] for each in intervals]))
