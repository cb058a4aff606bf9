"""Batches, apart from any wire format. One runs only when a test calls `finish_batches`."""

import random
from dataclasses import dataclass, field
from time import time
from uuid import uuid4

from tests.servers.calls import Call, Fault, Rejection, require


@dataclass
class Job:
    provider: str
    label: str | None
    items: list[tuple[str, Call]]
    id: str = field(default_factory=lambda: uuid4().hex)
    created_at: float = field(default_factory=time)
    state: str = "running"  # or done, expired, or overfull for one that the queue cannot hold
    # Each item's id with its response's body, a Rejection, or None if it never ran.
    results: list = field(default_factory=list)
    polls: int = 0


class Queue:
    """`most_requests`: in one batch, or else HTTP 413. `queued_requests`: in all running ones.
    `on_submit`: called with each batch once it is accepted; a `Fault` from it is the response.
    """

    def __init__(self):
        self.jobs = []
        self.files = {}
        self.most_requests = self.queued_requests = None
        self.on_submit = lambda job: None

    def add(self, job, *, fails_later=False):
        ids = [item_id for item_id, _ in job.items]
        require(ids and len(set(ids)) == len(ids), "Each request needs an id of its own.")
        require(len(ids) <= (self.most_requests or len(ids)), "Request too large", 413)
        queued = sum(len(each.items) for each in self.of(job.provider) if each.state == "running")
        if self.queued_requests is not None and queued + len(ids) > self.queued_requests:
            require(fails_later, "Too many requests are queued.", 429)
            job.state = "overfull"
        self.jobs.append(job)
        if fault := self.on_submit(job):
            raise Rejection(fault.kind, fault.message or "Try later")
        return job

    def of(self, provider):
        """Newest first."""
        return [job for job in reversed(self.jobs) if job.provider == provider]

    def poll(self, provider, job_id):
        job = next((each for each in self.of(provider) if each.id == job_id), None)
        require(job, f"No batch found with id {job_id}", 404)
        job.polls += 1
        return job

    def finish(self, run, expired, missing):
        draw = random.Random(len(self.jobs))
        for job in (each for each in self.jobs if each.state == "running"):
            for item_id, call in draw.sample(job.items, len(job.items)):
                if (luck := draw.random()) >= missing:
                    job.results.append((item_id, None if luck < missing + expired else run(call)))
            job.state = "expired" if expired else "done"


def page(jobs, after, size=2):
    """Short pages, so that a client must follow them. Also says whether there are more."""
    start = [job.id for job in jobs].index(after) + 1 if after else 0
    return jobs[start : start + size], start + size < len(jobs)


def as_result(reply):
    if not isinstance(reply, Fault):
        return reply
    return Rejection(reply.kind if isinstance(reply.kind, int) else 500, reply.message or "Failed")
