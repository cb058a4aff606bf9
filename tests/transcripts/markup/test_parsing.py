import pytest

from cdqi import text
from cdqi.errors import InputError
from cdqi.transcripts.refusals import UnknownLayout

BODY = """<publicwhip><speech speakername="Zoë"><p>Café {}</p></speech>
<speech speakername="Ben"><p>No.</p></speech></publicwhip>"""
FILE = '<?xml version="1.0" encoding="UTF-8"?>\n' + BODY.format("now.")
BOMB = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    "content",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("UTF-8", "windows-1252").encode("cp1252"),
        "\r\n\r\n" + FILE.replace("\n", "\r\n"),
        "<!-- saved -->" + BODY.format("n<!-- x -->o<?page 2?>w."),
        FILE.replace("é", "e\u0301"),
    ],
    ids=["bom", "utf-16", "cp1252", "crlf", "comments", "decomposed"],
)
def test_files_read_alike_however_they_were_saved(read, content):
    assert [(x.speaker, x.text) for x in read(content).turns] == [
        ("Zoë", "Café now."),
        ("Ben", "No."),
    ]


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE publicwhip [<!ENTITY x SYSTEM "{folder}/private.txt">]>',
        '<!DOCTYPE publicwhip SYSTEM "{folder}/private.dtd">',
        '<!DOCTYPE publicwhip [<!ENTITY % d SYSTEM "{folder}/private.dtd">%d;]>',
    ],
    ids=["entity", "dtd", "parameter"],
)
def test_entities_are_never_read_from_other_files(read, write, tmp_path, doctype):
    write("private.txt", "hidden")
    write("private.dtd", '<!ENTITY x "hidden">')
    with pytest.raises(InputError, match="whose text is not in the file") as refusal:
        read(doctype.format(folder=tmp_path) + BODY.format("&x;"))
    assert "hidden" not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"<!DOCTYPE publicwhip [{BOMB}]>" + BODY.format("&e10;"), "expand beyond the limit"),
        (BODY.format("<i>" * 300 + "</i>" * 300), "deeper than the limit of 256"),
        (BODY.format("a" * 10_100_000), "limit of 10 MB"),
        (FILE[:-20], "not well-formed XML .*line 3"),
        (FILE.encode("cp1252"), "not in the encoding"),
        ('<publicwhip><speech speakername="A"/></publicwhip>', "holds no speech"),
    ],
    ids=["bomb", "nesting", "long", "cut", "encoding", "empty"],
)
def test_refusals_name_the_file_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=rf"sample\.txt .*{message}"):
        read(content)


def test_the_size_is_limited(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 50)
    with pytest.raises(InputError, match="larger than the limit"):
        read(FILE)


def test_the_deepest_nesting_allowed_is_read(read):
    assert read(BODY.format("<i>" * 250 + "x" + "</i>" * 250)).turns[0].text == "Café x"


def test_unknown_xml_is_told_from_text_that_opens_with_a_bracket(read):
    with pytest.raises(UnknownLayout, match="<minutes>"):
        read("<minutes>\nAna: Yes.\nBen: No.\n</minutes>\n")
    assert read("<draft>\nAna: Yes.\nBen: No.\nAna: Why?").format == "dialogue"
