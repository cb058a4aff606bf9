"""The tables in which ParlaMint and siParl describe each speech of a sitting."""

import re
from pathlib import Path

from cdqi.errors import InputError
from cdqi.text import HEADER_SEARCH_ROWS, heading_key, read_text
from cdqi.transcripts.documents import tidy
from cdqi.transcripts.draft import Speaker
from cdqi.transcripts.markup.nearby import corpus_folders, sitting_name, until_changed
from cdqi.transcripts.markup.parsing import opening

Row = dict[str, str]

_SIPARL_COLUMNS = {
    "speechid": "id", "sex": "speakergender", "typeeng": "speakerrole", "partyinit": "speakerparty",
    "roleeng": "speakermp", "titles": "title", "mandateeng": "term",
}  # fmt: skip
_MARKS = (
    {"id", "subcorpus"}, {"id", "sentences", "words", "tokens"}, {"speechid", "speakerid", "segs"},
    {"id", "mandateeng"},
)  # fmt: skip
_SIDES = {"coalition": "majority", "opposition": "minority"}
# Only -meta-en.tsv has roles in English.
_CHAIR = re.compile(r"(?i)chair|p[rř]edsed|pr[eéä]sid|voorzitter|vorsitz|elnök|יושב.ראש")


def is_corpus_table(path: Path) -> bool:
    """Whether the file describes speeches or sittings whose words are in other files."""
    headings = set(map(heading_key, opening(path).partition("\n")[0][:2000].split("\t")))
    return "text" not in headings and any(marks <= headings for marks in _MARKS)


def speech_rows(sitting: Path) -> dict[str, Row]:
    """The rows for the sitting's speeches, by their ids and in order. Empty if it has no table."""
    name = sitting_name(sitting)
    for ending in ("-meta-en.tsv", "-meta.tsv"):
        if (table := sitting.with_name(name + ending)).is_file():
            return {row["id"]: row for row in _rows(table)}
    return {row["id"]: row for row in _rows_by_term(sitting, "-speeches.tsv")}


def sitting_metadata(sitting: Path, speech: Row) -> dict[str, str]:
    row = next(iter(_rows_by_term(sitting, "-sessions.tsv")), speech)
    metadata = {key: row.get(key, "") for key in ("date", "title", "term")}
    metadata["term"] = metadata["term"].removeprefix("Term ")
    metadata["committee"] = row.get("organisations", "").partition("|")[2]
    return {key: text for key, text in metadata.items() if text}


def speaker_in(row: Row) -> Speaker | None:
    surname, _, forename = row.get("speakername", "").partition(", ")
    name = f"{forename.strip('-')} {surname}".strip() or row.get("speakerid")
    details = {
        "gender": row.get("speakergender", "").replace("U", ""),
        "majority": _SIDES.get(row.get("partystatus", "").lower(), ""),
    }
    known = {key: text for key, text in details.items() if text}
    party = row.get("speakerparty") or row.get("speakerpartyname")
    return Speaker(name, role_in(row), party, known) if name else None


def role_in(row: Row) -> str | None:
    role, standing = row.get("speakerrole", ""), row.get("speakermp", row.get("speakertype", ""))
    if _CHAIR.search(role):
        return "chair"
    if row.get("speakerminister") == "Minister":
        return "government"
    if role == "Guest" or standing == "External speaker":
        return "guest"
    return "member" if role.startswith("Regular") or standing == "MP" else None


def _rows_by_term(sitting: Path, ending: str) -> list[Row]:
    """siParl has one table for all the sittings of a term."""
    tables = (file for folder in corpus_folders(sitting) for file in _term_tables(folder))
    found = (_by_sitting(x).get(sitting_name(sitting)) for x in tables if x.name.endswith(ending))
    return next(filter(None, found), [])


@until_changed
def _term_tables(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.glob("*-s*s.tsv")) if is_corpus_table(file)]


@until_changed
def _by_sitting(table: Path) -> dict[str, list[Row]]:
    sittings: dict[str, list[Row]] = {}
    for row in _rows(table):
        sittings.setdefault(re.sub(r"\.u\d+$", "", row["id"]), []).append(row)
    return sittings


def _rows(table: Path) -> list[Row]:
    # These tables quote nothing, so a cell may open with a quotation mark that never closes.
    lines = [line.split("\t") for line in read_text(table).split("\n")]
    for number, cells in enumerate(lines[:HEADER_SEARCH_ROWS]):
        keys = [_SIPARL_COLUMNS.get(key, key) for key in map(heading_key, cells)]
        if "id" in keys:
            rows = (zip(keys, map(tidy, line), strict=False) for line in lines[number + 1 :])
            filled = ({key: cell for key, cell in row if cell not in ("", "-")} for row in rows)
            return [row for row in filled if "id" in row]
    raise InputError(
        f"{table.name} has no tab-separated 'ID' column. Use the table as it was published."
    )
