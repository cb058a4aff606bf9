import io

from docx import Document

from cdqi import Study
from cdqi.codebooks.files import load_codebook
from cdqi.report.exports.codebook_documents import markdown, word_document
from tests.simulated import write_codebook


def paragraphs(codebook):
    document = Document(io.BytesIO(word_document(codebook)))
    cells = (cell for table in document.tables for row in table.rows for cell in row.cells)
    return document, [*document.paragraphs, *(cell.paragraphs[0] for cell in cells)]


def test_both_documents_hold_all_that_a_rater_reads():
    codebook = load_codebook("vanilla-dqi")
    texts = markdown(codebook), "\n".join(each.text for each in paragraphs(codebook)[1])
    wording = [codebook.filter]
    for each in codebook.categories:
        wording += [each.name, each.definition, each.not_applicable or "", *each.rules]
        wording += [level.anchor for level in each.levels]
    assert all(part in text for part in wording for text in texts)


def test_hebrew_runs_from_right_to_left_and_english_does_not():
    codebook = load_codebook("bottom-up-hebrew")
    document, found = paragraphs(codebook)
    turned = {each.text: "<w:bidi/>" in each._p.xml and each.runs[0].font.rtl for each in found}
    first = codebook.categories[0]
    assert turned[first.name] and turned[first.definition] and turned[first.levels[0].anchor]
    assert not turned["Level"] and all(table.table_direction for table in document.tables)
    assert "w:bidi/" not in paragraphs(load_codebook("hybrid"))[0].element.xml


def test_markup_and_control_characters_stay_text_and_no_study_is_needed(tmp_path):
    path = write_codebook(tmp_path / "a.yaml", respect="# <b>x</b> [a](b) | \x01\n- c")
    Study(tmp_path / "none").export(tmp_path / "out", formats="md,docx,qdc", codebook=path)
    text = (tmp_path / "out" / "codebook.md").read_text(encoding="utf-8")
    assert r"\# \<b\>x\</b\> \[a\](b) \| \\x01 - c" in text
    assert not (tmp_path / "none").exists()
