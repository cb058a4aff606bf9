"""Time and memory of scoring and resuming a large study, with a simulated in-memory panel.

Usage: python -m benchmarks.study_scale JUDGMENTS
"""

import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from cdqi import Study
from cdqi.models.interface import Reply
from cdqi.store.study import StudyStore
from cdqi.transcripts.values import Transcript, Turn

PANEL = ",".join(f"ollama:simulated-{number}" for number in range(6))
OPTIONS = {"codebook": "bottom-up-corrected", "panel": PANEL, "segment_words": 300}
SEGMENTS, CATEGORIES = 7, 7


class Simulated:
    context_tokens = None

    def __init__(self, spec, *_):
        self.spec, self.identity = spec, {"model": str(spec)}

    def ask(self, requests, deliver, stop):
        for position in range(len(requests)):
            answer = {"evidence": "as the speaker said", "score": random.randint(1, 4)}
            deliver(position, Reply(answer, None, str(self.spec), cost=0))


def fill(folder, judgments):
    words = [f"word{number}" for number in range(5000)]
    with StudyStore(folder, create=True) as study:
        for number in range(-(-judgments // (SEGMENTS * CATEGORIES * 6))):
            texts = (" ".join(random.choices(words, k=100)) for _ in range(3 * SEGMENTS))
            turns = tuple(Turn(f"Member {at % 5}", text) for at, text in enumerate(texts))
            study.corpus.add_transcript(Transcript(f"meeting{number}", turns, "table", "en"))


def score(folder, title):
    with patch("cdqi.workflows.crew.open_model", Simulated):
        result = Study(folder).score(**OPTIONS)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    seconds = time.process_time()
    print(f"{title}: {result.overall.scored:,} judgments, {seconds:.1f} CPU s, {peak:.0f} MB")


if len(sys.argv) == 3:
    score(Path(sys.argv[1]), sys.argv[2])
else:
    with tempfile.TemporaryDirectory() as temporary:
        fill(Path(temporary), int(sys.argv[1]))
        for title in ("First run", "Resumed"):  # each in a new process, start-up included
            subprocess.run([sys.executable, "-m", __spec__.name, temporary, title], check=True)
