from hypothesis import given
from hypothesis import strategies as st
from pytest import approx, mark
from scipy import stats

from cdqi.tools.dalism.differences import difference, paired_difference

samples = st.lists(st.integers(0, 50).map(float), min_size=2, max_size=12, unique=True)


def test_two_samples_worked_on_paper():
    found = difference("x", [4, 6, 8, None], [1, 2, 3])
    assert (found.first.n, found.first.undefined, found.difference) == (3, 1, 4)
    assert found.t == approx(3.098387)  # 4/√(4/3 + 1/3)
    assert found.df == approx(50 / 17)  # (5/3)²/((16/9 + 1/9)/2)
    assert found.cohens_d == approx(2.529822)  # 4/√((4 + 1)/2)
    assert found.hedges_g == approx(2.023858)  # × (1 - 3/15)
    assert (found.ks, found.ks_p) == approx((1, 0.1))  # 2 of the 20 orders are so far apart


@mark.filterwarnings("ignore:ks_2samp")
@given(samples, samples)
def test_welchs_test_agrees_with_scipy(first, second):
    found, expected = (
        difference("x", first, second),
        stats.ttest_ind(first, second, equal_var=False),
    )
    assert found.t_p == approx(expected.pvalue)
    assert found.interval == approx(tuple(expected.confidence_interval()))


def test_too_few_or_constant_figures_give_a_reason_and_no_test():
    assert "two discussions" in difference("x", [1], [2, 3]).undefined
    assert difference("x", [None], [2, 3]).difference is None
    constant = difference("x", [1, 1], [2, 2])
    assert (constant.t_p, constant.cohens_d, constant.ks) == (None, None, 1)
    assert "does not vary" in constant.undefined


def test_pairs_are_kept_only_where_both_have_a_figure():
    found = paired_difference("x", [2, 4, 9, None, 7], [1, 2, 6, 5, None])
    assert (found.first.n, found.second.n, found.difference) == (3, 3, 2)
    assert found.paired_p == approx(0.074180, abs=1e-6)  # t = 2√3 on 2 df: 1 - √(12/14)
    assert paired_difference("x", [1, 2], [1, 2]).paired_p is None
