"""Coverage and savings of `score --precision`, on a simulated corpus.

Usage: python -m benchmarks.sampling [RUNS]
"""

import sys
from statistics import fmean

from tests.tools.simulated_corpus import full_index, sampled_index, simulated_corpus

runs = int(sys.argv[1]) if len(sys.argv) > 1 else 200
for declined, precision in ((0, 0.05), (0.4, 0.05), (0.4, 0.15)):
    corpus = simulated_corpus(10_000, seed=0, declined=declined)
    truth, segments = full_index(corpus), sum(len(table.units) for table in corpus.values())
    samples = [sampled_index(corpus, precision, seed) for seed in range(runs)]
    covered = fmean(each.interval[0] <= truth <= each.interval[1] for each in samples)
    read = fmean(each.segments for each in samples)
    print(
        f"±{precision}, {declined:.0%} not applicable in one category: covered {covered:.1%}, "
        f"bias {fmean(each.cdqi for each in samples) - truth:+.4f}, "
        f"read {read:.0f} of {segments} segments"
    )
