"""The lines of a web page, without its menus and scripts."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import Line

_LAYOUT = load_layout("dialogue")
_INLINE = re.compile(
    "a|abbr|acronym|b|bd[io]|big|cite|code|del|em|font|i|img|ins|label|mark|nobr|q|s|small|span"
    "|strong|su[bp]|time|tt|u|wbr|ruby|rb|rt|rp"
)
_UNSPOKEN = re.compile("head|script|style|noscript|template|svg|nav|footer|button|select|rt|rp")
_FURNITURE_CLASS = re.compile(
    r"(?<!\S)(?:share(?:-(?:bar|text|links?|buttons?))?|(?:site-|page-)?footer|breadcrumbs?)(?!\S)"
)


class _Context(NamedTuple):
    """What an element inherits from those around it."""

    style: str = ""
    is_hidden: bool = False
    is_lead: bool = False
    is_heading: bool = False
    is_preformatted: bool = False
    is_main: bool = False


class _Collector:
    """Takes the parser's events, so that no tree is built and depth costs nothing."""

    def __init__(self) -> None:
        self._lines: list[tuple[Line, bool]] = []
        self._stack = [_Context()]
        self._pieces: list[str] = []
        self._leading = 0  # how many of the pieces are the line's lead
        self._previous_tag = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer, classes = self._stack[-1], attributes.get("class", "")
        style, is_inline = outer.style, _INLINE.fullmatch(tag)
        if not is_inline:
            self._end_line()
            if tag in ("td", "th"):
                style = "first cell" if self._previous_tag == "tr" else "cell"
            elif tag != "br" and style != "first cell":
                style = f"{tag} {classes}".strip()
        self._previous_tag = tag
        is_bold = tag in ("b", "strong") or _LAYOUT["bold"].search(attributes.get("style", ""))
        is_for_speakers = is_inline and _LAYOUT["label_style"].search(classes)
        is_furniture = attributes.get("role") in ("navigation", "banner", "contentinfo")
        is_furniture = is_furniture or _FURNITURE_CLASS.search(classes) is not None
        is_hidden = is_furniture or "hidden" in attributes or _UNSPOKEN.fullmatch(tag)
        self._stack.append(
            _Context(
                style,
                outer.is_hidden or bool(is_hidden),
                outer.is_lead or bool(is_bold or is_for_speakers),
                outer.is_heading or re.fullmatch("h[1-6]", tag) is not None,
                outer.is_preformatted or tag == "pre",
                outer.is_main or tag == "main",
            )
        )

    def end(self, tag: str) -> None:
        if not _INLINE.fullmatch(tag):
            self._end_line()
        if len(self._stack) > 1:
            self._stack.pop()

    def data(self, text: str) -> None:
        context = self._stack[-1]
        if context.is_hidden:
            return
        for number, piece in enumerate(text.split("\n") if context.is_preformatted else [text]):
            if number:
                self._end_line()
            if self._leading == len(self._pieces) and (context.is_lead or not piece.strip()):
                self._leading += 1
            self._pieces.append(piece)

    def close(self) -> list[Line]:
        self._end_line()
        main = [line for line, is_main in self._lines if is_main]
        return main or [line for line, _ in self._lines]

    def _end_line(self) -> None:
        if text := " ".join("".join(self._pieces).split()):
            around, lead = self._stack[-1], "".join(self._pieces[: self._leading])
            line = Line(text, lead=lead, style=around.style, is_heading=around.is_heading)
            self._lines.append((line, around.is_main))
        self._pieces, self._leading = [], 0


def read_page_lines(markup: str) -> list[Line]:
    from lxml import etree

    collector: Any = _Collector()  # lxml needs only the methods that it has
    parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True)
    parser.feed(markup.encode())
    return cast(list[Line], parser.close())
