"""cdqi beside DSPy, GABRIEL and a plain LangChain loop, against one simulated provider."""

import argparse

from benchmarks.peers.bench import install_peers, open_bench
from benchmarks.peers.billed_input import isolated, joint
from benchmarks.peers.group_means import precision
from benchmarks.peers.induction import induction
from benchmarks.peers.wall_time import wall_time

PARTS = {each.__name__: each for each in (induction, isolated, joint, precision, wall_time)}

parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default, all")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
install_peers()
with open_bench() as bench:
    for name in parts:
        PARTS[name](bench)
