"""Telling XML from other files, and parsing it without reading anything else."""

import codecs
import os
import re
from collections.abc import Container
from html.entities import name2codepoint
from pathlib import Path

from lxml import etree

from cdqi.errors import InputError
from cdqi.text import read_bytes
from cdqi.transcripts.documents import tidy

Element = etree._Element  # no `type` statement, which isinstance would refuse
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
MAX_NESTING = 256  # libxml2's own limit, as are those on entities and on one run of text

_OPENING_BYTES = 16_384
_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->)*+"
_FIRST_TAG = re.compile(rf"{_PROLOG}<(!DOCTYPE\s+)?((?:[\w.-]+:)?([\w.-]+))([^>]*)", re.S | re.I)
_HTML = {"head", "body", "div", "p", "pre", "table", "article", "section", "main"}


def opening(path: Path, offset: int = 0) -> str:
    """A little of the file, good enough to recognise it by. Empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            file.seek(max(0, file.seek(0, os.SEEK_END) + offset) if offset else 0)
            data = file.read(_OPENING_BYTES)
    except OSError:
        return ""
    # Names in these formats are ASCII, which UTF-16 only pads.
    data = data.replace(b"\0", b"") if is_wide else data
    return data.decode("utf-8-sig", errors="ignore")


def root_name(path: Path, known: Container[str] = ()) -> str | None:
    """The outermost element of an XML file. None for a web page, or text that opens with '<'."""
    text = opening(path)
    is_declared = text.lstrip().startswith("<?xml")
    if not (match := _FIRST_TAG.match(text)):
        return "unknown" if is_declared else None
    doctype, tag, name, attributes = match.groups()
    if name.lower() == "html" or (name.lower() in _HTML and not is_declared):
        return None
    if is_declared or doctype or "xmlns" in attributes or name in known:
        return name
    return name if opening(path, -200).rstrip().endswith(f"</{tag}>") else None


class _StandardEntities(etree.Resolver):
    """Answers every request for an outside DTD with HTML's entities, which is what most define.

    libxml2 asks for the DTD whenever ids are not collected, whatever `load_dtd` says.
    """

    _DTD = "".join(f'<!ENTITY {x} "&#{code};">' for x, code in name2codepoint.items() if code > 127)

    def resolve(self, _url: str, _public_id: str, context: object) -> object:  # type: ignore[override]
        return self.resolve_string(self._DTD, context)  # type: ignore[call-arg]


def parse(path: Path) -> Element:
    """The file's elements, under their names without namespaces."""
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]  # the stubs lack this value
        load_dtd=False,
        no_network=True,
        huge_tree=False,
        collect_ids=False,  # published files repeat ids
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_StandardEntities())
    try:
        root = etree.fromstring(read_bytes(path).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path.name} {_explain(error)}") from error
    for element in root.iter(etree.Element):
        if (tag := element.tag)[0] == "{":
            element.tag = tag.partition("}")[2]
    return root


def text_of(element: Element) -> str:
    if len(element) == 0:
        return tidy(element.text or "")
    return tidy(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def _explain(error: etree.XMLSyntaxError) -> str:
    cause = " ".join(str(error.msg).split())
    if re.search("amplification|entity reference loop|entity nesting", cause):
        return "has entities that expand beyond the limit. Write their text out instead."
    if "Excessive depth" in cause:
        return f"nests elements deeper than the limit of {MAX_NESTING}. Flatten it."
    if re.search("too long|[Bb]uffer size limit|huge text", cause):
        return "has a run of text longer than the limit of 10 MB. Split it into paragraphs."
    if re.search("Entity '.*' not defined", cause):
        return (
            f"uses an entity whose text is not in the file ({cause}). "
            "Other files are never read for entities: write its text in its place."
        )
    if re.search("(?i)encoding|UTF-8", cause):
        return (
            f"is not in the encoding that its first line declares ({cause}). "
            "Save it in that encoding, or download it again."
        )
    return f"is not well-formed XML ({cause}). Repair it or download it again."
