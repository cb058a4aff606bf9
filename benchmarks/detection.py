"""The fast detector's F1 on WIBA's relabelled test sets, beside word count.

python benchmarks/detection.py FOLDER [--command] [--mpnet]

FOLDER holds ukp.csv, debate.csv and ibm_arg.csv, with `topic`, `text` and `is_argument`, and in
two of them `stance`. --command also runs `cdqi dynamics --detect-only` on the rows. --mpnet adds
a classifier on all-mpnet-base-v2, fitted to the fast detector's training texts.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV

from cdqi.agents.argument_miner import bare, place_windows
from cdqi.agents.detectors.cues import plain_words
from cdqi.agents.detectors.fast import FastDetector
from cdqi.models.embeddings import ENGLISH_EMBEDDER

TRAINING = Path(__file__).parents[1] / "training" / "arguments"
POOLED = ("ukp", "debate")


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [row | {"set": path.stem} for row in csv.DictReader(file)]


def macro_f1(truth, found):
    return f1_score(truth, found, average="macro")


def per_text(rows, confidence):
    """A text is an argument if any of its windows is."""
    placed = place_windows((row["text"] for row in rows), "en")
    found = np.zeros(len(rows), dtype=bool)
    np.logical_or.at(found, [each.turn for each in placed], confidence(bare(placed)) > 0.5)
    return found


def show(name, rows, found):
    truth = np.array([row["is_argument"] == "1" for row in rows])
    sets = np.array([row["set"] for row in rows])
    each = [f"{s} {macro_f1(truth[sets == s], found[sets == s]):.3f}" for s in dict.fromkeys(sets)]
    pooled = np.flatnonzero(np.isin(sets, POOLED))
    draws = np.random.default_rng(0).choice(pooled, (500, len(pooled)))
    low, high = np.quantile([macro_f1(truth[d], found[d]) for d in draws], [0.025, 0.975])
    score = macro_f1(truth[pooled], found[pooled])
    print(f"{name}: pooled {score:.3f} ({low:.2f} to {high:.2f}); {', '.join(each)}")


def show_timed(name, rows, confidence):
    start = time.process_time()
    found = per_text(rows, confidence)
    words = sum(len(row["text"].split()) for row in rows)
    show(f"{name}, {words / (time.process_time() - start):,.0f} words a CPU second", rows, found)


def by_length(rows):
    """More words than the median of the text's own set."""
    words = np.array([len(row["text"].split()) for row in rows])
    sets = np.array([row["set"] for row in rows])
    return words > [np.median(words[sets == own]) for own in sets]


def by_command(rows):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            turns = [(f"Speaker {at}", row["text"]) for at, row in enumerate(rows)]
            csv.writer(file).writerows([("speaker", "text"), *turns])
        command = ["dynamics", path, "--detect-only", "--json"]
        printed = subprocess.check_output([sys.executable, "-m", "cdqi", *command], cwd=folder)
    arguing = {each["speaker"] for each in json.loads(printed)["transcripts"][0]["arguments"]}
    return np.array([speaker in arguing for speaker, _ in turns])


def mpnet_classifier():
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(ENGLISH_EMBEDDER)
    rows = [row for path in sorted(TRAINING.glob("*.csv")) for row in read(path)]
    classifier = GridSearchCV(
        LogisticRegression(class_weight="balanced", max_iter=1000),
        {"alpha": 1 / np.array([0.3, 1, 3, 10, 30])},
    )
    classifier.fit(model.encode([r["text"] for r in rows]), [r["is_argument"] for r in rows])
    return lambda windows: classifier.predict_proba(model.encode([w.text for w in windows]))[:, 1]


def show_topic_and_stance(rows):
    """Stance is towards the given topic, as in WIBA's evaluation."""
    fast = FastDetector()
    detected = per_text(rows, lambda windows: fast.confidence(windows, "en"))
    truth = np.array([row["stance"] for row in rows])
    sides = np.where([fast.support(r["text"], r["topic"]) > 0.5 for r in rows], "for", "against")
    stated = np.array([fast.stance(row["text"], row["topic"]) is not None for row in rows])
    named = np.array(
        [
            not set(plain_words(fast.topic(r["text"]) or "")).isdisjoint(plain_words(r["topic"]))
            for r in rows
        ]
    )
    argues = truth != "none"
    print(
        f"{rows[0]['set']}: stance F1 {macro_f1(truth, np.where(detected, sides, 'none')):.3f} "
        f"(for, against, none). Of {argues.sum()} arguments: side right for "
        f"{(sides == truth)[argues].mean():.0%} if forced; stated for {stated[argues].mean():.0%} "
        f"and then right for {(sides == truth)[argues & stated].mean():.0%}; "
        f"the key phrase shares a word with the topic for {named[argues].mean():.0%}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--command", action="store_true")
    parser.add_argument("--mpnet", action="store_true")
    options = parser.parse_args()
    sets = {name: read(options.folder / f"{name}.csv") for name in (*POOLED, "ibm_arg")}
    rows = [row for each in sets.values() for row in each]
    show("word count", rows, by_length(rows))
    show_timed("fast", rows, lambda windows: FastDetector().confidence(windows, "en"))
    if options.command:
        show("the command", rows, by_command(rows))
    if options.mpnet:
        show_timed("mpnet", [row for row in rows if row["set"] in POOLED], mpnet_classifier())
    for name in ("ukp", "ibm_arg"):
        show_topic_and_stance(sets[name])


if __name__ == "__main__":
    main()
