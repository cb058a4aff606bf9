"""The cells of an Excel workbook as text, and the limits on any zipped Office file."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from cdqi.errors import InputError

ZIP_SIGNATURE = b"PK\x03\x04"
MAX_UNZIPPED_BYTES = 200_000_000
MAX_SHEET_CELLS = 20_000_000

Record = tuple[int, list[str]]
"""A row's number, from 1, and its stripped cells."""

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')


@contextmanager
def unzipped(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    """The archive, if it is within the limit. Damage met while using it is refused too."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise InputError(
                    f"{name} unzips to more than the limit of {MAX_UNZIPPED_BYTES // 10**6} MB. "
                    "Remove its pictures or split it into smaller files."
                )
            yield archive
    except InputError:
        raise
    # lxml reports broken XML as a SyntaxError, and zipfile a password as a RuntimeError.
    except (
        zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, RuntimeError
    ) as error:  # fmt: skip
        raise InputError(
            f"{name} is a damaged Word file or workbook. Download it again, or open it and save "
            "it as .docx or .xlsx."
        ) from error


def read_sheets(data: bytes, name: str) -> dict[str, list[Record]]:
    """The rows that hold anything, for each visible sheet of an .xlsx file."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with unzipped(data, name) as archive:
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                _check_extent(archive.read(member), name)
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheets = {
                sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            }
            grids = {title: x.to_python(skip_empty_area=False) for title, x in sheets.items()}
        except CalamineError as error:
            raise ValueError from error
    return {
        title: [(n, cells) for n, row in enumerate(rows, 1) if any(cells := [*map(cell_text, row)])]
        for title, rows in grids.items()
    }


def cell_text(value: object) -> str:
    """A typed value as a CSV file would spell it."""
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).strip()


def _check_extent(sheet: bytes, name: str) -> None:
    """A sheet is loaded as a full rectangle, which one stray cell can make enormous."""
    cells = _FILLED_CELL.findall(sheet)
    letters = max({column for column, _ in cells}, key=lambda x: (len(x), x), default=b"")
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    rows = max((int(row) for _, row in cells), default=0)
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet of {name} reaches column {letters.decode()} and row {rows:,}, past the limit "
            f"of {MAX_SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
        )
