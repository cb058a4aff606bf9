"""The discussions of a run as tasks, each keyed by all that its result depends on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from cdqi.agents.argument_miner import PlacedWindow, reading_language, transcript_windows
from cdqi.agents.detectors.interface import Detector
from cdqi.digests import digest
from cdqi.errors import InputError
from cdqi.store.corpus import speech_digest
from cdqi.text import count_words
from cdqi.transcripts.values import Transcript
from cdqi.workflows.dynamics_analysis import embedder_name
from cdqi.workflows.dynamics_corpora import Side
from cdqi.workflows.dynamics_result import LeftOut
from cdqi.workflows.dynamics_values import DynamicsMethod

_WINDOWS_AT_ONCE = 2000


class Task(NamedTuple):
    id: str
    language: str
    words: int
    load: Callable[[str], Transcript]
    key: str  # of its discussion's row


class OpenTask(NamedTuple):
    task: Task
    transcript: Transcript
    placed: list[PlacedWindow]
    detection: str  # the key of its windows' confidences


@dataclass
class Plan:
    """`summariser` is its identity. A transcript that the detector cannot read is left out."""

    method: DynamicsMethod
    detector: Detector
    summariser: object
    sides: list[list[Task]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    _judges: dict[str, str] = field(default_factory=dict)  # by language

    @property
    def tasks(self) -> list[Task]:
        return [task for side in self.sides for task in side]

    def include(self, sides: Sequence[Side]) -> None:
        speeches: dict[str, list[str]] = defaultdict(list)
        found = [self._readable(side, speeches) for side in sides]
        identity, learns = self.detector.identity, self.detector.learns_from_corpus
        for language, spoken in speeches.items():
            self._judges[language] = digest([identity, language, learns and sorted(spoken)])
        self.sides = [[task._replace(key=self._key(task)) for task in own] for own in found]

    def batches(self, left: Sequence[Task]) -> Iterator[list[OpenTask]]:
        """Each is in one language, and is all of it for a detector that learns from the corpus."""
        whole = self.detector.learns_from_corpus
        for language in sorted({task.language for task in left}):
            batch: list[OpenTask] = []
            windows = 0
            for task in (t for t in (self.tasks if whole else left) if t.language == language):
                batch.append(self._opened(task))
                windows += len(batch[-1].placed)
                if windows >= _WINDOWS_AT_ONCE and not whole:
                    yield batch
                    batch, windows = [], 0
            if batch:
                yield batch

    def _readable(self, side: Side, speeches: dict[str, list[str]]) -> list[Task]:
        """So far their keys cover only their content."""
        tasks = []
        for id_ in side.ids:
            transcript = side.get(id_)
            language, turns = reading_language(transcript), transcript.turns
            try:
                self.detector.requests([], language)
            except InputError as error:
                self.left_out.append(LeftOut(id_, str(error)))
                continue
            speeches[language].append(speech := speech_digest(transcript))
            content = digest([id_, speech, [turn.fields for turn in turns]])
            words = sum(count_words(turn.text) for turn in turns)
            tasks.append(Task(id_, language, words, side.get, content))
        if not tasks:
            raise InputError(f"{self.left_out[-1].id}: {self.left_out[-1].reason}")
        return tasks

    def _key(self, task: Task) -> str:
        models = [self._judges[task.language], embedder_name(self.method, task.language)]
        return digest([task.key, asdict(self.method), models, self.summariser])

    def _opened(self, task: Task) -> OpenTask:
        transcript = task.load(task.id)
        placed = transcript_windows(transcript)
        detection = digest([self._judges[task.language], [p.window.sentences for p in placed]])
        return OpenTask(task, transcript, placed, detection)
