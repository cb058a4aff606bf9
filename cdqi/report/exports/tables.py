"""What an exported table is, with column names that R and Stata accept."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Literal

from cdqi.workflows.coding_files import Cell, spelled_out

LONGEST_NAME = 32  # Stata's limit

Kind = Literal["text", "integer", "number"]
Row = Mapping[str, Any]  # by column key; a key that is absent, None or NaN is a missing value

_GLOSSARY = tomllib.loads(Path(__file__).with_name("glossary.toml").read_text(encoding="utf-8"))
_RESERVED = re.compile(
    r"byte|double|float|if|in|int|long|str\d+|strl|using|with"  # in Stata
    r"|else|repeat|while|function|for|next|break"  # in R
)


@dataclass(frozen=True)
class Column:
    key: str
    kind: Kind
    meaning: str
    stem: str | None = None  # what its name is made from, if not the key


@dataclass(frozen=True)
class Table:
    name: str
    columns: Sequence[Column]
    rows: Iterable[Row]  # read once

    @property
    def headings(self) -> list[str]:
        """A user's field never takes the name of one of cdqi's own columns."""
        own = [each for each in self.columns if each.stem is None]
        ordered = [*own, *(each for each in self.columns if each.stem is not None)]
        legal = legal_names(each.stem or each.key for each in ordered)
        names = dict(zip((each.key for each in ordered), legal, strict=True))
        return [names[each.key] for each in self.columns]

    def cells(self) -> Iterator[list[Cell]]:
        keys = [each.key for each in self.columns]
        return ([_cell(row.get(key)) for key in keys] for row in self.rows)


def columns(keys: str) -> list[Column]:
    """Those that the glossary describes, named with spaces between."""
    return [Column(key, *_GLOSSARY["columns"][key]) for key in keys.split()]


def field_columns(fields: Iterable[str], whose: str) -> list[Column]:
    return [Column(field_key(f), "text", f"The {whose}'s field “{f}”", f) for f in fields]


def field_key(name: str) -> str:
    return f"field {name}"


def with_interval(name: str, interval: tuple[float, float] | None) -> dict[str, float]:
    return {f"{name}_low": interval[0], f"{name}_high": interval[1]} if interval else {}


def dictionary(tables: Sequence[Table]) -> Table:
    rows = [
        {"table": table.name, "row_is": _GLOSSARY["tables"][table.name], "column": heading}
        | {"type": column.kind, "meaning": column.meaning}
        for table in tables
        for heading, column in zip(table.headings, table.columns, strict=True)
    ]
    return Table("dictionary", columns("table row_is column type meaning"), rows)


def legal_names(wanted: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    for each in wanted:
        letters = unicodedata.normalize("NFKD", each.casefold()).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall(r"[a-z0-9]+", letters))
        if not stem[:1].isalpha() or _RESERVED.fullmatch(stem):
            stem = f"field_{stem}".rstrip("_")
        endings = ("" if number == 1 else f"_{number}" for number in count(1))
        tried = (stem[: LONGEST_NAME - len(ending)] + ending for ending in endings)
        names[next(name for name in tried if name not in names)] = None
    return list(names)


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return spelled_out(value) or None
    if isinstance(value, bool):
        return int(value)
    return None if value != value else value  # NaN
