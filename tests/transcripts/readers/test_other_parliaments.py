"""Labelled text as parliaments print it. All people and speeches here are made up."""

import pytest

from cdqi.transcripts.refusals import UnknownLayout

RECORDS = {
    "new-zealand": (
        "Question No. 1—Ports\n"
        "1. ANA REED (Te Pāti Māori—Otago) to the Minister for Ports: Why?\n"
        "Hon BEN LUND (Minister for Ports): Cost. [Interruption] And time.\n"
        "Question No. 2—Finance\n2. CY MOSS (National) to the Minister of Finance: When?\n"
        "ASSISTANT SPEAKER (Di Stone): Order!\nSPEAKER: Next.\nMotion agreed to.",
        [
            ("ANA REED", None, None, "Why?"),
            ("Hon BEN LUND", "government", None, "Cost. And time."),
            ("CY MOSS", None, "National", "When?"),
            ("Di Stone", "chair", None, "Order!"),
            ("SPEAKER", "chair", None, "Next."),
        ],
    ),
    "scotland": (
        "The Deputy Presiding Officer (Di Stone):\nOrder.\n1. Ana Reed (Fife) (Con):\nWhy?\n"
        "The Cabinet Secretary for Net Zero, Energy and Transport (Ben Lund):\nCost.\n"
        "Ben Lund:\nAnd time.\nThe Deputy Presiding Officer:\nNext.\nDi Stone:\nI object.",
        [
            ("Di Stone", "chair", None, "Order."),
            ("Ana Reed", None, "Con", "Why?"),
            ("Ben Lund", "government", None, "Cost."),
            ("Ben Lund", "government", None, "And time."),
            ("Di Stone", "chair", None, "Next."),
            ("Di Stone", None, None, "I object."),
        ],
    ),
    "westminster": (
        "Mr Speaker\nOrder.\nAna Reed (Leeds East) (Lab)\nWhy?\n"
        "The Minister of State (Home Office) (Ben Lund)\nCost.\nAna Reed\nNo.\nBen Lund\nYes.",
        [
            ("Mr Speaker", "chair", None, "Order."),
            ("Ana Reed", None, "Lab", "Why?"),
            ("Ben Lund", "government", None, "Cost."),
            ("Ana Reed", None, "Lab", "No."),
            ("Ben Lund", "government", None, "Yes."),
        ],
    ),
    "lords-page": (
        "<html>"
        + "".join(
            f"<div class='name'>{name}</div><p>({party})</p><a class='share'>Share</a><p>No.</p>"
            for name, party in [("Lord Reed", "Lab"), ("Lord Lund", "CB"), ("Lord Reed", "Lab")]
        )
        + "<div class='footer'>Copyright</div>",
        [
            ("Lord Reed", None, "Lab", "No."),
            ("Lord Lund", None, "CB", "No."),
            ("Lord Reed", None, "Lab", "No."),
        ],
    ),
    "india": (
        "HON. SPEAKER: Order.\nSHRI A. RAO (PUNE): Why?\n… (Interruptions)\n"
        "THE MINISTER OF PORTS; AND MINISTER OF SHIPPING, WATERWAYS AND COASTAL ECONOMIC "
        "DEVELOPMENT (SHRI B. DAS): Cost.\n12.04 hrs",
        [
            ("HON. SPEAKER", "chair", None, "Order."),
            ("SHRI A. RAO", None, None, "Why?"),
            ("SHRI B. DAS", "government", None, "Cost."),
        ],
    ),
    "poland": (
        "Marszałek:\nProszę.\nPoseł Jan Lis:\nNie. (Oklaski)\nPisał o tym Adam Sowa z Gdyni tak:\n"
        "Podsekretarz Stanu w Ministerstwie Pracy i Rodziny Ewa Kot:\nTak.",
        [
            ("Marszałek", "chair", None, "Proszę."),
            ("Poseł Jan Lis", None, None, "Nie.\nPisał o tym Adam Sowa z Gdyni tak:"),
            (
                "Podsekretarz Stanu w Ministerstwie Pracy i Rodziny Ewa Kot",
                "government",
                None,
                "Tak.",
            ),
        ],
    ),
    "italy": (
        "RESOCONTO STENOGRAFICO\nPRESIDENTE. Prego.\n*NERI (FdI). No. (Applausi dal Gruppo FdI)\n"
        "ANNA DE LUCA, Ministra del Mare. Sì.\nLa seduta termina alle 13,05.",
        [
            ("PRESIDENTE", "chair", None, "Prego."),
            ("NERI", "member", "FdI", "No."),
            ("ANNA DE LUCA", "government", None, "Sì."),
        ],
    ),
    "sweden": (
        "Anf. 1 ANNA LUND (S):\nNej.\nAnf. 2 Finansminister EVA BERG (M):\nJo.\n"
        "Anf. 3 ANNA LUND (S) replik:\nNej.\nAnf. 4 TALMANNEN:\nTack.\n§ 5 Hamnar",
        [
            ("ANNA LUND", "member", "S", "Nej."),
            ("EVA BERG", "government", "M", "Jo."),
            ("ANNA LUND", "member", "S", "Nej."),
            ("TALMANNEN", "chair", None, "Tack."),
        ],
    ),
    "brazil": (
        "O SR. PRESIDENTE (Rui Lima. Bloco/PP - AL) - Ordem.\n"
        "A SRA. ANA REIS (PT - DF. Sem revisão da oradora.) - Não. (Palmas.)\n"
        "O SR. IVO LUZ - Sim (ou talvez) - agora.",
        [
            ("Rui Lima", "chair", "PP", "Ordem."),
            ("ANA REIS", "member", "PT", "Não."),
            ("IVO LUZ", None, None, "Sim (ou talvez) - agora."),
        ],
    ),
    "korea": (
        "◯위원장 홍길동 개의합니다.\n◯김가람 위원 왜입니까?\n◯전문위원 이나래 보고합니다.\n"
        "◯출석 위원(2인)\n홍길동 김가람",
        [
            ("홍길동", "chair", None, "개의합니다."),
            ("김가람", "member", None, "왜입니까?"),
            ("이나래", None, None, "보고합니다."),
        ],
    ),
}


@pytest.mark.parametrize("parliament", RECORDS)
def test_each_speech_goes_to_its_speaker(read, parliament):
    text, expected = RECORDS[parliament]
    transcript = read(text)
    assert [(x.speaker, x.role, x.party, x.text) for x in transcript.turns] == expected
    assert transcript.warnings == ()


def test_a_numbered_list_stays_speech_and_a_doubtful_item_is_flagged(read):
    tasks = "Tasks are these.\n1. Ben Lund: write it.\n2. Harbour Review (Annex A): read it."
    transcript = read(f"Ana Reed: {tasks}\nBen Lund: Yes.")
    assert [turn.text for turn in transcript.turns] == [tasks, "Yes."]
    assert "'2. Harbour Review (Annex A):' opens 1 line" in transcript.warnings[0]


def test_a_speakers_own_brackets_stay(read):
    said = "It got (laughter is rare here) a vote (No. 2)."
    assert read(f"Ana: {said} (Laughter.)\nBen: No.").turns[0].text == said


@pytest.mark.parametrize(
    ("front", "date"), [("Tuesday, 5 March 2024", "2024-03-05"), ("Act of 5 March 1999", None)]
)
def test_the_sittings_date_needs_no_heading(read, front, date):
    assert read(f"{front}\nAna: Yes.\nBen: No.").metadata.get("date") == date


@pytest.mark.parametrize(
    "text",
    [
        "The harbour is old.\nSummary\nIt has piers.\nSummary\nThey are closed.",
        "Introduction: A year.\nMethods: We counted.\nFindings: Many boats.",
        "<html><p>Error: page missing</p><p>Status: 404</p></html>",
        "<?xml version='1.0'?><minutes><item who='Ana'>Yes.</item></minutes>",
    ],
)
def test_a_file_without_speakers_is_refused_with_the_next_step(read, text):
    with pytest.raises(UnknownLayout, match="`cdqi profile`"):
        read(text)


def test_a_form_whose_fields_pass_for_speakers_is_flagged(read):
    form = "Vessel: Ana\nLength: 12 m\nOwner: Ben\nPort: Leith\nCargo: none"
    assert "appears twice" in read(form).warnings[0]


def test_people_whom_the_oireachtas_did_not_identify_stay_apart(read):
    people = "".join(f'<TLCPerson eId="{id_}" showAs="unmatched"/>' for id_ in "ab")
    transcript = read(
        f'<akomaNtoso><meta>{people}</meta><speech by="#a"><from>Ana Reed</from><p>Yes.</p>'
        '</speech><speech by="#b"><from>Ben Lund</from><p>No.</p></speech></akomaNtoso>'
    )
    assert [turn.speaker for turn in transcript.turns] == ["Ana Reed", "Ben Lund"]


def test_the_clerks_notes_are_not_a_members_speech(read):
    transcript = read(
        '<publicwhip><speech speakername="Ana Reed"><p>I withdraw.</p>'
        "<p>Clause, by leave, withdrawn.</p><p>Third Reading</p></speech></publicwhip>"
    )
    assert transcript.turns[0].text == "I withdraw."


def test_notes_within_a_tables_cell_are_left_out(read):
    transcript = read("speaker,text\nAna,Let me [crosstalk 00:11:26] finish.\nBen,No.")
    assert (transcript.turns[0].text, transcript.left_out) == ("Let me finish.", 0.25)
