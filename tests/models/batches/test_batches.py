"""Half price: each `run` stands for one command, and knows only what the study holds."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from cdqi.agents.progress import Progress
from cdqi.errors import AwaitingBatch, CdqiError, InputError, Paused
from cdqi.models.batches import courier
from cdqi.models.batches.google_service import GoogleService
from cdqi.models.spec import parse_model
from cdqi.store.batches import Batches
from cdqi.store.settings import Settings
from cdqi.store.study import StudyStore
from cdqi.terms import Terms
from cdqi.workflows.crew import Crew
from tests.models.hosted.asking import CLIENTS, GOOD, NAMES, question, questions
from tests.servers import KEYS, Fault

PRICES = {NAMES[name]: {"price": {"input": 2, "output": 10}} for name in CLIENTS}
each_provider = pytest.mark.parametrize("provider", CLIENTS)


def echo(call):
    return {"evidence": call.text, "score": 3}


class Job:
    def __init__(self, folder):
        self.folder, self.requests = folder, questions(8)
        self.settings = Settings(models=PRICES)

    def run(self, *providers, estimate=False, **terms):
        """The first model's replies, or None while they wait on a batch."""
        terms = Terms(**{"half_price": True} | terms)
        with (
            StudyStore(self.folder, create=True) as study,
            Crew(study, self.settings, terms, Progress()) as crew,
        ):
            jobs = {crew.open(parse_model(NAMES[name])): self.requests for name in providers}
            try:
                if estimate:
                    return crew.estimate(jobs).forecast
                answered = crew.asker.ask(jobs, "rating")
            except AwaitingBatch:
                return None
            finally:
                self.meter, self.spent = crew.meter, study.judgments.spent()[0]
            return [each.reply for each in next(iter(answered.values()))]

    def finish(self, server, *providers, **terms):
        for _ in range(30):
            if replies := self.run(*providers, **terms):
                return replies
            server.finish_batches()
        raise AssertionError("the job never ends")

    def answers_are_in_place(self, replies):
        asked = [request.prefix + request.suffix for request in self.requests]
        return [reply.answer["evidence"] for reply in replies] == asked


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path / "study")


@each_provider
def test_submit_wait_collect_at_half_the_price_under_the_same_keys(
    serving, job, provider, tmp_path
):
    server = serving(echo)
    direct = Job(tmp_path / "direct")
    full, half = (job.run(provider, estimate=True, half_price=flag) for flag in (False, True))
    assert half.dollars == pytest.approx(full.dollars / 2) and half.seconds == 86_400
    assert job.run(provider) is None and job.run(provider) is None
    assert (len(server.batches.jobs), server.calls) == (1, [])
    assert job.run(provider, estimate=True).requests == 0

    server.finish_batches()
    assert job.answers_are_in_place(job.run(provider))
    assert job.meter.cost == pytest.approx(job.spent)
    assert job.answers_are_in_place(job.run(provider, half_price=False))
    assert len(server.calls) == 8 and not server.rejections

    direct.run(provider, half_price=False)
    assert job.spent == pytest.approx(direct.spent / 2)
    asked = [{(c.prompt, c.seed, c.max_tokens) for c in server.calls[at : at + 8]} for at in (0, 8)]
    assert asked[0] == asked[1]


def test_every_model_is_sent_its_requests_before_the_pause(serving, job):
    server = serving(echo)
    assert job.run(*CLIENTS, "ollama") is None
    assert {each.provider for each in server.batches.jobs} == set(CLIENTS)
    assert [call.provider for call in server.calls] == ["ollama"] * 8


def test_a_run_without_the_option_waits_rather_than_pay_again(serving, job):
    server = serving(echo)
    job.run("openai")
    assert job.run("openai", half_price=False) is None and not server.calls
    server.finish_batches(expired=0.5)
    assert job.answers_are_in_place(job.run("openai", half_price=False))
    assert len(server.calls) == 8 and {call.batched for call in server.calls} == {True, False}


def test_a_batch_is_looked_at_once_a_run_and_never_in_a_dry_run(serving, job):
    server = serving(echo)
    job.run("openai")
    assert job.run("openai", estimate=True, dry_run=True).requests == 0
    with StudyStore(job.folder) as study, Crew(study, job.settings, Terms(), Progress()) as crew:
        for request in job.requests:
            with pytest.raises(AwaitingBatch, match="8 requests"):
                crew.asker.ask({crew.open(parse_model(NAMES["openai"])): [request]}, "rating")
    assert server.batches.jobs[0].polls == 1


def test_replies_that_another_job_collects_are_kept_and_counted(serving, job):
    server, first = serving(echo), job.requests
    job.run("anthropic")
    server.finish_batches()
    job.requests = [question("Another. ")]
    assert job.run("anthropic") is None and job.spent > 0
    job.requests, spent = first, job.spent
    assert job.answers_are_in_place(job.run("anthropic")) and job.spent == spent


@each_provider
def test_only_what_expired_or_went_missing_goes_again(serving, job, provider):
    server, job.requests = serving(echo), questions(20)
    job.run(provider)
    server.finish_batches(expired=0.3, missing=0.2)
    left = 20 - len(server.calls)
    assert job.answers_are_in_place(job.finish(server, provider))
    assert [len(each.items) for each in server.batches.jobs] == [20, left] and 0 < left < 20
    assert len(server.calls) == 20


@each_provider
def test_bad_replies_are_asked_again_and_stubborn_ones_fail(serving, job, provider):
    once = {0: "Three.", 1: GOOD | {"score": 9}, 2: Fault("truncated", "{"), 3: Fault(500)}
    always = {4: Fault("refused", json.dumps(GOOD)), 5: Fault("blocked"), 6: GOOD | {"score": 1}}
    job.requests[6] = replace(job.requests[6], check=lambda answer: "too low")

    def brain(call):
        number = int(call.text[8])
        return always.get(number) or once.pop(number, None) or echo(call)

    server = serving(brain)
    replies = job.finish(server, provider)
    assert [at for at, reply in enumerate(replies) if reply.failure] == [4, 5, 6]
    assert replies[6].failure == "too low"
    assert Counter(int(call.text[8]) for call in server.calls) == dict(
        enumerate([2, 2, 2, 2, 3, 3, 3, 1])
    )
    limits = [call.max_tokens for call in server.calls if call.text[8] == "2"]
    assert limits[0] < limits[1]
    assert job.run(provider) is None and len(server.batches.jobs[-1].items) == 3


@each_provider
@pytest.mark.parametrize("mishap", ["crash", "no reply"])
def test_a_batch_whose_id_was_never_heard_is_found_and_not_paid_twice(
    serving, job, provider, mishap, monkeypatch, tmp_path
):
    monkeypatch.setattr(courier, "LISTING_SECONDS", 0)
    server = serving(echo)
    with monkeypatch.context() as patch:
        if mishap == "crash":
            patch.setattr(Batches, "confirm", lambda *_: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                job.run(provider)
        else:
            patch.setattr(server.batches, "on_submit", lambda _: Fault("disconnect"))
            assert job.run(provider) is None
    for number in range(2):  # other studies' batches, with the very same requests
        Job(tmp_path / f"other{number}").run(provider)
    assert job.run(provider) is None
    server.finish_batches()
    assert job.answers_are_in_place(job.run(provider))
    assert len(server.batches.jobs) == 3


@each_provider
def test_a_batch_that_never_arrived_is_sent_once_that_is_certain(
    serving, job, provider, monkeypatch
):
    server = serving(echo)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(courier.Courier, "_send", lambda *_: 1 / 0)
        job.run(provider)
    assert job.run(provider) is None and not server.batches.jobs
    monkeypatch.setattr(courier, "LISTING_SECONDS", 0)
    assert job.answers_are_in_place(job.finish(server, provider))


@each_provider
@pytest.mark.parametrize("limit", ["most_requests", "queued_requests"])
def test_an_accounts_limits_are_met_with_smaller_or_later_batches(serving, job, provider, limit):
    server = serving(echo)
    server.batches.most_requests = 3 if limit == "most_requests" else None
    server.batches.queued_requests = 3 if limit == "queued_requests" else None
    assert job.answers_are_in_place(job.finish(server, provider))
    assert len(server.calls) == 8


def test_batches_are_cut_to_the_documented_size(serving, job, monkeypatch):
    monkeypatch.setattr(GoogleService, "most_bytes", 20_000)
    server, job.requests = serving(echo), [question("ש" * 1000, f"{n}") for n in range(5)]
    job.run("google")
    assert [len(each.items) for each in server.batches.jobs] == [2, 2, 1]


def test_one_budget_covers_all_the_runs_of_a_job(serving, job):
    server = serving(lambda call: {"evidence": "word " * 2000, "score": 3})
    job.requests, budget = questions(40), 0.2
    assert job.run(*CLIENTS, budget=budget) is None
    submitted = sum(len(each.items) for each in server.batches.jobs)
    assert job.run(*CLIENTS, budget=budget) is None
    assert 0 < submitted == sum(len(each.items) for each in server.batches.jobs) < 40
    with pytest.raises(Paused, match="further --budget"):
        job.finish(server, *CLIENTS, budget=budget)
    assert 0.8 * budget < job.spent <= budget
    assert job.run(*CLIENTS, budget=budget) is None


def test_a_batch_that_the_provider_does_not_know_is_not_given_up_unasked(serving, job):
    server = serving(echo)
    job.run("openai")
    server.batches.jobs.clear()
    with pytest.raises(CdqiError, match="key that submitted it"):
        job.run("openai")
    assert job.answers_are_in_place(job.run("openai", half_price=False))


@each_provider
def test_a_wrong_key_stops_at_once_and_leaves_nothing_waiting(serving, job, provider, monkeypatch):
    server = serving(echo)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="refused the key"):
        patch.setenv(f"{provider.upper()}_API_KEY", "a-mistaken-key")
        job.run(provider)
    assert job.run(provider) is None and len(server.batches.jobs) == 1


@each_provider
def test_a_fault_of_every_request_ends_the_run_with_its_remedy(serving, job, provider):
    server = serving(echo, context_tokens=2)
    with pytest.raises(InputError, match="--segment-words"):
        job.finish(server, provider)


@each_provider
def test_a_temperature_that_the_model_lacks_is_refused(serving, job, provider):
    server, job.settings = serving(echo), Settings(models={NAMES[provider]: {"temperature": 0}})
    with pytest.raises(InputError, match="temperature"):
        job.finish(server, provider)


@each_provider
def test_an_echoed_key_is_not_stored(serving, job, provider):
    key = KEYS[provider]
    sayings = [
        Fault(400, f"Bad {key}"),
        {"evidence": key, "score": 1},
        {"evidence": "", "score": key},
    ]
    server = serving(lambda call: sayings[int(call.text[8]) % 3])
    job.finish(server, provider)
    assert not any(key.encode() in file.read_bytes() for file in job.folder.iterdir())
