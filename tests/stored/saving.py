"""Saves a small simulated study, and what the commands say of it, for later versions to open.

Run `python -m tests.stored.saving` after adding a migration. It never replaces an earlier file.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import chdir, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from typer.testing import CliRunner

from cdqi import Study
from cdqi.cli.main import app
from cdqi.errors import AwaitingReview
from tests.literature.fakes import HashingEmbedder
from tests.servers.server import serve
from tests.simulated import CLEAR, Brain, write_codebook, write_corpus
from tests.workflows.test_proxy import JUDGE, Judging, grades

HERE = Path(__file__).parent
COMMANDS = (
    "corpus",
    "corpus --selection few",
    "papers list",
    "codebook show hybrid-1",
    "codebook history hybrid-1",
    "agreement --codebook hybrid-1",
    "spending",
    "validate hybrid-1",
    "compare",
    "code --ratings people.csv",
    "export --format csv --scores hybrid-1",
)
_PAPER = "Deliberation asks for respect for other speakers, and for reasons that all can weigh. "


def observed():
    """What the study in the working folder holds, by command and by exported file."""
    found = {}
    for command in COMMANDS:
        result = CliRunner().invoke(app, [*command.split(), "--json"], catch_exceptions=False)
        assert result.exit_code == 0, (command, result.output)
        found[command] = json.loads(result.stdout)
    for path in (Path("people.csv"), *Path("export").glob("*.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            found[path.name] = list(csv.DictReader(file))
    with Study("study").review() as review:
        found["review"] = [review.codebook.wording, review.alpha]
    return found


class _Simulated(Judging):
    rate = Brain.rate


def _code(study):
    study.export_sheet("sheet.csv", size=20)
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        level = grades(" ".join(row.values()))[0]
        row |= {column: level for column, cell in row.items() if not cell and "espect" in column}
    with Path("sheet.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, rows[0])
        table.writeheader()
        table.writerows(rows)
    study.import_sheet("sheet.csv", "simulated")


def _fill(study):
    options = {"panel": "openai:first,openai:second", "segment_words": 40, "yes": True}
    Path("paper.txt").write_text(_PAPER * 20)
    Path("speakers.csv").write_text("speaker,party\nMember A,Red\nMember B,Blue\n")
    study.add(write_corpus(Path("corpus"), 8, 6), papers="paper.txt", speakers="speakers.csv")
    study.corpus(sample=3, save="few")
    study.induce(max_rounds=1, **options)
    _code(study)
    other = write_codebook(Path("other.yaml"), tone=CLEAR)
    for codebook in (other, "hybrid-1"):
        study.score(codebook=codebook, **options)
    study.dynamics()
    study.validate(judge=JUDGE, checks="order", check_units=4, yes=True)
    study.compare()
    study.export("bundle.zip")
    with suppress(AwaitingReview):
        study.induce(from_codebook=other, interactive=True, **options)


def main():
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        serve(_Simulated()) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in server.environment().items():
            patch.setenv(name, value)
        for module in ("team", "dynamics"):
            patch.setattr(f"cdqi.workflows.{module}.Embedder", lambda _: HashingEmbedder())
        _fill(Study("study"))
        shutil.copytree("study", "kept/study", ignore=shutil.ignore_patterns("index", "*.lock"))
        shutil.copy("bundle.zip", "kept")
        Path("kept/observed.json").write_text(json.dumps(observed()))
        with closing(sqlite3.connect("study/study.sqlite")) as database:
            [(version,)] = database.execute("PRAGMA user_version")
        with (HERE / f"format-{version}.zip").open("xb") as file:
            file.write(Path(shutil.make_archive("kept", "zip", "kept")).read_bytes())


if __name__ == "__main__":
    main()
