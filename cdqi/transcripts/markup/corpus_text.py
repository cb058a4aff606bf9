"""The plain-text form of ParlaMint and siParl sittings, whose speakers are in a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cdqi.errors import InputError
from cdqi.text import read_text
from cdqi.transcripts.documents import tidy
from cdqi.transcripts.draft import Draft, Speaker
from cdqi.transcripts.markup.nearby import sitting_name
from cdqi.transcripts.markup.parsing import opening
from cdqi.transcripts.markup.speakers import UNNAMED_CHAIR
from cdqi.transcripts.markup.speech_tables import (
    Row,
    is_corpus_table,
    role_in,
    sitting_metadata,
    speaker_in,
    speech_rows,
)
from cdqi.transcripts.values import UNNAMED

_NOTE = re.compile(r"\[\[.{0,2000}?\]\](?!\])|⋯")  # a stenographer's note, or a gap


def is_corpus_text(path: Path) -> bool:
    if path.suffix.lower() != ".txt":
        return False
    name = sitting_name(path)
    tables = [path.with_name(name + ending) for ending in ("-meta-en.tsv", "-meta.tsv")]
    if re.match(r"\s*ParlaMint-\S+\t", opening(path)) or any(map(is_corpus_table, tables)):
        return True
    return not any(table.exists() for table in tables) and bool(speech_rows(path))


def read_corpus_text(path: Path) -> tuple[str, Draft]:
    """The format's name, and the sitting."""
    text, rows = read_text(path), speech_rows(path)
    if not rows:
        raise InputError(
            f"{path.name} is a ParlaMint text, whose speakers are in "
            f"{sitting_name(path)}-meta.tsv. Put that file beside it."
        )
    first = next(iter(rows.values()))
    draft = Draft(metadata=sitting_metadata(path, first))
    has_ids = "segs" not in first
    speeches = list(_by_id(text, rows, path) if has_ids else _by_order(text, rows, path))

    roles = {role_in(row) for row in rows.values()}
    in_english = any(row.get("speakerrole", "").startswith("Regular") for row in rows.values())
    roles_are_known = in_english or "chair" in roles
    if not roles_are_known:
        draft.warnings.append(
            f"The chair could not be told. Put {sitting_name(path)}-meta-en.tsv beside the text."
        )
    for row, paragraphs in speeches:
        role = role_in(row)
        speaker = speaker_in(row) or Speaker(UNNAMED_CHAIR if role == "chair" else UNNAMED, role)
        draft.start_turn(speaker if roles_are_known else replace(speaker, role=None))
        for paragraph in paragraphs:
            draft.skip(" ".join(_NOTE.findall(paragraph)))
            draft.add(tidy(_NOTE.sub(" ", paragraph)))
    if not draft.has_turns:
        raise InputError(f"{path.name} holds no speech. Leave it out, or download it again.")
    return "parlamint-text" if has_ids else "siparl-text", draft


def _by_id(text: str, rows: dict[str, Row], path: Path) -> Iterator[tuple[Row, list[str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        if not (parts := line.split(None, 1)):
            continue
        if (id_ := tidy(parts[0])) not in rows:
            raise InputError(
                f"{path.name}, line {number}: its table of speakers has no row for {id_[:80]!r}. "
                "Use the text and the table of one release, with one speech on each line."
            )
        yield rows[id_], parts[1:]


def _by_order(text: str, rows: dict[str, Row], path: Path) -> Iterator[tuple[Row, list[str]]]:
    speeches = re.split(r"\n\s*\n", text.strip())
    if len(speeches) != len(rows):
        raise InputError(
            f"{path.name} has {len(speeches)} speeches between empty lines but its table has "
            f"{len(rows)}, so who said what cannot be told. Add the sitting's TEI file instead."
        )
    return zip(rows.values(), (speech.split("\n") for speech in speeches), strict=True)
