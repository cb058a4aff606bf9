"""Text profiles that code proposes, from the ways in which stenographers label speakers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import regex

from cdqi.agents.speaker_signs import chair_pattern, likeliest, literal, turn_taking
from cdqi.transcripts.documents import open_document
from cdqi.transcripts.text_profile import TextProfile

_LINES_TRIED = 2500
_LABEL_CHARACTERS = 200
_OPENING_LINES = 12
_TIME = r"[\[(]?\d{1,2}[:.]\d\d(?:[:.]\d\d)?[\])]?"
_PREFIXES = (
    "",
    rf"(?:{_TIME}|\d{{1,4}}[.)]) ?",
    r"[^\w\s(\"“„«]{1,3} ?",
    r"[<\[{]+[^<>\[\]{}]{1,20}[>\]}]+ ",
)
_WORD = r"[\p{Lu}\p{Lo}](?:[\p{L}\p{M}.'’\"׳״]|(?<!\.)-(?=\p{L}))*"
_CAPITALS = r"\p{Lu}[\p{Lu}\p{M}'’\-]+"
_ANY_NAME = rf"{_WORD}(?:,? (?:\p{{Ll}}[\p{{L}}.'’]{{0,9}} ){{0,2}}{_WORD}){{0,9}}?"
_LOUD_NAME = (
    rf"(?:\p{{Lu}}[\p{{L}}.]{{0,9}} (?:\p{{Ll}}{{1,9}} )?)?{_CAPITALS}(?:,? \p{{Lu}}+){{0,12}}"
)
_TITLED_NAME = (
    r"(?:(?:M|Mr|Mrs|Ms|Dr|Sr|Sra)\.|Mme|Senator|Chair\w*|The)(?: l[ea] \w+| "
    r"\p{Lu}[\p{L}'’\-]+){1,3}"
)
# What stands in brackets may be a party, which raters must not be shown as part of a name.
_ASIDE = r"[(\[（](?P<affiliation>[^()\[\]]{1,100})[)\]）]"
_AFTER_NAME = rf"(?: ?{_ASIDE})?(?: ?{_TIME})?"
_LABELS = (
    (_ANY_NAME, rf"{_AFTER_NAME} ?[:：]"),
    (_ANY_NAME, rf"(?<!\.){_AFTER_NAME}(?:\. ?| |(?=[—–]))[—–-]+"),
    (_ANY_NAME, rf"{_AFTER_NAME} ?[|>»\]】*]+:?"),
    (_ANY_NAME, rf" ?{_ASIDE}\.?$"),
    (_ANY_NAME, rf" ?{_ASIDE}\."),
    (_ANY_NAME, rf"(?<!\.){_AFTER_NAME}$"),
    (_LOUD_NAME, rf"{_AFTER_NAME}[.:](?= |$)"),
    (_LOUD_NAME, rf"{_AFTER_NAME}$"),
    (_TITLED_NAME, rf"(?<!\.){_AFTER_NAME}\.(?= )"),
    (r"(?<=\W)[\p{Han}\p{Hiragana}\p{Katakana}ー]{2,20}", rf"(?:{_ASIDE})? "),
)
_NOTE_LINE = r"(?:\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）|〔[^〔〕]*〕)\.?$"


def text_candidates(file: Path, others: Sequence[Path], name: str) -> list[TextProfile]:
    """The likeliest first. `others` are files that may share the layout."""
    lines = [line.text[:_LABEL_CHARACTERS] for line in open_document(file).lines[:_LINES_TRIED]]
    found: dict[tuple[int, ...], tuple[float, tuple[str, list[str]]]] = {}
    for pattern in _patterns():
        match = regex.compile(pattern).match
        labels = {at: label["name"] for at, line in enumerate(lines) if (label := match(line))}
        if merit := turn_taking(list(labels.values())):
            found.setdefault(tuple(labels), (merit, (pattern, list(labels.values()))))
    best = likeliest(list(found.values()))
    openings = [_opening(each) for each in others] if best else []
    return [
        TextProfile.model_validate(
            {
                "name": name,
                "recognise": _shared_words(lines, speakers, openings),
                "speaker": pattern,
                "skip": _NOTE_LINE,
                "chair": chair_pattern(speakers),
            }
        )
        for pattern, speakers in best
    ]


def _patterns() -> Iterator[str]:
    for prefix, (name, close) in product(_PREFIXES, _LABELS):
        yield f"{prefix}(?P<name>{name}){close}"


def _shared_words(lines: Sequence[str], speakers: Sequence[str], openings: Sequence[str]) -> str:
    """A piece of the file's head, or a speaker, that the most of the other files have too."""
    heads = (max(regex.split(r"\d+", line), key=len).strip() for line in lines[:_OPENING_LINES])
    frequent = (name for name, _ in Counter(speakers).most_common(3))
    pieces = [*(head[:60] for head in heads if len(head.encode()) >= 15), *frequent]
    return literal(max(pieces, key=lambda piece: sum(piece in text for text in openings)))


def _opening(file: Path) -> str:
    return "\n".join(line.text for line in open_document(file).opening_lines)
