"""The sizes of some prompts beside the tokens that a server counted in them."""

from typing import NamedTuple

from cdqi.store.database import Database

_KEPT = 400  # the latest of each model


class TokenSample(NamedTuple):
    ascii_bytes: int
    other_bytes: int
    tokens: int


class TokenSamples:
    def __init__(self, database: Database, model: str) -> None:
        self._database, self._model = database, model

    def latest(self) -> list[TokenSample]:
        rows = self._database.rows(
            "SELECT ascii_bytes, other_bytes, tokens FROM token_samples WHERE model = ? "
            "ORDER BY number DESC LIMIT ?",
            self._model,
            _KEPT,
        )
        return [TokenSample(*row) for row in rows]

    def add(self, sample: TokenSample) -> None:
        with self._database.transaction() as connection:
            query = "INSERT INTO token_samples VALUES (NULL, ?, ?, ?, ?)"
            connection.execute(query, (self._model, *sample))
