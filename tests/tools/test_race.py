from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.tools.race import disagreement_follows, judge_revision, worst_disagreements
from tests.tools.simulated_raters import REVISIONS, rate, run_race, table

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
nan = np.nan


def wording(name, units=100):
    """The same segments each time, under one of the simulated wordings."""
    rng = np.random.default_rng(0)
    quality, words = rng.normal(size=units), rng.integers(50, 1500, units)
    return table(REVISIONS[name](rng, quality, words), words=words)


def constant(ratings):
    return replace(ratings, scores=np.full(ratings.scores.shape, 3.0))


@pytest.mark.parametrize(
    ("name", "outcome", "phrase"),
    [
        ("much better (α 0.8)", "winning", "more than"),
        ("no better", "lost", "noise could explain"),
        ("worse (α 0.1)", "lost", "clearly worse"),
        ("90% in one level", "refused", "in one level"),
        ("a count of words", "refused", "count of words"),
        ("not-applicable when hard", "refused", "Not-applicable"),
        ("another construct", "refused", "drifts"),
    ],
)
def test_final_rulings(name, outcome, phrase):
    ruling = judge_revision(wording("no better"), wording(name), to_come=0)
    assert ruling.outcome == outcome and phrase in ruling.reason


def test_only_clear_losers_stop_early_in_a_short_race():
    good, weak = wording("much better (α 0.8)", 16), wording("worse (α 0.1)", 16)
    assert judge_revision(good, weak, to_come=16).outcome == "lost"
    assert judge_revision(good, good, to_come=16).outcome == "undecided"


def test_a_rewording_that_is_no_better_stops_at_halfway_and_not_before():
    same, better = wording("no better", 37), wording("better (α 0.6)", 37)
    ruling = judge_revision(same, same, to_come=38)
    assert ruling.outcome == "lost" and "halfway" in ruling.reason
    assert judge_revision(same, same, to_come=111).outcome == "undecided"
    assert judge_revision(same, better, to_come=38).outcome != "lost"


@pytest.mark.parametrize("sizes", [(6, 8), (12, 24, 48)])
def test_noise_rarely_unseats_the_incumbent(sizes):
    outcomes = Counter(run_race(REVISIONS["no better"], sizes, seed) for seed in range(100))
    assert outcomes["winning"] <= 12 and not outcomes["undecided"]


def test_a_large_gain_usually_wins_on_sixteen_segments():
    outcomes = [run_race(REVISIONS["much better (α 0.8)"], (8, 16), seed) for seed in range(50)]
    assert outcomes.count("winning") >= 35


def test_an_undefined_incumbent_yields_only_to_a_clearly_positive_alpha():
    good, weak = wording("much better (α 0.8)", 12), wording("worse (α 0.1)", 12)
    ruling = judge_revision(constant(good), good, to_come=0)
    assert (ruling.outcome, ruling.alpha_before) == ("winning", None)
    assert judge_revision(constant(weak), weak, to_come=0).outcome == "lost"
    assert judge_revision(weak, constant(weak), to_come=0).outcome == "refused"


def test_an_honest_wording_beats_a_count_of_words_with_higher_alpha():
    ruling = judge_revision(wording("a count of words"), wording("better (α 0.6)"), to_come=0)
    assert ruling.outcome == "winning" and ruling.alpha_after < ruling.alpha_before


def test_declining_only_the_few_hard_segments_is_refused():
    scores = np.array([[level] * 3 for level in (1, 2, 3, 4)] * 23 + [[1, 4, 4]] * 8, dtype=float)
    dodged = np.where(np.ptp(scores, axis=1, keepdims=True) > 0, nan, scores)
    ruling = judge_revision(table(scores), table(dodged), to_come=0)
    assert ruling.outcome == "refused" and "hard segments" in ruling.reason


def test_a_reversed_scale_is_drift_even_on_few_segments():
    good = wording("much better (α 0.8)", 10)
    lenient = replace(good, scores=np.clip(good.scores + np.array([-1, 0, 1]), 1, 4))
    reversed_ = replace(good, scores=np.repeat(5 - good.scores[:, :1], 3, axis=1))
    assert "drifts" in judge_revision(lenient, reversed_, to_come=0).reason


@given(st.integers(0, 10**6), st.integers(0, 12), st.sampled_from(["nominal", "ordinal"]))
def test_any_pair_gets_a_final_ruling(seed, units, metric):
    rng = np.random.default_rng(seed)
    quality, words = rng.normal(size=units), rng.integers(1, 99, units)
    blank = rng.random((units, 3)) < rng.choice([0, 0.3, 1])
    old, new = (
        table(np.where(blank, nan, rate(rng, quality, alpha)), metric, words=words)
        for alpha in (0.4, 0.95)
    )
    assert judge_revision(old, new, to_come=0).outcome in ("winning", "lost", "refused")
    assert judge_revision(new, new, to_come=0).outcome != "winning"


def test_worst_disagreements_come_first_and_agreements_never():
    scores = [[2, 2, 2], [2, 2, 3], [1, 4, 4], [3, nan, 3], [3, nan, nan]]
    declined = np.zeros((5, 3), bool)
    declined[3, 1] = True
    ratings = table(scores, "interval", declined=declined)
    assert worst_disagreements(ratings, 10) == [2, 3, 1]
    assert worst_disagreements(ratings, 1) == [2]
    assert worst_disagreements(table(np.zeros((0, 3))), 5) == []


def test_disagreement_follows_a_feature_that_marks_the_disputed_units():
    ratings = table(np.array([[1.0, 1.0], [1.0, 4.0]] * 8))
    assert disagreement_follows(ratings, [0.1, 0.9] * 8) == pytest.approx(1)
    assert disagreement_follows(ratings, [0.9, 0.1] * 7 + [None, None]) == pytest.approx(-1)
    assert disagreement_follows(ratings, [None] * 16) is None
