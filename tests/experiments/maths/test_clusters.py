import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_samples

from content.experiments.maths import clusters
from flatwords import neighbours
from flatwords.neighbours import unit_rows
from support.reports import clustered

METHODS = {
    "ward": lambda units: clusters.cut_tree(clusters.ward_tree(units), 4),
    "kmeans": lambda units: clusters.kmeans(units, 4),
    "dbscan": lambda units: clusters.dbscan(clusters.cosine_graph(units, 0.6), 5),
    "louvain": lambda units: clusters.louvain(clusters.cosine_graph(units, 0.3), 1),
}


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(neighbours, "BLOCK_CELLS", 1)


def planted(noise=0.5):
    vectors, groups = clustered(200, 30, noise=noise)
    return unit_rows(vectors), groups


@pytest.mark.parametrize("method", METHODS)
def test_planted_groups_are_found_and_noise_hides_them(method):
    units, groups = planted()
    assert clusters.agreement(METHODS[method](units), groups) == pytest.approx(1)
    assert abs(clusters.agreement(METHODS[method](planted(noise=100)[0]), groups)) < 0.05


def test_the_tree_is_scipys_own():
    units, _ = planted()
    np.testing.assert_allclose(clusters.ward_tree(units), hierarchy.ward(units), atol=1e-4)


def test_a_graph_holds_exactly_the_pairs_that_reach_its_threshold():
    units, _ = planted(noise=2)
    cosines = units @ units.T - np.eye(len(units))
    loose = clusters.cosine_graph(units, 0.2)
    for graph, threshold in [(clusters.stronger_links(loose, 0.4), 0.4), (loose, 0.2)]:
        np.testing.assert_allclose(graph.toarray(), cosines * (cosines >= threshold), atol=1e-6)


def test_dbscan_on_a_graph_is_dbscan_on_the_vectors():
    units, _ = planted(noise=1.4)
    expected = DBSCAN(eps=0.4, min_samples=5, metric="cosine").fit_predict(units)
    assert expected.min() == -1 < 0 < expected.max()
    assert (clusters.dbscan(clusters.cosine_graph(units, 0.6), 5) == clusters.by_size(expected)).all()


def test_resolution_runs_from_a_lump_to_small_communities_and_no_links_leave_dust():
    units, _ = planted(noise=2)
    graph = clusters.cosine_graph(units, 0.2)
    assert clusters.cluster_sizes(clusters.louvain(graph, 0.01)).tolist() == [200]
    assert clusters.cluster_sizes(clusters.louvain(graph, 5)).max() < 40
    assert (clusters.louvain(clusters.stronger_links(graph, 0.999), 1) == -1).all()


def test_clusters_are_numbered_by_size_and_lone_rows_are_left_out():
    assert clusters.by_size(np.array([7, 7, 3, 5, 5, 5, -1, -1, -1, -1])).tolist() == [
        1,
        1,
        -1,
        0,
        0,
        0,
        -1,
        -1,
        -1,
        -1,
    ]


@given(st.integers(0, 1000), st.integers(2, 8))
def test_silhouettes_are_scikit_learns(seed, count):
    units, _ = planted()
    labels = clusters.by_size(np.random.default_rng(seed).integers(-1, count, len(units)))
    found, inside = clusters.silhouettes(units, labels), labels >= 0
    np.testing.assert_allclose(
        found[inside], silhouette_samples(units[inside], labels[inside], metric="cosine"), atol=1e-4
    )
    assert np.isnan(found[~inside]).all()


def test_one_cluster_has_no_silhouette():
    assert np.isnan(clusters.silhouettes(planted()[0], np.zeros(200, int))).all()


@pytest.mark.parametrize(
    ("labels", "expected"),
    [([0, 0, 0, 1, 1, -1], (1 / 2, 4 / 15)), ([0] * 6, (1, 1)), ([-1] * 6, (0, 0))],
    ids=["by hand", "lump", "dust"],
)
def test_pairs_together_against_chance(labels, expected):
    assert clusters.pairs_together(np.array(labels), np.array([[0, 2], [4, 5]])) == pytest.approx(expected)


def test_rows_that_are_left_out_do_not_agree_as_a_cluster_would():
    groups = np.arange(40) // 20
    assert clusters.agreement(groups - 1, groups) < 0.5


def test_members_run_from_the_centre_outwards():
    angles = np.array([0.5, 0.1, 0.0, 3.0, 3.1])
    units = np.column_stack([np.cos(angles), np.sin(angles)])
    (members,) = clusters.members_from_the_centre(units, np.array([0, 0, 0, -1, -1]))
    assert members.tolist() == [1, 2, 0]
