from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from content.experiments import analogies, drawn_arrows, parallel_arrows
from flatwords.errors import FlatwordsError
from flatwords.io.read import read_source
from flatwords.io.sources import find_files, resolve_source
from flatwords.records import Map
from support.contexts import one_space_context

PAIRS = [[f"he{letter}", f"she{letter}"] for letter in "abcdefghijkl"]
WORDS = [word for pair in PAIRS for word in pair]
QUESTIONS = [first + second for first, second in permutations(PAIRS, 2)]
SCRAMBLED = np.random.default_rng(0).normal(size=(len(WORDS), 200))


def planted(step):
    """Every pair has an axis of its own, and its two words lie either side of it along one shared axis."""
    return np.column_stack([np.repeat(np.eye(len(PAIRS)), 2, axis=0), np.tile([-step, step], len(PAIRS))])


@pytest.fixture
def our_questions(monkeypatch):
    kinds = {"ours": QUESTIONS, "absent": [["w", "x", "y", "z"]] * len(QUESTIONS)}
    for module in (analogies, parallel_arrows):
        monkeypatch.setattr(module, "analogy_questions", lambda: kinds)


def test_planted_analogies_are_all_answered_and_coverage_counts_the_rest(our_questions):
    result = analogies.run(one_space_context(WORDS, planted(2)), sums=[QUESTIONS[0]], trimmed={})
    space = result["spaces"]["space"]
    assert [space[name] for name in ("barred", "allowed", "no_sum", "echoed", "coverage")] == [
        1,
        1,
        0,
        0,
        0.5,
    ]
    assert result["kind_rows"][1]["barred"] is None
    assert result["sums"][0]["allowed"][0] == {"word": "sheb", "cosine": 1}


def test_scrambled_vectors_only_echo_the_question(our_questions):
    space = analogies.run(one_space_context(WORDS, SCRAMBLED), sums=[], trimmed={})["spaces"]["space"]
    assert (space["allowed"], space["echoed"]) == (0, 1)
    assert space["barred"] < 0.15


def test_a_blocked_word_is_never_shown_as_an_answer(our_questions):
    result = analogies.run(
        one_space_context(WORDS, planted(2), blocked=["sheb"]), sums=[QUESTIONS[0]], trimmed={}
    )
    assert result["sum_rows"]
    assert "sheb" not in [row["word"] for row in result["sum_rows"]]


def test_a_sum_with_an_unknown_word_is_refused(our_questions):
    with pytest.raises(FlatwordsError, match='"zebra" is not among'):
        analogies.run(one_space_context(WORDS, SCRAMBLED), sums=[["hea", "shea", "heb", "zebra"]], trimmed={})
    with pytest.raises(FlatwordsError, match="must be four words"):
        analogies.run(one_space_context(WORDS, SCRAMBLED), sums=[["hea", "shea"]], trimmed={})


def test_planted_arrows_are_parallel_and_scrambled_ones_no_more_than_random(our_questions):
    views = parallel_arrows.run(one_space_context(WORDS, planted(2)), reducers=["pca"])["views"]
    assert views["full"]["parallel"]["true"] == 1
    assert views["full"]["median_angle"]["mismatched"] == pytest.approx(
        np.degrees(np.arccos(16 / 18)), abs=0.1
    )
    shares = parallel_arrows.run(one_space_context(WORDS, SCRAMBLED), reducers=["pca"])["views"]["pca"][
        "parallel"
    ]
    assert shares["true"] == pytest.approx(shares["random"], abs=0.1)


def test_drawn_arrows_are_measured_in_the_full_space_and_on_each_map():
    ladder = [[row // 2, row % 2] for row in range(len(WORDS))]
    layout = {"reducer": "ladder", "dims": 2, "failure": None, "coords": ladder}
    drawn = Map({"space": "space"}, layout, {"words": WORDS}, "Space")
    result = drawn_arrows.run(one_space_context(WORDS, SCRAMBLED, WORDS, maps=[drawn]), pairs=PAIRS)
    assert result["on_maps"] == {"ladder": 0}
    assert result["full"] == pytest.approx(90, abs=5)


def real_context(name, folder, unavailable):
    source = resolve_source(name, Path())
    vectors = read_source(
        source, find_files(source, folder) or unavailable(f"{name} is not on this computer")
    )
    return one_space_context(vectors.words, vectors.matrix)


@pytest.mark.real_data
def test_word2vec_gives_the_published_cosines(our_questions, real_data, unavailable):
    context = real_context("word2vec", real_data, unavailable)
    royal = analogies.run(context, sums=[["man", "woman", "king", "queen"]], trimmed={})["sums"][0]
    assert royal["barred"][:2] == [{"word": "queen", "cosine": 0.7118}, {"word": "monarch", "cosine": 0.619}]
    assert royal["allowed"][0]["word"] == "king"


@pytest.mark.hub
def test_bert_needs_its_inputs_barred(unavailable):
    context = real_context("bert", None, unavailable)
    space = analogies.run(context, sums=[], trimmed={"space": 10_000})["spaces"]["space"]
    assert [space["barred"], space["allowed"]] == pytest.approx([0.83, 0.02], abs=0.005)
