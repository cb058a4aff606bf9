from statistics import fmean

import pytest

from cdqi.tools.sampling import half_width
from tests.tools.simulated_corpus import full_index, sampled_index, simulated_corpus


def test_a_sample_is_unbiased_although_a_high_category_often_does_not_apply():
    corpus = simulated_corpus(400, seed=0)
    samples = [sampled_index(corpus, 0.2, seed) for seed in range(40)]
    assert all(half_width(each) <= 0.2 for each in samples)
    assert fmean(each.cdqi for each in samples) == pytest.approx(full_index(corpus), abs=0.04)
    assert max(each.discussions for each in samples) < 100


def test_a_precision_out_of_reach_reads_everything_once():
    corpus = simulated_corpus(5, seed=1)
    index = sampled_index(corpus, 0.001, 0)
    assert index.segments == sum(len(table.units) for table in corpus.values())
    assert index.cdqi == pytest.approx(full_index(corpus))
