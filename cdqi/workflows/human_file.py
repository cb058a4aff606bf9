"""People's codes from a table, long or with a column for each category, matched to scored units."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from unicodedata import normalize

from cdqi.codebooks.schema import Category
from cdqi.errors import InputError
from cdqi.text import MissingColumns, Row, heading_key, read_table
from cdqi.tools.scores import ScoreTable, Unit
from cdqi.transcripts.lines import tidy
from cdqi.wording import counted
from cdqi.workflows.rating_cells import (
    HEADINGS,
    MAX_RATERS,
    is_missing,
    is_not_applicable,
    names_in,
    number_in,
    word_count,
)
from cdqi.workflows.validation_inputs import Codes, UnitCode

_UNIT = {"unit": (*HEADINGS["unit"], "transcript", *HEADINGS["transcript"], "id")}
_ABOUT = {name: HEADINGS[name] for name in ("rater", "transcript", "words")} | {
    "probability": ("inclusion probability",)
}


def read_codes(path: Path, table: ScoreTable, in_study: Collection[str]) -> Codes:
    """Codes for transcripts of the study that these scores do not cover are left out."""
    file = path.name
    rows = [row for row in _rows(path, table.categories) if not is_missing(row["score"])]
    if not rows:
        raise InputError(f"{file} has a header but no scores. Add one row for each code.")
    coders = names_in(file, rows, "rater", optional=True) or [path.stem] * len(rows)
    if len(set(coders)) > MAX_RATERS:
        raise InputError(
            f"{file} has {len(set(coders)):,} raters, and the limit is {MAX_RATERS}. Give each "
            "unit's mean under one rater's name."
        )
    units, categories = _Units(table.units, in_study), _categories(file, rows, table.categories)
    weighted = any(row.get("probability") for row in rows)
    codes, lines, unscored = [], dict[tuple[str, str, str], int](), 0
    chances: dict[tuple[str, str], float] = {}
    for row, coder, category in zip(rows, coders, categories, strict=True):
        where = f"{file}, line {row.line}"
        unit = units.find(file, row) if category else None
        unscored += bool(category and not unit)
        if not (unit and category):
            continue
        if (first := lines.setdefault((unit.id, coder, category.id), row.line)) != row.line:
            raise InputError(
                f"{file}, lines {first} and {row.line}: {coder} rates unit {row['unit']} on "
                f"{category.id} twice. Remove one row."
            )
        level, chance = _level(where, row, category), _probability(where, row) if weighted else 1
        if chances.setdefault((unit.id, category.id), chance) != chance:
            raise InputError(f"{where}: unit {row['unit']} has two probabilities. Correct one.")
        codes.append(UnitCode(unit.id, unit.text_digest, coder, category.id, level, chance))
    if not codes:
        raise InputError(f"No unit in {file} is among these scores. Run `cdqi score` on them.")
    others = sorted({r["category"] for r, c in zip(rows, categories, strict=True) if not c})
    notes = [f"Not in the codebook, and so left out: {', '.join(others[:10])}."] * bool(others)
    if unscored:
        notes.append(
            f"Left out, as not scored when {file} was read: {counted(unscored, 'code')}. "
            "Give the file again once they are."
        )
    if not weighted:
        notes.append(f"The corrected means hold only if the units in {file} are a random sample.")
    return Codes(file, codes, notes=notes)


def _rows(path: Path, categories: Sequence[Category]) -> list[Row]:
    """One for each code."""
    try:
        about = _ABOUT | {"category": HEADINGS["category"]}
        return read_table(path, _UNIT | {"score": HEADINGS["score"]}, about)
    except MissingColumns:
        columns = {f"score of {each.id}": (each.id, each.name) for each in categories}
    wide = read_table(path, _UNIT, _ABOUT | columns)
    rows = [
        Row(row.line, row.cells | {"category": id_, "score": row[column]})
        for row in wide
        for column, (id_, _) in columns.items()
        if column in row.cells
    ]
    if wide and not rows:
        raise InputError(
            f"{path.name} has no 'score' column. Give it one, or a column for each category that "
            f"people coded: {', '.join(each.id for each in categories)}."
        )
    return rows


def _id_key(name: str) -> str:
    return tidy(normalize("NFC", name))


class _Units:
    def __init__(self, units: Sequence[Unit], in_study: Collection[str]) -> None:
        self._sizes = Counter(_id_key(unit.transcript) for unit in units)
        self._unscored = {_id_key(id_) for id_ in in_study} - set(self._sizes)
        self._units = {_id_key(unit.id): unit for unit in units}

    def find(self, file: str, row: Row) -> Unit | None:
        """None if its transcript is in the study but not among these scores."""
        where = f"{file}, line {row.line}"
        if not (unit := self._named(where, _id_key(row["unit"]))):
            return None
        home = _id_key(row.get("transcript"))
        if home != _id_key(unit.transcript) and (self._sizes[home] or home in self._unscored):
            raise InputError(
                f"{where}: unit {row['unit']} is in the transcript {unit.transcript}, not in "
                f"{home}. Name units in full, such as {home}#0."
            )
        if (words := word_count(file, row)) not in (None, unit.words):
            raise InputError(
                f"{where}: {row['unit']} has {words:g} words, but the scored unit has "
                f"{unit.words}. Score with the --unit and --segment-words that people coded or, "
                "if it is the same text, remove the words column."
            )
        return unit

    def _named(self, where: str, given: str) -> Unit | None:
        for name in (given, given.removeprefix("'")):  # the mark that keeps "=…" text in a sheet
            if unit := self._units.get(name):
                return unit
            if size := self._sizes[name]:
                if size > 1:
                    raise InputError(
                        f"{where}: {name} was scored as {size} units. Name one, from {name}#0 to "
                        f"{name}#{size - 1}, or score with a larger --segment-words."
                    )
                return self._units[f"{name}#0"]
            if {name, name.rpartition("#")[0]} & self._unscored:
                return None
        raise InputError(
            f"{where}: there is no scored unit {given[:80]!r}. Name a segment, such as "
            f"{next(iter(self._units))}, or a transcript that was scored as one unit."
        )


def _categories(file: str, rows: list[Row], known: Sequence[Category]) -> list[Category | None]:
    names = names_in(file, rows, "category", optional=True)
    if not names and len(known) == 1:
        return [known[0]] * len(rows)
    by_key = {heading_key(c.name): c for c in known} | {heading_key(c.id): c for c in known}
    found = [by_key.get(heading_key(name)) for name in names]
    if not any(found):
        raise InputError(
            f"{file} names no category of this codebook. Give it a category column with these: "
            f"{', '.join(each.id for each in known)}."
        )
    return found


def _level(where: str, row: Row, category: Category) -> float | None:
    text, values = row["score"], category.values
    labels = {heading_key(each.label): each.value for each in category.levels if each.label}
    level = number_in(text)
    level = labels.get(heading_key(text)) if level is None else level
    if level is None and is_not_applicable(text):
        return None
    may_be_mean = category.measurement != "nominal"
    if level is not None and (level in values or (may_be_mean and values[0] < level < values[-1])):
        return level
    raise InputError(
        f"{where}: {text[:40]!r} is not on the scale of {category.id}, which is "
        f"{', '.join(map(str, values))}. Recode it, leave it blank if it is missing, or write NA "
        "if it is not applicable."
    )


def _probability(where: str, row: Row) -> float:
    chance = number_in(row["probability"])
    if chance is None or not 0 < chance <= 1:
        raise InputError(
            f"{where}: {row['probability'][:40]!r} is not a probability of being coded. Give a "
            "number above 0 and at most 1, or remove the column."
        )
    return chance
