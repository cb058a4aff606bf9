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
    "european-parliament": (
        "President. – Order.\nAna Reed, on behalf of the PPE Group. – Why?\nI ask this: who pays?\n"
        "Ben Lund (S&D). – We do.\nPresident. – Next.",
        [
            ("President", "chair", None, "Order."),
            ("Ana Reed", None, None, "Why?\nI ask this: who pays?"),
            ("Ben Lund", None, None, "We do."),
            ("President", "chair", None, "Next."),
        ],
    ),
    "turkey": (
        "Açılma Saati: 15.00\nKÂTİP ÜYELER: Ali KAYA\nBAŞKAN – Buyurun.\n"
        "CAN ER (İzmir) – Neden?\nBAŞKAN – Teşekkürler.",
        [
            ("BAŞKAN", "chair", None, "Buyurun."),
            ("CAN ER", None, None, "Neden?"),
            ("BAŞKAN", "chair", None, "Teşekkürler."),
        ],
    ),
    "argentina": (
        "Sr. Presidente.- Adelante.\nSra. Ríos.- Señor presidente: no.\nSr. Presidente.- Gracias.",
        [
            ("Sr. Presidente", "chair", None, "Adelante."),
            ("Sra. Ríos", None, None, "Señor presidente: no."),
            ("Sr. Presidente", "chair", None, "Gracias."),
        ],
    ),
    "portugal": (
        "O Sr. Presidente: — Silêncio.\nA Sr.ª Ana Maria de Sousa e Castro (PSD): — Porquê?\n"
        "Aplausos do PSD.\nO Sr. Ministro do Mar e dos Portos (Rui Reis): — Custa.",
        [
            ("Presidente", "chair", None, "Silêncio."),
            ("Ana Maria de Sousa e Castro", "member", "PSD", "Porquê?"),
            ("Rui Reis", "government", None, "Custa."),
        ],
    ),
    "ukraine": (
        "10:02:11\nГОЛОВУЮЧИЙ. Прошу.\n10:03:15\nКОВАЛЬ І.М. Чому?\n10:05:15\nГОЛОВУЮЧИЙ. Дякую.",
        [
            ("ГОЛОВУЮЧИЙ", "chair", None, "Прошу."),
            ("КОВАЛЬ І.М.", None, None, "Чому?"),
            ("ГОЛОВУЮЧИЙ", "chair", None, "Дякую."),
        ],
    ),
    "denmark": (
        "Kl. 13:00\nFormanden (Lars Holm):\nVærsgo.\nKl. 13:01\nIda Bo (S):\nHvorfor?",
        [("Lars Holm", "chair", None, "Værsgo."), ("Ida Bo", None, None, "Hvorfor?")],
    ),
    "norway": (
        "Presidenten: Neste.\nLiv Dahl (Sp) [10:09:12] (ordfører for saken): Takk.",
        [("Presidenten", "chair", None, "Neste."), ("Liv Dahl", None, None, "Takk.")],
    ),
    "hungary": (
        "ELNÖK: Tessék.\nNAGY ANNA, a frakció részéről: Miért? (Taps a bal oldalon.)\n"
        "DR. KIS IMRE közlekedési államtitkár: Drága.\nELNÖK: Köszönöm.",
        [
            ("ELNÖK", "chair", None, "Tessék."),
            ("NAGY ANNA", None, None, "Miért?"),
            ("DR. KIS IMRE", None, None, "Drága."),
            ("ELNÖK", "chair", None, "Köszönöm."),
        ],
    ),
    "kenya": (
        "Hon. Ben Lund (Thika, UDA): Why?\nHon. (Dr) Ana Reed (Kisumu East, ODM): Cost.",
        [("Hon. Ben Lund", None, None, "Why?"), ("Hon. (Dr) Ana Reed", None, None, "Cost.")],
    ),
    "select-committee": (
        "Q1 Chair: Why?\nAna Reed: Cost.\nQ2 Chair: When?",
        [
            ("Chair", "chair", None, "Why?"),
            ("Ana Reed", None, None, "Cost."),
            ("Chair", "chair", None, "When?"),
        ],
    ),
    "unnamed-voices": (
        "The HOUSE CHAIRPERSON: Order.\nSome hon. members: Oh, oh!\nMs Ana Reed: Why?",
        [
            ("The HOUSE CHAIRPERSON", "chair", None, "Order."),
            ("Some hon. members", "interjection", None, "Oh, oh!"),
            ("Ms Ana Reed", None, None, "Why?"),
        ],
    ),
    "austrian-minister": (
        "Präsident Max Lund: Bitte.\nAbgeordnete Anna Reed (SPÖ): Warum? (Lebhafter Beifall bei "
        "der SPÖ. – Abg. Huber: Na!) Wann (und wo)?\n"
        "Bundesminister für Arbeit, Familie und Jugend Mag. Dr. Leo Berg, MBA: Darum.",
        [
            ("Max Lund", "chair", None, "Bitte."),
            ("Anna Reed", "member", "SPÖ", "Warum? Wann (und wo)?"),
            ("Mag. Dr. Leo Berg", "government", None, "Darum."),
        ],
    ),
    "broadcast": (
        "ANA REED, NEWS ANCHOR: Why?\nBEN LUND (D-ME): Cost.\nREED: When?\nLUND: Now.",
        [
            ("ANA REED", None, None, "Why?"),
            ("BEN LUND", None, "D", "Cost."),
            ("ANA REED", None, None, "When?"),
            ("BEN LUND", None, "D", "Now."),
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


def test_a_surname_that_two_people_share_is_given_to_neither(read):
    turns = read("ANA REED (D): Why?\nBEN REED (R): Cost.\nREED: When?").turns
    assert turns[2].speaker == "REED"


@pytest.mark.parametrize(
    ("chair", "member", "run_on"),
    [
        ("CHAIR:", "Ms REED:", "March: we need money."),
        ("The CHAIR.", "Ms. REED.", "Mr. Lund. Yes."),
    ],
)
def test_a_wrapped_line_that_opens_like_a_label_stays_speech(read, chair, member, run_on):
    said = f"It is not, as I said long ago in a letter to\n{run_on}"
    transcript = read(
        f"{chair} Order. I want to ask whether the pier is\nsafe.\n{member} {said}\n{chair} Thanks."
    )
    assert [turn.text for turn in transcript.turns[1:]] == [said, "Thanks."]
    # Only a new sentence after the name could be another speaker's.
    assert ["'Mr. Lund'" in x for x in transcript.warnings] == [True] * ("Yes" in run_on)


def test_a_list_with_dashes_stays_speech(read):
    ports = "Leith - two.\nOban - one.\nLeith - none.\nWick - six."
    assert [turn.speaker for turn in read(f"Ana: Boats.\n{ports}\nBen: So?").turns] == [
        "Ana",
        "Ben",
    ]


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        ("Ministr dopravy a spojů Pavel Horák: Ano.", "'Ministr dopravy a spojů Pavel Horák:'"),
        ("".join(f"14.0{n} Anna Virta sd: Ei.\n" for n in range(3)), "'Anna Virta sd:' opens 3"),
        ("Q. Is it safe?\nA. No.", "2 lines open with 'Q.' or 'A.'"),
    ],
)
def test_a_few_unread_speakers_in_a_long_record_are_flagged(read, lines, warning):
    usual = "Předsedající Jan Novák: Prosím.\nPoslanec Petr Svoboda: Ne.\n" * 20
    (given,) = read(usual + lines).warnings
    assert warning in given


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
        "Roll Call: All came.\nMotion: To repair it.\nVote: 5-0.\nMotion: To rise.\nVote: 5-0.",
        "Pier - a jetty.\nQuay - a wharf.\nPier - a support.",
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
