"""Reading a user's table of speakers or of discussions, with whatever columns it has."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path

from cdqi.errors import InputError
from cdqi.store.lookup_tables import TableKind
from cdqi.text import Columns, Grid, heading_key, read_grid
from cdqi.tools.participation import FIGURES, is_chair
from cdqi.transcripts.dates import iso_date
from cdqi.transcripts.documents import tidy

_TRANSCRIPT = ("transcript id", "discussion", "discussion id", "file", "file name", "source")
_KEYS: dict[TableKind, Columns] = {
    "speakers": {"speaker": ("speaker name", "full name", "name", "member", "שם", "דובר")},
    "metadata": {"transcript": (*_TRANSCRIPT, "id")},
}
_KNOWN: dict[TableKind, Columns] = {
    "speakers": {
        "aliases": ("alias", "label", "labels"),
        "transcript": _TRANSCRIPT[:-1],
        "from": ("start", "start date", "from date", "valid from", "since"),
        "to": ("end", "end date", "to date", "valid to", "until"),
        "party": ("faction", "speaker party", "סיעה", "מפלגה"),
        "role": ("speaker role", "תפקיד"),
        "majority": ("majority status", "in majority", "coalition", "party status"),
        "gender": ("sex",),
    },
    "metadata": {"date": ("תאריך",), "committee": ("ועדה",), "term": ("congress", "knesset")},
}
_SIDES = {
    "majority": ("majority", "yes", "y", "true", "1", "coalition", "government", "קואליציה"),
    "minority": ("minority", "no", "n", "false", "0", "opposition", "אופוזיציה"),
}
_MISSING = {"", "-", "n/a", "nan", "null", "#n/a"}
_OPEN_ENDED = {"present", "current", "now"}


def read_lookup_table(path: Path, kind: TableKind) -> list[dict[str, str]]:
    """Rows without their empty cells, and with dates, roles and majority status in one form."""
    grid, [key] = read_grid(path, _KEYS[kind]), _KEYS[kind]
    columns = {**_KEYS[kind], **_KNOWN[kind], **_other_columns(grid, kind)}
    rows = []
    for row in grid.named_rows(columns):
        cells = {column: tidy(cell) for column, cell in row.cells.items()}
        cells = {c: cell for c, cell in cells.items() if not _is_missing(c, cell)}
        try:
            if cells and key not in cells:
                raise ValueError(f"the row names no {key}. Fill it in, or delete the row")
            rows.append(_cleaned(cells))
        except ValueError as error:
            raise InputError(f"{path.name}, line {row.line}: {error}.") from error
    if not any(row.keys() - {key} for row in rows):
        raise InputError(
            f"{path.name} says nothing of any {key}. Give it a row for each, with columns such "
            f"as {'party and role' if kind == 'speakers' else 'committee and term'}."
        )
    # "Green" and "green" are one party, and must not become two groups.
    first: dict[tuple[str, str], str] = {}
    return [
        {column: first.setdefault((column, cell.casefold()), cell) for column, cell in row.items()}
        | {key: row[key]}
        for row in rows
        if row
    ]


def _other_columns(grid: Grid, kind: TableKind) -> Columns:
    names = [re.sub(r"[\W_]+", "_", heading.casefold()).strip("_") for heading in grid.headings]
    if kind == "metadata" and (taken := {"language", *FIGURES}.intersection(names)):
        raise InputError(f"cdqi works out '{min(taken)}' itself. Rename it in {grid.name}.")
    # A column without a heading is the row number that R and pandas write.
    ignored = {"", "unnamed0", *map(heading_key, (*_KEYS[kind], *_KNOWN[kind]))}
    return {name: () for name in names if heading_key(name) not in ignored}


def _is_missing(column: str, cell: str) -> bool:
    # R writes NA for a missing value, while Na is a surname.
    open_ended = column == "to" and cell.casefold() in _OPEN_ENDED
    return cell == "NA" or cell.casefold() in _MISSING or open_ended


def _cleaned(cells: Mapping[str, str]) -> dict[str, str]:
    row = {column: _CLEANERS.get(column, _number)(cell) for column, cell in cells.items()}
    if "to" in row and row.get("from", "")[: len(row["to"])] > row["to"]:
        raise ValueError("the period ends before it starts. Correct its dates")
    return row


def _number(cell: str) -> str:
    """pandas writes 24 as 24.0 in a column that has an empty cell."""
    return cell.removesuffix(".0") if re.fullmatch(r"\d+\.0", cell) else cell


def _date(cell: str) -> str:
    if re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2]))?", _number(cell)):
        return _number(cell)
    try:
        return date.fromisoformat(iso_date(cell, day_first="." in cell)).isoformat()
    except ValueError:
        raise ValueError(
            f"{cell!r} is no date, or its day and month could be confused. Write it as YYYY-MM-DD"
        ) from None


def _side(cell: str) -> str:
    for side, spellings in _SIDES.items():
        if _number(cell).casefold() in spellings:
            return side
    raise ValueError(f"{cell!r} is no majority status. Write majority or minority, or nothing")


def _role(cell: str) -> str:
    return "chair" if is_chair(cell.lower()) else cell.lower()


_CLEANERS: dict[str, Callable[[str], str]] = {
    "from": _date,
    "to": _date,
    "date": _date,
    "majority": _side,
    "role": _role,
}
