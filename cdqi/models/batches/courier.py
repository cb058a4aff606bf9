"""One model's batches on their way to the provider and back into the study."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from time import time
from uuid import uuid4

from cdqi.digests import digest
from cdqi.errors import CdqiError, InputError
from cdqi.models.batches.service import Ended, Item, Outcome, Service, Undecided, item_id
from cdqi.models.hosted.dialects import Prompt
from cdqi.models.hosted.endpoints import endpoint
from cdqi.models.hosted.exchange import THINKING_TOKENS, Route, next_prompt
from cdqi.models.hosted.faults import Fault, Kind
from cdqi.models.hosted.model import HostedModel
from cdqi.models.interface import Reply, Request, Usage
from cdqi.models.meter import Meter
from cdqi.models.prices import BATCH_SHARE
from cdqi.store.batches import Batch, Batches
from cdqi.store.study import StudyStore
from cdqi.wording import counted

LISTING_SECONDS = 120.0  # that a provider may take to list a batch which it has received
_KEPT_SECONDS = 29 * 86_400
_WRAPPING_BYTES = 1000
_PASSING = (Kind.SERVER, Kind.TIMEOUT, Kind.RATE_LIMIT, Kind.QUOTA, Kind.GARBLED)
_UNREAD = "its reply came back in a batch, and has not been read yet"

Parcel = dict[str, tuple[Request, Prompt, float]]  # by key, each with its worst case in dollars


class Courier:
    def __init__(
        self, model: HostedModel, study: StudyStore, meter: Meter, say: Callable[[str], None]
    ) -> None:
        self.model, self.id = model, digest(model.identity)
        self._study, self._meter, self._say = study, meter, say
        self._batches = Batches(study.database)
        self._most_requests: int | None = None  # what the account's queue is known to hold
        self.turned_away = False

    def collect(self) -> None:
        """Look once at each batch, and bring the replies of those that have ended."""
        batches = self._batches.uncollected(self.id)
        others = {each.provider_id for each in batches if each.provider_id}
        for batch in batches:
            try:
                ended = self._look_at(batch, others)
            except Fault as fault:
                self._cannot_look(batch, fault)
                continue
            if ended and ended.rest.kind is Kind.RATE_LIMIT and not ended.outcomes:
                # With nothing ahead of it, it overfilled the queue by itself.
                size = max(batch.size // 2, 1) if batch is batches[0] else batch.size
                self._most_requests = self._most_requests or size
                self._withdraw(batch)
            elif ended:
                self._keep(batch, ended)

    def submit(
        self,
        requests: Mapping[str, Request],
        faults: Mapping[str, Sequence[str]],
        purpose: str,
        spent_before: float,
    ) -> float:
        """Send what the budget allows. Returns what the first request held back could cost."""
        self.model.require_room(list(requests.values()))
        room, short, affordable = self._meter.room(), 0.0, Parcel()
        for key, request in requests.items():
            so_far = Counter(Kind[name] for name in faults.get(key, ()))
            thinking = THINKING_TOKENS * 2 ** so_far[Kind.TRUNCATED]
            prompt = next_prompt(self._route.prompt(request), so_far, thinking)
            worst = self._meter.priced(str(self.model.spec), self._route.worst_case(prompt))
            if (room := room - worst * BATCH_SHARE) < 0 < worst:
                short = worst * BATCH_SHARE
                break
            affordable[key] = request, prompt, worst * BATCH_SHARE
        parcels = list(self._packed(affordable))
        while parcels and not self.turned_away:
            parcel = parcels.pop(0)
            worst = sum(each for _, _, each in parcel.values())
            name = f"cdqi-{uuid4().hex}"
            batch = Batch(name, self.id, purpose, len(parcel), worst, spent_before, time())
            self._batches.intend(batch, {key: faults.get(key, ()) for key in parcel})
            self._meter.commit(name, worst)
            parcels[:0] = self._send(batch, parcel)
        return short

    @cached_property
    def _route(self) -> Route:
        return self.model.route(conversation=False)

    @cached_property
    def _service(self) -> Service:
        connection = self._route.connection
        match self.model.spec.provider:
            case "anthropic":
                from cdqi.models.batches.anthropic_service import AnthropicService

                return AnthropicService(connection)
            case "google":
                from cdqi.models.batches.google_service import GoogleService

                return GoogleService(connection)
        from cdqi.models.batches.openai_service import OpenAIService

        return OpenAIService(connection)

    def _packed(self, requests: Parcel) -> Iterator[Parcel]:
        parcel, size = Parcel(), 0
        most = self._most_requests or self._service.most_requests
        for key, entry in requests.items():
            request = entry[0]
            parts = [request.system, request.prefix, request.suffix, request.schema]
            added = len(json.dumps(parts, default=dict)) + _WRAPPING_BYTES
            if parcel and (len(parcel) == most or size + added > self._service.most_bytes):
                yield parcel
                parcel, size = {}, 0
            parcel[key], size = entry, size + added
        if parcel:
            yield parcel

    def _send(self, batch: Batch, parcel: Parcel) -> list[Parcel]:
        """Returns its halves, if the provider found it too large."""
        service, connection = self._service, self._route.connection
        items = [
            Item(item_id(batch.name, at), *each[:2]) for at, each in enumerate(parcel.values())
        ]
        try:
            connection.rehearse(items[0].prompt)
            provider_id = connection.call(lambda: service.submit(batch.name, items))
        except Fault as fault:
            cause = connection.cause(fault)
            if fault.kind in (Kind.SERVER, Kind.TIMEOUT, Kind.GARBLED):
                # It may have arrived, so the record stays, and the next run looks for it.
                self._say(f"{self.model.spec} did not confirm a batch ({cause}).")
                return []
            self._withdraw(batch)
            alone_too_many = fault.kind is Kind.RATE_LIMIT and not self._batches.uncollected(
                self.id
            )
            if (fault.status == 413 or alone_too_many) and batch.size > 1:
                entries, half = list(parcel.items()), batch.size // 2
                return [dict(entries[:half]), dict(entries[half:])]
            if fault.kind not in _PASSING:
                raise self._refusal(fault) from None
            self._say(f"{self.model.spec} takes no more batches for now ({cause}).")
            self.turned_away = True
        else:
            self._batches.confirm(batch, provider_id)
        return []

    def _look_at(self, batch: Batch, others: set[str]) -> Ended | None:
        service, call = self._service, self._route.connection.call

        def find() -> str | None:
            """Empty while it cannot be told whether the provider has it."""
            try:
                return service.find(batch.name, batch.size, batch.submitted_at, others)
            except Undecided:
                return ""

        provider_id = batch.provider_id or call(find)
        if provider_id is None and abs(time() - batch.submitted_at) >= LISTING_SECONDS:
            self._withdraw(batch)  # it never arrived
        if not provider_id:
            return None
        if not batch.provider_id:
            self._batches.confirm(batch, provider_id)
            others.add(provider_id)
        return call(lambda: service.results(provider_id))

    def _cannot_look(self, batch: Batch, fault: Fault) -> None:
        what = f"A batch of {counted(batch.size, 'request')} to {self.model.spec}"
        cause = self._route.connection.cause(fault)
        no_service = not batch.provider_id and fault.kind in (Kind.URL, Kind.GARBLED)
        if fault.status != 404 and not no_service:
            if fault.kind not in _PASSING:
                raise self._refusal(fault) from None
            self._say(f"{what} could not be collected this time ({cause}).")
        elif self.model.half_price and time() - batch.submitted_at < _KEPT_SECONDS:
            raise CdqiError(
                f"{what} is unknown to the provider ({cause}). Use the key "
                "that submitted it, or run once without --half-price to give it up and ask again."
            ) from None
        else:
            self._say(f"{what} is no longer with the provider, so it will be asked again.")
            self._withdraw(batch)

    def _keep(self, batch: Batch, ended: Ended) -> None:
        """Store every outcome unread, since only the job that asked can check a reply."""
        name, connection = str(self.model.spec), self._route.connection
        outcomes, bills = {}, []
        with self._study.database.transaction():
            for at, key in enumerate(self._batches.keys(batch)):
                each = ended.outcomes.get(item_id(batch.name, at)) or Outcome(fault=ended.rest)
                reported = each.reported_model and connection.hide(each.reported_model)
                fault = each.fault and [each.fault.kind.name, connection.cause(each.fault)]
                outcomes[key] = {
                    "text": connection.hide(each.text),
                    "fault": fault,
                    "model": reported,
                    "tokens": each.usage.input_tokens,
                    "purpose": batch.purpose,
                }
                if each.usage != Usage():
                    cost = self._route.cost_of(each.usage)
                    cost = cost and cost * BATCH_SHARE
                    bills.append((each.usage, cost))
                    paid = Reply(None, _UNREAD, reported, each.usage, cost)
                    self._study.judgments.save(key, name, batch.purpose, asdict(paid))
            self._batches.close(batch, outcomes)
        for usage, cost in bills:
            self._meter.record(name, usage, cost)
        self._meter.release(batch.name)

    def _withdraw(self, batch: Batch) -> None:
        self._batches.close(batch, {})
        self._meter.release(batch.name)

    def _refusal(self, fault: Fault) -> CdqiError:
        cause = self._route.connection.cause(fault)
        if fault.kind in (Kind.URL, Kind.REJECTED):
            return InputError(
                f"{endpoint(self.model.spec)} takes no batch for {self.model.spec} ({cause}). "
                "Run the command without --half-price."
            )
        return self.model.explain(fault.kind, cause)
