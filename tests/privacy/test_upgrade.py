"""A report that 0.1 started on a table with ids, and a shuffled layout with an e-mail column."""

import json
import shutil
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

from flatwords.config.report import load_report
from flatwords.pipeline.jobs import ExperimentTask, Job
from flatwords.pipeline.redaction import redact
from flatwords.pipeline.status import load_results, missing_jobs
from flatwords.privacy.upgrade import upgrade_copies
from flatwords.site import previews
from support.reports import edit, renames_failing, snapshot
from support.starter import built_pages, flatwords

FIXTURE = Path(__file__).parents[1] / "fixtures" / "ids-0.1"


@pytest.fixture
def report(tmp_path, monkeypatch, unavailable):
    if not shutil.which("git"):
        unavailable("install git")
    monkeypatch.setattr(previews, "rasterise", lambda *_: b"")
    return Path(shutil.copytree(FIXTURE, tmp_path / "report"))


def assert_private_and_unmoved(report):
    """Returns the author's own map."""
    subprocess.run("git init -q . && git add .", shell=True, check=True, cwd=report)
    staged = subprocess.check_output(["git", "ls-files"], text=True, cwd=report).splitlines()
    files = snapshot(report)
    assert "content/layout.csv" in staged
    assert not [name for name in staged if b"SECRET" in files[name]]
    for name in ("words.csv", "layout.tsv", "report.toml"):
        assert (FIXTURE / "content" / name).read_bytes() in snapshot(report / ".flatwords/originals").values()
    for name in ("pca.2d.seed-0", "own"):
        (saved,) = FIXTURE.glob(f"content/results/maps/main.model-1.{name}.*.json")
        shown = json.loads(files[f"output/data/maps/main.model-1.{name}.json"])
        assert shown["coords"] == json.loads(saved.read_bytes())["value"]["coords"]
    return shown


def assert_rows_are_the_sources(own):
    ids = pd.read_csv(FIXTURE / "answers.csv")["id"].tolist()
    layout = pd.read_csv(FIXTURE / "content/layout.tsv", sep="\t")
    assert own["words"] == [f"row {ids.index(one) + 1}" for one in layout["id"]]
    assert own["groups"] == layout["group"].tolist()


def test_with_its_vectors(report, capsys):
    built_pages(report)
    assert "content/layout.csv now holds only what the site publishes" in capsys.readouterr().out
    assert_rows_are_the_sources(assert_private_and_unmoved(report))
    assert flatwords("build", report, "--check") == 0


def test_rows_that_move_after_the_upgrade_are_not_published_in_place_of_the_listed_ones(report, capsys):
    upgrade_copies(load_results(load_report(report), None), None)
    pd.read_csv(report / "answers.csv")[::-1].to_csv(report / "answers.csv", index=False)
    assert flatwords("build", report) == 1
    assert "has changed its order" in capsys.readouterr().err


def test_a_second_table_in_another_order_still_gives_the_listed_rows(report):
    pd.read_csv(report / "answers.csv")[::-1].to_csv(report / "other.csv", index=False)
    settings = report / "content/report.toml"
    edit(settings, "[words.plotted]", '[spaces.model-2]\nsource = "../other.csv"\n\n[words.plotted]')
    edit(settings, 'spaces = ["model-1"]', 'spaces = ["model-1", "model-2"]')
    built_pages(report)
    first, second = (
        json.loads((report / f"output/data/maps/main.model-{number}.own.json").read_bytes())
        for number in (1, 2)
    )
    assert_rows_are_the_sources(second)
    assert second["scores"] == first["scores"]


def test_without_its_vectors_and_later_with_them(report, tmp_path):
    (report / "answers.csv").rename(tmp_path / "answers.csv")
    assert "Answer 3 of the survey" in built_pages(report)["clusters"]
    assert_private_and_unmoved(report)
    assert flatwords("build", report, "--check") == 0

    (tmp_path / "answers.csv").rename(report / "answers.csv")
    assert flatwords("build", report, "--fresh") == 0
    assert_rows_are_the_sources(assert_private_and_unmoved(report))


def test_an_upgrade_that_is_cut_short_anywhere_is_finished_without_the_vectors(tmp_path):
    def upgraded(folder):
        assert missing_jobs(upgrade_copies(load_results(load_report(folder), None), None)) == []
        return {path.name: path.read_bytes() for path in folder.glob("content/*.*")}

    copies = (
        Path(shutil.copytree(FIXTURE, tmp_path / str(number), ignore=shutil.ignore_patterns("answers.csv")))
        for number in count()
    )
    whole = upgraded(next(copies))
    for after, folder in enumerate(copies):
        with renames_failing(after), suppress(OSError):
            upgraded(folder)
            break
        assert upgraded(folder) == whole
    assert after > 10


def test_ids_leave_an_experiments_result_wherever_they_stand():
    job = Job("experiments/changes", "", {}, ExperimentTask("changes", "changes", {}), ())
    value = {
        "ranking": [["17", 3]],
        "rows": [{"label": "Red mug (17)", "first": ["Tea (loose)"], "group": "17"}],
    }
    assert redact(job, value, {"17": "row 1"}) == {
        "ranking": [["row 1", 3]],
        "rows": [{"label": "Red mug (row 1)", "first": ["Tea (loose)"], "group": "17"}],
    }
