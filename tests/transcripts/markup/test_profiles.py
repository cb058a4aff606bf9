from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from cdqi.errors import InputError
from cdqi.transcripts.markup import isolation
from cdqi.transcripts.markup.engine import read_drafts
from cdqi.transcripts.options import ReadOptions
from cdqi.transcripts.profiles import load_profile
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.xml_profile import XmlProfile, read_with_xml_profile, xml_sample
from tests.transcripts.markup.conftest import summary

PROFILE = """kind = "xml"
name = "council"
root = "minutes"
turn = "item"
speaker = "who"
party = "who/@group"
chair = "Mayor"
skip = "noise"
date = "/minutes/@day"
"""
MINUTES = """<minutes xmlns="urn:x" day="3 May 2021"><item><who>Mayor Berg</who>
<line>Order.</line><line>Now.</line></item>
<item><who group="G">Ben Cole</who><line>I <noise>cough</noise> object.</line></item></minutes>"""


def profile(**fields):
    return XmlProfile(name="test", root="minutes", **{"turn": "item", "speaker": "@who"} | fields)


def test_a_new_parliament_is_a_data_file(write):
    options = ReadOptions(profiles=[write("council.toml", PROFILE)])
    (transcript,) = read_transcripts(write("may.xml", MINUTES), options)
    assert summary(transcript) == [
        ("Mayor Berg", "chair", None, "Order.\nNow."),
        ("Ben Cole", None, "G", "I object."),
    ]
    assert (transcript.format, transcript.metadata) == ("council", {"date": "2021-05-03"})
    other = write("uk.xml", '<publicwhip><speech speakername="A">Yes.</speech></publicwhip>')
    assert read_transcripts(other, options)[0].format == "theyworkforyou"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('kind = "xml"', "", "does not say what it reads"),
        ('"item"', "item", "not valid TOML"),
        ('"item"', '"item["', "at 'turn'.*not XPath"),
        ('"item"', '"tei:u"', "at 'turn'.*without prefixes"),
        ('"Mayor"', '"(Mayor"', "at 'chair'.*regular expression"),
        ("skip", "skips", "at 'skips'"),
        ('turn = "item"', "", "needs 'turn' or 'label'"),
    ],
)
def test_a_wrong_profile_is_explained(write, old, new, message):
    with pytest.raises(InputError, match=rf"council\.toml.*{message}"):
        load_profile(write("council.toml", PROFILE.replace(old, new)))


@pytest.mark.parametrize(
    ("turn", "message"),
    [("absent", "finds no speech"), ("item[unknown()]", "fails on may.xml")],
)
def test_a_profile_that_does_not_work_says_so(write, turn, message):
    with pytest.raises(InputError, match=message):
        read_with_xml_profile(write("may.xml", MINUTES), profile(turn=turn))


def test_an_endless_path_is_stopped(write, monkeypatch):
    monkeypatch.setattr(isolation, "BASE_SECONDS", 1.5)
    path = write("may.xml", "<minutes>" + "<item/>" * 500 + "</minutes>")
    slow = profile(turn="//*[count(//*[count(//*[count(//*) > 0]) > 0]) > 0]")
    with pytest.raises(InputError, match="time limit"):
        read_with_xml_profile(path, slow)


def test_a_sample_is_short_and_shows_rare_elements(write):
    items = f"<item who='A'>{'word ' * 200}</item>" * 500
    sample = xml_sample(write("a.xml", f"<minutes xmlns='urn:x'>{items}<vote>Aye</vote></minutes>"))
    assert "item 500" in sample
    assert '<item who="A">word' in sample
    assert "<vote>Aye</vote>" in sample
    assert len(sample) < 1000


TREES = st.recursive(
    st.just("word"),
    lambda inner: st.tuples(
        st.sampled_from(["item", "item", "p", "i", "noise", "name", "heading"]),
        st.sampled_from("AB"),
        st.lists(inner, max_size=5),
    ),
    max_leaves=30,
)
ENGINE = profile(label="name", skip="noise", pause="heading", paragraphs="p")


@given(st.lists(TREES, max_size=6))
def test_each_word_goes_once_to_whoever_has_the_floor_or_is_counted_as_left_out(trees):
    expected, floor = [], None

    def build(tree, muted):
        nonlocal floor
        if tree == "word":
            expected.append((None if muted else floor, f"w{len(expected)}"))
            return f" {expected[-1][1]} "
        tag, who, children = tree
        before = floor
        if not muted:
            floor = {"item": who, "name": who, "heading": None}.get(tag, floor)
        silent = muted or tag in ("noise", "heading")
        inner = "" if tag == "name" else "".join(build(child, silent) for child in children)
        floor = before if tag == "item" else floor
        return f"<{tag} who='{who}'>{inner}</{tag}>"

    source = build(("minutes", "A", [*trees, ("item", "A", ["word"])]), False)
    (draft,) = read_drafts(etree.fromstring(source), ENGINE, Path("a.xml"))
    spoken = [(turn.speaker, word) for turn in draft.turns() for word in turn.text.split()]
    assert spoken == [each for each in expected if each[0]]
    assert draft.skipped_words == len(expected) - len(spoken)
