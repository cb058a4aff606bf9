"""The paths in a profile: XPath 1.0, with `matches(text, pattern)` added."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import methodcaller

from lxml import etree

from cdqi.transcripts.documents import tidy
from cdqi.transcripts.markup.parsing import Element, text_of
from cdqi.transcripts.timed_patterns import MAX_PATTERN_CHARACTERS, compile_pattern

pattern = lru_cache(maxsize=256)(compile_pattern)
_NAME = re.compile(r"[^\W\d][\w.-]*")
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
_PREFIXED = re.compile(r"(?<!xml)(?<!:):(?!:)")
_IS_ANCHORED = re.compile(r"\s*(?:[/.(@]|[\w-]+\()")


def check_path(path: str) -> str:
    """Raises ValueError, which pydantic reports under the field's name."""
    if len(path) > MAX_PATTERN_CHARACTERS:
        raise ValueError(f"a path may have at most {MAX_PATTERN_CHARACTERS:,} characters")
    if _PREFIXED.search(_STRING.sub("", path)):
        raise ValueError(f"{path!r} has a namespace prefix; write names without prefixes")
    try:
        _compiled(path)  # only compiled, since running it has no time limit here
    except etree.XPathError as error:
        raise ValueError(f"{path!r} is not XPath 1.0 ({error})") from error
    return path


def select(root: Element, paths: Iterable[str]) -> Iterator[Element]:
    """The elements that the paths find, anywhere below the root."""
    for path in paths:
        found = root.iter(path) if _NAME.fullmatch(path) else _compiled(anywhere(path))(root)
        if isinstance(found, Iterator | list):
            yield from (each for each in found if isinstance(each, Element))


def anywhere(path: str) -> str:
    return path if _IS_ANCHORED.match(path) else f"//{path}"


def values(element: Element, paths: Iterable[str], used: set[Element] | None = None) -> list[str]:
    """The text that each path finds from the element. Elements that gave it join `used`."""
    texts = []
    for path in paths:
        if not (found := _finder(path)(element)):
            continue
        if used is not None and isinstance(found, list):
            used.update(each for each in found[:1] if isinstance(each, Element))
        if text := _as_text(found):
            texts.append(text)
    return texts


def value(element: Element, paths: Iterable[str], used: set[Element] | None = None) -> str:
    return next(iter(values(element, paths, used)), "")


def _as_text(found: object) -> str:
    if isinstance(found, list):
        return next(filter(None, map(_as_text, found)), "")
    if isinstance(found, Element):
        return text_of(found)
    return tidy(found) if isinstance(found, str) else ""


def _matches(_context: object, text: object, rule: str) -> bool:
    return pattern(rule).search(_as_text(text)) is not None


@lru_cache(maxsize=1024)
def _finder(path: str) -> Callable[[Element], object]:
    """Most paths name one attribute, which is many times quicker to get without XPath."""
    is_attribute = path.startswith("@") and _NAME.fullmatch(path, 1)
    return methodcaller("get", path[1:]) if is_attribute else _compiled(path)


@lru_cache(maxsize=1024)
def _compiled(path: str) -> etree.XPath:
    extensions = {(None, "matches"): _matches}
    return etree.XPath(path, extensions=extensions, regexp=False, smart_strings=False)
