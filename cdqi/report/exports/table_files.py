"""Tables as CSV, Parquet and xlsx files, written together a few rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import batched
from pathlib import Path
from typing import Any

from cdqi.report.exports.tables import Table
from cdqi.wording import counted
from cdqi.workflows.coding_files import CSV_ENCODING, Cell, is_plain_text, keep_as_text, write_csv

SHEET_ROWS = 1_048_575  # below the headings
CELL_UNITS = 32_767  # in UTF-16
CUT_MARK = " [cut: see the CSV or Parquet file]"
_ROWS_AT_ONCE = 5_000

Rows = Sequence[Sequence[Cell]]
Sink = Callable[[Rows], None]


def write_tables(
    tables: Sequence[Table], folder: Path, formats: Sequence[str], workbook: Path
) -> list[str]:
    """Returns notes on what a workbook could not hold as it is."""
    book = _Workbook() if "xlsx" in formats else None
    for table in tables:
        with ExitStack() as files:
            sinks = [book.sheets(table)] if book else []
            for suffix, opened in (("csv", _csv), ("parquet", _parquet)):
                if suffix in formats:
                    sinks.append(
                        files.enter_context(opened(table, folder / f"{table.name}.{suffix}"))
                    )
            for rows in batched(table.cells(), _ROWS_AT_ONCE, strict=False):
                for sink in sinks:
                    sink(rows)
    return book.save(workbook) if book else []


@contextmanager
def _csv(table: Table, path: Path) -> Iterator[Sink]:
    with path.open("x", encoding=CSV_ENCODING, newline="") as file:
        write_csv(file, [table.headings])
        yield lambda rows: write_csv(file, rows)


@contextmanager
def _parquet(table: Table, path: Path) -> Iterator[Sink]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {"text": pa.string(), "integer": pa.int32(), "number": pa.float64()}
    schema = pa.schema(
        pa.field(heading, types[column.kind], metadata={"description": column.meaning})
        for heading, column in zip(table.headings, table.columns, strict=True)
    )
    with ParquetWriter(path, schema) as writer:
        yield lambda rows: writer.write_batch(
            pa.record_batch(list(zip(*rows, strict=True)), schema=schema)
        )


class _Workbook:
    def __init__(self) -> None:
        from openpyxl import Workbook

        self._book = Workbook(write_only=True)
        self._continued: dict[str, str] = {}
        self._cut = 0

    def sheets(self, table: Table) -> Sink:
        """A table that outgrows its sheet goes on in the next."""
        sheet, written = self._sheet(table.name, table), 0

        def write(rows: Rows) -> None:
            nonlocal sheet, written
            for row in rows:
                if written and not written % SHEET_ROWS:
                    sheet = self._sheet(f"{table.name}_{written // SHEET_ROWS + 1}", table)
                    self._continued[table.name] = sheet.title
                sheet.append([self._text(sheet, c) if isinstance(c, str) else c for c in row])
                written += 1

        return write

    def save(self, path: Path) -> list[str]:
        self._book.save(path)
        notes = [
            f"In the workbook, {name} is too long for one sheet and goes on up to {last}."
            for name, last in self._continued.items()
        ]
        if self._cut:
            notes.append(
                f"In the workbook, text is cut at Excel's limit in {counted(self._cut, 'cell')}. "
                "CSV and Parquet have all of it."
            )
        return notes

    def _sheet(self, title: str, table: Table) -> Any:
        sheet = self._book.create_sheet(title)
        sheet.freeze_panes = "A2"
        sheet.append(table.headings)
        return sheet

    def _text(self, sheet: Any, text: str) -> object:
        if 2 * len(text) > CELL_UNITS and len(units := text.encode("utf-16-le")) > 2 * CELL_UNITS:
            kept = units[: 2 * (CELL_UNITS - len(CUT_MARK))]
            text = kept.decode("utf-16-le", "ignore") + CUT_MARK
            self._cut += 1
        if is_plain_text(text):
            return text
        from openpyxl.cell import WriteOnlyCell

        return keep_as_text(WriteOnlyCell(sheet, text))
