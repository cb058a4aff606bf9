import numpy as np
import pytest

from cdqi.agents.detectors.interface import Description, Window
from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.store.settings import Settings
from cdqi.store.study import StudyStore
from cdqi.terms import Terms
from cdqi.workflows.crew import Crew
from cdqi.workflows.detector_choice import open_detector
from tests.simulated import PANEL, SMALL_MODEL

WINDOWS = [Window(("Die Fähre muss bleiben,", "weil sie hilft.")), Window(("Guten Morgen.",))]


@pytest.fixture
def crew(tmp_path):
    with (
        StudyStore(tmp_path / "study", create=True) as study,
        Crew(study, Settings(), Terms(), Progress()) as crew,
    ):
        yield crew


def reader(call):
    if "topic" in call.schema["properties"]:
        return {"topic": " die Fähre ", "stance": "for"}
    return {"argument": "weil" in call.text, "certainty": 9 if "kaputt" in call.text else 4}


@pytest.mark.parametrize("name", [*PANEL.split(","), "Cascade: openai:gpt-5"])
def test_a_hosted_model_detects_and_describes_and_is_asked_once(serving, crew, name):
    serving(reader)
    detector = open_detector(name, crew)
    assert crew.estimate(detector.requests(WINDOWS, "de")).requests == 2
    assert list(detector.confidence(WINDOWS, "de")) == [0.9, 0.1]
    assert detector.describe(WINDOWS[:1], "de") == [Description("die Fähre", "for")]
    assert crew.estimate(detector.requests(WINDOWS, "de")).requests == 0
    assert crew.estimate(detector.description_requests(WINDOWS, "de")).requests == 1


def test_a_bad_reply_is_no_confidence(serving, crew):
    serving(reader)
    found = open_detector("openai:gpt-5", crew).confidence([*WINDOWS, Window(("kaputt",))], "de")
    assert list(np.isnan(found)) == [False, False, True]


def test_a_local_model_gives_probabilities_and_keeps_to_its_languages(crew):
    detector = open_detector(f"local:{SMALL_MODEL}", crew)
    windows = [Window(("The ferry must stay because it helps nurses.",)), Window(("Hello.",))]
    first, second = detector.confidence(windows, "en")
    assert 0 < first < 1 and 0 < second < 1 and first != second
    assert detector.describe(windows[:1], "en")[0].topic
    with pytest.raises(InputError, match=r"only English.*German"):
        detector.requests([], "de")


def test_detectors_differ_in_identity(crew):
    names = ["fast", "openai:a", "openai:b", "cascade:openai:a", "cascade:openai:b"]
    assert len({str(open_detector(name, crew).identity) for name in names}) == len(names)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("quick", "not a detector"),
        ("", "not a detector"),
        ("cascade", "not a detector"),
        ("hf:", "not a detector"),
        ("hf:a,b", "one model, or three"),
        ("cascade:fast", "not a model name"),
    ],
)
def test_bad_names(crew, name, message):
    with pytest.raises(InputError, match=message):
        open_detector(name, crew)


def test_only_chat_models_need_a_crew():
    assert open_detector().requests(WINDOWS, "en") == {}
    with pytest.raises(InputError, match="kept in a study"):
        open_detector("openai:gpt-5")
