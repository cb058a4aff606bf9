import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi import spreadsheets
from cdqi.errors import InputError
from cdqi.transcripts.documents import Document
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.readers.text_formats import readers
from cdqi.transcripts.reading import find_files, read_transcripts
from cdqi.transcripts.refusals import Companion

TALK = "Ana: We should vote today.\nBen: I would rather wait.\n"


def zipped(member):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(member, "x" * 2000)
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (" \n\n", "is empty"),
        (bytes(range(256)) * 4, "not a text file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "convert-to docx"),
        (b"%PDF-1.7", "PDF"),
        (b"PK\x03\x04broken", "damaged"),
        (zipped("word/document.xml"), "damaged"),
        (zipped("notes.txt"), "unpack an archive"),
        ("<?xml version='1.0'?>\n<TEI>\n" + TALK, "not well-formed XML"),
        ("{\\rtf1 " + TALK, "an RTF file"),
        ('{"text": "a",}', "not valid JSON"),
        ("An essay.\nIt has no speakers: none at all.", "No speakers"),
        ("people:\n  - name: a\n    job: b\n  - name: c\n    job: d", "No speakers"),
    ],
    ids=lambda value: value[:14] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_file_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(content)
    assert "sample.txt" in str(refusal.value)


def test_the_unzipped_size_is_limited(read, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_UNZIPPED_BYTES", 1000)
    with pytest.raises(InputError, match="unzips to more than"):
        read(zipped("word/document.xml"))


def test_content_chooses_the_reader_and_the_name_gives_the_id(read):
    transcript = read(TALK, "May  5 #2..docx")
    assert (transcript.id, transcript.source) == ("May 5 _2", "May  5 #2..docx")
    assert (transcript.format, transcript.language, transcript.warnings) == ("dialogue", "en", ())


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("Ana: One.\nAna: Two.", "Only one speaker"),
        ("preface " * 200 + "\n" + TALK, "of the words are in no turn"),
        (TALK + "more " * 7000, "One turn by Ben has 7,004 words"),
        (TALK + "Ana: The cafÃ© closed.", "garbled"),
    ],
    ids=lambda value: value[:14],
)
def test_doubtful_parses_are_flagged(read, content, warning):
    assert any(warning in text for text in read(content).warnings)


FRAGMENTS = [
    "\n", "\n\n", "    ", ":", "<", ">", "<< יור >>", 'היו"ר ', "דנה לוי", "(", ")", "[", "]", ",",
    "נכחו:", "Mr. Lee. ", "Ana: ", "The committee met, pursuant to", "STATEMENT OF ", "Hon. ", '"',
    "speaker,text\n", "header,body\n", "yes",
]  # fmt: skip


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_readers_give_sound_turns_or_an_input_error(text):
    document = Document("a.txt", text)
    for reader in readers(document, ReadOptions()):
        try:
            drafts = reader.read(document) if reader.recognises(document) else []
        except InputError:
            continue
        for draft in drafts:
            assert all(turn.speaker and turn.text for turn in draft.turns())
            assert 0 <= draft.left_out <= 1


def test_folders_are_searched_in_order_without_hidden_or_lock_files(tmp_path):
    for name in ["b.txt", "a/z.txt", ".git/x.txt", ".DS_Store", "~$b.docx", "Thumbs.db"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path, tmp_path / "b.txt"]) == [tmp_path / "a/z.txt", tmp_path / "b.txt"]
    with pytest.raises(InputError, match="does not exist"):
        find_files([tmp_path / "missing"])


def test_a_real_file_of_each_kind_is_read_or_is_a_companion(shared_data):
    files = sorted(find_files([shared_data / "transcripts"]), key=lambda x: -x.stat().st_size)
    smallest = {(path.parent, path.suffix): path for path in files if path.suffix != ".pdf"}
    formats = set()
    for path in smallest.values():
        with suppress(Companion):
            formats.update(transcript.format for transcript in read_transcripts(path))
    assert formats >= {"tei", "bundestag", "knesset", "govinfo", "reddit", "captions", "table"}
