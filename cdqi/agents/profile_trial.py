"""Trying a profile on the files that it is for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from cdqi.errors import InputError
from cdqi.tools.parse_check import ParseCheck, check_parse
from cdqi.transcripts.documents import open_document
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.readers import profiled
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.text_profile import TextProfile, read_with_text_profile
from cdqi.transcripts.values import Transcript
from cdqi.transcripts.xml_profile import XmlProfile, read_with_xml_profile

Profile = TextProfile | XmlProfile

_UNRELATED = "Ann Lee: Shall we begin at 10:30?\nMr. BOB RAY (Green): Yes, we can.\n" * 2


@dataclass(frozen=True)
class Trial:
    profile: Profile
    transcript: Transcript
    check: ParseCheck


def as_toml(profile: Profile) -> str:
    document = tomlkit.document()
    for key, value in {"kind": profile.kind, **profile.model_dump(exclude_defaults=True)}.items():
        document[key] = [*map(_string, value)] if isinstance(value, tuple) else _string(value)
    return tomlkit.dumps(document)


def try_profile(profile: Profile, file: Path) -> Trial:
    """Raises `InputError` if it reads nothing, or runs past the readers' time limit."""
    if isinstance(profile, XmlProfile):
        transcripts = read_with_xml_profile(file, profile)
    else:
        transcripts = read_with_text_profile(file, profile)
    return Trial(profile, transcripts[0], check_parse(transcripts))


def with_reach(trial: Trial, file: Path, others: Sequence[Path]) -> Trial:
    """Once saved, it must be chosen for these files, and for no transcript of another kind."""
    profile, check = trial.profile, trial.check
    field = "'root' and 'contains'" if isinstance(profile, XmlProfile) else "'recognise'"
    with TemporaryDirectory() as folder:
        saved, unrelated = Path(folder, "profile.toml"), Path(folder, "unrelated.txt")
        saved.write_text(as_toml(profile), encoding="utf-8")
        unrelated.write_text(_UNRELATED, encoding="utf-8")

        def is_chosen(path: Path) -> bool:
            with suppress(InputError):
                return (
                    read_transcripts(path, ReadOptions(profiles=[saved]))[0].format == profile.name
                )
            return False

        def doubts() -> Iterator[str]:
            for other in others:
                with suppress(InputError):
                    faults = try_profile(profile, other).check.faults
                    if is_chosen(other):
                        yield from (f"In {other.name}: {fault}" for fault in faults)
                    elif not faults:
                        yield f"{other.name} has this layout too, but does not fit {field}."

        faults = [f"The file does not fit {field}."] * (not is_chosen(file))
        if isinstance(profile, TextProfile) and _recognises(profile, unrelated):
            faults.append("'recognise' is found in any transcript. Make it particular.")
        return replace(
            trial,
            check=replace(
                check, faults=(*check.faults, *faults), doubts=(*check.doubts, *doubts())
            ),
        )


def _recognises(profile: TextProfile, file: Path) -> bool:
    return profiled.reader(profile).recognises(open_document(file))


def _string(text: str) -> tomlkit.items.String:
    """In single quotes where TOML allows, so that a pattern's backslashes stay readable."""
    return tomlkit.string(text, literal="'" not in text and text.isprintable())
