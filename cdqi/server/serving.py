"""A study's pages on 127.0.0.1, kept up to date with the study."""

import socket
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Self

import uvicorn

from cdqi.errors import InputError
from cdqi.report.pages.document import document
from cdqi.report.pages.findings import Findings
from cdqi.report.pages.site import Site
from cdqi.server.guard import OwnPagesOnly
from cdqi.server.routes import application
from cdqi.server.uploads import Uploads
from cdqi.store.study import StudyStore

_HOST, _USUAL_PORT = "127.0.0.1", 8765


class Server:
    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        scores: str | None = None,
        by: Sequence[str] = (),
        pseudonyms: bool = False,
    ) -> None:
        self._choices, self._lock = (scores, by, pseudonyms), Lock()
        self._title = folder.resolve().name
        self.has_study = (folder / "study.sqlite").exists()
        with ExitStack() as stack:
            # An empty study stands in for a missing one, so that serving creates nothing.
            place = folder if self.has_study else Path(stack.enter_context(TemporaryDirectory()))
            self._study = stack.enter_context(StudyStore(place, create=not self.has_study))
            self._version, self._site = self._read()
            if by:
                self._site.page("scores")  # so that a mistyped field is refused now
            self._socket = stack.enter_context(_listen(port))
            self._open = stack.pop_all()
        port = self._socket.getsockname()[1]
        self.url = f"http://{_HOST}:{port}/{'#upload' * (not self.has_study)}"
        routes = application(self._document, self._page, Uploads(folder, pseudonyms))
        config = uvicorn.Config(
            OwnPagesOnly(routes, port),
            lifespan="off",
            ws="none",
            proxy_headers=False,
            log_level="warning",
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(config)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def run(self) -> None:
        """Until Ctrl+C or `stop`."""
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def _document(self) -> str:
        with self._lock:
            site = self._current()
            return document(site, site.found.people.text(self._title))

    def _page(self, name: str) -> str | None:
        with self._lock:
            return self._current().page(name)

    def _current(self) -> Site:
        if self._version != self._study_version():
            self._version, self._site = self._read()
        return self._site

    def _read(self) -> tuple[int, Site]:
        return self._study_version(), Site(Findings(self._study, *self._choices))

    def _study_version(self) -> int:
        """It changes whenever another connection has written."""
        return int(self._study.database.rows("PRAGMA data_version")[0][0])


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((_HOST, _USUAL_PORT))
    if not 0 <= (port := port or 0) <= 65535:
        raise InputError(f"--port cannot be {port}. Use a number from 0 to 65535.")
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise InputError(f"Port {port} is taken or not allowed. Choose another --port.") from error
