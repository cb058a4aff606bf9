"""The Chroma store of passage vectors. It holds no text, and can always be rebuilt."""

import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from filelock import FileLock

from cdqi.errors import CdqiError
from cdqi.literature.papers import content_id
from cdqi.models.embeddings import TextEmbedder, Vectors

if TYPE_CHECKING:
    from chromadb import Collection

_BATCH = 512  # each is saved when done, so an interrupted run keeps its work


class VectorStore:
    """Vectors by the hash of their text, in one collection per embedder."""

    def __init__(self, folder: Path, embedder: TextEmbedder) -> None:
        self._folder = folder
        self._embedder = embedder
        self._known: dict[str, Vectors] = {}

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """One row per text. Only texts that were never stored are embedded."""
        by_key = {content_id(text): text for text in texts}
        if batches := self._unknown(by_key):
            with self._collection() as collection:
                for keys in batches:
                    stored = collection.get(ids=keys, include=["embeddings"])
                    rows = np.asarray(stored["embeddings"], dtype=np.float32)
                    self._known.update(zip(stored["ids"], rows, strict=True))
        for keys in self._unknown(by_key):
            rows = self._embedder.embed([by_key[key] for key in keys])
            with self._collection() as collection:
                collection.upsert(keys, rows)
            self._known.update(zip(keys, rows, strict=True))
        return np.stack([self._known[content_id(text)] for text in texts])

    def forget(self) -> None:
        self._known.clear()

    def _unknown(self, by_key: dict[str, str]) -> list[list[str]]:
        keys = [key for key in by_key if key not in self._known]
        return [keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH)]

    @contextmanager
    def _collection(self) -> Iterator[Collection]:
        import chromadb
        from chromadb.api.client import Client
        from chromadb.config import Settings
        from chromadb.errors import ChromaError

        path = self._folder / "chroma"
        settings = Settings(
            anonymized_telemetry=False, is_persistent=True, persist_directory=str(path)
        )
        name = f"passages-{content_id(self._embedder.name)}"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            # Chroma is not safe across processes, so it is open only under this lock.
            with (
                FileLock(path.with_suffix(".lock")),
                _intact_or_empty(path, chromadb.__version__),
                Client(settings=settings) as client,
            ):
                yield client.get_or_create_collection(name, embedding_function=None)
        except (OSError, ChromaError) as error:
            raise CdqiError(
                f"The search index in {self._folder} cannot be written ({error}). "
                "Check the folder's permissions and the free disk space."
            ) from error


@contextmanager
def _intact_or_empty(path: Path, version: str) -> Iterator[None]:
    """Discard the files unless they are as this version left them: damage can crash Chroma."""
    seal = path.with_suffix(".checksums")
    if path.exists() and not (seal.exists() and seal.read_bytes() == _checksums(path, version)):
        shutil.rmtree(path)
    seal.unlink(missing_ok=True)
    yield
    seal.write_bytes(_checksums(path, version))


def _checksums(path: Path, version: str) -> bytes:
    files = sorted([*path.glob("*.sqlite3"), *path.glob("*/*.bin"), *path.glob("*/*.pickle")])
    lines = (f"{file.name} {zlib.crc32(file.read_bytes())}" for file in files)
    return "\n".join([version, *lines]).encode()
