"""Finding a transcript's speakers in a table of people, without guessing between two."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from cdqi.tools.names import Name, name_words, parse_name, same_in_full, same_in_part
from cdqi.tools.participation import is_chair
from cdqi.transcripts.values import Transcript, Turn

# A table's columns that say whom and when a row is about. All others are given to the turns.
SCOPE_COLUMNS = ("speaker", "aliases", "transcript", "from", "to")

_OUTSIDERS = ("witness", "guest", "staff")
_GENDERS = {"f": "female", "female": "female", "w": "female", "m": "male", "male": "male"}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")

Row = Mapping[str, str]
Outcome = Literal["full", "partial", "absent", "ambiguous", "out of range"]


@dataclass(frozen=True)
class Match:
    outcome: Outcome
    people: tuple[str, ...] = ()  # the one found, or those whom it could be
    values: Mapping[str, str] = field(default_factory=dict)

    @property
    def found(self) -> bool:
        return self.outcome in ("full", "partial")


@dataclass(frozen=True)
class _Entry:
    text: str
    name: Name
    row: Row


def transcript_keys(transcript: Transcript) -> list[str]:
    """What a table may call a discussion, the least specific first."""
    names = (transcript.source.rpartition(".")[0], transcript.source, transcript.id)
    return list(dict.fromkeys(name.casefold() for name in names if name))


class SpeakerTable:
    def __init__(self, rows: Sequence[Row]) -> None:
        # By transcript ("" for all) and word, so that a label meets only its few namesakes.
        self._entries: dict[tuple[str, str], list[_Entry]] = defaultdict(list)
        for row in rows:
            for text in filter(None, [row["speaker"], *re.split("[;|]", row.get("aliases", ""))]):
                entry = _Entry(text.strip(), parse_name(text), row)
                for word in set(entry.name.words):
                    self._entries[row.get("transcript", "").casefold(), word].append(entry)

    def match(self, transcript: Transcript) -> dict[str, Match]:
        """By speaker label."""
        roles: dict[str, set[str | None]] = defaultdict(set)
        for turn in transcript.turns:
            roles[turn.speaker].add(turn.role)
        scopes, date = ["", *transcript_keys(transcript)], transcript.metadata.get("date", "")
        matches = {label: self._match(label, roles[label], scopes, date) for label in roles}
        namesakes: dict[str, list[str]] = defaultdict(list)
        for label in matches:
            namesakes[parse_name(label).surname].append(label)
        return {
            label: Match("ambiguous", match.people)
            if _has_rival(label, namesakes[parse_name(label).surname], matches)
            else match
            for label, match in matches.items()
        }

    def _match(
        self, label: str, roles: Collection[str | None], scopes: Sequence[str], date: str
    ) -> Match:
        name = parse_name(label)
        near = [each for scope in scopes for each in self._entries.get((scope, name.surname), ())]
        possible = [each for each in near if _could_be(name, each)]
        # A witness who shares a member's surname is not that member.
        alike = [e for e in possible if _may_hold(roles, e.row) and same_in_part(name, e.name)]
        tiers: list[tuple[Outcome, list[_Entry]]] = [
            ("full", [each for each in near if each.text == label]),
            ("full", [each for each in near if each.name.written == name.written]),
            ("full", [each for each in possible if same_in_full(name, each.name)]),
            ("partial", alike),
        ]
        for outcome, entries in tiers:
            if entries:
                return _settle(outcome, [each.row for each in entries], date)
        return Match("absent")


def with_values(turn: Turn, match: Match) -> Turn:
    """The table's word is final, except on who is in the chair or interjects at this moment."""
    details = dict(match.values)
    role, party = details.pop("role", turn.role), details.pop("party", turn.party)
    if is_chair(turn.role) or turn.role == "interjection":
        role = turn.role
    return replace(turn, role=role, party=party, details=turn.details | details)


def _settle(outcome: Outcome, rows: Sequence[Row], date: str) -> Match:
    dated = bool(_ISO_DATE.match(date))
    # With no date to go by, a row for some period can neither be used nor ruled out.
    open_rows = [row for row in rows if not dated or _covers(row, date[:10])]
    usable = [row for row in open_rows if dated or not (row.get("from") or row.get("to"))]
    own = [row for row in usable if row.get("transcript")]
    people = tuple(sorted({row["speaker"] for row in own or open_rows or rows}))
    if not usable:
        return Match("out of range", people)
    if len({person.casefold() for person in people}) > 1:
        return Match("ambiguous", people)
    general = [r for r in usable if not r.get("transcript") and r["speaker"] in people]
    shared, specific = _merged(general), _merged(own)
    if specific is None or (shared is None and not own):
        return Match("ambiguous", people)
    return Match(outcome, people[:1], {"person": people[0], **(shared or {}), **specific})


def _merged(rows: Sequence[Row]) -> dict[str, str] | None:
    """None if they contradict each other, as the rows of two people with one name would."""
    values: dict[str, str] = {}
    for row in rows:
        for column, value in row.items():
            if column not in SCOPE_COLUMNS and values.setdefault(column, value) != value:
                return None
    return values


def _covers(row: Row, date: str) -> bool:
    first, last = row.get("from", ""), row.get("to", "")
    return date >= first and date[: len(last)] <= last


def _could_be(name: Name, entry: _Entry) -> bool:
    listed, row = entry.name, entry.row
    gender = listed.gender or _GENDERS.get(row.get("gender", "").casefold())
    state = " ".join(name_words(row.get("state", "")))
    place = listed.place or (state if len(state) > 3 else "")  # "KS" says nothing of "Kansas"
    pairs = ((name.gender, gender), (name.place, place), (name.suffix, listed.suffix))
    return not any(own and other and own != other for own, other in pairs)


def _may_hold(roles: Collection[str | None], row: Row) -> bool:
    return bool(row.get("transcript")) or all(
        role not in _OUTSIDERS or row.get("role") in _OUTSIDERS for role in roles
    )


def _has_rival(label: str, namesakes: Sequence[str], matches: Mapping[str, Match]) -> bool:
    """Whether another speaker of this discussion has as good a claim to a partial match."""
    match, name = matches[label], parse_name(label)
    if match.outcome != "partial":
        return False
    for other in namesakes:
        rival, other_name = matches[other], parse_name(other)
        if other_name.written == name.written:
            continue
        if rival.people == match.people and rival.found:
            # "Chairman Frank" is "Mr. Frank", but "Senator Smith" need not be "Mr. Smith".
            if rival.outcome == "partial" and not (name.chairs or other_name.chairs):
                return True
        elif len(other_name.words) > len(name.words) and same_in_part(name, other_name):
            return True
    return False
