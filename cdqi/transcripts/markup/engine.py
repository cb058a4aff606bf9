"""Reading XML by a profile: one pass gives each word to a turn or counts it as left out."""

from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from cdqi.transcripts.documents import tidy
from cdqi.transcripts.draft import Draft, Speaker
from cdqi.transcripts.markup import tei
from cdqi.transcripts.markup.parsing import XML_ID, Element, text_of
from cdqi.transcripts.markup.paths import anywhere, pattern, select, value
from cdqi.transcripts.markup.printed import mark_up
from cdqi.transcripts.markup.speakers import Mention, Mentions, identify
from cdqi.transcripts.values import UNNAMED

if TYPE_CHECKING:
    from cdqi.transcripts.xml_profile import XmlProfile


def read_drafts(root: Element, profile: XmlProfile, path: Path) -> list[Draft]:
    """Each discussion in the file that has speech."""
    warnings = tei.prepare(root, path) if root.tag in tei.ROOTS else []
    if profile.printed:
        for pages in list(select(root, profile.printed.element)):
            mark_up(pages, profile.printed)
    parts = list(select(root, profile.discussion)) or [root]
    drafts = []
    for number, part in enumerate(parts, 1):
        # In a copy, a path that starts with // finds nothing of the other discussions.
        draft = _read(part if part is root else deepcopy(part), profile)
        draft.discussion = part.get(XML_ID, str(number)) if len(parts) > 1 else ""
        draft.warnings += warnings
        drafts.append(draft)
    return [draft for draft in drafts if draft.has_turns]


def _read(root: Element, profile: XmlProfile) -> Draft:
    def find(paths: tuple[str, ...]) -> str:
        # A date that a path joins from missing parts comes out as dashes.
        return value(root, map(anywhere, paths)).strip("-")

    fields = {"date": profile.date, "title": profile.title, **profile.metadata}
    draft = Draft(
        metadata={key: text for key, paths in fields.items() if (text := find(paths))},
        warnings=[message for message, paths in profile.warnings.items() if find(paths)],
    )
    walk = _Walk(root, profile, draft)
    walk.visit(root, inline=False)
    if walk.unnamed:
        draft.warnings.append(
            f"The file names no speaker for {walk.unnamed} of its turns. "
            f"They are all given to '{UNNAMED}'."
        )
    return draft


class _Walk:
    def __init__(self, root: Element, profile: XmlProfile, draft: Draft) -> None:
        self._draft = draft
        self._paragraphs = frozenset(profile.paragraphs)
        self._lead_in = pattern(profile.lead_in)
        self._removals = [pattern(rule) for rule in profile.remove]
        self._turns = set(select(root, profile.turn))
        self._pauses = set(select(root, profile.pause))
        self._skipped = self._pauses.union(select(root, profile.skip))
        self._heckles = {
            element: list(pattern(profile.heckle).finditer(text_of(element)))
            for element in select(root, profile.heckles)
        }

        labels = set(select(root, profile.label)) - self._turns
        mentions = Mentions(root, profile)
        found: dict[Element | regex.Match[str], Mention] = {}
        for element in root.iter():
            if element in self._turns or element in labels:
                found[element] = mentions.at(element, is_label=element in labels)
            elif element in self._heckles:
                found |= {x: mentions.heckler(x["label"]) for x in self._heckles[element]}
        self._speakers = dict(zip(found, identify(list(found.values())), strict=True))
        self._ignored = mentions.used.union(select(root, profile.ignore))

        self._line: list[str] = []
        self._speaker: Speaker | None = None  # who has the floor
        self._last: Speaker | None = None  # whose turn the draft has open
        self._is_new_turn = False
        self.unnamed = 0

    def visit(self, element: Element, *, inline: bool) -> None:
        if element in self._skipped:
            self._draft.skip(" ".join(element.itertext()))  # type: ignore[arg-type]
            if element in self._pauses:
                self._give_floor(None)
            self._leave_gap(element)
        elif element in self._turns:
            interrupted = self._speaker
            self._give_floor(self._speakers[element])
            self._enter(element, inline=False)
            self._give_floor(interrupted, is_new_turn=False)
        elif element in self._speakers:
            self._drop_numbering()
            self._give_floor(self._speakers[element])
        elif element in self._heckles:
            self._heckle(element)
        elif element in self._ignored:
            self._leave_gap(element)
        elif inline and element.tag not in self._paragraphs:
            self._enter(element, inline=True)
        else:
            self._end_line()
            self._enter(element, inline=False)
            self._end_line()

    def _enter(self, element: Element, *, inline: bool) -> None:
        self._take(element.text)
        if len(element):
            inline = inline or element.tag in self._paragraphs or _has_own_text(element)
            for child in element:
                self.visit(child, inline=inline)
                self._take(child.tail)

    def _take(self, text: str | None) -> None:
        if text and (self._line or not text.isspace()):
            self._line.append(text)

    def _heckle(self, element: Element) -> None:
        interrupted, text, position = self._speaker, text_of(element), 0
        for match in self._heckles[element]:
            self._draft.skip(text[position : match.start()])
            self._give_floor(self._speakers[match])
            self._take(match["text"])
            position = match.end()
        self._draft.skip(text[position:].strip(")"))
        if position:
            self._give_floor(interrupted, is_new_turn=False)

    def _leave_gap(self, element: Element) -> None:
        if not element.tail or element.tail[0].isalnum():
            self._take(" ")

    def _drop_numbering(self) -> None:
        """The "12." before a label is not the last word of the speaker before."""
        text = "".join(self._line)
        if len(text.strip()) < 8 and not any(map(str.isalpha, text)):
            self._draft.skip(text)
            self._line.clear()

    def _give_floor(self, speaker: Speaker | None, *, is_new_turn: bool = True) -> None:
        self._end_line()
        self._speaker, self._is_new_turn = speaker, is_new_turn

    def _end_line(self) -> None:
        if not self._line:
            return
        text = "".join(self._line)
        self._line.clear()
        if self._speaker is None:
            self._draft.skip(text)
        elif text := self._spoken(tidy(text)):
            if self._is_new_turn or not self._last or self._last.name != self._speaker.name:
                self._draft.start_turn(self._speaker)
                self.unnamed += self._speaker.name == UNNAMED
            self._last, self._is_new_turn = self._speaker, False
            self._draft.add(text)

    def _spoken(self, text: str) -> str:
        if self._is_new_turn and (lead_in := self._lead_in.match(text)):
            text = text[lead_in.end() :]
        for rule in self._removals:
            if rule.search(text):
                self._draft.skip(" ".join(match[0] for match in rule.finditer(text)))
                text = " ".join(rule.sub(" ", text).split())
        return text


def _has_own_text(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(x.tail for x in element)))
