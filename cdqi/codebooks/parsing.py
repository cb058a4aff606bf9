"""YAML text to a codebook.

The schema, not YAML's guess, decides what a value is, so `label: No` and `anchor: 3` stay text.
Reading YAML's nodes also gives every fault its line.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal, get_args, get_origin

import yaml
from pydantic import ValidationError
from yaml import MappingNode, Node, ScalarNode, SequenceNode
from yaml.reader import ReaderError

from cdqi.codebooks.schema import Codebook, Level, Value
from cdqi.errors import InputError
from cdqi.text import heading_key, unfenced

FORMAT = 1
# Both limits count an alias as the content that it stands for.
MAX_VALUES = 20_000
MAX_CHARACTERS = 1_000_000

_STANDARD_TAG = re.compile(r"tag:yaml\.org,2002:(str|int|float|bool|null|timestamp|value|merge)")
_NO_BREAK_LAYOUT = re.compile(r"^ *+(- *+)?(\w+:)?\xa0", re.MULTILINE)
_QUOTE_IT = "If it is meant as text, put all of it in double quotes."
_BACKSLASH = "Put text that holds a backslash in single quotes."

_Entries = dict[str, tuple[Node, Node]]


class _Fault(Exception):
    def __init__(self, place: Node, message: str) -> None:
        super().__init__(message)
        self.line = place.start_mark.line + 1


class _Loader(yaml.SafeLoader):
    """Stops at the limit, so that a large file of other data is refused without reading it all."""

    values = 0

    def compose_node(self, parent: Node | None, index: Node | int | None) -> Node:
        node = super().compose_node(parent, index)
        self.values += 1
        if self.values > MAX_VALUES:
            raise _Fault(
                node, f"the limit is {MAX_VALUES:,} values. Check that this is a codebook."
            )
        return node


def parse_codebook(text: str, origin: str) -> Codebook:
    """Read a codebook; `origin` names the file in messages."""
    try:
        documents = _compose(unfenced(text), origin)
        if not documents:
            raise InputError(f"{origin} is empty. A codebook needs a name and categories.")
        if len(documents) > 1:
            raise _Fault(documents[1], "a second YAML document starts here. Keep one per file.")
        _check_expansion(documents[0])
        return _build(documents[0], Codebook)
    except _Fault as fault:
        raise InputError(f"{origin}, line {fault.line}: {fault}") from None
    except RecursionError:
        raise InputError(f"{origin} is nested too deeply. Check that it is a codebook.") from None


def _compose(text: str, origin: str) -> list[Node]:
    try:
        return [node for node in yaml.compose_all(text, _Loader) if not _is_blank(node)]
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        cause = f"the control character U+{error.character:04X} is not allowed. Delete it."
    except ValueError, OverflowError:
        # PyYAML lets these escape, with no place, for a \U code beyond Unicode.
        line = text.count("\n", 0, max(text.find("\\U"), 0)) + 1
        cause = f"an escape names no character. {_BACKSLASH}"
    except yaml.MarkedYAMLError as error:
        line, cause = _explain_syntax(error)
        if pasted := _NO_BREAK_LAYOUT.search(text):
            line = text.count("\n", 0, pasted.start()) + 1
            cause = "a no-break space, as pasted from a web page, breaks the layout. Retype it."
    raise InputError(f"{origin}, line {line}: {cause}")


def _explain_syntax(error: yaml.MarkedYAMLError) -> tuple[int, str]:
    problem, mark = error.problem or "", error.problem_mark
    remedy = "Check the indentation, and put text that holds ': ' or starts with a sign in quotes."
    if "\\t" in problem:
        problem, remedy = "a tab", "Use spaces instead of tabs."
    elif "end of stream" in problem or "<stream end>" in problem:
        mark, remedy = error.context_mark or mark, "Close the quote or bracket that opens here."
    elif "could not find expected ':'" in problem:
        mark, remedy = error.context_mark, "Write 'key: value', or indent a line that continues."
    elif "escape" in problem:
        remedy = _BACKSLASH
    return (mark.line + 1 if mark else 1), f"this is not valid YAML ({problem}). {remedy}"


def _check_expansion(root: Node) -> None:
    values, characters, waiting = 1, 0, [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ScalarNode):
            characters += len(node.value)
        else:
            is_mapping = isinstance(node, MappingNode)
            children = [part for pair in node.value for part in pair] if is_mapping else node.value
            values += len(children)
            waiting += children
        if values > MAX_VALUES or characters > MAX_CHARACTERS:
            raise _Fault(
                node,
                f"the codebook exceeds {MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters "
                "with its aliases (*name) written out. Remove nested aliases, or shorten it.",
            )


def _is_blank(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.tag.endswith(":null")


def _entries(node: MappingNode) -> _Entries:
    merged: _Entries = {}
    own: _Entries = {}
    for key, value in node.value:
        if not isinstance(key, ScalarNode):
            raise _Fault(key, f"a key must be a single word. {_QUOTE_IT}")
        if key.value == "<<" and isinstance(value, MappingNode):
            merged = _entries(value) | merged
        elif key.value in own:
            raise _Fault(
                key,
                f"{key.value!r:.60} is given twice (also on line "
                f"{own[key.value][0].start_mark.line + 1}). "
                "Remove one, or start a new list item with '- '.",
            )
        else:
            own[key.value] = (key, value)
    return merged | own


def _build[Model: Value](node: Node, model: type[Model]) -> Model:
    noun, fields = model.__name__.lower(), model.model_fields
    required = ", ".join(name for name, field in fields.items() if field.is_required())
    if not isinstance(node, MappingNode):
        raise _Fault(node, f"this is not a {noun}. Write it as 'key: value' lines for {required}.")
    entries = _entries(node)
    if model is Codebook and "format" in entries:
        _check_format(entries.pop("format")[1])
    content = {}
    for name, (key, value) in entries.items():
        if name not in fields:
            raise _Fault(key, f"a {noun} has no key {name!r:.60}. {_suggest(name, fields)}")
        if fields[name].is_required() or not _is_blank(value):
            content[name] = _read(value, fields[name].annotation, name)
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise _explain_invalid(error, node, entries, noun) from None


def _check_format(node: Node) -> None:
    stated = _read_scalar(node, "format") or str(FORMAT)
    if stated in (str(FORMAT), f"{FORMAT}.0"):
        return
    if re.fullmatch(r"[1-9][0-9]{0,5}(\.[0-9]{1,5})?", stated):
        raise _Fault(
            node, f"format {stated} is newer than this cdqi reads ({FORMAT}). Upgrade cdqi."
        )
    raise _Fault(node, f"{stated!r:.60} is not a format number. Write 'format: {FORMAT}'.")


def _suggest(name: str, known: Iterable[str]) -> str:
    if near := get_close_matches(name[:60].lower(), list(known), n=1):
        return f"Did you mean {near[0]!r}?"
    return f"Remove it or check its indentation; the keys are {', '.join(known)}."


def _read(node: Node, annotation: object, name: str) -> object:
    """The node as a value of this field's type, or as text for pydantic to convert."""
    arguments = get_args(annotation)
    if _is_blank(node):
        return None
    if type(None) in arguments:
        return _read(node, arguments[0], name)
    if get_origin(annotation) is tuple:
        listed = node.value if isinstance(node, SequenceNode) else [node]
        nodes = [item for item in listed if not _is_blank(item)]
        return _levels_sorted(nodes, [_read(item, arguments[0], name) for item in nodes])
    if isinstance(annotation, type) and issubclass(annotation, Value):
        return _build(node, annotation)
    text = _read_scalar(node, name)
    if get_origin(annotation) is Literal:  # a keyword, in whatever case it was typed
        return next((x for x in arguments if heading_key(str(x)) == heading_key(text)), text)
    return re.sub(r"\.(?=inf|nan)", "", text) if annotation is float else text


def _levels_sorted(nodes: list[Node], items: list[object]) -> list[object]:
    """Levels from the lowest value to the highest; any other list as it is."""
    levels: dict[int, Level] = {}
    for node, item in zip(nodes, items, strict=True):
        if isinstance(item, Level) and levels.setdefault(item.value, item) is not item:
            raise _Fault(node, f"two levels have the value {item.value}. Give each its own.")
    return [levels[value] for value in sorted(levels)] or items


def _read_scalar(node: Node, name: str) -> str:
    if not isinstance(node, ScalarNode):
        found = "a list" if isinstance(node, SequenceNode) else "'key: value'"
        raise _Fault(node, f"{name!r} needs one value here, but YAML reads {found}. {_QUOTE_IT}")
    if not _STANDARD_TAG.fullmatch(node.tag):
        raise _Fault(node, f"YAML reads the start of {name!r} as a tag (!). {_QUOTE_IT}")
    # YAML would silently cut "cites clause #3 by name" at the number sign.
    source, end = node.end_mark.buffer or "", node.end_mark.pointer or 0
    if node.style is None and re.match(r" #\d", source[end : end + 3]):
        raise _Fault(node, f"YAML ends {name!r} at ' #', as if a comment began. {_QUOTE_IT}")
    return str(node.value)


def _explain_invalid(error: ValidationError, node: Node, entries: _Entries, noun: str) -> _Fault:
    first = error.errors()[0]
    kind, detail = first["type"], first["msg"].removeprefix("Value error, ")
    if not first["loc"]:
        return _Fault(entries.get("categories", (node,))[0], f"{detail}.")
    name = str(first["loc"][0])
    if name not in entries:
        return _Fault(node, f"this {noun} has no {name!r}. Add it, or check the indentation.")
    if kind == "too_short":
        cause = f"needs at least {first['ctx']['min_length']}. Add the missing ones"
    elif first["input"] is None or kind == "string_too_short":
        cause = "is empty. Fill it in"
    else:
        remedy = {
            "string_pattern_mismatch": "Use a-z, digits and _, starting with a letter (at most 63)",
            "int_parsing": "Write a whole number",
            "float_parsing": "Write a number such as 0.67",
            "bool_parsing": "Write true or false",
        }.get(kind, detail.replace("Input should", "It should"))
        cause = f"cannot be {first['input']!r:.60}. {remedy}"
    return _Fault(entries[name][0], f"{name!r} {cause}.")
