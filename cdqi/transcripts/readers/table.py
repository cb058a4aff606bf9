"""Tables with one turn in each row: delimited text, workbooks and lists of JSON objects."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from cdqi.errors import InputError
from cdqi.text import Columns, Grid, MissingColumns, Row, find_header, heading_key, with_own_names
from cdqi.transcripts.documents import Document
from cdqi.transcripts.draft import Draft, Speaker
from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import tidy, tidy_paragraphs
from cdqi.transcripts.readers import table_sources
from cdqi.transcripts.readers.table_dates import settle_dates
from cdqi.transcripts.stage_notes import without_notes

LAYOUT = load_layout("table")
NO_COLUMN = "none"  # as a heading that the user gives
MAX_IDENTICAL_ROWS = 3
MAX_DETAIL_CHARACTERS = 300
OF_THE_TURN = ("speaker", "text", "role", "party", "chair", "discussion")
OF_THE_DISCUSSION = ("date", "committee", "title", "term")
OF_THE_SPEAKER = ("majority", "state", "gender")

Named = Mapping[str, str]
"""The headings that the user gave, by the column that each stands for."""


def recognises(document: Document, named: Named) -> bool:
    if document.json_values:
        return bool(document.text) and bool(table_sources.json_grids(document, _required(named)))
    return not document.styled_lines and find_header(document.opening, _required(named)) is not None


def resembles(document: Document) -> bool:
    if not document.text:
        return True
    return (
        not document.styled_lines and LAYOUT["header"].match(document.opening.lstrip()) is not None
    )


def read(document: Document, named: Named) -> list[Draft]:
    try:
        grids = table_sources.grids(document, _required(named))
    except MissingColumns as error:
        raise InputError(
            f"{error} Or name the columns that it has: --column speaker=NAME --column text=NAME."
        ) from error
    drafts = []
    for title, grid in grids.items():
        for draft in _read_grid(grid, named):
            draft.discussion = draft.discussion or (title if len(grids) > 1 else "")
            drafts.append((title, draft))
    taken = Counter(draft.discussion for _, draft in drafts)
    for title, draft in drafts:
        if taken[draft.discussion] > 1:
            draft.discussion = f"{title}:{draft.discussion}"
    return [draft for _, draft in drafts]


def _required(named: Named) -> Columns:
    return dict(
        (named[column], []) if column in named else (column, synonyms)
        for column, synonyms in LAYOUT.columns["required"].items()
    )


def _positions(grid: Grid, named: Named) -> dict[str, int]:
    """Every column: under the name that the user or the layout gives it, or else under its own."""
    usual = with_own_names(LAYOUT.columns["required"] | LAYOUT.columns["optional"])
    chosen = {
        column: [heading]
        for column, heading in named.items()
        if heading != NO_COLUMN or column in LAYOUT.columns["required"]
    }
    positions = grid.positions(chosen | {k: x for k, x in usual.items() if k not in named})
    for column in chosen.keys() - positions.keys():
        raise InputError(
            f"{grid.name} has no column '{named[column]}' to use as '{column}'. "
            f"Its columns are: {', '.join(tidy(x)[:40] for x in grid.headings[:30])}."
        )
    for at, heading in enumerate(grid.headings):
        name = re.sub(r"[\W_]+", "_", tidy(heading).casefold()).strip("_")
        if name and at not in positions.values() and name not in OF_THE_TURN:
            positions.setdefault(name, at)
    return positions


def _read_grid(grid: Grid, named: Named) -> Iterator[Draft]:
    rows = [row for row in grid.rows(_positions(grid, named)) if row["text"]]
    if not rows:
        raise InputError(f"{grid.name} has no text below its header. Add a row for each turn.")
    if len(rows) > MAX_IDENTICAL_ROWS and all(row["text"] == rows[0]["text"] for row in rows):
        raise InputError(
            f"Every row of {grid.name} has the same text, so it is not a transcript. "
            "Give the column that holds the speech the heading 'text'."
        )
    warnings = list(settle_dates(rows))
    discussions = _by_discussion(grid.name, rows)
    dates = [date for date, _ in groupby(row.get("date") for row in rows)]
    if "" in discussions and "discussion" not in named and len(set(dates) - {""}) > 1:
        if all(dates) and len(set(dates)) == len(dates) <= len(rows) / 2:
            discussions = {x: list(day) for x, day in groupby(rows, lambda row: row["date"])}
            warnings.append(
                "The table has no discussion column, so each date is one discussion. If that is "
                "wrong, name the column with --column discussion=NAME (or =none for one)."
            )
        else:
            warnings.append(
                f"The rows have {len(set(dates) - {''})} different dates but were read as one "
                "discussion. If they are several, add a 'discussion' column."
            )

    others = [column for column in rows[0].cells if column not in OF_THE_TURN]
    shared = [
        column
        for column in others
        if column not in OF_THE_SPEAKER
        and all(_is_constant(column, x) for x in discussions.values())
    ]
    for name, part in discussions.items():
        own = [
            x for x in others if x in shared or (x in OF_THE_DISCUSSION and _is_constant(x, part))
        ]
        draft = _read_discussion(part, [column for column in others if column not in own])
        draft.discussion = name
        draft.metadata = {
            column: value
            for column in own
            if (value := next(filter(None, (_value(row[column]) for row in part)), ""))
        }
        draft.warnings += warnings
        yield draft


def _by_discussion(name: str, rows: list[Row]) -> dict[str, list[Row]]:
    discussions: dict[str, list[Row]] = {}
    for row in rows:
        discussions.setdefault(tidy(row.get("discussion")), []).append(row)
    if "" in discussions and len(discussions) > 1:
        raise InputError(
            f"{name}, line {discussions[''][0].line}: the row names no discussion, though others "
            "do. Fill in the discussion column on every row."
        )
    return discussions


def _is_constant(column: str, rows: list[Row]) -> bool:
    """Whether the column describes the discussion. A remark on a few rows does not."""
    values = {_value(cell) for cell in {row[column] for row in rows}}
    return len(values - {""} if column in OF_THE_DISCUSSION else values) <= 1


def _read_discussion(rows: list[Row], details: list[str]) -> Draft:
    draft = Draft()
    unnamed = []
    spellings: dict[str, str] = {}
    for row in rows:
        name = tidy(row["speaker"]).removesuffix(":").rstrip()
        text = without_notes(tidy_paragraphs(row["text"]), draft)
        if not text or LAYOUT["note"].match(text):
            draft.skip(text)
        elif not LAYOUT["no_speaker"].match(name):
            name = spellings.setdefault(name.casefold(), name)
            draft.start_turn(_speaker(name, row, details), text)
        else:
            unnamed.append(row.line)
            draft.add(text)
    if unnamed:
        draft.warnings.append(
            f"Rows without a speaker ({len(unnamed)}, the first on line {unnamed[0]}) were joined "
            "to the turn above, or left out where there is none. Fill in the speaker if that is "
            "wrong."
        )
    return draft


def _speaker(name: str, row: Row, columns: list[str]) -> Speaker:
    details = {column: value for column in columns if (value := _value(row[column]))}
    if side := details.get("majority"):
        details["majority"] = LAYOUT.classify("sides", heading_key(side)) or side
    role = unicodedata.normalize("NFKC", _value(row.get("role"))).lower().rstrip(".")
    if LAYOUT["yes"].match(row.get("chair")):
        role = "chair"
    return Speaker(name, role or None, _value(row.get("party")) or None, details)


def _value(cell: str) -> str:
    return _short_value(cell) if len(cell) <= MAX_DETAIL_CHARACTERS else ""


@lru_cache(maxsize=4096)
def _short_value(cell: str) -> str:
    value = tidy(cell)
    return "" if LAYOUT["missing"].match(value) else value
