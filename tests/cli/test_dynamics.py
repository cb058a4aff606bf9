import json

import pytest
from typer.testing import CliRunner

from cdqi.cli.main import app
from tests.debates import GERMAN, BecauseDetector, write_debate, write_debates
from tests.literature.fakes import HashingEmbedder


@pytest.fixture
def dynamics(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cdqi.workflows.dynamics.Embedder", HashingEmbedder)
    write_debates(tmp_path / "debate")
    return lambda *words: CliRunner().invoke(app, ["dynamics", *words], catch_exceptions=False)


@pytest.fixture
def simulated(monkeypatch):
    monkeypatch.setattr("cdqi.workflows.dynamics.open_detector", lambda *_: BecauseDetector())


def test_the_default_detector_finds_an_argument_and_refuses_german(dynamics, tmp_path):
    argument = (
        "We should close the bridge, because its girders have rusted and it could collapse. A "
        "failure would kill people and cost far more than repairs. The council must act now."
    )
    write_debate(tmp_path / "a.csv", [("Ann", "Good morning, everyone."), ("Bo", argument)])
    write_debate(tmp_path / "b.csv", GERMAN)
    ran = dynamics("a.csv", "b.csv", "--detect-only", "--json")
    [found] = json.loads(ran.stdout)["transcripts"]
    assert (found["id"], found["measures"]) == ("a", None)
    assert [(each["speaker"], each["text"]) for each in found["arguments"]] == [("Bo", argument)]
    assert ran.exit_code == 1
    assert "Left out b: " in ran.stderr


def test_a_comparison_prints_as_tables_and_as_json(dynamics, simulated, tmp_path):
    write_debates(tmp_path / "other", seed=1, arguments=24)
    shown = dynamics("debate", "--against", "other")
    assert shown.exit_code == 0
    for words in ("Most argumentative", "Similarity to witnesses", "Robustness", "B: other, 3"):
        assert words in shown.stdout
    printed = json.loads(dynamics("debate", "--against", "other", "--json").stdout)
    assert [len(printed[side]) for side in ("transcripts", "against")] == [3, 3]
    assert printed["comparison"]["differences"][0]["measure"] == "narrative_diversity"


def test_one_discussion_shows_its_text_as_text(dynamics, simulated, tmp_path):
    rows = [("[bold]Ann", f"It fails because of \x1b[2J rust, case {n}.") for n in range(4)]
    write_debate(tmp_path / "a.csv", [*rows, ("Bo", "That is all for today. " * 200)])
    for options in (["--detect-only"], ["--clustering", "communities"]):
        shown = dynamics("a.csv", *options).stdout
        assert "[bold]Ann" in shown and "It fails because" in shown
        assert "\x1b" not in shown


def test_a_dry_run_analyses_nothing(dynamics, simulated):
    assert json.loads(dynamics("debate", "--dry-run", "--json").stdout)["requests"] == 0


def test_one_discussion_shows_every_measure_and_why_some_are_missing(dynamics, simulated, tmp_path):
    write_debate(tmp_path / "a.csv", [("Ann", "We must act now, because the bridge is rusting.")])
    shown = dynamics("a.csv").stdout
    assert "Debater diversity" in shown and "Evolution needs 5 arguments." in shown


def test_a_bilingual_meeting_names_the_cascade_and_is_no_failure(dynamics, tmp_path):
    english = [("Ann", f"We should repair the bridge in {2030 + n}, and soon.") for n in range(9)]
    write_debate(tmp_path / "a.csv", [*english, ("Bo", "צריך לסגור את הגשר.")])
    ran = dynamics("a.csv")
    assert ran.exit_code == 0
    assert "another language" in (said := " ".join(ran.stdout.split())) and "cascade:MODEL" in said
