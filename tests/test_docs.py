"""The manual against the command: links lead somewhere, and every option shown exists."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from cdqi.cli.main import app

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "commands.md"
PAGES = sorted({ROOT / "README.md", *(ROOT / "docs").glob("*.md")} - {REFERENCE})


def test_the_command_reference_is_current():
    generate = ["-m", "typer", "cdqi.cli.main", "utils", "docs", "--name", "cdqi"]
    printed = subprocess.check_output([sys.executable, *generate], encoding="utf-8")
    assert REFERENCE.read_text(encoding="utf-8").strip() == printed.strip(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_its_heading(page):
    for name, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_are_shown_with_options_that_they_have(page):
    text = page.read_text("utf-8").replace("\\\n", " ")
    blocks = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    for line in re.findall(r"^cdqi (.*)", blocks, re.MULTILINE):
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, line
