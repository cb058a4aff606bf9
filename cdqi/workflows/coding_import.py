"""Reading a filled sheet into the study, all of it or none."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from cdqi.codebooks.schema import Category
from cdqi.errors import InputError
from cdqi.store.human_codes import Code, Item
from cdqi.text import Row, heading_key, read_table
from cdqi.wording import counted
from cdqi.workflows.coding import Assignment, CodingJob, open_assignment
from cdqi.workflows.coding_export import NOT_APPLICABLE, headings, item_mark, text_cells
from cdqi.workflows.coding_files import check_suffix

_REQUIRED = {"item": (), "check": ()}
_CHECK = re.compile(r"s(?P<seed>\d{1,18})-(?P<codebook>[0-9a-f]{8})-(?P<item>[0-9a-f]{8})")
_WHOLE = re.compile(r"'?([+-]?\d{1,9})(?:[.,]0{1,2})?")
_FAULTS_SHOWN = 5


@dataclass(frozen=True)
class Imported:
    coder: str
    codebook: str
    seed: int
    added: int
    unchanged: int
    replaced: int
    blank: int


def import_sheet(
    folder: Path, job: CodingJob, path: Path, coder: str, *, replacing: bool = False
) -> Imported:
    check_suffix(path, ".xlsx", ".csv")
    if job.part:
        raise InputError("--import reads every row of the sheet. Omit --part.")
    checks = (_CHECK.fullmatch(row["check"]) for row in read_table(path, _REQUIRED))
    if not (first := next(filter(None, checks), None)):
        raise InputError(f"{path.name} has no row that `cdqi code --export` wrote. Use its sheet.")
    job = replace(job, seed=int(first["seed"]) if job.seed is None else job.seed)
    with open_assignment(folder, job, giving=False) as assignment:
        _check_wording(assignment, path, first["codebook"])
        coder = assignment.coder(coder)
        sheet = _Sheet(assignment, path, coder)
        with assignment.store.changing():
            stored = {(code.item, code.category): code.level for code in assignment.codes(coder)}
            new = [code for code in sheet.codes if (code.item, code.category) not in stored]
            changed = {
                code: old
                for code in sheet.codes
                if (old := stored.get((code.item, code.category), code.level)) != code.level
            }
            if changed and not replacing:
                clashes = [
                    f"{sheet.codes[code]}: {code.category} is {_shown(code.level)}, but {coder} "
                    f"gave {_shown(old)} before"
                    for code, old in changed.items()
                ]
                remedy = "Check the --coder, or add --replace to keep the sheet's scores."
                raise _refusal(path, clashes, remedy)
            assignment.store.put(assignment.sample.seed, [*new, *changed])
    unchanged = len(sheet.codes) - len(new) - len(changed)
    seed = assignment.sample.seed
    return Imported(coder, assignment.label, seed, len(new), unchanged, len(changed), sheet.blank)


def _check_wording(assignment: Assignment, path: Path, key: str) -> None:
    if (made_for := assignment.store.codebook(key)) is None:
        raise InputError(
            f"{path.name} was not exported from this study. Name its study with --study."
        )
    if key != assignment.key:
        raise InputError(
            f"{path.name} was made for another wording ({made_for.label} as it was then) than "
            f"{assignment.label} has. Export a new sheet, or add --codebook {key} to keep its "
            "codes under the wording that it shows."
        )


class _Sheet:
    """The codes in a file, each with where it stands."""

    def __init__(self, assignment: Assignment, path: Path, coder: str) -> None:
        self._assignment, self._suffix = assignment, path.suffix.lower()
        self._items = {item_mark(assignment.sample.seed, item): item for item in assignment.items}
        self._texts = {_letters(text_cells(i, self._suffix)[0]) for i in assignment.items}
        self._places: dict[int, str] = {}
        self.codes: dict[Code, str] = {}
        self.blank = 0

        columns = headings(assignment.codebook)
        required = {**_REQUIRED, **dict.fromkeys(columns.values(), ())}
        faults = []
        for row in read_table(path, required, {"text": ()}):
            if not any(row[column] for column in required):
                continue  # a remark below the table
            place = f"{'row' if self._suffix == '.xlsx' else 'line'} {row.line}"
            try:
                item = self._item(row, place)
                place += f" (item {item.number})"
                for category in assignment.codebook.categories:
                    if score := row[columns[category.id]]:
                        level = _level(score, category)
                        code = assignment.code(item.number, coder, category.id, level, path.name)
                        self.codes[code] = place
                    else:
                        self.blank += 1
            except ValueError as fault:
                faults.append(f"{place}: {fault}")
        if faults:
            raise _refusal(path, faults, "Correct the sheet and import it again.")
        if not self.codes:
            raise InputError(
                f"{path.name} has no scores. Fill it in, save it, and import it again."
            )

    def _item(self, row: Row, place: str) -> Item:
        if not (check := _CHECK.fullmatch(row["check"])):
            raise ValueError("its check cell is blank or altered")
        if check["codebook"] != self._assignment.key:
            raise ValueError("it comes from a sheet with another wording")
        if not (item := self._items.get(check["item"])):
            raise ValueError("it comes from another sample")
        # A text that is merely marked up or badly encoded does no harm; another item's does.
        text, own = _letters(row.get("text")), _letters(text_cells(item, self._suffix)[0])
        if _whole(row["item"]) != item.number or (text and text != own and text in self._texts):
            raise ValueError(
                "its item, text and check cells do not belong together, as when only some "
                "columns are sorted"
            )
        if (first := self._places.setdefault(item.number, place)) != place:
            raise ValueError(f"item {item.number} is also on {first}")
        return item


def _letters(text: str) -> str:
    return heading_key(text)[:1000]


def _whole(text: str) -> int | None:
    match = _WHOLE.fullmatch(text.replace("−", "-"))
    return int(match[1]) if match else None


def _level(score: str, category: Category) -> int | None:
    if heading_key(score) in ("na", "notapplicable"):
        return None
    if (level := _whole(score)) not in category.values:
        scale = ", ".join(map(str, category.values))
        raise ValueError(f"{category.id} is {score[:30]!r}, not {scale} or {NOT_APPLICABLE}")
    return level


def _shown(level: int | None) -> str:
    return NOT_APPLICABLE if level is None else str(level)


def _refusal(path: Path, faults: list[str], remedy: str) -> InputError:
    hidden = len(faults) - _FAULTS_SHOWN
    listed = faults[:_FAULTS_SHOWN] + [f"and {counted(hidden, 'other')}"] * (hidden > 0)
    return InputError(f"{path.name}, {'; '.join(listed)}. Nothing was imported. {remedy}")
