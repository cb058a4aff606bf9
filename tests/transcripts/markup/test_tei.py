"""TEI corpora and their text forms. All people and parties here are made up."""

import pytest

from cdqi import Study
from cdqi.errors import InputError
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.refusals import Companion
from cdqi.workflows.parsing import files_to_read
from tests.transcripts.markup.conftest import summary

TEI = 'xmlns="http://www.tei-c.org/ns/1.0" xmlns:xi="http://www.w3.org/2001/XInclude"'
NAME = "ParlaMint-XX_2020-03-01"
PEOPLE = f"""<listPerson {TEI}>
  <person xml:id="ana"><persName><surname>Berg</surname><forename>Ana</forename></persName>
    <sex value="F"/>
    <affiliation role="member" ref="#red" from="2015" to="2020-03-01"/>
    <affiliation role="member" ref="#blue" from="2020-03-01"/>
    <affiliation role="minister" ref="#cabinet" from="2021-01" to="2021-06"/></person>
  <person xml:id="ben"><persName>Ben Cole</persName><sex value="U"/></person></listPerson>"""
ORGS = f"""<listOrg {TEI}><org xml:id="cabinet" role="government"/>
  <org xml:id="red" role="politicalParty"><orgName>Reds</orgName>
    <orgName full="abb">R</orgName></org>
  <org xml:id="blue" role="parliamentaryGroup"><orgName>Blues</orgName></org>
  <listRelation><relation name="coalition" mutual="#red" to="2020-12-31"/>
    <relation name="opposition" active="#blue" passive="#red" to="2020-12-31"/>
    <relation name="coalition" mutual="#blue" from="2021-01-01"/></listRelation></listOrg>"""
SPEECH = f"""<u xml:id="{NAME}.u1" who="#ben" ana="#chair"><seg>Order.</seg></u>
  <u xml:id="{NAME}.u2" who="#ana" ana="#regular">
    <seg>I object <note>Noise</note> to it.</seg></u>"""
TEXT = f"{NAME}.u1\tOrder.\n{NAME}.u2\tI object [[Noise]] to it.\n"
TABLE = (
    "ID\tTitle\tDate\tSubcorpus\tSpeaker_role\tSpeaker_party\tParty_status\tSpeaker_name\n"
    f'{NAME}.u1\t"Open quote\t2020-03-01\t-\tChairperson\t-\t-\tCole, Ben\n'
    f'{NAME}.u2\t"Open quote\t2020-03-01\t-\tRegular\tBlues\tOpposition\tBerg, Ana\n'
)
EXPECTED = [
    ("Ben Cole", "chair", None, "Order."),
    ("Ana Berg", "member", "Blues", "I object to it."),
]


def sitting(body=SPEECH, day="2020-03-01", id_=NAME):
    return f"""<TEI {TEI} xml:id="{id_}"><teiHeader><profileDesc><settingDesc><setting>
      <date when="{day}"/></setting></settingDesc></profileDesc></teiHeader>
      <text><body><div><head>Item</head>{body}</div></body></text></TEI>"""


def corpus_root(header):
    return f"""<teiCorpus {TEI}><teiHeader><profileDesc><particDesc>{header}</particDesc>
      </profileDesc></teiHeader><xi:include href="2020/one.xml"/></teiCorpus>"""


@pytest.mark.parametrize(
    ("day", "role", "party", "side"),
    [
        ("2014-12-31", "member", None, None),
        ("2020-02-29", "member", "R", "majority"),
        ("2020-03-01", "member", "Blues", "minority"),
        ("2021-06-30", "government", "Blues", "majority"),
        ("2021-07-01", "member", "Blues", "majority"),
    ],
)
def test_a_speaker_is_described_as_of_the_sitting(write, day, role, party, side):
    write("ParlaMint-XX-listPerson.xml", PEOPLE)
    write("ParlaMint-XX-listOrg.xml", ORGS)
    (transcript,) = read_transcripts(write(f"2020/{NAME}.xml", sitting(day=day)))
    ben, ana = transcript.turns
    assert (ana.speaker, ana.role, ana.party) == ("Ana Berg", role, party)
    assert (ana.details.get("majority"), ana.details["gender"], ben.details) == (side, "F", {})
    assert (transcript.metadata["date"], transcript.warnings) == (day, ())


def test_another_countrys_lists_are_not_used_and_their_lack_is_flagged(write):
    write("ParlaMint-YY-listPerson.xml", PEOPLE)
    (transcript,) = read_transcripts(write(f"{NAME}.xml", sitting()))
    assert [turn.speaker for turn in transcript.turns] == ["ben", "ana"]
    assert "No person list has 2" in transcript.warnings[0]


def test_an_edited_list_is_read_again_and_a_broken_one_is_flagged(write):
    path = write(f"{NAME}.xml", sitting())
    for name in ("Ben Cole", "Benjamin Cole"):
        write("ParlaMint-XX-listPerson.xml", PEOPLE.replace("Ben Cole", name))
        assert read_transcripts(path)[0].turns[0].speaker == name
    write("ParlaMint-XX-listPerson.xml", PEOPLE[:-9])
    assert "listPerson.xml is not well-formed" in read_transcripts(path)[0].warnings[0]


@pytest.mark.parametrize(
    ("header", "speaker"),
    [
        (PEOPLE, "Ben Cole"),
        ('<xi:include href="lists/people.xml"/>', "Ben Cole"),
        ('<xi:include href="../elsewhere/people.xml"/>', "ben"),
        ('<xi:include href="{outside}"/>', "ben"),
    ],
    ids=["inline", "below", "above", "absolute"],
)
def test_a_corpus_root_gives_people_only_from_its_own_folder(write, header, speaker):
    outside = write("elsewhere/people.xml", PEOPLE)
    write("corpus/lists/people.xml", PEOPLE)
    write("corpus/root.xml", corpus_root(header.replace("{outside}", str(outside))))
    (transcript,) = read_transcripts(write("corpus/2020/one.xml", sitting(id_="one")))
    assert transcript.turns[0].speaker == speaker


def test_a_corpus_in_one_file_gives_each_sitting_with_its_own_date(write):
    inner = sitting(day="2019-01-01", id_="a") + sitting(day="2022-01-01", id_="b")
    text = f"<teiCorpus {TEI}><teiHeader>{PEOPLE}{ORGS}</teiHeader>{inner}</teiCorpus>"
    found = read_transcripts(write("all.xml", text))
    assert [(x.id, x.metadata["date"], x.turns[1].party) for x in found] == [
        ("all:a", "2019-01-01", "R"),
        ("all:b", "2022-01-01", "Blues"),
    ]


@pytest.mark.parametrize("gap", ["", "\n   "])
def test_tokens_become_the_words_as_written(read, gap):
    tokens = [
        "<u who='#a'><seg><s>", "<w>Voy</w>", "<w>al", "<w norm='a'/>", "<w norm='el'/>", "</w>",
        "<name>", "<w join='right'>Senado</w>", "</name>", "<pc>.</pc>",
        "<linkGrp><link/></linkGrp>", "</s><s>", "<w>Ya</w>", "<pc join='left'>!</pc>",
        "</s></seg><seg>", "<w>Fin</w>", "</seg></u>",
    ]  # fmt: skip
    assert read(sitting(gap.join(tokens))).turns[0].text == "Voy al Senado. Ya!\nFin"


def test_turns_without_an_id_use_the_printed_label_or_are_flagged(read):
    body = """<note type="speaker">THE CLERK:</note><u>Read.</u><u ana="#chair">Next.</u>
      <u>No.</u><u who="#a"><gap><desc>inaudible</desc></gap></u>
      <sp name="Dora Ek" party="G" role="mp"><speaker>Ek (G):</speaker><p>Yes.</p>
      <stage>(Applause)</stage></sp>"""
    transcript = read(sitting(body))
    assert summary(transcript) == [
        ("THE CLERK", None, None, "Read."),
        ("Chair", "chair", None, "Next."),
        ("Unnamed speaker", None, None, "No."),
        ("Dora Ek", "member", "G", "Yes."),
    ]
    assert "names no speaker for 1" in transcript.warnings[0]


@pytest.mark.parametrize(("suffix", "content"), [(".txt", TEXT), (".xml", sitting())])
def test_the_table_beside_a_sitting_names_its_speakers(write, suffix, content):
    write(f"{NAME}-meta.tsv", TABLE)
    (transcript,) = read_transcripts(write(NAME + suffix, content))
    assert summary(transcript) == EXPECTED
    assert transcript.turns[1].details == {"majority": "minority"}
    assert transcript.metadata["date"] == "2020-03-01"


def test_text_is_refused_without_a_row_for_each_speech(write):
    path = write(f"{NAME}.txt", TEXT)
    with pytest.raises(InputError, match=r"-meta\.tsv\. Put that file beside it"):
        read_transcripts(path)
    write(f"{NAME}-meta.tsv", TABLE.replace(".u2", ".u3"))
    with pytest.raises(InputError, match="line 2"):
        read_transcripts(path)


def test_roles_in_an_unknown_language_are_not_guessed(write):
    write(f"{NAME}-meta.tsv", TABLE.replace("Chairperson", "Xa").replace("Regular", "Xb"))
    (transcript,) = read_transcripts(write(f"{NAME}.txt", TEXT))
    assert "chair could not be told" in transcript.warnings[0]


def test_siparl_text_is_matched_to_its_table_by_order(write):
    rows = "Speech-ID\tSpeaker-ID\tSpeaker-Name\tType-eng\tParty-Init\tsegs\n"
    rows += "s.u1\tb\tCole, Ben\tChairperson\t-\t1\ns.u2\ta\tBerg, Ana\tRegular speaker\tBlues\t1\n"
    write("T1-speeches.tsv", rows)
    assert summary(read_transcripts(write("s-ana.txt", "⋯ Order.\n\nI object to it.\n"))[0]) == (
        EXPECTED
    )
    with pytest.raises(InputError, match="has 1 speeches"):
        read_transcripts(write("s-ana.txt", "Order.\nI object to it.\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("people.xml", PEOPLE),
        ("orgs.xml", ORGS),
        ("root.xml", corpus_root(PEOPLE)),
        ("types.xml", f"<taxonomy {TEI}/>"),
        ("a-meta.tsv", TABLE),
        ("a.conllu", "# newdoc id = a"),
    ],
    ids=lambda value: value[:10],
)
def test_companions_are_not_transcripts(write, name, content):
    with pytest.raises(Companion, match=name):
        read_transcripts(write(name, content))


def test_a_sitting_in_three_forms_is_added_once(write, tmp_path):
    plain = write(f"corpus/TEI/2020/{NAME}.xml", sitting())
    write(f"corpus/TEI.ana/2020/{NAME}.ana.xml", sitting(id_=f"{NAME}.ana"))
    text = write(f"corpus/txt/2020/{NAME}.txt", TEXT)
    write(f"corpus/txt/2020/{NAME}-meta.tsv", TABLE)
    added = Study(tmp_path / "study").add([tmp_path / "corpus"])
    assert ([each.file for each in added.transcripts], added.refused) == ([str(plain)], [])
    copies = [each.error.split()[0] for each in added.skipped if "is a copy" in each.error]
    assert copies == [f"{NAME}.ana.xml", text.name]
    assert files_to_read([text, plain]) == ([text, plain], [])


def test_files_that_merely_share_a_name_are_all_kept(write, tmp_path):
    files = [
        write("a/1.xml", sitting()),
        write("b/1.txt", "Ana: Yes."),
        write("b/1.xml", sitting()),
    ]
    assert files_to_read([tmp_path]) == (files, [])
