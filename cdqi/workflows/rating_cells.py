"""The columns and cells of a table of ratings, as people write them."""

import re
import unicodedata
from collections.abc import Sequence

from cdqi.errors import InputError
from cdqi.text import Row
from cdqi.transcripts.lines import tidy

MAX_RATERS = 250
HEADINGS = {
    "unit": ("unit id", "segment", "segment id", "item", "item id"),
    "rater": ("rater id", "coder", "coder id", "annotator", "annotator id", "model"),
    "score": ("rating", "value", "label", "code"),
    "category": ("variable", "dimension", "criterion"),
    "transcript": ("discussion", "transcript id", "discussion id"),
    "words": ("word count", "n words"),
}
GROUPED_DIGITS = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}")

_NOT_APPLICABLE = {"na", "n/a", "n.a.", "#n/a", "null", "not applicable", "not-applicable"}
_MISSING = {"", "nan", ".", "-", "–", "—"}
_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e(-\d\d?|\+?0?\d))?")


def plain(text: str) -> str:
    return tidy(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-")


def is_missing(text: str) -> bool:
    return plain(text) in _MISSING


def is_not_applicable(text: str) -> bool:
    return plain(text) in _NOT_APPLICABLE


def name_key(text: str) -> str:
    """What makes two spellings one name: case, spacing and a closing full stop do not count."""
    return plain(text).removesuffix(".")


def number_in(text: str) -> float | None:
    text = plain(text)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def word_count(file: str, row: Row) -> float | None:
    """None where the row gives none."""
    text = plain(row.get("words"))
    if is_missing(text) or is_not_applicable(text):
        return None
    # A count is whole, so a mark before three digits separates thousands.
    count = number_in(re.sub(r"[.,' ]", "", text) if GROUPED_DIGITS.fullmatch(text) else text)
    if count is None or count < 0:
        raise InputError(
            f"{file}, line {row.line}: {row['words']!r} is not a count of words. "
            "Correct it, or remove the words column."
        )
    return count


def names_in(file: str, rows: Sequence[Row], column: str, *, optional: bool = False) -> list[str]:
    """Each row's name in its first spelling; nothing for an optional column that is not used."""
    if optional and not any(row.get(column) for row in rows):
        return []
    for row in rows:
        if not row[column]:
            raise InputError(
                f"{file}, line {row.line}: the {column} is blank. Fill it in, or delete the row."
            )
    # Generated unit ids may differ in case alone.
    key = tidy if column == "unit" else name_key
    spellings: dict[str, str] = {}
    return [spellings.setdefault(key(row[column]), tidy(row[column])) for row in rows]
