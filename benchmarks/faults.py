"""The whole fault suite, against simulated servers: python -m benchmarks.faults [COMMAND]

Every case is checked as it runs: the results and judgments equal a clean run's, no stored judgment
is lost, and no key is stored or shown. A killed Dask worker is in tests/models/test_cluster.py.
"""

import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from tests.faults import MOST_IN_FLIGHT, Bench, Unreliable
from tests.servers import serve

KILLS, SEED = 25, 0  # for each command


def main(commands):
    for command in commands:
        with TemporaryDirectory() as folder, serve(Unreliable(SEED)) as server:
            bench = Bench(Path(folder), server, command)
            print(f"{command}: {bench.requests} requests in a clean run", flush=True)
            runs, twice = bench.with_faults()
            print(f"  {dict(server.brain.faults)}: {runs} run(s), {twice} paid twice", flush=True)
            for size in (100_000, 600_000, 2_000_000):
                ending, lost = bench.with_full_disk(size)
                last = ending.log.strip().splitlines()[-1]
                print(f"  disk of {size:,} bytes: exit {ending.code}, {lost} paid twice: {last}")
            lost = bench.with_kills(KILLS, SEED)
            print(
                f"  {len(lost)} kills: {fmean(lost):.1f} paid twice on average, {max(lost)} at "
                f"most, with up to {MOST_IN_FLIGHT} in flight",
                flush=True,
            )
            assert max(lost) <= MOST_IN_FLIGHT


if __name__ == "__main__":
    main(sys.argv[1:] or ["score", "induce"])
