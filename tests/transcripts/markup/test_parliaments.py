"""Each built-in profile, on a made-up sitting in its markup and on the real files."""

from collections import Counter

import pytest

from cdqi.transcripts.reading import read_transcripts
from tests.transcripts.markup.conftest import summary


def test_akoma_ntoso(read):
    transcript = read("""<akomaNtoso xmlns="urn:akn"><debate><meta>
      <FRBRWork><FRBRdate date="3000-01-01"/></FRBRWork>
      <TLCPerson eId="a" showAs="Ms. Ana Berg"/><TLCPerson id="b" showAs="Ben Cole (ABC)"/></meta>
      <preface><docDate date="2012-09-20"/></preface><debateBody><debateSection>
      <question by="#b" to="#Minister"><p>1. Ben Cole asked the Minister.</p></question>
      <speech by="#a" as="#Leas-Cheann_Comhairle"><from>The Chair</from>
        <p>Order. [Laughter.]</p></speech>
      <question by="#b"><from>Mr Cole</from><p>Why?</p></question>
      <answer by="#"><from>The MINISTER OF ROADS:</from><p>Rain.</p><remark>Noise</remark></answer>
      <speech by="#a"><from>Deputy Ana Berg</from><p>I <i>dis</i>agree.</p></speech>
      </debateSection></debateBody></debate></akomaNtoso>""")
    assert summary(transcript) == [
        ("Ana Berg", "chair", None, "Order."),
        ("Ben Cole", None, "ABC", "Why?"),
        ("The MINISTER OF ROADS", "government", None, "Rain."),
        ("Ana Berg", "member", None, "I disagree."),
    ]
    assert transcript.metadata["date"] == "2012-09-20"


def test_theyworkforyou(read):
    transcript = read(
        """<?xml version="1.0" encoding="ISO-8859-1"?>
      <!DOCTYPE publicwhip [<!ENTITY mdash "&#8212;">]><publicwhip latest="no">
      <speech id="uk.org.publicwhip/spor/2009-10-29.1.0" nospeaker="true"><p>Opened.</p></speech>
      <speech speakerid="m/1" speakername="The Presiding Officer (Zoë Berg)"><p>Order.</p></speech>
      <speech speakerid="m/2" speakername="Ben Cole (Leith) (Lab)"><p>But&mdash;</p>
        <p class="italic">Question put.</p></speech>
      <speech speakerid="m/1" speakername="The Presiding Officer"><p>No.</p></speech>
      <speech speakerid="unknown" speakername="Hon. Members"><p>Shame.</p></speech>
      <speech speakerid="unknown" speakername="Lord Ek" speakeroffice="Minister of State">
        Yes.</speech>
      </publicwhip>""".encode("latin-1")
    )
    assert summary(transcript) == [
        ("Zoë Berg", "chair", None, "Order."),
        ("Ben Cole", None, "Lab", "But—"),
        ("Zoë Berg", "chair", None, "No."),
        ("Hon. Members", None, None, "Shame."),
        ("Lord Ek", "government", None, "Yes."),
    ]
    assert transcript.turns[1].cut_off
    assert transcript.metadata["date"] == "2009-10-29"
    assert "later version" in transcript.warnings[0]


def test_uk_hansard(read):
    transcript = read("""<HansardDoc><House name="Commons"><hs_6fDate>Monday 4 May 2009</hs_6fDate>
      <hs_Para><B><Member>The Secretary of State for Roads (Ana Berg):</Member></B>
        We build.</hs_Para>
      <hs_Para>And <?notus-xml column=29?>mend.</hs_Para>
      <hs_Para><Number>2</Number>. <Member><B>Ben Cole</B> (Hove) (Lab):</Member> Why?
        <Uin>[1]</Uin></hs_Para><hs_2cStatement>Next business</hs_2cStatement>
      <hs_Para>Bill presented.</hs_Para>
      <hs_Para><Member>Madam Deputy Speaker (Dora Ekman):</Member> Order.</hs_Para>
      <Division><Member>Cole, Ben</Member></Division></House></HansardDoc>""")
    assert summary(transcript) == [
        ("Ana Berg", "government", None, "We build.\nAnd mend."),
        ("Ben Cole", "member", "Lab", "Why?"),
        ("Dora Ekman", "chair", None, "Order."),
    ]
    assert transcript.metadata == {"date": "2009-05-04", "chamber": "Commons"}


def test_a_historic_uk_volume_holds_several_sittings(write):
    day = """<house{0}><date format="1950-01-0{1}"/><p>1. <member>Mr. Ben <col>7</col> Cole (Hove)
      </member><membercontribution>: Why <col>8</col> not?<lb/>Well?</membercontribution></p>
      </house{0}>"""
    text = f"<hansard>{day.format('commons', 1)}{day.format('lords', 2)}</hansard>"
    first, second = read_transcripts(write("volume.xml", text))
    assert summary(first) == [("Mr. Ben Cole", None, None, "Why not?\nWell?")]
    assert second.metadata == {"date": "1950-01-02", "chamber": "lords"}


def test_canada(read):
    def speech(id_, label, *paragraphs):
        content = "".join(f"<ParaText>{each}</ParaText>" for each in paragraphs)
        return f"""<Intervention><PersonSpeaking><Affiliation DbId="{id_}">{label}</Affiliation>:
          </PersonSpeaking><Content>{content}</Content></Intervention>"""

    body = speech(1, "The Chair (Ms. Ana Berg (Guelph, Lib.))", "Order.") + speech(
        2, "Mr. Ben Cole (Elgin, CPC)", "One.", "<B>Some hon. members</B>: Oh!", "Two.",
        "<B>A HEADING</B>", "<B>The Chair:</B> Time.", "Sit down.", "(Motion agreed to)",
    )  # fmt: skip
    transcript = read(f"<Hansard><HansardBody>{body}</HansardBody></Hansard>")
    assert summary(transcript) == [
        ("Ana Berg", "chair", "Lib.", "Order."),
        ("Ben Cole", "member", "CPC", "One."),
        ("Some hon. members", None, None, "Oh!"),
        ("Ben Cole", "member", "CPC", "Two.\nA HEADING"),
        ("Ana Berg", "chair", "Lib.", "Time.\nSit down."),
    ]
    assert transcript.metadata == {}


def talker(id_, name, party="", words=""):
    return f"""<talk.start><talker><name role="metadata">{name}</name><name.id>{id_}</name.id>
      <party>{party}</party></talker><para>{words}</para></talk.start>"""


def test_australia_with_an_element_for_each_voice(read):
    transcript = read(f"""<hansard><session.header><date>2000-04-04</date></session.header>
      <chamber.xscript><speech>{talker("A1", "Berg, Ana, MP", "ALP", "—I move.")}
      <interjection>{talker("10000", "The DEPUTY SPEAKER", words="—Order!")}</interjection>
      <continue>{talker("A1", "Berg, Ana, MP", words="—Yes.")}</continue><para>More.</para></speech>
      <division><name>Berg, A.</name></division></chamber.xscript><answers.to.questions>
      <answer>{talker("B1", "Cole, Sen Ben", words="In writing.")}</answer></answers.to.questions>
      </hansard>""")
    assert summary(transcript) == [
        ("Ana Berg", None, "ALP", "I move."),
        ("The DEPUTY SPEAKER", "chair", None, "Order!"),
        ("Ana Berg", None, "ALP", "Yes.\nMore."),
    ]


def test_australia_with_styled_paragraphs(read):
    def label(id_, kind, name):
        return f'<a href="{id_}" type="{kind}"><span class="HPS-{kind}">{name}</span></a>'

    paragraphs = [
        label("A1", "MemberAnswer", "Ms BERG") + ' (Cook—<span class="HPS-MinisterialTitles">'
        'Prime Minister</span>) (<span class="HPS-Time">14:08</span>): We build.',
        '<span class="HPS-GeneralIInterjecting">Mr Cole interjecting</span>—',
        label("B1", "MemberInterjecting", "The SPEAKER:") + " Order.",
        label("A1", "MemberContinuation", "Ms BERG:") + " And mend.",
    ]
    body = "".join(f'<p><span class="HPS-Normal">{each}</span></p>' for each in paragraphs)
    transcript = read(f"""<hansard><answer>{talker("A1", "Berg, Ana MP", "LP")}
      <talk.text><body>{body}</body></talk.text>
      <interjection>{talker("B1", "Ek, Dora MP", "NP")}</interjection></answer></hansard>""")
    assert summary(transcript) == [
        ("Ana Berg", "government", "LP", "We build."),
        ("Dora Ek", "chair", "NP", "Order."),
        ("Ana Berg", "government", "LP", "And mend."),
    ]


def test_australia_from_sgml(read):
    transcript = read("""<!DOCTYPE hansard PUBLIC "-//X//EN" "absent.dtd">
      <HANSARD DATE="08/05/1990"><CHAMBER.XSCRIPT><SPEECH SPEAKER="Ms BERG" PARTY="ALP">
      <TALK.START><TALKER><NAME>Ms BERG</NAME></TALKER><PARA>&mdash;I move.</PARA></TALK.START>
      <INTERJECT CHAIR="1" SPEAKER="Mr COLE"><PARA>Order.</PARA></INTERJECT><PARA>Yes.</PARA>
      </SPEECH></CHAMBER.XSCRIPT></HANSARD>""")
    assert [x[:2] for x in summary(transcript)] == [
        ("Ms BERG", None), ("Mr COLE", "chair"), ("Ms BERG", None),
    ]  # fmt: skip
    assert transcript.metadata["date"] == "1990-05-08"


BUNDESTAG = [
    ("Dora Ek", "chair", None, "Bitte."),
    ("Dr. Ana Berg", "member", "SPD", "Wir bauen Straßen."),
    ("Ben Cole", "interjection", "DIE LINKE", "Nein – niemals!"),
    ("Zuruf von der LINKEN", "interjection", "DIE LINKE", "Oh!"),
    ("Dr. Ana Berg", "member", "SPD", "Doch.\nDanke."),
    ("Udo Falk", "government", None, "Gut."),
]
HECKLES = "(Beifall bei der SPD – Ben Cole [Hof] [DIE\nLINKE]: Nein – niemals! – Lachen – Zuruf von der LINKEN: Oh!)"  # noqa: E501


def test_bundestag(read):
    transcript = read(f"""<dbtplenarprotokoll sitzung-datum="02.03.2021" wahlperiode="19">
      <sitzungsverlauf><name>Vizepräsidentin Dora Ek:</name><p klasse="J">Bitte.</p>
      <p klasse="T_Drs">Drucksache 19/1</p><rede><p klasse="redner"><redner><name>
      <nachname>Berg</nachname><fraktion>SPD</fraktion></name></redner>
      Dr. Ana Berg (Kiel) (SPD):</p>
      <p>Wir bauen Straßen.</p><kommentar>{HECKLES}</kommentar><p>Doch.</p>
      <kommentar>(Beifall)</kommentar><p>Danke.</p><p klasse="redner"><redner><name><rolle>
      <rolle_lang>Bundesminister für Bau</rolle_lang></rolle></name></redner>
      Udo Falk, Bundesminister für Bau:</p><p>Gut.</p></rede></sitzungsverlauf>
      <anlagen><p>Zu Protokoll gegeben.</p></anlagen></dbtplenarprotokoll>""")
    assert summary(transcript) == BUNDESTAG
    assert transcript.metadata == {"date": "2021-03-02", "term": "19"}


def test_bundestag_before_it_had_markup(read):
    votes = "".join(f"Dr. Name{number} Wähler\n" for number in range(30))
    transcript = read(f"""<DOKUMENT><WAHLPERIODE>18</WAHLPERIODE><DATUM>02.03.2015</DATUM>
      <DOKUMENTART>PLENARPROTOKOLL</DOKUMENTART><TEXT>Inhalt: Dr. Ana Berg (SPD) . . . 4 D
      Beginn: 9.00 Uhr
      Vizepräsidentin Dora Ek:
      Bitte.
      {votes}Dr. Ana Berg (Kiel) (SPD):
      Wir bauen Stra-

      4 Deutscher Bundestag – 18. Wahlperiode – 1. Sitzung. Berlin, Montag, den 2. März 2015

      Dr. Ana Berg

      (A) (C)

      ßen.
      {HECKLES}
      Doch.
      (Beifall bei der
      SPD)
      Danke.
      Udo Falk, Bundesminister für
      Bau: Gut.
      (Schluss: 10.00 Uhr)
      Udo Falk (SPD): Zu Protokoll gegeben.</TEXT></DOKUMENT>""")
    assert summary(transcript) == BUNDESTAG
    assert transcript.metadata["date"] == "2015-03-02"
    assert "no markup" in transcript.warnings[0]


@pytest.mark.parametrize(
    ("files", "turns"),
    [
        ("parlamint_AT/*", [23, 31]),
        ("parlamint_ES/*_20*", [38, 74]),
        ("parlamint_ES-GA/*_20*", [92]),
        ("parlamint_GB/*.xml", [4]),
        ("parlamint_HU/*_20*", [17, 19]),
        ("parlamint_IL/*6.*", [3, 3]),
        ("parlamint_NL/*_20*", [2]),
        ("siparl_SI/*Redna*", [9] * 6),
        ("uk_hansard_twfy/*", [2, 454, 311, 437, 104]),
        ("ireland_akoma_ntoso/*", [516, 25]),
        ("canada_hansard_xml/*", [228, 162, 49, 206]),
        ("bundestag_xml/*", [99, 567, 436]),
    ],
)
def test_real_files_have_the_documented_turns(shared_data, files, turns):
    paths = sorted((shared_data / "transcripts").glob(files))
    found = [transcript for path in paths for transcript in read_transcripts(path)]
    assert [len(transcript.turns) for transcript in found] == turns
    assert all(len(transcript.metadata["date"]) == 10 for transcript in found)


def test_real_lists_give_sides_and_real_text_equals_its_tei(shared_data):
    folder = shared_data / "transcripts"
    (galicia,) = read_transcripts(next(folder.glob("parlamint_ES-GA/*_20*")))
    sides = Counter((turn.party, turn.details.get("majority")) for turn in galicia.turns)
    assert (sides["PPdeG", "majority"], sides["BNG", "minority"]) == (61, 12)
    text, tei = map(read_transcripts, sorted(folder.glob("siparl_SI/OZKGIP*")))
    assert text[0].turns == tei[0].turns
