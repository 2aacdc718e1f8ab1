"""A map of texts that is large enough to open on a sample and to come in pieces."""

import csv
import io
import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from flatwords.figures.map.rows import SAMPLE_ROWS, WHOLE_ROWS, rows_of
from flatwords.figures.map.search_index import index_shards
from flatwords.records import compare_neighbours
from flatwords.topic_records import row_topics
from support.browser import (
    BYTES_TRANSFERRED,
    DESKTOP,
    FILES_HAVE_RUN,
    copied_link,
    download,
    ready,
    serious_violations,
    sideways_scroll,
)
from support.maps import CASES, Shelf
from support.pages import chapter, figure
from support.text_maps import FINAL_TEXTS, text_maps

ROWS = WHOLE_ROWS + 1000


@pytest.fixture(scope="module")
def texts():
    [map_] = text_maps(ROWS)
    labels, details = map_.points["labels"], map_.points["details"]
    details["texts"] = [*labels[:-1], "The whole story, with a zeppelin. " * 40]
    details["links"][-2] = "javascript:alert(1)"
    return map_


@pytest.fixture(scope="module")
def site(publish, texts):
    options = {"maps": "m", "large": True, "noun": "text"}
    return publish(chapter(figure("map", id="m", width="wide", results=Shelf({"m": [texts]}), **options)))


@pytest.fixture
def visit(open_page, site):
    """Opens it from disk."""

    def visit(state=None, **options):
        link = urlencode({f"m.{key}": value for key, value in (state or {}).items()})
        return ready(open_page(f"{site.file_url}#{link}", reduced_motion="reduce", **options), "m")

    return visit


def tap_name(map_, key):
    box = map_.locator(f'.map-name[data-topic="{key}"]').bounding_box()
    map_.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_it_opens_light_and_a_name_gives_the_topic_and_its_verdicts_beside_the_map(open_page, site, texts):
    map_ = ready(open_page(site.url, reduced_motion="reduce"), "m")
    assert map_.page.evaluate(BYTES_TRANSFERRED) < 300_000
    expect(map_.locator(".map-sample")).to_contain_text(f"{SAMPLE_ROWS:,} of {ROWS:,} texts")
    key = map_.locator(".map-name").first.get_attribute("data-topic")
    topic = texts.topics["levels"][0][int(key[2:])]
    tap_name(map_, key)
    panel = map_.locator(".map-topic")
    expect(panel).to_contain_text(f"{topic['size']:,} texts")
    expect(panel.locator("dt")).to_have_text(["Is it real? Yes", "Does this map show it truly? Mostly"])
    expect(panel.locator(".map-rows li")).to_have_text(
        [texts.points["labels"][row] for row in topic["typical"]]
    )
    for part in (".map-stage", ".map-findings"):
        expect(map_.locator(part)).to_be_in_viewport(ratio=0.99)
    assert copied_link(map_).endswith(f"#m.topic={key}")
    assert sideways_scroll(map_.page) == 0
    # Keys alone lead from a topic to one of its texts.
    panel.locator(".map-rows button").first.press("Enter")
    expect(map_.locator(".map-word-head bdi")).to_have_text(texts.points["labels"][topic["typical"][0]])


def test_names_give_way_to_finer_names_and_then_to_texts(visit, texts):
    map_ = visit(viewport=DESKTOP)
    coarse, fine = (map_.locator(f'.map-name[data-topic^="{level}-"]') for level in (0, 1))
    expect(coarse).to_have_count(len(texts.topics["levels"][0]))
    expect(map_.locator(".map-label")).to_have_count(0)
    map_.page.evaluate("location.hash = 'm.topic=1-0'")
    map_.locator(".map-topic").get_by_role("button", name="Look closer").click()
    map_.locator(".map-stage").press("Escape")
    expect(map_.locator(".map-sample")).to_be_hidden()
    expect(coarse).to_have_count(0)
    assert fine.count() > 0
    for _ in range(2):
        map_.locator(".map-stage").press("+")
    map_.page.wait_for_function(FILES_HAVE_RUN)  # Labels are placed again as their pieces come.
    label = map_.locator(".map-label").first
    start, box = label.text_content().removesuffix("…"), label.bounding_box()
    map_.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(map_.locator(".map-word-head bdi")).to_contain_text(start)


def test_a_row_outside_the_sample_is_reached_by_link_with_its_true_neighbours(visit, texts):
    row, labels = int(rows_of(texts, [], {}).order[-1]), texts.points["labels"]
    map_ = visit({"word": texts.points["words"][row]})
    neighbours = compare_neighbours(texts.points, texts.layout, row)
    for fate in ("kept", "lost", "false"):
        expected = [labels[one.row] for one in neighbours if one.fate == fate]
        expect(map_.locator(f"[data-fate={fate}] bdi")).to_have_text(expected)
        expect(map_.locator(f".map-overlay .map-mark.is-{fate}")).to_have_count(len(expected))
    names = [
        level[of[row]]["name"]
        for level, of in zip(texts.topics["levels"], row_topics(texts.topics), strict=True)
    ]
    expect(map_.locator(".map-details button")).to_have_text(names)
    expect(map_.locator(".map-sample")).to_be_visible()
    map_.page.evaluate("location.hash = 'm.word=nobody&m.topic=9-9&m.filter=[[1]]&m.colour=by:constructor'")
    expect(map_.locator(".map-hint")).to_contain_text("Choose any text")
    # A dot whose name has yet to load.
    map_.locator(".map-stage").click(position={"x": 160, "y": 2})
    expect(map_.locator(".map-fate li").first).to_be_visible()


def test_search_counts_every_match_by_topic_and_leads_to_the_whole_text(visit, texts):
    map_, labels = visit(), texts.points["labels"]
    box, count = map_.locator(".map-search input"), map_.locator(".map-matches [role=status]")
    words = labels[0].split()[:2]
    rows = [row for row, label in enumerate(labels) if all(f" {word}" in f" {label}" for word in words)]
    box.fill(" ".join(reversed(words)).upper())
    expect(count).to_contain_text(f"{len(rows):,} match")
    topics = [texts.topics["finest"][row] for row in rows]
    expect(map_.locator(".map-matches .map-bars small").first).to_contain_text(
        f"{max(map(topics.count, topics))} ·"
    )
    box.fill("مدرسة")
    map_.locator(".map-rows button", has_text=FINAL_TEXTS[-2]).click()
    expect(map_.locator(".map-word-head bdi")).to_have_text(FINAL_TEXTS[-2])
    expect(map_.locator(".map-details a")).to_have_count(0)
    box.fill("zeppelin")
    map_.locator(".map-rows button", has_text=FINAL_TEXTS[-1]).click()
    expect(map_.locator(".map-text")).to_have_text(texts.points["details"]["texts"][-1])
    expect(map_.locator(".map-details a")).to_have_attribute("href", "https://example.org/last")
    expect(map_.locator(".map-details")).to_contain_text(texts.points["details"]["columns"]["Year"][-1])
    for part in (".map-stage", ".map-score", ".map-word-head"):
        expect(map_.locator(part)).to_be_in_viewport(ratio=0.99)

    shards = list(index_shards(case["text"] for case in CASES["search"]))
    found = map_.page.evaluate(
        """([cases, shard]) => {
          const load = async (path) => (path === "index" ? { stem: "", starts: [shard.terms[0]] } : shard);
          const points = { index: "index", count: cases.length };
          return Promise.all(cases.map(async ({ typed }, row) =>
            Boolean((await Flatwords.map.terms.matching(load, points, typed))[row])));
        }""",
        [CASES["search"], *shards],
    )
    assert [
        case["why"] for case, one in zip(CASES["search"], found, strict=True) if one != case["matches"]
    ] == []


def test_filters_combine_and_reach_the_link_and_the_downloads(visit, texts):
    map_, columns = visit({"colour": "by:Year"}, viewport=DESKTOP), texts.points["details"]["columns"]
    mouse, bars = map_.page.mouse, map_.locator(".map-histogram span")
    start, end = (bars.nth(bin_).bounding_box() for bin_ in (0, 2))
    mouse.move(start["x"] + 2, start["y"] + 9)
    mouse.down()
    mouse.move(end["x"] + 2, end["y"] + 9)
    mouse.up()
    early = [row for row, year in enumerate(columns["Year"]) if year <= "2002"]
    expect(map_.locator(".map-filters")).to_contain_text(f"Showing {len(early):,} texts")
    assert serious_violations(map_.page) == []
    map_.get_by_role("combobox", name="To").select_option(label="2000")
    map_.get_by_role("combobox", name="Colour by").select_option(label="Desk")
    map_.locator(".map-column").get_by_role("button", name="south").press("Enter")
    rows = [row for row in early if columns["Year"][row] == "2000" and columns["Desk"][row] == "south"]
    expect(map_.locator(".map-filters")).to_contain_text(f"Showing {len(rows):,} texts")

    map_.page.reload()
    lines = list(csv.DictReader(io.StringIO(download(ready(map_.page, "m"), "csv").decode("utf-8-sig"))))
    assert [(line["label"], [float(line["x"]), float(line["y"])], line["Desk"]) for line in lines] == [
        (texts.points["labels"][row], texts.layout["coords"][row], "south") for row in rows
    ]
    written = [row["text"] for row in json.loads(download(map_, "spec"))["data"]["values"] if "text" in row]
    assert {"Desk: south", texts.topics["levels"][0][0]["name"]} <= set(written)

    word = texts.points["labels"][rows[0]].split()[0]
    matching = {row for row, label in enumerate(texts.points["labels"]) if f" {word}" in f" {label}"}
    map_.locator(".map-search input").fill(word)
    expect(map_.locator(".map-matches")).to_contain_text(f"leave out {len(matching - set(rows)):,} more")


@pytest.mark.parametrize("column", ["Desk", "Year"])
def test_a_columns_key_has_its_size_before_scripts_run(publish, open_page, column):
    shelf = Shelf({"m": text_maps(100)})
    site = publish(chapter(figure("map", id="m", results=shelf, maps="m", large=True, colour=column)))
    pages = open_page(site.url, java_script_enabled=False), ready(open_page(site.url), "m")
    before, after = (page.locator(".map-column").bounding_box()["height"] for page in pages)
    assert before == pytest.approx(after, abs=1) and before > 50


def test_a_search_is_drawn_the_same_whatever_came_before_it(visit, texts):
    first, second = (label.split()[0] for label in texts.points["labels"][:2])
    pictures = []
    for typed in ([second], [first, second]):
        map_ = visit()
        for word in typed:
            map_.locator(".map-search input").fill(word)
            expect(map_.locator(".map-matches [role=status]")).to_contain_text(word)
            pictures.append(map_.locator(".map-canvas").evaluate("canvas => canvas.toDataURL()"))
    assert pictures[0] == pictures[2] != pictures[1]
