"""With providers' batch APIs, every step of a job is submitted before the job pauses."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from cdqi.errors import AwaitingBatch


@contextmanager
def submitting_all() -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Gives a context for each step. A step's pause is put off until all of them have run."""
    waiting = None

    @contextmanager
    def step() -> Iterator[None]:
        nonlocal waiting
        try:
            yield
        except AwaitingBatch as pause:
            waiting = pause

    yield step
    if waiting:
        raise waiting
