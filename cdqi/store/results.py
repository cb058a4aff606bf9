"""Finished analyses, kept whole so that reports and exports need no model."""

from pydantic import TypeAdapter

from cdqi.store.database import Database


class Results:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, kind: str, name: str, result: object) -> None:
        content = TypeAdapter(type(result)).dump_json(result).decode()
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO results "
                "SELECT ?, ?, ?, coalesce(max(touched), 0) + 1 FROM results",
                (kind, name, content),
            )

    def forget(self, kind: str, name: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM results WHERE kind = ? AND name = ?", (kind, name))

    def names(self, kind: str) -> list[str]:
        """The last saved comes last."""
        rows = self._database.rows("SELECT name FROM results WHERE kind = ? ORDER BY touched", kind)
        return [name for (name,) in rows]

    def load[T](self, kind: str, shape: type[T], name: str | None = None) -> T | None:
        """With no name, the one last saved."""
        rows = self._database.rows(
            "SELECT content FROM results WHERE kind = ? AND name = coalesce(?, name) "
            "ORDER BY touched DESC LIMIT 1",
            kind,
            name,
        )
        return TypeAdapter(shape).validate_json(rows[0][0]) if rows else None
