"""From a reader's draft to a transcript, with a warning for each reason to doubt the parse."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from cdqi.text import count_words
from cdqi.transcripts.dates import iso_date
from cdqi.transcripts.draft import USUAL_LEFT_OUT, Draft
from cdqi.transcripts.language import detect_language
from cdqi.transcripts.values import UNNAMED, Transcript, Turn

LONGEST_USUAL_TURN = 6000
USUAL_FRONT_MATTER_WORDS = 100


def finish(
    draft: Draft, path: Path, format_: str, usual_left_out: float = USUAL_LEFT_OUT
) -> Transcript:
    """The draft must have turns."""
    turns = draft.turns()
    metadata = dict(draft.metadata)
    if "date" in metadata:
        metadata["date"] = iso_date(metadata["date"])
    name = _tidy_id(path.stem).strip(" .") or "transcript"
    return Transcript(
        id=f"{name}:{_tidy_id(draft.discussion)}" if draft.discussion else name,
        turns=turns,
        format=format_,
        language=detect_language(turns),
        source=path.name,
        metadata=metadata,
        left_out=draft.left_out,
        warnings=(*draft.warnings, *_doubts(turns, draft, usual_left_out)),
    )


def _tidy_id(name: str) -> str:
    # macOS stores accents apart from their letters, and "#" ends the id within a segment's id.
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", name)).replace("#", "_")


def _doubts(turns: tuple[Turn, ...], draft: Draft, usual_left_out: float) -> Iterator[str]:
    is_explained = turns[0].speaker == UNNAMED and draft.warnings
    if len({turn.speaker for turn in turns}) == 1 and not is_explained:
        yield f"Only one speaker was found ({turns[0].speaker}). Check how the others are labelled."
    if draft.left_out > usual_left_out and draft.skipped_words > USUAL_FRONT_MATTER_WORDS:
        yield f"{draft.left_out:.0%} of the words are in no turn. Check that they are not speech."
    longest = max(turns, key=lambda turn: len(turn.text))
    if (words := count_words(longest.text)) > LONGEST_USUAL_TURN:
        yield (
            f"One turn by {longest.speaker} has {words:,} words. "
            "Check that it hides no other speaker and no written text."
        )
    if any(re.search("\ufffd|Ã[\x80-\xbf]|â€|×[\x90-\xaa™œ]", turn.text) for turn in turns):
        yield "Some characters are garbled. Export the file again from its source, as UTF-8."
