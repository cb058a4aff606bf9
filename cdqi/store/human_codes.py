"""Samples drawn for people to code, the wordings they were shown, and the codes they gave."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass

from pydantic import TypeAdapter

from cdqi.codebooks.schema import Category, Codebook
from cdqi.digests import digest
from cdqi.store.database import Database
from cdqi.tools.split import Part
from cdqi.transcripts.values import Segment

_SEGMENT = TypeAdapter(Segment)


@dataclass(frozen=True)
class Sample:
    """What a sample is drawn from. This is fixed at the first draw."""

    seed: int
    segment_words: int
    transcripts: dict[Part, list[str]]
    population: dict[Part, int]  # segments


@dataclass(frozen=True)
class Item:
    number: int  # from 1, in the order drawn
    part: Part
    probability: float  # of being in the sample at its present size
    segment: Segment


@dataclass(frozen=True)
class Code:
    item: int
    coder: str
    category: str
    wording: str  # from `coded_wording`
    level: int | None  # None is not applicable
    codebook: str  # from `codebook_key`
    sheet: str | None = None  # the file that it was imported from


@dataclass(frozen=True)
class KeptCodebook:
    label: str
    codebook: Codebook


def coded_wording(codebook: Codebook, category: Category) -> str:
    """A digest of all that a coder reads of a category, which includes the codebook's filter."""
    return digest([codebook.filter, category.wording])[:16]


def codebook_key(codebook: Codebook) -> str:
    return digest([codebook.wording, [category.id for category in codebook.categories]])[:8]


class HumanCodes:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Every change is made inside this: all or nothing, with other coders kept waiting."""
        with self._database.transaction() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    def samples(self) -> dict[int, Sample]:
        rows = self._database.rows(
            "SELECT seed, segment_words, transcripts, population FROM coding_samples ORDER BY seed"
        )
        return {row[0]: Sample(row[0], row[1], *map(json.loads, row[2:])) for row in rows}

    def add_sample(self, sample: Sample) -> None:
        self._database.rows(
            "INSERT INTO coding_samples VALUES (?, ?, ?, ?)",
            sample.seed,
            sample.segment_words,
            json.dumps(sample.transcripts),
            json.dumps(sample.population),
        )

    def items(self, seed: int) -> list[Item]:
        rows = self._database.rows(
            "SELECT number, part, probability, segment FROM coding_items WHERE seed = ? ORDER BY 1",
            seed,
        )
        return [Item(row[0], row[1], row[2], _SEGMENT.validate_json(row[3])) for row in rows]

    def add_items(
        self, seed: int, items: Iterable[Item], probabilities: Mapping[Part, float]
    ) -> None:
        """Items drawn earlier take their part's new probability."""
        for item in items:
            self._database.rows(
                "INSERT INTO coding_items VALUES (?, ?, ?, ?, ?)",
                *(seed, item.number, item.part, item.probability),
                _SEGMENT.dump_json(item.segment).decode(),
            )
        for part, probability in probabilities.items():
            update = "UPDATE coding_items SET probability = ? WHERE seed = ? AND part = ?"
            self._database.rows(update, probability, seed, part)

    def codebook(self, key: str | None = None) -> KeptCodebook | None:
        """With no key, the one last given to a coder."""
        rows = self._database.rows(
            "SELECT label, content FROM coding_codebooks WHERE key = coalesce(?, key) "
            "ORDER BY given DESC LIMIT 1",
            key,
        )
        return next(
            (KeptCodebook(row[0], Codebook.model_validate_json(row[1])) for row in rows), None
        )

    def keep_codebook(self, kept: KeptCodebook) -> None:
        self._database.rows(
            "INSERT OR REPLACE INTO coding_codebooks "
            "SELECT ?, ?, ?, coalesce(max(given), 0) + 1 FROM coding_codebooks",
            *(codebook_key(kept.codebook), kept.label, kept.codebook.model_dump_json()),
        )

    def coders(self) -> list[str]:
        return [name for (name,) in self._database.rows("SELECT DISTINCT coder FROM human_codes")]

    def codes(self, seed: int, coder: str | None = None) -> list[Code]:
        """In the order given."""
        rows = self._database.rows(
            "SELECT item, coder, category, wording, level, codebook, sheet FROM human_codes "
            "WHERE seed = ? AND coder = coalesce(?, coder) ORDER BY number",
            seed,
            coder,
        )
        return [Code(*row) for row in rows]

    def tuning_codes(self, category: Category) -> dict[Segment, list[int]]:
        """Levels on tuning segments, under any wording with this definition and scale."""
        rows = self._database.rows(
            "SELECT segment, coder, level, codebook FROM human_codes AS code JOIN coding_items "
            "AS drawn ON (drawn.seed, drawn.number) = (code.seed, code.item) "
            "WHERE part = 'tuning' AND category = ? ORDER BY code.number",
            category.id,
        )
        kept = {key: self.codebook(key) for key in {row[3] for row in rows}}
        alike = {
            key
            for key, each in kept.items()
            if each and category.measures_as(each.codebook.category(category.id))
        }
        latest = {(segment, coder): level for segment, coder, level, key in rows if key in alike}
        codes: dict[Segment, list[int]] = {}
        for (segment, _), level in latest.items():
            if level is not None:
                codes.setdefault(_SEGMENT.validate_json(segment), []).append(level)
        return codes

    def put(self, seed: int, codes: Sequence[Code]) -> None:
        for code in codes:
            self._database.rows(
                "INSERT OR REPLACE INTO human_codes "
                "(seed, item, coder, category, wording, level, codebook, sheet) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                seed,
                *astuple(code),
            )

    def remove(self, seed: int, code: Code) -> None:
        self._database.rows(
            "DELETE FROM human_codes "
            "WHERE seed = ? AND item = ? AND coder = ? AND category = ? AND wording = ?",
            *(seed, code.item, code.coder, code.category, code.wording),
        )
