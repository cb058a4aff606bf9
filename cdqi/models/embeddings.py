"""Texts as unit vectors, computed in this process by sentence-transformers."""

import gc
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from logging import ERROR
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from cdqi.errors import CdqiError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

DEFAULT_EMBEDDER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
# Three times as fast, and less accurate (docs/retrieval.md).
SMALL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_EMBEDDER = "sentence-transformers/all-mpnet-base-v2"

Vectors = NDArray[np.float32]


class TextEmbedder(Protocol):
    @property
    def name(self) -> str:
        """Equal names promise equal vectors."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 per text."""

    def close(self) -> None:
        """Free the memory. A later `embed` still works."""


class Embedder:
    """A model from the Hugging Face hub or a folder, loaded at the first `embed`."""

    def __init__(self, name: str = DEFAULT_EMBEDDER) -> None:
        self.name = name
        self._model: SentenceTransformer | None = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector per text: the mean of its windows, weighted by their tokens."""
        if not texts:
            return np.empty((0, 0), dtype=np.float32)
        with _quiet():
            if self._model is None:
                self._model = _load(self.name)
            return _embed_in_windows(self._model, texts)

    def close(self) -> None:
        if self._model is not None:
            self._model = None
            gc.collect()


def windows(text: str, count_tokens: Callable[[str], int], limit: int) -> list[tuple[str, int]]:
    """Cut a text into near-equal parts of at most `limit` tokens, each with its token count."""
    tokens = count_tokens(text)
    if tokens <= limit or len(text) == 1:
        return [(text, tokens)]
    words = text.split()
    units, glue = (words, " ") if len(words) > 1 else (list(text), "")
    parts = min(len(units), math.ceil(tokens / limit))
    cuts = [len(units) * part // parts for part in range(parts + 1)]
    return [
        window
        for start, end in pairwise(cuts)
        for window in windows(glue.join(units[start:end]), count_tokens, limit)
    ]


def _embed_in_windows(model: SentenceTransformer, texts: Sequence[str]) -> Vectors:
    def count_tokens(text: str) -> int:
        return len(model.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    # The model cuts at max_seq_length, which can be far below the tokenizer's own limit.
    longest = model.max_seq_length or model.tokenizer.model_max_length
    limit = longest - model.tokenizer.num_special_tokens_to_add()
    cut = [windows(text, count_tokens, limit) for text in texts]
    flat = [window for parts in cut for window in parts]
    vectors = np.asarray(
        model.encode(
            [text for text, _ in flat],
            batch_size=16,
            normalize_embeddings=True,
            show_progress_bar=False,
        )
    )
    weighted = vectors * np.array([[max(tokens, 1)] for _, tokens in flat])
    starts = np.cumsum([0, *(len(parts) for parts in cut[:-1])])
    sums = np.add.reduceat(weighted, starts)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), dtype=np.float32)


def _load(name: str) -> SentenceTransformer:
    from sentence_transformers import SentenceTransformer

    # A missing or half-downloaded model fails in many ways, and downloading mends them all.
    with suppress(Exception):
        return SentenceTransformer(name, local_files_only=True)
    try:
        return SentenceTransformer(name)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CdqiError(
            f"The embedding model {name} could not be downloaded or loaded ({cause}). Check its "
            "name and the connection to huggingface.co, or give a folder that holds the model."
        ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    from huggingface_hub.utils import logging as hub_logging
    from transformers.utils import logging

    bars = logging.is_progress_bar_enabled()
    levels = logging.get_verbosity(), hub_logging.get_verbosity()
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    logging.set_verbosity(ERROR)
    hub_logging.set_verbosity(ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(levels[0])
        hub_logging.set_verbosity(levels[1])
        if bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]
