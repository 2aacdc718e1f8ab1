import re
import struct

from flatwords.figures.drawing import Drawing
from flatwords.site.chapter import CONTENTS
from flatwords.site.previews import preview_jpeg
from flatwords.site.render import render_site
from support.pages import chapter, figure, site_settings

CIRCLE = '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"><circle r="4" fill="red"/></svg>'


def home(*parts, **settings):
    return render_site([chapter(*parts)], site_settings(**settings))["index.html"].decode()


def test_every_file_that_a_page_names_is_published_and_the_bytes_repeat():
    drawing = Drawing("<p>x</p>", "table", list(range(999)), ["table.js"], ["table.css"], {"data/x.txt": "é"})
    chapters = [chapter(CONTENTS), chapter(figure(drawing), figure(drawing, id="b"), name="one")]
    files = render_site(chapters, site_settings())
    named = re.findall(
        r'(?:href|src|content)="([\w/-]+\.\w+)"', (files["index.html"] + files["one.html"]).decode()
    )
    assert {path.rpartition(".")[2] for path in named} == {"html", "js", "svg", "png", "jpg", "txt"}
    assert {*named, ".nojekyll", "404.html"} <= files.keys()
    assert files["data/x.txt"] == "é".encode()
    assert render_site(chapters, site_settings()) == files


def test_chapters_are_numbered_but_appendices_are_not():
    chapters = [chapter(CONTENTS), chapter(name="a"), chapter(name="z", appendix=True), chapter(name="b")]
    page = render_site(chapters, site_settings())["index.html"].decode()
    assert re.findall(r'"contents-number">(\d*)<', page) == ["1", "", "2"]


def test_addresses_are_absolute_only_when_the_site_has_one():
    assert "canonical" not in home()
    files = render_site([chapter()], site_settings(url="https://example.org/report"))
    assert b'"og:image" content="https://example.org/report/assets/preview-' in files["index.html"]
    assert b'href="https://example.org/report/index.html"' in files["404.html"]


def test_titles_and_data_stay_text():
    word = "</script><img src=x>{{7*7}}"
    page = chapter(figure(Drawing("", "table", word)), title=word)
    html = render_site([page], site_settings(title=word, author=word))["index.html"].decode()
    assert "<img" not in html
    assert "&lt;img src=x&gt;{{7*7}}" in html


def test_only_the_first_figure_and_small_data_are_inline():
    large, small = Drawing("", "table", list(range(999))), Drawing("", "table", 1)
    html = home(figure(large, id="a"), figure(large, id="b"), figure(small, id="c"))
    assert re.findall(r'id="(\w)"[^>]*data-src', html) == ["b"]


def test_nothing_blocks_painting_and_vega_starts_early_only_where_a_page_opens_with_it():
    chart, table = (figure(Drawing("", name, scripts=[name]), id=name) for name in ("chart", "table.js"))
    assert 'rel="preload"' in home(chart, table)
    assert 'rel="preload"' not in home(table, chart)
    assert not re.search(r"<script src|stylesheet|@import|@font-face", home(chart, table))


def test_a_preview_is_the_size_that_chat_apps_want_and_shows_its_picture():
    plain, pictured = (preview_jpeg("A <title> & more\x0b", "Site", picture) for picture in (None, CIRCLE))
    assert struct.unpack_from(">HH", pictured, pictured.index(b"\xff\xc0") + 5) == (630, 1200)
    assert pictured != plain
    assert pictured != preview_jpeg("A <title> & more\x0b", "Site", CIRCLE.replace("red", "blue"))
