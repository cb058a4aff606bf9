"""Real commands in real processes, against simulated servers that fail, and killed at random.

`tests/test_faults.py` runs a little of this, and `benchmarks/faults.py` all of it.
"""

import json
import multiprocessing
import os
import random
import resource
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from threading import Lock

import tomlkit

from tests.literature.fakes import HashingEmbedder
from tests.servers import KEYS, Fault
from tests.simulated import PANEL, Brain, is_rating, write_codebook, write_corpus

FAULTS = ("429", "5xx", "hang", "reset", "truncation", "refusal", "reasoning", "out of range")
IN_FLIGHT = 8  # for each model
MOST_IN_FLIGHT = IN_FLIGHT * len(PANEL.split(","))
_TIMEOUT = 4
_SPENDING = {"cost", "requests", "usage", "spending", "seconds", "codebook", "study"}

# Children start from one process that has done the slow imports, and has no threads.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["tests.faults", "tests.warmed_up"])


class Unreliable:
    """Spoils a `share` of the replies, by a draw that depends only on the request and attempt."""

    def __init__(self, seed=0):
        self.share, self.seed = 0.0, seed
        self.faults, self.good = Counter(), 0
        self._brain, self._attempts, self._lock = Brain(), Counter(), Lock()

    def __call__(self, call):
        said = self._brain(call)
        with self._lock:
            self._attempts[call.model, call.prompt] += self.share > 0
            attempt = self._attempts[call.model, call.prompt]
            draw = random.Random(f"{self.seed} {attempt} {call.model} {call.prompt}")
            if draw.random() >= self.share:
                self.good += 1
                return said
            self.faults[kind := draw.choice(FAULTS)] += 1
        echo = f"Not now, {KEYS[call.provider]}."
        match kind:
            case "429":
                return Fault(429, echo, retry_after=0.05)
            case "5xx":
                return Fault(draw.choice([500, 502, 503, 529]), echo)
            case "hang":
                time.sleep(_TIMEOUT + 1)
                return said
            case "reset":
                return Fault("disconnect")
            case "refusal":
                return Fault("refused", echo)
            case "reasoning" if call.schema:
                return f"Let me think. {echo} Perhaps {json.dumps(said)}, or else 1."
            case "out of range" if is_rating(call):
                return said | {"score": 9}
        return Fault("truncated", str(said)[:20])


@dataclass
class Ending:
    code: int
    result: dict | None  # what the command printed, less what it spent
    log: str
    seconds: float


class Bench:
    """One command, `induce` or `score`, and the studies that it is run on."""

    def __init__(self, folder, server, command):
        self.folder, self.server, self.brain = folder, server, server.brain
        corpus = write_corpus(folder / "corpus", transcripts=8, turns=6)
        codebook = write_codebook(folder / "mine.yaml", respect="Vague.", reasons="Also vague.")
        options = {
            "induce": ["--tuning-segments", "12", "--sealed-segments", "12", "--max-rounds", "1"],
            "score": ["--codebook", str(codebook)],
        }
        self._arguments = [command, str(corpus), "--panel", PANEL, "--segment-words", "40"]
        self._arguments += [*options[command], "--yes", "--json"]
        self._numbers = count()
        before = self.brain.good
        self.clean = self.run(study := self.new_study())
        assert self.clean.result, self.clean.log
        self.requests, self.answers = self.brain.good - before, _contents(study)

    def new_study(self, timeout=180):
        study = self.folder / f"study{next(self._numbers)}"
        study.mkdir()
        each = {"concurrency": IN_FLIGHT, "timeout": timeout}
        models = dict.fromkeys(PANEL.split(","), each)
        (study / "study.toml").write_text(tomlkit.dumps({"models": models}))
        return study

    def run(self, study, kill_after=None, disk_bytes=None):
        """Checks that the command lost nothing stored, and showed and stored no key."""
        stored, outputs = stored_answers(study), [study / "out.txt", study / "log.txt"]
        arguments = [*self._arguments, "--study", str(study)]
        child = _processes.Process(
            target=_command, args=(arguments, self.server.environment(), outputs, disk_bytes)
        )
        for each in outputs:
            each.write_text("")
        child.start()
        started = time.monotonic()
        child.join(600 if kill_after is None else kill_after)
        child.kill()
        child.join()
        seconds = time.monotonic() - started
        assert stored.items() <= stored_answers(study).items(), "a stored judgment was lost"
        for file in filter(os.path.isfile, study.rglob("*")):
            assert not any(key.encode() in file.read_bytes() for key in KEYS.values()), file
        printed, log = (each.read_text() for each in outputs)
        result = _less_spending(json.loads(printed)) if child.exitcode in (0, 3) else None
        return Ending(child.exitcode, result, log, seconds)

    def finish(self, study):
        """Run it until nothing has failed, and check that it ends as the clean run did."""
        for runs in range(1, 6):
            if (ending := self.run(study)).result:
                self._require_clean(study, ending)
                return runs
        raise AssertionError(ending.log)

    def with_faults(self, share=0.2):
        """The runs that it took, and the good replies that were paid for twice."""
        self.brain.share, before = share, self.brain.good
        try:
            return self.finish(self.new_study(_TIMEOUT)), self.brain.good - before - self.requests
        finally:
            self.brain.share = 0

    def with_kills(self, kills, seed=0):
        """For each kill, the replies that were paid for and not stored."""
        draw, lost, study = random.Random(seed), [], self.new_study()
        while len(lost) < kills:
            moment = draw.uniform(0, 0.8 * self.clean.seconds)
            ending, unstored = self._interrupted(study, kill_after=moment)
            if ending.result:
                self._require_clean(study, ending)
                study = self.new_study()
            else:
                assert ending.code == -9, ending.log
                lost.append(unstored)
        self._finish_paying_once(study)
        return lost

    def with_full_disk(self, disk_bytes):
        """How it ended when no file could pass this size, and the replies it could not store."""
        ending, unstored = self._interrupted(study := self.new_study(), disk_bytes=disk_bytes)
        self._finish_paying_once(study)
        return ending, unstored

    def _interrupted(self, study, **how):
        unstored_before = self.brain.good - len(stored_answers(study))
        ending = self.run(study, **how)
        time.sleep(0.3)  # the server may still be answering the dead
        return ending, self.brain.good - len(stored_answers(study)) - unstored_before

    def _finish_paying_once(self, study):
        left, before = self.requests - len(stored_answers(study)), self.brain.good
        assert self.finish(study) == 1
        assert self.brain.good - before == left

    def _require_clean(self, study, ending):
        assert ending.result == self.clean.result
        assert _contents(study) == self.answers


def stored_answers(study):
    file = study / "study.sqlite"
    # A run can be killed before it has made its tables.
    with suppress(sqlite3.OperationalError), closing(_existing(file)) as connection:
        return dict(connection.execute("SELECT key, answer FROM judgments WHERE answer NOT NULL"))
    return {}


def _existing(file):
    return sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True)


def _contents(study):
    """The turns of a conversation with tools are left out, since servers draw their ids."""
    return {
        k: answer for k, answer in stored_answers(study).items() if '"type": "ai"' not in answer
    }


def _less_spending(result):
    return {name: value for name, value in result.items() if name not in _SPENDING}


def _command(arguments, environment, outputs, disk_bytes):
    import tests.warmed_up  # noqa: F401
    from cdqi.cli.main import main
    from cdqi.models.hosted import retries
    from cdqi.workflows import team

    os.environ.update(environment)
    for number, file in enumerate(outputs, 1):
        os.dup2(os.open(file, os.O_WRONLY), number)
    retries.FIRST_WAIT = 0.02
    team.Embedder = lambda _: HashingEmbedder()
    if disk_bytes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk_bytes, disk_bytes))
    sys.argv = ["cdqi", *arguments]
    main()
