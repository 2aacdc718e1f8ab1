import numpy as np
import pytest

from content.experiments.maths.shapes import blobs, clumpiness, gap_ratio, width_ratio

CENTRES = np.array([[0, 0], [10, 0], [10, 50]])


def test_blobs_have_the_widths_and_gaps_asked_for():
    shape = blobs(CENTRES, [1, 3, 1], 2000, seed=0)
    assert width_ratio(shape.positions, shape.groups) == pytest.approx(3, rel=0.05)
    assert gap_ratio(shape.positions, shape.groups) == pytest.approx(5, rel=0.05)


def test_shuffled_blobs_are_equally_wide():
    shape = blobs(CENTRES, [1, 3, 1], 2000, seed=0)
    shuffled = np.random.default_rng(0).permutation(shape.groups)
    assert width_ratio(shape.positions, shuffled) == pytest.approx(1, rel=0.05)


def test_clumpiness_of_a_grid_a_random_scatter_and_blobs():
    # 100 points one apart, in an outline 9 wide: a random scatter would have them 0.45 apart.
    assert clumpiness(np.indices((10, 10)).reshape(2, -1).T.astype(float)) == pytest.approx(0.45)
    assert clumpiness(np.random.default_rng(0).uniform(size=(2000, 2))) == pytest.approx(1, abs=0.05)
    assert clumpiness(blobs(CENTRES, [0.5] * 3, 50, seed=0).positions) > 3
