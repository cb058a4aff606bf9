"""How well the cosine of two arguments' embeddings matches people's judgments of similarity.

python benchmarks/similarity.py FOLDER [--topics N] [--embedder NAME]

FOLDER holds ukp_aspect/pairs.csv and ibm_argkp/{arguments,key_points,labels}.csv.
"""

import argparse
import random
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

from cdqi.models.embeddings import ENGLISH_EMBEDDER, Embedder

THRESHOLDS = np.arange(30, 91, 2) / 100
COMMUNITY_THRESHOLD = 0.6


def of_some_topics(table, count):
    topics = sorted(set(table.topic))
    return table[table.topic.isin(random.Random(0).sample(topics, min(count, len(topics))))]


def macro_f1(pairs, threshold):
    return f1_score(pairs.is_similar, pairs.cosine > threshold, average="macro")


def aspect(folder, embedder, topics):
    """Each topic is cut at the threshold that is best for the others."""
    pairs = of_some_topics(pd.read_csv(folder / "pairs.csv"), topics)
    texts = sorted({*pairs.text_a, *pairs.text_b})
    vectors = dict(zip(texts, embedder.embed(texts), strict=True))
    pairs = pairs.assign(cosine=[vectors[p.text_a] @ vectors[p.text_b] for p in pairs.itertuples()])
    others = {topic: pairs[pairs.topic != topic] for topic in set(pairs.topic)}
    best = {topic: max(THRESHOLDS, key=partial(macro_f1, rest)) for topic, rest in others.items()}
    print(
        f"ukp_aspect, {len(pairs)} pairs on {len(best)} topics: "
        f"macro F1 {macro_f1(pairs, pairs.topic.map(best)):.3f} at thresholds of "
        f"{min(best.values())} to {max(best.values())}, {macro_f1(pairs, COMMUNITY_THRESHOLD):.3f} "
        f"at {COMMUNITY_THRESHOLD}; AUC {roc_auc_score(pairs.is_similar, pairs.cosine):.3f}"
    )


def key_points(folder, embedder, topics):
    """Average precision over the surer half of the best matches, for each motion and side."""
    arguments = of_some_topics(pd.read_csv(folder / "arguments.csv"), topics)
    points = pd.read_csv(folder / "key_points.csv")
    labels = pd.read_csv(folder / "labels.csv").set_index(["arg_id", "key_point_id"]).is_match
    strict, relaxed = [], []
    for (topic, stance), own in arguments.groupby(["topic", "stance"]):
        offered = points[(points.topic == topic) & (points.stance == stance)]
        cosines = embedder.embed(list(own.argument)) @ embedder.embed(list(offered.key_point)).T
        matches = zip(own.arg_id, offered.key_point_id.iloc[cosines.argmax(axis=1)], strict=True)
        surer = np.argsort(-cosines.max(axis=1))[: len(own) // 2]
        truth, score = labels.reindex(list(matches)).iloc[surer], cosines.max(axis=1)[surer]
        # A pair that the annotators left undecided counts as wrong, or as right.
        strict.append(average_precision_score(truth.fillna(0), score))
        relaxed.append(average_precision_score(truth.fillna(1), score))
    print(
        f"ibm_argkp, {len(arguments)} arguments on {arguments.topic.nunique()} motions: "
        f"mAP {np.mean(strict):.3f} strict, {np.mean(relaxed):.3f} relaxed"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--topics", type=int, default=5, help="drawn from each set, with a seed")
    parser.add_argument("--embedder", default=ENGLISH_EMBEDDER)
    options = parser.parse_args()
    embedder = Embedder(options.embedder)
    aspect(options.folder / "ukp_aspect", embedder, options.topics)
    key_points(options.folder / "ibm_argkp", embedder, options.topics)


if __name__ == "__main__":
    main()
