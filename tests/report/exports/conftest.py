"""One simulated study with every kind of result. Its people and their words are invented."""

import csv
import random
import shutil

import pytest

from cdqi import Study
from cdqi.store.study import StudyStore
from tests.debates import BecauseDetector, write_debates
from tests.literature.fakes import HashingEmbedder
from tests.servers.calls import Fault
from tests.servers.server import serve
from tests.simulated import CLEAR, GRADES, Brain, write_codebook
from tests.workflows.test_proxy import JUDGE, Judging, grades

SPEAKERS = {"Ottilie Quarrender": "Red", "Mr. VEXLEY": "Blue", "Zoë Wrenfield-Oakes": "Red"}
NAMES = ("ottilie", "quarrender", "vexley", "zoë", "zoe", "wrenfield", "oakes")
FORMULA = '=HYPERLINK("http://example.invalid","Vexley")'


class Quoting(Judging):
    def rate(self, call, wording):
        return Brain.rate(self, call, wording) | {"evidence": FORMULA}

    def __call__(self, call):
        if self.failing and call.model == "second" and "item 7.2 " in call.text:
            return Fault("refused", "No.")
        return super().__call__(call)

    failing = False


def write_sittings(folder):
    folder.mkdir()
    for number in range(10):
        draw, name = random.Random(number), "vexley-hearing" if number == 3 else f"sitting{number}"
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["speaker", "party", "committee", "text"])
            for turn in range(4):
                speaker = list(SPEAKERS)[turn % 3]
                topic = " ".join(draw.choices(["roads", "parks", "buses", "homes", "tax"], k=8))
                text = (
                    f"=Thanks to Ms. Quarrender and Zoe, item {number}.{turn} is of grade "
                    f"{draw.choice(GRADES)}, because Vexley's {topic} matter to us."
                )
                table.writerow([speaker, SPEAKERS[speaker], "AB"[number % 2], text])
    return folder


@pytest.fixture(scope="package")
def finished(tmp_path_factory):
    folder, brain = tmp_path_factory.mktemp("exports"), Quoting()
    study = Study(folder / "study")
    with serve(brain) as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.environment().items():
            patch.setenv(name, value)
        patch.setattr("cdqi.workflows.team.Embedder", lambda _: HashingEmbedder(str(folder)))
        patch.setattr("cdqi.workflows.dynamics.Embedder", HashingEmbedder)
        patch.setattr("cdqi.workflows.dynamics.open_detector", lambda *_: BecauseDetector())
        panel = [f"openai:{name}@{server.url}/compatible/v1" for name in ("first", "second")]
        options = {"panel": panel, "segment_words": 40}
        clear = write_codebook(folder / "clear.yaml", respect=CLEAR, reasons=f"Also {CLEAR}.")
        study.add(write_sittings(folder / "corpus"))
        study.induce(
            from_codebook=clear, max_rounds=0, tuning_segments=4, sealed_segments=12, **options
        )
        vague = write_codebook(folder / "vague.yaml", respect="Vague.", topic="Hazy.")
        study.score(codebook=vague, mode="joint", repeats=2, **options)
        brain.failing = True
        study.score(unit="speech", **options)
        study.validate(
            judge=JUDGE, human=write_codes(study), checks="repeat", check_units=8, by="speaker"
        )
        study.compare()
        study.dynamics(write_debates(folder / "debates", count=1))
    return study


def write_codes(study):
    with StudyStore(study.folder) as store:
        units = store.scorings.table(store.scorings.find()).units
        texts = store.scorings.texts(units)
    rows = [
        f"{unit.id},{coder},respect,{grades(text)[0]}"
        for unit, text in zip(units, texts, strict=True)
        for coder in ("Quarrender", "b")
    ]
    path = study.folder.parent / "people.csv"
    path.write_text("\n".join(["unit,rater,category,score", *rows]))
    return path


@pytest.fixture(scope="package")
def exported(finished):
    folder = finished.folder.parent / "export"
    return finished.export(folder, by="speaker"), folder


@pytest.fixture
def copy(finished, tmp_path):
    return Study(shutil.copytree(finished.folder, tmp_path / "study"))
