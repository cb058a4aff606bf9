"""Adapting to a server's limits. Long runs use a clock of their own, so nothing here is timed."""

import heapq
import math
import random
from itertools import count
from threading import Barrier

import pytest

from cdqi.errors import InputError
from cdqi.models.hosted.connection import Connection
from cdqi.models.hosted.throttle import FIRST_WINDOW, Limits
from tests.models.hosted.asking import GOOD, ask, connect, questions
from tests.servers import Fault
from tests.servers.limits import Bucket, Seats, Window


def simulate(limit, requests, latency):
    """The seconds that the requests take. A refused one waits for its hint, as in `Exchange`."""
    limits, draw, order = Limits(most=64, timeout=180), random.Random(0), count()
    now, events = 0.0, []
    while requests or events:
        free = requests and limits.out < limits.window
        due = max(limits.next_send, now + 0.002) if free else math.inf
        if not events or due < events[0][0]:
            now, requests = due, requests - 1
            wait = limit.take(now)
            seconds = 0.01 if wait else latency * draw.uniform(0.8, 1.2)
            heapq.heappush(events, (now + seconds, next(order), limits.send(now), wait))
            continue
        now, _, ticket, wait = heapq.heappop(events)
        if ticket is None:
            requests += 1
            continue
        limits.out -= 1
        if wait:
            limits.refused(ticket, now, wait)
            heapq.heappush(events, (now + wait, next(order), None, None))
        else:
            limit.leave()
            limits.answered(ticket, now)
    return now


@pytest.mark.parametrize(
    "limit",
    [Bucket(20, burst=20), Bucket(20, burst=2), Bucket(10, burst=600), Window(100, 5), Seats(10)],
    ids=repr,
)
def test_a_limit_is_found_and_used(limit):
    assert simulate(limit, 3000, latency=0.5) <= 1.15 * limit.seconds_for(3000, latency=0.5)


def test_one_refusal_holds_up_nothing_else_and_two_in_a_row_hold_up_all():
    limits = Limits(most=64, timeout=180)
    tickets = [limits.send(0) for _ in range(8)]
    limits.refused(tickets[2], now=1, wait=30)
    assert limits.next_send <= 1 and limits.window == FIRST_WINDOW - 1
    limits.refused(tickets[3], now=1, wait=30)
    assert limits.next_send == 31


def test_an_allowance_that_others_had_spent_does_not_slow_the_run_for_long():
    limit = Window(10_000, seconds=60)
    for _ in range(10_000):
        limit.take(0)
    assert simulate(limit, 1000, latency=0.5) < 60 + 60


def test_a_server_that_queues_is_not_sent_more_than_it_can_answer_in_time():
    limits, now, line = Limits(most=64, timeout=180), 0, []
    for _ in range(300):
        line += [limits.send(now) for _ in range(limits.window - limits.out)]
        now += 5
        assert now - line[0].sent_at < 180
        limits.out -= 1
        limits.answered(line.pop(0), now)


def test_timeouts_that_come_together_halve_the_window_once():
    limits = Limits(most=64, timeout=180)
    for ticket in [limits.send(0) for _ in range(8)]:
        limits.timed_out(ticket)
    assert limits.window == FIRST_WINDOW // 2


def test_a_request_that_collides_with_another_inside_the_client_is_sent_again(start, monkeypatch):
    attempts, invoke = count(), Connection._invoke

    def colliding(*arguments):
        if not next(attempts):
            raise RuntimeError("dictionary changed size during iteration")
        return invoke(*arguments)

    monkeypatch.setattr(Connection, "_invoke", colliding)
    server = start(lambda _: GOOD)
    assert ask(connect(server, "ollama"), questions(1))[0].answer == GOOD
    assert len(server.calls) == 1


def test_a_willing_server_is_sent_far_more_than_eight_at_once(start):
    numbers, rounds = count(), [Barrier(size, timeout=60) for size in (8, 12, 20)]

    def brain(call):
        number = next(numbers)
        rounds[(number >= 8) + (number >= 20)].wait()
        return GOOD

    assert len(ask(connect(start(brain), "ollama"), questions(40))) == 40


def test_a_request_that_is_often_unlucky_does_not_fail(start):
    refusals = count()

    def brain(call):
        unlucky = "Segment 0." in call.text and next(refusals) < 10
        return Fault(429, retry_after=0.001) if unlucky else GOOD

    replies = ask(connect(start(brain), "ollama", concurrency=2), questions(60))
    assert replies[0].answer == GOOD


def test_a_bad_key_costs_only_the_first_few_requests(start, monkeypatch):
    server = start(lambda call: GOOD)
    monkeypatch.setenv("OPENAI_API_KEY", "a-mistaken-key")
    with pytest.raises(InputError, match="refused the key"):
        ask(connect(server, "openai"), questions(500))
    assert len(server.rejections) <= FIRST_WINDOW
