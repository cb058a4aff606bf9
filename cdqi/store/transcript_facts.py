"""Each transcript's fields and statistics, kept apart so that a large corpus is quick to survey."""

import json
import sqlite3
from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import TypeAdapter

from cdqi.store.database import Database
from cdqi.tools.participation import Participation, participation, turn_lengths
from cdqi.transcripts.values import Transcript

TRANSCRIPT = TypeAdapter(Transcript)

_PARTICIPATION = TypeAdapter(Participation)
_COUNT = np.dtype("<u4")


def save_facts(connection: sqlite3.Connection, transcript: Transcript) -> None:
    lengths = turn_lengths(transcript.turns)
    fields = {"language": transcript.language, "source": transcript.source} | transcript.metadata
    connection.execute(
        "INSERT OR REPLACE INTO transcript_facts VALUES (?, ?, ?, ?)",
        (
            transcript.id,
            json.dumps(fields),
            _PARTICIPATION.dump_json(participation(transcript.turns, lengths)).decode(),
            np.array(list(Counter(lengths).items()), _COUNT).tobytes(),
        ),
    )


class Facts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def fields(self) -> dict[str, dict[str, str]]:
        return {id_: json.loads(fields) for id_, fields in self._column("fields")}

    def participation(self) -> dict[str, Participation]:
        rows = self._column("participation")
        return {id_: _PARTICIPATION.validate_json(content) for id_, content in rows}

    def turn_lengths(self, ids: Sequence[str]) -> dict[int, int]:
        """How many turns of these transcripts have each number of words."""
        wanted = set(ids)
        blobs = b"".join(blob for id_, blob in self._column("turn_lengths") if id_ in wanted)
        lengths, counts = np.frombuffer(blobs, _COUNT).reshape(-1, 2).T
        totals = np.bincount(lengths, counts)
        return {int(length): int(totals[length]) for length in totals.nonzero()[0]}

    def _column(self, column: str) -> list[tuple[str, bytes]]:
        return self._database.rows(f"SELECT transcript, {column} FROM transcript_facts ORDER BY 1")
