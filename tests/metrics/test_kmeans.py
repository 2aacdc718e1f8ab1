import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from flatwords.metrics.grouping import group_numbers, kmeans_groups
from flatwords.metrics.kmeans import group_centres, kmeans
from flatwords.neighbours import unit_rows
from support.reports import clustered


def test_three_clumps_on_a_line():
    line = np.array([[0], [1], [10], [11], [12], [30]], dtype=np.float32)
    assert group_numbers(kmeans(line, 3, 1).tolist()).tolist() == [0, 0, 1, 1, 1, 2]
    assert group_centres(line, np.array([0, 0, 1, 1, 1, 3]), 4).ravel().tolist() == [0.5, 11, 0, 30]


@pytest.mark.parametrize(("rows", "count", "starts"), [(12, 2, 10), (140, 14, 10), (1200, 10, 1)])
def test_it_finds_scikit_learns_clusters_even_in_noise(rows, count, starts):
    vectors = unit_rows(np.random.default_rng(rows).normal(size=(rows, 20)))
    theirs = KMeans(count, n_init=starts, random_state=0).fit_predict(vectors)
    assert kmeans(vectors, count, starts).tolist() == theirs.tolist()


def test_it_finds_planted_groups_and_not_shuffled_ones():
    vectors, groups = clustered(200, 20, 5)
    found = kmeans(vectors, 5, 10)
    assert adjusted_rand_score(groups, found) > 0.95
    assert abs(adjusted_rand_score(np.random.default_rng(0).permutation(groups), found)) < 0.05


@given(st.integers(0, 999), st.integers(1, 8))
def test_each_row_ends_nearest_to_its_own_centre(seed, count):
    vectors = np.random.default_rng(seed).normal(size=(30, 3))
    labels = kmeans(vectors, count, 2)
    centres = [vectors[labels == label].mean(axis=0) for label in range(count)]
    assert cdist(vectors, centres).argmin(axis=1).tolist() == labels.tolist()


@pytest.mark.parametrize("distinct", [1, 3])
def test_equal_vectors_are_never_split(distinct):
    pile = np.arange(60) % distinct
    vectors = unit_rows(clustered()[0][pile])
    assert kmeans_groups(vectors, group_numbers([""] * 60)).tolist() == pile.tolist()
