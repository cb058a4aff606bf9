"""`cdqi code`."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from cdqi.api import Study
from cdqi.cli.output import AsJson, StudyFolder, err, out, plain, print_json, reporting_errors, say
from cdqi.cli.terminal import Terminal
from cdqi.errors import InputError, Paused
from cdqi.wording import counted

if TYPE_CHECKING:
    from cdqi.codebooks.schema import Category, Codebook
    from cdqi.store.human_codes import Item
    from cdqi.workflows.coding import Assignment, CodingJob, Sitting

app = typer.Typer()

_LETTERS = "abcdefghijklmoprstvwxyz"  # all but n, q and u
_LEAVING = [("u", "undo"), ("q", "quit")]
_LABEL_CHARACTERS = 24


@dataclass(frozen=True)
class _Report:
    result: object
    lines: list[str]
    exit_code: int = 0


@app.command()
def code(
    coder: Annotated[str | None, typer.Option(metavar="NAME", help="Who is coding.")] = None,
    codebook: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A study's codebook, a built-in or a file, with an optional @VERSION.",
            show_default="the one that coders last had, or the study's latest",
        ),
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(metavar="N", help="Segments to draw. More extends it.", show_default="50"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Names the sample. A new seed draws another.")
    ] = None,
    part: Annotated[
        Literal["tuning", "sealed"] | None,
        typer.Option(help="Only this part. Use tuning if you will still edit the codebook."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a blank .xlsx or .csv sheet.")
    ] = None,
    filled: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Read --coder's filled sheet.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the sheet replace that coder's earlier codes.")
    ] = False,
    ratings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write all codes as a .csv of ratings.")
    ] = None,
    study: StudyFolder = Path("study"),
    as_json: AsJson = False,
) -> None:
    """Code a random sample by hand, blind to models and to other coders."""
    from cdqi.workflows.coding import CodingJob

    job, study = CodingJob(codebook, size, seed, part), study.expanduser()
    with reporting_errors(as_json):
        if sum(path is not None for path in (export, filled, ratings)) > 1:
            raise InputError("Give only one of --export, --import and --ratings.")
        if replace and not filled:
            raise InputError("--replace goes with --import. At the keyboard, press u to undo.")
        if coder is not None and (export or ratings):
            raise InputError("--export and --ratings are the same for every coder. Omit --coder.")
        if export:
            report = _export(study, job, export)
        elif ratings:
            report = _ratings(study, job, ratings)
        elif coder is None:
            raise InputError("Say whose codes these are, with --coder NAME.")
        elif filled:
            report = _import(study, job, filled, coder, replace)
        else:
            report = _at_the_keyboard(study, job, coder, as_json)
    if as_json:
        print_json(report.result)
    else:
        for line in report.lines:
            say(line)
    raise typer.Exit(report.exit_code)


def _export(study: Path, job: CodingJob, path: Path) -> _Report:
    result = Study(study).export_sheet(path, **vars(job))
    summary = (
        f"Wrote {' and '.join(map(str, result.files))}: {counted(result.items, 'item')} to code "
        f"with {result.codebook}. Read a filled copy with `cdqi code --import FILE --coder NAME`."
    )
    return _Report(result, [*result.notes, summary])


def _import(study: Path, job: CodingJob, path: Path, coder: str, replace: bool) -> _Report:
    result = Study(study).import_sheet(path, coder, replace=replace, **vars(job))
    summary = (
        f"{result.coder}, {result.codebook}: {counted(result.added, 'code')} added, "
        f"{result.replaced:,} replaced, {result.unchanged:,} already there, and "
        f"{counted(result.blank, 'cell')} blank."
    )
    return _Report(result, [summary])


def _ratings(study: Path, job: CodingJob, path: Path) -> _Report:
    result = Study(study).write_human_ratings(path, **vars(job))
    summary = (
        f"Wrote {path}: {counted(sum(result.coders.values()), 'code')} by "
        f"{', '.join(result.coders)}, with {result.codebook}. With two coders or more, "
        f"`cdqi agreement {path}` measures their agreement."
    )
    return _Report(result, [*result.notes, summary])


def _at_the_keyboard(study: Path, job: CodingJob, coder: str, as_json: bool) -> _Report:
    from cdqi.workflows.coding import Sitting, checked_name, open_assignment

    checked_name(coder)  # before anything is drawn
    with open_assignment(study, job, giving=True) as assignment:
        sitting = Sitting(assignment, coder)
        with suppress(EOFError, KeyboardInterrupt), Terminal(err if as_json else out) as terminal:
            terminal.message = " ".join(assignment.notes)
            _Screen(terminal, assignment, sitting).run()
        remaining = len(sitting.pending())
    coded = sitting.total - remaining
    result = {
        "coder": sitting.coder,
        "codebook": assignment.label,
        "seed": assignment.sample.seed,
        "items": len(assignment.items),
        "coded": coded,
        "remaining": remaining,
        "notes": assignment.notes,
    }
    summary = f"{sitting.coder}, {assignment.label}: {coded:,} of {sitting.total:,} codes saved. "
    summary += "The same command continues." if remaining else "That is all of them."
    return _Report(result, [summary], Paused.exit_code if remaining else 0)


class _Screen:
    def __init__(self, terminal: Terminal, assignment: Assignment, sitting: Sitting) -> None:
        self._terminal, self._assignment, self._sitting = terminal, assignment, sitting
        self._keys = {each.id: _level_keys(each) for each in assignment.codebook.categories}
        self._places = {item.number: place for place, item in enumerate(assignment.items, 1)}
        self._read: Item | None = None  # the item of the last answer

    def run(self) -> None:
        while True:
            pending = self._sitting.pending()
            key = self._ask(*pending[0]) if pending else self._finished()
            if key == "q" or (key == "enter" and not pending):
                return
            if key == "u":
                self._undo()
            elif pending and key != "enter":
                self._answer(*pending[0], key)

    def _ask(self, item: Item, category: Category) -> str:
        codebook = self._assignment.codebook
        title = (
            f"Item {self._places[item.number]} of {len(self._places)} · category "
            f"{codebook.categories.index(category) + 1} of {len(codebook.categories)} · "
            f"{self._sitting.coder} · {self._assignment.label}"
        )
        # A new text comes first. Once it has been read, the next question does.
        text, question = _segment_view(item), _question_view(codebook, category)
        first, second = (question, text) if item is self._read else (text, question)
        names = {level.value: level.label or "" for level in category.levels}
        keys = [
            (key, f"{'' if key.isdigit() else value} {names[value][:_LABEL_CHARACTERS]}".strip())
            for key, value in self._keys[category.id].items()
        ]
        self._terminal.message = f"{self._terminal.message} {category.name}?".strip()
        body = Group(first, Rule(style="dim"), second)
        return self._terminal.page(title, body, [*keys, ("n", "not applicable"), *_LEAVING]).lower()

    def _finished(self) -> str:
        body = plain(f"All {counted(self._sitting.total, 'code')} given, and saved.")
        title = f"{self._sitting.coder} · {self._assignment.label}"
        return self._terminal.page(title, body, _LEAVING).lower()

    def _answer(self, item: Item, category: Category, key: str) -> None:
        levels: dict[str, int | None] = {**self._keys[category.id], "n": None}
        if key not in levels:
            self._terminal.message = f"Press one of {', '.join(levels)}."
            return
        self._read = item
        if self._sitting.record(item, category, levels[key]):
            self._terminal.message = f"Saved {_spoken(levels[key])}. Next:"
        else:
            self._terminal.message = "Not saved: you had answered that elsewhere."

    def _undo(self) -> None:
        undone = self._sitting.undo()
        self._terminal.message = (
            f"Took back {_spoken(undone.level)}." if undone else "Nothing typed is left to undo."
        )


def _spoken(level: int | None) -> str:
    return "not applicable" if level is None else str(level)


def _level_keys(category: Category) -> dict[str, int]:
    """A level's own digit, or letters throughout where some level has none."""
    if all(0 <= value <= 9 for value in category.values):
        return {str(value): value for value in category.values}
    if len(category.values) > len(_LETTERS):
        raise InputError(
            f"{category.id} has {len(category.values)} levels, and there are keys for "
            f"{len(_LETTERS)}. Code it in a spreadsheet, with --export."
        )
    return dict(zip(_LETTERS, category.values, strict=False))


def _segment_view(item: Item) -> Text:
    text = plain(item.segment.text)
    text.highlight_regex(r"(?m)^[^:\n]{1,150}:", "bold")
    return text


def _question_view(codebook: Codebook, category: Category) -> RenderableType:
    """What a model is told, and no more."""
    from cdqi.cli.wording_views import category_view

    parts = [plain(category.name, "bold"), category_view(category, sources=False)]
    if codebook.filter:
        parts.append(plain(f"Filter (press n for text that fails it): {codebook.filter}"))
    return Group(*parts)
