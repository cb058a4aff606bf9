"""Choosing the profile that reads an XML file."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cdqi.errors import InputError
from cdqi.transcripts.finishing import finish
from cdqi.transcripts.markup.companions import companion, refuse_companion
from cdqi.transcripts.markup.corpus_text import is_corpus_text, read_corpus_text
from cdqi.transcripts.markup.engine import read_drafts
from cdqi.transcripts.markup.parsing import Element, parse, root_name
from cdqi.transcripts.markup.paths import select
from cdqi.transcripts.profiles import load_profile
from cdqi.transcripts.refusals import PROFILE_REMEDY, UnknownLayout
from cdqi.transcripts.values import Transcript
from cdqi.transcripts.xml_profile import XmlProfile, read_with_xml_profile


def read_marked_up(path: Path, profile_files: Sequence[Path]) -> list[Transcript] | None:
    """None if the file is neither XML nor part of an XML corpus."""
    own = _xml_profiles(profile_files)
    name = root_name(path, {root for each in (*own, *built_in_profiles()) for root in each.root})
    refuse_companion(path, name)
    if name:
        return _read_xml(path, own)
    if is_corpus_text(path):
        format_, draft = read_corpus_text(path)
        return [finish(draft, path, format_)]
    return None


@cache
def built_in_profiles() -> list[XmlProfile]:
    return _xml_profiles(sorted(Path(__file__).with_name("profiles").glob("*.toml")))


def _xml_profiles(files: Sequence[Path]) -> list[XmlProfile]:
    return [profile for profile in map(load_profile, files) if isinstance(profile, XmlProfile)]


def _read_xml(path: Path, own: list[XmlProfile]) -> list[Transcript]:
    root = parse(path)
    if root.tag == "teiCorpus" and root.find(".//TEI") is None:
        raise companion(path, "the root file of a corpus")
    if profile := _fitting(own, root):
        return read_with_xml_profile(path, profile)
    if profile := _fitting(built_in_profiles(), root):
        if drafts := read_drafts(root, profile, path):
            return [finish(draft, path, profile.name, profile.usual_left_out) for draft in drafts]
        if list(select(root, (*profile.turn, *profile.label))):
            raise InputError(f"{path.name} holds no speech. Leave it out, or download it again.")
    raise UnknownLayout(
        f"No speakers were found in {path.name}: no profile finds speech in its XML, which opens "
        f"with <{root.tag}>. {PROFILE_REMEDY}"
    )


def _fitting(profiles: list[XmlProfile], root: Element) -> XmlProfile | None:
    for profile in profiles:
        if root.tag in profile.root and next(root.iter(profile.contains or "*"), None) is not None:
            return profile
    return None
