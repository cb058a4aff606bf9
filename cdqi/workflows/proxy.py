"""The proxy: the share of each discussion's windows that an independent judge calls good."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from cdqi.agents.progress import Progress
from cdqi.agents.proxy_judge import chance_of_good, label_of
from cdqi.errors import InputError
from cdqi.models.interface import Reply
from cdqi.models.spec import parse_model
from cdqi.store.settings import load_settings
from cdqi.store.study import StudyStore, settings_path
from cdqi.terms import Terms
from cdqi.tools.proportions import most_draws, next_size, share_interval
from cdqi.tools.split import draw_order
from cdqi.transcripts.values import Transcript
from cdqi.transcripts.windows import TURNS, Window, window_at, window_count
from cdqi.wording import counted
from cdqi.workflows.crew import Crew
from cdqi.workflows.estimate import Estimate
from cdqi.workflows.independence import Independence
from cdqi.workflows.judging import Judge, panel_in_use
from cdqi.workflows.proxy_result import PROXY, DiscussionProxy, Proxy
from cdqi.workflows.submitting import submitting_all

_WINDOWS_AT_ONCE = 3_000


@dataclass
class _Tally:
    """One discussion's windows in the order drawn, and the replies so far."""

    transcript: Transcript
    order: list[int]
    replies: list[Reply] = field(default_factory=list)

    @property
    def labels(self) -> list[int]:
        return [label for label in map(label_of, self.replies) if label is not None]

    @property
    def mean(self) -> float | None:
        return fmean(labels) if (labels := self.labels) else None

    def windows(self, stop: int) -> list[Window]:
        """Those not yet asked about, up to a sample of this size."""
        return [window_at(self.transcript, at) for at in self.order[len(self.replies) : stop]]

    def result(self) -> DiscussionProxy:
        labels, mean, count = self.labels, self.mean, len(self.order)
        chances = [each for each in map(chance_of_good, self.replies) if each is not None]
        return DiscussionProxy(
            windows=count,
            rated=len(labels),
            good=sum(labels),
            failed=len(self.replies) - len(labels),
            interval=None if mean is None else share_interval(mean, len(labels), count),
            probability=fmean(chances) if chances else None,
        )


class ProxyRun:
    def __init__(
        self,
        crew: Crew,
        judge: str,
        panel: Sequence[str],
        ids: Sequence[str],
        precision: float | None,
    ) -> None:
        if precision is not None and not 0 < precision < 0.5:
            raise InputError(
                f"--proxy-precision cannot be {precision:g}. The proxy runs from 0 to 1, so give "
                "a number between 0 and 0.5, such as 0.1."
            )
        self._crew, self._ids, self._precision = crew, ids, precision
        self._judge = Judge(crew, parse_model(judge), Independence(crew.study, panel))

    def estimate(self) -> Estimate:
        """With a precision, the most that it can take."""
        total, windows = Estimate(), 0
        for batch in self._batches():
            asked = [w for each in batch for w in each.windows(self._most(each))]
            total, windows = total + self._judge.estimate(asked), windows + len(asked)
        if not windows:
            raise InputError(
                f"The proxy rates windows of {TURNS} turns, and no transcript here has that many. "
                "Add whole discussions, or validate against people with --human FILE."
            )
        self._crew.progress.say(
            f"The proxy: {'at most ' * bool(self._precision)}{counted(windows, 'window')} of "
            f"{counted(len(self._ids), 'transcript')}, judged by {self._judge.name}."
        )
        return total

    def run(self) -> Proxy:
        """Rate the windows, and store the result with this judge's earlier discussions."""
        results, judge = self._crew.study.results, self._judge
        means: dict[str, float | None] = {}
        discussions: dict[str, DiscussionProxy] = {}
        self._crew.progress.step("Judging windows for the proxy")
        with submitting_all() as step:
            for batch in self._batches():
                with step():
                    self._rate(batch)
                means |= {each.transcript.id: each.mean for each in batch}
                discussions |= {each.transcript.id: each.result() for each in batch}
        earlier = results.load(PROXY, Proxy, judge.name)
        if earlier and (earlier.instrument, earlier.precision) == (
            judge.instrument,
            self._precision,
        ):
            means, discussions = earlier.means | means, earlier.discussions | discussions
        proxy = Proxy(
            judge.name,
            means,
            discussions,
            tuple(sorted(judge.reported)),
            self._precision,
            judge.instrument,
            dict(judge.failures),
            tuple(means),
        )
        results.save(PROXY, judge.name, proxy)
        return proxy

    def _rate(self, batch: Sequence[_Tally]) -> None:
        while any(wanted := [each.windows(self._next(each)) for each in batch]):
            replies = iter(self._judge.ask([window for each in wanted for window in each]))
            for tally, windows in zip(batch, wanted, strict=True):
                tally.replies += [next(replies) for _ in windows]

    def _most(self, tally: _Tally) -> int:
        count = len(tally.order)
        return most_draws(self._precision, count) if self._precision else count

    def _next(self, tally: _Tally) -> int:
        if not self._precision:
            return len(tally.order)
        return next_size(self._precision, len(tally.order), len(tally.replies), tally.mean)

    def _batches(self) -> Iterator[list[_Tally]]:
        batch: list[_Tally] = []
        seed, room = self._crew.settings.seed, _WINDOWS_AT_ONCE
        for id_ in self._ids:
            transcript = self._crew.study.corpus.get(id_)
            draws = {at: draw_order(seed, f"{id_}@{at}") for at in range(window_count(transcript))}
            batch.append(_Tally(transcript, sorted(draws, key=draws.__getitem__)))
            if (room := room - len(draws) - 1) <= 0:
                yield batch
                batch, room = [], _WINDOWS_AT_ONCE
        yield batch


def proxy(
    folder: Path,
    judge: str,
    selection: str | None,
    precision: float | None,
    seed: int | None,
    terms: Terms,
    progress: Progress,
) -> Proxy:
    settings = load_settings(settings_path(folder)).overridden({"seed": seed})
    with (
        StudyStore(folder) as study,
        study.long_run(),
        Crew(study, settings, terms, progress) as crew,
    ):
        ids = study.corpus.selected(selection)
        run = ProxyRun(crew, judge, panel_in_use(study, settings), ids, precision)
        crew.agree(run.estimate())
        return run.run()
