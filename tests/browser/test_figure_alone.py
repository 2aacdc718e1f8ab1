"""A figure away from its site: in one file, in another page's iframe, and in a notebook."""

import csv
import io
import re
from html import unescape

import pytest
from playwright.sync_api import expect

import flatwords
from flatwords.figures.kinds import KINDS
from flatwords.pipeline.experiments import turning_line
from flatwords.site.single_file import single_file
from support import starter
from support.browser import DESKTOP, download, ready, serious_violations, sideways_scroll
from support.maps import Shelf, study
from support.pages import chapter, figure, site_settings
from support.reports import ROOT
from support.texts_report import TEXTS, TITLE, TOPIC, VECTORS

ROWS = [{"name": name, "value": value} for value, name in enumerate(starter.HOSTILE)]
OPTIONS = {
    "chart": {"mark": "bar", "x": "value", "y": "name", "data": ROWS},
    "table": {"data": ROWS},
    "context-window": {"sentence": "we sip </script> tea", "word": "tea"},
    "cosine-dial": {"pairs": [{"first": "</script>", "second": "b", "cosine": 0.5}]},
    "dendrogram": {"words": ["</script>", "b", "c"], "groups": list("xxy"), "merges": [[0, 1, 1], [2, 3, 2]]},
    "turning-line": {"views": turning_line.run(None, points=20, tilt=45)["views"], "angle": 0},
}
EXPORTED = {"map": "first", "map-grid": "grid", "explorer": "explore", "topics": "list"}
IN_VIEW = """part => {
  const box = part.getBoundingClientRect(), link = document.querySelector(".link-back").getBoundingClientRect();
  const fitsAcross = box.left >= 0 && box.right <= innerWidth;
  return fitsAcross && box.top >= 0 && box.bottom <= link.top && link.bottom <= innerHeight + 1;
}"""


@pytest.fixture
def exported(texts_report, tmp_path):
    def exported(name):
        assert (
            starter.flatwords("export", texts_report, "--figure", name, "--output", tmp_path / "one.html")
            == 0
        )
        return (tmp_path / "one.html").as_uri()

    return exported


def requests_of(page):
    found = []
    page.on(
        "request", lambda request: request.url.startswith(("data:", "blob:")) or found.append(request.url)
    )
    return found


def choose(frame, text):
    frame.get_by_role("searchbox").fill(text)
    frame.get_by_role("searchbox").press("Enter")
    expect(frame.locator(".map-word-head bdi")).to_have_text(text)
    expect(frame.locator(".map-fate li").first).to_be_visible()


def snippet_of(map_):
    map_.get_by_role("button", name="Embed").click()
    return map_.get_by_role("textbox", name="HTML code").input_value()


def test_every_kind_of_figure_works_alone_and_asks_for_nothing(exported, page, tmp_path):
    assert KINDS.keys() == {*OPTIONS, *EXPORTED, "downloads"}
    asked = requests_of(page)
    for kind in (*OPTIONS, *EXPORTED):
        if kind in OPTIONS:
            file = tmp_path / f"{kind}.html"
            file.write_text(single_file(figure(kind, **OPTIONS[kind]), "A title", site_settings()), "utf-8")
        address = file.as_uri() if kind in OPTIONS else exported(EXPORTED[kind])
        page.goto(address)
        page.wait_for_selector("figure[data-ready]:not([data-loading])" + "[data-live]" * (kind == "chart"))
        assert (asked, sideways_scroll(page), page.locator("img[onerror]").count()) == ([address], 0, 0), kind
        asked.clear()
    expect(page.locator("main")).to_contain_text(TOPIC)


def test_an_exported_map_works_and_its_texts_stay_text(exported, page):
    asked, address = requests_of(page), exported("first")
    page.goto(address)
    map_ = ready(page, "first")
    assert page.title() == f"Home · {TITLE}"
    assert map_.get_by_alt_text("a dot").evaluate("image => image.naturalWidth") == 9
    first_score = map_.locator(".map-score").text_content()
    map_.get_by_role("button", name="Random projection").click()
    expect(map_.locator(".map-score")).not_to_have_text(first_score)
    cells = {
        cell for row in csv.reader(io.StringIO(download(map_, "csv").decode("utf-8-sig"))) for cell in row
    }
    assert {TEXTS[0], f"'{TEXTS[2]}"} <= cells
    assert [cell for cell in cells if cell.startswith("=")] == []
    map_.locator(".map-topics").get_by_role("button", name=TOPIC).click()
    expect(map_.locator(".map-topic")).to_contain_text(TOPIC)
    for text in (TEXTS[6], TEXTS[3], TEXTS[0]):
        choose(map_, text)
    expect(map_.locator(".map-details")).to_contain_text(starter.HOSTILE[0])
    assert page.locator("img[onerror], a[href^=javascript]").count() == 0
    assert download(map_, "png").startswith(b"\x89PNG")
    assert asked == [address]
    assert serious_violations(page) == []


def test_an_embedded_map_shows_the_same_view_and_fits_any_frame(texts_report, serve, open_page, tmp_path):
    base = serve(texts_report / "output")
    page = open_page(base + "index.html")
    map_ = ready(page, "first")
    snippet_of(map_)
    map_.get_by_role("button", name="Random projection").click()
    choose(map_, TEXTS[0])
    expect(map_.get_by_text("works only on this computer")).to_be_visible()
    assert sideways_scroll(page) == 0
    map_.get_by_role("button", name="Copy code").click()
    map_.get_by_text("Code copied").wait_for()
    code, score = page.evaluate("navigator.clipboard.readText()"), map_.locator(".map-score").text_content()

    (tmp_path / "post.html").write_text(
        f'<body style="margin:0"><p style="height:1000px"></p>{code}', "utf-8"
    )
    post = open_page((tmp_path / "post.html").as_uri(), viewport=DESKTOP)
    frame = post.frame_locator("iframe")
    expect(frame.locator(".link-back")).to_have_text(f"Open in “{TITLE}”")
    assert post.evaluate("scrollY") == 0
    expect(post.locator("iframe")).to_have_attribute("title", 'A "map" & <b>.')
    post.locator("iframe").scroll_into_view_if_needed()
    expect(frame.locator(".map-word-head bdi")).to_have_text(TEXTS[0])
    expect(frame.locator(".map-score")).to_have_text(score)
    assert frame.locator("figure, h1, nav").count() == 1
    for width in (1280, 840, 660, 600, 390, 280):
        post.set_viewport_size({"width": width, "height": 900})
        inner = post.frames[1]
        inner.wait_for_function("width => innerWidth === width", arg=width)
        for part in (".map-stage", ".map-score"):
            inner.wait_for_function(IN_VIEW, arg=inner.query_selector(part))
        assert sideways_scroll(inner) == 0

    frame.get_by_role("button", name="PCA").click()
    expect(frame.locator(".map-score")).not_to_have_text(score)
    with post.expect_popup() as opened:
        frame.locator(".link-back a").click()
    assert opened.value.url.startswith(f"{base}index.html#first&")
    expect(opened.value.locator("#first .map-word-head bdi")).to_have_text(TEXTS[0])
    expect(opened.value.locator("#first .map-score")).to_have_text(frame.locator(".map-score").text_content())


def test_the_snippet_names_the_public_address_if_there_is_one(publish, page):
    parts = [
        figure("map", results=Shelf({"all": study()}), maps="all"),
        figure("table", id="table", data=ROWS),
    ]
    for url in ("https://example.org/report", ""):
        site = publish(chapter(*parts), url=url)
        page.goto(site.file_url)
        address = unescape(re.search('src="([^"]*)"', snippet_of(ready(page, "fig")))[1])
        assert address == (f"{url}/index.html" if url else site.file_url) + "?embed=fig"
        assert page.get_by_text("works only on this computer").is_visible() == (not url)
    assert page.get_by_role("button", name="Embed").count() == 1
    page.goto(site.file_url + "?embed=renamed")
    expect(page.locator("figure:visible")).to_have_count(2)


def test_the_manuals_iframe(texts_report, serve, page, tmp_path):
    code = re.search(r"(?s)```html\n(.*?)```", (ROOT / "docs/audit.md").read_text("utf-8"))[1]
    base = serve(texts_report / "output")
    (tmp_path / "post.html").write_text(
        code.replace("https://example.org/report/", base).replace("first-map", "first")
    )
    page.goto((tmp_path / "post.html").as_uri())
    expect(page.frame_locator("iframe").locator(".embedded .map")).to_have_attribute(
        "data-colour", "placement"
    )


def test_two_audits_share_a_notebook_and_leave_it_alone(open_page, tmp_path):
    audits = [
        flatwords.audit(VECTORS, VECTORS[:, :dims], labels=TEXTS, groups=TEXTS[:3] * 20) for dims in (2, 3)
    ]
    outputs = "".join(audit._repr_html_() for audit in audits)
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{outputs}<p>The end</p>', "utf-8")
    page = open_page(viewport={"width": 900, "height": 1500}, offline=True)
    asked = requests_of(page)
    page.goto((tmp_path / "notebook.html").as_uri())
    assert page.locator("body > *").evaluate_all("all => all.map(one => one.localName)") == [
        "iframe",
        "iframe",
        "p",
    ]
    first, second = page.frames[1:]
    for frame, audit in zip((first, second), audits, strict=True):
        frame.wait_for_selector("figure[data-ready]")
        expect(frame.locator(".map-score")).to_have_text(str(audit).splitlines()[0])
        expect(frame.locator("header")).to_contain_text(re.search(r"Distances\? \w+", str(audit))[0])
    choose(first, TEXTS[3])
    expect(first.locator(".map-word-head p")).to_have_text(f"keeps {audits[0].points.kept[3]} of 10")
    expect(second.locator(".map-chosen")).to_be_hidden()
    assert TEXTS[0] in download(first.locator("figure"), "csv").decode()
    assert len(asked) == 1
