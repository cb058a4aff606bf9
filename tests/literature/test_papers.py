import json
import logging
import random
import re
from dataclasses import asdict

import pytest

from cdqi.errors import InputError
from cdqi.literature.papers import Paper, builtin_notes, read_paper
from cdqi.literature.passages import paper_passages
from cdqi.transcripts.containers import pdf
from cdqi.transcripts.containers.typesetting import restore_words
from tests.literature.pdfs import write_pdf

FIRST = "Reasons in Public Life\nSpeakers owe each other justi-\nfications for their demands."
SECOND = "Respect is shown by answering objections."
HEBREW = "דיון טוב מחייב את המשתתפים לנמק את עמדותיהם ולהקשיב זה לזה.\nכבוד ליריב הוא תנאי לכך."


def test_a_pdf_keeps_its_pages_and_survives_json(tmp_path):
    paper = read_paper(write_pdf(tmp_path / "a.PDF", [FIRST, SECOND]))
    assert "justifications for" in paper.pages[0]
    assert (paper.pages[1], paper.kind, paper.paged) == (SECOND, "paper", True)
    assert Paper(**json.loads(json.dumps(asdict(paper)))) == paper


@pytest.mark.parametrize(
    ("title", "reference"),
    [
        ("Reasons in public life", "Reasons in public life"),
        ("Microsoft Word - final3.doc", "a.pdf"),
        ("Reasons", "a.pdf"),
        (None, "a.pdf"),
    ],
)
def test_the_title_property_counts_only_when_it_is_printed(tmp_path, title, reference):
    assert read_paper(write_pdf(tmp_path / "a.pdf", [FIRST], title)).reference == reference


def test_the_id_follows_the_text_and_not_the_name_or_encoding(tmp_path):
    def read(name, text, encoding):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_paper(tmp_path / name)

    clean = read("a.txt", HEBREW, "utf-8")
    assert (clean.pages, clean.paged) == ((HEBREW,), False)
    for encoding in ("utf-8-sig", "utf-16", "cp1255"):
        assert read("b.md", HEBREW.replace("\n", "\r\n") + "\r\n", encoding).id == clean.id
    assert read("a.txt", SECOND, "utf-8").id != clean.id


@pytest.mark.parametrize(
    ("printed", "restored"),
    [
        ("justiﬁed eﬀort", "justified effort"),
        ("delib-\neration", "deliberation"),
        ("delib\xad\neration", "deliberation"),
        ("self-interest, self-\ninterest", "self-interest, self-interest"),
        ("first person first-\nperson", "first person first-person"),
        ("with out without with-\nout", "with out without without"),
        ("Stromer-\nGalley", "Stromer-Galley"),
        ("בין-\nלאומי", "בין-לאומי"),
        ("21-\n48", "21-\n48"),
        ("B¨achtiger, don´t", "Bächtiger, don´t"),
    ],
)
def test_typesetting_is_undone(printed, restored):
    assert restore_words([printed]) == (restored,)


def refusal(path):
    with pytest.raises(InputError, match=re.escape(path.name)) as caught:
        read_paper(path)
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.txt", b"", "empty"),
        ("a.md", b" \n\n", "empty"),
        ("a.txt", random.Random(0).randbytes(4000), "not a text file"),
        ("a.txt", b"%PDF-1.4 and so on", "not a text file"),
        ("a.pdf", b"<html>Please sign in</html>", "not a PDF"),
        ("a.docx", b"PK", "Save it as"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else value,
)
def test_unusable_files_are_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


def test_a_missing_file_is_refused(tmp_path):
    assert "cannot be read" in refusal(tmp_path / "gone.pdf")


def test_a_truncated_pdf_is_refused_without_log_noise(tmp_path, caplog):
    path = write_pdf(tmp_path / "a.pdf", [FIRST])
    path.write_bytes(path.read_bytes()[:300])
    with caplog.at_level(logging.WARNING):
        assert "corrupt" in refusal(path)
    assert not caplog.records


@pytest.mark.parametrize(
    "pages",
    [[""], [FIRST, "", "", ""], [FIRST, *(f"Downloaded from an archive, {n}" for n in range(5))]],
    ids=["bare", "with a cover", "with stamps"],
)
def test_scans_are_refused(tmp_path, pages):
    assert "OCR" in refusal(write_pdf(tmp_path / "a.pdf", pages))


def test_only_a_pdf_that_needs_a_password_is_refused(tmp_path):
    assert "encrypted" in refusal(write_pdf(tmp_path / "a.pdf", [SECOND], password="secret"))
    assert read_paper(write_pdf(tmp_path / "b.pdf", [SECOND], password="")).pages == (SECOND,)


def test_files_past_a_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 1)
    assert "the limit is 1" in refusal(write_pdf(tmp_path / "a.pdf", [FIRST, SECOND]))
    (tmp_path / "a.txt").write_text("word " * 1_000_001)
    assert "5 MB" in refusal(tmp_path / "a.txt")


def test_each_note_is_a_cited_summary_with_one_standard_per_passage():
    notes = builtin_notes()
    assert len({note.id for note in notes}) == len(notes) >= 10
    for note in notes:
        year = re.fullmatch(r"Summary of .+ (\(\d{4}\)), .+", note.reference)[1]
        _, citation, *standards = note.pages[0].split("\n\n")
        assert year in citation and "not the work's text" in citation
        assert 150 <= len(" ".join(standards).split()) <= 250
        passages = paper_passages(note)
        assert [p.text for p in passages] == [" ".join(text.split()) for text in standards]
        assert {(p.kind, p.location) for p in passages} == {("summary", None)}
