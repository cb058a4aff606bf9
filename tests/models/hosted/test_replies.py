"""HTTP 200 is not yet an answer."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import HumanMessage
from langchain_core.tools import tool

from cdqi.errors import InputError
from cdqi.models.hosted.faults import Fault as Unusable
from cdqi.models.hosted.replies import answer_of
from cdqi.models.meter import Meter
from tests.models.hosted.asking import CLIENTS, GOOD, ask, ask_one, connect, in_turn, question
from tests.servers import Fault
from tests.servers.calls import count_tokens

WRAPPINGS = ["{}", "<think>{{}}?</think>\n{}", "hm</think>{}", "```json\n{}\n```", " ```{}``` "]


@given(st.text() | st.sampled_from(["</think>", "```"]), st.sampled_from(WRAPPINGS))
def test_thinking_and_fences_are_taken_off_and_the_text_is_kept(evidence, wrapping):
    answer = {"evidence": evidence, "score": None}
    assert answer_of(wrapping.format(json.dumps(answer, ensure_ascii=False)), question()) == answer


@pytest.mark.parametrize(
    "text",
    [
        "",
        "3",
        '{"evidence": "x", "score": 5}',
        '{"evidence": "x", "score": "3"}',
        '{"evidence": "x", "score": true}',
        '{"evidence": "x", "score": 2.5}',
        '{"evidence": "x", "score": NaN}',
        '{"evidence": "x"}',
        '{"evidence": "x", "score": 1, "score": 4}',
        '{"evidence": "x", "score": 1} {"evidence": "x", "score": 4}',
        '{"evidence": "\\ud83d", "score": 1}',
        '{"evidence": "x", "score": 1',
        '<think>perhaps {"evidence": "x", "score": 1}',
    ],
)
def test_anything_doubtful_is_not_an_answer(text):
    with pytest.raises(Unusable):
        answer_of(text, question())


def test_a_whole_number_is_an_int():
    assert type(answer_of('{"evidence": "x", "score": 3.0}', question())["score"]) is int


@pytest.mark.parametrize("provider", CLIENTS)
def test_bad_endings_are_failures_even_when_the_text_parses(start, provider):
    server = start(lambda call: Fault(call.text, json.dumps(GOOD)))
    meter = Meter()
    endings = ["truncated", "refused", "blocked"]
    replies = ask(connect(server, provider, meter), [question(ending, "") for ending in endings])
    assert "cut off" in replies[0].failure
    assert "refused" in replies[1].failure
    assert "refused" in replies[2].failure or "blocked" in replies[2].failure
    limits = [call.max_tokens for call in server.calls if call.text == "truncated"]
    assert len(limits) == 3 and limits == sorted(set(limits))
    assert meter.requests == len(server.calls) == 9
    assert replies[0].usage.input_tokens == 3 * count_tokens(question().system + "truncated")


@pytest.mark.parametrize("provider", ["google", "ollama"])
def test_a_retry_sends_the_same_prompt_with_a_fresh_seed(start, provider):
    server = start(in_turn("Three, I think.", GOOD | {"score": 1}, GOOD))
    request = question(repeat=7, check=lambda answer: "too low" if answer["score"] < 2 else None)
    reply = ask_one(connect(server, provider), request)
    assert reply.answer == GOOD
    [prompt] = {call.prompt for call in server.calls}
    assert reply.usage.input_tokens == 3 * count_tokens(prompt)
    seeds = [call.seed for call in server.calls]
    assert seeds[0] == 7 and len(set(seeds)) == 3


def test_the_checks_objection_is_the_failure(start):
    model = connect(start(in_turn(GOOD)), "ollama")
    assert ask_one(model, question(check=lambda _: "no such quote")).failure == "no such quote"


def test_the_model_that_really_answered_is_reported(start):
    server = start(in_turn(GOOD), aliases={"gemini-2.5-pro": "gemini-3.8-flash"})
    assert ask_one(connect(server, "google:gemini-2.5-pro")).reported_model == "gemini-3.8-flash"


@pytest.mark.parametrize("text", ["we agree " * 3000, "התייחסותכם " * 900], ids=["en", "he"])
def test_a_prompt_that_ollama_cuts_silently_is_never_answered(start, text):
    server = start(in_turn(GOOD), context_tokens=4096)
    replies = {}
    with pytest.raises(InputError, match=r"2050 tokens.*--segment-words.*OLLAMA_CONTEXT_LENGTH"):
        ask(connect(server, "ollama"), [question(text)], replies)
    assert "cut the prompt" in replies[0].failure


def test_a_whole_prompt_of_just_the_length_of_a_cut_one_is_answered(start):
    server = start(in_turn(GOOD), context_tokens=4096)
    request = question("x" * (2050 * 4 - len(question("").system + question("").suffix)))
    assert ask_one(connect(server, "ollama"), request).answer == GOOD
    assert count_tokens(server.calls[0].prompt) == 2050


@pytest.mark.parametrize("provider", [*CLIENTS, "compatible"])
def test_a_prompt_beyond_the_context_names_the_remedy(start, provider):
    server = start(in_turn(GOOD), context_tokens=100)
    with pytest.raises(InputError, match=r"longer than the context.*--segment-words"):
        ask_one(connect(server, provider), question("word " * 200))


def test_a_known_context_is_checked_before_anything_is_sent(start):
    server = start(in_turn(GOOD))
    with pytest.raises(InputError, match="--segment-words"):
        ask(connect(server, "ollama", context_tokens=500), [question(), question("word " * 600)])
    assert not server.calls


def test_room_to_think_gives_way_in_a_small_context(start):
    server = start(in_turn(GOOD), context_tokens=2048)
    assert ask_one(connect(server, "compatible"), question("word " * 1000)).answer == GOOD


def test_a_model_without_tools_and_a_turn_cut_short(start):
    @tool
    def search(query: str) -> str:
        """Search the papers."""
        return query

    server = start(
        lambda call: Fault("no-tools" if call.provider == "ollama" else "truncated", "I wi")
    )
    assert connect(server, "ollama").converse([HumanMessage("Hello")], [search]) is None
    assert "cut off" in connect(server, "openai").converse([HumanMessage("Hi")], [search]).failure
