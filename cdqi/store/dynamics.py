"""What argument dynamics keeps: vectors by text, and findings by discussion."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from cdqi.store.database import Database


class StoredVectors:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, keys: Sequence[str]) -> dict[str, NDArray[np.float32]]:
        rows = self._database.rows(
            "SELECT key, vector FROM embeddings WHERE key IN (SELECT value FROM json_each(?))",
            json.dumps(keys),
        )
        return {key: np.frombuffer(vector, "<f4") for key, vector in rows}

    def save(self, vectors: Mapping[str, NDArray[np.float32]]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO embeddings VALUES (?, ?)",
                [(key, vector.astype("<f4").tobytes()) for key, vector in vectors.items()],
            )


class Detections:
    """The confidence of every window of a discussion."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, key: str) -> NDArray[np.float64] | None:
        rows = self._database.rows("SELECT confidences FROM detections WHERE key = ?", key)
        return np.frombuffer(rows[0][0], "<f8") if rows else None

    def save(self, key: str, confidences: NDArray[np.float64]) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO detections VALUES (?, ?)",
                (key, confidences.astype("<f8").tobytes()),
            )


class Discussions[T]:
    """A row for each analysed discussion, so that no corpus has to fit in one value."""

    def __init__(self, database: Database, shape: TypeAdapter[T]) -> None:
        self._database, self._shape = database, shape

    def is_complete(self, key: str) -> bool:
        query = "SELECT 1 FROM discussions WHERE key = ? AND complete"
        return bool(self._database.rows(query, key))

    def get(self, key: str) -> T:
        [(content,)] = self._database.rows("SELECT content FROM discussions WHERE key = ?", key)
        return self._shape.validate_json(content)

    def save(self, key: str, discussion: T, complete: bool) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO discussions VALUES (?, ?, ?)",
                (key, complete, self._shape.dump_json(discussion).decode()),
            )
