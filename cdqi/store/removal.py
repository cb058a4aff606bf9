"""Taking transcripts out of a study, unless a result rests on them."""

import json
from collections.abc import Collection

from cdqi.errors import InputError
from cdqi.store.database import Database

_OWN_ROWS = {
    "transcript_marks": "transcript_id",
    "transcript_facts": "transcript",
    "transcript_origins": "transcript",
    "transcripts_as_read": "transcript",
    "transcripts": "id",
}
_USES = (
    # A writer or critic may have read any transcript outside the sealed part.
    "SELECT id AS used FROM transcripts "
    "WHERE part IN ('drafting', 'tuning') AND EXISTS (SELECT 1 FROM runs)",
    "SELECT value ->> 'transcript_id' AS used FROM looks, json_each(segments)",
    "SELECT atom AS used FROM coding_samples, json_tree(transcripts)",
    "SELECT segment ->> 'transcript_id' AS used FROM coding_items",
    "SELECT atom AS used FROM results, json_tree(content) WHERE json_tree.type = 'text'",
)
_AMONG = "IN (SELECT value FROM json_each(?))"


def remove_transcripts(database: Database, ids: Collection[str]) -> None:
    """All of them or none."""
    listed = json.dumps(list(ids))
    for query in (*_USES, *_references(database)):
        if used := database.rows(f"SELECT used FROM ({query}) WHERE used {_AMONG} LIMIT 1", listed):
            raise InputError(
                f"{used[0][0]} has been used by a run or a coding sample, whose results rest on "
                "it, so it stays. Leave it out with a selection (`cdqi corpus --where "
                "transcript!=ID --save NAME`), or start a new study."
            )
    with database.transaction() as connection:
        for table, column in _OWN_ROWS.items():
            connection.execute(f"DELETE FROM {table} WHERE {column} {_AMONG}", (listed,))


def _references(database: Database) -> list[str]:
    """A query for each table of results that declares a reference to a transcript."""
    columns = database.rows(
        'SELECT name, "from" FROM sqlite_master, pragma_foreign_key_list(name) '
        "WHERE type = 'table' AND \"table\" = 'transcripts'"
    )
    return [f"SELECT {c} AS used FROM {table}" for table, c in columns if table not in _OWN_ROWS]
