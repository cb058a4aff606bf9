"""One simulated study with every kind of result, and one browser. Its people are invented."""

import csv
import random
import shutil

import pytest

from cdqi import Study
from cdqi.store.study import StudyStore
from tests.debates import THEMES, BecauseDetector, write_debates
from tests.literature.fakes import HashingEmbedder
from tests.servers.server import serve
from tests.simulated import CLEAR, GRADES, Brain, write_codebook
from tests.workflows.test_proxy import JUDGE, Judging, grades

MARKUP = "</script><img src=x onerror=alert(1)>"
MARKED_NAME = "<a href=//x.test>Vexley</a>"
MARKED_ID = "a&b =1? 50% <i>"
SPEAKERS = {"Ottilie Quarrender": "Red", MARKED_NAME: "Blue", "Zoë Wrenfield": "Red"}


class Marking(Judging):
    def rate(self, call, wording):
        return Brain.rate(self, call, wording) | {"evidence": f"As Quarrender says {MARKUP}"}


def write_sittings(folder):
    folder.mkdir()
    for number in range(8):
        draw, name = random.Random(number), MARKED_ID if number == 0 else f"sitting{number}"
        about = [("Roads", MARKUP)[number % 2], f"{2015 + number // 2}-03-0{number + 1}"]
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["speaker", "party", "majority", "state", "committee", "date", "text"])
            for turn in range(12):
                speaker = list(SPEAKERS)[turn % 3]
                text = (
                    f"{THEMES[turn % 2]}, and {MARKUP} Wrenfield knows that item{number}x{turn} "
                    f"is of grade {draw.choice(GRADES)} in sitting{number}x{turn}."
                )
                table.writerow([speaker, SPEAKERS[speaker], "minority", "Ohio", *about, text])
    return folder


def write_codes(study):
    with StudyStore(study.folder) as store:
        units = store.scorings.table(store.scorings.find()).units
        texts = store.scorings.texts(units)
    path = study.folder.parent / "people.csv"
    with path.open("w", newline="") as file:
        rows = [(u.id, "a", "respect", grades(t)[0]) for u, t in zip(units, texts, strict=True)]
        csv.writer(file).writerows([("unit", "rater", "category", "score"), *rows])
    return path


@pytest.fixture(scope="package")
def simulated_panel():
    with serve(Marking(revision=f"{CLEAR} {MARKUP}")) as server:
        panel = [f"openai:{name}@{server.url}/compatible/v1" for name in ("first", "second")]
        yield panel, server.environment()


@pytest.fixture(scope="package")
def finished(tmp_path_factory, simulated_panel):
    folder, (panel, environment) = tmp_path_factory.mktemp("report"), simulated_panel
    study, options = Study(folder / "study"), {"panel": panel, "segment_words": 40}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        patch.setattr("cdqi.workflows.team.Embedder", lambda _: HashingEmbedder(str(folder)))
        patch.setattr("cdqi.workflows.dynamics.Embedder", HashingEmbedder)
        patch.setattr("cdqi.workflows.dynamics.open_detector", lambda *_: BecauseDetector())
        study.add(write_sittings(folder / "corpus"))
        start = write_codebook(folder / "start.yaml", respect=f"Just {CLEAR}.", reasons="Vague.")
        study.induced = study.induce(from_codebook=start, max_rounds=1, writer=panel[0], **options)
        vague = write_codebook(folder / "vague.yaml", respect="Vague.", topic="Hazy.")
        study.uncertified = study.score(codebook=vague, mode="joint", **options)
        study.scored = study.score(by="committee", **options)
        study.traced = study.dynamics(against=write_debates(folder / "forum", count=2))
        study.validated = study.validate(
            judge=JUDGE, human=write_codes(study), checks="repeat", check_units=4
        )
        study.compared = study.compare()
    return study


@pytest.fixture(scope="package")
def report(finished):
    return finished.report(finished.folder.parent / "report.html").path


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
