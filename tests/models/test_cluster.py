"""A real scheduler and two real worker processes, with a tiny model of random weights."""

import os
import subprocess
import sys
import time
from pathlib import Path
from threading import Event, Timer

import pytest

from cdqi import Study
from cdqi.agents.rating_requests import object_schema
from cdqi.errors import CdqiError, InputError
from cdqi.models import cluster as cluster_module
from cdqi.models.cluster import Cluster, mapping
from cdqi.models.cluster_embedder import placed
from cdqi.models.embeddings import Embedder
from cdqi.models.interface import Request
from cdqi.models.local.checkpoint import Checkpoint
from cdqi.models.local.model import LocalModel, _model_on_worker
from cdqi.models.spec import parse_model
from cdqi.store.study import StudyStore
from cdqi.workflows.adding import add_files
from tests.faults import stored_answers
from tests.models.test_local import ask, ratings
from tests.simulated import SMALL_MODEL, write_codebook, write_corpus

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    import torch
    from transformers import LlamaConfig, LlamaForCausalLM

    folder, tokenizer = tmp_path_factory.mktemp("tiny"), Checkpoint(SMALL_MODEL).tokenizer
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=len(tokenizer), num_hidden_layers=1, initializer_range=0.5, **sizes
    )
    torch.manual_seed(0)
    LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def scheduler():
    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return distributed.LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=http)


@pytest.fixture(scope="module")
def running():
    """The scheduler's address and its workers' processes."""
    with scheduler() as local:
        address = local.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1", "--memory-limit=0"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            local.wait_for_workers(2, timeout=200)
            yield address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture
def cluster(running):
    with Cluster(running[0]) as connected:
        yield connected


def process_id(seconds):
    time.sleep(seconds)
    return os.getpid(), seconds


def test_results_keep_their_order_and_come_from_both_workers(cluster, running):
    delays = [0.2, *[0.01, 0] * 12]
    done = list(cluster.map(process_id, delays))
    assert [seconds for _, seconds in done] == delays
    assert {pid for pid, _ in done} == {worker.pid for worker in running[1]}


def test_files_parse_as_they_do_here_and_errors_come_back(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus, added = write_corpus(Path("corpus"), transcripts=3), []
    (corpus / "broken.docx").write_text("This is no document.")
    for name, address in (("here", None), ("there", cluster.address)):
        with StudyStore(Path(name), create=True) as study, mapping(address, print) as mapper:
            added.append(add_files(study, [corpus], (), mapper=mapper))
    assert added[0] == added[1] and (len(added[0].transcripts), len(added[0].refused)) == (3, 1)
    with pytest.raises(ValueError, match="three"):
        list(cluster.map(int, ["three"]))


def test_scores_equal_those_of_one_process(running, tiny, tmp_path):
    corpus = write_corpus(tmp_path / "corpus", transcripts=3, turns=4)
    codebook = write_codebook(tmp_path / "mine.yaml", respect="Politeness.", reasons="Grounds.")
    options = {"codebook": codebook, "panel": f"local:{tiny}", "segment_words": 40}
    here = Study(tmp_path / "here").score(corpus, **options)
    there = Study(tmp_path / "there", cluster=running[0]).score(corpus, **options)
    assert there.transcripts == here.transcripts
    assert len(stored_answers(tmp_path / "here")) >= 24
    assert stored_answers(tmp_path / "there") == stored_answers(tmp_path / "here")


def test_written_answers_are_equal_and_checked_here(cluster, tiny):
    schema = object_schema({"fact": {"type": "string", "title": "Fact", "maxLength": 8}})
    requests = [
        Request("Be brief.", "", "Paris?", schema, check=lambda _, n=n: n) for n in (None, "no")
    ]
    spec = parse_model(f"local:{tiny}")
    replies = ask(LocalModel(spec, cluster), requests)
    assert replies == ask(LocalModel(spec), requests) and replies[1].failure == "no"


def test_a_killed_worker_loses_nothing(cluster, running, tiny):
    """It leaves one worker, so the tests that need two come before it."""
    spec, replies = parse_model(f"local:{tiny}"), {}
    requests = [each for number in range(30) for each in ratings(f"A: I give {number} reasons.")]

    def deliver(position, reply):
        assert position not in replies
        replies[position] = reply
        if len(replies) == 5:
            running[1][0].kill()

    LocalModel(spec, cluster).ask(requests, deliver, Event())
    assert [replies[at] for at in range(60)] == ask(LocalModel(spec), requests)


def test_vectors_equal_those_of_one_process(cluster, tiny):
    texts = [f"Turn {number} is about the roads." for number in range(70)]
    there = placed(Embedder(str(tiny)), cluster).embed(texts)
    assert there == pytest.approx(Embedder(str(tiny)).embed(texts), abs=1e-5)


def test_a_scheduler_that_goes_away_ends_the_run():
    local = scheduler()
    said = []

    def stop_soon(message):
        said.append(message)
        Timer(0.5, local.close).start()

    cluster = Cluster(local.scheduler_address, stop_soon)
    with cluster, pytest.raises(CdqiError, match="has gone"):
        list(cluster.map(int, ["1"]))
    assert "Waiting for a worker" in said[0]


def test_a_worker_with_other_weights_is_refused(tiny):
    with pytest.raises(InputError, match="other weights"):
        _model_on_worker(str(tiny), "0" * 16, False)


def test_without_dask_or_a_scheduler_the_remedy_is_named(monkeypatch, serving):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.5)
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        list(Cluster(serving().url).map(Path, ["a"]))
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"dask\[distributed\]"):
        list(Cluster("unused").map(Path, ["a"]))
