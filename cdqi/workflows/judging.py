"""One proxy judge at work, checked against the panel before and after it answers."""

from collections import Counter
from collections.abc import Sequence

from cdqi.agents.proxy_judge import judge_requests
from cdqi.digests import digest
from cdqi.models.interface import Reply
from cdqi.models.spec import ModelSpec, parse_panel
from cdqi.store.settings import Settings
from cdqi.store.study import StudyStore
from cdqi.transcripts.windows import Window
from cdqi.workflows.crew import Crew
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.independence import Independence


def panel_in_use(study: StudyStore, settings: Settings) -> tuple[str, ...]:
    """That of the latest scores or, before there are any, the study's."""
    if study.scorings.names():
        return study.scorings.find().method.panel
    return tuple(map(str, parse_panel(settings.panel)))


class Judge:
    def __init__(self, crew: Crew, spec: ModelSpec, independence: Independence) -> None:
        independence.require(spec)
        self._crew, self._independence, self._model = crew, independence, crew.open(spec)
        self.name = str(spec)
        self.reported: set[str] = set()
        self.failures = Counter[str]()

    @property
    def instrument(self) -> str:
        [blank] = judge_requests(self._model, [Window("", "", "", "")])
        return digest([self._model.identity, blank.system, blank.prefix + blank.suffix])[:16]

    def estimate(self, windows: Sequence[Window]) -> Estimate:
        return self._crew.estimate({self._model: judge_requests(self._model, windows)})

    def ask(self, windows: Sequence[Window]) -> list[Reply]:
        known = self.reported or self._independence.has_answered(self._model.spec)
        # One answer shows which model is behind a name, before the rest are paid for. With a
        # provider's batch, that would cost a wait of its own.
        if not known and not self._crew.terms.half_price:
            self._ask(windows[:1])
        replies = self._ask(windows)
        self.failures.update(f"{self.name}: {each.failure}" for each in replies if each.failure)
        return replies

    def _ask(self, windows: Sequence[Window]) -> list[Reply]:
        requests = judge_requests(self._model, windows)
        replies = self._crew.asker.ask_one(self._model, requests, "proxy")
        self.reported.update(filter(None, (each.reported_model for each in replies)))
        self._independence.require(self._model.spec, self.reported)
        return replies
