import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

import flatwords
from flatwords.neighbours import make_index, nearest_rows
from flatwords.topic_records import row_topics
from flatwords.topics.find import find_topics
from flatwords.topics.graph import Sample, distinct_rows, distinct_sample, neighbour_graph
from flatwords.topics.hierarchy import Hierarchy, build_hierarchy, refine_levels
from flatwords.topics.stability import best_overlaps, gaussian_like

KINDS = ["fruit", "tool", "bird", "boat"]
THINGS = "apple pear plum hammer saw drill crow owl wren canoe yacht ferry".split()  # noqa: SIM905
THING = np.repeat(np.arange(12), 15)


def nested_rows():
    random = np.random.default_rng(0)
    centres = np.repeat(random.normal(size=(4, 40)) * 5, 3, axis=0) + random.normal(size=(12, 40)) * 2
    texts = [f"The {KINDS[thing // 3]}: a {THINGS[thing]}, {row}" for row, thing in enumerate(THING)]
    return centres[THING] + random.normal(size=(len(THING), 40)) * 0.3, texts


def blobs(count, size):
    random = np.random.default_rng(1)
    return np.repeat(random.normal(size=(count, 20)) * 4, size, axis=0) + random.normal(
        size=(count * size, 20)
    )


@pytest.fixture(scope="module")
def found():
    vectors, texts = nested_rows()
    return find_topics(make_index(vectors), texts)


def test_planted_topics_are_found_named_and_stable(found):
    assert adjusted_rand_score(THING, found["finest"]) == 1
    assert json.loads(json.dumps(found)) == found
    for topic in found["levels"][-1]:
        thing = THING[topic["typical"][0]]
        assert topic["phrases"][0] == THINGS[thing]
        assert topic["verdict"] == "stable"
        assert {THING[found["levels"][-1][at]["typical"][0]] // 3 for at in topic["nearest"][:2]} == {
            thing // 3
        }


def test_levels_are_nested_and_hold_every_row():
    topics = find_topics(make_index(blobs(24, 15)))
    (coarse, fine), (above, below) = topics["levels"], row_topics(topics)
    assert adjusted_rand_score(np.repeat(np.arange(24), 15), below) == 1
    assert [topic["size"] for topic in coarse] == sorted(np.bincount(above), reverse=True)
    assert [fine[topic]["parent"] for topic in below] == above
    assert all(above[row] == at for at, topic in enumerate(coarse) for row in topic["typical"])


def test_the_order_of_rows_makes_no_difference(found):
    vectors, texts = nested_rows()
    order = np.random.default_rng(3).permutation(len(texts))
    again = find_topics(make_index(vectors[order]), [texts[row] for row in order])
    for topic in (topic for level in again["levels"] for topic in level):
        topic["typical"] = order[topic["typical"]].tolist()
    assert again["levels"] == found["levels"]
    assert again["finest"] == np.array(found["finest"])[order].tolist()


@pytest.mark.parametrize("count", [2, 3])
def test_plain_clusters_are_not_split_further(count):
    topics = find_topics(make_index(blobs(count, 40), "euclidean"))
    assert [len(level) for level in topics["levels"]] == [count]


def test_shuffling_each_rows_numbers_leaves_no_topics():
    shuffled = np.random.default_rng(0).permuted(nested_rows()[0], axis=1)
    assert find_topics(make_index(shuffled)) == {"levels": [], "finest": [], "why_none": "no_clusters"}


@pytest.mark.parametrize("rows", [30, 200])
def test_elongated_noise_has_no_topics(rows):
    noise = np.random.default_rng(0).normal(size=(rows, 30)) / np.arange(1, 31)
    assert find_topics(make_index(noise, "euclidean"))["why_none"] == "no_clusters"


def test_few_rows_and_rows_all_alike_have_no_topics():
    assert find_topics(make_index(blobs(2, 5)))["why_none"] == "too_few"
    assert find_topics(make_index(np.ones((100, 8))))["why_none"] == "alike"
    numbered = [f"Ticket number {row}" for row in range(60)]
    assert find_topics(make_index(blobs(3, 20)), numbered)["why_none"] == "alike"


def test_copies_count_in_a_topics_size_and_change_nothing_else():
    vectors = blobs(3, 20)
    index = make_index(np.concatenate([vectors, np.repeat(vectors[:1], 200, axis=0)]))
    sample = distinct_sample(index, *distinct_rows(index))
    assert np.array_equal(sample.neighbours, nearest_rows(sample.vectors, sample.neighbours.shape[1])[0])
    assert [topic["size"] for topic in find_topics(index)["levels"][0]] == [220, 20, 20]


def test_a_vocabulary_is_named_by_its_central_words_that_are_not_blocked():
    vectors, words = blobs(2, 20), [f"{row:02}x" for row in range(40)]
    central = np.linalg.norm(vectors[:20] - vectors[:20].mean(axis=0), axis=1).argsort()
    index, blocked = make_index(vectors, "euclidean"), {words[central[0]].upper()}
    topics = find_topics(index, words, vocabulary=True, blocked=blocked)
    assert topics["levels"][0][topics["finest"][0]]["name"] == ", ".join(words[row] for row in central[1:4])


def test_merging_agrees_with_scipys_ward():
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(9), random.integers(2, 12, 9))
    vectors = random.normal(size=(9, 3))[labels]
    cliques = sparse.csr_matrix(np.equal.outer(labels, labels).astype(float))
    hierarchy = build_hierarchy(vectors, cliques, 1)
    for count in range(2, 10):
        reference = fcluster(linkage(vectors, "ward"), count, "maxclust")
        assert adjusted_rand_score(reference, hierarchy.labels(count)) == 1


def test_overlaps_by_hand():
    whole = Hierarchy(np.array([0, 0, 0, 0, 1, 1]), np.eye(2), {})
    again = Hierarchy(np.array([0, 0, 1, 1, 1]), np.eye(2), {})
    kept = np.array([False, True, True, True, True, True])
    assert best_overlaps(whole, kept, again) == pytest.approx([2 / 3, 2 / 3])
    assert best_overlaps(whole, np.ones(6, bool), whole) == pytest.approx([1, 1])


def test_a_subsamples_graph_skips_the_rows_left_out():
    line = np.array([[0.0], [1], [3], [7]])
    graph = neighbour_graph(Sample(line, nearest_rows(line, 3)[0]), np.array([True, False, True, True]))
    second = 2**-0.5
    assert graph.toarray() == pytest.approx(
        np.array([[0, 2, 2 * second], [2, 0, 1 + second], [2 * second, 1 + second, 0]])
    )


def test_a_misplaced_row_moves_at_every_level():
    truth = np.repeat(np.arange(4), 5)
    fine = np.concatenate([[3], truth[1:]])
    cliques = sparse.csr_matrix(np.equal.outer(truth, truth) - np.eye(20))
    assert np.array_equal(refine_levels(cliques, [fine // 2, fine]), [truth // 2, truth])


def test_the_control_has_the_datas_mean_and_covariance():
    vectors = blobs(2, 50)[:, :3]
    noise = gaussian_like(vectors, 20_000, np.random.default_rng(0))
    assert noise.mean(axis=0) == pytest.approx(vectors.mean(axis=0), abs=0.1)
    assert np.cov(noise.T) == pytest.approx(np.cov(vectors.T), rel=0.06, abs=0.1)


def test_what_figures_and_keys_need_loads_no_numerical_library():
    code = "import sys, flatwords.topics.renames, flatwords.embed.models; sys.exit('numpy' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(flatwords.__file__).parents[1]).returncode == 0
    )
