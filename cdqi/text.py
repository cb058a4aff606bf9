"""Reading and counting text, for every kind of file."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from cdqi.errors import InputError
from cdqi.spreadsheets import ZIP_SIGNATURE, Record, read_sheets

MAX_FILE_BYTES = 100_000_000
HEADER_SEARCH_ROWS = 30
HEADER_SEARCH_CHARACTERS = 200_000
DELIMITERS = ",;\t|"

Columns = Mapping[str, Sequence[str]]
"""Each canonical column name, with the other headings that mean it, best first."""

_HAN_AND_KANA = "\u3041-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_THAI_LAO_BURMESE_KHMER = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = _HAN_AND_KANA + _THAI_LAO_BURMESE_KHMER
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_OPENING_MARKS = "「『（《〈【"
# Vowel and tone signs, which belong to the letter before them.
_SIGNS = "\u0e30-\u0e3a\u0e45\u0e47-\u0e4e\u0eb0-\u0ebc\u0ec8-\u0ece\u102b-\u103e\u17b6-\u17d3"
# Scripts without spaces are counted by the length of a typical word, in characters.
WORD = re.compile(
    rf"[{_OPENING_MARKS}]{{0,3}}"
    rf"(?:[{_HAN_AND_KANA}]{{1,2}}|[{_THAI_LAO_BURMESE_KHMER}]{{1,5}}[{_SIGNS}]*)"
    rf"[^\w\s{_UNSPACED}{_OPENING_MARKS}]*"
    rf"|[^\s{_UNSPACED}]+"
)
_STRAY_QUOTE = re.compile(r'(?m)(?:^|\t)"(?!(?:[^"\t\n]|"")*+"(?:\t|$))')


class MissingColumns(InputError):
    """A table has no header that names all of the required columns."""


def is_unspaced(text: str) -> bool:
    """Whether the text holds any script that is written without spaces between words."""
    return not text.isascii() and _HAS_UNSPACED.search(text) is not None


def count_words(text: str) -> int:
    return len(WORD.findall(text) if is_unspaced(text) else text.split())


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(
                f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. "
                "Split it into smaller files."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path} cannot be read ({error.strerror}). Check the path and its permissions."
        ) from error


def read_text(path: Path) -> str:
    """The file's text, in whatever encoding it was saved, with plain newlines and no BOM."""
    return decode(read_bytes(path), path.name)


def decode(data: bytes, name: str) -> str:
    import chardet

    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=MAX_FILE_BYTES,
        prefer_superset=True,
    )["encoding"]
    refusal = InputError(f"{name} is not a text file. Save it as UTF-8 text and try again.")
    if encoding is None:
        raise refusal
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise refusal from error
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """The text without a Markdown code fence around all of it. Its lines keep their numbers."""
    fenced = text.startswith("```") and re.fullmatch(r"(?s)```\w*(\n.*\n)```", text.rstrip())
    return fenced[1] if fenced else text


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where the row starts in the file, from 1
    cells: dict[str, str]  # stripped; an optional column that the file lacks has no key

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def get(self, column: str, default: str = "") -> str:
        return self.cells.get(column, default)


@dataclass(frozen=True, slots=True)
class Grid:
    """A table from any container: its header row and the rows below."""

    name: str  # for messages
    headings: Sequence[str]
    records: Sequence[Record]

    def rows(self, positions: Mapping[str, int]) -> list[Row]:
        """The given columns of each row. Empty rows and repeats of the header are skipped."""
        keys = [heading_key(heading) for heading in self.headings]
        first = min(positions.values())
        header_initial = self.headings[first].strip()[:1].casefold()
        rows = []
        for line, cells in self.records:
            if not any(cells):
                continue
            cells = cells + [""] * (len(keys) - len(cells))
            if cells[first][:1].casefold() == header_initial and all(
                heading_key(cells[i][:200]) == keys[i] for i in positions.values()
            ):
                continue
            rows.append(Row(line, {column: cells[i] for column, i in positions.items()}))
        return rows

    def named_rows(self, columns: Columns) -> list[Row]:
        return self.rows(self.positions(with_own_names(columns)))

    def positions(self, names: Columns) -> dict[str, int]:
        """Where each column is, going by exactly these names for it."""
        keys = [heading_key(heading) for heading in self.headings]
        positions = _positions(keys, names)
        for column, position in positions.items():
            if keys.count(keys[position]) > 1:
                raise InputError(f"{self.name} has two '{column}' columns. Remove or rename one.")
        return positions


@dataclass(frozen=True, slots=True)
class Header:
    delimiter: str
    line: int
    headings: tuple[str, ...]


def read_table(path: Path, required: Columns, optional: Columns | None = None) -> list[Row]:
    """The rows of a delimited file or a workbook, keyed by canonical column name.

    Title rows, empty rows and repeats of the header are skipped.
    """
    return read_grid(path, required).named_rows({**required, **(optional or {})})


def read_grid(path: Path, required: Columns) -> Grid:
    """The one table with the required columns in a delimited file or a workbook."""
    data = read_bytes(path)
    if not data.startswith(ZIP_SIGNATURE):
        return delimited_grid(unfenced(decode(data, path.name)), path.name, required)
    grid, *others = sheet_grids(read_sheets(data, path.name), path.name, required).values()
    if others:
        raise InputError(f"{path.name} has such a table on several sheets. Put them on one.")
    return grid


def parse_table(
    text: str, name: str, required: Columns, optional: Columns | None = None
) -> list[Row]:
    grid = delimited_grid(unfenced(text), name, required)
    return grid.named_rows({**required, **(optional or {})})


def delimited_grid(text: str, name: str, required: Columns) -> Grid:
    header = find_header(text, required)
    if header is None:
        raise _missing_header([x.headings for x in _header_candidates(text)], name, required)
    return Grid(name, header.headings, _records(text, header, name))


def sheet_grids(
    sheets: Mapping[str, Sequence[Record]], name: str, required: Columns
) -> dict[str, Grid]:
    """The sheets that have the required columns, by title. There is at least one."""
    grids, candidates = {}, []
    for title, records in sheets.items():
        for at, (_, cells) in enumerate(records[:HEADER_SEARCH_ROWS]):
            candidates.append(cells)
            if has_columns(cells, required):
                place = f"{name} (sheet {title})" if len(sheets) > 1 else name
                grids[title] = Grid(place, cells, records[at + 1 :])
                break
    if not grids:
        raise _missing_header(candidates, name, required)
    return grids


def find_header(text: str, required: Columns) -> Header | None:
    """The first row that names every required column, under whichever delimiter shows it."""
    return next((x for x in _header_candidates(text) if has_columns(x.headings, required)), None)


def has_columns(headings: Sequence[str], required: Columns) -> bool:
    return len(headings) >= len(required) and len(_found(headings, required)) == len(required)


def with_own_names(columns: Columns) -> Columns:
    return {column: (column, *synonyms) for column, synonyms in columns.items()}


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """A heading without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


def _header_candidates(text: str) -> Iterator[Header]:
    numbered = enumerate(io.StringIO(text[:HEADER_SEARCH_CHARACTERS]), 1)
    lines = ((n, line) for n, line in numbered if re.search(r"\w", line))
    for number, line in islice(lines, HEADER_SEARCH_ROWS):
        for delimiter in DELIMITERS:
            if delimiter not in line and delimiter != DELIMITERS[0]:
                continue
            cells = next(csv.reader([line[:20_000]], delimiter=delimiter, skipinitialspace=True))
            yield Header(delimiter, number, tuple(cell.strip()[:200] for cell in cells))


def _found(headings: Sequence[str], columns: Columns) -> dict[str, int]:
    return _positions([heading_key(x[:200]) for x in headings], with_own_names(columns))


def _positions(keys: Sequence[str], names: Columns) -> dict[str, int]:
    positions: dict[str, int] = {}
    for column, spellings in names.items():
        for key in map(heading_key, spellings):
            if key in keys and keys.index(key) not in positions.values():
                positions[column] = keys.index(key)
                break
    return positions


def _records(text: str, header: Header, name: str) -> list[Record]:
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = list(islice(io.StringIO(text), header.line, None))
    width = len(header.headings)
    # Many programs write tab-separated text without quoting, whatever quotes the cells hold.
    is_unquoted = (
        header.delimiter == "\t"
        and all(line.count("\t") == width - 1 for line in lines if line.strip())
        and _STRAY_QUOTE.search(text)
    )
    reader = csv.reader(
        lines,
        delimiter=header.delimiter,
        quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    records = []
    line = header.line + 1
    try:
        for cells in reader:
            records.append((line, [cell.strip() for cell in cells]))
            if any(records[-1][1][width:]):
                raise InputError(
                    f"{name}, line {line}: the row has more cells than the header's {width}. "
                    f"Put double quotes around any cell that contains {header.delimiter!r}."
                )
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a cell opens with a double quote but does not end with one. "
            'Put quotes around the whole cell, and write any quote inside it twice ("").'
        ) from error
    return records


def _missing_header(
    candidates: Sequence[Sequence[str]], name: str, required: Columns
) -> InputError:
    needed = f"a header row that names the columns {', '.join(required)}"
    if not candidates:
        return InputError(f"{name} is empty. It needs {needed}, and rows below it.")
    found = max((_found(headings, required) for headings in candidates), key=len)
    missing = " or ".join(f"'{column}'" for column in required if column not in found)
    return MissingColumns(f"{name} has no {missing} column. Give it {needed}.")
