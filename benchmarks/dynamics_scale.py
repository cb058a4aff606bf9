"""Time and memory to analyse and store one very long thread, on simulated vectors.

    python benchmarks/dynamics_scale.py [ARGUMENTS]

Detection and the embedding model are left out: both take the same time for each argument.
"""

import random
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from cdqi.agents.argument_miner import transcript_windows
from cdqi.agents.detectors.interface import Description
from cdqi.models.stored_embeddings import StoredEmbedder
from cdqi.store.dynamics import StoredVectors
from cdqi.store.study import StudyStore
from cdqi.transcripts.values import Transcript, Turn
from cdqi.workflows.dynamics_analysis import Analyst
from cdqi.workflows.dynamics_result import discussion_rows
from cdqi.workflows.dynamics_values import DynamicsMethod

DIMENSIONS = 768


class Simulated:
    """Both describer and embedder. Themes differ in size and tightness, within one subject."""

    name = "simulated"

    def __init__(self, themes: int) -> None:
        self.draw = np.random.default_rng(0)
        self.centres = self.draw.normal(size=DIMENSIONS) * 0.7
        self.centres = self.centres + self.draw.normal(size=(themes, DIMENSIONS))
        self.spreads = self.draw.uniform(0.6, 1.6, size=(themes, 1))
        self.shares = 1 / np.arange(10, themes + 10)

    def embed(self, texts):
        themes = self.draw.choice(len(self.shares), len(texts), p=self.shares / self.shares.sum())
        noise = self.draw.normal(size=(len(texts), DIMENSIONS))
        points = self.centres[themes] + noise * self.spreads[themes]
        return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)

    def description_requests(self, arguments, language):
        return {}

    def describe(self, arguments, language):
        return [Description(None, None)] * len(arguments)


def main(size: int) -> None:
    draw = random.Random(0)

    def sentence() -> str:
        return f"The {' '.join(f'word{draw.randrange(20_000)}' for _ in range(17))}."

    turns = (
        Turn(f"user{draw.randrange(size // 5)}", " ".join(sentence() for _ in range(3)))
        for _ in range(size)
    )
    thread, simulated = Transcript("thread", tuple(turns), "table", "en"), Simulated(size // 25)
    with tempfile.TemporaryDirectory() as folder, StudyStore(Path(folder), create=True) as study:
        embedder = StoredEmbedder(simulated, StoredVectors(study.database))
        started = time.process_time()
        placed = transcript_windows(thread)
        analyst = Analyst(DynamicsMethod(), simulated, lambda _: embedder)
        found = analyst.analyse(thread, placed, np.ones(len(placed)))
        discussion_rows(study).save("thread", found, complete=True)
        found = discussion_rows(study).get("thread")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"Simulated: {len(found.arguments):,} arguments, {len(found.speakers):,} speakers, "
        f"{len(found.narratives):,} narratives in {time.process_time() - started:.0f} CPU seconds, "
        f"with a peak of {peak / (1e9 if sys.platform == 'darwin' else 1e9 / 1024):.2f} GB."
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
