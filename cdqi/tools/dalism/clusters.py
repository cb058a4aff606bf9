"""Narratives: by HDBSCAN, and as communities of arguments above a similarity."""

from typing import Literal

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from scipy.sparse.csgraph import connected_components

from cdqi.tools.dalism import OUTLIER, Labels, Vectors
from cdqi.tools.dalism.neighbours import distance, spanning_tree

Clustering = Literal["hdbscan", "communities"]

SMALLEST_NARRATIVE = 3
COMMUNITY_SIMILARITY = 0.6
_SAME_ARGUMENT = 0.99999


def cluster(
    vectors: Vectors, smallest: int = SMALLEST_NARRATIVE, threshold: float = COMMUNITY_SIMILARITY
) -> dict[Clustering, Labels]:
    """Both ways, with narratives of at least `smallest` arguments, numbered as first raised."""
    if len(vectors) < smallest:
        alone = np.full(len(vectors), OUTLIER)
        return {"hdbscan": alone, "communities": alone}
    tree = spanning_tree(vectors)
    return {
        "hdbscan": _renumbered(_by_density(tree, smallest), smallest),
        "communities": _renumbered(_by_threshold(tree, threshold), smallest),
    }


def members(labels: Labels) -> list[list[int]]:
    """The positions of each narrative's arguments."""
    found: list[list[int]] = [[] for _ in range(labels.max(initial=OUTLIER) + 1)]
    for position, label in enumerate(labels.tolist()):
        if label != OUTLIER:
            found[label].append(position)
    return found


def centroids(vectors: Vectors, labels: Labels) -> Vectors:
    """The direction of each narrative's mean."""
    means = np.zeros((labels.max(initial=OUTLIER) + 1, vectors.shape[1]), dtype=np.float32)
    for label, positions in enumerate(members(labels)):
        total = vectors[positions].sum(axis=0)
        means[label] = total / np.linalg.norm(total)
    return means


def _by_density(tree: csr_array, smallest: int) -> Labels:
    from hdbscan import HDBSCAN

    # With one sample, mutual reachability is plain distance, so the tree is all HDBSCAN needs.
    # Leaves, because excess of mass often makes one narrative of most of a hearing.
    model = HDBSCAN(smallest, min_samples=1, metric="precomputed", cluster_selection_method="leaf")
    labels = model.fit_predict(csr_matrix(tree + tree.T))
    # Copies of one argument are all equally near, and such ties can split into several leaves.
    copies = _by_threshold(tree, _SAME_ARGUMENT)
    shared = np.full(len(labels), OUTLIER)
    np.maximum.at(shared, copies, labels)
    # HDBSCAN never makes just one cluster, but enough copies are a narrative even with no other.
    lone = labels.max() + 1 + copies
    return np.asarray(np.where(shared[copies] == OUTLIER, lone, shared[copies]))


def _by_threshold(tree: csr_array, threshold: float) -> Labels:
    """Cutting the tree's long links leaves the same components as linking every close pair."""
    close = tree.copy()
    close.data[close.data >= distance(threshold)] = 0
    close.eliminate_zeros()
    return connected_components(close, directed=False)[1].astype(np.intp)


def _renumbered(labels: Labels, smallest: int) -> Labels:
    numbered = np.full(len(labels), OUTLIER)
    for label, positions in enumerate(sorted(m for m in members(labels) if len(m) >= smallest)):
        numbered[positions] = label
    return numbered
