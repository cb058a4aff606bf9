import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.codebooks.files import builtin_names, load_codebook
from cdqi.codebooks.qdc_reading import READ_AS_PRESENCE, parse_qdc
from cdqi.codebooks.qdc_writing import dump_qdc
from cdqi.codebooks.schema import Category, Codebook, Level
from cdqi.errors import InputError
from tests.simulated import Brain, write_corpus

PIECES = ["[Rule] ", "[Id] ", "\\", "\n", "<&>", "כבוד", "2 = ", "a", " ", '"', "Not applicable"]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)


def qdc(codes):
    return f'<CodeBook xmlns="urn:QDA-XML:codebook:1.0"><Codes>{codes}</Codes></CodeBook>'


@pytest.mark.parametrize("name", builtin_names())
def test_a_built_in_codebook_comes_back_the_same(name):
    codebook = load_codebook(name)
    assert parse_qdc(dump_qdc(codebook), "other", "a.qdc") == codebook


@given(TEXT, TEXT, TEXT, st.lists(TEXT, max_size=2), st.none() | TEXT)
def test_any_wording_comes_back_the_same(name, definition, anchor, rules, optional):
    levels = [Level(value=v, anchor=anchor, label=optional, example=optional) for v in (-1, 2, 10)]
    category = Category(
        id="a",
        name=name,
        definition=definition,
        levels=levels,
        rules=rules,
        not_applicable=optional,
    )
    codebook = Codebook(name="mine", filter=optional, categories=[category])
    assert parse_qdc(dump_qdc(codebook), "other", "a.qdc") == codebook


def test_our_files_are_valid(shared_data):
    schema = etree.XMLSchema(file=str(shared_data / "reference/refi_qda/Codebook.xsd"))
    for name in builtin_names():
        schema.assertValid(etree.fromstring(dump_qdc(load_codebook(name))))


@pytest.mark.parametrize(
    "file, names",
    [
        ("atlasti_9", ["code2", "code1", "code1: code1.1", "code3: code:3.1"]),
        ("standard_example", ["Economy", "Health care", "Conservatives", "Liberals"]),
        ("taguette_1.4.1", ["xsd:element name", "CodeBook", "Variables"]),
    ],
)
def test_real_files_import(shared_data, tmp_path, file, names):
    path = shared_data / "reference/refi_qda" / f"{file}.qdc"
    result = CliRunner().invoke(app, ["codebook", "import", str(path), "--study", tmp_path])
    assert result.exit_code == 0 and READ_AS_PRESENCE in result.stdout
    categories = Study(tmp_path).codebooks.find(file).codebook.categories
    assert [each.name for each in categories] == names
    assert {(each.values, each.measurement) for each in categories} == {((0, 1), "nominal")}
    with pytest.raises(InputError, match="already a codebook"):
        Study(tmp_path).import_codebook(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_numbered_subcodes_are_levels_in_the_order_of_their_numbers(tmp_path, encoding):
    levels = '<Code name="10 - high"/><Code name="2: low"/><Code name="Not Applicable"/>'
    others = (
        '<Code name="כבוד"/><Code name="Tone"><Code name="1.1 warm"/><Code name="1.2 cold"/></Code>'
    )
    path = tmp_path / "a.QDC"
    path.write_text(qdc(f'<Code name="Tone">{levels}</Code>{others}'), encoding=encoding)
    tone, *rest = load_codebook(path).categories
    assert [(level.value, level.label) for level in tone.levels] == [(2, "low"), (10, "high")]
    assert tone.measurement == "ordinal" and tone.not_applicable
    assert [each.id for each in rest] == ["code", "tone_2", "tone_1_1_warm", "tone_1_2_cold"]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "not well-formed"),
        ("<Project/>", "not a REFI-QDA codebook"),
        (qdc('<Code name="a" isCodable="false"/>'), "0 codes"),
        (qdc('<Code name=" "/>'), "name"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "absent.txt">]>' + qdc('<Code name="a"/>'), "not a REFI"),
    ],
)
def test_a_bad_file_is_named(text, cause):
    with pytest.raises(InputError, match=rf"a\.qdc.*{cause}"):
        parse_qdc(text.encode(), "a", "a.qdc")


def test_a_foreign_file_can_be_scored_and_exported(tmp_path, serving):
    class Present(Brain):
        def rate(self, call, wording):
            return {"evidence": "", "score": int("grade one" in call.text)}

    serving(Present())
    (tmp_path / "a.qdc").write_text(qdc('<Code name="Roads"/>'))
    study, corpus = Study(tmp_path / "study"), write_corpus(tmp_path / "corpus", 2, 4)
    options = {"panel": "openai:a,openai:b", "segment_words": 40}
    assert study.score(corpus, codebook=tmp_path / "a.qdc", **options).overall.cdqi is None
    study.export(tmp_path / "out")
    assert Study.replicate(tmp_path / "out" / "replication.zip").replicated
