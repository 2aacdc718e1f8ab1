import numpy as np
import pytest

from content.experiments.maths.crowding import nearest_to_farthest, relative_distances


def test_three_points_on_a_line():
    distances = relative_distances(np.array([[0.0], [1], [3]]))
    assert distances.tolist() == [0.5, 1.5, 1]
    # The three points' own ratios are 1/3, 1/2 and 2/3.
    assert nearest_to_farthest(distances) == pytest.approx(1 / 2)


def test_the_spread_in_a_box_is_what_theory_gives():
    # A squared gap between uniform numbers has mean 1/6 and variance 7/180, so distances spread by sqrt(0.35 / d).
    distances = relative_distances(np.random.default_rng(0).random((300, 200)))
    assert distances.std() == pytest.approx(np.sqrt(0.35 / 200), rel=0.05)
    assert nearest_to_farthest(distances) > 0.75


def test_a_flat_sheet_in_many_dimensions_does_not_bunch():
    random = np.random.default_rng(0)
    assert (
        nearest_to_farthest(relative_distances(random.random((300, 2)) @ random.normal(size=(2, 200)))) < 0.1
    )
