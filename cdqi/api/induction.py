"""Making and refining codebooks."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cdqi.api.base import AnyPath, Paths, StudyFolder, Yes, as_path, as_paths

if TYPE_CHECKING:
    from cdqi.agents.progress import Progress
    from cdqi.workflows.codebook_history import Shelf
    from cdqi.workflows.induction_result import InductionResult
    from cdqi.workflows.merging import Merged
    from cdqi.workflows.review import Review


class InductionMethods(StudyFolder):
    def induce(
        self,
        paths: Paths = (),
        *,
        papers: Paths = (),
        workflow: str | None = None,
        from_codebook: str | Path | None = None,
        interactive: bool = False,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> InductionResult:
        """Draft or take a codebook, refine it, and certify it. `settings` are study.toml's keys.

        An `interactive` run raises `AwaitingReview` after its draft; continue with `review`.
        """
        from cdqi.agents.progress import Progress
        from cdqi.workflows.induction import InductionJob, induce

        job = InductionJob(
            as_paths(paths), as_paths(papers), workflow, from_codebook, settings, interactive
        )
        return induce(self.folder, job, self._terms(yes, budget), progress or Progress())

    def review(
        self,
        name: str | None = None,
        *,
        by: str | None = None,
        budget: float | None = None,
        progress: Progress | None = None,
    ) -> AbstractContextManager[Review]:
        """The paused run of this name, or the one last opened. `by` signs the changes."""
        from cdqi.agents.progress import Progress
        from cdqi.workflows.review import open_review

        return open_review(self.folder, name, by, budget, progress or Progress())

    def merge(
        self,
        *codebooks: str | Path,
        output: AnyPath | None = None,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> Merged:
        """Join variants of a codebook. Of the `settings`, `writer` and `language` matter."""
        from cdqi.agents.progress import Progress
        from cdqi.workflows.merging import merge

        path, terms = as_path(output) if output else None, self._terms(yes, budget)
        return merge(self.folder, codebooks, path, settings, terms, progress or Progress())

    def demo(self, progress: Progress | None = None) -> InductionResult:
        from cdqi.agents.progress import Progress
        from cdqi.workflows.demo import run_demo

        return run_demo(self.folder, progress or Progress())

    @property
    def codebooks(self) -> Shelf:
        """`find`, `listing`, `history` and `diff`, over this study's and the built-in ones."""
        from cdqi.workflows.codebook_history import Shelf

        return Shelf(self.folder)
