import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import NearestCentroid

from content.experiments.maths.senses import best_blend, nearest_senses, share_placed, share_placed_shuffled
from flatwords.neighbours import unit_rows

SENSES = np.arange(24) % 2


def uses(gap, dims=200, seed=0):
    return unit_rows(np.random.default_rng(seed).normal(size=(24, dims)) + gap * np.eye(dims)[SENSES])


def test_distinct_senses_are_all_placed_and_shuffled_ones_are_not():
    assert share_placed(uses(15), SENSES) == 1
    assert share_placed_shuffled(uses(15), SENSES, 30) == pytest.approx(0.5, abs=0.1)


def test_a_use_cannot_vouch_for_itself():
    # With itself in the centre, every one of these noise vectors would be placed rightly.
    assert np.mean([share_placed(uses(0, seed=seed), SENSES) for seed in range(10)]) < 0.6


def test_verdicts_agree_with_scikit_learns_nearest_centroid():
    noisy = uses(2, dims=6)
    expected = cross_val_predict(NearestCentroid(), noisy, SENSES, cv=LeaveOneOut())
    assert 0.6 < (expected == SENSES).mean() < 1
    # It measures distance to the mean and we measure angle, which can differ right on the border.
    assert (nearest_senses(noisy, SENSES, np.ones(24, bool)) == expected).sum() >= 23


def test_uses_that_are_not_known_are_judged_but_move_no_centre():
    vectors = np.eye(2)[[0, 0, 1, 1, 1, 1, 1, 1, 1]]
    senses = np.array([0, 0, 1, 1, 0, 0, 0, 0, 0])
    assert nearest_senses(vectors, senses, np.arange(9) < 4).tolist() == [0, 0, 1, 1, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("target", "shares", "cosine"),
    [
        ([0.6, 0.8, 0], [3 / 7, 4 / 7], 1),
        ([3 / 13, 4 / 13, 12 / 13], [3 / 7, 4 / 7], 5 / 13),
        ([0.6, -0.8, 0], [1, 0], 0.6),
        ([0, 0, 1], [0, 0], 0),
    ],
)
def test_blends_of_two_axes(target, shares, cosine):
    found, closeness = best_blend(np.array(target), np.eye(3)[:2])
    assert [*found, closeness] == pytest.approx([*shares, cosine])
