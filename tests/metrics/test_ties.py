"""Rows that are equally near are equally true neighbours, and no score depends on the order of the rows."""

import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import flatwords
from flatwords.metrics import scores
from flatwords.metrics.describe import describe_layout, describe_points
from flatwords.metrics.layouts import to_grid
from flatwords.metrics.truth import find_truth
from flatwords.neighbours import make_index
from flatwords.records import compare_neighbours, split_neighbours
from support.reports import ROOT, clustered

CASES = json.loads((ROOT / "tests/cases/neighbours.json").read_text(encoding="utf-8"))
RANK_SCORES = ("kept", "kept_1", "trustworthiness", "continuity")
METRICS = st.sampled_from(["cosine", "euclidean"])


def described(vectors, coords, metric="cosine", groups=None):
    index = make_index(np.array(vectors), metric)
    points = describe_points(index, [str(row) for row in range(len(index))], groups)
    return points, describe_layout(index, points, np.array(coords), reducer="own")


def full_of_ties(seed, rows):
    """Counts with many repeats, a map on a coarse grid, and groups that cut across both."""
    random = np.random.default_rng(seed)
    vectors = random.integers(0, 3, (rows, 3)) + np.eye(3)[random.integers(3, size=rows)]
    return vectors, random.integers(0, 9, (rows, 2)).astype(float), random.choice(["a", "b", "c", ""], rows)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize(("copies", "spread"), [(20, 0.01), (20, 0), (150, 0)])
def test_repeated_vectors_drawn_as_clumps_are_perfect(metric, copies, spread):
    random = np.random.default_rng(0)
    clump = random.permutation(3 * copies) % 3
    vectors = random.normal(size=(3, 50)).astype(np.float32)[clump]
    coords = np.array([[0, 0], [1, 0], [0, 1]])[clump] + spread * random.normal(size=(len(clump), 2))
    found = flatwords.score(vectors, coords, metric=metric)
    assert [found[name] for name in (*RANK_SCORES, "kept_5", "consistency_kmeans")] == [1] * 6


def test_a_lattice_is_a_perfect_map_of_itself_however_it_is_turned():
    lattice = np.indices((9, 9)).reshape(2, -1).T * 0.1
    found = flatwords.score(lattice, lattice @ [[0.6, 0.8], [-0.8, 0.6]], metric="euclidean")
    assert [found[name] for name in (*RANK_SCORES, "kept_30")] == [1] * 5


@pytest.mark.parametrize("repeats", [2, 50])
def test_a_pile_earns_what_chance_does_even_from_sorted_rows(repeats):
    vectors = np.repeat(clustered(300 // repeats)[0], repeats, axis=0)
    pile = np.zeros((300, 2))
    pile[0] = 1  # On a single spot it would not be scored at all.
    points, layout = described(vectors, pile)
    for name in (*RANK_SCORES, "consistency_kmeans"):
        assert layout["scores"][name] == pytest.approx(points["chance"][name], abs=0.05), name


@pytest.mark.parametrize(
    "places", [(0, 0, 0, 0, 1, 5), (0, 1, 2, 3, 4, 5), (0, 0, 1, 1, 1, 2), (0, 1, 3, 7, 15, 31)]
)
def test_chance_is_the_mean_over_every_way_to_place_the_rows(places):
    index = make_index(np.array(places, float)[:, None], "euclidean")
    spots = np.random.default_rng(0).normal(size=(6, 2))
    maps = (spots[list(order)] for order in permutations(range(6)))
    every = [scores.fidelity_scores(index, one, scores.map_neighbours(one, 5)) for one in maps]
    chance = describe_points(index, "abcdef")["chance"]
    for name in (*RANK_SCORES, "distance_correlation"):
        assert np.mean([one[name] for one in every]) == pytest.approx(chance[name], abs=1e-6), name


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(8, 60), st.sampled_from([None, "cosine", "euclidean"]), st.booleans())
def test_no_score_depends_on_the_order_of_the_rows(seed, rows, metric, sampled):
    vectors, coords, groups = full_of_ties(seed, rows)
    order = np.random.default_rng(seed).permutation(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scores, "ALL_PAIRS_LIMIT", 7 if sampled else 5000)
        patch.setattr(scores, "SAMPLE_SIZE", 7)
        found = flatwords.score(vectors, coords, groups, metric=metric)
        assert flatwords.score(vectors[order], coords[order], groups[order], metric=metric) == found


@pytest.mark.parametrize("ties", [True, False])
def test_nor_does_anything_that_is_saved_beside_the_scores(ties):
    vectors, coords, groups = full_of_ties(0, 200)
    if not ties:
        vectors = np.random.default_rng(0).normal(size=(200, 30)).astype(np.float32)
    order = np.random.default_rng(1).permutation(200)
    points, layout = described(vectors, coords, groups=groups.tolist())
    moved_points, moved = described(vectors[order], coords[order], groups=groups[order].tolist())
    assert [moved_points[name] for name in ("chance", "full")] == [points["chance"], points["full"]]
    assert moved["scores"] == layout["scores"]
    assert sorted(moved["kept"]) == sorted(layout["kept"])
    pairings = set(zip(np.array(points["kmeans"])[order], moved_points["kmeans"], strict=True))
    assert len(pairings) == len(set(points["kmeans"]))


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(8, 40), METRICS)
def test_each_rows_lists_agree_with_its_count_and_with_the_distances(seed, rows, metric):
    vectors, coords, groups = full_of_ties(seed, rows)
    points, layout = described(vectors, coords, metric, groups.tolist())
    k = len(points["neighbours"][0])
    away = cdist(vectors, vectors, metric).round(9)
    np.fill_diagonal(away, np.inf)
    for row in range(rows):
        split = split_neighbours(points, layout, row)
        assert len(split["kept"]) == layout["kept"][row] == k - len(split["lost"]) == k - len(split["false"])
        assert sorted(split["kept"] + split["false"]) == sorted(layout["nearest"][row])
        assert sorted(away[row, split["kept"] + split["lost"]]) == sorted(away[row])[:k]
        # No other choice among the tied rows would have kept more.
        assert not set(away[row, split["lost"]]) & set(away[row, split["false"]])
        for other, _, closeness in compare_neighbours(points, layout, row):
            true = 1 - away[row, other] if metric == "cosine" else away[row, other]
            assert closeness == pytest.approx(true, abs=6e-4)
    assert np.mean(layout["kept"]) / k == pytest.approx(layout["scores"]["kept"], abs=1e-6)
    assert scores.neighbours_kept(make_index(vectors, metric), to_grid(coords)) == pytest.approx(
        np.mean(layout["kept"]) / k
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases_worked_on_paper(case):
    points, layout = described(case["vectors"], case["coords"])
    assert layout["kept"] == case["kept"]
    assert points["chance"]["kept"] == pytest.approx(case["chance"], abs=1e-6)


def test_rows_too_alike_for_float32_are_still_told_apart():
    random = np.random.default_rng(0)
    offsets = random.normal(size=(200, 2))
    vectors = np.repeat([[1.0, 0, 0], [-1, 0, 0]], 100, axis=0) + 3e-4 * np.pad(offsets, ((0, 0), (1, 0)))
    coords = offsets + np.repeat([0, 100], 100)[:, None]
    assert flatwords.score(vectors, coords, metric="cosine")["kept"] == 1
    assert (find_truth(make_index(vectors)).boundaries[10].tied == 1).all()


def test_a_map_from_before_closeness_was_saved_lists_its_false_neighbours_without_it():
    points, layout = described(clustered()[0], clustered(seed=1)[0][:, :2])
    del layout["false_closeness"]
    listed = compare_neighbours(points, layout, 0)
    assert {(one.fate == "false", one.closeness is None) for one in listed} == {(True, True), (False, False)}
