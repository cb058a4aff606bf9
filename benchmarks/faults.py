"""The whole fault suite, against simulated servers: python -m benchmarks.faults [KILLS] [SEED]

Every case is checked as it runs: the results and judgments equal a clean run's, no stored judgment
is lost, and no key is stored or shown. A killed Dask worker is in tests/models/test_cluster.py.
"""

import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from tests.faults import MOST_IN_FLIGHT, Bench, Unreliable
from tests.servers import serve


def main(kills=50, seed=0):
    for command in ("score", "induce"):
        with TemporaryDirectory() as folder, serve(Unreliable(seed)) as server:
            bench = Bench(Path(folder), server, command)
            print(f"{command}: {bench.requests} requests in a clean run", flush=True)
            runs, twice = bench.with_faults()
            print(f"  {dict(server.brain.faults)}: {runs} run(s), {twice} paid twice", flush=True)
            for size in (100_000, 400_000, 1_000_000, 2_000_000):
                ending, lost = bench.with_full_disk(size)
                last = ending.log.strip().splitlines()[-1]
                print(f"  disk of {size:,} bytes: exit {ending.code}, {lost} paid twice: {last}")
            lost = bench.with_kills(kills // 2, seed)
            print(
                f"  {len(lost)} kills: {fmean(lost):.1f} paid twice on average, {max(lost)} at most, "
                f"with up to {MOST_IN_FLIGHT} in flight",
                flush=True,
            )
            assert max(lost) <= MOST_IN_FLIGHT


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
