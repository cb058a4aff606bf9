"""The proxy, and the checks of validity."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cdqi.api.base import AnyPath, Paths, StudyFolder, Yes, as_path, as_paths, several

if TYPE_CHECKING:
    from cdqi.agents.progress import Progress
    from cdqi.workflows.proxy_result import JudgeChoice, Proxy
    from cdqi.workflows.validation_result import Validation
    from cdqi.workflows.window_sheets import WindowSheet


class ValidationMethods(StudyFolder):
    def validate(
        self,
        scores: str | None = None,
        *,
        judge: str | None = None,
        proxy_precision: float | None = None,
        human: AnyPath | None = None,
        with_tuning: bool | None = None,
        epsilon: float | None = None,
        checks: bool | str | Sequence[str] = False,
        check_units: int = 60,
        by: str | Sequence[str] = (),
        writer: str | None = None,
        seed: int | None = None,
        fresh: bool = False,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
    ) -> Validation:
        """Hold scores, by default the latest, against people, a judge and themselves.

        Only `judge` and `checks` ask a model. What was given before is kept, unless `fresh`.
        """
        from cdqi.agents.progress import Progress
        from cdqi.workflows.validation import ValidationJob, validate

        job = ValidationJob(
            scores=scores,
            judge=judge,
            proxy_precision=proxy_precision,
            human=None if human is None else as_path(human),
            with_tuning=with_tuning,
            epsilon=epsilon,
            checks=checks,
            check_units=check_units,
            by=several(by),
            writer=writer,
            seed=seed,
            fresh=fresh,
        )
        return validate(self.folder, job, self._terms(yes, budget), progress or Progress())

    def proxy(
        self,
        judge: str,
        *,
        selection: str | None = None,
        precision: float | None = None,
        seed: int | None = None,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
    ) -> Proxy:
        """The share of each discussion's three-turn windows that `judge` calls good."""
        from cdqi.agents.progress import Progress
        from cdqi.workflows.proxy import proxy

        terms = self._terms(yes, budget)
        return proxy(self.folder, judge, selection, precision, seed, terms, progress or Progress())

    def export_windows(
        self, path: AnyPath, size: int = 150, seed: int | None = None
    ) -> WindowSheet:
        """A random sample of windows for people to label, for `choose_judge`."""
        from cdqi.workflows.window_sheets import export_windows

        return export_windows(self.folder, as_path(path), size, seed)

    def choose_judge(
        self,
        labels: Paths,
        candidates: str | Sequence[str],
        *,
        seed: int | None = None,
        yes: Yes = False,
        budget: float | None = None,
        progress: Progress | None = None,
    ) -> JudgeChoice:
        """The candidate that best reproduces people's labels, and how it does on held-out ones."""
        from cdqi.agents.progress import Progress
        from cdqi.workflows.judge_choice import choose_judge

        paths, terms = as_paths(labels), self._terms(yes, budget)
        return choose_judge(self.folder, paths, candidates, seed, terms, progress or Progress())
