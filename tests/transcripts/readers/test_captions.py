"""The meetings and the people in them are invented."""

import re
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.transcripts.documents import Document
from cdqi.transcripts.readers import captions
from cdqi.transcripts.reading import read_transcripts


def vtt(*cues, identifier="{}\n"):
    return "WEBVTT\n\n" + "".join(
        f"{identifier.format(n)}00:{n % 60:02}.000 --> 00:59.000 align:start\n{cue}\n\n"
        for n, cue in enumerate(cues, 1)
    )


def srt(*cues):
    return "".join(f"{n}\n00:00:0{n},000 --> 00:00:09,000\n{x}\n\n" for n, x in enumerate(cues, 1))


def said(transcript):
    return [(turn.speaker, turn.text) for turn in transcript.turns]


@pytest.mark.parametrize(
    "content",
    [
        vtt("Ana: We need\n42", "Ana: piers & boats.", "Ben: No."),
        vtt("<v Ana>We need\n42</v>", "<v.loud Ana>piers &amp; boats.</v> <v Ben>No.",
            identifier="a-b/{}-0\n"),
        vtt("&gt;&gt; Ana: We need 42\n\nNOTE checked\nby ear", "[Music]",
            "piers & boats. >> Ben: No.", identifier=""),
        srt("{\\an8}<i>Ana: We need</i>", "42", "piers & boats.\n- Ben: No.").replace("\n", "\r\n"),
        srt("[Ana]: We need 42", "[Ana]: piers & boats.", "[Ben]: No.").replace("\n\n", "\n"),
    ],
    ids=["zoom", "teams", "marks", "srt", "no empty lines"],
)  # fmt: skip
def test_cues_of_one_speaker_are_one_turn(read, content):
    transcript = read(content)
    assert said(transcript) == [("Ana", "We need 42 piers & boats."), ("Ben", "No.")]
    assert transcript.turns[0].details["time"].endswith("00:01.000")
    assert (transcript.format, transcript.warnings) == ("captions", ())


def test_zoom_users_may_have_any_name(read):
    names = ["Ana | Port (she/her)", "0xben", "Cy", "Dee Moss", "Cy", "Cy", "Dee Moss", "Cy", "Eve"]
    turns = read(vtt(*(f"{name}: Point {n}." for n, name in enumerate(names)))).turns
    assert [turn.speaker for turn in turns] == [name for name, _ in groupby(names)]


@pytest.mark.parametrize(
    "cues",
    [
        [
            " \nwe<00:00:01.200><c> need</c>",
            "we need\n ",
            "we need\na pier",
            "a pier",
            "a pier\nnow",
        ],
        ["we", "we need", "we need a", "we need a pier", "now"],
    ],
)
def test_rolling_captions_say_each_word_once(read, cues):
    transcript = read(vtt(*cues, identifier=""))
    assert said(transcript) == [("Unnamed speaker", "we need a pier now")]
    assert "mark no change of speaker" in transcript.warnings[0]


def test_what_is_said_twice_in_other_captions_stays(read):
    assert said(read(srt("No.", "No.", "It is", "Too Costly: far", "too much.")))[0][1] == (
        "No. No. It is Too Costly: far too much."
    )


@pytest.mark.parametrize(
    "content",
    [vtt(">>> Ms. Lund?", ">> Here. >> Thank", "you."),
     "Title: Board\n[10:34:42 AM]\n>> Ms. Lund?\n>> Here.\n>> Thank\nyou."],
)  # fmt: skip
def test_changes_without_names_are_flagged(read, content):
    transcript = read(content)
    assert [turn.text for turn in transcript.turns] == ["Ms. Lund?", "Here.", "Thank you."]
    assert len({turn.speaker for turn in transcript.turns}) == 3
    assert "no name for 3 of the 3 turns" in transcript.warnings[0]


def test_chinese_cues_join_without_spaces(read):
    assert said(read(srt("主席：我們現在", "開會。", "王美惠：好。")))[0] == (
        "主席",
        "我們現在開會。",
    )


def test_a_broken_time_is_flagged(read):
    assert "no valid times" in read(srt("Ana: a", "Ben: b") + "3\nxx --> yy\nc").warnings[0]


WORDS = st.lists(st.sampled_from(["yes", "7", "a<b", "NOTE", "3:1"]), min_size=1, max_size=4)


@given(
    st.lists(st.tuples(st.sampled_from(["Ana", "Ben"]), WORDS), min_size=1),
    st.sampled_from(["", "{}\n"]),
)
def test_no_word_is_lost_or_repeated(cues, identifier):
    cues = [(who, [f"w{n}", *words]) for n, (who, words) in enumerate(cues)]
    written = (f"<v {who}>" + "\n".join(words).replace("<", "&lt;") for who, words in cues)
    (draft,) = captions.read(Document("a", vtt(*written, identifier=identifier)))
    assert [(x.speaker, word) for x in draft.turns() for word in x.text.split()] == [
        (who, word) for who, words in cues for word in words
    ]


@pytest.mark.parametrize(("call", "cues"), [("acdc", 348), ("acde", 678), ("acdt", 445)])
def test_every_word_of_a_real_zoom_call_has_its_speaker(shared_data, call, cues):
    (path,) = shared_data.glob(f"transcripts/zoom_vtt/{call}*")
    written = re.findall(r"-->.*\n(?:([^:\n]+): )?(.*)", path.read_text())
    assert len(written) == cues
    (transcript,) = read_transcripts(path)
    assert (
        " ".join(x.text for x in transcript.turns).split()
        == " ".join(x for _, x in written).split()
    )
    assert len(transcript.turns) == len(list(groupby(name for name, _ in written if name)))
