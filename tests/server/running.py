from contextlib import contextmanager
from threading import Thread

import pytest

from cdqi.server.serving import Server
from tests.debates import BecauseDetector
from tests.literature.fakes import HashingEmbedder


@contextmanager
def running(folder, **choices):
    """The real server on a free port, with a simulated detector and embedder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cdqi.server.uploads.Embedder", HashingEmbedder)
        patch.setattr("cdqi.workflows.dynamics_analysis.open_detector", lambda _: BecauseDetector())
        with Server(folder, 0, **choices) as server:
            thread = Thread(target=server.run)
            thread.start()
            try:
                yield server.url.partition("#")[0]
            finally:
                server.stop()
                thread.join()
