"""The tables in a delimited file, a workbook or JSON, by the name of each."""

from collections.abc import Iterator, Sequence
from typing import Any

from cdqi.errors import InputError
from cdqi.spreadsheets import cell_text
from cdqi.text import Columns, Grid, MissingColumns, delimited_grid, has_columns, sheet_grids
from cdqi.transcripts.documents import Document

MAX_KEYS = 200


def grids(document: Document, required: Columns) -> dict[str, Grid]:
    if document.sheets:
        return sheet_grids(document.sheets, document.name, required)
    if not document.json_values:
        return {"": delimited_grid(document.text, document.name, required)}
    if found := json_grids(document, required):
        return found
    raise MissingColumns(
        f"{document.name} has no list of objects with the keys {' and '.join(required)}. "
        "Give each turn such an object."
    )


def json_grids(document: Document, required: Columns) -> dict[str, Grid]:
    """Each list of objects with the required keys. Its rows inherit from the object around it."""
    found: list[Grid] = []
    waiting: list[tuple[Sequence[Any], dict[str, str]]] = [(document.json_values, {})]
    while waiting:
        values, inherited = waiting.pop()
        objects = [value for value in values if isinstance(value, dict)]
        rows = [dict(_cells(value)) for value in objects]
        keys = list({key: None for row in rows for key in row})
        inner = [
            (nested, inherited | row)
            for value, row in zip(objects, rows, strict=True)
            for nested in _lists(value)
        ]
        # A whole recording's object often has a name and a text too, beside its list of turns.
        holds_turns = any(has_columns(list(dict(_cells(x[0]))), required) for x, _ in inner)
        if has_columns(keys, required) and not holds_turns:
            found.append(_grid(document.name, keys, rows, inherited))
        else:
            waiting += reversed(inner)
            waiting += [(x, inherited) for x in reversed(values) if isinstance(x, list)]
    return {str(number): grid for number, grid in enumerate(found, 1)}


def _grid(
    name: str, keys: list[str], rows: list[dict[str, str]], inherited: dict[str, str]
) -> Grid:
    if len(keys) > MAX_KEYS:
        raise InputError(
            f"The turns in {name} have {len(keys):,} different keys; the limit is {MAX_KEYS}. "
            "Keep only the keys that you need."
        )
    own = set(map(str.casefold, keys))
    shared = [(key, x) for key, x in inherited.items() if key.casefold() not in own][:MAX_KEYS]
    # What the object around the turns calls its name or id is the discussion's.
    headings = [f"discussion {x}" if x in ("id", "name") else x for x, _ in shared]
    tail = [value for _, value in shared]
    records = [(n, [row.get(key, "") for key in keys] + tail) for n, row in enumerate(rows, 1)]
    return Grid(name, keys + headings, records)


def _cells(value: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """`{"speaker": {"name": …}}` gives the column `speaker name`."""
    for key, item in value.items():
        if isinstance(item, dict):
            plain = ((inner, x) for inner, x in item.items() if not isinstance(x, dict | list))
            prefix = "" if key in ("meta", "metadata") else f"{key} "
            yield from ((prefix + inner, cell_text(x)) for inner, x in plain)
        elif not isinstance(item, list):
            yield key, cell_text(item)
        elif item and all(isinstance(paragraph, str) for paragraph in item):
            yield key, "\n".join(item)


def _lists(value: dict[str, Any]) -> Iterator[list[Any]]:
    """The lists of objects that the object holds, at any depth of objects."""
    waiting = [value]
    while waiting:
        for key, item in waiting.pop().items():
            if isinstance(item, dict):
                waiting.append(item)
            # Speech recognisers list every word with its speaker, beside the turns.
            elif isinstance(item, list) and item and isinstance(item[0], dict) and key != "words":
                yield item
