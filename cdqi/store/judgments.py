"""Every answer that a model has given in this study, under the key of its question."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cdqi.store.database import Database

_USAGE = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


@dataclass(frozen=True)
class Spending:
    model: str
    step: str
    judgments: int
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    dollars: float | None  # None when the price of any of them is unknown
    reported_models: tuple[str, ...]


class Judgments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def answered(self, keys: Sequence[str]) -> dict[str, tuple[dict[str, Any], str | None]]:
        """The answer and the reported model id of each key that has an answer."""
        rows = self._database.rows(
            "SELECT key, answer, reported_model FROM judgments "
            "WHERE answer IS NOT NULL AND key IN (SELECT value FROM json_each(?))",
            json.dumps(keys),
        )
        return {key: (json.loads(answer), reported) for key, answer, reported in rows}

    def failures(self, keys: Sequence[str]) -> dict[str, str]:
        """The cause, for each key whose last attempt failed."""
        rows = self._database.rows(
            "SELECT key, failure FROM judgments "
            "WHERE failure IS NOT NULL AND key IN (SELECT value FROM json_each(?))",
            json.dumps(keys),
        )
        return dict(rows)

    def spending(self) -> list[Spending]:
        """By model and step, over the study's whole life."""
        rows = self._database.rows(
            f"SELECT model, purpose, count(*), {', '.join(f'sum({name})' for name in _USAGE)}, "
            "CASE WHEN count(cost) = count(*) THEN total(cost) END, "
            "json_group_array(DISTINCT reported_model) FROM judgments GROUP BY 1, 2 ORDER BY 1, 2"
        )
        return [
            Spending(*row[:-1], tuple(sorted(filter(None, json.loads(row[-1])))))  # type: ignore[call-arg]
            for row in rows
        ]

    def spent(self) -> tuple[float, bool]:
        """Dollars spent in this study, and whether some requests had no known price."""
        [(cost, unpriced)] = self._database.rows(
            "SELECT total(cost), count(*) > count(cost) FROM judgments"
        )
        return cost, bool(unpriced)

    def save(self, key: str, model: str, purpose: str, reply: Mapping[str, Any]) -> None:
        """Commit one reply. It replaces a failure, whose usage it carries on, never an answer."""
        answer = None if reply["answer"] is None else json.dumps(reply["answer"])
        usage = [reply["usage"][name] for name in _USAGE]
        summed = ", ".join(f"{name} = {name} + excluded.{name}" for name in (*_USAGE, "cost"))
        with self._database.transaction() as connection:
            connection.execute(
                f"INSERT INTO judgments (key, model, purpose, answer, failure, reported_model, "
                f"{', '.join(_USAGE)}, cost) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                f"ON CONFLICT DO UPDATE SET answer = excluded.answer, failure = excluded.failure, "
                f"reported_model = excluded.reported_model, {summed} WHERE answer IS NULL",
                (
                    key,
                    model,
                    purpose,
                    answer,
                    reply["failure"],
                    reply["reported_model"],
                    *usage,
                    reply["cost"],
                ),
            )
