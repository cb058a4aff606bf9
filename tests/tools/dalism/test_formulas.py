"""Each expected figure is worked out beside it, from the paper's equations."""

from math import nan, sqrt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from cdqi.tools.dalism.clusters import centroids
from cdqi.tools.dalism.evolution import evolve, on_common_time, smooth, window_size
from cdqi.tools.dalism.extracts import key_sentences
from cdqi.tools.dalism.measures import Weights, measure
from cdqi.tools.dalism.windows import choose_arguments, window_spans
from cdqi.tools.dalism.witnesses import majority_effects, pooled_similarity, witness_similarity
from cdqi.transcripts.values import Turn

EAST, NORTH, WEST, BETWEEN = (1, 0), (0, 1), (-1, 0), (0.6, 0.8)


def vectors(*rows):
    return np.array(rows, dtype=np.float32)


def labels(*values):
    return np.array(values, dtype=np.intp)


@pytest.mark.parametrize(
    ("sentences", "spans"),
    [(0, []), (1, [(0, 1)]), (2, [(0, 2)]), (3, [(0, 3)]), (5, [(0, 3), (1, 4), (2, 5)])],
)
def test_windows_have_three_sentences_and_a_step_of_one(sentences, spans):
    assert [(span.start, span.stop) for span in window_spans(sentences)] == spans


@pytest.mark.parametrize(
    ("confidences", "chosen"),
    [
        ([0.6, 0.9, 0.7], [1]),
        ([0.5, 0.5], []),
        ([0.8, 0.8], [0]),
        ([0.9, 0.1, 0.8, 0.1, 0.7], [0, 4]),
        ([nan, 0.6, nan], [1]),
    ],
)
def test_the_more_confident_of_overlapping_windows_is_kept(confidences, chosen):
    assert choose_arguments(window_spans(len(confidences) + 2), confidences) == chosen


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_no_arguments_overlap_and_every_loser_lost_to_a_winner(confidences):
    chosen = choose_arguments(window_spans(len(confidences) + 2), confidences)
    assert all(np.diff(chosen) >= 3)
    for at, confidence in enumerate(confidences):
        beaten = any(abs(at - won) < 3 and confidences[won] >= confidence for won in chosen)
        assert beaten or confidence <= 0.5


SIXTEEN = labels(*[0] * 5, *[1] * 4, *[2] * 3, *[-1] * 4)


def test_sixteen_arguments_in_three_narratives():
    found = measure(SIXTEEN, vectors(EAST, NORTH, BETWEEN), 6, 20, Weights())
    assert (found.arguments, found.narratives, found.outliers) == (16, 3, 4)
    assert found.coherence == 0.75  # 1 - 4/16
    assert found.narrative_diversity == 0.5625  # 3/√16 × 0.75
    # The distances are 1, 0.4 and 0.2: √(1.6/3 × 0.2)
    assert found.narrative_distinctness == approx(0.326599, abs=1e-6)
    assert found.debater_diversity == 1.5  # 6/√16, above 1 as printed
    assert found.argumentativeness == 0.8  # 16/20
    assert found.structure == approx(0.444549, abs=1e-6)  # (0.5625 + 0.326599)/2
    assert found.participation == approx(1.15)  # (1.5 + 0.8)/2
    assert found.dis == approx(0.797275, abs=1e-6)  # (0.444549 + 1.15)/2
    assert found.undefined is None


def test_the_weights_shift_the_score():
    found = measure(SIXTEEN, vectors(EAST, NORTH, BETWEEN), 6, 20, Weights.completed(0.8, None))
    assert found.dis == approx(0.585639, abs=1e-6)  # 0.8 × 0.444549 + 0.2 × 1.15
    assert Weights.completed(None, 0.25) == Weights(0.75, 0.25)


def test_a_speaker_is_measured_in_the_narratives_that_they_used():
    found = measure(labels(0, 2, 2, -1), vectors(EAST, NORTH, BETWEEN), 1, 2, Weights())
    assert found.narrative_diversity == 0.75  # 2/√4 × 3/4
    assert found.narrative_distinctness == approx(0.4)  # √(0.4 × 0.4)
    assert found.dis == approx(0.9125)  # ((0.75 + 0.4)/2 + (1/√4 + 4/2)/2)/2


def test_a_centroid_is_the_direction_of_the_mean():
    found = centroids(vectors(EAST, WEST, NORTH), labels(0, -1, 0))
    assert found == approx(vectors((sqrt(0.5), sqrt(0.5))))


def test_no_arguments_give_a_reason_and_no_score():
    found = measure(labels(), vectors(), 0, 7, Weights())
    assert (found.argumentativeness, found.coherence, found.dis) == (0, None, None)
    assert found.undefined == "There are no arguments."


def test_one_narrative_has_no_distinctness_and_so_no_score_unless_structure_has_no_weight():
    one = labels(0, 0, 0, -1), vectors(EAST), 2, 8
    found = measure(*one, Weights())
    assert (found.narrative_diversity, found.participation) == (0.375, 0.75)
    assert found.narrative_distinctness is found.structure is found.dis is None
    assert "two narratives" in found.undefined
    assert measure(*one, Weights(0, 1)).dis == 0.75


def test_the_window_is_the_root_of_the_count_within_bounds():
    assert [window_size(n) for n in (5, 15, 16, 99, 2500, 50_000)] == [3, 3, 4, 9, 50, 50]


def test_five_arguments_that_drift_apart():
    found = evolve(vectors(EAST, EAST, EAST, NORTH, WEST))
    # The second centre is (2, 1)/3, at cosines 2/√5, 2/√5 and 1/√5. The third is (0, 1)/3.
    assert found.distances == approx([0, 0.254644, 0.666667], abs=1e-6)
    # A span of 3 halves each weight: 0.254644/1.5, and (0.666667 + 0.127322)/1.75
    assert found.smoothed == approx([0, 0.169763, 0.453708], abs=1e-6)
    assert found.time == [0, 0.5, 1]
    assert found.trend == approx(0.453708, abs=1e-6)  # three even points: last less first
    assert found.volatility == approx(0.080739, abs=1e-6)  # |0.283945 - 0.169763|/√2
    assert found.phase_volatility == (None, None, None)
    assert "two steps" in found.undefined
    assert on_common_time(found)[::25] == approx(found.smoothed)


def test_each_phase_has_the_volatility_of_its_third_of_the_steps():
    found = evolve(vectors(*[EAST] * 7, NORTH, WEST))
    # The six steps are 0, 0 | 0, 0 | 0.254644/1.96875, and 0.793989/1.984375 less that.
    assert found.phase_volatility == approx((0, 0, 0.100009), abs=1e-6)


def test_four_arguments_have_no_evolution():
    found = evolve(vectors(EAST, NORTH, WEST, EAST))
    assert (found.trend, found.smoothed, found.undefined) == (
        None,
        [],
        "Evolution needs 5 arguments.",
    )


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40), st.integers(3, 50))
def test_smoothing_agrees_with_pandas(values, span):
    assert smooth(values, span) == approx(pd.Series(values).ewm(span=span).mean().tolist())


def member(party, status):
    return Turn("Member", "", "member", party, details={"majority": status})


def test_members_are_compared_with_every_witness_argument():
    witness, clerk = Turn("W", "", "Witness"), Turn("C", "", "clerk")
    turns = [witness, witness, member("R", "majority"), member("R", "majority")]
    turns += [member("D", "minority"), clerk]
    found = witness_similarity(vectors(EAST, NORTH, EAST, BETWEEN, WEST, EAST), turns)
    assert [(each.party, each.majority, each.member_arguments) for each in found] == [
        ("D", "minority", 1),
        ("R", "majority", 2),
    ]
    assert [each.similarity for each in found] == approx([-0.5, 0.6])  # (1 + 0 + 0.6 + 0.8)/4
    assert witness_similarity(vectors(EAST), [member("R", "majority")]) == []


def test_a_party_in_the_majority_is_tested_against_itself_in_the_minority():
    hearings = [
        ("majority", EAST),
        ("majority", BETWEEN),
        ("minority", NORTH),
        ("minority", BETWEEN),
    ]
    found = [
        each
        for status, said in hearings
        for each in witness_similarity(
            vectors(EAST, said), [Turn("W", "", "witness"), member("R", status)]
        )
    ]
    assert [each.similarity for each in pooled_similarity(found)] == approx([0.8, 0.3])
    [effect] = majority_effects(found)
    assert (effect.measure, effect.first.n, effect.difference) == ("R", 2, approx(0.5))
    assert effect.t == approx(1.386750)  # 0.5/√(0.08/2 + 0.18/2)


def test_the_key_point_is_the_sentence_that_the_narrative_shares():
    arguments = [
        ["Thank you, chair.", "Rents are rising faster than wages."],
        ["Rents keep rising, and wages do not.", "Thank you, chair."],
        ["Thank you, chair.", "The bridge is unsafe."],
    ]
    assert key_sentences(arguments, labels(0, 0, -1)) == [
        "Rents are rising faster than wages.",
        "Rents keep rising, and wages do not.",
        "The bridge is unsafe.",
    ]
