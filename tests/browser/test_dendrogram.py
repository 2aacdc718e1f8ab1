import csv
import io
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from support.browser import download, ready, serious_violations, sideways_scroll
from support.pages import AWKWARD_WORDS, chapter, figure

WORDS = AWKWARD_WORDS[:4]
LISTS = ".tree-clusters li:visible"


@pytest.fixture(scope="module")
def site(publish):
    merges = [[0, 1, 1], [2, 3, 2], [4, 5, 3]]
    return publish(chapter(figure("dendrogram", words=WORDS, groups=["x", "x", "y", "y"], merges=merges)))


def test_the_cut_moves_by_key_tap_and_drag_and_a_link_restores_it(site, open_page):
    page = open_page(site.url, has_touch=True)
    tree = ready(page, "fig")
    tree.get_by_role("slider").press("ArrowRight")
    expect(tree.locator(LISTS)).to_have_text([" ".join(WORDS[:2]), *WORDS[2:]])
    tree.locator(".tree svg").tap(position={"x": 50, "y": 5})
    expect(tree.locator(LISTS)).to_have_count(1)
    tree.locator(".tree-handle").drag_to(tree.locator(".legend"))
    expect(tree.locator(LISTS)).to_have_text(WORDS)
    expect(tree.locator("rect[data-from]:visible")).to_have_count(0)
    rows = csv.DictReader(io.StringIO(download(tree, "csv").decode("utf-8-sig")))
    assert [(row["word"], row["cluster"]) for row in rows] == list(zip(WORDS, "1234", strict=True))
    picture = ElementTree.fromstring(download(tree, "svg"))
    lines = ["".join(text.itertext()).strip() for text in picture.iterfind(".//{*}text")]
    assert lines == ["The tree cut into 4 clusters", "■x ■y", *(f"{n}. ■{w}" for n, w in enumerate(WORDS, 1))]
    assert picture.find(".//{*}path") is not None
    assert (serious_violations(page), sideways_scroll(page)) == ([], 0)
    expect(ready(open_page(page.url), "fig").locator(LISTS)).to_have_count(4)


def test_the_first_cut_shows_without_scripts(site, open_page):
    page = open_page(site.url, java_script_enabled=False)
    expect(page.locator(LISTS)).to_have_text([" ".join(WORDS[:2]), " ".join(WORDS[2:])])
