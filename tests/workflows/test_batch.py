import json

import pytest
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.codebooks.files import builtin_names
from cdqi.errors import InputError
from cdqi.workflows.batch_plan import cells_of, load_plan, plan_path
from tests.simulated import CLEAR, PANEL, is_rating, write_codebook, write_corpus

PLAN = f"""
[settings]
segment_words = 40
tuning_segments = 4
sealed_segments = 4
max_rounds = 0

[corpora.town]
paths = "town"

[matrix]
panels = "{PANEL}"
"""


@pytest.fixture
def plan(tmp_path):
    write_corpus(tmp_path / "town", transcripts=5, turns=3)
    write_codebook(tmp_path / "one.yaml", tone=CLEAR)
    write_codebook(tmp_path / "two.yaml", tone=CLEAR, reasons="Vague.")

    def write(lines):
        (tmp_path / "plan.toml").write_text(PLAN + lines)
        return tmp_path / "plan.toml"

    return write


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "experiment")


def test_cells_share_judgments_and_one_failure_stops_no_other(plan, study, serving):
    server = serving()
    path = plan('codebooks = ["one.yaml", "absent.yaml", "two.yaml"]')
    result = study.batch(path)
    assert [each.state for each in result.cells] == ["done", "failed", "done"]
    assert "absent.yaml" in result.cells[1].message
    assert len(server.calls) == 15 * 2 * 3  # `tone` is asked once for both codebooks
    assert result.comparisons == {"town": "Compared one, two."}
    assert result.cells[0].cdqi == Study(study.folder / "town").scores("one").overall.cdqi
    assert study.batch_status(path).cells == result.cells
    assert study.batch(path).cells == result.cells
    assert len(server.calls) == 90


def test_a_cell_drafts_scores_and_validates(plan, study, serving):
    serving()
    path = plan('workflows = "top-down"\nseeds = [1, 2]\n[validate]\nchecks = "repeat"\n')
    result = study.batch(path)
    assert [(e.state, e.verdict) for e in result.cells] == [("done", "insufficient-data")] * 2
    assert all(each.alpha is not None for each in result.cells)
    assert list(result.to_frame().seed) == [1, 2]


def test_one_budget_covers_every_cell_and_a_later_run_finishes(plan, study, serving):
    server = serving()
    path = plan('codebooks = ["one.yaml", "two.yaml"]')
    path.write_text(path.read_text().replace(PANEL, "openai:gpt-5"))
    forecast = study.forecast("batch", path)
    assert (forecast.requests, server.calls) == (15 * 3, [])
    full = Study(study.folder.with_name("full")).batch(path).cost
    server.calls.clear()
    budget = 0.045 + full * 0.7
    first = study.batch(path, budget=budget)
    assert 0 < first.cost <= budget
    assert [each.state for each in study.batch(path, budget=1).cells] == ["done", "done"]
    assert sum(map(is_rating, server.calls)) == 30


def test_a_paid_plan_asks_nothing_without_consent(plan, study, serving, monkeypatch):
    server = serving()
    monkeypatch.setattr("cdqi.workflows.crew.is_loopback", lambda spec: False)
    with pytest.raises(InputError, match="--yes"):
        study.batch(plan('codebooks = "one.yaml"'))
    assert not server.calls


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("", "name some workflows"),
        ('codebook = "one.yaml"', "matrix.codebook: there is no such key"),
        ('workflows = "sideways"', "matrix.workflows"),
        ("workflows = [", "not valid TOML"),
        ('workflows = "hybrid"\n[corpora."../up"]', "corpora"),
    ],
)
def test_a_bad_plan_is_refused_before_anything_is_made(plan, study, lines, cause):
    with pytest.raises(InputError, match=cause):
        study.batch(plan(lines))
    assert not study.folder.exists()


def test_the_command_reports_a_failed_cell_in_its_exit_code(plan, study, serving):
    serving()
    command = ["batch", str(plan('codebooks = ["one.yaml", "absent"]')), "--study", study.folder]
    ran = CliRunner().invoke(app, list(map(str, command)))
    assert (ran.exit_code, "apply one.yaml" in ran.stdout) == (1, True)
    shown = CliRunner().invoke(app, [*map(str, command), "--status", "--json"])
    assert [each["state"] for each in json.loads(shown.stdout)["cells"]] == ["done", "failed"]


def test_the_papers_plan_has_its_six_codebooks():
    cells = cells_of(load_plan(plan_path("paper")))
    assert sorted(cell.start for cell in cells) == sorted(builtin_names())
