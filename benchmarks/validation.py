"""How often validation's 95% intervals hold the truth, with simulated raters.

    python -m benchmarks.validation [--runs 2000]

With ppi-python installed, its interval is shown beside ours.
"""

import argparse
from importlib.util import find_spec

import numpy as np
from scipy.stats import spearmanr

from cdqi.tools.corrected_means import Labelled
from cdqi.tools.proportions import next_size, share_interval
from cdqi.tools.spearman import spearman, spearman_difference
from tests.tools.simulated_coding import CUTS, Design, coverage, draw, simulate

DESIGNS = {
    "Independent texts": Design(transcripts=1000, units=(1, 1)),
    "40 transcripts, 100 codes": Design(),
    "40 transcripts, 50 codes": Design(codes=50),
    "10 transcripts": Design(transcripts=10, units=(40, 40)),
    "Transcripts of 5 to 60 units": Design(units=(5, 60)),
    "10 whole transcripts coded": Design(codes=150, sampling="transcripts"),
    "Unequal probabilities": Design(sampling="uneven"),
    "A useless model": Design(noise=5),
    "A fifth not applicable": Design(not_applicable=0.2),
    "Seldom applicable in poor transcripts": Design(codes=150, rare_where_poor=0.7),
    "The same, unnoticed by the model": Design(codes=150, rare_where_poor=0.7, model_notices=False),
}


def library_interval(data: Labelled) -> tuple[float, float]:
    from ppi_py import ppi_mean_ci

    coded, scored = np.isfinite(data.people), np.isfinite(data.model)
    weights = data.sampling_weights[coded & scored]
    rest = data.model[(data.sampling_weights == 0) & scored]
    low, high = ppi_mean_ci(
        data.people[coded & scored], data.model[coded & scored], rest, alpha=0.05, w=weights
    )
    return low.item(), high.item()


def corrected(runs: int) -> None:
    print("Design | Model's bias | Left after correction | Covered | Width ÷ people's | ppi-python")
    for name, design in DESIGNS.items():
        found = simulate(design, runs)
        bias, left = (np.mean([getattr(f, k) for f in found]) - 2.5 for k in ("model", "corrected"))
        ours = [each.interval for each in found]
        ratio = np.diff(ours).mean() / np.diff([f.people_only_interval for f in found]).mean()
        line = f"{name} | {bias:+.2f} | {left:+.3f} | {coverage(ours):.1%} | {ratio:.2f}"
        if find_spec("ppi_py"):
            random = np.random.default_rng(0)
            theirs = [library_interval(draw(design, random)[0]) for _ in range(runs)]
            line += f" | {coverage(theirs):.1%}"
        print(line, flush=True)


def correlations(runs: int) -> None:
    random = np.random.default_rng(0)

    def sample(clusters: int, size: int) -> tuple[list[np.ndarray], np.ndarray]:
        home = np.repeat(np.arange(clusters), size)
        truth, first, second = (
            random.normal(0, 0.6, clusters)[home] + random.normal(0, 0.8, len(home))
            for _ in range(3)
        )
        return [truth + first, truth + 2 * second, np.digitize(truth, CUTS) * 1.0], home

    (first, second, people), _ = sample(500_000, 1)
    rho, lesser = spearmanr(first, people)[0], spearmanr(second, people)[0]
    print("\nTranscripts × units | ρ covered | Difference covered")
    for clusters, size in ((20, 1), (100, 1), (10, 10), (30, 5)):
        rhos, gaps = [], []
        for _ in range(runs):
            (first, second, people), home = sample(clusters, size)
            names = list(map(str, home))
            rhos.append(spearman(first, people, names).interval)
            gaps.append(spearman_difference(first, second, people, names).interval)
        print(
            f"{clusters} × {size} | {coverage(rhos, rho):.1%} | {coverage(gaps, rho - lesser):.1%}"
        )


def proxy(runs: int, windows: int = 360, precision: float = 0.1) -> None:
    random = np.random.default_rng(0)
    print(f"\nTrue share of {windows} windows | Asked at ±{precision} | Bias | Covered")
    for share in (0.05, 0.25, 0.5):
        labels, asked, means = np.arange(windows) < share * windows, [], []
        for _ in range(runs):
            order, drawn, mean = random.permutation(labels), 0, None
            while (size := next_size(precision, windows, drawn, mean)) > drawn:
                drawn, mean = size, float(order[:size].mean())
            asked.append(drawn)
            means.append(mean)
        covered = coverage(
            list(map(share_interval, means, asked, [windows] * runs, strict=True)), share
        )
        print(f"{share} | {np.mean(asked):.0f} | {np.mean(means) - share:+.3f} | {covered:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    for part in (corrected, correlations, proxy):
        part(parser.parse_args().runs)
