from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest

from content.experiments import learning_curve, simlex_lessons, taught_blobs
from content.experiments.maths import learning
from flatwords.errors import FlatwordsError
from flatwords.neighbours import unit_rows
from flatwords.reducers import drlim
from support.contexts import kept_by, one_space_context
from support.reports import clustered

WORDS = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)][:500]
LISTED = WORDS[:44]
GROUPED, _ = clustered(500, dims=20, clusters=4, noise=0.3)


def words_taught_and_scored(monkeypatch):
    """Run the curve, and name the words whose vectors went into training or PCA, and those that were placed."""
    units = unit_rows(GROUPED)
    taught, scored = set(), set()

    def names(vectors):
        return {WORDS[row] for row in (vectors @ units.T).argmax(axis=1)}

    def watch(function, seen, vectors_of):
        def watched(*arguments, **options):
            seen.update(names(vectors_of(*arguments)))
            return function(*arguments, **options)

        return watched

    def paired(pairs, *_):
        return pairs.vectors[pairs.rows.ravel()]

    monkeypatch.setattr(learning, "train_drlim", watch(learning.train_drlim, taught, paired))
    monkeypatch.setattr(learning, "principal_axes", watch(learning.principal_axes, taught, paired))
    monkeypatch.setattr(learning_curve, "place", watch(drlim.place, scored, lambda _, vectors: vectors))
    learning_curve.run(one_space_context(WORDS, GROUPED, LISTED), sizes=[100, 4000], seeds=1)
    return taught, scored


def test_the_curve_is_scored_only_on_words_that_no_training_pair_contains(monkeypatch):
    taught, scored = words_taught_and_scored(monkeypatch)
    assert len(taught) == 200
    assert len(scored) == len(LISTED) * (1 + learning_curve.RANDOM_SETS)
    assert scored >= set(LISTED)
    assert not taught & scored


def test_that_watch_would_see_a_leak(monkeypatch):
    monkeypatch.setattr(learning, "spare_rows", lambda words, held_out, seed: np.arange(420)[::-1])
    taught, scored = words_taught_and_scored(monkeypatch)
    assert taught & scored == set(LISTED)


def test_the_curve_finds_planted_groups_and_nothing_in_noise():
    def final_score(vectors):
        result = learning_curve.run(one_space_context(WORDS, vectors, LISTED), sizes=[2000], seeds=1)
        point = result["scores"]["space"]["listed"]["DrLIM"][0]
        assert kept_by(result, "pairs")[2000] == pytest.approx(point["kept"], abs=0.01)
        return point["kept"], result["chance"]

    assert final_score(GROUPED)[0] > 0.9
    kept, chance = final_score(np.random.default_rng(0).normal(size=(500, 200)))
    assert kept == pytest.approx(chance, abs=0.08)


def test_the_curve_refuses_more_pairs_than_the_space_can_give():
    with pytest.raises(FlatwordsError, match="100,000 pairs need 5,220 lower-case words"):
        learning_curve.run(one_space_context(WORDS, GROUPED, LISTED), sizes=[100_000])


def test_training_sorts_unseen_blobs_that_an_untrained_network_mixes():
    kept = kept_by(taught_blobs.run(None, stops=[0, 300]), "step")
    assert kept[0] < 0.4 < 0.9 < kept[300]


@pytest.mark.parametrize(("learnable", "unseen"), [(True, 1), (False, 0.5)])
def test_hidden_pairs_are_ordered_only_if_the_ratings_follow_the_vectors(monkeypatch, learnable, unseen):
    random = np.random.default_rng(0)
    rows = random.permutation(np.arange(44, 500)).reshape(-1, 2)
    alike = rows[:, 0] % 4 == rows[:, 1] % 4
    ratings = 10.0 * (alike if learnable else random.permutation(alike))
    judged = [(WORDS[a], WORDS[b], rating) for (a, b), rating in zip(rows, ratings, strict=True)]
    monkeypatch.setattr("flatwords.experiments.reducers.simlex_pairs", lambda: judged)
    found = simlex_lessons.run(one_space_context(WORDS, GROUPED, LISTED))["spaces"]["space"]
    assert found["seen"] > 0.7
    assert found["unseen"] == pytest.approx(unseen, abs=0.12)
