"""Simulated model services on one loopback port, for the real clients to talk to.

    with serve(lambda call: {"evidence": "…", "score": 3}) as server:
        os.environ.update(server.environment())

A brain is given each `Call` that the service would accept, from many threads at once. It returns
a dict (sent as JSON), a str (sent as it is), a list of `ToolCall`, or a `Fault`.

Batches wait in `server.batches` until `server.finish_batches()` puts their calls to the brain.
"""

from tests.servers.calls import Call, Fault, ToolCall
from tests.servers.server import KEYS, Server, serve

__all__ = ["KEYS", "Call", "Fault", "Server", "ToolCall", "serve"]
