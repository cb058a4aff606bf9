"""XML profiles that code proposes, from which elements recur and what they hold."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from cdqi.agents.speaker_signs import chair_pattern, likeliest, turn_taking
from cdqi.text import count_words
from cdqi.tools.parse_check import FEWEST_TURNS
from cdqi.transcripts.markup.parsing import Element, parse, text_of
from cdqi.transcripts.xml_profile import XmlProfile

_ELEMENTS_TRIED = 20_000
_CHILDREN_TRIED = 12
_LONGEST_FIELD = 15  # words
_SPEAKER = re.compile(
    r"(?i)speak|name|namn|naam|navn|nom|who|^@by$|redner|sprek|tal[ae]r|ora[td]|puhuja|person"
)
_PARTY = re.compile(r"(?i)part[iy]|fra[ck]ti|group|grup|puolue|klub")
_DATE = re.compile(r"(?i)dat(?:e|um|o)|fecha")


def xml_candidates(file: Path, name: str) -> list[XmlProfile]:
    """The likeliest first."""
    root = parse(file)
    by_tag: dict[str, list[Element]] = defaultdict(list)
    for element in islice(root.iterdescendants(), _ELEMENTS_TRIED):
        by_tag[str(element.tag)].append(element)
    texts = {tag: list(map(text_of, elements)) for tag, elements in by_tag.items()}
    most = max((sum(map(len, each)) for each in texts.values()), default=0) or 1
    spoken = [tag for tag, each in texts.items() if not _is_field(each)]
    proposals: list[tuple[float, dict[str, Any]]] = []
    for tag, elements in by_tag.items():
        if len(elements) < FEWEST_TURNS:
            continue
        if tag in spoken:
            share = sum(map(len, texts[tag])) / most
            proposals += [(merit * share, each) for merit, each in _as_turns(tag, elements)]
        elif all(_stands_alone(element, {root.tag, *spoken}) for element in elements):
            # Below any element that holds whole turns, which is the safer reading.
            label = {"label": tag, **_naming(texts[tag])}
            proposals.append((_merit(tag, texts[tag]) / 2, label))
    common = {
        "name": name,
        "root": root.tag,
        "paragraphs": spoken,
        "date": list(islice(_date_paths(root), 1)),
    }
    return [XmlProfile.model_validate(common | fields) for fields in likeliest(proposals)]


def _as_turns(tag: str, elements: Sequence[Element]) -> Iterator[tuple[float, dict[str, Any]]]:
    found: dict[str, list[str]] = defaultdict(list)
    for element in elements:
        for path, text in _parts(element).items():
            found[path].append(text)
    fields = {path: texts for path, texts in found.items() if _is_field(texts)}
    parties = [path for path in fields if _PARTY.search(path.rpartition("/")[2])]
    # Beside running text, a short element is a word in italics. Beside paragraphs it is a field.
    has_running_text = any(
        element.xpath("boolean(text()[normalize-space()])") for element in elements
    )
    children = [path for path in fields if not {"@", "/"} & set(path)]
    for path, names in fields.items():
        if path not in parties and len(names) > 0.75 * len(elements):
            yield (
                _merit(path, names),
                {
                    "turn": tag,
                    "speaker": path,
                    "party": parties[:1],
                    **_naming(names),
                    "skip": [] if has_running_text else [f"{tag}/{child}" for child in children],
                },
            )


def _stands_alone(element: Element, containers: Container[object]) -> bool:
    """A first name within a record of a person is no label."""
    return not len(element) and next(element.iterancestors()).tag in containers


def _naming(names: Sequence[str]) -> dict[str, Any]:
    """What stands in brackets may be a party, which raters must not be shown as part of a name."""
    asides = [r"(?P<name>[^(]+?) ?\(.*"] * any("(" in name for name in names)
    return {"chair": chair_pattern(names), "name_patterns": asides}


def _parts(element: Element, prefix: str = "") -> dict[str, str]:
    """The text at each path from the element to an attribute, a child or a grandchild."""
    parts = {f"{prefix}@{key!s}": str(text) for key, text in element.items() if "{" not in str(key)}
    for child in reversed(list(islice(element, _CHILDREN_TRIED))):
        parts[f"{prefix}{child.tag}"] = text_of(child)
        if not prefix:
            parts |= _parts(child, f"{child.tag}/")
    return {path: text for path, text in parts.items() if text}


def _is_field(texts: Sequence[str]) -> bool:
    """Short, and seldom a sentence."""
    sentences = sum(text.endswith((".", "!", "?", "。")) for text in texts)
    return sentences < len(texts) / 2 and max(map(count_words, texts)) <= _LONGEST_FIELD


def _merit(path: str, names: Sequence[str]) -> float:
    """Ids, parties and types of speech take turns too, but are seldom many full names."""
    distinct = set(names)
    in_full = sum(" " in name and not re.search(r"\d", name) for name in distinct) / len(distinct)
    is_hinted = bool(_SPEAKER.search(path))
    if not is_hinted and (in_full < 0.5 or len(distinct) < 4):
        return 0
    return turn_taking(names) * (is_hinted + 2 * in_full)


def _date_paths(root: Element) -> Iterator[str]:
    for element in islice(root.iter(), 200):
        fields = {f"/@{key!s}": str(text) for key, text in element.items() if "{" not in str(key)}
        for step, text in (fields | {"": element.text or ""}).items():
            if _DATE.search(step or str(element.tag)) and re.search(r"\d{4}", text):
                yield f"//{element.tag}{step}"
