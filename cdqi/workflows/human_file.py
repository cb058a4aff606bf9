"""People's codes from a `unit,rater,category,score` table, matched to scored units."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from unicodedata import normalize

from cdqi.codebooks.schema import Category
from cdqi.errors import InputError
from cdqi.text import Row, heading_key, parse_table
from cdqi.tools.scores import ScoreTable, Unit
from cdqi.transcripts.lines import tidy
from cdqi.wording import counted
from cdqi.workflows.ratings_file import (
    _MISSING,
    _NOT_APPLICABLE,
    _OPTIONAL,
    _REQUIRED,
    MAX_RATERS,
    _names,
    _number,
    _plain,
)
from cdqi.workflows.validation_inputs import Codes, UnitCode
from cdqi.workflows.window_sheets import table_text

_RATER = {"rater": _REQUIRED["rater"]}


def read_codes(path: Path, table: ScoreTable, in_study: Collection[str]) -> Codes:
    """Codes for transcripts of the study that these scores do not cover are left out."""
    file = path.name
    required = {name: each for name, each in _REQUIRED.items() if name not in _RATER}
    optional = _RATER | _OPTIONAL | {"probability": ("inclusion probability",)}
    rows = parse_table(table_text(path), file, required, optional)
    rows = [row for row in rows if _plain(row["score"]) not in _MISSING]
    if not rows:
        raise InputError(f"{file} has a header but no scores. Add one row for each code.")
    coders = _names(file, rows, "rater") if "rater" in rows[0].cells else [path.stem] * len(rows)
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
        unit = units.find(where, row) if category else None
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
    notes += [f"Left out, as not scored: {counted(unscored, 'code')}."] * bool(unscored)
    if not weighted:
        notes.append(f"The corrected means hold only if the units in {file} are a random sample.")
    return Codes(file, codes, notes=notes)


def _id_key(name: str) -> str:
    return tidy(normalize("NFC", name))


class _Units:
    def __init__(self, units: Sequence[Unit], in_study: Collection[str]) -> None:
        self._sizes = Counter(_id_key(unit.transcript) for unit in units)
        self._unscored = {_id_key(id_) for id_ in in_study} - set(self._sizes)
        self._units = {_id_key(unit.id): unit for unit in units}

    def find(self, where: str, row: Row) -> Unit | None:
        given = _id_key(row["unit"])
        for name in (given, given.removeprefix("'")):  # the mark that keeps "=…" text in a sheet
            if unit := self._units.get(name):
                if (words := _number(row.get("words"))) and words % 1 == 0 and words != unit.words:
                    raise InputError(
                        f"{where}: {name} has {words:g} words, but the scored unit has "
                        f"{unit.words}. Score with the --unit and --segment-words that people "
                        "coded or, if it is the same text, remove the words column."
                    )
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
    names = _names(file, rows, "category")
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
    level = _number(text)
    level = labels.get(heading_key(text)) if level is None else level
    if level is None and _plain(text) in _NOT_APPLICABLE:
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
    chance = _number(row["probability"])
    if chance is None or not 0 < chance <= 1:
        raise InputError(
            f"{where}: {row['probability'][:40]!r} is not a probability of being coded. Give a "
            "number above 0 and at most 1, or remove the column."
        )
    return chance
