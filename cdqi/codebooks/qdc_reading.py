"""A REFI-QDA file, from cdqi or a program such as ATLAS.ti, MAXQDA or NVivo, as a codebook."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from typing import Any

from lxml import etree
from pydantic import BaseModel, ValidationError

from cdqi.codebooks.qdc_writing import FILTER, LABELS, NOT_APPLICABLE, RECORD
from cdqi.codebooks.schema import Change, Codebook, Source
from cdqi.errors import InputError

MOST_CATEGORIES = 500
READ_AS_PRESENCE = (
    "A QDA code has no levels, so it is read as 0 (absent) or 1 (present), and as nominal, which "
    "keeps it out of the index. Set `measurement: ordinal` where presence means better discourse."
)

_LEVEL = re.compile(r"([-+]?\d{1,4})(?:(?:\s*[=:)–—]\s*|\s*[.-]\s+|\s+)(\S.*)|\.?)", re.DOTALL)
_LABELLED = re.compile(rf"^\[({LABELS})\] ", re.MULTILINE)
_ESCAPE = re.compile(rf"^\\(?=\\*\[(?:{LABELS})\] )", re.MULTILINE)

Code = etree._Element
Fields = dict[str, Any]


class _CategoryRecord(BaseModel):
    sources: tuple[Source, ...] = ()
    locked: bool = False
    added: tuple[int, ...] = ()


class _Record(BaseModel, extra="allow"):
    categories: dict[str, _CategoryRecord] = {}


def parse_qdc(data: bytes, name: str, origin: str) -> Codebook:
    """`name` is for a codebook that brings none; `origin` names the file in messages."""
    root = _root(data, origin)
    codes = root.findall("{*}Codes/{*}Code")
    filters = [code for code in codes if _name(code) == FILTER]
    read = [each for code in codes if code not in filters for each in _categories(code, "")]
    if not 0 < len(read) <= MOST_CATEGORIES:
        raise InputError(
            f"{origin} has {len(read):,} codes that can be applied, and a codebook needs 1 to "
            f"{MOST_CATEGORIES}. Export the codes that you want rated."
        )
    try:
        record = _record(root)
        content: Fields = {"name": name} | (record.model_extra or {})
        content["filter"] = _described(filters[0])[0] or None if filters else None
        content["categories"] = _completed([category for category, _ in read], record)
        codebook = Codebook.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"{origin} cannot be read as a codebook ({' '.join(map(str, fault['loc']))}: "
            f"{fault['msg']}). Correct that, or delete the set named {RECORD!r}, and export again."
        ) from None
    if all(is_scale for _, is_scale in read):
        return codebook
    author = (root.get("origin") or "").strip() or "REFI-QDA"
    change = Change(version=codebook.version, author=author, reason=READ_AS_PRESENCE)
    return codebook.model_copy(update={"history": (*codebook.history, change)})


def _root(data: bytes, origin: str) -> Code:
    remedy = "Export the codebook again as REFI-QDA Codebook (.qdc)."
    try:
        root = etree.fromstring(data.lstrip(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{origin} is not well-formed XML ({error.msg}). {remedy}") from None
    if etree.QName(root).localname != "CodeBook" or root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
        raise InputError(f"{origin} is XML, but not a REFI-QDA codebook. {remedy}")
    return root


def _record(root: Code) -> _Record:
    ours = [each for each in root.iterfind("{*}Sets/{*}Set") if _name(each) == RECORD]
    text = ours[0].findtext("{*}Description") if ours else None
    return _Record.model_validate_json(text or "{}")


def _categories(code: Code, parent: str) -> Iterator[tuple[Fields, bool]]:
    """Each category at or under this code, and whether the file gave its levels."""
    name = f"{parent}: {_name(code)}" if parent else _name(code)
    definition, fields = _described(code)
    labelled = {label.lower(): value for label, value in fields if label in ("Id", "Measurement")}
    category: Fields = {"name": name, "definition": definition or name} | labelled
    category["rules"] = [value for label, value in fields if label == "Rule"]
    children = code.findall("{*}Code")
    if scale := _scale(children):
        yield category | scale, True
        return
    if code.get("isCodable", "true").strip().lower() not in ("false", "0"):
        levels = [
            {"value": 0, "label": "Absent", "anchor": "The code fits nothing in the text."},
            {"value": 1, "label": "Present", "anchor": "The code fits some part of the text."},
        ]
        yield {"measurement": "nominal"} | category | {"levels": levels}, False
    for child in children:
        yield from _categories(child, name)


def _scale(children: list[Code]) -> Fields | None:
    """Subcodes are levels if each name starts with a different whole number."""
    levels: list[Fields] = []
    not_applicable = None
    for child in children:
        (anchor, fields), name = _described(child), _name(child)
        if name.casefold() == NOT_APPLICABLE.casefold():
            not_applicable = anchor or name
        elif (level := _LEVEL.fullmatch(name)) and child.find("{*}Code") is None:
            example = dict(fields).get("Example")
            named = {"value": int(level[1]), "label": level[2]}
            levels.append(named | {"anchor": anchor or level[2] or name, "example": example})
        else:
            return None
    if not 2 <= len(levels) == len({level["value"] for level in levels}):
        return None
    return {"levels": sorted(levels, key=lambda x: x["value"]), "not_applicable": not_applicable}


def _completed(categories: list[Fields], record: _Record) -> list[Fields]:
    taken: set[str] = set()
    for category in categories:
        stem = category.get("id") or _id_from(category["name"])
        ids = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        category["id"] = next(id_ for id_ in ids if id_ not in taken)
        taken.add(category["id"])
        kept = record.categories.get(category["id"], _CategoryRecord())
        category |= {"sources": kept.sources, "locked": kept.locked}
        for level in category["levels"]:
            level["added"] = level["value"] in kept.added
    return categories


def _id_from(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    slug = "_".join(re.findall(r"[a-z0-9]+", letters))
    return (slug if slug[:1].isalpha() else f"code_{slug}")[:56].rstrip("_")


def _name(code: Code) -> str:
    return code.get("name", "").strip()


def _described(code: Code) -> tuple[str, list[tuple[str, str]]]:
    """The description, and the labelled paragraphs that follow it."""
    parts = _LABELLED.split(code.findtext("{*}Description") or "")
    text, *rest = (_ESCAPE.sub("", part).strip() for part in parts)
    return text, list(zip(rest[::2], rest[1::2], strict=True))
