"""The loopback server: routing, limits and the simulated prompt cache."""

import json
import re
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl

from tests.servers import anthropic_wire, chat_wire, google_wire, responses_wire
from tests.servers.batch_wires import ROUTES
from tests.servers.batches import Queue, as_result
from tests.servers.calls import Call, Fault, Rejection, Turn, count_tokens, require

KEYS = {
    "anthropic": "test-key-for-anthropic",
    "google": "test-key-for-google",
    "openai": "test-key-for-openai",
}
_WIRES = (anthropic_wire, google_wire, chat_wire, responses_wire)
_BATCH_WIRES = {"anthropic": anthropic_wire, "google": google_wire, "openai": chat_wire}
_CACHE_STEP = 512  # characters


@contextmanager
def serve(brain, **settings):
    """Run a `Server` for the length of the block. An error in `brain` is raised at its end."""
    server = Server(brain, **settings)
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
        if server.errors:
            raise server.errors[0]


class Server(ThreadingHTTPServer):
    """`models`: the ids on offer; by default, any that does not hold "unknown".
    `aliases`: the id that is reported for the one asked for.
    `compatible_key`: what /compatible/v1 demands; by default, nothing.
    """

    request_queue_size = 256

    def __init__(
        self, brain, *, models=None, aliases=None, context_tokens=200_000, compatible_key=None
    ):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.brain = brain
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []  # those that reached the brain
        self.rejections = []  # why the others did not
        self.errors = []
        self.batches = Queue()
        self.context_tokens = context_tokens
        self._models = models
        self._aliases = aliases or {}
        self._keys = KEYS | {"compatible": compatible_key}
        self._cache = set()

    def environment(self):
        """Variables that point every provider here. Rivals of theirs are covered too."""
        return {
            "ANTHROPIC_API_URL": self.url,
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": KEYS["anthropic"],
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GOOGLE_API_KEY": KEYS["google"],
            "OPENAI_API_BASE": f"{self.url}/v1",
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": KEYS["openai"],
            "OLLAMA_HOST": f"{self.url}/ollama",
        }

    def finish_batches(self, expired=0.0, missing=0.0):
        """End every running batch, in no order. These shares of its requests never run: the
        expired are reported so, and the missing are left out of the results.
        """

        def run(call):
            wire, call.batched = _BATCH_WIRES[call.provider], True
            try:
                return as_result(self.answer(wire, call, self.admit(wire, call)))
            except Rejection as rejection:
                self.rejections.append(rejection.message)
                return rejection

        self.batches.finish(run, expired, missing)

    def admit(self, wire, call):
        """Refuse what the service would refuse; else, say how many tokens it reads."""
        wire.read(call, self._keys.get(call.provider))
        known = call.model in self._models if self._models else "unknown" not in call.model
        if not known:
            raise Rejection(*wire.unknown_model(call))
        tokens, limit = count_tokens(call.prompt), self.context_tokens
        if call.provider == "ollama":
            return tokens if tokens <= limit else limit // 2 + 2
        wanted = tokens + (call.max_tokens or 0) * (call.provider == "compatible")
        if wanted > limit:
            raise Rejection(*wire.too_long(call, wanted, limit))
        return tokens

    def answer(self, wire, call, tokens):
        """The body of the response, or the `Fault` that takes its place."""
        entries = self._cache_entries(wire, call)
        read = max((size for entry, size in entries.items() if entry in self._cache), default=0)
        call.cache_read_tokens = read
        shown = Call(**vars(call) | {"provider": call.provider.replace("compatible", "openai")})
        self.calls.append(shown)
        said, ending = self.brain(shown), "done"
        if isinstance(said, Fault):
            if said.kind not in ("truncated", "refused", "blocked"):
                return said
            said, ending = said.message, said.kind
        self._cache.update(entries)  # readable only once the first reply has begun
        tool_calls = said if isinstance(said, list) else []
        text = json.dumps(said, ensure_ascii=False) if isinstance(said, dict) else said
        text = "" if tool_calls else text or ""
        written = count_tokens(text or str(tool_calls))
        if call.max_tokens and written > call.max_tokens:
            text, written, ending = text[: call.max_tokens], call.max_tokens, "truncated"
        stored = max(entries.values(), default=0) - read
        model = self._aliases.get(call.model, call.model)
        return wire.write(
            call, Turn(text, tool_calls, ending, model, tokens, written, read, stored)
        )

    def _cache_entries(self, wire, call):
        if call.cache_prefix is not None:
            prefixes = [call.cache_prefix]
        else:
            prefixes = [call.prompt[:end] for end in range(0, len(call.prompt), _CACHE_STEP)]
        scope = (call.model, json.dumps(call.schema), tuple(call.tools))
        sizes = {hash((scope, prefix)): len(prefix.encode()) // 4 for prefix in prefixes}
        return {entry: size for entry, size in sizes.items() if size >= wire.CACHE_MINIMUM}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._route(b"")

    def do_POST(self):
        length = int(self.headers["content-length"])
        content = self.rfile.read(length)
        if len(content) == length:  # or else the client was killed while sending
            self._route(content)

    def _route(self, content):
        path, _, query = self.path.partition("?")
        for method, pattern, provider, wire, handle in ROUTES:
            if method == self.command and (match := re.fullmatch(pattern, path)):
                headers = {name.lower(): value for name, value in self.headers.items()}
                sent = SimpleNamespace(
                    content=content, headers=headers, query=dict(parse_qsl(query))
                )
                return self._respond_for_batch(provider, wire, handle, sent, match)
        for wire in _WIRES:
            if match := re.fullmatch(wire.PATH, path):
                return self._respond(wire, match, json.loads(content))
        self.server.rejections.append(f"no such path: {self.path}")
        return self._send(404, "404 page not found", "text/plain")

    def _respond_for_batch(self, provider, wire, handle, request, match):
        given = {value.removeprefix("Bearer ") for value in request.headers.values()}
        try:
            require(KEYS[provider] in given, "The key is not valid.", 401)
            reply = handle(self.server, request, *match.groups())
        except Rejection as rejection:
            self.server.rejections.append(rejection.message)
            return None if rejection.status == "disconnect" else self._reject(wire, rejection)
        if isinstance(reply, str):
            return self._send(200, reply, "application/binary")
        return self._send(200, json.dumps(reply))

    def _respond(self, wire, match, body):
        headers = {name.lower(): value for name, value in self.headers.items()}
        model = match.groupdict().get("model") or body.get("model")
        call = Call(wire.provider(match, headers), model, body=body, headers=headers)
        try:
            require(model, "you must provide a model parameter")
            tokens = self.server.admit(wire, call)
            reply = self.server.answer(wire, call, tokens)
        except Rejection as rejection:
            self.server.rejections.append(rejection.message)
            return self._reject(wire, rejection)
        except Exception as error:
            self.server.errors.append(error)
            return self._reject(wire, Rejection(402, f"the test's brain raised {error!r}"))
        match reply:
            case Fault(kind="disconnect"):
                return None
            case Fault(kind="web-page"):
                return self._send(200, "<html><body>Welcome</body></html>", "text/html")
            case Fault(kind="no-tools"):
                return self._reject(wire, Rejection(400, f"{model} does not support tools"))
            case Fault(kind=status, message=message, retry_after=wait):
                return self._reject(wire, Rejection(status, message or "Try later", None, wait))
        return self._send(200, json.dumps(reply))

    def _reject(self, wire, rejection):
        # Gemini gives its hint in the body alone.
        hinted = rejection.retry_after is not None and wire is not google_wire
        headers = {"retry-after": str(rejection.retry_after)} if hinted else {}
        if 300 <= rejection.status < 400:
            headers["location"] = f"{self.server.url}/moved"
        self._send(rejection.status, wire.write_error(rejection), headers=headers)

    def _send(self, status, text, content_type="application/json", headers=None):
        content = text.encode()
        with suppress(ConnectionError):  # the client has timed out
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.send_header("content-length", str(len(content)))
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *args):
        pass
