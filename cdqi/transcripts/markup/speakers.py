"""Who speaks at each turn and label, under one name however the file styles them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from cdqi.transcripts.draft import Speaker
from cdqi.transcripts.markup.parsing import Element, text_of
from cdqi.transcripts.markup.paths import pattern, select, value, values
from cdqi.transcripts.values import UNNAMED

if TYPE_CHECKING:
    from cdqi.transcripts.xml_profile import XmlProfile

UNNAMED_CHAIR = "Chair"
LONGEST_LABEL = 400


@dataclass(slots=True)
class Mention:
    """What one place in the file says of a speaker."""

    name: str = ""
    office: str = ""
    party: str = ""
    role: str = ""
    id: str = ""
    details: dict[str, str] = field(default_factory=dict)


_NOBODY = Mention()


class Mentions:
    def __init__(self, root: Element, profile: XmlProfile) -> None:
        self._profile = profile
        # The same few labels recur all through a file.
        self._split, self._party = cache(self._split_label), cache(self._find_party)
        self._role = cache(self._find_role)
        self.used: set[Element] = set()  # elements that name a speaker, and so are not speech
        self._people: dict[str, Mention] = {}
        for record in select(root, profile.people):
            if id_ := value(record, profile.person_id):
                person = self._people.setdefault(id_, Mention())
                name, _, party = self._split(value(record, profile.person_name))
                person.name = person.name or name
                person.party = person.party or value(record, profile.person_party) or party

    def at(self, element: Element, *, is_label: bool) -> Mention:
        profile, used = self._profile, self.used
        label = value(element, profile.speaker, used) or (text_of(element) if is_label else "")
        name, office, party = self._split(label := label.strip(" :"))
        id_ = value(element, profile.speaker_id, used).removeprefix("#")
        person = self._people.get(id_, _NOBODY)
        details = {key: value(element, paths, used) for key, paths in profile.details.items()}
        return Mention(
            person.name or name,
            office,
            self._party(value(element, profile.party, used) or party or person.party),
            self._role(*values(element, profile.role, used), label),
            id_,
            {key: text for key, text in details.items() if text},
        )

    def heckler(self, label: str) -> Mention:
        name, office, party = self._split(label)
        return Mention(name, office, self._party(party), "interjection")

    def _split_label(self, label: str) -> tuple[str, str, str]:
        """The name, office and party in it."""
        rules = self._profile.name_patterns if len(label) <= LONGEST_LABEL else ()
        match = next(filter(None, (pattern(rule).fullmatch(label) for rule in rules)), None)
        parts = {key: text.strip() for key, text in match.groupdict("").items()} if match else {}
        office, place = parts.get("office", ""), parts.get("place")
        name = f"{parts.get('name', '')} {parts.get('surname', '')}".strip()
        name = f"{name} ({place})" if place else name or ("" if office else label)
        title = pattern(self._profile.honorific).match(name)
        return name[title.end() if title else 0 :], office, parts.get("party", "")

    def _find_party(self, party: str) -> str:
        spellings = self._profile.parties.items()
        return next((name for name, rule in spellings if pattern(rule).fullmatch(party)), party)

    def _find_role(self, *texts: str) -> str:
        for role in ("chair", "government", "guest", "member"):
            rule = getattr(self._profile, role)
            if rule and any(pattern(rule).search(text[:LONGEST_LABEL]) for text in texts):
                return role
        return ""


def identify(mentions: Sequence[Mention]) -> list[Speaker]:
    """Records give a full label once and a short one afterwards, so each fills in the others."""
    by_id = {each.id: each.name for each in reversed(mentions) if each.id and each.name}
    holders: dict[str, str] = {}
    names = []
    for each in mentions:
        name = by_id.get(each.id, each.name)
        if name and each.office:
            holders[each.office.casefold()] = name
        unnamed = UNNAMED_CHAIR if each.role == "chair" else UNNAMED
        names.append(
            name or holders.get(each.office.casefold()) or each.office or each.id or unnamed
        )

    parties: dict[str, str] = {}
    roles: dict[str, str] = {}
    for name, each in zip(names, mentions, strict=True):
        if name in (UNNAMED, UNNAMED_CHAIR):
            continue
        if each.party:
            parties.setdefault(name, each.party)
        # Whoever takes the chair for an hour speaks from the floor at other times.
        if each.role not in ("", "chair", "interjection"):
            roles.setdefault(name, each.role)
    return [
        Speaker(name, each.role or roles.get(name), each.party or parties.get(name), each.details)
        for name, each in zip(names, mentions, strict=True)
    ]
