"""Work spread over a Dask cluster. Workers only compute; this process alone writes the study."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, Self

from cdqi.errors import CdqiError, InputError

CONNECT_SECONDS = 15.0
_AHEAD = 4  # tasks sent for each worker thread, which bounds the memory used here
_RECOUNT_EVERY = 16  # results; workers come and go


class Cluster:
    """Connects at the first task. A task whose worker dies is run again by the scheduler."""

    def __init__(self, address: str, say: Callable[[str], None] = lambda message: None) -> None:
        self.address, self._say = address, say
        self._client: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map[T, R](self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Like the built-in `map`: results in the order of the items, and errors raised here."""
        early: dict[int, R] = {}
        due = 0
        for position, result in self.as_done(function, items):
            early[position] = result
            while due in early:
                yield early.pop(due)
                due += 1

    def as_done[T, R](
        self, function: Callable[[T], R], items: Iterable[T]
    ) -> Iterator[tuple[int, R]]:
        """Each item's position and result, as it ends. `function` must be importable."""
        left = enumerate(items)
        if not (first := list(islice(left, 1))):
            return
        client = self._connected()
        from distributed import as_completed

        positions: dict[Any, int] = {}
        finishing = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]

        def send(batch: Iterable[tuple[int, T]]) -> None:
            for position, item in batch:
                # Wrapped, or Dask would search the item for tasks and rebuild its containers.
                future = client.submit(_Task(function, item), pure=False)
                positions[future] = position
                finishing.add(future)  # type: ignore[no-untyped-call]

        with self._explaining():
            try:
                room = self._room()
                send([*first, *islice(left, room - 1)])
                for done, future in enumerate(finishing, 1):
                    result = future.result()
                    yield positions.pop(future), result
                    future.release()
                    room = room if done % _RECOUNT_EVERY else self._room()
                    send(islice(left, max(room - len(positions), 0)))
            finally:
                for future in positions:
                    future.release()

    def threads(self) -> int:
        """How many tasks the workers can run at once, just now."""
        return int(sum(self._connected().nthreads().values()))

    def close(self) -> None:
        """Leaves the cluster running."""
        if self._client is not None:
            self._client.close()
            self._client = None

    def _room(self) -> int:
        if not (threads := self.threads()):
            self._say(f"Waiting for a worker to join {self.address}.")
        return _AHEAD * max(threads, 1)

    def _connected(self) -> Any:
        if self._client is None:
            try:
                from distributed import Client
            except ImportError as error:
                raise InputError(
                    "--cluster needs Dask, which is not installed. "
                    "Install it with `pip install 'dask[distributed]'`, here and on the workers."
                ) from error
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # reported here
            try:
                self._client = Client(  # type: ignore[no-untyped-call]
                    self.address, timeout=CONNECT_SECONDS, set_as_default=False
                )
            except (OSError, ValueError, TypeError) as error:
                raise InputError(
                    f"No Dask scheduler answers at {self.address}. Start one with `dask "
                    "scheduler`, and give --cluster the address it prints, like tcp://HOST:8786."
                ) from error
        return self._client

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm.core import CommClosedError

        try:
            yield
        except KilledWorker as error:
            raise CdqiError(
                f"One task has killed several workers of {self.address}, most likely for lack of "
                "memory. Give each worker more, and run the command again; finished work is saved."
            ) from error
        except (CancelledError, CommClosedError, ClosedClientError) as error:
            raise CdqiError(
                f"The scheduler at {self.address} has gone. Start it and run the command again; "
                "finished work is saved."
            ) from error


@contextmanager
def mapping(address: str | None, say: Callable[[str], None]) -> Iterator[Callable[..., Any]]:
    """A cluster's `map`, or with no address the built-in one."""
    if not address:
        yield map
        return
    with Cluster(address, say) as cluster:
        yield cluster.map


class _Task:
    def __init__(self, function: Callable[[Any], Any], item: object) -> None:
        self.__name__ = "cdqi"  # shown on Dask's dashboard
        self._function, self._item, self._folder = function, item, Path.cwd()

    def __call__(self) -> Any:
        with suppress(OSError):  # so that a relative path means the same file, on a shared disk
            os.chdir(self._folder)
        return self._function(self._item)
