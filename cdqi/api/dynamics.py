"""Argument dynamics."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from cdqi.api.base import Paths, StudyFolder, Yes, as_paths

if TYPE_CHECKING:
    from cdqi.agents.progress import Progress
    from cdqi.workflows.dynamics_result import DynamicsResult


class DynamicsMethods(StudyFolder):
    def dynamics(
        self,
        paths: Paths = (),
        *,
        selection: str | None = None,
        against: str | Path | None = None,
        detect_only: bool = False,
        detector: str | None = None,
        summariser: str | None = None,
        embedder: str | None = None,
        clustering: str | None = None,
        smallest_narrative: int | None = None,
        similarity: float | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
    ) -> DynamicsResult:
        """The arguments, narratives and intensity of these files, a selection or the whole study.

        `alpha` weighs structure and `beta` participation. If one is given, the other is the rest.
        """
        from cdqi.agents.progress import Progress
        from cdqi.tools.dalism.measures import Weights
        from cdqi.workflows.dynamics import DynamicsJob, dynamics
        from cdqi.workflows.dynamics_values import DynamicsMethod

        choices: dict[str, Any] = {
            "detect_only": detect_only,
            "detector": detector,
            "summariser": summariser,
            "embedder": embedder,
            "clustering": clustering,
            "smallest_narrative": smallest_narrative,
            "similarity": similarity,
            "weights": Weights.completed(alpha, beta),
        }
        method = DynamicsMethod(**{k: v for k, v in choices.items() if v is not None})
        job = DynamicsJob(method, as_paths(paths), selection, against)
        return dynamics(self.folder, job, self._terms(yes, budget), progress or Progress())
