"""What is in a key, and what becomes of results when a method, a title or an input file changes."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from flatwords.building import build, check
from flatwords.config.report import Space, load_report
from flatwords.pipeline.migration import carry_over
from flatwords.pipeline.plan import keyed_options
from flatwords.pipeline.row_reader import RowReader
from flatwords.pipeline.status import load_results, missing_jobs
from flatwords.reducers import flatten
from flatwords.reducers.registry import REDUCERS, Setting
from support.reports import computed, coordinates, edit, raise_version, request, saved_maps, snapshot


def remove_sources(folder):
    for name in ("one.txt", "two.txt"):
        (folder / name).unlink()


def append(folder, text):
    with (folder / "content/report.toml").open("a", encoding="utf-8") as settings:
        settings.write(text)


def load(folder):
    return load_results(load_report(folder), None)


@pytest.mark.parametrize("method", ["scores", "points"])
def test_a_new_way_to_score_rescores_the_saved_coordinates(built, monkeypatch, method):
    before = saved_maps(built)
    raise_version(monkeypatch, method)
    monkeypatch.setattr("flatwords.metrics.scores.SAMPLE_SIZE", 20)
    monkeypatch.setattr("flatwords.metrics.scores.ALL_PAIRS_LIMIT", 20)
    monkeypatch.setattr(flatten, "flatten", lambda *_: pytest.fail("a reducer ran"))
    with monkeypatch.context() as patch:
        picked = RowReader.picked
        patch.setattr(RowReader, "picked", lambda *given: replace(picked(*given), skipped={"new": 1}))
        assert "out of date" in " ".join(check(request(built)))
        assert len(computed(built)) == len(before) + 3
    after = saved_maps(built)
    assert coordinates(built) == {name: layout["coords"] for name, layout in before.items()}
    name = "main.one.kernel-pca.2d.seed-0"
    assert (before[name]["sampled"], after[name]["sampled"]) == (None, 20)
    assert after[name]["grid"] == before[name]["grid"]


def test_points_that_come_out_the_same_cost_no_map(built, monkeypatch):
    raise_version(monkeypatch, "points")
    assert computed(built) == {"points/main.one", "points/main.two", "points/other.one"}


def test_maps_are_redrawn_if_a_new_version_reads_other_vectors(built, monkeypatch):
    before, picked = coordinates(built), RowReader.picked

    def reversed_rows(*given):
        rows = picked(*given)
        return replace(rows, matrix=rows.matrix[::-1])

    raise_version(monkeypatch, "points")
    monkeypatch.setattr(RowReader, "picked", reversed_rows)
    computed(built)
    name = "main.one.pca.2d.seed-0"
    assert np.abs(coordinates(built)[name]) == pytest.approx(np.abs(before[name][::-1]), abs=1e-3)


@pytest.mark.parametrize("method", ["points", "scores", "tuning", "reducer.pca"])
def test_a_newer_method_keeps_the_results_whose_source_is_absent(built, monkeypatch, method):
    append(built, '[experiments.clusters]\nmethod = "cluster-members"\nmaps = "main"\n')
    computed(built)
    (built / "two.txt").rename(built / "away.txt")
    raise_version(monkeypatch, method)
    outcome = build(request(built))
    older = [one["name"] for one in outcome.results.older()]
    assert older and all(".two" in name for name in older)
    assert any(".one" in job.name for job in outcome.computed)
    assert check(request(built)) == []
    (built / "away.txt").rename(built / "two.txt")
    assert build(request(built)).results.older() == []


def test_a_result_whose_source_is_absent_keeps_those_that_it_rests_on(built, monkeypatch):
    (built / "content/experiments").mkdir()
    (built / "content/experiments/probe.py").write_text("def run(context):\n    return 1\n")
    append(built, '[experiments.probe]\nspaces = "two"\nmaps = "other"\n')
    computed(built)
    (built / "two.txt").unlink()
    raise_version(monkeypatch, "scores")
    assert {name.split("/")[1][:8] for name in computed(built)} == {"main.one"}


def test_a_changed_default_is_a_newer_method(built, monkeypatch):
    append(
        built,
        '[maps.plain]\nspaces = ["one", "two"]\nwords = "listed"\nreducers = "kernel-pca"\ntune = false\n',
    )
    computed(built)
    (built / "two.txt").unlink()
    before = coordinates(built)
    changed = replace(REDUCERS["kernel-pca"], settings={"gamma": Setting(7.0)})
    monkeypatch.setitem(REDUCERS, "kernel-pca", changed)
    computed(built)
    assert [name for name, now in coordinates(built).items() if now != before[name]] == [
        "plain.one.kernel-pca.2d.seed-0"
    ]
    assert saved_maps(built)["plain.one.kernel-pca.2d.seed-0"]["params"] == {"gamma": 7.0}


def test_spelling_out_a_default_changes_no_key(built):
    append(built, '[maps.plain]\nspaces = "one"\nwords = "first"\nreducers = "kernel-pca"\ntune = false\n')
    keys = load(built).plan.jobs.keys()
    append(built, 'metric = "cosine"\nsettings.kernel-pca.gamma = 0.5\n')
    edit(built / "content/report.toml", "top = 20", "top = 20\nwhole_words = false")
    assert load(built).plan.jobs.keys() == keys


def test_a_new_option_of_a_table_is_keyed_once_it_leaves_its_default():
    class Later(Space):
        shade: str = "plain"

    assert keyed_options(Later(source="a", title="A", credit="B")) == keyed_options(Space(source="b")) == {}
    assert keyed_options(Later(source="a", shade="dark")) == {"shade": "dark"}


def test_new_titles_show_without_any_source(built):
    (built / "content/own.csv").write_text("x,y\n" + "".join(f"{row},{row**2 % 7}\n" for row in range(20)))
    append(built, 'coords = "own.csv"\ncoords_title = "First"\n')
    edit(
        built / "content/chapters/index.md",
        "PCA",
        "{{ maps.other.own.title }} of {{ maps.other.space_title }}",
    )
    computed(built)
    saved = snapshot(built / "content/results")
    remove_sources(built)
    edit(built / "content/report.toml", '"First"', '"Second"')
    edit(built / "content/report.toml", "[spaces.one]", '[spaces.one]\ntitle = "Renamed"')
    assert computed(built) == set()
    assert "Second of Renamed" in (built / "output/index.html").read_text(encoding="utf-8")
    assert json.loads((built / "output/data/maps/other.one.own.json").read_bytes())["title"] == "Second"
    assert snapshot(built / "content/results") == saved
    assert not any(b'"title"' in content for content in saved.values())


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_a_study_finds_neighbours_by_its_metric(built, metric):
    append(built, f'metric = "{metric}"\n')
    assert len(computed(built)) == (2 if metric == "euclidean" else 0)
    points = json.loads((built / "output/data/points/other.one.json").read_bytes())
    vectors = np.loadtxt(built / "one.txt", usecols=range(1, 13))[:20]
    assert points["neighbours"] == np.argsort(cdist(vectors, vectors, metric))[:, 1:11].tolist()


def test_results_are_carried_over_a_rewrite_of_their_inputs(built):
    remove_sources(built)
    before, coords = load(built), coordinates(built)
    edit(built / "content/words.csv", "w29,", "absent,g0\nw29,")
    assert missing_jobs(load(built))
    carry_over(before, load(built))
    assert computed(built) == set()
    assert coordinates(built) == coords
