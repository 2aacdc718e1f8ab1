"""The mathematics of large maps, on small ones with the thresholds lowered, so that exact answers are at hand."""

import gc
import logging
import weakref

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import flatwords
from flatwords import neighbours, progress
from flatwords.metrics import scores, truth
from flatwords.metrics.describe import describe_layout, describe_points
from flatwords.neighbours import make_index, nearest_rows
from flatwords.records import MAX_WORDS, split_neighbours
from flatwords.reducers.registry import REDUCERS
from flatwords.topic_records import row_topics
from flatwords.topics import find, placement

ROWS, LIMIT = 1200, 500


def blobs(seed=0):
    """Rows of which a map of the first two columns keeps about half the neighbours, and each row's blob."""
    random = np.random.default_rng(seed)
    blob = random.choice(6, ROWS, p=np.arange(1, 7) / 21)
    return 30 * random.normal(size=(6, 4))[blob] + random.normal(size=(ROWS, 4)) * [1, 1, 0.3, 0.3], blob


def with_copies():
    vectors = blobs()[0]
    vectors[:60], vectors[60:160] = vectors[0], vectors[160:260]
    return vectors


@pytest.fixture
def make_large(monkeypatch):
    """Treat ROWS as large. Given `missed`, the search is one that misses every row's neighbours of those ranks."""

    def lower_limits(missed=None, checked=300):
        for module in (neighbours, find):
            monkeypatch.setattr(module, "EXACT_ROWS", LIMIT)
        monkeypatch.setattr(truth, "CHECKED_ROWS", checked)
        monkeypatch.setattr(truth, "TABLE_CELLS", 100 * ROWS)
        monkeypatch.setattr(neighbours, "BLOCK_CELLS", 30 * ROWS)

        def search(index, k):
            found = nearest_rows(index.precise_vectors(), k + len(missed))
            return tuple(np.delete(table, np.array(missed, int), axis=1) for table in found)

        if missed is not None:
            monkeypatch.setattr(neighbours, "_approximate_nearest", search)

    return lower_limits


def test_the_approximate_search_finds_the_nearest_other_rows_even_among_copies(make_large):
    make_large()
    index = make_index(with_copies(), "euclidean")
    table = cdist(index.vectors, index.vectors) + 99 * np.eye(ROWS)
    assert index.neighbours.shape == (ROWS, neighbours.APPROXIMATE_DEPTH)
    assert np.diff(np.sort(index.neighbours)).all()
    assert index.distances == pytest.approx(np.take_along_axis(table, index.neighbours, 1), abs=1e-5)
    assert np.isclose(index.distances[:, 9], np.sort(table)[:, 9], atol=1e-5).mean() > 0.98


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_with_every_row_checked_a_poor_search_gives_the_exact_scores(make_large, metric):
    vectors, groups = with_copies(), blobs()[1]
    exact = flatwords.score(vectors, vectors[:, :2], groups, metric=metric)
    make_large(missed=[0, 4], checked=ROWS)
    found = flatwords.score(vectors, vectors[:, :2], groups, metric=metric)
    assert exact["recall"] is exact["margin"] is None
    for name in exact.keys() - {"recall", "margin"}:
        assert name.endswith("_kmeans") or found[name] == pytest.approx(exact[name], abs=1e-6), name


def test_a_sample_corrects_the_headline_to_within_its_margin(make_large):
    vectors = blobs()[0]
    exact = flatwords.score(vectors, vectors[:, :2], metric="euclidean")["kept"]
    make_large(missed=[0, 1, 2])
    index = make_index(vectors, "euclidean")
    points = describe_points(index, [str(row) for row in range(ROWS)])
    layout = describe_layout(index, points, vectors[:, :2], reducer="own")
    assert points["search"] == {"recall": 0.7, "checked": 300}
    assert abs(layout["scores"]["kept"] - exact) < layout["margin"] < 0.02
    assert np.mean(layout["kept"]) / 10 < exact - 0.1
    assert flatwords.score(vectors, vectors[:, :2], metric="euclidean")["recall"] == 0.7


def test_a_shuffled_large_map_scores_as_chance(make_large):
    make_large(missed=[0])
    vectors = blobs()[0]
    found = flatwords.score(vectors, np.random.default_rng(1).permutation(vectors[:, :2]), metric="euclidean")
    assert found["kept"] == pytest.approx(10 / (ROWS - 1), abs=found["margin"])
    assert found["trustworthiness"] == pytest.approx(0.5, abs=0.03)


def test_each_row_lists_the_neighbours_that_it_is_counted_to_keep(make_large):
    make_large(missed=[0, 4])
    index = make_index(with_copies(), "euclidean")
    points = describe_points(index, [str(row) for row in range(ROWS)])
    layout = describe_layout(index, points, index.vectors[:, :2], reducer="own")
    assert layout["kept"] == [len(split_neighbours(points, layout, row)["kept"]) for row in range(ROWS)]


def test_a_large_index_shares_unit_rows_finds_copies_and_is_freed(make_large):
    make_large(missed=[])
    units = neighbours.unit_rows(with_copies())
    index = make_index(units)
    assert index.vectors is units
    assert np.linalg.norm(make_index(2 * units).vectors, axis=1) == pytest.approx(1)
    assert adjusted_rand_score(index.content_ranks, np.unique(units, axis=0, return_inverse=True)[1]) == 1
    truth.exact_truth(index)
    alive = weakref.ref(index)
    del index
    gc.collect()
    assert alive() is None


def test_a_pile_of_points_takes_its_lowest_rows_as_neighbours():
    # In quadratic time this would take minutes.
    coords = np.zeros((50_000, 2))
    coords[0] = 1
    found = scores.map_neighbours(coords, 3)
    assert found[[0, 1, 3, -1]].tolist() == [[1, 2, 3], [2, 3, 4], [1, 2, 4], [1, 2, 3]]


def test_topics_of_a_sample_extend_to_every_row(make_large, monkeypatch):
    make_large(missed=[])
    monkeypatch.setattr(placement, "MOST_ROWS", LIMIT)
    vectors, blob = blobs()
    vectors[:60], blob[:60] = vectors[0], blob[0]
    texts = [["apples", "boats", "clouds", "drums", "eagles", "ferns"][one] for one in blob]
    topics = find.find_topics(make_index(vectors, "euclidean"), texts)
    assert adjusted_rand_score(row_topics(topics)[0], blob) == 1
    assert len(set(topics["finest"][:60])) == 1
    for level, labels in zip(topics["levels"], row_topics(topics), strict=True):
        assert [topic["size"] for topic in level] == sorted(np.bincount(labels), reverse=True)
        assert all(labels[row] == at for at, topic in enumerate(level) for row in topic["typical"])
    assert all(topic["name"] == texts[topic["typical"][0]] for topic in topics["levels"][0])

    apart = np.random.default_rng(0).random((ROWS, 2)) + np.column_stack(np.divmod(blob, 3)) * 2
    assert {one["shape"] for one in placement.place_topics(topics, apart)[0]} == {"whole"}
    mixed = placement.place_topics(topics, np.random.default_rng(0).permutation(apart))
    assert "whole" not in {one["shape"] for one in mixed[0]}


def test_too_many_rows_are_refused_before_they_are_read():
    endless = np.broadcast_to(np.float32(np.nan), (MAX_WORDS + 1, 100_000))
    for call in (flatwords.project, lambda vectors: flatwords.score(vectors, vectors)):
        with pytest.raises(flatwords.FlatwordsError, match=r"1,000,001 rows.*to 1,000,000"):
            call(endless)


@pytest.mark.parametrize("name", ["tsne", "umap", "laplacian"])
def test_a_reducer_that_cannot_take_so_many_rows_says_so(name):
    most = REDUCERS[name].most_words
    with pytest.raises(flatwords.FlatwordsError, match=f"{most:,}"):
        flatwords.project(np.ones((most + 1, 2)), name)


def test_only_a_long_loop_logs_its_progress(monkeypatch, caplog):
    caplog.set_level(logging.INFO, "flatwords.progress")
    assert list(progress.counted("Quick", "ab")) == ["a", "b"]
    monkeypatch.setattr(progress, "INTERVAL", 0)
    list(progress.counted("Slow", "ab"))
    assert [(one.step, one.done, one.total) for one in caplog.records] == [("Slow", 1, 2), ("Slow", 2, 2)]


def test_an_audit_of_a_large_map_has_the_same_scores_and_every_row(make_large):
    make_large(missed=[0])
    vectors, groups = blobs()
    audit = flatwords.audit(vectors, vectors[:, :2], groups=groups, metric="euclidean")
    assert audit.scores == flatwords.score(vectors, vectors[:, :2], groups, metric="euclidean")
    assert audit.scores["recall"] == pytest.approx(0.9)
    assert audit.points.topic_1.notna().sum() == ROWS
