import csv
import io
import itertools
import json
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

import altair as alt
import numpy as np
import pytest
import vl_convert
from playwright.sync_api import expect

from flatwords.figures import theme
from flatwords.figures.map.points import closeness_text
from flatwords.metrics.describe import describe_points
from flatwords.neighbours import make_index
from flatwords.records import compare_neighbours
from support.browser import DESKTOP, PHONE, copied_link, download, ready, serious_violations, sideways_scroll
from support.maps import CASES, Shelf, clumps, frames, made_up_words, map_of, principal, study
from support.pages import AWKWARD_WORDS, chapter, figure

TOUR = [
    {"word": "king", "text": "The map keeps $kept of the $count nearest neighbours of “$word”."},
    {
        "spot": "false",
        "zoom": 2,
        "text": "It draws “$spot” close by, which is not one of them. The map made that up.",
    },
    {"show": {"reducer": "random"}, "zoom": 1, "text": "$method keeps $kept."},
]
SCRIPTS = [
    "A long sentence that goes on well past the width of any phone, and then some more.",
    "שלום עולם",
    "日本語の文",
]

BOXES = """(parts) => parts.filter((part) => part.getClientRects().length).map((part) => {
  const { left, top, right, bottom } = part.getBoundingClientRect();
  const stage = part.closest(".map-stage").getBoundingClientRect();
  return [part.textContent, left - stage.left, top - stage.top, right - stage.left, bottom - stage.top];
})"""


@pytest.fixture(scope="module")
def shelf():
    index, points = clumps(made_up_words(400), groups=20)
    many = map_of(index, points, principal(index))
    sentences = study()[0]
    sentences = replace(sentences, points=sentences.points | {"labels": SCRIPTS * 20, "groups": None})
    senses = [
        replace(one, facets={"word": word}, points=one.points | {"groups": ["alone", f"a {word}"] * 30})
        for one, word in zip(study(), ["bank", "bat"], strict=False)
    ]
    index, points = clumps(["king", "queen", *made_up_words(18)])
    # The queen is a hair from the king, and the rest run down to the bottom right corner.
    slope = np.array([[0, 0], [0.3, 0], *([place, -place] for place in range(2, 20))])
    tiny = make_index(index.vectors / 1000, "euclidean")
    distances = map_of(tiny, describe_points(tiny, points["words"], None), slope, "random")
    texts = [
        f"{row}: " + "A long answer to a survey, which goes on and on. " * 20 + "The end."
        for row in range(60)
    ]
    essays = replace(sentences, points=sentences.points | {"labels": texts})
    return Shelf(
        {"study": study(), "frames": frames(), "many": [many], "sentences": [sentences], "senses": senses}
        | {"slope": [map_of(index, points, slope), distances], "essays": [essays]}
    )


@pytest.fixture(scope="module")
def site(publish, shelf):
    def page(name, kind="map", maps="study", **options):
        drawn = figure(kind, id="m", width="wide", results=shelf, maps=maps, **options)
        return chapter(
            "<p>Every map of words tells some lies. This one owns up to them.</p>",
            drawn,
            name=name,
            title="Can you trust a map of words?",
        )

    return publish(
        page("index", controls=[], tour=TOUR),
        page("map", controls=["space", "reducer", "dims", "seed"]),
        page("senses", maps="senses", word="king"),
        page("many", maps="many"),
        page("frames", maps="frames", labels=False),
        page("sentences", maps="sentences", noun="sentence", word="king"),
        page("essays", maps="essays", noun="text"),
        page("sets", controls=[], highlight={"Rooms": ["kitchen"]}, arrows={"Royal": [["king", "queen"]]}),
        page("slope", maps="slope", noun="item", arrows={"Royal": [["king", "queen"]]}),
        page("grid", "map-grid", panels="reducer"),
        page("anchors", "map-grid", anchors=["king", "queen"], only={"reducer": ["pca", "random"]}),
    )


@pytest.fixture
def visit(open_page, site):
    def visit(name, state=None, **options):
        link = "#" + urlencode({f"m.{key}": value for key, value in state.items()}) if state else ""
        return ready(
            open_page(f"{site.base}{name}.html{link}", **{"reduced_motion": "reduce"} | options), "m"
        )

    return visit


def state(map_):
    return {
        key[2:]: value
        for key, value in parse_qsl(urlsplit(map_.page.evaluate("location.href")).fragment, True)
    }


def wait_for_state(map_, key):
    map_.page.wait_for_function("key => location.hash.includes(`m.${key}=`)", arg=key)
    return state(map_)[key]


def search(map_, word):
    map_.locator(".map-search input").fill(word)
    map_.locator(".map-search input").press("Enter")


def chosen(map_):
    return map_.locator(".map-word-head bdi")


def listed(map_):
    return map_.locator(".map-fate li").evaluate_all(
        """items => items.map(item =>
          [item.closest("[data-fate]").dataset.fate, ...[...item.firstChild.children].map(one => one.textContent)])"""
    )


def expected_list(map_, word):
    words = map_.points["words"]
    neighbours = compare_neighbours(map_.points, map_.layout, words.index(word))
    return [
        [fate, words[n.row], closeness_text(n.closeness, map_.points["metric"])]
        for fate in ("kept", "lost", "false")
        for n in neighbours
        if n.fate == fate
    ]


def on_stage(map_, across=0.5, down=0.5):
    stage = map_.locator(".map-stage").first
    stage.scroll_into_view_if_needed()
    box = stage.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(map_, start, end):
    start, end = on_stage(map_, *start), on_stage(map_, *end)
    map_.page.mouse.move(*start)
    map_.page.mouse.down()
    map_.page.mouse.move(*end, steps=3)
    map_.page.mouse.up()


def assert_labels_clear(map_, fewest):
    boxes = map_.locator(".map-stage").first.locator(".map-label").evaluate_all(BOXES)
    assert len(boxes) >= fewest
    # A text's box is a whole line high, and letters leave about a pixel of it free above and below.
    for (one, *a), (other, *b) in itertools.combinations(boxes, 2):
        assert min(a[2], b[2]) - max(a[0], b[0]) <= 0.5 or min(a[3], b[3]) - max(a[1], b[1]) <= 2, (
            one,
            other,
        )
    return {name: box for name, *box in boxes}


def test_the_page_follows_the_rules_that_it_shares_with_python(visit):
    found = visit("map").page.evaluate(
        """({ neighbours, facets, labels }) => {
          const { map } = Flatwords;
          const entries = facets.maps.map((own) => ({ facets: own }));
          const slots = ({ points, marked }) => {
            const all = points.map(([x, y, text], row) => ({ row, x, y, text, kind: "picked" }));
            const placed = map.labels.place({
              ...labels, font: { size: labels.font, family: "Arial" }, spaced: true, hints: new Map(), taken: [],
              marks: marked.map((row) => all[row]), plain: all.filter(({ row }) => !marked.includes(row)),
            });
            return all.map(({ row }) => placed.find((label) => label.row === row)?.slot ?? null);
          };
          return [
            neighbours.map(({ points, layout }) => map.neighbours.compare(points, layout, 0).map(Object.values)),
            facets.cases.map(({ wanted, asked }) => entries.indexOf(map.closestEntry(entries, wanted, asked))),
            labels.cases.map(slots),
          ];
        }""",
        CASES,
    )
    assert found[0] == [case["expected"] for case in CASES["neighbours"]]
    assert found[1] == [case["expected"] for case in CASES["facets"]["cases"]]
    assert found[2] == [case["slots"] for case in CASES["labels"]["cases"]]


def test_a_long_text_and_its_score_come_into_view_with_the_map_and_can_be_read_whole(visit):
    map_ = visit("essays", viewport={"width": 360, "height": 640})
    map_.locator(".map-stage").evaluate("stage => stage.scrollIntoView({ block: 'end' })")
    map_.locator(".map-stage").click()
    for part in (".map-word-head", ".map-score", ".map-stage"):
        expect(map_.locator(part)).to_be_in_viewport(ratio=0.99)
    assert map_.bounding_box()["height"] < 2.5 * 640
    assert chosen(map_).inner_text().endswith("The end.")
    text = map_.locator(".map-fate bdi").first
    assert text.evaluate("text => text.scrollWidth > text.clientWidth")
    text.click()
    expect(map_.locator(".map-explanation")).to_be_visible()
    assert text.evaluate(
        "text => text.scrollWidth <= text.clientWidth && text.scrollHeight <= text.clientHeight"
    )


def test_distances_are_called_distances(visit, shelf):
    map_ = visit("slope", {"word": "king"})
    expect(map_.locator(".map-word")).to_contain_text("Numbers are cosines")
    map_.get_by_role("button", name="Random").click()
    expect(map_.locator(".map-word")).to_contain_text("Numbers are distances")
    assert listed(map_) == expected_list(shelf.maps("slope")[1], "king")
    assert download(map_, "csv").splitlines()[0].endswith(b'"distance"')


def test_a_copied_link_leaves_out_what_is_not_on_screen(visit):
    map_ = visit("map", {"reducer": "random", "turn": "10,0", "spot": "king", "pasted": "private"})
    assert urlsplit(copied_link(map_)).fragment == "m.reducer=random"


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_live_map_takes_over_from_the_still_without_a_jump(open_page, site, viewport):
    still = open_page(site.file_url, viewport=viewport, java_script_enabled=False).locator("#m")
    live = ready(open_page(site.file_url, viewport=viewport), "m")
    expect(live.locator("[data-drawn-by=vega] .map-chart canvas")).to_be_visible()
    before, after = assert_labels_clear(still, 15), assert_labels_clear(live, 15)
    assert sum(np.allclose(box, after.get(name, 0), atol=1.5) for name, box in before.items()) >= 0.85 * len(
        before
    )
    marks = [
        np.array([box[1:] for box in one.locator(".map-mark:not(p *)").evaluate_all(BOXES)])
        for one in (still, live)
    ]
    assert marks[0] == pytest.approx(marks[1], abs=1)
    assert (listed(still), still.bounding_box()["height"]) == (listed(live), live.bounding_box()["height"])

    # Where the still has a dot, Vega has painted one of the same colour.
    dots = still.locator(".map-dots path").evaluate_all(
        r"""paths => paths.map(path =>
            [path.getAttribute("stroke"), ...path.getAttribute("d").match(/\d+/g).slice(0, 2)])"""
    )
    painted = live.locator(".map-chart canvas").evaluate(
        """(canvas, dots) => dots.map(([, x, y]) => [...canvas.getContext("2d")
            .getImageData(x * canvas.width / 1000, y * canvas.height / 1000, 1, 1).data].slice(0, 3))""",
        dots,
    )
    assert np.array(painted) == pytest.approx(
        np.array([list(bytes.fromhex(dot[0][1:])) for dot in dots]), abs=3
    )


def test_choosing_works_before_vega_and_loads_only_what_is_shown(open_page, site, shelf):
    page, loaded = open_page(), []
    page.route("**/vega-*.js", lambda route: None)
    page.on("request", lambda request: loaded.append(request.url) if "/data-" in request.url else None)
    page.goto(site.base + "map.html", wait_until="domcontentloaded")
    map_ = ready(page, "m")
    assert len(loaded) == 2
    search(map_, "king")
    expect(chosen(map_)).to_have_text("king")
    assert listed(map_) == expected_list(shelf.maps("study")[0], "king")
    expect(map_.locator(".map-canvas")).to_be_visible()


def test_awkward_words_can_be_found_and_linked(visit, open_page):
    map_ = visit("map")
    for word in AWKWARD_WORDS:
        search(map_, word)
        expect(chosen(map_)).to_have_text(word)
    map_.get_by_role("button", name="Random").click()
    map_.get_by_role("button", name="Zoom in").click()
    expect(map_.get_by_role("button", name="Show the whole map")).to_be_visible()
    expect(map_.locator(".map-settings")).to_contain_text("Random")
    again = ready(open_page(copied_link(map_)), "m")
    expect(chosen(again)).to_have_text(AWKWARD_WORDS[-1])
    assert listed(again) == listed(map_)
    marks = [
        one.locator(".map-overlay .map-mark.is-chosen").evaluate_all(BOXES)[0][1:] for one in (map_, again)
    ]
    assert marks[0] == pytest.approx(marks[1], abs=0.5)


def test_a_damaged_link_gives_the_default_view(visit):
    damage = {
        "word": "nobody",
        "zoom": "NaN,,1",
        "turn": "x",
        "box": "1,2",
        "tour": "99",
        "reducer": "x",
        "group": "?",
    }
    map_ = visit("index", damage | {"colour": "constructor", "panel": "7", "pick": "toString"})
    expect(chosen(map_)).to_have_text("king")
    expect(map_.locator(".map-tour .is-current")).to_contain_text("The map keeps")
    expect(map_.get_by_role("button", name="Show the whole map")).to_be_hidden()


def test_search_forgives_accents_and_offers_near_spellings(visit):
    map_ = visit("map")
    search(map_, " NAIVE ")
    expect(chosen(map_)).to_have_text("naïve")
    search(map_, "quene")
    expect(map_.locator(".map-search-note")).to_have_text("Sorry, “quene” isn’t on this map. Did you mean:")
    map_.get_by_role("option", name="queen").click()
    expect(chosen(map_)).to_have_text("queen")


def test_switching_keeps_the_word_and_the_controls_stay_truthful(visit, shelf):
    map_ = visit("map", {"word": "king", "reducer": "random", "seed": 1}, reduced_motion="no-preference")
    assert listed(map_) == expected_list(shelf.maps("study")[4], "king")
    map_.get_by_role("button", name="PCA").click()
    expect(map_.locator("[data-key=seed][inert] [aria-pressed=true]")).to_have_text("0")
    map_.get_by_role("button", name="two", exact=True).click()
    expect(map_.locator(".map-settings")).to_contain_text("59 words")
    assert listed(map_) == expected_list(shelf.maps("study")[6], "king")
    map_.get_by_role("button", name="LLE").click()
    expect(map_.locator(".map-failure")).to_have_text("LLE made no map. It collapsed.")
    map_.get_by_role("button", name="one", exact=True).click()
    map_.get_by_role("button", name="PCA").click()
    search(map_, "constructor")
    expect(chosen(map_)).to_have_text("constructor")
    map_.get_by_role("button", name="two", exact=True).click()
    expect(map_.locator(".map-hint")).to_have_text("“constructor” isn’t on this map.")


def test_the_tour_fits_a_phones_first_screen_and_makes_its_point(open_page, site):
    map_ = open_page(site.url, viewport={"width": 390, "height": 844}).locator("#m[data-ready]")
    onwards = map_.locator("[data-tour]")
    expect(onwards).to_be_in_viewport(ratio=1)
    place = onwards.bounding_box()
    onwards.click()
    spot = wait_for_state(map_, "spot")
    expect(map_.locator(".map-tour .is-current")).to_contain_text(f"It draws “{spot}” close by")
    expect(map_.locator(".map-overlay .map-label.is-false.is-spot")).to_have_text(spot)
    expect(map_.locator(".is-false .map-explanation")).to_contain_text("The map invented this.")
    onwards.click()
    expect(map_.locator(".map-tour .is-current")).to_contain_text("Random keeps")
    assert onwards.bounding_box() == place
    search(map_, "queen")
    expect(map_.locator(".map-tour .is-current")).to_contain_text("on your own")


def test_the_mouse_points_zooms_pans_boxes_and_resets(visit):
    map_ = visit("many", viewport=DESKTOP)
    page, whole = map_.page, assert_labels_clear(map_, 25)
    page.mouse.move(*on_stage(map_))
    pointed = map_.locator(".map-tip bdi").inner_text()
    page.mouse.click(*on_stage(map_))
    expect(chosen(map_)).to_have_text(pointed)
    map_.get_by_role("button", name="Clear the chosen word").click()

    page.mouse.move(*on_stage(map_))
    top = page.evaluate("scrollY")
    page.mouse.wheel(0, -30)
    page.wait_for_function("top => scrollY < top", arg=top)
    assert "zoom" not in state(map_)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -200)
    page.keyboard.up("Control")
    zoomed = wait_for_state(map_, "zoom")
    assert float(zoomed.split(",")[0]) > 1
    drag(map_, (0.5, 0.5), (0.4, 0.5))
    assert float(state(map_)["zoom"].split(",")[1]) > float(zoomed.split(",")[1])

    map_.get_by_role("button", name="Drag a box").click()
    drag(map_, (0.35, 0.35), (0.65, 0.65))
    expect(map_.locator(".map-isolated")).to_contain_text("words in your box")
    assert assert_labels_clear(map_, 10).keys() - whole.keys()
    inside = len(download(map_, "csv").splitlines()) - 1
    expect(map_.locator(".map-isolated")).to_contain_text(f"the {inside} words")
    assert 0 < inside < 200
    page.mouse.dblclick(*on_stage(map_))
    page.wait_for_function("!location.hash")


def test_touch_chooses_and_pinches_and_lets_the_page_scroll(visit):
    map_ = visit("map", has_touch=True, is_mobile=True)
    page, (x, y) = map_.page, on_stage(map_)
    session = page.context.new_cdp_session(page)

    def swipe(*moments):
        for index, fingers in enumerate(moments):
            points = [{"x": x + across, "y": y + down} for across, down in fingers]
            session.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if index else "touchStart", "touchPoints": points},
            )
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.touchscreen.tap(x, y)
    # The page scrolls to the answer a moment after the tap, and the fingers must follow the map.
    expect(map_.locator(".map-word-head")).to_be_in_viewport(ratio=0.99)
    x, y = on_stage(map_)
    swipe(*([(-reach, 0), (reach, 0)] for reach in (30, 50, 70, 90)))
    assert float(wait_for_state(map_, "zoom").split(",")[0]) == pytest.approx(3, rel=0.05)
    before, top = state(map_), page.evaluate("scrollY")
    swipe(*([(0, down)] for down in (0, 30, 60, 90)))
    page.wait_for_function("top => scrollY < top", arg=top)
    assert state(map_) == before


def test_keys_choose_zoom_and_turn(visit):
    map_ = visit("map")
    stage = map_.locator(".map-stage")
    stage.press("ArrowRight")
    first = map_.locator(".map-tip bdi").inner_text()
    stage.press("ArrowRight")
    second = map_.locator(".map-tip bdi").inner_text()
    assert first != second
    expect(stage.locator("[aria-live]")).to_contain_text(second)
    stage.press("Enter")
    expect(chosen(map_)).to_have_text(second)
    stage.press("+")
    assert state(map_)["zoom"].startswith("2,")
    stage.press("0")
    map_.get_by_role("button", name="3-D").click()
    expect(map_.locator(".map-stage.is-3d")).to_be_visible()
    mark = map_.locator(".map-overlay .map-mark.is-chosen")
    before = mark.evaluate_all(BOXES)
    stage.press("ArrowRight")
    assert wait_for_state(map_, "turn") == "10,0"
    assert mark.evaluate_all(BOXES) != before
    drag(map_, (0.5, 0.5), (0.5, 0.7))
    map_.page.wait_for_function("location.hash.includes('turn=10%2C40')")


def stop_clock(map_):
    map_.page.clock.install()
    map_.page.clock.pause_at("2100-01-01")
    return map_.page.clock


@pytest.mark.parametrize("next_act", [None, "press", "key", "wheel"])
def test_the_page_scrolls_to_an_answer_unless_the_reader_has_moved_on(visit, next_act):
    map_ = visit("map")
    page, clock = map_.page, stop_clock(map_)
    page.mouse.click(*on_stage(map_))
    expect(map_.locator(".map-fate li").first).to_be_attached()
    before = page.evaluate("scrollY")
    if next_act == "press":
        page.mouse.down()
    elif next_act == "key":
        page.keyboard.press("+")
    elif next_act == "wheel":
        page.locator("h1").dispatch_event("wheel")
    clock.run_for(2000)
    assert (page.evaluate("scrollY") == before) == bool(next_act)


def test_a_turn_by_keys_is_not_lost_to_what_comes_just_after_it(visit):
    map_ = visit("map", {"dims": 3})
    stage, clock = map_.locator(".map-stage"), stop_clock(map_)
    stage.press("ArrowRight")
    map_.locator(".map-options summary").click()  # This redraws, as the arrival of a file does.
    expect(map_.locator(".map-table tbody tr").first).to_be_visible()
    clock.run_for(2000)
    assert state(map_).get("turn") == "10,0"
    stage.press("ArrowRight")
    stage.press("+")
    clock.run_for(2000)
    assert (state(map_)["turn"], state(map_).get("zoom", "")[:2]) == ("20,0", "2,")


def test_groups_colours_and_the_table(visit, shelf):
    map_ = visit("many")
    points = shelf.maps("many")[0].points
    members = {
        word for word, group in zip(points["words"], points["groups"], strict=True) if group == "group 13"
    }
    map_.get_by_role("combobox", name="Group").select_option("group 13")
    map_.locator(".map-options summary").click()
    expect(map_.locator(".map-table tbody tr")).to_have_count(20)
    assert (
        assert_labels_clear(map_, 4).keys()
        <= members
        == set(map_.locator(".map-table tbody th").all_inner_texts())
    )
    map_.get_by_role("button", name="Neighbours kept").click()
    expect(map_.locator(".map-placements")).to_be_visible()


def test_picking_a_group_lets_go_of_the_word_and_the_close_up(visit):
    map_ = visit("map", {"word": "king", "zoom": "20,0,0"})
    map_.get_by_role("button", name="group 1").click()
    expect(chosen(map_)).to_be_hidden()
    assert wait_for_state(map_, "group") == "group 1"
    assert state(map_).keys() == {"group"}


def test_a_box_lets_go_of_a_word_outside_it(visit):
    map_ = visit("slope", {"word": "king"})
    map_.get_by_role("button", name="Drag a box").click()
    drag(map_, (0.4, 0.4), (0.7, 0.7))
    expect(map_.locator(".map-isolated")).to_contain_text("items in your box")
    expect(chosen(map_)).to_be_hidden()


def test_buttons_leave_a_corner_that_has_points_and_a_short_arrow_is_lengthened(visit):
    map_ = visit("slope")
    buttons, head = (map_.locator(part).bounding_box() for part in (".map-buttons", ".map-arrow-head"))
    assert buttons["x"] + buttons["width"] < map_.locator(".map-stage").bounding_box()["width"] / 2
    shaft = map_.locator(".map-arrow.is-lengthened").bounding_box()
    assert shaft["width"] > 40
    assert head["width"] > 8
    expect(map_.get_by_text("A dashed arrow")).to_be_visible()
    expect(map_.get_by_placeholder("Find an item")).to_be_visible()
    for _ in range(8):
        map_.locator(".map-stage").press("+")
    expect(map_.locator(".map-arrow.is-lengthened")).to_have_count(0)
    expect(map_.get_by_text("A dashed arrow")).to_be_hidden()


def test_a_grid_has_its_search_and_legend_above_the_panels_and_room_for_a_reason(visit):
    map_ = visit("grid")
    top = map_.locator(".map-panels").bounding_box()["y"]
    assert all(map_.locator(part).bounding_box()["y"] < top for part in (".map-search", ".map-legend"))
    failure = map_.locator(".map-failure:visible")
    failure.evaluate("reason => reason.textContent = 'It fell into separate islands. '.repeat(20)")
    reason, stage = failure.bounding_box(), failure.locator("..").bounding_box()
    assert stage["width"] < reason["height"] <= stage["height"]


def test_a_scrubber_plays_to_its_end(visit):
    map_ = visit("frames", {"step": 60})
    map_.get_by_role("button", name="Play").click()
    expect(map_.locator("[data-key=step] b")).to_have_text("90")
    expect(map_.get_by_role("button", name="Play")).to_be_visible()
    expect(map_.locator(".map-label")).to_have_count(0)


def test_highlights_and_arrows(visit):
    map_ = visit("sets")
    expect(map_.locator(".map-label.is-picked")).to_have_text(["kitchen"])
    map_.get_by_role("button", name="Royal").click()
    expect(map_.locator(".map-label.is-picked")).to_have_text(["king", "queen"])
    expect(map_.locator(".map-arrow")).to_have_count(1)
    # With no word chosen, a download has fewer layers.
    assert vl_convert.vegalite_to_png(json.loads(download(map_, "spec")), allowed_base_urls=[])
    assert vl_convert.svg_to_png(download(map_, "svg").decode())


def test_a_facet_called_word_leaves_the_chosen_word_alone(visit):
    map_ = visit("senses")
    map_.get_by_role("button", name="bat", exact=True).click()
    expect(map_.locator(".map-settings")).to_contain_text("dimensions to 3")
    expect(chosen(map_)).to_have_text("king")
    assert state(map_) == {"by-word": "bat"}


def test_a_colour_means_one_group_in_all_of_a_figures_legends(visit):
    map_ = visit("senses")

    def legend():
        entries = map_.locator(".map-groups button:visible").all()
        return {entry.inner_text(): entry.locator("circle").get_attribute("fill") for entry in entries}

    first, second, third = theme.PALETTE[:3]
    assert legend() == {"alone": first, "a bank": second}
    map_.get_by_role("button", name="bat", exact=True).click()
    expect(map_.get_by_role("button", name="a bat")).to_be_visible()
    assert legend() == {"alone": first, "a bat": third}
    drawn = json.loads(download(map_, "spec"))["data"]["values"]
    assert {row["fill"] for row in drawn if row["layer"] == "dot"} == {first, third}
    assert "space one · PCA · 3-D · bat" in [row.get("text") for row in drawn]


def test_long_repeated_labels_in_any_script_fit(visit):
    map_ = visit("sentences")
    assert len(assert_labels_clear(map_, 5)) == len(SCRIPTS)
    assert sideways_scroll(map_.page) == 0


def test_a_grid_is_linked_by_the_chosen_word(visit, shelf):
    map_ = visit("grid")
    search(map_, "king")
    expect(map_.locator(".map-label.is-chosen")).to_have_text(["king"] * 3)
    map_.get_by_role("button", name="Random keeps").click()
    expect(map_.locator(".map-score")).to_contain_text("Random keeps")
    assert listed(map_) == expected_list(shelf.maps("study")[3], "king")
    first, second, third = (map_.locator(".map-stage").nth(n).bounding_box()["y"] for n in range(3))
    assert first == second < third
    for svg in (
        vl_convert.vegalite_to_svg(json.loads(download(map_, "spec"))),
        download(map_, "svg").decode(),
    ):
        assert svg.count(">king<") == 6  # Three labels, each with a halo.
        assert "LLE made no map. It collapsed." in svg


def test_anchor_panels_keep_their_own_words(visit, shelf):
    map_ = visit("anchors", {"reducer": "random", "panel": 1})
    expect(map_.locator(".map-label.is-chosen")).to_have_text(["king", "queen"])
    assert listed(map_) == expected_list(shelf.maps("study")[3], "queen")
    svg, scores = download(map_, "svg").decode(), map_.locator(".map-panel-title span").all_inner_texts()
    assert f"“king” {scores[0]}" in svg
    assert f"“queen” {scores[1]}" in svg
    rows = list(csv.DictReader(io.StringIO(download(map_, "csv").decode("utf-8-sig"))))
    assert [row["chosen"] for row in rows] == ["king"] * 60 + ["queen"] * 60


def test_downloads_hold_the_map_as_it_stands(visit, shelf):
    map_ = visit("map", {"word": "</script>"}, color_scheme="dark")
    saved = shelf.maps("study")[0]
    rows = list(csv.DictReader(io.StringIO(download(map_, "csv").decode("utf-8-sig"))))
    assert sorted([float(row["x"]), float(row["y"])] for row in rows) == sorted(saved.layout["coords"])
    assert rows[0]["word"] == rows[0]["chosen"] == "</script>"
    related = [(row["neighbour"], row["word"].lstrip("'"), row["cosine"]) for row in rows if row["neighbour"]]
    on_screen = [(fate, word, text and float(text.replace("−", "-"))) for fate, word, text in listed(map_)]
    assert sorted((fate, word, value and float(value)) for fate, word, value in related) == sorted(on_screen)
    assert "'=1+1" in [row["word"] for row in rows]
    spec = json.loads(download(map_, "spec"))
    alt.FacetChart.validate(spec)
    assert {row["word"] for row in spec["data"]["values"] if "word" in row} == set(saved.points["words"])
    for svg in (vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]), download(map_, "svg").decode()):
        assert "&lt;/script&gt;" in svg
        assert "nearest neighbours; chance would keep" in svg
    assert download(map_, "png").startswith(b"\x89PNG")


@pytest.mark.parametrize(("name", "scheme"), [("index", "light"), ("grid", "dark")])
def test_axe_finds_nothing_serious(visit, name, scheme):
    map_ = visit(name, {"word": "king"}, color_scheme=scheme)
    for fold in (".map-verdict summary", ".map-options summary", ".is-false li button"):
        map_.locator(fold).first.click()
    map_.locator(".map-search input").fill("k")
    assert serious_violations(map_.page) == []
    assert sideways_scroll(map_.page) == 0


def test_the_view_shows_a_layout_made_in_the_page(visit):
    page = visit("sets").page
    page.evaluate(
        """() => {
          const stage = Flatwords.element("div", { class: "map-stage", id: "own" });
          document.querySelector("main").prepend(stage);
          const { config } = JSON.parse(document.querySelector(".figure-data").textContent);
          const view = new Flatwords.map.View(stage, config, { choose: (word) => view.show({ word }) });
          view.show({
            points: { words: ["left", "right", "top"] },
            layout: { coords: [[-30, 0], [30, 0], [0, 20]] },
            axes: { x: ["she", "he"], y: ["small", "large"] },
            marks: [{ word: "top" }, { at: [15, -5], text: "sum" }],
          });
        }"""
    )
    own = page.locator("#own")
    expect(own.locator(".is-axis")).to_have_text(["← she", "he →", "small ↓", "large ↑"])
    expect(own.locator(".map-label.is-picked")).to_have_text(["top", "sum"])
    (_, *total), (_, *top) = own.locator(".map-mark").evaluate_all(BOXES)
    assert (total[1] - top[1]) / (total[0] - top[0]) == pytest.approx(25 / 15, rel=0.01)
    own.click(position={"x": 20, "y": 240})
    expect(own.locator(".map-label.is-chosen")).to_have_text("left")


def test_the_old_map_is_never_shown_as_the_new_choice(visit):
    map_, held = visit("map", {"word": "king"}), []
    stop_clock(map_)  # No retry but the button's.
    map_.page.route("**/data-*.js", lambda route: held.append(route))
    with map_.page.expect_request("**/data-*.js"):
        map_.get_by_role("button", name="Random").click()
    expect(map_.locator(".load-notice")).to_contain_text("Loading")
    expect(map_.locator(".map-stage")).to_have_css("opacity", "0.12")
    expect(map_.locator("[data-download=png]")).to_be_disabled()
    held[0].abort()
    expect(map_.locator(".load-notice")).to_contain_text("could not be loaded")
    for part in (".map-stage", ".map-score", ".map-word"):
        expect(map_.locator(part)).to_be_hidden()
    map_.page.unroute("**/data-*.js")
    map_.get_by_role("button", name="Try again").click()
    expect(map_.locator(".map-settings")).to_contain_text("Random")
    expect(map_.locator(".load-notice, .is-stale")).to_be_hidden()
    map_.page.problems.clear()
