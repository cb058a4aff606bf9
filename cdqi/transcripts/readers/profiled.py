"""Applying a text profile's patterns to a document."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import regex

from cdqi.transcripts.documents import Document
from cdqi.transcripts.draft import Draft, Speaker
from cdqi.transcripts.readers import Reader
from cdqi.transcripts.readers.labels import by_colon, missed
from cdqi.transcripts.timed_patterns import Deadline, compile_pattern, time_limit

if TYPE_CHECKING:
    from cdqi.transcripts.text_profile import TextProfile

MAX_NAME_CHARACTERS = 150
MAX_NOTE_LINES = 8
TRIAL_LINES = 2000


def reader(profile: TextProfile) -> Reader:
    return Reader(profile.name, partial(_recognises, profile), partial(_read, profile))


def builtin_reader(profile: TextProfile) -> Reader:
    """Nobody chose a built-in profile, so it must also find most of what look like labels."""

    def recognises(document: Document) -> bool:
        if not _recognises(profile, document):
            return False
        start = max(0, (len(document.lines) - TRIAL_LINES) // 2)
        texts = [line.text for line in document.lines[start : start + TRIAL_LINES]]
        found = sum(bool(compile_pattern(profile.speaker).match(text)) for text in texts)
        return found * 2 > len(by_colon(texts)[0])

    return replace(reader(profile), recognises=recognises)


def _recognises(profile: TextProfile, document: Document) -> bool:
    opening = "\n".join(line.text for line in document.opening_lines)
    with time_limit(profile.name, document.name, 0) as deadline:
        return _search(profile.recognise, opening, deadline) is not None


def _read(profile: TextProfile, document: Document) -> list[Draft]:
    lines = list(_with_notes_joined([line.text for line in document.lines]))
    draft = Draft()
    with time_limit(profile.name, document.name, len(document.text)) as deadline:
        if date := _search(profile.date, "\n".join(lines), deadline):
            draft.metadata["date"] = date[1 if date.re.groups else 0] or date[0]
        start = _first(profile.start, lines, 0, deadline)
        if profile.start and start is None:
            draft.warnings.append(
                f"The line that starts the proceedings in the profile '{profile.name}' is missing. "
                "Check that no front matter was read as speech."
            )
        start = start or 0
        end = _first(profile.end, lines, start + 1, deadline) or len(lines)
        draft.skip(" ".join(lines[:start] + lines[end:]))
        _read_proceedings(profile, lines[start:end], draft, deadline)
    return [draft]


def _read_proceedings(
    profile: TextProfile, lines: list[str], draft: Draft, deadline: Deadline
) -> None:
    speaker = compile_pattern(profile.speaker)
    skips, pauses, removals = (
        [compile_pattern(pattern) for pattern in patterns]
        for patterns in (profile.skip, profile.pause, profile.remove)
    )
    speakers: dict[str, Speaker] = {}  # by label
    met: dict[str, Speaker] = {}  # by name
    labels: list[str] = []
    unlabelled: list[str] = []

    def spoken(text: str, seconds: float) -> str:
        for removal in removals:
            if cuts := [cut[0] for cut in removal.finditer(text, timeout=seconds)]:
                draft.skip(" ".join(cuts))
                text = " ".join(removal.sub(" ", text, timeout=seconds).split())
        return text.strip()

    for line in lines:
        seconds = deadline.left
        label = speaker.match(line, timeout=seconds)
        if label and 0 < len((label["name"] or "").strip()) <= MAX_NAME_CHARACTERS:
            said = label.groupdict().get("text") or ""
            key = label[0].removesuffix(said)
            labels.append(key)
            if key not in speakers:
                speakers[key] = _speaker(profile, label, key, deadline)
            who = met[speakers[key].name] = _recalled(speakers[key], met)
            draft.start_turn(who, spoken(said + line[label.end() :], seconds))
        elif any(pause.match(line, timeout=seconds) for pause in pauses):
            draft.end_turn()
            draft.skip(line)
        elif any(skip.match(line, timeout=seconds) for skip in skips):
            draft.skip(line)
        else:
            unlabelled += [line] if draft.is_speaking else []
            draft.add(spoken(line, seconds))
    draft.warnings.extend(missed(unlabelled, labels))


def _speaker(
    profile: TextProfile, label: regex.Match[str], text: str, deadline: Deadline
) -> Speaker:
    groups = {
        key: value.strip() for key, value in label.groupdict().items() if value and key != "text"
    }
    stated = groups.pop("role", "").lower() or None
    roles = {"chair": profile.chair, "government": profile.government, "member": profile.member}
    role = next((role for role, rule in roles.items() if _search(rule, text, deadline)), stated)
    return Speaker(groups.pop("name"), role, groups.pop("party", None), groups)


def _recalled(speaker: Speaker, met: dict[str, Speaker]) -> Speaker:
    """A minister's office and a member's party are often printed on the first speech only."""
    before = met.get(speaker.name, speaker)
    if before.role == "government" and speaker.role in (None, "member"):
        speaker = replace(speaker, role=before.role, details=before.details | speaker.details)
    return replace(speaker, party=before.party) if before.party and not speaker.party else speaker


def _with_notes_joined(lines: list[str]) -> Iterator[str]:
    """A stage note in brackets may wrap over several lines, and patterns meet one at a time."""
    at = 0
    while at < len(lines):
        stop = at + 1
        if lines[at].startswith("("):
            depth = 0
            for i, line in enumerate(lines[at : at + MAX_NOTE_LINES], at):
                depth += line.count("(") - line.count(")")
                if depth <= 0:
                    stop = i + 1
                    break
        yield " ".join(lines[at:stop])
        at = stop


def _search(pattern: str, text: str, deadline: Deadline) -> regex.Match[str] | None:
    return compile_pattern(pattern).search(text, timeout=deadline.left) if pattern else None


def _first(pattern: str, lines: list[str], start: int, deadline: Deadline) -> int | None:
    numbers = range(start, len(lines) if pattern else 0)
    return next((i for i in numbers if _search(pattern, lines[i], deadline)), None)
