"""Retries, and the faults that end a run."""

import json
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from threading import Event

import pytest

from cdqi.errors import CdqiError, InputError, Paused
from cdqi.models.hosted.faults import Kind, fault_of_response
from cdqi.models.hosted.schedule import Halt
from cdqi.models.meter import Meter
from cdqi.models.prices import Price
from tests.models.hosted.asking import (
    CLIENTS,
    GOOD,
    ask,
    ask_one,
    closed,
    connect,
    in_turn,
    question,
    questions,
)
from tests.servers import Fault


@pytest.mark.parametrize("provider", CLIENTS)
def test_passing_faults_are_retried_counted_and_their_hints_obeyed(start, provider, monkeypatch):
    moments = []
    monkeypatch.setattr("cdqi.models.hosted.retries.monotonic", lambda: 0)
    monkeypatch.setattr("cdqi.models.hosted.throttle.monotonic", lambda: 0)
    monkeypatch.setattr(Halt, "sleep_until", lambda self, moment: moments.append(moment))
    server = start(in_turn(Fault(503), Fault("disconnect"), Fault(429, retry_after=40), GOOD))
    meter = Meter()
    assert ask_one(connect(server, provider, meter)).answer == GOOD
    assert meter.requests == len(server.calls) == 4
    assert all(call.body == server.calls[0].body for call in server.calls)
    assert 40 <= max(moments) <= 50


@pytest.mark.parametrize("provider", CLIENTS)
def test_a_timeout_is_a_failure_that_may_have_been_charged(start, provider):
    over = Event()
    server = start(lambda call: over.wait(30) and GOOD)
    meter = Meter()
    reply = ask_one(connect(server, provider, meter, timeout=0.2))
    over.set()
    assert "timeout" in reply.failure
    assert meter.requests == 3 and meter.cost == 0 < meter.unconfirmed


def test_one_bad_request_does_not_spoil_the_rest(start):
    server = start(lambda call: Fault(500) if "Segment 2." in call.text else GOOD)
    replies = ask(connect(server, "ollama"), questions(5))
    assert [position for position, reply in replies.items() if reply.failure] == [2]
    assert len(replies) == 5


@pytest.mark.parametrize(("saying", "most"), [(Fault(500), 40), (Fault(400), 8), ("prose", 60)])
def test_a_server_that_fails_everything_is_given_up_on(start, saying, most):
    server = start(in_turn(saying))
    with pytest.raises(CdqiError, match="failing every request"):
        ask(connect(server, "ollama", concurrency=2), questions(5000))
    assert len(server.calls) <= most


def test_stubborn_refusals_do_not_end_a_resumed_run(start):
    replies = ask(connect(start(in_turn(Fault("refused"))), "ollama"), questions(20))
    assert len(replies) == 20 and all(reply.failure for reply in replies.values())


@pytest.mark.parametrize("provider", CLIENTS)
def test_an_unreachable_server(start, provider, monkeypatch):
    monkeypatch.setenv("SOME_KEY", "some-long-key")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        name = f"{provider}:some-model@http://127.0.0.1:{unheard.getsockname()[1]}"
        meter = Meter()
        with pytest.raises(CdqiError, match=r"cannot be reached.*address after @"):
            ask(connect(None, name, meter, concurrency=1, key_variable="SOME_KEY"), questions(100))
    assert meter.requests == 2


def test_a_missing_or_surplus_v1_is_pointed_out(start, monkeypatch):
    server = start(in_turn(GOOD))
    with pytest.raises(InputError, match=f"should probably be {server.url}/v1\\.$"):
        ask_one(connect(server, "openai:some-model@{url}"))
    monkeypatch.setenv("ANTHROPIC_API_URL", f"{server.url}/v1")
    with pytest.raises(InputError, match=f"ANTHROPIC_API_URL: .* probably be {server.url}\\.$"):
        ask_one(connect(server, "anthropic"))


@pytest.mark.parametrize("provider", CLIENTS)
def test_a_web_page_or_a_redirect_is_a_wrong_address(start, provider):
    server = start(lambda call: Fault(307 if "move" in call.text else "web-page"))
    model = connect(server, provider)
    for request in (question(), question("move")):
        with pytest.raises(InputError, match="does not answer as a model server"):
            ask_one(model, request)
    assert not server.rejections  # the redirect was not followed


@pytest.mark.parametrize("provider", ["google", "openai"])
def test_a_schema_that_the_service_refuses(start, provider):
    request = question(schema=closed(note={"type": "string", "maxLength": 9}))
    with pytest.raises(InputError, match=r"does not accept .*maxLength"):
        ask_one(connect(start(in_turn(GOOD)), provider), request)


def test_a_temperature_is_sent_or_refused_but_not_dropped(start):
    server = start(in_turn(GOOD))
    for name in ("anthropic", "anthropic:claude-haiku-5-5", "openai:gpt-5.4-mini", *CLIENTS[1:]):
        with pytest.raises(InputError, match="temperature"):
            ask_one(connect(server, name, temperature=0))
    ask_one(connect(server, "ollama", temperature=0.6))
    ask_one(connect(server, "google:gemini-3.1-pro-preview", temperature=0))
    ask_one(connect(server, "anthropic:claude-haiku-4-5", temperature=0))
    bodies = [call.body.get("generationConfig", call.body) for call in server.calls]
    assert [body["temperature"] for body in bodies] == [0.6, 0, 0]


def test_a_long_wait_pauses_the_run(start):
    with pytest.raises(Paused, match="again later"):
        ask_one(connect(start(in_turn(Fault(429, retry_after=7200))), "ollama"))


def test_a_budget_pauses_after_delivering_all_that_was_paid_for(start):
    server = start(in_turn(GOOD))
    meter, replies = Meter(budget=0.01), {}
    model = connect(server, "compatible", meter, price=Price(input=0, output=2))
    with pytest.raises(Paused, match="--budget"):
        ask(model, questions(1000), replies)
    assert 10 < len(replies) == len(server.calls) == meter.requests < 1000
    assert meter.cost == pytest.approx(sum(reply.cost for reply in replies.values()))
    assert meter.cost <= 0.01


@pytest.mark.parametrize(
    ("status", "error", "kind"),
    [
        (400, {"message": "Your credit balance is too low"}, Kind.CREDIT),
        (429, {"message": "Over quota", "code": "insufficient_quota"}, Kind.CREDIT),
        (429, {"details": [{"quotaId": "GenerateRequestsPerDayPerProject"}]}, Kind.QUOTA),
        (429, {"message": "Limit reached; reduce the context length"}, Kind.RATE_LIMIT),
        (200, {"message": "Provider returned error", "code": 429}, Kind.RATE_LIMIT),
        (200, "Unexpected endpoint or method.", Kind.GARBLED),
        (400, {"message": "Filtered", "code": "content_filter"}, Kind.REFUSED),
        (400, {"message": "the request exceeds the available context size"}, Kind.CONTEXT),
        (400, {"message": "a/b is not a valid model ID"}, Kind.MODEL),
        (404, {"message": "No endpoints found that support tool use."}, Kind.NO_TOOLS),
        (400, {"message": '"auto" tool choice requires --enable-auto-tool-choice'}, Kind.NO_TOOLS),
        (500, {"message": "tools param requires --jinja flag"}, Kind.NO_TOOLS),
        (529, {"message": "Overloaded"}, Kind.SERVER),
    ],
)
def test_what_servers_say(status, error, kind):
    assert fault_of_response(status, {}, json.dumps({"error": error})).kind is kind


def test_retry_hints():
    def hint(**headers):
        return fault_of_response(429, {k.replace("_", "-"): v for k, v in headers.items()}, "")

    assert hint(retry_after_ms="1500", retry_after="2").retry_after == 1.5
    assert hint(retry_after="soon").retry_after is None
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=200), usegmt=True)
    assert 100 < hint(retry_after=later).retry_after <= 200
