"""A report saved by an earlier release must still open. Never regenerate a fixture: add one for each new format."""

import json
import shutil
from pathlib import Path

import pytest

from flatwords import FlatwordsError
from flatwords.building import build, check
from flatwords.config.report import load_report
from flatwords.pipeline.status import load_results, missing_jobs
from support.reports import computed, coordinates, edit, request, saved_maps, snapshot
from support.starter import page_text

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def report(tmp_path):
    return Path(shutil.copytree(FIXTURES / "report-0.1", tmp_path / "report"))


@pytest.fixture
def starter(tmp_path):
    """Made by 0.1's `new` on two spaces and a layout, with a tuned and a swept study added. Its vectors are absent."""
    absent = shutil.ignore_patterns("early.txt", "late.txt")
    return Path(shutil.copytree(FIXTURES / "starter-0.1", tmp_path / "starter", ignore=absent))


def missing(folder):
    return {job.name for job in missing_jobs(load_results(load_report(folder), None))}


@pytest.mark.parametrize("with_vectors", [False, True])
def test_it_builds_whole_and_its_map_stays(report, with_vectors):
    if not with_vectors:
        (report / "vectors.txt").unlink()
    before = coordinates(report)
    computed(report)
    page = page_text(report / "output" / "index.html")
    assert "PCA keeps 97% of the neighbours of 12 words" in page
    assert "The nearest to cat is fox" in page
    assert "There are 4 clusters, and appel is missing" in page
    assert "Figure 2" in page
    assert coordinates(report) == before
    assert check(request(report)) == []


def test_the_starter_builds_without_its_vectors_with_every_map_in_place(starter):
    before = coordinates(starter)
    edit(starter / "content/report.toml", "Our own layout", "A new title")
    results = build(request(starter, saved_only=True)).results
    published = {path.stem: json.loads(path.read_bytes()) for path in starter.glob("output/data/maps/*")}
    assert len(before) == 31
    assert {name: layout["coords"] for name, layout in published.items()} == before
    assert published["main.model-1.own"]["title"] == "A new title"
    assert {"name": "maps/tuned.model-2.tsne.2d.seed-0", "release": "0.1.0"} in results.older()
    assert {json.loads(text)["format"] for text in snapshot(starter / "content/results").values()} == {2}
    computed(starter)
    assert coordinates(starter) == before
    assert check(request(starter)) == []


def test_with_its_vectors_only_a_map_that_is_tuned_otherwise_moves(starter):
    before = saved_maps(starter)
    assert build(request(starter, data=FIXTURES / "starter-0.1")).results.older() == []
    after = saved_maps(starter)
    moved = {name for name in before if after[name]["coords"] != before[name]["coords"]}
    assert moved == {name for name in before if after[name]["params"] != before[name]["params"]}
    assert all(name.startswith("tuned.") for name in moved)


def test_check_asks_for_the_conversion_and_writes_nothing(starter):
    before = snapshot(starter)
    assert "a build converts" in " ".join(check(request(starter)))
    assert snapshot(starter) == before


@pytest.mark.parametrize(
    ("file", "old", "new", "stale"),
    [
        ("words.csv", "oak", "elm", "main."),
        ("report.toml", "centre = true", 'centre = true\nmetric = "euclidean"', "tuned."),
        ("report.toml", 'init = "random"', 'init = "pca"', "swept."),
        ("layout.csv", "cat,", "cat,1", ".own"),
    ],
)
def test_what_the_author_has_changed_since_is_not_taken_as_saved(starter, file, old, new, stale):
    maps = {f"maps/{name}" for name in saved_maps(starter)}
    assert missing(starter) == set()
    edit(starter / "content" / file, old, new)
    assert missing(starter) & maps == {name for name in maps if stale in name}
    with pytest.raises(FlatwordsError, match="out of date"):
        computed(starter)


def test_a_result_that_was_unused_at_the_conversion_is_found_later(starter):
    settings = starter / "content/report.toml"
    edit(settings, "perplexity = [2, 4]", "perplexity = [2]")
    computed(starter, saved_only=True)
    edit(settings, "perplexity = [2]", "perplexity = [2, 4]")
    assert missing(starter) == set()


def test_the_record_of_an_extract_and_of_a_model_is_converted(report):
    described = {
        "glove": "glove.6B.50d-top10k.txt.gz (an extract of glove-wiki-gigaword-50.gz)",
        "bert": "model.safetensors and tokenizer.json of google-bert/bert-base-uncased at revision 86b5e0934494",
        "absent.txt": "cats and dogs of Rome.txt",
    }
    entries = {name: {"fingerprint": "0" * 64, "files": files} for name, files in described.items()}
    (report / "content/results/sources.json").write_text(json.dumps({"format": 1, "sources": entries}))
    spaces = [f'[spaces.s{number}]\nsource = "{name}"\n' for number, name in enumerate(described)]
    (report / "content/report.toml").write_text("".join(spaces))
    sources = load_results(load_report(report), None, remember=False).sources
    assert {name: source.description for name, source in sources.items()} == described
    assert [source.extract for source in sources.values()] == [True, False, False]


def test_a_report_on_texts_that_0_2_stored_builds_without_them_or_its_model(tmp_path):
    """It has topics, a renamed one, a shown column, and results in compressed parts."""
    folder = Path(shutil.copytree(FIXTURES / "texts-0.2", tmp_path / "report"))
    assert list(folder.rglob("*.gz.001"))
    assert computed(folder, saved_only=True) == set()
    assert "Lost cards" in page_text(folder / "output/topics.html")
    first = (folder / "output/data/rows/main.model-1.csv").read_text("utf-8-sig").splitlines()[1]
    assert first == '1,My new card has not arrived,0.97958,0.62713,7,"new card, arrived"'
    assert check(request(folder)) == []
