"""Hearings of the US Congress, as govinfo.gov publishes them.

The text is hard-wrapped, and a turn opens with an indented `Mr. Name.` Written statements are
printed among the speech, in smaller type, which shows here as longer lines.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cdqi.transcripts.documents import Document
from cdqi.transcripts.draft import Draft, Speaker
from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import tidy
from cdqi.transcripts.readers.govinfo_roster import Seat, find_seat, name_key, read_roster
from cdqi.transcripts.stage_notes import without_notes

LAYOUT = load_layout("govinfo")
SPEECH_WIDTH = 66
PARAGRAPH_INDENT = 4
MAX_LABELS_AFTER_CLOSING = 4
_RULES = ("-----", "[GRAPHIC")


@dataclass(frozen=True, slots=True)
class _Paragraph:
    text: str
    indent: int
    width: int
    follows_gap: bool

    @property
    def is_heading(self) -> bool:
        if not self.follows_gap and self.indent == PARAGRAPH_INDENT:
            return False
        is_upper_case = 5 * sum(map(str.isupper, self.text)) > 4 * sum(map(str.isalpha, self.text))
        return is_upper_case or bool(self.follows_gap and LAYOUT["heading"].match(self.text))


@dataclass
class _Room:
    """Who is who, by surname, from the roster, the attendance lists and the headings."""

    roster: set[str]
    seats: list[Seat]
    visitors: dict[str, str]  # legislators whom a heading introduces, with their states
    parties: dict[str, str]
    witnesses: set[str]
    introduced: set[str]  # every word of the witnesses' headings, which name their aides too
    name_drops: set[str]
    present: set[str] = field(default_factory=set)
    staff: set[str] = field(default_factory=set)
    chair: str = ""
    chair_label: str = ""
    acting_chair: str = ""

    def open_sitting(self, text: str) -> None:
        presiding = LAYOUT["presiding"].search(text)
        self.chair = name_key(presiding["name"].split()[-1]) if presiding else ""
        self.chair_label = self.acting_chair = ""

    def speaker(self, label: re.Match[str]) -> Speaker:
        name = label["label"]
        surname = name_key(label.groupdict().get("surname", ""))
        role = LAYOUT.classify("label_roles", name)
        # Two members can share a surname; the chair is the one who speaks first.
        if surname and surname == self.chair and not self.chair_label:
            self.chair_label = name
        if "presiding" in (label["aside"] or "").lower():
            self.acting_chair = name
        if name == self.chair_label or (surname == self.chair and name.startswith("Chair")):
            role = "chair"
        if role == "chair":
            self.acting_chair = ""
        elif name == self.acting_chair:
            role = "chair"
        role = role or self._role(surname, name)
        seat = self._seat(label, surname) if role in ("chair", "member") else None
        party = self.parties.get(surname) if role != "witness" else None
        if not seat:
            return Speaker(name, role, party)
        details = {"state": seat.state, "majority": seat.side}
        return Speaker(name, role, party or seat.party, {k: x for k, x in details.items() if x})

    def _seat(self, label: re.Match[str], surname: str) -> Seat | None:
        chairs = [seat for seat in self.seats if seat.is_chair]
        if label["label"] == self.chair_label and (seat := find_seat(chairs, surname)):
            return seat
        if not surname:
            if not chairs or not LAYOUT["the_chair"].match(label["label"]):
                return None
            # In a subcommittee, "The Chairman" can be its own chair or the full committee's.
            is_certain = chairs[0].names[-1] == self.chair
            return chairs[0] if is_certain else replace(chairs[0], state="")
        state = label["label"].partition(" of ")[2].removeprefix("the ")
        given = label.groupdict().get("given") or ""
        seat = find_seat(self.seats, surname, given, state)
        return seat or Seat((surname,), state or self.visitors.get(surname, ""))

    def _role(self, surname: str, name: str) -> str | None:
        is_seated = surname in self.present or surname in self.roster
        if surname in self.witnesses and (surname not in self.present or name.startswith("Sec")):
            return "witness"
        if is_seated or surname in self.visitors:
            return "member"
        if surname in self.staff:
            return "staff"
        return "witness" if surname in self.introduced else None


def recognises(document: Document) -> bool:
    return LAYOUT["signature"].search(document.opening) is not None


def read(document: Document) -> list[Draft]:
    text = LAYOUT["markup"].sub("", document.text).replace("\xa0", " ")
    paragraphs = list(_paragraphs(text))
    draft = Draft(metadata=LAYOUT.extract("metadata", document.opening))
    room = _survey_room(text, paragraphs, draft.metadata)
    has_opening = any(LAYOUT["opening"].match(paragraph.text) for paragraph in paragraphs)
    # Small type can be told from speech only where the speech is set at the usual width.
    widths = sorted(p.width for p in paragraphs if LAYOUT["titled_label"].match(p.text))
    is_narrow = not widths or widths[len(widths) // 4] <= SPEECH_WIDTH

    in_sitting, has_closed, labels_after_closing = not has_opening, False, 0
    for paragraph in paragraphs:
        words = paragraph.text
        is_small_type = is_narrow and paragraph.width > SPEECH_WIDTH
        label = _label(paragraph, room)
        if label and in_sitting and (draft.is_speaking or not is_small_type):
            draft.start_turn(room.speaker(label), _spoken(label["text"], draft))
            continue
        if LAYOUT["opening"].match(words) and (not in_sitting or "presiding" in words.lower()):
            in_sitting = True
            room.open_sitting(words)
            draft.end_turn()
        elif not in_sitting:
            labels_after_closing += bool(label and has_closed and paragraph.width <= SPEECH_WIDTH)
        elif LAYOUT["closing"].match(words):
            in_sitting, has_closed = False, True
            draft.end_turn()
        elif LAYOUT["note"].match(words):
            if LAYOUT["insert"].search(words):
                draft.end_turn()
        elif paragraph.is_heading:
            if not words.isupper() or "PREPARED" in words:
                draft.end_turn()
        elif not draft.is_speaking and (listed := LAYOUT["attendance"].match(words)):
            people = room.staff if "Staff" in listed["who"] else room.present
            people.update(map(name_key, LAYOUT["attendee"].findall(listed["names"])))
        elif not LAYOUT["footnote"].match(words):
            draft.add(_spoken(words, draft))
            continue
        draft.skip(words)

    if not has_opening:
        draft.warnings.append(
            "The line that opens the hearing ('The committee met ...') is missing. "
            "Check the first turns and the roles."
        )
    if not has_closed:
        draft.warnings.append(
            "The line that closes the hearing ('[Whereupon ... adjourned.]') is missing. "
            "Check that the file is complete and that no appendix was read as speech."
        )
    if labels_after_closing > MAX_LABELS_AFTER_CLOSING:
        draft.warnings.append(
            f"{labels_after_closing} passages after the adjournment name a speaker, and were left "
            "out as written questions and answers. Check that they were not spoken."
        )
    return [draft]


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    for block in re.split(r"\n(?:[ \t]*\n)+", text):
        lines = [line.rstrip().expandtabs(PARAGRAPH_INDENT) for line in block.split("\n")]
        groups: list[list[str]] = []
        for line in filter(None, lines):
            if groups and _continues(groups[-1], line, is_first=len(groups) == 1):
                groups[-1].append(line)
            else:
                groups.append([line])
        for number, group in enumerate(groups):
            # A line that ends in a hyphen or a dash runs on without a space.
            joined = "".join(x.lstrip() + ("" if x.endswith("-") else " ") for x in group)
            yield _Paragraph(tidy(joined), _indent(group[0]), max(map(len, group)), number == 0)


def _continues(group: list[str], line: str, *, is_first: bool) -> bool:
    if group[-1].lstrip().startswith(_RULES) or line.lstrip().startswith(_RULES):
        return False
    if line[0] != " ":
        return not (group[-1].endswith("]") and group[0].lstrip().startswith("["))
    # The lines of a centred heading, or of a block quotation, each have their own indent.
    is_indented_block = is_first and (_indent(group[0]) != PARAGRAPH_INDENT or group[0].isupper())
    return is_indented_block and (_indent(line) != PARAGRAPH_INDENT or line.isupper())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _label(paragraph: _Paragraph, room: _Room) -> re.Match[str] | None:
    if paragraph.indent > 2 * PARAGRAPH_INDENT:
        return None
    text = paragraph.text
    if label := LAYOUT["titled_label"].match(text) or LAYOUT["office_label"].match(text):
        return None if label["label"] in room.name_drops else label
    label = LAYOUT["bare_label"].match(text)
    return label if label and name_key(label["surname"]) in room.witnesses else None


def _survey_room(text: str, paragraphs: list[_Paragraph], metadata: dict[str, str]) -> _Room:
    front = text[: opening.start()] if (opening := LAYOUT["opening"].search(text)) else ""
    headings = [paragraph.text for paragraph in paragraphs if paragraph.is_heading]
    witnesses: set[str] = set()
    introduced: set[str] = set()
    visitors: dict[str, str] = {}
    for heading in filter(None, map(LAYOUT["heading"].match, headings)):
        if home := LAYOUT["home_state"].search(heading["who"]):
            for surname in heading["who"].partition(",")[0].split()[-1:]:
                visitors[name_key(surname)] = home[1].title().replace(" Of ", " of ")
        elif not LAYOUT["legislator"].search(heading["who"]):
            introduced.update(map(name_key, heading["who"].split()))
            for person in re.split(r"(?i); (?:and )?|accompanied by ", heading["who"]):
                witnesses.update(map(name_key, person.partition(",")[0].split()[-1:]))
    roster = set(map(name_key, LAYOUT["roster_name"].findall(front)))
    stated = LAYOUT["party"].findall("\n".join([front, *headings]))
    parties = {name_key(name): party for name, party in stated}
    seats = read_roster(front, metadata)
    roster.update(seat.names[-1] for seat in seats)
    return _Room(roster, seats, visitors, parties, witnesses, introduced, _name_drops(paragraphs))


def _name_drops(paragraphs: list[_Paragraph]) -> set[str]:
    """Full names that look like labels, as when the chair says "Mr. John Doe. He is ...".

    Such a name occurs once, while its owner speaks under the surname alone.
    """
    labels = list(filter(None, (LAYOUT["titled_label"].match(p.text) for p in paragraphs)))
    counts = Counter(label["label"] for label in labels)
    return {
        label["label"]
        for label in labels
        if counts[label["label"]] == 1
        and label["given"]
        and any(f"{label['title']} {name}" in counts for name in label["label"].split()[1:])
    }


def _spoken(text: str, draft: Draft) -> str:
    text = tidy(LAYOUT["footnote"].sub("", text)) if "\\" in text else text
    return without_notes(text, draft).replace("``", '"').replace("''", '"')
