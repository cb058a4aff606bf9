"""CPU time and peak memory of exporting simulated judgments.

python -m benchmarks.export_scale JUDGMENTS [FORMAT…]
"""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cdqi.codebooks.files import load_codebook
from cdqi.store.scorings import KEY_BYTES, Method, ScoredTranscript
from cdqi.store.study import StudyStore
from cdqi.tools.scores import STATUSES, Unit, blank_cells
from cdqi.transcripts.values import Transcript, Turn

UNITS = 50
PANEL = ("openai:a", "openai:b", "openai:c", "openai:d")
EVIDENCE = "The speaker gives a reason, and links it to the demand that was made just before."


def simulate(folder, judgments):
    codebook, rng = load_codebook("top-down"), np.random.default_rng(0)
    method = Method(
        codebook=codebook, panel=PANEL, mode="isolated", unit="segment", segment_words=1500
    )
    shape = UNITS, len(codebook.categories), len(PANEL), 1
    ids = [f"meeting{number}" for number in range(judgments // np.prod(shape))]
    with StudyStore(folder, create=True) as study:
        scoring = study.scorings.finish(study.scorings.start("key", "simulated", method, ids))
        for id_ in ids:
            texts = [" ".join(map(str, rng.integers(10**5, size=200))) for _ in range(UNITS)]
            turns = tuple(Turn("A member", text) for text in texts)
            study.corpus.add_transcript(Transcript(id_, turns, "table", "en"))
            cells, keys = (
                blank_cells(*shape),
                rng.integers(256, size=(*shape, KEY_BYTES), dtype="u1"),
            )
            cells["status"] = STATUSES.index("scored")
            cells["rank"] = cells["stated"] = rng.integers(4, size=shape)
            answers = (
                (key.tobytes().hex(), json.dumps({"evidence": EVIDENCE, "score": int(rank) + 1}))
                for key, rank in zip(keys.reshape(-1, KEY_BYTES), cells["rank"].flat, strict=True)
            )
            with study.database.transaction() as connection:
                connection.executemany(
                    "INSERT INTO judgments (key, answer, model, purpose, input_tokens, "
                    "output_tokens, cache_read_tokens, cache_write_tokens) "
                    "VALUES (?, ?, 'openai:a', 'scoring', 0, 0, 0, 0)",
                    answers,
                )
            digests = (hashlib.sha256(text.encode()).hexdigest() for text in texts)
            units = [Unit(id_, at, at, at, 200, digest) for at, digest in enumerate(digests)]
            study.scorings.save(scoring, [ScoredTranscript(id_, units, texts, cells, keys, True)])


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        simulate(Path(temporary, "study"), int(sys.argv[1]))
        for formats in sys.argv[2:] or ("csv,parquet", "bundle", "xlsx"):
            command = [sys.executable, "-m", "cdqi", "export", "--format", formats]
            child = subprocess.Popen(command, cwd=temporary, stdout=subprocess.DEVNULL)
            _, status, used = os.wait4(child.pid, 0)
            seconds, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
            print(f"{formats}: {seconds:.0f} CPU s, {megabytes:.0f} MB, exit {status}", flush=True)
