"""An excerpt of an XML file, short enough for a model to read."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from cdqi.transcripts.markup.parsing import Element, parse

SAMPLE_CHARACTERS = 6000
COUNTED_NAMES = 40
SHOWN_OF_EACH_KIND = 3
TEXT_CHARACTERS = 90
VALUE_CHARACTERS = 40


def xml_sample(path: Path) -> str:
    """How often each element occurs, then the first few of each kind in their places."""
    root = parse(path)
    counts = Counter(element.tag for element in root.iter()).most_common(COUNTED_NAMES)
    heading = "<!-- Elements: " + ", ".join(f"{tag} {count}" for tag, count in counts) + " -->"
    for shown in range(SHOWN_OF_EACH_KIND, 0, -1):
        sample = "\n".join([heading, *_lines(root, _examples(root, shown), 0)])
        if len(sample) <= SAMPLE_CHARACTERS:
            break
    return sample[:SAMPLE_CHARACTERS]


def _examples(root: Element, shown: int) -> set[Element]:
    seen: Counter[tuple[object, ...]] = Counter()
    chosen = {root}
    for parent in root.iter():
        for element in parent:
            seen[kind := (parent.tag, element.tag, element.get("type"), element.get("class"))] += 1
            if seen[kind] <= shown:
                chosen.update((element, *element.iterancestors()))
                # An example is no use without the children that name its speaker.
                chosen.update({child.tag: child for child in reversed(element)}.values())
    return chosen


def _lines(element: Element, chosen: set[Element], depth: int) -> Iterator[str]:
    indent = " " * depth
    attributes = "".join(
        f' {str(key).rpartition("}")[2]}="{_short(str(text), VALUE_CHARACTERS)}"'
        for key, text in element.items()
    )
    start = f"{indent}<{element.tag}{attributes}>{_short(element.text)}"
    end = f"</{element.tag}>{_short(element.tail)}"
    if children := [child for child in element if child in chosen]:
        yield start
        for child in children:
            yield from _lines(child, chosen, depth + 1)
        yield indent + end
    else:
        yield start + ("…" if len(element) else "") + end


def _short(text: str | None, limit: int = TEXT_CHARACTERS) -> str:
    text = " ".join((text or "").split())
    return text if len(text) <= limit else text[:limit] + "…"
