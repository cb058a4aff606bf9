"""Gemini's Batch API, with the requests inline."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from cdqi.models.batches.service import Ended, Item, Outcome, Service, fault_of_error, not_run
from cdqi.models.hosted.connection import Connection
from cdqi.models.hosted.dialects import google_client
from cdqi.models.hosted.faults import Fault, Kind
from cdqi.models.hosted.replies import fault_of_block, fault_of_ending
from cdqi.models.interface import Usage

_ENDED = {"SUCCEEDED", "PARTIALLY_SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED"}
_STATUSES = {3: 400, 5: 404, 7: 403, 8: 429, 9: 400, 16: 401}  # by gRPC code


class GoogleService(Service):
    most_requests = 50_000
    most_bytes = 19_000_000  # 20 MB are allowed

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        access = connection.access
        self._client = google_client(
            access["base_url"], access["api_key"], connection.http, access["timeout"]
        )

    def submit(self, name: str, items: Sequence[Item]) -> str:
        requests: Any = [self._request(item) for item in items]
        job = self._client.batches.create(
            model=self.model, src=requests, config={"display_name": name}
        )
        return str(job.name)

    def find(self, name: str, size: int, since: float, others: Collection[str]) -> str | None:
        jobs = self._client.batches.list(config={"page_size": 100})
        return next((job.name for job in jobs if job.display_name == name), None)

    def results(self, provider_id: str) -> Ended | None:
        job = self._client.batches.get(name=provider_id)
        state = job.state.name.removeprefix("JOB_STATE_") if job.state else ""
        if state not in _ENDED:
            return None
        replies = (job.dest and job.dest.inlined_responses) or []
        # Their order is documented as that of the requests, and reported not to be.
        outcomes = {(each.metadata or {}).get("key", ""): _outcome(each) for each in replies}
        if "" in outcomes:
            raise Fault(Kind.GARBLED, "its replies do not say which request each one answers")
        return Ended(outcomes, not_run(state.lower()))

    def _request(self, item: Item) -> dict[str, Any]:
        request = item.request
        config: dict[str, Any] = self.connection.dialect.options(item.prompt) | self.sampling
        # Batches are reported to garble answers to a JSON schema, and to keep to the older kind.
        config["response_schema"] = _openapi_schema(config.pop("response_json_schema"))
        if request.system.strip():
            config["system_instruction"] = request.system
        contents = [{"role": "user", "parts": [{"text": request.prefix + request.suffix}]}]
        return {"contents": contents, "config": config, "metadata": {"key": item.id}}


def _openapi_schema(schema: Mapping[str, Any]) -> dict[str, Any]:
    """It has no integer enums, so those become ranges. Replies are held to the whole schema."""
    node = {name: value for name, value in schema.items() if name != "additionalProperties"}
    if not all(isinstance(value, str) for value in node.get("enum", ())):
        values = node.pop("enum")
        numbers = [value for value in values if isinstance(value, int | float)]
        node |= {"minimum": min(numbers), "maximum": max(numbers)} if numbers else {}
    if isinstance(node.get("type"), list):
        kinds = [kind for kind in node["type"] if kind != "null"]
        node |= {"type": kinds[0], "nullable": len(kinds) < len(node["type"])}
    for name in node.keys() & {"properties", "$defs"}:
        node[name] = {key: _openapi_schema(each) for key, each in node[name].items()}
    if "anyOf" in node:
        node["anyOf"] = list(map(_openapi_schema, node["anyOf"]))
    if "items" in node:
        node["items"] = _openapi_schema(node["items"])
    return node


def _outcome(reply: Any) -> Outcome:
    if reply.error:
        status = _STATUSES.get(reply.error.code, 500)
        return Outcome(fault=fault_of_error(status, reply.error.message))
    if not (response := reply.response):
        return Outcome(fault=not_run("empty"))
    usage = Usage()
    if used := response.usage_metadata:
        written = (used.candidates_token_count or 0) + (used.thoughts_token_count or 0)
        usage = Usage(used.prompt_token_count or 0, written, used.cached_content_token_count or 0)
    if not response.candidates:
        reason = response.prompt_feedback and response.prompt_feedback.block_reason
        return Outcome("", fault_of_block(reason), usage, response.model_version)
    candidate = response.candidates[0]
    parts = (candidate.content and candidate.content.parts) or []
    text = "".join(part.text for part in parts if part.text and not part.thought)
    ending = candidate.finish_reason and candidate.finish_reason.name
    return Outcome(text, fault_of_ending(ending), usage, response.model_version)
