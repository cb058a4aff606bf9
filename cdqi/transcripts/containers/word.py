"""The lines of a Word (.docx) file, with the formatting that tells labels and headings apart."""

import io
import re
from collections.abc import Iterator
from typing import Any

from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import Line

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_UNDERLINE, _ALIGNMENT, _HIDDEN = f"{_W}rPr/{_W}u", f"{_W}pPr/{_W}jc", f"{_W}rPr/{_W}vanish"
_BOLD, _RUN_STYLE = f"{_W}rPr/{_W}b", f"{_W}rPr/{_W}rStyle"
_OFF = (None, "none", "0", "false")
# Text moved away under tracked changes, and the duplicate that Word keeps of each text box.
_NOT_SHOWN = (f"{_W}moveFrom", "{*}Fallback")


def read_word_lines(data: bytes) -> Iterator[Line]:
    import docx

    document = docx.Document(io.BytesIO(data))
    styles = {s.get(f"{_W}styleId"): s for s in document.styles.element.iter(f"{_W}style")}
    names = {key: _value(style, f"{_W}name") or "" for key, style in styles.items()}
    underlines, alignments, bolds = (
        {key: _inherited(styles, key, path) for key in styles}
        for path in (_UNDERLINE, _ALIGNMENT, _BOLD)
    )
    for_speakers = {k for k, x in names.items() if load_layout("dialogue")["label_style"].search(x)}
    body = document.element.body
    for element in list(body.iter(*_NOT_SHOWN)):
        element.clear()

    for paragraph in body.iter(f"{_W}p"):
        style = _value(paragraph, f"{_W}pPr/{_W}pStyle")
        whole, lead, underlined = "", "", True
        for run, text in _runs(paragraph):
            if len(lead) == len(whole):
                own = _value(run, _RUN_STYLE)
                is_bold = (_value(run, _BOLD) or bolds.get(own) or bolds.get(style)) not in _OFF
                if is_bold or own in for_speakers or not text.strip():
                    lead += text
            whole += text
            if underlined and text.strip("<>: \t\n"):
                underlined = (_value(run, _UNDERLINE) or underlines.get(style)) not in _OFF
        centred = (_value(paragraph, _ALIGNMENT) or alignments.get(style)) == "center"
        name = names.get(style, "")
        is_heading = re.match(r"(?i)heading|(sub)?title|toc ", name) is not None
        leads = iter(lead.split("\n"))
        for line in whole.split("\n"):
            kind = "first cell" if _opens_row(paragraph) else name
            yield Line(line, underlined, centred, next(leads, ""), kind, is_heading)


def _runs(paragraph: Any) -> Iterator[tuple[Any, str]]:
    for run in paragraph.iter(f"{_W}r"):
        if next(run.iterancestors(f"{_W}p")) is not paragraph:
            continue
        text = "".join(
            (part.text or "") if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "")
            for part in run
        )
        # The Knesset marks speakers with hidden angle brackets; other hidden text is dropped.
        if _value(run, _HIDDEN) in _OFF or not text.strip("<> \n"):
            yield run, text


def _opens_row(paragraph: Any) -> bool:
    cell = paragraph.getparent()
    return cell.tag == f"{_W}tc" and next(cell.itersiblings(cell.tag, preceding=True), None) is None


def _value(element: Any, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else str(found.get(f"{_W}val", "on"))


def _inherited(styles: dict[str | None, Any], key: str | None, path: str) -> str | None:
    seen = set()
    while key in styles and key not in seen:
        seen.add(key)
        if value := _value(styles[key], path):
            return value
        key = _value(styles[key], f"{_W}basedOn")
    return None
