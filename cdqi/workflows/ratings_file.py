"""A table with one rating a row, read into one `Ratings` for each category."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cdqi.errors import InputError
from cdqi.text import Row, read_table
from cdqi.tools.alpha import MAX_RATIO_VALUES, Floats
from cdqi.tools.ratings import Metric, Ratings
from cdqi.transcripts.lines import tidy

ONLY_CATEGORY = "score"  # the category's name in a table that names none
MAX_RATERS = 250
MAX_CATEGORIES = 500
MAX_CELLS = 10_000_000  # units × raters × categories

_REQUIRED = {
    "unit": ("unit id", "segment", "segment id", "item", "item id"),
    "rater": ("rater id", "coder", "coder id", "annotator", "annotator id", "model"),
    "score": ("rating", "value", "label", "code"),
}
_OPTIONAL = {
    "category": ("variable", "dimension", "criterion"),
    "transcript": ("discussion", "transcript id", "discussion id"),
    "words": ("word count", "n words"),
}
_NOT_APPLICABLE = {"na", "n/a", "n.a.", "#n/a", "null", "not applicable", "not-applicable"}
_MISSING = {"", "nan", ".", "-", "–", "—"}
_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e(-\d\d?|\+?0?\d))?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}")


@dataclass(frozen=True)
class _Scale:
    levels: tuple[float, ...]
    labels: tuple[str, ...]
    values: dict[str, float]  # for each spelling in the file


def read_ratings(
    path: Path, metric: Metric = "ordinal", order: Sequence[str] | None = None
) -> dict[str, Ratings]:
    """Read a `unit,rater,category,score` table. `order` lists the levels, lowest first."""
    file = path.name
    rows = read_table(path, _REQUIRED, _OPTIONAL)
    if not rows:
        raise InputError(f"{file} has a header but no ratings. Add one row for each rating.")
    order = _checked_order(order or ())

    rater_of = _names(file, rows, "rater")
    category_of = _names(file, rows, "category") or [ONLY_CATEGORY] * len(rows)
    unit_names = _names(file, rows, "unit")
    # Units are often numbered afresh in each transcript.
    unit_of = list(zip(_names(file, rows, "transcript") or unit_names, unit_names, strict=True))
    raters = {name: column for column, name in enumerate(dict.fromkeys(rater_of))}
    units = {key: position for position, key in enumerate(dict.fromkeys(unit_of))}
    _check_size(file, len(units), len(raters), len(set(category_of)))

    cells: dict[str, dict[tuple[int, int], Row]] = {}
    for row, category, unit, rater in zip(rows, category_of, unit_of, rater_of, strict=True):
        earlier = cells.setdefault(category, {}).setdefault((units[unit], raters[rater]), row)
        if earlier is not row:
            on = f" on {category}" if row.get("category") else ""
            raise InputError(
                f"{file}, lines {earlier.line} and {row.line}: {rater} rates unit {unit[1]}{on} "
                "twice. Remove one row, or give the two units different names."
            )

    renumbered = len(set(unit_names)) < len(units)
    # Real renumbering has some rater meet a unit name twice. Otherwise a transcript is mistyped.
    if renumbered and len(set(zip(unit_names, rater_of, category_of, strict=True))) == len(rows):
        _refuse_split_unit(file, rows, unit_of)
    ids = tuple(f"{cluster}/{name}" if renumbered else name for cluster, name in units)
    clusters = tuple(cluster for cluster, _ in units)
    words = _word_counts(file, rows, [units[unit] for unit in unit_of])
    ratings = {}
    for category, rated in cells.items():
        scale = _scale(file, list(rated.values()), metric, order)
        scores = np.full((len(units), len(raters)), np.nan)
        declined = np.zeros(scores.shape, dtype=bool)
        for cell, row in rated.items():
            if row["score"] in scale.values:
                scores[cell] = scale.values[row["score"]]
            else:
                declined[cell] = _plain(row["score"]) in _NOT_APPLICABLE
        ratings[category] = Ratings(
            scores,
            declined,
            scale.levels,
            metric,
            tuple(raters),
            ids,
            clusters,
            words,
            scale.labels,
        )
    return ratings


def _plain(text: str) -> str:
    return tidy(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-")


def _name_key(text: str) -> str:
    """What makes two spellings one name: case, spacing and a closing full stop do not count."""
    return _plain(text).removesuffix(".")


def _number(text: str) -> float | None:
    plain = _plain(text)
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def _identity(text: str) -> float | str:
    """What makes two spellings one level: 2 is 2.0, and High is high."""
    number = _number(text)
    return _name_key(text) if number is None else number


def _checked_order(order: Sequence[str]) -> list[str]:
    labels = [label.strip() for label in order]
    if not all(labels) or len(set(map(_identity, labels))) < len(labels):
        raise InputError(
            f"--order {','.join(labels)} has a blank or repeated level. "
            "List each level once, lowest first."
        )
    return labels


def _names(file: str, rows: list[Row], column: str) -> list[str]:
    """Each row's name in its first spelling; nothing for an optional column that is not used."""
    if column in _OPTIONAL and not any(row.get(column) for row in rows):
        return []
    for row in rows:
        if not row[column]:
            raise InputError(
                f"{file}, line {row.line}: the {column} is blank. Fill it in, or delete the row."
            )
    # Generated unit ids may differ in case alone.
    key = tidy if column == "unit" else _name_key
    spellings: dict[str, str] = {}
    return [spellings.setdefault(key(row[column]), tidy(row[column])) for row in rows]


def _refuse_split_unit(file: str, rows: list[Row], unit_of: list[tuple[str, str]]) -> None:
    first: dict[str, tuple[str, int]] = {}
    for row, (cluster, unit) in zip(rows, unit_of, strict=True):
        known, line = first.setdefault(unit, (cluster, row.line))
        if known != cluster:
            raise InputError(
                f"{file}, lines {line} and {row.line}: unit {unit} is in two transcripts, "
                f"{known!r} and {cluster!r}. Correct one, or give the two units different names."
            )


def _check_size(file: str, units: int, raters: int, categories: int) -> None:
    if raters < 2:
        raise InputError(f"{file} has only one rater. Add a second rater's scores to compare with.")
    for count, limit, what in (
        (raters, MAX_RATERS, "raters"),
        (categories, MAX_CATEGORIES, "categories"),
        (units * raters * categories, MAX_CELLS, "combinations of unit, rater and category"),
    ):
        if count > limit:
            raise InputError(
                f"{file} has {count:,} {what}, and the limit is {limit:,}. "
                "Check that its columns are named rightly, or split the file."
            )


def _word_counts(file: str, rows: list[Row], unit_of: list[int]) -> Floats | None:
    first: dict[int, tuple[float, Row]] = {}
    for row, unit in zip(rows, unit_of, strict=True):
        text = _plain(row.get("words"))
        if text in _MISSING or text in _NOT_APPLICABLE:
            continue
        # A count is whole, so a mark before three digits separates thousands.
        count = _number(re.sub(r"[.,' ]", "", text) if _GROUPED.fullmatch(text) else text)
        if count is None or count < 0:
            raise InputError(
                f"{file}, line {row.line}: {row['words']!r} is not a count of words. "
                "Correct it, or remove the words column."
            )
        known, earlier = first.setdefault(unit, (count, row))
        if known != count:
            raise InputError(
                f"{file}, lines {earlier.line} and {row.line}: unit {row['unit']} has two word "
                f"counts, {known:g} and {count:g}. Correct one."
            )
    if not first:
        return None
    for row, unit in zip(rows, unit_of, strict=True):
        if unit not in first:
            raise InputError(
                f"{file}, line {row.line}: unit {row['unit']} has no word count. "
                "Fill it in, or remove the words column."
            )
    return np.array([first[unit][0] for unit in range(len(first))])


def _scale(file: str, rows: list[Row], metric: Metric, order: list[str]) -> _Scale:
    """One category's levels. Words get the numbers 1, 2, 3… and never an alphabetical order."""
    lines: dict[str, int] = {}
    for row in rows:
        lines.setdefault(row["score"], row.line)
    listed = [_identity(label) for label in order]
    unscored = (_MISSING | _NOT_APPLICABLE) - set(listed)
    lines = {text: line for text, line in lines.items() if _plain(text) not in unscored}
    numbers = {text: number for text in lines if (number := _number(text)) is not None}
    all_numbers = len(numbers) == len(lines)
    listed_numbers = [each for each in listed if isinstance(each, float)]

    if all_numbers and not listed_numbers:  # an order of words is meant for other categories
        order, listed = [], []
    known = set(listed)
    for text, line in lines.items():
        if order and _identity(text) not in known:
            raise InputError(
                f"{file}, line {line}: the score {text!r} is not in --order {','.join(order)}. "
                "Correct the score, or add it to the order."
            )
    if all_numbers and listed in (sorted(listed_numbers), sorted(listed_numbers, reverse=True)):
        _check_numbers(file, numbers, lines, metric)
        return _Scale(tuple(sorted({*listed_numbers, *numbers.values()})), (), numbers)
    if metric == "ratio" or (metric != "nominal" and not order):
        raise InputError(_explain_words(file, lines, numbers, metric))

    labels: dict[float | str, str] = {}
    for text in order or lines:
        labels.setdefault(_identity(text), text)
    level = {identity: float(number) for number, identity in enumerate(labels, 1)}
    values = {text: level[_identity(text)] for text in lines}
    return _Scale(tuple(level.values()), tuple(labels.values()), values)


def _check_numbers(
    file: str, numbers: dict[str, float], lines: dict[str, int], metric: Metric
) -> None:
    grouped = {text: match["mark"] for text in numbers if (match := _GROUPED.fullmatch(text))}
    decimal_marks = {mark for mark in ".," for text in numbers.keys() - grouped if mark in text}
    for text, mark in grouped.items():
        if mark not in (decimal_marks or {"."}):
            raise InputError(
                f"{file}, line {lines[text]}: {text} could be {numbers[text]:g} or "
                f"{text.replace(mark, '')}. Write scores with a decimal point and no thousands "
                "separator."
            )
    if metric != "ratio":
        return
    for text, number in numbers.items():
        if number < 0:
            raise InputError(
                f"{file}, line {lines[text]}: {text} is negative, which a ratio scale cannot be. "
                "Use --level interval."
            )
    if (distinct := len(set(numbers.values()))) > MAX_RATIO_VALUES:
        raise InputError(
            f"{file} has {distinct:,} different scores, and the ratio level takes at most "
            f"{MAX_RATIO_VALUES:,}. Round them, or use --level interval."
        )


def _explain_words(
    file: str, lines: dict[str, int], numbers: dict[str, float], metric: Metric
) -> str:
    words = [text for text in lines if text not in numbers]
    if not words:
        return f"{file}: a ratio scale has its own order. Leave out --order."
    if numbers or metric == "ratio":
        return (
            f"{file}, line {lines[words[0]]}: the score {words[0][:40]!r} is not a number. "
            "Correct it, leave it blank if it is missing, or write NA if it is not applicable."
        )
    return (
        f"{file}: the scores are words ({', '.join(word[:40] for word in words[:6])}), so their "
        "order is unknown. Give it lowest first, as in --order low,medium,high, or use "
        "--level nominal if they have none."
    )
