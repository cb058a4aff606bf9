"""What went wrong with an attempt, read from the server's own words."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any


class Kind(Enum):
    # Faults of one request
    REFUSED = auto()
    TRUNCATED = auto()
    UNUSABLE = auto()
    REJECTED = auto()
    # Faults that may pass
    RATE_LIMIT = auto()
    SERVER = auto()
    TIMEOUT = auto()
    UNREACHABLE = auto()
    GARBLED = auto()
    # Faults that only the user can mend
    KEY = auto()
    MODEL = auto()
    URL = auto()
    CREDIT = auto()
    QUOTA = auto()
    UNSUPPORTED = auto()
    CONTEXT = auto()
    CUT = auto()
    NO_TOOLS = auto()


class Fault(Exception):
    def __init__(
        self,
        kind: Kind,
        cause: str,
        retry_after: float | None = None,
        *,
        turned_away: bool = True,
        status: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.kind = kind
        self.status = status
        self.retry_after = retry_after
        self.turned_away = turned_away  # False: the model may have run, and charged, unheard


LONGEST_WAIT = 300.0

# Servers disagree on status codes (a wrong Gemini key is a 400), so their words come first.
_PHRASES = {
    Kind.NO_TOOLS: r"not support (tools|tool use|function call)|that support tool use"
    r"|enable-auto-tool-choice|tools param requires|function calling is not enabled"
    r"|\Wtools\W+ is not supported",
    Kind.CONTEXT: r"context[ _](length|window|size|limit)|prompt is too long|maximum model length"
    r"|exceeds the maximum number of tokens|input tokens exceed",
    Kind.KEY: r"api key not valid|api key expired|api_key_invalid",
    Kind.CREDIT: r"insufficient_quota|credit balance|specified api usage limits",
    Kind.REFUSED: r"content_filter|content filtering|invalid_prompt|requires moderation",
    Kind.MODEL: r"model_not_found|not a valid model|(invalid|unknown|unexpected) model",
}
_UNSUPPORTED = (
    r"schema|response_format|output_config|temperature|\bseed\b|max_\w*tokens"
    r"|(unsupported|unrecognized|unknown) (parameter|value|request|name)|is not supported"
)
_STATUSES = {
    401: Kind.KEY,
    402: Kind.CREDIT,
    403: Kind.KEY,
    405: Kind.URL,
    408: Kind.SERVER,
    409: Kind.SERVER,
    413: Kind.CONTEXT,
    429: Kind.RATE_LIMIT,
    501: Kind.URL,
}


def fault_of_response(status: int, headers: Mapping[str, str], body: str) -> Fault:
    """The fault behind a response that the client would not accept."""
    error = _error_object(body)
    words = str(error.get("message") or ("a web page" if body.lstrip()[:1] == "<" else body))
    if status == 200 and isinstance(error.get("code"), int):
        status = error["code"]  # a router passing on the error of the server behind it
    wait = _retry_hint(headers, body)
    kind = _kind(status, json.dumps(error).lower() if error else words.lower())
    if kind is Kind.RATE_LIMIT and ("PerDay" in body or (wait or 0) > LONGEST_WAIT):
        kind = Kind.QUOTA
    cause = f"HTTP {status}: {words.strip() or 'no message'}"
    return Fault(kind, cause, wait, turned_away=status not in (200, 504, 524), status=status)


def fault_of_transport(error: BaseException) -> Fault | None:
    """The fault behind an attempt that got no whole response; None if it was never sent."""
    link: BaseException | None = error
    while link is not None:
        if isinstance(link, Fault):
            return link
        # By name, since the clients are built on two different copies of httpx.
        names = {ancestor.__name__ for ancestor in type(link).__mro__}
        if names & {"ConnectError", "ConnectTimeout", "ProxyError"}:
            return Fault(Kind.UNREACHABLE, f"no connection: {link}")
        if "TimeoutException" in names:
            return Fault(Kind.TIMEOUT, "no reply within the timeout", turned_away=False)
        if "RequestError" in names:
            return Fault(Kind.SERVER, f"the connection broke: {link}", turned_away=False)
        link = link.__cause__
    return None


def _kind(status: int, words: str) -> Kind:
    for kind, phrases in _PHRASES.items():
        if (status != 429 or kind is Kind.CREDIT) and re.search(phrases, words):
            return kind
    if status in _STATUSES:
        return _STATUSES[status]
    if status == 404:
        return Kind.MODEL if re.search(r"(?<!/)model|no endpoints", words) else Kind.URL
    if status >= 500:
        return Kind.SERVER
    if status >= 400:
        return Kind.UNSUPPORTED if re.search(_UNSUPPORTED, words) else Kind.REJECTED
    return Kind.URL if status >= 300 else Kind.GARBLED


def _error_object(body: str) -> dict[str, Any]:
    try:
        parsed = json.loads(body)
    except ValueError:
        return {}
    error = parsed.get("error", parsed) if isinstance(parsed, dict) else parsed
    return error if isinstance(error, dict) else {"message": error}


def _retry_hint(headers: Mapping[str, str], body: str) -> float | None:
    after = headers.get("retry-after", "")
    for text, pattern, unit in (
        (headers.get("retry-after-ms", ""), r"^(\d+\.?\d*)$", 0.001),
        (after, r"^(\d+\.?\d*)$", 1),
        (body, r'"retryDelay":\s*"(\d+\.?\d*)s"', 1),
    ):
        if match := re.search(pattern, text):
            return float(match[1]) * unit
    try:
        return max((parsedate_to_datetime(after) - datetime.now(UTC)).total_seconds(), 0)
    except TypeError, ValueError:
        return None
