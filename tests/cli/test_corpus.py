import errno
import json

import pytest
from typer.testing import CliRunner

from cdqi.cli.main import app
from cdqi.transcripts import language


@pytest.fixture
def cdqi(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))


def test_from_files_and_a_table_to_a_saved_sample(cdqi, corpus, tmp_path):
    (corpus / "people.csv").write_text("speaker,role\nMember A,chair\nMember B,member")
    added = cdqi("add", corpus, "--speakers", corpus / "people.csv")
    assert added.exit_code == 0
    assert "matches 96 of 144 turns" in added.stdout
    assert "Member C" in added.stdout
    shown = cdqi(
        "corpus", "--sample", 3, "--stratify", "language", "--save", "few", "--list"
    ).stdout
    assert "Most chair-dominated" in shown
    kept = json.loads(cdqi("corpus", "--selection", "few", "--json").stdout)["transcripts"]
    assert len(kept) == 3
    assert all(f"  {each['id']}\n" in shown for each in kept)
    assert cdqi("remove", kept[0]["id"]).exit_code == 0
    assert "few (2)" in cdqi("corpus").stdout
    assert "No transcript is left" in cdqi("corpus", "--keywords", "zebra").stdout


def test_columns_can_be_named(cdqi, tmp_path):
    (tmp_path / "a.csv").write_text("Qui;Quoi\nA;Bonjour tout le monde\nB;Bonsoir")
    named = cdqi("read", "a.csv", "--column", "speaker=Qui", "--column", "Text = Quoi", "--json")
    assert json.loads(named.stdout)["transcripts"][0]["turns"][1]["text"] == "Bonsoir"
    assert "speaker=HEADING" in cdqi("read", "a.csv", "--column", "Qui").stderr


def test_a_full_disk_is_named_and_no_file_is_blamed(cdqi, corpus, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.TemporaryFile", full)
    monkeypatch.setattr(language, "_identifier", language._identifier.__wrapped__)
    added = cdqi("add", corpus)
    assert added.exit_code == 1
    assert "Check the disk's space" in added.stderr
    assert "Left out" not in added.stderr
