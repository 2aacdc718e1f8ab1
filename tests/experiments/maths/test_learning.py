import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from content.experiments.maths.learning import (
    all_pairs,
    pairs_in_order,
    principal_axes,
    some_pairs,
    spare_rows,
)
from flatwords.reducers.drlim import Pairs

PAIRS = all_pairs(np.random.default_rng(0).normal(size=(100, 6)) * [5, 3, 1, 1, 1, 1])


def test_spare_words_leave_out_the_held_out_in_any_case():
    words = ["king", "King", "straße", "queen", "dogs", "3rd", "New_York", "strasse"]
    assert sorted(spare_rows(words, ["KING", "Straße"], seed=0)) == [3, 4]


@given(st.integers(1, 1000), st.integers(0, 100))
def test_a_larger_draw_of_pairs_holds_the_smaller(count, seed):
    fewer, more = some_pairs(PAIRS, count, seed), some_pairs(PAIRS, 2 * count, seed)
    assert len(fewer.rows) == count
    assert np.array_equal(fewer.rows, more.rows[:count])
    assert np.array_equal(fewer.alike, more.alike[:count])


def test_pca_sees_only_the_words_in_the_pairs():
    few = some_pairs(PAIRS, 6, seed=0)

    def agreement(vectors):
        return np.abs(PCA(2).fit(vectors).components_ @ principal_axes(few)).diagonal()

    assert agreement(few.vectors[np.unique(few.rows)]) == pytest.approx(1, abs=1e-4)
    assert agreement(few.vectors) != pytest.approx(1, abs=1e-4)


def test_pairs_in_order_by_hand():
    line = np.array([[0.0], [1], [2], [3], [4]])
    rows = np.array([[0, 1], [0, 3], [0, 2], [0, 4]])
    # Alike pairs are 1 and 3 long, unlike ones 2 and 4: three of the four comparisons go the right way.
    assert pairs_in_order(line, Pairs(line, rows, np.array([True, True, False, False]))) == 0.75


def test_a_shuffled_map_orders_pairs_by_chance():
    assert pairs_in_order(PAIRS.vectors, PAIRS) > 0.9
    shuffled = np.random.default_rng(0).permutation(PAIRS.vectors)
    assert pairs_in_order(shuffled, PAIRS) == pytest.approx(0.5, abs=0.06)
