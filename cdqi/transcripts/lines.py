"""A line of a document, with the formatting that tells labels and headings from speech."""

import re
import unicodedata
from typing import NamedTuple

# JSON can spell half of a surrogate pair, which no file or database can store.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
    r"\ud800-\udfff]"
)


class Line(NamedTuple):
    text: str
    underlined: bool = False
    centred: bool = False
    lead: str = ""  # the start of the text that is bold, or in a style meant for speakers
    style: str = ""  # the paragraph's style or class, or its place in a table
    is_heading: bool = False


def visible(text: str) -> str:
    """The text without control and direction marks, and with accents joined to their letters."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _INVISIBLE.sub("", text))


def tidy(text: str) -> str:
    text = visible(text)
    is_tidy = text.isprintable() and "  " not in text  # no other kind of space is printable
    return text.strip() if is_tidy else " ".join(text.split())


def tidy_paragraphs(text: str) -> str:
    return "\n".join(filter(None, map(tidy, text.splitlines())))
