"""Tables as files that spreadsheet programs open, in which text stays text."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from cdqi.errors import InputError

if TYPE_CHECKING:
    from openpyxl.cell import Cell as SheetCell
    from openpyxl.worksheet.worksheet import Worksheet

Cell = str | int | float | None
Table = Sequence[Sequence[Cell]]

LINE_CHARACTERS = 90
VISIBLE_LINES = 24  # Excel's tallest row, of 409 points, shows 27
CELL_LINES = 170  # within Excel's 32,767 UTF-16 units a cell, at two a character
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
CSV_ENCODING = "utf-8-sig"  # with the byte-order mark by which Excel knows UTF-8


def spelled_out(text: str) -> str:
    """With the characters that XML or UTF-8 cannot hold written as escapes."""
    return _NOT_IN_XML.sub(lambda found: ascii(found[0])[1:-1], text)


def cells_of(text: str, lines: int) -> list[str]:
    """Text over as many cells as it needs, with control characters spelled out."""
    wrapped = []
    for paragraph in spelled_out(text).split("\n"):
        if paragraph:
            wrapped += textwrap.wrap(paragraph, LINE_CHARACTERS, drop_whitespace=False)
            wrapped[-1] += "\n"
    return ["".join(cell).strip() for cell in batched(wrapped, lines, strict=False)]


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    write_csv(text, rows)
    return text.getvalue().encode(CSV_ENCODING)


def write_csv(file: TextIO, rows: Iterable[Sequence[Cell]]) -> None:
    csv.writer(file).writerows(
        [f"'{cell}" if _looks_like_formula(cell) else cell for cell in row] for row in rows
    )


def fill(sheet: Worksheet, rows: Table) -> None:
    from openpyxl.styles import Alignment

    wrapped = Alignment(wrap_text=True, vertical="top")
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column, value)
            cell.alignment = wrapped
            if isinstance(value, str):
                keep_as_text(cell)


def keep_as_text(cell: SheetCell) -> SheetCell:
    cell.data_type = "s"
    cell.quotePrefix = _looks_like_formula(str(cell.value))  # still text once it is edited
    return cell


def is_plain_text(text: str) -> bool:
    """False if a workbook would take it for a formula or for an error such as #N/A."""
    return not text.startswith((*_FORMULA_STARTS, "#"))


def _looks_like_formula(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)


def check_suffix(path: Path, *allowed: str) -> str:
    if (suffix := path.suffix.lower()) not in allowed:
        raise InputError(f"{path.name} must be a file that ends in {' or '.join(allowed)}.")
    return suffix


def check_unused(*paths: Path) -> None:
    for path in paths:
        if path.exists():
            raise InputError(f"{path} exists, and may hold someone's work. Choose another name.")
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent}. Create it, or choose another.")


def write_new(files: Mapping[Path, bytes]) -> None:
    """All of them or none, and never over an existing file."""
    check_unused(*files)
    created = []
    try:
        for path, content in files.items():
            with path.open("xb") as file:
                created.append(path)
                file.write(content)
    except BaseException:
        for path in created:
            path.unlink()
        raise
