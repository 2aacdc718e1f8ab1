import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist

from flatwords.errors import FlatwordsError
from flatwords.figures import theme
from flatwords.figures.map.facets import closest, select_maps
from flatwords.figures.map.frame import align, procrustes
from flatwords.figures.map.labels import LARGE, MEDIUM, MOST_MARKS, SMALL, Tier, place_labels
from flatwords.figures.map.points import closeness_text
from flatwords.figures.map.style import group_colours
from flatwords.figures.map.verdict import summarise
from flatwords.metrics.describe import describe_points
from flatwords.neighbours import make_index
from flatwords.records import compare_neighbours
from support.maps import CASES, clumps, frames, made_up_words, map_of, principal, study


@pytest.fixture(scope="module")
def maps():
    return study()


def turned(choices):
    pairs = zip(choices.maps, align(choices), strict=True)
    return [
        np.array(m.layout["coords"]) if turn is None else np.array(m.layout["coords"]) @ turn
        for m, turn in pairs
    ]


def test_a_quarter_turn_is_undone():
    corner = np.array([[0.0, 0], [2, 0], [0, 1]])
    assert procrustes(np.array([[0.0, 0], [0, 2], [-1, 0]]), corner) == pytest.approx(
        np.array([[0, -1], [1, 0]])
    )


@given(st.integers(0, 10**6), st.sampled_from([2, 3]), st.sampled_from([2, 3]))
def test_a_turn_changes_no_distance_and_agrees_with_scipy(seed, dims, other_dims):
    random = np.random.default_rng(seed)
    moving, fixed = random.normal(size=(12, dims)), random.normal(size=(12, other_dims))
    turn = procrustes(moving, fixed)
    assert pdist(moving @ turn) == pytest.approx(pdist(moving))
    if dims == other_dims:
        assert turn == pytest.approx(orthogonal_procrustes(moving - moving.mean(0), fixed - fixed.mean(0))[0])


def test_a_mirrored_map_is_laid_over_the_first(maps):
    choices = select_maps(maps, {"space": "one", "reducer": ["pca", "turned"]}, None, {})
    first, second = turned(choices)
    assert np.corrcoef(first[:, 0], second[:, 0])[0, 1] > 0.9999
    assert np.corrcoef(first[:, 1], second[:, 1])[0, 1] > 0.9999
    assert np.corrcoef(first[:, 0], np.array(choices.maps[1].layout["coords"])[:, 0])[0, 1] < 0.9


def test_alignment_matches_words_and_not_rows():
    words = made_up_words(30)
    index, points = clumps(words)
    flat = principal(index)
    backwards = map_of(index, points | {"words": words[::-1]}, -flat[::-1], space="two")
    first, second = turned(select_maps([map_of(index, points, flat), backwards], {}, None, {}))
    assert second[::-1] == pytest.approx(first, abs=1e-4)


def test_each_frame_of_a_scrubber_faces_the_one_before():
    shown = turned(select_maps(frames(), {}, None, {}))
    for before, after in itertools.pairwise(shown):
        assert procrustes(after, before) == pytest.approx(np.eye(2), abs=1e-4)


def test_seed_and_dims_get_no_control_unless_asked(maps):
    choices = select_maps(maps, {}, None, {"seed": 1})
    assert choices.controls == ["space", "reducer"]
    assert {m.facets["dims"] for m in choices.maps} == {2}
    assert {m.facets["reducer"]: m.facets["seed"] for m in choices.maps} == {
        "pca": 0,
        "turned": 0,
        "random": 1,
        "lle": 0,
    }


def test_only_sets_the_order(maps):
    choices = select_maps(maps, {"reducer": ["random", "pca"]}, ["reducer"], {})
    assert choices.values == {"reducer": ["random", "pca"]}
    assert choices.maps[choices.first].facets["reducer"] == "random"


def test_only_one_seed_keeps_reducers_that_ignore_theirs(maps):
    choices = select_maps(maps, {"seed": 1, "reducer": ["pca", "random"]}, ["reducer"], {})
    assert [(m.facets["reducer"], m.facets["seed"]) for m in choices.maps] == [("pca", 0), ("random", 1)]


@pytest.mark.parametrize(
    ("only", "controls", "start", "message"),
    [
        ({"reducers": "pca"}, None, {}, 'only: .* Did you mean "reducer"'),
        ({"reducer": "pcaa"}, None, {}, 'no map has the reducer "pcaa". Did you mean "pca"'),
        ({"reducer": "random", "dims": 3}, None, {}, "all of these values together"),
        ({}, ["perplexity"], {}, "controls: .*perplexity"),
        ({"space": "one"}, None, {"space": "two"}, 'start: no map has the space "two"'),
    ],
)
def test_a_wrong_facet_is_named(maps, only, controls, start, message):
    with pytest.raises(FlatwordsError, match=message):
        select_maps(maps, only, controls, start)


@pytest.mark.parametrize("case", CASES["neighbours"], ids=lambda case: case["why"])
def test_shared_neighbour_cases(case):
    assert [list(one) for one in compare_neighbours(case["points"], case["layout"], 0)] == case["expected"]


@pytest.mark.parametrize("case", CASES["facets"]["cases"])
def test_shared_facet_cases(case):
    maps = [SimpleNamespace(facets=facets) for facets in CASES["facets"]["maps"]]
    assert closest(maps, case["wanted"], case["asked"]) == case["expected"]


@pytest.mark.parametrize("case", CASES["labels"]["cases"], ids=lambda case: case["why"])
def test_shared_label_cases(case):
    size, font, radius = (CASES["labels"][key] for key in ("size", "font", "radius"))
    places, texts = np.array([point[:2] for point in case["points"]]) / size, [p[2] for p in case["points"]]
    marked, tier = dict.fromkeys(case["marked"], "picked"), Tier("one width", size, size + 0.01, font, 1)
    slots = {
        one.row: one.slot for one in place_labels(places, texts, marked, range(len(texts)), radius, tier)
    }
    assert [slots.get(row) for row in range(len(texts))] == case["slots"]


def test_a_distance_of_any_size_has_three_significant_digits():
    texts = [closeness_text(value, "euclidean") for value in (0.00001234, 0.5, 12.345, 98765.4, 0, None)]
    assert texts == ["0.0000123", "0.500", "12.3", "98,765", "0.00", ""]


@given(st.lists(st.lists(st.sampled_from("abcdefghijkl"), min_size=1), min_size=1, max_size=5))
def test_no_colour_means_two_groups_while_the_palette_lasts(legends):
    colours = group_colours([{"groups": groups} for groups in legends])
    assert len(set(colours.values())) == len(colours) == len(set().union(*legends))


def test_once_the_palette_runs_out_a_maps_own_groups_still_differ():
    colours = group_colours([{"groups": list("abcdefghijkl")}, {"groups": list("axy")}])
    assert [colours[group] for group in "axy"] == theme.PALETTE[:3]


def answers(map_):
    return [finding["answer"] for finding in summarise(map_.points, map_.layout, "word")["findings"]]


def test_a_true_map_is_trusted_and_a_shuffled_one_is_not():
    random = np.random.default_rng(0)
    flat = random.normal(size=(100, 2)) + np.repeat([[0, 0], [9, 0], [0, 9], [9, 9]], 25, axis=0)
    index = make_index(flat, "euclidean")
    points = describe_points(index, made_up_words(100), [f"g{row // 25}" for row in range(100)])
    true = map_of(index, points, flat)
    assert answers(true) == ["Mostly"] * 3
    assert answers(map_of(index, points, random.permutation(flat))) == ["No"] * 3
    summary = summarise(points, true.layout, "point")
    assert (summary["kept"], summary["count"], summary["chance"]) == ("10.0", 10, "1.0")


def test_a_tiny_score_is_not_rounded_to_less_than_chance(maps):
    points = maps[0].points | {"chance": maps[0].points["chance"] | {"kept": 0.0005}}
    summary = summarise(points, maps[0].layout | {"kept": [1] + [0] * 49}, "word")
    assert (summary["kept"], summary["chance"]) == ("0.02", "0.005")


def test_groups_that_are_not_in_the_full_space_get_no_verdict():
    index, points = clumps(made_up_words(80), groups=0)
    points = describe_points(index, points["words"], ["odd", "even"] * 40)
    assert answers(map_of(index, points, principal(index)))[1] == "Can’t tell"


def test_the_verdict_gives_the_settings_used_and_owns_up_to_sampling(maps):
    layout = maps[0].layout | {"params": {"perplexity": 12.5}, "sampled": 5000}
    settings = summarise(maps[0].points, layout, "word")["settings"]
    assert "perplexity 12.5" in settings
    assert "a sample of 5,000" in settings


def test_a_long_highlight_labels_only_its_first_words():
    places = np.random.default_rng(0).random((150, 2))
    sparse = place_labels(places, ["a"] * 150, dict.fromkeys(range(150), "picked"), [], 2, LARGE)
    assert [label.row for label in sparse] == list(range(MOST_MARKS))


@given(st.integers(0, 10**6), st.sampled_from([SMALL, MEDIUM, LARGE]), st.floats(0, 1))
def test_still_labels_clear_each_other_and_the_edge_at_every_width(seed, tier, share):
    places = np.random.default_rng(seed).beta(3, 3, size=(40, 2))
    labels = place_labels(places, made_up_words(40), dict.fromkeys(range(8), "lost"), range(40), 3, tier)
    size = tier.narrowest + share * (tier.widest - tier.narrowest)
    boxes = []
    for label in labels:
        wide = theme.text_width(label.text, tier.font, bold=False)
        x, y = places[label.row] * size + (label.dx, label.dy)
        left = x - wide * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
        boxes.append((left, y - tier.font / 2, left + wide, y + tier.font / 2))
    assert len(boxes) >= 3
    assert np.min(boxes) >= 0
    assert np.max(boxes) <= size
    for one, other in itertools.combinations(boxes, 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
