"""Topics' names, colours and verdicts, and the order in which rows are shipped."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from flatwords.errors import FlatwordsError
from flatwords.figures.draw import draw_figure
from flatwords.figures.map import rows
from flatwords.figures.map.labels import LARGE, MEDIUM
from flatwords.figures.map.search_index import terms
from flatwords.figures.map.topic_colours import HUES, topic_colours
from flatwords.figures.map.topic_labels import name_lines, place_names
from flatwords.figures.map.topics import describe_topics, drawn_finding, real_finding
from support.maps import Shelf
from support.text_maps import COARSE, text_maps


@pytest.fixture(scope="module")
def maps():
    return text_maps(3000, ["pca", "random"])


def draw(maps, shelf=None, **options):
    return draw_figure("map", {"maps": "m", **options}, shelf or Shelf({"m": maps}))


def described(map_, names, **placement):
    """Describe a map as if it had topics of these names, each drawn alike."""
    level = [{"name": name, "parent": None, "size": 1} for name in names]
    return describe_topics(replace(map_, topics={"levels": [level]}, placements=[[placement] * len(level)]))[
        0
    ]


def test_terms_by_hand():
    assert terms("Café-au-lait, CAFE!") == {"cafe", "au", "lait"}
    assert terms("a東京都の") == {"a", "東京都", "京都の", "都の", "の"}


def test_a_piece_covers_a_small_region_and_the_opening_the_whole_map(maps, monkeypatch):
    monkeypatch.setattr(rows, "WHOLE_ROWS", 1500)
    monkeypatch.setattr(rows, "SAMPLE_ROWS", 1000)
    monkeypatch.setattr(rows, "PIECE_CHARACTERS", 1)
    found, coords = rows.rows_of(maps[0], [], {}), np.array(maps[0].layout["coords"])
    assert (found.order[found.positions] == np.arange(3000)).all()
    assert found.order[: found.piece].tolist() == list(range(found.piece))

    def spread(some):
        return np.median([coords[piece].std(axis=0).sum() for piece in np.array_split(some, 60)])

    assert spread(found.order[1000:]) < spread(np.arange(1000, 3000)) / 4
    shares = [
        np.histogram2d(*some.T, 3, [[-1, 1]] * 2)[0] / len(some)
        for some in (coords, coords[found.order[:1000]])
    ]
    assert shares[1] == pytest.approx(shares[0], abs=0.01)


def test_figures_of_the_same_rows_share_their_files_whichever_map_they_open_on(maps):
    first, second = (draw(maps, only={"reducer": name}).data["maps"][0] for name in ("pca", "random"))
    assert (first["points"], first["neighbours"]) == (second["points"], second["neighbours"])


def test_topics_that_touch_differ_in_colour_even_when_hues_run_out():
    count = 3 * len(HUES)
    ring = [
        {"label": [0, 0], "beside": [(at + step) % count for step in (1, len(HUES))]} for at in range(count)
    ]
    map_ = replace(
        text_maps(100)[0], topics={"levels": [[{"parent": None, "size": 1}] * count]}, placements=[ring]
    )
    [colours] = topic_colours(map_)
    assert all(colours[at] != colours[other] for at, one in enumerate(ring) for other in one["beside"])


def test_a_topic_with_most_of_the_rows_does_not_paint_the_map_one_hue(maps):
    coarse, fine = maps[0].topics["levels"]
    assert set(topic_colours(maps[0])[0]) <= set(HUES)
    lopsided = {"levels": [[coarse[0] | {"size": 10_000}, *coarse[1:]], fine]}
    assert set(topic_colours(replace(maps[0], topics=lopsided))[1]) == set(HUES)


def test_a_name_keeps_its_third_phrase_only_where_it_is_needed(maps):
    topics = described(maps[0], ["card, lost, new", "card, lost, stolen", "fee, cash, ATM", ""])
    lines = name_lines([topic["name"] for topic in topics])
    assert lines == [["card,", "lost,", "new"], ["card,", "lost,", "stolen"], ["fee,", "cash"], ["Topic 1.4"]]


@pytest.mark.parametrize(("tier", "seed"), list(itertools.product([MEDIUM, LARGE], range(3))))
def test_names_clear_each_other_at_any_width(maps, tier, seed):
    topics, random = rows.rows_of(maps[0], [], {}).topics, np.random.default_rng(seed)
    names = place_names(topics, [random.random((len(level), 2)) for level in topics], 1, tier, True)
    assert {name.level for name in names} == {0, 1}
    for (one, other), width in itertools.product(
        itertools.combinations(names, 2), (tier.narrowest, tier.widest)
    ):
        assert (
            np.abs(np.subtract(one.place, other.place)) * width >= np.add(one.half, other.half) - 1e-6
        ).any()


def test_the_still_has_names_unless_the_author_says_no(maps):
    drawing, top = draw(maps, large=True), maps[0].topics["levels"][0]
    assert all(f">{topic['name']}</text>" in drawing.html for topic in top) and len(top) == COARSE
    assert top[0]["name"] in drawing.preview
    assert "map-name" not in draw(maps, topics=False).html


def test_colour_takes_a_columns_heading(maps):
    drawing = draw(maps, colour="Desk")
    assert drawing.data["start"]["colour"] == "by:Desk"
    assert len(re.findall(r"<path stroke=", drawing.html)) == 3
    with pytest.raises(FlatwordsError, match='Did you mean "Year"'):
        draw(maps, colour="Yeer")
    points = maps[0].points | {"details": {"columns": {"Title": maps[0].points["labels"]}}}
    with pytest.raises(FlatwordsError, match="too many different values"):
        draw([replace(maps[0], points=points)], colour="Title")


@pytest.mark.parametrize(
    ("shape", "false", "surroundings", "grade", "said"),
    [
        ("whole", [], "true", "mostly", "are its true neighbours"),
        ("whole", [1], "mixed", "partly", "not truly near it: “b”."),
        ("torn", [], "apart", "partly", "into 2 pieces, and the largest holds 60%"),
        ("torn", [1, 2], "false", "no", "“b”; “c”"),
        ("scattered", [], "true", "no", "scatters it"),
    ],
)
def test_whether_a_map_shows_a_topic_truly(maps, shape, false, surroundings, grade, said):
    placement = {
        "shape": shape,
        "pieces": [0.6, 0.3],
        "false": false,
        "lost": [],
        "surroundings": surroundings,
    }
    finding = drawn_finding(described(maps[0], "abc", **placement)[0])
    assert finding["grade"] == grade and said in finding["reason"]


def test_a_topic_no_steadier_than_noise_is_not_called_real():
    finding = real_finding({"verdict": "chance", "stability": 0.41, "control": 0.44})
    assert finding["grade"] == "no" and re.search("chance.*41%.*44%", finding["reason"])
