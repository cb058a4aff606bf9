"""Running every cell of a plan, unattended and within one budget."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from filelock import Timeout

from cdqi.agents.progress import Progress
from cdqi.errors import CdqiError, InputError, Paused
from cdqi.models.meter import Meter
from cdqi.models.spec import parse_panel
from cdqi.store.study import StudyStore
from cdqi.terms import DryRun, Terms
from cdqi.wording import counted, dollars, duration
from cdqi.workflows.batch_plan import Cell, Plan, cells_of
from cdqi.workflows.batch_status import BatchResult, CellStatus, batch_lock, save_status
from cdqi.workflows.batch_steps import CorpusSteps
from cdqi.workflows.comparing import compare
from cdqi.workflows.crew import NO_CONSENT, is_remote
from cdqi.workflows.estimate import Estimate

_LIKE_A_DRAFT = "bottom-up-corrected"  # stands in, in a forecast, for a codebook not yet written


def run_batch(plan: Plan, folder: Path, terms: Terms, progress: Progress) -> BatchResult:
    result = BatchResult(folder, list(map(CellStatus, cells_of(plan))))
    Meter(terms.budget)  # refuses a budget that is no amount
    paid = _leaves_the_machine(plan, [each.cell for each in result.cells])
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with batch_lock(folder):
            _Batch(plan, result, terms, progress).run(paid)
    except Timeout as error:
        raise CdqiError(f"A batch is running in {folder}. See how far with --status.") from error
    return result


class _Batch:
    def __init__(self, plan: Plan, result: BatchResult, terms: Terms, progress: Progress) -> None:
        self._result, self._terms, self._progress = result, terms, progress
        self._corpora = {n: CorpusSteps(plan, n, result.folder / n, progress) for n in plan.corpora}

    def run(self, paid: bool) -> None:
        for name, corpus in self._corpora.items():
            with self._settling(self._cells(name)):
                corpus.prepare(self._terms)
        # Asked once: now if the forecast shows a need, or else by the first step that has one.
        self._terms = replace(self._terms, confirm=cache(self._terms.confirm))
        self._announce(self._forecast(), paid)
        ready = [each for each in self._result.cells if each.state == "waiting"]
        for number, status in enumerate(ready, 1):
            cell = status.cell
            self._progress.say(f"Cell {number} of {len(ready)}: {cell.start} on {cell.corpus}.")
            with self._settling([status]):
                self._run_cell(status)
        for name in self._corpora:
            self._compare(name)
        self._save()

    def _run_cell(self, status: CellStatus) -> None:
        corpus = self._corpora[status.cell.corpus]
        codebook = corpus.induce(status, self._begin(status, "induce"))
        corpus.score(status, codebook, self._begin(status, "score"))
        corpus.validate(status, self._begin(status, "validate"))
        status.state, status.step = "failed" if status.failed else "done", None
        if status.failed:
            failed = counted(status.failed, "judgment")
            status.message = (
                f"{failed} failed; the figures are from the rest. Run it again to retry."
            )

    def _begin(self, status: CellStatus, step: str) -> Terms:
        """The step's terms, with what is left of the budget."""
        status.state, status.step = "running", step
        self._save()
        terms = self._terms
        if terms.budget is None:
            return terms
        out = {name: cost for each in terms.meters for name, cost in each.committed.items()}
        used = sum(each.cost + each.unconfirmed for each in terms.meters) + sum(out.values())
        return replace(terms, budget=max(terms.budget - used, 0))

    @contextmanager
    def _settling(self, cells: Sequence[CellStatus]) -> Iterator[None]:
        """Whatever goes wrong ends these cells only."""
        try:
            yield
        except Exception as error:
            expected = isinstance(error, CdqiError | OSError)
            message = str(error) if expected else f"{type(error).__name__}: {error}"
            for status in cells:
                status.state = "paused" if isinstance(error, Paused) else "failed"
                status.message = message
            self._progress.say(f"{cells[0].state.capitalize()}: {message}")

    def _forecast(self) -> Estimate:
        self._progress.step("Working out what the plan will take")
        terms, total = replace(self._terms, dry_run=True), Estimate()
        for name, corpus in self._corpora.items():
            quiet = replace(corpus, progress=Progress())
            ready = [each for each in self._cells(name) if each.state == "waiting"]
            for status in ready:
                with self._settling([status]):
                    total += _rehearse_cell(quiet, CellStatus(status.cell), terms)
            with suppress(InputError):  # each cell's validation will report it
                total += _rehearsed(partial(quiet.proxy, terms)) if ready else Estimate()
        return total

    def _announce(self, estimate: Estimate, paid: bool) -> None:
        forecast, terms, cells = estimate.forecast, self._terms, self._result.cells
        if all(each.state == "failed" for each in cells):
            raise InputError(f"No cell can run. {cells[0].message}")
        self._progress.say(
            f"{counted(len(cells), 'cell')}: up to {counted(forecast.requests, 'request')}, in "
            f"roughly {duration(forecast.seconds)}. Cost: {dollars(forecast.dollars)}."
        )
        if terms.dry_run:
            raise DryRun(forecast)
        if paid and forecast.requests and terms.budget is None and not terms.confirm():
            raise InputError(NO_CONSENT)

    def _compare(self, name: str) -> None:
        scores = [each.scores for each in self._cells(name) if each.scores]
        if len(names := list(dict.fromkeys(scores))) < 2:
            return
        try:
            with StudyStore(self._corpora[name].folder) as study:
                compare(study, names)
        except CdqiError as error:
            self._result.comparisons[name] = str(error)
        else:
            self._result.comparisons[name] = f"Compared {', '.join(names)}."

    def _cells(self, corpus: str) -> list[CellStatus]:
        return [each for each in self._result.cells if each.cell.corpus == corpus]

    def _save(self) -> None:
        meters = self._terms.meters
        self._result.cost = None if any(m.unpriced for m in meters) else sum(m.cost for m in meters)
        save_status(self._result)


def _rehearse_cell(corpus: CorpusSteps, status: CellStatus, terms: Terms) -> Estimate:
    try:
        codebook, total = corpus.induce(status, terms), Estimate()
    except DryRun as stopped:
        codebook = _LIKE_A_DRAFT if status.cell.kind == "draft" else status.cell.start
        total = Estimate.of(stopped.forecast)
    return total + _rehearsed(partial(corpus.score, status, codebook, terms))


def _rehearsed(job: Callable[[], object]) -> Estimate:
    try:
        job()
    except DryRun as stopped:
        return Estimate.of(stopped.forecast)
    return Estimate()


def _leaves_the_machine(plan: Plan, cells: Sequence[Cell]) -> bool:
    names = {cell.panel for cell in cells} | {plan.settings.writer, plan.validation.judge}
    specs = [spec for name in filter(None, names) for spec in parse_panel(name)]
    return any(map(is_remote, specs))
