"""WebVTT and SRT captions, and caption text in which `>>` marks a new speaker."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cdqi.text import is_unspaced
from cdqi.transcripts.documents import Document
from cdqi.transcripts.draft import Draft, Speaker
from cdqi.transcripts.layouts import load_layout
from cdqi.transcripts.lines import tidy
from cdqi.transcripts.readers.cast import Cast
from cdqi.transcripts.readers.dialogue import unnamed_warning
from cdqi.transcripts.readers.labels import Label, Labels, by_colon
from cdqi.transcripts.values import UNNAMED

LAYOUT = load_layout("captions")
MIN_ROLLING_SHARE = 0.4
MAX_ROLLING_LINES = 4
ALWAYS_LABELLED_SHARE = 0.8
OFTEN_LABELLED_SHARE = 0.2


class _Cue(NamedTuple):
    time: str
    lines: list[str]


class _Piece(NamedTuple):
    """A stretch of a cue's line with one speaker."""

    time: str
    text: str
    is_change: bool  # marked as a new speaker's, with or without a name
    voice: str = ""
    opens_cue: bool = False


def recognises(document: Document) -> bool:
    return LAYOUT["signature"].search(document.opening[:3000]) is not None


def recognises_text(document: Document) -> bool:
    return len(LAYOUT["change_line"].findall(document.opening)) > 2


def read(document: Document) -> list[Draft]:
    draft = Draft()
    _read_cues(_unrolled(list(_cues(document.text, draft))), draft)
    return [draft]


def read_text(document: Document) -> list[Draft]:
    texts = [line.text for line in document.lines]
    first = next((i for i, x in enumerate(texts) if LAYOUT["change_line"].match(x)), len(texts))
    front = "\n".join(texts[:first])
    draft = Draft(metadata=load_layout("dialogue").extract("metadata", front))
    cues, time = [], ""
    for i, text in enumerate(texts):
        if stamp := LAYOUT["time_line"].match(text):
            time = stamp[1]
        elif i < first:
            draft.skip(text)
        else:
            cues.append(_Cue(time, [text]))
    _read_cues(cues, draft)
    return [draft]


def _cues(text: str, draft: Draft) -> Iterator[_Cue]:
    """Cues are found by their times, since real files break the rules on empty lines."""
    _, *parts = LAYOUT["timing"].split(text)
    for at in range(0, len(parts), 2):
        time, block = parts[at : at + 2]
        if "NOTE" in block:
            block = LAYOUT["comment"].sub("\n", block)
        if at + 2 < len(parts):
            block = LAYOUT["next_identifier"].sub("", block)
        if "<" in block or "{" in block:
            block = LAYOUT["markup"].sub("", block)
        lines = [line for line in map(tidy, block.split("\n")) if line]
        yield _Cue(time.replace(",", "."), lines)
    if (unread := text.count("-->") - len(parts) // 2) > 0:
        draft.warnings.append(
            f"{unread} of the lines with '-->' have no valid times, and were read as speech. "
            "Write times as 00:01:02.000 --> 00:01:04.000."
        )


def _unrolled(cues: list[_Cue]) -> list[_Cue]:
    """Live captions scroll, so that each cue repeats the end of the one before."""
    cues = [cue for cue in cues if cue.lines]
    fresh = [_new_lines(before.lines, cue.lines) for before, cue in pairwise(cues)]
    repeats = sum(lines is not cue.lines for lines, cue in zip(fresh, cues[1:], strict=True))
    # In other captions, a repeat is something that was said twice.
    if repeats < max(2, MIN_ROLLING_SHARE * len(fresh)):
        return cues
    return [cues[0], *(_Cue(x.time, lines) for x, lines in zip(cues[1:], fresh, strict=True))]


def _new_lines(before: list[str], lines: list[str]) -> list[str]:
    for size in range(min(len(before), len(lines), MAX_ROLLING_LINES), 0, -1):
        *whole, last = before[-size:]
        if lines[size - 1].startswith(last) and lines[: size - 1] == whole:
            grown = lines[size - 1][len(last) :]
            if not grown[:1].isalnum() or is_unspaced(grown[0]):
                return [x for x in (grown.strip(), *lines[size:]) if x]
    return lines


def _pieces(cues: Sequence[_Cue]) -> Iterator[_Piece]:
    for time, lines in cues:
        for number, line in enumerate(lines):
            if "<v" not in line and ">>" not in line and "&" not in line and line[0] not in "-[":
                yield _Piece(time, line, False, "", number == 0)
                continue
            first, *rest = LAYOUT["change"].split(line)
            if first:
                yield _Piece(time, tidy(html.unescape(first)), False, "", number == 0)
            for voice, bracketed, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                name = tidy(html.unescape(voice or bracketed or ""))
                yield _Piece(time, tidy(html.unescape(text)), True, name)


def _labels(pieces: list[_Piece], cues: int) -> Labels:
    if voices := {i: Label(x.voice, x.text) for i, x in enumerate(pieces) if x.voice}:
        return voices
    # Zoom opens every cue with a name, and its users call themselves anything.
    opening = {
        i: Label(found["name"], piece.text[found.end() :])
        for i, piece in enumerate(pieces)
        if piece.opens_cue and (found := LAYOUT["any_label"].match(piece.text))
    }
    if len(opening) == len(pieces):
        return opening
    labels, _ = by_colon([piece.text for piece in pieces])
    if len(opening) >= ALWAYS_LABELLED_SHARE * cues:
        return labels | opening
    if len(labels) >= max(2, OFTEN_LABELLED_SHARE * cues):
        return labels
    # Where names are rare, a colon at the start of a line is usually part of a sentence.
    counts = Counter(label.name for label in labels.values())
    return {
        i: label
        for i, label in labels.items()
        if pieces[i].is_change
        or counts[label.name] > 1
        or (label.name.isupper() and not label.text.isupper())
    }


def _read_cues(cues: list[_Cue], draft: Draft) -> None:
    pieces = list(_pieces(cues))
    labels = _labels(pieces, len(cues))
    cast = Cast()
    turns: list[tuple[Speaker, list[str]]] = []
    unnamed, current = 0, ""
    for i, piece in enumerate(pieces):
        label = labels.get(i)
        if label and label.name.casefold() != current:
            current = label.name.casefold()
            turns.append((cast.speaker(label._replace(time=piece.time)), []))
        elif not label and (piece.is_change or not turns):
            current = ""
            turns.append((Speaker(UNNAMED, details={"time": piece.time} if piece.time else {}), []))
        text = label.text if label else piece.text
        if LAYOUT["sound"].match(text):
            draft.skip(text)
        elif text:
            turns[-1][1].append(text)

    turns = [turn for turn in turns if turn[1]]
    for speaker, said in turns:
        if speaker.name == UNNAMED:
            unnamed += 1
            name = f"{UNNAMED} {unnamed}" if len(turns) > 1 else UNNAMED
            speaker = Speaker(name, details=speaker.details)
        text = " ".join(said)
        draft.start_turn(speaker, LAYOUT["false_gap"].sub("", text) if is_unspaced(text) else text)
    draft.warnings.extend(_doubts(unnamed, len(turns)))
    draft.warnings.extend(unnamed_warning({label.name for label in labels.values()}))


def _doubts(unnamed: int, turns: int) -> Iterator[str]:
    if unnamed == turns == 1:
        yield (
            "The captions have no names and mark no change of speaker, so they are one turn. "
            "Figures on turns, speakers and replies mean nothing. Add 'Name:' where each begins."
        )
    elif unnamed > 1:
        yield (
            f"The captions give no name for {unnamed:,} of the {turns:,} turns, so each of those "
            "counts as a new speaker. Figures by speaker mean nothing until you add 'Name:'."
        )
