"""Named sets of transcripts."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from cdqi.errors import InputError
from cdqi.store.database import Database


@dataclass(frozen=True)
class Selection:
    name: str
    description: str
    ids: list[str]


class Selections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, Selection]:
        rows = self._database.rows("SELECT name, description, ids FROM selections ORDER BY name")
        return {name: Selection(name, text, json.loads(ids)) for name, text, ids in rows}

    def find(self, name: str) -> Selection:
        if name in (saved := self.all()):
            return saved[name]
        remedy = f"This study has: {', '.join(saved)}." if saved else "Save one with `cdqi corpus`."
        raise InputError(f"There is no selection named {name!r}. {remedy}")

    def save(self, name: str, description: str, ids: Sequence[str]) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO selections VALUES (?, ?, ?)",
                (name, description, json.dumps(list(ids))),
            )

    def prune(self) -> None:
        """Take out the transcripts that are no longer in the study."""
        present = {id_ for (id_,) in self._database.rows("SELECT id FROM transcripts")}
        for each in self.all().values():
            if not present.issuperset(each.ids):
                self.save(each.name, each.description, [id_ for id_ in each.ids if id_ in present])
