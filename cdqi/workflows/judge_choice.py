"""Choosing the proxy judge by how well candidates reproduce people's labels."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from cdqi.agents.progress import Progress
from cdqi.agents.proxy_judge import label_of
from cdqi.errors import InputError
from cdqi.models.spec import parse_panel
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.tools.alpha import Ints, krippendorff_alpha
from cdqi.tools.cross_validation import FAILED, FEWEST_OF_A_LABEL, FOLDS, macro_f1, stratified_folds
from cdqi.tools.proportions import share_interval
from cdqi.transcripts.windows import Window
from cdqi.wording import counted, figure, span
from cdqi.workflows.crew import Crew
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.independence import Independence
from cdqi.workflows.judging import Judge, panel_in_use
from cdqi.workflows.proxy_result import JUDGE_CHOICE, Candidate, HeldOutTest, JudgeChoice
from cdqi.workflows.window_sheets import LabelledWindow, read_labels


class _Benchmark:
    """The windows on which the coders agree, split for validation and for the test."""

    def __init__(self, labelled: Sequence[LabelledWindow], seed: int) -> None:
        agreed = [each for each in labelled if len(set(each.labels.values())) == 1]
        self._windows = [each.window for each in agreed]
        self.labels = np.array([min(each.labels.values()) for each in agreed], dtype=np.intp)
        poor, good = np.bincount(self.labels, minlength=2)
        if min(poor, good) < FEWEST_OF_A_LABEL:
            raise InputError(
                f"The undisputed labels are {good} of 1 and {poor} of 0, but {FOLDS} folds and a "
                f"test take at least {FEWEST_OF_A_LABEL} of each. Label more windows."
            )
        self.folds, self.test = stratified_folds(self.labels, seed)
        self.validation = np.concatenate(self.folds)

    def windows(self, positions: Ints) -> list[Window]:
        return [self._windows[at] for at in positions]

    def cross_validate(self, judge: Judge) -> Candidate:
        answers = np.zeros_like(self.labels)
        answers[self.validation] = self._answers(judge, self.validation)
        scores = [macro_f1(self.labels[fold], answers[fold]) for fold in self.folds]
        return Candidate(judge.name, fmean(scores), scores, int((answers == FAILED).sum()))

    def examine(self, judge: Judge) -> HeldOutTest:
        labels, answers = self.labels[self.test], self._answers(judge, self.test)
        accuracy = float(np.mean(labels == answers))
        commoner = np.full_like(labels, np.bincount(self.labels).argmax())
        return HeldOutTest(
            windows=len(labels),
            accuracy=accuracy,
            accuracy_interval=share_interval(accuracy, len(labels)),
            macro_f1=macro_f1(labels, answers),
            majority_macro_f1=macro_f1(labels, commoner),
            failed=int((answers == FAILED).sum()),
        )

    def _answers(self, judge: Judge, positions: Ints) -> Ints:
        given = map(label_of, judge.ask(self.windows(positions)))
        return np.array([FAILED if each is None else each for each in given], dtype=np.intp)


def choose_judge(
    folder: Path,
    paths: Sequence[Path],
    candidates: str | Sequence[str],
    seed: int | None,
    terms: Terms,
    progress: Progress,
) -> JudgeChoice:
    if not paths or not candidates:
        raise InputError(
            "Give the files that people labelled, and the models to try with --candidates A,B. "
            "--export FILE writes windows to label."
        )
    settings = load_settings(settings_path(folder)).overridden({"seed": seed})
    with (
        StudyStore(folder) as study,
        study.long_run(),
        Crew(study, settings, terms, progress) as crew,
    ):
        independence = Independence(study, panel_in_use(study, settings))
        judges = {str(spec): Judge(crew, spec, independence) for spec in parse_panel(candidates)}
        labelled = read_labels(study, paths)
        benchmark = _Benchmark(labelled, settings.seed)
        crew.agree(_estimate(benchmark, list(judges.values())))
        progress.step("Trying the candidates")
        tried = sorted(map(benchmark.cross_validate, judges.values()), key=lambda c: -c.macro_f1)
        progress.step("Testing the best on held-out windows")
        test = benchmark.examine(judges[tried[0].model])
        coders = tuple(sorted({coder for each in labelled for coder in each.labels}))
        table = np.array([[each.labels.get(c, np.nan) for c in coders] for each in labelled], float)
        choice = JudgeChoice(
            judge=tried[0].model,
            candidates=tried,
            test=test,
            coders=coders,
            coders_alpha=krippendorff_alpha(table, "nominal"),
            windows=len(benchmark.labels),
            good=int(benchmark.labels.sum()),
            disputed=len(labelled) - len(benchmark.labels),
            seed=settings.seed,
            summary=_summary(tried, test),
        )
        study.results.save(JUDGE_CHOICE, choice.judge, choice)
        return choice


def _estimate(benchmark: _Benchmark, judges: Sequence[Judge]) -> Estimate:
    """Only the winner sits the test, so until it is known this is the most that can be asked."""
    tests = [each.estimate(benchmark.windows(benchmark.test)) for each in judges]
    validation = [each.estimate(benchmark.windows(benchmark.validation)) for each in judges]
    if any(each.requests for each in validation):
        return sum((*validation, *tests), Estimate())
    winner = max(judges, key=lambda judge: benchmark.cross_validate(judge).macro_f1)
    return tests[judges.index(winner)]


def _summary(tried: Sequence[Candidate], test: HeldOutTest) -> list[str]:
    best = tried[0]
    lines = [
        f"{best.model} has the highest mean macro F1 over {FOLDS} folds: {figure(best.macro_f1)}.",
        f"On {counted(test.windows, 'held-out window')} its macro F1 is {figure(test.macro_f1)} "
        f"and its accuracy {figure(test.accuracy)} (95% interval {span(test.accuracy_interval)}).",
    ]
    if test.macro_f1 <= max(test.majority_macro_f1, 0.5):
        lines.append("That is no better than guessing, so do not use it as a judge.")
    if failed := test.failed + sum(each.failed for each in tried):
        lines.append(f"Counted as wrong: {counted(failed, 'failure')}. The same command retries.")
    return lines
