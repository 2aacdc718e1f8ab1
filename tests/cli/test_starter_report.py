"""The starter's chapters must build, and be true, on any data and after edits to report.toml."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from flatwords.site import previews
from support.reports import clustered, edit, raise_version, snapshot, write_vectors
from support.starter import built_pages, change, start, write_csv, write_table

NAMES = [first + second for first in ("ka", "mé", "ло", "水", "שמ") for second in "abcdefgh"]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The pictures for chat apps would take most of the time, and say nothing about the prose.
    monkeypatch.setattr(previews, "rasterise", lambda *_: b"")
    write_vectors(tmp_path / "vectors.txt", words=NAMES)


def report(*options, **settings):
    return start(Path("report"), *options, **settings)


def saved_map(name):
    return json.loads(Path(f"report/output/data/maps/main.model-1.{name}.json").read_bytes())


def test_the_prose_quotes_the_results_and_nothing_private_is_published(tmp_path, capsys):
    rows = [(name, f"g{row % 4}") for row, name in enumerate(NAMES)]
    write_csv(Path("list.csv"), [("word", "group"), *rows, ("kaaa", "g0")])
    with Path("vectors.txt").open("a", encoding="utf-8") as file:
        file.write("unplotted" + " 0.5" * 12 + "\n")
    folder = report(
        "--vectors", tmp_path / "vectors.txt", "--words", "list.csv", reducers='["random", "pca"]'
    )
    edit(folder / "content/report.toml", '# licence = "The terms on which you have them"', 'licence = "CC0"')
    pages = built_pages(folder)

    random, pca = (saved_map(f"{name}.2d.seed-0")["scores"]["kept"] for name in ("random", "pca"))
    assert f"keeps {10 * random:.1f} of the 10 true neighbours" in pages["index"]
    assert f"PCA keeps the most neighbours in this run It keeps {pca:.1%}" in pages["scoreboard"]
    assert "Each method ran once" in pages["scoreboard"]
    points = json.loads((folder / "output/data/points/main.model-1.json").read_bytes())
    agreement = adjusted_rand_score(points["groups"], points["kmeans"])
    assert f"agree with those groups by {agreement:.2f}" in pages["clusters"]
    assert "kaaa kaa" in pages["methods"] and "Licence: CC0" in pages["methods"]
    assert (
        "shows 40 of the 41 rows in our file. Of the 41 words that we asked for, the file lacks 1."
        in pages["index"]
    )
    assert "Left out Rows Not asked for 1" in pages["methods"]
    assert "Faithful" not in "".join(pages.values())
    assert "changes" not in pages
    assert re.search(r"will be public: .* 2 maps .* No table of vectors", capsys.readouterr().out)

    published = b"".join(snapshot(folder / "output").values())
    assert tmp_path.name.encode() not in published and b"../vectors.txt" not in published
    assert b"unplotted" not in published
    numbers = Path("vectors.txt").read_text(encoding="utf-8").split()[1:3]
    assert not re.search(rf"{float(numbers[0])}\D{{1,3}}{abs(float(numbers[1]))}".encode(), published)
    assert not (folder / "content/results/vectors").exists()


def test_the_methods_page_names_results_that_an_older_method_made(monkeypatch):
    folder = report("--vectors", "vectors.txt")
    assert "older version" not in "".join(built_pages(folder).values())
    Path("vectors.txt").unlink()
    raise_version(monkeypatch, "reducer.pca")
    pages = built_pages(folder)
    for page in ("methods", "figure-sources"):
        assert re.search(r"older version .* maps/main.model-1.pca.2d.seed-0, by Flatwords \d", pages[page])


def test_a_euclidean_report_says_so_and_never_speaks_of_angles():
    folder = report("--vectors", "vectors.txt")
    assert "called the cosine" in built_pages(folder)["index"]
    path = folder / "content/report.toml"
    text = re.sub(r"(?m)^metric = .*\n", "", path.read_text(encoding="utf-8"))
    path.write_text(text.replace("[maps.main]", '[maps.main]\nmetric = "euclidean"'), encoding="utf-8")
    pages = built_pages(folder)
    assert all("Euclidean distance" in pages[name] for name in ("index", "explore", "methods"))
    assert not re.findall(
        r"(?i).{30}(?:cosine|length 1|same direction|right angle)", " ".join(pages.values())
    )


def test_five_words_in_one_group():
    write_csv(Path("list.csv"), [("word", "group"), *((name, "all") for name in NAMES[:5])])
    pages = built_pages(report("--vectors", "vectors.txt", "--words", "list.csv", reducers='["pca", "lle"]'))
    assert "the 2 others on this map" in pages["index"]
    assert "With only 5 words" in pages["scoreboard"]
    assert "It needs at least two groups" in pages["clusters"]


def test_methods_that_fail_say_why_and_the_next_takes_the_headline():
    np.save("islands.npy", clustered(90, clusters=3, noise=0.01)[0])
    folder = report("--vectors", "islands.npy", reducers='["laplacian", "pca"]')
    pages = built_pages(folder)
    assert "is called PCA" in pages["index"] and "90 data points" in pages["index"]
    assert all("separate islands" in pages[name] for name in ("maps", "scoreboard", "methods"))
    assert "the only map to score" in pages["scoreboard"]

    change(folder, reducers='["laplacian"]')
    pages = built_pages(folder)
    assert "there is no map to check" in pages["index"]
    assert "nothing to score" in pages["scoreboard"]


@pytest.mark.filterwarnings("ignore")
def test_vectors_that_are_all_the_same():
    np.save("same.npy", np.ones((8, 3)))
    pages = built_pages(report("--vectors", "same.npy"))
    assert "Every row has the same vector" in pages["maps"]
    assert "nothing to divide" in pages["clusters"]


def test_several_seeds_three_dimensions_and_tuning():
    settings = {"reducers": '["random", "kernel-pca"]', "seeds": "[3, 4]", "dims": "[2, 3]", "tune": "true"}
    pages = built_pages(report("--vectors", "vectors.txt", "--top", "30", **settings))
    assert "ran 2 times" in pages["scoreboard"] and "in this run" not in pages["scoreboard"]
    assert "seeds were 3 and 4" in pages["methods"] and "Kernel PCA, 3-D" in pages["methods"]
    assert "in the run shown, and the mean of its 2 runs" in pages["index"]
    assert "This map shows 30 " in pages["index"]
    assert "need not be the commonest" in pages["methods"]


def test_faithful_is_the_headline_and_is_said_to_be_tuned_to_its_score():
    pages = built_pages(report("--vectors", "vectors.txt", reducers='["faithful", "pca"]'))
    assert "is called Faithful" in pages["index"] and "tuned to this very score" in pages["index"]
    assert "Faithful is tuned to the score that it wins" in pages["scoreboard"]


def test_a_lead_too_small_for_one_run_names_no_winner():
    # A flat table leaves both methods nothing to lose.
    angles = np.linspace(0, 1, 20) ** 2
    np.save("flat.npy", np.column_stack([np.cos(angles), np.sin(angles), np.ones(20)]))
    pages = built_pages(report("--vectors", "flat.npy", reducers='["pca", "kernel-pca"]'))
    assert "No map is clearly ahead" in pages["scoreboard"]
    assert "This map keeps every neighbour" in pages["neighbours"]


def test_an_authors_layout_of_products_is_the_headline_and_is_ranked():
    text = "Stainless steel saucepan with a glass lid, ready for any hob, boxed with a leaflet, size {}"
    write_table(
        Path("shop.csv"), ["id", "product"], [(f"sku-{row}", text.format(row % 3)) for row in range(30)]
    )
    scatter = np.random.default_rng(0).normal(size=(30, 3))
    np.save("plot.npy", scatter)
    pages = built_pages(report("--vectors", "shop.csv", "--coords", "plot.npy", "--noun", "product"))
    own = saved_map("own")["scores"]["kept"]
    assert "a layout that we already had" in pages["index"] and "30 products" in pages["index"]
    assert f"keeps {own:.1%}, which puts it at number 2 of 2" in pages["scoreboard"]
    assert saved_map("pca.3d.seed-0")["dims"] == 3
    assert "Typical members" in pages["clusters"] and text[:20] in pages["clusters"]


def test_two_models_get_a_page_that_names_what_moved():
    vectors = clustered(40, noise=0.3)[0]
    write_table(Path("before.csv"), ["word"], [[name] for name in NAMES], vectors)
    vectors[0] = vectors[1] * 1.01 + 0.01
    write_table(Path("after.csv"), ["word"], [[name] for name in NAMES[:-1]], vectors[:-1])
    pages = built_pages(report("--vectors", "before.csv", "--vectors", "after.csv"))
    assert "Both models have 39 of our words" in pages["changes"]
    assert "A difference need not mean a change" in pages["changes"]
    assert re.search(r"These differ the most .*? Model 2 kaa ", pages["changes"])
    assert "This verdict is on the maps of Model 1" in pages["scoreboard"]
    assert "Not in every model 1" in pages["methods"]
    assert "shows 39 of the 40 rows in the file of Model 1" in pages["index"]
    named = {name for name, text in pages.items() if "before.csv" in text}
    assert named == {"methods", "figure-sources"}


def test_texts_get_a_page_of_topics_in_place_of_clusters_and_the_explorer():
    vectors, numbers = clustered(120, clusters=3, noise=0.05)
    subjects = ["late parcel", "broken screen", "wrong invoice"]
    rows = [
        (f"My {subjects[number]}, case {row} <b>", 2020 + number, "ab"[row // 60])
        for row, number in enumerate(numbers)
    ]
    write_table(Path("tickets.csv"), ["text", "Year", "group"], rows, vectors)
    folder = report("--vectors", "tickets.csv", "--column", "show=Year")
    pages = built_pages(folder)
    assert not {"clusters", "explore"} & pages.keys()
    assert "The texts fall into 3 topics" in pages["index"]
    assert all(f"{subject} 40 (33%) Real? Yes" in pages["topics"] for subject in subjects)
    assert re.search(r"Most typical My late parcel, case \d+ <b>", pages["topics"])
    assert "The topics differ by Year" in pages["topics"] and "100% of the texts" in pages["topics"]
    assert "No topic clearly differs by group" in pages["topics"]
    assert "Louvain" in pages["methods"]
    markup = (folder / "output/topics.html").read_text(encoding="utf-8")
    assert re.findall(r'href="index.html#first-map.topic=(.*?)"', markup) == ["0-0", "0-1", "0-2"]

    change(folder, topics="false")
    assert "We did not look for topics" in built_pages(folder)["topics"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("vectors", "reason"),
    [
        (np.eye(12), "too few to tell"),
        (np.ones((30, 4)), "too much alike"),
        (np.random.default_rng(0).normal(size=(60, 30)), "no better than groups in random numbers"),
    ],
)
def test_texts_without_topics_say_why_and_name_none(vectors, reason):
    write_table(
        Path("notes.csv"), ["text"], [[f"A note on item {row}"] for row in range(len(vectors))], vectors
    )
    pages = built_pages(report("--vectors", "notes.csv"))
    assert "We found no topics" in pages["index"]
    assert reason in pages["topics"] and "Real?" not in pages["topics"]
