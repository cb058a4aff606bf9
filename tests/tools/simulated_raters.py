"""Simulated panels whose true α is known, for the tests and the benchmark."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from cdqi.tools.alpha import krippendorff_alpha
from cdqi.tools.decision import apply_rule
from cdqi.tools.race import judge_revision
from cdqi.tools.ratings import Ratings
from cdqi.tools.reliability import measure_reliability

THRESHOLD = 0.667
CUTS = (-1.0, -0.1, 0.9)
LEVEL_SHARE = 0.25  # of the variance in true quality, lying between transcripts
NOISE_SPREAD = 0.35  # between transcripts, in the log of the raters' noise


def table(scores, metric="ordinal", *, clusters=None, words=None, levels=None, declined=None):
    scores = np.array(scores, dtype=float)
    units = tuple(f"u{number}" for number in range(len(scores)))
    return Ratings(
        scores=scores,
        not_applicable=np.zeros(scores.shape, bool) if declined is None else np.array(declined),
        levels=tuple(levels or np.unique(scores[np.isfinite(scores)]).tolist()),
        metric=metric,
        raters=tuple(f"r{number}" for number in range(scores.shape[1])),
        units=units,
        clusters=units if clusters is None else tuple(map(str, clusters)),
        words=None if words is None else np.array(words, dtype=float),
    )


def distinct_models(raters):
    return {f"r{number}": [f"model-{number}"] for number in range(raters)}


def on_four_levels(latent):
    return np.digitize(latent, CUTS) + 1.0


@dataclass(frozen=True)
class Design:
    transcripts: int
    segments_each: int
    raters: int = 3
    categories: int = 1
    uneven: bool = False  # transcripts of very different lengths

    def corpus(self, rng):
        """Each segment's transcript and word count."""
        segments = self.transcripts * self.segments_each
        sizes = np.full(self.transcripts, self.segments_each)
        if self.uneven:
            shares = rng.dirichlet(np.full(self.transcripts, 1.5))
            sizes = 1 + rng.multinomial(segments - self.transcripts, shares)
        return np.repeat(np.arange(self.transcripts), sizes), rng.integers(50, 1500, segments)

    def tables(self, scores, clusters, words):
        first = table(scores[0], clusters=clusters, words=words, levels=(1.0, 2.0, 3.0, 4.0))
        return {f"c{number}": replace(first, scores=each) for number, each in enumerate(scores)}


def _scores(rng, design, clusters, noise):
    """Transcripts differ in quality and in how hard they are, alike in every category."""
    categories, segments = design.categories, len(clusters)

    def partly_shared(size):
        return (rng.normal(size=size) + rng.normal(size=(categories, size))) / np.sqrt(2)

    quality = np.sqrt(LEVEL_SHARE) * partly_shared(design.transcripts)[:, clusters]
    quality += np.sqrt(1 - LEVEL_SHARE) * partly_shared(segments)
    hardness = np.exp(NOISE_SPREAD * rng.normal(size=design.transcripts))[clusters]
    errors = rng.normal(size=(categories, segments, design.raters)) * hardness[:, None]
    strictness = np.linspace(-0.3, 0.3, design.raters)
    return on_four_levels((quality[..., None] + noise * (errors + strictness)) / np.hypot(1, noise))


@cache
def _noise_curve(raters):
    population = Design(40_000, 1, raters)
    noises = np.geomspace(0.08, 3, 14)
    alphas = [
        krippendorff_alpha(
            _scores(np.random.default_rng(0), population, np.arange(40_000), noise)[0], "ordinal"
        )
        for noise in noises
    ]
    return alphas[::-1], np.log(noises[::-1])


def noise_for(alpha, raters):
    return float(np.exp(np.interp(alpha, *_noise_curve(raters))))


def known_alpha(alpha):
    def panel(rng, design):
        clusters, words = design.corpus(rng)
        scores = _scores(rng, design, clusters, noise_for(alpha, design.raters))
        return design.tables(scores, clusters, words)

    return panel


def _from_words(rule):
    def panel(rng, design):
        clusters, words = design.corpus(rng)
        shape = (design.categories, len(words), design.raters)
        scores = np.broadcast_to(rule(rng, words[:, None], shape), shape).astype(float)
        return design.tables(scores, clusters, words)

    return panel


def _word_count(shape_of_rule, noise):
    def rule(rng, words, shape):
        latent = shape_of_rule(words.astype(float))
        latent = (latent - latent.mean()) / (latent.std() or 1)
        return on_four_levels(latent + noise * rng.normal(size=shape))

    return _from_words(rule)


LENGTH_RULES = {
    "linear": lambda words: words,
    "logarithmic": np.log,
    "falling": lambda words: -(words**3),
    "one step": lambda words: 1.0 * (words > 1000),
    "U-shaped": lambda words: np.abs(words - 775),
}
FAKES = {
    "chance": _from_words(lambda rng, words, shape: rng.integers(1, 5, shape)),
    "all alike": _from_words(lambda rng, words, shape: 3),
    **{
        f"words, {name}, noise {noise}": _word_count(rule, noise)
        for name, rule in LENGTH_RULES.items()
        for noise in (0, 0.2, 0.5)
    },
}


def run_loop(panel, design, seed):
    """The verdict after up to two looks, the second on fresh segments after `not-reached`."""
    rng = np.random.default_rng(seed)
    for _ in range(2):
        verdict, _ = apply_rule(
            measure_reliability(panel(rng, design)),
            threshold=THRESHOLD,
            reported_models=distinct_models(design.raters),
        )
        if verdict != "not-reached":
            break
    return verdict


def share_reached(panel, design, runs=200):
    return sum(run_loop(panel, design, seed) == "reached" for seed in range(runs)) / runs


def rate(rng, quality, alpha, raters=3):
    noise = noise_for(alpha, raters) * np.exp(NOISE_SPREAD**2)
    errors = noise * rng.normal(size=(len(quality), raters))
    return on_four_levels((quality[:, None] + errors) / np.hypot(1, noise))


def _declining_the_hard(rng, quality, words):
    scores = rate(rng, quality, 0.4)
    scores[np.ptp(scores, axis=1) >= 2] = np.nan
    return scores


# Each rewords a category whose α is about 0.4.
REVISIONS = {
    "worse (α 0.1)": lambda rng, quality, words: rate(rng, quality, 0.1),
    "no better": lambda rng, quality, words: rate(rng, quality, 0.4),
    "better (α 0.6)": lambda rng, quality, words: rate(rng, quality, 0.6),
    "much better (α 0.8)": lambda rng, quality, words: rate(rng, quality, 0.8),
    "90% in one level": lambda rng, quality, words: np.maximum(rate(rng, quality - 0.4, 0.9), 3),
    "a count of words": lambda rng, quality, words: rate(rng, (words - 775) / 420, 0.9),
    "not-applicable when hard": _declining_the_hard,
    "another construct": lambda rng, quality, words: rate(rng, rng.normal(size=len(words)), 0.8),
}


def run_race(revision, sizes, seed):
    """The outcome over growing batches, stopping as soon as the revision is out."""
    rng = np.random.default_rng(seed)
    quality, words = rng.normal(size=sizes[-1]), rng.integers(50, 1500, sizes[-1])
    wordings = rate(rng, quality, 0.4), revision(rng, quality, words)
    for size in sizes:
        seen = [table(s[:size], clusters=np.arange(size) % 8, words=words[:size]) for s in wordings]
        outcome = judge_revision(*seen, to_come=sizes[-1] - size).outcome
        if outcome in ("lost", "refused"):
            break
    return outcome
