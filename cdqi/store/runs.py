"""Induction runs: which were started, how each ended, and the ratings behind its figures."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

from pydantic import BaseModel

from cdqi.codebooks.schema import Category, Certificate, Codebook
from cdqi.store.database import Database
from cdqi.tools.judgment import Judgment
from cdqi.tools.transfer import Transfer


class Trial(BaseModel):
    """One rewording that the critic proposed, and what became of it."""

    round: int
    category: str
    diagnosis: str
    new_text: tuple[str, ...] = ()  # the anchors and rules proposed
    outcome: str  # accepted, lost, refused or invalid; in a review, also rejected or undecided
    reason: str


class Outcome(BaseModel):
    codebook: Codebook  # with its certificate
    reasons: tuple[str, ...] = ()
    tuning_alphas: tuple[float | None, ...]  # the draft's, then after each round
    trials: tuple[Trial, ...]
    look: int | None  # its number in the study's ledger
    failures: dict[str, int] = {}  # by rater and cause
    transfer: dict[str, Transfer] = {}  # of a codebook from another setting, as it came
    suggested: tuple[Category, ...] = ()


@dataclass(frozen=True)
class Run:
    number: int
    name: str
    outcome: Outcome | None  # None until it has finished

    def gave(self, certificate: Certificate) -> bool:
        return self.outcome is not None and self.outcome.codebook.certificate == certificate


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        return [name for (name,) in self._database.rows("SELECT name FROM runs ORDER BY number")]

    def with_key(self, key: str) -> Run | None:
        return self._latest("key = ?", key)

    def finished(self, name: str | None = None) -> Run | None:
        return self._latest("outcome IS NOT NULL AND name = coalesce(?, name)", name)

    def start(self, key: str, name: str) -> Run:
        with self._database.transaction() as connection:
            cursor = connection.execute("INSERT INTO runs (key, name) VALUES (?, ?)", (key, name))
        return Run(cursor.lastrowid or 0, name, None)

    def finish(self, run: Run, outcome: Outcome, parts: Mapping[str, Sequence[Judgment]]) -> Run:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO run_ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (run.number, part, *astuple(judgment)[:9])
                    for part, judgments in parts.items()
                    for judgment in judgments
                ],
            )
            connection.execute(
                "UPDATE runs SET outcome = ? WHERE number = ?",
                (outcome.model_dump_json(), run.number),
            )
        return Run(run.number, run.name, outcome)

    def judgments(self, run: Run, part: str) -> list[Judgment]:
        rows = self._database.rows(
            "SELECT category, segment, transcript, words, rater, status, score, stated_score, "
            "judgment FROM run_ratings WHERE run = ? AND part = ? ORDER BY rowid",
            run.number,
            part,
        )
        return [Judgment(*row) for row in rows]

    def _latest(self, condition: str, value: str | None) -> Run | None:
        rows = self._database.rows(
            f"SELECT number, name, outcome FROM runs WHERE {condition} ORDER BY 1 DESC LIMIT 1",
            value,
        )
        if not rows:
            return None
        number, name, outcome = rows[0]
        return Run(number, name, Outcome.model_validate_json(outcome) if outcome else None)
