"""How often `cdqi compare`'s 95% intervals hold the true difference, with simulated raters.

python -m benchmarks.paired_coverage
"""

from tests.simulated_codebooks import MEASURES, covered

RUNS = 400

if __name__ == "__main__":
    for transcripts in (5, 10, 30):
        runs = [covered(seed, transcripts) for seed in range(RUNS)]
        shares = (f"{name} {sum(run[name] for run in runs) / RUNS:.1%}" for name in MEASURES)
        print(f"{transcripts} transcripts: {', '.join(shares)}", flush=True)
