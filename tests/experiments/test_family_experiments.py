from types import SimpleNamespace

import numpy as np
import pytest

from content.experiments import communities, word_clusters
from content.experiments.helpers import cluster_marks
from flatwords.errors import FlatwordsError
from flatwords.pipeline.experiments import word_tree
from support.contexts import made_up_context
from support.reports import clustered

WORDS = [f"w{row}" for row in range(120)]


@pytest.fixture(autouse=True)
def people_pair_words_of_one_group(monkeypatch):
    rated = [
        (WORDS[row], WORDS[row + step], rating) for row in range(116) for step, rating in [(4, 9), (1, 1)]
    ]
    monkeypatch.setattr(cluster_marks, "simlex_pairs", lambda: rated)


def context(noise, labelled=True, words=("all", "grouped")):
    vectors, numbers = clustered(len(WORDS), 30, noise=noise)
    groups = [f"g{number}" for number in numbers] if labelled else None
    chosen = SimpleNamespace(words=WORDS, groups=groups, matrix=vectors + 5 * (1 + noise))
    return made_up_context(
        {"space": None},
        declared={"words": words},
        select=lambda *_: chosen,
        word_list=lambda _: chosen,
    )


def test_the_tree_matches_real_groups_at_their_number_and_noise_nowhere():
    found = word_tree.run(context(0.4, words=["all"]), most=6)
    assert (found["agreement"][3], found["strays"]) == (1, [])
    assert abs(found["shuffled"]) < 0.1
    assert max(word_tree.run(context(100, words=["all"]), most=6)["agreement"]) < 0.1


def test_every_method_keeps_alike_pairs_together_unless_there_are_no_groups():
    settings = {"thresholds": [0.5, 0.99], "few": 2, "many": 4}
    found = word_clusters.run(context(0.4), **settings)
    for name in ("merged_many", "kmeans", "dbscan"):
        assert found["methods"][name]["pair_score"] == pytest.approx(1 - 29 / 119, abs=1e-4)
    assert found["shuffled"]["low"] < 0 < found["shuffled"]["high"]
    assert len({(row["method"], row["cluster"]) for row in found["browser"]}) == 4 + 2 + 4 + 4
    assert all(
        abs(marks["pair_score"]) < 0.15
        for marks in word_clusters.run(context(100), **settings)["methods"].values()
    )


def test_the_pair_score_tells_groups_from_a_lump_and_from_dust_where_the_product_cannot():
    settings = {"raw": [0.5], "centred": [0.3, 0.999], "resolutions": [0.2], "seeds": 2}
    found = communities.run(context(0.4), **settings)
    lump, groups, dust = found["sweep"]
    assert [row["communities"] for row in found["sweep"]] == [1, 4, 120]
    assert {row["product"] for row in found["sweep"]} == {120}
    assert lump["pair_score"] == dust["pair_score"] == 0
    assert found["best"] == {"method": "Louvain", **groups}
    assert communities.run(context(100), **settings)["best"]["pair_score"] < 0.1


def test_words_without_groups_are_refused():
    with pytest.raises(FlatwordsError, match="group column"):
        word_tree.run(context(0.4, labelled=False, words=["all"]))
    with pytest.raises(FlatwordsError, match="groups of"):
        word_clusters.run(context(0.4, labelled=False), thresholds=[0.5])


def test_the_browser_runs_from_the_clearest_cluster_and_repeats_no_word():
    browser = word_clusters.run(context(1.5), thresholds=[0.5], few=2, many=4)["browser"]
    rows = [row for row in browser if row["method"] == "k-means, 4"]
    silhouettes = [row["silhouette"] for row in rows]
    assert (np.diff(silhouettes) <= 0).all() and silhouettes[0] > silhouettes[-1]
    words = [word for row in rows for word in row["words"]]
    assert len(words) == len(set(words))


def test_words_that_stand_alone_are_not_taken_for_a_cluster():
    strays = word_tree.strays(list("abcde"), list("xxyxy"), np.array([0, 0, 0, 1, 2]))
    assert strays == [{"word": "c", "group": "y", "among": "x"}]
