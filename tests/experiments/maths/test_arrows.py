from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from content.experiments.maths.arrows import arrow_angles, mismatched_questions, random_questions


def test_angles_on_a_square():
    corners = np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]])
    questions = np.array([[0, 1, 2, 3], [0, 1, 3, 2], [0, 1, 0, 2], [0, 1, 0, 3], [0, 1, 2, 2]])
    assert arrow_angles(corners, questions) == pytest.approx([0, 180, 90, 45, 90], abs=1e-3)


@given(st.integers(0, 1000), st.floats(0.01, 100))
def test_turning_moving_and_enlarging_a_map_changes_no_angle(seed, scale):
    positions = np.random.default_rng(seed).normal(size=(20, 3))
    questions = random_questions(20, 30, seed)
    moved = scale * positions @ ortho_group.rvs(3, random_state=seed) + 5
    assert arrow_angles(moved, questions) == pytest.approx(arrow_angles(positions, questions), abs=0.05)


@pytest.mark.parametrize(("dims", "expected"), [(2, 30 / 180), (300, 0)])
def test_random_arrows_are_parallel_as_often_as_geometry_says(dims, expected):
    positions = np.random.default_rng(0).normal(size=(2000, dims))
    angles = arrow_angles(positions, random_questions(2000, 5000, seed=1))
    assert (angles <= 30).mean() == pytest.approx(expected, abs=0.02)


def test_mismatched_questions_keep_each_side_but_no_true_pair():
    questions = np.array([[a, a + 10, c, c + 10] for a, c in permutations(range(10), 2)])
    pairs = mismatched_questions(questions, seed=0).reshape(-1, 2)
    assert len(pairs) > len(questions)
    assert (pairs[:, 0] < 10).all()
    assert (pairs[:, 1] >= 10).all()
    assert (pairs[:, 1] != pairs[:, 0] + 10).all()
