"""Stratified splits of labelled windows, and macro F1."""

import numpy as np

from cdqi.tools.alpha import Ints

FOLDS = 5
FEWEST_OF_A_LABEL = 8  # one for each fold, and three for the test
FAILED = -1  # stands for an answer that never came, and is always wrong
_TEST_SHARE = 1 / 3


def stratified_folds(labels: Ints, seed: int) -> tuple[list[Ints], Ints]:
    """The positions in each validation fold, and in the held-out test."""
    from sklearn.model_selection import StratifiedKFold, train_test_split

    state = seed % 2**32
    validation, test = train_test_split(
        np.arange(len(labels)), test_size=_TEST_SHARE, stratify=labels, random_state=state
    )
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=state)
    return [validation[fold] for _, fold in splits.split(validation, labels[validation])], test


def macro_f1(labels: Ints, answers: Ints) -> float:
    from sklearn.metrics import f1_score

    return float(f1_score(labels, answers, labels=[0, 1], average="macro", zero_division=0))
