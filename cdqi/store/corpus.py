"""A study's transcripts and papers."""

import json
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import from_json

from cdqi.digests import digest
from cdqi.store.database import Database
from cdqi.store.lookup_tables import LookupTables
from cdqi.store.removal import remove_transcripts
from cdqi.store.selections import Selections
from cdqi.store.transcript_facts import TRANSCRIPT, Facts, save_facts
from cdqi.tools.min_hash import MARKS, marks_of, same_meeting
from cdqi.tools.split import Part, assign_parts, draw_order
from cdqi.transcripts.values import Transcript


@dataclass(frozen=True)
class Origin:
    """The file that a transcript came from, as digests."""

    path: str
    content: str


def speech_digest(transcript: Transcript) -> str:
    return digest([(turn.speaker, turn.text) for turn in transcript.turns])


class Corpus:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.facts = Facts(database)
        self.selections = Selections(database)
        self.tables = LookupTables(database)

    def add_transcript(
        self,
        transcript: Transcript,
        origin: Origin | None = None,
        as_read: Transcript | None = None,
        is_distinct: Callable[[str], bool] = lambda id_: False,
    ) -> tuple[str, str]:
        """The id that it is kept under, and `added`, `duplicate` or `near-duplicate`.

        `as_read` is the transcript before tables changed it. `is_distinct` tells whether a similar
        transcript, given by its id, is known to be another meeting.
        """
        content, marks = speech_digest(transcript), marks_of(transcript.turns)
        known = self._known(transcript, content, marks)
        if known and (known[1] == "duplicate" or not is_distinct(known[0])):
            return known
        if self._database.rows("SELECT 1 FROM transcripts WHERE id = ?", transcript.id):
            transcript = replace(transcript, id=f"{transcript.id}-{content[:6]}")
        id_ = transcript.id
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO transcripts (id, digest, language, content) VALUES (?, ?, ?, ?)",
                (id_, content, transcript.language, TRANSCRIPT.dump_json(transcript).decode()),
            )
            connection.executemany(
                "INSERT INTO transcript_marks VALUES (?, ?)", [(mark, id_) for mark in marks]
            )
            save_facts(connection, transcript)
            if origin:
                connection.execute(
                    "INSERT INTO transcript_origins VALUES (?, ?, ?)",
                    (id_, origin.path, origin.content),
                )
            if as_read:
                _save_as_read(connection, replace(as_read, id=id_))
        return id_, "added"

    def find_meeting(self, transcript: Transcript) -> str | None:
        """The id of this transcript, or of another version of it, if the study has one."""
        known = self._known(transcript, speech_digest(transcript), marks_of(transcript.turns))
        return known[0] if known else None

    def from_file(self, origin: Origin) -> dict[str, tuple[str, Origin]]:
        """By id, the speech digest and origin of what came from this path or these bytes."""
        rows = self._database.rows(
            "SELECT id, digest, path_digest, bytes_digest FROM transcript_origins "
            "JOIN transcripts ON id = transcript WHERE path_digest = ? OR bytes_digest = ?",
            origin.path,
            origin.content,
        )
        return {id_: (speech, Origin(*digests)) for id_, speech, *digests in rows}

    def revise(self, transcript: Transcript, as_read: Transcript) -> None:
        """Change what is known of a discussion and its speakers. The speech must stay the same."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE transcripts SET content = ? WHERE id = ?",
                (TRANSCRIPT.dump_json(transcript).decode(), transcript.id),
            )
            save_facts(connection, transcript)
            _save_as_read(connection, as_read)

    def as_read(self, transcript: Transcript) -> Transcript:
        """A stored transcript as it was before any table changed it."""
        query = "SELECT content FROM transcripts_as_read WHERE transcript = ?"
        if not (rows := self._database.rows(query, transcript.id)):
            return transcript
        silent = TRANSCRIPT.validate_json(rows[0][0])
        pairs = zip(silent.turns, transcript.turns, strict=True)
        return replace(silent, turns=tuple(replace(was, text=now.text) for was, now in pairs))

    def remove(self, ids: Collection[str]) -> None:
        """Raises `InputError`, and removes none, if a result rests on any of them."""
        if ids:
            remove_transcripts(self._database, ids)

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
        return TRANSCRIPT.validate_json(content)

    def speech(self, id_: str) -> list[str]:
        """The text of each turn, in a fraction of the time that `get` takes."""
        query = "SELECT CAST(content AS BLOB) FROM transcripts WHERE id = ?"
        [(content,)] = self._database.rows(query, id_)
        return [turn["text"] for turn in from_json(content)["turns"]]

    def parts(self) -> dict[str, Part | None]:
        """Every transcript's id, in order, and its part once it has one."""
        return dict(self._database.rows("SELECT id, part FROM transcripts ORDER BY id"))

    def metadata(self) -> dict[str, dict[str, str]]:
        """Every transcript's fields, without loading its turns."""
        return self.facts.fields()

    def selected(self, name: str | None) -> list[str]:
        """The ids in a saved selection; with no name, all."""
        return list(self.parts()) if name is None else self.selections.find(name).ids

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

    def _known(
        self, transcript: Transcript, content: str, marks: list[str]
    ) -> tuple[str, str] | None:
        if same := self._database.rows("SELECT id FROM transcripts WHERE digest = ?", content):
            return same[0][0], "duplicate"
        twin = self._twin(marks, transcript.metadata.get("date"))
        return (twin, "near-duplicate") if twin else None

    def _twin(self, marks: list[str], date: str | None) -> str | None:
        """Another version of the same meeting, which could put sealed text before the critic."""
        candidates = self._database.rows(
            "SELECT other, shared, "
            "(SELECT count(*) FROM transcript_marks WHERE transcript_id = other), "
            "(SELECT fields ->> 'date' FROM transcript_facts WHERE transcript = other) "
            "FROM (SELECT transcript_id AS other, count(*) AS shared FROM transcript_marks "
            "WHERE mark IN (SELECT value FROM json_each(?)) GROUP BY 1 ORDER BY 2 DESC LIMIT 5)",
            json.dumps(marks),
        )
        for id_, shared, other_marks, other_date in candidates:
            # Formal sittings repeat one another's words. Only a long one that does so
            # throughout is taken for a copy with a wrong date.
            another_day = shared < MARKS and _are_different_days(date, other_date)
            if same_meeting(shared, len(marks), other_marks) and not another_day:
                return str(id_)
        return None


def _are_different_days(*dates: str | None) -> bool:
    """A date that was kept as written may be the other one in another spelling."""
    return len({date for date in dates if date and re.fullmatch(r"\d{4}-\d\d-\d\d", date)}) > 1


def _save_as_read(connection: sqlite3.Connection, transcript: Transcript) -> None:
    silent = replace(transcript, turns=tuple(replace(turn, text="") for turn in transcript.turns))
    connection.execute(
        "INSERT OR IGNORE INTO transcripts_as_read VALUES (?, ?)",
        (transcript.id, TRANSCRIPT.dump_json(silent).decode()),
    )
