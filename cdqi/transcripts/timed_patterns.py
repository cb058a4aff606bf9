"""Regular expressions that a user or a model wrote, which may take for ever."""

import math
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import regex

from cdqi.errors import InputError

MAX_PATTERN_CHARACTERS = 2000
MAX_REPEATS = 10_000
BASE_SECONDS = 3.0
SECONDS_PER_MEGABYTE = 2.0


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Raises ValueError, which pydantic reports under the field's name."""
    if len(pattern) > MAX_PATTERN_CHARACTERS:
        raise ValueError(f"a pattern may have at most {MAX_PATTERN_CHARACTERS:,} characters")
    # Compiling has no time limit, and writes out each repeat that is required.
    counts = re.findall(r"(\)?)\s*\{\s*(\d+)", pattern)
    of_groups = math.prod(max(1, int(count)) for closes, count in counts if closes)
    of_others = max((int(count) for closes, count in counts if not closes), default=1)
    if of_groups * max(1, of_others) > MAX_REPEATS:
        raise ValueError("its counts in {braces} are too large; use + or * instead")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, KeyError) as error:
        raise ValueError(f"it is not a valid regular expression ({error})") from error


class Deadline:
    """One allowance of processor time for all the matching in a file."""

    def __init__(self, seconds: float) -> None:
        self._end = time.process_time() + seconds

    @property
    def left(self) -> float:
        if (seconds := self._end - time.process_time()) <= 0:
            raise TimeoutError
        return seconds


@contextmanager
def time_limit(profile: str, file: str, characters: int) -> Iterator[Deadline]:
    seconds = BASE_SECONDS + SECONDS_PER_MEGABYTE * characters / 10**6
    try:
        yield Deadline(seconds)
    except (TimeoutError, MemoryError) as error:
        raise InputError(
            f"The patterns of the profile '{profile}' ran past the time limit of {seconds:.0f} "
            f"seconds on {file}. Simplify them: avoid a repeat inside a repeat, such as (a+)+."
        ) from error
