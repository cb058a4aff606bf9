"""Anthropic's Message Batches."""

from collections.abc import Collection, Sequence
from typing import Any

from anthropic import Anthropic, DefaultHttpxClient

from cdqi.models.batches.service import (
    CLOCK_SLACK,
    Ended,
    Item,
    Outcome,
    Service,
    Undecided,
    fault_of_error,
    item_id,
    not_run,
)
from cdqi.models.hosted.connection import Connection
from cdqi.models.hosted.replies import fault_of_ending
from cdqi.models.interface import Usage

_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
}


class AnthropicService(Service):
    most_requests = 100_000
    most_bytes = 100_000_000  # 256 MB are allowed, but a batch is held in memory

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        pool = DefaultHttpxClient(**connection.http)
        client = Anthropic(**connection.access, max_retries=0, http_client=pool)
        self._batches = client.messages.batches

    def submit(self, name: str, items: Sequence[Item]) -> str:
        requests: Any = [{"custom_id": item.id, "params": self._params(item)} for item in items]
        return self._batches.create(requests=requests).id

    def find(self, name: str, size: int, since: float, others: Collection[str]) -> str | None:
        """These batches have no label, so ours is known only by the ids in its results."""
        undecided = False
        for batch in self._batches.list(limit=100):  # newest first
            if batch.created_at.timestamp() < since - CLOCK_SLACK:
                break
            counts = batch.request_counts
            ended = counts.succeeded + counts.errored + counts.canceled + counts.expired
            if batch.id in others or counts.processing + ended != size or batch.archived_at:
                continue
            if (results := self.results(batch.id)) is None:
                undecided = True
            elif any(item_id(name, at) in results.outcomes for at in range(size)):
                return batch.id
        if undecided:
            raise Undecided
        return None

    def results(self, provider_id: str) -> Ended | None:
        batch = self._batches.retrieve(provider_id)
        if batch.processing_status != "ended":
            return None
        if batch.archived_at:
            return Ended({}, not_run("and its results are no longer kept"))
        lines = self._batches.results(provider_id)
        return Ended({line.custom_id: _outcome(line.result) for line in lines}, not_run("ended"))

    def _params(self, item: Item) -> dict[str, Any]:
        # No cache marks: a batch's requests run in any order, so they pay to write and seldom read.
        request = item.request
        return {
            "model": self.model,
            "messages": [{"role": "user", "content": request.prefix + request.suffix}],
            **({"system": request.system} if request.system.strip() else {}),
            **self.connection.dialect.options(item.prompt),
            **self.sampling,
        }


def _outcome(result: Any) -> Outcome:
    if result.type == "errored":
        error = result.error.error
        return Outcome(fault=fault_of_error(_STATUSES.get(error.type, 500), error.model_dump()))
    if result.type != "succeeded":
        return Outcome(fault=not_run(result.type))
    message, used = result.message, result.message.usage
    read, written = used.cache_read_input_tokens or 0, used.cache_creation_input_tokens or 0
    return Outcome(
        "".join(block.text for block in message.content if block.type == "text"),
        fault_of_ending(message.stop_reason),
        Usage(used.input_tokens + read + written, used.output_tokens, read, written),
        message.model,
    )
