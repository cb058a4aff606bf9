"""A table with one rating a row, read into one `Ratings` for each category."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cdqi.errors import InputError
from cdqi.text import Row, read_table
from cdqi.tools.alpha import MAX_RATIO_VALUES, Floats
from cdqi.tools.ratings import Metric, Ratings
from cdqi.workflows.rating_cells import (
    GROUPED_DIGITS,
    HEADINGS,
    MAX_RATERS,
    is_missing,
    is_not_applicable,
    name_key,
    names_in,
    number_in,
    plain,
    word_count,
)

ONLY_CATEGORY = "score"  # the category's name in a table that names none
MAX_CATEGORIES = 500
MAX_CELLS = 10_000_000  # units × raters × categories

_REQUIRED = {name: HEADINGS[name] for name in ("unit", "rater", "score")}
_OPTIONAL = {name: HEADINGS[name] for name in ("category", "transcript", "words")}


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

    rater_of = names_in(file, rows, "rater")
    category_of = names_in(file, rows, "category", optional=True) or [ONLY_CATEGORY] * len(rows)
    unit_names = names_in(file, rows, "unit")
    # Units are often numbered afresh in each transcript.
    transcripts = names_in(file, rows, "transcript", optional=True) or unit_names
    unit_of = list(zip(transcripts, unit_names, strict=True))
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
                declined[cell] = is_not_applicable(row["score"])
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


def _identity(text: str) -> float | str:
    """What makes two spellings one level: 2 is 2.0, and High is high."""
    number = number_in(text)
    return name_key(text) if number is None else number


def _checked_order(order: Sequence[str]) -> list[str]:
    labels = [label.strip() for label in order]
    if not all(labels) or len(set(map(_identity, labels))) < len(labels):
        raise InputError(
            f"--order {','.join(labels)} has a blank or repeated level. "
            "List each level once, lowest first."
        )
    return labels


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
        if (count := word_count(file, row)) is None:
            continue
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
    lines = {
        text: line
        for text, line in lines.items()
        if plain(text) in listed or not (is_missing(text) or is_not_applicable(text))
    }
    numbers = {text: number for text in lines if (number := number_in(text)) is not None}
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
    grouped = {text: match["mark"] for text in numbers if (match := GROUPED_DIGITS.fullmatch(text))}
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
