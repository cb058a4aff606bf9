"""Who a label stands for, given the labels before it."""

import re
from dataclasses import replace

from cdqi.transcripts.draft import Speaker
from cdqi.transcripts.readers.labels import LAYOUT, Label, asides, is_capitalised


class Cast:
    """The speakers met so far. A role or party that one label states holds for later ones."""

    def __init__(self) -> None:
        self._known: dict[str, Speaker] = {}
        self._introduced: dict[str, set[str]] = {}  # keys of full names, by surname

    def speaker(self, label: Label) -> Speaker:
        key = self._key(label)
        if key not in self._known:
            role = "interjection" if LAYOUT["chorus"].match(label.name) else None
            self._known[key] = Speaker(label.name, role or _role_of_office(label.name))
        if label.aside:
            self._known[key] = self._holder(label) or _described(self._known[key], label)
        known = self._known[key]
        return replace(known, details={"time": label.time.strip("[]()")}) if label.time else known

    def _key(self, label: Label) -> str:
        """Broadcasters print "ANA REED, ANCHOR:" once, and "REED:" from then on."""
        key = label.name.casefold()
        if " " in key and label.aside and label.name.isupper() and not _role_of_office(label.name):
            self._introduced.setdefault(key.split()[-1], set()).add(key)
        namesakes = self._introduced.get(key, ())
        return min(namesakes) if len(namesakes) == 1 and key not in self._known else key

    def _holder(self, label: Label) -> Speaker | None:
        """The person in "The Minister for Ports (Ana Reed)", who later speaks under either."""
        role, named = _role_of_office(label.name), LAYOUT["holder"].match(label.aside)
        if not (role and named and is_capitalised(name := named["name"])):
            return None
        person = _described(self._known.get(name.casefold(), Speaker(name)), label)
        # Whoever takes the chair for an hour speaks from the floor at other times.
        self._known[name.casefold()] = person if role == "chair" else replace(person, role=role)
        return replace(person, role=role)


def _role_of_office(name: str) -> str | None:
    if LAYOUT["chair"].match(name):
        return "chair"
    return "government" if LAYOUT["minister"].match(name) else None


def _described(speaker: Speaker, label: Label) -> Speaker:
    """Takes a role or party from the brackets after a name.

    Anything else there is dropped: it may be a party, which raters must not see as a role.
    """
    role, party = speaker.role, speaker.party
    for aside in asides(label):
        if LAYOUT["role"].match(aside):
            role = aside.lower()
        elif LAYOUT["party"].match(aside):
            party = re.sub(r"^([DRI])\W.*", r"\1", aside)
        elif LAYOUT["minister"].match(aside):
            role = "government"
    return Speaker(speaker.name, role, party)
