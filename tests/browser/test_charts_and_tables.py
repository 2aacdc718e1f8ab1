import csv
import io
import json

import altair as alt
import pytest
from playwright.sync_api import expect

from support.browser import DESKTOP, PHONE, all_ready, download, ready, serious_violations, sideways_scroll
from support.charts import CHARTS, SCORES
from support.pages import AWKWARD_WORDS, chapter, figure

TEXTS = """figure => [...figure.querySelectorAll("svg text")].filter((text) => text.getClientRects().length)
  .filter((text) => text.getAttribute("opacity") !== "0")
  .map((text) => ({ text: text.textContent, ...text.getBoundingClientRect().toJSON() }))"""
IS_CUT = "text => text.scrollHeight > text.clientHeight + 1"
CLUSTERS = [
    {
        "method": method,
        "cluster": f"{method}{place}",
        "size": place + 1,
        "words": AWKWARD_WORDS[place:],
        "top": "=1+1",
    }
    for method, count in [("k", 6), ("w", 2)]
    for place in range(count)
]
TEXTS_OF_ROWS = [f"Text {place} goes on{' and on' * 60} to its end." for place in range(8)]
HALVES = [
    {"sum": name, "model_id": model, "kept_10": share}
    for name, model, share in [
        ("one", "A", 0.645),
        ("one", "B", 0.245),
        ("two", "B", 0.505),
        ("two", "C", 0.285),
    ]
]


@pytest.fixture(scope="module")
def site(publish):
    words = [{"word": word, "a.b[0]": place + 1} for place, word in enumerate(AWKWARD_WORDS)]
    kept = {"column": "kept", "format": "percent", "bar": True, "best": "high"}
    lists = ["size", {"column": "words", "marked": "top"}]
    return publish(
        chapter(*(figure("chart", id=mark, mark=mark, **options) for mark, options in CHARTS.items())),
        chapter(
            figure("chart", id="words", mark="bar", data=words, x="a.b[0]", y="word", colour="word"),
            figure(
                "table",
                id="scores",
                data=SCORES,
                controls=["space", "k"],
                columns=["method", kept],
                highlight="ours",
            ),
            figure(
                "table",
                id="clusters",
                data=CLUSTERS,
                controls=["method", {"column": "cluster", "type": "select"}],
                columns=lists,
            ),
            name="words",
        ),
        chapter(
            figure(
                "chart",
                id="crossed",
                mark="bar",
                data=[{"name": f"row {size}", "size": size + 0.5} for size in range(0, 100, 7)],
                x="size",
                y="name",
                references=[{"label": "one", "value": 62}, {"label": "other", "value": 50}],
            ),
            name="crossed",
        ),
        chapter(
            figure(
                "table", id="texts", data=[{"label": text, "near": TEXTS_OF_ROWS} for text in TEXTS_OF_ROWS]
            ),
            figure(
                "chart",
                id="halves",
                mark="bar",
                data=HALVES,
                x={"column": "kept_10", "title": "Kept", "format": "percent"},
                y={"column": "model_id", "title": ""},
                colour="model_id",
                controls=["sum"],
            ),
            name="more",
        ),
    )


def test_each_live_chart_stands_where_its_still_did_with_no_text_cut_off(site, open_page):
    still, live = open_page(site.url, java_script_enabled=False), open_page(site.url)
    all_ready(live)
    live.evaluate("scrollTo(0, 0)")
    for mark in CHARTS:
        before, after = (page.locator(f"#{mark}").evaluate(TEXTS) for page in (still, live))
        assert live.locator(f"#{mark}[data-live] .live svg").is_visible()
        assert [text["text"] for text in after] == [text["text"] for text in before]
        frame = live.locator(f"#{mark} .live svg").bounding_box()
        for old, new in zip(before, after, strict=True):
            assert (new["x"], new["y"]) == pytest.approx((old["x"], old["y"]), abs=1.5)
            assert frame["x"] - 1 <= new["left"] <= new["right"] <= frame["x"] + frame["width"] + 1, new
            assert frame["y"] - 1 <= new["top"] <= new["bottom"] <= frame["y"] + frame["height"] + 1, new
    assert sideways_scroll(live) == 0


def test_no_reference_line_crosses_a_number(site, open_page):
    chart = ready(open_page(f"{site.base}crossed.html"), "crossed")
    chart.locator(".live svg").wait_for()
    lines = chart.locator(".live line[stroke-dasharray]").evaluate_all(
        "lines => lines.map((line) => line.getBoundingClientRect().x)"
    )
    numbers = [text for text in chart.evaluate(TEXTS) if ".5" in text["text"]]
    assert len(lines) == 2
    assert len(numbers) >= 15
    assert [text for text in numbers for x in lines if text["left"] < x < text["right"]] == []


def test_a_choice_changes_the_bars_the_note_and_the_table_but_not_the_axis(site, open_page):
    bars = ready(open_page(site.url), "bar")
    first = bars.locator(".live .rows_marks path").first
    before, height = first.bounding_box(), bars.bounding_box()["height"]
    bars.get_by_role("button", name="BERT").click()
    expect(bars.locator("tbody tr").first).to_have_text("t-SNE45%")
    expect(bars.locator("[aria-live]")).to_have_text("With 10 neighbours in BERT.")
    assert first.bounding_box()["width"] == pytest.approx(before["width"] * 0.8, rel=0.01)
    assert bars.bounding_box()["height"] == height


def test_a_tap_or_an_arrow_key_shows_a_marks_values(site, open_page):
    bars = ready(open_page(site.url, has_touch=True), "bar")
    box = bars.locator(".live .rows_marks path").nth(1).bounding_box()
    bars.page.touchscreen.tap(box["x"] + 20, box["y"] + 5)
    expect(bars.locator(".chart-tip")).to_have_text("Method UMAPNeighbours kept 45%")
    bars.locator(".chart-stage").press("ArrowDown")
    expect(bars.locator(".chart-tip")).to_contain_text("Isomap")
    bars.locator(".chart-stage").press("Escape")
    expect(bars.locator(".chart-tip")).to_be_empty()


def test_a_wider_window_gets_the_broad_chart_with_the_same_choice(site, open_page):
    bars = ready(open_page(site.url + "#bar.space=BERT"), "bar")
    bars.page.set_viewport_size(DESKTOP)
    expect(bars.locator("[data-size=broad] > .live")).to_be_visible()
    expect(bars.locator("[data-size=broad]")).not_to_contain_text("57%")


def test_a_still_is_repainted_in_the_dark_but_not_on_paper(site, open_page):
    page = open_page(site.url, java_script_enabled=False, color_scheme="dark")
    bar = page.locator('#bar path[fill="#0072b2"]').first
    expect(bar).to_have_css("fill", "rgb(74, 163, 232)")
    page.emulate_media(media="print")
    expect(bar).to_have_css("fill", "rgb(0, 114, 178)")


def test_awkward_words_stay_text_in_a_chart_and_its_downloads(site, open_page):
    chart = ready(open_page(site.base + "words.html"), "words")
    assert set(AWKWARD_WORDS) <= set(chart.locator(".live text").all_text_contents())
    rows = list(csv.DictReader(io.StringIO(download(chart, "csv").decode("utf-8-sig"))))
    assert [row["word"].removeprefix("'") for row in rows] == AWKWARD_WORDS
    assert rows[4] == {"word": "'=1+1", "a.b[0]": "5"}
    spec = json.loads(download(chart, "spec"))
    alt.LayerChart.validate(spec)
    assert [row["y"] for row in spec["datasets"]["rows"]] == AWKWARD_WORDS
    assert "&lt;img src=x onerror=alert(1)&gt;" in download(chart, "svg").decode()
    assert download(chart, "png").startswith(b"\x89PNG")


def test_a_table_is_the_same_with_scripts_and_without_and_is_accessible(site, open_page):
    url = site.base + "words.html"
    still, live = open_page(url, java_script_enabled=False), open_page(url)
    for name in ("scores", "clusters"):
        built = ready(live, name).locator("tbody").inner_html()
        assert "".join(built.split()) == "".join(still.locator(f"#{name} tbody").inner_html().split())
    assert sideways_scroll(live) == 0
    assert serious_violations(live) == []
    live.emulate_media(color_scheme="dark")
    assert serious_violations(live) == []


def test_an_earlier_control_narrows_a_later_one(site, open_page):
    table = ready(open_page(site.base + "words.html#clusters.cluster=w1"), "clusters")
    expect(table.get_by_role("combobox")).to_have_value("k5")
    table.get_by_role("button", name="Cluster: next").click()
    expect(table.locator(".chip")).to_have_text(AWKWARD_WORDS)
    table.get_by_role("button", name="w", exact=True).click()
    expect(table.locator("option:enabled")).to_have_text(["w0", "w1"])
    expect(table.get_by_role("combobox")).to_have_value("w0")


def test_halves_round_up_on_bars_and_in_tooltips_which_name_no_column(site, open_page):
    chart = ready(open_page(site.base + "more.html#halves.sum=two"), "halves")
    assert {"51%", "29%"} <= set(chart.locator(".live text").all_text_contents())
    chart.locator(".chart-stage").press("ArrowDown")
    expect(chart.locator(".chart-tip")).to_have_text("BKept 51%")


def test_a_series_keeps_its_colour_and_downloads_name_the_choice(site, open_page):
    chart = ready(open_page(site.base + "more.html"), "halves")
    bars = chart.locator(".live .rows_marks path")
    colour_of_b = bars.nth(1).get_attribute("fill")
    chart.get_by_role("button", name="two").click()
    expect(bars.first).to_have_attribute("fill", colour_of_b)
    assert "Sum: two" in download(chart, "svg").decode()
    spec = json.loads(download(chart, "spec"))
    alt.LayerChart.validate(spec)
    assert spec["title"] == ["Sum: two"]
    assert download(chart, "csv").decode().splitlines()[1:] == ['"two","B",0.505', '"two","C",0.285']


def test_a_chart_that_cannot_load_hides_the_old_picture_and_recovers(site, open_page):
    page = open_page()
    page.route("**/assets/vega-*", lambda route: route.abort())
    page.goto(site.base + "more.html")
    chart = page.locator("#halves")
    chart.get_by_role("button", name="two").click()
    expect(chart).to_have_attribute("data-loading", "failed")
    expect(chart.locator(".chart-stage")).to_be_hidden()
    page.unroute_all()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(chart.locator(".live")).to_contain_text("51%")
    page.problems[:] = [problem for problem in page.problems if "ERR_FAILED" not in problem]


def test_a_table_of_long_texts_is_short_and_each_can_be_read_whole(site, open_page):
    table = open_page(site.base + "more.html", java_script_enabled=False).locator("#texts")
    assert table.bounding_box()["height"] < 2 * PHONE["height"]
    table.get_by_text("6 more").first.click()
    for text in (table.locator("th bdi").first, table.locator(".more bdi").nth(5)):
        assert text.evaluate(IS_CUT)
        text.click()
        assert not text.evaluate(IS_CUT)
    assert sideways_scroll(table.page) == 0
