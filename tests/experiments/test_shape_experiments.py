from itertools import product

import numpy as np
import pytest

from content.experiments import isotropy, rarity, spelling
from content.experiments.maths.isotropy import centred_units, mean_cosine
from content.experiments.maths.spelling import edit_profile
from flatwords.io.read import read_token_table
from flatwords.io.sources import find_files, resolve_source
from flatwords.metrics.pairs import pair_cosines
from flatwords.neighbours import unit_rows
from support.contexts import made_up_context, vectors_of

WORDS = ["".join(letter * 3 for letter in letters) for letters in product("abcdefg", repeat=3)]


def noise(rows=343):
    return np.random.default_rng(0).normal(size=(rows, 40))


def test_a_leaning_space_is_told_from_an_even_one():
    context = made_up_context({"leaning": vectors_of(WORDS, noise() + 1), "even": vectors_of(WORDS, noise())})
    found = isotropy.run(context, components=[1], token_tables=[])
    untouched, centred, _ = found["spaces"]["leaning"]["steps"]
    assert untouched["mean_cosine"] == pytest.approx(0.5, abs=0.02)
    for even in (centred, found["spaces"]["even"]["steps"][0], found["random"]):
        assert abs(even["mean_cosine"]) < 0.01 and even["isotropy"] > 0.9
    hill = [
        row
        for row in found["histograms"]
        if (row["space"], row["step"]) == (context.title("leaning"), "Untouched")
    ]
    assert sum(row["cosine"] * row["share"] for row in hill) == pytest.approx(0.5, abs=0.02)


def test_a_component_follows_rarity_only_if_it_was_planted_there():
    planted = noise() + np.linspace(-2, 2, len(WORDS))[:, None]
    found, shuffled = (
        rarity.run(made_up_context({"space": vectors_of(WORDS, rows)}, blocked=[WORDS[0]]), plotted=60)
        for rows in (planted, np.random.default_rng(0).permutation(planted))
    )
    assert found["correlation"] > 0.95 and shuffled["correlation"] < 0.15
    assert set(found["common_end"]) <= set(WORDS[1:30])
    kept, removed = (one["layouts"][0]["layout"]["scores"]["consistency_groups"] for one in found["maps"])
    assert kept > removed + 0.2


def test_plurals_are_found_close_and_blocked_or_short_words_are_left_out():
    words = [*WORDS, *(word + "s" for word in WORDS), "cat", "cats"]
    vectors = np.vstack([noise(), noise(), noise(2)])
    found = spelling.run(
        made_up_context({"space": vectors_of(words, vectors)}, blocked=[WORDS[0]]), shown=1000
    )
    assert found["means"]["cleaned"][:2] == [pytest.approx(1), None]
    assert abs(found["means"]["cleaned"][2]) < 0.03 and abs(found["shuffled"]) < 0.03
    assert [(kind["kind"], kind["pairs"]) for kind in found["kinds"]] == [("Adds -s", len(WORDS) - 1)]
    assert not {WORDS[0], "cat"} & {word for row in found["closest"] for word in row["words"]}


@pytest.fixture
def bert(tmp_path, unavailable):
    return read_token_table(
        find_files(resolve_source("bert", tmp_path), None) or unavailable("BERT is not in the cache")
    )


@pytest.mark.hub
def test_berts_mean_cosine(bert):
    assert mean_cosine(unit_rows(bert.matrix)) == pytest.approx(0.4445, abs=1e-4)
    assert mean_cosine(centred_units(bert.matrix)) == pytest.approx(0, abs=1e-3)


@pytest.mark.hub
def test_berts_cosine_over_the_pairs_at_each_edit_distance(bert):
    rows = [
        row for row, word in enumerate(bert.words) if word.isascii() and word.isalpha() and len(word) >= 4
    ]
    pairs = edit_profile([bert.words[row] for row in rows], [], farthest=3, listed=2).pairs
    cosines = pair_cosines(unit_rows(bert.matrix[rows]), pairs)
    assert len(rows) == 20_362
    assert [cosines[pairs[:, 2] == edits].mean() for edits in (1, 2)] == pytest.approx(
        [0.464, 0.390], abs=1e-3
    )
