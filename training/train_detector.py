"""Fit the fast detector to the texts in arguments/, and write its weights into the package.

python training/train_detector.py
"""

import csv
import json
from math import log
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from cdqi.agents.detectors.cues import argument_features, lists_of, plain_words
from cdqi.agents.detectors.key_phrases import stance_features, topic_candidates

HERE = Path(__file__).parent
WEIGHTS = HERE.parent / "cdqi" / "agents" / "detectors" / "weights.json"
# Arguments are about half of these texts, and fewer in real discussion.
ARGUMENT_SHARE = 1 / 3


def read_rows():
    rows = []
    for path in sorted((HERE / "arguments").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows += csv.DictReader(file)
    return rows


def fit(examples, inverse_penalty, share=0.5):
    """Logistic regression, with the intercept set for this share of positive cases."""
    features, labels = zip(*examples, strict=True)
    columns = DictVectorizer(sparse=False)
    model = LogisticRegression(C=inverse_penalty, class_weight="balanced", tol=1e-8, max_iter=2000)
    model.fit(columns.fit_transform(features), labels)
    weights = dict(zip(columns.feature_names_, model.coef_[0], strict=True))
    weights["intercept"] = model.intercept_[0] + log(share / (1 - share))
    return {name: round(float(weight), 3) for name, weight in weights.items()}


def topic_examples(arguments):
    """Of the arguments that name their topic in so many words."""
    for row in arguments:
        topic = " ".join(w for w in plain_words(row["topic"]) if "function" not in lists_of(w))
        candidates = topic_candidates(row["text"])
        if any(phrase == topic for phrase, _ in candidates):
            yield from ((features, phrase == topic) for phrase, features in candidates)


def train(rows):
    arguments = [row for row in rows if row["is_argument"] == "1"]
    detection = [(argument_features(row["text"]), row["is_argument"] == "1") for row in rows]
    stances = [(stance_features(r["text"], r["topic"]), r["stance"] == "for") for r in arguments]
    return {
        "argument": fit(detection, 0.1, ARGUMENT_SHARE),
        "topic": fit(topic_examples(arguments), 0.1),
        "stance": fit(stances, 0.5),
    }


if __name__ == "__main__":
    WEIGHTS.write_text(json.dumps(train(read_rows()), indent=1) + "\n", encoding="utf-8")
