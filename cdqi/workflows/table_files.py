"""Reading a user's table of speakers or of discussions, with whatever columns it has."""

import csv
import re
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path

from cdqi.errors import InputError
from cdqi.store.lookup_tables import TableKind
from cdqi.text import Columns, find_header, heading_key, parse_table, read_bytes, read_text
from cdqi.tools.participation import FIGURES, is_chair
from cdqi.transcripts.dates import iso_date
from cdqi.transcripts.documents import tidy
from cdqi.workflows.coding_files import workbook_as_csv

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
    is_workbook = read_bytes(path).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    text = workbook_as_csv(path, kind) if is_workbook else read_text(path)
    [key] = _KEYS[kind]
    optional = {**_KNOWN[kind], **_other_columns(text, path.name, kind)}
    rows = []
    for row in parse_table(text, path.name, _KEYS[kind], optional):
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
    return list(filter(None, rows))


def _other_columns(text: str, name: str, kind: TableKind) -> Columns:
    if not (header := find_header(text, _KEYS[kind])):
        return {}
    line = text.split("\n", header.line)[header.line - 1]
    headings = next(csv.reader([line], delimiter=header.delimiter, skipinitialspace=True))
    columns = {re.sub(r"[\W_]+", "_", each.casefold()).strip("_"): () for each in headings}
    # An unnamed first column is the row number that R and pandas write.
    columns = {column: () for column in columns if column and not column.startswith("unnamed_")}
    if kind == "metadata" and (taken := columns.keys() & {"language", *FIGURES}):
        raise InputError(f"cdqi works out '{min(taken)}' itself. Rename that column in {name}.")
    known = set(map(heading_key, (*_KEYS[kind], *_KNOWN[kind])))
    return {column: () for column in columns if heading_key(column) not in known}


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
