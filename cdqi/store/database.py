"""The SQLite connection and the migrations that bring any earlier study up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from cdqi.errors import InputError

# Append only: a study's `user_version` is the number of these that it has had.
_MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


def connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=30, check_same_thread=False)


class Database:
    """One connection that any thread may use."""

    def __init__(self, path: Path) -> None:
        self._lock = RLock()
        self._in_transaction = False
        self._connection = connect(path)
        try:
            self._migrate(path)
        except sqlite3.DatabaseError as error:
            self.close()
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise  # the study is sound, and the disk is not
            raise InputError(
                f"{path} cannot be opened as a study ({error}). Restore it from a backup, or "
                "choose another folder with --study."
            ) from error

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One inside another is part of it."""
        with self._lock:
            if self._in_transaction:
                yield self._connection
                return
            self._in_transaction = True
            try:
                with self._connection:
                    yield self._connection
            finally:
                self._in_transaction = False

    def flush(self) -> None:
        """A commit survives a killed process; after this, it survives a power cut too."""
        self.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        self._connection.close()

    def _migrate(self, path: Path) -> None:
        [(version,)] = self.rows("PRAGMA user_version")
        if version > len(_MIGRATIONS):
            self.close()
            raise InputError(f"{path} was saved by a newer cdqi. Upgrade cdqi to open it.")
        self.rows("PRAGMA journal_mode = WAL")
        self.rows("PRAGMA synchronous = NORMAL")
        for number, file in enumerate(_MIGRATIONS[version:], version + 1):
            script = file.read_text(encoding="utf-8")
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {number}; COMMIT;"
            )
