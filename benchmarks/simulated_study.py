"""Large studies of random words, scored by a simulated in-memory panel of six."""

import random
from unittest.mock import patch

from cdqi import Study
from cdqi.models.interface import Reply
from cdqi.store.study import StudyStore
from cdqi.transcripts.values import Transcript, Turn

MODELS, CATEGORIES, SEGMENTS = 6, 7, 7  # the last, in each transcript
PANEL = ",".join(f"ollama:simulated-{number}" for number in range(MODELS))
CODEBOOK = "bottom-up-corrected"
_TURN_WORDS = 100


class Simulated:
    context_tokens = None

    def __init__(self, spec, *_):
        self.spec, self.identity = spec, {"model": str(spec)}

    def ask(self, requests, deliver, stop):
        for position in range(len(requests)):
            answer = {"evidence": "as the speaker said", "score": random.randint(1, 4)}
            deliver(position, Reply(answer, None, str(self.spec), cost=0))


def fill(folder, transcripts, segment_words):
    random.seed(0)
    words = [f"word{number}" for number in range(5000)]
    with StudyStore(folder, create=True) as study:
        for number in range(transcripts):
            turns = tuple(
                Turn(f"Member {at % 5}", " ".join(random.choices(words, k=_TURN_WORDS)))
                for at in range(SEGMENTS * segment_words // _TURN_WORDS)
            )
            study.corpus.add_transcript(Transcript(f"meeting{number}", turns, "table", "en"))


def score(folder, segment_words, codebook=CODEBOOK):
    with patch("cdqi.workflows.crew.open_model", Simulated):
        return Study(folder).score(codebook=codebook, panel=PANEL, segment_words=segment_words)
