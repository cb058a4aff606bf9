"""A codebook as a REFI-QDA file: a code for each category, and a subcode for each level.

What the format has no place for follows a description as labelled paragraphs, or is kept in a set.
"""

import json
import re
from collections.abc import Iterable
from uuid import NAMESPACE_URL, uuid5

from lxml import etree

from cdqi.codebooks.schema import Category, Codebook

NOT_APPLICABLE = "Not applicable"
FILTER = "Not applicable in any category"
RECORD = "cdqi record"
LABELS = "Rule|Measurement|Id|Example"

_NAMESPACE = "urn:QDA-XML:codebook:1.0"
_LOOKS_LABELLED = re.compile(rf"^(?=\\*\[(?:{LABELS})\] )", re.MULTILINE)


def dump_qdc(codebook: Codebook) -> bytes:
    root = etree.Element(_tag("CodeBook"), origin="cdqi", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    codes = etree.SubElement(root, _tag("Codes"))
    if codebook.filter:
        _code(codes, f"{codebook.name}/", FILTER, _description(codebook.filter))
    members = [_category(codes, codebook.name, each) for each in codebook.categories]
    sets = etree.SubElement(root, _tag("Sets"))
    record = etree.SubElement(sets, _tag("Set"), guid=_guid(codebook.name), name=RECORD)
    etree.SubElement(record, _tag("Description")).text = json.dumps(_record(codebook))
    for member in members:
        etree.SubElement(record, _tag("MemberCode"), guid=member.attrib["guid"])
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _category(codes: etree._Element, codebook: str, category: Category) -> etree._Element:
    path = f"{codebook}/{category.id}"
    fields = [("Rule", rule) for rule in category.rules]
    fields += [("Measurement", category.measurement), ("Id", category.id)]
    code = _code(codes, path, category.name, _description(category.definition, fields))
    code.set("isCodable", "false")
    for level in category.levels:
        name = f"{level.value} = {level.label}" if level.label else str(level.value)
        example = [("Example", level.example)] if level.example else []
        _code(code, f"{path}/{level.value}", name, _description(level.anchor, example))
    if category.not_applicable:
        _code(code, f"{path}/null", NOT_APPLICABLE, _description(category.not_applicable))
    return code


def _code(parent: etree._Element, path: str, name: str, description: str) -> etree._Element:
    code = etree.SubElement(parent, _tag("Code"), guid=_guid(path), name=name, isCodable="true")
    etree.SubElement(code, _tag("Description")).text = description
    return code


def _description(text: str, fields: Iterable[tuple[str, str]] = ()) -> str:
    paragraphs = [("", text), *((f"[{label}] ", value) for label, value in fields)]
    return "\n\n".join(label + _LOOKS_LABELLED.sub(r"\\", value) for label, value in paragraphs)


def _record(codebook: Codebook) -> dict[str, object]:
    """All that raters do not read."""
    about = codebook.model_dump(exclude={"categories", "filter"}, exclude_defaults=True)
    return about | {
        "categories": {
            each.id: each.model_dump(include={"sources", "locked"}, exclude_defaults=True)
            | {"added": [level.value for level in each.levels if level.added]}
            for each in codebook.categories
        }
    }


def _guid(path: str) -> str:
    """The same in every export, so that a program can tell a code that it has already."""
    return str(uuid5(NAMESPACE_URL, f"cdqi:{path}"))


def _tag(name: str) -> str:
    return f"{{{_NAMESPACE}}}{name}"
