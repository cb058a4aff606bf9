import json
import os
import signal
import subprocess
import sys
from collections import Counter
from threading import Event

import pytest
from pypdf import PdfWriter
from typer.testing import CliRunner

from cdqi.cli.main import app
from tests.simulated import CLEAR, PANEL, Brain, write_codebook

TINY = ["--segment-words", "40", "--tuning-segments", "4", "--sealed-segments", "4"]


@pytest.fixture
def cdqi(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def refusal(result):
    """The one error message of a command that met bad input."""
    assert result.exit_code == 2, result.output
    [message] = [line for line in result.stderr.splitlines() if line.startswith("Error: ")]
    return message


def test_read_prints_turns_and_makes_no_study(cdqi, corpus, tmp_path):
    [transcript] = json.loads(cdqi("read", corpus / "meeting0.csv", "--json").stdout)["transcripts"]
    assert transcript["id"] == "meeting0"
    assert transcript["turns"][1]["speaker"] == "Member B"
    assert transcript["turns"][1]["text"].startswith("In meeting0x and in turn 1 ")
    assert not (tmp_path / "study").exists()


def test_markup_and_escape_codes_print_as_text(cdqi, tmp_path):
    (tmp_path / "a.csv").write_text("speaker,text\nA,[bold]x[/] :smile: \x1b[2J\nB," + "Yes. " * 99)
    shown = cdqi("read", "a.csv").stdout
    assert "[bold]x[/] :smile:" in shown
    assert "\x1b" not in shown


def test_a_bad_file_does_not_stop_its_folder_and_adding_twice_adds_once(cdqi, corpus):
    (corpus / "empty.txt").touch()
    first, second = (cdqi("add", corpus, "--json") for _ in range(2))
    assert first.exit_code == 1
    assert "empty.txt" in first.stderr
    statuses = [{t["status"] for t in json.loads(r.stdout)["transcripts"]} for r in (first, second)]
    assert statuses == [{"added"}, {"duplicate"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 9, "binary|not a text"),
        (b"Just an essay. " * 50, "speaker"),
    ],
)
def test_a_bad_transcript_is_named_with_its_cause(cdqi, tmp_path, content, cause):
    (tmp_path / "bad.txt").write_bytes(content)
    message = refusal(cdqi("induce", "bad.txt"))
    assert "bad.txt" in message
    assert any(word in message for word in cause.split("|"))


@pytest.mark.parametrize(("password", "cause"), [(None, "scan"), ("secret", "password")])
def test_a_bad_paper_is_named_and_the_transcripts_are_kept(cdqi, corpus, tmp_path, password, cause):
    pdf = PdfWriter()
    pdf.add_blank_page(200, 200)
    if password:
        pdf.encrypt(password)
    pdf.write(tmp_path / "paper.pdf")
    assert cause in refusal(cdqi("add", corpus, "--papers", "paper.pdf"))
    assert "12 already there" in cdqi("add", corpus).stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--panel", "ollama:a"], "at least two"),
        (["--panel", "ollama:a,ollama:a"], "twice"),
        (["--panel", "gpt-5,claude"], "not a model name"),
        (["--setting", " "], "--setting"),
        (["--threshold", "67"], "--threshold"),
        (["--workflow", "sideways"], "top-down"),
        (["--workflow", "hybrid", "--from", "hybrid"], "only one"),
        (["--from", "nowhere.yaml"], "nowhere.yaml"),
        (["--mode", "joint"], "--mode isolated"),
    ],
)
def test_bad_usage_is_refused_before_a_study_is_made(cdqi, corpus, tmp_path, options, cause):
    assert cause in refusal(cdqi("induce", corpus, *options))
    assert not (tmp_path / "study").exists()


def test_a_wrong_key_url_or_length_gets_one_message(cdqi, corpus, serving, monkeypatch):
    server = serving(context_tokens=60)

    def error(panel):
        result = cdqi("induce", corpus, "--from", "hybrid", "--panel", panel, *TINY, "--json")
        assert result.exit_code in (1, 2)
        return json.loads(result.stdout)["error"]

    assert "/v1" in error(f"openai:a@{server.url},openai:b@{server.url}")
    assert "--segment-words" in error(f"openai:a@{server.url}/compatible/v1,openai:gpt-5")
    monkeypatch.setenv("OPENAI_API_KEY", "a-wrong-key")
    message = error("openai:gpt-5,openai:gpt-5-mini")
    assert "OPENAI_API_KEY" in message
    assert "a-wrong-key" not in message


def test_induce_shows_the_notice_the_table_and_the_verdict(cdqi, corpus, serving, tmp_path):
    serving()
    write_codebook(tmp_path / "mine.yaml", respect=CLEAR)
    words = ["induce", corpus, "--from", "mine.yaml", "--panel", PANEL, *TINY]
    shown = cdqi(*words)

    assert shown.exit_code == 3
    assert all(f"{topic}: " in shown.stderr for topic in ("Time", "Cost", "Language", "Precision"))
    assert all(text in shown.stdout for text in ("Sealed α", "Respect", "0.40–0.58", "mine-1"))
    result = json.loads(cdqi(*words, "--json").stdout)
    assert result["verdict"] == "insufficient-data"
    agreement = json.loads(cdqi("agreement", "--json").stdout)
    assert agreement["categories"]["respect"]["alpha"] == result["categories"]["respect"]["alpha"]
    assert "sealed segments" in cdqi("agreement").stdout


def test_agreement_reads_any_table(cdqi, tmp_path):
    scores = {"a": "1122", "b": "1112"}
    rows = [f"{u},{rater},tone,{s}" for rater, each in scores.items() for u, s in enumerate(each)]
    (tmp_path / "r.csv").write_text("\n".join(["unit,rater,category,score", *rows]))
    result = json.loads(cdqi("agreement", "r.csv", "--level", "nominal", "--json").stdout)
    assert result["categories"]["tone"]["alpha"] == pytest.approx(1 - 7 * 2 / (2 * 5 * 3))
    assert "0.533" in cdqi("agreement", "r.csv").stdout
    assert "no study" in refusal(cdqi("agreement"))


def test_the_demo_keeps_out_of_a_real_study(cdqi, corpus):
    cdqi("add", corpus)
    assert "invented" in refusal(cdqi("demo", "--study", "study"))


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 4), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes_and_repeats_only_requests_in_flight(
    cdqi, corpus, serving, tmp_path, stop, code
):
    brain, halfway, stopped = Brain(), Event(), Event()

    def slow_halfway(call):
        if len(server.calls) > 40:
            halfway.set()
            stopped.wait(60)
        return brain(call)

    server = serving(slow_halfway)
    # Left to adapt, the number in flight would depend on the machine's speed.
    (tmp_path / "study").mkdir()
    limits = "".join(f'[models."ollama:{name}"]\nconcurrency = 8\n' for name in "ab")
    (tmp_path / "study" / "study.toml").write_text(limits)
    write_codebook(tmp_path / "mine.yaml", respect=CLEAR)
    words = ["induce", corpus, "--from", "mine.yaml", "--segment-words", "40", "--json"]
    words += ["--panel", "ollama:a,ollama:b", "--tuning-segments", "30", "--sealed-segments", "36"]
    with subprocess.Popen(
        [sys.executable, "-m", "cdqi", *words], stdout=subprocess.PIPE
    ) as process:
        assert halfway.wait(60)
        os.kill(process.pid, stop)
        stopped.set()
        output = process.communicate(timeout=60)[0]
    assert process.returncode == code
    assert stop == signal.SIGKILL or json.loads(output)["verdict"] == "paused"

    assert json.loads(cdqi(*words).stdout)["verdict"] == "reached"
    asked = Counter((call.model, call.text) for call in server.calls)
    assert len(asked) == 2 * 66
    assert asked.total() - len(asked) <= (16 if stop == signal.SIGKILL else 0)
