"""The parts of a page that stand round its text."""

import pytest
from playwright.sync_api import expect

from flatwords.site.chapter import CONTENTS, Heading
from support.browser import serious_violations, sideways_scroll
from support.pages import chapter

PROSE = f"""<p>A standfirst with a <a class="term" href="#part">term</a>.</p>
<h2 id="part">Part</h2><p>A <a href="index.html">link</a>, <code>{"0123456789abcdef" * 4}</code>.</p>
<details class="fold"><summary>More</summary><p>Folded.</p></details>
<aside class="note"><p>Note.</p></aside><pre><code>{"long " * 40}</code></pre>
<aside class="remember"><h2>Remember</h2><ul><li>A <a href="#part">point</a>.</li></ul></aside>"""


@pytest.fixture(scope="module")
def site(publish):
    return publish(
        chapter("<p>Welcome.</p>", CONTENTS, title="Home"),
        chapter(PROSE, name="one", title="First", headings=[Heading("part", "Part")]),
        chapter(PROSE, name="terms", title="Terms", appendix=True),
        title="A report with a title far too long for the masthead of a phone",
    )


def test_a_reader_can_go_through_the_site_from_disk(site, open_page):
    page = open_page(site.file_url)
    page.locator(".contents a").first.click()
    page.locator("[rel=next]").click()
    expect(page.locator("h1")).to_have_text("Terms")
    page.locator("[rel=prev]").click()
    page.get_by_text("Contents").click()
    expect(page.locator("[aria-current=page]")).to_have_text("1First")
    assert sideways_scroll(page) == 0
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_violations(page) == []
    page.keyboard.press("Escape")
    expect(page.locator(".site-menu")).to_be_hidden()
    page.get_by_text("Contents").click()
    page.locator(".site-menu").get_by_text("Part").click()
    expect(page.locator(".site-menu")).to_be_hidden()
    assert page.url.endswith("one.html#part")


def test_the_first_tab_stop_skips_to_the_text(site, open_page):
    page = open_page(site.base + "one.html")
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("a.term")).to_be_focused()


def test_print_drops_the_menus_and_opens_the_folds(site, open_page):
    page = open_page(site.base + "one.html")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.get_by_text("Folded.")).to_be_visible()
    expect(page.locator("nav:visible")).to_have_count(0)


def test_the_404_page_finds_the_way_home_from_any_depth(site, open_page):
    page = open_page(site.base + "no/such/page.html")
    page.get_by_role("link", name="Go to the front page").click()
    expect(page.locator("h1")).to_have_text("Home")
    page.problems[:] = [problem for problem in page.problems if "404" not in problem]
