from itertools import permutations

import numpy as np
import pytest

from flatwords.metrics.pairs import pair_cosines, random_pairs, rated_pairs

RATED = [("old", "new", 1.5), ("smart", "clever", 9.0), ("new", "fresh", 6.8)]


def test_random_pairs_are_even_over_every_two_different_rows():
    pairs, counts = np.unique(random_pairs(3, 6000), axis=0, return_counts=True)
    assert list(map(tuple, pairs)) == list(permutations(range(3), 2))
    assert counts == pytest.approx(1000, rel=0.1)


def test_a_rated_pair_needs_both_words_and_neither_held_out():
    words = ["fresh", "new", "smart", "old"]
    rows, ratings = rated_pairs(words, RATED)
    assert (rows.tolist(), ratings.tolist()) == ([[3, 1], [1, 0]], [1.5, 6.8])
    assert rated_pairs(words, RATED, held_out=["OLD"])[0].tolist() == [[1, 0]]
    assert rated_pairs(["smart"], RATED)[0].shape == (0, 2)


def test_cosines_by_hand():
    units = np.array([[1, 0], [0.6, 0.8], [0, -1]])
    assert pair_cosines(units, np.array([[0, 1], [1, 2], [2, 0]])) == pytest.approx([0.6, -0.8, 0])
