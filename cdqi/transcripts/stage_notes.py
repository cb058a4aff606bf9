"""What a stenographer puts in brackets in the middle of speech, such as (Applause)."""

from cdqi.transcripts.draft import Draft
from cdqi.transcripts.layouts import load_layout


def without_notes(text: str, draft: Draft) -> str:
    """The speech alone. The notes count as left out of the draft."""
    if "(" not in text and "[" not in text and "（" not in text:
        return text
    note = load_layout("stage_notes")["note"]
    if not (notes := note.findall(text)):
        return text
    draft.skip(" ".join(notes))
    return "\n".join(filter(None, map(str.strip, note.sub("", text).split("\n"))))
