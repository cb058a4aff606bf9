"""The shortest links that join all arguments, found exactly without an n×n matrix."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from cdqi.tools.dalism import Labels, Vectors

_CELLS_AT_ONCE = 2**24
_NEIGHBOURS_KEPT = 32
# In a sparse matrix 0 means no link, and float32 cannot tell smaller distances apart anyway.
_SHORTEST = 1e-3


def similarities(
    vectors: Vectors, rows: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.intp], Vectors]]:
    """A few of `rows` at a time, with their cosines to every vector."""
    step = max(_CELLS_AT_ONCE // len(vectors), 1)
    for start in range(0, len(rows), step):
        some = rows[start : start + step]
        yield some, vectors[some] @ vectors.T


def distance(cosines: NDArray[np.floating] | float) -> NDArray[np.float64]:
    """Euclidean, between unit vectors."""
    squared = 2 - 2 * np.asarray(cosines, dtype=np.float64)
    return np.sqrt(np.maximum(squared, _SHORTEST**2))


def spanning_tree(vectors: Vectors) -> csr_array:
    """The minimum spanning tree by Euclidean distance, with each link in one direction.

    Borůvka's method: in each round every group takes its best link to another. Each point
    remembers its nearest outsiders, and looks again only when one that it has not remembered
    could be its group's best.
    """
    size = len(vectors)
    kept = min(_NEIGHBOURS_KEPT, size)
    everyone = np.arange(size)
    near = np.repeat(everyone[:, None], kept, axis=1)
    cosines = np.full((size, kept), np.inf, dtype=np.float32)
    links = csr_array((size, size), dtype=np.float64)
    groups, group = size, everyone
    while groups > 1:
        # The largest group would cost the most to search, and the others will come to it.
        searching = group != np.bincount(group).argmax()
        best = np.full(groups, -np.inf, dtype=np.float32)
        np.maximum.at(best, group, _to_outsiders(near, cosines, group).max(axis=1))
        unsure = np.flatnonzero(searching & (cosines.min(axis=1) > best[group]))
        for rows, block in similarities(vectors, unsure):
            block[group[rows, None] == group] = -np.inf
            near[rows] = np.argpartition(block, -kept, axis=1)[:, -kept:]
            cosines[rows] = np.take_along_axis(block, near[rows], axis=1)
        outward = _to_outsiders(near, cosines, group)
        ranked = np.argsort(-outward.max(axis=1), kind="stable")
        ranked = ranked[searching[ranked]]
        ends = ranked[np.unique(group[ranked], return_index=True)[1]]
        choice = outward[ends].argmax(axis=1)
        lengths = distance(outward[ends, choice])
        links = links + coo_array((lengths, (ends, near[ends, choice])), shape=(size, size))
        groups, labels = connected_components(links, directed=False)
        group = labels.astype(np.intp)
    return csr_array(minimum_spanning_tree(links))


def _to_outsiders(near: NDArray[np.intp], cosines: Vectors, group: Labels) -> Vectors:
    return np.where(group[near] != group[:, None], cosines, np.float32(-np.inf))
