"""Opening a file as lines of text, JSON values or sheets, whatever its container."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from cdqi.errors import InputError
from cdqi.spreadsheets import ZIP_SIGNATURE, Record, read_sheets, unzipped
from cdqi.text import decode, read_bytes, unfenced
from cdqi.transcripts.containers.json_values import read_json_values
from cdqi.transcripts.containers.pdf import read_pdf_lines
from cdqi.transcripts.containers.web_page import read_page_lines
from cdqi.transcripts.containers.word import read_word_lines
from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import Line, visible
from cdqi.transcripts.lines import tidy as tidy

PLAIN_FORMS = (
    "as a CSV file with 'speaker' and 'text' columns, "
    "or as text with 'Name: what was said' on each line"
)
OPENING_CHARACTERS = 30_000
OPENING_LINES = 400

_JSON = re.compile(r'(?:\s*(?:#|//).*\n){0,9}+\s*(?:\[\s*)*\{\s*["}]|\s*\[\s*(?:\[\s*\[|\]\s*\Z)')
_WEB_PAGE = re.compile(
    r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*){0,5}+"
    r"<(?:!doctype html|html|head|meta|body|div|p|table|h[1-6]|section|article|main)[\s>]"
)
_COMPRESSED = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_JSON_METADATA = {"date": "date", "committee": "committee", "title": "title", "knesset_num": "term"}


@dataclass(frozen=True)
class Document:
    name: str
    text: str = ""
    styled_lines: tuple[Line, ...] = ()  # from Word files, web pages and PDFs
    metadata: dict[str, str] = field(default_factory=dict)  # what the container itself states
    warnings: Sequence[str] = ()
    json_values: Sequence[Any] = ()
    sheets: Mapping[str, Sequence[Record]] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.text.strip() or any(self.json_values) or any(self.sheets.values()))

    @cached_property
    def opening(self) -> str:
        """Enough of the start to recognise a layout by."""
        return visible(self.text[:OPENING_CHARACTERS]).replace("\xa0", " ")

    @cached_property
    def opening_lines(self) -> list[Line]:
        return Document(self.name, self.opening).lines[:OPENING_LINES]

    @cached_property
    def lines(self) -> list[Line]:
        """The lines that hold text, with single spaces and no invisible marks."""
        if not self.styled_lines:
            return [Line(text) for text in map(tidy, self.text.split("\n")) if text]
        return [
            Line(text, line.underlined, line.centred, line.lead and tidy(line.lead), *line[4:])
            for line in self.styled_lines
            if (text := tidy(line.text))
        ]


def unsupported(name: str, kind: str) -> InputError:
    return InputError(
        f"{name} is {kind}, which cdqi does not read as a transcript. Save it {PLAIN_FORMS}."
    )


def open_document(path: Path) -> Document:
    data, name = read_bytes(path), path.name
    if data.startswith(ZIP_SIGNATURE):
        return _open_zip(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{name} is an old binary Office file (.doc or .xls), or has a password. Save it as "
            ".docx in Word or .xlsx in Excel, or run: soffice --headless --convert-to docx FILE"
        )
    if data.startswith(_COMPRESSED):
        raise InputError(f"{name} is compressed. Unpack it, and add what it holds.")
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return _of_lines(name, *read_pdf_lines(data, name))

    text = unfenced(decode(data, name))
    if _JSON.match(text[:OPENING_CHARACTERS]):
        return _open_json(read_json_values(text, name), name)
    if _WEB_PAGE.match(opening := text[:OPENING_CHARACTERS]):
        # These pages are plain text with a few tags, and their indents mark the turns.
        if "<pre" in opening.lower() and load_layout("govinfo")["signature"].search(opening):
            return Document(name, html.unescape(text))
        return _of_lines(name, read_page_lines(text))
    if kind := load_layout("unsupported").classify("formats", text[:2000]):
        raise unsupported(name, kind)
    return Document(name, text)


def _of_lines(name: str, lines: Iterable[Line], warnings: Sequence[str] = ()) -> Document:
    styled = tuple(lines)
    return Document(name, "\n".join(line.text for line in styled), styled, warnings=warnings)


def _open_zip(data: bytes, name: str) -> Document:
    with unzipped(data, name) as archive:
        folders = {member.partition("/")[0] for member in archive.namelist()}
        if "word" in folders:
            return _of_lines(name, read_word_lines(data))
    if "xl" in folders:
        return Document(name, sheets=read_sheets(data, name))
    raise InputError(
        f"{name} is a zipped file, but neither a Word document nor an Excel workbook. "
        "Save a document as .docx and a spreadsheet as .xlsx; unpack an archive."
    )


def _open_json(values: list[Any], name: str) -> Document:
    """A lone object's `text` may be a whole transcript, which readers of text can then try."""
    is_lone = len(values) == 1 and isinstance(values[0], dict)
    fields = {key.casefold(): value for key, value in values[0].items()} if is_lone else {}
    if not isinstance(text := fields.get("text"), str):
        return Document(name, json_values=values)
    metadata = {
        key: tidy(str(fields[source]).replace("_", " ").removesuffix(".0"))
        for source, key in _JSON_METADATA.items()
        if fields.get(source)
    }
    return Document(name, re.sub(r"\r\n?", "\n", text), metadata=metadata, json_values=values)
