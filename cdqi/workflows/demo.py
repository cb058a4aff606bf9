"""The main job on the built-in example, with models and sizes that suit a laptop."""

from pathlib import Path

from cdqi.agents.progress import Progress
from cdqi.errors import InputError
from cdqi.models.embeddings import SMALL_EMBEDDER
from cdqi.store.study import StudyStore
from cdqi.terms import Terms
from cdqi.workflows.induction import InductionJob, induce
from cdqi.workflows.induction_result import InductionResult

EXAMPLE_FILES = sorted((Path(__file__).parents[1] / "example").glob("*.csv"))
OPTIONS = {
    "setting": "town council committee meetings",
    "panel": (
        "local:HuggingFaceTB/SmolLM2-1.7B-Instruct",
        "local:allenai/OLMo-2-0425-1B-Instruct",
        "local:ibm-granite/granite-3.1-1b-a400m-instruct",
    ),
    "writer": "local:HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "embedder": SMALL_EMBEDDER,
    "categories": 2,
    "segment_words": 60,
    "tuning_segments": 8,
    "sealed_segments": 10,
    "max_rounds": 1,
    "reworded_per_round": 1,
}


def run_demo(folder: Path, progress: Progress) -> InductionResult:
    with StudyStore(folder, create=True) as study:
        if study.corpus.has_others_than([path.stem for path in EXAMPLE_FILES]):
            raise InputError(
                f"{folder} holds your own transcripts, and the demo would mix invented ones in. "
                "Name another folder with --study."
            )
    progress.say("The demo's transcripts are invented, so its figures describe no real council.")
    job = InductionJob(paths=EXAMPLE_FILES, workflow="hybrid", options=OPTIONS)
    return induce(folder, job, Terms(), progress)
