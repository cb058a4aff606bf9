from dataclasses import replace

import pytest

from cdqi.agents.dynamics_tools import DynamicsTools, segment_densities
from cdqi.transcripts.reading import read_transcripts
from cdqi.transcripts.segments import segment
from cdqi.transcripts.values import Transcript, Turn
from tests.debates import SMALL_TALK, THEMES, BecauseDetector, write_debates
from tests.literature.fakes import HashingEmbedder

HALVES = Transcript(
    "halves",
    (*[Turn("Chair", SMALL_TALK)] * 40, *[Turn("Ann", f"{THEMES[0]}.")] * 50),
    "table",
    "en",
)


def tools_for(*transcripts):
    def show(passages):
        return "|".join(each.text for each in passages)

    tools = DynamicsTools(transcripts, BecauseDetector(), show, HashingEmbedder()).tools()
    return {tool.name: tool for tool in tools}


def test_density_is_the_share_of_spoken_words_in_arguments():
    turns = (
        Turn("Ann", "No, because of cost."),
        Turn("Bo because", "I see. That is all. Good day. Bye."),
    )
    parts = segment(replace(HALVES, turns=turns))
    assert segment_densities(parts, "en", BecauseDetector()) == [pytest.approx(4 / 12)]
    assert segment_densities(parts, "he", BecauseDetector()) == [None]


def test_an_agent_reads_a_transcripts_measures(tmp_path):
    tools = tools_for(*read_transcripts(write_debates(tmp_path / "a", 1) / "a0.csv"))
    said = tools["argument_measures"].invoke({"number": 1})
    assert "12 arguments by 4 speakers in 24 turns, and 3 narratives" in said
    assert "argumentativeness 0.50" in said
    assert "from 1 to 1" in tools["argument_measures"].invoke({"number": 2})


def test_an_agent_finds_where_arguments_are_dense_and_where_they_are_absent():
    tools = tools_for(HALVES)
    dense, sparse = tools["contrasting_passages"].invoke({"limit": 2}).split("Fewest arguments")
    assert "because" in dense and "Thank you" not in dense
    assert "Thank you" in sparse and "because" not in sparse
    first, *_, last = tools["argument_densities"].invoke({"number": 1}).splitlines()
    assert (first, last[-4:]) == ("From 0.00: 0.00", "1.00")


def test_an_unread_language_is_said_and_not_raised():
    tools = tools_for(replace(HALVES, language="he"))
    assert "cannot read" in tools["argument_densities"].invoke({"number": 1})
    assert "Too few passages" in tools["contrasting_passages"].invoke({})


def test_a_partly_unread_transcript_gets_no_measures():
    detector = BecauseDetector()
    detector.fails_on = "Thank you"
    tools = DynamicsTools([HALVES], detector, str, HashingEmbedder())
    assert "cannot read" in tools.argument_measures(1)
