"""The report's size, and the CPU time that building and opening it take.

python -m benchmarks.report_speed FOLDER DISCUSSIONS [MOST_WORDS]

The folder's transcripts are repeated up to that many discussions. Each page is compressed alone,
so repetition saves nothing. Ratings, evidence and embeddings are simulated.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from itertools import accumulate, cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from cdqi.codebooks.files import load_codebook
from cdqi.digests import digest
from cdqi.store.scorings import KEY_BYTES, Method, ScoredTranscript
from cdqi.store.study import StudyStore
from cdqi.store.transcript_facts import TRANSCRIPT, save_facts
from cdqi.text import count_words
from cdqi.tools.scores import STATUSES, Unit, blank_cells
from cdqi.transcripts.reading import find_files, read_transcripts
from cdqi.transcripts.segments import segment
from cdqi.workflows.dynamics_analysis import analyse_transcript
from cdqi.workflows.dynamics_result import Overview, SavedRun, discussion_rows
from cdqi.workflows.dynamics_values import DynamicsMethod
from tests.literature.fakes import HashingEmbedder

METHOD = Method(
    codebook=load_codebook("hybrid"),
    panel=("openai:a", "openai:b", "openai:c"),
    mode="isolated",
    unit="segment",
    segment_words=1500,
)
EVIDENCE_WORDS = 25
NO_USAGE = dict.fromkeys(
    ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"), 0
)


def shortened(transcript, most_words):
    totals = accumulate(count_words(turn.text) for turn in transcript.turns)
    kept = max(sum(total <= most_words for total in totals), 1)
    return replace(transcript, turns=transcript.turns[:kept])


def rated(study, transcript, rng):
    """Each piece of evidence is a run of words from anywhere in the transcript."""
    segments = segment(transcript, METHOD.segment_words)
    shape = len(segments), len(METHOD.codebook.categories), len(METHOD.panel), 1
    cells, keys = blank_cells(*shape), rng.integers(256, size=(*shape, KEY_BYTES), dtype="u1")
    cells["status"] = STATUSES.index("scored")
    cells["rank"] = cells["stated"] = rng.integers(3, size=shape)
    words = " ".join(each.text for each in segments).split()
    for key in keys.reshape(-1, KEY_BYTES):
        at = rng.integers(len(words))
        answer = {"evidence": " ".join(words[at : at + EVIDENCE_WORDS]), "score": 1}
        reply = {
            "answer": answer,
            "failure": None,
            "reported_model": "a",
            "usage": NO_USAGE,
            "cost": 0,
        }
        study.judgments.save(key.tobytes().hex(), METHOD.panel[0], "scoring", reply)
    units = [
        Unit("", s.index, s.first_turn, s.last_turn, s.words, digest(s.text)) for s in segments
    ]
    return ScoredTranscript("", units, [each.text for each in segments], cells, keys, True)


def simulate(folder, transcripts, count):
    ids, draw = [f"meeting{number}" for number in range(count)], random.Random(0)
    rng = np.random.default_rng(0)
    with StudyStore(folder, create=True) as study:
        scoring = study.scorings.finish(study.scorings.start("simulated", "simulated", METHOD, ids))
        with study.database.transaction() as connection:
            sources = [
                (each, rated(study, each, rng), analyse_transcript(each, None, HashingEmbedder))
                for each in transcripts
            ]
            for id_, (transcript, scored, analysed) in zip(ids, cycle(sources), strict=False):
                date = f"{draw.randint(2000, 2024)}-{draw.randint(1, 12):02}-15"
                copy = replace(transcript, id=id_, metadata=transcript.metadata | {"date": date})
                connection.execute(  # `add_transcript` would refuse it as a duplicate
                    "INSERT INTO transcripts (id, digest, language, content) VALUES (?, ?, ?, ?)",
                    (id_, id_, copy.language, TRANSCRIPT.dump_json(copy).decode()),
                )
                save_facts(connection, copy)
                study.scorings.save(scoring, [replace(scored, id=id_)])
                discussion_rows(study).save(id_, replace(analysed, id=id_), complete=True)
        SavedRun(Overview(method=DynamicsMethod()), [(id_, id_) for id_ in ids]).save(study)


def build(folder):
    """Python's modules are compiled first, as they are after an ordinary install."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/compiled"}
    imports = "import cdqi.cli.main, cdqi.report.pages.writing, scipy.special"
    subprocess.run([sys.executable, "-c", imports], env=env, check=True)
    command, start = [sys.executable, "-m", "cdqi", "report", "--json"], time.perf_counter()
    child = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE)
    written, used = json.load(child.stdout), os.wait4(child.pid, 0)[2]
    print(
        f"Built in {used.ru_utime + used.ru_stime:.1f} CPU s ({time.perf_counter() - start:.1f} s "
        f"in all) and {used.ru_maxrss / 1024:.0f} MB of memory: "
        f"{written['bytes'] / 1e6:.1f} MB, text of {written['discussions_with_text']:,}."
    )


def browse(report):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        before = 0
        for name, ready in (
            ("overview", "main[aria-busy=false]"),
            ("discussions", ".listing td"),
            ("scores", "figure.drawn"),
            ("arguments/meeting0", ".timeline.drawn"),
        ):
            start = time.perf_counter()
            page.goto(f"{report.as_uri()}#{name}")
            page.wait_for_selector(ready)
            wall, metrics = time.perf_counter() - start, session.send("Performance.getMetrics")
            busy = next(m["value"] for m in metrics["metrics"] if m["name"] == "TaskDuration")
            print(f"{name}: {busy - before:.2f} CPU s on the page's thread, {wall:.1f} s in all")
            before = busy


if __name__ == "__main__":
    most = int(sys.argv[3]) if sys.argv[3:] else sys.maxsize
    read = [
        shortened(t, most) for f in find_files([Path(sys.argv[1])]) for t in read_transcripts(f)
    ]
    words = sum(count_words(turn.text) for each in read for turn in each.turns)
    print(f"{words // len(read):,} words a discussion", flush=True)
    with TemporaryDirectory() as temporary:
        simulate(Path(temporary, "study"), read, int(sys.argv[2]))
        build(temporary)
        browse(Path(temporary, "report.html"))
