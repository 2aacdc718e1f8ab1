"""The report in this repository: it builds from what is committed, and its numbers come from the real vectors."""

import json
import re
import shutil

import pytest

from flatwords.building import Request, build
from flatwords.config.report import Report, load_report
from flatwords.pipeline.plan import blocked_words
from flatwords.pipeline.run import run_jobs
from flatwords.pipeline.status import load_results, pending_jobs
from flatwords.site.compose import SOURCE_MARK
from flatwords.site.map_facts import Maps
from support.reports import ROOT, snapshot
from support.starter import page_text

PAGES = """index vectors training flattening neighbours scoreboard illusions learned-map analogies families shape
bias context topics explore methods glossary figure-sources"""
CREDITS = {
    "vectors--simlex": "SimLex-999",
    "learned-map--taught-by-people": "SimLex-999",
    "analogies--accuracy": "analogy questions",
    "bias--tests": "Caliskan",
    "scoreboard--kept": "creativecommons.org/licenses/by-sa/4.0",
    "context--topic": "apache.org/licenses",
}
CORE = {"everyday", "inaugural"}
# Davies-Bouldin is no share: it has no upper end, so points mean nothing to it.
SHARES = re.compile(r"kept|trust|contin|distance|silhouette|consistency")


@pytest.fixture(scope="module")
def committed():
    results = load_results(load_report(ROOT), None)
    assert not pending_jobs(results) and not results.older()
    return results


def assert_no_marks(output):
    for page in output.glob("*.html"):
        text = page_text(page)
        assert not SOURCE_MARK.search(text) and not re.search(r"\*\*|\]\(|\{[a-z_]+\}", text), page.name


def assert_every_figure_has_sources(files):
    page = files["figure-sources.html"].decode()
    sections = dict(re.findall(r'(?s)<section class="figure-sources" id="(.*?)">(.*?)</section>', page))
    pages = "".join(content.decode() for name, content in files.items() if name.endswith(".html"))
    assert sorted(re.findall(r'class="sources-link" href=".*?#(.*?)"', pages)) == sorted(sections)
    assert len(sections) == pages.count('<figure class="figure')
    without_data = {name for name, section in sections.items() if 'href="data/' not in section}
    assert without_data == {"training--window", "methods--files"}
    assert set(re.findall(r'href="(data/.*?)"', page)) <= files.keys()
    for figure, credit in CREDITS.items():
        assert credit in sections[figure], figure
    assert "Apache" not in sections["index--tour"]


def test_a_clone_builds_the_whole_site_from_saved_results_alone(tmp_path):
    shutil.copytree(ROOT / "content", tmp_path / "content")
    files = build(Request(tmp_path, tmp_path / "output", saved_only=True)).files
    assert_no_marks(tmp_path / "output")
    assert_every_figure_has_sources(files)
    assert {name for name in files if name.endswith(".html")} == {
        f"{page}.html" for page in [*PAGES.split(), "404"]
    }
    assert not [
        name for name, content in files.items() if bytes(tmp_path) in content or bytes(ROOT) + b"/" in content
    ]


def test_the_results_and_the_site_fit_in_60_megabytes():
    sizes = [
        len(content)
        for folder in ("content/results", "output")
        for content in snapshot(ROOT / folder).values()
    ]
    assert 0 < sum(sizes) < 60e6


def test_no_blocked_word_is_published():
    """This covers short strings. A few long paragraphs of the inaugural addresses are quoted as they stand."""
    blocked = blocked_words(load_report(ROOT))
    assert len(blocked) > 100
    for name, content in snapshot(ROOT / "output/data").items():
        if name.endswith(".json"):
            texts = set(
                re.findall(r'"((?:[^"\\]|\\.){1,200})"', json.dumps(json.loads(content), ensure_ascii=False))
            )
            assert not {word for text in texts for word in re.findall(r"\w+", text.casefold())} & blocked, (
                name
            )


def assert_replicates(results):
    maps = Maps(results.maps("inaugural"), results)
    assert maps["pca"]["kept_10"] == pytest.approx(0.175, abs=0.05)
    assert [run["kept_10"] for run in maps["tsne"].each("seed")] == pytest.approx([0.431, 0.426], abs=0.05)
    assert results.experiment("replication")["seed_with_seed"] < 0.7


def test_the_replication_lands_near_the_published_overlaps_and_its_seeds_differ(committed):
    assert_replicates(committed)


@pytest.mark.real_data
def test_the_core_recomputed_from_the_real_vectors_matches_what_is_committed(committed, real_data, tmp_path):
    shutil.copytree(ROOT / "content", tmp_path / "content", ignore=shutil.ignore_patterns("results"))
    whole = committed.report.settings
    core = {
        "maps": {name: whole.maps[name] for name in CORE},
        "experiments": {"replication": whole.experiments["replication"]},
    }
    report = Report(tmp_path / "content", whole.model_copy(update=core))
    fresh = load_results(report, real_data)
    assert len(run_jobs(fresh, pending_jobs(fresh))) == len(fresh.plan.jobs) > 100
    assert fresh.plan.jobs.keys() <= committed.plan.jobs.keys()
    assert_replicates(fresh)
    before, after = (Maps(results.maps("everyday"), results).rows() for results in (committed, fresh))
    for old, new in zip(before, after, strict=True):
        scores = [name for name in old if SHARES.match(name)]
        assert {name: new[name] for name in scores} == pytest.approx(
            {name: old[name] for name in scores}, abs=0.03
        ), old
