"""`cdqi dynamics` against the plain pipeline, on the opening turns of a real transcript.

    python benchmarks/dynamics_speed.py FILE [WORDS]

The plain pipeline puts every window through all-mpnet-base-v2 with sentence-transformers'
defaults, and is timed for that alone. cdqi is timed for everything, from reading the file to the
stored measures. Each loads the model once, and neither is charged for importing libraries.
"""

import csv
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from itertools import accumulate
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

from cdqi import Study
from cdqi.agents.argument_miner import arguments_among, bare, transcript_windows
from cdqi.models.embeddings import ENGLISH_EMBEDDER, Embedder
from cdqi.models.stored_embeddings import StoredEmbedder
from cdqi.store.dynamics import StoredVectors
from cdqi.store.study import StudyStore
from cdqi.text import count_words
from cdqi.transcripts.reading import read_transcripts
from cdqi.workflows.detector_choice import open_detector


def timed(work: Callable[[], object]) -> tuple[float, object]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def write_opening(source: Path, words: int, target: Path) -> None:
    turns = read_transcripts(source)[0].turns
    before = accumulate((count_words(turn.text) for turn in turns), initial=0)
    rows = [(t.speaker, t.text) for t, said in zip(turns, before, strict=False) if said < words]
    with target.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("speaker", "text"), *rows])


def main(source: Path, words: int, folder: Path) -> None:
    for module in ("hdbscan", "scipy.stats", "cdqi.workflows.dynamics"):
        import_module(module)
    Embedder(ENGLISH_EMBEDDER).embed(["Download the model, and warm the caches for both sides."])
    write_opening(source, words, file := folder / "opening.csv")
    placed = transcript_windows(read_transcripts(file)[0])
    texts, study = [each.text for each in bare(placed)], Study(folder / "study")

    ours, result = timed(lambda: study.dynamics(file))
    again, _ = timed(lambda: study.dynamics(file, smallest_narrative=2))
    plain, every = timed(
        lambda: SentenceTransformer(ENGLISH_EMBEDDER, local_files_only=True).encode(texts)
    )

    found = [each.text for each in result.transcripts[0].arguments]
    expected = arguments_among(placed, open_detector().confidence(bare(placed), "en"))
    assert found == [each.window.text for each, _ in expected]
    with StudyStore(study.folder) as store:
        kept = StoredEmbedder(Embedder(ENGLISH_EMBEDDER), StoredVectors(store.database))
        cosines = np.sum(kept.embed(found) * every[list(map(texts.index, found))], axis=1)
    print(f"{len(texts)} windows, {len(found)} arguments. In CPU seconds:")
    print(f"Plain {plain:.1f}, cdqi {ours:.1f} ({plain / ours:.1f}× faster), again {again:.2f}.")
    print(f"The least cosine between the two pipelines' vectors is {cosines.min():.6f}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 4000, Path(temporary))
