"""Scored corpora: how each was scored, its table of levels, and the texts behind them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import count
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, TypeAdapter

from cdqi.codebooks.schema import Calibration, Codebook
from cdqi.errors import InputError
from cdqi.store.database import Database
from cdqi.store.settings import Mode
from cdqi.tools.scores import CELL, Cells, ScoreTable, Unit, blank_cells

UnitKind = Literal["segment", "speech"]
KEY_BYTES = 32

_CALIBRATION = TypeAdapter(tuple[Calibration, ...])


class Method(BaseModel, frozen=True):
    codebook: Codebook  # with the cut points that were used
    panel: tuple[str, ...]
    mode: Mode
    unit: UnitKind
    segment_words: int
    shortest_speech: int | None = None
    repeats: int = 1
    selection: str | None = None
    outside_certificate: tuple[str, ...] = ()  # how this use differs from the certified one
    # Set when only a sample was rated: the half-width asked of each group's mean, and so on.
    precision: float | None = None
    seed: int | None = None
    sampled_for: tuple[str, ...] = ()  # the fields that define the groups
    sampled_from: int | None = None  # transcripts

    @property
    def shape(self) -> tuple[int, int, int]:
        """Of one unit's cells."""
        return len(self.codebook.categories), len(self.panel), self.repeats

    def represents(self, fields: Sequence[str]) -> bool:
        """Each group of a sample has its own rate, so any other grouping would be biased."""
        return self.precision is None or set(fields) == set(self.sampled_for)


@dataclass(frozen=True)
class Scoring:
    number: int
    name: str
    method: Method
    transcripts: tuple[str, ...]  # those that the last finished `score` covered


@dataclass(frozen=True)
class ScoredTranscript:
    id: str
    units: Sequence[Unit]
    texts: Sequence[str]
    cells: Cells
    keys: NDArray[np.uint8]  # each cell's judgment key, as bytes along a last axis
    complete: bool


class Scorings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(self, key: str, stem: str, method: Method, transcripts: Sequence[str]) -> Scoring:
        """The scoring with this key, made if need be. Readers see it as it was until `finish`."""
        taken = {name for (name,) in self._database.rows("SELECT name FROM scorings")}
        names = (stem if number == 1 else f"{stem}.{number}" for number in count(1))
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO scorings (key, name, method, transcripts, touched) "
                "VALUES (?, ?, ?, '[]', 0) ON CONFLICT (key) DO NOTHING",
                (key, next(n for n in names if n not in taken), method.model_dump_json()),
            )
        [(number, name)] = self._database.rows(
            "SELECT number, name FROM scorings WHERE key = ?", key
        )
        return Scoring(number, name, method, tuple(transcripts))

    def finish(self, scoring: Scoring) -> Scoring:
        """It becomes the latest."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE scorings SET method = ?, transcripts = ?, "
                "touched = (SELECT max(touched) + 1 FROM scorings) WHERE number = ?",
                (scoring.method.model_dump_json(), json.dumps(scoring.transcripts), scoring.number),
            )
        return scoring

    def names(self) -> list[str]:
        """Of the finished ones. The latest comes last."""
        rows = self._database.rows("SELECT name FROM scorings WHERE touched ORDER BY touched")
        return [name for (name,) in rows]

    def find(self, name: str | None = None) -> Scoring:
        """With no name, the latest."""
        rows = self._database.rows(
            "SELECT number, name, method, transcripts, touched FROM scorings "
            "WHERE name = coalesce(?, name) ORDER BY touched DESC LIMIT 1",
            name,
        )
        if not rows:
            known = ", ".join(self.names())
            raise InputError(
                f"There are no scores named {name!r}. This study has: {known}."
                if known
                else "This study has no scores yet. Run `cdqi score`."
            )
        number, found, method, transcripts, finished = rows[0]
        if not finished:
            raise InputError(f"The scores {found} are unfinished. Repeat their `cdqi score`.")
        return Scoring(
            number, found, Method.model_validate_json(method), tuple(json.loads(transcripts))
        )

    def complete(self, key: str) -> set[str]:
        """The transcripts of which nothing is left to ask."""
        rows = self._database.rows(
            "SELECT transcript FROM scored_transcripts JOIN scorings ON number = scoring "
            "WHERE key = ? AND complete",
            key,
        )
        return {id_ for (id_,) in rows}

    def save(self, scoring: Scoring, transcripts: Iterable[ScoredTranscript]) -> None:
        with self._database.transaction() as connection:
            for each in transcripts:
                digests = (unit.text_digest for unit in each.units)
                connection.executemany(
                    "INSERT OR IGNORE INTO texts VALUES (?, ?)",
                    zip(digests, each.texts, strict=True),
                )
                units = json.dumps([astuple(unit)[1:] for unit in each.units])
                blobs = each.cells.tobytes(), each.keys.tobytes()
                connection.execute(
                    "INSERT OR REPLACE INTO scored_transcripts VALUES (?, ?, ?, ?, ?, ?)",
                    (scoring.number, each.id, units, each.complete, *blobs),
                )

    def table(self, scoring: Scoring, transcripts: Iterable[str] | None = None) -> ScoreTable:
        """Of the scoring's own transcripts, unless others are named. Unscored ones are absent."""
        rows = self._database.rows(
            "SELECT transcript, units, cells FROM scored_transcripts WHERE scoring = ? "
            "AND transcript IN (SELECT value FROM json_each(?)) ORDER BY transcript",
            scoring.number,
            json.dumps(list(scoring.transcripts if transcripts is None else transcripts)),
        )
        units = tuple(Unit(id_, *unit) for id_, each, _ in rows for unit in json.loads(each))
        cells = [np.frombuffer(row[2], CELL).reshape(-1, *scoring.method.shape) for row in rows]
        method = scoring.method
        joined = np.concatenate([blank_cells(0, *scoring.method.shape), *cells])
        return ScoreTable(units, method.codebook.categories, method.panel, joined)

    def judgment_keys(self, scoring: Scoring, transcript: str) -> NDArray[np.str_]:
        """Shaped like the transcript's cells. `Judgments` holds the evidence under these keys."""
        [(blob,)] = self._database.rows(
            "SELECT judgments FROM scored_transcripts WHERE scoring = ? AND transcript = ?",
            scoring.number,
            transcript,
        )
        keys = [blob[at : at + KEY_BYTES].hex() for at in range(0, len(blob), KEY_BYTES)]
        return np.array(keys, dtype=np.str_).reshape(-1, *scoring.method.shape)

    def texts(self, units: Sequence[Unit]) -> list[str]:
        """Exactly what the raters read."""
        found: Mapping[str, str] = dict(
            self._database.rows(
                "SELECT digest, text FROM texts WHERE digest IN (SELECT value FROM json_each(?))",
                json.dumps([unit.text_digest for unit in units]),
            )
        )
        return [found[unit.text_digest] for unit in units]

    def cut_points(self, key: str) -> tuple[Calibration, ...] | None:
        rows = self._database.rows("SELECT calibration FROM cut_points WHERE key = ?", key)
        return _CALIBRATION.validate_json(rows[0][0]) if rows else None

    def freeze_cut_points(self, key: str, calibration: tuple[Calibration, ...]) -> None:
        with self._database.transaction() as connection:
            content = _CALIBRATION.dump_json(calibration).decode()
            connection.execute("INSERT INTO cut_points VALUES (?, ?)", (key, content))
