"""A corpus's scores as one table: units × categories × raters × repeats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from cdqi.codebooks.schema import Category
from cdqi.tools.ratings import Ratings

# A stored format: a status is kept as its position here, and a level as its rank from 0, or -1.
STATUSES = ("unasked", "scored", "not-applicable", "failed", "excluded")
CELL = np.dtype([("status", "u1"), ("rank", "<i2"), ("stated", "<i2"), ("expected", "<f4")])

Cells = NDArray[np.void]
Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Unit:
    """A segment or a speech, without its text."""

    transcript: str
    index: int
    first_turn: int  # zero-based
    last_turn: int  # inclusive
    words: int
    text_digest: str

    @property
    def id(self) -> str:
        return f"{self.transcript}#{self.index}"


def blank_cells(*shape: int) -> Cells:
    return np.full(shape, np.array((0, -1, -1, np.nan), dtype=CELL))


@dataclass(frozen=True)
class ScoreTable:
    units: tuple[Unit, ...]  # a transcript's units stand together, in order
    categories: tuple[Category, ...]
    raters: tuple[str, ...]
    cells: Cells

    @cached_property
    def levels(self) -> Floats:
        """NaN wherever there is no level."""
        ranks, levels = self.cells["rank"], np.empty(self.cells.shape)
        for at, category in enumerate(self.categories):
            levels[:, at] = np.array([*category.values, np.nan])[ranks[:, at]]
        return levels

    @property
    def transcripts(self) -> list[str]:
        return list(dict.fromkeys(unit.transcript for unit in self.units))

    @property
    def asked(self) -> list[int]:
        """The rows that were put to the raters, which in a sample are not all."""
        rows: list[int] = np.flatnonzero(~self.has_status("unasked").all((1, 2, 3))).tolist()
        return rows

    def has_status(self, status: str) -> NDArray[np.bool_]:
        return np.asarray(self.cells["status"] == STATUSES.index(status))

    def rows(self, positions: Sequence[int]) -> ScoreTable:
        units = tuple(self.units[at] for at in positions)
        return replace(self, units=units, cells=self.cells[list(positions)])

    def by_transcript(self) -> Iterator[tuple[str, ScoreTable]]:
        for id_, run in groupby(range(len(self.units)), lambda at: self.units[at].transcript):
            yield id_, self.rows(list(run))

    def ratings(self, repeat: int = 0) -> dict[str, Ratings]:
        """One run of each rater, as the agreement statistics read it."""
        declined = self.has_status("not-applicable")
        return {
            category.id: Ratings(
                scores=self.levels[:, at, :, repeat],
                not_applicable=declined[:, at, :, repeat],
                levels=tuple(map(float, category.values)),
                metric=category.measurement,
                raters=self.raters,
                units=tuple(unit.id for unit in self.units),
                clusters=tuple(unit.transcript for unit in self.units),
                words=np.array([unit.words for unit in self.units], dtype=float),
            )
            for at, category in enumerate(self.categories)
        }
