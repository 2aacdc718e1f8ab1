import numpy as np
import pytest

from flatwords.experiments import describe_points, make_index
from flatwords.pipeline.experiments.cluster_members import describe_clusters
from support.reports import clustered


def points(kmeans, groups, neighbours=None, **more):
    words = [f"w{row}" for row in range(len(kmeans))]
    return {
        "words": words,
        "kmeans": kmeans,
        "groups": groups,
        "neighbours": neighbours or [[0]] * len(words),
        "closeness": [[1]] * len(words),
        "metric": "cosine",
    } | more


def test_clusters_worked_by_hand():
    # The nearest word to w2 is in the other cluster, so it is the least typical of its own.
    neighbours, to_centre = [[1], [0], [1], [4], [3]], [0.1, 0.1, 0.1, 0.3, 0.2]
    found = describe_clusters(points([0, 0, 1, 1, 1], list("aaabb"), neighbours, to_centre=to_centre))
    assert found["rows"] == [
        {"cluster": "Cluster 1", "size": 3, "typical": ["w4", "w3", "w2"], "group": "b (2)"},
        {"cluster": "Cluster 2", "size": 2, "typical": ["w0", "w1"], "group": "a (2)"},
    ]
    # Of 10 pairs, each side joins 4 and both join 2, where chance would give 1.6.
    assert found["agreement"] == round((2 - 1.6) / (4 - 1.6), 4)


@pytest.mark.parametrize(("metric", "first"), [("cosine", "w1"), ("euclidean", "w2")])
def test_points_without_distances_to_the_centre_are_ranked_by_their_neighbours(metric, first):
    found = describe_clusters(points([0, 0, 0], None, closeness=[[0.5], [0.9], [0.1]], metric=metric))
    assert found["rows"][0]["typical"][0] == first


def test_the_order_of_the_rows_changes_no_cluster_and_no_typical_member():
    vectors, numbers = clustered(120, noise=0.2)

    def table(order):
        words, groups = [f"w{row}" for row in order], [f"g{numbers[row]}" for row in order]
        return describe_clusters(describe_points(make_index(vectors[order]), words, groups))["rows"]

    assert table(np.arange(120)) == table(np.random.default_rng(0).permutation(120))


def test_shuffled_groups_agree_no_more_than_chance():
    clusters = [row % 4 for row in range(400)]
    groups = [f"g{cluster}" for cluster in clusters]
    assert describe_clusters(points(clusters, groups))["agreement"] == 1
    shuffled = np.random.default_rng(0).permutation(groups).tolist()
    assert abs(describe_clusters(points(clusters, shuffled))["agreement"]) < 0.02


def test_a_label_that_repeats_is_shown_once_and_a_long_one_is_cut():
    found = describe_clusters(points([0] * 9, None, labels=["pan"] * 8 + ["pot\n" * 30]))
    assert found["rows"][0]["typical"] == ["pan", "pot " * 17 + "po…"]
    assert found["agreement"] is None


def test_a_large_cluster_is_marked_by_a_sample_and_says_so():
    found = describe_clusters(points([0] * 1000 + [1] * 200, None))
    assert [len(members) for members in found["members"].values()] == [200, 200]
    assert found["sampled"] and found["rows"][0]["size"] == 1000
