"""A little of the fault suite. `benchmarks/faults.py` runs all of it, on `induce` too."""

import logging

import pytest

from cdqi import Study
from tests.faults import FAULTS, MOST_IN_FLIGHT, Bench, Unreliable
from tests.servers import KEYS, Fault, serve
from tests.simulated import PANEL, write_codebook, write_corpus


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with serve(Unreliable()) as server:
        yield Bench(tmp_path_factory.mktemp("faults"), server, "score")


def test_a_fifth_of_the_replies_spoilt_changes_nothing(bench):
    runs, paid_twice = bench.with_faults()
    assert set(bench.brain.faults) == set(FAULTS)
    assert (runs, paid_twice) == (1, 0)


def test_kills_lose_only_what_is_in_flight(bench):
    assert max(bench.with_kills(3)) <= MOST_IN_FLIGHT


@pytest.mark.parametrize("disk_bytes", [50_000, 1_000_000])
def test_a_full_disk_ends_the_run_with_its_remedy_and_loses_nothing(bench, disk_bytes):
    ending, paid_twice = bench.with_full_disk(disk_bytes)
    assert ending.code == 1 and "Check the disk's space" in ending.log
    assert "Traceback" not in ending.log and paid_twice <= MOST_IN_FLIGHT


def test_an_echoed_key_is_in_no_file_log_or_result(serving, tmp_path, caplog):
    def brain(call):
        key = KEYS[call.provider]
        sayings = [Fault(400, key), {"evidence": key, "score": 1}, {"evidence": "", "score": key}]
        return next(each for turn, each in enumerate(sayings) if f"turn {turn} " in call.text)

    serving(brain, aliases={"gpt-5": KEYS["openai"]})
    caplog.set_level(logging.DEBUG)
    result = Study(tmp_path / "study").score(
        write_corpus(tmp_path / "corpus", transcripts=1, turns=3),
        codebook=write_codebook(tmp_path / "mine.yaml", respect="Politeness."),
        panel=PANEL,
        segment_words=40,
    )
    assert len(result.failures) == 6
    kept = [file.read_bytes() for file in (tmp_path / "study").rglob("*") if file.is_file()]
    everything = b"".join(kept) + f"{result} {caplog.text}".encode()
    assert not any(key.encode() in everything for key in KEYS.values())
