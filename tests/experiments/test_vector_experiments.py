import numpy as np
import pytest

from content.experiments import crowding, space_agreement, space_comparison, word_pieces
from content.experiments.helpers.lexicon import read_lexicon
from flatwords.errors import FlatwordsError
from flatwords.io.read import read_source
from flatwords.io.sources import find_files, resolve_source
from flatwords.pipeline.experiments import word_numbers
from support.contexts import made_up_context, vectors_of
from support.reports import clustered

NAMES = [first + second for first in "abcdefghij" for second in "abcdefghij"]


def test_a_lexicon_shows_no_blocked_word_piece_or_capital():
    space = vectors_of(["cat", "Cat", "##s", "rude", "dog", "tax"], [[1, 0]] * 4 + [[3, 4], [0, 2]])
    lexicon = read_lexicon(made_up_context({"toy": space}, blocked=["rude"]), "toy")
    assert lexicon.nearest("cat", 5) == ["dog", "tax"]
    with pytest.raises(FlatwordsError, match=r'spaces.toy\] has no word "rude"'):
        lexicon.nearest("rude", 5)


def test_learned_vectors_show_a_likeness_that_one_hot_ones_cannot():
    context = made_up_context({"toy": vectors_of(["cat", "dog"], [[2, 0], [3, 4]])})
    found = word_numbers.run(context, words=["cat", "dog"], pairs=[["dog", "cat"]])
    assert [row["cosine"] for row in found["grid"]] == [1, 0, 0, 1, 1, 0.6, 0.6, 1]
    assert [row["value"] for row in found["strips"] if row["order"] == "sorted"] == [0, 1, 0.8, 0.6]
    assert found["pairs"] == [{"first": "dog", "second": "cat", "cosine": 0.6}]


@pytest.mark.parametrize(("noise", "lead"), [(0.3, 0.6), (100, 0)])
def test_only_clustered_words_have_nearer_neighbours_than_chance(noise, lead):
    context = made_up_context({"toy": vectors_of(NAMES, clustered(100, 60, noise=noise)[0])})
    found = crowding.run(context, dims=[2, 100], points=100)
    assert found["words"]["nearest"] - found["words"]["by_chance"] == pytest.approx(lead, abs=0.06)
    assert found["ratio"]["2"] < 0.1 < 0.7 < found["ratio"]["100"]
    assert sum(row["share"] for row in found["histograms"] if row["dims"] == 100) == pytest.approx(
        1, abs=0.001
    )


def test_spaces_are_compared_word_by_word_whatever_their_order():
    matrix = clustered(100)[0]
    spaces = {
        "first": vectors_of(NAMES, matrix),
        "backwards": vectors_of(NAMES[:9:-1], matrix[:9:-1]),
        "shuffled": vectors_of(NAMES, np.random.default_rng(0).permutation(matrix)),
    }
    found = space_agreement.run(made_up_context(spaces))
    assert (found["words"], found["shared"]["backwards"]) == (90, 1)
    assert found["shared"]["shuffled"] == pytest.approx(found["chance"], abs=0.04)


def test_a_space_built_from_the_ratings_beats_noise_on_the_pairs_that_both_know(monkeypatch):
    angles = np.linspace(0, 1.5, 100)
    pairs = [(NAMES[0], name, 10 - 5 * angle) for name, angle in zip(NAMES[1:], angles[1:], strict=True)]
    monkeypatch.setattr(space_comparison, "simlex_pairs", lambda: pairs)
    spaces = {
        "true": vectors_of(NAMES, np.column_stack([np.cos(angles), np.sin(angles)])),
        "noise": vectors_of(NAMES[:61], np.random.default_rng(0).normal(size=(61, 5))),
    }
    true, noise = space_comparison.run(made_up_context(spaces), words=["aa"], example=["ab", "aa"])[
        "spaces"
    ].values()
    assert (true["own"]["count"], true["shared"]["count"], true["shared"]["score"]) == (99, 60, 1)
    assert (true["beats"], noise["beats"]) == (["noise"], [])
    assert noise["shared"]["low"] < 0 < noise["shared"]["high"]


@pytest.mark.real_data
@pytest.mark.parametrize(("name", "score"), [("word2vec", 0.443), ("numberbatch", 0.628), ("glove", 0.277)])
def test_simlex_scores_match_the_reference_values(name, score, real_data, unavailable):
    source = resolve_source(name, real_data)
    rated = {word for pair in space_comparison.simlex_pairs() for word in pair[:2]}
    files = find_files(source, real_data) or unavailable(f"needs {name}")
    context = made_up_context({name: read_source(source, files, keep=rated.__contains__)})
    found = space_comparison.run(context, words=[], example=["old", "new"])
    assert found["spaces"][name]["own"]["score"] == pytest.approx(score, abs=0.001)


@pytest.mark.hub
def test_bert_cuts_up_only_the_words_that_it_lacks(tmp_path, unavailable):
    files = find_files(resolve_source("bert", tmp_path), None) or unavailable("BERT is not in the cache")
    found = word_pieces.run(
        made_up_context({"bert": None}, space_files=lambda _: files), words=["woman", "embeddings"]
    )
    assert found["pieces"] == {"woman": ["woman"], "embeddings": ["em", "##bed", "##ding", "##s"]}
