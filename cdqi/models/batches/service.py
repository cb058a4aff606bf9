"""What the providers' batch APIs have in common."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from cdqi.models.hosted.connection import Connection
from cdqi.models.hosted.dialects import Prompt
from cdqi.models.hosted.faults import Fault, Kind, fault_of_response
from cdqi.models.interface import Request, Usage

CLOCK_SLACK = 86_400  # seconds by which this machine's clock may differ from the provider's


class Item(NamedTuple):
    id: str
    request: Request
    prompt: Prompt


@dataclass(frozen=True)
class Outcome:
    """What came back for one request. Its text is yet to be checked."""

    text: str = ""
    fault: Fault | None = None
    usage: Usage = field(default_factory=Usage)
    reported_model: str | None = None


class Ended(NamedTuple):
    outcomes: Mapping[str, Outcome]  # by item id
    rest: Fault  # what befell any item that has no outcome


class Undecided(Exception):
    """A batch that may be the one sought has not ended, so it cannot be told from others."""


class Service:
    """Each method lets the client's errors through, for `Connection.call` to read."""

    most_requests: ClassVar[int]
    most_bytes: ClassVar[int]

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.model = connection.dialect.spec.model
        temperature = connection.temperature
        self.sampling = {} if temperature is None else {"temperature": temperature}

    def submit(self, name: str, items: Sequence[Item]) -> str:
        """The provider's id for the new batch."""
        raise NotImplementedError

    def find(self, name: str, size: int, since: float, others: Collection[str]) -> str | None:
        """The id of a batch whose submission was never confirmed; it is none of `others`."""
        raise NotImplementedError

    def results(self, provider_id: str) -> Ended | None:
        """None while the batch is running."""
        raise NotImplementedError


def item_id(batch_name: str, position: int) -> str:
    return f"{batch_name}-{position}"


def not_run(state: object) -> Fault:
    return Fault(Kind.SERVER, f"its batch ended ({state}) with no reply to it")


def fault_of_error(status: int, error: Any) -> Fault:
    return fault_of_response(status, {}, json.dumps({"error": error}))
