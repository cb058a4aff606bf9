"""One attempt through a provider's client: a message comes back, or a Fault is raised."""

import logging
import re
import ssl
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from contextvars import Context
from importlib import import_module
from threading import Lock, local
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from cdqi.models.hosted.dialects import Dialect, Prompt
from cdqi.models.hosted.endpoints import is_third_party
from cdqi.models.hosted.faults import Fault, Kind, fault_of_response, fault_of_transport
from cdqi.models.spec import is_loopback_url, without_credentials

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage


_CONNECT_SECONDS = 10.0
_SHORTEST_KEY = 8  # anything shorter is a placeholder, such as "x"
_LONGEST_CAUSE = 300
_REPEATED_WARNINGS = r".*(OpenAI's structured output feature|fixed sampling)"
_NEUTRAL_HEADERS = {
    "accept",
    "accept-encoding",
    "anthropic-version",
    "content-length",
    "content-type",
    "host",
    "user-agent",
    "x-stainless-raw-response",  # the clients read this back to choose what they return
}
_opening = Lock()  # the clients share libraries, which two threads must not import at once


class Connection:
    def __init__(
        self, dialect: Dialect, key: str | None, timeout: float, temperature: float | None
    ) -> None:
        self.dialect, self.temperature = dialect, temperature
        self._key = key
        self._password = urlsplit(dialect.url).password
        self._secrets = list(filter(None, (key, self._password, unquote(self._password or ""))))
        self._needs_temperature = temperature not in (None, 1)
        self._last = local()
        self.access: dict[str, Any] = {
            "base_url": dialect.url,
            "api_key": key or "unused",  # given none, a client takes the provider's from the shell
            "timeout": timeout,
        }
        self._settings = self.access | {
            "model": dialect.spec.model,
            "temperature": temperature,
            "cache": False,
            "disable_streaming": True,
            "output_version": "v0",
        }
        self.http: dict[str, Any] = {
            "trust_env": not is_loopback_url(dialect.url),  # a proxy is off this machine
            "follow_redirects": False,  # the key and the transcript would follow too
            "event_hooks": {"request": [self._prepare], "response": [self._keep]},
        }
        if dialect.url.startswith("http://") and is_loopback_url(dialect.url):
            # Loading the system's certificates takes longer than many requests, and none is needed.
            self.http["verify"] = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._chat: BaseChatModel | None = None  # batches do without it
        # The clients also log or warn of these, which are reported here as faults.
        logging.getLogger("langchain_google_genai.chat_models").setLevel(logging.ERROR)
        warnings.filterwarnings("ignore", _REPEATED_WARNINGS, UserWarning)

    def open(self) -> BaseChatModel:
        with _opening if self._chat is None else nullcontext():
            if self._chat is None:
                # OpenAI's client uses this if it finds it, even half imported by another thread.
                import_module("httpx")
                # An empty context leaves behind any gateway or callbacks that the caller set up.
                self._chat = Context().run(self.dialect.client, self._settings, self.http)
            return self._chat

    def send(self, prompt: Prompt) -> AIMessage:
        return self._send(prompt, "prompt")

    def rehearse(self, prompt: Prompt) -> None:
        """Raise the Fault that would keep this prompt from being sent, but do not send it."""
        if self._needs_temperature:
            try:
                self._send(prompt, "rehearsal")
            except Fault as fault:
                if fault.kind is not Kind.REJECTED:
                    raise

    def call[T](self, action: Callable[[], T]) -> T:
        """Run a client that was made with `http`, and raise a Fault in place of its errors."""
        self._last.response = self._last.sending = None
        try:
            return Context().run(action)
        except Fault:
            raise
        except Exception as error:
            # Each client wraps errors in its own way; what came over the wire is common to all.
            if (response := self._last.response) is not None:
                fault = fault_of_response(response.status_code, response.headers, response.text)
            else:
                # The clients fill caches on first use, and two threads can collide in one.
                unsent = Kind.SERVER if type(error) is RuntimeError else Kind.UNSUPPORTED
                fault = fault_of_transport(error) or Fault(unsent, str(error))
        raise fault  # outside the handler, so that no traceback shows the client's error

    def hide(self, text: str) -> str:
        """Servers do echo keys, so all that they say passes through here before it is kept."""
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_KEY:
                text = text.replace(secret, "[hidden]")
        return text

    def cause(self, fault: Fault) -> str:
        """The fault in one line, fit to be shown and stored."""
        words = self.hide(without_credentials(str(fault)))
        for secret in self._secrets:
            words = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "[hidden]", words)
        words = " ".join(re.sub(r"(?<!\S)\S*\*{4}\S*", "[hidden]", words[:4000]).split())
        return words[:_LONGEST_CAUSE].rstrip(".").encode(errors="replace").decode()

    def _send(self, prompt: Prompt, sending: str) -> AIMessage:
        chat = self.open()
        return self.call(lambda: self._invoke(chat, prompt, sending))

    def _invoke(self, model: BaseChatModel, prompt: Prompt, sending: str) -> AIMessage:
        from langsmith import tracing_context

        self._last.sending = sending
        chat = model.bind_tools(prompt.tools) if prompt.tools else model
        with tracing_context(enabled=False):
            return chat.invoke(prompt.messages, **self.dialect.options(prompt))

    def _prepare(self, request: Any) -> None:
        self._last.response = None
        # The clients leave out a temperature that a model lacks, and the study would misreport it.
        checked = self._needs_temperature and self._last.sending
        if checked and b'"temperature":' not in request.content:
            raise Fault(Kind.UNSUPPORTED, "its temperature cannot be set")
        if self._last.sending == "rehearsal":
            raise Fault(Kind.REJECTED, "it was only a rehearsal")
        timeouts = request.extensions["timeout"]
        connect = min(timeouts["connect"], _CONNECT_SECONDS)
        request.extensions["timeout"] = {**timeouts, "connect": connect}
        if is_third_party(self.dialect.spec):
            # The clients add the provider's organisation, project and custom headers unasked.
            kept = _NEUTRAL_HEADERS | ({"authorization"} if self._password else set())
            for name in set(request.headers) - kept:
                del request.headers[name]
            if self._key:
                request.headers.update(self.dialect.key_header(self._key))

    def _keep(self, response: Any) -> None:
        response.read()
        self._last.response = response
