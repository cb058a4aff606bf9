import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.codebooks.schema import Category, Level
from cdqi.tools.index import discussion_index, pooled_index
from cdqi.tools.scores import STATUSES, ScoreTable, Unit, blank_cells

NA, FAILED = "not-applicable", "failed"


def table(rows, scales=((1, 2, 3, 4), (1, 2, 3, 4)), nominal=()):
    """`rows` is segments × categories × models, or × repeats too."""
    given = np.array(rows, dtype=object)
    given = given if given.ndim == 4 else given[..., None]
    cells = blank_cells(*given.shape)
    for at, value in np.ndenumerate(given):
        scored = not isinstance(value, str)
        rank = scales[at[1]].index(value) if scored else -1
        cells[at] = STATUSES.index("scored" if scored else value), rank, rank, np.nan
    categories = tuple(
        Category(
            id=f"c{at}",
            name=f"C{at}",
            definition="Any.",
            measurement="nominal" if at in nominal else "ordinal",
            levels=[Level(value=value, anchor="Any.") for value in scale],
        )
        for at, scale in enumerate(scales)
    )
    units = tuple(Unit("t", at, at, at, 10, "") for at in range(len(rows)))
    return ScoreTable(units, categories, tuple("AB"[: given.shape[2]]), cells)


def test_the_index_worked_on_paper():
    # A: (1+2+3)/3 = 2 and (4+4)/2 = 4, so 3.  B: 3 and (1+2+3)/3 = 2, so 2.5.
    index = discussion_index(table([[[1, 3], [4, 1]], [[2, 3], [NA, 2]], [[3, 3], [4, 3]]]))
    assert index.models == {"A": 3, "B": 2.5}
    assert index.cdqi == 2.75
    assert index.categories == {"c0": 2.5, "c1": 3}
    assert index.normalised == pytest.approx(1.75 / 3)
    assert (index.scored, index.not_applicable, index.failed) == (11, 1, 0)


def test_repeats_are_averaged_within_a_model():
    index = discussion_index(table([[[[1, 2]], [[3, 4]]]]))
    assert (index.repeats, index.cdqi) == ([2, 3], 2.5)


def test_mixed_scales_weigh_equally_in_the_normalised_index():
    index = discussion_index(table([[[1], [0]]], scales=((0, 1), (0, 1, 2, 3))))
    assert (index.cdqi, index.normalised) == (0.5, 0.5)
    index = discussion_index(table([[[0], [3]]], scales=((0, 1), (0, 1, 2, 3))))
    assert (index.cdqi, index.normalised) == (1.5, 0.5)


def test_a_nominal_category_stays_out():
    assert discussion_index(table([[[2], [4]]], nominal=[1])).cdqi == 2
    assert discussion_index(table([[[2], [4]]], nominal=[0, 1])).cdqi is None


def test_a_model_that_lost_a_category_to_failures_has_no_index():
    index = discussion_index(table([[[1, 2], [FAILED, 4]]]))
    assert (index.models, index.cdqi, index.failed) == ({"A": None, "B": 3}, 3, 1)
    assert discussion_index(table([[[NA], [NA]]])).cdqi is None


def test_the_interval_of_one_category_is_students():
    # Mean 2.5 and standard error √(1/3)/√4 = 0.2887; t with 3 degrees is 3.182.
    index = discussion_index(table([[[2]], [[2]], [[3]], [[3]]], scales=[(1, 2, 3, 4)]))
    assert index.interval == pytest.approx((1.5813, 3.4187), abs=1e-4)
    assert discussion_index(table([[[2]], [[2]]], scales=[(1, 2, 3, 4)])).interval is None


def test_discussions_count_once_whatever_their_length():
    short, long = table([[[1], [1]]]), table([[[3], [3]]] * 9)
    pooled = pooled_index([discussion_index(short), discussion_index(long)], (1, 4))
    assert (pooled.cdqi, pooled.segments, pooled.interval) == (2, 10, (1, 4))


answers = st.lists(st.sampled_from([1, 2, 3, 4, NA]), min_size=2, max_size=2)


@given(st.lists(st.lists(answers, min_size=2, max_size=2), min_size=1, max_size=6))
def test_the_index_is_the_nested_mean(rows):
    def mean(values):
        present = [value for value in values if value not in (NA, None)]
        return sum(present) / len(present) if present else None

    expected = mean(mean(mean(row[c][m] for row in rows) for c in (0, 1)) for m in (0, 1))
    index = discussion_index(table(rows))
    assert index.cdqi == pytest.approx(expected)
    assert not index.interval or index.interval[0] <= index.cdqi <= index.interval[1]
