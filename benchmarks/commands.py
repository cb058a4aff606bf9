"""CPU seconds of the commands that need no model, and of their Python methods.

Usage: python -m benchmarks.commands [TRANSCRIPTS...]

The paper's size is 100 transcripts: 700 segments of 1,500 words, 7 categories and 6 models.
Text and ratings are simulated. A method is timed on its second call, so without imports.
"""

import csv
import os
import random
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.simulated_study import CODEBOOK, PANEL, SEGMENTS, fill, score
from cdqi import Study
from cdqi.codebooks.files import load_codebook

SEGMENT_WORDS = 1500
CASES = {
    "--help": None,
    f"codebook show {CODEBOOK}": None,
    "corpus": lambda study: study.corpus(),
    "spending": lambda study: study.spending(),
    f"score --codebook {CODEBOOK} --panel {PANEL} --dry-run": lambda study: study.forecast(
        "score", codebook=CODEBOOK, panel=PANEL
    ),
    "agreement": lambda study: study.agreement(),
    "validate --human codes.csv": lambda study: study.validate(human="codes.csv"),
    "compare": lambda study: study.compare(),
    "export --format csv --overwrite": lambda study: study.export(formats="csv", overwrite=True),
    "export --output bundle.zip --overwrite": lambda s: s.export("bundle.zip", overwrite=True),
    "replicate bundle.zip": lambda study: study.replicate("bundle.zip"),
    "report": lambda study: study.report(),
}


def write_codes(transcripts):
    with Path("codes.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("unit", "rater", "category", "score")]
            + [
                (f"meeting{number}#{number % SEGMENTS}", coder, category.id, random.randint(1, 4))
                for category in load_codebook(CODEBOOK).categories
                for number in range(transcripts)
                for coder in "ABC"
            ]
        )


def command_seconds(command):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, words = used(), [sys.executable, "-m", "cdqi", *shlex.split(command)]
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return used() - before


def method_seconds(method):
    method(Study("study"))
    start = time.process_time()
    method(Study("study"))
    return time.process_time() - start


for size in map(int, sys.argv[1:] or (100, 1000)):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        fill(Path("study"), size, SEGMENT_WORDS)
        for codebook in ("bottom-up-english", CODEBOOK):
            score(Path("study"), SEGMENT_WORDS, codebook)
        write_codes(size)
        print(f"{size:,} transcripts: command, Python")
        for command, method in CASES.items():
            seconds = [command_seconds(command), *([method_seconds(method)] if method else [])]
            print(f"  {command[:40]}: {', '.join(f'{each:.2f}' for each in seconds)}", flush=True)
