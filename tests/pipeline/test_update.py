"""A result is computed once, and again exactly when something that it depends on changes."""

import json
import shutil

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from flatwords import FlatwordsError
from flatwords.building import build, check
from flatwords.cli.main import main
from flatwords.experiments.reducers import judged_pairs
from flatwords.io.vectors import Vectors
from support.reports import (
    computed,
    edit,
    raise_version,
    request,
    run_python,
    snapshot,
    write_report,
    write_vectors,
)


def maps(spaces, *runs, study="main"):
    return {f"maps/{study}.{space}.{run}" for space in spaces for run in runs}


EVERY_RUN = ("pca.2d.seed-0", "kernel-pca.2d.seed-0", "random.2d.seed-0", "random.2d.seed-1")


def everything_in(*spaces):
    return maps(spaces, *EVERY_RUN) | {f"points/main.{space}" for space in spaces}


def test_an_unchanged_report_computes_and_writes_nothing(built):
    outcome = build(request(built))
    assert (outcome.computed, outcome.files) == ([], None)


def test_a_prose_edit_recomputes_nothing_and_loads_no_reducer(built):
    before = snapshot(built / "content/results")
    edit(built / "content/chapters/index.md", "PCA keeps", "Here PCA keeps")
    script = (
        "import sys, flatwords.cli.main as cli; cli.main(['build', sys.argv[1]])\n"
        "sys.exit(sorted({'sklearn', 'umap', 'gensim', 'openTSNE', 'numba'} & set(sys.modules)) or 0)"
    )
    status, output = run_python("-c", script, built)
    assert status == 0, output
    assert "Here PCA keeps" in (built / "output/index.html").read_text(encoding="utf-8")
    assert snapshot(built / "content/results") == before


def test_a_changed_word_recomputes_the_maps_of_its_list_only(built):
    edit(built / "content/words.csv", "w29,", "w35,")
    assert computed(built) == everything_in("one", "two")


def test_a_changed_setting_recomputes_its_reducer_only(built):
    edit(built / "content/report.toml", "seeds = [0, 1]", "seeds = [0, 1]\nsettings.kernel-pca.gamma = 3")
    assert computed(built) == maps(["one", "two"], "kernel-pca.2d.seed-0")
    edit(built / "content/report.toml", "gamma = 3", "gamma = 3.0")
    assert computed(built) == set()


def test_a_further_seed_is_all_that_is_computed(built):
    edit(built / "content/report.toml", "seeds = [0, 1]", "seeds = [0, 1, 2]")
    assert computed(built) == maps(["one", "two"], "random.2d.seed-2")


def test_a_changed_source_recomputes_its_whole_space_and_no_other(built):
    write_vectors(built / "two.txt", seed=9)
    assert computed(built) == everything_in("two")


def test_a_raised_version_recomputes_its_reducer_only(built, monkeypatch):
    raise_version(monkeypatch, "reducer.random")
    assert computed(built) == maps(["one", "two"], "random.2d.seed-0", "random.2d.seed-1")


def test_renaming_resaving_or_moving_recomputes_nothing(built):
    (built / "two.txt").rename(built / "moved.txt")
    edit(built / "content/report.toml", "two.txt", "moved.txt")
    edit(built / "content/report.toml", "maps.other", "maps.renamed")
    edit(built / "content/words.csv", ",", " ; ")
    assert computed(built) == set()
    assert (built / "output/data/maps/renamed.one.pca.2d.seed-0.json").exists()


def test_saved_results_build_the_same_bytes_with_no_source_and_no_cache(built, monkeypatch, tmp_path):
    before = snapshot(built / "output")
    shutil.rmtree(built / "output")
    for name in ("one.txt", "two.txt"):
        (built / name).unlink()
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path / "empty"))
    assert computed(built, saved_only=True) == set()
    assert snapshot(built / "output") == before


def test_a_stale_result_without_its_source_stops_the_build_before_any_work(built):
    (built / "two.txt").unlink()
    edit(built / "content/words.csv", "w29,", "w35,")
    before = snapshot(built)
    with pytest.raises(FlatwordsError, match=r"two\.txt.*--data.*out of date"):
        computed(built)
    with pytest.raises(FlatwordsError, match="without --saved-only"):
        computed(built, saved_only=True)
    assert snapshot(built) == before


def test_fresh_recomputes_what_it_can_and_lists_what_it_kept(built, capsys):
    (built / "two.txt").unlink()
    assert main(["build", str(built), "--fresh"]) == 0
    done, _, kept = capsys.readouterr().out.partition("Kept 5 valid results")
    assert {line.strip() for line in kept.splitlines()[1:6]} == everything_in("two")
    assert all(name in done for name in everything_in("one"))


def test_unused_results_are_unpublished_but_kept_until_pruned(built):
    settings = built / "content/report.toml"
    edit(settings, ', "random"', "")
    computed(built)
    assert [path.parent for path in built.rglob("*random*")] == [built / ".flatwords/unused/maps"] * 4
    edit(settings, '"kernel-pca"', '"kernel-pca", "random"')
    assert computed(built) == set()
    edit(settings, ', "random"', "")
    assert build(request(built, prune=True)).pruned == 4
    assert not list(built.rglob("*random*"))


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-40], lambda text: text.replace(b"0.", b"1.", 9), lambda _: b"\0\xff"]
)
def test_a_damaged_result_is_recomputed_alone_or_else_named(built, damage):
    (path,) = built.glob("content/results/points/main.two.*")
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert computed(built) == {"points/main.two"}
    assert path.read_bytes() == whole
    path.write_bytes(damage(whole))
    (built / "two.txt").unlink()
    with pytest.raises(FlatwordsError, match=f"{path.name} is damaged"):
        computed(built)


def test_a_result_from_a_later_release_is_left_alone(built):
    (path,) = built.glob("content/results/points/main.two.*")
    edit(path, '"format":2', '"format":3')
    with pytest.raises(FlatwordsError, match="newer Flatwords"):
        computed(built)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda folder: edit(folder / "content/chapters/index.md", "PCA", "It"), "the chapters changed"),
        (lambda folder: edit(folder / "content/report.toml", "Tiny", "Small"), "report.toml changed"),
        (lambda folder: write_vectors(folder / "one.txt", seed=5), "out of date"),
        (lambda folder: (folder / "output/404.html").unlink(), "404.html was changed or deleted"),
        (lambda folder: shutil.rmtree(folder / "output"), "holds no site"),
    ],
)
def test_check_says_what_is_behind_and_writes_nothing(built, change, reason, monkeypatch, tmp_path):
    monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path / "cache"))
    assert check(request(built)) == []
    change(built)
    before = snapshot(tmp_path)
    assert reason in " ".join(check(request(built)))
    assert snapshot(tmp_path) == before


def test_a_downloaded_map_bears_out_its_own_score(built):
    saved = json.loads((built / "output/data/maps/main.one.kernel-pca.2d.seed-0.json").read_bytes())
    assert (saved["space"], saved["reducer"], saved["seed"], list(saved["params"])) == (
        "one",
        "kernel-pca",
        0,
        ["gamma"],
    )
    vectors = np.loadtxt(built / "one.txt", usecols=range(1, 13))[[int(word[1:]) for word in saved["words"]]]
    true = np.argsort(cdist(vectors, vectors, "cosine"))[:, 1:11]
    shown = np.argsort(cdist(saved["coords"], saved["coords"]))[:, 1:11]
    kept = [{*a} & {*b} for a, b in zip(true, shown, strict=True)]
    assert [set(word["kept"]) for word in saved["neighbours"]] == kept
    assert saved["scores"]["kept_10"] == pytest.approx(np.mean([len(one) for one in kept]) / 10, abs=1e-6)


def test_neither_results_nor_site_depend_on_the_number_of_workers(tmp_path, monkeypatch):
    results = []
    for workers in ("1", "2"):
        monkeypatch.setenv("FLATWORDS_WORKERS", workers)
        monkeypatch.setenv("FLATWORDS_CACHE", str(tmp_path / f"cache-{workers}"))
        folder = write_report(tmp_path / workers)
        edit(folder / "content/report.toml", '"random"', '"tsne", "umap", "lle", "faithful"')
        edit(folder / "content/report.toml", '["one", "two"]', '"one"')
        computed(folder)
        results.append([snapshot(folder / "content/results"), snapshot(folder / "output")])
    assert results[0] == results[1]
    seeds = [json.loads(path.read_bytes()) for path in sorted(folder.glob("output/data/maps/*tsne*"))]
    assert seeds[0]["params"] == seeds[1]["params"] and seeds[0]["coords"] != seeds[1]["coords"]


def test_drlim_never_trains_on_a_plotted_word():
    words = ["old", "new", "smart", "intelligent", "hard", "difficult"]
    pairs = judged_pairs(Vectors(words, np.eye(6, dtype=np.float32), 6), held_out=["Smart"])
    judged = {(words[a], words[b]): alike for (a, b), alike in zip(pairs.rows, pairs.alike, strict=True)}
    assert judged == {("old", "new"): False, ("hard", "difficult"): True}
