"""Who speaks at each turn and label, under one name however the file styles them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cdqi.transcripts.draft import Speaker
from cdqi.transcripts.markup.parsing import Element, text_of
from cdqi.transcripts.markup.paths import pattern, select, value, values

if TYPE_CHECKING:
    from cdqi.transcripts.xml_profile import XmlProfile

UNNAMED = "Unnamed speaker"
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


class Mentions:
    def __init__(self, root: Element, profile: XmlProfile) -> None:
        self._profile = profile
        self.used: set[Element] = set()  # elements that name a speaker, and so are not speech
        self._people: dict[str, Mention] = {}
        for record in select(root, profile.people):
            if id_ := value(record, profile.person_id):
                person = self._people.setdefault(id_, Mention())
                person.name = person.name or self.split(value(record, profile.person_name)).name
                person.party = person.party or value(record, profile.person_party)

    def at(self, element: Element, *, is_label: bool) -> Mention:
        profile = self._profile
        label = value(element, profile.speaker, self.used) or (text_of(element) if is_label else "")
        mention = self.split(label := label.strip(" :"))
        mention.id = value(element, profile.speaker_id, self.used).removeprefix("#")
        mention.party = value(element, profile.party, self.used) or mention.party
        mention.role = self._role([*values(element, profile.role, self.used), label])
        found = {key: value(element, paths, self.used) for key, paths in profile.details.items()}
        mention.details = {key: text for key, text in found.items() if text}
        if person := self._people.get(mention.id):
            mention.name = person.name or mention.name
            mention.party = mention.party or person.party
        return mention

    def split(self, label: str) -> Mention:
        mention = Mention(label)
        for rule in self._profile.name_patterns if len(label) <= LONGEST_LABEL else ():
            if match := pattern(rule).fullmatch(label):
                parts = {key: text.strip() for key, text in match.groupdict("").items()}
                name = f"{parts.get('name', '')} {parts.get('surname', '')}".strip()
                office = parts.get("office", "")
                mention = Mention(name or ("" if office else label), office, parts.get("party", ""))
                break
        if title := pattern(self._profile.honorific).match(mention.name):
            mention.name = mention.name[title.end() :]
        return mention

    def _role(self, texts: Iterable[str]) -> str:
        texts = [text[:LONGEST_LABEL] for text in texts]
        for role in ("chair", "government", "guest", "member"):
            rule = getattr(self._profile, role)
            if rule and any(map(pattern(rule).search, texts)):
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
