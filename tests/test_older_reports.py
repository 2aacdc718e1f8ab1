"""A report saved by an earlier release must still open. Never regenerate a fixture: add one for each new format."""

import json
import shutil
from pathlib import Path

import pytest

from flatwords.pipeline import store
from flatwords.pipeline.methods import method_versions
from support.reports import computed
from support.starter import page_text

FIXTURE = Path(__file__).parent / "fixtures" / "report-0.1"


@pytest.fixture
def report(tmp_path):
    return Path(shutil.copytree(FIXTURE, tmp_path / "report"))


def test_its_saved_results_can_all_be_read():
    files = store.saved_files(FIXTURE / "content" / "results")
    assert len(files) == 3
    assert all(store.load(path, key).value() for key, path in files)


def test_it_builds_whole_and_recomputes_only_if_a_method_has_changed(report):
    saved = [json.loads(path.read_bytes()) for _, path in store.saved_files(report / "content" / "results")]
    if all(one["methods"] == method_versions(*one["methods"]) for one in saved):
        (report / "vectors.txt").unlink()
    computed(report)
    page = page_text(report / "output" / "index.html")
    assert "PCA keeps 97% of the neighbours of 12 words" in page
    assert "The nearest to cat is fox" in page
    assert "There are 4 clusters, and appel is missing" in page
    assert "Figure 2" in page
