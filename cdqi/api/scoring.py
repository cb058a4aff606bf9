"""Scoring a corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cdqi.api.base import Paths, StudyFolder, Yes, as_paths, several

if TYPE_CHECKING:
    from cdqi.agents.progress import Progress
    from cdqi.store.judgments import Spending
    from cdqi.workflows.score_result import ScoreResult


class ScoringMethods(StudyFolder):
    def score(
        self,
        paths: Paths = (),
        *,
        codebook: str | Path | None = None,
        unit: str = "segment",
        shortest_speech: int = 20,
        repeats: int = 1,
        by: str | Sequence[str] = (),
        selection: str | None = None,
        precision: float | None = None,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> ScoreResult:
        """Apply a codebook, by default the study's latest. `settings` are study.toml's keys."""
        from cdqi.agents.progress import Progress
        from cdqi.workflows.scoring import ScoreJob, score

        job = ScoreJob(
            as_paths(paths),
            codebook,
            settings,
            unit,
            shortest_speech,
            repeats,
            several(by),
            selection,
            precision,
        )
        return score(self.folder, job, self._terms(yes, budget), progress or Progress())

    def scores(self, name: str | None = None, *, by: str | Sequence[str] = ()) -> ScoreResult:
        """Stored scores, by default the latest. No model is asked."""
        from cdqi.store.study import StudyStore
        from cdqi.workflows.grouping import Grouping
        from cdqi.workflows.score_result import score_result

        with StudyStore(self.folder) as study:
            scoring = study.scorings.find(name)
            grouping = Grouping(study, several(by), scoring.method.unit, scoring.transcripts)
            return score_result(study, scoring, grouping)

    def spending(self) -> list[Spending]:
        """Tokens and dollars so far, by model and step."""
        from cdqi.store.study import StudyStore

        with StudyStore(self.folder) as study:
            return study.judgments.spending()
