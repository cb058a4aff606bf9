"""Keeping other web sites away from a server that has no password."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class OwnPagesOnly:
    """Host stops a name that was rebound to this machine, and Origin stops another site's page."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        suffix = "" if port == 80 else f":{port}"
        self._hosts = [f"{name}{suffix}" for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = PlainTextResponse(f"Open this page at http://{self._hosts[0]}/", 403)
        await (self._app if self._is_own(Headers(scope=scope)) else refusal)(scope, receive, send)

    def _is_own(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        # A browser sends no Origin with another site's images and scripts.
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        embedded &= headers.get("sec-fetch-dest") != "document"
        own_origin = headers.get("origin") in (None, f"http://{host}")
        return host in self._hosts and own_origin and not embedded
