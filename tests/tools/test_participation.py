from collections import Counter
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdqi.tools.participation import gini, notable, participation, pooled_median, spreads
from cdqi.tools.strata import equal_sample, proportional_sample
from cdqi.transcripts.values import Turn

amounts = st.lists(st.integers(1, 5000), min_size=2, max_size=30)


def said(speaker, words, role=None):
    return Turn(speaker, "word " * words, role)


def test_the_figures_of_a_meeting_worked_by_hand():
    turns = [said("A", 50, "chair"), said("B", 30), said("A", 10, "chair"), said("C", 10)]
    found = participation(turns)
    assert (found.turns, found.speakers, found.words, found.median_turn) == (4, 3, 100, 20)
    assert (found.chair_share, found.top_share) == (0.6, 0.6)
    assert found.gini == pytest.approx(1 / 3)


def test_what_cannot_be_computed_is_none_and_a_heckle_makes_no_speaker():
    found = participation([said("A", 9), said("Voices", 1, "interjection")])
    assert (found.turns, found.speakers, found.words) == (2, 1, 10)
    assert found.chair_share is None
    assert found.gini is None
    assert spreads([found])["gini"] is None
    assert spreads([found])["words"].sd is None


def test_captions_without_names_say_nothing_of_who_spoke_how_much():
    found = participation([said(f"Unnamed speaker {number}", 5 * number) for number in (1, 2, 3)])
    assert (found.gini, found.top_share) == (None, None)


@given(amounts)
def test_gini_is_half_the_relative_mean_difference(values):
    differences = sum(abs(a - b) for a in values for b in values)
    assert gini(values) == pytest.approx(differences / (2 * len(values) * sum(values)))


@given(amounts)
def test_the_pooled_median_is_the_median(values):
    values = [value % 7 for value in values]
    assert pooled_median(Counter(values)) == median(values)


def test_two_people_who_take_turns_are_not_the_most_even_meeting():
    meetings = {
        "pair": participation([said("A", 500, "chair"), said("B", 500)]),
        "five": participation([said(name, 10 + n) for n, name in enumerate("ABCDE")]),
    }
    found = {each.distinction: each.id for each in notable(meetings)}
    assert found["most even"] == found["most turns"] == "five"
    assert found["longest"] == found["most chair-dominated"] == "pair"


def strata_of(sizes):
    return [[f"{number}-{at}" for at in range(size)] for number, size in enumerate(sizes)]


@given(st.lists(st.integers(1, 40), min_size=1, max_size=8), st.integers(1, 60), st.integers(0, 99))
def test_each_stratum_gets_its_share_to_within_one(sizes, size, seed):
    strata = strata_of(sizes)
    drawn = proportional_sample(strata, size, seed)
    assert len(set(drawn)) == len(drawn) == min(size, sum(sizes))
    assert drawn == proportional_sample([each[::-1] for each in strata], size, seed)
    for stratum in strata:
        assert abs(len(set(stratum) & set(drawn)) - len(drawn) * len(stratum) / sum(sizes)) < 1


def test_a_transcript_in_a_tiny_stratum_has_the_same_chance_as_any():
    strata = strata_of([1, 12, 7])
    counts = Counter(id_ for seed in range(2000) for id_ in proportional_sample(strata, 4, seed))
    assert len(counts) == 20
    assert all(abs(count / 2000 - 0.2) < 0.035 for count in counts.values())


def test_an_equal_sample_takes_all_of_a_small_stratum():
    drawn = equal_sample(strata_of([1, 9]), 3, 0)
    assert Counter(id_[0] for id_ in drawn) == {"0": 1, "1": 3}
