"""The tables of speakers and of discussions that a study keeps for files added later."""

import json
from collections.abc import Mapping, Sequence
from typing import Literal

from cdqi.store.database import Database

TableKind = Literal["speakers", "metadata"]


class LookupTables:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, kind: TableKind, name: str, rows: Sequence[Mapping[str, str]]) -> None:
        """It becomes the latest, in place of any table of that name."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO lookup_tables (kind, name, rows) VALUES (?, ?, ?)",
                (kind, name, json.dumps(rows)),
            )

    def load(self, kind: TableKind) -> dict[str, list[dict[str, str]]]:
        """By name, the latest last."""
        query = "SELECT name, rows FROM lookup_tables WHERE kind = ? ORDER BY number"
        return {name: json.loads(rows) for name, rows in self._database.rows(query, kind)}
