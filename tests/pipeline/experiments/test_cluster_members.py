import numpy as np

from flatwords.pipeline.experiments.cluster_members import describe_clusters


def points(kmeans, groups, neighbours=None, **more):
    words = [f"w{row}" for row in range(len(kmeans))]
    return {
        "words": words,
        "kmeans": kmeans,
        "groups": groups,
        "neighbours": neighbours or [[0]] * len(words),
    } | more


def test_clusters_worked_by_hand():
    # The nearest word to w2 is in the other cluster, so it is the least typical of its own.
    found = describe_clusters(points([0, 0, 1, 1, 1], list("aaabb"), [[1], [0], [1], [4], [3]]))
    assert found["rows"] == [
        {"cluster": "Cluster 1", "size": 3, "typical": ["w3", "w4", "w2"], "group": "b (2)"},
        {"cluster": "Cluster 2", "size": 2, "typical": ["w0", "w1"], "group": "a (2)"},
    ]
    # Of 10 pairs, each side joins 4 and both join 2, where chance would give 1.6.
    assert found["agreement"] == round((2 - 1.6) / (4 - 1.6), 4)


def test_shuffled_groups_agree_no_more_than_chance():
    clusters = [row % 4 for row in range(400)]
    groups = [f"g{cluster}" for cluster in clusters]
    assert describe_clusters(points(clusters, groups))["agreement"] == 1
    shuffled = np.random.default_rng(0).permutation(groups).tolist()
    assert abs(describe_clusters(points(clusters, shuffled))["agreement"]) < 0.02


def test_labels_that_repeat_are_told_apart():
    found = describe_clusters(points([0, 0, 0], None, labels=["pan", "pan", "pot"]))
    assert found["rows"][0]["typical"] == ["pan (w0)", "pan (w1)", "pot"]
    assert found["agreement"] is None


def test_a_large_cluster_is_marked_by_a_sample_and_says_so():
    found = describe_clusters(points([0] * 1000 + [1] * 200, None))
    assert [len(members) for members in found["members"].values()] == [200, 200]
    assert found["sampled"] and found["rows"][0]["size"] == 1000
