"""A study's transcripts and papers."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from cdqi.digests import digest
from cdqi.errors import InputError
from cdqi.store.database import Database
from cdqi.tools.split import Part, assign_parts, draw_order
from cdqi.transcripts.values import Transcript

_TRANSCRIPT = TypeAdapter(Transcript)
_MARKS = 16
_MARK_WORDS = 12
_SAME_MEETING_SHARE = 0.75


class Corpus:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add_transcript(self, transcript: Transcript) -> tuple[str, str]:
        """The id that it is kept under, and `added`, `duplicate` or `near-duplicate`."""
        content = digest([(turn.speaker, turn.text) for turn in transcript.turns])
        if same := self._database.rows("SELECT id FROM transcripts WHERE digest = ?", content):
            return same[0][0], "duplicate"
        marks = _marks(transcript)
        if twin := self._twin(marks):
            return twin, "near-duplicate"
        if self._database.rows("SELECT 1 FROM transcripts WHERE id = ?", transcript.id):
            transcript = replace(transcript, id=f"{transcript.id}-{content[:6]}")
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO transcripts (id, digest, language, content) VALUES (?, ?, ?, ?)",
                (
                    transcript.id,
                    content,
                    transcript.language,
                    _TRANSCRIPT.dump_json(transcript).decode(),
                ),
            )
            connection.executemany(
                "INSERT INTO transcript_marks VALUES (?, ?)",
                [(mark, transcript.id) for mark in marks],
            )
        return transcript.id, "added"

    def split(self) -> None:
        """Give a part to each transcript added since the last split. Runs see only these."""
        rows = self._database.rows("SELECT digest, part FROM transcripts")
        new = assign_parts(
            (part for _, part in rows if part), (content for content, part in rows if not part)
        )
        with self._database.transaction() as connection:
            connection.executemany(
                "UPDATE transcripts SET part = ? WHERE digest = ? AND part IS NULL",
                [(part, content) for content, part in new.items()],
            )

    def ids(self, part: Part) -> list[str]:
        rows = self._database.rows("SELECT id FROM transcripts WHERE part = ? ORDER BY id", part)
        return [id_ for (id_,) in rows]

    def transcripts(self, part: Part, seed: int = 0) -> Iterator[Transcript]:
        """In a seeded order, loaded one at a time."""
        for id_ in sorted(self.ids(part), key=lambda id_: draw_order(seed, id_)):
            yield self.get(id_)

    def get(self, id_: str) -> Transcript:
        [(content,)] = self._database.rows("SELECT content FROM transcripts WHERE id = ?", id_)
        return _TRANSCRIPT.validate_json(content)

    def parts(self) -> dict[str, Part | None]:
        """Every transcript's id, in order, and its part once it has one."""
        return dict(self._database.rows("SELECT id, part FROM transcripts ORDER BY id"))

    def metadata(self) -> dict[str, dict[str, str]]:
        """Every transcript's fields, without loading its turns."""
        rows = self._database.rows(
            "SELECT id, language, content ->> '$.source', content ->> '$.metadata' "
            "FROM transcripts ORDER BY id"
        )
        return {
            id_: {"language": language, "source": source} | json.loads(metadata)
            for id_, language, source, metadata in rows
        }

    def selected(self, name: str | None) -> list[str]:
        """The ids in a saved selection; with no name, all."""
        if name is None:
            return list(self.parts())
        saved = dict(self._database.rows("SELECT name, ids FROM selections"))
        if name not in saved:
            raise InputError(
                f"There is no selection named {name!r}. "
                + (
                    f"This study has: {', '.join(saved)}."
                    if saved
                    else "Save one with `cdqi corpus`."
                )
            )
        ids: list[str] = json.loads(saved[name])
        return ids

    def has_others_than(self, ids: list[str]) -> bool:
        query = "SELECT 1 FROM transcripts WHERE id NOT IN (SELECT value FROM json_each(?)) LIMIT 1"
        return bool(self._database.rows(query, json.dumps(ids)))

    def languages(self) -> tuple[str, ...]:
        rows = self._database.rows(
            "SELECT DISTINCT language FROM transcripts WHERE part NOT NULL ORDER BY 1"
        )
        return tuple(language for (language,) in rows)

    def add_paper(self, paper: Mapping[str, Any]) -> bool:
        """False if it was there already."""
        with self._database.transaction() as connection:
            insert = "INSERT OR IGNORE INTO papers VALUES (?, ?)"
            return connection.execute(insert, (paper["id"], json.dumps(paper))).rowcount == 1

    def papers(self) -> list[dict[str, Any]]:
        rows = self._database.rows("SELECT content FROM papers ORDER BY id")
        return [json.loads(content) for (content,) in rows]

    def _twin(self, marks: list[str]) -> str | None:
        """Another version of the same meeting, which could put sealed text before the critic."""
        if len(marks) < _MARKS:
            return None
        best = self._database.rows(
            "SELECT transcript_id, count(*) FROM transcript_marks "
            "WHERE mark IN (SELECT value FROM json_each(?)) GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
            json.dumps(marks),
        )
        return best[0][0] if best and best[0][1] >= _SAME_MEETING_SHARE * _MARKS else None


def _marks(transcript: Transcript) -> list[str]:
    """A min-hash over the last words of turns, where formulas of address seldom are."""
    endings = (turn.text.casefold().rsplit(None, 2 * _MARK_WORDS) for turn in transcript.turns)
    long = {" ".join(words[-2 * _MARK_WORDS :]) for words in endings if len(words) >= _MARK_WORDS}
    return sorted(digest(ending)[:16] for ending in long)[:_MARKS]
