"""Time and memory of scoring and resuming a large study, with a simulated in-memory panel.

Usage: python -m benchmarks.study_scale JUDGMENTS
"""

import math
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.simulated_study import CATEGORIES, MODELS, SEGMENTS, fill, score

SEGMENT_WORDS = 300

if len(sys.argv) == 3:
    judgments = score(Path(sys.argv[1]), SEGMENT_WORDS).overall.scored
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{sys.argv[2]}: {judgments:,} judgments, {time.process_time():.1f} CPU s, {peak:.0f} MB")
else:
    with tempfile.TemporaryDirectory() as temporary:
        transcripts = math.ceil(int(sys.argv[1]) / (SEGMENTS * CATEGORIES * MODELS))
        fill(Path(temporary), transcripts, SEGMENT_WORDS)
        for title in ("First run", "Resumed"):  # each in a new process, start-up included
            subprocess.run([sys.executable, "-m", __spec__.name, temporary, title], check=True)
