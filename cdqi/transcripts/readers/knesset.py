"""Protocols of the Knesset's committees and plenary.

A speaker's label stands on its own line in one of three styles: `Name:`, `<Name:>` or
`<< tag >> Name: << tag >>`. Headings and speech end in colons too, so a plain label needs evidence.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from cdqi.text import find_header, parse_table
from cdqi.transcripts.dates import iso_date
from cdqi.transcripts.documents import Document
from cdqi.transcripts.draft import Draft, Speaker
from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import Line

LAYOUT = load_layout("knesset")
MAX_NAME_WORDS = 4
MAX_REPEATS_AS_SPEECH = 3
_DOUBLE_QUOTE, _SINGLE_QUOTE = re.compile("[״“”„]"), re.compile("[׳‘’]")


class _Line(NamedTuple):
    text: str  # without the style's marks
    plain: str  # the same, with straight quotation marks
    label: str = ""  # what stands before the first colon, if it could be a label
    after_label: str = ""
    tag: str | None = None  # what a speaker's tag says of the speaker
    is_marked: bool = False  # by a tag, angle brackets or an underline
    is_heading: bool = False


def recognises(document: Document) -> bool:
    return LAYOUT["signature"].search(document.opening) is not None


def read(document: Document) -> list[Draft]:
    lines = [line for line in map(_parse_line, _lines(document)) if line.text]
    start = _end_of_front_matter(lines)
    front, body = lines[:start], lines[start:]
    attendees = _attendees(front)
    labels = _find_labels(body, attendees)
    if not labels:
        return []
    front = lines[: start + min(labels)]
    titles = {line.plain for line in front if len(line.plain.split()) > MAX_NAME_WORDS}
    parties = {name: party for name, party in map(_name_and_party, labels.values()) if party}

    draft = Draft(metadata=_metadata(front))
    draft.skip(" ".join(line.text for line in lines[:start]))
    speaker = cache(partial(_speaker, attendees=attendees, parties=parties))
    is_vote = False
    for i, line in enumerate(body):
        is_vote = bool(
            LAYOUT["vote"].match(line.plain)
            or (is_vote and LAYOUT["vote_result"].match(line.plain))
        )
        if i in labels:
            is_vote = False
            draft.start_turn(speaker(labels[i], line.tag), line.after_label)
        elif draft.awaits_speech and not LAYOUT["note"].match(line.plain) and not is_vote:
            draft.add(line.text)
        elif LAYOUT["closing"].match(line.plain) or LAYOUT["written"].match(line.plain):
            draft.end_turn()
            draft.skip(line.text)
        elif is_vote or line.is_heading or line.plain in titles or LAYOUT["note"].match(line.plain):
            draft.skip(line.text)
        else:
            draft.add(line.text)

    draft.warnings.extend(_doubts(body, labels))
    return [draft]


def _doubts(body: list[_Line], labels: dict[int, str]) -> Iterator[str]:
    unread = Counter(x.plain for i, x in enumerate(body) if i not in labels and x.plain[-1] == ":")
    for text, count in unread.items():
        if count > MAX_REPEATS_AS_SPEECH:
            yield (
                f"The line '{text}' occurs {count} times and was not taken for a speaker. "
                "If it is one, shorten it to the name."
            )
    if not any(LAYOUT["chair"].match(label) or body[i].tag for i, label in labels.items()):
        yield "No chair was found. Check that the speakers are right."
    if not any(LAYOUT["closing"].match(line.plain) for line in body):
        yield "The protocol has no closing line. Check that the file is complete."


def _lines(document: Document) -> list[Line]:
    columns = LAYOUT.columns["parts"]
    if find_header(document.opening, columns) is None:
        return document.lines
    rows = parse_table(document.text, document.name, columns)
    lines = []
    for row in rows:
        if row["header"]:
            lines.append(Line(f"{row['header']}:", underlined=True))
        lines.extend(map(Line, row["body"].split("\n")))
    return Document(document.name, "", tuple(lines)).lines


@lru_cache(maxsize=256)  # labels recur
def _parse_line(line: Line) -> _Line:
    text, tag = line.text, None
    is_marked, is_heading = line.underlined, line.centred
    if tagged := LAYOUT["tagged"].match(text):
        tag = LAYOUT.classify("speaker_tags", tagged["tag"])
        text = tagged["inner"].strip()
        if tag:
            text = f"{text.rstrip(': ')}:{tagged['text'] or ''}" if text else ""
        is_marked, is_heading = bool(tag), not tag
    elif text.startswith("<") or text.endswith(":>") or text == ">":
        is_heading = is_heading or (text.startswith("<") and text.endswith(">"))
        text, is_marked = re.sub(r"^[< ]+|(?<=:) ?>|>$", "", text).strip(), True
    plain = _DOUBLE_QUOTE.sub('"', _SINGLE_QUOTE.sub("'", text)).replace("''", '"')
    has_colon = ":" in plain
    if has_colon and LAYOUT["contents_entry"].match(plain):
        return _Line(text, plain)
    if has_colon and (match := LAYOUT["label"].match(plain)):
        label, after = match["label"], text.partition(":")[2].strip()
    else:
        # Stenographers sometimes forget the colon.
        label, after = (plain.rstrip(".;") if line.underlined and not is_heading else ""), ""
    return _Line(text, plain, label, after, tag, is_marked, is_heading)


def _end_of_front_matter(lines: list[_Line]) -> int:
    """The line after the last list heading that comes before the chair first speaks."""
    end = 0
    for i, line in enumerate(lines):
        if line.tag or (LAYOUT["chair"].match(line.label) and not line.after_label):
            break
        if LAYOUT.classify("front_headings", line.plain):
            end = i + 1
    return end


def _attendees(front: list[_Line]) -> dict[str, str]:
    """The role of each person whom the front matter lists."""
    roles: dict[str, str] = {}
    role = None
    for line in front:
        entry = line.plain
        if heading := LAYOUT.classify("front_headings", entry):
            role, entry = heading, line.after_label
        if role and role != "other" and (match := LAYOUT["list_entry"].match(entry)):
            is_member = LAYOUT["member_title"].match(entry)
            # Often only spaces separate a name from the job title that follows it.
            for length in range(2, MAX_NAME_WORDS + 1):
                roles.setdefault(_key(match["name"], length), "member" if is_member else role)
    return roles


def _find_labels(body: list[_Line], attendees: dict[str, str]) -> dict[int, str]:
    could_be_name = cache(partial(_could_be_name, attendees=attendees))
    candidates = {i: x for i, x in enumerate(body) if x.tag or (x.label and could_be_name(x))}
    alone = {i: x for i, x in candidates.items() if x.plain.endswith(":")}
    counts = Counter(_key(_name_and_party(line.label)[0]) for line in alone.values())
    marked = {_key(_name_and_party(x.label)[0]) for x in alone.values() if x.is_marked}
    marks_are_usual = 10 * sum(line.is_marked for line in alone.values()) > 9 * len(alone)

    known_words = {word for key in marked for word in key.split()}

    labels: dict[int, str] = {}
    for i, line in candidates.items():
        if line.tag:
            labels |= {i: line.label} if line.label else {}
            continue
        name, party = _name_and_party(line.label)
        key, words = _key(name), len(name.split())
        is_known = bool(
            key in marked
            or key in attendees
            or (counts[key] > 1 and words > 1)
            or LAYOUT["chair"].match(line.label)
            or LAYOUT["interjection"].match(name)
        )
        if i in alone:
            is_name = bool(party or LAYOUT["office"].match(name)) or 1 < words <= MAX_NAME_WORDS
            is_known = is_known or key in known_words
            is_label = is_known or line.is_marked or (is_name and not marks_are_usual)
        else:
            # Where labels stand alone, "Name: words" counts only for someone who has such a label.
            is_label = counts[key] > 1 or (is_known and (line.is_marked or len(alone) < 2))
        if is_label and line.label:
            labels[i] = line.label
    return labels


def _could_be_name(line: _Line, attendees: dict[str, str]) -> bool:
    if LAYOUT.classify("front_headings", line.plain) or LAYOUT["written"].match(line.plain):
        return False
    name = _name_and_party(line.label)[0]
    if LAYOUT["vote"].match(name) or LAYOUT["closing"].match(line.plain):
        return False
    if _key(name) in attendees:
        return True
    if LAYOUT["office"].match(name):
        return len(name.split()) <= 3 * MAX_NAME_WORDS and line.plain.endswith(":")
    return bool(
        LAYOUT["name"].match(name)
        and len(name.split()) <= 2 * MAX_NAME_WORDS
        and not LAYOUT["speech_word"].search(name)
    )


@lru_cache(maxsize=4096)
def _name_and_party(label: str) -> tuple[str, str | None]:
    party = None
    if match := LAYOUT["aside"].match(label):
        label = match["name"]
        party = None if LAYOUT["not_a_party"].search(match["aside"]) else match["aside"].strip()
    if chair := LAYOUT["chair"].match(label):
        label = label[chair.end() :] or label
    return label, party


@lru_cache(maxsize=4096)
def _key(name: str, max_words: int | None = None) -> str:
    """A name without the titles, hyphens and word order that vary between mentions."""
    if honorific := LAYOUT["honorific"].match(name):
        name = name[honorific.end() :]
    return " ".join(sorted(set(re.findall(r"\w+", name.replace("'", ""))[:max_words])))


def _speaker(
    label: str, tag: str | None, attendees: dict[str, str], parties: dict[str, str]
) -> Speaker:
    name, party = _name_and_party(label)
    is_guest = tag == "guest" or attendees.get(_key(name)) == "guest"
    party = None if is_guest else party or parties.get(name)
    role: str | None
    if tag == "chair" or LAYOUT["chair"].match(label):
        role = "chair"
    elif LAYOUT["interjection"].match(name):
        role = "interjection"
    elif LAYOUT["office"].match(name):
        role = "staff" if LAYOUT["clerk"].search(name) else "government"
    elif party or LAYOUT["member_title"].match(name):
        role = "member"
    else:
        role = attendees.get(_key(name), "guest" if is_guest else None)
    return Speaker(name, role, party)


def _metadata(front: list[_Line]) -> dict[str, str]:
    metadata = LAYOUT.extract("metadata", "\n".join(line.plain for line in front))
    if date := metadata.get("date"):
        metadata["date"] = iso_date(date, day_first=True)
    if term := metadata.pop("term", None):
        parts = LAYOUT.tables["term_numbers"].items()
        number = sum(int(value) for value, rule in parts if rule.search(term))
        if digits := re.sub(r"\D", "", term) or number:
            metadata["term"] = str(digits)
    return metadata
