"""Reading only as much of a group as its mean needs.

Discussions are drawn at random, and segments at random within each. A discussion is read on
until every category has a level from every model, which depends only on where categories apply.
Its index from the sample is therefore unbiased for the index of all its segments.
"""

import math
from collections.abc import Sequence

from cdqi.tools.index import Index, discussion_index, in_index, pooled_index, scale_of
from cdqi.tools.scores import ScoreTable

# With fewer, a sample that happens to vary little would stop too soon.
FIRST_SIZE = 40
_MOST_GROWTH = 3


class GroupSample:
    """How many segments of each of a group's discussions to read. Both are in a random order."""

    def __init__(self, discussions: Sequence[str], precision: float) -> None:
        self._discussions, self._precision = discussions, precision
        self.depths: dict[str, int] = {}
        self.finished = False
        self._grow(FIRST_SIZE)

    def advance(self, read: Sequence[ScoreTable], available: Sequence[int]) -> None:
        """Take what was read of each discussion in `depths`, and how many segments each has."""
        unfinished = False
        for id_, table, size in zip(list(self.depths), read, available, strict=True):
            if len(table.units) < size and _lacks_a_level(table):
                self.depths[id_], unfinished = self.depths[id_] + 1, True
        if unfinished:
            return
        indices = [discussion_index(table) for table in read if table.units]
        reach = half_width(pooled_index(indices, scale_of(read[0]))) if indices else None
        everything = len(read) == len(self._discussions) and all(
            len(table.units) == size for table, size in zip(read, available, strict=True)
        )
        self.finished = everything or (reach is not None and reach <= self._precision)
        if not self.finished:
            growth = (reach / self._precision) ** 2 if reach else _MOST_GROWTH
            self._grow(math.ceil(self._size * min(max(growth, 1.05), _MOST_GROWTH)))

    def _grow(self, size: int) -> None:
        self._size, depth = size, math.ceil(size / len(self._discussions))
        for id_ in self._discussions[:size]:
            self.depths[id_] = max(self.depths.get(id_, 0), depth)


def half_width(index: Index) -> float | None:
    if index.cdqi is None or index.interval is None:
        return None
    return max(index.cdqi - index.interval[0], index.interval[1] - index.cdqi)


def _lacks_a_level(table: ScoreTable) -> bool:
    return bool(table.has_status("not-applicable")[:, in_index(table)].all(axis=0).any())
