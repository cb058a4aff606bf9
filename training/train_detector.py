"""Fit the fast detector to the texts in arguments/, and write its weights into the package.

python training/train_detector.py
"""

import csv
import json
from math import log
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from cdqi.agents.detectors.cues import WORD, argument_features, lists_of, plain_words
from cdqi.agents.detectors.key_phrases import stance_features, topic_candidates
from cdqi.transcripts.sentences import sentences

HERE = Path(__file__).parent
PACKAGE = HERE.parent / "cdqi" / "agents" / "detectors"
WORD_VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
# Arguments are about half of these texts, and fewer in real discussion.
ARGUMENT_SHARE = 0.4


def read_rows():
    rows = []
    for path in sorted((HERE / "arguments").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    return rows


def word_vectors():
    """The model's input vectors for whole English words, centred and of length 1."""
    from transformers import AutoModel, AutoTokenizer

    ids = AutoTokenizer.from_pretrained(WORD_VECTORS).get_vocab()
    words = sorted(w for w in ids if w.isascii() and w.isalpha() and len(w) > 1)
    table = AutoModel.from_pretrained(WORD_VECTORS).get_input_embeddings().weight.detach().numpy()
    vectors = table[[ids[word] for word in words]].astype(float)
    vectors -= vectors.mean(axis=0)
    return dict(zip(words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True))


def fit(examples, vectors, penalty, share=0.5):
    """Logistic regression, with the intercept set for this share of positive cases.

    Words enter as their vectors, so a word that no training text holds gets a weight too.
    """
    features, labels = zip(*examples, strict=True)
    columns = DictVectorizer(sparse=False)
    named = columns.fit_transform(
        {name: value for name, value in each.items() if not name.startswith(WORD)}
        for each in features
    )
    nothing = np.zeros_like(vectors["the"])
    lookup = {WORD + word: vector for word, vector in vectors.items()}
    meanings = [sum(v * lookup.get(name, nothing) for name, v in each.items()) for each in features]
    model = LogisticRegression(alpha=penalty, class_weight="balanced", tol=1e-8, max_iter=2000)
    model.fit(np.hstack([named, meanings]), labels)
    of_names, direction = np.split(model.coef_[0], [named.shape[1]])
    weights = dict(zip(columns.feature_names_, of_names, strict=True))
    weights["intercept"] = model.intercept_[0] + log(share / (1 - share))
    return (
        {name: round(float(weight), 3) for name, weight in weights.items()},
        [round(100 * vector @ direction) for vector in vectors.values()],
    )


def topic_examples(arguments):
    """Of the arguments that name their topic in so many words."""
    for row in arguments:
        topic = " ".join(w for w in plain_words(row["topic"]) if "function" not in lists_of(w))
        candidates = topic_candidates(row["text"])
        if any(phrase == topic for phrase, _ in candidates):
            yield from ((features, phrase == topic) for phrase, features in candidates)


def main():
    rows, vectors = read_rows(), word_vectors()
    arguments = [row for row in rows if row["is_argument"] == "1"]
    texts = [(argument_features(sentences(r["text"])), r["is_argument"] == "1") for r in rows]
    sides = [(stance_features(r["text"], r["topic"]), r["stance"] == "for") for r in arguments]
    argument, argument_words = fit(texts, vectors, 10, ARGUMENT_SHARE)
    stance, stance_words = fit(sides, vectors, 2)
    topic, _ = fit(topic_examples(arguments), vectors, 10)
    weights = {"argument": argument, "topic": topic, "stance": stance}
    (PACKAGE / "weights.json").write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    with (PACKAGE / "word_weights.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["word", "argument", "stance"])  # in hundredths
        table.writerows(zip(vectors, argument_words, stance_words, strict=True))


if __name__ == "__main__":
    main()
