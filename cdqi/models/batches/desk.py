"""A job's dealings with batches: what is out, what has come back, and what to send."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cached_property
from typing import NamedTuple

from cdqi.errors import AwaitingBatch, Paused
from cdqi.models.batches.courier import Courier
from cdqi.models.hosted.faults import Fault, Kind
from cdqi.models.hosted.model import HostedModel
from cdqi.models.hosted.replies import answer_of
from cdqi.models.hosted.retries import attempts_allowed
from cdqi.models.interface import Model, Reply, Request
from cdqi.models.meter import Meter
from cdqi.store.batches import Batches, Entry
from cdqi.store.study import StudyStore
from cdqi.wording import counted


class Standing(NamedTuple):
    """Of some requests, by key. Those in neither are still to be asked."""

    replies: dict[str, Reply]
    waiting: set[str]


class Desk:
    """Batches are collected with or without --half-price, or their requests would be paid twice."""

    def __init__(
        self, study: StudyStore, meter: Meter, say: Callable[[str], None], *, dry_run: bool = False
    ) -> None:
        self._study, self._meter, self._say, self._dry_run = study, meter, say, dry_run
        self._batches = Batches(study.database)
        self._couriers: dict[Model, Courier] = {}
        self._looked: set[Model] = set()
        self._held_back: tuple[str, float] | None = None

    def admit(self, model: HostedModel) -> None:
        """Count what earlier runs have sent to this model against the budget."""
        if not model.has_batch_api:
            return
        courier = self._couriers[model] = Courier(model, self._study, self._meter, self._say)
        batches = self._batches.uncollected(courier.id)
        for batch in batches:
            self._meter.commit(batch.name, batch.worst_case)
        if batches:
            spent, _ = self._study.judgments.spent()
            self._meter.carry(spent - min(batch.spent_before for batch in batches))

    def settle(self, model: Model, requests: Mapping[str, Request]) -> Standing:
        """Read and store whatever has come back for these requests."""
        standing = Standing({}, set())
        if model not in self._couriers or not requests:
            return standing
        if model not in self._looked and not self._dry_run:
            self._looked.add(model)
            self._couriers[model].collect()
        fatal = None
        with self._study.database.transaction():
            for key, entry in self._batches.entries(list(requests)).items():
                if entry.batch or (entry.outcome and self._dry_run):
                    standing.waiting.add(key)
                elif entry.outcome:
                    fatal = self._read(model, key, requests[key], entry, standing) or fatal
                elif entry.failure and self._meter.is_carried:
                    # Asked again at every collection, it would keep the job from ever ending.
                    standing.replies[key] = Reply(failure=entry.failure)
        if fatal:
            raise self._couriers[model].model.explain(fatal.kind, str(fatal))
        return standing

    def submit(self, model: Model, requests: Mapping[str, Request], purpose: str) -> None:
        entries = self._batches.entries(list(requests))
        faults = {key: each.faults for key, each in entries.items() if not each.failure}
        if short := self._couriers[model].submit(requests, faults, purpose, self._spent_before):
            self._held_back = str(model.spec), short

    def pause(self) -> Paused:
        """Why the job cannot go on, once some of its requests are without a reply."""
        couriers = self._couriers.values()
        out = [batch for each in couriers for batch in self._batches.uncollected(each.id)]
        if not out and self._held_back:
            return self._meter.out_of_money(*self._held_back)
        if not out:
            return AwaitingBatch("No batch was taken. Run the same command again later.")
        message = (
            f"Waiting for {counted(sum(batch.size for batch in out), 'request')} in the providers' "
            "batches, which can take a day. Run the same command again later to collect them."
        )
        if self._held_back:
            message += " The budget holds back more until it is known what these have cost."
        return AwaitingBatch(message)

    @cached_property
    def _spent_before(self) -> float:
        return self._study.judgments.spent()[0] - self._meter.used

    def _read(
        self, model: Model, key: str, request: Request, entry: Entry, standing: Standing
    ) -> Fault | None:
        """Returns a fault that only the user can mend."""
        assert entry.outcome
        outcome, fatal = entry.outcome, None
        try:
            if outcome["fault"]:
                raise Fault(Kind[outcome["fault"][0]], outcome["fault"][1])
            reply = Reply(answer_of(outcome["text"], request), None, outcome["model"], cost=0.0)
        except Fault as fault:
            cause = self._couriers[model].model.route(conversation=False).connection.cause(fault)
            reply = Reply(None, cause, outcome["model"], cost=0.0)
            faults, allowed = [*entry.faults, fault.kind.name], attempts_allowed(fault.kind)
            final = allowed is not None and faults.count(fault.kind.name) >= allowed
            self._batches.note_fault(key, faults, cause if final else None)
            if final:
                standing.replies[key] = reply
            fatal = fault if allowed is None else None
        else:
            self._batches.forget(key)
            self._couriers[model].model.tokens.observe(request, outcome["tokens"])
            standing.replies[key] = reply
        # Its usage was stored when the batch was collected, and this adds nothing to it.
        self._study.judgments.save(key, str(model.spec), outcome["purpose"], asdict(reply))
        return fatal
