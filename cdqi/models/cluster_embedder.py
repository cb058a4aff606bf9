"""An embedder whose model runs on a cluster's workers."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock

import numpy as np

from cdqi.models.cluster import Cluster
from cdqi.models.embeddings import Embedder, TextEmbedder, Vectors

_TEXTS_PER_TASK = 64
_one_at_a_time = Lock()  # a worker's threads share one model
_loaded = lru_cache(maxsize=1)(Embedder)


def placed(embedder: TextEmbedder, cluster: Cluster | None) -> TextEmbedder:
    """The embedder itself, or with a cluster its counterpart there."""
    return ClusterEmbedder(embedder.name, cluster) if cluster else embedder


class ClusterEmbedder:
    def __init__(self, name: str, cluster: Cluster) -> None:
        self.name, self._cluster = name, cluster

    def embed(self, texts: Sequence[str]) -> Vectors:
        # A worker keeps its model by name, for jobs from any folder.
        name = str(Path(self.name).resolve()) if Path(self.name).is_dir() else self.name
        parts = (texts[at : at + _TEXTS_PER_TASK] for at in range(0, len(texts), _TEXTS_PER_TASK))
        vectors = list(self._cluster.map(partial(_embed, name), parts))
        return np.concatenate(vectors) if vectors else np.empty((0, 0), dtype=np.float32)

    def close(self) -> None:
        """Nothing is held in this process."""


def _embed(name: str, texts: Sequence[str]) -> Vectors:
    with _one_at_a_time:
        return _loaded(name).embed(texts)
