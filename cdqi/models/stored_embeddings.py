"""Embedding through the study, so that no text is embedded twice."""

from collections.abc import Sequence

import numpy as np

from cdqi.digests import digest
from cdqi.models.embeddings import TextEmbedder, Vectors
from cdqi.store.dynamics import StoredVectors

_SAVED_AT_ONCE = 256


class StoredEmbedder:
    def __init__(self, embedder: TextEmbedder, store: StoredVectors) -> None:
        self._embedder, self._store = embedder, store
        self.name = embedder.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return self._embedder.embed(texts)
        keys = {text: digest([self.name, text]) for text in texts}
        known = self._store.find(list(keys.values()))
        # Texts of one length go together, because a batch is padded to its longest.
        new = sorted((text for text, key in keys.items() if key not in known), key=len)
        for start in range(0, len(new), _SAVED_AT_ONCE):
            some = new[start : start + _SAVED_AT_ONCE]
            made = dict(zip(map(keys.__getitem__, some), self._embedder.embed(some), strict=True))
            self._store.save(made)
            known |= made
        return np.stack([known[keys[text]] for text in texts])

    def close(self) -> None:
        self._embedder.close()
