"""The batch endpoints of the three providers, written from their SDKs and documentation."""

import json
import re
from datetime import UTC, datetime
from email import message_from_bytes
from uuid import uuid4

from tests.servers import anthropic_wire, chat_wire, google_wire
from tests.servers.batches import Job, page
from tests.servers.calls import Call, Rejection, require

ROUTES = []  # the method, the path, the provider, its wire, and what answers


def route(method, path, provider, wire):
    return lambda handle: ROUTES.append((method, path, provider, wire, handle)) or handle


def _moment(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def _lines(objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def _anthropic_batch(server, job):
    ended = job.state != "running"
    counts = dict.fromkeys(["processing", "succeeded", "errored", "canceled", "expired"], 0)
    return {
        "id": job.id,
        "type": "message_batch",
        "created_at": _moment(job.created_at),
        "expires_at": _moment(job.created_at + 86_400),
        "processing_status": "ended" if ended else "in_progress",
        "request_counts": counts | {"succeeded" if ended else "processing": len(job.items)},
        "results_url": f"{server.url}/v1/messages/batches/{job.id}/results" if ended else None,
    }


@route("POST", r"/v1/messages/batches", "anthropic", anthropic_wire)
def anthropic_create(server, request):
    items = []
    for each in json.loads(request.content)["requests"]:
        require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", each["custom_id"]), "custom_id: invalid")
        body = each["params"]
        call = Call("anthropic", body["model"], body=body, headers=request.headers)
        items.append((each["custom_id"], call))
    return _anthropic_batch(server, server.batches.add(Job("anthropic", None, items)))


@route("GET", r"/v1/messages/batches", "anthropic", anthropic_wire)
def anthropic_list(server, request):
    jobs, more = page(server.batches.of("anthropic"), request.query.get("after_id"))
    data = [_anthropic_batch(server, job) for job in jobs]
    return {"data": data, "has_more": more, "last_id": jobs[-1].id if jobs else None}


@route("GET", r"/v1/messages/batches/(\w+)", "anthropic", anthropic_wire)
def anthropic_get(server, request, job_id):
    return _anthropic_batch(server, server.batches.poll("anthropic", job_id))


@route("GET", r"/v1/messages/batches/(\w+)/results", "anthropic", anthropic_wire)
def anthropic_results(server, request, job_id):
    def result(reply):
        if isinstance(reply, Rejection):
            return {"type": "errored", "error": json.loads(anthropic_wire.write_error(reply))}
        return {"type": "succeeded", "message": reply} if reply else {"type": "expired"}

    results = server.batches.poll("anthropic", job_id).results
    return _lines({"custom_id": item_id, "result": result(reply)} for item_id, reply in results)


def _openai_line(item_id, reply):
    line = {"id": uuid4().hex, "custom_id": item_id, "response": None, "error": None}
    if reply is None:
        return line | {"error": {"code": "batch_expired", "message": "It could not be executed."}}
    if isinstance(reply, Rejection):
        body = json.loads(chat_wire.write_error(reply))
        return line | {"response": {"status_code": reply.status, "body": body}}
    return line | {"response": {"status_code": 200, "body": reply}}


def _openai_batch(server, job):
    states = {"running": "in_progress", "done": "completed", "overfull": "failed"}
    batch = {
        "id": job.id,
        "object": "batch",
        "created_at": int(job.created_at),
        "status": states.get(job.state, job.state),
        "metadata": json.loads(job.label),
    }
    for kind, answered in (("output", True), ("error", False)):
        lines = [
            _openai_line(*each) for each in job.results if isinstance(each[1], dict) == answered
        ]
        if lines:
            batch[f"{kind}_file_id"] = f"{kind}{job.id}"
            server.batches.files[f"{kind}{job.id}"] = _lines(lines)
    if job.state == "overfull":
        error = {"code": "token_limit_exceeded", "message": "Enqueued token limit reached."}
        batch["errors"] = {"object": "list", "data": [error]}
    return batch


@route("POST", r"/v1/files", "openai", chat_wire)
def openai_upload(server, request):
    head = f"content-type: {request.headers['content-type']}\r\n\r\n".encode()
    form = {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
        for part in message_from_bytes(head + request.content).get_payload()
    }
    require(form["purpose"] == b"batch", "Invalid purpose")
    server.batches.files[file_id := uuid4().hex] = form["file"].decode()
    return {"id": file_id, "object": "file", "purpose": "batch"}


@route("GET", r"/v1/files/(\w+)/content", "openai", chat_wire)
def openai_download(server, request, file_id):
    return server.batches.files[file_id]


@route("POST", r"/v1/batches", "openai", chat_wire)
def openai_create(server, request):
    body, items = json.loads(request.content), []
    require(body["completion_window"] == "24h", "Invalid completion_window")
    for line in map(json.loads, server.batches.files[body["input_file_id"]].splitlines()):
        require((line["method"], line["url"]) == ("POST", body["endpoint"]), "Invalid url")
        call = Call("openai", line["body"]["model"], body=line["body"], headers=request.headers)
        items.append((line["custom_id"], call))
    job = Job("openai", json.dumps(body.get("metadata")), items)
    return _openai_batch(server, server.batches.add(job, fails_later=True))


@route("GET", r"/v1/batches", "openai", chat_wire)
def openai_list(server, request):
    jobs, more = page(server.batches.of("openai"), request.query.get("after"))
    return {"data": [_openai_batch(server, job) for job in jobs], "has_more": more}


@route("GET", r"/v1/batches/(\w+)", "openai", chat_wire)
def openai_get(server, request, job_id):
    return _openai_batch(server, server.batches.poll("openai", job_id))


def _google_batch(job):
    def result(reply):
        if isinstance(reply, Rejection):
            code = {400: 3, 404: 5, 429: 8}.get(reply.status, 13)
            return {"error": {"code": code, "message": reply.message}}
        return {"response": reply}

    state = {"done": "SUCCEEDED"}.get(job.state, job.state.upper())
    metadata = {"displayName": job.label, "state": f"BATCH_STATE_{state}"}
    replies = [result(each) | {"metadata": {"key": key}} for key, each in job.results if each]
    if replies:
        metadata["output"] = {"inlinedResponses": {"inlinedResponses": replies}}
    return {"name": f"batches/{job.id}", "metadata": metadata}


@route("POST", r"/v1beta/models/([^:]+):batchGenerateContent", "google", google_wire)
def google_create(server, request, model):
    require(len(request.content) < 20_000_000, "Request payload size exceeds the limit")
    batch = json.loads(request.content)["batch"]
    items = [
        (each["metadata"]["key"], Call("google", model, body=body, headers=request.headers))
        for each in batch["inputConfig"]["requests"]["requests"]
        for body in [each["request"]]
    ]
    return _google_batch(server.batches.add(Job("google", batch.get("displayName"), items)))


@route("GET", r"/v1beta/batches", "google", google_wire)
def google_list(server, request):
    jobs, more = page(server.batches.of("google"), request.query.get("pageToken"))
    return {"operations": list(map(_google_batch, jobs))} | (
        {"nextPageToken": jobs[-1].id} if more else {}
    )


@route("GET", r"/v1beta/batches/(\w+)", "google", google_wire)
def google_get(server, request, job_id):
    return _google_batch(server.batches.poll("google", job_id))
