"""A report saved by an earlier release must still open. Never regenerate a fixture: add one for each new format."""

import shutil
from pathlib import Path

import pytest

from support.reports import computed
from support.starter import page_text

FIXTURE = Path(__file__).parent / "fixtures" / "report-0.1"


@pytest.fixture
def report(tmp_path):
    return Path(shutil.copytree(FIXTURE, tmp_path / "report"))


@pytest.mark.parametrize("with_vectors", [False, True])
def test_it_builds_whole(report, with_vectors):
    if not with_vectors:
        (report / "vectors.txt").unlink()
    computed(report)
    page = page_text(report / "output" / "index.html")
    assert "PCA keeps 97% of the neighbours of 12 words" in page
    assert "The nearest to cat is fox" in page
    assert "There are 4 clusters, and appel is missing" in page
    assert "Figure 2" in page
