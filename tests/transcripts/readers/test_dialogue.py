import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.transcripts.documents import Document
from cdqi.transcripts.readers import dialogue
from cdqi.transcripts.values import Turn


def test_headers_notes_and_colons_in_speech_are_not_speakers(read):
    transcript = read(
        "Title: Harbour board\nDate: 14 March 2024\n\n"
        "Ana Pérez (Chair): We start at 10:30.\n[Applause]\n"
        "Ben (R-ME): I object.\nThe reason is this: cost.\nFirst: the pier--\n"
        "ANA PE\u0301REZ: Noted."
    )
    assert transcript.metadata == {"title": "Harbour board", "date": "2024-03-14"}
    assert transcript.turns == (
        Turn("Ana Pérez", "We start at 10:30.", "chair"),
        Turn("Ben", "I object.\nThe reason is this: cost.\nFirst: the pier--", None, "R", True),
        Turn("Ana Pérez", "Noted.", "chair"),
    )


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "{}:",
        "{} : ",
        "{}:\n",
        "**{}:** ",
        "**{}**: ",
        "[00:01:02] {}: ",
        "{} (01:02): ",
        "{} [10:00:12 AM]\n",
        "{}   0:03\n",
        "{}：",
    ],
)
@pytest.mark.parametrize(
    "names",
    [
        ("Dr. Ana de Vries", "Speaker 2"),
        ("ana", "ben"),
        ("דנה", "יוסי כהן"),
        ("Q", "A"),
        ("王委員美惠", "สมชาย ใจดี"),
    ],
)
def test_label_styles(read, label, names):
    turns = read("\n".join(label.format(name) + "Hello there." for name in names)).turns
    assert [(turn.speaker, turn.text) for turn in turns] == [(x, "Hello there.") for x in names]


def test_labels_that_end_in_a_full_stop(read):
    turns = read(
        "PRESIDENTE. Ha facoltà di parlare.\nANA DE LUCA (Lab). Grazie.\nNo. Non è così.\n"
        "Mr. REED of Ohio. I agree.\nPRESIDENTE. Bene."
    ).turns
    assert [(x.speaker, x.text) for x in turns] == [
        ("PRESIDENTE", "Ha facoltà di parlare."),
        ("ANA DE LUCA", "Grazie.\nNo. Non è così."),
        ("Mr. REED of Ohio", "I agree."),
        ("PRESIDENTE", "Bene."),
    ]


def test_a_chinese_clause_before_a_colon_is_not_a_speaker(read):
    turns = read(
        "主席：現在開會。\n（掌聲）\n王委員美惠（民進黨）：我反對。\n我的理由是：太貴。"
    ).turns
    assert turns == (
        Turn("主席", "現在開會。", "chair"),
        Turn("王委員美惠", "我反對。\n我的理由是：太貴。"),
    )


def test_numbered_speakers_and_unread_labels_are_flagged(read):
    assert "numbers and no names" in read("Speaker 1: Yes.\nSpeaker 2: No.").warnings[0]
    missed = read("Ana: Yes.\nBen: No.\nLund, for the ports: Wait.\n" * 3)
    assert "'Lund, for the ports:' opens 3 lines" in missed.warnings[0]
    titled = read("Dr. Reed: Yes.\nDr. Moss: No.\nDr. Lund, MSc: Wait.")
    assert "'Dr. Lund, MSc:' opens 1 line" in titled.warnings[0]


def test_brackets_after_a_name_may_be_long_and_nested(read):
    office = "Minister of Harbours (and Piers), Ferries, Lighthouses and Coastal Affairs, Lib."
    assert read(f"Hon. Ana Reed ({office}): Yes.\nBen: No.").turns[0] == Turn(
        "Hon. Ana Reed", "Yes.", "government", "Lib."
    )


def test_headings_that_pass_for_speakers_are_flagged(read):
    essay = "Abstract: We study talk.\n" + "More prose.\n" * 9 + "Keywords: talk"
    assert "not headings" in read(essay).warnings[0]


SPEECH = st.lists(st.sampled_from(["yes", "the cost is this:", "Ben", "לא", "3:1"]), min_size=1)


@given(st.lists(st.tuples(st.sampled_from(["Ana", "Ben Lund"]), SPEECH.map(" ".join)), min_size=2))
def test_any_written_dialogue_reads_back(turns):
    (draft,) = dialogue.read(Document("a", "\n".join(f"{who}: {said}" for who, said in turns)))
    assert [(turn.speaker, turn.text) for turn in draft.turns()] == turns
    assert draft.left_out == 0


@pytest.mark.parametrize(
    "turn", ["{}: Yes.\n", "{}   0:03\nYes.\n", "<p><b>{}</b> 0:03<br>Yes.</p>"]
)
def test_names_written_surname_first_stay_whole(read, turn):
    names = ["Reed, Ana", "Reed, Ben", "Reed, Ana"]
    turns = read("".join(map(turn.format, names))).turns
    assert [(x.speaker, x.text) for x in turns] == [(name, "Yes.") for name in names]
