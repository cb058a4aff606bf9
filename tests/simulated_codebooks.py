"""Two simulated codebooks applied to the same transcripts, for the tests and the benchmark."""

from functools import cache

import numpy as np

from cdqi.tools.agreement import measure_agreement
from cdqi.tools.paired import paired_interval, resample_agreement, transcript_groups
from tests.tools.simulated_raters import on_four_levels, table

MEASURES = ("alpha", "percent_pairwise", "spearman_rho", "standardized_alpha")


def two_codebooks(seed, transcripts, units=7):
    """Quality, and how hard each codebook is to apply, both vary by transcript."""
    rng = np.random.default_rng(seed)
    clusters = np.repeat(np.arange(transcripts), units)
    quality = 0.5 * rng.normal(size=transcripts)[clusters] + 0.87 * rng.normal(size=len(clusters))

    def rated(noise):
        spread = noise * np.exp(0.35 * rng.normal(size=transcripts))[clusters, None]
        latent = quality[:, None] + spread * rng.normal(size=(len(clusters), 3))
        return {"a": table(on_four_levels(latent), clusters=clusters, levels=(1, 2, 3, 4))}

    return rated(0.6), rated(0.9)


def gaps(first, second):
    one, other = measure_agreement(first), measure_agreement(second)
    return {name: getattr(one, name) - getattr(other, name) for name in MEASURES}


@cache
def true_gaps():
    return gaps(*two_codebooks(10**6, 20_000))


def covered(seed, transcripts):
    """By measure, whether the paired interval holds the true difference."""
    pair = two_codebooks(seed, transcripts)
    groups = transcript_groups(sorted(set(pair[0]["a"].clusters)), len(pair[0]["a"].units))
    first, second = (resample_agreement(each, groups) for each in pair)
    found = {n: paired_interval(gap, first[n], second[n])[0] for n, gap in gaps(*pair).items()}
    return {name: low <= true_gaps()[name] <= high for name, (low, high) in found.items()}
