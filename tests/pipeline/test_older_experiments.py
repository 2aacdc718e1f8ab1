"""Experiments saved by Flatwords 0.1, with its copies of the starter's chapters. Never regenerate the fixture."""

import shutil
from pathlib import Path

import pytest

from flatwords.errors import FlatwordsError
from support.reports import ROOT, computed, edit, snapshot
from support.starter import page_text


@pytest.fixture
def report(tmp_path):
    return Path(shutil.copytree(ROOT / "tests/fixtures/experiments-0.1", tmp_path / "report"))


def page(report, name):
    return page_text(report / "output" / f"{name}.html")


@pytest.mark.parametrize("with_vectors", [False, True])
def test_they_build_and_take_new_titles(report, with_vectors):
    if not with_vectors:
        (report / "early.txt").unlink()
        (report / "late.txt").unlink()
    edit(report / "content/report.toml", '"Early"', '"Earlier"')
    edit(report / "content/report.toml", '"Late"', '"Lately"')
    done = computed(report)
    assert ("experiments/changes" in done) == with_vectors and "experiments/rarity" not in done
    assert "They agree on 78%" in page(report, "changes")
    assert "Typical members" in page(report, "clusters")
    assert "on 20 words of Lately" in page(report, "index")

    edit(report / "content/report.toml", '"Lately"', '"Later"')
    assert computed(report) == set()
    assert "Do Earlier and Later see the same words" in page(report, "changes")
    assert "on 20 words of Later" in page(report, "index")


def test_a_moved_experiment_asks_for_its_file_once_a_setting_changes(report):
    edit(report / "content/report.toml", "plotted = 9", "plotted = 12")
    with pytest.raises(FlatwordsError, match=r"Copy content/experiments/rarity\.py .* helpers/ and maths/"):
        computed(report)
    target = report / "content/experiments"
    for folder in ("helpers", "maths"):
        shutil.copytree(ROOT / "content/experiments" / folder, target / folder)
    shutil.copy(ROOT / "content/experiments/rarity.py", target)
    assert "experiments/rarity" in computed(report)


def test_an_authors_code_of_the_same_name_never_gets_the_old_result(report):
    (report / "content/experiments").mkdir()
    source = "def run(context, plotted):\n    return {'words': 7, 'maps': [{'title': 'mine'}]}\n"
    (report / "content/experiments/rarity.py").write_text(source)
    computed(report)
    assert "on 7 words of mine" in page(report, "index")


def test_the_page_on_two_models_gains_its_warning_and_keeps_the_authors_words(report, capsys):
    chapter = report / "content/chapters/50-changes.md"
    edit(chapter, "for that we need no map.", "for that we need no map. I added this.")
    original = chapter.read_bytes()
    computed(report)
    text = page(report, "changes")
    assert "A difference need not mean a change." in text and "I added this." in text
    assert text.count("changed") == text.count("none of them need have changed") > 0
    assert original in snapshot(report / ".flatwords/originals").values()
    assert "50-changes.md now warns" in capsys.readouterr().out
    computed(report)
    assert "warns" not in capsys.readouterr().out


def test_a_comment_that_0_1_printed_is_hidden_and_a_later_one_is_refused(report):
    chapter = report / "content/chapters/50-changes.md"
    edit(chapter, "for that we need no map.", "for that we need no map. {# To do #} `{# shown #}`")
    computed(report)
    assert "we need no map. {# shown #}" in " ".join(page(report, "changes").split())
    edit(chapter, "<!-- To do -->", "{# To do #}")
    with pytest.raises(FlatwordsError, match="would be printed"):
        computed(report)
