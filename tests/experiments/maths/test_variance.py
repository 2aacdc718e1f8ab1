import numpy as np
import pytest
from sklearn.decomposition import PCA

from content.experiments.maths.variance import variance_shares
from flatwords.pipeline.experiments.turning_line import shadows

CROSS = np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]])


def test_a_cross_worked_on_paper():
    assert variance_shares(CROSS) == pytest.approx([0.8, 0.2])
    assert [shadows(CROSS, angle)[1] for angle in (0, 45, 90)] == pytest.approx([0.8, 0.5, 0.2])


def test_shares_agree_with_scikit_learn_and_flatten_when_columns_are_shuffled():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(500, 1)) + 0.2 * random.normal(size=(500, 10))
    assert variance_shares(vectors) == pytest.approx(PCA().fit(vectors).explained_variance_ratio_)
    assert variance_shares(random.permuted(vectors, axis=0))[0] < 0.15 < 0.9 < variance_shares(vectors)[0]
