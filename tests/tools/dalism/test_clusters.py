import tracemalloc

import numpy as np
import pytest
from hdbscan import HDBSCAN
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from cdqi.tools.dalism import neighbours
from cdqi.tools.dalism.clusters import centroids, cluster, members
from cdqi.tools.dalism.measures import narrative_distinctness


def scattered(seed, size, themes=5, spread=0.5):
    draw = np.random.default_rng(seed)
    points = draw.normal(size=(themes, 12))[draw.integers(themes, size=size)]
    points += draw.normal(scale=spread, size=points.shape)
    return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)


def groups(labels, smallest=1):
    return sorted(own for own in members(np.asarray(labels)) if len(own) >= smallest)


shapes = st.tuples(st.integers(0, 999), st.integers(3, 300), st.integers(1, 6), st.floats(0.2, 1))


@given(shapes)
def test_the_tree_is_as_short_as_that_of_the_full_matrix(shape):
    vectors = scattered(*shape)
    tree = neighbours.spanning_tree(vectors)
    assert tree.nnz == len(vectors) - 1
    assert tree.sum() == pytest.approx(
        minimum_spanning_tree(squareform(pdist(vectors))).sum(), 1e-5
    )


@settings(max_examples=20)
@given(shapes, st.integers(2, 3))
def test_both_ways_agree_with_clustering_the_full_matrix(shape, smallest):
    vectors = scattered(*shape)
    found = cluster(vectors, smallest, 0.9)
    model = HDBSCAN(smallest, min_samples=1, algorithm="generic", cluster_selection_method="leaf")
    dense = model.fit_predict(vectors.astype(float))
    assert members(found["hdbscan"]) == groups(dense)
    linked = connected_components(vectors @ vectors.T > 0.9)[1]
    assert members(found["communities"]) == groups(linked, smallest)


@pytest.mark.parametrize("size", [0, 1, 2])
def test_too_few_arguments_are_all_outliers(size):
    assert [list(each) for each in cluster(scattered(0, size)).values()] == [[-1] * size] * 2


def test_repeated_arguments_stay_linked():
    vectors = np.tile(np.eye(2, dtype=np.float32), (40, 1))
    for labels in cluster(vectors).values():
        assert labels.tolist() == [0, 1] * 40


def test_one_argument_repeated_is_one_narrative():
    vectors = np.eye(3, dtype=np.float32)[[1, 0, 0, 0, 0, 2]]
    for labels in cluster(vectors).values():
        assert labels.tolist() == [-1, 0, 0, 0, 0, -1]


def test_no_square_matrix_is_made(monkeypatch):
    vectors = scattered(1, 3000, themes=60, spread=0.2)
    expected = cluster(vectors)["hdbscan"]
    distinctness = narrative_distinctness(centroids(vectors, expected))
    monkeypatch.setattr(neighbours, "_CELLS_AT_ONCE", 1000)
    tracemalloc.start()
    labels = cluster(vectors)["hdbscan"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(vectors) ** 2
    assert members(labels) == members(expected)
    assert narrative_distinctness(centroids(vectors, labels)) == pytest.approx(distinctness, 1e-4)
