"""Time the review screen on 700 segments × 7 categories × 6 simulated raters.

Usage: python -m benchmarks.review_speed
"""

import gc
import os
import random
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from cdqi import Study
from cdqi.errors import AwaitingReview
from cdqi.graphs.review_values import Action
from cdqi.models.hosted.model import HostedModel
from cdqi.models.interface import Reply
from tests.cli.pseudo_terminal import running

WORDS = ["the", "committee", "should", "consider", "whether", "this", "clause", "serves", "towns"]
# Each key, and words that show its page has been drawn.
KEYS = [
    ("1", "Category 1 of 7"),
    ("\x1b[C", "Category 2 of 7"),
    ("d", "Disagreement 1 of"),
    ("\x1b[C", "Disagreement 2 of"),
    ("3", "Your ruling: 3"),
    ("\x1b[B", "lines 2–"),
    ("b", "Category 2 of 7"),
    ("l", "(locked)"),
    ("b", "version 2"),
    ("h", "History"),
]


def write_corpus(folder):
    """100 transcripts, whose tuning part holds over 700 segments of 1,500 words."""
    draw = random.Random(0)
    folder.mkdir()
    for number in range(100):
        turns = (f"Member {n % 5},{' '.join(draw.choices(WORDS, k=150))}." for n in range(220))
        (folder / f"{number}.csv").write_text("speaker,text\n" + "\n".join(turns))


def answer_at_random(model, requests, deliver, stop):
    draw = random.Random(str(model.spec))
    for position in range(len(requests)):
        answer = {"evidence": " ".join(draw.choices(WORDS, k=30)), "score": draw.randint(1, 4)}
        deliver(position, Reply(answer, reported_model=model.spec.model, cost=0))


def milliseconds_until(screen, words):
    start = time.perf_counter()
    while words not in screen.text:
        assert screen.read(10), f"{words!r} never appeared"
    return 1000 * (time.perf_counter() - start)


def main():
    write_corpus(Path("corpus"))
    study, panel = Study("study"), [f"ollama:rater-{n}" for n in range(6)]
    with patch.object(HostedModel, "ask", answer_at_random):
        try:
            study.induce(
                "corpus", from_codebook="hybrid", panel=panel, tuning_segments=700, interactive=True
            )
        except AwaitingReview:
            with study.review() as review:
                review.perform(Action(kind="measure"))
                print(f"{len(review.card(review.codebook.categories[0]).scores)} segments")
    gc.disable()  # a pause of this process would be counted against the screen
    with running("review") as screen:
        print(f"opening: {milliseconds_until(screen, 'save and quit'):.0f} ms")
        for key, words in KEYS:
            screen.wait_for("save and quit")
            screen.child.send(key)
            print(f"{key!r:10} {words:20} {milliseconds_until(screen, words):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
