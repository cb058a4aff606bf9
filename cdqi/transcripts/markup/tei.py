"""What TEI needs before a profile can read it: words out of tokens, speakers out of lists."""

from functools import cache
from pathlib import Path

from lxml import etree

from cdqi.errors import InputError
from cdqi.transcripts.draft import Speaker
from cdqi.transcripts.markup.parsing import XML_ID, Element
from cdqi.transcripts.markup.paths import value
from cdqi.transcripts.markup.speech_tables import speaker_in, speech_rows
from cdqi.transcripts.markup.tei_lists import Directory, lists_for

ROOTS = ("TEI", "teiCorpus")
_DAY = (
    "teiHeader/profileDesc/settingDesc/setting/date/@when",
    "teiHeader/profileDesc/settingDesc/setting/date/@from",
    "teiHeader/fileDesc/sourceDesc/bibl/date/@when",
)


def prepare(root: Element, path: Path) -> list[str]:
    """Writes each sitting's date and each speaker's facts into attributes. Returns warnings."""
    _join_tokens(root)
    lists = lists_for(root, path)
    warnings = [each.fault for each in lists if each.fault]
    try:
        rows = speech_rows(path)
    except InputError as error:
        rows = {}
        warnings.append(str(error))

    unlisted = set()
    for sitting in root.iter("TEI"):
        sitting.set("date", day := value(sitting, _DAY))
        listed = cache(Directory(lists, day).speaker)
        for speech in sitting.iter("u", "sp"):
            who, row = speech.get("who", "").removeprefix("#"), rows.get(speech.get(XML_ID, ""))
            if speaker := listed(who) or (speaker_in(row) if row else None):
                _describe(speech, speaker)
            elif who and not speech.get("name"):
                unlisted.add(who)
    if unlisted:
        warnings.append(
            f"No person list has {len(unlisted)} of the speakers ({min(unlisted)}, for one), so "
            "they have no party. Keep the corpus's listPerson, listOrg and root files in this "
            "folder or the one above."
        )
    return warnings


def _describe(speech: Element, speaker: Speaker) -> None:
    facts = {"name": speaker.name, "party": speaker.party, "role": speaker.role, **speaker.details}
    for key, fact in facts.items():
        if fact:
            speech.set(key, fact)


def _join_tokens(root: Element) -> None:
    """In annotated files the tokens say where spaces go; the white space is only indentation."""
    if next(root.iter("w"), None) is None:
        return
    etree.strip_elements(root, "linkGrp", with_tail=False)
    marks_spaces = next(root.iter("c"), None) is not None
    for speech in root.iter("u", "sp"):
        if next(speech.iter("w", "pc"), None) is None:
            continue
        for element in speech.iter():
            if element.text and element.text.isspace():
                element.text = " " if element.tag == "c" else None
            if element.tail and element.tail.isspace():
                element.tail = None
        previous = None
        for token in list(speech.iter("w", "pc")):
            if previous is not None and token.getparent() is previous:
                continue  # a part of a contraction, which is written once, whole
            join = token.get("join", "")
            if len(token):
                join = join or token[-1].get("join", "")
                token.text = (token.text or "").strip() or None
            if previous is not None and join in ("left", "both") and previous.tail == " ":
                previous.tail = None
            if not token.tail and not marks_spaces and join not in ("right", "both"):
                token.tail = " "
            previous = token
    etree.strip_tags(root, "w", "pc", "c")
