"""The frame around a long job: its progress while it runs, and one message if it fails."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cdqi.cli.output import reporting_errors

if TYPE_CHECKING:
    from cdqi.cli.live_progress import LiveProgress


@contextmanager
def running(as_json: bool, when_paused: Mapping[str, str] | None = None) -> Iterator[LiveProgress]:
    from cdqi.cli.live_progress import LiveProgress

    with reporting_errors(as_json, when_paused), LiveProgress() as progress:
        yield progress
