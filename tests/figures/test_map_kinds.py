import gzip
import html
import json
import re
import tomllib
from dataclasses import replace

import numpy as np
import pytest
import vl_convert

from flatwords.errors import FlatwordsError
from flatwords.figures import theme
from flatwords.figures.draw import draw_figure
from flatwords.formatting import number
from flatwords.resources import resource
from support.maps import Shelf, clumps, frames, made_up_words, map_of, principal, study
from support.pages import AWKWARD_WORDS


@pytest.fixture(scope="module")
def shelf():
    return Shelf({"study": study(), "frames": frames()})


def draw(shelf, kind="map", maps="study", **options):
    return draw_figure(kind, {"maps": maps, **options}, shelf)


def text_of(drawing):
    return html.unescape(re.sub(r"<[^>]+>", "", drawing.html))


def test_the_score_beside_a_map_is_its_saved_score(shelf):
    kept = shelf.maps("study")[0].layout["scores"]["kept_10"]
    assert f"keeps {10 * kept:.1f} of each word’s 10 nearest neighbours; chance would keep 1.7." in text_of(
        draw(shelf)
    )


def test_a_failed_layout_shows_its_reason_and_no_score(shelf):
    text = text_of(draw(shelf, start={"reducer": "lle"}))
    assert "LLE made no map. It collapsed." in text
    assert "chance would keep" not in text


def test_the_same_results_give_the_same_drawing(shelf):
    assert draw(shelf, word="king") == draw(Shelf({"study": study()}), word="king")


def test_alignment_can_be_turned_off(shelf):
    assert any(entry["rotation"] for entry in draw(shelf).data["maps"])
    assert not any(entry["rotation"] for entry in draw(shelf, align=False).data["maps"])


@pytest.mark.parametrize("word", AWKWARD_WORDS)
def test_words_stay_text(shelf, word):
    drawing = draw(shelf, controls=[], tour=[{"word": word, "text": "See $word."}])
    assert f"See {word}." in text_of(drawing)
    assert "<img" not in drawing.html
    assert "</script" not in drawing.html
    assert word not in json.dumps(drawing.data["config"]["chart"], ensure_ascii=False)


def test_a_preview_is_a_picture_of_its_own(shelf):
    assert vl_convert.svg_to_png(draw(shelf, word="</script>").preview).startswith(b"\x89PNG")


def test_a_preview_offsets_its_labels_in_a_way_that_keeps_any_script_whole(shelf):
    labels = re.findall(r"<text[^>]*>", draw(shelf, word="king").preview)
    assert len(labels) > 10
    assert all("transform=" in label and not re.search(r" d?[xy]=", label) for label in labels)


def test_one_run_of_several_says_so_and_gives_their_mean(shelf):
    runs = [np.mean(m.layout["kept"]) for m in shelf.maps("study")[3:5]]
    text = text_of(draw(shelf, only={"reducer": "random", "seed": 1}))
    assert f"keeps {number(runs[1], 1)} of each word’s 10 nearest neighbours in this run (one of 2)" in text
    assert f"which keep {number(np.mean(runs), 1)} on average" in text
    assert text_of(draw(shelf, "map-grid", panels="reducer")).count("of 10 in this run") == 1


def test_a_title_names_all_that_sets_a_map_apart(shelf):
    titles = [entry["title"] for entry in draw(shelf, controls=["reducer", "dims", "seed"]).data["maps"]]
    assert titles[1] == "space one · PCA · 3-D · Seed 0"
    assert len(set(titles)) == len(titles)


def test_a_tour_spotlights_a_neighbour_that_really_is_false(shelf):
    tour = [
        {"word": "king", "text": "$kept+$lost"},
        {"show": {"reducer": "random"}, "spot": "false", "text": "$spot!"},
    ]
    drawing = draw(shelf, controls=[], tour=tour)
    first, random = shelf.maps("study")[0], shelf.maps("study")[3]
    words, step = first.points["words"], drawing.data["tour"][1]
    king, spot = words.index("king"), words.index(step["spot"])
    assert (step["word"], step["reducer"]) == ("king", "random")
    assert spot in random.layout["nearest"][king]
    assert spot not in random.points["neighbours"][king]
    assert f"{first.layout['kept'][king]}+{10 - first.layout['kept'][king]}" in text_of(drawing)
    assert 'data-key="reducer"' not in drawing.html


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("map", {"word": "kingg"}, 'word: there is no word "kingg" here. Did you mean "king"'),
        ("map", {"group": "group 9"}, "there is no group"),
        ("map", {"highlight": {"Royals": ["king", "quen"]}}, 'highlight.Royals: .*"queen"'),
        ("map", {"arrows": {"A": [["king", "nobody"]]}}, 'arrows.A: .*"nobody"'),
        ("map", {"pick": "Months"}, "pick: there is no highlight"),
        ("map", {"tour": [{"text": "$spot", "word": "king"}]}, r"tour step 1: its text has \$spot"),
        ("map", {"tour": [{"text": "5$", "word": "king"}]}, r"Write \$\$"),
        ("map", {"tour": [{"text": "", "spot": "false"}]}, 'give a "word"'),
        ("map", {"tour": [{"text": "", "word": "king", "spot": "king"}]}, 'has no neighbour "king"'),
        ("map", {"tour": [{"text": "", "show": {"reducer": "lle"}}]}, "could not be drawn"),
        ("map-grid", {}, 'either "panels"'),
        ("map-grid", {"panels": "method"}, 'do not vary by "method"'),
        ("map-grid", {"anchors": ["nobody"]}, 'anchors: there is no word "nobody"'),
        ("map-grid", {"anchors": made_up_words(49)}, "the most is 24"),
    ],
)
def test_a_mistake_is_named(shelf, kind, options, message):
    with pytest.raises(FlatwordsError, match=message):
        draw(shelf, kind, **options)


def test_a_grid_has_a_panel_for_each_value(shelf):
    drawing = draw(shelf, "map-grid", panels="reducer", word="king")
    assert [panel["title"] for panel in drawing.data["panels"]] == ["PCA", "Turned", "Random", "LLE"]
    assert drawing.html.count('class="map-still"') == 3
    assert [control["key"] for control in drawing.data["controls"]] == ["space"]


def test_a_facet_may_share_a_name_with_the_maps_own_state(shelf):
    maps = [
        replace(m, facets={"word": word})
        for m, word in zip(shelf.maps("study"), ["bank", "bat"], strict=False)
    ]
    start = draw(Shelf({"study": maps}), word="king").data["start"]
    assert (start["word"], start["by-word"]) == ("king", "bank")


def test_a_few_grouped_words_stand_out_and_are_labelled_first():
    index, points = clumps(made_up_words(400), groups=0)
    some = replace(
        map_of(index, points, principal(index)), points=points | {"groups": [""] * 399 + ["months"]}
    )
    drawing = draw(Shelf({"study": [some]}))
    assert re.findall(r'<path stroke="(#\w+)"', drawing.html) == [theme.FAINT, theme.PALETTE[0]]
    assert re.search(r'data-row="(\d+)"', drawing.html)[1] == "399"


def test_five_words_make_a_map():
    index, points = clumps(made_up_words(5), groups=0)
    drawing = draw(Shelf({"study": [map_of(index, points, principal(index))]}), word=points["words"][0])
    assert "of each word’s 2 nearest neighbours; chance would keep 1.0." in text_of(drawing)


def test_a_crowded_still_stays_light(shelf):
    small, copies = shelf.maps("study")[0], 334
    count = len(small.points["words"]) * copies
    points = small.points | {key: small.points[key] * copies for key in ("groups", "neighbours", "closeness")}
    coords = np.random.default_rng(0).normal(size=(count, 2)).round(5).tolist()
    layout = small.layout | {"coords": coords}
    layout |= {key: small.layout[key] * copies for key in ("kept", "nearest", "false_closeness")}
    big = replace(small, points=points | {"words": [f"word {n}" for n in range(count)]}, layout=layout)
    drawing = draw(Shelf({"study": [big]}))
    assert count > 20_000
    assert len(gzip.compress((drawing.html + json.dumps(drawing.data)).encode())) < 30_000


def test_the_manuals_examples_draw(shelf):
    reducers = {"pca": "pca", "turned": "umap", "random": "tsne", "lle": "lle"}
    renamed = [
        replace(m, facets=m.facets | {"space": "word2vec", "reducer": reducers[m.facets["reducer"]]})
        for m in shelf.maps("study")[:6]
    ]
    examples = re.findall(
        r"```figure\n(.*?)```", resource("docs/maps.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert len(examples) == 3
    for example in map(tomllib.loads, examples):
        options = {
            key: value for key, value in example.items() if key not in ("kind", "id", "alt", "caption")
        }
        assert "map-still" in draw_figure(example["kind"], options, Shelf({"everyday": renamed})).html
