import re
import shutil
from pathlib import Path

import pytest

from flatwords.site.single_file import SavedFile
from support.reports import edit, snapshot
from support.starter import flatwords, page_text
from support.texts_report import PRIVATE, VECTORS


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


@pytest.fixture
def own_copy(texts_report, tmp_path):
    return Path(shutil.copytree(texts_report, tmp_path / "copy"))


def test_the_first_map_is_written_and_nothing_else(texts_report, capsys):
    before = snapshot(texts_report)
    assert flatwords("export", texts_report) == 0
    (file,) = Path().iterdir()
    assert file.name == "first.html"
    assert f"Wrote first.html ({file.stat().st_size / 1000:.0f} kB)." in capsys.readouterr().out
    assert "This map keeps" in page_text(file)
    assert snapshot(texts_report) == before


@pytest.mark.parametrize("figure", ["first", "grid", "explore", "list"])
def test_a_file_holds_nothing_private_and_nothing_of_other_figures(figure, texts_report):
    assert flatwords("export", texts_report, "--figure", figure, "--output", "out.html") == 0
    written = Path("out.html").read_text("utf-8")
    assert "apple pie" in written
    assert PRIVATE.lower() not in written.lower()
    assert [value for value in VECTORS[0].round(5).tolist() if f"{value:.5f}" in written] == []


def test_the_mark_would_be_found_in_a_figure_that_shows_it(texts_report):
    assert flatwords("export", texts_report, "--figure", "more/twice") == 0
    assert PRIVATE in Path("twice.html").read_text("utf-8")


def test_a_clone_without_its_sources_exports_the_same_bytes(texts_report, own_copy):
    for source in own_copy.glob("*.csv"):
        source.unlink()
    assert flatwords("export", texts_report, "--output", "a.html") == 0
    assert flatwords("export", own_copy, "--output", "new folder/b.html") == 0
    assert Path("a.html").read_bytes() == Path("new folder/b.html").read_bytes()


def test_links_into_the_site_need_its_address(own_copy):
    def links(figure):
        assert flatwords("export", own_copy, "--figure", figure) == 0
        return re.findall(r'<a [^>]*?href="([^"]*)"', Path(f"{figure}.html").read_text("utf-8"))

    outside, base = "https://example.org/a?b&amp;c", "https://example.org/report"
    assert (links("first"), links("list")) == ([outside], [])
    edit(own_copy / "content/report.toml", "format = 2", f'format = 2\nurl = "{base}"')
    assert links("first") == [f"{base}/more.html#grid", outside, f"{base}/index.html#first"]
    assert f"{base}/index.html#first.topic=0-0" in links("list")


def test_only_an_earlier_export_is_replaced(texts_report, capsys):
    assert flatwords("export", texts_report) == 0
    assert flatwords("export", texts_report, "--figure", "grid", "--output", "first.html") == 0
    assert "in place of an earlier export" in capsys.readouterr().out
    shutil.copy(texts_report / "output/index.html", "site.html")
    Path("mine.html").write_text("<p>Mine")
    before = snapshot(Path())
    for name in ("site.html", "mine.html"):
        assert flatwords("export", texts_report, "--output", name) == 1
        assert f"{name} is not a figure that Flatwords exported" in capsys.readouterr().err
    assert snapshot(Path()) == before


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--figure", "gird"], 'no figure "gird". Did you mean "grid"?'),
        (["--figure", "twice"], "one of: index/twice, more/twice"),
        (["--figure", "more.html#files"], "cannot work alone"),
        (["--output", "."], "is a folder"),
        (["--output", "map.png"], "end its name in .html"),
    ],
)
def test_mistakes_are_explained(options, complaint, texts_report, capsys):
    assert flatwords("export", texts_report, *options) == 1
    assert complaint in capsys.readouterr().err
    assert list(Path().iterdir()) == []


def test_stale_results_are_never_exported(own_copy, capsys):
    edit(own_copy / "table.csv", "apple pie 0", "withdrawn")
    assert flatwords("export", own_copy) == 1
    assert "Run flatwords build" in capsys.readouterr().err


def test_a_report_with_no_map_asks_for_a_figure(built, capsys):
    assert flatwords("export", built) == 1
    assert "has no map" in capsys.readouterr().err


def test_a_large_file_is_said_to_be_too_large_to_mail():
    assert str(SavedFile(Path("a.html"), 2_340_000, False)) == "Wrote a.html (2.3 MB)."
    assert "too large for most mail" in str(SavedFile(Path("a.html"), 30_000_000, False))
