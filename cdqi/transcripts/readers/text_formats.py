"""Reading every format but XML. The first in `READERS` that recognises a document reads it."""

from pathlib import Path

from cdqi.errors import InputError
from cdqi.transcripts.documents import REMEDY, open_document
from cdqi.transcripts.draft import Draft
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.readers import Reader, dialogue, govinfo, knesset, table
from cdqi.transcripts.refusals import UnknownLayout

READERS = (
    Reader("table", table.recognises, table.read),
    Reader("knesset", knesset.recognises, knesset.read),
    # Appendices of written statements are often longer than the hearing itself.
    Reader("govinfo", govinfo.recognises, govinfo.read, usual_left_out=0.7),
    # Tried only now, so that a table without the right columns is told which it lacks.
    Reader("table", table.resembles, table.read),
    Reader("dialogue", dialogue.recognises, dialogue.read),
)


def read_text_formats(path: Path, options: ReadOptions) -> list[tuple[Reader, Draft]]:
    """Each discussion in the file that has turns, with the reader that found it."""
    document = open_document(path)
    if not document.text.strip():
        raise InputError(f"{path.name} is empty. Give a file that holds a transcript.")
    for reader in READERS:
        if reader.recognises(document):
            drafts = [draft for draft in reader.read(document) if draft.turns()]
            for draft in drafts:
                draft.metadata |= document.metadata
            if drafts:
                return [(reader, draft) for draft in drafts]
            break
    raise UnknownLayout(f"No speakers were found in {path.name}. {REMEDY}")
