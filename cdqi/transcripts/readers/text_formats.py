"""Reading every format but XML. The first reader that recognises a document reads it."""

import tomllib
from collections.abc import Iterator
from functools import cache, partial
from importlib.resources import files
from pathlib import Path

from cdqi.errors import InputError
from cdqi.transcripts.documents import PLAIN_FORMS, Document, open_document
from cdqi.transcripts.draft import Draft
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.profiles import load_profile
from cdqi.transcripts.readers import (
    Reader,
    captions,
    dialogue,
    govinfo,
    knesset,
    profiled,
    reddit,
    table,
)
from cdqi.transcripts.refusals import PROFILE_REMEDY, Companion, UnknownLayout
from cdqi.transcripts.text_profile import TextProfile

_CONVOKIT_COMPANIONS = (
    "speakers.json",
    "users.json",
    "conversations.json",
    "corpus.json",
    "index.json",
)


def read_text_formats(path: Path, options: ReadOptions) -> list[tuple[Reader, Draft]]:
    """Each discussion in the file that has turns, with the reader that found it."""
    if path.name in _CONVOKIT_COMPANIONS and any(path.parent.glob("utterances.json*")):
        raise Companion(f"{path.name} describes a ConvoKit corpus. Add its utterances.jsonl.")
    document = open_document(path)
    if document.is_empty:
        raise InputError(f"{path.name} is empty. Give a file that holds a transcript.")
    for reader in readers(document, options):
        if reader.recognises(document):
            drafts = [draft for draft in reader.read(document) if draft.has_turns]
            for draft in drafts:
                draft.metadata |= document.metadata
                draft.warnings += document.warnings
            if drafts:
                return [(reader, draft) for draft in drafts]
            break
    if not document.text:
        raise InputError(f"No speakers were found in {path.name}. Save it {PLAIN_FORMS}.")
    raise UnknownLayout(
        f"No speakers were found in {path.name}. {PROFILE_REMEDY} Or save it {PLAIN_FORMS}."
    )


def readers(document: Document, options: ReadOptions) -> Iterator[Reader]:
    """The readers to try, from the most particular to the most general."""
    read_table = partial(table.read, named=options.columns)
    for path in options.profiles if document.text else ():
        if isinstance(profile := load_profile(path), TextProfile):
            yield profiled.reader(profile)
    yield Reader("reddit", reddit.recognises, reddit.read)
    yield Reader("convokit", reddit.recognises_convokit, reddit.read)
    yield Reader("captions", captions.recognises, captions.read)
    yield Reader("table", partial(table.recognises, named=options.columns), read_table)
    yield Reader("knesset", knesset.recognises, knesset.read)
    # Appendices of written statements are often longer than the hearing itself.
    yield Reader("govinfo", govinfo.recognises, govinfo.read, usual_left_out=0.7)
    yield Reader("captions", captions.recognises_text, captions.read_text)
    # Tried only now, so that a table without the right columns is told which it lacks.
    yield Reader("table", table.resembles, read_table)
    yield from map(profiled.builtin_reader, builtin_profiles())
    if dialogue.is_settings(document):
        if Path(document.name).suffix.lower() in (".yaml", ".yml"):
            raise Companion(f"{document.name} holds settings or data, not a transcript.")
    else:
        yield Reader("dialogue", dialogue.recognises, dialogue.read)


@cache
def builtin_profiles() -> list[TextProfile]:
    folder = files("cdqi.transcripts.layouts") / "text"
    return [
        TextProfile.model_validate(tomllib.loads(file.read_text(encoding="utf-8")))
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
    ]
