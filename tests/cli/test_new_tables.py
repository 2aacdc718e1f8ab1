"""From tables as people bring them to a site, through the command line."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from flatwords.config.report import load_report
from flatwords.site import previews
from support.reports import clustered, edit, snapshot, write_vectors
from support.starter import built_pages, flatwords, start

ROWS = 60
MATRIX, KINDS = clustered(ROWS)
TEXTS = [f"Answer number {row % 45} here" for row in range(ROWS)]
IDS = [9_100_000 + row * 7 for row in range(ROWS)]
SHUFFLED = np.random.default_rng(0).permutation(ROWS)
PLACES = PCA(2).fit_transform(MATRIX).astype(float)


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(previews, "rasterise", lambda *_: b"")


def answers(**more):
    return pd.DataFrame({"id": IDS, "text": TEXTS, **more, "embedding": MATRIX.tolist()})


def published(name):
    return json.loads(Path(f"report/output/data/{name}.json").read_bytes())


def test_the_roles_are_printed_written_and_shown_by_inspect(capsys):
    answers(kind=KINDS, n_tokens=7).to_csv("t.csv", index=False)
    start(Path("report"), "--vectors", "t.csv")
    said = capsys.readouterr().out
    assert flatwords("inspect", "t.csv") == 0
    for printed in (said, capsys.readouterr().out):
        lines = " ".join(printed.split())
        assert 'vector embedding 12 numbers text text "Answer number 0 here" group kind' in lines
        assert "(not published) not used n_tokens" in lines
    settings = load_report(Path("report")).settings
    roles = {"vector": ["embedding"], "text": ["text"], "group": ["kind"], "id": ["id"]}
    assert (settings.spaces["model-1"].columns, settings.words["plotted"].all) == (roles, True)


def test_a_build_keeps_to_the_written_roles_and_a_role_can_be_withdrawn():
    answers(kind=KINDS).to_csv("t.csv", index=False)
    folder = start(Path("report"), "--vectors", "t.csv")
    answers(group="another reading", kind=KINDS).to_csv("t.csv", index=False)
    built_pages(folder)
    points = published("points/main.model-1")
    assert (points["labels"], points["groups"]) == (TEXTS, list(map(str, KINDS)))
    edit(folder / "content/report.toml", 'columns.group = "kind"', "")
    built_pages(folder)
    assert published("points/main.model-1")["groups"] is None


def test_rows_left_out_are_counted_in_the_terminal_and_the_site(capsys):
    table = answers()
    table.loc[:1, "embedding"] = pd.Series([None, [0.0] * 12])
    table.to_parquet("t.parquet")
    pages = built_pages(start(Path("report"), "--vectors", "t.parquet", "--top", "40"))
    assert (
        capsys.readouterr().out.count("40 of its 60 rows are plotted. Rows skipped: no vector (1); all zeros")
        == 2
    )
    assert "40 of the 60" in pages["index"]


def test_a_collection_past_the_limit_is_refused_with_the_way_out(capsys):
    np.save("v.npy", np.ones((1_000_001, 2), np.float16))
    assert flatwords("new", "report", "--vectors", "v.npy") == 1
    assert (
        "1,000,001 rows, and a map holds at most 1,000,000. Choose some with --top" in capsys.readouterr().err
    )


def test_a_layout_in_another_order_is_joined_and_may_plot_only_some_rows():
    answers().to_csv("t.csv", index=False)
    layout = pd.DataFrame({"id": IDS, "x": PLACES[:, 0], "y": PLACES[:, 1], "cluster": KINDS})
    layout.iloc[SHUFFLED[:50]].to_csv("plot.csv", index=False)
    built_pages(start(Path("report"), "--vectors", "t.csv", "--coords", "plot.csv"))
    own, rows = published("maps/main.model-1.own"), np.sort(SHUFFLED[:50])
    assert own["words"] == [f"row {row + 1}" for row in rows]
    assert own["groups"] == [str(KINDS[row]) for row in rows]
    assert np.corrcoef(np.array(own["coords"])[:, 0], PLACES[rows, 0])[0, 1] > 0.9999


def test_a_copied_layout_is_never_scored_against_rows_that_have_moved(capsys):
    table = answers().drop(columns="id")
    table.to_csv("t.csv", index=False)
    np.save("plot.npy", PLACES)
    folder = start(Path("report"), "--vectors", "t.csv", "--coords", "plot.npy")
    table.iloc[SHUFFLED].to_csv("t.csv", index=False)
    assert flatwords("build", folder) == 1
    assert "was made for other rows" in capsys.readouterr().err


@pytest.mark.parametrize("dropped", [[], ["text"]])
@pytest.mark.parametrize("option", ["--words", "--coords"])
def test_a_copy_that_went_by_ids_is_never_applied_to_rows_that_have_moved(option, dropped, capsys):
    table = answers().drop(columns=dropped)
    table.to_csv("t.csv", index=False)
    given = pd.DataFrame(
        {"id": IDS} | ({"x": PLACES[:, 0], "y": PLACES[:, 1]} if option == "--coords" else {})
    )
    given[10:40].to_csv("given.csv", index=False)
    folder = start(Path("report"), "--vectors", "t.csv", option, "given.csv")
    assert not [name for name, content in snapshot(folder).items() if str(IDS[10]).encode() in content]

    table.iloc[SHUFFLED].to_csv("t.csv", index=False)
    assert flatwords("build", folder) == 1
    assert "its ids are not in the rows where" in capsys.readouterr().err

    # New numbers in the same rows, and a row more, move nothing.
    table["embedding"] = MATRIX[:, ::-1].tolist()
    pd.concat([table, table[:1].assign(id=5)]).to_csv("t.csv", index=False)
    built_pages(folder)
    assert published("points/main.model-1")["words"] == [f"row {row}" for row in range(11, 41)]


@pytest.mark.parametrize(("options", "metric"), [((), "euclidean"), (("--metric", "cosine"), "cosine")])
def test_the_metric_is_the_one_that_the_layout_follows(options, metric):
    plane = np.random.default_rng(0).uniform(0, 9, (ROWS, 2))
    np.save("v.npy", plane @ np.linalg.qr(MATRIX.T)[0][:2])
    np.save("plot.npy", plane)
    pages = built_pages(start(Path("report"), "--vectors", "v.npy", "--coords", "plot.npy", *options))
    assert published("points/main.model-1")["metric"] == metric
    assert metric in pages["methods"].lower()
    assert (published("maps/main.model-1.own")["scores"]["kept"] > 0.99) == (metric == "euclidean")


def test_two_tables_are_compared_by_their_key():
    answers().to_csv("a.csv", index=False)
    answers().iloc[SHUFFLED].to_csv("b.csv", index=False)
    built_pages(start(Path("report"), "--vectors", "a.csv", "--vectors", "b.csv"))
    first, second = (published(f"points/main.model-{number}") for number in (1, 2))
    assert (first["labels"], first["neighbours"]) == (second["labels"], second["neighbours"])


def test_two_tables_that_each_give_their_own_rows_are_still_compared_by_their_key():
    table = answers().drop(columns="text")
    table.to_csv("a.csv", index=False)
    table.iloc[SHUFFLED].to_csv("b.csv", index=False)
    built_pages(start(Path("report"), "--vectors", "a.csv", "--vectors", "b.csv", top_of="[]"))
    assert published("experiments/changes")["agreement"] == 1


def test_the_top_of_several_models_is_taken_from_the_words_that_all_have():
    words = [f"w{row}" for row in range(30)]
    for name, own in [("a", words), ("b", words[::2]), ("c", words[10:])]:
        write_vectors(Path(f"{name}.txt"), words=own)
    built_pages(start(Path("report"), *(f"--vectors={name}.txt" for name in "abc"), "--top", "6"))
    for number in (1, 2, 3):
        assert published(f"points/main.model-{number}")["words"] == words[10:22:2]


@pytest.mark.parametrize("kind", ["collection", "vocabulary"])
def test_a_marker_in_every_unused_column_row_and_file_is_in_nothing_staged(kind, unavailable):
    if not shutil.which("git"):
        unavailable("install git")
    private = {"contact": [f"MARKER{row}@example.org" for row in range(ROWS)], "notes": "MARKER"}
    words = [*(f"word{row}" for row in range(ROWS - 1)), "pomegranateMA"]
    key = {"id": IDS} if kind == "collection" else {"word": words}
    shown = {"text": [*TEXTS[:-1], "MARKER, not plotted"]} if kind == "collection" else {}
    Path("report/content/chapters/drafts").mkdir(parents=True)
    pd.DataFrame({**private, **key, **shown, "embedding": MATRIX.tolist()}).to_csv("report/export.csv")
    listed = pd.DataFrame({**private, **key, "topic": KINDS, "embedding": MATRIX.tolist()})[:50]
    if kind == "vocabulary":
        listed = listed.astype(object)
        listed.loc[50] = ["", "", "pomegranate", "", ""]
    listed.to_csv("report/list.csv", index=False)
    with pd.ExcelWriter("report/plot.xlsx") as book:
        pd.DataFrame({**private, **key, "x": PLACES[:, 0], "y": PLACES[:, 1]}).to_excel(book, index=False)
        pd.DataFrame(private).to_excel(book, sheet_name="hidden")
    for name in ("notes.txt", "content/old.csv", "content/chapters/drafts/10-draft.md"):
        Path("report", name).write_text("# MARKER\n")
    options = ["--vectors", "report/export.csv", "--words", "report/list.csv", "--coords", "report/plot.xlsx"]
    built_pages(start(Path("report"), *options))
    assert len(published("maps/main.model-1.own")["coords"]) == 50

    subprocess.run("git init -q . && git add .", shell=True, check=True, cwd="report")
    staged = subprocess.check_output(["git", "ls-files"], text=True, cwd="report").splitlines()
    assert {"content/words.csv", "content/layout.csv", "output/index.html"} < set(staged)
    files = snapshot(Path("report"))
    for marker in ("MARKER", "pomegranateMA", *map(str, IDS), str(MATRIX.tolist()[0][0])[:9]):
        assert not [name for name in staged if marker.encode() in files[name]], marker
