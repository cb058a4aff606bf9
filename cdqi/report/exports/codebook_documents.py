"""A codebook for people to read, as Markdown or as a Word document."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from cdqi.codebooks.schema import Category, Codebook, Source
from cdqi.report.exports.methods import certificate_sentence

_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_RIGHT_TO_LEFT = ("R", "AL")
_STYLES = {"title": "Title", "heading": "Heading 1", "label": "Heading 2", "item": "List Bullet"}


@dataclass(frozen=True)
class _Block:
    kind: Literal["title", "heading", "label", "text", "item", "table"]
    text: str = ""
    rows: tuple[tuple[str, ...], ...] = ()  # the first holds the headings


def markdown(codebook: Codebook) -> str:
    marks = {"title": "# ", "heading": "## ", "label": "### ", "text": "", "item": "- "}
    parts = []
    for kind, blocks in groupby(_blocks(codebook), lambda block: block.kind):
        texts = [
            _markdown_table(each.rows) if kind == "table" else marks[kind] + _escaped(each.text)
            for each in blocks
        ]
        parts.append(("\n" if kind == "item" else "\n\n").join(texts))
    return "\n\n".join(parts) + "\n"


def word_document(codebook: Codebook) -> bytes:
    from docx import Document
    from docx.shared import Inches

    document = Document()
    about = document.core_properties
    about.title, about.author, about.comments = codebook.name[:255], "cdqi", ""
    for block in _blocks(codebook):
        if block.kind != "table":
            _write(document.add_paragraph(style=_STYLES.get(block.kind)), block.text, codebook)
            continue
        table = document.add_table(0, len(block.rows[0]), style="Light List")
        table.autofit = False
        if _is_right_to_left(" ".join(row[-1] for row in block.rows[1:])):
            table.table_direction = True
        for column, inches in zip(table.columns, (0.7, 1.5, 3.8), strict=True):
            column.width = Inches(inches)
        for row in block.rows:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                _write(cell.paragraphs[0], text, codebook)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _blocks(codebook: Codebook) -> Iterator[_Block]:
    yield _Block("title", f"{codebook.name}, version {codebook.version}")
    for text in (codebook.setting, codebook.credit, certificate_sentence(codebook)):
        if text:
            yield _Block("text", text)
    if codebook.filter:
        yield from (_Block("label", "What is coded"), _Block("text", codebook.filter))
    for category in codebook.categories:
        yield from _category_blocks(category)


def _category_blocks(category: Category) -> Iterator[_Block]:
    yield _Block("heading", category.name)
    yield _Block("text", category.definition)
    yield _Block("text", f"Variable: {category.id}. Measurement: {category.measurement}.")
    levels = [(f"{x.value}{'†' * x.added}", x.label or "", x.anchor) for x in category.levels]
    yield _Block("table", rows=(("Level", "Label", "Anchor"), *levels))
    if any(level.added for level in category.levels):
        yield _Block("text", "† The credited source gives no anchor for this level.")
    lists = {
        "Decision rules": category.rules,
        "Not applicable": [category.not_applicable] if category.not_applicable else [],
        "Invented examples": [f"{x.value}: {x.example}" for x in category.levels if x.example],
        "Sources": list(map(_cited, category.sources)),
    }
    for label, items in lists.items():
        if items:
            yield _Block("label", label)
            yield from (_Block("item", item) for item in items)


def _cited(source: Source) -> str:
    place = ", ".join(filter(None, (source.reference, source.location)))
    quote = f": “{source.quote}”" if source.quote else ""
    return place + quote + " (chosen by similarity, not cited by the writer)" * source.retrieved


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))


def _markdown_table(rows: tuple[tuple[str, ...], ...]) -> str:
    headings, *lines = ("| " + " | ".join(map(_escaped, row)) + " |" for row in rows)
    return "\n".join([headings, "|---" * len(rows[0]) + "|", *lines])


def _is_right_to_left(text: str) -> bool:
    directions = Counter(map(unicodedata.bidirectional, text))
    return sum(directions[each] for each in _RIGHT_TO_LEFT) > directions["L"]


def _write(paragraph: Any, text: str, codebook: Codebook) -> None:
    """Word takes the direction from the paragraph and from each run, never from the letters."""
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    if not _is_right_to_left(text):
        paragraph.add_run(text)
        return
    paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    for at, piece in enumerate(re.split(r"([A-Za-z]+(?:[ ,.'-]{1,2}[A-Za-z]+)*)", text)):
        run = paragraph.add_run(piece)
        if not at % 2:
            run.font.rtl = True
            language = OxmlElement("w:lang", {qn("w:bidi"): codebook.language})
            run._r.get_or_add_rPr().append(language)
