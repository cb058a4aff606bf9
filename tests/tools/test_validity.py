from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr, ttest_1samp, ttest_rel

from cdqi.tools.alt_test import Contest, alt_tests
from cdqi.tools.corrected_means import Labelled, corrected_means
from cdqi.tools.cross_validation import FAILED, macro_f1, stratified_folds
from cdqi.tools.human_agreement import People, consensus
from cdqi.tools.mean_differences import mean_difference
from cdqi.tools.proportions import most_draws, share_interval, size_for
from cdqi.tools.ratings import Ratings
from cdqi.tools.spearman import spearman, spearman_difference
from tests.tools.simulated_coding import Design, coverage, draw, simulate

NAN = np.nan
pairs = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=9, max_size=40)


def test_rho_worked_on_paper():
    # The ranks differ by 1, 1, 1, 1 and 0, so ρ = 1 − 6·4 / (5·24). 16 of 120 orders reach ±0.8.
    found = spearman(np.array([1.0, 2, 3, 4, 5]), np.array([2.0, 1, 4, 3, 5]))
    assert (found.rho, found.p, found.n) == pytest.approx((0.8, 16 / 120, 5))
    assert found.interval[0] < 0 < 0.8 < found.interval[1]


@given(pairs)
def test_rho_and_p_are_scipys(rows):
    first, second = np.array(rows, dtype=float).T
    found = spearman(first, second)
    if len(set(first)) == 1 or len(set(second)) == 1:
        assert found.rho is None and "same" in found.undefined_reason
    else:
        assert (found.rho, found.p) == pytest.approx(tuple(spearmanr(first, second)), abs=1e-7)
        assert -1 <= found.interval[0] <= found.rho <= found.interval[1] <= 1


def test_a_weight_counts_like_repeated_rows():
    first, second, weights = np.random.default_rng(0).integers(1, 5, (3, 30))
    repeated = spearmanr(np.repeat(first, weights), np.repeat(second, weights))[0]
    assert spearman(first * 1.0, second * 1.0, weights=weights * 1.0).rho == pytest.approx(repeated)


def test_copies_within_a_transcript_do_not_narrow_the_interval():
    truth, noise = np.random.default_rng(1).normal(size=(2, 30))
    alone = spearman(truth, truth + noise)
    names = list(map(str, np.repeat(range(30), 10)))
    copied = spearman(np.repeat(truth, 10), np.repeat(truth + noise, 10), names)
    assert copied.interval == pytest.approx(alone.interval, abs=0.08)


def test_the_paired_difference_finds_a_small_steady_gain():
    truth, noise, more = np.random.default_rng(2).normal(size=(3, 300))
    better, worse = truth + noise, truth + 1.2 * noise + 0.1 * more
    assert spearman(better, truth).interval[0] < spearman(worse, truth).interval[1]
    assert spearman_difference(better, worse, truth).sign == 1


@pytest.mark.parametrize(
    "design",
    [
        Design(),
        Design(codes=150, sampling="transcripts"),
        Design(sampling="uneven"),
        Design(codes=150, rare_where_poor=0.7),
    ],
)
def test_corrected_intervals_cover_the_truth_with_a_biased_model(design):
    found = simulate(design, 1000, seed=1)
    assert np.mean([each.model for each in found]) > 2.9
    assert np.mean([each.corrected for each in found]) == pytest.approx(2.5, abs=0.02)
    assert 0.93 <= coverage([each.interval for each in found]) <= 0.97


def test_independent_texts_give_what_ppi_python_gives():
    data, homes = draw(Design(5000, (1, 1), codes=500), np.random.default_rng(0))
    found = corrected_means({"c": data}, homes)[0]["c"]
    # ppi_mean_ci of ppi-python 0.2.3 gave these: tuning its own weight, and then with ours.
    assert found.interval == pytest.approx((2.4336, 2.5534), abs=0.005)
    assert found.corrected == pytest.approx((2.43129931 + 2.55098161) / 2, abs=1e-7)


def test_a_constant_bias_is_removed_and_each_discussion_counts_once():
    truth = np.array([1.0, 2] * 10 + [3, 3])
    coded = np.arange(22) % 3 != 2
    data = Labelled(truth + 1, np.where(coded, truth, NAN), coded * 1.0, (1, 4))
    means, index = corrected_means({"a": data, "b": data}, ["long"] * 20 + ["short"] * 2)
    assert (means["a"].model, means["a"].corrected) == pytest.approx((3.25, 2.25))
    assert index.corrected == pytest.approx(2.25)


@pytest.mark.parametrize("model_declines", [True, False])
def test_a_discussion_counts_once_however_seldom_the_category_applies(model_declines):
    people = np.array([4.0] * 10 + [1] + [NAN] * 9)
    model = people if model_declines else np.nan_to_num(people, nan=1)
    data = Labelled(model, people, np.ones(20), (1, 4))
    found = corrected_means({"c": data}, ["often"] * 10 + ["seldom"] * 10)[0]["c"]
    assert (found.model, found.corrected, found.people_only) == pytest.approx((2.5, 2.5, 2.5))


def test_whole_transcripts_show_where_a_category_applies_though_the_model_does_not():
    design = Design(codes=300, sampling="transcripts", rare_where_poor=0.7, model_notices=False)
    found = simulate(design, 300)
    assert np.mean([each.corrected for each in found]) == pytest.approx(2.5, abs=0.03)


def test_too_few_codes_give_a_reason_and_no_index():
    data, homes = draw(Design(codes=9), np.random.default_rng(0))
    means, index = corrected_means({"c": data}, homes)
    assert means["c"].corrected is index is None
    assert "there are 9" in means["c"].undefined_reason


def test_the_alt_test_worked_on_paper():
    # Against Bo, Al is nearer on 4 units, the model on 6, and they tie on 30.
    al, bo = np.array([1.0] * 4 + [2] * 6 + [1] * 30), np.ones(40)
    model = np.array([2.0] * 4 + [1] * 36)
    found = alt_tests({"c": Contest(model, {"al": al, "bo": bo})}, 0.2)["c"]
    expected = ttest_1samp([1] * 4 + [-1] * 6 + [0] * 30, 0.2, alternative="less").pvalue
    assert found.p_values["al"] == pytest.approx(expected)
    # Against Al, Bo is nearer on 4 and ties on the rest: p is 0.023, under BY's 0.05 · 2 / 3.
    assert (found.passed, found.winning_rate, found.advantage) == (True, 1, 0.9)
    assert not alt_tests({"c": Contest(model + 2, {"al": al, "bo": bo})}, 0.2)["c"].passed
    alone = alt_tests({"c": Contest(model, {"al": al})}, 0.2)["c"]
    assert alone.passed is None and "another coder" in alone.undefined_reason


def test_consensus_breaks_ties_towards_the_first_rater():
    levels = np.array([[1, 2, NAN], [2, 1, NAN], [1, 4, 4], [NAN, NAN, NAN], [NAN, 3, 1]])
    np.testing.assert_equal(consensus(levels, (1, 2, 3, 4), False), [1, 2, 3, NAN, 2])
    np.testing.assert_equal(consensus(levels, (1, 2, 3, 4), True), [1, 2, 4, NAN, 3])


def people(scores):
    names = tuple(map(str, range(len(scores))))
    raters = tuple("abc"[: scores.shape[1]])
    codes = Ratings(scores, scores < 0, (1, 2, 3, 4), "ordinal", raters, names, names)
    return People(codes, np.ones(len(scores)))


def test_word_count_gets_its_better_direction():
    truth = np.repeat([1.0, 2, 3, 4], 10)
    model = truth + np.random.default_rng(0).normal(0, 1, 40)
    baseline, gain = people(truth[:, None]).word_count(100 - 10 * truth, model[:, None])
    assert (baseline.correlation.rho, baseline.alpha) == pytest.approx((-1, 1))
    assert gain.sign == -1


def test_alpha_sees_a_bias_that_rho_does_not():
    truth = np.repeat([1.0, 2, 3], 10)
    coders = people(np.column_stack([truth, truth]))
    match = coders.match(truth[:, None] + 1)
    assert match.correlation.rho == pytest.approx(1) and match.alpha < 0.5
    assert coders.among_themselves().alpha == 1
    assert people(truth[:, None]).among_themselves() is None


def test_means_of_people_are_compared_with_the_unrounded_ensemble():
    first = np.repeat([1.0, 2, 3], 10)
    match = people(first[:, None] + 0.5).match(np.column_stack([first, first + 1]))
    assert match.alpha == 1


def test_groups_in_the_same_discussions_are_paired():
    first, second = np.random.default_rng(0).normal(size=(2, 12))
    found = mean_difference(*({str(k): v for k, v in enumerate(x)} for x in (first, second)))
    assert found.interval == pytest.approx(tuple(ttest_rel(first, second).confidence_interval()))
    assert mean_difference({"a": 2}, {"b": 1, "c": 2}) == replace(found, value=0.5, interval=None)


def test_wilsons_interval_shrinks_to_a_point_as_the_sample_fills_the_discussion():
    assert share_interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert share_interval(0.5, 100, 199) == pytest.approx((0.4314, 0.5686), abs=1e-4)
    assert share_interval(0.5, 100, 100) == (0.5, 0.5)


@given(st.floats(0.01, 0.49), st.integers(1, 2000), st.floats(0, 1))
def test_no_share_needs_more_draws_than_the_estimate(precision, population, share):
    size = size_for(precision, population, share)
    low, high = share_interval(share, size, population)
    assert max(share - low, high - share) <= precision
    assert size <= most_draws(precision, population) <= population


def test_the_papers_benchmark_is_split_in_proportion():
    labels = np.array([1] * 40 + [0] * 108)
    folds, test = stratified_folds(labels, 0)
    assert (len(test), labels[test].sum()) == (50, 14)
    assert sorted(np.concatenate([*folds, test])) == list(range(148))
    assert {labels[fold].sum() for fold in folds} == {5, 6}


def test_macro_f1_counts_a_failure_as_wrong():
    # F1 is 2/3 for the ones (one of two found), and 1 for the zeros.
    assert macro_f1(np.array([1, 1, 0, 0]), np.array([1, FAILED, 0, 0])) == pytest.approx(5 / 6)
