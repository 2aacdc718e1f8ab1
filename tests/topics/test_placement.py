import numpy as np
import pytest

from flatwords.topics.placement import place_topics

GRID = np.array([(x, y) for x in range(60) for y in range(10)], float)
STRIPE = GRID[:, 0].astype(int) // 10


def placed(labels, coords=GRID):
    """Topics whose true neighbours are those with the next numbers."""
    count = max(labels) + 1
    level = [{"nearest": [n for n in (at - 1, at + 1) if 0 <= n < count]} for at in range(count)]
    return place_topics({"levels": [level], "finest": list(labels)}, coords)[0]


def test_stripes_in_their_true_order_are_whole_and_truly_placed():
    for at, one in enumerate(placed(STRIPE)):
        assert (one["shape"], one["pieces"], one["surroundings"], one["lost"]) == ("whole", [1], "true", [])
        assert one["label"] == pytest.approx([at * 10 + 4.5, 4.5], abs=0.5)


def test_a_topic_on_both_sides_of_others_is_torn_and_labelled_in_its_larger_piece():
    labels = np.where(GRID[:, 0] >= 55, 0, STRIPE)
    one = placed(labels)[0]
    assert (one["shape"], one["pieces"]) == ("torn", [0.667, 0.333])
    assert one["label"][0] < 10


def test_false_and_lost_neighbours_are_named():
    first, _, _, third, *_ = placed(np.array([0, 3, 2, 1, 4, 5])[STRIPE])
    assert (first["surroundings"], first["false"], first["lost"]) == ("false", [3], [1])
    assert (third["surroundings"], third["false"], third["lost"]) == ("mixed", [0], [4])


def test_an_island_has_nothing_beside_it():
    assert placed(STRIPE, GRID + np.outer(STRIPE == 5, [40, 0]))[5]["surroundings"] == "apart"


def test_a_shuffled_map_scatters_every_topic():
    assert {one["shape"] for one in placed(STRIPE, np.random.default_rng(0).permutation(GRID))} == {
        "scattered"
    }


@pytest.mark.parametrize("coords", [GRID * 1e-6 + 5, GRID * [1, 0], np.c_[GRID, GRID[:, 1] % 2]])
def test_tiny_flat_and_three_dimensional_maps_are_judged_alike(coords):
    assert {one["shape"] for one in placed(STRIPE, coords)} == {"whole"}
