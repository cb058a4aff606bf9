"""Asking models through the store: nothing is asked twice, and every reply is saved at once."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import asdict
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from cdqi.agents.progress import Progress
from cdqi.digests import digest
from cdqi.errors import Paused
from cdqi.models.batches.desk import Desk
from cdqi.models.hosted.model import is_batched
from cdqi.models.interface import Model, Reply, Request
from cdqi.models.meter import Meter
from cdqi.models.pace import seconds_for
from cdqi.store.judgments import Judgments

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage
    from langchain_core.tools import BaseTool


# A writer's requests each wait for the one before, so in batches they would take a day apiece.
_STEP_BY_STEP = ("draft", "critique")


class Answered(NamedTuple):
    key: str
    reply: Reply


def request_key(model: Model, request: Request) -> str:
    prompt = [request.system, request.prefix + request.suffix, request.opening, request.options]
    return digest([model.identity, prompt, request.schema, request.repeat])


def _keys(jobs: Mapping[Model, Sequence[Request]]) -> dict[Model, list[str]]:
    return {model: [request_key(model, r) for r in requests] for model, requests in jobs.items()}


class Asker:
    def __init__(self, store: Judgments, meter: Meter, progress: Progress, desk: Desk) -> None:
        self._store, self._meter, self._progress, self._desk = store, meter, progress, desk
        # A request that failed is not sent again in this run; the next run asks again.
        self._failed: dict[str, Reply] = {}
        self._last_in_process: Model | None = None

    def ask_one(self, model: Model, requests: Sequence[Request], purpose: str) -> list[Reply]:
        return [each.reply for each in self.ask({model: requests}, purpose)[model]]

    def ask(
        self, jobs: Mapping[Model, Sequence[Request]], purpose: str
    ) -> dict[Model, list[Answered]]:
        """Raises `AwaitingBatch`, once all has been sent, if some answers must wait for a batch."""
        keys = _keys(jobs)
        replies, unasked = self._look_up(jobs, keys)
        direct = {}
        for model, todo in unasked.items():
            if todo and is_batched(model) and purpose not in _STEP_BY_STEP:
                self._desk.submit(model, todo, purpose)
            elif todo:
                direct[model] = todo
        self._send(direct, purpose, replies)
        if any(key not in replies for each in keys.values() for key in each):
            raise self._desk.pause()
        return {model: [Answered(key, replies[key]) for key in keys[model]] for model in jobs}

    def unanswered(self, jobs: Mapping[Model, Sequence[Request]]) -> dict[Model, list[Request]]:
        """What would have to be sent: a request that is in a batch has been."""
        _, unasked = self._look_up(jobs, _keys(jobs))
        return {model: list(todo.values()) for model, todo in unasked.items()}

    def converse(
        self, model: Model, messages: Sequence[BaseMessage], tools: Sequence[BaseTool]
    ) -> Reply | None:
        said = [(each.type, each.content, getattr(each, "tool_calls", None)) for each in messages]
        key = digest([model.identity, said, [(t.name, t.description, t.args) for t in tools]])
        if known := self._known([key]):
            return known[key]
        if reply := model.converse(messages, tools):
            self._save(key, model, "research", reply)
        return reply

    def _look_up(
        self, jobs: Mapping[Model, Sequence[Request]], keys: Mapping[Model, Sequence[str]]
    ) -> tuple[dict[str, Reply], dict[Model, dict[str, Request]]]:
        """The replies so far, with any that batches have brought, and what is yet to be sent."""
        replies = self._known([key for each in keys.values() for key in each])
        unasked = {}
        for model, requests in jobs.items():
            todo = {k: r for k, r in zip(keys[model], requests, strict=True) if k not in replies}
            arrived, waiting = self._desk.settle(model, todo)
            if arrived:
                replies |= arrived
                self._failed |= {key: reply for key, reply in arrived.items() if reply.failure}
                self._show_spend()
            unasked[model] = {
                k: r for k, r in todo.items() if k not in arrived and k not in waiting
            }
        return replies, unasked

    def _known(self, keys: Sequence[str]) -> dict[str, Reply]:
        stored = self._store.answered(keys)
        replies = {key: Reply(answer, None, reported) for key, (answer, reported) in stored.items()}
        return {key: self._failed[key] for key in keys if key in self._failed} | replies

    def _save(self, key: str, model: Model, purpose: str, reply: Reply) -> None:
        self._store.save(key, str(model.spec), purpose, asdict(reply))
        if reply.failure:
            self._failed[key] = reply
        self._show_spend()

    def _show_spend(self) -> None:
        self._progress.spend(self._meter.cost, bool(self._meter.unpriced))

    def _send(
        self,
        waiting: Mapping[Model, Mapping[str, Request]],
        purpose: str,
        replies: dict[str, Reply],
    ) -> None:
        """Hosted models work side by side, while in-process ones take turns on this thread."""
        stop = Event()
        weights = {
            model: seconds_for(model, list(todo.values())) for model, todo in waiting.items()
        }
        if waiting:
            self._progress.expect(sum(map(sum, weights.values())), sum(map(len, waiting.values())))

        def run(model: Model) -> None:
            keys = list(waiting[model])

            def deliver(position: int, reply: Reply) -> None:
                self._save(keys[position], model, purpose, reply)
                replies[keys[position]] = reply
                self._progress.advance(weights[model][position])

            try:
                model.ask(list(waiting[model].values()), deliver, stop)
            except BaseException as error:
                if not isinstance(error, Paused):  # one provider's quota is no reason for the rest
                    stop.set()
                raise

        in_process = [model for model in waiting if model.spec.provider == "local"]
        in_process.sort(key=lambda model: model is not self._last_in_process)  # saves one load
        with ThreadPoolExecutor(max(len(waiting), 1)) as pool:
            try:
                hosted = [pool.submit(run, model) for model in waiting if model not in in_process]
                for model in in_process:
                    self._last_in_process = model
                    run(model)
                wait(hosted)
            finally:
                stop.set()
        for future in hosted:
            future.result()
