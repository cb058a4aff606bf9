"""OpenAI's Batch API."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from openai import DefaultHttpxClient, OpenAI

from cdqi.models.batches.service import (
    CLOCK_SLACK,
    Ended,
    Item,
    Outcome,
    Service,
    fault_of_error,
    not_run,
)
from cdqi.models.hosted.connection import Connection
from cdqi.models.hosted.replies import fault_of_ending
from cdqi.models.interface import Usage

_PATH: Any = "/v1/chat/completions"
_FILE_SECONDS = 7 * 86_400  # the uploaded transcripts need not outlast the batch by long


class OpenAIService(Service):
    most_requests = 50_000
    most_bytes = 100_000_000  # 200 MB are allowed, but a batch is held in memory

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        pool = DefaultHttpxClient(**connection.http)
        self._client = OpenAI(**connection.access, max_retries=0, http_client=pool)

    def submit(self, name: str, items: Sequence[Item]) -> str:
        lines = "".join(json.dumps(self._line(item)) + "\n" for item in items)
        file = self._client.files.create(
            file=(f"{name}.jsonl", lines.encode()),
            purpose="batch",
            expires_after={"anchor": "created_at", "seconds": _FILE_SECONDS},
        )
        return self._client.batches.create(
            input_file_id=file.id, endpoint=_PATH, completion_window="24h", metadata={"name": name}
        ).id

    def find(self, name: str, size: int, since: float, others: Collection[str]) -> str | None:
        for batch in self._client.batches.list(limit=100):  # newest first
            if (batch.metadata or {}).get("name") == name:
                return batch.id
            if batch.created_at < since - CLOCK_SLACK:
                break
        return None

    def results(self, provider_id: str) -> Ended | None:
        batch = self._client.batches.retrieve(provider_id)
        if batch.status not in ("completed", "expired", "cancelled", "failed"):
            return None
        lines = [
            json.loads(line)
            for file_id in filter(None, (batch.error_file_id, batch.output_file_id))
            for line in self._client.files.content(file_id).content.splitlines()
            if line.strip()
        ]
        rest = not_run(batch.status)
        if batch.errors and batch.errors.data:
            error = batch.errors.data[0]
            queue_is_full = error.code in ("token_limit_exceeded", "request_limit_exceeded")
            rest = fault_of_error(429 if queue_is_full else 400, error.model_dump())
        return Ended({line["custom_id"]: _outcome(line) for line in lines}, rest)

    def _line(self, item: Item) -> dict[str, Any]:
        request = item.request
        system = [{"role": "system", "content": request.system}] if request.system.strip() else []
        body = {
            "model": self.model,
            "messages": [*system, {"role": "user", "content": request.prefix + request.suffix}],
            **self.connection.dialect.options(item.prompt)["extra_body"],
            **self.sampling,
        }
        return {"custom_id": item.id, "method": "POST", "url": _PATH, "body": body}


def _outcome(line: dict[str, Any]) -> Outcome:
    if not (response := line.get("response")):
        return Outcome(fault=not_run((line.get("error") or {}).get("code")))
    body = response.get("body") or {}
    if response["status_code"] != 200 or not body.get("choices"):
        return Outcome(fault=fault_of_error(response["status_code"], body.get("error")))
    choice, used = body["choices"][0], body["usage"]
    cached = (used.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    return Outcome(
        choice["message"].get("content") or "",
        fault_of_ending(choice.get("finish_reason"), choice["message"].get("refusal")),
        Usage(used["prompt_tokens"], used["completion_tokens"], cached),
        body.get("model"),
    )
