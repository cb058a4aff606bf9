"""TEI's lists of persons and organisations, and what they say of a speaker on a given day."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from cdqi.errors import InputError
from cdqi.transcripts.draft import Speaker
from cdqi.transcripts.markup.nearby import corpus_folders, until_changed
from cdqi.transcripts.markup.parsing import XML_ID, Element, parse, root_name, text_of
from cdqi.transcripts.markup.paths import value

_CORPUS = re.compile(r"ParlaMint-[A-Z]{2}(?:-[A-Z]{2})?(?![A-Za-z])")
_PARTY_ID = re.compile(r"(party|politicalParty|parliamentaryGroup|politicalGroup)\.(.+)")
_GROUPS = ("parliamentaryGroup", "politicalGroup")
_PARTIES = ("politicalParty", "political_party", "party", "coalition")
_MINISTERS = {"minister", "primeMinister", "deputyMinister", "ministerDelegate", "secretaryOfState"}
_SIDES = {"coalition": "majority", "opposition": "minority"}
_PARTY_NAME = ("orgName[@full='abb' or @full='init']", "orgName")


@dataclass
class Lists:
    people: dict[str, Element] = field(default_factory=dict)
    organisations: dict[str, Element] = field(default_factory=dict)
    relations: list[Element] = field(default_factory=list)
    sittings: set[str] = field(default_factory=set)  # the files that a corpus root includes
    fault: str = ""

    def take(self, root: Element) -> Lists:
        self.people |= {each.get(XML_ID, ""): each for each in root.iter("person")}
        self.organisations |= {each.get(XML_ID, ""): each for each in root.iter("org")}
        self.relations += [each for each in root.iter("relation") if each.get("name") in _SIDES]
        return self


def lists_for(root: Element, path: Path) -> list[Lists]:
    """The sitting's own lists, then those of its corpus."""
    found = [Lists().take(root)]
    corpus = _corpus(root.get(XML_ID, "")) or _corpus(path.name)
    for folder in corpus_folders(path):
        for file, kind in _list_files(folder):
            other = _corpus(file.name)
            if file.name == path.name or (corpus and other and other != corpus):
                continue
            lists = _read_lists(file)
            if kind != "teiCorpus" or (corpus and other) or path.name in lists.sittings:
                found.append(lists)
    return found


class Directory:
    """The lists as they stood on one day."""

    def __init__(self, lists: Sequence[Lists], day: str) -> None:
        self._lists, self._day = lists, day[:10]
        self._sides: dict[str, set[str]] = {}
        for relation in (each for one in lists for each in one.relations if self._holds(each)):
            for party in f"{relation.get('mutual', '')} {relation.get('active', '')}".split():
                side = _SIDES[relation.get("name", "")]
                self._sides.setdefault(party.removeprefix("#"), set()).add(side)

    def speaker(self, id_: str) -> Speaker | None:
        person = next((one.people[id_] for one in self._lists if id_ in one.people), None)
        if person is None or not id_:
            return None
        ties = [each for each in person.iter("affiliation") if self._holds(each)]
        groups, parties = self._latest(ties, _GROUPS), self._latest(ties, _PARTIES)
        sides = self._sides_of(groups) or self._sides_of(parties)
        gender = value(person, ("sex/@value", "@sex"))
        details = {"gender": gender} if gender not in ("", "U") else {}
        if len(sides) == 1:
            details["majority"] = sides.pop()
        governs = any(
            each.get("role") in _MINISTERS or self._kind(_target(each)) == "government"
            for each in ties
        )
        return Speaker(
            self._name(person) or id_,
            "government" if governs else None,
            ";".join(dict.fromkeys(map(self._party_name, groups or parties))) or None,
            details,
        )

    def _holds(self, element: Element) -> bool:
        """A bound may be just a year or a month. With no day, only what has no bound holds."""
        start, end = element.get("from", "")[:10], element.get("to", "")[:10]
        if not self._day:
            return not start and not end
        return start <= self._day and self._day[: len(end)] <= end

    def _latest(self, ties: list[Element], kinds: tuple[str, ...]) -> list[str]:
        """On the day of a move both memberships hold, and the new one counts."""
        ties = [each for each in ties if self._kind(_target(each)) in kinds]
        start = max((each.get("from", "") for each in ties), default="")
        return [_target(each) for each in ties if each.get("from", "") == start]

    def _sides_of(self, parties: list[str]) -> set[str]:
        return {side for party in parties for side in self._sides.get(party, ())}

    def _organisation(self, id_: str) -> Element | None:
        return next((x.organisations[id_] for x in self._lists if id_ in x.organisations), None)

    def _kind(self, id_: str) -> str:
        if (organisation := self._organisation(id_)) is not None:
            return organisation.get("role", "")
        return match[1] if (match := _PARTY_ID.match(id_)) else ""

    def _party_name(self, id_: str) -> str:
        organisation = self._organisation(id_)
        name = "" if organisation is None else value(organisation, _PARTY_NAME)
        return name or _PARTY_ID.sub(r"\2", id_)

    def _name(self, person: Element) -> str:
        names = person.findall("persName")
        for name in [each for each in names if self._holds(each)] or names:
            parts = [*name.iter("forename"), *name.iter("nameLink", "surname")]
            return " ".join(filter(None, map(text_of, parts))) or text_of(name)
        return ""


def _target(affiliation: Element) -> str:
    return affiliation.get("ref", "").removeprefix("#")


def _corpus(name: str) -> str:
    return match[0] if (match := _CORPUS.match(name)) else ""


@until_changed
def _list_files(folder: Path) -> list[tuple[Path, str]]:
    files = (each for each in sorted(folder.glob("*.xml")) if each.is_file())
    kinds = ((file, root_name(file)) for file in files)
    return [(file, kind) for file, kind in kinds if kind in ("listPerson", "listOrg", "teiCorpus")]


@until_changed
def _read_lists(file: Path) -> Lists:
    lists = Lists()
    try:
        root = parse(file)
        lists.take(root)
        lists.sittings = {Path(each.get("href", "")).name for each in root.iterfind("include")}
        for included in _included(root, file.parent):
            lists.take(parse(included))
    except InputError as error:
        lists.fault = str(error)
    return lists


def _included(root: Element, folder: Path) -> Iterator[Path]:
    """The lists that a corpus root keeps in folders below it. Those beside it are found anyway."""
    for include in root.iterfind("teiHeader//particDesc//include"):
        file = (folder / unquote(include.get("href", "")).replace("\0", "")).resolve()
        if folder in file.parent.parents and file.is_file():
            yield file
