"""Order, concurrency and stopping."""

import asyncio
from threading import Barrier, Event, Lock

import pytest

from cdqi.models.hosted.schedule import Halt, Schedule
from tests.models.hosted.asking import GOOD, ask, ask_one, connect, in_turn, question, questions
from tests.servers import Fault


def test_siblings_follow_their_first_before_any_new_family():
    requests = [question(prefix) for prefix in "abcabcabc"]
    order = []
    Schedule(requests, Halt(Event())).run(lambda at: order.append(requests[at].prefix), lambda: 1)
    assert "".join(order) == "aaabbbccc"


def test_the_pool_is_full_yet_no_sibling_overtakes_its_first():
    requests = [question(prefix) for prefix in "aaabbbcccddd"]
    full, lock, warm, out = Barrier(4, timeout=30), Lock(), set(), []

    def work(position):
        prefix = requests[position].prefix
        with lock:
            assert (prefix in warm) == (position % 3 > 0)
            out.append(position)
            assert len(out) <= 4
        full.wait()
        with lock:
            warm.add(prefix)
            out.remove(position)

    Schedule(requests, Halt(Event())).run(work, threads=lambda: 4)
    assert warm == set("abcd")


def test_the_cache_is_written_once_per_segment_and_priced(start):
    server = start(in_turn(GOOD))
    segments = [f"Segment {number}: " + "word " * 800 for number in range(3)]
    requests = [question(segment, f"Category {n}") for n in range(4) for segment in segments]
    replies = ask(connect(server, "anthropic"), requests)
    assert sorted(at for at, reply in replies.items() if reply.usage.cache_write_tokens) == [
        0,
        1,
        2,
    ]
    assert all(replies[at].usage.cache_read_tokens > 1000 for at in range(3, 12))
    assert replies[3].cost < replies[0].cost / 5


def test_blank_parts_of_a_prompt_are_not_sent_as_blocks(start):
    server = start(in_turn(GOOD))
    replies = ask(connect(server, "anthropic"), [question("", "Rate."), question("Text.", "\n")])
    assert [reply.answer for reply in replies.values()] == [GOOD, GOOD]
    assert {call.cache_prefix for call in server.calls} == {
        "You rate speeches.",
        "You rate speeches.Text.\n",
    }


def test_stop_ends_a_backoff_and_still_delivers_what_is_in_flight(start):
    stop, both_out = Event(), Barrier(2, timeout=30)

    def brain(call):
        both_out.wait()
        if "Segment 0." in call.text:
            return Fault(503, retry_after=250)
        stop.set()
        return GOOD

    server = start(brain)
    replies = ask(connect(server, "ollama", concurrency=2), questions(10), stop=stop)
    assert list(replies) == [1]
    assert len(server.calls) == 2


def test_an_error_in_deliver_ends_the_batch_and_leaves_stop_alone(start):
    def deliver(position, reply):
        raise OSError("the disk is full")

    server, stop = start(in_turn(GOOD)), Event()
    with pytest.raises(OSError, match="disk is full"):
        connect(server, "ollama", concurrency=2).ask(questions(50), deliver, stop)
    assert len(server.calls) <= 2 and not stop.is_set()


def test_asking_inside_a_running_event_loop(start):
    server = start(in_turn(GOOD))

    async def notebook_cell():
        return ask_one(connect(server, "google"))

    assert asyncio.run(notebook_cell()).answer == GOOD
