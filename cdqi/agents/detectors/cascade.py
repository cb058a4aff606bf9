"""A teacher labels a sample and the doubtful windows; a small classifier learns the rest."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray

from cdqi.agents.detectors.fast import FastDetector
from cdqi.agents.detectors.interface import Confidences, Description, Detector, Jobs, Window
from cdqi.digests import digest
from cdqi.errors import InputError
from cdqi.models.embeddings import TextEmbedder

SAMPLE = 300
DOUBTFUL_SHARE = 0.1  # of the windows outside the sample, at most
_ROUNDS = 2
_DOUBT = 0.3  # a confidence within this of one half
_FOLDS = 5  # and so the fewest examples of each kind to learn from
_SHAPE_SCALE = 0.2  # brings lengths to about the spread of an embedding's main directions
_EMBEDDED_AT_ONCE = 2000
_PENALTIES = (1 / 0.3, 1, 1 / 3, 0.1)


class CascadeDetector:
    """`clear` returns only if these doubtful windows, which no estimate knew, may be asked."""

    learns_from_corpus = True

    def __init__(
        self,
        teacher: Detector,
        embedder: TextEmbedder,
        seed: int = 0,
        clear: Callable[[Jobs], None] = lambda _: None,
    ) -> None:
        self._teacher, self._embedder, self._seed, self._clear = teacher, embedder, seed, clear

    @property
    def identity(self) -> object:
        return {
            "detector": "cascade",
            "teacher": self._teacher.identity,
            "learner": [self._embedder.name, FastDetector().identity],
            "plan": [self._seed, SAMPLE, DOUBTFUL_SHARE, _ROUNDS, _DOUBT],
        }

    def requests(self, windows: Sequence[Window], language: str) -> Jobs:
        """The most that it will ask. Other windows stand in for the doubtful, not yet known."""
        drawn = self._drawn(windows)
        most = SAMPLE + _ROUNDS * _per_round(len(drawn))
        return self._teacher.requests(drawn[:most], language)

    def confidence(self, windows: Sequence[Window], language: str) -> Confidences:
        drawn = self._drawn(windows)
        found = np.full(len(drawn), np.nan)
        found[:SAMPLE] = self._teacher.confidence(drawn[:SAMPLE], language)
        # If most of the sample failed, the rest stays unjudged until another run mends it.
        if len(drawn) > SAMPLE and np.isnan(found[:SAMPLE]).mean() < 0.5:
            self._extend(found, drawn, language)
        by_window = dict(zip(drawn, found, strict=True))
        return np.array([by_window[window] for window in windows])

    def description_requests(self, arguments: Sequence[Window], language: str) -> Jobs:
        return self._teacher.description_requests(arguments, language)

    def describe(self, arguments: Sequence[Window], language: str) -> list[Description]:
        return self._teacher.describe(arguments, language)

    def _drawn(self, windows: Sequence[Window]) -> list[Window]:
        """In an order that the files' own does not change, so a grown corpus reuses answers."""
        return sorted(set(windows), key=lambda window: digest([self._seed, window.sentences]))

    def _extend(self, found: Confidences, drawn: Sequence[Window], language: str) -> None:
        _require_both_kinds(found)
        features = self._features(drawn, language)
        unasked = np.arange(SAMPLE, len(drawn))
        for _ in range(_ROUNDS):
            margin = np.abs(_learnt(features, found)[unasked] - 0.5)
            nearest = np.argsort(margin, kind="stable")[: _per_round(len(drawn))]
            doubtful = unasked[nearest[margin[nearest] < _DOUBT]]
            windows = [drawn[at] for at in doubtful]
            self._clear(self._teacher.requests(windows, language))
            found[doubtful] = self._teacher.confidence(windows, language)
            unasked = np.setdiff1d(unasked, doubtful)
        found[unasked] = _learnt(features, found)[unasked]

    def _features(self, windows: Sequence[Window], language: str) -> NDArray[np.float32]:
        shapes = [
            np.log1p([len(window.text) for window in windows]),
            np.log1p([max(map(len, window.sentences)) for window in windows]),
        ]
        if language == "en":
            shapes.append(4 * np.nan_to_num(FastDetector().confidence(windows, language), nan=0.5))
        scaled = [_SHAPE_SCALE * (each - each.mean()) for each in shapes]
        return np.column_stack([self._meanings(windows), *scaled]).astype(np.float32)

    def _meanings(self, windows: Sequence[Window]) -> NDArray[np.float32]:
        """The mean of a window's sentences by length. Windows overlap; each is embedded once."""
        holders: dict[str, list[int]] = {}
        for at, window in enumerate(windows):
            for sentence in window.sentences:
                holders.setdefault(sentence, []).append(at)
        texts = sorted(holders, key=len)
        sums = np.zeros((len(windows), self._embedder.embed(texts[:1]).shape[1]), np.float32)
        for start in range(0, len(texts), _EMBEDDED_AT_ONCE):
            some = texts[start : start + _EMBEDDED_AT_ONCE]
            for sentence, vector in zip(some, self._embedder.embed(some), strict=True):
                np.add.at(sums, holders[sentence], len(sentence) * vector)
        self._embedder.close()
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums


def _per_round(windows: int) -> int:
    return ceil(max(windows - SAMPLE, 0) * DOUBTFUL_SHARE / _ROUNDS)


def _require_both_kinds(found: Confidences) -> None:
    arguments, others = int((found > 0.5).sum()), int((found <= 0.5).sum())
    if min(arguments, others) < _FOLDS:
        raise InputError(
            f"The cascade's model took {arguments} of {arguments + others} sampled windows for "
            f"arguments, and it takes {_FOLDS} of each kind to learn from. Name a stronger model, "
            "or leave out cascade: to have the model read every window."
        )


def _learnt(features: NDArray[np.float32], found: Confidences) -> Confidences:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV

    labelled = ~np.isnan(found)
    search = GridSearchCV(
        LogisticRegression(max_iter=1000), {"alpha": _PENALTIES}, scoring="neg_log_loss", cv=_FOLDS
    )
    search.fit(features[labelled], found[labelled] > 0.5)
    return np.asarray(search.predict_proba(features)[:, 1], dtype=float)
