"""A corpus whose full index is known, for sampling from."""

from statistics import fmean

import numpy as np

from cdqi.codebooks.schema import Category, Level
from cdqi.tools.index import discussion_index, pooled_index
from cdqi.tools.sampling import GroupSample
from cdqi.tools.scores import STATUSES, ScoreTable, Unit, blank_cells

LEVELS = [Level(value=value, anchor="Any.") for value in (1, 2, 3, 4)]
CATEGORIES = tuple(Category(id=n, name=n, definition="Any.", levels=LEVELS) for n in "abc")


def simulated_corpus(discussions, seed, declined=0.4):
    """The third category scores high, and applies less often in poor discussions."""
    draw, tables = np.random.default_rng(seed), {}
    for number in range(discussions):
        size, quality = draw.integers(2, 13), draw.normal(0, 0.4)
        shape = size, 3, 2, 1
        truth = 1.2 + quality + draw.normal(0, 0.5, (size, 1, 1, 1)) + [[[0]], [[0]], [[1.2]]]
        cells = blank_cells(*shape)
        cells["rank"] = np.clip(np.round(truth + draw.normal(0, 0.5, shape)), 0, 3)
        cells["status"] = STATUSES.index("scored")
        skipped = draw.random(size) < declined * (1.5 if quality < 0 else 0.5)
        cells[skipped, 2] = (STATUSES.index("not-applicable"), -1, -1, np.nan)
        units = tuple(Unit(str(number), at, at, at, 100, "") for at in range(size))
        tables[str(number)] = ScoreTable(units, CATEGORIES, ("A", "B"), cells)
    return tables


def full_index(tables):
    return fmean(discussion_index(table).cdqi for table in tables.values())


def sampled_index(tables, precision, seed):
    draw = np.random.default_rng(seed)
    sample = GroupSample(draw.permutation(list(tables)).tolist(), precision)
    orders = {}
    while not sample.finished:
        for id_ in sample.depths:
            orders.setdefault(id_, draw.permutation(len(tables[id_].units)).tolist())
        read = [tables[id_].rows(orders[id_][:depth]) for id_, depth in sample.depths.items()]
        sample.advance(read, [len(orders[id_]) for id_ in sample.depths])
    return pooled_index([discussion_index(table) for table in read], (1, 4))
