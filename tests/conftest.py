import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support.reports import computed, write_report
from support.texts_report import build_texts_report

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def private_cache_and_no_downloads(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FLATWORDS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("FLATWORDS_OFFLINE", "1")
        patch.setenv("FLATWORDS_WORKERS", "1")
        # Small reports stay uncompressed, so that a search of their files for private words can find them.
        patch.setattr("flatwords.pipeline.store.PLAIN_BYTES", 100_000)
        patch.setattr("flatwords.figures.data_files.PLAIN_CHARACTERS", 100_000)
        yield


@pytest.fixture(scope="session")
def unavailable():
    """Skip for want of something, unless this run has promised to have everything."""

    def skip_or_fail(reason):
        (pytest.fail if os.environ.get("FLATWORDS_NO_SKIPS") else pytest.skip)(reason)

    return skip_or_fail


@pytest.fixture(scope="session")
def real_data(unavailable):
    folder = os.environ.get("FLATWORDS_DATA")
    if not folder or not Path(folder).is_dir():
        unavailable("set FLATWORDS_DATA to a folder that holds the published vector files")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def built_once(tmp_path_factory, private_cache_and_no_downloads):
    folder = write_report(tmp_path_factory.mktemp("built") / "report")
    computed(folder)
    return folder


@pytest.fixture
def built(built_once, tmp_path):
    """A tiny report with its results and site in place, in a folder whose name would trip careless code."""
    return Path(shutil.copytree(built_once, tmp_path / "mon rapport d'été [1]"))


@pytest.fixture(scope="session")
def texts_report(tmp_path_factory, private_cache_and_no_downloads):
    """The folder of the built report of support/texts_report.py. It is shared, so do not change it."""
    return build_texts_report(tmp_path_factory.mktemp("texts"))
