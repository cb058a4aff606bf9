"""What the cascade keeps of its teacher's answers. Simulated: the teacher is a column of labels.

python benchmarks/cascade.py FILE.csv

The file has the columns `text` and `is_argument`. A seeded 1,500 of its labelled rows are used.
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from cdqi.agents.detectors.cascade import CascadeDetector
from cdqi.agents.detectors.interface import Window
from cdqi.models.embeddings import SMALL_EMBEDDER, Embedder

ROWS = 1500


class LabelColumn:
    def __init__(self, labels):
        self.labels, self.asked = labels, set()

    def confidence(self, windows, language):
        self.asked.update(windows)
        return np.array([self.labels[window] for window in windows])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    rows = pd.read_csv(parser.parse_args().file).dropna(subset="is_argument")
    rows = rows.drop_duplicates("text").sample(frac=1, random_state=0).head(ROWS)
    windows, truth = [Window((text,)) for text in rows.text], rows.is_argument.to_numpy(float)
    teacher = LabelColumn(dict(zip(windows, truth, strict=True)))
    # As an unknown language, so that it has no help from the English word lists.
    found = CascadeDetector(teacher, Embedder(SMALL_EMBEDDER)).confidence(windows, "und") > 0.5
    rest = np.array([window not in teacher.asked for window in windows])
    print(
        f"asked about {len(teacher.asked)} of {len(windows)}; "
        f"macro F1 {f1_score(truth, found, average='macro'):.3f}, and "
        f"{f1_score(truth[rest], found[rest], average='macro'):.3f} on the rest; "
        f"arguments {found.mean():.0%} against the teacher's {truth.mean():.0%}"
    )


if __name__ == "__main__":
    main()
