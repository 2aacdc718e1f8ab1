import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr
from sklearn import manifold, metrics

import flatwords
from flatwords.metrics import grouping, scores
from flatwords.metrics.describe import describe_layout, describe_points
from flatwords.metrics.truth import KEPT_AT
from flatwords.neighbours import make_index, once_per_index, unit_rows
from flatwords.reasons import explain
from flatwords.records import compare_neighbours, split_neighbours
from support.reports import clustered


def on_a_line(*places):
    return np.column_stack([places, np.zeros(len(places))]).astype(float)


def scored(full, drawn, groups=None):
    index = make_index(full, "euclidean")
    points = describe_points(index, [str(row) for row in range(len(full))], groups)
    return points, describe_layout(index, points, drawn, reducer="own")


def test_five_points_worked_on_paper():
    # The ends of the line trade places. True two nearest: 0:{1,2} 1:{0,2} 2:{1,0} 3:{2,1} 4:{3,2};
    # on the map: 0:{3,2} 1:{4,2} 2:{1,4} 3:{2,1} 4:{1,2}. Four false neighbours, of true ranks 3, 4, 4 and 3.
    points, layout = scored(on_a_line(0, 1, 3, 7, 15), on_a_line(15, 1, 3, 7, 0))
    assert layout["kept"] == [1, 1, 1, 2, 1]
    assert split_neighbours(points, layout, 0) == {"kept": [2], "lost": [1], "false": [3]}
    assert compare_neighbours(points, layout, 0) == [(1, "lost", 1), (2, "kept", 3), (3, "false", 7)]
    assert layout["scores"]["kept"] == pytest.approx(6 / 10)
    assert layout["scores"]["kept_1"] == pytest.approx(2 / 5)
    assert layout["scores"]["trustworthiness"] == pytest.approx(1 - 2 / (5 * 2 * 3) * (1 + 2 + 2 + 1))
    assert layout["scores"]["continuity"] == pytest.approx(1 - 2 / (5 * 2 * 3) * (1 + 2 + 2 + 1))
    # Pair ranks 1 3 6 10 2 5 9 4 8 7 become 9 8 7 10 2 5 1 4 3 6: the squared differences sum to 180.
    assert layout["scores"]["distance_correlation"] == pytest.approx(1 - 6 * 180 / (10 * 99), abs=1e-6)
    assert layout["scores"]["kept_10"] is None
    assert "12 rows" in explain(points["unscored"]["kept_10"])


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_euclidean_closeness_is_in_the_datas_own_units(unit):
    line = on_a_line(0, 1, 3, 7, 15.5) * unit
    points, _ = scored(line, line)
    assert points["closeness"][4] == pytest.approx([8.5 * unit, 12.5 * unit], rel=1e-9)


def test_a_far_outlier_does_not_blur_the_other_rows():
    vectors = clustered()[0]
    with_outlier = make_index(np.vstack([vectors, np.full(12, 1e6)]), "euclidean")
    assert np.array_equal(with_outlier.neighbours[:40, :10], np.argsort(cdist(vectors, vectors))[:, 1:11])


def test_group_scores_worked_on_paper():
    line = on_a_line(0, 2, 10, 12)
    found = grouping.group_scores(line, scores.map_neighbours(line, 1), np.array([0, 0, 1, 1]))
    assert found == pytest.approx(
        {"silhouette": (9 / 11 + 7 / 9) / 2, "davies_bouldin": 2 / 10, "consistency": 1}
    )


def test_every_score_agrees_with_an_independent_reference():
    vectors, groups = clustered(300, 20, 6)
    coords = vectors[:, :2] + vectors[:, 2:4]
    unit = unit_rows(vectors)
    found = flatwords.score(vectors, coords, groups, metric="cosine")
    true, shown = (
        np.argsort(table, axis=1)[:, 1:]
        for table in (cdist(vectors, vectors, "cosine"), cdist(coords, coords))
    )
    expected = {
        **{
            f"kept_{k}": np.mean([len({*a[:k]} & {*b[:k]}) / k for a, b in zip(true, shown, strict=True)])
            for k in KEPT_AT
        },
        "trustworthiness": manifold.trustworthiness(vectors, coords, n_neighbors=10, metric="cosine"),
        "continuity": manifold.trustworthiness(coords, unit, n_neighbors=10),
        "distance_correlation": spearmanr(pdist(vectors, "cosine"), pdist(coords)).statistic,
        "silhouette_groups": metrics.silhouette_score(coords, groups),
        "davies_bouldin_groups": metrics.davies_bouldin_score(coords, groups),
        "consistency_groups": np.mean(groups[shown[:, :10]] == groups[:, None]),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_tied_distances_share_their_rank():
    grid = np.random.default_rng(0).integers(0, 6, (40, 2)).astype(float)
    index = make_index(clustered()[0])
    expected = spearmanr(pdist(index.vectors), pdist(grid)).statistic
    assert flatwords.score(index.vectors, grid, metric="cosine")["distance_correlation"] == pytest.approx(
        expected, abs=1e-5
    )


def test_a_shuffled_map_scores_what_chance_is_said_to():
    vectors, groups = clustered(200, 20, 5)
    chance = describe_points(make_index(vectors), list(map(str, range(200))), list(map(str, groups)))[
        "chance"
    ]
    coords = flatwords.project(vectors, "pca")
    real = flatwords.score(vectors, coords, groups)
    shuffled = [
        flatwords.score(vectors, np.random.default_rng(seed).permutation(coords), groups) for seed in range(6)
    ]
    for name in (
        "kept_10",
        "kept_30",
        "trustworthiness",
        "continuity",
        "distance_correlation",
        "consistency_groups",
    ):
        assert np.mean([one[name] for one in shuffled]) == pytest.approx(chance[name], abs=0.015), name
        assert real[name] > chance[name] + 0.2
    assert max(one["silhouette_groups"] for one in shuffled) < 0 < real["silhouette_groups"]
    assert chance["silhouette_groups"] < 0
    assert (
        min(chance["davies_bouldin_groups"], *(one["davies_bouldin_groups"] for one in shuffled))
        > 5
        > real["davies_bouldin_groups"]
    )


@given(st.integers(0, 99), st.floats(0, 6.28), st.sampled_from([1e-30, 0.5, 1e30]), st.booleans())
def test_turning_scaling_or_mirroring_a_map_changes_no_score(seed, angle, scale, mirror):
    vectors, groups = clustered(25, seed=seed)
    coords = vectors[:, :2]
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * [
        1,
        -1 if mirror else 1,
    ]
    moved = flatwords.score(
        vectors * np.arange(1, 26)[:, None], (coords @ turn + 3) * scale, groups, metric="cosine"
    )
    assert moved == pytest.approx(flatwords.score(vectors, coords, groups, metric="cosine"), abs=1e-3)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=5, max_size=60), st.integers(1, 4))
def test_among_tied_map_neighbours_the_lower_row_wins(places, k):
    coords = np.array(places, dtype=float)
    table = cdist(coords, coords, "sqeuclidean")
    np.fill_diagonal(table, np.inf)
    assert (
        scores.map_neighbours(coords, k).tolist() == np.argsort(table, axis=1, kind="stable")[:, :k].tolist()
    )


def test_a_sample_is_labelled_and_lands_near_the_exact_scores(monkeypatch):
    vectors, _ = clustered(600, 20, 6)
    exact = flatwords.score(vectors, vectors[:, :2])
    monkeypatch.setattr(scores, "ALL_PAIRS_LIMIT", 500)
    monkeypatch.setattr(scores, "SAMPLE_SIZE", 300)
    sampled = flatwords.score(vectors, vectors[:, :2])
    assert (exact.pop("sampled"), sampled.pop("sampled")) == (None, 300)
    assert sampled["kept_10"] == exact["kept_10"]
    assert sampled == pytest.approx(exact, abs=0.05)


@pytest.mark.parametrize("groups", [None, ["a"] * 40, [str(row) for row in range(40)]])
def test_groups_that_cannot_be_scored_say_why(groups):
    vectors, _ = clustered()
    points, layout = scored(vectors, vectors[:, :2], groups)
    assert layout["scores"]["silhouette_groups"] is None
    assert explain(points["unscored"]["silhouette_groups"]).startswith("It needs")
    assert layout["scores"]["silhouette_kmeans"] is not None


@pytest.mark.parametrize(
    ("coords", "reason"),
    [
        (np.zeros((40, 2)), "collapsed"),
        (np.eye(2)[np.arange(40) % 2], "2 spots"),
        (np.full((40, 2), np.nan), "no position"),
    ],
)
def test_a_collapsed_or_non_finite_layout_is_not_scored(coords, reason):
    _, layout = scored(clustered()[0], coords)
    assert reason in explain(layout["failure"])
    assert (layout["scores"], layout["coords"]) == ({}, [])


def test_group_mates_counts_only_members():
    neighbours = np.array([[1, 2], [0, 3], [3, 4], [2, 4], [2, 3]])
    assert grouping.group_mates(neighbours, np.array([0, 0, 0, 1, 1])).tolist() == [2, 1, 0, 1, 1]


def test_clusters_and_distances_to_their_centres_worked_on_paper():
    line = on_a_line(0, 1, 10, 11, 12, 30)
    clusters = grouping.kmeans_labels(make_index(line, "euclidean"), 3)
    assert clusters.tolist() == [0, 0, 1, 1, 1, 2]
    assert grouping.distances_to_centre(line, clusters).tolist() == [0.5, 0.5, 1, 0, 1, 0]


@pytest.mark.parametrize("distinct", [1, 3])
def test_equal_vectors_are_never_split_between_clusters(distinct):
    pile = np.arange(60) % distinct
    assert grouping.kmeans_labels(make_index(clustered()[0][pile]), 10).tolist() == pile.tolist()


@pytest.mark.parametrize("places", [(-1, 1, -3, 3), (0.1, 0.1, 0.7, 0.7)], ids=["one centre", "no width"])
def test_davies_bouldin_is_withheld_where_it_would_be_perfect_by_default(places):
    line = on_a_line(*places)
    found = grouping.group_scores(line, scores.map_neighbours(line, 1), np.array([0, 0, 1, 1]))
    assert found["davies_bouldin"] is None


def test_no_score_depends_on_how_the_work_is_cut_up(monkeypatch):
    vectors, groups = clustered(200, 20, 6)
    coords = vectors[:, :2].round(1)
    whole = flatwords.score(vectors, coords, groups)
    monkeypatch.setattr("flatwords.neighbours.BLOCK_CELLS", 1)
    monkeypatch.setattr("flatwords.metrics.ranks.PART_SIZE", 37)
    assert flatwords.score(vectors, coords, groups) == pytest.approx(whole, abs=1e-6)


def test_what_maps_share_goes_with_their_index():
    calls = []
    table_of = once_per_index(lambda index: calls.append(len(index)) or np.zeros(3))
    index = make_index(clustered()[0])
    table = weakref.ref(table_of(index))
    assert table_of(index) is table() and calls == [40]
    del index
    assert table() is None
