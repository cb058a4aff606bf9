import json
import sys

import pexpect
import pytest
from typer.testing import CliRunner

from cdqi.cli.main import app
from tests.literature.fakes import HashingEmbedder
from tests.servers.openalex import serve_openalex, work

ABSTRACT = "We ask how the zebra and the giraffe deliberate, and what the zebra concedes."
WORKS = [
    work(
        1, "Deliberation among [bold]zebras\x1b[2J", ABSTRACT, authors=("A One", "B Two", "C Three")
    ),
    work(2, "Deliberation withdrawn", "It was false.", is_retracted=True),
    work(3, "Deliberation unabstracted", None),
    work(4, None, "On deliberation.", 2020, (), doi=None, primary_location={"source": None}),
    work(5, "Deliberation again", "More of it.", 2021, primary_location=None),
]


@pytest.fixture
def openalex(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cdqi.literature.openalex._BACKOFF_SECONDS", 0)
    monkeypatch.setenv("OPENALEX_API_KEY", "test-key")
    with serve_openalex(WORKS) as server:
        monkeypatch.setenv("OPENALEX_BASE_URL", server.url)
        yield server


def papers(*arguments):
    return CliRunner().invoke(app, ["papers", *arguments])


def as_json(*arguments):
    return json.loads(papers(*arguments, "--json").stdout)


def test_finding_adds_nothing_until_records_are_picked(openalex, tmp_path):
    shown = papers("find", "deliberation").stdout
    assert "1. A One et al. (2010), Deliberation among [bold]zebras" in shown
    assert "\x1b" not in shown
    assert "withdrawn" not in shown
    assert not (tmp_path / "study").exists()
    assert openalex.queries[0]["api_key"] == "test-key"
    assert [r["year"] for r in as_json("find", "deliberation", "--since", "2021")["records"]] == [
        2021
    ]
    assert "Nothing was found" in papers("find", "unicorns", "--pick", "1").stdout


def test_picked_abstracts_are_added_once_and_can_be_searched(openalex, monkeypatch, tmp_path):
    monkeypatch.setattr("cdqi.models.embeddings.Embedder", lambda _: HashingEmbedder(str(tmp_path)))
    assert len(as_json("find", "deliberation", "--pick", "1,3")["added"]) == 2
    again = as_json("find", "deliberation", "--pick", "all")
    assert again["added"] == ["Anonymous (2020), Untitled"]
    assert [each["kind"] for each in as_json("list")["papers"]].count("paper") == 3
    best = as_json("search", "zebra", "giraffe", "concedes")["passages"][0]
    assert best["text"] == ABSTRACT
    assert best["reference"].startswith("Abstract of A One et al.")


@pytest.mark.parametrize("pick", ["4", "0", "3-1", "one"])
def test_a_pick_outside_the_list_adds_nothing(openalex, tmp_path, pick):
    result = papers("find", "deliberation", "--pick", f"1,{pick}")
    assert (result.exit_code, "numbered 1 to 3" in result.stderr) == (2, True)
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize(
    ("faults", "code", "cause"),
    [
        ([503, 403], 0, ""),
        ([429] * 4, 1, "allowance"),
        ([401], 1, "OPENALEX_API_KEY"),
        ([400], 2, "brackets"),
        (["<html>"], 1, "did not answer as OpenAlex"),
    ],
)
def test_faults_are_retried_or_explained_without_showing_the_key(openalex, faults, code, cause):
    openalex.faults += faults
    result = papers("find", "deliberation")
    assert (result.exit_code, cause in result.stderr) == (code, True)
    assert "test-key" not in result.output


def test_an_address_that_is_none_is_refused(openalex):
    assert "not a web address" in papers("find", "x", "--url", "nonsense").stderr


def test_on_a_terminal_it_asks_until_the_answer_is_usable(openalex):
    command = ["-m", "cdqi", "papers", "find", "deliberation"]
    with pexpect.spawn(sys.executable, command, encoding="utf-8", timeout=120) as terminal:
        for answer in ("9", "3"):
            terminal.expect("Add which")
            terminal.sendline(answer)
        terminal.expect(pexpect.EOF)
    assert "(2021), Deliberation again" in as_json("list")["papers"][0]["reference"]
