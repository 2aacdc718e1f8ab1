import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import permutation_test

from content.experiments.maths import bias
from flatwords.neighbours import unit_rows

AXES = np.eye(20, dtype=np.float32)


def test_the_direction_is_the_one_that_the_pairs_share_and_points_to_the_first():
    random = np.random.default_rng(0)
    second = random.normal(size=(8, 20))
    first = second + AXES[3] + random.normal(size=(8, 20)) / 20
    assert bias.pair_direction(first, second)[3] > 0.98
    assert bias.pair_direction(second, first)[3] < -0.98


def test_an_association_is_a_difference_of_mean_cosines():
    assert bias.association(np.array([[0.6, 0.8, 0]]), np.eye(3)[:1], np.eye(3)[1:]) == pytest.approx([0.2])


def test_the_association_test_by_hand():
    test = bias.association_test(np.array([4.0, 3]), np.array([2.0, 1]))
    assert (test.effect, test.p, test.exact) == (
        pytest.approx(2 / np.sqrt(5 / 3)),
        pytest.approx(1 / 6),
        True,
    )
    assert bias.association_test(np.array([2.0, 1]), np.array([4.0, 3])).p == 1


@pytest.mark.parametrize(("sizes", "exact", "within"), [((5, 7), True, 1e-9), ((8, 10), False, 0.01)])
def test_p_is_scipys_exact_one(sizes, exact, within):
    random = np.random.default_rng(1)
    groups = random.normal(0.5, size=sizes[0]), random.normal(size=sizes[1])
    expected = permutation_test(
        groups, lambda a, b, axis: a.mean(axis) - b.mean(axis), alternative="greater", n_resamples=np.inf
    )
    test = bias.association_test(*groups)
    assert (test.p, test.exact) == (pytest.approx(expected.pvalue, abs=within), exact)


def test_unrelated_groups_raise_a_false_alarm_one_time_in_twenty():
    draws = np.random.default_rng(0).normal(size=(600, 2, 5))
    assert np.mean([bias.association_test(*groups).p <= 0.05 for groups in draws]) == pytest.approx(
        0.05, abs=0.02
    )


def test_equal_scores_show_no_effect_and_a_sampled_p_is_never_zero():
    level = bias.association_test(np.ones(4), np.ones(4))
    assert (level.effect, level.p) == (0, 1)
    assert bias.association_test(np.ones(30), np.zeros(30)).p == 1 / bias.MOST_SPLITS


@given(st.integers(0, 1000))
def test_debiased_rows_are_equally_near_both_of_a_pair_which_keep_their_sides(seed):
    units = unit_rows(np.random.default_rng(seed).normal(size=(30, 20)))
    direction = bias.pair_direction(units[:3], units[3:6])
    after = bias.hard_debias(units, direction, np.array([[0, 3], [1, 4], [2, 5]]))
    np.testing.assert_allclose(np.linalg.norm(after, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(after[6:] @ direction, 0, atol=1e-5)
    np.testing.assert_allclose(after[6:] @ after[:3].T, after[6:] @ after[3:6].T, atol=1e-5)
    assert (np.sign(after[:3] @ direction) == np.sign((units[:3] - units[3:6]) @ direction)).all()


@pytest.mark.parametrize(("elsewhere", "expected"), [(5, 1.0), (0, 0.5)])
def test_sides_survive_debiasing_only_if_another_direction_holds_them_too(elsewhere, expected):
    marked = np.arange(400) < 200
    lean = np.outer(np.where(marked, 1, -1), 5 * AXES[0] + elsewhere * AXES[1])
    units = unit_rows(np.random.default_rng(0).normal(size=(400, 20)) + lean)
    assert bias.marked_neighbours(units, range(200), marked, 10).mean() > 0.99
    after = bias.marked_neighbours(bias.neutralise(units, AXES[0]), range(200), marked, 10)
    assert after.mean() == pytest.approx(expected, abs=0.05)


def test_a_shortlist_is_even_unless_the_job_leans():
    texts = np.random.default_rng(0).normal(size=(500, 20)) * (1 - AXES[0])

    def share(lean):
        return bias.shortlist_share(AXES[1] + lean * AXES[0], texts, AXES[0], -AXES[0], 101)

    assert share(0) == 0.5
    assert share(0.3) > 0.6
    assert share(-0.3) == pytest.approx(1 - share(0.3))
    assert share(100) == 1
