"""Marking up a record that a file holds as the unbroken text of its printed pages."""

import re
from typing import TYPE_CHECKING

from lxml import etree

from cdqi.transcripts.markup.parsing import Element
from cdqi.transcripts.markup.paths import pattern

if TYPE_CHECKING:
    from cdqi.transcripts.xml_profile import PrintedText


def mark_up(element: Element, rules: PrintedText) -> None:
    """Replaces the element's text with <label>, <remark>, <p> and <aside> elements."""
    text = "\n".join(" ".join(line.split()) for line in (element.text or "").split("\n"))
    element.text = None

    def add(tag: str, words: str) -> None:
        etree.SubElement(element, tag).text = words

    first = next(filter(None, (pattern(rule).search(text) for rule in rules.start)), None)
    if not first:
        return
    end = max((x.start() for x in pattern(rules.end).finditer(text, first.end())), default=None)
    add("aside", text[: first.start()] + "\n" + (text[end:] if end else ""))
    text = text[first.start() : end]
    for rule in rules.furniture:
        add("aside", " ".join(match[0] for match in pattern(rule).finditer(text)))
        text = pattern(rule).sub("", text)
    text = re.sub(r"\n\n+", "\n", pattern(rules.broken_word).sub("", text))

    position = 0
    for match in pattern(f"(?P<label>{rules.label})|{rules.remark}").finditer(text):
        add("p", text[position : match.start()])
        add("label" if match["label"] else "remark", match[0])
        position = match.end()
    add("p", text[position:])
