"""Opening a file as lines of text, whatever its container."""

import html
import json
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cdqi.errors import InputError
from cdqi.text import decode, read_bytes
from cdqi.transcripts.layouts import load_layout

REMEDY = (
    "Save the discussion as a CSV file with 'speaker' and 'text' columns, "
    "or as text with 'Name: what was said' on each line."
)
OPENING_CHARACTERS = 30_000

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)
_JSON_METADATA = {"date": "date", "committee": "committee", "title": "title", "knesset_num": "term"}


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    underlined: bool = False
    centred: bool = False


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    styled_lines: tuple[Line, ...] = ()  # only Word files have them
    metadata: dict[str, str] = field(default_factory=dict)  # what the container itself states

    @cached_property
    def opening(self) -> str:
        """Enough of the start to recognise a layout by."""
        return _INVISIBLE.sub("", self.text[:OPENING_CHARACTERS]).replace("\xa0", " ")

    @cached_property
    def opening_lines(self) -> list[Line]:
        return Document(self.name, self.opening).lines

    @cached_property
    def lines(self) -> list[Line]:
        """The lines that hold text, with single spaces and no invisible marks."""
        lines = self.styled_lines or map(Line, self.text.split("\n"))
        return [Line(text, x.underlined, x.centred) for x in lines if (text := tidy(x.text))]


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def unsupported(name: str, kind: str) -> InputError:
    return InputError(f"{name} is {kind}, which cdqi does not read as a transcript. {REMEDY}")


def open_document(path: Path) -> Document:
    data, name = read_bytes(path), path.name
    if data.startswith(b"PK\x03\x04"):
        from cdqi.transcripts.word import read_word_lines

        lines = tuple(Line(*line) for line in read_word_lines(data, name))
        return Document(name, "\n".join(line.text for line in lines), lines)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{name} is an old binary Office file (.doc or .xls), or has a password. Save it as "
            ".docx in Word or as CSV in Excel, or run: soffice --headless --convert-to docx FILE"
        )
    if data.startswith(b"%PDF-"):
        raise unsupported(name, "a PDF")

    text = decode(data, name)
    if kind := load_layout("unsupported").classify("formats", text[:2000]):
        raise unsupported(name, kind)
    if re.match(r'\s*(?:\[\s*)?\{\s*["}]', text):
        return _open_json(text, name)
    if re.match(r"(?is)\s*<(?:\?xml|!doctype html|html)", text):
        if "<pre" not in text[:OPENING_CHARACTERS].lower():
            raise unsupported(name, "a web page")
        return Document(name, html.unescape(text))
    return Document(name, text)


def _open_json(text: str, name: str) -> Document:
    kind = "JSON without one 'text' key that holds the whole transcript"
    try:
        record = json.loads(text)
    except RecursionError as error:
        raise unsupported(name, kind) from error
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise unsupported(name, "a JSON Lines file") from error
        raise InputError(
            f"{name} is not valid JSON (line {error.lineno}: {error.msg}). "
            "Repair it or download it again."
        ) from error
    fields = {k.casefold(): v for k, v in record.items()} if isinstance(record, dict) else {}
    if not isinstance(fields.get("text"), str):
        raise unsupported(name, kind)
    metadata = {
        key: tidy(str(fields[source]).replace("_", " ").removesuffix(".0"))
        for source, key in _JSON_METADATA.items()
        if fields.get(source)
    }
    # JSON can spell half of a surrogate pair, which no file or database can store.
    body = fields["text"].encode(errors="replace").decode()
    return Document(name, re.sub(r"\r\n?", "\n", body), metadata=metadata)
