import signal
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from tests.literature.fakes import HashingEmbedder
from tests.servers.server import serve
from tests.simulated import Brain, write_corpus

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")
# A shell starts a background job deaf to Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real files beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data files are not beside this checkout")
    return folder


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus")


@pytest.fixture
def serving(monkeypatch, tmp_path):
    """Starts a loopback server with a given brain, and points every provider at it."""
    monkeypatch.setattr("cdqi.workflows.team.Embedder", lambda _: HashingEmbedder(str(tmp_path)))
    with ExitStack() as servers:

        def start(brain=None, **settings):
            server = servers.enter_context(serve(brain or Brain(), **settings))
            for name, value in server.environment().items():
                monkeypatch.setenv(name, value)
            return server

        yield start
