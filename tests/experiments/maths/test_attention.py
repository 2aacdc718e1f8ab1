import numpy as np
import pytest
from scipy.stats import entropy

from content.experiments.maths.attention import tsne_shares, umap_strengths
from flatwords.neighbours import make_index

POSITIONS = np.random.default_rng(0).normal(size=(60, 4))
CLOUD = make_index(POSITIONS, "euclidean")


@pytest.mark.parametrize("perplexity", [3, 10])
def test_shares_are_a_gaussian_with_the_perplexity_asked_for(perplexity):
    shares = tsne_shares(CLOUD, perplexity)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert np.exp(entropy(shares, axis=1)) == pytest.approx(perplexity, rel=0.01)
    squares = CLOUD.distances[0, : shares.shape[1]] ** 2
    assert np.corrcoef(np.log(shares[0]), squares)[0, 1] == pytest.approx(-1)


@pytest.mark.parametrize("n_neighbors", [4, 16])
def test_strengths_fall_from_one_and_add_up_as_the_paper_says(n_neighbors):
    strengths = umap_strengths(CLOUD, n_neighbors)
    assert strengths[:, 0] == pytest.approx(1)
    assert (np.diff(strengths, axis=1) <= 0).all()
    assert strengths.sum(axis=1) == pytest.approx(np.log2(n_neighbors), abs=0.01)


@pytest.mark.parametrize("weigh", [tsne_shares, umap_strengths])
def test_weights_ignore_size_but_not_shape(weigh):
    assert weigh(make_index(POSITIONS * 8, "euclidean"), 5) == pytest.approx(weigh(CLOUD, 5), abs=0.01)
    stretched = make_index(POSITIONS * [8, 1, 1, 1], "euclidean")
    assert weigh(stretched, 5) != pytest.approx(weigh(CLOUD, 5), abs=0.01)
