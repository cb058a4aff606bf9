"""The page on which a person codes at the keyboard."""

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from cdqi.cli.output import plain
from cdqi.cli.terminal import Terminal
from cdqi.cli.wording_views import category_view
from cdqi.codebooks.schema import Category, Codebook
from cdqi.errors import InputError
from cdqi.store.human_codes import Item
from cdqi.wording import counted
from cdqi.workflows.coding import Assignment, Sitting

_LETTERS = "abcdefghijklmoprstvwxyz"  # all but n, q and u
_LEAVING = [("u", "undo"), ("q", "quit")]
_LABEL_CHARACTERS = 24


class CodingScreen:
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
    parts = [plain(category.name, "bold"), category_view(category, sources=False)]
    if codebook.filter:
        parts.append(plain(f"Filter (press n for text that fails it): {codebook.filter}"))
    return Group(*parts)
