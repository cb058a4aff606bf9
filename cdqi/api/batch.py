"""Whole experiments from a plan."""

from typing import TYPE_CHECKING

from cdqi.api.base import AnyPath, Paths, StudyFolder, Yes, as_paths

if TYPE_CHECKING:
    from cdqi.agents.progress import Progress
    from cdqi.workflows.batch_status import BatchResult


class BatchMethods(StudyFolder):
    def batch(
        self,
        plan: AnyPath,
        paths: Paths = (),
        *,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
    ) -> BatchResult:
        """Run a plan. Each of its corpora becomes a study inside this folder."""
        from cdqi.agents.progress import Progress
        from cdqi.workflows.batch import run_batch
        from cdqi.workflows.batch_plan import load_plan, plan_path

        loaded = load_plan(plan_path(str(plan)), as_paths(paths))
        return run_batch(loaded, self.folder, self._terms(yes, budget), progress or Progress())

    def batch_status(self, plan: AnyPath) -> BatchResult:
        """How far the plan has got, even while it runs."""
        from cdqi.workflows.batch_plan import cells_of, load_plan, plan_path
        from cdqi.workflows.batch_status import load_status

        return load_status(self.folder, cells_of(load_plan(plan_path(str(plan)))))
