"""Which file is taken for a source, and what is recorded of it."""

import json
import shutil

import pytest

from flatwords import FlatwordsError
from flatwords.building import build, check
from flatwords.io.catalogue import CATALOGUE
from flatwords.io.sources import download_path
from support.reports import SETTINGS, computed, edit, request, snapshot, write_report, write_vectors


@pytest.fixture
def years(tmp_path):
    """A report on 2019/model.txt and 2024/model.txt."""
    settings = SETTINGS.replace("../one.txt", "../../2019/model.txt").replace(
        "../two.txt", "../../2024/model.txt"
    )
    for year in (2019, 2024):
        (tmp_path / str(year)).mkdir()
        write_vectors(tmp_path / f"{year}/model.txt", year)
    return write_report(tmp_path / "report", settings)


def move(folder):
    return shutil.copytree(folder, folder.parent / "elsewhere" / "report")


def test_a_file_stands_in_only_for_the_source_whose_content_it_has(years, tmp_path):
    computed(years)
    moved = move(years)
    outcome = build(request(moved, data=tmp_path / "2024"))
    assert [bool(source.files) for source in outcome.results.sources.values()] == [False, True]
    assert snapshot(moved) == snapshot(years)
    edit(moved / "content/words.csv", "w29,", "w35,")
    with pytest.raises(
        FlatwordsError, match=r"2019.model\.txt was not found.*2024.model\.txt.*content differs"
    ):
        computed(moved, data=tmp_path / "2024")


def test_with_no_record_a_file_stands_in_for_neither_of_two_namesakes(years, tmp_path):
    moved = move(years)
    with pytest.raises(FlatwordsError, match="another source has that name"):
        computed(moved, data=tmp_path / "2024")
    edit(moved / "content/report.toml", "../../2019/model.txt", "../one.txt")
    assert "points/main.two" in computed(moved, data=tmp_path / "2024")


@pytest.fixture
def from_extract(tmp_path, monkeypatch):
    """A report that was built on an extract of GloVe, with the whole file downloaded since."""
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path / "cache"))
    home = "# Home\n\nExtract: {{ 'yes' if spaces.one.extract else 'no' }}.\n"
    folder = write_report(tmp_path / "report", SETTINGS.replace("../one.txt", "glove"), index=home)
    (tmp_path / "data").mkdir()
    write_vectors(tmp_path / "data/glove.6B.50d-top10k.txt", 5)
    computed(folder, data=tmp_path / "data")
    download = download_path(CATALOGUE["glove"])
    download.parent.mkdir()
    write_vectors(download, 6)
    return folder


def test_a_download_does_not_displace_an_extract(from_extract, tmp_path):
    before = snapshot(from_extract)
    assert json.loads(before["content/results/sources.json"])["sources"]["glove"]["extract"] is True
    assert b"Extract: yes" in before["output/index.html"]
    assert check(request(from_extract)) == []
    assert not any(".one" in name for name in computed(from_extract) | computed(from_extract, fresh=True))
    write_vectors(tmp_path / "data/glove.6B.50d.txt", 6)
    assert computed(from_extract, data=tmp_path / "data") == set()
    assert snapshot(from_extract) == before


def test_a_new_result_without_the_extract_takes_the_whole_space_from_the_download(from_extract):
    edit(from_extract / "content/words.csv", "w29,", "w35,")
    assert {"points/main.one", "points/other.one"} <= computed(from_extract)
    assert b"Extract: no" in (from_extract / "output/index.html").read_bytes()


def test_a_withdrawn_space_leaves_the_results_and_comes_back_without_its_source(built):
    settings, before = built / "content/report.toml", snapshot(built / "content")
    edit(settings, '["one", "two"]', '"one"')
    edit(settings, '[spaces.two]\nsource = "../two.txt"', "")
    assert "no longer used" in " ".join(check(request(built)))
    (built / "two.txt").unlink()
    assert build(request(built)).set_aside == 5
    assert not [
        name for name, text in snapshot(built / "content").items() if ".two" in name or b"two.txt" in text
    ]
    settings.write_bytes(before["report.toml"])
    assert computed(built) == set()
    assert snapshot(built / "content") == before
