"""State, links, controls and downloads, on a widget that only shows its state."""

import csv
import io
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from flatwords.figures.data_files import data_file
from flatwords.figures.drawing import Drawing
from flatwords.figures.markup import environment
from support.browser import copied_link, download, ready, serious_violations
from support.pages import AWKWARD_WORDS, chapter, figure

TEMPLATE = """{% import "controls.html" as controls %}
{% call controls.bar() %}
{{ controls.choice("side", "Side", [("l", "Left"), ("r", "Right")], "l") }}
{{ controls.select("word", "Word", words, "plain", step=true) }}
{{ controls.slider("k", "Count", [5, 10, 30], 10) }}
{{ controls.number("turn", "Turn", -90, 90, 5, 0, "°") }}
{{ controls.toggle("grid", "Grid") }}
{{ controls.button("reset", "Reset") }}
{% endcall %}
<p class="readout"></p>
<svg class="still" viewBox="0 0 100 50" aria-hidden="true" data-result
><circle r="9" style="fill: var(--good)"/></svg>"""

WIDGET = """Flatwords.widget("echo", async ({ root, state, data, load, action, offer, request }) => {
  const show = () => {
    root.querySelector(".readout").textContent = ["side", "word", "k", "turn", "grid"].map(state.get).join("|");
  };
  state.onChange(show);
  show();
  action("reset", () => state.set({ side: null, word: null, k: null, turn: null, grid: null }));
  const numbers = await request(() => load(data));
  offer({
    svg: () => root.querySelector("svg"),
    rows: () => Object.entries(numbers).map(([word, number]) => ({ word, number })),
  });
})"""

DEFAULT = "l|plain|10|0|0"
GAP = '<p style="height: 3000px">Text.</p>'


@pytest.fixture(scope="module")
def site(publish):
    path, text = data_file(dict.fromkeys(AWKWARD_WORDS, -1.5))
    html = environment("figures").from_string(TEMPLATE).render(words=["plain", *AWKWARD_WORDS])
    html += f'<script>addEventListener("DOMContentLoaded", () => {WIDGET})</script>'
    drawing = Drawing(html, "echo", path, files={path: text})
    second = Drawing(html.partition("<script>")[0], "echo", path)
    return publish(
        chapter(figure(drawing, id="a"), GAP, figure(second, id="b.2"), '<h2 id="end">End</h2>', GAP),
        chapter(GAP, '<details class="fold">', figure(drawing, id="a"), "</details>", GAP, name="folded"),
    )


def test_every_control_reaches_the_link_and_comes_back(site, open_page):
    far = ready(open_page(site.url), "b.2")
    far.get_by_role("button", name="Right").click()
    far.get_by_role("button", name="Word: next").click()
    far.get_by_role("slider", name="Count").press("ArrowRight")
    far.get_by_role("slider", name="Turn").press("ArrowLeft")
    far.get_by_role("checkbox").check()
    expect(far.locator(".readout")).to_have_text("r|constructor|30|-5|1")

    restored = open_page(copied_link(far)).locator('[id="b.2"]')
    expect(restored).to_be_in_viewport()
    expect(restored.locator(".readout")).to_have_text("r|constructor|30|-5|1")
    expect(restored.get_by_role("button", name="Right")).to_have_attribute("aria-pressed", "true")
    expect(restored.get_by_role("slider", name="Count")).to_have_attribute("aria-valuetext", "30")
    expect(restored.get_by_role("checkbox")).to_be_checked()
    expect(ready(restored.page, "a").locator(".readout")).to_have_text(DEFAULT)

    far.get_by_role("button", name="Reset").click()
    expect(far.page).to_have_url(site.url)
    assert copied_link(far) == site.url + "#b.2"


def test_awkward_words_survive_a_link_from_disk(site, open_page):
    sender, receiver = ready(open_page(site.file_url), "a"), open_page(site.file_url)
    for word in AWKWARD_WORDS:
        sender.get_by_role("combobox").select_option(value=word)
        receiver.goto(sender.page.evaluate("location.href"))
        expect(receiver.locator("#a .readout")).to_have_text(f"l|{word}|10|0|0")


@pytest.mark.parametrize(
    "damage",
    ["a.side=up&a.word=toString&a.k=7&a.turn=91&a.grid=yes&gone.x=1&=&.=.", "a.word=%E0%A4%A&a.turn=3&a.k"],
)
def test_a_damaged_link_gives_the_default_view(site, open_page, damage):
    expect(open_page(f"{site.url}#{damage}").locator("#a .readout")).to_have_text(DEFAULT)


def test_an_ordinary_anchor_scrolls_and_leaves_figures_alone(site, open_page):
    page = open_page(site.url + "#a.side=r")
    page.goto(site.url + "#end")
    expect(page.locator("#end")).to_be_in_viewport()
    expect(ready(page, "a").locator(".readout")).to_have_text("r|plain|10|0|0")


def test_an_anchor_keeps_the_state_in_the_address_and_back_returns(site, open_page):
    page = open_page(site.url)
    ready(page, "a").get_by_role("button", name="Right").click()
    page.evaluate("scrollTo(0, 1500); location.hash = 'end'")
    expect(page).to_have_url(site.url + "#end&a.side=r")
    shared = open_page(site.url + "#end&a.side=r")
    expect(shared.locator("#end")).to_be_in_viewport()
    expect(ready(shared, "a").locator(".readout")).to_have_text("r|plain|10|0|0")
    page.go_back()
    expect(page).to_have_url(site.url + "#a.side=r")
    page.wait_for_function("scrollY === 1500")
    expect(page.locator("#a .readout")).to_have_text("r|plain|10|0|0")


def test_a_link_into_a_closed_fold_opens_it(site, open_page):
    expect(open_page(site.base + "folded.html#a.side=r").locator("#a[data-ready]")).to_be_in_viewport()
    page = open_page(site.base + "folded.html")
    page.evaluate("location.hash = 'a.side=r'")
    expect(page.locator("#a[data-ready]")).to_be_in_viewport()


def test_the_address_is_rewritten_less_often_than_safari_allows(site, open_page):
    page = open_page(site.url)
    ready(page, "a")
    page.clock.install()
    page.evaluate(
        """() => {
          window.writes = 0;
          history.replaceState = () => writes++;
          const box = document.querySelector("#a [type=checkbox]");
          setInterval(() => box.click(), 150);
        }"""
    )
    page.clock.run_for(30_000)
    assert 30 < page.evaluate("writes") < 100


def test_a_long_drag_ends_with_its_last_value_in_the_address(site, open_page):
    page = open_page(site.url)
    ready(page, "a").get_by_role("slider", name="Turn").evaluate("""slider => {
      for (let move = 0; move <= 300; move++) {
        slider.value = move === 300 ? 45 : move % 2 * 5;
        slider.dispatchEvent(new Event("input"));
      }
    }""")
    expect(page).to_have_url(site.url + "#a.turn=45")


def test_a_far_figure_waits_for_the_reader(site, open_page):
    page = open_page(site.url)
    ready(page, "a")
    assert page.locator("[data-ready]").count() == 1


def test_downloads_keep_words_as_text_and_pictures_as_seen(site, open_page):
    near = ready(open_page(site.file_url), "a")
    rows = list(csv.reader(io.StringIO(download(near, "csv").decode("utf-8-sig"))))
    safe = ["'=1+1" if word == "=1+1" else word for word in AWKWARD_WORDS]
    assert rows == [["word", "number"], *([word, "-1.5"] for word in safe)]
    assert "fill: rgb(11, 98, 164)" in ElementTree.fromstring(download(near, "svg"))[0].get("style")
    assert struct.unpack(">II", download(near, "png")[16:24]) == (1800, 900)
    near.locator(".toolbar summary").click()
    expect(near.locator("[data-download]:visible")).to_have_count(3)


def test_controls_are_big_enough_and_accessible(site, open_page):
    page = open_page(site.url)
    boxes = ready(page, "a").locator(":is(button, select, [type=range], label, summary):visible").all()
    assert len(boxes) == 11
    assert min(min(box["width"], box["height"]) for box in (each.bounding_box() for each in boxes)) >= 44
    assert serious_violations(page) == []


def test_without_scripts_controls_are_inert_and_the_toolbar_is_unseen(site, open_page):
    page = open_page(site.url, java_script_enabled=False)
    expect(page.locator("#a").get_by_role("button", name="Right")).to_be_disabled()
    expect(page.locator("#a [data-copy-link]")).to_be_hidden()


def test_a_failed_load_is_reported_and_retried_unasked_while_the_picture_stays(site, open_page):
    page = open_page()
    page.route("**/data-*.js", lambda route: route.abort())
    page.goto(site.url)
    expect(page.locator("#a .load-notice")).to_contain_text("could not be loaded")
    expect(page.locator("#a svg")).to_be_visible()
    page.unroute("**/data-*.js")
    expect(ready(page, "a").locator(".load-notice")).to_be_hidden()
    page.problems.clear()
