import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group
from sklearn.neighbors import NearestNeighbors

from flatwords.experiments import FlatwordsError, Selection, make_index
from flatwords.pipeline.experiments import changes
from support.contexts import made_up_context
from support.reports import clustered


def neighbour_changes(first, second):
    return changes.differences(make_index(first), make_index(second))


def on_a_circle(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def test_a_word_that_changes_sides_worked_by_hand():
    # Six words count two neighbours each. Word 2 leaves words 0 and 1, and lands just beyond word 5.
    found = neighbour_changes(on_a_circle(0, 10, 25, 100, 110, 125), on_a_circle(0, 10, 130, 100, 110, 125))
    assert found.first.tolist() == [[1, 2], [0, 2], [1, 0], [4, 5], [3, 5], [4, 3]]
    assert found.second.tolist() == [[1, 3], [0, 3], [5, 4], [4, 5], [3, 5], [2, 4]]
    assert found.shared.tolist() == [1, 1, 0, 2, 2, 1]
    assert found.ranking[0] == 2 and set(found.ranking[-2:]) == {3, 4}


@given(st.integers(0, 1000))
def test_a_rotated_stretched_and_padded_copy_shows_no_change(seed):
    vectors = clustered(30, seed=seed)[0]
    turned = np.pad(vectors, ((0, 0), (0, 3))) @ ortho_group.rvs(15, random_state=seed)
    assert (neighbour_changes(vectors, turned * np.arange(1, 31)[:, None]).shared == 10).all()


def test_a_shuffled_copy_keeps_only_what_chance_keeps():
    vectors = clustered(1000)[0]
    shared = neighbour_changes(vectors, np.random.default_rng(0).permutation(vectors)).shared
    assert abs(shared.mean() / 10 - 10 / 999) < 0.004
    assert np.median(shared) == 0


def test_it_agrees_with_scikit_learn():
    first = clustered(100)[0]
    second = first + np.random.default_rng(1).normal(scale=0.4, size=first.shape)
    lists = [
        NearestNeighbors(n_neighbors=10, metric="cosine").fit(one).kneighbors()[1] for one in (first, second)
    ]
    found = neighbour_changes(first, second)
    assert found.shared.tolist() == [len(set(a) & set(b)) for a, b in zip(*lists, strict=True)]
    assert (np.diff(found.shared[found.ranking]) >= 0).all()


def test_rows_that_share_equally_many_are_ranked_alike_in_any_order():
    first, second = clustered(200)[0], clustered(200, clusters=7, seed=1)[0]
    order = np.random.default_rng(0).permutation(200)
    found = neighbour_changes(first, second)
    assert (found.shared == 0).sum() > 50
    assert (order[neighbour_changes(first[order], second[order]).ranking] == found.ranking).all()


VECTORS = clustered(60)[0]


def selection(rows, matrix=VECTORS, labels=None):
    words = [f"row {place}" for place in range(len(rows))] if labels else [f"w{row}" for row in rows]
    return Selection(words, matrix[rows], None, labels=labels and [labels[row] for row in rows])


def compare(**selections):
    context = made_up_context(
        selections, declared={"words": ["all"]}, select=lambda name, _: selections[name]
    )
    return changes.run(context)


def test_three_spaces_are_compared_on_the_words_that_all_of_them_have():
    shuffled = np.random.default_rng(0).permutation(VECTORS)
    found = compare(a=selection(range(60)), b=selection(range(59, 8, -1)), c=selection(range(50), shuffled))
    assert (found["count"], found["chance"]) == (41, 0.25)
    assert [[title.name for title in pair["titles"]] for pair in found["pairs"]] == [
        *map(list, ["ab", "ac", "bc"])
    ]
    assert [pair["agreement"] for pair in found["pairs"]] == pytest.approx([1, 0.25, 0.25], abs=0.05)
    (third,) = found["others"]
    assert (found["agreement"], third["agreement"]) == (1, found["pairs"][1]["agreement"])
    assert {word for word, _ in third["ranking"]} == {f"w{row}" for row in range(9, 50)}


def test_collections_are_paired_by_label_and_repeated_labels_are_told_apart():
    labels = ["same", "same", *(f"text {row}" for row in range(2, 60))]
    found = compare(
        a=selection(range(60), labels=labels), b=selection([0, 1, *range(59, 1, -1)], labels=labels)
    )
    assert (found["count"], found["agreement"]) == (60, 1)
    assert {row["label"] for row in found["rows"]} == {"same (row 0)", "same (row 1)", *labels[2:]}


def test_a_row_that_one_collection_lacks_shifts_no_other_of_its_label():
    whole = selection(range(60), labels=["a", "b"] * 30)
    rest = Selection(whole.words[1:], whole.matrix[1:], None, labels=whole.labels[1:])
    found = compare(a=whole, b=rest)
    assert (found["count"], found["agreement"]) == (59, 1)


def test_spaces_with_too_few_words_in_common_are_counted_but_not_compared():
    found = compare(a=selection(range(60)), b=selection(range(3)))
    assert (found["count"], found["rows"], len(found["titles"])) == (3, [], 2)


def test_one_space_is_refused():
    with pytest.raises(FlatwordsError, match="two or more"):
        compare(a=selection(range(60)))
