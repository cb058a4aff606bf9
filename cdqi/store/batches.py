"""Batches that are with a provider, and how far each of their requests has come."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cdqi.store.database import Database


class Batch(NamedTuple):
    name: str  # ours, chosen before the provider hears of it
    model: str  # the digest of the model's identity
    purpose: str
    size: int
    worst_case: float  # dollars
    spent_before: float  # by the whole study, when the budget that this falls under began
    submitted_at: float
    provider_id: str | None = None  # None until the provider is known to have it


class Entry(NamedTuple):
    """A request is in a batch, has an unread outcome, has failed for good, or is to go again."""

    batch: str | None
    outcome: dict[str, Any] | None
    failure: str | None
    faults: list[str]  # the kind of each one so far


class Batches:
    def __init__(self, database: Database) -> None:
        self._database = database

    def uncollected(self, model: str) -> list[Batch]:
        """Oldest first."""
        rows = self._database.rows("SELECT * FROM batches WHERE model = ? ORDER BY rowid", model)
        return [Batch(*row) for row in rows]

    def keys(self, batch: Batch) -> list[str]:
        query = "SELECT key FROM batch_requests WHERE batch = ? ORDER BY position"
        return [key for (key,) in self._database.rows(query, batch.name)]

    def entries(self, keys: Sequence[str]) -> dict[str, Entry]:
        rows = self._database.rows(
            "SELECT key, batch, outcome, failure, faults FROM batch_requests "
            "WHERE key IN (SELECT value FROM json_each(?))",
            json.dumps(keys),
        )
        return {
            key: Entry(batch, outcome and json.loads(outcome), failure, json.loads(faults))
            for key, batch, outcome, failure, faults in rows
        }

    def intend(self, batch: Batch, faults: Mapping[str, Sequence[str]]) -> None:
        """Record a batch, with its keys in order and their faults so far, before it is sent."""
        rows = [
            (key, batch.model, batch.name, position, json.dumps(faults[key]))
            for position, key in enumerate(faults)
        ]
        with self._database.transaction() as connection:
            connection.execute("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?)", batch)
            connection.executemany(
                "REPLACE INTO batch_requests (key, model, batch, position, faults) "
                "VALUES (?, ?, ?, ?, ?)",
                rows,
            )
        self._database.flush()

    def confirm(self, batch: Batch, provider_id: str) -> None:
        with self._database.transaction() as connection:
            query = "UPDATE batches SET provider_id = ? WHERE name = ?"
            connection.execute(query, (provider_id, batch.name))

    def close(self, batch: Batch, outcomes: Mapping[str, Mapping[str, Any]]) -> None:
        """Its requests that have no outcome are free to go again."""
        with self._database.transaction() as connection:
            connection.executemany(
                "UPDATE batch_requests SET outcome = ? WHERE key = ?",
                [(json.dumps(outcome), key) for key, outcome in outcomes.items()],
            )
            query = "UPDATE batch_requests SET batch = NULL WHERE batch = ?"
            connection.execute(query, (batch.name,))
            connection.execute("DELETE FROM batches WHERE name = ?", (batch.name,))

    def note_fault(self, key: str, faults: Sequence[str], failure: str | None) -> None:
        """With a `failure`, the request is given up."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE batch_requests SET outcome = NULL, faults = ?, failure = ? WHERE key = ?",
                (json.dumps(faults), failure, key),
            )

    def forget(self, key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM batch_requests WHERE key = ?", (key,))
