"""Papers: a user's PDF, text and Markdown files, and the built-in summaries."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal

from cdqi.errors import InputError
from cdqi.text import count_words, read_bytes, read_text
from cdqi.transcripts.containers.pdf import OCR_REMEDY, opened_pdf
from cdqi.transcripts.containers.typesetting import restore_words

PAPER_SUFFIXES = (".pdf", ".txt", ".md", ".markdown")
MAX_TEXT_MEGABYTES = 5


@dataclass(frozen=True, slots=True)
class Paper:
    id: str
    reference: str  # a short title to cite
    pages: tuple[str, ...]
    kind: Literal["paper", "summary"]
    paged: bool  # whether positions in `pages` are page numbers

    def __post_init__(self) -> None:
        object.__setattr__(self, "pages", tuple(self.pages))  # JSON gives back a list


def read_paper(path: Path) -> Paper:
    suffix = path.suffix.lower()
    if suffix not in PAPER_SUFFIXES:
        raise InputError(
            f"{path.name} is not a PDF, text or Markdown file. Save it as .pdf, .txt or .md."
        )
    paged = suffix == ".pdf"
    title, raw_pages = _read_pdf(path) if paged else ("", [_read_plain(path)])
    pages = restore_words(raw_pages)
    if paged:
        _check_text_layer(path, pages)
    reference = _printed_title(title, pages) or path.name
    return Paper(content_id(*pages), reference, pages, "paper", paged)


def builtin_notes() -> list[Paper]:
    """Summaries of foundational works. Each file has a heading, a citation, then its standards."""
    notes = []
    for file in sorted((files("cdqi.literature") / "notes").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".md"):
            text = file.read_text(encoding="utf-8").strip()
            heading = text.partition("\n")[0].removeprefix("# ")
            notes.append(Paper(content_id(text), heading, (text,), "summary", paged=False))
    return notes


def content_id(*parts: str) -> str:
    return hashlib.sha256("\f".join(parts).encode(errors="replace")).hexdigest()[:16]


def page_furniture(pages: Sequence[str]) -> list[set[str]]:
    """Per page, the running heads, page numbers and download stamps at its top and bottom."""
    lines = [[line for line in page.splitlines() if line.strip()] for page in pages]
    edges = [
        {line: re.sub(r"\d+", "0", line).strip() for line in page[:3] + page[-3:]} for page in lines
    ]
    pages_with = Counter(shape for edge in edges for shape in set(edge.values()))
    often = max(3, len(pages) // 3)  # left and right pages often carry different heads
    return [{line for line, shape in edge.items() if pages_with[shape] >= often} for edge in edges]


def _read_plain(path: Path) -> str:
    if path.is_file() and path.stat().st_size > MAX_TEXT_MEGABYTES * 10**6:
        raise InputError(
            f"{path.name} is larger than the limit of {MAX_TEXT_MEGABYTES} MB for a text paper. "
            "Split it into chapters."
        )
    text = read_text(path)
    if not any(character.isalpha() for character in text):
        raise InputError(f"{path.name} is empty. Save the paper's text in it.")
    return text


def _read_pdf(path: Path) -> tuple[str, list[str]]:
    data = read_bytes(path)
    if not data:
        raise InputError(f"{path.name} is empty. Download it again.")
    with opened_pdf(data, path.name) as reader:
        title = reader.metadata.title if reader.metadata else None
        return str(title or ""), [page.extract_text() for page in reader.pages]


def _check_text_layer(path: Path, pages: Sequence[str]) -> None:
    """A scan often has a typeset cover and a stamp on each page, so any text is not enough."""
    with_text = sum(
        count_words(page) - count_words(" ".join(furniture)) >= 3
        for page, furniture in zip(pages, page_furniture(pages), strict=True)
    )
    if with_text < max(1, len(pages) / 2):
        raise InputError(
            f"{path.name} looks scanned: {with_text} of its {len(pages)} pages hold text. "
            + OCR_REMEDY
        )
    printed = "".join("".join(pages).split())
    if sum(character.isalpha() for character in printed) < len(printed) / 3:
        raise InputError(f"{path.name} gives symbols in place of letters when read. {OCR_REMEDY}")


def _printed_title(title: str, pages: Sequence[str]) -> str | None:
    """A PDF's title property is often a file name or a template's. A real title is printed."""

    def letters(text: str) -> str:
        return re.sub(r"\W", "", text).casefold()

    title = " ".join(restore_words([title])[0].split())
    printed = letters(title) in letters("".join(pages[:2]))
    return title if printed and 2 <= count_words(title) <= 30 and letters(title) else None
