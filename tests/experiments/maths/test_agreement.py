import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group, spearmanr

from content.experiments.maths.agreement import (
    likely_range,
    neighbours_shared,
    rank_correlation,
    resampled_correlations,
)


def test_one_swap_among_four_ranks_scores_four_fifths():
    assert rank_correlation(np.array([1, 2, 3, 4]), np.array([10, 30, 20, 900])) == pytest.approx(0.8)


@given(st.integers(0, 1000))
def test_tied_ranks_agree_with_scipy(seed):
    first, second = np.random.default_rng(seed).integers(5, size=(2, 40))
    assert rank_correlation(first, second) == pytest.approx(spearmanr(first, second).statistic)


def test_the_range_clears_zero_for_a_real_link_and_not_for_a_shuffled_one():
    random = np.random.default_rng(1)
    ratings = random.normal(size=200)
    cosines = ratings + random.normal(size=200)
    low, high = likely_range(resampled_correlations(cosines, ratings))
    assert 0.5 < low < rank_correlation(cosines, ratings) < high < 0.8
    low, high = likely_range(resampled_correlations(random.permutation(cosines), ratings))
    assert low < 0 < high


def test_a_turned_and_stretched_space_shares_every_neighbour_and_a_shuffled_one_few():
    random = np.random.default_rng(0)
    space = random.normal(size=(201, 8))
    twin = space @ ortho_group.rvs(8, random_state=0) * random.uniform(1, 9, size=(201, 1))
    assert neighbours_shared(space, twin, 10) == 1
    assert neighbours_shared(space, random.permutation(twin), 10) == pytest.approx(10 / 200, abs=0.02)
